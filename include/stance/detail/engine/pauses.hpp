// `paused_while`: which active states stand still. The guards' answers last for one call at most, so they are kept in
// its scratch and not in the machine. For each lane, a reading is the depth from which its states are paused.
#pragma once

#include <cstdint>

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

/// Runs the guards of the active states in document order, apart from those inside a paused one. A chain may have run
/// them already, up to the one that `held`. @return whether any state is paused.
inline bool read_pauses(CallState& call, void* context, LaneScratch* scratch, std::uint32_t held) {
    const Machine& machine = call.machine;
    const ChartData& chart = *machine.chart;
    bool any = false;
    for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
        const StateNode& node = chart.states[leaf];
        StateIndex& paused = scratch[node.lane].paused;
        paused = no_state;
        if (!node.may_pause) continue;
        if (any) inherit_pause(chart, scratch, node.lane_top, &LaneScratch::paused);
        for (const std::uint32_t at : chart.pause_lists[node.pause_list]) {
            if (paused != no_state) break;
            const Callback& guard = chart.callbacks[at];
            if (held == none ? guard(context, call) == nullptr : at != held) continue;
            paused = chart.states[guard.state].depth;
            any = true;
            held = none;
        }
    }
    STANCE_ASSERT(held == none);
    return any;
}

/// Notes a pause that has every active leaf inside it, in both readings.
inline void pause_all_lanes(const Machine& machine, LaneScratch* scratch, StateIndex depth) noexcept {
    for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
        LaneScratch& lane = scratch[machine.chart->states[leaf].lane];
        lane.paused = lane.paused_in_update = depth;
    }
}

/// Copies one of the two readings to the other.
STANCE_NOINLINE void copy_pauses(const Machine& machine, LaneScratch* scratch, StateIndex LaneScratch::*from,
                                 StateIndex LaneScratch::*to) noexcept {
    for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
        LaneScratch& lane = scratch[machine.chart->states[leaf].lane];
        lane.*to = lane.*from;
    }
}

/// A kept event does not age while a state is paused that has, or holds, a transition that waits for it.
inline void hold_kept_event(const Machine& machine, const LaneScratch* scratch, const KeptEvent& kept,
                            Ticks span) noexcept {
    const ChartData& chart = *machine.chart;
    for (StateIndex source : chart.targets[kept.sources]) {
        while (!machine.is_active(source)) source = chart.states[source].parent;
        if (chart.states[source].depth < scratch[chart.states[source].lane].paused_in_update) continue;
        machine.cell(kept.sent_cell) += span;
        return;
    }
}

/// Before the clock moves on by `span`, moves all that the update's paused states remember along with it. That leaves
/// their times as they are. What is set to start at the frame's end stays there.
inline void hold_paused(Machine& machine, const LaneScratch* scratch, Ticks span) noexcept {
    const ChartData& chart = *machine.chart;
    const auto hold = [span, now = machine.now](Ticks& time) { time += time <= now ? span : 0; };
    for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
        const StateIndex paused = scratch[chart.states[leaf].lane].paused_in_update;
        for (const StateNode* node = &chart.states[leaf]; node->depth >= paused;
             node = &chart.states[node->parent_in_lane]) {
            if (node->inline_clock) hold(machine.entered);
            for (std::uint32_t at = 0; at != node->clock_cells; ++at) hold(machine.cell(node->first_cell + at));
        }
    }
    for (const KeptEvent& kept : chart.kept_events) {
        if (machine.cell(kept.place_cell) != 0) hold_kept_event(machine, scratch, kept, span);
    }
    machine.next_deadline = 0;
}

}  // namespace stance::detail
