// The first half of a block's update: it finds the agents who may take a step, and takes them out of their groups. This
// only tells who is worth asking. Each then makes its own choice, guards included, just before its step.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include <stance/detail/crowd/guard_rates.hpp>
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
        const auto lanes = static_cast<StateIndex>(one_lane ? 1 : block_.layout->lanes);
        for (StateIndex lane = 0; lane < lanes; ++lane) flag_due<one_lane>(lane);
        due_end_ = runs_end_;
    }

    template <bool one_lane>
    STANCE_INLINE void flag_by_guards(const CrowdLayout::Work& work, Group& group) {
        for (const Callback* link = work.guards; link != nullptr && group.count != 0; link = next(link)) {
            const Slot* const last = sift(*link, group);
            if (last != flagged_end_)
                flag<one_lane>({flagged_end_, last}, &group, work.leaf, work.lane, link->candidate);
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
    GuardRates* rates_ = nullptr;
    Slot* flagged_end_ = nullptr;
    Run* runs_end_ = nullptr;
    const Run* due_end_ = nullptr;  // the runs before this have a timer due
    Run runs_[512];
    Slot flagged_[2 * largest_block];  // with room to sift a whole block after a whole block is flagged
    Lanes flagged_lanes_[largest_block];

private:
    static constexpr std::uint32_t bucket_count = 64;
    static constexpr Slot end_of_bucket = 0xFFFF;

    /// Makes a run of some agents of one leaf, whose list starts at `flagged_end_`, and takes them out of its group, if
    /// it has one. An agent that another lane has flagged stays in that lane's run.
    template <bool one_lane>
    STANCE_INLINE void flag(Slice<const Slot> agents, Group* group, StateIndex leaf, StateIndex lane,
                            std::uint32_t candidate) noexcept {
        if constexpr (one_lane) lane = 0;
        Slot* end = flagged_end_;
        const auto note = [&](Slot slot) {
            if constexpr (one_lane) {
                ++end;
            } else {
                *end = slot;
                end += flagged_lanes_[slot] == 0 ? 1 : 0;
                flagged_lanes_[slot] |= static_cast<Lanes>(1U << lane);
            }
        };
        if (group != nullptr) {
            block_.groups.remove(*group, lane, agents, note);
        } else {
            for (const Slot slot : agents) note(slot);
        }
        flagged_end_ = end;
        // The last run takes all who find no room, and expects nothing.
        if (runs_end_ == runs_ + sizeof runs_ / sizeof(Run)) [[unlikely]] {
            --runs_end_;
            candidate = 0;
        }
        *runs_end_++ = {candidate, static_cast<std::uint16_t>(end - flagged_), leaf};
    }

    /// Flags those of one lane whose alarm has rung, leaf by leaf.
    template <bool one_lane>
    STANCE_INLINE void flag_due(StateIndex lane) noexcept {
        Slot due[largest_block];
        const Seat seats = block_.seat(lane, 0);
        const Slot* const due_end = block_.alarms.take_due(store.now, seats, block_.layout->block_size(), due);
        const auto count = static_cast<Slot>(due_end - due);
        if (count == 0) return;
        const StateIndex* const leaves = block_.leaves + seats;

        Slot firsts[bucket_count];
        Slot nexts[largest_block];
        std::uint64_t used = 0;
        std::memset(firsts, 0xFF, sizeof firsts);
        for (Slot at = count; at-- != 0;) {
            prefetch(context_of(due[at]));
            const std::uint32_t bucket = leaves[due[at]] % bucket_count;
            nexts[at] = std::exchange(firsts[bucket], at);
            used |= std::uint64_t{1} << bucket;
        }
        for (; used != 0; used &= used - 1) {
            for (Slot at = firsts[std::countr_zero(used)]; at != end_of_bucket;) {
                const StateIndex leaf = leaves[due[at]];
                Slot* last = flagged_end_;
                for (; at != end_of_bucket && leaves[due[at]] == leaf; at = nexts[at]) *last++ = due[at];
                flag<one_lane>({flagged_end_, last}, block_.group_of(leaf), leaf, lane,
                               machine.chart->shortcuts.updates[leaf].first_timer);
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
        often_holds = rates_->holds_often(link.candidate);
        Slot* end = sift(link, members, members + group.count);
        rates_->note(link.candidate, group.count, end - flagged_end_);
        const ChartData& chart = *machine.chart;
        if (const Range others = chart.shortcuts.candidates[link.candidate].conditions; !others.empty()) [[unlikely]] {
            often_holds = true;
            for (const Callback& other : chart.callbacks[others]) {
                if (end != flagged_end_) end = sift(other, flagged_end_, end);
            }
        }
        if (call.queue.empty()) [[likely]]
            return end;
        // A guard has queued something, though guards should not. It will do so again for the agent that it is for.
        call.queue.clear();
        std::memcpy(flagged_end_, members, group.count * sizeof(Slot));
        return flagged_end_ + group.count;
    }
};

}  // namespace stance::detail
