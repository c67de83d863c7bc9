// The typed ends of the function pointers in a Callback. Each has the user's code inlined in it.
#pragma once

#include <concepts>

#include <stance/detail/declare.hpp>
#include <stance/detail/frame.hpp>

namespace stance::detail {

/// Knows how to call one callback for a context.
template <class I, class C>
concept Invoker = requires(const Callback& callback, C& context, Frame& frame) {
    I::invoke(callback, context, frame);
};

template <class C, class I>
const Callback* call_action(const Callback* self, void* context, Frame& frame) {
    static_cast<void>(I::invoke(*self, *static_cast<C*>(context), frame));
    return nullptr;
}

template <class C, class I>
const Callback* call_guard(const Callback* self, void* context, Frame& frame) {
    return I::invoke(*self, *static_cast<C*>(context), frame) ? self : nullptr;
}

template <class C, class I>
const Callback* call_delay(const Callback* self, void* context, Frame& frame) {
    const Seconds delay{I::invoke(*self, *static_cast<C*>(context), frame)};
    const Machine& machine = frame.machine;
    machine.cell(machine.chart->transitions[self->transition].delay_cell) = to_ticks_or(delay.value, never);
    return nullptr;
}

// Each link jumps straight to the next, which takes half the branches of a loop that calls them in turn.
template <class C, class I>
const Callback* chain_guard(const Callback* self, void* context, Frame& frame) {
    if (I::invoke(*self, *static_cast<C*>(context), frame)) [[unlikely]]
        return self;
    return self[1].thunks.chain(self + 1, context, frame);
}

template <class C, class I>
const Callback* chain_stay(const Callback* self, void* context, Frame& frame) {
    static_cast<void>(I::invoke(*self, *static_cast<C*>(context), frame));
    if (!frame.queue.empty()) [[unlikely]]
        return self;
    if (self->ends_plan) [[likely]]
        return nullptr;
    return self[1].thunks.chain(self + 1, context, frame);
}

// Where the callback inlines and cannot reach the crowd, the compiler sees that the queue stays as empty as the first
// test found it, and drops both it and the cursor from the loop.
template <class C, class I, bool is_guard>
const Seat* batch(const Callback* self, void* contexts, Frame& frame, const Seat* seat, const Seat* last) {
    if (!frame.queue.empty()) return last;
    Host& host = *frame.host;
    [[maybe_unused]] Seat* held = host.held;
    STANCE_UNROLL(4)
    for (; seat != last; ++seat) {
        host.cursor = seat;
        const Seat number = *seat;
        C& context = static_cast<C*>(contexts)[number];
        if constexpr (is_guard) {
            if (I::invoke(*self, context, frame)) [[unlikely]]
                *held++ = number;
        } else {
            static_cast<void>(I::invoke(*self, context, frame));
        }
        if (!frame.queue.empty()) [[unlikely]]
            break;
    }
    if constexpr (is_guard) host.held = held;
    return seat;
}

/// Attaches a callback. A guard is `polled` unless its transition is known to wait for an event.
template <class C, Hook hook, bool polled, Invoker<C> I>
STANCE_INLINE void attach(Place place, const void* object) {
    constexpr bool is_guard = hook == Hook::guard || hook == Hook::decide;
    if constexpr (is_guard && polled) {
        declare_callback(place, hook, object, call_guard<C, I>, chain_guard<C, I>, batch<C, I, true>);
    } else if constexpr (is_guard) {
        declare_callback(place, hook, object, call_guard<C, I>, nullptr, nullptr);
    } else if constexpr (hook == Hook::stay) {
        declare_callback(place, hook, object, call_action<C, I>, chain_stay<C, I>, batch<C, I, false>);
    } else if constexpr (hook == Hook::delay) {
        declare_callback(place, hook, object, call_delay<C, I>, nullptr, nullptr);
    } else {
        declare_callback(place, hook, object, call_action<C, I>, nullptr, nullptr);
    }
}

}  // namespace stance::detail
