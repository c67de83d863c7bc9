// One block of a crowd's agents at rest. Steps are taken on a `Machine`, so an agent that moves is unpacked into one
// and packed again, which copies little more than its first leaf and that leaf's entry time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include <stance/detail/crowd/layout.hpp>
#include <stance/detail/fast/deadlines.hpp>

namespace stance::detail {

/// A view of one block's memory. Each lane of each agent has a seat, with a leaf, an alarm and a place in a group.
struct Block {
    const CrowdLayout* layout = nullptr;
    Alarms alarms;
    StateIndex* leaves = nullptr;  ///< for each seat; 0 for an unused lane, a stopped agent or an empty slot
    StateGroups groups{};
    std::byte* storages = nullptr;

    Block() = default;
    STANCE_INLINE Block(const CrowdLayout& arrangement, std::byte* memory) noexcept
        : layout{&arrangement},
          alarms{memory + layout->alarms, layout->seats()},
          leaves{part<StateIndex>(memory + layout->leaves)},
          groups{part<Group>(memory), part<Slot>(memory + layout->members), part<Slot>(memory + layout->places),
                 layout->work.size(), layout->block_shift},
          storages{memory + layout->storages} {}

    void clear() const noexcept {
        alarms.clear(layout->seats());
        std::memset(groups.lists, 0, layout->alarms - layout->members);
        groups.clear(layout->list_capacity);
    }

    [[nodiscard]] STANCE_INLINE Seat seat(std::uint32_t lane, Slot slot) const noexcept {
        return (lane << groups.block_shift) + slot;
    }

    [[nodiscard]] STANCE_INLINE std::byte* storage(Slot slot) const noexcept {
        return storages + slot * layout->stride;
    }

    /// The group of the agents in a leaf, or null if they need none.
    [[nodiscard]] STANCE_INLINE Group* group_of(StateIndex leaf) const noexcept {
        const GroupIndex group = layout->filings[leaf].group;
        return group == no_group ? nullptr : &groups.groups[group];
    }

    /// Points a machine, whose chart, clock and flags are set, at an agent. They then share its storage.
    STANCE_INLINE void unpack(Slot slot, Machine& machine) const noexcept {
        layout->stride == 0 ? unpack<true>(slot, leaves[slot], machine) : unpack<false>(slot, leaves[slot], machine);
    }

    /// Likewise where its first leaf is known, and whether the chart is compact.
    template <bool compact>
    STANCE_INLINE void unpack(Slot slot, StateIndex leaf, Machine& machine) const noexcept {
        machine.leaf = leaf;
        if constexpr (compact) {
            machine.entered = alarms.at(slot) - layout->filings[leaf].alarm_after;
        } else {
            machine.point_at(storage(slot));
            machine.entered = *machine.part<Ticks>(layout->entered);
        }
    }

    /// Fetches what `unpack` would read. @pre The chart is not compact.
    STANCE_INLINE void fetch_entry_time(Slot slot) const noexcept { prefetch(storage(slot) + layout->entered); }

    /// Fetches what a jump would touch, other than what lies before the alarms.
    template <bool one_lane, bool compact>
    STANCE_INLINE void fetch_for_step(Slot slot, const Candidate& jump) const noexcept {
        prefetch(&alarms.at(one_lane ? slot : seat(jump.lane, slot)));
        if constexpr (!compact) {
            fetch_entry_time(slot);
            prefetch(storage(slot) + layout->cells + jump.first_cell * sizeof(Ticks));
        }
    }

    /// When a lane of a machine next needs a look, beyond what its group gives it.
    [[nodiscard]] STANCE_INLINE Ticks alarm_of(const Machine& machine, StateIndex lane) const noexcept {
        if (layout->stride == 0) return machine.entered + layout->filings[machine.leaf].alarm_after;
        const StateIndex leaf = machine.deepest(lane);
        if (leaf == 0) return clock_limit;
        if (machine.is(Machine::has_late_delays) || !layout->grouped) [[unlikely]]
            return alarm_without_groups(machine);
        return lane_deadline(machine, leaf);
    }

    STANCE_INLINE void pack_entry_time(const Machine& machine) const noexcept {
        if (layout->stride != 0) *machine.part<Ticks>(layout->entered) = machine.entered;
    }

    /// Stores one lane of a machine that was unpacked from this slot, and is on the crowd's clock. It leaves the groups
    /// alone. @return the lane's alarm.
    STANCE_INLINE Ticks pack(StateIndex lane, Slot slot, const Machine& machine) const noexcept {
        const Ticks alarm = alarm_of(machine, lane);
        leaves[seat(lane, slot)] = machine.deepest(lane);
        alarms.at(seat(lane, slot)) = alarm;
        if (alarm - machine.now < longest_span) alarms.lower_bounds(seat(lane, slot), alarm);
        if (lane == 0) pack_entry_time(machine);
        return alarm;
    }

    void pack(Slot slot, const Machine& machine) const noexcept {
        for (StateIndex lane = 0; lane < layout->lanes; ++lane) pack(lane, slot, machine);
    }

    /// Adds an agent that is in no group to those of its leaves. @return whether there are any.
    bool list(Slot slot) const noexcept {
        bool listed = false;
        for (std::uint32_t lane = 0; lane < layout->lanes; ++lane) {
            Group* const group = group_of(leaves[seat(lane, slot)]);
            if (group != nullptr) groups.add(*group, lane, slot);
            listed = listed || group != nullptr;
        }
        return listed;
    }

    /// Empties a slot's seats.
    void vacate(Slot slot) const noexcept {
        for (std::uint32_t lane = 0; lane < layout->lanes; ++lane) {
            if (Group* const group = group_of(leaves[seat(lane, slot)])) groups.remove(*group, lane, slot);
            leaves[seat(lane, slot)] = 0;
            alarms.at(seat(lane, slot)) = clock_limit;
        }
    }

    /// Packs an agent and moves it between groups, outside the block's update. @return when it next needs one.
    STANCE_INLINE Ticks file(Slot slot, const Machine& machine) const noexcept {
        Ticks next = clock_limit;
        for (StateIndex lane = 0; lane < layout->lanes; ++lane) {
            Group* const from = group_of(leaves[seat(lane, slot)]);
            Group* const to = group_of(machine.deepest(lane));
            const Ticks alarm = pack(lane, slot, machine);
            next = earlier(next, to == nullptr ? alarm : 0);
            if (from != to && from != nullptr) groups.remove(*from, lane, slot);
            if (from != to && to != nullptr) groups.add(*to, lane, slot);
        }
        return next;
    }

private:
    template <class T>
    STANCE_INLINE static T* part(void* address) noexcept {
        return static_cast<T*>(address);
    }

    /// One alarm then stands for all lanes, and rings on every frame while there is work to do.
    STANCE_NOINLINE static Ticks alarm_without_groups(const Machine& machine) noexcept {
        Ticks alarm = machine.is(Machine::has_late_delays) ? machine.now : clock_limit;
        for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
            const bool busy = machine.chart->shortcuts.updates[leaf].busy;
            alarm = earlier(alarm, busy ? machine.now : lane_deadline(machine, leaf));
        }
        return alarm;
    }
};

}  // namespace stance::detail
