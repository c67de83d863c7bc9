// One frame for a run of blocks. Each block goes through the phases of an update, each phase for all its agents:
//
// 1. Agents with a timer due or a guard that holds are flagged: see flagging.hpp.
// 2. Each flagged agent chooses and takes its step exactly as an FSM would, and joins its new groups.
// 3. Each stay runs over its group. With one lane, agents that were not flagged may have theirs in phase 1 instead.
//
// An agent that needs the engine leaves all its groups, and finishes its update alone.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include <stance/detail/crowd/flagging.hpp>

namespace stance::detail {

class CrowdUpdate final : public CrowdFlagging {
public:
    using CrowdFlagging::CrowdFlagging;

    /// Updates the blocks `first` up to `last`. It may be on a small fiber, so it takes only the stack that it needs.
    void run(std::size_t first, std::size_t last, GuardRates& rates) {
        rates_ = &rates;
        const std::size_t room = room_for(store.layout().block_size(), store.layout().lanes == 1);
        if (room <= largest_block) return run_with<largest_block>(first, last);
        if (room <= room_for(largest_block, true)) return run_with<room_for(largest_block, true)>(first, last);
        run_with<room_for(largest_block, false)>(first, last);
    }

private:
    static constexpr std::ptrdiff_t steps_ahead = 8;  // enough to hide a miss in every cache

    template <std::size_t size>
    STANCE_NOINLINE void run_with(std::size_t first, std::size_t last) {
        Slot room[size];
        keep_lists_in(room);
        update_blocks(first, last);
    }

    STANCE_NOINLINE void update_blocks(std::size_t first, std::size_t last) {
        const CrowdLayout& layout = store.layout();
        time_moved_ = call.frame() != 0;
        stays_early_ = layout.lanes == 1 && !store.chart()->stay_on_entry;
        look_ahead_.begin(store, contexts, last);
        for (std::size_t index = first; index != last; ++index) {
            if ((index - first) % LookAhead::wave == 0) look_ahead_.fetch_sleepers(index);
            if (store.next_pass(index) > store.now) continue;
            if (!layout.work.empty()) look_ahead_.aim_past(index, std::exchange(looks_, 0), ahead);
            layout.lanes == 1 ? update_block<true>(index) : update_block<false>(index);
        }
        cursor = nullptr;
    }

    template <bool one_lane>
    STANCE_NOINLINE void update_block(std::size_t index) {
        turn_to_block(index);
        first_context_ = contexts.at(first_agent);
        focused_ = everyone;
        ScopeGuard recover{[&] {
            if (focused_ != everyone) pack_alone();
            store.refile(index);
        }};
        flag_due<one_lane>();
        Group* group = block_.groups.groups;
        for (const CrowdLayout::Work& work : block_.layout->work) {
            flag_by_guards<one_lane>(work, *group);
            if (one_lane && stays_early_) run_settled_stays(work, *group);
            ++group;
        }

        const Slot* first = flagged_;
        for (const Run& run : Slice<const Run>{runs_, runs_end_}) {
            step_run<one_lane>(run, first, flagged_ + run.end);
            first = flagged_ + run.end;
        }
        bool busy = run_all_stays();
        if (parked_words_ != 0) busy = list_parked() || busy;
        recover.dismiss();
        store.next_pass(index) = busy ? 0 : block_.alarms.bound();
    }

    /// Phase 3 tells who has just moved by their times, which a frame of no length does not allow.
    [[nodiscard]] STANCE_INLINE bool all_go_alone() const noexcept { return !time_moved_ || !block_.layout->grouped; }

    /// Whether an `every` may be due in a leaf. Those run for one agent at a time.
    [[nodiscard]] STANCE_INLINE bool may_repeat(StateIndex leaf, bool due) const noexcept {
        return machine.chart->shortcuts.updates[leaf].repeats && (due || machine.chart->stay_on_entry);
    }

