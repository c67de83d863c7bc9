// The ways into the Engine and an Update, for an FSM and for an agent of a crowd. Each leaves the queue empty, and the
// machine's `next_deadline` right or 0.
#pragma once

#include <cstdint>
#include <cstring>

#include <stance/detail/engine/update.hpp>

namespace stance::detail {

/// What came of a request.
struct Served {
    bool stepped = false;  ///< or an `on_event` ran
    bool changed = false;  ///< see `Engine::changed`
};

STANCE_NOINLINE Served serve(CallState& call, void* context, const Request& request) {
    Engine engine{call, context};
    const bool stepped = engine.run(request);
    return {stepped, engine.changed()};
}

/// Readies a halted machine for entering its initial states, and forgets its history.
STANCE_INLINE void prepare_start(Machine& machine) noexcept {
    STANCE_ASSERT(machine.is(Machine::halted));
    if (machine.is(Machine::has_storage)) std::memset(machine.storage(), 0, machine.chart->storage.scratch);
    machine.set(Machine::halted | Machine::never_started | Machine::has_late_delays, false);
}

/// What is left of another call: settling, and the queue.
STANCE_NOINLINE void finish_call(CallState& call, void* context, const Handover& progress) {
    Engine engine{call, context};
    engine.catch_up(progress);
    engine.drain(progress.immediate);
}

STANCE_NOINLINE void play_update(CallState& call, void* context, const Handover& progress) {
    Update{call, context, progress}.run(progress);
}

/// What is left of an update. After the last stay of all, as when a leaf returns the next state, that is the queue.
STANCE_NOINLINE void finish_update(CallState& call, void* context, const Handover& progress) {
    Machine& machine = call.machine;
    if (progress.stage != Stage::stays || !has_last_stay(machine, progress.stayed))
        return play_update(call, context, progress);
    machine.next_deadline = 0;
    finish_call(call, context, progress);
}

/// What is left of offering `call.event`, as for `Engine::run_event`.
STANCE_NOINLINE Served finish_event(CallState& call, void* context, const Candidate* held, StateIndex paused) {
    Engine engine{call, context};
    const bool stepped = engine.run_event(held, paused);
    return {stepped, engine.changed()};
}

/// A chain has stopped at a stay that queued something. This runs the other stays of that state. @return the state.
inline StateIndex finish_stays_of_state(CallState& call, void* context, const Callback* link) {
    // With something in the queue, each link runs alone.
    while (!link->last && link[1].state == link->state) (*++link)(context, call);
    return link->state;
}

/// What is left of an update whose chain has stopped at `link`.
STANCE_NOINLINE void finish_from_link(CallState& call, void* context, Ticks frame, const Callback& link) {
    const Machine& machine = call.machine;
    Handover progress{.stage = Stage::transitions, .since = machine.now - frame, .end = machine.now};
    if (link.subject == none) {
        progress.stage = Stage::stays;
        progress.stayed = finish_stays_of_state(call, context, &link);
    } else if (link.transition == none) {
        progress.stage = Stage::pauses;
        progress.held_pause = machine.chart->shortcuts.pauses[link.subject].guard;
    } else {
        const Candidate& held = machine.chart->shortcuts.candidates[link.subject];
        progress.drains = held.is_immediate;
        (held.is_immediate ? progress.immediate : progress.asked.first) = &held;
    }
    finish_update(call, context, progress);
}

/// The chain may be null. @return the link at which it stops, or null.
STANCE_INLINE const Callback* run_chain(const Callback* chain, void* context, CallState& call) {
    return chain == nullptr ? nullptr : (*chain)(context, call);
}

/// Likewise for a chain of transitions, of which it passes over those that are disabled.
STANCE_INLINE const Callback* ask_enabled(Range chain, void* context, CallState& call) {
    for (const Callback& link : call.machine.chart->shortcuts.links[chain]) {
        if (may_fire(call, context, link.transition)) return &link;
    }
    return nullptr;
}

/// Runs the chains of a machine's leaves as its whole chain would. Those up to that of `done` in the section `first`
/// have run already. @return the link at which they stop, or null.
STANCE_INLINE const Callback* run_chains(CallState& call, void* context, Section first = pause_section,
                                         StateIndex done = 0) {
    const Machine& machine = call.machine;
    const Shortcuts& tables = machine.chart->shortcuts;
    for (const Section section : {pause_section, immediate_section, polled_section, stay_section}) {
        if (section < first || (tables.sections_in_use >> section & 1U) == 0) continue;
        for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
            if (section == first && leaf <= done) continue;
            const LeafUpdate& update = tables.updates[leaf];
            const bool is_careful =
                machine.is(Machine::has_disabled) && section != pause_section && section != stay_section;
            const Callback* const link = is_careful ? ask_enabled(update.chains[section], context, call)
                                                    : run_chain(update.heads[section], context, call);
            if (link != nullptr) return link;
        }
    }
    return nullptr;
}

}  // namespace stance::detail
