// One frame for a run of blocks. Each block goes through the phases of an update, each phase for all its agents:
//
// 1. Agents with a timer due are flagged, and leave their groups.
// 2. Each guard runs over its group. Those for whom it holds are flagged too.
// 3. Each flagged agent chooses and takes its step exactly as an FSM would, guards included, and joins its new groups.
// 4. Each stay runs over its group.
//
// So the first two phases only tell who is worth asking. An agent that needs the engine leaves all its groups, and
// finishes its update alone.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include <stance/detail/crowd/look_ahead.hpp>
#include <stance/detail/crowd/pass.hpp>

namespace stance::detail {

class CrowdUpdate final : public CrowdPass {
public:
    using CrowdPass::CrowdPass;

    /// Updates the blocks `first` up to `last`. `time_moved` is false for a frame of no length.
    STANCE_NOINLINE void run(std::size_t first, std::size_t last, bool time_moved) {
        time_moved_ = time_moved;
        if (store.chart()->lanes != 1) std::memset(flagged_lanes_, 0, store.layout().block_size());
        LookAhead look_ahead{store, contexts, last};
        for (std::size_t index = first; index != last; ++index) {
            look_ahead.fetch_sleepers_past(index);
            if (store.next_pass(index) > store.now) continue;
            ahead = look_ahead.aim_past(index, std::exchange(turns_, 0));
            store.chart()->lanes == 1 ? update_block<true>(index) : update_block<false>(index);
        }
        cursor = nullptr;
    }

private:
    using Lanes = std::uint8_t;  // a bit for each
    static_assert(few_lanes <= 8);

    template <bool one_lane>
    STANCE_NOINLINE void update_block(std::size_t index) {
        turn_to_block(index);
        first_context_ = contexts.at(first_agent);
        focused_ = everyone;
        ScopeGuard recover{[&] {
            if (focused_ != everyone) pack_alone();
            store.refile(index);
        }};
        flagged_end_ = block_.alarms.take_due(store.now, flagged_);
        if (block_.groups.count != 0) {
            flag_due<one_lane>();
            flag_by_guards<one_lane>();
        }
        step_flagged<one_lane>();
        bool busy = run_all_stays();
        if (parked_words_ != 0) busy = list_parked() || busy;
        recover.dismiss();
        store.next_pass(index) = busy ? 0 : block_.alarms.bound();
    }

    STANCE_INLINE Group* group_of(StateIndex leaf) const noexcept {
        const GroupIndex group = block_.layout->filings[leaf].group;
        return group == no_group ? nullptr : &block_.groups.groups[group];
    }

    /// Starts to fetch what a flagged agent's step will touch.
    STANCE_INLINE void expect(Slot slot) const noexcept {
        prefetch(&block_.alarms.at(slot));
        prefetch(&block_.leaves[slot]);
        if (storage_stride != 0) prefetch(block_.storage(slot) + storage_stride - 1);
    }

    template <bool one_lane>
    STANCE_INLINE void flag_due() noexcept {
        const Slice<const Slot> due{flagged_, flagged_end_};
        for (const Slot slot : due) {
            expect(slot);
            prefetch(first_context_ + slot * contexts.stride);
        }
        for (const Slot& slot : due) {
            if constexpr (one_lane) {
                if (Group* const group = group_of(block_.leaves[slot])) block_.groups.remove(*group, 0, slot);
            } else {
                cursor = &slot;
                unpack();
                for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
                    const StateIndex lane = machine.chart->states[leaf].lane;
                    const bool last_chance = flagged_lanes_[slot] == 0 && machine.next_leaf(leaf) == 0;
                    if (lane_deadline(machine, leaf) > store.now && !last_chance) continue;
                    flagged_lanes_[slot] |= static_cast<Lanes>(1U << lane);
                    if (Group* const group = group_of(leaf)) block_.groups.remove(*group, lane, slot);
                }
            }
        }
    }

    /// Lists, after the flagged, those of some slots for which a condition holds. @return the end of that list.
    STANCE_INLINE Slot* sift(const Callback& condition, const Slot* first, const Slot* last) {
        held = flagged_end_;
        if (condition.thunks.batch != nullptr) [[likely]] {
            turns_ += static_cast<std::size_t>(last - first);
            condition.thunks.batch(&condition, first_context_, call, first, last);
        } else {
            sift_machines(condition, first, last);
        }
        return held;
    }

    /// Likewise for one of the library's own conditions.
    STANCE_NOINLINE void sift_machines(Callback condition, const Slot* first, const Slot* last) {
        condition.last = true;
        for (cursor = first; cursor != last; ++cursor) {
            unpack();
            const bool holds = condition(nullptr, call) != nullptr;
            *held = *cursor;
            held += holds ? 1 : 0;
        }
    }

