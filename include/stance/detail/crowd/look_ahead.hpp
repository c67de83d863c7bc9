// Fetches the memory that an update of a crowd is about to need, since no processor could predict it. None of this
// changes a result.
#pragma once

#include <cstddef>
#include <cstdint>

#include <stance/detail/base/prefetch.hpp>
#include <stance/detail/crowd/store.hpp>
#include <stance/detail/machine/context.hpp>

namespace stance::detail {

class LookAhead {
public:
    /// It looks at no block from `last_block` on, since another thread may have those.
    LookAhead(const CrowdStore& store, Contexts contexts, std::size_t last_block) noexcept
        : store_{store}, contexts_{contexts}, last_block_{last_block} {}

    /// What brings in the next block's contexts while this one's loops run, if those take as many `turns` as the
    /// last block's did. If they are too few, most of the contexts will not be needed, and it stands still.
    [[nodiscard]] Prefetcher aim_past(std::size_t index, std::size_t turns) const noexcept {
        const auto address = [&](std::size_t block) {
            return reinterpret_cast<std::uintptr_t>(contexts_.at(store_.first_of(block)));
        };
        if (index + 1 == last_block_ || turns * Prefetcher::pace(contexts_.stride) == 0) return {address(index), 0};
        const std::size_t step =
            store_.size_of(index + 1) * contexts_.stride / (turns * Prefetcher::pace(contexts_.stride)) + 1;
        return {address(index + 1), step > 2 * cache_line ? 0 : step < cache_line ? step : cache_line};
    }

    /// Waking an agent of an otherwise idle block is four cache misses, each of which tells where the next is. So
    /// the four overlap with those of other blocks, each a little further ahead than the one that it leads to.
    STANCE_INLINE void fetch_sleepers_past(std::size_t index) const noexcept {
        fetch_sleepers<0>(index + 12);
        fetch_sleepers<1>(index + 9);
        fetch_sleepers<2>(index + 6);
        fetch_sleepers<3>(index + 3);
    }

private:
    template <int depth>
    STANCE_INLINE void fetch_sleepers(std::size_t index) const noexcept {
        if (index >= last_block_ || store_.next_pass(index) == 0 || store_.next_pass(index) > store_.now) return;
        const Block block = store_.block(index);
        if constexpr (depth == 0) {
            if (block.groups.count != 0) prefetch(block.groups.groups);
        }
        block.alarms.look_ahead<depth>(store_.now, [&](Seat seat) {
            const Slot slot = store_.slot_of(seat);
            prefetch(&block.leaves[seat]);
            prefetch(contexts_.at(store_.first_of(index) + slot));
            if (block.layout->stride != 0) prefetch(block.storage(slot));
        });
    }

    const CrowdStore& store_;
    Contexts contexts_;
    std::size_t last_block_;
};

}  // namespace stance::detail
