// The commonest calls in which something happens, made with the tables alone: a guard holds, one timer comes due, a
// state is paused, or an event is taken. Each is the same few chains and one jump that an `Update` or an `Engine` would
// come to, without the bookkeeping that they need for the rest. As soon as there is more to it, a Follower tells them
// how far it has come, and they finish the call.
#pragma once

#include <cstdint>
#include <utility>

#include <stance/detail/base/scope_guard.hpp>
#include <stance/detail/fast/dispatch.hpp>

namespace stance::detail {

/// Whether a machine's flags let a Follower take it. A callback can change that.
STANCE_INLINE bool can_follow(const Machine& machine) noexcept {
    return !machine.is(Machine::off_shortcuts | Machine::has_disabled);
}

inline void follow_link(CallState& call, void* context, Ticks frame, const Callback& link);

/// The machine must be running, and have none of the flags `off_shortcuts` and `has_disabled`. Set `one_lane` if its
/// chart has no other. Afterwards its queue is empty, and its `next_deadline` is right or 0.
template <bool one_lane>
class Follower {
public:
    /// The frame is from `since` to `end`, where the machine's clock stands already.
    STANCE_INLINE Follower(CallState& call, Machine& machine, void* given_context, Ticks since, Ticks end) noexcept
        : call_{call}, machine_{machine}, chart_{*machine.chart}, context_{given_context}, since_{since}, end_{end} {
        STANCE_ASSERT(!one_lane || chart_.lanes == 1);
    }

    /// An update that has reached the machine's deadline.
    STANCE_INLINE void update() {
        if (!chart_.shortcuts.all_listed) [[unlikely]]
            return hand_over(Stage::pauses);
        if (chart_.uses(feature::pause)) {
            if (const Callback* const link = run_section(pause_section)) [[unlikely]]
                return follow_link(call_, context_, end_ - since_, *link);
        }
        const Candidate* const timeout = one_lane ? update_of(machine_.leaf).timeout : nullptr;
        Soonest due{chart_.states[machine_.leaf].first_timer};
        if (timeout == nullptr) {
            if (chart_.uses(feature::kept_events) && kept_any_at(machine_, since_)) [[unlikely]]
                return hand_over(Stage::frame);
            due = find_soonest<one_lane>(machine_, since_);
            if (due.alarm > end_ || due.next_alarm <= end_ || !due.timer->plain || may_settle<one_lane>(machine_))
                [[unlikely]]
                return hand_over(Stage::frame);
        }
        const Timer& timer = *due.timer;
        const Reading reading = read_timer(machine_, timer);
        if (reading.alarm > end_ || !reading.comes_after(since_)) [[unlikely]]
            return hand_over(Stage::frame);
        machine_.next_deadline = due.next_alarm;
        const bool is_inside = reading.is_inside(end_);
        if (!is_inside && timer.kind == TimerKind::every) return ring_among_stays(timer, reading);
        if (is_inside) machine_.now = reading.deadline();
        ScopeGuard cut_short{[&machine = machine_, end = end_] {
            machine.now = end;
            machine.next_deadline = 0;
        }};
        Rest rest = timer.transition == none ? ring(timer, reading) : poll_with(timer, timeout);
        if (rest == Rest::poll) rest = poll();
        if (rest == Rest::stays) run_stays();
        cut_short.dismiss();
    }

    /// The rest of an update whose chain has stopped at a polled transition.
    STANCE_INLINE void follow_guard(const Candidate& held) {
        if (const Candidate* const other = ask_later_lanes(held); other != nullptr || !held.plain) [[unlikely]]
            return hand_over_at(held, other);
        if (take(held) && !held.ends_update && is_quiet_after(held)) run_stays();
    }

