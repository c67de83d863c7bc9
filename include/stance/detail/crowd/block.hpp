// One block of a crowd's agents at rest. Steps are taken on a `Machine`, so an agent that moves is unpacked into one
// and packed again, which copies little more than its first leaf and that leaf's entry time.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <stance/detail/crowd/layout.hpp>
#include <stance/detail/engine/timeline.hpp>

namespace stance::detail {

/// One lane of one agent of a block: the block's slots, counted again for each lane.
using Seat = std::uint32_t;

/// A view of one block's memory. Keep it in a local variable, where the compiler works out only what is used, and only
/// once. Where a function takes `one_lane`, setting it promises that the chart has no other.
struct Block {
    const CrowdLayout* layout;
    const GroupIndex* group_indices;  ///< the layout's `groups`
    StateGroups groups;
    Alarms alarms;
    StateIndex* leaves;  ///< for each seat: its deepest state, or 0 for an unused lane or a stopped agent
    Ticks* entry_times;
    std::byte* storages;
    std::size_t stride;

    STANCE_INLINE Block(const CrowdLayout& arrangement, std::byte* memory) noexcept
        : layout{&arrangement},
          group_indices{layout->groups.begin()},
          groups{part<Group>(memory), part<Slot>(memory + layout->members), part<Slot>(memory + layout->places),
                 layout->group_count, layout->block_shift},
          alarms{part<Ticks>(memory + layout->sections), part<Ticks>(memory + layout->rows),
                 part<Ticks>(memory + layout->alarms)},
          leaves{part<StateIndex>(memory + layout->leaves)},
          entry_times{part<Ticks>(memory + layout->entry_times)},
          storages{memory + layout->storages},
          stride{layout->stride} {}

    [[nodiscard]] STANCE_INLINE std::byte* storage(Slot slot) const noexcept {
        STANCE_ASSERT(slot < layout->block_size());
        return storages + slot * stride;
    }

    [[nodiscard]] STANCE_INLINE Seat seat(std::uint32_t lane, Slot slot) const noexcept {
        STANCE_ASSERT(lane < layout->lanes && slot < layout->block_size());
        return (lane << groups.block_shift) + slot;
    }

    /// Where the entry times lie of a state in which agents are.
    struct Column {
        const std::byte* first;
        std::size_t stride;
    };

    [[nodiscard]] STANCE_INLINE Column entry_times_of(const StateNode& node) const noexcept {
        if (node.inline_clock) return {part<std::byte>(entry_times), sizeof(Ticks)};
        return {storages + node.first_cell * sizeof(Ticks), stride};
    }

    /// The group of the agents in a leaf, or null if they need none.
    [[nodiscard]] STANCE_INLINE Group* group_of(StateIndex leaf) const noexcept {
        const GroupIndex group = group_indices[leaf];
        return group >= finished_group ? nullptr : groups.groups + group;
    }

    void clear() const noexcept {
        std::memset(groups.groups, 0, layout->storages);
        alarms.clear(layout->block_size());
        groups.clear(layout->list_capacity);
    }

    /// Points a machine, whose chart, clock and flags are set, at an agent. They then share its storage.
    STANCE_INLINE void unpack(Slot slot, StateIndex leaf, Machine& machine) const noexcept {
        STANCE_ASSERT(leaf == leaves[slot]);
        machine.leaf = leaf;
        machine.entered = entry_times[slot];
        machine.point_at(storage(slot));
    }

    /// Asks for what a step of this agent will touch, so that the misses overlap.
    STANCE_INLINE void prefetch_agent(Slot slot) const noexcept {
        prefetch(entry_times + slot);
        prefetch(&alarms.at(slot));
        prefetch(groups.places + slot);
        if (stride == sizeof(Ticks)) return;
        prefetch(storage(slot));
        prefetch(storage(slot) + stride - 1);
    }

    /// When an agent next needs a look, beyond what its groups give it.
    [[nodiscard]] STANCE_INLINE static Ticks alarm_of(const Machine& machine) noexcept {
        return machine.next_deadline != 0 ? machine.next_deadline : find_deadline(machine);
    }

