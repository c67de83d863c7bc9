// The typed ends of the function pointers in a Callback. Each has the user's code inlined in it.
#pragma once

#include <cstdint>

#include <stance/detail/build/declare.hpp>
#include <stance/detail/machine/call_state.hpp>
#include <stance/seconds.hpp>

namespace stance::detail {

// `I` is an invoker: a class whose static `invoke(callback, context, frame)` calls the user's code.

template <class C, class I>
const Callback* call_action(const Callback* self, void* context, CallState& call) {
    static_cast<void>(I::invoke(*self, *static_cast<C*>(context), call));
    return nullptr;
}

template <class C, class I>
const Callback* call_guard(const Callback* self, void* context, CallState& call) {
    return I::invoke(*self, *static_cast<C*>(context), call) ? self : nullptr;
}

template <class C, class I>
const Callback* call_delay(const Callback* self, void* context, CallState& call) {
    const Seconds delay{I::invoke(*self, *static_cast<C*>(context), call)};
    const Machine& machine = call.machine;
    machine.cell(machine.chart->transitions[self->transition].delay_cell) = to_ticks_or(delay.value, never);
    return nullptr;
}

// Each link jumps straight to the next, which takes half the branches of a loop that calls them in turn.
template <class C, class I>
const Callback* chain_guard(const Callback* self, void* context, CallState& call) {
    if (I::invoke(*self, *static_cast<C*>(context), call)) [[unlikely]]
        return self;
    return self[1].thunks.chain(self + 1, context, call);
}

template <class C, class I>
const Callback* chain_stay(const Callback* self, void* context, CallState& call) {
    static_cast<void>(I::invoke(*self, *static_cast<C*>(context), call));
    if (!call.queue.empty()) [[unlikely]]
        return self;
    if (self->ends_plan) [[likely]]
        return nullptr;
    return self[1].thunks.chain(self + 1, context, call);
}

// Where the callback inlines and cannot reach the crowd, the compiler sees that the queue stays as empty as the first
// test found it, and drops both it and the cursor from the loop.
template <class C, class I, bool is_guard>
const Slot* batch(const Callback* self, void* contexts, CallState& call, const Slot* slot, const Slot* last) {
    if (!call.queue.empty()) return last;
    CrowdContext& crowd = *call.crowd;
    [[maybe_unused]] Slot* held = crowd.held;
    STANCE_UNROLL(4)
    for (; slot != last; ++slot) {
        crowd.cursor = slot;
        const Slot number = *slot;
        C& context = static_cast<C*>(contexts)[number];
        if constexpr (is_guard) {
            if (I::invoke(*self, context, call)) [[unlikely]]
                *held++ = number;
        } else {
            static_cast<void>(I::invoke(*self, context, call));
        }
        if (!call.queue.empty()) [[unlikely]]
            break;
    }
    if constexpr (is_guard) crowd.held = held;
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
