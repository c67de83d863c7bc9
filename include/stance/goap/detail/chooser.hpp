// Decides what an agent should be doing. It neither begins nor ends an action.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include <stance/detail/base/owners.hpp>
#include <stance/goap/detail/mind.hpp>
#include <stance/goap/detail/performer.hpp>
#include <stance/goap/detail/role_data.hpp>

namespace stance::detail::planning {

/// What one call to an agent works on.
template <class C>
struct AgentCall {
    const RoleData<C>& role;
    Mind& mind;
    const Vector<OwnedAction<C>>& objects;
    Owned<Workspace>& spare;
    C& context;

    [[nodiscard]] Performer<C> performer(goap::ActionId action) const noexcept {
        STANCE_ASSERT(role.domain.owns(action));
        return {role.actions[action.index()], objects, context};
    }
};

/// An effect is *early* if it has come about while its action is still being performed. Goals and preconditions are
/// judged as if it had not, so that an action does not undo the reasons for doing it. A search is never given that
/// pretence, since its plan may replace the action.
template <class C>
class Chooser : AgentCall<C> {
public:
    Chooser(const AgentCall<C>& given_call, bool is_performing) noexcept
        : AgentCall<C>{given_call}, performing_{is_performing} {}

    /// Leaves the step that should be under way, if there is one, first in `mind.steps`.
    void choose() const {
        mind.awaits_search = false;
        if (role.greedy) return choose_cheapest();
        for (std::size_t goal = 0; goal < role.goals.size(); ++goal) examine(goal);
        if (is_committed()) return put_off_other_goals();
        while (const std::optional<std::size_t> goal = most_urgent()) {
            if (pursue(*goal)) return;
        }
        mind.drop_plan();
    }

private:
    using AgentCall<C>::role;
    using AgentCall<C>::mind;
    using AgentCall<C>::spare;
    using AgentCall<C>::context;
    using AgentCall<C>::performer;

    [[nodiscard]] goap::Pricing pricing() const noexcept {
        return [this](goap::ActionId given_action, double usual) {
            if (mind.rests[given_action.index()] != 0 || !performer(given_action).available()) return goap::ruled_out;
            return performer(given_action).cost(usual);
        };
    }

    [[nodiscard]] bool is_committed() const noexcept {
        return performing_ && role.actions[mind.action.index()].committed;
    }

    [[nodiscard]] std::span<const goap::Condition> effects_under_way() const {
        constexpr std::span<const goap::Condition> nothing;
        return performing_ ? role.domain.effects(mind.action) : nothing;
    }

    [[nodiscard]] bool is_early(goap::Condition effect) const {
        return mind.world.holds(effect) && !mind.expected.holds(effect) && role.read_facts.holds(effect.fact());
    }

    [[nodiscard]] bool has_early_effect() const {
        for (const goap::Condition effect : effects_under_way()) {
            if (is_early(effect)) return true;
        }
        return false;
    }

    /// Whether `condition` would hold but for the early effects.
    [[nodiscard]] bool seems_to_hold(goap::Condition condition) const {
        const bool holds = mind.world.holds(condition);
        if (holds == mind.expected.holds(condition)) return holds;
        for (const goap::Condition effect : effects_under_way()) {
            if (effect.fact() == condition.fact() && is_early(effect)) return !holds;
        }
        return holds;
    }

    template <class Conditions>
    [[nodiscard]] bool all_seem_to_hold(const Conditions& conditions) const {
        for (const goap::Condition condition : conditions) {
            if (!seems_to_hold(condition)) return false;
        }
        return true;
    }

    [[nodiscard]] bool can_go_on() const {
        return mind.action && all_seem_to_hold(role.domain.preconditions(mind.action)) &&
               performer(mind.action).available();
    }

    void choose_cheapest() const {
        mind.drop_plan();
        std::optional<goap::ActionId> action = mind.action;
        if (!is_committed() && !can_go_on()) {
            action = goap::cheapest_action(role.domain, mind.world, pricing());
            mind.expected = mind.world;
        }
        if (action) mind.steps.assign({&*action, 1});
    }

    void examine(std::size_t goal) const {
        const GoalRule<C>& rule = role.goals[goal];
        GoalRecord& record = mind.goals[goal];
        const bool present = mind.goal == goal;
        const double priority = rule.priority ? rule.priority(context) : rule.fixed_priority;
        if (is_nan(priority)) fail({"goal \"", rule.name, "\" was given a NaN priority. Give it a number."});
        if (present && performing_ && !mind.least_priority) mind.least_priority = priority;  // after an old save
        record.stated_priority = priority;
        record.priority =
            present && mind.least_priority.value_or(priority) > priority ? *mind.least_priority : priority;
        if (record.missing && seems_to_hold(*record.missing)) record.wait = 0;
        record.standing = rule.wanted && !rule.wanted(context) ? Standing::unwanted
                          : is_met(rule.conditions, present)   ? Standing::met
                          : record.wait != 0                   ? Standing::blocked
                                                               : Standing::open;
    }

