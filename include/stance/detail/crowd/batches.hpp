// The second phase of a block's update: each link of each leaf's chains runs over that leaf's group.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include <stance/detail/crowd/absentees.hpp>
#include <stance/detail/crowd/look_ahead.hpp>
#include <stance/detail/crowd/pass.hpp>
#include <stance/detail/fast/follow_pause.hpp>

namespace stance::detail {

/// `follow_link`, compiled once for the places that are not the hottest.
template <bool one_lane>
STANCE_NOINLINE void follow_alone(CallState& call, void* context, Ticks frame, const Callback& link) {
    follow_link<one_lane>(call, context, frame, link);
}

/// Where an FSM's chain would stop, the batch stops too, and that agent goes on from there at once, as the FSM would.
/// So no guard is asked twice, and no other agent runs between a guard's yes and its step.
template <bool one_lane>
class BatchRunner {
public:
    /// `spare` has room for a block's slots.
    STANCE_INLINE BatchRunner(CrowdPass& pass, Absentees<one_lane>& absentees, LookAhead& look_ahead, Ticks frame,
                              Slot* spare) noexcept
        : pass_{pass},
          absentees_{absentees},
          look_ahead_{look_ahead},
          contexts_{pass.contexts.at(pass.first_agent)},
          frame_{frame},
          spare_{spare} {}

    STANCE_INLINE void run(const Block& block, const Batch& batch) {
        Group& group = block.groups.groups[batch.group];
        if (group.count == 0) return;
        look_ahead_.steer(pass_.ahead, group.count);
        const Slot* const members = block.groups.members(group);
        if (!batch.before.empty() || batch.callback == nullptr)
            return run_sifted(batch, {members, members + group.count});
        const Slot* const stop = run_until_stop(batch, members, members + group.count);
        if (stop == members + group.count) return;
        if (batch.section == pause_section) return go_on_pausing(batch, group, stop);
        if (batch.candidate == nullptr || !batch.after.empty() || !pass_.is_ordinary())
            return go_on(batch, group, stop);
        go_on_stepping(batch, group, stop);
    }

private:
    /// The rest of a batch that has stopped. An agent that leaves is replaced by the group's last, so the batch goes on
    /// from the same place.
    STANCE_NOINLINE void go_on(const Batch& batch, const Group& group, const Slot* at) {
        const Slot* const members = pass_.block().groups.members(group);
        do {
            if (!follow(batch, at)) ++at;
        } while ((at = run_until_stop(batch, at, members + group.count)) != members + group.count);
    }

    /// The same for the commonest stops, those of a lone guard, with all that they share looked up once.
    STANCE_NOINLINE void go_on_stepping(const Batch& batch, Group& group, const Slot* at) {
        CrowdPass& pass = pass_;
        const Block block = pass.block();
        const Slot* const members = block.groups.members(group);
        const Candidate& held = *batch.candidate;
        std::byte* const contexts = contexts_;
        const std::size_t stride = pass.contexts.stride;
        const Ticks now = pass.store.now;
        const Ticks since = now - frame_;
        do {
            if (!pass.call.queue.empty()) [[unlikely]] {
                follow(batch, at);
                continue;
            }
            STANCE_ASSERT(at < members + group.count);
            const Slot slot = *at;
            const Ticks deadline = held.next_deadline == NextDeadline::earlier ? block.alarms.at(slot) : 0;
            pass.take_up(block, slot, one_lane ? batch.leaf : block.leaves[slot], now, deadline);
            absentees_.add(block, group, at);
            Follower<one_lane>{pass.call, pass.machine, contexts + slot * stride, since, now}.follow_guard(held);
            pass.put_down<one_lane>(block, slot, now);
        } while ((at = run_until_stop(batch, at, members + group.count)) != members + group.count);
    }

    /// No step hangs on a pause's guard, so all who are paused are found first, while their memory is on its way.
    STANCE_NOINLINE void go_on_pausing(const Batch& batch, Group& group, const Slot* at) {
        CrowdPass& pass = pass_;
        const Block block = pass.block();
        const Slot* const members = block.groups.members(group);
        Slot* found = spare_;
        do {
            if (!pass.call.queue.empty()) [[unlikely]] {
                follow(batch, at);
                continue;
            }
            *found++ = *at;
            block.prefetch_agent(*at);
            absentees_.add(block, group, at);
        } while ((at = run_until_stop(batch, at, members + group.count)) != members + group.count);

        const Shortcuts& tables = pass.machine.chart->shortcuts;
        const Pause& pause = tables.pauses[batch.link->subject];
        if (pause.plain && !tables.updates[pause.parent].polls) return stand_together(batch, pause, found);
        for (const Slot slot : Slice<Slot>{spare_, found}) {
            pass.take_up_from_batch(block, slot);
            follow_alone<one_lane>(pass.call, context_of(slot), frame_, *batch.link);
            pass.put_down<one_lane>(block, slot, pass.store.now);
        }
    }