    /// Likewise at the guard of a pause. What lies above the paused state has its update as usual. `deadline` is the
    /// machine's as it stands, or 0.
    STANCE_INLINE void follow_pause(const Callback& link, Ticks deadline) {
        const StateNode& paused = chart_.states[link.state];
        const StateNode& above = chart_.states[paused.parent];
        if (!is_alone() || above.first_timer != nullptr || above.settles || above.hears_kept) [[unlikely]]
            return finish_update(call_, context_,
                                 {.stage = Stage::pauses, .since = since_, .end = end_, .held_pause = link.subject});
        LaneScratch lane;
        lane.paused_in_update = paused_ = paused.depth;
        hold_paused<true>(machine_, &lane, end_ - since_);
        // All its timers have stood still, unless one waits for a named timer or a kept event.
        const bool only_own_timers = chart_.named_timers.empty() && !keeps_any(machine_);
        if (only_own_timers && deadline > end_)
            machine_.next_deadline = earlier(deadline + (end_ - since_), clock_limit);
        if (update_of(paused.parent).polls) {
            if (const Candidate* const held = first_that_holds(update_of(machine_.leaf).polled, nullptr)) [[unlikely]]
                return hand_over_at(*held, nullptr);
        }
        if (const Callback* const stay = run(update_of(paused.parent).chains[stay_section])) [[unlikely]]
            follow_stay(*stay);
    }

    /// Likewise at a stay that has queued something.
    STANCE_INLINE void follow_stay(const Callback& link) {
        Progress rest = progress(Stage::stays);
        rest.stayed = finish_stays_of_state(call_, context_, &link);
        finish_update(call_, context_, rest);
    }

    /// Offers `call.event`. `first` is lane 0's first candidate for it.
    STANCE_INLINE Served offer(const Candidate& first) {
        if (!is_alone() || first.verdict == Verdict::unknown) [[unlikely]]
            return serve(call_, context_, {Cause::event, 0, *call_.event});
        if (chart_.states[machine_.leaf].may_pause) {
            LaneScratch lane;
            lane.paused = no_state;
            read_pauses(call_, context_, &lane);
            paused_ = lane.paused;
        }
        if (const StateNode& leaf = chart_.states[machine_.leaf];
            leaf.handled_keys != 0 &&
            run_handlers(call_, context_, chart_.key_of(*call_.event), machine_.leaf, paused_)) {
            const bool is_all = first.verdict == Verdict::nothing && call_.queue.empty() && !leaf.settles &&
                                !chart_.uses(feature::kept_events);
            return is_all ? Served{true, false} : finish_event(call_, context_, nullptr, paused_);
        }
        const Candidate* const held = first_of(first.verdict == Verdict::nothing ? nullptr : &first);
        if (held != nullptr && (!held->plain || paused_ != no_state)) [[unlikely]]
            return finish_event(call_, context_, held, paused_);
        const bool is_kept =
            chart_.uses(feature::kept_events) && note_offer(machine_, chart_.key_of(*call_.event), held != nullptr);
        if (held == nullptr) {
            if (call_.queue.empty()) [[likely]]
                return {false, is_kept};
            finish_call(call_, context_, progress(Stage::timers));
            return {false, true};
        }
        const bool settled = take<false>(*held);
        return {true, !settled || is_kept || steps_ != 1 || held->changes_machine()};
    }

private:
    /// What is left for the Follower to do of an update.
    enum class Rest : std::uint8_t { nothing, poll, stays };

    [[nodiscard]] STANCE_INLINE StateIndex next_leaf(StateIndex leaf) const noexcept {
        return one_lane ? StateIndex{0} : machine_.next_leaf(leaf);
    }
    [[nodiscard]] STANCE_INLINE bool is_alone() const noexcept { return next_leaf(machine_.leaf) == 0; }
    [[nodiscard]] STANCE_INLINE const LeafUpdate& update_of(StateIndex state) const noexcept {
        return chart_.shortcuts.updates[state];
    }

    STANCE_INLINE const Callback* run(Range chain) {
        return chain.empty() ? nullptr : chart_.shortcuts.links[chain.first](context_, call_);
    }

    /// Runs one section for the other lanes, from that of `first` up to that of `last`.
    STANCE_INLINE const Callback* run_section(Section section, StateIndex first, StateIndex last) {
        for (StateIndex leaf = first; !one_lane && leaf != last; leaf = next_leaf(leaf)) {
            if (const Callback* const link = run(update_of(leaf).chains[section])) return link;
        }
        return nullptr;
    }
    STANCE_INLINE const Callback* run_section(Section section) {
        return one_lane ? run(update_of(machine_.leaf).chains[section]) : run_section(section, machine_.leaf, 0);
    }

