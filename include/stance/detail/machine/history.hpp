// What a history stands for.
#pragma once

#include <stance/detail/base/callable.hpp>
#include <stance/detail/chart/topology.hpp>
#include <stance/detail/machine/machine.hpp>

namespace stance::detail {

/// Notes an active leaf in the history of each ancestor that is about to exit: those numbered `first` or more.
inline void record_history(const Machine& machine, StateIndex leaf, StateIndex first) noexcept {
    const ChartData& chart = *machine.chart;
    const StateIndex lane = chart.states[leaf].lane;
    for (StateIndex state = chart.states[leaf].history_above; state >= first;) {
        const StateNode& node = chart.states[state];
        if (node.keeps_deep_history || node.lane == lane) machine.recorded(node)[lane - node.lane] = leaf;
        state = node.history_above;
    }
}

/// Visits the states that a target stands for: itself, or for a history, what it recorded or else its default.
template <CallableWith<StateIndex> Visit>
void resolve_target(const Machine& machine, StateIndex target, Visit visit) noexcept {
    const ChartData& chart = *machine.chart;
    while (is_history(chart.states[target].kind)) {
        const StateIndex owner = chart.states[target].parent;
        const StateNode& node = chart.states[owner];
        const StateIndex* const recorded = machine.recorded(node);
        if (recorded[0] == 0) {
            const Slice<const StateIndex> defaults = initials_of(chart, target);
            for (const StateIndex* each = defaults.first; each + 1 != defaults.last; ++each)
                resolve_target(machine, *each, visit);
            target = defaults.last[-1];
        } else if (chart.states[target].kind == Kind::shallow_history) {
            // One region of a parallel owner stands for them all, since the others then start afresh as well.
            target = child_toward(chart, owner, recorded[0]);
        } else {
            for (target = recorded[0]; chart.contains(owner, chart.states[target].next_region);) {
                visit(target);
                target = recorded[chart.states[target].next_lane - node.lane];
            }
        }
    }
    visit(target);
}

/// The domain of a transition that targets a history, from what is recorded before anything exits.
inline StateIndex history_domain(const Machine& machine, const TransitionNode& transition) noexcept {
    const ChartData& chart = *machine.chart;
    StateIndex first = no_state;
    StateIndex last = 0;
    for (const StateIndex target : chart.targets[transition.targets]) {
        resolve_target(machine, target, [&](StateIndex state) {
            if (state < first) first = state;
            if (state > last) last = state;
        });
    }
    return find_domain(chart, transition, first, last);
}

}  // namespace stance::detail
