// Attaches a lambda, a function or a member pointer to a state or a transition.
#pragma once

#include <cstddef>
#include <type_traits>

#include <stance/detail/build/bind_member.hpp>
#include <stance/detail/build/signature.hpp>
#include <stance/detail/build/thunks.hpp>

namespace stance::detail {

/// Something that can be kept as a callback. Its parameters are checked later, where the error can be plainer.
template <class F>
concept Storable = std::is_constructible_v<std::decay_t<F>, F>;

/// What is given in place of a span of time, to compute one.
template <class F>
concept ComputedDelay = Storable<F> && !std::is_convertible_v<F, Seconds>;

template <class F>
concept Stateless = std::is_empty_v<F> && std::is_trivially_default_constructible_v<F>;

/// Produces the argument for a parameter of type `P`.
template <class C, class E, class P, bool is_context>
struct Argument {
    STANCE_INLINE static decltype(auto) get(C& context, const CallState& call, Control& control) noexcept {
        using BareParameter = std::remove_cvref_t<P>;
        if constexpr (is_context) {
            return static_cast<P>(context);
        } else if constexpr (std::is_same_v<BareParameter, Control>) {
            return static_cast<P>(control);
        } else if constexpr (std::is_same_v<BareParameter, E>) {
            return *static_cast<const E*>(call.event->payload);
        } else {
            return static_cast<BareParameter>(call.dt);
        }
    }
};

template <class C, class E, class F, class... Arguments>
struct CallableInvoker {
    STANCE_INLINE static decltype(auto) invoke([[maybe_unused]] const Callback& callback, [[maybe_unused]] C& context,
                                               CallState& call) {
        [[maybe_unused]] Control control = Access::make<Control>(call, callback);
        if constexpr (StateMember<F, C>) {
            const auto& kept = *static_cast<const MemberCall<F>*>(callback.object);
            return detail::call_callback(kept.member, kept.object(call), Arguments::get(context, call, control)...);
        } else if constexpr (Stateless<F> && !is_bound<F>) {
            const F callable{};
            return callable(Arguments::get(context, call, control)...);  // the commonest, so one template fewer
        } else if constexpr (Stateless<F>) {
            return detail::call_callback(F{}, Arguments::get(context, call, control)...);
        } else {
            return detail::call_callback(*static_cast<const F*>(callback.object),
                                         Arguments::get(context, call, control)...);
        }
    }

    STANCE_INLINE static std::size_t offset_of_object(const Callback& callback) noexcept requires StateMember<F, C> {
        return static_cast<const MemberCall<F>*>(callback.object)->offset;
    }
};

template <class C, class E, class F, bool takes_context, class Deduced>
struct InvokerFor {
    using Type = CallableInvoker<C, E, F>;
};

template <class C, class E, class F, bool takes_context, class R, class First, class... Rest>
struct InvokerFor<C, E, F, takes_context, Signature<R, true, First, Rest...>> {
    using Type = CallableInvoker<C, E, F, Argument<C, E, First, takes_context>, Argument<C, E, Rest, false>...>;
};

/// True for a null pointer, an empty `std::function` and their like.
template <class F>
constexpr bool is_null([[maybe_unused]] const F& callable) noexcept {
    if constexpr (!std::is_empty_v<F> && requires { callable == nullptr; }) {
        return callable == nullptr;
    } else {
        return false;
    }
}

/// `E` is the event that the transition waits for, or void. `hook` says what the callback must look like, and
/// `attached_as` where it is attached.
template <class C, class E, Hook hook, Storable From>
STANCE_INLINE void bind_callable([[maybe_unused]] Place place, [[maybe_unused]] From&& from,
                                 [[maybe_unused]] Hook attached_as = hook) {
    using F = std::decay_t<From>;
    if constexpr (hook == Hook::pause || hook == Hook::delay) {
        if (!editable(place.chart)) return;
        if constexpr (hook == Hook::pause) use_pauses(*place.chart);
        if constexpr (hook == Hook::delay) use_computed_delays(*place.chart);
    }
    if constexpr (std::is_null_pointer_v<F>) {
        note_null_callback(place, attached_as);
    } else if constexpr (StateMember<F, C>) {
        using Whole = decltype(deduce_signature<F, C>());
        using Deduced = decltype(without_object(Whole{}));
        constexpr Fit fit = fit_of<C, E, hook, Deduced>;
        constexpr Mismatch mismatch =
            is_guard(hook) && changes_object<Whole> ? Mismatch::guard_not_const : fit.mismatch;
        if constexpr (mismatch != Mismatch::fits) {
            explain_mismatch<mismatch, F>();
        } else {
            if (!editable(place.chart)) return;
            if (is_null(from)) return note_null_callback(place, attached_as);
            using I = typename InvokerFor<C, E, F, fit.context, Deduced>::Type;
            declare_callback(place, attached_as, keep_member<C, F>(place, attached_as, from),
                             ThunksFor<C, thunk_set_of(hook, std::is_void_v<E>), I>::value, fit.control);
        }
    } else {
        using Deduced = decltype(deduce_signature<F, std::conditional_t<is_guard(hook), const C, C>>());
        constexpr Fit fit = fit_of<C, E, hook, Deduced>;
        if constexpr (fit.mismatch != Mismatch::fits) {
            explain_mismatch<fit.mismatch>();
        } else {
            const F* kept = nullptr;
            if constexpr (!Stateless<F>) {
                if (!editable(place.chart)) return;
                kept = keep<F>(*place.chart, static_cast<From&&>(from));
                if (is_null(*kept)) return note_null_callback(place, attached_as);
            }
            using I = typename InvokerFor<C, E, F, fit.context, Deduced>::Type;
            declare_callback(place, attached_as, kept, ThunksFor<C, thunk_set_of(hook, std::is_void_v<E>), I>::value,
                             fit.control);
        }
    }
}

}  // namespace stance::detail
