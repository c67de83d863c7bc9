// Finds unguarded transitions that go on firing once they have begun.
#pragma once

#include <cstdint>
#include <vector>

#include <stance/debug/detail/shadows.hpp>
#include <stance/detail/chart/topology.hpp>

namespace stance::detail {

/// Whether a transition that needs no event holds again as soon as it has fired. Its source neither exits nor
/// re-enters. A timer does not, since it fires once in a visit.
inline bool holds_again(const ChartData& chart, std::uint32_t index) noexcept {
    const TransitionNode& transition = chart.transitions[index];
    // A `before` ends the repeats of a polled transition, but no time passes between those of an `immediately()`.
    const bool unchecked = transition.wait == Wait::immediate
                               ? transition.guards.empty()
                               : transition.wait == Wait::polled && is_unguarded(chart, index);
    if (!unchecked || transition.yields || transition.timed) return false;
    const bool keeps_source = transition.any || (transition.local && chart.states[transition.source].compound());
    for (const StateIndex target : chart.targets[transition.targets]) {
        const bool inside =
            target != transition.source && chart.contains(transition.source, yield_state(chart, target));
        // A final state completes its parent, which may well lead out of the source.
        if (!keeps_source || !inside || chart.states[target].kind == Kind::final) return false;
    }
    return true;
}

/// Rings of `immediately()` transitions, in which each is sure to lead to the next.
class Rings {
public:
    explicit Rings(const ChartData& chart) : chart_{chart}, first_immediate_(chart.states.size(), none) {
        for (std::uint32_t index = chart.transitions.size(); index-- != 0;) {
            const TransitionNode& transition = chart.transitions[index];
            if (transition.wait != Wait::immediate) continue;
            std::uint32_t& first = first_immediate_[transition.source];
            if (first == none || transition.any || !chart.transitions[first].any) first = index;
        }
    }

    /// One transition of each ring.
    [[nodiscard]] std::vector<std::uint32_t> find() const {
        std::vector<std::uint32_t> rings;
        std::vector<std::uint32_t> reached_from(chart_.transitions.size(), none);
        for (std::uint32_t start = 0; start < reached_from.size(); ++start) {
            std::uint32_t at = start;
            for (; at != none && reached_from[at] == none; at = follower(at)) reached_from[at] = start;
            if (at != none && reached_from[at] == start) rings.push_back(at);
        }
        return rings;
    }

private:
    /// The `immediately()` that ranks first once `index` has fired. It is `none` if that is in doubt, or if `index`
    /// itself is not sure to fire.
    [[nodiscard]] std::uint32_t follower(std::uint32_t index) const noexcept {
        const TransitionNode& fired = chart_.transitions[index];
        if (fired.wait != Wait::immediate || !is_unguarded(chart_, index) || fired.timed || fired.targets.size() != 1)
            return none;
        StateIndex state = chart_.targets[fired.targets.first];
        while (chart_.states[state].compound()) state = chart_.states[state].initial;
        if (!chart_.states[state].leaf || chart_.states[state].kind != Kind::plain) return none;

        std::uint32_t next = none;
        for (;; state = chart_.states[state].parent) {
            const std::uint32_t first = first_immediate_[state];
            if (first != none && chart_.transitions[first].any) return none;
            if (next == none) next = first;
            if (state == 0) return next;
        }
    }

    const ChartData& chart_;
    std::vector<std::uint32_t> first_immediate_;  // of each state; an `any()` before its own
};

}  // namespace stance::detail
