// How far an active state has come. Both the engine and a save ask.
#pragma once

#include <cstdint>

#include <stance/detail/machine/machine.hpp>

namespace stance::detail {

/// Whether a state has an active final child or, if it is parallel, only complete regions.
STANCE_NOINLINE bool is_complete(const Machine& machine, StateIndex state) noexcept {
    const Array<StateNode>& states = machine.chart->states;
    if (states[state].kind != Kind::parallel) {
        const StateNode& deepest = states[machine.deepest(states[state].lane)];
        return deepest.kind == Kind::final && deepest.parent == state;
    }
    for (auto region = static_cast<StateIndex>(state + 1); region < states[state].end; region = states[region].end) {
        if (!machine.is_active(region) || !is_complete(machine, region)) return false;
    }
    return true;
}

/// An active state's first moment that has not run, if its time has come. Otherwise null.
inline const Moment* due_moment(const Machine& machine, StateIndex state) noexcept {
    const StateTiming& timing = machine.chart->timings[state];
    if (timing.moments.empty()) return nullptr;
    const auto next = timing.moments.first + static_cast<std::uint32_t>(machine.cell(timing.moments_run));
    if (next == timing.moments.last) return nullptr;
    const Moment& moment = machine.chart->moments[next];
    return machine.has_reached(state, moment.delay) ? &moment : nullptr;
}

}  // namespace stance::detail