    template <bool one_lane>
    STANCE_INLINE void step_run(const Run& run, const Slot* first, const Slot* last) {
        const Candidate& expected = machine.chart->shortcuts.candidates[run.candidate];
        const bool due = &run < due_end_;
        if (expected.verdict != Verdict::jump || all_go_alone() || observers_.any() || store.has_late_delays ||
            may_repeat(expected.target, due)) [[unlikely]] {
            for (; first != last; ++first) {
                fetch_ahead<one_lane, false>(first, expected);
                step_any(first);
            }
        } else if (storage_stride == 0) {
            jump_run<true, true>(expected, run.leaf, due, first, last);
        } else {
            jump_run<one_lane, false>(expected, run.leaf, due, first, last);
        }
    }

    template <bool one_lane, bool compact>
    STANCE_INLINE void fetch_ahead(const Slot* at, const Candidate& expected) const noexcept {
        if (flagged_end_ - at > steps_ahead) block_.fetch_for_step<one_lane, compact>(at[steps_ahead], expected);
    }

    /// Steps the agents of a run. What the expected jump needs is looked up once.
    template <bool one_lane, bool compact>
    STANCE_NOINLINE void jump_run(const Candidate& expected, StateIndex leaf, bool due, const Slot* at,
                                  const Slot* last) {
        const Shortcuts& tables = machine.chart->shortcuts;
        const Callback* const link = &tables.links[expected.link];
        const Callback& guards = *tables.updates[leaf].guards[due ? 1 : 0];
        const LeafUpdate& target = tables.updates[expected.target];
        const bool settles = one_lane ? target.immediates != nullptr : machine.chart->settles;
        const bool plain = expected.conditions.empty() && expected.skip == 0;
        const StateIndex lane = one_lane ? 0 : expected.lane;
        const Seat seats = block_.seat(lane, 0);
        const Ticks fixed_alarm = store.now + target.first_deadline;
        const bool is_fixed = compact || target.fixed_deadline;
        const bool rings = !is_fixed || target.first_deadline < longest_span;
        Group* const group = expect_arrivals(expected.target, expected.kept);
        const bool settled = arrives_settled(expected.target, expected.kept);
        const Jump jump{call, machine, expected};
        looks_ += static_cast<std::size_t>(last - at);
        machine.now = store.now;
        machine.flags = compact ? 0 : Machine::has_storage;

        for (; at != last; ++at) {
            const Slot slot = *at;
            fetch_ahead<one_lane, compact>(at, expected);
            if (!one_lane && flagged_lanes_[slot] != 1U << lane) [[unlikely]] {
                step_any(at);
                continue;
            }
            cursor = at;
            focused_ = first_agent + slot;
            block_.unpack<compact>(slot, one_lane ? leaf : block_.leaves[slot], machine);
            void* const context = context_of(slot);
            const Callback* const found = guards(context, call);
            if (found != link || (!plain && !is_sole_choice(expected, context))) [[unlikely]] {
                step_otherwise(context, lane, found);
                continue;
            }
            jump.take<one_lane>(context);
            if ((settles || !call.queue.empty()) && finish_jump(expected, context)) [[unlikely]]
                continue;
            if constexpr (!one_lane) flagged_lanes_[slot] = 0;
            if constexpr (!compact) block_.pack_entry_time(machine);
            const Ticks alarm = is_fixed ? fixed_alarm : lane_deadline(machine, expected.target);
            block_.leaves[seats + slot] = expected.target;
            block_.alarms.at(seats + slot) = alarm;
            if (rings) block_.alarms.lower_bounds(seats + slot, alarm);
            if (group != nullptr) join(*group, lane, slot, settled);
        }
    }

    /// Whether the expected candidate, whose link has just held, may fire and is all that its lane offers.
    STANCE_INLINE bool is_sole_choice(const Candidate& expected, void* context) {
        return may_fire(call, context, expected.transition, expected.conditions) &&
               (expected.skip == 0 ||
                machine.chart->shortcuts.links[expected.link + expected.skip](context, call) == nullptr);
    }

