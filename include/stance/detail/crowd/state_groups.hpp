// Which agents of one block are in which state.
#pragma once

#include <cstdint>
#include <cstring>

#include <stance/detail/chart/nodes.hpp>

namespace stance::detail {

using GroupIndex = std::uint16_t;
STANCE_HIDDEN inline constexpr GroupIndex no_group = 0xFFFF;
/// Stands for a top-level final state, whose agents are in no group either.
STANCE_HIDDEN inline constexpr GroupIndex finished_group = no_group - 1;

/// The agents that are in one leaf with work on every frame.
struct Group {
    Slot first;  ///< where its list starts
    Slot count;
};

/// A view of a block's groups. Their lists of slots share one array, with gaps between them, and last from frame to
/// frame. An agent is in at most one list for each lane. The order in a list never depends on where the gaps are.
struct StateGroups {
    Group* groups;  ///< and one more, which marks the end
    Slot* lists;
    Slot* places;  ///< for each lane, for each slot: its position in its list, if it is in one
    std::uint32_t count;
    std::uint32_t block_shift;

    void clear(std::uint32_t capacity) const noexcept {
        for (std::uint32_t at = 0; at <= count; ++at) {
            groups[at] = {static_cast<Slot>(at == count ? capacity : at * capacity / count), 0};
        }
    }

    [[nodiscard]] bool has_members() const noexcept {
        for (const Group& group : Slice<Group>{groups, groups + count}) {
            if (group.count != 0) return true;
        }
        return false;
    }

    [[nodiscard]] STANCE_INLINE Slot* members(const Group& group) const noexcept { return lists + group.first; }
    [[nodiscard]] STANCE_INLINE Slot* places_in(std::uint32_t lane) const noexcept {
        return places + (lane << block_shift);
    }

    STANCE_INLINE void add(Group& group, std::uint32_t lane, Slot slot) const noexcept {
        if (gap_after(group) == 0) [[unlikely]]
            widen(groups, lists, count, group);
        STANCE_ASSERT(gap_after(group) != 0);
        const Group before = group;
        ++group.count;
        members(before)[before.count] = slot;
        places_in(lane)[slot] = before.count;
    }

    /// The list's last slot fills the hole.
    STANCE_INLINE void remove(Group& group, std::uint32_t lane, Slot slot) const noexcept {
        STANCE_ASSERT(members(group)[places_in(lane)[slot]] == slot);
        remove_at(group, lane, places_in(lane)[slot]);
    }

    STANCE_INLINE void remove_at(Group& group, std::uint32_t lane, std::size_t place) const noexcept {
        STANCE_ASSERT(place < group.count);
        Slot* const list = members(group);
        const Slot last = list[group.count - 1];
        --group.count;
        list[place] = last;
        places_in(lane)[last] = static_cast<Slot>(place);
    }

private:
    STANCE_INLINE static std::uint32_t gap_after(const Group& group) noexcept {
        return std::uint32_t{(&group)[1].first} - group.first - group.count;
    }

    // It takes no `this`, which would keep a `Block` out of the registers.
    STANCE_NOINLINE static void widen(Group* all, Slot* all_lists, std::uint32_t how_many, Group& full) noexcept {
        StateGroups{all, all_lists, nullptr, how_many, 0}.widen(full);
    }

    /// Gives a list half of the nearest gap, by moving the lists that lie between.
    STANCE_INLINE void widen(Group& full) const noexcept {
        const auto at = static_cast<std::uint32_t>(&full - groups);
        const auto share = [&](std::uint32_t giver) { return static_cast<int>((gap_after(groups[giver]) + 1) / 2); };
        for (std::uint32_t distance = 1;; ++distance) {
            STANCE_ASSERT(distance < count);
            if (at + distance < count && share(at + distance) != 0)
                return shift(at + 1, at + distance, share(at + distance));
            if (distance <= at && share(at - distance) != 0) return shift(at - distance + 1, at, -share(at - distance));
        }
    }

    void shift(std::uint32_t first, std::uint32_t last, int by) const noexcept {
        Slot* const start = members(groups[first]);
        const Slot* const end = members(groups[last]) + groups[last].count;
        std::memmove(start + by, start, static_cast<std::size_t>(end - start) * sizeof(Slot));
        for (std::uint32_t at = first; at <= last; ++at) groups[at].first = static_cast<Slot>(groups[at].first + by);
    }
};

}  // namespace stance::detail
