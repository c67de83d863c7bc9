// One update and one event, for an FSM and for an agent of a crowd. Each follows the shortcuts as far as they go, and
// hands over to the Engine from there. Each leaves the queue empty, and an FSM's `next_deadline` up to date.
#pragma once

#include <concepts>
#include <cstdint>
#include <cstring>

#include <stance/detail/engine/engine.hpp>
#include <stance/detail/engine/late_delays.hpp>
#include <stance/detail/fast/choice.hpp>
#include <stance/detail/fast/deadlines.hpp>
#include <stance/detail/fast/inline_calls.hpp>

namespace stance::detail {

/// A crowd sets its own alarms instead.
STANCE_INLINE void reschedule(const CallState& call) noexcept {
    if (call.crowd == nullptr) schedule(call.machine);
}

using EngineWork = void (*)(const void* work, Engine& engine);

STANCE_NOINLINE void run_engine(CallState& call, void* context, std::uint32_t found, EngineWork run, const void* work) {
    call.machine.next_deadline = 0;
    if (call.machine.is(Machine::has_late_delays)) compute_late_delays(call, context);
    Engine engine{call, context, found};
    run(work, engine);
    call.event = nullptr;
    reschedule(call);
}

/// Gives `work` an Engine that goes on from `found`. The deadline is 0 meanwhile, which is safe if a callback throws.
template <std::invocable<Engine&> Work>
STANCE_INLINE void with_engine(CallState& call, void* context, std::uint32_t found, const Work& work) {
    const EngineWork run = [](const void* given_work, Engine& given_engine) {
        (*static_cast<const Work*>(given_work))(given_engine);
    };
    run_engine(call, context, found, run, &work);
}

/// @return whether the request caused a step.
STANCE_NOINLINE bool serve(CallState& call, void* context, const Request& request, std::uint32_t found = none) {
    bool stepped = false;
    with_engine(call, context, found, [&](Engine& engine) { stepped = engine.run(request); });
    return stepped;
}

/// Enters the initial states of a halted machine, forgetting its history.
STANCE_NOINLINE void start_machine(CallState& call, void* context) {
    Machine& machine = call.machine;
    STANCE_ASSERT(machine.is(Machine::halted));
    const StorageLayout& layout = machine.chart->storage;
    if (machine.is(Machine::has_storage)) {
        std::memset(machine.storage() + layout.started, 0, layout.scratch - layout.started);
    }
    machine.set(Machine::halted | Machine::never_started | Machine::has_late_delays, false);
    serve(call, context, {Cause::start, machine.chart->states[0].initial, {}});
}

/// What the jumps of a call's first step leave to do.
struct Aftermath {
    std::uint32_t found = none;  ///< an `immediately()` that may fire
    bool needs_engine = false;
};

STANCE_NOINLINE Aftermath look_for_immediates(CallState& call, void* context) {
    const Machine& machine = call.machine;
    Choice choice{call, context};
    for (StateIndex leaf = machine.leaf; leaf != 0 && choice.verdict == Verdict::jump; leaf = machine.next_leaf(leaf)) {
        if (const Callback* const guards = machine.chart->shortcuts.updates[leaf].immediates) choice.ask(*guards);
    }
    return {choice.found, choice.verdict != Verdict::jump || !call.queue.empty()};
}

STANCE_INLINE Aftermath aftermath(CallState& call, void* context) {
    return call.machine.chart->settles ? look_for_immediates(call, context) : Aftermath{none, !call.queue.empty()};
}

STANCE_INLINE Aftermath take_jumps(CallState& call, void* context, Choice& choice) {
    call.machine.next_deadline = 0;
    choice.take();
    return aftermath(call, context);
}

inline void note_entries(Engine& engine, const Choice& choice) noexcept {
    for (const Candidate* const jump : choice.jumps()) engine.note_entries(jump->lane, jump->kept);
}

/// The rest of a call whose jumps have left the engine something to do.
STANCE_NOINLINE void follow_jumps(CallState& call, void* context, const Choice& choice, std::uint32_t found,
                                  bool in_update) {
    with_engine(call, context, found, [&](Engine& engine) {
        if (!choice.empty()) engine.note_step((*choice.jumps().first)->transition);
        note_entries(engine, choice);
        engine.drain();
        if (in_update) engine.run_stays();
    });
}

/// Likewise after one jump.
STANCE_NOINLINE void follow_jump(CallState& call, void* context, const Candidate& jump, std::uint32_t found) {
    Choice choice{call, context};
    choice.add(jump);
    follow_jumps(call, context, choice, found, call.event == nullptr);
}

STANCE_INLINE void take_plain_jump(CallState& call, void* context, const Candidate& jump) {
    begin_plain_jump(call.machine, jump);
    Jump{call, call.machine, jump}.take<true>(context);
    if (!call.queue.empty()) [[unlikely]]
        follow_jump(call, context, jump, none);
}

/// Ends an update's chain where no stay does, in case a guard has queued something, though guards should not.
inline const Callback* check_queue(const Callback*, void* context, CallState& call) {
    if (!call.queue.empty()) [[unlikely]]
        follow_jumps(call, context, Choice{call, context}, none, false);
    return nullptr;
}

/// The rest of an update in which the stay at `link` has queued something.
STANCE_NOINLINE void follow_stay(Engine& engine, CallState& call, void* context, const Callback* link) {
    // With something in the queue, each link runs alone.
    while (!link->last && link[1].state == link->state) (*++link)(context, call);
    engine.note_stays(link->state);
    engine.drain();
    engine.run_stays();
}

/// The stays of an update, after the jumps that were chosen, if any.
STANCE_INLINE void run_stays(CallState& call, void* context, const Choice& choice, bool late) {
    Machine& machine = call.machine;
    const ChartData& chart = *machine.chart;
    for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
        const StateIndex deepest_due = chart.stay_on_entry ? leaf : choice.kept(leaf);
        const Callback& stays = *chart.shortcuts.updates[deepest_due].stays[late ? 1 : 0];
        const Callback* const link = &stays == &chart.shortcuts.empty_chain() ? nullptr : stays(context, call);
        if (link == nullptr) [[likely]]
            continue;
        return with_engine(call, context, none, [&](Engine& engine) {
            note_entries(engine, choice);
            follow_stay(engine, call, context, link);
        });
    }
    if (!call.queue.empty()) [[unlikely]]
        return follow_jumps(call, context, choice, none, false);  // a guard has queued it, though guards should not
    if (late) reschedule(call);
}

