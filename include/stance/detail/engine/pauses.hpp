// `paused_while`: which active states stand still. The guards' answers last for one call at most, so they are kept in
// its scratch and not in the machine. For each lane, a reading is the depth from which its states are paused.
#pragma once

#include <cstdint>

#include <stance/detail/base/scope_guard.hpp>
#include <stance/detail/machine/call_state.hpp>
#include <stance/detail/machine/scratch.hpp>

namespace stance::detail {

/// Whether an active state is paused, by its own guard or an ancestor's.
STANCE_INLINE bool is_paused(const ChartData& chart, const LaneScratch* scratch, StateIndex state) noexcept {
    return chart.uses(feature::pause) && chart.states[state].depth >= scratch[chart.states[state].lane].paused;
}

/// Makes a state paused if its parent is, and otherwise not, in one of the two readings.
inline void inherit_pause(const ChartData& chart, LaneScratch* scratch, StateIndex state,
                          StateIndex LaneScratch::*reading) noexcept {
    const StateNode& parent = chart.states[chart.states[state].parent];
    const bool paused = parent.depth != 0 && parent.depth >= scratch[parent.lane].*reading;
    scratch[chart.states[state].lane].*reading = paused ? scratch[parent.lane].*reading : no_state;
}

/// Runs the guards of the active states, apart from those inside a paused one.
STANCE_NOINLINE void read_pauses(CallState& call, void* context, LaneScratch* scratch) {
    const ChartData& chart = *call.machine.chart;
    for_each_active_in_order(call.machine, [&](StateIndex state) {
        inherit_pause(chart, scratch, state, &LaneScratch::paused);
        const StateNode& node = chart.states[state];
        StateIndex& paused = scratch[node.lane].paused;
        for (const Callback& guard : chart.callbacks[chart.timings[state].pauses]) {
            if (paused == no_state && guard(context, call) != nullptr) paused = node.depth;
        }
    });
}

/// An update's reading. The machine's clock has advanced already, so it is turned back while the guards run. A paused
/// state's times then move on with the clock, which leaves its time in the state as it was.
STANCE_NOINLINE void pause_for_update(CallState& call, void* context, LaneScratch* scratch) {
    Machine& machine = call.machine;
    const Ticks frame = call.frame();
    {
        machine.now -= frame;
        const ScopeGuard advance{[&] { machine.now += frame; }};
        read_pauses(call, context, scratch);
    }
    for_each_active(machine, [&](StateIndex state) {
        const StateNode& node = machine.chart->states[state];
        scratch[node.lane].paused_in_update = scratch[node.lane].paused;
        if (!is_paused(*machine.chart, scratch, state)) return;
        if (node.inline_clock) machine.entered += frame;
        for (std::uint32_t at = 0; at != node.clock_cells; ++at) machine.cell(node.first_cell + at) += frame;
    });
}

/// Goes back to the update's reading, once the requests that had readings of their own have been served.
inline void restore_pauses(const Machine& machine, LaneScratch* scratch) noexcept {
    for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
        LaneScratch& lane = scratch[machine.chart->states[leaf].lane];
        lane.paused = lane.paused_in_update;
    }
}

}  // namespace stance::detail
