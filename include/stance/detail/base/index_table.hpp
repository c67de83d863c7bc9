#pragma once

#include <cstdint>

#include <stance/detail/base/array.hpp>
#include <stance/detail/base/hash.hpp>

namespace stance::detail {

/// Maps a pair of numbers to an index. It cannot be iterated, so nothing can depend on its order.
class IndexTable {
public:
    /// Empties the table and makes room for `count` keys. Call it before anything else.
    STANCE_COLD void reset(std::uint32_t count) {
        std::uint32_t capacity = 4;
        for (shift_ = 62; capacity < count * 2; capacity *= 2) --shift_;
        entries_.truncate(0);
        entries_.add(Entry{}, capacity);
    }

    /// @return the key's index, or `none`.
    [[nodiscard]] STANCE_INLINE std::uint32_t find(std::uint64_t group, std::uint64_t member) const noexcept {
        return entries_[locate(group, member)].index;
    }

    /// The key's index for writing: `none` if the key is new.
    STANCE_COLD std::uint32_t& at(std::uint64_t group, std::uint64_t member) noexcept {
        Entry& entry = entries_[locate(group, member)];
        entry.group = group;
        entry.member = member;
        return entry.index;
    }

private:
    struct Entry {
        std::uint64_t group = 0;
        std::uint64_t member = 0;
        std::uint32_t index = none;
    };

    // Consecutive members of one group, such as an enum's values, land far apart and are found at the first try.
    [[nodiscard]] STANCE_INLINE std::size_t locate(std::uint64_t group, std::uint64_t member) const noexcept {
        auto at = static_cast<std::uint32_t>(((hash_combine(0, group) + member) * golden_ratio) >> shift_);
        for (;; at = (at + 1) & (entries_.size() - 1)) {
            const Entry& entry = entries_[at];
            if ((entry.member == member && entry.group == group) || entry.index == none) [[likely]]
                return at;
        }
    }

    Array<Entry> entries_;
    unsigned shift_ = 0;
};

}  // namespace stance::detail
