// Fetches the memory that an update of a crowd is about to need, since no processor could predict it. None of this
// changes a result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <stance/detail/base/prefetch.hpp>
#include <stance/detail/crowd/store.hpp>
#include <stance/detail/machine/context.hpp>

namespace stance::detail {

class LookAhead {
public:
    /// It looks at no block from `last_block` on, since another thread may have those.
    void begin(const CrowdStore& store, Contexts contexts, std::size_t last_block) noexcept {
        store_ = &store;
        contexts_ = contexts;
        last_block_ = last_block;
    }

    /// Sets the loops of a block to fetch the next: its groups and leaves, and its contexts. The pace is such that the
    /// fetching ends a little before they do, if they take as many turns as the last block's did.
    void aim_past(std::size_t index, Prefetcher& ahead) noexcept {
        const std::size_t fetches = std::exchange(turns_, 0);
        const auto address = [](const void* place) { return reinterpret_cast<std::uintptr_t>(place); };
        stretch_ = stretches_ + stretch_count;
        ahead = {address(this), 0};
        if (++index == last_block_) return;
        const Block block = store_->block(index);
        const std::size_t first = store_->first_of(index);
        const std::size_t bytes = store_->size_of(index) * contexts_.stride;
        stretches_[0] = {address(block.groups.groups), address(&block.alarms.at(0))};
        const std::size_t fastest = Prefetcher::pace(contexts_.stride) * cache_line / 4;
        const std::size_t wanted =
            fetches == 0 ? fastest : (bytes + stretches_[0].last - stretches_[0].first) / fetches * 9 / 8 + 1;
        const bool contexts_too = bytes <= 2 * fetches * fastest || fetches == 0;  // or most would not be needed
        stretches_[1] = {address(contexts_.at(first)), address(contexts_.at(first)) + (contexts_too ? bytes : 0)};
        stretch_ = stretches_;
        ahead = {stretch_->first, wanted < fastest ? wanted : fastest};
    }

    /// Before a loop of so many turns, goes on to the next stretch if one is done.
    STANCE_INLINE void steer(Prefetcher& ahead, std::size_t turns) noexcept {
        turns_ += turns;
        while (ahead.next >= stretch_->last) [[unlikely]] {
                ahead.next = (++stretch_)->first;
                if (stretch_ == stretches_ + stretch_count) ahead = {reinterpret_cast<std::uintptr_t>(this), 0};
            }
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
        const Block block = store_->block(index);
        if constexpr (depth == 0) {
            if (block.groups.count != 0) prefetch(block.groups.groups);
        }
        block.alarms.look_ahead<depth>(store_->now, [&](Seat seat) {
            const Slot slot = store_->slot_of(seat);
            prefetch(&block.leaves[seat]);
            prefetch(contexts_.at(store_->first_of(index) + slot));
            if (block.layout->stride != 0) prefetch(block.storage(slot));
        });
    }

    struct Stretch {
        std::uintptr_t first;
        std::uintptr_t last;
    };

    const CrowdStore* store_ = nullptr;
    Contexts contexts_;
    std::size_t last_block_ = 0;
    static constexpr std::size_t stretch_count = 2;
    Stretch stretches_[stretch_count + 1] = {{}, {}, {0, ~std::uintptr_t{0}}};  // the last never ends
    const Stretch* stretch_ = nullptr;
    std::size_t turns_ = 0;
};

}  // namespace stance::detail
