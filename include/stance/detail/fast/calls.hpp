// An FSM's calls, free of templates: the checks for misuse, and the frame of the outermost call.
#pragma once

#include <cstdint>

#include <stance/detail/fast/drive.hpp>
#include <stance/detail/machine/owned_machine.hpp>

namespace stance::detail {

/// Marks a machine as inside a call for as long as it lives. It is apart from the frame, whose address callbacks
/// get, so that it can stay in a register.
class OutermostCall {
public:
    STANCE_INLINE OutermostCall(Machine& machine, CallState& call) noexcept : machine_{machine} {
        machine.call = &call;
    }
    OutermostCall(const OutermostCall&) = delete;
    OutermostCall& operator=(const OutermostCall&) = delete;
    STANCE_INLINE ~OutermostCall() { machine_.call = nullptr; }

private:
    Machine& machine_;
};

/// Whether the machine has a chart that can run; if not, that is reported.
inline bool has_chart(const ChartData* chart, const char* name) {
    if (chart != nullptr && chart->valid) return true;
    report(chart, {name, chart == nullptr ? " needs a chart, and there is none. Construct from a built Chart."
                                          : " cannot use a chart whose build() failed. Fix its problems()."});
    return false;
}

/// Whether a halted machine's `call` is to be reported, and if so, reports it. Either way the call does nothing.
STANCE_COLD void ignore_call(const Machine& machine, const char* name) {
    if (machine.is(Machine::never_started) && has_chart(machine.chart, name)) {
        report(machine.chart, {name, " was called on a machine that was never started. Call start() first."});
    }
}

inline bool is_running(const Machine& machine, const char* name) {
    if (machine.is(Machine::halted)) ignore_call(machine, name);
    return !machine.is(Machine::halted);
}

/// Whether the machine can be started; if not, that is reported.
STANCE_NOINLINE bool can_start(const Machine& machine) {
    if (!has_chart(machine.chart, "start()")) return false;
    if (machine.is(Machine::halted)) return is_at_rest(machine, "a machine was started");
    const ChartData& chart = *machine.chart;
    report(&chart, {"start() was called on a machine that is already running, in ",
                    describe_state(chart.draft, chart.states[machine.leaf].declared), ". Call stop() first."});
    return false;
}

STANCE_NOINLINE void call_start(Machine& machine, void* context) {
    if (!can_start(machine)) return;
    CallState call{machine, 0};
    const OutermostCall outermost{machine, call};
    machine.now = machine.entered = machine.next_deadline = 0;
    drive_start(call, context);
}

/// A stop, `go_to` or `trigger` on a running machine. @return whether it caused a step, or was queued.
STANCE_NOINLINE bool call_request(Machine& machine, void* context, Cause cause, std::uint32_t subject) {
    if (machine.call != nullptr) {
        machine.call->queue.push(cause, subject);
        return true;
    }
    CallState call{machine, 0};
    const OutermostCall outermost{machine, call};
    return drive_request(call, context, {cause, subject, {}});
}

STANCE_NOINLINE bool call_unplanned_send(Machine& machine, void* context, const Event& event) {
    if (!is_running(machine, "send()")) return false;
    CallState call{machine, 0};
    const OutermostCall outermost{machine, call};
    return drive_request(call, context, {Cause::event, 0, event});
}

STANCE_NOINLINE bool call_planned_send(Machine& machine, void* context, const Event& event, CandidateList menu) {
    CallState call{machine, 0};
    const OutermostCall outermost{machine, call};
    return drive_event(call, machine, context, event, menu);
}

STANCE_INLINE void call_direct_send(Machine& machine, void* context, const Event& event, const Candidate& choice) {
    CallState call{machine, 0};
    const OutermostCall outermost{machine, call};
    call.event = &event;
    hop(call, machine, context, choice, true);
    if (!call.queue.empty()) [[unlikely]]
        follow_up(call, context, choice, true, Cause::event, Stage::end);
}

/// Delivers an event to a machine that is between calls.
template <EventValue E>
STANCE_INLINE bool call_send(Machine& machine, void* context, const E& event) {
    if (!machine.is(Machine::off_plan)) [[likely]] {
        const CandidateList menu = machine.chart->menu_of(machine.leaf, type_id<E>(), number_of(event), Enum<E>);
        if (menu == nullptr) return false;
        if (menu->direct) [[likely]] {
            call_direct_send(machine, context, view_of(event), *menu);
            return true;
        }
        if (menu->transition != none) [[likely]]
            return call_planned_send(machine, context, view_of(event), menu);
    }
    return call_unplanned_send(machine, context, view_of(event));
}

STANCE_NOINLINE void call_unplanned_update(Machine& machine, void* context, double seconds) {
    if (!is_at_rest(machine, "a machine was updated")) return;
    if (!is_frame_time(seconds)) return report_bad_dt(machine.chart, seconds);
    if (!is_running(machine, "update()")) return;
    machine.now += to_ticks_or(seconds, longest_span);
    if (machine.now >= clock_limit) wind_back(machine);
    CallState call{machine, seconds};
    const OutermostCall outermost{machine, call};
    drive_update(call, context);
}

STANCE_INLINE void call_update(Machine& machine, void* context, double seconds) {
    if (is_ordinary(seconds)) [[likely]] {
        const Ticks now = machine.now + to_ticks(seconds);
        if (now < machine.next_deadline && machine.call == nullptr) [[likely]] {
            machine.now = now;
            const Callback* const poll = machine.chart->plans[machine.leaf].poll;
            CallState call{machine, seconds};
            const OutermostCall outermost{machine, call};
            if (const Callback* const link = run_plan(call, context, poll)) [[unlikely]] {
                resume_plan(call, context, link);
            }
            return;
        }
    }
    call_unplanned_update(machine, context, seconds);
}

}  // namespace stance::detail