    /// An early effect does not end the present goal, and does not make any other wanted.
    [[nodiscard]] bool is_met(const goap::Goal& conditions, bool present) const {
        if (!performing_) return mind.world.meets(conditions);
        return all_seem_to_hold(conditions) || (!present && mind.world.meets(conditions));
    }

    void put_off_other_goals() const noexcept {
        for (GoalRecord& record : mind.goals) {
            if (record.standing == Standing::open) record.standing = Standing::behind_commitment;
        }
    }

    /// A tie goes to the present goal, so that an agent does not dither, and then to the first declared.
    [[nodiscard]] std::optional<std::size_t> most_urgent() const noexcept {
        std::optional<std::size_t> best;
        if (mind.goal && mind.goals[*mind.goal].standing == Standing::open) best = mind.goal;
        for (std::size_t goal = 0; goal < mind.goals.size(); ++goal) {
            const GoalRecord& record = mind.goals[goal];
            if (record.standing != Standing::open) continue;
            if (!best || record.priority > mind.goals[*best].priority) best = goal;
        }
        return best;
    }

    /// Makes `goal` the present one, with a plan that works, or postpones it until a search is allowed.
    /// @return false if it has no plan. It is then blocked, and the next goal gets its turn.
    [[nodiscard]] bool pursue(std::size_t goal) const {
        const GoalRule<C>& rule = role.goals[goal];
        const bool calm = mind.goal == goal && !mind.surprised(role.read_facts);
        // After an early effect, any search would leave the action out. So other surprises wait for its end.
        if ((calm || (mind.goal == goal && has_early_effect())) && can_go_on()) return true;

        if (!spare) spare = make_owned<Workspace>();
        const std::optional<double> present_cost = mind.goal == goal ? cost_of_plan() : std::nullopt;
        if (calm && present_cost) return true;
        if (role.may_search && !role.may_search(context)) {
            postpone(goal, present_cost.has_value());
            return true;
        }

        goap::Plan& plan = spare->plan;
        goap::Planner& searcher = planner();
        searcher.start(role.domain, mind.world, rule.conditions, {role.max_nodes, pricing()});
        spare->finish(searcher);
        if (present_cost && (!plan || plan.cost >= *present_cost)) {
            settle_on(goal);  // a plan that still works gives way only to a cheaper one
            return true;
        }
        if (plan) {
            mind.steps.assign(spare->steps);
            settle_on(goal);
        } else {
            block(goal, plan);
        }
        if (role.on_plan) {
            plan.steps.assign(spare->steps.begin(), spare->steps.end());
            role.on_plan(context, rule.name, plan);
        }
        return static_cast<bool>(plan);
    }

    /// What is left to pay for the present goal's plan, if that still works.
    [[nodiscard]] std::optional<double> cost_of_plan() const {
        STANCE_ASSERT(mind.goal && spare);
        spare->world = mind.world;
        return replay(role.domain, mind.steps.left(), spare->world, role.goals[*mind.goal].conditions, pricing());
    }

    /// Keeps to the present plan if it works and its goal is still wanted, and otherwise waits. What called for the
    /// search is left as it is, so the next update asks again.
    void postpone(std::size_t goal, bool has_working_plan) const {
        if (mind.goal == goal) {
            if (!has_working_plan) mind.steps.clear();
        } else if (mind.goal && (mind.goals[*mind.goal].standing != Standing::open || !plan_works())) {
            mind.drop_plan();
        }
        mind.goals[goal].standing = Standing::postponed;
        mind.awaits_search = true;
    }

    [[nodiscard]] bool plan_works() const { return has_early_effect() ? can_go_on() : cost_of_plan().has_value(); }

    void settle_on(std::size_t goal) const {
        if (performing_ && mind.goal != goal) mind.least_priority = mind.goals[goal].stated_priority;
        mind.goal = goal;
        mind.expected = mind.world;
        mind.must_search = false;
    }

    void block(std::size_t goal, const goap::Plan& failure) const noexcept {
        GoalRecord& record = mind.goals[goal];
        record.standing = Standing::blocked;
        record.wait = role.retry_delay;
        record.missing = failure.missing;
        record.out_of_budget = failure.outcome == goap::Outcome::out_of_budget;
        if (mind.goal == goal) mind.drop_plan();
    }

    [[nodiscard]] goap::Planner& planner() const {
        if (role.shared_planner) return role.shared_planner(context);
        if (!spare->planner) spare->planner = make_owned<goap::Planner>();
        return *spare->planner;
    }

    bool performing_;
};

}  // namespace stance::detail::planning
