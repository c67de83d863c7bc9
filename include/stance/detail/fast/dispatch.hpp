// The rest of a call that its chain or its table could not finish, for an FSM and for an agent of a crowd. Each
// function leaves the queue empty, and the machine's `next_deadline` right or 0.
#pragma once

#include <cstdint>
#include <cstring>

#include <stance/detail/engine/update.hpp>
#include <stance/detail/fast/inline_calls.hpp>

namespace stance::detail {

/// What came of a request.
struct Served {
    bool stepped = false;
    bool changed = false;  ///< see `Engine::changed`
};

STANCE_NOINLINE Served serve(CallState& call, void* context, const Request& request) {
    Engine engine{call, context};
    const bool stepped = engine.run(request);
    return {stepped, engine.changed()};
}

/// Enters the initial states of a halted machine, forgetting its history.
STANCE_NOINLINE void start_machine(CallState& call, void* context) {
    Machine& machine = call.machine;
    STANCE_ASSERT(machine.is(Machine::halted));
    if (machine.is(Machine::has_storage)) std::memset(machine.storage(), 0, machine.chart->storage.scratch);
    machine.set(Machine::halted | Machine::never_started | Machine::has_late_delays, false);
    serve(call, context, {Cause::start, 0, {}});
}

/// A whole update, once the clock has moved on by `frame`.
STANCE_NOINLINE void run_update(CallState& call, void* context, Ticks frame, std::uint32_t held_pause = none) {
    Update{call, context, frame}.run(held_pause);
}

/// The rest of an update in which the stay at `link` has queued something. `jump` is the one that came before, if any.
STANCE_NOINLINE void follow_stay(CallState& call, void* context, const Callback* link,
                                 const Candidate* jump = nullptr) {
    // With something in the queue, each link runs alone.
    while (!link->last && link[1].state == link->state) (*++link)(context, call);
    Engine engine{call, context};
    if (jump != nullptr) engine.note_entries(*jump);
    finish_stays(call, context, engine, link->state);
}

/// The rest of a call whose plain jump has queued something.
STANCE_NOINLINE void follow_jump(CallState& call, void* context, const Candidate& jump) {
    if (call.event == nullptr) return Update{call, context, call.frame()}.resume_after(jump);
    Engine engine{call, context};
    engine.note_first_jump(jump);
    engine.drain();
}

/// A plain jump, and the stays that follow it if this is an update.
template <bool in_update>
STANCE_INLINE void take_plain_jump(CallState& call, void* context, const Jump& step, const Candidate& jump) {
    step.take<true>(context);
    if (!call.queue.empty()) [[unlikely]]
        return follow_jump(call, context, jump);
    if (!in_update || jump.stays == nullptr) return;
    if (const Callback* const link = (*jump.stays)(context, call)) [[unlikely]]
        follow_stay(call, context, link, &jump);
}

STANCE_NOINLINE void update_from(CallState& call, void* context, const Candidate& held) {
    Update{call, context, call.frame()}.resume(held);
}

/// Runs the chains of a machine's leaves as its whole chain would. @return the link at which they stop, or null.
STANCE_INLINE const Callback* run_chains(CallState& call, void* context) {
    const Machine& machine = call.machine;
    const Shortcuts& tables = machine.chart->shortcuts;
    for (const Section section : {pause_section, immediate_section, polled_section, stay_section}) {
        if ((tables.sections_in_use >> section & 1U) == 0) continue;
        for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
            const Range chain = tables.updates[leaf].chains[section];
            if (const Callback* const link = chain.empty() ? nullptr : tables.links[chain.first](context, call))
                return link;
        }
    }
    return nullptr;
}

/// The rest of an update whose chain has stopped at `link`.
STANCE_INLINE void follow_link(CallState& call, void* context, const Callback& link) {
    if (link.subject == none) return follow_stay(call, context, &link);
    if (link.transition == none) return run_update(call, context, call.frame(), link.subject);
    update_from(call, context, call.machine.chart->shortcuts.candidates[link.subject]);
}

/// Offers `call.event` to a running machine. `first` is lane 0's first candidate for it.
STANCE_INLINE Served offer_event(CallState& call, void* context, const Candidate& first) {
    if (!first.plain || !can_jump_plainly(call.machine)) return serve(call, context, {Cause::event, 0, *call.event});
    begin_plain_jump(call.machine, first);
    take_plain_jump<false>(call, context, Jump{call, call.machine, first}, first);
    return {true, true};
}

/// Offers an event to a running machine, whatever its flags.
STANCE_INLINE Served offer_event(CallState& call, void* context, const Event& event) {
    const Machine& machine = call.machine;
    if (const Candidate* const first = machine.chart->first_candidate(machine.leaf, event)) {
        call.event = &event;
        return offer_event(call, context, *first);
    }
    if (machine.is(Machine::observed)) show_dropped(machine, event);
    return {};
}

}  // namespace stance::detail
