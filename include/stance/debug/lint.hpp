#pragma once
#pragma push_macro("new")
#undef new

#include <cstdint>
#include <string>
#include <vector>

#include <stance/chart.hpp>
#include <stance/debug/detail/reach.hpp>
#include <stance/debug/detail/repeats.hpp>
#include <stance/debug/detail/shadows.hpp>
#include <stance/ids.hpp>

namespace stance {

/// Something in a chart that is legal, but probably not meant.
struct LintWarning {
    enum class Kind : std::uint8_t { unreachable_state, shadowed_transition, repeating_transition, unreached_at };

    Kind kind;
    StateId state;            ///< the state that is at fault, or the transition's source
    TransitionId transition;  ///< the shadowed or repeating transition, or null
    TransitionId rival;       ///< what shadows it, or what leaves before the `at`, or null
    std::string message;
};

namespace detail {

inline const char* repetition_of(const TransitionNode& transition) noexcept {
    if (transition.wait == Wait::immediate) {
        return transition.targets.empty()
                   ? " repeats without end, because nothing stops it from holding. Give it a guard that its action "
                     "makes false, or use on_enter() to run it once."
                   : " repeats without end, because it does not leave its source. Give it a guard, or declare it on "
                     "the children that it should leave. To choose where a state starts, use initial().";
    }
    return " fires on every update, because it does not leave its source. Give it a guard or an event, or declare it "
           "on "
           "the children that it should leave.";
}

/// One of a state's own transitions that is sure to leave it before `time`, or `none`.
inline std::uint32_t leaves_before(const ChartData& chart, StateIndex state, Ticks time) noexcept {
    const Draft& draft = chart.draft;
    for (auto at = draft.states[chart.states[state].declared].transitions.first; at != none;
         at = draft.transitions[at].next) {
        const TransitionNode& timer = chart.transitions[at];
        const bool leaves =
            timer.needs_no_cause() && timer.wait != Wait::timer && !timer.targets.empty() && !timer.any && !timer.local;
        const bool sooner = timer.timed && timer.delay_cell == none && timer.fixed_delay < threshold_of(time);
        if (leaves && sooner && is_unguarded(chart, at)) return at;
    }
    return none;
}

inline void lint_ats(const ChartData& chart, std::vector<LintWarning>& warnings) {
    for (StateIndex state = 1; state < chart.states[0].end; ++state) {
        Ticks last = 0;
        for (const Timer& own : chart.timers[chart.states[state].own_timers]) {
            if (own.kind == TimerKind::at) last = later(last, own.delay);
        }
        const std::uint32_t timer = last == 0 ? none : leaves_before(chart, state, last);
        if (timer == none) continue;
        warnings.push_back({LintWarning::Kind::unreached_at,
                            chart.state_id(state),
                            {},
                            chart.transition_id(timer),
                            concat({chart.describe(state), " has an at() for ", short_seconds(last), ", but ",
                                    describe_transition(chart.draft, timer), " leaves after ",
                                    short_seconds(chart.transitions[timer].fixed_delay),
                                    ", so it never runs. Make the at() earlier, or use on_exit()."})});
    }
}

inline std::vector<LintWarning> lint_chart(const ChartData& chart) {
    std::vector<LintWarning> warnings;
    const Reach reach{chart};
    for (StateIndex state = 1; state < chart.states[0].end; ++state) {
        if (reach.includes(state) || !reach.includes(chart.states[state].parent)) continue;
        warnings.push_back(
            {LintWarning::Kind::unreachable_state,
             chart.state_id(state),
             {},
             {},
             concat({"no transition reaches ", describe_state(chart.draft, chart.states[state].declared),
                     ". Add one, or remove the state. If a callback goes there, say so with may_go_to()."})});
    }
    const auto warn = [&](LintWarning::Kind kind, std::uint32_t index, std::uint32_t rival, TextParts fault) {
        warnings.push_back({kind, chart.state_id(chart.transitions[index].source), chart.transition_id(index),
                            chart.transition_id(rival), describe_transition(chart.draft, index) + concat(fault)});
    };
    const Shadows shadows{chart};
    std::vector<bool> told_to_guard(chart.transitions.size());
    for (std::uint32_t index = 0; index < chart.transitions.size(); ++index) {
        if (const std::uint32_t rival = shadows.shadow_over(index); rival != none) {
            warn(LintWarning::Kind::shadowed_transition, index, rival,
                 {" never fires, because ", describe_transition(chart.draft, rival),
                  " always goes first. Give that one a guard, or remove one of the two."});
            told_to_guard[rival] = true;
        } else if (holds_again(chart, index)) {
            warn(LintWarning::Kind::repeating_transition, index, none, {repetition_of(chart.transitions[index])});
            told_to_guard[index] = true;
        }
    }
    for (const std::uint32_t index : Rings{chart}.find()) {
        if (told_to_guard[index]) continue;
        warn(LintWarning::Kind::repeating_transition, index, none,
             {" repeats without end, because unguarded immediately() transitions lead back to it. Give one of them a "
              "guard, or drop immediately() so that it waits for the next update."});
    }
    lint_ats(chart, warnings);
    return warnings;
}

}  // namespace detail

/// Warns of states that no transition or `may_go_to` reaches (the outermost of each such group), of transitions that an
/// unconditional one always shadows, of those that repeat without end or on every update, and of an `at` that comes
/// after a timer has left its state. It cannot see calls of `go_to`, `trigger` or `set_enabled`.
template <class C>
[[nodiscard]] std::vector<LintWarning> lint(const Chart<C>& chart) {
    return chart ? detail::lint_chart(*detail::Access::inside(chart).get()) : std::vector<LintWarning>{};
}

}  // namespace stance

#pragma pop_macro("new")