STANCE_NOINLINE void update_by_engine(CallState& call, void* context, std::uint32_t found) {
    with_engine(call, context, found, [](Engine& engine) { engine.update(); });
}

/// Takes an update's step, if there is one and the tables can.
STANCE_INLINE Aftermath take_step(CallState& call, void* context, Choice& choice) {
    if (choice.needs_engine()) [[unlikely]]
        return {choice.found, true};
    return choice.empty() ? Aftermath{} : take_jumps(call, context, choice);
}

/// The rest of an update that `take_step` has left to the engine.
STANCE_INLINE void follow_step(CallState& call, void* context, const Choice& choice, std::uint32_t found) {
    if (choice.verdict != Verdict::jump) return update_by_engine(call, context, found);
    follow_jumps(call, context, choice, found, true);
}

/// The rest of an update, once its lanes have been asked. `late` says that it has reached the machine's deadline.
STANCE_NOINLINE void finish_update(CallState& call, void* context, Choice& choice, bool late) {
    const Aftermath after = take_step(call, context, choice);
    if (after.needs_engine) [[unlikely]]
        return follow_step(call, context, choice, after.found);
    run_stays(call, context, choice, late || !choice.empty());
}

/// A whole update, once time has advanced, of a machine that may have reached its deadline.
STANCE_NOINLINE void update_late(CallState& call, void* context) {
    const Machine& machine = call.machine;
    Choice choice{call, context};
    if (can_update_by_shortcuts(machine)) [[likely]] {
        const LeafUpdate* const updates = machine.chart->shortcuts.updates.begin();
        for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
            choice.ask(*updates[leaf].guards[lane_deadline(machine, leaf) <= machine.now ? 1 : 0]);
        }
    } else {
        choice.verdict = Verdict::unknown;
    }
    finish_update(call, context, choice, true);
}

