// Time is counted in whole ticks, so that timers are exact however long a game has run.
#pragma once

#include <cstdint>

#include <stance/detail/base/bit_cast.hpp>
#include <stance/detail/base/config.hpp>

namespace stance::detail {

using Ticks = std::int64_t;

/// Divisible by every common frame rate.
inline constexpr double ticks_per_second = 705'600'000.0;

/// A timer is due this early, one microsecond, which absorbs the rounding of a `float` frame time.
inline constexpr Ticks slack = 705;

/// About 103 years. Frames and times in a state saturate here.
inline constexpr Ticks longest_span = Ticks{1} << 61U;
inline constexpr double longest_seconds = static_cast<double>(longest_span) / ticks_per_second;

/// A delay that no time in a state reaches.
inline constexpr Ticks never = longest_span + 2 * slack;

/// A clock that gets here is wound back, long before it could overflow.
inline constexpr Ticks clock_limit = 2 * longest_span;

// These tests read the bits, because games are often built with -ffast-math, which assumes NaN away.
inline constexpr std::uint64_t minus_zero_bits = 0x8000000000000000U;

/// From zero up to the longest span.
STANCE_INLINE constexpr bool is_ordinary(double seconds) noexcept {
    constexpr auto limit = bits_as<std::uint64_t>(longest_seconds);
    return bits_as<std::uint64_t>(seconds) < limit;
}

constexpr bool is_negative_or_nan(double seconds) noexcept {
    const auto bits = bits_as<std::uint64_t>(seconds);
    return bits > infinity_bits && bits != minus_zero_bits;
}

constexpr bool is_frame_time(double seconds) noexcept {
    return !is_negative_or_nan(seconds) && bits_as<std::uint64_t>(seconds) != infinity_bits;
}

/// @pre `is_ordinary(seconds)`
STANCE_INLINE constexpr Ticks to_ticks(double seconds) noexcept {
    // Halving a doubled count rounds without an addition that a compiler could fuse on some targets only.
    return (static_cast<Ticks>(seconds * (2 * ticks_per_second)) + 1) >> 1U;
}

/// Negative and NaN give 0, and anything past the longest span gives `too_long`.
constexpr Ticks to_ticks_or(double seconds, Ticks too_long) noexcept {
    if (is_ordinary(seconds)) return to_ticks(seconds);
    return bits_as<std::uint64_t>(seconds) > infinity_bits ? 0 : too_long;
}

constexpr double to_seconds(Ticks ticks) noexcept { return static_cast<double>(ticks) / ticks_per_second; }

STANCE_INLINE constexpr Ticks earlier(Ticks a, Ticks b) noexcept { return a < b ? a : b; }

}  // namespace stance::detail
