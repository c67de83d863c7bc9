// A patch can give an active state a computed delay that its save has no value for. Loading has no context to compute
// it with, so the machine's next call does.
#pragma once

#include <cstdint>

#include <stance/detail/base/callable.hpp>
#include <stance/detail/machine/call_state.hpp>

namespace stance::detail {

/// In a delay's cell while `Machine::has_late_delays` is set.
inline constexpr Ticks uncomputed_delay = never + 1;

/// Visits each transition of a state that has a computed delay.
template <CallableWith<std::uint32_t> Visit>
void for_each_computed_delay(const ChartData& chart, const StateNode& node, Visit visit) {
    if (node.cells == node.clock_cells) return;
    const Draft& draft = chart.draft;
    for (auto at = draft.states[node.declared].transitions.first; at != none; at = draft.transitions[at].next) {
        if (chart.transitions[at].delay_cell != none) visit(at);
    }
}

/// Sets `Machine::has_late_delays` if some active state has one.
STANCE_LAZY STANCE_COLD void note_late_delays(Machine& machine) {
    const ChartData& chart = *machine.chart;
    for_each_active(machine, [&](StateIndex each_state) {
        for_each_computed_delay(chart, chart.states[each_state], [&](std::uint32_t each_transition) {
            const bool late = machine.delay_of(chart.transitions[each_transition]) == uncomputed_delay;
            if (late) machine.set(Machine::has_late_delays, true);
        });
    });
}

STANCE_LAZY STANCE_COLD void compute_late_delays(CallState& call, void* context) {
    Machine& machine = call.machine;
    const ChartData& chart = *machine.chart;
    call.passage = {};  // there is no step
    for_each_active(machine, [&](StateIndex each_state) {
        // A transition's delay is the first of its callbacks in its source's entry.
        for (const Callback& callback : chart.callbacks[chart.states[each_state].enter]) {
            if (callback.transition == none) continue;
            const std::uint32_t cell = chart.transitions[callback.transition].delay_cell;
            if (cell != none && machine.cell(cell) == uncomputed_delay) callback(context, call);
        }
    });
    machine.set(Machine::has_late_delays, false);
}

}  // namespace stance::detail
