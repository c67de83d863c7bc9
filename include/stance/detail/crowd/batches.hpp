// The second phase of a block's update: each link of each leaf's chains runs over that leaf's group.
#pragma once

#include <cstddef>
#include <cstdint>

#include <stance/detail/crowd/absentees.hpp>
#include <stance/detail/crowd/look_ahead.hpp>
#include <stance/detail/crowd/pass.hpp>

namespace stance::detail {

/// Where an FSM's chain would stop, the batch stops too, and that agent goes on from there at once, as the FSM would.
/// So no guard is asked twice, and no other agent runs between a guard's yes and its step.
class BatchRunner {
public:
    /// `spare` has room for a block's slots.
    STANCE_INLINE BatchRunner(CrowdPass& pass, Absentees& absentees, LookAhead& look_ahead, Ticks frame,
                              Slot* spare) noexcept
        : pass_{pass},
          call_{pass.call},
          block_{pass.block},
          absentees_{absentees},
          look_ahead_{look_ahead},
          contexts_{pass.contexts.at(pass.first_agent)},
          frame_{frame},
          spare_{spare} {}

    STANCE_INLINE void run(const Batch& batch) {
        const StateGroups groups = block_.groups();
        const Group& group = groups.groups[batch.group];
        if (group.count == 0) return;
        look_ahead_.steer(pass_.ahead, group.count);
        const Slot* const members = groups.members(group);
        if (!batch.before.empty() || batch.callback == nullptr)
            return run_sifted(batch, {members, members + group.count});
        // An agent that leaves is replaced by the group's last, so the batch goes on from the same place.
        for (const Slot* at = members;
             (at = run_until_stop(batch, at, members + group.count)) != members + group.count;) {
            if (!follow(batch, at)) ++at;
        }
    }

private:
    STANCE_INLINE const Slot* run_until_stop(const Batch& batch, const Slot* first, const Slot* last) {
        const Callback& callback = *batch.callback;
        if (batch.section != pause_section || !callback.takes_control) [[likely]]
            return callback.thunks.batch(&callback, contexts_, call_, first, last);
        pass_.set_lag(frame_);  // a pause is read at the frame's start
        const ScopeGuard catch_up{[this] { pass_.set_lag(0); }};
        return callback.thunks.batch(&callback, contexts_, call_, first, last);
    }

    /// For a transition that has conditions of the library's own. Those call no user code, so all are tried first.
    STANCE_NOINLINE void run_sifted(const Batch& batch, Slice<const Slot> members) {
        for (const Callback& condition : pass_.machine.chart->callbacks[batch.before]) {
            members = {spare_, sift(condition, batch.leaf, members)};
        }
        if (batch.before.empty()) members = {spare_, sift_nothing(members)};
        for (const Slot* at = members.first; at != members.last; ++at) {
            if (batch.callback != nullptr && (at = run_until_stop(batch, at, members.last)) == members.last) return;
            follow(batch, at);
        }
    }

    /// Lists those for whom a condition holds in `spare_`, which they may come from. @return the list's end.
    STANCE_INLINE Slot* sift(const Callback& condition, StateIndex leaf, Slice<const Slot> agents) noexcept {
        Machine each;
        each.chart = pass_.machine.chart;
        each.now = pass_.store.now;
        each.flags = Machine::has_storage;
        const bool in_first_lane = each.chart->states[leaf].lane == 0;
        Slot* end = spare_;
        for (const Slot slot : agents) {
            block_.unpack(slot, in_first_lane ? leaf : block_.leaves()[slot], each);
            *end = slot;
            end += holds(each, condition) ? 1 : 0;
        }
        return end;
    }

    Slot* sift_nothing(Slice<const Slot> agents) noexcept {
        Slot* end = spare_;
        for (const Slot slot : agents) *end++ = slot;
        return end;
    }

    /// Sees to the agent at which a batch has stopped. @return whether it has left its groups.
    STANCE_INLINE bool follow(const Batch& batch, const Slot* at) {
        const Slot slot = *at;
        void* const context = contexts_ + slot * pass_.contexts.stride;
        const bool guard_has_queued = batch.section != stay_section && !call_.queue.empty();
        if (!batch.after.empty() && !guard_has_queued && !rest_hold(batch, at, context) && call_.queue.empty())
            return false;
        absentees_.add(slot);
        const Candidate* const held =
            batch.section == polled_section ? &pass_.machine.chart->shortcuts.candidates[batch.link->subject] : nullptr;
        if (held != nullptr && held->plain && pass_.is_ordinary() && call_.queue.empty()) {
            pass_.take_up(slot, batch.leaf);
            begin_plain_jump(pass_.machine, *held);
            take_plain_jump<true>(call_, context, Jump{call_, pass_.machine, *held}, *held);
        } else {
            finish_alone(batch, slot, context);
        }
        pass_.put_down();
        return true;
    }

    STANCE_NOINLINE bool rest_hold(const Batch& batch, const Slot* at, void* context) {
        pass_.cursor = at;
        return first_refusal(call_, context, batch.after) == nullptr;
    }

    STANCE_NOINLINE void finish_alone(const Batch& batch, Slot slot, void* context) {
        pass_.take_up(slot);
        if (batch.section == stay_section || call_.queue.empty()) return follow_link(call_, context, *batch.link);
        // A guard has queued something, though guards should not, and its answer is lost. It will do both again.
        call_.queue.clear();
        if (const Callback* const link = run_chains(call_, context)) return follow_link(call_, context, *link);
        Engine{call_, context}.drain();
    }

    CrowdPass& pass_;
    CallState& call_;
    Block block_;
    Absentees& absentees_;
    LookAhead& look_ahead_;
    std::byte* contexts_;
    Ticks frame_;
    Slot* spare_;
};

}  // namespace stance::detail
