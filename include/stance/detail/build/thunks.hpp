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
template <class C, class I, bool may_be_last = true>
const Callback* call_guard(const Callback* self, void* context, CallState& call) {
    if (I::invoke(*self, *static_cast<C*>(context), call)) [[unlikely]]
        return self;
    return may_be_last ? self->go_on(context, call) : (*++self)(context, call);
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

/// How a batch treats its callback.
enum class Batch : std::uint8_t { rare_guard, frequent_guard, stay };

/// One turn of a batch. @return whether to go on.
template <class C, class I, Batch kind>
STANCE_INLINE bool take_turn(const Callback& self, C* contexts, CallState& call, CrowdContext& crowd, const Slot* slot,
                             [[maybe_unused]] Slot*& held) {
    crowd.cursor = slot;
    const std::size_t number = *slot;
    if constexpr (kind == Batch::stay) {
        static_cast<void>(I::invoke(self, contexts[number], call));
        return call.queue.empty();
    } else if constexpr (kind == Batch::rare_guard) {
        if (I::invoke(self, contexts[number], call)) [[unlikely]]
            *held++ = static_cast<Slot>(number);
    } else {
        const bool holds = static_cast<bool>(I::invoke(self, contexts[number], call));
        *held = static_cast<Slot>(number);
        held += holds ? 1 : 0;
    }
    return true;
}

// Where the callback inlines and cannot reach the crowd, the compiler drops the cursor and the test of the queue. Only
// whole multiples of 32 turns are unrolled, so that a small group has one loop's end to mispredict and not two.
template <class C, class I, Batch kind>
STANCE_INLINE const Slot* run_batch(const Callback& self, C* contexts, CallState& call, const Slot* slot,
                                    const Slot* last) {
    CrowdContext& crowd = *call.crowd;
    Slot* held = crowd.held;
    Prefetcher ahead = crowd.ahead;
    for (const Slot* const end = slot + ((last - slot) & ~31); slot != end; slot += 4) {
        ahead.fetch<sizeof(C), 4>();
        if (!take_turn<C, I, kind>(self, contexts, call, crowd, slot, held)) [[unlikely]]
            return slot;
        if (!take_turn<C, I, kind>(self, contexts, call, crowd, slot + 1, held)) [[unlikely]]
            return slot + 1;
        if (!take_turn<C, I, kind>(self, contexts, call, crowd, slot + 2, held)) [[unlikely]]
            return slot + 2;
        if (!take_turn<C, I, kind>(self, contexts, call, crowd, slot + 3, held)) [[unlikely]]
            return slot + 3;
    }
    for (; slot != last; ++slot) {
        ahead.fetch<sizeof(C), 1>();
        if (!take_turn<C, I, kind>(self, contexts, call, crowd, slot, held)) [[unlikely]]
            break;
    }
    crowd.ahead.next = ahead.next;
    crowd.held = held;
    return slot;
}

template <class C, class I>
const Slot* batch_guard(const Callback* self, void* contexts, CallState& call, const Slot* first, const Slot* last) {
    C* const typed = static_cast<C*>(contexts);
    return call.crowd->often_holds ? run_batch<C, I, Batch::frequent_guard>(*self, typed, call, first, last)
                                   : run_batch<C, I, Batch::rare_guard>(*self, typed, call, first, last);
}

template <class C, class I>
const Slot* batch_stay(const Callback* self, void* contexts, CallState& call, const Slot* first, const Slot* last) {
    if (!call.queue.empty()) return last;  // it never is, but this tells the compiler
    return run_batch<C, I, Batch::stay>(*self, static_cast<C*>(contexts), call, first, last);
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
    static constexpr Thunks value{call_guard<C, I>, batch_guard<C, I>, call_guard<C, I, false>};
};

}  // namespace stance::detail
