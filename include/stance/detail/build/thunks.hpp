// The typed ends of the function pointers in a Callback. Each has the user's code inlined in it.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

#include <stance/detail/build/declare.hpp>
#include <stance/detail/chart/nearest_path.hpp>
#include <stance/detail/machine/go_tos.hpp>
#include <stance/detail/machine/misuse.hpp>
#include <stance/seconds.hpp>

namespace stance::detail {

STANCE_LAZY STANCE_NOINLINE void queue_go_to(CallState& call, StateId id) {
    const StateIndex target = call.machine.chart->index_of(id);
    if (target == 0) return report_bad_id(*call.machine.chart, "go_to()", !id, agent_of(&call));
    call.queue.push(Cause::go_to, target);
}

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

/// Treats what an action has returned as a `go_to`, if it names a state other than the action's own.
template <class Result>
STANCE_INLINE void go_to_result(const Callback& self, CallState& call, [[maybe_unused]] const Result& result) {
    if constexpr (is_optional<Result>) {
        if (result) go_to_result(self, call, *result);
    } else if constexpr (std::is_same_v<Result, const char*>) {
        if (result != nullptr) go_to_result(self, call, std::string_view{result});
    } else if constexpr (std::is_same_v<Result, std::string_view>) {
        if (!result.empty()) go_to_result(self, call, named_state(call.machine.chart, result, agent_of(&call)));
    } else if constexpr (std::is_convertible_v<const Result&, StateId>) {
        const StateId id = result;
        if (id != self.state_id && id) [[unlikely]]
            queue_go_to(call, id);
    }
}

// `I` is an invoker: a class whose static `invoke(callback, context, call)` calls the user's code.

template <class C, class I>
STANCE_INLINE void run_action(const Callback& self, C& context, CallState& call) {
    if constexpr (std::is_void_v<decltype(I::invoke(self, context, call))>) {
        I::invoke(self, context, call);
    } else {
        go_to_result(self, call, I::invoke(self, context, call));
    }
}

// Where the action inlines and cannot reach the queue, the compiler drops both looks at it.
template <class C, class I>
const Callback* call_action(const Callback* self, void* context, CallState& call) {
    const Unsigned before = call.queue.has_unsigned();
    run_action<C, I>(*self, *static_cast<C*>(context), call);
    if (call.queue.has_unsigned() != before) [[unlikely]]
        sign_go_tos(call, self);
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
    const Unsigned before = call.queue.has_unsigned();
    const Seconds delay{I::invoke(*self, *static_cast<C*>(context), call)};
    if (call.queue.has_unsigned() != before) [[unlikely]]
        sign_go_tos(call, self);
    call.machine.cell(self->subject) = to_ticks_or(delay.value, never);
    return nullptr;
}

template <class C, class I>
const Callback* call_stay(const Callback* self, void* context, CallState& call) {
    run_action<C, I>(*self, *static_cast<C*>(context), call);
    if (!call.queue.empty()) [[unlikely]]
        return sign_go_tos(call, self);
    return self->go_on(context, call);
}

/// One turn of a batch. @return whether it stops here.
template <class C, class I, bool of_guard>
STANCE_INLINE bool take_turn(const Callback& self, C* contexts, CallState& call, CrowdContext& crowd,
                             const Slot* slot) {
    crowd.cursor = slot;
    if constexpr (of_guard) {
        if (I::invoke(self, contexts[*slot], call)) return true;
        if (!call.queue.empty()) crowd.has_refused = true;
    } else {
        run_action<C, I>(self, contexts[*slot], call);
    }
    return !call.queue.empty();
}

/// Asks for the owned objects of four turns that are soon to come, if the callback runs on one.
template <class I>
STANCE_INLINE void prefetch_objects([[maybe_unused]] const Callback& self, [[maybe_unused]] const CrowdContext& crowd,
                                    [[maybe_unused]] const Slot* slot, [[maybe_unused]] const Slot* last) noexcept {
    if constexpr (requires { I::offset_of_object(self); }) {
        constexpr std::ptrdiff_t lead = 16;
        if (last - slot < lead + 4 || crowd.objects == nullptr) return;
        STANCE_UNROLL(4)
        for (int turn = 0; turn < 4; ++turn) prefetch(crowd.objects[slot[lead + turn]] + I::offset_of_object(self));
    }
}

// Where the callback inlines and cannot reach the crowd, the compiler drops the cursor and the test of the queue. Only
// whole multiples of 32 turns are unrolled, so that a small group has one loop's end to mispredict and not two.
template <class C, class I, bool of_guard>
const Slot* run_batch(const Callback* self, void* untyped, CallState& call, const Slot* slot, const Slot* last) {
    if (!call.queue.empty()) return last;  // it never is, but this tells the compiler
    C* const contexts = static_cast<C*>(untyped);
    CrowdContext& crowd = *call.crowd;
    Prefetcher ahead = crowd.ahead;
    const auto stop_at = [&](const Slot* each_slot) {
        crowd.ahead.next = ahead.next;
        if (!of_guard && !call.queue.empty()) sign_go_tos(call, self);
        return each_slot;
    };
    for (const Slot* const end = slot + ((last - slot) & ~31); slot != end; slot += 4) {
        ahead.fetch<sizeof(C), 4>();
        prefetch_objects<I>(*self, crowd, slot, last);
        if (take_turn<C, I, of_guard>(*self, contexts, call, crowd, slot)) [[unlikely]]
            return stop_at(slot);
        if (take_turn<C, I, of_guard>(*self, contexts, call, crowd, slot + 1)) [[unlikely]]
            return stop_at(slot + 1);
        if (take_turn<C, I, of_guard>(*self, contexts, call, crowd, slot + 2)) [[unlikely]]
            return stop_at(slot + 2);
        if (take_turn<C, I, of_guard>(*self, contexts, call, crowd, slot + 3)) [[unlikely]]
            return stop_at(slot + 3);
    }
    for (; slot != last; ++slot) {
        ahead.fetch<sizeof(C), 1>();
        if (take_turn<C, I, of_guard>(*self, contexts, call, crowd, slot)) [[unlikely]]
            break;
    }
    return stop_at(slot);
}

/// Which entry points a callback needs.
enum class ThunkSet : std::uint8_t { action, stay, delay, event_guard, polled_guard };

/// A guard may be polled unless its transition is known to wait for an event.
constexpr ThunkSet thunk_set_of(Hook hook, bool may_be_polled) noexcept {
    if (is_guard(hook) || hook == Hook::decide) return may_be_polled ? ThunkSet::polled_guard : ThunkSet::event_guard;
    return hook == Hook::stay ? ThunkSet::stay : hook == Hook::delay ? ThunkSet::delay : ThunkSet::action;
}

// Constants and not functions, which are several times quicker to compile.
template <class C, ThunkSet set, class I>
struct ThunksFor {
    STANCE_HIDDEN static constexpr Thunks value{call_action<C, I>};
};
template <class C, class I>
struct ThunksFor<C, ThunkSet::stay, I> {
    STANCE_HIDDEN static constexpr Thunks value{call_stay<C, I>, run_batch<C, I, false>};
};
template <class C, class I>
struct ThunksFor<C, ThunkSet::delay, I> {
    STANCE_HIDDEN static constexpr Thunks value{call_delay<C, I>};
};
template <class C, class I>
struct ThunksFor<C, ThunkSet::event_guard, I> {
    STANCE_HIDDEN static constexpr Thunks value{call_guard<C, I>};
};
template <class C, class I>
struct ThunksFor<C, ThunkSet::polled_guard, I> {
    STANCE_HIDDEN static constexpr Thunks value{call_guard<C, I>, run_batch<C, I, true>, call_guard<C, I, false>};
};

}  // namespace stance::detail
