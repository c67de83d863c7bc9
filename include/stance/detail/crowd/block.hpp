// One block of a crowd's agents at rest. Steps are taken on a `Machine`, so an agent that moves is unpacked into one
// and packed again, which copies only its first leaf and that leaf's entry time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include <stance/detail/crowd/layout.hpp>
#include <stance/detail/fast/deadlines.hpp>

namespace stance::detail {

/// An agent's group in each lane.
struct Listing {
    GroupIndex groups[few_lanes] = {no_group, no_group, no_group, no_group, no_group, no_group, no_group, no_group};
};

/// A view of one block's memory.
struct Block {
    const CrowdLayout* layout = nullptr;
    Alarms alarms;
    StateIndex* leaves = nullptr;  ///< of lane 0; 0 for a stopped agent or an empty slot
    StateGroups groups{};
    std::byte* storages = nullptr;

    Block() = default;
    STANCE_INLINE Block(const CrowdLayout& arrangement, std::byte* memory) noexcept
        : layout{&arrangement},
          alarms{memory, layout->block_size()},
          leaves{part<StateIndex>(memory + layout->leaves)},
          groups{part<Group>(memory + layout->groups), part<Slot>(memory + layout->members),
                 part<Slot>(memory + layout->places), layout->work.size(), layout->block_shift},
          storages{memory + layout->storages} {}

    void clear() const noexcept {
        alarms.clear(layout->block_size());
        std::memset(leaves, 0, layout->storages - layout->leaves);
        groups.clear(layout->list_capacity);
    }

    [[nodiscard]] STANCE_INLINE std::byte* storage(Slot slot) const noexcept {
        return storages + slot * layout->stride;
    }

    /// Points a machine, whose chart, clock and flags are set, at an agent. They then share its storage.
    STANCE_INLINE void unpack(Slot slot, Machine& machine) const noexcept {
        machine.leaf = leaves[slot];
        if (layout->stride == 0) {
            machine.entered = alarms.at(slot) - layout->filings[machine.leaf].alarm_after;
        } else {
            machine.point_at(storage(slot));
            machine.entered = *machine.part<Ticks>(layout->entered);
        }
    }

    /// Stores a machine that was unpacked from this slot, and that is on the crowd's clock. @return its alarm.
    STANCE_INLINE Ticks pack(Slot slot, const Machine& machine) const noexcept {
        leaves[slot] = machine.leaf;
        Ticks alarm = machine.now;
        if (layout->stride == 0) {
            alarm = machine.entered + layout->filings[machine.leaf].alarm_after;
        } else {
            *machine.part<Ticks>(layout->entered) = machine.entered;
            if (!is_always_due(machine)) alarm = earliest_deadline(machine);
        }
        if (alarm - machine.now < longest_span) {
            alarms.set(slot, alarm);
        } else {
            alarms.set_silent(slot, alarm);
        }
        return alarm;
    }

    [[nodiscard]] STANCE_INLINE bool is_always_due(const Machine& machine) const noexcept {
        if (machine.is(Machine::has_late_delays)) return true;
        for (StateIndex leaf = machine.leaf; !layout->grouped && leaf != 0; leaf = machine.next_leaf(leaf)) {
            if (machine.chart->shortcuts.updates[leaf].busy) return true;
        }
        return false;
    }

    [[nodiscard]] STANCE_INLINE Listing listing_of(const Machine& machine) const noexcept {
        Listing listing;
        for (StateIndex lane = 0; lane < layout->lanes; ++lane) {
            listing.groups[lane] = layout->filings[machine.deepest(lane)].group;
        }
        return listing;
    }

    /// Moves an agent between groups, outside the block's update. @return whether it is now in any.
    STANCE_INLINE bool relist(Slot slot, const Listing& from, const Listing& to) const noexcept {
        bool listed = false;
        for (std::uint32_t lane = 0; lane < layout->lanes; ++lane) {
            listed = listed || to.groups[lane] != no_group;
            if (from.groups[lane] == to.groups[lane]) continue;
            if (from.groups[lane] != no_group) groups.remove(groups.groups[from.groups[lane]], lane, slot);
            if (to.groups[lane] != no_group) groups.add(groups.groups[to.groups[lane]], lane, slot);
        }
        return listed;
    }

private:
    template <class T>
    STANCE_INLINE static T* part(void* address) noexcept {
        return static_cast<T*>(address);
    }
};

}  // namespace stance::detail
