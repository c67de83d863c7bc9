// What a machine remembers of one timer, and the calls that ask about timers or set them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <stance/detail/machine/misuse.hpp>

namespace stance::detail {

STANCE_INLINE Ticks start_of(const Machine& machine, const Timer& timer) noexcept {
    return timer.start_cell == none ? machine.entered : machine.cell(timer.start_cell);
}

STANCE_INLINE Ticks delay_of(const Machine& machine, const Timer& timer) noexcept {
    return timer.delay_cell == none ? timer.delay : machine.cell(timer.delay_cell);
}

/// By its id's index.
inline const Timer& named_timer(const Machine& machine, std::uint32_t index) noexcept {
    return machine.chart->timers[machine.chart->named_timers[index]];
}

/// Whether a named timer has been set, and not cancelled or taken since. It may have run out.
STANCE_INLINE bool is_set(const Machine& machine, const Timer& named) noexcept {
    return machine.is_active(named.state) && machine.flag(named.flag);
}

/// How far a delay has come.
struct Countdown {
    Ticks elapsed = 0;
    Ticks delay = 0;

    [[nodiscard]] bool has_run_out() const noexcept { return elapsed >= threshold_of(delay); }
    [[nodiscard]] Ticks left() const noexcept {
        return has_run_out() ? 0 : delay > longest_span ? delay : delay - elapsed;
    }
};

inline Countdown countdown_of(const Machine& machine, const Timer& timer) noexcept {
    return {machine.time_since(start_of(machine, timer)), delay_of(machine, timer)};
}

/// For a transition of an active state: that of its `after` or of its named timer, whichever ends later.
inline Countdown countdown_of(const Machine& machine, const TransitionNode& transition) noexcept {
    const Countdown after{machine.elapsed(transition.source), machine.delay_of(transition)};
    if (transition.named_timer == none || !is_set(machine, machine.chart->timers[transition.named_timer])) return after;
    const Countdown named = countdown_of(machine, machine.chart->timers[transition.named_timer]);
    return named.left() > after.left() ? named : after;
}

/// Leaves a named timer as its state's entry did, so that equal machines have equal cells.
inline void clear_timer(const Machine& machine, const Timer& named) noexcept {
    machine.cell(named.start_cell) = machine.entry_time(named.state);
    machine.cell(named.delay_cell) = 0;
    machine.set_flag(named.flag, false);
}

/// What a transition uses up as its step begins: its one firing in this visit, or the named timer that ran out.
inline void mark_fired(const Machine& machine, const TransitionNode& transition) noexcept {
    if (transition.spent_flag != none) machine.set_flag(transition.spent_flag, true);
    if (transition.named_timer != none) clear_timer(machine, machine.chart->timers[transition.named_timer]);
}

// Queries by id, which never fail.

inline const TransitionNode* active_transition(const Machine& machine, TransitionId id) noexcept {
    if (machine.leaf == 0 || !machine.chart->owns(id)) return nullptr;
    const TransitionNode& transition = machine.chart->transitions[id.index()];
    return machine.is_active(transition.source) ? &transition : nullptr;
}

inline double time_left(const Machine& machine, TransitionId id) noexcept {
    const TransitionNode* const transition = active_transition(machine, id);
    return transition == nullptr ? 0 : to_seconds(countdown_of(machine, *transition).left());
}

inline double progress(const Machine& machine, TransitionId id) noexcept {
    const TransitionNode* const transition = active_transition(machine, id);
    if (transition == nullptr) return 0;
    if (transition->named_timer != none && !is_set(machine, machine.chart->timers[transition->named_timer])) return 0;
    const Countdown countdown = countdown_of(machine, *transition);
    return countdown.has_run_out() ? 1 : static_cast<double>(countdown.elapsed) / static_cast<double>(countdown.delay);
}

inline double time_left(const Machine& machine, TimerId id) noexcept {
    if (machine.is(Machine::halted) || !machine.chart->owns(id)) return 0;
    const Timer& named = named_timer(machine, id.index());
    return is_set(machine, named) ? to_seconds(countdown_of(machine, named).left()) : 0;
}

/// Whether the id is one of the chart's. If not, that is reported.
inline bool check_timer(const ChartData& chart, const char* name, TimerId id, std::optional<std::size_t> agent = {}) {
    if (!chart.owns(id)) report_bad_id(chart, name, !id, agent);
    return chart.owns(id);
}

STANCE_COLD void report_inactive_timer(const ChartData& chart, const Timer& named, std::optional<std::size_t> agent) {
    const char* advice = "Set it in that state's on_enter(), or declare it on a state that is active when it is set.";
    report(&chart, make_error({"set_timer() was given '", chart.draft.text(chart.draft.timers[named.declared].name),
                               "', a timer of ", chart.describe(named.state), ", which is not active. ", advice},
                              {.state = chart.state_id(named.state), .agent = agent}));
}

// These two take the index of a checked id, and a machine that is running.

inline void set_timer(Machine& machine, std::uint32_t index, Ticks delay, std::optional<std::size_t> agent = {}) {
    const Timer& named = named_timer(machine, index);
    if (!machine.is_active(named.state)) return report_inactive_timer(*machine.chart, named, agent);
    machine.cell(named.start_cell) = later(machine.present(), machine.entry_time(named.state));
    machine.cell(named.delay_cell) = delay;
    machine.set_flag(named.flag, true);
    machine.next_deadline = 0;
}

inline void cancel_timer(Machine& machine, std::uint32_t index) noexcept {
    const Timer& named = named_timer(machine, index);
    if (machine.is_active(named.state)) clear_timer(machine, named);
    machine.next_deadline = 0;
}

}  // namespace stance::detail
