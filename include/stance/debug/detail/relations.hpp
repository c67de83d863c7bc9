// How the parts of a chart stand to each other.
#pragma once

#include <algorithm>
#include <vector>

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

/// Whether a transition or an `on_event` waits for this event.
template <class Declared>
bool hears(const Declared& listener, const Event& event) noexcept {
    if (listener.event.type != event.type) return false;
    return listener.wait == Wait::event_type ||
           (listener.wait == Wait::event_value && listener.event.value == event.value);
}

/// The targets of a state's `may_go_to`s, each once, in document order.
inline std::vector<StateIndex> leads_of(const ChartData& chart, StateIndex state) {
    const Draft& draft = chart.draft;
    std::vector<StateIndex> targets;
    for (auto at = draft.states[chart.states[state].declared].leads.first; at != none; at = draft.leads[at].next) {
        targets.push_back(static_cast<StateIndex>(draft.states[draft.leads[at].target].order));
    }
    std::sort(targets.begin(), targets.end());
    targets.erase(std::unique(targets.begin(), targets.end()), targets.end());
    return targets;
}

}  // namespace stance::detail
