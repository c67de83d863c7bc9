// How the parts of a chart stand to each other.
#pragma once

#include <stance/detail/chart/chart_data.hpp>

namespace stance::detail {

/// Whether they are the same, or one is inside the other.
inline bool are_nested(const ChartData& chart, StateIndex a, StateIndex b) noexcept {
    return chart.contains(a, b) || chart.contains(b, a);
}

/// Whether both can be active at once.
inline bool can_coexist(const ChartData& chart, StateIndex a, StateIndex b) noexcept {
    if (are_nested(chart, a, b)) return true;
    while (!chart.contains(a, b)) a = chart.states[a].parent;
    return chart.states[a].kind == Kind::parallel;
}

/// Whether a transition waits for this event.
inline bool hears(const DeclaredTransition& transition, const Event& event) noexcept {
    if (transition.event.type != event.type) return false;
    return transition.wait == Wait::event_type ||
           (transition.wait == Wait::event_value && transition.event.value == event.value);
}

}  // namespace stance::detail
