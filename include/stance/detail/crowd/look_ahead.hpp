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

    /// Sets the loops of a block to fetch the next: its groups and leaves, its contexts, and perhaps its times and
    /// storages. The pace is such that the fetching ends a little before they do, if they take as many turns as the
    /// last block's did.
    void aim_past(std::size_t index, Prefetcher& ahead) noexcept {
        const std::size_t fetches = std::exchange(turns_, 0);
        const auto address = [](const void* place) { return reinterpret_cast<std::uintptr_t>(place); };
        stretch_ = stretches_ + stretch_count;
        ahead = {address(this), 0};
        if (++index == last_block_) return;
        const Block block = store_->block(index);
        const std::uint32_t size = store_->size_of(index);
        const std::size_t fastest = Prefetcher::pace(contexts_.stride) * cache_line / 4;

        // Not what would push itself out of the cache, nor what would mostly go unused.
        std::uintptr_t end = address(&block.alarms.at(0));
        const std::byte* const storages = block.storage(0);
        for (const std::byte* const part_end :
             {storages, storages + (store_->layout().stride == sizeof(Ticks) ? 0 : size * store_->layout().stride)}) {
            if (address(part_end) - end > absentees_ * bytes_per_miss || address(part_end) - end > most_bytes) break;
            end = address(part_end);
        }
        const std::uintptr_t contexts = address(contexts_.at(store_->first_of(index)));
        const std::size_t bytes = size * contexts_.stride;
        const bool contexts_too = bytes <= most_bytes && (bytes <= 2 * fetches * fastest || fetches == 0);
        stretches_[0] = {address(block.groups.groups), end};
        stretches_[1] = {contexts, contexts + (contexts_too ? bytes : 0)};

        const std::size_t all = bytes + end - stretches_[0].first;
        const std::size_t wanted = fetches == 0 ? fastest : all / fetches * 9 / 8 + 1;
        stretch_ = stretches_;
        ahead = {stretch_->first, wanted < fastest ? wanted : fastest};
    }

    /// So many agents of the last block had an update of their own.
    void note_absentees(std::size_t count) noexcept { absentees_ = count; }

    /// Before a loop of so many turns, goes on to the next stretch if one is done.
    STANCE_INLINE void steer(Prefetcher& ahead, std::size_t turns) noexcept {
        turns_ += turns;
        while (ahead.next >= stretch_->last) [[unlikely]] {
                ahead.next = (++stretch_)->first;
                if (stretch_ == stretches_ + stretch_count) ahead = {reinterpret_cast<std::uintptr_t>(this), 0};
            }
    }

    static constexpr std::size_t wave = 32;

    /// Waking an agent of an otherwise idle block is four cache misses, each of which tells where the next is. So this
    /// goes down the alarms of a `wave` of blocks together, a level at a time, and their misses overlap.
    STANCE_NOINLINE void fetch_sleepers(std::size_t first) const noexcept {
        Node nodes[2][most_nodes + Alarms::fan_out];
        Node* end = nodes[0];
        const CrowdLayout& layout = store_->layout();
        for (std::size_t index = first; index != first + wave && index != last_block_; ++index) {
            const bool wakes = store_->next_pass(index) != 0 && store_->next_pass(index) <= store_->now;
            for (Node page = 0; page < layout.block_size() / Alarms::page_size && end < nodes[0] + most_nodes; ++page) {
                *end = static_cast<Node>((index - first) << 16U) + page;
                end += wakes ? 1 : 0;
            }
        }
        end = descend<0>(first, {nodes[0], end}, nodes[1]);
        end = descend<1>(first, {nodes[1], end}, nodes[0]);
        end = descend<2>(first, {nodes[0], end}, nodes[1]);
        for (const Node node : Slice<Node>{nodes[1], end}) {
            const std::size_t index = first + (node >> 16U);
            const Block block = store_->block(index);
            const Slot slot = store_->slot_of(node);
            prefetch(block.leaves + slot);
            prefetch(block.entry_times + slot);
            prefetch(contexts_.at(store_->first_of(index) + slot));
            if (layout.stride != sizeof(Ticks)) prefetch(block.storage(slot));
            if (layout.group_count != 0) prefetch(block.groups.groups);
        }
    }

private:
    using Node = std::uint32_t;  // a block of the wave in the upper half, and a node of its alarms in the lower
    static constexpr std::size_t most_nodes = 256;

    /// Lists the children that are due, as far as there is room. @return the end of the list.
    template <int depth>
    STANCE_INLINE Node* descend(std::size_t first, Slice<const Node> nodes, Node* list) const noexcept {
        const auto children = [&](Node each_node) {
            return store_->block(first + (each_node >> 16U)).alarms.children<depth>(each_node & 0xFFFFU);
        };
        for (const Node node : nodes) prefetch(children(node));
        const Node* const full = list + most_nodes;
        for (const Node* node = nodes.first; node != nodes.last && list < full; ++node) {
            const Node first_child = (*node & ~0xFFFFU) + (*node & 0xFFFFU) * Alarms::fan_out;
            Alarms::list_due(children(*node), first_child, store_->now, list);
        }
        return list;
    }

    static constexpr std::size_t most_bytes = std::size_t{512} * 1024;
    static constexpr std::size_t bytes_per_miss = 32 * cache_line;  // fetched in order, they cost as much as one miss

    struct ByteRange {
        std::uintptr_t first;
        std::uintptr_t last;
    };

    const CrowdStore* store_ = nullptr;
    Contexts contexts_;
    std::size_t last_block_ = 0;
    static constexpr std::size_t stretch_count = 2;
    ByteRange stretches_[stretch_count + 1] = {{}, {}, {0, ~std::uintptr_t{0}}};  // the last never ends
    const ByteRange* stretch_ = nullptr;
    std::size_t turns_ = 0;
    std::size_t absentees_ = 0;
};

}  // namespace stance::detail
