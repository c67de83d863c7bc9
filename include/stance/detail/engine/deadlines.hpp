// When a machine next needs the full engine. Until then its plan is enough, and an agent with no plan can sleep.
#pragma once

#include <cstdint>

#include <stance/detail/machine/machine.hpp>

namespace stance::detail {

/// The earliest time at which one of an active state's timers, `every`s or owed completions comes due.
inline Ticks first_deadline(const Machine& machine, StateIndex state) noexcept {
    const ChartData& chart = *machine.chart;
    const StateNode& node = chart.states[state];
    Ticks deadline = clock_limit;
    for (const std::uint32_t timer : chart.timers[node.timers]) {
        const TransitionNode& transition = chart.transitions[timer];
        if (transition.wait == Wait::done && !machine.owes_completion(node)) continue;
        deadline = earlier(deadline, machine.entry_time(state) + machine.delay_of(transition) - slack);
    }
    for (const Repeat& repeat : chart.repeats[node.every]) {
        deadline = earlier(deadline, machine.cell(repeat.cell) + repeat.period - slack);
    }
    return deadline;
}

STANCE_NOINLINE Ticks search_wake(const Machine& machine) noexcept {
    const ChartData& chart = *machine.chart;
    Ticks next_deadline = first_deadline(machine, 0);
    for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
        if (chart.plans[leaf].unplanned) return 0;
        for (StateIndex state = leaf; state != 0; state = chart.states[state].parent_in_lane) {
            next_deadline = earlier(next_deadline, first_deadline(machine, state));
        }
    }
    return next_deadline;
}

/// Brings `next_deadline` up to date at the end of a call.
STANCE_INLINE void schedule(Machine& machine) noexcept {
    const Plan& plan = machine.chart->plans[machine.leaf];
    if (machine.is(Machine::off_plan)) [[unlikely]] {
        machine.next_deadline = 0;
    } else if (plan.fixed_wake) [[likely]] {
        machine.next_deadline = earlier(machine.entered + plan.first_deadline, clock_limit);
    } else {
        machine.next_deadline = search_wake(machine);
    }
}

/// Sets the clock back to the longest span, keeping every time in a state up to that.
STANCE_COLD void wind_back(Machine& machine) noexcept {
    const Ticks shift = machine.now - longest_span;
    const auto shifted = [shift](Ticks time) { return time > shift ? time - shift : 0; };
    for_each_active(machine, [&](StateIndex state) {
        const StateNode& node = machine.chart->states[state];
        for (std::uint32_t at = node.first_cell; at != node.first_cell + node.clock_cells; ++at) {
            machine.cell(at) = shifted(machine.cell(at));
        }
    });
    machine.entered = shifted(machine.entered);
    machine.now = longest_span;
    machine.next_deadline = 0;
}

}  // namespace stance::detail
