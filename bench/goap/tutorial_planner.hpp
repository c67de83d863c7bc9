// The planner that tutorials teach: A* over maps from names to values, guided by the count of unmet goals.
// It is given a real priority queue and an ordered map of seen states, where many tutorials scan lists.
#pragma once

#include <ctime>
#include <functional>
#include <map>
#include <optional>
#include <queue>
#include <string>
#include <tuple>
#include <vector>

#include "goap/problems.hpp"

namespace tutorial {

using State = std::map<std::string, bool>;

struct Result {
    bool finished = false;
    std::optional<double> cost;
    std::vector<const problems::Action*> steps;  // last to first
};

inline int count_unmet(const State& state, const problems::Conditions& conditions) {
    int unmet = 0;
    for (const auto& [fact, value] : conditions) unmet += state.at(fact) != value ? 1 : 0;
    return unmet;
}

inline bool can_run(const State& state, const problems::Action& action) {
    for (const auto& [fact, value] : action.needs) {
        if (state.at(fact) != value) return false;
    }
    return true;
}

/// Every fact has an entry, so that equal worlds are equal maps.
inline State start_of(const problems::Problem& problem) {
    State state;
    for (const problems::Action& action : problem.actions) {
        for (const problems::Condition& need : action.needs) state[need.fact] = false;
        for (const problems::Condition& effect : action.causes) state[effect.fact] = false;
    }
    for (const problems::Condition& wanted : problem.goal) state[wanted.fact] = false;
    for (const auto& [fact, value] : problem.start) state[fact] = value;
    return state;
}

/// Gives up when the process has used `seconds` more of processor time.
inline Result plan(const problems::Problem& problem, const State& start, double seconds) {
    struct Node {
        const State* state;
        double cost;
        std::size_t parent;
        const problems::Action* action;
    };
    using Entry = std::tuple<double, int, std::size_t>;  // estimated total, unmet goals, node

    const std::clock_t deadline = std::clock() + static_cast<std::clock_t>(seconds * CLOCKS_PER_SEC);
    std::map<State, double> cheapest{{start, 0.0}};
    std::vector<Node> nodes{{&cheapest.begin()->first, 0, 0, nullptr}};
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
    open.emplace(0, count_unmet(start, problem.goal), 0);

    for (int taken = 1; !open.empty(); ++taken) {
        if (taken % 64 == 0 && std::clock() > deadline) return {};
        const auto [total, unmet, index] = open.top();
        open.pop();
        const Node node = nodes[index];
        if (node.cost > cheapest.at(*node.state)) continue;
        if (unmet == 0) {
            Result result{true, node.cost, {}};
            for (std::size_t at = index; at != 0; at = nodes[at].parent) result.steps.push_back(nodes[at].action);
            return result;
        }
        for (const problems::Action& action : problem.actions) {
            if (!can_run(*node.state, action)) continue;
            State next = *node.state;
            for (const auto& [fact, value] : action.causes) next[fact] = value;
            const double cost = node.cost + action.cost;
            const auto [entry, is_new] = cheapest.try_emplace(std::move(next), cost);
            if (!is_new && entry->second <= cost) continue;
            entry->second = cost;
            const int left = count_unmet(entry->first, problem.goal);
            open.emplace(cost + left, left, nodes.size());
            nodes.push_back({&entry->first, cost, index, &action});
        }
    }
    return {true, std::nullopt, {}};
}

}  // namespace tutorial
