// The small pieces of syntax inside attributes and scripts. None of it depends on the locale.
#pragma once

#include <cstddef>
#include <locale>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>

#include <stance/detail/base/config.hpp>

namespace stance::detail::scxml {

STANCE_HIDDEN inline constexpr std::string_view blanks = " \t\r\n";

constexpr bool is_digit(char letter) noexcept { return letter >= '0' && letter <= '9'; }

constexpr std::string_view trim(std::string_view text) noexcept {
    const std::size_t first = text.find_first_not_of(blanks);
    return first == std::string_view::npos ? text.substr(text.size())
                                           : text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

/// Whether an event has the name that Qt Creator gives to every new arrow, such as "Transition_1".
constexpr bool is_placeholder_event(std::string_view name) noexcept {
    constexpr std::string_view stem = "Transition_";
    return name.starts_with(stem) && name.find_last_not_of("0123456789") == stem.size() - 1 && name != stem;
}

/// Takes tokens from the front of a text, and skips the blanks around them.
class Scanner {
public:
    explicit Scanner(std::string_view text) noexcept : rest_{trim(text)} {}

    [[nodiscard]] std::string_view rest() const noexcept { return rest_; }
    [[nodiscard]] bool done() const noexcept { return rest_.empty(); }

    bool take(std::string_view token) noexcept { return rest_.starts_with(token) && !take_bytes(token.size()).empty(); }

    /// Up to the first of `marks`, or to the end.
    std::string_view take_until(std::string_view marks) noexcept { return take_bytes(rest_.find_first_of(marks)); }

    /// The name of a word or of data, or nothing.
    std::string_view take_name() noexcept {
        std::size_t size = 0;
        for (const char letter : rest_) {
            const bool starts = (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_' ||
                                static_cast<unsigned char>(letter) >= 0x80U;
            if (!starts && (size == 0 || !(is_digit(letter) || letter == '.'))) break;
            ++size;
        }
        return take_bytes(size);
    }

    /// A decimal number with no sign. One like 010 is left, since ECMAScript may read that as octal.
    std::optional<double> take_number() {
        const auto end_of_digits = [&](std::size_t at) {
            while (at < rest_.size() && is_digit(rest_[at])) ++at;
            return at;
        };
        const auto has = [&](std::size_t at, std::string_view letters) {
            return at < rest_.size() && letters.find(rest_[at]) != std::string_view::npos;
        };
        std::size_t size = end_of_digits(0);
        if (size > 1 && rest_[0] == '0') return std::nullopt;
        if (has(size, ".")) size = end_of_digits(size + 1);
        if (size == 0) return std::nullopt;
        if (has(size, "eE")) size = end_of_digits(size + (has(size + 1, "+-") ? 2 : 1));
        std::istringstream digits{std::string{rest_.substr(0, size)}};
        digits.imbue(std::locale::classic());
        double number = 0;
        if (!(digits >> number)) return std::nullopt;
        take_bytes(size);
        return number;
    }

    /// What stands between single or double quotation marks, with its escapes left as they are.
    std::optional<std::string_view> take_string() noexcept {
        if (!rest_.starts_with('\'') && !rest_.starts_with('"')) return std::nullopt;
        for (std::size_t at = 1; at < rest_.size(); at += rest_[at] == '\\' ? 2U : 1U) {
            if (rest_[at] == rest_[0]) return take_bytes(at + 1).substr(1, at - 1);
        }
        return std::nullopt;
    }

    std::string_view take_bytes(std::size_t count) noexcept {
        const std::string_view taken = rest_.substr(0, count);
        rest_ = trim(rest_.substr(taken.size()));
        return taken;
    }

private:
    std::string_view rest_;
};

/// The seconds in a delay such as "300ms" or "1.5s".
inline std::optional<double> parse_delay(std::string_view text) noexcept {
    double number = 0;
    double scale = 0;  // 0 until the decimal point
    bool has_digits = false;
    for (; !text.empty() && (is_digit(text[0]) || (text[0] == '.' && scale == 0)); text.remove_prefix(1)) {
        if (text[0] == '.') {
            scale = 1;
        } else if (scale < 1e12) {  // finer than the clock can tell
            number = number * 10 + (text[0] - '0');
            scale *= 10;
            has_digits = true;
        }
    }
    if (scale != 0) number /= scale;
    constexpr std::pair<std::string_view, double> units[] = {
        {"ms", 0.001}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}};
    for (const auto& [unit, seconds] : units) {
        if (has_digits && trim(text) == unit) return number * seconds;
    }
    return std::nullopt;
}

}  // namespace stance::detail::scxml
