// Whether an active state is complete. Both the engine and a save ask.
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

}  // namespace stance::detail
