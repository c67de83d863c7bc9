// The calls that drive a machine, inside a frame that the caller has set up. Each follows the leaf's plan as far as
// it goes, and hands over to the Engine from there. Each leaves the queue empty and `wake` up to date.
#pragma once

#include <cstdint>
#include <cstring>

#include <stance/detail/engine.hpp>
#include <stance/detail/late_delays.hpp>

namespace stance::detail {

STANCE_NOINLINE bool drive_request(Frame& frame, void* context, const Request& request) {
    if (frame.machine.is(Machine::has_late_delays)) compute_late_delays(frame, context);
    const bool stepped = Engine{frame, context}.run(request);
    frame.event = nullptr;
    schedule(frame.machine);
    return stepped;
}

/// Serves what a guard has queued, though guards should not.
STANCE_COLD void drive_queue(Frame& frame, void* context) {
    Engine{frame, context}.drain();
    schedule(frame.machine);
}

/// Enters the initial states of a halted machine, forgetting its history.
STANCE_NOINLINE void drive_start(Frame& frame, void* context) {
    Machine& machine = frame.machine;
    const ChartData& chart = *machine.chart;
    const RecordLayout& layout = chart.record;
    if (layout.needed) std::memset(machine.record() + layout.cells, 0, layout.scratch - layout.cells);
    machine.set(Machine::halted | Machine::never_started, false);
    drive_request(frame, context, {Cause::start, chart.states[0].initial, {}});
}

/// The rest of a call in which a plan has chosen a transition: a hop that is made, or else one to take.
/// `rest` is the stage at which an update goes on.
STANCE_NOINLINE void follow_up(Frame& frame, void* context, std::uint32_t untaken, Cause cause, Stage rest) {
    Engine engine{frame, context};
    untaken == none ? engine.follow_hop() : engine.take(untaken, cause);
    if (rest != Stage::end) engine.update(rest);
}

STANCE_INLINE void take_planned(Frame& frame, void* context, std::uint32_t index, Cause cause, Stage rest) {
    Machine& machine = frame.machine;
    const TransitionNode& transition = machine.chart->transitions[index];
    if (is_hop(machine, transition)) [[likely]] {
        hop(frame, context, transition);
        const Plan& plan = machine.chart->plans[transition.hop_target];
        const bool more = rest == Stage::polled || (rest == Stage::stay && plan.stays_on_arrival);
        if (more || plan.settles || !frame.queue.empty()) [[unlikely]]
            follow_up(frame, context, none, cause, rest);
    } else {
        follow_up(frame, context, index, cause, rest);
    }
    schedule(machine);
}

/// Where the candidates for an event start in `menu_items`, or `empty_menu` or `no_menu`.
STANCE_INLINE std::uint32_t menu_for(const Machine& machine, TypeId type, std::uint64_t value, bool is_enum) noexcept {
    if (machine.is(Machine::off_plan)) [[unlikely]]
        return no_menu;
    const ChartData& chart = *machine.chart;
    return chart.plans[machine.leaf].menu[chart.signal_of(type, value, is_enum)];
}

/// Delivers an event, given its `menu_for`.
STANCE_INLINE bool drive_event(Frame& frame, void* context, const Event& event, std::uint32_t menu) {
    if (menu == no_menu) [[unlikely]]
        return drive_request(frame, context, {Cause::event, 0, event});
    frame.event = &event;
    for (const std::uint32_t* item = &frame.machine.chart->menu_items[menu]; *item != none; ++item) {
        if (!holds(frame, context, *item)) continue;
        take_planned(frame, context, *item, Cause::event, Stage::end);
        return true;
    }
    if (!frame.queue.empty()) [[unlikely]]
        drive_queue(frame, context);
    return false;
}

/// A whole update, once time has advanced, without a plan.
STANCE_NOINLINE void drive_update(Frame& frame, void* context) {
    if (frame.machine.is(Machine::has_late_delays)) compute_late_delays(frame, context);
    Engine{frame, context}.update(Stage::immediate);
    schedule(frame.machine);
}

/// Finishes an update whose plan has stopped at `link`.
/// @return false, having done nothing, if `link` is a guard and another guard of its transition refuses.
STANCE_NOINLINE bool finish_plan(Frame& frame, void* context, const Callback* link) {
    if (link->stage <= Stage::polled) [[likely]] {
        const ChartData& chart = *frame.machine.chart;
        const Range guards = chart.transitions[link->transition].guards;
        if (guards.size() > 1 && !all_hold(chart, {guards.first + 1, guards.last}, context, frame)) return false;
        const bool polled = link->stage == Stage::polled;
        take_planned(frame, context, link->transition, polled ? Cause::polled : Cause::immediate,
                     polled ? Stage::stay : Stage::polled);
    } else {
        Engine{frame, context}.update_after_stay(link);
        schedule(frame.machine);
    }
    return true;
}

STANCE_INLINE const Callback* run_plan(Frame& frame, void* context, const Callback* link) {
    return link->thunks.chain(link, context, frame);
}

/// Goes on from the link at which `run_plan` stopped, to the end of the update.
inline void resume_plan(Frame& frame, void* context, const Callback* link) {
    while (link != nullptr && !finish_plan(frame, context, link)) link = run_plan(frame, context, link + 1);
}

STANCE_COLD void report_bad_dt(const ChartData* chart, double seconds) {
    char text[32];
    std::snprintf(text, sizeof text, "%g", seconds);
    report(chart, {"update() was given a dt of ", text, ". Pass a finite number of seconds, zero or more."});
}

}  // namespace stance::detail
