#pragma once

#include <cstddef>
#include <cstdint>

#include <stance/detail/base/bytes.hpp>
#include <stance/detail/base/config.hpp>
#include <stance/detail/base/hash.hpp>

namespace stance::detail {

/// A checksum of 64-bit words, the same on every platform. Saves hold such sums, so the arithmetic cannot change.
struct WordSum {
    std::uint64_t value = 0;

    /// Two different words never lead from one sum to the same new sum, so a change within one word always shows.
    STANCE_INLINE void add(std::uint64_t word) noexcept {
        value = (value + word + 1) * golden_ratio;
        value ^= value >> 32U;
    }

    /// The sum, mixed until such values can be added together without nearby words cancelling each other out.
    [[nodiscard]] std::uint64_t stirred() const noexcept {
        WordSum copy = *this;
        copy.add(0);
        copy.add(0);
        return copy.value;
    }

    /// Adds each whole word, and then each byte that is left over.
    void add(const std::byte* bytes, std::size_t size) noexcept {
        for (; size >= 8; size -= 8, bytes += 8) add(read_little_endian<8>(bytes));
        for (; size != 0; --size, ++bytes) add(static_cast<std::uint64_t>(*bytes));
    }
};

}  // namespace stance::detail
