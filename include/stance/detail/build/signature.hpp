// Reads a callback's parameters, calls it whatever its kind, and turns each mistake into one plain compile error.
//
// A chart's callbacks take ([C&], [const E& | float dt], [Control&]). A planning agent's take ([C&], [what that hook is
// given]), and an SCXML vocabulary's take ([C&], arguments..., [Control&]).
#pragma once

#include <type_traits>

#include <stance/control.hpp>
#include <stance/detail/chart/draft.hpp>
#include <stance/seconds.hpp>

namespace stance::detail {

template <class Result, bool is_const, class... Parameters>
struct Signature {};

/// In place of a `Signature`, for something that cannot be called with what is offered.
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

template <class F>
concept MemberCallback = std::is_member_pointer_v<F> ||(is_bound<F>&& std::is_member_pointer_v<decltype(F::target)>);

/// Calls a lambda, a function or a `Bound` function.
template <class F, class... Arguments>
requires(!MemberCallback<F>) STANCE_INLINE decltype(auto)
    call_callback([[maybe_unused]] const F& callable, Arguments&&... arguments) {
    if constexpr (is_bound<F>) {
        return F::target(static_cast<Arguments&&>(arguments)...);
    } else {
        return callable(static_cast<Arguments&&>(arguments)...);
    }
}

/// Likewise a member. A `Bound` one stays a constant up to the call, so that even an unoptimised build calls it
/// directly.
template <MemberCallback F, class Object, class... Arguments>
STANCE_INLINE decltype(auto) call_callback([[maybe_unused]] const F& member, Object& object,
                                           [[maybe_unused]] Arguments&&... arguments) {
    if constexpr (std::is_member_object_pointer_v<F>) {
        return object.*member;
    } else if constexpr (!is_bound<F>) {
        return (object.*member)(static_cast<Arguments&&>(arguments)...);
    } else if constexpr (std::is_member_object_pointer_v<decltype(F::target)>) {
        return object.*F::target;
    } else {
        return (object.*F::target)(static_cast<Arguments&&>(arguments)...);
    }
}

/// Whether a generic lambda can have exactly this signature. Only a plain `auto` gives a parameter by value.
template <class F, class R, class... Parameters>
concept HasOperator = requires {
    static_cast<R (F::*)(Parameters...) const>(&F::operator());
};

/// The parameter that a callback would declare for an argument, and the same with `double` for `float`.
template <class T>
using AsParameter = std::conditional_t<std::is_trivially_copyable_v<T>, T, T&>;
template <class T>
using Widened = std::conditional_t<std::is_same_v<T, float>, double, AsParameter<T>>;

/// A generic lambda has no signature to read, so it is offered the context and `Extra`.
template <class F, class Context, class... Extra>
constexpr auto deduce_signature() noexcept {
    if constexpr (requires { signature_of_operator(&F::operator()); }) {
        return decltype(signature_of_operator(&F::operator())){};
    } else if constexpr (is_bound<F>) {
        return deduce_signature<std::remove_const_t<decltype(F::target)>, Context>();
    } else if constexpr (requires(F f) { signature_of_function(f); }) {
        return decltype(signature_of_function(std::declval<F>())){};
    } else if constexpr (std::is_invocable_v<const F&, Context&, Extra&...>) {
        using Result = std::invoke_result_t<const F&, Context&, Extra&...>;
        using Copy = std::remove_const_t<Context>;
        constexpr bool by_value =
            HasOperator<F, Result, Copy, AsParameter<Extra>...> || HasOperator<F, Result, Copy, Widened<Extra>...>;
        return Signature<Result, true, std::conditional_t<by_value, Context, Context&>>{};
    } else if constexpr (std::is_invocable_v<F&, Context&, Extra&...>) {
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
    dt_type,
    unknown_event,
    event_in_state,
    parameters,
    // These are a planning agent's alone.
    agent_parameters,
    world_by_value,
    truncates,
    progress_result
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
    bool is_time;
    bool control;
    bool is_const;
    bool could_be_event;
};

template <class C, class E, class P>
inline constexpr Parameter parameter_of = [] {
    using BareParameter = std::remove_cvref_t<P>;
    constexpr bool reference = std::is_lvalue_reference_v<P>;
    constexpr bool is_const = !std::is_reference_v<P> || (reference && std::is_const_v<std::remove_reference_t<P>>);
    constexpr bool could_be_context = std::is_convertible_v<C*, const BareParameter*>;
    return Parameter{
        could_be_context && reference,
        could_be_context && !reference,
        std::is_same_v<BareParameter, E> && is_const,
        (std::is_same_v<BareParameter, float> || std::is_same_v<BareParameter, double>)&&is_const,
        TimeSpan<BareParameter> || std::is_same_v<BareParameter, Seconds>,
        std::is_same_v<BareParameter, Control> && reference,
        is_const,
        is_const && !could_be_context && (std::is_class_v<BareParameter> || std::is_enum_v<BareParameter>)};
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
        const bool wants_dt = next->is_time && !next->context && !fit.dt && !fit.control;
        const bool takes_no_event = !has_event && is_state_hook(hook);
        const bool could_be_event = !has_event && !is_state_hook(hook) && hook != Hook::delay && !fit.control;
        fit.mismatch = next->context_by_value && !fit.context                     ? Mismatch::context_by_value
                       : wants_dt && hook == Hook::stay                           ? Mismatch::dt_type
                       : next->dt && hook != Hook::stay                           ? Mismatch::misplaced_dt
                       : wants_dt && is_state_hook(hook)                          ? Mismatch::misplaced_dt
                       : could_be_event && !next->context                         ? Mismatch::unknown_event
                       : takes_no_event && next->could_be_event && !next->control ? Mismatch::event_in_state
                                                                                  : Mismatch::parameters;
        return fit;
    }
    for (const Parameter& parameter : parameters) {
        if (is_guard(hook) && !parameter.is_const) fit.mismatch = Mismatch::guard_not_const;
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
    if constexpr (is_guard(hook) && !std::is_constructible_v<bool, R>) fit.mismatch = Mismatch::guard_result;
    if constexpr (hook == Hook::delay && !TimeSpan<std::remove_cvref_t<R>>) fit.mismatch = Mismatch::delay_result;
    return fit;
}();

/// Checks the parameters of an agent's callback that can be called. These mistakes would compile, and then lose a
/// write or a fraction.
template <class C, class World, class Deduced>
inline constexpr Mismatch loss_in = Mismatch::fits;

template <class C, class World, class R, class First, class... Rest>
inline constexpr Mismatch loss_in<C, World, Signature<R, true, First, Rest...>> =
    parameter_of<C, void, First>.context_by_value            ? Mismatch::context_by_value
    : (std::is_same_v<Rest, World> || ...)                   ? Mismatch::world_by_value
    : (std::is_integral_v<std::remove_cvref_t<Rest>> || ...) ? Mismatch::truncates
                                                             : Mismatch::fits;

/// Turns a mismatch into one compile error, which is repeated for each different `Culprit`.
template <Mismatch mismatch, class Culprit = void>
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
    static_assert(mismatch != Mismatch::dt_type,
                  "stance: dt is a float or a double, in seconds, and is taken by value. For a duration, write "
                  "std::chrono::duration<double>{dt}.");
    static_assert(mismatch != Mismatch::unknown_event,
                  "stance: a transition's callback takes ([C&], [const E&], [Control&]), and the event only if "
                  "on<E>() comes before it.");
    static_assert(mismatch != Mismatch::event_in_state,
                  "stance: a state's callback takes ([C&], [Control&]), and not the event, since a state can be "
                  "entered without one. Take a Control& and call control.event<E>(), which is null for any other.");
    static_assert(mismatch != Mismatch::parameters,
                  "stance: a callback's parameters must be ([C&], [const E& | float dt], [Control&]), each optional, "
                  "in that order. E is the type given to on<E>() or on_event<E>(), and dt is for on_stay.");
    static_assert(mismatch != Mismatch::agent_parameters,
                  "stance: this callback does not fit. See the parameters in the comment on the function that it "
                  "was given to. It cannot be mutable, and one that only asks a question takes a const context.");
    static_assert(mismatch != Mismatch::world_by_value,
                  "stance: a sensor must take the World by reference (World&), or it sets the facts of a copy.");
    static_assert(mismatch != Mismatch::truncates,
                  "stance: dt and costs have fractions, which an integer parameter would drop. Take a float or a "
                  "double.");
    static_assert(mismatch != Mismatch::progress_result,
                  "stance: move and perform return a goap::Progress, or nothing if they are done at once.");
}

}  // namespace stance::detail
