// `at`: a state's moments are sorted by delay, and one of its cells counts those that have run in this visit.
#pragma once

#include <cstdint>

#include <stance/detail/engine/pauses.hpp>

namespace stance::detail {

/// An active state's first moment that has not run, if its time has come. Otherwise null.
inline const Moment* due_moment(const Machine& machine, StateIndex state) noexcept {
    const StateTiming& timing = machine.chart->timings[state];
    if (timing.moments.empty()) return nullptr;
    const auto next = timing.moments.first + static_cast<std::uint32_t>(machine.cell(timing.moments_run));
    if (next == timing.moments.last) return nullptr;
    const Moment& moment = machine.chart->moments[next];
    return machine.has_reached(state, moment.delay) ? &moment : nullptr;
}

/// Runs all the moments that are due, in the order in which they came due, and then in document order.
STANCE_NOINLINE void run_moments(CallState& call, void* context, const LaneScratch* scratch) {
    const Machine& machine = call.machine;
    const ChartData& chart = *machine.chart;
    const Ticks not_due = machine.now + slack + 1;
    const auto due_since = [&](StateIndex state) {
        const Moment* const moment = is_paused(chart, scratch, state) ? nullptr : due_moment(machine, state);
        return moment == nullptr ? not_due : machine.entry_time(state) + moment->delay;
    };
    for (;;) {
        Ticks earliest = not_due;
        for_each_active(machine, [&](StateIndex state) { earliest = earlier(earliest, due_since(state)); });
        if (earliest == not_due) return;
        for_each_active_in_order(machine, [&](StateIndex state) {
            while (due_since(state) == earliest) {
                const Moment& moment = *due_moment(machine, state);
                ++machine.cell(chart.timings[state].moments_run);
                moment.action(context, call);
            }
        });
    }
}

}  // namespace stance::detail
