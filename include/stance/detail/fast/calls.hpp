// An FSM's calls that leave the inline paths of fast/inline_calls.hpp: what a chart's `EntryPoints` point to.
#pragma once

#include <stance/detail/fast/dispatch.hpp>
#include <stance/detail/machine/misuse.hpp>
#include <stance/detail/machine/owned_machine.hpp>

namespace stance::detail {

inline void call_start(Machine& machine, void* context) {
    if (!can_start(machine)) return;
    CallState call{machine, 0};
    const OutermostCall outermost{machine, call};
    machine.now = machine.entered = 0;
    start_machine(call, context);
}

/// An update that reaches the machine's deadline, or that may be a mistake.
inline void call_update(Machine& machine, void* context, double seconds) {
    if (!is_at_rest(machine, "a machine was updated")) return;
    if (!is_frame_time(seconds)) return report_bad_dt(machine.chart, seconds);
    if (!is_running(machine, "update()")) return;
    CallState call{machine, seconds};
    machine.now += call.frame();
    if (machine.now >= clock_limit) {
        const Ticks span = wound_back(*machine.chart, call.frame());
        set_clock(machine, span, span);
    }
    machine.next_deadline = 0;
    const OutermostCall outermost{machine, call};
    update_late(call, context);
}

/// Serves a request on the general path. Inside a callback it queues one, other than an event.
/// @return whether it caused a step, or was queued.
inline bool call_request(Machine& machine, void* context, const Request& request) {
    if (request.cause == Cause::event && !is_running(machine, "send()")) return false;
    if (machine.call != nullptr) {
        machine.call->queue.push(request.cause, request.subject);
        return true;
    }
    CallState call{machine, 0};
    const OutermostCall outermost{machine, call};
    return serve(call, context, request);
}

inline constexpr EntryPoints entry_points{call_start,  call_update, call_request,       resume_update,
                                          offer_event, follow_jump, OwnedMachine::copy, OwnedMachine::destroy};

}  // namespace stance::detail
