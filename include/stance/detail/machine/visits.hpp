// A listening transition is a `manual()` one that has an `arm`. Each machine counts how often it has been armed, so
// that a notification from an earlier visit to its source can be told from one of this visit. The count lies among the
// owned objects, and so is copied, saved and moved between crowds with them.
#pragma once

#include <cstdint>
#include <new>

#include <stance/detail/machine/call_state.hpp>

namespace stance::detail {

/// 0 until the transition is first armed. In an id or a request, 0 stands for whichever visit is under way.
using Visit = std::uint32_t;

/// @pre The transition is a listening one.
inline Visit& visit_of(const CallState& call, std::uint32_t transition) noexcept {
    const ChartData& chart = *call.machine.chart;
    void* const place = call.objects() + chart.draft.objects[chart.transitions[transition].visits].offset;
    return *std::launder(static_cast<Visit*>(place));
}

/// The callback that comes before a listening transition's `arm`.
inline const Callback* count_visit(const Callback* self, void* context, CallState& call) {
    Visit& visit = visit_of(call, self->transition);
    visit = visit == ~Visit{0} ? 1 : visit + 1;
    return self->go_on(context, call);
}

/// A transition's id, tied to the present visit if it is a listening one.
inline TransitionId id_for_visit(const CallState& call, std::uint32_t transition) noexcept {
    TransitionId id = call.machine.chart->transition_id(transition);
    if (id && call.machine.chart->transitions[transition].visits != none)
        Access::inside(id) = visit_of(call, transition);
    return id;
}

inline Request trigger_request(TransitionId id) noexcept {
    return {Cause::trigger, id.index(), {{}, Access::inside(id), nullptr, nullptr}};
}

/// Whether a request to trigger was made with the id of another visit.
inline bool is_stale(const CallState& call, const Request& trigger) noexcept {
    return trigger.event.value != 0 && trigger.event.value != visit_of(call, trigger.subject);
}

}  // namespace stance::detail
