// `on_event`: the actions that hear an event before any transition does.
#pragma once

#include <cstdint>

#include <stance/detail/machine/call_state.hpp>
#include <stance/detail/machine/scratch.hpp>

namespace stance::detail {

/// The `key_bit`s of the handlers that an event may run.
STANCE_INLINE std::uint64_t handler_bits(const ChartData& chart, std::uint32_t key) noexcept {
    return key_bit(key) | key_bit(chart.wider_key[key]);
}

STANCE_INLINE bool handles(const ChartData& chart, const Callback& handler, std::uint32_t key) noexcept {
    return handler.subject == key || handler.subject == chart.wider_key[key];
}

/// Runs the handlers for `call.event`, whose key that is, of an active state and of its ancestors in its lane,
/// outermost first. `paused` is the least depth that is paused there. @return whether any ran.
STANCE_NOINLINE bool run_handlers_down_to(CallState& call, void* context, std::uint32_t key, StateIndex state,
                                          StateIndex paused) {
    const ChartData& chart = *call.machine.chart;
    const StateNode& node = chart.states[state];
    bool ran = node.handlers_above != 0 && run_handlers_down_to(call, context, key, node.handlers_above, paused);
    if (node.depth >= paused) return ran;
    for (const Callback& handler : chart.callbacks[node.handlers]) {
        if (!handles(chart, handler, key)) continue;
        handler(context, call);
        ran = true;
    }
    return ran;
}

/// Likewise for all the active states. `scratch` has the pauses.
inline bool run_handlers(CallState& call, void* context, const LaneScratch* scratch) {
    const Machine& machine = call.machine;
    const ChartData& chart = *machine.chart;
    const std::uint32_t key = chart.key_of(*call.event);
    bool ran = false;
    for (StateIndex leaf = machine.finished() ? StateIndex{0} : machine.leaf; leaf != 0;
         leaf = machine.next_leaf(leaf)) {
        const StateNode& node = chart.states[leaf];
        if ((node.handled_keys & handler_bits(chart, key)) == 0) continue;
        ran = run_handlers_down_to(call, context, key, leaf, scratch[node.lane].paused) || ran;
    }
    return ran;
}

}  // namespace stance::detail
