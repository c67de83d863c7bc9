// Reads which arguments one of the vocabulary's callables takes from a file, and calls it with them.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <limits>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <stance/detail/build/signature.hpp>
#include <stance/scxml/detail/run/formula.hpp>

namespace stance::detail::scxml {

template <class T>
concept TextArgument = std::same_as<T, std::string_view> || std::same_as<T, std::string>;

/// A parameter that a file can fill.
template <class P>
concept FileArgument = (std::is_arithmetic_v<std::remove_cvref_t<P>> ||
                        TextArgument<std::remove_cvref_t<P>>)&&std::is_convertible_v<const std::remove_cvref_t<P>&, P>;

/// What one parameter takes.
struct Need {
    Sort sort;
    bool whole = false;
    double least = 0;  ///< if it is whole
    double most = 0;
};

template <class T>
constexpr Need need_of() noexcept {
    if constexpr (std::integral<T> && !std::same_as<T, bool>) {
        return {sort::number, true, static_cast<double>((std::numeric_limits<T>::min)()),
                static_cast<double>((std::numeric_limits<T>::max)())};
    } else {
        return {TextArgument<T> ? sort::text : std::same_as<T, bool> ? sort::boolean : sort::number};
    }
}

/// A whole number loses its fraction, and stops at its type's limits. NaN gives 0.
template <class T>
T convert(double number) noexcept {
    if constexpr (constexpr Need need = need_of<T>(); need.whole) {
        if (is_nan(number)) return 0;
        if (number <= need.least) return (std::numeric_limits<T>::min)();
        if (number >= need.most) return (std::numeric_limits<T>::max)();
    }
    return static_cast<T>(number);
}

/// How to call something that takes `([C&], Arguments..., [Control&])`.
template <class Result, bool has_context, bool has_control, class... Arguments>
struct CallShape {
    using Returns = std::remove_cvref_t<Result>;
    static constexpr bool takes_arguments = sizeof...(Arguments) != 0;

    static std::vector<Need> needs() { return {need_of<Arguments>()...}; }

    template <class F, class Context, class GivenControl, class... Values>
    STANCE_INLINE static decltype(auto) call(const F& callable, [[maybe_unused]] Context& context,
                                             [[maybe_unused]] GivenControl& control, const Values&... values) {
        if constexpr (has_context && has_control) {
            return detail::call_callback(callable, context, values..., control);
        } else if constexpr (has_context) {
            return detail::call_callback(callable, context, values...);
        } else if constexpr (has_control) {
            return detail::call_callback(callable, values..., control);
        } else {
            return detail::call_callback(callable, values...);
        }
    }

    /// Works out the arguments, and calls it.
    template <class C, class F, class Context, class GivenControl>
    static decltype(auto) call_now(const F& callable, Context& context, GivenControl& control,
                                   const Formula<C>* arguments) {
        return [&]<std::size_t... at>(std::index_sequence<at...>)->Passed {
            return call(callable, context, control, evaluate<Arguments>(arguments[at], context, control)...);
        }
        (std::index_sequence_for<Arguments...>{});
    }

    /// Gives a `(context, control)` callable that holds the arguments, converted. @pre They are constants.
    template <class C, class F>
    static auto with_constants(const F& callable, [[maybe_unused]] const Formula<C>* arguments) {
        return [&]<std::size_t... at>(std::index_sequence<at...>) {
            return hold(callable, constant<Arguments>(arguments[at])...);
        }
        (std::index_sequence_for<Arguments...>{});
    }

private:
    /// A member need not be copyable to serve as a guard. A number is copied, in case it refers to an argument.
    using Passed = std::conditional_t<std::is_arithmetic_v<Returns>, Returns, Result>;

    template <class F, class... Values>
    static auto hold(const F& callable, const Values&... values) {
        return [callable, values...](auto& context, auto& control) -> Passed {
            return call(callable, context, control, values...);
        };
    }

    /// The chart's own text, unless the callable insists on a `std::string`.
    template <class T>
    static decltype(auto) text_for(const String& text) {
        if constexpr (std::is_same_v<std::remove_cvref_t<T>, std::string>) {
            return std::string{text};
        } else {
            return text;
        }
    }

    template <class T, class C>
    static decltype(auto) constant(const Formula<C>& argument) {
        if constexpr (TextArgument<T>) {
            return text_for<T>(argument.text);
        } else {
            return convert<T>(argument.number);
        }
    }

    template <class T, class C>
    static decltype(auto) evaluate(const Formula<C>& argument, [[maybe_unused]] const C& context,
                                   [[maybe_unused]] const Control& control) {
        if constexpr (TextArgument<T>) {
            return text_for<T>(argument.text);
        } else {
            return convert<T>(argument.value(context, control));
        }
    }
};

/// In place of a `CallShape`, for a callable that has none.
struct Misshapen {
    static constexpr bool takes_arguments = false;
};

/// `Context` is const for a guard or a value, which must then take only const parameters.
template <class Context, class Deduced>
constexpr Misshapen shape_of(Deduced /*signature*/) noexcept {
    return {};
}

template <class Context, class Result, class... P>
constexpr auto shape_of(Signature<Result, true, P...> /*signature*/) noexcept {
    constexpr std::size_t count = sizeof...(P);
    constexpr std::array<Parameter, count + 2> parameters{Parameter{}, parameter_of<Context, void, P>..., Parameter{}};
    constexpr auto may_take = [](const Parameter& parameter) {
        return parameter.is_const || !std::is_const_v<Context>;
    };
    constexpr std::size_t first = parameters[1].context && may_take(parameters[1]) ? 1 : 0;
    constexpr bool has_control = parameters[count].control && may_take(parameters[count]);
    return []<std::size_t... at>(std::index_sequence<at...>) {
        if constexpr ((FileArgument<std::tuple_element_t<first + at, std::tuple<P...>>> && ...)) {
            return CallShape<Result, first != 0, has_control,
                             std::remove_cvref_t<std::tuple_element_t<first + at, std::tuple<P...>>>...>{};
        } else {
            return Misshapen{};
        }
    }
    (std::make_index_sequence<count - first - (has_control ? 1 : 0)>{});
}

template <class Context, class F>
using ShapeOf = decltype(shape_of<Context>(deduce_signature<F, Context>()));

}  // namespace stance::detail::scxml