    [[nodiscard]] STANCE_INLINE const Candidate* candidate_of(const Callback* link) const noexcept {
        return link == nullptr ? nullptr : &chart_.shortcuts.candidates[link->subject];
    }

    STANCE_INLINE bool holds(const Candidate& candidate) {
        return candidate.source_depth < paused_ && first_refusal(call_, context_, candidate.conditions) == nullptr;
    }

    /// The first of a list that holds, or null.
    STANCE_INLINE const Candidate* first_of(const Candidate* candidate) {
        while (candidate != nullptr && !holds(*candidate)) candidate = candidate->last ? nullptr : candidate + 1;
        return candidate;
    }

    /// Asks the polled candidates from one up to `last`, or to the end, that do not wait for a deadline.
    STANCE_INLINE const Candidate* first_that_holds(const Candidate* candidate, const Candidate* last) {
        for (; candidate != last; candidate = candidate->last ? nullptr : candidate + 1) {
            if (!candidate->waits_for_deadline && holds(*candidate)) return candidate;
        }
        return nullptr;
    }

    /// Other regions add to the step of a plain jump. @return the first candidate that one offers, or null.
    STANCE_INLINE const Candidate* ask_later_lanes(const Candidate& held) {
        if (one_lane || !held.plain) return nullptr;
        return candidate_of(run_section(polled_section, next_leaf(machine_.deepest(held.lane)), 0));
    }

    /// An `at`, or an `every` inside the frame.
    STANCE_INLINE Rest ring(const Timer& timer, const Reading& reading) {
        ring_own_timer(call_, context_, timer, reading);
        if (timer.kind == TimerKind::every) note_next_period(timer);
        if (call_.queue.empty() && machine_.next_deadline > end_) [[likely]]
            return Rest::poll;
        hand_over(timer.kind == TimerKind::at ? Stage::settling : Stage::everys, !call_.queue.empty());
        return Rest::nothing;
    }

    /// An `every` at the frame's end.
    STANCE_INLINE void ring_among_stays(const Timer& timer, const Reading& reading) {
        if (const Candidate* const held = candidate_of(run_section(polled_section))) [[unlikely]]
            return hand_over_at(*held, nullptr);
        const StateNode& node = chart_.states[timer.state];
        const StateIndex leaf = one_lane ? machine_.leaf : machine_.deepest(node.lane);
        const Range before = update_of(node.parent_in_lane).chains[stay_section];
        const Range all = update_of(leaf).chains[stay_section];
        const Callback* stay = run_section(stay_section, machine_.leaf, leaf);
        if (stay == nullptr) stay = run(before);
        if (stay != nullptr) [[unlikely]]
            return follow_stay(*stay);
        ring_own_timer(call_, context_, timer, reading);
        note_next_period(timer);
        if (!call_.queue.empty()) [[unlikely]] {
            Progress rest = progress(Stage::stays);
            rest.stayed = static_cast<StateIndex>(timer.state - 1);
            return finish_update(call_, context_, rest);
        }
        stay = run({all.first + before.size(), all.last});
        if (stay == nullptr) stay = run_section(stay_section, next_leaf(leaf), 0);
        if (stay != nullptr) [[unlikely]]
            follow_stay(*stay);
    }

    STANCE_INLINE void note_next_period(const Timer& every) noexcept {
        machine_.next_deadline = later(earlier(machine_.next_deadline, read_timer(machine_, every).alarm), 0);
    }

