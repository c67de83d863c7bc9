// `on_done`: a completion is owed until a transition takes it. The queue offers it once, and after that each update
// does.
#pragma once

#include <stance/detail/machine/call_state.hpp>
#include <stance/detail/machine/complete.hpp>

namespace stance::detail {

/// Whether a parallel state is complete, given that one of its regions is. Regions are entered in order, so the next
/// one usually tells.
inline bool completes_with(const Machine& machine, StateIndex parallel, StateIndex region) noexcept {
    const Array<StateNode>& states = machine.chart->states;
    if (states[parallel].kind != Kind::parallel) return false;
    const StateIndex next = states[region].end;
    if (next < states[parallel].end && !(machine.is_active(next) && is_complete(machine, next))) return false;
    return is_complete(machine, parallel);
}

/// A final child of `state` has been entered. A step whose callback has thrown `queues` nothing.
inline void announce_completion(CallState& call, StateIndex state, bool queues) {
    const Machine& machine = call.machine;
    for (;; state = machine.chart->states[state].parent) {
        const StateNode& node = machine.chart->states[state];
        if (node.done_cell != none) {
            machine.cell(node.done_cell) = 1;
            if (queues) call.queue.push(Cause::completion, state);
        }
        if (!completes_with(machine, node.parent, state)) return;
    }
}

/// A final child of `state` has exited.
inline void withdraw_completion(CallState& call, StateIndex state) noexcept {
    const Machine& machine = call.machine;
    do {
        const StateNode& node = machine.chart->states[state];
        if (machine.owes_completion(node)) {
            machine.cell(node.done_cell) = 0;
            for (Message* message = call.queue.front(); message != nullptr; message = message->next) {
                Request& request = message->request;
                if (request.cause == Cause::completion && request.subject == state) request.subject = 0;
            }
        }
        state = node.parent;
    } while (machine.chart->states[state].kind == Kind::parallel);
}

}  // namespace stance::detail
