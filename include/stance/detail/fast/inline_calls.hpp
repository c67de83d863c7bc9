// The parts of an FSM's calls that are compiled into the caller. They reach all else through the chart's
// `EntryPoints`, so that including them does not bring in the engine.
#pragma once

#include <stance/detail/machine/misuse.hpp>

namespace stance::detail {

STANCE_INLINE void update_inline(Machine& machine, void* context, double seconds) {
    if (is_ordinary(seconds)) [[likely]] {
        const Ticks now = machine.now + to_ticks(seconds);
        if (now < machine.next_deadline && machine.call == nullptr) [[likely]] {
            machine.now = now;
            const Callback* const whole = machine.whole;
            if (whole == nullptr) return;
            CallState call{machine, seconds};
            const OutermostCall outermost{machine, call};
            if (const Callback* const link = (*whole)(context, call)) [[unlikely]]
                machine.chart->entry_points.resume_update(call, context, link);
            return;
        }
    }
    if (machine.chart == nullptr) fail_without_chart("update()");
    machine.chart->entry_points.update(machine, context, seconds);
}

/// Delivers an event to a machine that is between calls.
template <EventValue E>
STANCE_INLINE bool send_inline(Machine& machine, void* context, const E& event) {
    if (machine.is(Machine::off_shortcuts)) [[unlikely]] {
        if (machine.chart == nullptr) fail_without_chart("send()");
        return machine.chart->entry_points.request(machine, context, {Cause::event, 0, view_of(event)});
    }
    const ChartData& chart = *machine.chart;
    const Candidate* const first = chart.first_candidate(machine.leaf, type_id<E>(), number_of(event), Enum<E>);
    if (first == nullptr) return false;
    const Event view = view_of(event);
    CallState call{machine, 0};
    call.event = &view;
    const OutermostCall outermost{machine, call};
    if (first->enter_call == nullptr || machine.is(Machine::has_disabled)) [[unlikely]]
        return chart.entry_points.offer_event(call, context, *first);
    // The deadline is set before the hook runs, so it is right even if that throws.
    machine.next_deadline = earlier(machine.now + first->first_deadline, clock_limit);
    machine.whole = first->whole;
    machine.leaf = first->target;
    machine.entered = machine.now;
    call.passage = first->passage;
    first->enter_call(first->enter, context, call);
    if (!call.queue.empty()) [[unlikely]]
        machine.chart->entry_points.follow_jump(call, context, *first);
    return true;
}

}  // namespace stance::detail
