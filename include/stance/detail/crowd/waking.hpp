// The first phase of a block's update: those whose alarm has rung.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <stance/detail/crowd/absentees.hpp>
#include <stance/detail/crowd/pass.hpp>
#include <stance/detail/fast/follow_timers.hpp>

namespace stance::detail {

/// Copies a list of slots so that those with one leaf lie together, which keeps their updates' branches predictable.
/// It is a counting sort, in which leaves that are far apart may share a bucket.
STANCE_INLINE void sort_by_leaf(Slice<const Slot> agents, const StateIndex* leaves, Slot* sorted) noexcept {
    constexpr std::uint32_t bucket_count = 64;
    Slot places[bucket_count] = {};
    std::uint64_t used = 0;
    for (const Slot slot : agents) {
        used |= std::uint64_t{1} << (leaves[slot] % bucket_count);
        ++places[leaves[slot] % bucket_count];
    }
    for (Slot total = 0; used != 0; used &= used - 1) {
        total = static_cast<Slot>(total + std::exchange(places[std::countr_zero(used)], total));
    }
    for (const Slot slot : agents) sorted[places[leaves[slot] % bucket_count]++] = slot;
}

/// Gives each agent that is due its whole update. `due` and `sorted` have room for a block's slots, and `sorted` is the
/// absentees' own list.
template <bool one_lane>
STANCE_NOINLINE void wake_agents(CrowdPass& pass, Absentees<one_lane>& absentees, Ticks frame, Slot* due,
                                 Slot* sorted) {
    const Block block = pass.block();
    const Ticks now = pass.store.now;
    const Slice<const Slot> rung{due, block.alarms.take_due(now, block.layout->block_size(), due)};
    if (rung.size() == 0) return;
    STANCE_ASSERT(absentees.all().size() == 0);
    std::byte* const contexts = pass.contexts.at(pass.first_agent);
    const std::size_t stride = pass.contexts.stride;
    sort_by_leaf(rung, block.leaves, sorted);
    const bool is_ordinary = pass.is_ordinary();
    const auto prefetch_agent = [&](Slot each_slot) STANCE_INLINE_LAMBDA {
        prefetch(contexts + each_slot * stride);
        block.prefetch_agent(each_slot);
    };
    constexpr std::size_t lead = 4;
    for (std::size_t at = 0; at < lead && at < rung.size(); ++at) prefetch_agent(sorted[at]);
    for (std::size_t at = 0; at < rung.size(); ++at) {
        if (at + lead < rung.size()) prefetch_agent(sorted[at + lead]);
        const Slot slot = sorted[at];
        void* const context = contexts + slot * stride;
        absentees.add(block, slot);
        if (is_ordinary) [[likely]] {
            pass.take_up(block, slot, block.leaves[slot], now);
            follow_deadline<one_lane>({pass.call, pass.machine, context, now - frame, now});
        } else {
            pass.take_up(slot);
            finish_update(pass.call, context, {.stage = Stage::pauses, .since = now - frame, .end = now});
        }
        pass.put_down<one_lane>(block, slot, now);
    }
}

}  // namespace stance::detail
