// An FSM's calls that leave the inline paths of fast/inline_calls.hpp: what a chart's `EntryPoints` point to.
#pragma once

#include <cstdint>

#include <stance/detail/fast/follow_event.hpp>
#include <stance/detail/fast/follow_timers.hpp>
#include <stance/detail/machine/misuse.hpp>
#include <stance/detail/machine/owned_machine.hpp>

namespace stance::detail {

/// Whether a chain would run the guard of a disabled transition.
STANCE_NOINLINE bool polls_disabled(const Machine& machine) noexcept {
    const Shortcuts& tables = machine.chart->shortcuts;
    for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
        for (const Section section : {immediate_section, polled_section}) {
            for (const Callback& link : tables.links[tables.updates[leaf].chains[section]]) {
                if (!machine.is_enabled(link.transition)) return true;
            }
        }
    }
    return false;
}

/// Readies an FSM's `next_deadline` and `whole` for its next update.
STANCE_NOINLINE void schedule(Machine& machine) noexcept {
    if (machine.is(Machine::off_shortcuts) || (machine.is(Machine::has_disabled) && polls_disabled(machine))) {
        machine.next_deadline = 0;
        return;
    }
    if (machine.next_deadline == 0) machine.next_deadline = find_deadline(machine);
    const Shortcuts& tables = machine.chart->shortcuts;
    machine.whole = tables.updates[machine.leaf].whole;
    if (machine.chart->states[machine.leaf].next_lane == 0) return;
    std::uint32_t place = 0;
    for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf))
        place += tables.updates[leaf].whole_part;
    machine.whole = tables.wholes[place];
}

/// Runs the rest of a call, and then `schedule`. If a callback throws, the next update has to look for itself.
template <bool one_lane = false, CallableWith Work>
STANCE_INLINE void with_schedule(Machine& machine, Work work) {
    ScopeGuard cut_short{[&] { machine.next_deadline = 0; }};
    work();
    cut_short.dismiss();
    if (!one_lane || !can_follow(machine) || machine.next_deadline == 0) return schedule(machine);
    machine.whole = machine.chart->shortcuts.updates[machine.leaf].whole;
}

inline void call_start(Machine& machine, void* context) {
    if (!can_start(machine)) return;
    renew_objects(machine);
    CallState call{machine, 0};
    const OutermostCall outermost{machine, call};
    machine.now = machine.entered = 0;
    prepare_start(machine);
    with_schedule(machine, [&] { serve(call, context, {Cause::start, 0, {}}); });
}

/// An update that reaches the machine's deadline, or that may be a mistake.
template <bool one_lane>
void call_update(Machine& machine, void* context, double seconds) {
    if (machine.is(Machine::has_storage)) prefetch(machine.storage());
    if (!is_at_rest(machine, "a machine was updated")) return;
    if (!is_frame_time(seconds)) return report_bad_dt(machine.chart, seconds);
    if (!is_running(machine, "update()")) return;
    CallState call{machine, seconds};
    const Ticks frame = call.frame();
    if (machine.now + frame >= clock_limit) set_clock(machine, wound_back, wound_back);
    machine.now += frame;
    machine.next_deadline = 0;
    const OutermostCall outermost{machine, call};
    if (machine.is(Machine::observed)) machine.observer->see_update(machine.now);
    with_schedule<one_lane>(machine, [&]() STANCE_INLINE_LAMBDA {
        const Ticks end = machine.now;
        can_follow(machine) ? follow_deadline<one_lane>({call, machine, context, end - frame, end})
                            : finish_update(call, context, {.stage = Stage::pauses, .since = end - frame, .end = end});
    });
}

/// Serves a request. Inside a callback it queues one, other than an event.
/// @return whether it caused a step, or was queued.
template <bool one_lane>
bool call_request(Machine& machine, void* context, const Request& request) {
    if (request.cause == Cause::event && !is_running(machine, "send()")) return false;
    if (machine.call != nullptr) {
        machine.call->queue.push_request(request);
        return true;
    }
    CallState call{machine, 0};
    const OutermostCall outermost{machine, call};
    Served served;
    const bool is_event = request.cause == Cause::event;
    with_schedule(machine, [&] {
        served = is_event ? offer_event<one_lane>(call, context, request.event) : serve(call, context, request);
    });
    return served.stepped;
}

/// The rest of an update whose whole chain has stopped at `link`.
template <bool one_lane>
void resume_update(CallState& call, void* context, const Callback* link) {
    with_schedule<one_lane>(call.machine, [&]() STANCE_INLINE_LAMBDA { follow_link<one_lane>(call, context, call.frame(), *link); });
}

STANCE_NOINLINE void resume_after_handlers(CallState& call, void* context) {
    with_schedule(call.machine, [&] { finish_event(call, context, nullptr, no_state); });
}

template <bool one_lane>
bool resume_event(CallState& call, void* context, const Candidate& first) {
    if (first.only_handles()) {
        for (const Callback& handler : first.actions) handler(context, call);
        if (!call.queue.empty() || call.machine.next_deadline == 0) [[unlikely]]
            resume_after_handlers(call, context);
        return true;
    }
    bool stepped = false;
    with_schedule<one_lane>(call.machine, [&] { stepped = offer_event<one_lane>(call, context, first).stepped; });
    return stepped;
}

/// The rest of a send whose inline jump has queued something.
inline void resume_jump(CallState& call, void* context, const Candidate& jump) {
    const Ticks now = call.machine.now;
    with_schedule(call.machine, [&] {
        finish_call(call, context, {.stage = Stage::timers, .since = now, .end = now, .jump = &jump, .steps = 1});
    });
}

/// Ends a whole chain where no stay does, in case a guard has queued something, though guards should not.
inline const Callback* check_queue(const Callback*, void* context, CallState& call) {
    if (call.queue.empty()) [[likely]]
        return nullptr;
    with_schedule(call.machine, [&] { Engine{call, context}.drain(); });
    return nullptr;
}

/// Stands in for the whole chains of a chart whose regions have too many combinations.
inline const Callback* update_regions(const Callback*, void* context, CallState& call) {
    if (const Callback* const link = run_chains(call, context)) return link;
    return check_queue(nullptr, context, call);
}

template <bool one_lane>
STANCE_INLINE EntryPoints entry_points() noexcept {
    return {call_start,  call_update<one_lane>, call_request<one_lane>, resume_update<one_lane>, resume_event<one_lane>,
            resume_jump, OwnedMachine::copy,    OwnedMachine::destroy};
}

}  // namespace stance::detail
