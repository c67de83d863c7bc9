// The one place that knows when anything is next due.
//
// An update plays its frame as a series of moments, the last of which is the frame's end. A transition's timer has its
// turn at the moment at which it comes due. If it is held back then, it is one of the polled transitions from there on.
#pragma once

#include <cstdint>

#include <stance/detail/engine/pauses.hpp>
#include <stance/detail/machine/kept_events.hpp>
#include <stance/detail/machine/timers.hpp>

namespace stance::detail {

/// What a machine's timers have in store for the rest of a frame.
struct Outlook {
    enum Due : std::uint8_t {
        ats = 1,
        transitions = 2,
        everys = 4,
        other = 8  ///< nothing to play, but `deadline` does not tell when to look again
    };

    Ticks deadline = clock_limit;  ///< when the first of those that are not due needs a look
    Ticks moment = clock_limit;    ///< the next to play inside the frame, if it is before the frame's end
    Ticks first_at = clock_limit;  ///< the earliest deadline of the `at`s that are due
    std::uint8_t due = 0;          ///< by the frame's end

    [[nodiscard]] STANCE_INLINE bool has(Due kind) const noexcept { return (due & kind) != 0; }
};

/// The part of a frame that is being played. The present moment is the machine's clock.
struct Stretch {
    Ticks since;  ///< the moment before the present one, or the frame's start
    Ticks end;
    /// The frame has just begun, or an `every` has just run, and may have left something to play at once.
    bool stirred = false;
};

/// A timer's start and delay, as they stand.
struct Reading {
    Ticks start;
    Ticks delay;
    Ticks alarm;  ///< from this time on it counts as due

    [[nodiscard]] STANCE_INLINE Ticks deadline() const noexcept { return start + delay; }

    /// Whether it was not yet due at `time`. A delay of 0 is due from its start.
    [[nodiscard]] STANCE_INLINE bool comes_after(Ticks time) const noexcept { return alarm > later(time, start); }

    /// Whether its deadline is a moment of its own, and not as good as the frame's end.
    [[nodiscard]] STANCE_INLINE bool is_inside(Ticks end) const noexcept {
        return deadline() + (deadline() - alarm) < end;
    }
};

STANCE_INLINE Reading read_timer(const Machine& machine, const Timer& timer) noexcept {
    const Ticks start = start_of(machine, timer);
    if (timer.delay_cell == none) return {start, timer.delay, start + timer.threshold};
    const Ticks delay = machine.cell(timer.delay_cell);
    return {start, delay, start + threshold_of(delay)};
}

/// Whether a kept event will be there for a transition that has a `within`, when its delay has passed.
inline bool awaits_kept(const Machine& machine, const Timer& window) noexcept {
    const KeptEvent& kept = machine.chart->kept_events[window.kept];
    const DeclaredTransition& declared = machine.chart->draft.transitions[window.transition];
    const Reading reading = read_timer(machine, window);
    const Ticks wait = reading.comes_after(machine.now) ? reading.deadline() - machine.now : 0;
    const Ticks elapsed = span_between(reading.start, later(machine.now, reading.alarm));
    const bool closed = declared.before != unset && elapsed >= threshold_of(declared.before);
    return !closed && takes_kept(declared, age_of(machine, kept) + wait);
}

/// For a timer that waits for more than its delay: whether that has happened.
STANCE_NOINLINE bool has_its_cause(const Machine& machine, const Timer& timer) noexcept {
    const ChartData& chart = *machine.chart;
    if (timer.kind == TimerKind::listener) return is_set(machine, timer);
    if (timer.kind == TimerKind::completion) return machine.owes_completion(chart.states[timer.state]);
    return is_kept_at(machine, chart.kept_events[timer.kept], machine.now) && chart.code.awaits_kept(machine, timer);
}

/// Whether a timer of an active state has anything left to do.
STANCE_INLINE bool is_pending(const Machine& machine, const Timer& timer) noexcept {
    if (timer.kind > TimerKind::after ? !has_its_cause(machine, timer) : timer.flag != none && machine.flag(timer.flag))
        return false;
    return timer.transition == none || machine.is_enabled(timer.transition);
}

/// Visits the timers of the active states in the lane of `leaf`, in no promised order.
template <CallableWith<const Timer&> Visit>
STANCE_INLINE void for_each_timer(const ChartData& chart, StateIndex leaf, Visit visit) {
    for (const Timer* at = chart.states[leaf].first_timer; at != nullptr; at = at->next) visit(*at);
}

/// Whether some transition would take the kept event that has this key now, if its guards held. Only then is the event
/// offered, and only then is the machine's deadline sure to have come.
inline bool has_open_window(const Machine& machine, const LaneScratch* scratch, std::uint32_t key) noexcept {
    const ChartData& chart = *machine.chart;
    bool open = false;
    for (StateIndex leaf = machine.leaf; leaf != 0 && !open; leaf = machine.next_leaf(leaf)) {
        for_each_timer(chart, leaf, [&](const Timer& timer) {
            open = open || (timer.kind == TimerKind::window && chart.kept_events[timer.kept].key == key &&
                            !read_timer(machine, timer).comes_after(machine.now) &&
                            !is_paused(chart, scratch, timer.state) && is_pending(machine, timer));
        });
    }
    return open;
}

/// A leaf that has work on every frame anyway asks an overdue timer's guards in its chain, and needs no deadline for
/// it.
STANCE_INLINE bool is_in_chain(const LeafUpdate& update, bool guarded) noexcept { return update.busy && guarded; }

/// Visits each timer that has to be watched from `since` on, with its reading.
template <bool one_lane, CallableWith<const Timer&, const Reading&> Visit>
STANCE_INLINE void for_each_watched(const Machine& machine, Ticks since, Visit visit) {
    const ChartData& chart = *machine.chart;
    for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
        for (const Timer* at = chart.states[leaf].first_timer; at != nullptr; at = at->next) {
            const Timer& timer = *at;
            if (!is_pending(machine, timer)) continue;
            const Reading reading = read_timer(machine, timer);
            if (timer.guarded && is_in_chain(chart.shortcuts.updates[leaf], true) && !reading.comes_after(since))
                continue;
            visit(timer, reading);
        }
        if (one_lane) return;
    }
}