    /// Lists, after the flagged, the members of a group for which all of a candidate's conditions hold.
    STANCE_INLINE Slot* sift(const Callback& link, const Group& group) {
        const ChartData& chart = *machine.chart;
        const Slot* const members = block_.groups.members(group);
        Slot* end = sift(link, members, members + group.count);
        if (end != flagged_end_) {
            for (const Callback& next : chart.callbacks[chart.shortcuts.candidates[link.candidate].conditions]) {
                end = sift(next, flagged_end_, end);
            }
        }
        if (call.queue.empty()) [[likely]]
            return end;
        // A guard has queued something, though guards should not. It will do so again for the agent that it is for.
        call.queue.clear();
        std::memcpy(flagged_end_, members, group.count * sizeof(Slot));
        return flagged_end_ + group.count;
    }

    template <bool one_lane>
    STANCE_INLINE void flag_by_guards() {
        const StateGroups groups = block_.groups;
        Group* group = groups.groups;
        for (const CrowdLayout::Work& work : block_.layout->work) {
            const std::uint32_t lane = one_lane ? 0 : work.lane;
            for (const Callback* link = work.guards; link != nullptr && group->count != 0; link = next(link)) {
                const Slot* const last = sift(*link, *group);
                Slot* end = flagged_end_;
                for (const Slot slot : Slice<const Slot>{end, last}) {
                    expect(slot);
                    groups.remove(*group, lane, slot);
                    if constexpr (one_lane) {
                        ++end;
                    } else {
                        *end = slot;
                        end += flagged_lanes_[slot] == 0 ? 1 : 0;
                        flagged_lanes_[slot] |= static_cast<Lanes>(1U << lane);
                    }
                }
                flagged_end_ = end;
            }
            group->settled = group->count;
            group->least_kept = no_state;
            group++->most_kept = 0;
        }
    }

    STANCE_INLINE static const Callback* next(const Callback* link) noexcept { return link->last ? nullptr : link + 1; }

    template <bool one_lane, std::invocable<StateIndex> Visit>
    STANCE_INLINE static void for_each_lane(Lanes lanes, Visit visit) {
        if constexpr (one_lane) return visit(StateIndex{0});
        for (unsigned rest = lanes; rest != 0; rest &= rest - 1) visit(static_cast<StateIndex>(std::countr_zero(rest)));
    }

    template <bool one_lane>
    STANCE_INLINE void step_flagged() {
        // Phase 4 tells who has just moved by their times, which a frame of no length does not allow.
        const bool all_alone = !time_moved_ || !block_.layout->grouped || (!one_lane && block_.groups.count == 0);
        for (const Slot& slot : Slice<const Slot>{flagged_, flagged_end_}) {
            cursor = &slot;
            unpack();
            void* const context = first_context_ + slot * contexts.stride;
            const Lanes lanes = one_lane ? Lanes{1} : std::exchange(flagged_lanes_[slot], Lanes{0});
            if (all_alone || machine.is(Machine::off_shortcuts)) [[unlikely]] {
                go_alone(lanes, [&] {
                    if (!machine.is(Machine::halted)) update_machine(call, context, true);
                });
            } else {
                step<one_lane>(slot, lanes, context);
            }
        }
    }

    template <bool one_lane>
    STANCE_INLINE void step(Slot slot, Lanes lanes, void* context) {
        const ChartData& chart = *machine.chart;
        const LeafUpdate* const updates = chart.shortcuts.updates.begin();
        const bool late = block_.alarms.at(slot) <= machine.now;
        Choice choice{call, context};
        for_each_lane<one_lane>(
            lanes, [&](StateIndex lane) { choice.ask(updates[machine.deepest(lane)].guards[late ? 1 : 0]); });
        if (choice.verdict != Verdict::jump) [[unlikely]]
            return go_alone(lanes, [&] { finish_update(call, context, choice, late); });
        if (!choice.empty()) [[likely]] {
            const Aftermath after = take_jumps(call, context, choice);
            if (after.needs_engine) [[unlikely]]
                return go_alone(lanes, [&] { follow_jumps(call, context, choice, after.found, true); });
        }
        bool repeats = false;
        for_each_lane<one_lane>(lanes, [&](StateIndex lane) { repeats |= updates[machine.deepest(lane)].repeats; });
        if (!call.queue.empty() || (repeats && (late || chart.stay_on_entry))) [[unlikely]]
            return go_alone(lanes, [&] { run_stays(call, context, choice, true); });

        block_.pack(slot, machine);
        const Candidate* const* jump = choice.jumps().first;
        for_each_lane<one_lane>(lanes, [&](StateIndex lane) {
            const bool moved = jump != choice.jumps().last && (one_lane || (*jump)->lane == lane);
            const StateIndex kept = moved ? (*jump++)->kept : no_state;
            Group* const group = group_of(machine.deepest(lane));
            if (group == nullptr) return;
            if (!moved || chart.stay_on_entry) return block_.groups.add_settled(*group, lane, slot);
            block_.groups.add(*group, lane, slot);
            group->least_kept = kept < group->least_kept ? kept : group->least_kept;
            group->most_kept = kept > group->most_kept ? kept : group->most_kept;
        });
    }

