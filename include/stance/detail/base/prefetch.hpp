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

/// Fetches memory at a steady pace from inside other loops. It may run past the end, which a hint is allowed to do.
struct Prefetcher {
    std::uintptr_t next = 0;
    std::uintptr_t step = 0;

    /// How many times each turn of a loop fetches, given the size of the elements that are wanted.
    static constexpr std::size_t pace(std::size_t size) noexcept {
        constexpr std::size_t most = 8;
        const std::size_t wanted = (size + 2 * cache_line - 1) / (2 * cache_line);
        return size <= cache_line ? 0 : wanted < most ? wanted : most;
    }

    template <std::size_t size>
    STANCE_INLINE void fetch() noexcept {
        constexpr std::size_t turns = pace(size);
        STANCE_UNROLL(8)
        for (std::size_t turn = 0; turn < turns; ++turn, next += step) {
            prefetch(reinterpret_cast<const void*>(next));  // NOLINT(performance-no-int-to-ptr)
        }
    }
};

}  // namespace stance::detail
