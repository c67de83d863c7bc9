#pragma once

#include <cstdint>
#include <string_view>

namespace stance::detail {

/// 2^64 divided by the golden ratio: multiplying by it spreads nearby keys over the high bits.
inline constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15U;

/// FNV-1a. The result is the same on every compiler and byte order.
constexpr std::uint64_t hash_text(std::string_view text) noexcept {
    std::uint64_t hash = 0xCBF29CE484222325U;
    for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001B3U;
    return hash;
}

/// Folds `value` into `hash`. The order of folding matters.
constexpr std::uint64_t hash_combine(std::uint64_t hash, std::uint64_t value) noexcept {
    hash = (hash ^ (hash >> 29U) ^ value) * golden_ratio;
    return hash ^ (hash >> 32U);
}

}  // namespace stance::detail