    /// @return whether any group has members.
    STANCE_INLINE bool run_all_stays() {
        bool busy = false;
        Group* group = block_.groups.groups;
        for (const CrowdLayout::Work& work : block_.layout->work) {
            for (const Callback* link = work.stays; link != nullptr && group->count != 0; link = next(link)) {
                const bool all = link->state <= group->least_kept;
                run_stay(*link, *group, all ? group->count : group->settled);
                if (!all && link->state <= group->most_kept) [[unlikely]]
                    run_stay_of_arrivals(*link, *group);
            }
            busy |= group++->count != 0;
        }
        return busy;
    }

    /// Runs a stay over the first `count` members, a number that falls as they leave.
    STANCE_INLINE void run_stay(const Callback& stay, const Group& group, const Slot& count) {
        const Slot* const members = block_.groups.members(group);
        turns_ += count;
        for (const Slot* slot = members;;) {
            slot = stay.thunks.batch(&stay, first_context_, call, slot, members + count);
            if (slot == members + count) [[likely]]
                return;
            finish_stays_alone(*slot, stay);
        }
    }

    /// Runs a stay for those who have arrived without entering its state.
    STANCE_NOINLINE void run_stay_of_arrivals(const Callback& stay, const Group& group) {
        const Slot* const members = block_.groups.members(group);
        Slot* last = flagged_;
        for (cursor = members + group.settled; cursor != members + group.count; ++cursor) {
            unpack();
            *last = *cursor;
            last += machine.entry_time(stay.state) != machine.now ? 1 : 0;
        }
        for (const Slot* slot = flagged_;
             (slot = stay.thunks.batch(&stay, first_context_, call, slot, last)) != last;) {
            finish_stays_alone(*slot++, stay);
        }
    }

    /// The rest of the update of an agent whose stay has queued something.
    STANCE_NOINLINE void finish_stays_alone(Slot slot, const Callback& stay) {
        slot_ = slot;
        cursor = &slot_;
        unpack();
        void* const context = first_context_ + slot * contexts.stride;
        go_alone(0, [&] {
            with_engine(call, context, none, [&](Engine& engine) {
                for_each_active(machine, [&](StateIndex state) {
                    const StateNode& node = machine.chart->states[state];
                    const bool entered_now = state != 0 && time_moved_ && machine.entry_time(state) == machine.now;
                    if (entered_now) engine.note_entries(node.lane, node.parent);
                });
                follow_stay(engine, call, context, &stay);
            });
        });
    }

    /// Takes the unpacked agent out of its groups for the rest of the block's update, and has `finish` do its own. It
    /// has already left those of the lanes `left`.
    template <std::invocable Finish>
    STANCE_INLINE void go_alone(Lanes left, Finish finish) {
        leave_groups(left);
        finish();
        pack_alone();
    }

    STANCE_NOINLINE void leave_groups(Lanes left) noexcept {
        for (StateIndex lane = 0; lane < block_.layout->lanes; ++lane) {
            Group* const group = (left >> lane & 1U) != 0 ? nullptr : group_of(machine.deepest(lane));
            if (group != nullptr) block_.groups.remove_in_update(*group, lane, *cursor);
        }
    }

    STANCE_NOINLINE void pack_alone() noexcept {
        const Slot slot = store.slot_of(focused_);
        if (machine.now != store.now) set_clock(machine, store.now);
        block_.pack(slot, machine);
        if (block_.groups.count == 0) return;
        const std::uint64_t word = std::uint64_t{1} << (slot / 64U);
        parked_[slot / 64] = ((parked_words_ & word) != 0 ? parked_[slot / 64] : 0) | std::uint64_t{1} << (slot % 64U);
        parked_words_ |= word;
    }

    /// Puts those who finished alone back in groups. @return whether any joined one.
    STANCE_NOINLINE bool list_parked() noexcept {
        bool listed = false;
        for (; parked_words_ != 0; parked_words_ &= parked_words_ - 1) {
            const int word = std::countr_zero(parked_words_);
            for (std::uint64_t bits = parked_[word]; bits != 0; bits &= bits - 1) {
                slot_ = static_cast<Slot>(word * 64 + std::countr_zero(bits));
                cursor = &slot_;
                unpack();
                listed |= block_.relist(slot_, {}, block_.listing_of(machine));
            }
        }
        return listed;
    }

    std::byte* first_context_ = nullptr;
    bool time_moved_ = true;
    std::size_t turns_ = 0;  // of the batches' loops, in this block
    Slot* flagged_end_ = nullptr;
    std::uint64_t parked_words_ = 0;  // a bit for each word of `parked_` that is in use
    std::uint64_t parked_[largest_block / 64];
    Slot flagged_[2 * largest_block];  // with room to sift a whole block after a whole block is flagged
    Lanes flagged_lanes_[largest_block];
};

}  // namespace stance::detail
