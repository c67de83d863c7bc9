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

    /// How many slots the lists take. With several lanes, a whole block may be sifted after a whole block is flagged.
    static constexpr std::size_t room_for(std::size_t block_size, bool one_lane) noexcept {
        return one_lane ? 2 * block_size : 3 * block_size + block_size * sizeof(Lanes) / sizeof(Slot);
    }

    void keep_lists_in(Slot* room) noexcept {
        const std::size_t size = store.layout().block_size();
        flagged_ = room;
        due_ = room + (store.layout().lanes == 1 ? size : 2 * size);
        if (store.layout().lanes != 1) flagged_lanes_ = static_cast<Lanes*>(std::memset(due_ + size, 0, size));
    }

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
            const Slot* const last = sift(*link, work.leaf, group);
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
    Slot* flagged_ = nullptr;
    Slot* due_ = nullptr;
    Lanes* flagged_lanes_ = nullptr;  // for each slot, if there are several lanes

private:
    static constexpr std::uint32_t bucket_count = 64;
    static constexpr std::ptrdiff_t piece = 256;
    static constexpr std::ptrdiff_t storages_ahead = 16;  // a group's storages are scattered over its block

    /// Makes a run of some agents of one leaf, and takes them out of its group, if it has one. An agent that another
    /// lane has flagged stays in that lane's run. @pre With one lane, their list starts at `flagged_end_`.
    template <bool one_lane>
    STANCE_INLINE void flag(Slice<const Slot> agents, Group* group, StateIndex leaf, StateIndex lane,
                            std::uint32_t candidate) noexcept {
        if constexpr (one_lane) lane = 0;
        [[maybe_unused]] Lanes* const lanes = flagged_lanes_;
        Slot* end = flagged_end_;
        const auto note = [&]([[maybe_unused]] Slot each_slot) {
            if constexpr (one_lane) {
                ++end;
            } else {
                *end = each_slot;
                end += lanes[each_slot] == 0 ? 1 : 0;
                lanes[each_slot] |= static_cast<Lanes>(1U << lane);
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
        const Seat seats = block_.seat(lane, 0);
        const Slice<const Slot> due{due_, block_.alarms.take_due(store.now, seats, block_.layout->block_size(), due_)};
        if (due.size() == 0) return;
        const StateIndex* const leaves = block_.leaves + seats;

        // A counting sort, in which leaves that are far apart may share a bucket.
        Slot places[bucket_count] = {};
        std::uint64_t used = 0;
        for (const Slot slot : due) {
            prefetch(context_of(slot));
            used |= std::uint64_t{1} << (leaves[slot] % bucket_count);
            ++places[leaves[slot] % bucket_count];
        }
        for (Slot total = 0; used != 0; used &= used - 1) {
            total = static_cast<Slot>(total + std::exchange(places[std::countr_zero(used)], total));
        }
        Slot* const sorted = flagged_end_;
        for (const Slot slot : due) sorted[places[leaves[slot] % bucket_count]++] = slot;

        for (const Slot *first = sorted, *last = sorted; first != sorted + due.size(); first = last) {
            const StateIndex leaf = leaves[*first];
            while (last != sorted + due.size() && leaves[*last] == leaf) ++last;
            flag<one_lane>({first, last}, block_.group_of(leaf), leaf, lane,
                           machine.chart->shortcuts.updates[leaf].first_timer);
        }
    }

    // Each `sift` lists, after the flagged, those of some slots for which something holds, and returns the list's end.

    STANCE_INLINE Slot* sift_by_guard(const Callback& guard, Slice<const Slot> agents) {
        held = flagged_end_;
        look_ahead_.steer(ahead, agents.size());
        guard.thunks.batch(&guard, first_context_, call, agents.first, agents.last);
        return held;
    }

    /// A condition looks only at its own lane. The inner loop writes only locals, so it need not reread the chart.
    STANCE_INLINE Slot* sift_by_machine(const Callback& link, StateIndex leaf, Slice<const Slot> agents) noexcept {
        Machine each;
        each.chart = machine.chart;
        each.now = store.now;
        each.flags = storage_stride == 0 ? 0 : Machine::has_storage;
        looks_ += agents.size();
        look_ahead_.steer(ahead, agents.size());
        Prefetcher fetcher = ahead;
        Slot* end = flagged_end_;
        for (const Slot* slot = agents.first; slot != agents.last;) {
            Slot kept[piece];
            std::size_t count = 0;
            for (const Slot* const stop = agents.last - slot > piece ? slot + piece : agents.last; slot != stop;
                 ++slot) {
                fetcher.fetch<sizeof(Machine), 1>();
                if (storage_stride != 0 && agents.last - slot > storages_ahead) {
                    block_.fetch_entry_time(slot[storages_ahead]);
                }
                storage_stride == 0 ? block_.unpack<true>(*slot, leaf, each) : block_.unpack<false>(*slot, leaf, each);
                kept[count] = *slot;
                count += holds(each, link) ? 1U : 0U;
            }
            std::memcpy(end, kept, count * sizeof(Slot));
            end += count;
        }
        ahead = fetcher;
        return end;
    }

    STANCE_NOINLINE Slot* sift_by_all(Range conditions, StateIndex leaf, Slice<const Slot> agents) {
        Slot* end = flagged_end_ + agents.size();
        if (conditions.empty()) std::memcpy(flagged_end_, agents.first, agents.size() * sizeof(Slot));
        often_holds = true;
        for (const Callback& each : machine.chart->callbacks[conditions]) {
            end =
                each.condition == Condition::guard ? sift_by_guard(each, agents) : sift_by_machine(each, leaf, agents);
            agents = {flagged_end_, end};
        }
        return end;
    }

    /// The members of a group for which all of a candidate's conditions hold.
    STANCE_INLINE Slot* sift(const Callback& link, StateIndex leaf, const Group& group) {
        const Slice<const Slot> members{block_.groups.members(group), block_.groups.members(group) + group.count};
        const ChartData& chart = *machine.chart;
        often_holds = rates_->holds_often(link.candidate);
        const bool is_lone_guard =
            link.thunks.batch != nullptr && chart.shortcuts.candidates[link.candidate].conditions.empty();
        Slot* const end =
            is_lone_guard ? sift_by_guard(link, members) : sift_by_all(conditions_of(link), leaf, members);
        rates_->note(link.candidate, group.count, end - flagged_end_);
        if (call.queue.empty()) [[likely]]
            return end;
        // A guard has queued something, though guards should not. It will do so again for the agent that it is for.
        call.queue.clear();
        return sift_by_all({}, leaf, members);
    }

    [[nodiscard]] Range conditions_of(const Callback& link) const noexcept {
        return link.transition == none ? Range{} : machine.chart->transitions[link.transition].conditions;
    }
};

}  // namespace stance::detail
