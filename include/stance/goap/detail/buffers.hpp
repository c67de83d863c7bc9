// Helpers for vectors that are used as bit sets or as scratch memory.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include <stance/detail/base/owners.hpp>

namespace stance::detail::planning {

using Word = std::uint64_t;
inline constexpr std::size_t word_bits = 64;

constexpr std::size_t words_for(std::size_t bits) noexcept { return (bits + word_bits - 1) / word_bits; }
constexpr Word bit_in_word(std::size_t bit) noexcept { return Word{1} << (bit % word_bits); }
constexpr void set_bit(Word* words, std::size_t bit) noexcept { words[bit / word_bits] |= bit_in_word(bit); }
constexpr bool has_bit(const Word* words, std::size_t bit) noexcept {
    return (words[bit / word_bits] & bit_in_word(bit)) != 0;
}

/// The place in a set of the lowest bit of `word`, which is the set's word number `at`.
constexpr std::size_t lowest_bit(std::size_t at, Word word) noexcept {
    return at * word_bits + static_cast<std::size_t>(std::countr_zero(word));
}

constexpr bool overlap(const Word* a, const Word* b, std::size_t words) noexcept {
    Word shared = a[0] & b[0];
    for (std::size_t at = 1; at < words; ++at) shared |= a[at] & b[at];
    return shared != 0;
}

/// After this, `extra` insertions cannot fail.
template <class T>
void make_room(Vector<T>& items, std::size_t extra = 1) {
    if (items.capacity() - items.size() < extra) items.reserve(items.size() * 2 + extra);
}

/// Makes the first `size` items usable, whatever they hold.
template <class T>
T* at_least(Vector<T>& items, std::size_t size) {
    if (items.size() < size) items.resize(size + size / 2);
    return items.data();
}

}  // namespace stance::detail::planning
