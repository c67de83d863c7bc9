// Decides what an agent should be doing. It neither begins nor ends an action.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include <stance/goap/detail/mind.hpp>
#include <stance/goap/detail/performer.hpp>
#include <stance/goap/detail/role_data.hpp>

namespace stance::detail::planning {

template <class C>
struct Chooser {
    const RoleData<C>& role;
    Mind& mind;
    const std::vector<OwnedAction<C>>& objects;
    std::unique_ptr<Workspace>& spare;
    C& context;

    /// Leaves the step that should be under way, if there is one, first in `mind.steps`.
    void choose() const { role.greedy ? choose_cheapest() : choose_by_goal(); }

    [[nodiscard]] Performer<C> performer(goap::ActionId action) const noexcept {
        STANCE_ASSERT(role.domain.owns(action));
        return {role.actions[action.index()], objects, context};
    }

private:
    [[nodiscard]] goap::Pricing pricing() const noexcept {
        return [this](goap::ActionId given_action, double usual) {
            if (mind.rests[given_action.index()] != 0 || !performer(given_action).available()) return goap::ruled_out;
            return performer(given_action).cost(usual);
        };
    }

    [[nodiscard]] bool can_go_on() const {
        return mind.action && role.domain.can_run(mind.action, mind.world) && performer(mind.action).available();
    }

    void choose_cheapest() const {
        mind.drop_plan();
        const std::optional<goap::ActionId> action =
            can_go_on() ? mind.action : goap::cheapest_action(role.domain, mind.world, pricing());
        if (action) mind.steps.assign({&*action, 1});
    }

    void choose_by_goal() const {
        for (std::size_t goal = 0; goal < role.goals.size(); ++goal) examine(goal);
        while (const std::optional<std::size_t> goal = most_urgent()) {
            if (pursue(*goal)) return;
        }
        mind.drop_plan();
    }

    void examine(std::size_t goal) const {
        const GoalRule<C>& rule = role.goals[goal];
        GoalRecord& record = mind.goals[goal];
        const double priority = rule.priority ? rule.priority(context) : rule.fixed_priority;
        if (is_nan(priority)) fail({"goal \"", rule.name, "\" was given a NaN priority. Give it a number."});
        record.priority = priority;
        if (record.missing && mind.world.holds(*record.missing)) record.wait = 0;
        record.standing = rule.wanted && !rule.wanted(context) ? Standing::unwanted
                          : mind.world.meets(rule.conditions)  ? Standing::met
                          : record.wait != 0                   ? Standing::blocked
                                                               : Standing::open;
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
        if (calm && can_go_on()) return true;

        if (!spare) spare = std::make_unique<Workspace>();
        const std::optional<double> present_cost = mind.goal == goal ? cost_of_plan() : std::nullopt;
        if (calm && present_cost) return true;
        if (role.may_search && !role.may_search(context)) {
            postpone(goal, present_cost.has_value());
            return true;
        }

        goap::Plan& plan = spare->plan;
        planner().plan_into(plan, role.domain, mind.world, rule.conditions, {role.max_nodes, pricing()});
        if (present_cost && (!plan || plan.cost >= *present_cost)) {
            settle_on(goal);  // a plan that still works gives way only to a cheaper one
            return true;
        }
        if (plan) {
            mind.steps.assign(plan.steps);
            settle_on(goal);
        } else {
            block(goal, plan);
        }
        if (role.on_plan) role.on_plan(context, rule.name, plan);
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
        } else if (mind.goal && (mind.goals[*mind.goal].standing != Standing::open || !cost_of_plan())) {
            mind.drop_plan();
        }
        mind.goals[goal].standing = Standing::postponed;
    }

    void settle_on(std::size_t goal) const {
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
        if (!spare->planner) spare->planner = std::make_unique<goap::Planner>();
        return *spare->planner;
    }
};

}  // namespace stance::detail::planning
