// Reads a callback's parameters, and checks them against ([C&], [const E& | float dt], [Control&]).
#pragma once

#include <type_traits>

#include <stance/control.hpp>
#include <stance/detail/chart/draft.hpp>
#include <stance/seconds.hpp>

namespace stance::detail {

template <class Result, bool is_const, class... Parameters>
struct Signature {};

/// Stands for the parameter of a generic lambda, which is offered the context alone.
struct Generic {};

// Member functions come in twelve flavours; `noexcept` is deduced away by conversion.
template <class R, class... P>
Signature<R, true, P...> signature_of_function(R (*)(P...));
template <class R, class T, class... P>
Signature<R, true, T&, P...> signature_of_function(R (T::*)(P...));
template <class R, class T, class... P>
Signature<R, true, T&, P...> signature_of_function(R (T::*)(P...) &);
template <class R, class T, class... P>
Signature<R, true, const T&, P...> signature_of_function(R (T::*)(P...) const);
template <class R, class T, class... P>
Signature<R, true, const T&, P...> signature_of_function(R (T::*)(P...) const&);
template <class R, class T>
requires std::is_object_v<R> Signature<R, true, const T&> signature_of_function(R T::*);

template <class R, class... P>
Signature<R, true, P...> signature_of_operator(R (*)(P...));
template <class R, class T, class... P>
Signature<R, true, P...> signature_of_operator(R (T::*)(P...) const);
template <class R, class T, class... P>
Signature<R, true, P...> signature_of_operator(R (T::*)(P...) const&);
template <class R, class T, class... P>
Signature<R, false, P...> signature_of_operator(R (T::*)(P...));

/// A function or member pointer that is known at compile time.
template <auto pointer>
struct Bound {
    static constexpr auto target = pointer;
};

template <class F>
inline constexpr bool is_bound = false;
template <auto pointer>
inline constexpr bool is_bound<Bound<pointer>> = true;

/// Whether a generic lambda can have exactly this signature. Only a plain `auto` gives a parameter by value.
template <class F, class R, class... Parameters>
concept HasOperator = requires {
    static_cast<R (F::*)(Parameters...) const>(&F::operator());
};

template <class F, class Context>
constexpr auto deduce_signature() noexcept {
    if constexpr (requires { signature_of_operator(&F::operator()); }) {
        return decltype(signature_of_operator(&F::operator())){};
    } else if constexpr (is_bound<F>) {
        return deduce_signature<std::remove_const_t<decltype(F::target)>, Context>();
    } else if constexpr (requires(F f) { signature_of_function(f); }) {
        return decltype(signature_of_function(std::declval<F>())){};
    } else if constexpr (std::is_invocable_v<const F&, Context&>) {
        using Result = std::invoke_result_t<const F&, Context&>;
        constexpr bool by_value = HasOperator<F, Result, std::remove_const_t<Context>>;
        return Signature<Result, true, std::conditional_t<by_value, Context, Context&>>{};
    } else if constexpr (std::is_invocable_v<F&, Context&>) {
        return Signature<void, false>{};
    } else {
        return Generic{};
    }
}

enum class Mismatch {
    fits,
    not_callable,
    is_mutable,
    context_by_value,
    guard_not_const,
    guard_result,
    delay_result,
    misplaced_dt,
    unknown_event,
    parameters
};

/// Which of the three optional parameters a callback takes.
struct Fit {
    Mismatch mismatch = Mismatch::fits;
    bool context = false;
    bool event = false;
    bool dt = false;
    bool control = false;
};

/// What one parameter could be.
struct Parameter {
    bool context;
    bool context_by_value;
    bool event;
    bool dt;
    bool control;
    bool is_const;
};

template <class C, class E, class P>
inline constexpr Parameter parameter_of = [] {
    using BareParameter = std::remove_cvref_t<P>;
    constexpr bool reference = std::is_lvalue_reference_v<P>;
    constexpr bool is_const = !std::is_reference_v<P> || (reference && std::is_const_v<std::remove_reference_t<P>>);
    constexpr bool could_be_context = std::is_convertible_v<C*, const BareParameter*>;
    return Parameter{could_be_context && reference,
                     could_be_context && !reference,
                     std::is_same_v<BareParameter, E> && is_const,
                     (std::is_same_v<BareParameter, float> || std::is_same_v<BareParameter, double>)&&is_const,
                     std::is_same_v<BareParameter, Control> && reference,
                     is_const};
}();

constexpr Fit fit_parameters(Hook hook, bool has_event, std::initializer_list<Parameter> parameters) noexcept {
    Fit fit;
    const Parameter* next = parameters.begin();
    const auto take = [&](bool Parameter::*role) { return next != parameters.end() && next->*role && (++next, true); };
    fit.context = take(&Parameter::context);
    fit.event = take(&Parameter::event);
    fit.dt = hook == Hook::stay && take(&Parameter::dt);
    fit.control = take(&Parameter::control);
    if (next != parameters.end()) {
        const bool could_be_event = !has_event && !is_state_hook(hook) && hook != Hook::delay && !fit.control;
        fit.mismatch = next->context_by_value && !fit.context ? Mismatch::context_by_value
                       : next->dt && hook != Hook::stay       ? Mismatch::misplaced_dt
                       : could_be_event && !next->context     ? Mismatch::unknown_event
                                                              : Mismatch::parameters;
        return fit;
    }
    for (const Parameter& parameter : parameters) {
        if (hook == Hook::guard && !parameter.is_const) fit.mismatch = Mismatch::guard_not_const;
    }
    return fit;
}

template <class C, class E, Hook hook, class Deduced>
inline constexpr Fit fit_of{Mismatch::not_callable};

template <class C, class E, Hook hook, class R, bool is_const, class... P>
inline constexpr Fit fit_of<C, E, hook, Signature<R, is_const, P...>> = [] {
    Fit fit = fit_parameters(hook, !std::is_void_v<E>, {parameter_of<C, E, P>...});
    if constexpr (!is_const) fit.mismatch = Mismatch::is_mutable;
    if (fit.mismatch != Mismatch::fits) return fit;
    if constexpr (hook == Hook::guard && !std::is_constructible_v<bool, R>) fit.mismatch = Mismatch::guard_result;
    if constexpr (hook == Hook::delay && !TimeSpan<std::remove_cvref_t<R>>) fit.mismatch = Mismatch::delay_result;
    return fit;
}();

/// Turns a mismatch into one compile error.
template <Mismatch mismatch>
constexpr void explain_mismatch() noexcept {
    static_assert(mismatch != Mismatch::not_callable,
                  "stance: a callback must be a lambda, a function or a member pointer. A generic lambda is offered "
                  "(C&) alone, so spell out the parameter types to take more.");
    static_assert(mismatch != Mismatch::is_mutable,
                  "stance: a callback cannot be mutable, because every agent shares it. Keep the data in the context "
                  "or in a State class.");
    static_assert(mismatch != Mismatch::context_by_value,
                  "stance: a callback must take its context by reference (C&, const C& or auto&), not by value.");
    static_assert(mismatch != Mismatch::guard_not_const,
                  "stance: a guard has no side effects, so it takes const parameters: ([const C&], [const E&], "
                  "[const Control&]). A member function must be const.");
    static_assert(mismatch != Mismatch::guard_result, "stance: a guard must return bool.");
    static_assert(mismatch != Mismatch::delay_result,
                  "stance: a computed delay must return seconds or a std::chrono duration.");
    static_assert(mismatch != Mismatch::misplaced_dt,
                  "stance: only on_stay is given dt. Elsewhere, take a Control& and call its dt().");
    static_assert(mismatch != Mismatch::unknown_event,
                  "stance: a transition's callback takes ([C&], [const E&], [Control&]), and the event only if "
                  "on<E>() comes before it.");
    static_assert(mismatch != Mismatch::parameters,
                  "stance: a callback's parameters must be ([C&], [const E& | float dt], [Control&]), each optional, "
                  "in that order. E is the type given to on<E>(), and dt is for on_stay.");
}

}  // namespace stance::detail