    /// The group of a leaf, or null. Those who now join it are due the stays of `kept` and its ancestors.
    STANCE_INLINE Group* expect_arrivals(StateIndex leaf, StateIndex kept) noexcept {
        Group* const group = block_.group_of(leaf);
        if (group == nullptr || arrives_settled(leaf, kept)) return group;
        group->least_kept = kept < group->least_kept ? kept : group->least_kept;
        group->most_kept = kept > group->most_kept ? kept : group->most_kept;
        return group;
    }

    [[nodiscard]] STANCE_INLINE bool arrives_settled(StateIndex leaf, StateIndex kept) const noexcept {
        return kept == leaf || machine.chart->stay_on_entry;
    }

    STANCE_INLINE void join(Group& group, StateIndex lane, Slot slot, bool settled) noexcept {
        block_.groups.add(group, lane, slot);
        if (settled) [[unlikely]]
            block_.groups.settle(group, lane, slot);
    }

    /// The lanes in which the agent at the cursor is flagged, which is then forgotten.
    STANCE_INLINE Lanes take_flags() noexcept {
        return block_.layout->lanes == 1 ? Lanes{1} : std::exchange(flagged_lanes_[*cursor], Lanes{0});
    }

    [[nodiscard]] STANCE_INLINE bool is_due(StateIndex lane) const noexcept {
        return block_.alarms.at(block_.seat(lane, *cursor)) <= store.now;
    }

    STANCE_INLINE static StateIndex first_lane(unsigned lanes) noexcept {
        return static_cast<StateIndex>(std::countr_zero(lanes));
    }

    /// The step of any flagged agent.
    STANCE_NOINLINE void step_any(const Slot* at) {
        cursor = at;
        unpack();
        void* const context = context_of(*at);
        const Lanes lanes = take_flags();
        if (all_go_alone() || machine.is(Machine::off_shortcuts)) [[unlikely]] {
            return go_alone(lanes, [&] {
                if (!machine.is(Machine::halted)) update_late(call, context);
            });
        }
        Choice choice{call, context};
        for (unsigned rest = lanes; rest != 0; rest &= rest - 1) {
            const StateIndex lane = first_lane(rest);
            choice.ask(*machine.chart->shortcuts.updates[machine.deepest(lane)].guards[is_due(lane) ? 1 : 0]);
        }
        finish_step(choice, lanes, context);
    }

    /// The step of an agent whose guards have stopped at `found`, and not as expected.
    STANCE_NOINLINE void step_otherwise(void* context, StateIndex lane, const Callback* found) {
        Choice choice{call, context};
        choice.ask_from(found);
        static_cast<void>(take_flags());
        finish_step(choice, static_cast<Lanes>(1U << lane), context);
    }

    /// Sees to what the expected jump may have left to do. @return whether that has finished the agent's update.
    STANCE_NOINLINE bool finish_jump(const Candidate& jump, void* context) {
        const Aftermath after = aftermath(call, context);
        if (!after.needs_engine) return false;
        go_alone(take_flags(), [&] { follow_jump(call, context, jump, after.found); });
        return true;
    }

    STANCE_INLINE void finish_step(Choice& choice, Lanes lanes, void* context) {
        const Aftermath after = take_step(call, context, choice);
        if (after.needs_engine) [[unlikely]]
            return go_alone(lanes, [&] { follow_step(call, context, choice, after.found); });
        bool alone = !call.queue.empty();
        for (unsigned rest = lanes; rest != 0; rest &= rest - 1) {
            alone = alone || may_repeat(machine.deepest(first_lane(rest)), is_due(first_lane(rest)));
        }
        if (alone || (stays_early_ && choice.empty())) [[unlikely]]
            return go_alone(lanes, [&] { run_stays(call, context, choice, true); });
        for (unsigned rest = lanes; rest != 0; rest &= rest - 1) {
            const StateIndex lane = first_lane(rest);
            const StateIndex leaf = machine.deepest(lane);
            block_.pack(lane, *cursor, machine);
            if (Group* const group = expect_arrivals(leaf, choice.kept(leaf)))
                join(*group, lane, *cursor, arrives_settled(leaf, choice.kept(leaf)));
        }
    }