    /// Those who are listed in `spare_` have only the stays above their pause left, and have those as a batch.
    STANCE_NOINLINE void stand_together(const Batch& batch, const Pause& pause, Slot* last) {
        CrowdPass& pass = pass_;
        const Block block = pass.block();
        const Ticks now = pass.store.now;
        const Ticks frame = frame_;
        Machine each = pass.store.blank_machine();
        for (const Slot slot : Slice<Slot>{spare_, last}) {
            block.unpack(slot, batch.leaf, each);
            each.next_deadline = block.alarms.at(slot);
            hold_still<one_lane>(each, pause, frame);
            block.pack<one_lane>(slot, each);
        }
        const Shortcuts& tables = pass.machine.chart->shortcuts;
        for (const Callback& link : tables.links[tables.updates[pause.parent].chains[stay_section]]) {
            const Batch stay{&link, &link, nullptr, {}, {}, batch.group, batch.leaf, stay_section};
            for (const Slot* at = spare_; (at = run_until_stop(stay, at, last)) != last;) {
                const Slot slot = std::exchange(spare_[at - spare_], *--last);
                pass.take_up(slot);
                Follower<one_lane> follower{pass.call, pass.machine, context_of(slot), now - frame, now};
                follower.paused = pause.depth;
                follower.follow_stay(link);
                pass.put_down<one_lane>(block, slot, now);
            }
        }
    }

    [[nodiscard]] STANCE_INLINE void* context_of(Slot slot) const noexcept {
        return contexts_ + slot * pass_.contexts.stride;
    }

    STANCE_INLINE const Slot* run_until_stop(const Batch& batch, const Slot* first, const Slot* last) {
        STANCE_ASSERT(batch.callback != nullptr && first <= last && pass_.call.queue.empty());
        const Callback& callback = *batch.callback;
        if (!callback.takes_control) [[likely]]
            return callback.thunks.batch(&callback, contexts_, pass_.call, first, last);
        return run_with_control(batch, first, last);
    }

    /// A pause is read at the frame's start.
    STANCE_NOINLINE const Slot* run_with_control(const Batch& batch, const Slot* first, const Slot* last) {
        pass_.show_batch(*batch.callback, pass_.store.now - (batch.section == pause_section ? frame_ : 0));
        const ScopeGuard end{[this] { pass_.end_batch(); }};
        return batch.callback->thunks.batch(batch.callback, contexts_, pass_.call, first, last);
    }

    /// For a transition that has conditions of the library's own. Those call no user code, so all are tried first.
    STANCE_NOINLINE void run_sifted(const Batch& batch, Slice<const Slot> members) {
        for (const Callback& condition : pass_.machine.chart->callbacks[batch.before]) {
            members = {spare_, sift(condition, batch.leaf, members)};
        }
        if (batch.before.empty()) members = {spare_, std::uninitialized_copy(members.first, members.last, spare_)};
        for (const Slot* at = members.first; at != members.last; ++at) {
            if (batch.callback != nullptr && (at = run_until_stop(batch, at, members.last)) == members.last) return;
            follow(batch, at);
        }
    }

    /// Lists those for whom a condition holds in `spare_`, which they may come from. @return the list's end.
    STANCE_INLINE Slot* sift(const Callback& condition, StateIndex leaf, Slice<const Slot> agents) noexcept {
        const ChartData& chart = *pass_.machine.chart;
        const Ticks delay = fixed_delay_of(chart, condition);
        if (delay != unset)
            return sift_by_time(chart.states[condition.state], threshold_of(delay),
                                condition.condition == ConditionKind::due, agents);
        Machine each = pass_.store.blank_machine();
        const bool in_first_lane = chart.states[leaf].lane == 0;
        const Block block = pass_.block();
        Slot* end = spare_;
        for (const Slot slot : agents) {
            block.unpack(slot, in_first_lane ? leaf : block.leaves[slot], each);
            *end = slot;
            end += holds(each, condition) ? 1 : 0;
        }
        return end;
    }

    /// Likewise those whose time in a state has reached a threshold, or those whose time has not.
    STANCE_INLINE Slot* sift_by_time(const StateNode& node, Ticks threshold, bool reached,
                                     Slice<const Slot> agents) noexcept {
        const Block::Column column = pass_.block().entry_times_of(node);
        const Ticks latest = pass_.store.now - threshold;
        Slot* end = spare_;
        for (const Slot slot : agents) {
            const void* const entered = column.first + slot * column.stride;
            *end = slot;
            end += (*static_cast<const Ticks*>(entered) <= latest) == reached ? 1 : 0;
        }
        return end;
    }

    /// Sees to the agent at which a batch has stopped. @return whether it has left its groups.
    STANCE_NOINLINE bool follow(const Batch& batch, const Slot* at) {
        const Slot slot = *at;
        void* const context = context_of(slot);
        const bool holds =
            !std::exchange(pass_.has_refused, false) && (batch.after.empty() || rest_hold(batch, at, context));
        if (!holds && pass_.call.queue.empty()) return false;
        absentees_.add(pass_.block(), slot);
        pass_.take_up_from_batch(pass_.block(), slot);
        holds ? follow_link<one_lane>(pass_.call, context, frame_, *batch.link) : go_on_alone(batch, context);
        pass_.put_down<one_lane>(pass_.block(), slot, pass_.store.now);
        return true;
    }

    STANCE_NOINLINE bool rest_hold(const Batch& batch, const Slot* at, void* context) {
        pass_.cursor = at;
        return first_refusal(pass_.call, context, pass_.machine.chart->callbacks[batch.after]) == nullptr;
    }

    /// A guard that does not hold has queued something, though guards should not. The chains go on as an FSM's would.
    STANCE_COLD void go_on_alone(const Batch& batch, void* context) {
        const Callback* link = batch.link->go_on(context, pass_.call);
        if (link == nullptr) link = run_chains(pass_.call, context, batch.section, batch.leaf);
        link != nullptr ? finish_from_link(pass_.call, context, frame_, *link) : Engine{pass_.call, context}.drain();
    }

    CrowdPass& pass_;
    Absentees<one_lane>& absentees_;
    LookAhead& look_ahead_;
    std::byte* contexts_;
    Ticks frame_;
    Slot* spare_;
};

}  // namespace stance::detail
