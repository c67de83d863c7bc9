// An update in which a state is paused, and the tables for that.
#pragma once

#include <bit>
#include <cstdint>

#include <stance/detail/base/scope_guard.hpp>
#include <stance/detail/fast/chains.hpp>
#include <stance/detail/fast/follower.hpp>

namespace stance::detail {

/// Moves the times that a plain pause holds still along with the clock, which has moved by `frame`.
template <bool one_lane>
STANCE_INLINE void hold_still(Machine& machine, const Pause& pause, Ticks frame) noexcept {
    STANCE_ASSERT(pause.plain);
    machine.entered += frame;
    for (std::uint64_t cells = pause.held_cells; cells != 0; cells &= cells - 1)
        machine.cell(static_cast<std::uint32_t>(std::countr_zero(cells))) += frame;
    const Array<StateNode>& states = machine.chart->states;
    for (StateIndex leaf = machine.leaf; !one_lane && (leaf = machine.next_leaf(leaf)) != 0;) {
        for (StateIndex state = leaf; state != 0; state = states[state].parent_in_lane) {
            for (std::uint32_t at = 0; at != states[state].clock_cells; ++at)
                machine.cell(states[state].first_cell + at) += frame;
        }
    }
    const Ticks deadline = machine.next_deadline;
    machine.next_deadline = pause.moves_deadline && deadline > machine.now ? earlier(deadline + frame, clock_limit) : 0;
}

/// The rest of an update whose chain has stopped at the guard of a pause. What lies above the paused state has its
/// update as usual.
STANCE_LAZY void follow_pause(CallState& call, void* context, Ticks frame, const Callback& link) {
    Machine& machine = call.machine;
    const Pause& pause = machine.chart->shortcuts.pauses[link.subject];
    if (!pause.plain || (pause.has_timers_above && machine.next_deadline <= machine.now)) [[unlikely]]
        return finish_from_link(call, context, frame, link);
    hold_still<false>(machine, pause, frame);
    Follower<false> follower{call, machine, context, machine.now - frame, machine.now};
    follower.paused = pause.depth;
    const LeafUpdate& above = follower.update_of(pause.parent);
    if (above.polls) {
        if (const Candidate* const held = follower.first_that_holds(follower.update_of(machine.leaf).polled, nullptr))
            [[unlikely]]
            return follower.hand_over_at({held});
    }
    if (const Callback* const stay = follower.run(above.heads[stay_section])) [[unlikely]]
        return follower.follow_stay(*stay);
    follower.serve_guards();
}

/// A pause's guard that can ask for the time is told that of the frame's start.
inline const Callback* try_pause_earlier(const Callback* self, void* context, CallState& call) {
    const ChartData& chart = *call.machine.chart;
    bool held = false;
    {
        const Ticks frame = call.frame();
        call.machine.now -= frame;
        const ScopeGuard go_forward{[&] { call.machine.now += frame; }};
        held = chart.callbacks[chart.shortcuts.pauses[self->subject].guard](context, call) != nullptr;
    }
    return held ? self : self->go_on(context, call);
}

/// `sent_cells` has a bit for each kept event that the paused state holds still.
STANCE_COLD Pause describe_pause(const ChartData& chart, StateIndex leaf, std::uint32_t guard,
                                 std::uint64_t sent_cells) {
    const StateNode& paused = chart.states[chart.callbacks[guard].state];
    const StateNode& above = chart.states[paused.parent];
    const StateNode& deepest = chart.states[leaf];
    Pause pause{guard, paused.depth, paused.parent};
    pause.plain = paused.alone() && deepest.first_cell + deepest.cells <= 64 && !above.settles && !above.hears_kept;
    pause.has_timers_above = above.first_timer != nullptr;
    pause.moves_deadline = chart.named_timers.empty() && !pause.has_timers_above;
    pause.held_cells = sent_cells;
    for (const StateNode* node = &deepest; pause.plain && node != &above; node = &chart.states[node->parent]) {
        for (std::uint32_t at = 0; at < node->clock_cells; ++at)
            pause.held_cells |= std::uint64_t{1} << (node->first_cell + at);
    }
    return pause;
}

/// Fills in a leaf's `pause_list`. Leaves that have the same pauses share one.
STANCE_COLD void list_pauses(ChartData& chart, StateIndex leaf) {
    StateIndex owner = leaf;
    while (owner != 0 && chart.states[owner].pauses.empty()) owner = chart.states[owner].parent_in_lane;
    Range& list = chart.states[owner].pause_list;
    if (owner != 0 && list.empty()) {
        list.first = chart.pause_lists.size();
        auto add = [&](StateIndex each_state) {
            const Range pauses = chart.states[each_state].pauses;
            for (std::uint32_t at = pauses.first; at != pauses.last; ++at) chart.pause_lists.add(at);
        };
        visit_lane_down_to(chart, owner, add);
        list.last = chart.pause_lists.size();
    }
    chart.states[leaf].pause_list = list;
}

/// Gives each leaf the list of its pauses' guards, and their chain unless that would be too long.
STANCE_COLD void chain_pauses(ChartData& chart) {
    Shortcuts& tables = chart.shortcuts;
    const StateIndex count = chart.states[0].end;
    Array<std::uint64_t> sent_cells;  // for each state, those of the events that it or a descendant waits for
    sent_cells.add(0, count);
    for (const KeptEvent& kept : chart.kept_events) {
        for (const StateIndex source : chart.targets[kept.sources])
            sent_cells[source] |= std::uint64_t{1} << (kept.sent_cell % 64);
    }
    for (StateIndex state = count; --state != 0;) sent_cells[chart.states[state].parent] |= sent_cells[state];
    for (StateIndex leaf = 1; leaf < count; ++leaf) {
        const StateNode& node = chart.states[leaf];
        if (!node.leaf || !node.may_pause) continue;
        list_pauses(chart, leaf);
        if (node.top_final() || node.pause_list.size() > longest_chain) continue;
        const std::uint32_t first = tables.links.size();
        for (const std::uint32_t guard : chart.pause_lists[node.pause_list]) {
            Callback link = chart.callbacks[guard];
            if (link.takes_control) link.thunks = {try_pause_earlier};
            link.subject = tables.pauses.add(describe_pause(chart, leaf, guard, sent_cells[link.state]));
            tables.links.add(link);
        }
        tables.updates[leaf].chains[pause_section] = close_chain(tables.links, first);
    }
}

}  // namespace stance::detail
