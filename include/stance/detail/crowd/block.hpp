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

/// A view of one block's memory.
struct Block {
    const CrowdLayout* layout = nullptr;
    std::byte* memory = nullptr;

    template <class T>
    [[nodiscard]] STANCE_INLINE T* part(std::size_t offset) const noexcept {
        return static_cast<T*>(static_cast<void*>(memory + offset));
    }

    /// For each seat: its deepest state, or 0 for an unused lane, a stopped agent or an empty slot.
    [[nodiscard]] STANCE_INLINE StateIndex* leaves() const noexcept { return part<StateIndex>(layout->leaves); }
    [[nodiscard]] STANCE_INLINE Ticks* entry_times() const noexcept { return part<Ticks>(layout->entry_times); }
    [[nodiscard]] STANCE_INLINE Alarms alarms() const noexcept {
        return {memory + layout->alarms, layout->block_size()};
    }
    [[nodiscard]] STANCE_INLINE StateGroups groups() const noexcept {
        return {part<Group>(0), part<Slot>(layout->members), part<Slot>(layout->places), layout->group_count,
                layout->block_shift};
    }
    [[nodiscard]] STANCE_INLINE std::byte* storage(Slot slot) const noexcept {
        STANCE_ASSERT(slot < layout->block_size());
        return memory + layout->storages + slot * layout->stride;
    }

    [[nodiscard]] STANCE_INLINE Seat seat(std::uint32_t lane, Slot slot) const noexcept {
        STANCE_ASSERT(lane < layout->lanes && slot < layout->block_size());
        return (lane << layout->block_shift) + slot;
    }

    /// The group of the agents in a leaf, or null if they need none.
    [[nodiscard]] STANCE_INLINE Group* group_of(StateIndex leaf) const noexcept {
        const GroupIndex group = layout->groups[leaf];
        return group == no_group ? nullptr : part<Group>(0) + group;
    }

    void clear() const noexcept {
        std::memset(memory, 0, layout->storages);
        alarms().clear(layout->block_size());
        groups().clear(layout->list_capacity);
    }

    /// Points a machine, whose chart, clock and flags are set, at an agent. They then share its storage.
    STANCE_INLINE void unpack(Slot slot, StateIndex leaf, Machine& machine) const noexcept {
        STANCE_ASSERT(leaf == leaves()[slot]);
        machine.leaf = leaf;
        machine.entered = entry_times()[slot];
        machine.point_at(storage(slot));
    }

    /// When an agent next needs a look, beyond what its groups give it.
    [[nodiscard]] STANCE_INLINE Ticks alarm_of(const Machine& machine) const noexcept {
        if (!layout->grouped && is_busy(machine)) [[unlikely]]
            return 0;
        return machine.next_deadline != 0 ? machine.next_deadline : find_deadline(machine);
    }

    /// Stores a machine that was unpacked from this slot, and is on the crowd's clock. It leaves the groups alone.
    /// @return its alarm.
    STANCE_INLINE Ticks pack(Slot slot, const Machine& machine) const noexcept {
        const Ticks alarm = alarm_of(machine);
        alarms().set(slot, alarm);
        entry_times()[slot] = machine.entered;
        leaves()[slot] = machine.leaf;
        for (StateIndex lane = 1; lane < layout->lanes; ++lane) leaves()[seat(lane, slot)] = machine.deepest(lane);
        if (machine.finished()) [[unlikely]]
            note_finished(slot);
        return alarm;
    }

    /// Adds an agent that is in no group to those of its leaves.
    STANCE_INLINE void list(Slot slot) const noexcept {
        for (std::uint32_t lane = 0; lane < layout->lanes; ++lane) {
            if (Group* const group = group_of(leaves()[seat(lane, slot)])) groups().add(*group, lane, slot);
        }
    }

    STANCE_INLINE void unlist(Slot slot) const noexcept {
        for (std::uint32_t lane = 0; lane < layout->lanes; ++lane) {
            if (Group* const group = group_of(leaves()[seat(lane, slot)])) groups().remove(*group, lane, slot);
        }
    }

    /// Empties a slot.
    void vacate(Slot slot) const noexcept {
        unlist(slot);
        for (std::uint32_t lane = 0; lane < layout->lanes; ++lane) leaves()[seat(lane, slot)] = 0;
        alarms().set(slot, clock_limit);
    }

    /// Packs an agent and moves it between groups, outside the block's update. @return when it next needs one.
    STANCE_INLINE Ticks file(Slot slot, const Machine& machine) const noexcept {
        bool listed = false;
        for (StateIndex lane = 0; lane < layout->lanes; ++lane) {
            Group* const from = group_of(leaves()[seat(lane, slot)]);
            Group* const to = group_of(machine.deepest(lane));
            if (from != to && from != nullptr) groups().remove(*from, lane, slot);
            if (from != to && to != nullptr) groups().add(*to, lane, slot);
            listed = listed || to != nullptr;
        }
        const Ticks alarm = pack(slot, machine);
        return listed ? 0 : alarm;
    }

    // A bit for each slot says that its agent may have finished, and one for each word of those that it is not 0.

    void note_finished(Slot slot) const noexcept {
        auto* const summary = part<std::uint64_t>(layout->finished);
        *summary |= std::uint64_t{1} << (slot / 64U);
        summary[1 + slot / 64] |= std::uint64_t{1} << (slot % 64U);
    }

    /// The last slot whose agent has finished, or `none`. It clears the bits that it finds to be stale.
    [[nodiscard]] std::uint32_t last_finished(const ChartData& chart) const noexcept {
        for (auto* const summary = part<std::uint64_t>(layout->finished); *summary != 0;) {
            const auto word = static_cast<unsigned>(63 - std::countl_zero(*summary));
            for (std::uint64_t& bits = summary[1 + word]; bits != 0;) {
                const auto bit = static_cast<unsigned>(63 - std::countl_zero(bits));
                if (chart.states[leaves()[word * 64 + bit]].top_final()) return word * 64 + bit;
                bits ^= std::uint64_t{1} << bit;
            }
            *summary ^= std::uint64_t{1} << word;
        }
        return none;
    }

private:
    STANCE_NOINLINE static bool is_busy(const Machine& machine) noexcept {
        for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
            if (machine.chart->shortcuts.updates[leaf].busy) return true;
        }
        return false;
    }
};

}  // namespace stance::detail
