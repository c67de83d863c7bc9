#pragma once

#include <cstdint>
#include <string_view>

#include <stance/detail/base/bytes.hpp>
#include <stance/detail/base/config.hpp>
#include <stance/detail/base/hash.hpp>

namespace stance::detail {

/// A view of a name, prepared for look-up. With its length, `head` and `tail` spell out a name of up to 16 bytes,
/// so comparing two such names exactly takes three integer comparisons.
struct HashedName {
    static constexpr std::size_t spelled_out = 16;

    STANCE_INLINE constexpr explicit HashedName(std::string_view name) noexcept : text{name} {
        const char* const bytes = name.data();
        const std::size_t size = name.size();
        if (size >= 8) {
            head = read_little_endian<8>(bytes);
            tail = read_little_endian<8>(bytes + size - 8);
        } else if (size >= 4) {
            head = read_little_endian<4>(bytes);
            tail = read_little_endian<4>(bytes + size - 4);
        } else if (size > 0) {
            head = read_little_endian<1>(bytes) << 8U | read_little_endian<1>(bytes + size / 2);
            tail = read_little_endian<1>(bytes + size - 1);
        }
        std::uint64_t mixed = (head + size) * golden_ratio;
        for (std::size_t at = 8; at + 8 < size; at += 8) mixed = hash_combine(mixed, read_little_endian<8>(bytes + at));
        hash = (mixed ^ (mixed >> 32U) ^ tail) * golden_ratio;
    }

    std::string_view text;
    std::uint64_t head = 0;
    std::uint64_t tail = 0;
    std::uint64_t hash = 0;  ///< Its high bits are the well-mixed ones.
};

}  // namespace stance::detail
