// The agents of a block that have left their groups to finish this update alone.
#pragma once

#include <stance/detail/crowd/block.hpp>

namespace stance::detail {

/// Whatever takes an agent out of the batches does it through here, so the order between agents does not depend on how
/// its update was then carried out.
template <bool one_lane>
class Absentees {
public:
    /// `list` has room for all of a block's slots.
    STANCE_INLINE Absentees(const Block& block, Slot* list) noexcept : block_{block}, first_{list}, end_{list} {}

    [[nodiscard]] STANCE_INLINE std::size_t size() const noexcept { return static_cast<std::size_t>(end_ - first_); }

    /// The last member of each of its groups takes its place there.
    STANCE_INLINE void add(Slot slot) noexcept {
        STANCE_ASSERT(size() < block_.layout->block_size());
        block_.unlist<one_lane>(slot);
        *end_++ = slot;
    }

    /// Likewise for one that is known to be in this group, and in no other.
    STANCE_INLINE void add(Slot slot, Group& group) noexcept {
        STANCE_ASSERT(one_lane && &group == block_.group_of(block_.leaves[slot]));
        block_.groups.remove(group, 0, slot);
        *end_++ = slot;
    }

    /// They join the groups of the leaves that they are in now, in the order in which they left.
    STANCE_INLINE void bring_back() const noexcept {
        const Block block = block_;
        for (const Slot slot : Slice<const Slot>{first_, end_}) block.list<one_lane>(slot);
    }

private:
    const Block& block_;
    Slot* first_;
    Slot* end_;
};

}  // namespace stance::detail
