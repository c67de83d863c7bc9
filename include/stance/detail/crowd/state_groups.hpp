// Which agents of one block are in which state.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <vector>

#include <stance/detail/chart/callback.hpp>

namespace stance::detail {

/// Agents in a block. Their contexts stay in the first-level cache while each guard and stay passes over them.
inline constexpr std::uint32_t block_size = 1024;

/// A list of slots for each leaf that has work on every frame. The lists share one array, with gaps between them,
/// and last from frame to frame. An agent leaves its list at once, but joins one only at the next `admit`, so that
/// no pass meets it twice.
class StateGroups {
public:
    static constexpr Slot unlisted = 0xFFFF;

    struct Group {
        StateIndex leaf;
        Slot first;  ///< where its list starts
        Slot count;
        Slot waiting;  ///< how many found no room in it
    };

    explicit StateGroups(std::uint32_t expected_groups) {
        groups_.reserve(expected_groups + 1);
        clear();
    }

    void clear() noexcept {
        groups_.assign(1, {end_marker, block_size, 0, 0});
        std::memset(lists_.place, 0xFF, sizeof lists_.place);
        std::memset(lists_.joining, 0, sizeof lists_.joining);
        lists_.members = 0;
        lists_.joining_words = 0;
    }

    /// Makes the next assignment from `other` unable to fail.
    void reserve_for(const StateGroups& other) { groups_.reserve(other.groups_.size()); }

    [[nodiscard]] bool empty() const noexcept { return lists_.members == 0 && lists_.joining_words == 0; }
    [[nodiscard]] std::uint32_t members() const noexcept { return lists_.members; }
    [[nodiscard]] Slice<Group> groups() noexcept { return {groups_.data(), &groups_.back()}; }
    [[nodiscard]] Slot* members(const Group& group) noexcept { return lists_.listed + group.first; }

    /// The slot's position in its list, or `unlisted`.
    [[nodiscard]] Slot place(Slot slot) const noexcept { return lists_.place[slot]; }

    /// Puts a slot that is in no list down for the next `admit`.
    void join(Slot slot) noexcept {
        lists_.joining[slot / 64] |= std::uint64_t{1} << (slot % 64U);
        lists_.joining_words |= 1U << (slot / 64U);
    }

    /// Takes a slot out of its list. The list's last slot fills the hole.
    void leave(Group& group, Slot slot) noexcept {
        const Slot last = lists_.listed[group.first + --group.count];
        lists_.listed[group.first + lists_.place[slot]] = last;
        lists_.place[last] = lists_.place[slot];
        lists_.place[slot] = unlisted;
        --lists_.members;
    }

    /// Takes a slot out of whatever list it is in or is about to join.
    void leave(Slot slot, StateIndex leaf) noexcept {
        lists_.joining[slot / 64] &= ~(std::uint64_t{1} << (slot % 64U));
        if (lists_.place[slot] != unlisted) leave(*search(leaf), slot);
    }

    /// Appends the joining slots, in order, to the lists of their leaves.
    void admit(const StateIndex* leaves) {
        while (!admit_where_there_is_room(leaves)) make_room();
    }

private:
    static constexpr StateIndex end_marker = 0xFFFF;

    /// The first group whose leaf is not before `leaf`.
    [[nodiscard]] Group* search(StateIndex leaf) noexcept {
        Group* group = groups_.data();
        for (std::size_t count = groups_.size(); count > 1; count -= count / 2) {
            group += static_cast<std::size_t>(group[count / 2 - 1].leaf < leaf) * (count / 2);
        }
        return group;
    }

    bool admit_where_there_is_room(const StateIndex* leaves) {
        if (lists_.joining_words == 0) return true;
        for (Group& group : groups()) group.waiting = 0;
        bool all = true;
        for (std::uint32_t words = lists_.joining_words; words != 0; words &= words - 1) {
            const int word = std::countr_zero(words);
            for (std::uint64_t bits = lists_.joining[word]; bits != 0; bits &= bits - 1) {
                const auto slot = static_cast<Slot>(word * 64 + std::countr_zero(bits));
                Group* group = search(leaves[slot]);
                if (group->leaf != leaves[slot]) [[unlikely]]
                    group = add_group(group, leaves[slot]);
                if (group->first + group->count == group[1].first) [[unlikely]] {
                    ++group->waiting;
                    all = false;
                    continue;
                }
                lists_.listed[group->first + group->count] = slot;
                lists_.place[slot] = group->count++;
                lists_.joining[word] ^= std::uint64_t{1} << (slot % 64U);
                ++lists_.members;
            }
        }
        if (all) lists_.joining_words = 0;
        return all;
    }

    STANCE_NOINLINE Group* add_group(Group* before, StateIndex leaf) {
        return &*groups_.insert(groups_.begin() + (before - groups_.data()), {leaf, before->first, 0, 0});
    }

    /// Drops empty groups, and spreads the rest so that each has room for those who wait and an equal gap besides.
    STANCE_NOINLINE void make_room() noexcept {
        std::erase_if(groups_, [](const Group& g) { return g.leaf != end_marker && g.count + g.waiting == 0; });
        std::uint32_t free = block_size;
        for (const Group& group : groups()) free -= group.count + group.waiting;
        const std::size_t gap = free / (groups_.size() - 1);
        Slot old_members[block_size];
        std::memcpy(old_members, lists_.listed, sizeof old_members);
        std::size_t first = 0;
        for (Group& group : groups()) {
            std::memcpy(lists_.listed + first, old_members + group.first, group.count * sizeof(Slot));
            group.first = static_cast<Slot>(first);
            first += group.count + group.waiting + gap;
        }
    }

    struct Lists {
        std::uint32_t members;
        std::uint32_t joining_words;  // a bit for each word of `joining` that may be non-zero
        std::uint64_t joining[block_size / 64];
        Slot listed[block_size];
        Slot place[block_size];
    };

    std::vector<Group> groups_;  // by leaf, and then the end marker
    Lists lists_{};
};

}  // namespace stance::detail
