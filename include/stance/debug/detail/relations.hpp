// How two states of a chart stand to each other.
#pragma once

#include <stance/detail/chart_data.hpp>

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

}  // namespace stance::detail