/// The timer whose alarm comes first.
struct Soonest {
    const Timer* timer = nullptr;
    Ticks alarm = clock_limit;
    Ticks next_alarm = clock_limit;  ///< the first of the others'
};

template <bool one_lane>
STANCE_INLINE Soonest find_soonest(const Machine& machine, Ticks since) noexcept {
    Soonest soonest;
    for_each_watched<one_lane>(machine, since, [&](const Timer& each_timer, const Reading& each_reading) {
        soonest.timer = each_reading.alarm < soonest.alarm ? &each_timer : soonest.timer;
        soonest.next_alarm = earlier(soonest.next_alarm, later(soonest.alarm, each_reading.alarm));
        soonest.alarm = earlier(soonest.alarm, each_reading.alarm);
    });
    return soonest;
}

/// Until this time, the chains of a machine's leaves are all of an update. It is 0 if something that comes after
/// `since` is due by `end`.
STANCE_NOINLINE Ticks find_deadline(const Machine& machine, Ticks since, Ticks end) noexcept {
    const ChartData& chart = *machine.chart;
    for (StateIndex leaf = machine.leaf; leaf != 0 && !chart.shortcuts.all_chained; leaf = machine.next_leaf(leaf)) {
        if (!chart.shortcuts.updates[leaf].chained) return 0;
    }
    Ticks deadline = machine.is(Machine::has_late_delays) ? 0 : clock_limit;
    for_each_watched<false>(machine, since, [&](const Timer& /*timer*/, const Reading& each_reading) {
        deadline = earlier(deadline, each_reading.alarm);
    });
    return deadline > end ? deadline : 0;
}

/// Between calls. It depends only on what a save would hold, because it decides the order between a crowd's agents.
STANCE_INLINE Ticks find_deadline(const Machine& machine) noexcept {
    return find_deadline(machine, machine.now, machine.now);
}

/// Adds to an outlook a timer that is due by the frame's end.
inline void note_due(const Machine& machine, const LaneScratch* scratch, const Stretch& stretch, const Timer& timer,
                     const Reading& reading, Outlook& outlook) noexcept {
    const ChartData& chart = *machine.chart;
    const bool ahead = reading.comes_after(machine.now);
    const bool listens = timer.kind == TimerKind::listener;
    const bool stands_still = is_paused(chart, scratch, timer.state) && (ahead || !listens);
    if (stands_still || (listens && is_paused(chart, scratch, chart.transitions[timer.transition].source))) {
        outlook.due |= Outlook::other;
        return;
    }
    bool has_moment = true;
    if (timer.kind == TimerKind::at) {
        outlook.due |= Outlook::ats;
        outlook.first_at = earlier(outlook.first_at, reading.deadline());
    } else if (timer.kind == TimerKind::every) {
        outlook.due |= Outlook::everys;
        has_moment = reading.delay != 0;
    } else {
        outlook.due |= Outlook::transitions;
        has_moment = ahead || (listens && stretch.stirred && !timer.guarded && reading.alarm > reading.start);
    }
    if (has_moment && reading.is_inside(stretch.end)) {
        outlook.moment = earlier(outlook.moment, later(reading.deadline(), machine.now));
    }
}

