// Time is counted in whole ticks, so that timers are exact however long a game has run.
#pragma once

#include <cstdint>

#include <stance/detail/base/bit_cast.hpp>
#include <stance/detail/base/config.hpp>

namespace stance::detail {

using Ticks = std::int64_t;

/// Divisible by every common frame rate.
inline constexpr double ticks_per_second = 705'600'000.0;

/// One microsecond: see `slack_of`.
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
STANCE_INLINE constexpr Ticks later(Ticks a, Ticks b) noexcept { return a < b ? b : a; }

/// It is 0 for what has not started yet.
STANCE_INLINE constexpr Ticks span_between(Ticks start, Ticks now) noexcept {
    return later(earlier(now - start, longest_span), 0);
}

/// How far rounding may have moved a delay from the sum of the frames that make it up. A timer whose deadline is this
/// near to a moment is due at that moment. It grows by a millionth of the delay, and stays below a frame at 1,000 Hz.
STANCE_INLINE constexpr Ticks slack_of(Ticks delay) noexcept { return slack + earlier(delay >> 20U, 900 * slack); }

/// The least time that counts as having reached a delay.
STANCE_INLINE constexpr Ticks threshold_of(Ticks delay) noexcept {
    return delay > longest_span ? clock_limit : delay - slack_of(delay);
}

/// The time that a `float` stands for. A frame at any common rate is a whole number of hundreds of ticks, so if such a
/// time rounds to this `float`, it is the one that was meant.
STANCE_INLINE constexpr double widen(float seconds) noexcept {
    constexpr double hundreds_per_second = ticks_per_second / 100;
    const double given = static_cast<double>(seconds);
    // A mask and not a branch, so that the compiler can move all this out of a loop over many machines.
    const std::uint64_t mask = std::uint64_t{0} - std::uint64_t{is_ordinary(given)};
    const auto bounded = bits_as<double>(bits_as<std::uint64_t>(given) & mask);
    const Ticks hundreds = (static_cast<Ticks>(bounded * (2 * hundreds_per_second)) + 1) >> 1U;
    const double meant = static_cast<double>(hundreds) / hundreds_per_second;
    return bits_as<std::uint32_t>(static_cast<float>(meant)) == bits_as<std::uint32_t>(seconds) ? meant : given;
}

}  // namespace stance::detail
