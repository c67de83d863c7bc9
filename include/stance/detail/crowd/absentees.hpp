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
    STANCE_INLINE explicit Absentees(Slot* list) noexcept : first_{list}, end_{list} {}

    /// In the order in which they left.
    [[nodiscard]] STANCE_INLINE Slice<const Slot> all() const noexcept { return {first_, end_}; }

    /// The last member of each of its groups takes its place there.
    STANCE_INLINE void add(const Block& block, Slot slot) noexcept {
        STANCE_ASSERT(all().size() < block.layout->block_size());
        block.unlist<one_lane>(slot);
        *end_++ = slot;
    }

    /// Likewise for the one at this place in a group.
    STANCE_INLINE void add(const Block& block, Group& group, const Slot* member) noexcept {
        if (!one_lane) return add(block, *member);
        STANCE_ASSERT(&group == block.group_of(block.leaves[*member]));
        *end_++ = *member;
        block.groups.remove_at(group, 0, static_cast<std::size_t>(member - block.groups.members(group)));
    }

    /// They join the groups of the leaves that they are in now.
    STANCE_INLINE void bring_back(const Block& block) const noexcept {
        for (const Slot slot : all()) block.list<one_lane>(slot);
    }

private:
    Slot* first_;
    Slot* end_;
};

}  // namespace stance::detail