    STANCE_INLINE void run_settled_stays(const CrowdLayout::Work& work, const Group& group) {
        for (const Callback* link = work.stays; link != nullptr && group.count != 0; link = next(link)) {
            run_stay(*link, group, 0, group.count);
        }
    }

    /// Runs the stays that are still owed. @return whether any group has members.
    STANCE_INLINE bool run_all_stays() {
        bool busy = false;
        Group* group = block_.groups.groups;
        for (const CrowdLayout::Work& work : block_.layout->work) {
            const Slot first = stays_early_ ? group->settled : Slot{0};
            for (const Callback* link = work.stays; link != nullptr && group->count != first; link = next(link)) {
                if (link->state <= group->least_kept) {
                    run_stay(*link, *group, first, group->count);
                    continue;
                }
                if (!stays_early_) run_stay(*link, *group, 0, group->settled);
                if (link->state <= group->most_kept) run_stay_of_arrivals(*link, *group);
            }
            busy |= group++->count != 0;
        }
        return busy;
    }

    /// Runs a stay over the members from `first` up to `end`, a number that falls as they leave.
    STANCE_INLINE void run_stay(const Callback& stay, const Group& group, Slot first, const Slot& end) {
        const Slot* const members = block_.groups.members(group);
        look_ahead_.steer(ahead, static_cast<std::size_t>(end - first));
        for (const Slot* slot = members + first; slot != members + end;) {
            slot = stay.thunks.batch(&stay, first_context_, call, slot, members + end);
            if (slot == members + end) [[likely]]
                return;
            finish_stays_alone(*slot, stay);
        }
    }

    /// Runs a stay for those who have arrived without entering its state.
    STANCE_NOINLINE void run_stay_of_arrivals(const Callback& stay, const Group& group) {
        const Slot* const members = block_.groups.members(group);
        const std::uint32_t entry = machine.chart->states[stay.state].first_cell;
        Machine arrival = machine;
        arrival.flags = Machine::has_storage;
        Slot* last = flagged_;
        for (const Slot slot : Slice<const Slot>{members + group.settled, members + group.count}) {
            *last = slot;
            arrival.point_at(block_.storage(slot));
            last += arrival.cell(entry) != store.now ? 1 : 0;
        }
        for (const Slot* slot = flagged_;
             slot != last && (slot = stay.thunks.batch(&stay, first_context_, call, slot, last)) != last;) {
            finish_stays_alone(*slot++, stay);
        }
    }

    /// The rest of the update of an agent whose stay has queued something.
    STANCE_NOINLINE void finish_stays_alone(Slot slot, const Callback& stay) {
        slot_ = slot;
        cursor = &slot_;
        unpack();
        void* const context = context_of(slot);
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
            Group* const group =
                (left >> lane & 1U) != 0 ? nullptr : block_.group_of(block_.leaves[block_.seat(lane, *cursor)]);
            if (group != nullptr) block_.groups.remove_in_update(*group, lane, *cursor);
        }
    }

    /// It leaves `machine` running and on the crowd's clock, since a run does not set those again for its next agent.
    STANCE_NOINLINE void pack_alone() noexcept {
        const Slot slot = store.slot_of(focused_);
        if (machine.now != store.now) set_clock(machine, store.now);
        block_.pack(slot, machine);
        machine.set(Machine::halted, false);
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
                listed |= block_.list(static_cast<Slot>(word * 64 + std::countr_zero(bits)));
            }
        }
        return listed;
    }

    bool time_moved_ = true;
    // With one lane, those who are not flagged have their stays at once, while their contexts are in the nearest cache.
    bool stays_early_ = false;
    std::uint64_t parked_words_ = 0;  // a bit for each word of `parked_` that is in use
    std::uint64_t parked_[largest_block / 64];
};

}  // namespace stance::detail