/// `scratch` has the pauses.
STANCE_INLINE Outlook survey(const Machine& machine, const LaneScratch* scratch, const Stretch& stretch) noexcept {
    Outlook outlook;
    if (!machine.chart->shortcuts.all_chained) outlook.due = Outlook::other;
    for_each_watched<false>(machine, stretch.since, [&](const Timer& each_timer, const Reading& each_reading) {
        if (each_reading.alarm > stretch.end) {
            outlook.deadline = earlier(outlook.deadline, each_reading.alarm);
        } else {
            note_due(machine, scratch, stretch, each_timer, each_reading, outlook);
        }
    });
    return outlook;
}

/// Runs an `at` or an `every` that is due. An `every` starts its next period, and drops any that it has missed.
STANCE_INLINE void ring_own_timer(CallState& call, void* context, const Timer& timer, const Reading& reading) {
    const Machine& machine = call.machine;
    if (timer.kind == TimerKind::at) {
        machine.set_flag(timer.flag, true);
    } else {
        const Ticks overdue = machine.now - reading.deadline();
        const Ticks tolerance = reading.deadline() - reading.alarm;
        const bool keeps_phase = overdue > tolerance && reading.delay > tolerance && timer.computed == none;
        machine.cell(timer.start_cell) =
            keeps_phase
                ? earlier(machine.now, reading.deadline() + (overdue + tolerance) / reading.delay * reading.delay)
                : machine.now;
    }
    machine.chart->callbacks[timer.action](context, call);
    if (timer.kind == TimerKind::at || timer.computed == none) return;
    call.passage = {};  // there is no step
    machine.chart->callbacks[timer.computed](context, call);
}

/// Whether a transition of an active state has its turn as a timer at the present moment. One that waits for a named
/// timer and has no guard keeps its turn, so that it fires as soon as its source is entered.
STANCE_NOINLINE bool comes_due(const Machine& machine, const LaneScratch* scratch, Ticks since,
                               const TransitionNode& transition) noexcept {
    const Ticks start = machine.entry_time(transition.source);
    const Ticks delay = machine.delay_of(transition);
    const Reading after{start, delay, start + threshold_of(delay)};
    if (after.comes_after(machine.now)) return false;
    const bool spent = transition.spent_flag != none && machine.flag(transition.spent_flag);
    const bool by_after = !spent && after.comes_after(since);
    if (transition.named_timer == none) [[likely]]
        return by_after;
    const Timer& named = machine.chart->timers[transition.named_timer];
    if (!is_set(machine, named)) return false;
    const Reading reading = read_timer(machine, named);
    if (reading.alarm > later(machine.now, reading.start)) return false;
    if (transition.guards.empty()) return by_after || reading.alarm > reading.start;
    return by_after || (reading.comes_after(since) && !is_paused(*machine.chart, scratch, named.state));
}

/// Whether some leaf would try one polled transition before another. Both are of active states.
inline bool outranks(const ChartData& chart, std::uint32_t one, std::uint32_t other) noexcept {
    const TransitionNode& a = chart.transitions[one];
    const TransitionNode& b = chart.transitions[other];
    if (a.any != b.any) return a.any && (chart.contains(a.source, b.source) || chart.contains(b.source, a.source));
    if (a.source == b.source) return one < other;
    return a.any ? chart.contains(a.source, b.source) : chart.contains(b.source, a.source);
}

/// Fills in each lane's `LaneScratch::timer`. @return whether any polled transition has its turn as a timer.
STANCE_NOINLINE bool note_turns(const Machine& machine, LaneScratch* scratch, Ticks since) noexcept {
    const ChartData& chart = *machine.chart;
    bool any = false;
    for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
        std::uint32_t last = none;
        for_each_timer(chart, leaf, [&](const Timer& timer) {
            if (timer.transition == none || timer.kind == TimerKind::window || !is_pending(machine, timer)) return;
            const TransitionNode& transition = chart.transitions[timer.transition];
            if (transition.wait == Wait::immediate || is_paused(chart, scratch, transition.source)) return;
            if (!comes_due(machine, scratch, since, transition)) return;
            if (last == none || outranks(chart, last, timer.transition)) last = timer.transition;
        });
        scratch[chart.states[leaf].lane].timer = last;
        any = any || last != none;
    }
    return any;
}

}  // namespace stance::detail
