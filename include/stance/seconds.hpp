#pragma once
#pragma push_macro("new")
#undef new

#include <chrono>
#include <type_traits>

#include <stance/detail/base/time.hpp>

namespace stance {
namespace detail {

template <class T>
inline constexpr bool is_duration = false;
template <class Rep, class Period>
inline constexpr bool is_duration<std::chrono::duration<Rep, Period>> = true;

template <class T>
concept TimeSpan = is_duration<T> ||(std::is_arithmetic_v<T> && !std::is_same_v<T, bool>);

}  // namespace detail

/// A parameter that takes a number of seconds or any `std::chrono` duration.
struct Seconds {
    template <detail::TimeSpan T>
    STANCE_INLINE constexpr Seconds(T given_span) noexcept {
        if constexpr (std::is_same_v<T, float>) {
            value = detail::widen(given_span);
        } else if constexpr (std::is_same_v<T, std::chrono::duration<float>>) {
            value = detail::widen(given_span.count());
        } else if constexpr (detail::is_duration<T>) {
            value = std::chrono::duration<double>{given_span}.count();
        } else {
            value = static_cast<double>(given_span);
        }
    }

    double value = 0;
};

}  // namespace stance

#pragma pop_macro("new")
