// Message building. One out-of-line function keeps error paths small and quick to compile.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include <stance/detail/base/config.hpp>

namespace stance::detail {

using TextParts = std::initializer_list<std::string_view>;

/// A whole number as a part of a message.
class Number {
public:
    STANCE_COLD explicit Number(std::uint64_t value) noexcept {
        do {
            digits_[--first_] = static_cast<char>('0' + value % 10);
        } while ((value /= 10) != 0);
    }

    operator std::string_view() const noexcept { return {digits_ + first_, sizeof digits_ - first_}; }

private:
    char digits_[20] = {};
    std::size_t first_ = sizeof digits_;
};

/// A copy of a name that needs no heap. A longer one loses its end, and "..." shows that.
template <std::size_t capacity>
requires(capacity >= 3 && capacity <= 255) class ShortText {
public:
    ShortText() = default;
    STANCE_NOINLINE ShortText(TextParts parts) noexcept {
        for (const std::string_view part : parts) {
            const std::size_t copied = part.copy(letters_ + size_, capacity - size_);
            size_ = static_cast<unsigned char>(size_ + copied);
            if (copied != part.size()) std::string_view{"..."}.copy(letters_ + capacity - 3, 3);
        }
    }

    [[nodiscard]] std::string_view view() const noexcept { return {letters_, size_}; }

private:
    char letters_[capacity] = {};
    unsigned char size_ = 0;
};

STANCE_COLD void append(std::string& text, TextParts parts) {
    for (const std::string_view part : parts) text.append(part.data(), part.size());
}

STANCE_COLD std::string concat(TextParts parts) {
    std::string text;
    append(text, parts);
    return text;
}

}  // namespace stance::detail
