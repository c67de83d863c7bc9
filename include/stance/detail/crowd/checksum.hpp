// The checksum of a crowd whose agents are only states and timers. Their leaves and cells say all that a save would,
// and are summed where they lie.
#pragma once

#include <cstddef>
#include <cstdint>

#include <stance/detail/archive/word_sum.hpp>
#include <stance/detail/crowd/store.hpp>

namespace stance::detail {

/// This decides a checksum's value, so it asks only what the chart declares. Objects and histories lie outside the
/// cells, and an event that is too old to matter stays in them.
inline bool can_sum_in_place(const ChartData& chart) noexcept {
    return chart.draft.objects.empty() && chart.history_owners.empty() && chart.kept_events.empty();
}

/// The cells of the states that are active in one lane, folded into a word. The factor is odd, so a change in any
/// shows.
STANCE_INLINE std::uint64_t fold_cells(const Machine& machine, const StateNode& leaf, std::uint64_t folded) noexcept {
    const std::uint32_t first = leaf.lane == 0 ? 0 : machine.chart->states[leaf.lane_top].first_cell;
    for (std::uint32_t at = first; at != leaf.first_cell + leaf.cells; ++at) {
        folded = folded * golden_ratio + static_cast<std::uint64_t>(machine.cell(at));
    }
    return folded;
}

inline void sum_block(const CrowdStore& store, std::size_t index, WordSum& total) noexcept {
    const Block block = store.block(index);
    const ChartData& chart = *store.chart();
    const StateGroups groups = block.groups;
    const std::uint64_t* const ids = store.ids.all().data() + store.first_of(index);
    Machine machine = store.blank_machine();
    WordSum sum = total;
    for (Slot slot = 0, size = static_cast<Slot>(store.size_of(index)); slot < size; ++slot) {
        block.unpack(slot, block.leaves[slot], machine);
        std::uint64_t folded =
            ids[slot] * golden_ratio + (machine.leaf == 0 ? 0 : static_cast<std::uint64_t>(machine.entered));
        for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
            const StateNode& node = chart.states[leaf];
            const std::uint64_t place =
                block.layout->groups[leaf] >= finished_group ? 0 : groups.places_in(node.lane)[slot];
            folded = fold_cells(machine, node, folded * golden_ratio + (place << 16U) + leaf);
        }
        sum.add(folded);
    }
    total = sum;
}

/// @pre `can_sum_in_place`
STANCE_NOINLINE std::uint64_t sum_in_place(const CrowdStore& store) noexcept {
    WordSum sum;
    sum.add(static_cast<std::uint64_t>(store.now));
    sum.add(store.size());
    for (std::size_t index = 0; index < store.block_count(); ++index) sum_block(store, index, sum);
    for (std::size_t unused = store.size(); unused < store.ids.all().size(); ++unused) sum.add(store.ids.all()[unused]);
    return sum.value;
}

}  // namespace stance::detail
