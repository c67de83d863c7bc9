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
    if (machine.is(Machine::off_shortcuts)) {
        machine.next_deadline = 0;
        return;
    }
    if (machine.next_deadline == 0) machine.next_deadline = find_deadline(machine);
    const Shortcuts& tables = machine.chart->shortcuts;
    if (machine.is(Machine::has_disabled) && polls_disabled(machine)) {
        machine.whole = &tables.links[Shortcuts::lane_by_lane];
        return;
    }
    machine.whole = tables.updates[machine.leaf].whole;
    if (machine.chart->states[machine.leaf].next_lane == 0) return;
    std::uint32_t place = 0;
    for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf))
        place += tables.updates[leaf].whole_part;
    machine.whole = tables.wholes[place];
}

/// Ends a call with `schedule`. If a callback throws before that, the next update has to look for itself.
class Scheduler {
public:
    STANCE_INLINE explicit Scheduler(Machine& machine) noexcept : machine_{machine} {}
    Scheduler(const Scheduler&) = delete;
    Scheduler& operator=(const Scheduler&) = delete;
    STANCE_INLINE ~Scheduler() {
        if (!finished_) machine_.next_deadline = 0;
    }

    template <bool one_lane = false>
    STANCE_INLINE void finish() noexcept {
        finished_ = true;
        if (!one_lane || !can_follow(machine_) || machine_.next_deadline == 0) return schedule(machine_);
        machine_.whole = machine_.chart->shortcuts.updates[machine_.leaf].whole;
    }

private:
    Machine& machine_;
    bool finished_ = false;
};

inline void call_start(Machine& machine, void* context) {
    if (!can_start(machine)) return;
    if (machine.chart->code.renew_objects != nullptr) machine.chart->code.renew_objects(machine);
    CallState call{machine, 0};
    const OutermostCall outermost{machine, call};
    machine.now = machine.entered = 0;
    prepare_start(machine);
    Scheduler scheduler{machine};
    serve(call, context, {Cause::start, 0, {}});
    scheduler.finish();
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
    const Ticks end = machine.now;
    Scheduler scheduler{machine};
    can_follow(machine) ? follow_deadline<one_lane>({call, machine, context, end - frame, end})
                        : finish_update(call, context, {.stage = Stage::pauses, .since = end - frame, .end = end});
    scheduler.finish<one_lane>();
}

/// Serves a request. Inside a callback it queues one, other than an event.
/// @return whether it caused a step, or was queued.
inline bool call_request(Machine& machine, void* context, const Request& request) {
    if (request.cause == Cause::event && !is_running(machine, "send()")) return false;
    if (machine.call != nullptr) {
        machine.call->queue.push_request(request);
        return true;
    }
    CallState call{machine, 0};
    const OutermostCall outermost{machine, call};
    Scheduler scheduler{machine};
    const bool is_event = request.cause == Cause::event;
    const Served served = is_event ? serve_event(call, context, request.event) : serve(call, context, request);
    scheduler.finish();
    return served.stepped;
}

/// The rest of an update whose whole chain has stopped at `link`.
template <bool one_lane>
void resume_update(CallState& call, void* context, const Callback* link) {
    Scheduler scheduler{call.machine};
    follow_link<one_lane>(call, context, call.frame(), *link);
    scheduler.finish<one_lane>();
}

template <bool one_lane>
bool resume_event(CallState& call, void* context, const Candidate& first) {
    Machine& machine = call.machine;
    Scheduler scheduler{machine};
    bool stepped = true;
    if (first.only_handles()) {
        for (const Callback& handler : first.actions) handler(context, call);
        if (!call.queue.empty()) finish_event(call, context, nullptr, no_state);
    } else {
        stepped = follow_event<one_lane>({call, machine, context, machine.now, machine.now}, first).stepped;
    }
    scheduler.finish<one_lane>();
    return stepped;
}

/// The rest of a send whose inline jump has queued something.
inline void resume_jump(CallState& call, void* context, const Candidate& jump) {
    const Ticks now = call.machine.now;
    Scheduler scheduler{call.machine};
    finish_call(call, context, {.stage = Stage::timers, .since = now, .end = now, .jump = &jump, .steps = 1});
    scheduler.finish();
}

/// Ends a whole chain where no stay does, in case a guard has queued something, though guards should not.
inline const Callback* check_queue(const Callback*, void* context, CallState& call) {
    if (call.queue.empty()) [[likely]]
        return nullptr;
    Scheduler scheduler{call.machine};
    finish_call(call, context, {.stage = Stage::timers, .since = call.machine.now, .end = call.machine.now});
    scheduler.finish();
    return nullptr;
}

/// Stands in for a whole chain that would ask a disabled transition, or that is left out because the chart's regions
/// have too many combinations.
inline const Callback* update_lane_by_lane(const Callback*, void* context, CallState& call) {
    if (const Callback* const link = run_chains(call, context)) return link;
    return check_queue(nullptr, context, call);
}

template <bool one_lane>
STANCE_INLINE EntryPoints entry_points() noexcept {
    return {call_start,  call_update<one_lane>, call_request,         resume_update<one_lane>, resume_event<one_lane>,
            resume_jump, OwnedMachine::copy,    OwnedMachine::destroy};
}

}  // namespace stance::detail
