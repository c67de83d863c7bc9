// The calls that drive a machine, inside a frame that the caller has set up. Each follows the leaf's plan as far as
// it goes, and hands over to the Engine from there. Each leaves the queue empty and `wake` up to date.
// The Engine runs with `wake` at 0, so that it is still safe if a callback throws.
#pragma once

#include <cstdint>
#include <cstring>

#include <stance/detail/engine.hpp>
#include <stance/detail/late_delays.hpp>

namespace stance::detail {

STANCE_NOINLINE bool drive_request(Frame& frame, void* context, const Request& request) {
    if (frame.machine.is(Machine::has_late_delays)) compute_late_delays(frame, context);
    frame.machine.wake = 0;
    const bool stepped = Engine{frame, context}.run(request);
    frame.event = nullptr;
    schedule(frame.machine);
    return stepped;
}

/// Serves what a guard has queued, though guards should not.
STANCE_COLD void drive_queue(Frame& frame, void* context) {
    frame.machine.wake = 0;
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

/// The rest of a call in which a plan has made a choice, which is already taken if it was `hopped`.
/// `rest` is the stage at which an update goes on.
STANCE_NOINLINE void follow_up(Frame& frame, void* context, const Choice& choice, bool hopped, Cause cause,
                               Stage rest) {
    frame.machine.wake = 0;
    Engine engine{frame, context};
    hopped ? engine.follow_hop(choice.transition) : engine.take(choice.transition, cause);
    if (rest != Stage::end) engine.update(rest);
    schedule(frame.machine);
}

STANCE_INLINE void take_choice(Frame& frame, Machine& machine, void* context, const Choice& choice, Cause cause,
                               Stage rest) {
    if (choice.hop_target == 0) [[unlikely]]
        return follow_up(frame, context, choice, false, cause, rest);
    hop(frame, machine, context, choice, choice.bare);
    if (choice.unsettled || !frame.queue.empty() || rest == Stage::polled || (rest == Stage::stay && choice.stays))
        [[unlikely]] {
        follow_up(frame, context, choice, true, cause, rest);
    }
}

/// The first of a menu's choices that holds, or null.
STANCE_NOINLINE const Choice* choose(Frame& frame, void* context, const Choice* choice) {
    for (; choice->transition != none; ++choice) {
        if (holds(frame, context, choice->transition)) return choice;
    }
    if (!frame.queue.empty()) [[unlikely]]
        drive_queue(frame, context);
    return nullptr;
}

/// Delivers an event to an unobserved machine, given a menu with a choice in it.
STANCE_INLINE bool drive_event(Frame& frame, Machine& machine, void* context, const Event& event, Menu choice) {
    frame.event = &event;
    if (choice->conditional && (choice = choose(frame, context, choice)) == nullptr) return false;
    take_choice(frame, machine, context, *choice, Cause::event, Stage::end);
    return true;
}

STANCE_NOINLINE void finish_stays(Frame& frame, void* context, const Callback* link) {
    frame.machine.wake = 0;
    Engine{frame, context}.update_after_stay(link);
    schedule(frame.machine);
}

/// Finishes an update whose plan has stopped at a guard that holds.
/// @return false, having done nothing, if another guard of its transition refuses.
STANCE_INLINE bool finish_guard(Frame& frame, Machine& machine, void* context, const Callback* link) {
    const Choice& choice = machine.chart->choices[link->choice];
    if (choice.conditional && !holds_after_first_guard(frame, context, link->transition)) return false;
    const bool polled = link->stage == Stage::polled;
    const Cause cause = polled ? Cause::polled : Cause::immediate;
    const Stage rest = polled ? Stage::stay : Stage::polled;
    if (machine.probe != nullptr) [[unlikely]] {
        follow_up(frame, context, choice, false, cause, rest);
    } else {
        take_choice(frame, machine, context, choice, cause, rest);
    }
    return true;
}

STANCE_INLINE const Callback* run_plan(Frame& frame, void* context, const Callback* link) {
    return link->thunks.chain(link, context, frame);
}

STANCE_NOINLINE void drive_unplanned_update(Frame& frame, void* context, std::uint32_t found = none) {
    frame.machine.wake = 0;
    if (frame.machine.is(Machine::has_late_delays)) compute_late_delays(frame, context);
    Engine{frame, context}.update(found == none ? Stage::immediate : Stage::polled, found);
    schedule(frame.machine);
}

/// An update inside a parallel state, with no timer due. @return whether it needed the Engine.
STANCE_NOINLINE bool poll_regions(Frame& frame, void* context) {
    const Machine& machine = frame.machine;
    const Plan* const plans = machine.chart->plans.begin();
    for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
        if (plans[leaf].lane_guards == nullptr) continue;
        const Callback* const link = run_plan(frame, context, plans[leaf].lane_guards);
        if (link == nullptr || link->stage == Stage::end) continue;
        drive_unplanned_update(frame, context, link->transition);
        return true;
    }
    for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
        if (plans[leaf].lane_stays == nullptr) continue;
        const Callback* const link = run_plan(frame, context, plans[leaf].lane_stays);
        if (link == nullptr) continue;
        finish_stays(frame, context, link);
        return true;
    }
    if (frame.queue.empty()) return false;
    drive_queue(frame, context);
    return true;
}

/// Goes on from the link at which `run_plan` stopped, to the end of the update.
STANCE_NOINLINE void resume_plan(Frame& frame, void* context, const Callback* link) {
    for (; link != nullptr; link = run_plan(frame, context, link + 1)) {
        if (link->stage == Stage::regions) return static_cast<void>(poll_regions(frame, context));
        if (link->stage > Stage::polled) return finish_stays(frame, context, link);
        if (finish_guard(frame, frame.machine, context, link)) return;
    }
}

/// A whole update, once time has advanced, of a machine that has reached its `wake`.
STANCE_INLINE void drive_update(Frame& frame, void* context) {
    Machine& machine = frame.machine;
    const Plan& plan = machine.chart->plans[machine.leaf];
    machine.wake = 0;
    if (plan.late_poll != nullptr && !machine.is(Machine::off_plan) &&
        machine.now >= machine.entered + plan.first_deadline) {
        resume_plan(frame, context, run_plan(frame, context, plan.late_poll));
    } else {
        drive_unplanned_update(frame, context);
    }
}

STANCE_COLD void report_bad_dt(const ChartData* chart, double seconds) {
    char text[32];
    std::snprintf(text, sizeof text, "%g", seconds);
    report(chart, {"update() was given a dt of ", text, ". Pass a finite number of seconds, zero or more."});
}

}  // namespace stance::detail
