// The commonest calls in which something happens, made with the tables alone: a guard holds, one timer comes due, a
// state is paused, or an event is taken. Each is the same few chains and one jump that an `Update` or an `Engine` would
// come to, without the bookkeeping that they need for the rest. As soon as there is more to it, a Follower tells them
// how far it has come, and they finish the call.
//
// This file has the parts that those calls share, and the first of them. The files named follow_* have the others.
#pragma once

#include <cstdint>
#include <utility>

#include <stance/detail/fast/dispatch.hpp>

namespace stance::detail {

/// Whether a machine's flags let a Follower take it. A callback can change that.
STANCE_INLINE bool can_follow(const Machine& machine) noexcept {
    return !machine.is(Machine::off_shortcuts | Machine::has_disabled);
}

/// Settles a machine after a jump, and serves its queue. @return false if that has taken all the rest of the call.
STANCE_NOINLINE bool settle(CallState& call, void* context, Handover& progress, bool in_update) {
    const auto follow = call.machine.chart->code.follow_immediates;
    if (follow != nullptr && follow(call, context, progress)) return true;
    progress.drains = true;
    call.machine.next_deadline = 0;  // the jump's has left kept events out
    in_update ? finish_update(call, context, progress) : finish_call(call, context, progress);
    return false;
}

/// One call of a machine for which `can_follow` holds. Set `one_lane` if its chart has no other. Afterwards its queue
/// is empty, and its `next_deadline` is right or 0.
template <bool one_lane>
class Follower {
public:
    CallState& call;
    Machine& machine;
    const ChartData& chart;
    void* const context;
    Ticks since;  ///< the moment before the present one, or the frame's start
    const Ticks end;
    StateIndex paused = no_state;  ///< the least depth that is

    /// The machine's clock stands at `frame_end` already. Where no update goes on, that is simply the present.
    STANCE_INLINE Follower(CallState& given_call, Machine& given_machine, void* given_context, Ticks frame_start,
                           Ticks frame_end) noexcept
        : call{given_call},
          machine{given_machine},
          chart{*given_machine.chart},
          context{given_context},
          since{frame_start},
          end{frame_end} {
        STANCE_ASSERT((!one_lane || chart.lanes == 1) && machine.now == end);
    }

    /// The rest of an update whose chain has stopped at a polled transition.
    STANCE_INLINE void follow_guard(const Candidate& held) {
        if (const Candidate* const other = ask_later_lanes(held); other != nullptr || !held.plain) [[unlikely]]
            return hand_over_at({&held, other});
        if (take(held) && !held.ends_update && is_quiet_after(held)) run_stays();
    }

    /// Likewise at a stay that has queued something.
    STANCE_INLINE void follow_stay(const Callback& link) {
        hand_over_after_stays(finish_stays_of_state(call, context, &link));
    }

    // The tables.

    [[nodiscard]] STANCE_INLINE StateIndex next_leaf(StateIndex leaf) const noexcept {
        return one_lane ? StateIndex{0} : machine.next_leaf(leaf);
    }
    [[nodiscard]] STANCE_INLINE bool is_alone() const noexcept { return next_leaf(machine.leaf) == 0; }
    [[nodiscard]] STANCE_INLINE bool has_immediates() const noexcept {
        StateIndex leaf = machine.leaf;
        while (leaf != 0 && !chart.states[leaf].settles) leaf = next_leaf(leaf);
        return leaf != 0;
    }
    [[nodiscard]] STANCE_INLINE StateIndex leaf_in_lane_of(StateIndex state) const noexcept {
        return one_lane ? machine.leaf : machine.deepest(chart.states[state].lane);
    }
    [[nodiscard]] STANCE_INLINE const LeafUpdate& update_of(StateIndex state) const noexcept {
        return chart.shortcuts.updates[state];
    }
    [[nodiscard]] STANCE_INLINE const Candidate* candidate_of(const Callback* link) const noexcept {
        return link == nullptr ? nullptr : &chart.shortcuts.candidates[link->subject];
    }

    // Asking. A chain or a section gives the link at which it has stopped, or null.

    STANCE_INLINE const Callback* run(const Callback* chain) { return run_chain(chain, context, call); }

