#pragma once

#include <cstdint>

#include <stance/detail/base/config.hpp>

#if !defined(__clang__)
#include <bit>
#endif

namespace stance::detail {

/// Those of a positive `double`.
inline constexpr std::uint64_t infinity_bits = 0x7FF0000000000000U;

/// `std::bit_cast`, which Emscripten's and other copies of libc++ 13 lack.
template <class To, class From>
STANCE_INLINE constexpr To bits_as(const From& from) noexcept {
#if defined(__clang__)
    return __builtin_bit_cast(To, from);
#else
    return std::bit_cast<To>(from);
#endif
}

}  // namespace stance::detail
