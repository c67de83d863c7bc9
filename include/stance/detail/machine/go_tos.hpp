// The `go_to`s that callbacks have queued, and which of them are dropped. When a callback returns, its `go_to`s are
// signed with the state that they were asked from, and a step that leaves that state drops them. A dropped one stays in
// the queue, with no target.
#pragma once

#include <stance/detail/machine/call_state.hpp>

namespace stance::detail {

/// The parallel state in different regions of which two targets lie, or 0.
STANCE_COLD StateIndex fork_between(const ChartData& chart, const Message& first, const Message& second) noexcept {
    const StateIndex one = yield_state(chart, static_cast<StateIndex>(first.request.subject));
    const StateIndex other = yield_state(chart, static_cast<StateIndex>(second.request.subject));
    StateIndex fork = one;
    while (!chart.contains(fork, other)) fork = chart.states[fork].parent;
    return fork != one && fork != other && chart.states[fork].kind == Kind::parallel ? fork : StateIndex{0};
}

/// The state that a callback asks from. One that is leaving its own speaks for where the step leads, and one of the
/// root for the top-level state.
STANCE_INLINE StateIndex asker_of(const CallState& call, const Callback& callback) noexcept {
    if (callback.state != 0 && !callback.on_the_way_out) [[likely]]
        return callback.state;
    if (callback.in_step && call.passage.to != 0) return call.passage.to;
    if (callback.state != 0) return callback.state;
    StateIndex top = call.machine.leaf;
    while (call.machine.chart->states[top].parent != 0) top = call.machine.chart->states[top].parent;
    return top;
}

/// Adds a `go_to` to those that wait on a state's being active.
STANCE_NOINLINE void watch(Message*& askers, Message& go_to, StateIndex asker) noexcept {
    Message* oldest = askers;
    while (oldest != nullptr && oldest->signature.asker != asker) oldest = oldest->signature.next_asker;
    go_to.signature = {asker, go_to.signature.sibling, nullptr, &go_to, askers};
    if (oldest == nullptr) {
        askers = &go_to;
    } else {
        oldest->signature.newest = oldest->signature.newest->signature.later = &go_to;
    }
}

/// A callback has returned. Each of its `go_to`s drops its earlier ones, but for those in other regions. The first that
/// is left may well leave the callback's state, so the others wait on the parallel state that they share.
/// @return the callback.
STANCE_NOINLINE const Callback* sign_go_tos(CallState& call, const Callback* callback) noexcept {
    const ChartData& chart = *call.machine.chart;
    Message* first = nullptr;
    for (Message* message = call.queue.take_unsigned(); message != nullptr; message = message->next) {
        if (message->request.cause != Cause::go_to) continue;
        Message** place = &first;
        while (Message* const earlier_one = *place) {
            if (fork_between(chart, *earlier_one, *message) != 0) {
                place = &earlier_one->signature.sibling;
            } else {
                earlier_one->request.subject = 0;
                *place = earlier_one->signature.sibling;
            }
        }
        message->signature.sibling = nullptr;
        *place = message;
    }
    if (first != nullptr) watch(call.queue.askers(), *first, asker_of(call, *callback));
    for (; first != nullptr && first->signature.sibling != nullptr; first = first->signature.sibling) {
        watch(call.queue.askers(), *first->signature.sibling, fork_between(chart, *first, *first->signature.sibling));
    }
    return callback;
}

/// The `go_to` at the front of the queue is about to be served, so no step can drop it any more.
STANCE_INLINE void stop_watching(CallState& call, const Message& go_to) noexcept {
    call.queue.take_unsigned();  // a guard or an observer has asked for those, and they are simply served
    Message** place = &call.queue.askers();
    while (*place != nullptr && *place != &go_to) place = &(*place)->signature.next_asker;
    if (*place == nullptr) return;
    *place = go_to.signature.next_asker;
    if (Message* const later_one = go_to.signature.later) {
        later_one->signature.newest = go_to.signature.newest;
        later_one->signature.next_asker = *place;
        *place = later_one;
    }
}

/// A step is about to exit whatever is active among the states `first` up to `last`. @pre The queue is not empty.
STANCE_NOINLINE void drop_go_tos_from(CallState& call, StateIndex first, StateIndex last) noexcept {
    for (Message** place = &call.queue.askers(); *place != nullptr;) {
        Message* const oldest = *place;
        const StateIndex asker = oldest->signature.asker;
        if (asker < first || asker >= last || !call.machine.is_active(asker)) {
            place = &oldest->signature.next_asker;
            continue;
        }
        *place = oldest->signature.next_asker;
        for (Message* stale = oldest; stale != nullptr; stale = stale->signature.later) {
            for (Message* each = stale; each != nullptr; each = each->signature.sibling) each->request.subject = 0;
        }
    }
}

}  // namespace stance::detail
