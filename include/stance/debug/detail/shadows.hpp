// Finds transitions that can never fire because an unconditional one always goes first. When in doubt it finds none.
#pragma once

#include <cstdint>

#include <stance/debug/detail/names.hpp>
#include <stance/debug/detail/relations.hpp>
#include <stance/detail/chart/topology.hpp>

namespace stance::detail {

class Shadows {
public:
    explicit Shadows(const ChartData& chart) noexcept : chart_{chart} {}

    /// The transition that always keeps this one from firing, or `none`.
    [[nodiscard]] std::uint32_t shadow_over(std::uint32_t index) const noexcept {
        if (node(index).wait == Wait::manual) return none;
        std::uint32_t found = sibling_before(index);
        if (found == none) found = hurried_past(index);
        if (found == none) found = any_above(index);
        return found;
    }

private:
    [[nodiscard]] const TransitionNode& node(std::uint32_t index) const noexcept { return chart_.transitions[index]; }

    /// One list's transitions that are offered whatever `index` waits for.
    [[nodiscard]] TransitionWalk rivals(std::uint32_t index, StateIndex state, bool any) const noexcept {
        const DeclaredTransition& declared = chart_.draft.transitions[index];
        std::uint32_t key = declared.wait == Wait::polled      ? polled_key
                            : declared.wait == Wait::immediate ? immediate_key
                                                               : done_key;
        if (is_event(declared.wait)) {
            key = chart_.key_of(declared.event.type, declared.event.value, declared.wait == Wait::event_value);
        }
        return {chart_, state, any, key, chart_.wider_key[key]};
    }

    /// Whether `rival` holds whenever `own`, of the same source, does.
    static bool holds_whenever(const TransitionNode& rival, const TransitionNode& own) noexcept {
        return rival.guards.empty() && rival.delay_cell == none && rival.fixed_delay <= own.fixed_delay;
    }

    [[nodiscard]] std::uint32_t sibling_before(std::uint32_t index) const noexcept {
        const TransitionNode& own = node(index);
        // Once a polled timer holds, the choice is among timers alone, by deadline, wherever they were declared.
        const bool races = own.timed && own.wait == Wait::polled;
        bool timer_seen = false;
        TransitionWalk list = rivals(index, own.source, own.any);
        for (std::uint32_t other = list.next(); other != none && (races || other < index); other = list.next()) {
            const TransitionNode& rival = node(other);
            const bool first = other < index && (!races || rival.timed || !timer_seen);
            const bool sooner = races && rival.timed && rival.fixed_delay < own.fixed_delay;
            if ((first || sooner) && holds_whenever(rival, own)) return other;
            timer_seen = timer_seen || rival.timed;
        }
        return none;
    }

    /// An unconditional `immediately()` that exits the source leaves no time for any other kind of transition.
    [[nodiscard]] std::uint32_t hurried_past(std::uint32_t index) const noexcept {
        if (node(index).wait == Wait::immediate) return none;
        for (auto other = chart_.first_in_list(node(index).source, false, immediate_key); other != none;
             other = node(other).next) {
            const TransitionNode& rival = node(other);
            if (rival.guards.empty() && !rival.timed && !rival.local && !rival.targets.empty()) return other;
        }
        return none;
    }

    /// An unconditional `any()` around the source takes the event first, unless it or one before it can yield.
    [[nodiscard]] std::uint32_t any_above(std::uint32_t index) const noexcept {
        const TransitionNode& own = node(index);
        if (!is_event(own.wait)) return none;
        StateIndex scope = own.any ? any_scope_above(chart_, own.source) : chart_.states[own.source].any_scope;
        for (; scope != no_state; scope = any_scope_above(chart_, scope)) {
            if (some_may_yield(scope, index)) continue;
            TransitionWalk list = rivals(index, scope, true);
            for (std::uint32_t other = list.next(); other != none; other = list.next()) {
                if (node(other).guards.empty() && !node(other).timed) return other;
            }
        }
        return none;
    }

    /// Whether one of a scope's `any()`s for this transition's type of event can yield while its source is active.
    [[nodiscard]] bool some_may_yield(StateIndex scope, std::uint32_t index) const noexcept {
        const Draft& draft = chart_.draft;
        for (auto at = draft.states[chart_.states[scope].declared].transitions.first; at != none;
             at = draft.transitions[at].next) {
            bool yields = node(at).yields && draft.transitions[at].event.type == draft.transitions[index].event.type;
            for (const StateIndex target : chart_.targets[node(at).targets]) {
                yields = yields && can_coexist(chart_, yield_state(chart_, target), node(index).source);
            }
            if (yields) return true;
        }
        return false;
    }

    const ChartData& chart_;
};

}  // namespace stance::detail
