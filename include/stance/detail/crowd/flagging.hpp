// The first half of a block's update: it finds the agents who may take a step, and takes them out of their groups. This
// only tells who is worth asking. Each then makes its own choice, guards included, just before its step.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <stance/detail/crowd/look_ahead.hpp>
#include <stance/detail/crowd/pass.hpp>

namespace stance::detail {

class CrowdFlagging : public CrowdPass {
public:
    using CrowdPass::CrowdPass;

protected:
    using Lanes = std::uint8_t;  // a bit for each
    static_assert(few_lanes <= 8);

    /// Flagged agents who are expected to take the same candidate from the same leaf.
    struct Run {
        std::uint32_t candidate;
        std::uint16_t end;  ///< in `flagged_`
        StateIndex leaf;
    };

    /// Starts afresh, with those whose timers are due.
    template <bool one_lane>
    STANCE_INLINE void flag_due() noexcept {
        flagged_end_ = flagged_;
        runs_end_ = runs_;
        for (Seat page = 0; page < block_.layout->seats(); page += Alarms::page_size) flag_due<one_lane>(page);
        due_end_ = runs_end_;
    }

    template <bool one_lane>
    STANCE_INLINE void flag_by_guards(const CrowdLayout::Work& work, Group& group) {
        for (const Callback* link = work.guards; link != nullptr && group.count != 0; link = next(link)) {
            const Slot* const last = sift(*link, group);
            if (last != flagged_end_) flag<one_lane>({flagged_end_, last}, work.leaf, work.lane, link->candidate);
        }
        group.settled = group.count;
        group.least_kept = no_state;
        group.most_kept = 0;
    }

    STANCE_INLINE static const Callback* next(const Callback* link) noexcept { return link->last ? nullptr : link + 1; }

    [[nodiscard]] STANCE_INLINE void* context_of(Slot slot) const noexcept {
        return first_context_ + slot * contexts.stride;
    }

    std::byte* first_context_ = nullptr;
    LookAhead look_ahead_;
    Slot* flagged_end_ = nullptr;
    Run* runs_end_ = nullptr;
    const Run* due_end_ = nullptr;  // the runs before this have a timer due
    Run runs_[512];
    Slot flagged_[2 * largest_block];  // with room to sift a whole block after a whole block is flagged
    Lanes flagged_lanes_[largest_block];

private:
    static constexpr std::uint32_t bucket_count = 64;
    static constexpr Slot end_of_bucket = 0xFFFF;

    /// Makes a run of some agents of one leaf, whose list starts at `flagged_end_`. An agent that another lane has
    /// flagged stays in that lane's run.
    template <bool one_lane>
    STANCE_INLINE void flag(Slice<const Slot> agents, StateIndex leaf, StateIndex lane,
                            std::uint32_t candidate) noexcept {
        if (Group* const group = block_.group_of(leaf)) block_.groups.remove(*group, one_lane ? 0 : lane, agents);
        const Ticks* const alarms = &block_.alarms.at(block_.seat(one_lane ? 0 : lane, 0));
        const std::size_t stride = storage_stride;
        const std::byte* const storage_ends = storages + stride - 1;
        Slot* end = flagged_end_;
        for (const Slot slot : agents) {
            prefetch(stride == 0 ? static_cast<const void*>(alarms + slot) : storage_ends + slot * stride);
            if constexpr (one_lane) {
                ++end;
            } else {
                *end = slot;
                end += flagged_lanes_[slot] == 0 ? 1 : 0;
                flagged_lanes_[slot] |= static_cast<Lanes>(1U << lane);
            }
        }
        flagged_end_ = end;
        // The last run takes all who find no room, and expects nothing.
        if (runs_end_ == runs_ + sizeof runs_ / sizeof(Run)) [[unlikely]] {
            --runs_end_;
            candidate = 0;
        }
        *runs_end_++ = {candidate, static_cast<std::uint16_t>(end - flagged_), leaf};
    }

