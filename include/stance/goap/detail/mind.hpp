// What one agent knows and intends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include <stance/detail/base/owners.hpp>
#include <stance/detail/base/time.hpp>
#include <stance/goap/planner.hpp>

namespace stance::detail::planning {

/// The steps that are left of a plan. They lie at the end of a vector that never shrinks. A copy has the whole
/// vector too, so it can be assigned any plan that fits without allocating.
class Steps {
public:
    Steps() = default;
    explicit Steps(std::size_t room) : room_(room) {}

    [[nodiscard]] std::size_t room() const noexcept { return room_.size(); }
    [[nodiscard]] std::span<const goap::ActionId> left() const noexcept {
        return std::span{room_}.last(room_.empty() ? 0 : count_);
    }
    /// Null if there are none.
    [[nodiscard]] goap::ActionId next() const noexcept { return left().empty() ? goap::ActionId{} : left().front(); }

    void assign(std::span<const goap::ActionId> steps) {
        if (room_.size() < steps.size()) room_.resize(steps.size());
        count_ = steps.size();
        for (std::size_t at = 0; at < count_; ++at) room_[room_.size() - count_ + at] = steps[at];
    }
    void advance() noexcept { count_ -= count_ == 0 ? 0 : 1; }
    void clear() noexcept { count_ = 0; }

private:
    Vector<goap::ActionId> room_;  // the steps are at its end
    std::size_t count_ = 0;
};

/// How a goal stood at the last update.
enum class Standing : std::uint8_t { unexamined, unwanted, met, blocked, open, postponed, behind_commitment };

struct GoalRecord {
    double stated_priority = 0;
    /// The same, unless `Mind::least_priority` holds it up.
    double priority = 0;
    /// The time until it may be searched for again, and why the last search failed.
    Ticks wait = 0;
    std::optional<goap::Condition> missing;
    bool out_of_budget = false;
    Standing standing = Standing::unexamined;
};

/// Every member has its full size from the start, so assigning one mind to another of the same role allocates nothing.
struct Mind {
    goap::World world;
    /// The world as the plan expects it. A difference in a fact that matters calls for a new search.
    goap::World expected;
    Steps steps;
    Vector<GoalRecord> goals;
    Vector<Ticks> rests;  // for each action, the time for which it is ruled out because it failed
    std::optional<std::size_t> goal;
    goap::ActionId action;  // begun and not yet ended
    Ticks elapsed = 0;      // in its moving or its performing
    /// While an action is being performed: the priority that its goal had when that began.
    std::optional<double> least_priority;
    bool must_search = false;
    bool awaits_search = false;  // in the last update, a step failed or `may_search` said no
    bool has_lived = false;      // it has been stopped, and not started since

    Mind() = default;
    Mind(const goap::Domain& domain, std::size_t goal_count)
        : steps{domain.action_count() + spare_steps}, goals(goal_count), rests(domain.action_count()) {
        if (domain.fact_count() != 0) world.set(domain.fact_at(domain.fact_count() - 1), false);
        world.left_over_ = world.words_;
        expected = world;
    }

    /// Whether a search is due, given the facts that the role's goals and actions read.
    [[nodiscard]] bool surprised(const goap::World& read_facts) const noexcept {
        for (std::size_t at = 0; at < read_facts.words_.size(); ++at) {
            if (((world.word(at) ^ expected.word(at)) & read_facts.word(at)) != 0) return true;
        }
        return must_search;
    }

    void drop_plan() noexcept {
        goal.reset();
        steps.clear();
    }

    void end_waits() noexcept {
        for (GoalRecord& record : goals) record.wait = 0;
        for (Ticks& rest : rests) rest = 0;
        awaits_search = false;
    }

    /// It allocates only if the game has moved a smaller world into the agent.
    void note_stop() {
        world.left_over_ = world.words_;
        has_lived = true;
    }

    /// Whether `fact` was true when the agent was stopped, and has not been set since.
    [[nodiscard]] bool is_left_over(goap::Fact fact) const noexcept {
        const std::size_t at = fact.index() / word_bits;
        return has_lived && at < world.left_over_.size() && (world.left_over_[at] & bit_in_word(fact.index())) != 0;
    }

    /// Makes a stopped agent's mind as new, but for the facts that have been set since it was stopped.
    void renew() noexcept {
        STANCE_ASSERT(has_lived && !goal && !action);
        for (std::size_t at = 0; at < world.left_over_.size(); ++at) world.words_[at] &= ~world.left_over_[at];
        for (Word& word : expected.words_) word = 0;
        for (GoalRecord& record : goals) record = {};
        elapsed = 0;
        least_priority.reset();
        must_search = has_lived = false;
    }

private:
    static constexpr std::size_t spare_steps = 8;  // for plans that repeat actions
};

/// The cost of `steps` from `world`, which they change, if they can all run and they reach `goal`.
inline std::optional<double> replay(const goap::Domain& domain, std::span<const goap::ActionId> steps,
                                    goap::World& world, const goap::Goal& goal, const goap::Pricing& pricing) {
    double total = 0;
    for (const goap::ActionId step : steps) {
        if (!domain.can_run(step, world)) return std::nullopt;
        const double cost = domain.cost(step, pricing);
        if (cost >= goap::ruled_out) return std::nullopt;
        total += cost;
        domain.apply(step, world);
    }
    if (!world.meets(goal)) return std::nullopt;
    return total;
}

/// Memory for searching, made when it is first needed. It is no part of an agent's value.
struct Workspace {
    Owned<goap::Planner> planner;  // unless the game shares one
    goap::Plan plan;               // its own `steps` are filled in only for a game that asks to see it
    Vector<goap::ActionId> steps;
    goap::World world;

    /// Takes the search that `searcher` has started to its end.
    void finish(goap::Planner& searcher) { searcher.resume_into(plan, steps, ~std::size_t{0}); }
};

}  // namespace stance::detail::planning
