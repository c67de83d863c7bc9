// An update that reaches the machine's deadline, where only one timer comes due.
#pragma once

#include <cstdint>

#include <stance/detail/fast/follower.hpp>

namespace stance::detail {

/// What is left of an update after a timer has had its turn.
enum class AfterTimer : std::uint8_t { nothing, poll, stays };

/// Sets the clock to a timer's moment. If a callback throws before `finish`, the frame's time passes all the same.
class Moment {
public:
    STANCE_INLINE Moment(Machine& machine, const Reading& reading, Ticks end) noexcept : machine_{machine}, end_{end} {
        if (reading.is_inside(end)) machine.now = reading.deadline();
    }
    Moment(const Moment&) = delete;
    Moment& operator=(const Moment&) = delete;
    STANCE_INLINE ~Moment() {
        if (finished_) return;
        machine_.now = end_;
        machine_.next_deadline = 0;
    }

    template <bool one_lane>
    STANCE_INLINE void finish(Follower<one_lane>& follower, AfterTimer rest) {
        if (rest == AfterTimer::stays || (rest == AfterTimer::poll && follower.poll())) follower.run_stays();
        finished_ = true;
    }

private:
    Machine& machine_;
    Ticks end_;
    bool finished_ = false;
};

/// A poll in which one transition has its turn as a timer. `own` is its candidate, if that is known.
template <bool one_lane>
STANCE_INLINE AfterTimer poll_with_timer(Follower<one_lane>& follower, const Timer& timer, const Candidate* own) {
    const bool at_end = follower.machine.now == follower.end;
    const StateIndex leaf = follower.leaf_in_lane_of(follower.chart.transitions[timer.transition].source);
    const Candidate* const first = follower.update_of(leaf).polled;
    if (own == nullptr) own = find_candidate(first, timer.transition);
    if (own == nullptr || !own->plain || (!one_lane && !at_end && own->has_outer_rivals)) [[unlikely]] {
        follower.hand_over(Stage::transitions);
        return AfterTimer::nothing;
    }
    Asked asked;
    if (at_end) asked.first = follower.candidate_of(follower.run_section(polled_section, follower.machine.leaf, leaf));
    if (asked.first == nullptr) asked.first = follower.first_that_holds(first, own);
    // The first of its conditions is the timer itself.
    if (asked.first == nullptr &&
        first_refusal(follower.call, follower.context, {own->conditions.first + 1, own->conditions.last}) != nullptr)
        asked = {own, nullptr, true};
    if (const Candidate* const other = asked.first == nullptr && at_end ? follower.ask_later_lanes(*own) : nullptr)
        asked = {own, other};
    if (asked.first != nullptr) [[unlikely]] {
        follower.hand_over_at(asked);
        return AfterTimer::nothing;
    }
    const bool is_reaction = own->entry_depth == no_state;
    const Stage next = is_reaction ? Stage::transitions : Stage::timers;
    if (!follower.take(*own, next)) return AfterTimer::nothing;
    if (!at_end || is_reaction) return follower.is_quiet(next) ? AfterTimer::poll : AfterTimer::nothing;
    return !own->ends_update && follower.is_quiet_after(*own) ? AfterTimer::stays : AfterTimer::nothing;
}

/// Runs an `at` or an `every`, and notes when that is next due.
STANCE_INLINE void ring_and_renew(CallState& call, void* context, const Timer& timer, const Reading& reading) {
    ring_own_timer(call, context, timer, reading);
    Machine& machine = call.machine;
    if (timer.kind == TimerKind::every)
        machine.next_deadline = later(earlier(machine.next_deadline, read_timer(machine, timer).alarm), 0);
}

/// An `every` at the frame's end.
template <bool one_lane>
STANCE_INLINE void ring_among_stays(Follower<one_lane>& follower, const Timer& timer, const Reading& reading) {
    if (const Candidate* const held = follower.candidate_of(follower.run_section(polled_section))) [[unlikely]]
        return follower.hand_over_at({held});
    const StateIndex leaf = follower.leaf_in_lane_of(timer.state);
    const LeafUpdate& above = follower.update_of(follower.chart.states[timer.state].parent_in_lane);
    const LeafUpdate& all = follower.update_of(leaf);
    const Callback* stay = follower.run_section(stay_section, follower.machine.leaf, leaf);
    if (stay == nullptr) stay = follower.run(above.heads[stay_section]);
    if (stay == nullptr) {
        ring_and_renew(follower.call, follower.context, timer, reading);
        if (!follower.call.queue.empty()) [[unlikely]]
            return follower.hand_over_after_stays(static_cast<StateIndex>(timer.state - 1));
        if (const std::uint32_t done = above.chains[stay_section].size(); done != all.chains[stay_section].size())
            stay = follower.run(all.heads[stay_section] + done);
    }
    if (stay == nullptr) stay = follower.run_section(stay_section, follower.next_leaf(leaf), 0);
    if (stay != nullptr) [[unlikely]]
        follower.follow_stay(*stay);
}

template <bool one_lane>
STANCE_INLINE void ring(Follower<one_lane> follower, const Timer& timer) {
    const Reading reading = read_timer(follower.machine, timer);
    if (timer.kind == TimerKind::every && !reading.is_inside(follower.end))
        return ring_among_stays(follower, timer, reading);
    Moment moment{follower.machine, reading, follower.end};
    ring_and_renew(follower.call, follower.context, timer, reading);
    const bool has_queued = !follower.call.queue.empty();
    const bool has_more = has_queued || follower.machine.next_deadline <= follower.end;
    if (has_more) [[unlikely]]
        follower.hand_over(timer.kind == TimerKind::at ? Stage::settling : Stage::everys, has_queued);
    moment.finish(follower, has_more ? AfterTimer::nothing : AfterTimer::poll);
}

/// The rest of an update in which only this `at` or `every` comes due. The machine's deadline is that of its others.
STANCE_LAZY void follow_own_timer(CallState& call, void* context, Ticks since, const Timer& timer) {
    Machine& machine = call.machine;
    machine.chart->lanes == 1 ? ring<true>({call, machine, context, since, machine.now}, timer)
                              : ring<false>({call, machine, context, since, machine.now}, timer);
}

/// A whole update that has reached the machine's deadline.
template <bool one_lane>
STANCE_INLINE void follow_deadline(Follower<one_lane> follower) {
    Machine& machine = follower.machine;
    const ChartData& chart = follower.chart;
    const Ticks since = follower.since;
    const Ticks end = follower.end;
    if (!chart.shortcuts.all_listed) [[unlikely]]
        return follower.hand_over(Stage::pauses);
    if (chart.uses(feature::pause)) {
        if (const Callback* const link = follower.run_section(pause_section)) [[unlikely]]
            return can_follow(machine) ? chart.code.follow_pause(follower.call, follower.context, end - since, *link)
                                       : finish_from_link(follower.call, follower.context, end - since, *link);
    }
    const Candidate* const timeout = one_lane ? follower.update_of(machine.leaf).timeout : nullptr;
    Soonest due{chart.states[machine.leaf].first_timer};
    bool is_plain = timeout != nullptr;
    if (!is_plain && !follower.has_immediates()) {
        machine.now = since;  // a kept event may be too old by the frame's end
        due = find_soonest<one_lane>(machine, since);
        machine.now = end;
        is_plain = due.alarm <= end && due.next_alarm > end && due.timer->plain;
    }
    const Reading reading = is_plain ? read_timer(machine, *due.timer) : Reading{0, 0, clock_limit};
    if (reading.alarm > end || !reading.comes_after(since)) [[unlikely]]
        return follower.hand_over(Stage::frame);
    machine.next_deadline = due.next_alarm;
    if (due.timer->transition == none)
        return chart.code.follow_own_timer(follower.call, follower.context, since, *due.timer);
    Moment moment{machine, reading, end};
    moment.finish(follower, poll_with_timer(follower, *due.timer, timeout));
}

}  // namespace stance::detail