    /// A poll in which one transition has its turn as a timer. `own` is its candidate, if that is known.
    STANCE_INLINE Rest poll_with(const Timer& timer, const Candidate* own) {
        const bool at_end = machine_.now == end_;
        const StateIndex leaf = one_lane
                                    ? machine_.leaf
                                    : machine_.deepest(chart_.states[chart_.transitions[timer.transition].source].lane);
        const Candidate* const first = update_of(leaf).polled;
        if (own == nullptr) own = find_candidate(first, timer.transition);
        if (own == nullptr || !own->plain || (!one_lane && !at_end && own->has_outer_rivals)) [[unlikely]] {
            hand_over(Stage::transitions);
            return Rest::nothing;
        }
        Asked asked{at_end ? candidate_of(run_section(polled_section, machine_.leaf, leaf)) : nullptr};
        if (asked.first == nullptr) asked.first = first_that_holds(first, own);
        // The first of its conditions is the timer itself.
        if (asked.first == nullptr &&
            first_refusal(call_, context_, {own->conditions.first + 1, own->conditions.last}) != nullptr)
            asked = {own, nullptr, true};
        if (const Candidate* const other = asked.first == nullptr && at_end ? ask_later_lanes(*own) : nullptr)
            asked = {own, other};
        if (asked.first != nullptr) [[unlikely]] {
            hand_over_at(*asked.first, asked.second, asked.has_refused);
            return Rest::nothing;
        }
        const bool is_reaction = own->entry_depth == no_state;
        const Stage next = is_reaction ? Stage::transitions : Stage::timers;
        if (!take(*own, next)) return Rest::nothing;
        if (at_end && own->ends_update && !is_reaction) return Rest::nothing;
        if (at_end && !is_reaction) return is_quiet_after(*own) ? Rest::stays : Rest::nothing;
        return is_quiet(next) ? Rest::poll : Rest::nothing;
    }

    /// Takes a plain jump, and the `immediately()` jumps that follow it. @return false if the call has been handed
    /// over.
    template <bool in_update = true>
    STANCE_INLINE bool take(const Candidate& jump, Stage next = Stage::timers) {
        take_one(jump);
        jump_ = &jump;
        steps_ = 1;
        if (call_.queue.empty() && (jump.ends_update || !(jump.settles && may_settle<one_lane>(machine_)))) [[likely]]
            return true;
        Progress rest = progress(next);
        const bool has_settled = settle(call_, context_, rest);
        jump_ = rest.jump;
        steps_ = rest.steps;
        if (!has_settled) in_update ? finish_update(call_, context_, rest) : finish_call(call_, context_, rest);
        return has_settled;
    }

    /// Goes on with a short run of plain `immediately()` jumps. @return whether that has settled the machine.
    STANCE_NOINLINE static bool settle(CallState& call, void* context, Progress& progress) {
        constexpr std::uint32_t most_steps = 4;
        Follower follower{call, call.machine, context, progress.since, progress.end};
        const Machine& machine = call.machine;
        const ChartData& chart = *machine.chart;
        progress.drains = true;
        while (call.queue.empty() && can_follow(machine) && follower.is_alone() && progress.steps < most_steps &&
               progress.steps < chart.max_steps) {
            if (!may_settle<one_lane>(machine)) return true;
            const Candidate* const first = follower.update_of(machine.leaf).immediates;
            if (first == nullptr || first->verdict == Verdict::unknown || chart.states[machine.leaf].hears_kept) break;
            const Candidate* const held = follower.first_of(first);
            if (held == nullptr) return call.queue.empty();
            if (!held->plain) {
                progress.immediate = held;
                break;
            }
            follower.take_one(*held);
            ++progress.steps;
            if (chart.stay_on_entry || held->entry_depth < progress.jump->entry_depth) progress.jump = held;
        }
        return false;
    }

    STANCE_INLINE void take_one(const Candidate& jump) {
        STANCE_ASSERT(jump.plain);
        if (jump.fixed_deadline) {
            machine_.next_deadline = earlier(machine_.now + jump.first_deadline, clock_limit);
        } else if (jump.changes_machine()) {
            machine_.next_deadline = 0;
            if (jump.marks_timers) mark_fired(machine_, chart_.transitions[jump.transition]);
        }
        Jump{call_, machine_, jump}.take<one_lane>(context_);
    }

    /// After a jump at the frame's end, only a named timer that has run out can have anything left to do.
    STANCE_INLINE bool is_quiet_after(const Candidate& jump) {
        return (!jump.hears_timers && steps_ == 1) || is_quiet(Stage::timers);
    }

    /// Whether nothing more is due in this frame. If something is, the update is handed over.
    STANCE_INLINE bool is_quiet(Stage next) {
        if (machine_.next_deadline == 0) machine_.next_deadline = find_deadline<one_lane>(machine_, since_, end_);
        if (machine_.next_deadline > end_) [[likely]]
            return true;
        hand_over(next);
        return false;
    }

