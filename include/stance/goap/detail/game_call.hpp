// The game's lambdas, functions and member pointers, as an agent keeps them.
#pragma once

#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include <stance/detail/build/bind_callable.hpp>
#include <stance/goap/action.hpp>
#include <stance/goap/world.hpp>

namespace stance::detail::planning {

/// What `call_with` gives for a function that it cannot call.
struct Uncallable {};

/// Calls `function` with the context and as much of `extra` as it takes. A `Tick` may be taken as `float dt`.
template <class F, class Context, class... Extra>
decltype(auto) call_with(const F& function, Context& context, Extra&&... extra) {
    if constexpr (std::is_invocable_v<const F&, Context&, Extra...>) {
        if constexpr (std::is_member_pointer_v<F>) {
            return call_member(function, context, std::forward<Extra>(extra)...);
        } else {
            return function(context, std::forward<Extra>(extra)...);
        }
    } else if constexpr (requires { (extra.dt, ...); } && sizeof...(Extra) == 1) {
        return call_with(function, context, extra.dt...);
    } else if constexpr (sizeof...(Extra) != 0) {
        return call_with(function, context);
    } else if constexpr (std::is_invocable_v<const F&>) {
        return function();
    } else {
        return Uncallable{};
    }
}

/// What is wrong with a callback. Most of these would compile, and then lose a write or a fraction.
enum class Flaw : std::uint8_t { sound, uncallable, copies_context, copies_world, truncates, wrong_result };

template <class Context, class R, bool is_const, class First, class... Rest>
constexpr Flaw flaw_in_parameters(Signature<R, is_const, First, Rest...>) noexcept {
    constexpr bool context_by_value = parameter_of<Context, void, First>.context_by_value;
    constexpr bool world_by_value = (std::is_same_v<Rest, goap::World> || ...);
    constexpr bool whole_number = (std::is_integral_v<std::remove_cvref_t<Rest>> || ...);
    return context_by_value ? Flaw::copies_context
           : world_by_value ? Flaw::copies_world
           : whole_number   ? Flaw::truncates
                            : Flaw::sound;
}

/// A generic lambda whose first parameter is a plain `auto`, so that it would work on a copy of the context `C`.
template <class F, class R, class C, class... Extra>
concept TakesPlainAuto = HasOperator<F, R, C, Extra...> || HasOperator<F, R, C> || HasOperator<F, R, C, float> ||
    HasOperator<F, R, C, double>;

template <class Result, class F, class Context, class... Extra>
constexpr Flaw flaw_of() noexcept {
    using Returned = decltype(call_with(std::declval<const F&>(), std::declval<Context&>(), std::declval<Extra&>()...));
    if constexpr (std::is_same_v<Returned, Uncallable>) {
        return Flaw::uncallable;
    } else if constexpr (std::is_same_v<Result, goap::Progress> && !std::is_void_v<Returned> &&
                         !std::is_convertible_v<Returned, goap::Progress>) {
        return Flaw::wrong_result;  // a cast would let a bool pass for a Progress
    } else if constexpr (requires { flaw_in_parameters<Context>(signature_of_operator(&F::operator())); }) {
        return flaw_in_parameters<Context>(decltype(signature_of_operator(&F::operator())){});
    } else if constexpr (requires(F f) { flaw_in_parameters<Context>(signature_of_function(f)); }) {
        return flaw_in_parameters<Context>(decltype(signature_of_function(std::declval<F>())){});
    } else {
        return TakesPlainAuto<F, Returned, std::remove_const_t<Context>, Extra...> ? Flaw::copies_context : Flaw::sound;
    }
}

/// Turns a flaw into one compile error for each callback `F`.
template <Flaw flaw, class F>
constexpr void explain_flaw() noexcept {
    static_assert(flaw != Flaw::uncallable,
                  "stance: this callback does not fit. See the parameters in the comment on the function that it "
                  "was given to. It cannot be mutable, and one that only asks a question takes a const context.");
    static_assert(flaw != Flaw::copies_context,
                  "stance: a callback must take its context by reference (C&, const C& or auto&), not by value.");
    static_assert(flaw != Flaw::copies_world,
                  "stance: a sensor must take the World by reference (World&), or it sets the facts of a copy.");
    static_assert(flaw != Flaw::truncates,
                  "stance: dt and costs have fractions, which an integer parameter would drop. Take a float or a "
                  "double.");
    static_assert(flaw != Flaw::wrong_result,
                  "stance: move and perform return a goap::Progress, or nothing if they are done at once.");
}

/// A callback that every agent of a role shares. It may be null.
template <class Result, class Context, class... Extra>
class GameCall {
public:
    /// @return false, having changed nothing, if `function` is null.
    template <class F>
    [[nodiscard]] bool set([[maybe_unused]] F function) {
        if constexpr (std::is_null_pointer_v<F>) {
            return false;
        } else if constexpr (constexpr Flaw flaw = flaw_of<Result, F, Context, Extra...>(); flaw != Flaw::sound) {
            explain_flaw<flaw, F>();
            return false;
        } else {
            if (is_null(function)) return false;
            function_ = std::make_shared<F>(std::move(function));
            call_ = &call<F>;
            return true;
        }
    }

    explicit operator bool() const noexcept { return call_ != nullptr; }
    Result operator()(Context& context, Extra... extra) const { return call_(function_.get(), context, extra...); }

private:
    template <class F>
    static Result call(const void* erased, Context& context, Extra... extra) {
        const F& function = *static_cast<const F*>(erased);
        using Returned = decltype(call_with(function, context, extra...));
        if constexpr (std::is_same_v<Result, goap::Progress> && std::is_void_v<Returned>) {
            call_with(function, context, extra...);
            return goap::Progress::done;
        } else {
            return static_cast<Result>(call_with(function, context, extra...));
        }
    }

    std::shared_ptr<const void> function_;
    Result (*call_)(const void*, Context&, Extra...) = nullptr;
};

}  // namespace stance::detail::planning
