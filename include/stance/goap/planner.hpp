// The planner alone. It knows nothing of state machines.
#pragma once
#pragma push_macro("new")
#undef new

#include <cstddef>
#include <limits>
#include <optional>
#include <utility>

#include <stance/detail/base/scope_guard.hpp>
#include <stance/error.hpp>
#include <stance/goap/detail/pruner.hpp>
#include <stance/goap/detail/search.hpp>
#include <stance/goap/domain.hpp>
#include <stance/goap/fact.hpp>
#include <stance/goap/plan.hpp>
#include <stance/goap/pricing.hpp>
#include <stance/goap/world.hpp>

namespace stance::detail::planning {
struct Workspace;
}

namespace stance::goap {

struct PlanOptions {
    /// The most world states that the search may reach. It bounds time and memory, and reserves nothing.
    std::size_t max_nodes = 500'000;
    /// This agent's own costs. It is asked at most once about each action, before the search begins. It may plan with
    /// the same planner, but changing the domain is an error.
    Pricing cost{};
};

/// Finds cheapest plans. It owns the memory that a search needs and keeps it for the next, so keep one for each thread.
/// The same problem always gives the same plan. Facts of another domain, and negative or NaN prices, are errors.
class Planner {
public:
    Planner() = default;
    Planner(const Planner&) = default;
    Planner(Planner&& other) noexcept { *this = std::move(other); }
    ~Planner() = default;

    Planner& operator=(const Planner& other) { return *this = Planner{other}; }
    Planner& operator=(Planner&& other) noexcept {
        std::swap(pruner_, other.pruner_);
        std::swap(search_, other.search_);
        std::swap(standing_, other.standing_);
        return *this;
    }

    [[nodiscard]] Plan plan(const Domain& domain, const World& world, const Goal& goal,
                            const PlanOptions& options = {}) {
        Plan result;
        plan_into(result, domain, world, goal, options);
        return result;
    }

    /// As `plan`, but reuses `result`'s memory: once both have met a problem as large, nothing is allocated.
    /// If it throws, `result` is as it was.
    void plan_into(Plan& result, const Domain& domain, const World& world, const Goal& goal,
                   const PlanOptions& options = {}) {
        start(domain, world, goal, options);
        static_cast<void>(resume(result, (std::numeric_limits<std::size_t>::max)()));
    }

    /// Begins a search for `resume` to carry out, in place of any earlier one. It copies what it needs, so the
    /// arguments may then change or go. If it throws, there is no search.
    void start(const Domain& domain, const World& world, const Goal& goal, const PlanOptions& options = {}) {
        standing_.missing = prune(domain, world, goal, options.cost);
        if (standing_.missing) {
            standing_.outcome = Outcome::impossible;
        } else {
            search_.start(options.max_nodes);
        }
        standing_.searching = true;
    }

    /// Expands at most `nodes` more nodes. However a search is divided, its result is the one that `plan` gives.
    /// If an allocation fails, nothing is lost and the call can be repeated.
    /// @return whether the search is over. Only then is `result` written.
    [[nodiscard]] bool resume(Plan& result, std::size_t nodes) { return resume_into(result, result.steps, nodes); }

    /// Whether a search has been started and has not yet given its result.
    [[nodiscard]] bool searching() const noexcept { return standing_.searching; }

private:
    friend detail::planning::Workspace;

    struct Standing {
        bool searching = false;
        std::optional<Outcome> outcome;
        std::optional<Condition> missing;
    };

    /// The steps go to `steps`, which an agent keeps in the engine's memory and not in a `Plan`.
    template <class Steps>
    bool resume_into(Plan& result, Steps& steps, std::size_t nodes) {
        if (!searching()) detail::fail({"Planner::resume() has no search to go on with. Call start() first."});
        if (!standing_.outcome) standing_.outcome = search_.advance(nodes);
        if (!standing_.outcome) return false;

        if (*standing_.outcome == Outcome::found) {
            result.cost = search_.trace(steps);
        } else {
            steps.clear();
            result.cost = 0;
        }
        result.outcome = *standing_.outcome;
        result.missing = standing_.missing;
        result.nodes = standing_.missing ? 0 : search_.node_count();
        standing_.searching = false;
        return true;
    }

    /// The cost function may use this planner. So the pruner's notes are taken out of it meanwhile, and any search that
    /// the function leaves behind is dropped. The task is not written until the last cost is known.
    std::optional<Condition> prune(const Domain& domain, const World& world, const Goal& goal, const Pricing& pricing) {
        detail::planning::Pruner pruner = std::move(pruner_);
        const detail::ScopeGuard put_back{[&] {
            pruner_ = std::move(pruner);
            standing_ = {};
        }};
        return pruner.prune(domain, world, goal, pricing, search_.task());
    }

    detail::planning::Pruner pruner_;
    detail::planning::Search search_;
    Standing standing_;
};

}  // namespace stance::goap

#pragma pop_macro("new")
