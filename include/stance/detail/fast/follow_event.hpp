// An event or a start that the tables can serve.
#pragma once

#include <cstdint>

#include <stance/detail/fast/chains.hpp>
#include <stance/detail/fast/follower.hpp>

namespace stance::detail {

/// Offers `call.event` to a running machine with any flags. `first` is lane 0's first candidate for it.
template <bool one_lane>
STANCE_INLINE Served follow_event(Follower<one_lane> follower, const Candidate& first) {
    CallState& call = follower.call;
    Machine& machine = follower.machine;
    const ChartData& chart = follower.chart;
    if (!can_follow(machine) || !follower.is_alone() || first.verdict == Verdict::unknown) [[unlikely]]
        return serve(call, follower.context, {Cause::event, 0, *call.event});
    if (chart.uses(feature::pause)) {
        if (const Callback* const link = follower.run(follower.update_of(machine.leaf).heads[pause_section]))
            follower.paused = chart.shortcuts.pauses[link->subject].depth;
    }
    if (chart.uses(feature::handlers) && chart.states[machine.leaf].handled_keys != 0) {
        LaneScratch lane;
        lane.paused = follower.paused;
        if (chart.code.run_handlers(call, follower.context, &lane)) {
            const bool is_all = first.verdict == Verdict::nothing && call.queue.empty() &&
                                !chart.states[machine.leaf].settles && !chart.uses(feature::kept_events);
            return is_all ? Served{true, false} : finish_event(call, follower.context, nullptr, follower.paused);
        }
    }
    const Candidate* const held = follower.first_of(first.verdict == Verdict::nothing ? nullptr : &first);
    if (held != nullptr && (!held->plain || follower.paused != no_state)) [[unlikely]]
        return finish_event(call, follower.context, held, follower.paused);
    const bool is_kept = chart.uses(feature::kept_events) && note_offer(machine, *call.event, held != nullptr);
    if (held == nullptr) {
        if (call.queue.empty()) [[likely]]
            return {false, is_kept};
        finish_call(call, follower.context, follower.progress(Stage::timers));
        return {false, true};
    }
    const bool settled = follower.template take<false>(*held);
    return {true, !settled || is_kept || follower.steps() != 1 || held->changes_machine()};
}

/// Offers an event to a running machine with any flags, and without the tables' help beyond their look-up.
inline Served serve_event(CallState& call, void* context, const Event& event) {
    const Machine& machine = call.machine;
    if (machine.chart->first_candidate(machine.leaf, event) != nullptr)
        return serve(call, context, {Cause::event, 0, event});
    if (machine.is(Machine::observed)) show_dropped(machine, event);
    return {};
}

/// Appends the `on_event`s that an event runs in a leaf's lane to the links. It adds none if they would be too many.
STANCE_COLD Range chain_handlers(ChartData& chart, StateIndex leaf, std::uint32_t key) {
    Array<Callback>& links = chart.shortcuts.links;
    const std::uint32_t first = links.size();
    auto add = [&](StateIndex each_state) {
        for (const Callback& handler : chart.callbacks[chart.states[each_state].handlers]) {
            if (handles(chart, handler, key)) links.add(handler);
        }
    };
    visit_lane_down_to(chart, leaf, add);
    if (links.size() - first > longest_chain) links.truncate(first);
    return {first, links.size()};
}

/// Starts a halted machine that has storage.
STANCE_INLINE void follow_start(CallState& call, void* context) {
    Machine& machine = call.machine;
    const Candidate* const jump = machine.chart->shortcuts.start;
    prepare_start(machine);
    if (jump == nullptr || !can_follow(machine)) [[unlikely]] {
        serve(call, context, {Cause::start, 0, {}});
        return;
    }
    activate(machine, 0, machine.chart->states[0], machine.now);
    machine.next_deadline = 0;
    Jump{call, machine, *jump}.take<true>(context);
    if (jump->settles || !call.queue.empty())
        finish_call(call, context, {.stage = Stage::timers, .since = machine.now, .end = machine.now});
}

}  // namespace stance::detail
