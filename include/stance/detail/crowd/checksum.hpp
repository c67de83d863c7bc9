// A shortcut for a crowd's checksum: where its agents are only states and timers, their seats and cells say all that a
// save would, and can be summed where they lie.
#pragma once

#include <cstddef>
#include <cstdint>

#include <stance/detail/archive/word_sum.hpp>
#include <stance/detail/crowd/store.hpp>
#include <stance/detail/fast/jump_maker.hpp>

namespace stance::detail {

inline bool can_sum_in_place(const CrowdStore& store) noexcept {
    const ChartData& chart = *store.chart();
    return !chart.uses(~features_in_shortcuts) && chart.draft.objects.empty() && chart.history_owners.empty() &&
           store.layout().lanes == chart.lanes;
}

/// The times of one lane of a running agent, folded into a word. The factor is odd, so a change in any one shows.
STANCE_INLINE std::uint64_t fold_times(const Machine& machine, Range cells, std::uint32_t lane) noexcept {
    const auto word = [](Ticks time) { return static_cast<std::uint64_t>(time); };
    std::uint64_t folded = lane == 0 ? word(machine.entry_time(0)) * golden_ratio + word(machine.entered) : 0;
    for (std::uint32_t at = cells.first; at != cells.last; ++at)
        folded = folded * golden_ratio + word(machine.cell(at));
    return folded;
}

template <bool compact>
void sum_lane(const CrowdStore& store, std::size_t index, std::uint32_t lane, WordSum& total) noexcept {
    const Block block = store.block(index);
    const CrowdLayout::Filing* const filings = block.layout->filings.begin();
    const StateIndex* const leaves = block.leaves + block.seat(lane, 0);
    // With no groups there are no places. This then points at the leaves, and what it reads is multiplied by 0.
    const Slot* const places = block.groups.places_in(lane);
    Machine machine;
    machine.chart = store.chart();
    machine.flags = Machine::has_storage;
    WordSum sum = total;
    for (Slot slot = 0, size = static_cast<Slot>(store.size_of(index)); slot < size; ++slot) {
        const StateIndex leaf = leaves[slot];
        const std::uint64_t place = places[slot] * std::uint64_t{filings[leaf].group != no_group};
        std::uint64_t times = 0;
        if constexpr (compact) {
            times = static_cast<std::uint64_t>(block.alarms.at(slot)) * std::uint64_t{leaf != 0};
        } else if (leaf != 0) {
            block.unpack<false>(slot, leaf, machine);
            times = fold_times(machine, filings[leaf].cells, lane);
        }
        sum.add(times * golden_ratio + (place << 16U) + leaf);
    }
    total = sum;
}

/// @pre `can_sum_in_place(store)`
STANCE_NOINLINE std::uint64_t sum_in_place(const CrowdStore& store) noexcept {
    WordSum sum;
    sum.add(static_cast<std::uint64_t>(store.now));
    sum.add(store.size());
    for (std::size_t index = 0; index < store.block_count(); ++index) {
        for (std::uint32_t lane = 0; lane < store.layout().lanes; ++lane) {
            store.layout().stride == 0 ? sum_lane<true>(store, index, lane, sum)
                                       : sum_lane<false>(store, index, lane, sum);
        }
    }
    return sum.value;
}

}  // namespace stance::detail
