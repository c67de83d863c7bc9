// Whether a transition may fire. The Selector, the shortcuts, a crowd and `explain` all ask here.
#pragma once

#include <cstdint>

#include <stance/detail/machine/timers.hpp>

namespace stance::detail {

/// The first of some conditions that does not hold, or null.
STANCE_INLINE const Callback* first_refusal(CallState& call, void* context, Slice<const Callback> conditions) {
    for (const Callback& condition : conditions) {
        if (condition(context, call) == nullptr) return &condition;
    }
    return nullptr;
}

/// Whether a transition of an active state may fire. `conditions` are its own, less any that have just been seen to
/// hold.
STANCE_INLINE bool may_fire(CallState& call, void* context, std::uint32_t transition,
                            Slice<const Callback> conditions) {
    return call.machine.is_enabled(transition) && first_refusal(call, context, conditions) == nullptr;
}

STANCE_NOINLINE bool may_fire(CallState& call, void* context, std::uint32_t transition) {
    const ChartData& chart = *call.machine.chart;
    return may_fire(call, context, transition, chart.callbacks[chart.transitions[transition].conditions]);
}

/// One of the library's own conditions.
STANCE_INLINE bool holds(const Machine& machine, const Callback& self) noexcept {
    const ChartData& chart = *machine.chart;
    const TransitionNode& transition = chart.transitions[self.transition];
    switch (self.condition) {
    case ConditionKind::due: return machine.is_due(transition);
    case ConditionKind::ran_out: {
        const Timer& named = chart.timers[transition.named_timer];
        return is_set(machine, named) && countdown_of(machine, named).has_run_out();
    }
    case ConditionKind::has_turn:
        return !(transition.fires_once() && machine.flag(transition.spent_flag)) && !machine.yields(transition);
    case ConditionKind::early: return !machine.has_reached(self.state, chart.draft.transitions[self.transition].before);
    case ConditionKind::completed: return machine.owes_completion(chart.states[self.state]);
    case ConditionKind::guard: break;
    }
    return false;
}

/// For an `after` or a `before` whose delay is the same for every machine, that delay. Otherwise `unset`.
inline Ticks fixed_delay_of(const ChartData& chart, const Callback& condition) noexcept {
    const TransitionNode& transition = chart.transitions[condition.transition];
    if (condition.condition == ConditionKind::early) return chart.draft.transitions[condition.transition].before;
    return condition.condition == ConditionKind::due && transition.delay_cell == none ? transition.fixed_delay : unset;
}

/// `holds` in the form of a guard.
inline const Callback* test_condition(const Callback* self, void* context, CallState& call) {
    return holds(call.machine, *self) ? self : self->go_on(context, call);
}

}  // namespace stance::detail
