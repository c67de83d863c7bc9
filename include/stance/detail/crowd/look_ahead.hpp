// Fetches the memory that a pass over a crowd is about to need, since no processor could predict it. None of this
// changes a result.
#pragma once

#include <cstddef>

#include <stance/detail/base/prefetch.hpp>
#include <stance/detail/crowd/store.hpp>
#include <stance/detail/machine/context.hpp>

namespace stance::detail {

class LookAhead {
public:
    LookAhead() = default;
    /// It looks at no block from `last_block` on, since another thread may have those.
    LookAhead(CrowdStore& store, Contexts contexts, std::size_t last_block) noexcept
        : store_{&store}, contexts_{contexts}, last_block_{last_block} {}

    /// While a busy block runs, `fetch_some` brings in the next and its contexts, if most lines will be needed.
    void aim_past_busy_block(std::size_t index) noexcept {
        const std::size_t touched = store_->block(index).roster.members() * cache_line;
        next_block_ = next_contexts_ = {};
        if (++index == last_block_) return;
        const std::size_t first = index * block_size;
        const std::size_t last = first + block_size < contexts_.count ? first + block_size : contexts_.count;
        if (touched >= block_size * contexts_.stride) next_contexts_ = {contexts_.at(first), contexts_.at(last)};
        if (touched >= sizeof(CrowdBlock)) next_block_ = {&store_->block(index), &store_->block(index) + 1};
    }

    STANCE_INLINE void fetch_some() noexcept {
        next_contexts_.fetch<12>();
        next_block_.fetch<8>();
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
        if (index >= last_block_ || store_->next_pass(index) == 0 || store_->next_pass(index) > store_->now) return;
        const CrowdBlock& block = store_->block(index);
        if constexpr (depth == 0) prefetch(&block.roster);
        block.alarms.look_ahead<depth>(store_->now, [&](Slot slot) {
            prefetch(&block.leaves[slot]);
            prefetch(contexts_.at(index * block_size + slot));
            if (block.extras != nullptr) prefetch(block.extras + slot * store_->stride());
        });
    }

    CrowdStore* store_ = nullptr;
    Contexts contexts_;
    std::size_t last_block_ = 0;
    Prefetcher next_block_;
    Prefetcher next_contexts_;
};

}  // namespace stance::detail
