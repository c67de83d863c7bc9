// The typed ends of the function pointers in a Callback. Each has the user's code inlined in it.
#pragma once

#include <cstdint>

#include <stance/detail/build/declare.hpp>
#include <stance/detail/machine/call_state.hpp>
#include <stance/seconds.hpp>

namespace stance::detail {

// `I` is an invoker: a class whose static `invoke(callback, context, call)` calls the user's code.

template <class C, class I>
const Callback* call_action(const Callback* self, void* context, CallState& call) {
    static_cast<void>(I::invoke(*self, *static_cast<C*>(context), call));
    return nullptr;
}

// Each link jumps straight to the next, which takes half the branches of a loop that calls them in turn.
template <class C, class I>
const Callback* call_guard(const Callback* self, void* context, CallState& call) {
    if (I::invoke(*self, *static_cast<C*>(context), call)) [[unlikely]]
        return self;
    return self->go_on(context, call);
}

template <class C, class I>
const Callback* call_delay(const Callback* self, void* context, CallState& call) {
    const Seconds delay{I::invoke(*self, *static_cast<C*>(context), call)};
    const Machine& machine = call.machine;
    machine.cell(machine.chart->transitions[self->transition].delay_cell) = to_ticks_or(delay.value, never);
    return nullptr;
}

template <class C, class I>
const Callback* call_stay(const Callback* self, void* context, CallState& call) {
    static_cast<void>(I::invoke(*self, *static_cast<C*>(context), call));
    if (!call.queue.empty()) [[unlikely]]
        return self;
    return self->go_on(context, call);
}

// Where the callback inlines and cannot reach the crowd, the compiler drops the cursor and the test of the queue from
// these loops.

template <class C, class I>
const Slot* batch_guard(const Callback* self, void* contexts, CallState& call, const Slot* slot, const Slot* last) {
    CrowdContext& crowd = *call.crowd;
    Slot* held = crowd.held;
    Prefetcher ahead = crowd.ahead;
    if (crowd.often_holds) {
        STANCE_UNROLL(2)
        for (; slot != last; ++slot) {
            ahead.fetch<sizeof(C)>();
            crowd.cursor = slot;
            const Slot number = *slot;
            const bool holds = static_cast<bool>(I::invoke(*self, static_cast<C*>(contexts)[number], call));
            *held = number;
            held += holds ? 1 : 0;
        }
    } else {
        STANCE_UNROLL(4)
        for (; slot != last; ++slot) {
            ahead.fetch<sizeof(C)>();
            crowd.cursor = slot;
            if (I::invoke(*self, static_cast<C*>(contexts)[*slot], call)) [[unlikely]]
                *held++ = *slot;
        }
    }
    crowd.held = held;
    crowd.ahead.next = ahead.next;
    return last;
}

template <class C, class I>
const Slot* batch_stay(const Callback* self, void* contexts, CallState& call, const Slot* slot, const Slot* last) {
    if (!call.queue.empty()) return last;  // it never is, but this tells the compiler
    CrowdContext& crowd = *call.crowd;
    Prefetcher ahead = crowd.ahead;
    STANCE_UNROLL(4)
    for (; slot != last; ++slot) {
        ahead.fetch<sizeof(C)>();
        crowd.cursor = slot;
        static_cast<void>(I::invoke(*self, static_cast<C*>(contexts)[*slot], call));
        if (!call.queue.empty()) [[unlikely]]
            break;
    }
    crowd.ahead.next = ahead.next;
    return slot;
}

/// Which entry points a callback needs.
enum class Role : std::uint8_t { action, stay, delay, event_guard, polled_guard };

/// A guard may be polled unless its transition is known to wait for an event.
constexpr Role role_of(Hook hook, bool may_be_polled) noexcept {
    if (hook == Hook::guard || hook == Hook::decide) return may_be_polled ? Role::polled_guard : Role::event_guard;
    return hook == Hook::stay ? Role::stay : hook == Hook::delay ? Role::delay : Role::action;
}

// Constants and not functions, which are several times quicker to compile.
template <class C, Role role, class I>
struct ThunksFor {
    static constexpr Thunks value{call_action<C, I>};
};
template <class C, class I>
struct ThunksFor<C, Role::stay, I> {
    static constexpr Thunks value{call_stay<C, I>, batch_stay<C, I>};
};
template <class C, class I>
struct ThunksFor<C, Role::delay, I> {
    static constexpr Thunks value{call_delay<C, I>};
};
template <class C, class I>
struct ThunksFor<C, Role::event_guard, I> {
    static constexpr Thunks value{call_guard<C, I>};
};
template <class C, class I>
struct ThunksFor<C, Role::polled_guard, I> {
    static constexpr Thunks value{call_guard<C, I>, batch_guard<C, I>};
};

}  // namespace stance::detail
