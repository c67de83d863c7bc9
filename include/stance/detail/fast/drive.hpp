// The calls that drive a machine, inside a frame that the caller has set up. Each follows the leaf's plan as far as
// it goes, and hands over to the Engine from there. Each leaves the queue empty and `next_deadline` up to date.
// The Engine runs with `next_deadline` at 0, so that it is still safe if a callback throws.
#pragma once

#include <cstdint>
#include <cstring>

#include <stance/detail/engine/engine.hpp>
#include <stance/detail/engine/late_delays.hpp>

namespace stance::detail {

STANCE_NOINLINE bool drive_request(CallState& call, void* context, const Request& request) {
    if (call.machine.is(Machine::has_late_delays)) compute_late_delays(call, context);
    call.machine.next_deadline = 0;
    const bool stepped = Engine{call, context}.run(request);
    call.event = nullptr;
    schedule(call.machine);
    return stepped;
}

/// Serves what a guard has queued, though guards should not.
STANCE_COLD void drive_queue(CallState& call, void* context) {
    call.machine.next_deadline = 0;
    Engine{call, context}.drain();
    schedule(call.machine);
}

/// Enters the initial states of a halted machine, forgetting its history.
STANCE_NOINLINE void drive_start(CallState& call, void* context) {
    Machine& machine = call.machine;
    const ChartData& chart = *machine.chart;
    const StorageLayout& layout = chart.storage;
    if (layout.needed) std::memset(machine.storage() + layout.cells, 0, layout.scratch - layout.cells);
    machine.set(Machine::halted | Machine::never_started, false);
    drive_request(call, context, {Cause::start, chart.states[0].initial, {}});
}

/// The rest of a call in which a plan has made a choice, which is already taken if it was `hopped`.
/// `rest` is the stage at which an update goes on.
STANCE_NOINLINE void follow_up(CallState& call, void* context, const Candidate& choice, bool hopped, Cause cause,
                               Stage rest) {
    call.machine.next_deadline = 0;
    Engine engine{call, context};
    hopped ? engine.follow_hop(choice.transition) : engine.take(choice.transition, cause);
    if (rest != Stage::end) engine.update(rest);
    schedule(call.machine);
}

STANCE_INLINE void take_choice(CallState& call, Machine& machine, void* context, const Candidate& choice, Cause cause,
                               Stage rest) {
    if (choice.hop_target == 0) [[unlikely]]
        return follow_up(call, context, choice, false, cause, rest);
    hop(call, machine, context, choice, choice.bare);
    if (choice.unsettled || !call.queue.empty() || rest == Stage::polled || (rest == Stage::stay && choice.stays))
        [[unlikely]] {
        follow_up(call, context, choice, true, cause, rest);
    }
}

/// The first of a menu's choices that holds, or null.
STANCE_NOINLINE const Candidate* choose(CallState& call, void* context, const Candidate* choice) {
    for (; choice->transition != none; ++choice) {
        if (holds(call, context, choice->transition)) return choice;
    }
    if (!call.queue.empty()) [[unlikely]]
        drive_queue(call, context);
    return nullptr;
}

/// Delivers an event to an unobserved machine, given a menu with a choice in it.
STANCE_INLINE bool drive_event(CallState& call, Machine& machine, void* context, const Event& event,
                               CandidateList choice) {
    call.event = &event;
    if (choice->conditional && (choice = choose(call, context, choice)) == nullptr) return false;
    take_choice(call, machine, context, *choice, Cause::event, Stage::end);
    return true;
}

STANCE_NOINLINE void finish_stays(CallState& call, void* context, const Callback* link) {
    call.machine.next_deadline = 0;
    Engine{call, context}.update_after_stay(link);
    schedule(call.machine);
}

/// Finishes an update whose plan has stopped at a guard that holds.
/// @return false, having done nothing, if another guard of its transition refuses.
STANCE_INLINE bool finish_guard(CallState& call, Machine& machine, void* context, const Callback* link) {
    const Candidate& choice = machine.chart->choices[link->choice];
    if (choice.conditional && !holds_after_first_guard(call, context, link->transition)) return false;
    const bool polled = link->stage == Stage::polled;
    const Cause cause = polled ? Cause::polled : Cause::immediate;
    const Stage rest = polled ? Stage::stay : Stage::polled;
    if (machine.sink != nullptr) [[unlikely]] {
        follow_up(call, context, choice, false, cause, rest);
    } else {
        take_choice(call, machine, context, choice, cause, rest);
    }
    return true;
}

STANCE_INLINE const Callback* run_plan(CallState& call, void* context, const Callback* link) {
    return link->thunks.chain(link, context, call);
}

STANCE_NOINLINE void drive_unplanned_update(CallState& call, void* context, std::uint32_t found = none) {
    call.machine.next_deadline = 0;
    if (call.machine.is(Machine::has_late_delays)) compute_late_delays(call, context);
    Engine{call, context}.update(found == none ? Stage::immediate : Stage::polled, found);
    schedule(call.machine);
}

/// An update inside a parallel state, with no timer due. @return whether it needed the Engine.
STANCE_NOINLINE bool poll_regions(CallState& call, void* context) {
    const Machine& machine = call.machine;
    const Plan* const plans = machine.chart->plans.begin();
    for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
        if (plans[leaf].lane_guards == nullptr) continue;
        const Callback* const link = run_plan(call, context, plans[leaf].lane_guards);
        if (link == nullptr || link->stage == Stage::end) continue;
        drive_unplanned_update(call, context, link->transition);
        return true;
    }
    for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
        if (plans[leaf].lane_stays == nullptr) continue;
        const Callback* const link = run_plan(call, context, plans[leaf].lane_stays);
        if (link == nullptr) continue;
        finish_stays(call, context, link);
        return true;
    }
    if (call.queue.empty()) return false;
    drive_queue(call, context);
    return true;
}

/// Goes on from the link at which `run_plan` stopped, to the end of the update.
STANCE_NOINLINE void resume_plan(CallState& call, void* context, const Callback* link) {
    for (; link != nullptr; link = run_plan(call, context, link + 1)) {
        if (link->stage == Stage::regions) return static_cast<void>(poll_regions(call, context));
        if (link->stage > Stage::polled) return finish_stays(call, context, link);
        if (finish_guard(call, call.machine, context, link)) return;
    }
}

/// A whole update, once time has advanced, of a machine that has reached its `next_deadline`.
STANCE_INLINE void drive_update(CallState& call, void* context) {
    Machine& machine = call.machine;
    const Plan& plan = machine.chart->plans[machine.leaf];
    machine.next_deadline = 0;
    if (plan.late_poll != nullptr && !machine.is(Machine::off_plan) &&
        machine.now >= machine.entered + plan.first_deadline) {
        resume_plan(call, context, run_plan(call, context, plan.late_poll));
    } else {
        drive_unplanned_update(call, context);
    }
}

STANCE_COLD void report_bad_dt(const ChartData* chart, double seconds) {
    char text[32];
    std::snprintf(text, sizeof text, "%g", seconds);
    report(chart, {"update() was given a dt of ", text, ". Pass a finite number of seconds, zero or more."});
}

}  // namespace stance::detail