    /// The frame's end, once nothing is due any more.
    STANCE_INLINE Rest poll() {
        const bool has_moved_on = machine_.now != end_;
        if (has_moved_on) since_ = std::exchange(machine_.now, end_);
        const bool may_be_unsettled = has_moved_on && jump_ != nullptr && may_settle<one_lane>(machine_);
        if (may_be_unsettled || !can_follow(machine_)) [[unlikely]] {
            hand_over(Stage::transitions, may_be_unsettled);
        } else if (const Candidate* const held = candidate_of(run_section(polled_section))) [[unlikely]] {
            hand_over_at(*held, nullptr);
        } else {
            return Rest::stays;
        }
        return Rest::nothing;
    }

    STANCE_INLINE void run_stays() {
        for (StateIndex leaf = machine_.leaf; one_lane || leaf != 0; leaf = next_leaf(leaf)) {
            const bool has_jumped = jump_ != nullptr && (one_lane || chart_.states[leaf].lane == jump_->lane);
            if (const Callback* const stay = run(has_jumped ? jump_->stays : update_of(leaf).chains[stay_section]))
                [[unlikely]]
                return follow_stay(*stay);
            if (one_lane) break;
        }
        if (!call_.queue.empty()) [[unlikely]]
            finish_call(call_, context_, progress(Stage::timers));  // a guard has queued it, though guards should not
    }

    [[nodiscard]] STANCE_INLINE Progress progress(Stage stage) const noexcept {
        return {.stage = stage, .since = since_, .end = end_, .jump = jump_, .steps = steps_, .paused = paused_};
    }

    STANCE_INLINE void hand_over(Stage stage, bool drains = false) {
        Progress rest = progress(stage);
        rest.drains = drains;
        finish_update(call_, context_, rest);
    }

    /// In the middle of a poll, which has asked all up to and including these two.
    STANCE_INLINE void hand_over_at(const Candidate& first, const Candidate* second, bool has_refused = false) {
        Progress rest = progress(Stage::transitions);
        rest.asked = {&first, second, has_refused};
        finish_update(call_, context_, rest);
    }

    CallState& call_;
    Machine& machine_;
    const ChartData& chart_;
    void* context_;
    Ticks since_;
    Ticks end_;
    const Candidate* jump_ = nullptr;  // of those that it has taken, the one that says who is due a stay
    std::uint32_t steps_ = 0;
    StateIndex paused_ = no_state;
};

/// The rest of an update whose chain has stopped at `link`, for a machine with any flags.
inline void follow_link(CallState& call, void* context, Ticks frame, const Callback& link) {
    Machine& machine = call.machine;
    const Candidate* const held =
        link.transition == none ? nullptr : &machine.chart->shortcuts.candidates[link.subject];
    if (!can_follow(machine) || link.subject == none || (held != nullptr && held->is_immediate)) [[unlikely]]
        return finish_from_link(call, context, frame, link);
    Follower<false> follower{call, machine, context, machine.now - frame, machine.now};
    held != nullptr ? follower.follow_guard(*held) : follower.follow_pause(link, machine.next_deadline);
}

/// A whole update of a machine with any flags, once its clock has moved on by `frame`.
inline void follow_deadline(CallState& call, void* context, Ticks frame) {
    Machine& machine = call.machine;
    if (!can_follow(machine)) [[unlikely]]
        return finish_update(call, context, {.stage = Stage::pauses, .since = machine.now - frame, .end = machine.now});
    Follower<false>{call, machine, context, machine.now - frame, machine.now}.update();
}

/// Offers `call.event` to a running machine with any flags. `first` is lane 0's first candidate for it.
STANCE_NOINLINE Served offer_event(CallState& call, void* context, const Candidate& first) {
    if (!can_follow(call.machine)) [[unlikely]]
        return serve(call, context, {Cause::event, 0, *call.event});
    return Follower<false>{call, call.machine, context, call.machine.now, call.machine.now}.offer(first);
}

/// Likewise for an event that may have no candidate.
STANCE_INLINE Served offer_event(CallState& call, void* context, const Event& event) {
    const Machine& machine = call.machine;
    if (const Candidate* const first = machine.chart->first_candidate(machine.leaf, event)) {
        call.event = &event;
        return offer_event(call, context, *first);
    }
    if (machine.is(Machine::observed)) show_dropped(machine, event);
    return {};
}

}  // namespace stance::detail