    /// Stores a machine that was unpacked from this slot, and is on the crowd's clock. It leaves the groups alone.
    /// @return its alarm.
    template <bool one_lane = false>
    STANCE_INLINE Ticks pack(Slot slot, const Machine& machine) const noexcept {
        const Ticks alarm = alarm_of(machine);
        alarms.set(slot, alarm);
        entry_times[slot] = machine.entered;
        leaves[slot] = machine.leaf;
        for (StateIndex lane = 1; !one_lane && lane < layout->lanes; ++lane)
            leaves[seat(lane, slot)] = machine.deepest(lane);
        return alarm;
    }

    /// Adds an agent that is in no group to those of its leaves.
    template <bool one_lane = false>
    STANCE_INLINE void list(Slot slot) const noexcept {
        join(group_indices[leaves[slot]], 0, slot);
        for (std::uint32_t lane = 1; !one_lane && lane < layout->lanes; ++lane)
            join(group_indices[leaves[seat(lane, slot)]], lane, slot);
    }

    template <bool one_lane = false>
    STANCE_INLINE void unlist(Slot slot) const noexcept {
        for (std::uint32_t lane = 0; lane < (one_lane ? 1 : layout->lanes); ++lane) {
            if (Group* const group = group_of(leaves[seat(lane, slot)])) groups.remove(*group, lane, slot);
        }
    }

    /// Empties a slot.
    void vacate(Slot slot) const noexcept {
        unlist(slot);
        for (std::uint32_t lane = 0; lane < layout->lanes; ++lane) leaves[seat(lane, slot)] = 0;
        alarms.set(slot, clock_limit);
    }

    /// Packs an agent and moves it between groups, outside the block's update. @return when it next needs one.
    template <bool one_lane = false>
    STANCE_INLINE Ticks file(Slot slot, const Machine& machine) const noexcept {
        bool listed = false;
        const auto lanes = static_cast<StateIndex>(one_lane ? 1 : layout->lanes);
        for (StateIndex lane = 0; lane < lanes; ++lane) {
            const GroupIndex from = group_indices[leaves[seat(lane, slot)]];
            const GroupIndex to = group_indices[machine.deepest(lane)];
            listed = listed || to < finished_group;
            if (from == to) continue;
            if (from < finished_group) groups.remove(groups.groups[from], lane, slot);
            join(to, lane, slot);
        }
        const Ticks alarm = pack<one_lane>(slot, machine);
        return listed ? 0 : alarm;
    }

    // A bit for each slot says that its agent may have finished, and one for each word of those that it is not 0.

    STANCE_INLINE void note_finished(Slot slot) const noexcept {
        std::uint64_t* const summary = finished_bits();
        *summary |= std::uint64_t{1} << (slot / 64U);
        summary[1 + slot / 64] |= std::uint64_t{1} << (slot % 64U);
    }

    /// The last slot whose agent has finished, or `none`. It clears the bits that it finds to be stale.
    [[nodiscard]] std::uint32_t last_finished(const ChartData& chart) const noexcept {
        for (std::uint64_t* const summary = finished_bits(); *summary != 0;) {
            const auto word = static_cast<unsigned>(63 - std::countl_zero(*summary));
            for (std::uint64_t& bits = summary[1 + word]; bits != 0;) {
                const auto bit = static_cast<unsigned>(63 - std::countl_zero(bits));
                if (chart.states[leaves[word * 64 + bit]].top_final()) return word * 64 + bit;
                bits ^= std::uint64_t{1} << bit;
            }
            *summary ^= std::uint64_t{1} << word;
        }
        return none;
    }

private:
    template <class T>
    STANCE_INLINE static T* part(void* address) noexcept {
        return static_cast<T*>(address);
    }

    [[nodiscard]] std::uint64_t* finished_bits() const noexcept {
        return part<std::uint64_t>(part<std::byte>(groups.groups) + layout->finished);
    }

    STANCE_INLINE void join(GroupIndex group, std::uint32_t lane, Slot slot) const noexcept {
        if (group < finished_group) return groups.add(groups.groups[group], lane, slot);
        if (group == finished_group) [[unlikely]]
            note_finished(slot);
    }
};

}  // namespace stance::detail
