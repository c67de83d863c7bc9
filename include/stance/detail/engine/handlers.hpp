// `on_event`: the actions that hear an event before any transition does.
#pragma once

#include <cstdint>

#include <stance/detail/machine/call_state.hpp>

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
STANCE_NOINLINE bool run_handlers(CallState& call, void* context, std::uint32_t key, StateIndex state,
                                  StateIndex paused) {
    const ChartData& chart = *call.machine.chart;
    const StateNode& node = chart.states[state];
    bool ran = node.handlers_above != 0 && run_handlers(call, context, key, node.handlers_above, paused);
    if (node.depth >= paused) return ran;
    for (const Callback& handler : chart.callbacks[node.handlers]) {
        if (!handles(chart, handler, key)) continue;
        handler(context, call);
        ran = true;
    }
    return ran;
}

}  // namespace stance::detail
