// Hints to the processor's cache. They change no result, and do nothing where the compiler has no way to give them.
#pragma once

#include <cstddef>
#include <cstdint>

#include <stance/detail/base/config.hpp>

namespace stance::detail {

inline constexpr std::size_t cache_line = 64;

/// Asks for a line in the second-level cache, so as not to push what is in use out of the first.
STANCE_INLINE void prefetch([[maybe_unused]] const void* address) noexcept {
#if defined(__GNUC__)
    __builtin_prefetch(address, 0, 2);
    __asm__ volatile("");  // or GCC drops calls to a function that only prefetches, as having no effect
#endif
}

/// Fetches consecutive lines from inside other loops, a few at a time, since a processor drops hints that come in a
/// burst. It may run past the end of what is wanted, which a hint is allowed to do.
struct Prefetcher {
    std::uintptr_t next = 0;
    std::uintptr_t step = 0;

    /// How many lines to ask for in every four turns of a loop over elements of this size. That is enough if each large
    /// element takes part in three loops, and leaves a small one room for what lies beside it.
    static constexpr std::size_t pace(std::size_t size) noexcept {
        constexpr std::size_t least = 3;
        constexpr std::size_t most = 8;
        const std::size_t wanted = (4 * (size + 8) + 3 * cache_line - 1) / (3 * cache_line);
        return wanted < least ? least : wanted < most ? wanted : most;
    }

    template <std::size_t size, std::size_t turns>
    STANCE_INLINE void fetch() noexcept {
        constexpr std::size_t lines = (pace(size) * turns + 3) / 4;
        STANCE_UNROLL(8)
        for (std::size_t line = 0; line < lines; ++line) {
            prefetch(reinterpret_cast<const void*>(next + line * cache_line));  // NOLINT(performance-no-int-to-ptr)
        }
        next += step * turns;
    }
};

}  // namespace stance::detail