/// The rest of an update in which a guard of `leaf` holds, at `link`, and no deadline has been reached.
STANCE_NOINLINE void update_from_guard(CallState& call, void* context, StateIndex leaf, const Callback* link) {
    const Machine& machine = call.machine;
    Choice choice{call, context};
    choice.ask_from(link);
    while ((leaf = machine.next_leaf(leaf)) != 0) choice.ask(*machine.chart->shortcuts.updates[leaf].guards[0]);
    finish_update(call, context, choice, false);
}

/// The rest of an update whose chain has stopped at `link`, before any step.
STANCE_NOINLINE void resume_update(CallState& call, void* context, const Callback* link) {
    if (link->candidate == none) [[unlikely]]
        return with_engine(call, context, none, [&](Engine& engine) { follow_stay(engine, call, context, link); });
    const Candidate& candidate = call.machine.chart->shortcuts.candidates[link->candidate];
    if (candidate.plain && !candidate.leaves_stays && can_jump_plainly(call, context, candidate))
        return take_plain_jump(call, context, candidate);
    if (candidate.verdict == Verdict::unknown) return update_by_engine(call, context, none);
    update_from_guard(call, context, call.machine.deepest(candidate.lane), link);
}

/// An update inside a parallel state, before the deadline: every lane's guards, and then every lane's stays. It stands
/// in for the chains of a chart whose regions have too many combinations.
inline const Callback* update_regions(const Callback*, void* context, CallState& call) {
    const Machine& machine = call.machine;
    const LeafUpdate* const updates = machine.chart->shortcuts.updates.begin();
    const Callback* const empty = &machine.chart->shortcuts.empty_chain();
    const StateIndex* const deepest = machine.part<StateIndex>(machine.chart->storage.deepest);
    const LeafUpdate* const first = updates + machine.leaf;
    for (const LeafUpdate* update = first;; update = updates + deepest[update->next_lane]) {
        if (const Callback* const link = update->guards[0] == empty ? nullptr : (*update->guards[0])(context, call))
            [[unlikely]] {
            update_from_guard(call, context, static_cast<StateIndex>(update - updates), link);
            return nullptr;
        }
        if (update->next_lane == 0) break;
    }
    for (const LeafUpdate* update = first;; update = updates + deepest[update->next_lane]) {
        if (const Callback* const link = update->stays[0] == empty ? nullptr : (*update->stays[0])(context, call))
            [[unlikely]]
            return link;
        if (update->next_lane == 0) return check_queue(nullptr, context, call);
    }
}

/// Offers `call.event` to a machine that is on the shortcuts. `first` is lane 0's first candidate for it.
/// @return whether a transition took it.
STANCE_NOINLINE bool offer_event(CallState& call, void* context, const Candidate* first) {
    Machine& machine = call.machine;
    STANCE_ASSERT(!machine.is(Machine::off_shortcuts));
    if (first->plain && can_jump_plainly(call, context, *first)) {
        take_plain_jump(call, context, *first);
        return true;
    }
    const Event& event = *call.event;
    if (first->verdict == Verdict::unknown) return serve(call, context, {Cause::event, 0, event});
    Choice choice{call, context};
    for (StateIndex leaf = machine.leaf;; first = machine.chart->first_candidate(leaf, event)) {
        choice.ask(first);
        if ((leaf = machine.next_leaf(leaf)) == 0) break;
    }
    if (choice.needs_engine()) [[unlikely]]
        return serve(call, context, {Cause::event, 0, event}, choice.found);
    const Aftermath after = choice.empty() ? Aftermath{none, !call.queue.empty()} : take_jumps(call, context, choice);
    if (after.needs_engine) [[unlikely]] {
        follow_jumps(call, context, choice, after.found, false);
    } else if (!choice.empty()) {
        reschedule(call);
    }
    return !choice.empty();
}

}  // namespace stance::detail
