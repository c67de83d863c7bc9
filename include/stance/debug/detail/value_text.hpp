// A blackboard's value as text.
#pragma once

#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <stance/blackboard_entry.hpp>
#include <stance/detail/base/text.hpp>

namespace stance::detail {

template <class T>
bool print_value_as(const BlackboardEntry& entry, std::string& text) {
    const T* const value = entry.try_get<T>();
    if (value == nullptr) return false;
    if constexpr (std::is_same_v<T, bool>) {
        text = *value ? "true" : "false";
    } else if constexpr (std::is_integral_v<T>) {
        const bool negative = std::cmp_less(*value, 0);
        const auto bits = static_cast<std::uint64_t>(+*value);
        text = concat({negative ? "-" : "", Number{negative ? 0 - bits : bits}});
    } else if constexpr (std::is_floating_point_v<T>) {
        char digits[32];
        std::snprintf(digits, sizeof digits, "%g", static_cast<double>(*value));
        text = digits;
    } else {
        text = concat({"\"", *value, "\""});
    }
    return true;
}

template <class... Types>
bool print_value_as_any(const BlackboardEntry& entry, std::string& text) {
    return (print_value_as<Types>(entry, text) || ...);
}

/// A number, truth value or string; for anything else, the name of its type.
inline std::string value_text(const BlackboardEntry& entry) {
    std::string text;
    const bool printed =
        print_value_as_any<bool, signed char, unsigned char, short, unsigned short, int, unsigned, long, unsigned long,
                           long long, unsigned long long, float, double, std::string>(entry, text);
    return printed ? text : concat({"(", entry.type_name(), ")"});
}

}  // namespace stance::detail
