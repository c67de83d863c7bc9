// A patch can give an active state a computed delay that its save has no value for. Loading has no context to compute
// it with, so the machine's next call does.
#pragma once

#include <cstdint>

#include <stance/detail/base/callable.hpp>
#include <stance/detail/machine/call_state.hpp>

namespace stance::detail {

/// In a delay's cell while `Machine::has_late_delays` is set.
inline constexpr Ticks uncomputed_delay = never + 1;

/// Visits each transition of a state whose delay is computed.
template <CallableWith<std::uint32_t> Visit>
void for_each_computed_delay(const ChartData& chart, const StateNode& node, Visit visit) {
    if (node.cells == node.clock_cells) return;
    const Draft& draft = chart.draft;
    for (auto at = draft.states[node.declared].transitions.first; at != none; at = draft.transitions[at].next) {
        if (chart.transitions[at].delay_cell != none) visit(at);
    }
}

/// Visits the callback of each computed delay of the active states that has no value yet.
template <CallableWith<const Callback&> Visit>
void for_each_late_delay(const Machine& machine, Visit visit) {
    const ChartData& chart = *machine.chart;
    for_each_active(machine, [&](StateIndex each_state) {
        for (const Callback& callback : chart.callbacks[chart.states[each_state].enter]) {
            if (callback.subject != none && machine.cell(callback.subject) == uncomputed_delay) visit(callback);
        }
    });
}

/// Sets `Machine::has_late_delays` if some active state has one.
STANCE_LAZY STANCE_COLD void note_late_delays(Machine& machine) {
    for_each_late_delay(machine, [&](const Callback& /*callback*/) { machine.set(Machine::has_late_delays, true); });
}

STANCE_LAZY STANCE_COLD void compute_late_delays(CallState& call, void* context) {
    call.passage = {};  // there is no step
    for_each_late_delay(call.machine, [&](const Callback& each_callback) { each_callback(context, call); });
    call.machine.set(Machine::has_late_delays, false);
    call.machine.next_deadline = 0;
}

}  // namespace stance::detail