    /// Runs one section for the other lanes, from that of `first` up to that of `last`.
    STANCE_INLINE const Callback* run_section(Section section, StateIndex first, StateIndex last) {
        for (StateIndex leaf = first; !one_lane && leaf != last; leaf = next_leaf(leaf)) {
            if (const Callback* const link = run(update_of(leaf).heads[section])) return link;
        }
        return nullptr;
    }
    STANCE_INLINE const Callback* run_section(Section section) {
        return one_lane ? run(update_of(machine.leaf).heads[section]) : run_section(section, machine.leaf, 0);
    }

    /// The first of a list that holds, or null.
    STANCE_INLINE const Candidate* first_of(const Candidate* candidate) {
        while (candidate != nullptr && !holds(*candidate)) candidate = candidate->next();
        return candidate;
    }

    /// Asks the polled candidates from one up to `last`, or to the end, that do not wait for a deadline.
    STANCE_INLINE const Candidate* first_that_holds(const Candidate* candidate, const Candidate* last) {
        for (; candidate != last; candidate = candidate->next()) {
            if (!candidate->waits_for_deadline && holds(*candidate)) return candidate;
        }
        return nullptr;
    }

    /// Other regions add to the step of a plain jump. @return the first candidate that one offers, or null.
    STANCE_INLINE const Candidate* ask_later_lanes(const Candidate& held) {
        if (one_lane || !held.plain) return nullptr;
        return candidate_of(run_section(polled_section, next_leaf(machine.deepest(held.lane)), 0));
    }

    // Going on. Each of these that returns false has handed the call over.

    /// Takes a plain jump, and the `immediately()` jumps that follow it. An update would go on with the stage `next`.
    template <bool in_update = true>
    STANCE_INLINE bool take(const Candidate& jump, Stage next = Stage::timers) {
        take_one(jump);
        jump_ = &jump;
        steps_ = 1;
        if (call.queue.empty() && (!jump.settles || !may_settle<one_lane>(machine))) [[likely]]
            return true;
        Handover rest = progress(next);
        const bool has_settled = settle(call, context, rest, in_update);
        jump_ = rest.jump;
        steps_ = rest.steps;
        return has_settled;
    }

    /// Goes on with a short run of plain `immediately()` jumps. @return whether that has settled the machine.
    STANCE_INLINE bool take_immediates(Handover& so_far) {
        constexpr std::uint32_t most_steps = 4;
        while (call.queue.empty() && can_follow(machine) && is_alone() && so_far.steps < most_steps &&
               so_far.steps < chart.max_steps) {
            if (!may_settle<one_lane>(machine)) return true;
            const Candidate* const first = update_of(machine.leaf).immediates;
            if (first == nullptr || first->verdict == Verdict::unknown || chart.states[machine.leaf].hears_kept) break;
            const Candidate* const held = first_of(first);
            if (held == nullptr) return call.queue.empty();
            if (!held->plain) {
                so_far.immediate = held;
                break;
            }
            take_one(*held);
            ++so_far.steps;
            if (stay_limit(chart, held->entry_depth, no_state) <= stay_limit(chart, so_far.jump->entry_depth, no_state))
                so_far.jump = held;
        }
        return false;
    }

    /// How many steps it has taken.
    [[nodiscard]] STANCE_INLINE std::uint32_t steps() const noexcept { return steps_; }

    /// After a jump at the frame's end, only a named timer that has run out can have anything left to do.
    STANCE_INLINE bool is_quiet_after(const Candidate& jump) {
        return (!jump.hears_timers && steps_ == 1) || is_quiet(Stage::timers);
    }

    /// Whether nothing more is due in this frame.
    STANCE_INLINE bool is_quiet(Stage next) {
        if (machine.next_deadline == 0) machine.next_deadline = find_deadline(machine, since, end);
        if (machine.next_deadline > end) [[likely]]
            return true;
        hand_over(next);
        return false;
    }

    /// The frame's end, once nothing is due any more. @return whether only the stays are left.
    STANCE_INLINE bool poll() {
        const bool has_moved_on = machine.now != end;
        if (has_moved_on) since = std::exchange(machine.now, end);
        const bool may_be_unsettled = has_moved_on && jump_ != nullptr && may_settle<one_lane>(machine);
        if (may_be_unsettled || !can_follow(machine)) [[unlikely]] {
            hand_over(Stage::transitions, may_be_unsettled);
            return false;
        }
        const Candidate* const held = candidate_of(run_section(polled_section));
        if (held != nullptr) [[unlikely]]
            hand_over_at({held});
        return held == nullptr;
    }

