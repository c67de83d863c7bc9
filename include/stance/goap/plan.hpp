#pragma once
#pragma push_macro("new")
#undef new

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <stance/detail/base/text.hpp>
#include <stance/goap/domain.hpp>
#include <stance/goap/fact.hpp>

namespace stance::goap {

enum class Outcome : std::uint8_t {
    found,
    impossible,     ///< No sequence of actions reaches the goal.
    out_of_budget,  ///< The search stopped at `max_nodes`. There may be a plan.
};

struct Plan {
    Outcome outcome = Outcome::impossible;
    /// The sum of the steps' costs.
    double cost = 0;
    /// First to last. Empty if the goal already holds, or no plan was found.
    std::vector<ActionId> steps;
    /// Where the goal is plainly out of reach: a condition on the way to it that no usable action provides.
    std::optional<Condition> missing;
    /// How many world states the search reached, which is what `max_nodes` limits.
    std::size_t nodes = 0;

    explicit operator bool() const noexcept { return outcome == Outcome::found; }
    friend bool operator==(const Plan&, const Plan&) = default;
};

}  // namespace stance::goap

namespace stance::detail::planning {

inline std::string list_steps(const goap::Domain& domain, std::span<const goap::ActionId> steps) {
    std::string text;
    for (const goap::ActionId step : steps) append(text, {text.empty() ? "" : " -> ", domain.name(step)});
    return text;
}

inline std::string why_no_plan(const goap::Domain& domain, goap::Outcome outcome,
                               std::optional<goap::Condition> missing) {
    if (outcome == goap::Outcome::out_of_budget) return "out of budget: the search stopped at max_nodes";
    if (missing) return concat({"impossible: nothing provides ", domain.name(*missing)});
    return "impossible: no order of actions reaches the goal";
}

}  // namespace stance::detail::planning

namespace stance::goap {

/// One line for a log: "GetAxe -> ChopWood", "nothing to do" or "impossible: nothing provides HasAxe".
[[nodiscard]] inline std::string describe(const Domain& domain, const Plan& plan) {
    if (!plan) return detail::planning::why_no_plan(domain, plan.outcome, plan.missing);
    return plan.steps.empty() ? "nothing to do" : detail::planning::list_steps(domain, plan.steps);
}

}  // namespace stance::goap

#pragma pop_macro("new")
