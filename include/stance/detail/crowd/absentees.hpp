// The agents of a block that have left their groups to finish this update alone.
#pragma once

#include <stance/detail/crowd/block.hpp>

namespace stance::detail {

/// Whatever takes an agent out of the batches does it through here, so the order between agents does not depend on how
/// its update was then carried out.
class Absentees {
public:
    /// `list` has room for all of a block's slots.
    STANCE_INLINE Absentees(const Block& block, Slot* list) noexcept : block_{block}, first_{list}, end_{list} {}

    [[nodiscard]] STANCE_INLINE std::size_t size() const noexcept { return static_cast<std::size_t>(end_ - first_); }

    /// The last member of each of its groups takes its place there.
    STANCE_INLINE void add(Slot slot) noexcept {
        STANCE_ASSERT(size() < block_.layout->block_size());
        block_.unlist(slot);
        *end_++ = slot;
    }

    /// They join the groups of the leaves that they are in now, in the order in which they left.
    STANCE_INLINE void bring_back() const noexcept {
        if (block_.layout->group_count == 0) return;
        for (const Slot slot : Slice<const Slot>{first_, end_}) block_.list(slot);
    }

private:
    Block block_;
    Slot* first_;
    Slot* end_;
};

}  // namespace stance::detail
