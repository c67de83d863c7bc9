#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <stance/chart.hpp>
#include <stance/debug/detail/reach.hpp>
#include <stance/debug/detail/shadows.hpp>
#include <stance/ids.hpp>

namespace stance {

/// Something in a chart that is legal, but probably not meant.
struct LintWarning {
    enum class Kind : std::uint8_t { unreachable_state, shadowed_transition };

    Kind kind;
    StateId state;            ///< the unreachable state, or the shadowed transition's source
    TransitionId transition;  ///< the shadowed transition, or null
    TransitionId rival;       ///< what shadows it
    std::string message;
};

namespace detail {

inline std::vector<LintWarning> lint_chart(const ChartData& chart) {
    std::vector<LintWarning> warnings;
    const Reach reach{chart};
    for (StateIndex state = 1; state < chart.states[0].end; ++state) {
        if (reach.includes(state) || !reach.includes(chart.states[state].parent)) continue;
        warnings.push_back({LintWarning::Kind::unreachable_state,
                            chart.state_id(state),
                            {},
                            {},
                            concat({"no transition reaches ", describe_state(chart.draft, chart.states[state].declared),
                                    ". Add one, or remove the state, unless go_to() is meant to enter it."})});
    }
    for (std::uint32_t index = 0; index < chart.transitions.size(); ++index) {
        const std::uint32_t rival = Shadows{chart}.shadow_over(index);
        if (rival == none) continue;
        warnings.push_back({LintWarning::Kind::shadowed_transition, chart.state_id(chart.transitions[index].source),
                            chart.transition_id(index), chart.transition_id(rival),
                            concat({describe_transition(chart.draft, index), " never fires, because ",
                                    describe_transition(chart.draft, rival),
                                    " always goes first. Give that one a guard, or remove one of the two."})});
    }
    return warnings;
}

}  // namespace detail

/// Warns of states that no declared transition reaches (the outermost of each such group), and of transitions that
/// an unconditional one always shadows. It cannot see `go_to`, `trigger` or `set_enabled`.
template <class C>
[[nodiscard]] std::vector<LintWarning> lint(const Chart<C>& chart) {
    return chart ? detail::lint_chart(*detail::Access::inside(chart).get()) : std::vector<LintWarning>{};
}

}  // namespace stance
