// What all agents of one role share.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <stance/chart.hpp>
#include <stance/detail/base/owners.hpp>
#include <stance/detail/base/time.hpp>
#include <stance/goap/action.hpp>
#include <stance/goap/detail/game_call.hpp>
#include <stance/goap/detail/owned_action.hpp>
#include <stance/goap/planner.hpp>

namespace stance::detail::planning {

template <class C>
class Turn;

template <class C>
struct SensorRule {
    GameCall<void, C, goap::World&> write;
    /// Or else these two.
    GameCall<bool, C> read;
    goap::Fact fact;
};

template <class C>
struct GoalRule {
    String name;
    goap::Goal conditions;
    double fixed_priority = 0;
    GameCall<double, const C> priority{};
    GameCall<bool, const C> wanted{};
};

/// Where a callback is null, the action's object is asked, if it has one.
template <class C>
struct ActionRule {
    GameCall<bool, const C> available;
    GameCall<double, const C, double> cost;
    GameCall<void, C> begin;
    GameCall<goap::Progress, C, goap::Tick> move;
    GameCall<goap::Progress, C, goap::Tick> perform;
    GameCall<void, C> abort;
    GameCall<void, C, goap::Ending> end;
    std::optional<Ticks> retry_delay;  // in place of the role's
    std::optional<std::size_t> object;
    bool has_place = false;
    bool committed = false;
};

template <class C>
struct AgentChart {
    Chart<Turn<C>> chart;
    StateId plan;
    StateId move_to;
    StateId animate;
};

template <class C>
struct RoleData {
    goap::Domain domain;
    Vector<SensorRule<C>> sensors;
    Vector<GoalRule<C>> goals;
    Vector<ActionRule<C>> actions;  // by the domain's index
    Vector<OwnedAction<C>> prototypes;
    GameCall<void, C, std::string_view, const goap::Plan&> on_plan;
    GameCall<goap::Planner&, C> shared_planner;
    GameCall<bool, C> may_search;
    /// True for each fact that a goal or a precondition names. No other fact can change a plan.
    goap::World read_facts;
    Ticks retry_delay = to_ticks(1.0);
    std::size_t max_nodes = 10'000;
    bool greedy = false;
    AgentChart<C> states;

    /// How long an action is left alone after it fails.
    [[nodiscard]] Ticks rest_for(goap::ActionId action) const noexcept {
        return actions[action.index()].retry_delay.value_or(retry_delay);
    }

    void find_read_facts() {
        for (const GoalRule<C>& goal : goals) {
            for (const goap::Condition condition : goal.conditions) read_facts.set(condition.fact());
        }
        for (std::size_t action = 0; action < domain.action_count(); ++action) {
            for (const goap::Condition need : domain.preconditions(domain.action_at(action)))
                read_facts.set(need.fact());
        }
    }

    [[nodiscard]] std::optional<std::size_t> find_goal(std::string_view name) const noexcept {
        for (std::size_t goal = 0; goal < goals.size(); ++goal) {
            if (goals[goal].name == name) return goal;
        }
        return std::nullopt;
    }
};

}  // namespace stance::detail::planning