    STANCE_INLINE void run_stays() {
        for (StateIndex leaf = machine.leaf; one_lane || leaf != 0; leaf = next_leaf(leaf)) {
            const bool has_jumped = jump_ != nullptr && (one_lane || chart.states[leaf].lane == jump_->lane);
            if (const Callback* const stay = run(has_jumped ? jump_->stays : update_of(leaf).heads[stay_section]))
                [[unlikely]]
                return follow_stay(*stay);
            if (one_lane) break;
        }
        serve_guards();
    }

    /// Ends an update, in case a guard has queued something, though guards should not.
    STANCE_INLINE void serve_guards() {
        if (!call.queue.empty()) [[unlikely]]
            finish_call(call, context, progress(Stage::timers));
    }

    // Handing over.

    [[nodiscard]] STANCE_INLINE Handover progress(Stage stage) const noexcept {
        return {.stage = stage, .since = since, .end = end, .jump = jump_, .steps = steps_, .paused = paused};
    }

    STANCE_INLINE void hand_over(Stage stage, bool drains = false) {
        Handover rest = progress(stage);
        rest.drains = drains;
        finish_update(call, context, rest);
    }

    /// In the middle of a poll.
    STANCE_INLINE void hand_over_at(Asked asked) {
        Handover rest = progress(Stage::transitions);
        rest.asked = asked;
        finish_update(call, context, rest);
    }

    /// The states up to this one have had their stays.
    STANCE_INLINE void hand_over_after_stays(StateIndex state) {
        Handover rest = progress(Stage::stays);
        rest.stayed = state;
        finish_update(call, context, rest);
    }

private:
    STANCE_INLINE bool holds(const Candidate& candidate) {
        return candidate.source_depth < paused && first_refusal(call, context, candidate.conditions) == nullptr;
    }

    STANCE_INLINE void take_one(const Candidate& jump) {
        STANCE_ASSERT(jump.plain);
        if (jump.next_deadline != NextDeadline::unknown) {
            const Ticks others = jump.next_deadline == NextDeadline::fixed ? clock_limit : machine.next_deadline;
            machine.next_deadline = earlier(machine.now + jump.first_deadline, others);
        } else if (jump.changes_machine()) {
            machine.next_deadline = 0;
            if (jump.marks_timers) mark_fired(machine, chart.transitions[jump.transition]);
        } else {
            call.passage = {};
            return Jump{call, machine, jump}.act(context);
        }
        Jump{call, machine, jump}.take<one_lane>(context);
    }

    const Candidate* jump_ = nullptr;  // of those that it has taken, the one that says who is due a stay
    std::uint32_t steps_ = 0;
};

STANCE_LAZY bool follow_immediates(CallState& call, void* context, Handover& progress) {
    return Follower<false>{call, call.machine, context, progress.since, call.machine.now}.take_immediates(progress);
}

/// The rest of an update whose chain has stopped at an `immediately()`. The frame's poll is still to come.
STANCE_LAZY void follow_immediate_link(CallState& call, void* context, Ticks frame, const Callback& link) {
    Follower<false> follower{call, call.machine, context, call.machine.now - frame, call.machine.now};
    const Candidate& held = *follower.candidate_of(&link);
    if (!held.plain || !follower.is_alone()) return finish_from_link(call, context, frame, link);
    if (follower.take(held, Stage::transitions) && follower.is_quiet(Stage::transitions) && follower.poll())
        follower.run_stays();
}

/// The rest of an update whose chain has stopped at `link`, for a machine with any flags.
template <bool one_lane>
STANCE_INLINE void follow_link(CallState& call, void* context, Ticks frame, const Callback& link) {
    Machine& machine = call.machine;
    const Candidate* const held =
        link.transition == none ? nullptr : &machine.chart->shortcuts.candidates[link.subject];
    if (!can_follow(machine) || link.subject == none) [[unlikely]]
        return finish_from_link(call, context, frame, link);
    if (held == nullptr) return machine.chart->code.follow_pause(call, context, frame, link);
    if (held->is_immediate) return machine.chart->code.follow_immediate_link(call, context, frame, link);
    Follower<one_lane>{call, machine, context, machine.now - frame, machine.now}.follow_guard(*held);
}

}  // namespace stance::detail
