// Hints to the processor's cache. They change no result, and do nothing where the compiler has no way to give them.
#pragma once

#include <cstddef>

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

/// Fetches a range of memory a few lines at a time, between other work.
class Prefetcher {
public:
    Prefetcher() = default;
    Prefetcher(const void* first, const void* last) noexcept
        : next_{static_cast<const std::byte*>(first)}, last_{static_cast<const std::byte*>(last)} {}

    template <std::size_t lines>
    STANCE_INLINE void fetch() noexcept {
        if (static_cast<std::size_t>(last_ - next_) < lines * cache_line) return;
        STANCE_UNROLL(16)
        for (std::size_t line = 0; line < lines; ++line) prefetch(next_ + line * cache_line);
        next_ += lines * cache_line;
    }

private:
    const std::byte* next_ = nullptr;
    const std::byte* last_ = nullptr;
};

}  // namespace stance::detail
