// What must be true of a machine between calls. The model tests ask after each call.
#pragma once

#include <cstdint>

#include <stance/detail/fast/calls.hpp>

namespace stance::detail {

/// @return what is wrong, or null.
inline const char* find_flaw(const Machine& machine) noexcept {
    const ChartData& chart = *machine.chart;
    if (machine.call != nullptr) return "a call is still in progress";
    if (machine.is(Machine::halted) != (machine.leaf == 0)) return "it is halted with states, or running with none";
    if (chart.storage.needed && !machine.is(Machine::has_storage)) return "it has no storage";

    const char* flaw = nullptr;
    std::uint32_t lanes_in_use = 0;
    for (StateIndex lane = 0; lane < chart.lanes; ++lane) lanes_in_use += machine.deepest(lane) != 0 ? 1U : 0U;
    for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf), --lanes_in_use) {
        const StateNode& node = chart.states[leaf];
        if (!node.leaf || machine.deepest(node.lane) != leaf) return "a lane does not end in one of its own leaves";
        if (node.next_region != 0 && !machine.is_active(node.next_region)) return "a region is empty";
    }
    if (lanes_in_use != 0) return "a lane is in use outside the active states";
    for_each_active(machine, [&](StateIndex state) {
        const StateNode& node = chart.states[state];
        if (state == 0) return;
        if (!machine.is_active(node.parent)) flaw = "an active state has an inactive parent";
        if (machine.entry_time(state) > machine.now) flaw = "a state was entered in the future";
    });
    if (machine.next_deadline <= machine.now) return flaw;
    Machine rescheduled = machine;
    rescheduled.next_deadline = 0;
    schedule(rescheduled);
    if (machine.next_deadline != rescheduled.next_deadline) return "it has the wrong deadline";
    if (machine.whole != rescheduled.whole) return "it has other states' chain";
    return flaw;
}

}  // namespace stance::detail
