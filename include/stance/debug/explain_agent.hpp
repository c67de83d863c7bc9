// Why a planning agent is doing what it does.
#pragma once
#pragma push_macro("new")
#undef new

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <string>
#include <vector>

#include <stance/goap/agent.hpp>

namespace stance {
namespace goap {

/// How things stood at an agent's last update.
struct AgentExplanation {
    struct GoalStatus {
        std::string name;
        double priority = 0;
        /// "pursued", or why not.
        std::string reason;
    };

    Phase phase = Phase::stopped;
    /// Empty if there is none.
    std::string goal;
    std::string action;
    /// What is left of the plan, the action under way included.
    std::vector<std::string> steps;
    /// The most urgent first. A greedy agent has none.
    std::vector<GoalStatus> goals;
    /// The actions that are ruled out for now because they failed.
    std::vector<std::string> resting;

    /// All of it, as lines for a log.
    [[nodiscard]] std::string text() const;
};

}  // namespace goap

namespace detail::planning {

inline std::string short_number(double value) {
    char digits[32];
    std::snprintf(digits, sizeof digits, "%.4g", value);
    return digits;
}

inline std::string standing_of(const goap::Domain& domain, const GoalRecord& record, std::string_view pursued) {
    if (record.standing == Standing::unwanted) return "not wanted: its when() is false";
    if (record.standing == Standing::met) return "already met";
    if (record.standing == Standing::postponed) return "waiting for may_search() to allow a search";
    if (record.standing == Standing::behind_commitment) return "waiting for a committed action to end";
    if (record.wait != 0) {
        const auto outcome = record.out_of_budget ? goap::Outcome::out_of_budget : goap::Outcome::impossible;
        const bool overdue = record.wait <= slack;  // held back, while another goal waits for may_search()
        return concat(
            {why_no_plan(domain, outcome, record.missing), "; next try ",
             overdue ? "after the next search" : concat({"in ", short_number(to_seconds(record.wait)), " s"})});
    }
    if (record.standing == Standing::open && !pursued.empty()) return concat({"outranked by ", pursued});
    return "to be considered at the next update";
}

}  // namespace detail::planning

inline std::string goap::AgentExplanation::text() const {
    constexpr const char* phase_names[] = {"Stopped", "Plan", "MoveTo", "Animate"};
    std::string lines = phase_names[static_cast<std::size_t>(phase)];
    detail::append(lines, {action.empty() ? "" : " ", action, goal.empty() ? "" : ", for ", goal, "\n"});
    for (std::size_t at = 0; at < steps.size(); ++at) {
        detail::append(lines, {at == 0 ? "  plan: " : " -> ", steps[at], at + 1 == steps.size() ? "\n" : ""});
    }
    for (const GoalStatus& each : goals) {
        detail::append(lines, {"  goal ", each.name, " (priority ", detail::planning::short_number(each.priority),
                               "): ", each.reason, "\n"});
    }
    for (const std::string& name : resting) detail::append(lines, {"  ", name, " failed, and is ruled out for now\n"});
    return lines;
}

/// The agent's goal, its plan, and why each other goal was passed over. It calls nothing and changes nothing.
template <class C>
[[nodiscard]] goap::AgentExplanation explain(const goap::Agent<C>& agent) {
    using detail::planning::Standing;
    goap::AgentExplanation result;
    if (!agent.running()) return result;
    const auto& role = *detail::Access::inside(agent).role;
    const detail::planning::Mind& mind = detail::Access::inside(agent).mind;
    const goap::Domain& domain = role.domain;

    result.phase = agent.phase();
    result.goal = agent.goal();
    if (agent.action()) result.action = domain.name(agent.action());
    for (const goap::ActionId step : agent.steps()) result.steps.push_back(domain.name(step));
    for (std::size_t action = 0; action < mind.rests.size(); ++action) {
        if (mind.rests[action] != 0) result.resting.push_back(domain.name(domain.action_at(action)));
    }
    if (role.greedy) return result;

    for (std::size_t goal = 0; goal < role.goals.size(); ++goal) {
        const detail::planning::GoalRecord& record = mind.goals[goal];
        const bool pursued = mind.goal == goal && (record.standing != Standing::postponed || !result.steps.empty());
        result.goals.push_back({std::string{role.goals[goal].name}, record.priority,
                                pursued ? "pursued" : detail::planning::standing_of(domain, record, result.goal)});
    }
    std::stable_sort(result.goals.begin(), result.goals.end(),
                     [](const auto& a, const auto& b) { return a.priority > b.priority; });
    return result;
}

}  // namespace stance

#pragma pop_macro("new")