    /// Flags those of one page of seats whose alarm has rung, leaf by leaf.
    template <bool one_lane>
    STANCE_INLINE void flag_due(Seat page) noexcept {
        Slot due[Alarms::page_size];
        const auto count = static_cast<Slot>(block_.alarms.take_due(store.now, page, due) - due);
        if (count == 0) return;
        const auto lane = static_cast<StateIndex>(one_lane ? 0 : page >> block_.groups.block_shift);
        const auto first_slot = static_cast<Slot>(page - block_.seat(lane, 0));
        const StateIndex* const leaves = block_.leaves + page;

        Slot firsts[bucket_count];
        Slot nexts[Alarms::page_size];
        std::uint64_t used = 0;
        std::memset(firsts, 0xFF, sizeof firsts);
        for (Slot at = count; at-- != 0;) {
            prefetch(context_of(static_cast<Slot>(first_slot + due[at])));
            const std::uint32_t bucket = leaves[due[at]] % bucket_count;
            nexts[at] = std::exchange(firsts[bucket], at);
            used |= std::uint64_t{1} << bucket;
        }
        for (; used != 0; used &= used - 1) {
            for (Slot at = firsts[std::countr_zero(used)]; at != end_of_bucket;) {
                const StateIndex leaf = leaves[due[at]];
                Slot* last = flagged_end_;
                for (; at != end_of_bucket && leaves[due[at]] == leaf; at = nexts[at]) {
                    *last++ = static_cast<Slot>(first_slot + due[at]);
                }
                flag<one_lane>({flagged_end_, last}, leaf, lane, machine.chart->shortcuts.updates[leaf].first_timer);
            }
        }
    }

    /// Lists, after the flagged, those of some slots for which a condition holds. @return the end of that list.
    STANCE_INLINE Slot* sift(const Callback& condition, const Slot* first, const Slot* last) {
        held = flagged_end_;
        if (condition.thunks.batch != nullptr) [[likely]] {
            look_ahead_.steer(ahead, static_cast<std::size_t>(last - first));
            condition.thunks.batch(&condition, first_context_, call, first, last);
        } else {
            sift_machines(condition, first, last);
        }
        return held;
    }

    /// Likewise for one of the library's own conditions.
    STANCE_NOINLINE void sift_machines(Callback condition, const Slot* first, const Slot* last) {
        condition.last = true;
        const Block block = block_;
        Slot* end = held;
        machine.now = store.now;
        machine.flags = storage_stride == 0 ? 0 : Machine::has_storage;
        focused_ = everyone;
        for (const Slot slot : Slice<const Slot>{first, last}) {
            block.unpack(slot, machine);
            *end = slot;
            end += condition(nullptr, call) != nullptr ? 1 : 0;
        }
        held = end;
    }

    /// Lists, after the flagged, the members of a group for which all of a candidate's conditions hold.
    STANCE_INLINE Slot* sift(const Callback& link, const Group& group) {
        const Slot* const members = block_.groups.members(group);
        std::uint8_t& rate = rates_[link.candidate % sizeof rates_];
        often_holds = rate > often;
        Slot* end = sift(link, members, members + group.count);
        rate = static_cast<std::uint8_t>(rate - rate / 4 + (32 * (end - flagged_end_) > group.count ? 8 : 0));
        if (end != flagged_end_) {
            const ChartData& chart = *machine.chart;
            for (const Callback& other : chart.callbacks[chart.shortcuts.candidates[link.candidate].conditions]) {
                often_holds = true;
                end = sift(other, flagged_end_, end);
            }
        }
        if (call.queue.empty()) [[likely]]
            return end;
        // A guard has queued something, though guards should not. It will do so again for the agent that it is for.
        call.queue.clear();
        std::memcpy(flagged_end_, members, group.count * sizeof(Slot));
        return flagged_end_ + group.count;
    }

    // For each guard, a moving average from 0 to 32 of the blocks in which it held for more than one agent in 32.
    static constexpr std::uint8_t often = 12;
    std::uint8_t rates_[256] = {};
};

}  // namespace stance::detail
