// When a machine's timers next need a look. Until then its leaves' first chains are a whole update, and an agent whose
// chains are empty can sleep.
#pragma once

#include <cstdint>

#include <stance/detail/machine/machine.hpp>

namespace stance::detail {

/// A timer with guards may be overdue for long. A leaf that is busy anyway polls it, in place of having a deadline.
inline bool is_polled_by(const LeafUpdate& update, const TransitionNode& timer) noexcept {
    return update.busy && timer.needs_no_cause() && !timer.guards.empty();
}

/// The earliest time at which a timer, an `every` or an owed completion comes due in the lane of `leaf`.
STANCE_NOINLINE Ticks search_deadline(const Machine& machine, StateIndex leaf) noexcept {
    const ChartData& chart = *machine.chart;
    Ticks deadline = clock_limit;
    for (StateIndex state = leaf;; state = chart.states[state].parent) {
        const StateNode& node = chart.states[state];
        if (node.lane != chart.states[leaf].lane) return deadline;
        for (const std::uint32_t index : chart.timers[node.timers]) {
            const TransitionNode& timer = chart.transitions[index];
            if (is_polled_by(chart.shortcuts.updates[leaf], timer)) continue;
            if (timer.wait == Wait::done && !machine.owes_completion(node)) continue;
            deadline = earlier(deadline, machine.entry_time(state) + machine.delay_of(timer) - slack);
        }
        for (const Repeat& repeat : chart.repeats[node.every]) {
            deadline = earlier(deadline, machine.cell(repeat.cell) + repeat.period - slack);
        }
        if (state == 0) return deadline;
    }
}

STANCE_INLINE Ticks lane_deadline(const Machine& machine, StateIndex leaf) noexcept {
    const LeafUpdate& update = machine.chart->shortcuts.updates[leaf];
    if (!update.fixed_deadline) return search_deadline(machine, leaf);
    const StateNode& node = machine.chart->states[leaf];
    return (node.lane == 0 ? machine.entered : machine.cell(node.first_cell)) + update.first_deadline;
}

/// Whether an update would try a disabled transition. The chains would run its guard, which the engine does not.
STANCE_NOINLINE bool polls_disabled(const Machine& machine) noexcept {
    for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
        const Callback* link = machine.chart->shortcuts.updates[leaf].guards[1];
        for (; link != nullptr; link = link->last ? nullptr : link + 1) {
            if (!machine.is_enabled(link->transition)) return true;
        }
    }
    return false;
}

STANCE_INLINE bool can_update_by_shortcuts(const Machine& machine) noexcept {
    return !machine.is(Machine::off_shortcuts) && !(machine.is(Machine::has_disabled) && polls_disabled(machine));
}

/// Brings `next_deadline` and `whole` up to date.
STANCE_INLINE void schedule(Machine& machine) noexcept {
    machine.next_deadline = 0;
    if (!can_update_by_shortcuts(machine)) return;
    const Shortcuts& tables = machine.chart->shortcuts;
    Ticks deadline = clock_limit;
    std::uint32_t place = 0;
    for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
        deadline = earlier(deadline, lane_deadline(machine, leaf));
        place += tables.updates[leaf].whole_part;
    }
    machine.next_deadline = deadline;
    machine.whole = tables.wholes[place];
}

}  // namespace stance::detail
