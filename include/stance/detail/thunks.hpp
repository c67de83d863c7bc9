// The typed ends of the function pointers in a Callback. Each has the user's code inlined in it.
#pragma once

#include <cstdint>

#include <stance/detail/declare.hpp>
#include <stance/detail/frame.hpp>
#include <stance/seconds.hpp>

namespace stance::detail {

// `I` is an invoker: a class whose static `invoke(callback, context, frame)` calls the user's code.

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
    static constexpr Thunks value{call_action<C, I>, chain_stay<C, I>, batch<C, I, false>};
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
    static constexpr Thunks value{call_guard<C, I>, chain_guard<C, I>, batch<C, I, true>};
};

}  // namespace stance::detail
