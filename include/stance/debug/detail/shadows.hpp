// Finds transitions that can never fire because an unconditional one always goes first. When in doubt it finds none.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include <stance/debug/detail/names.hpp>
#include <stance/detail/chart/topology.hpp>

namespace stance::detail {

/// Nothing but what it waits for, and perhaps a delay, holds it back.
inline bool is_unguarded(const ChartData& chart, std::uint32_t index) noexcept {
    return chart.transitions[index].guards.empty() && chart.draft.transitions[index].before == unset;
}

class Shadows {
public:
    explicit Shadows(const ChartData& chart) : chart_{chart}, rivals_(chart.transitions.size(), none) {
        for (std::uint32_t index = 0; index < rivals_.size(); ++index) {
            if (node(index).wait == Wait::manual) continue;
            rivals_[index] = sibling_before(index);
            add(index);
        }
        for (std::uint32_t index = 0; index < rivals_.size(); ++index) {
            if (node(index).wait == Wait::manual) continue;
            std::uint32_t& rival = rivals_[index];
            if (rival == none) rival = sooner_timer(index);
            if (rival == none) rival = hurried_past(index);
            if (rival == none) rival = any_above(index);
        }
    }

    /// The transition that always keeps this one from firing, or `none`.
    [[nodiscard]] std::uint32_t shadow_over(std::uint32_t index) const noexcept { return rivals_[index]; }

private:
    /// A list is a state's own or `any()` transitions that wait for one thing: source, any, wait, event type and value.
    using ListKey = std::tuple<StateIndex, bool, Wait, TypeId, std::uint64_t>;

    /// The unguarded members of a list that stand the best chance of shadowing another.
    struct List {
        std::uint32_t soonest = none;        // with the least delay
        std::uint32_t soonest_timer = none;  // likewise, of those that have a delay
        std::uint32_t untimed = none;        // the first with no delay
        std::uint32_t leaving = none;        // the first with no delay that exits its source
        bool untimed_leads = false;          // no timer comes before `untimed`
        bool has_timer = false;
    };

    [[nodiscard]] const TransitionNode& node(std::uint32_t index) const noexcept { return chart_.transitions[index]; }
    [[nodiscard]] Ticks delay(std::uint32_t index) const noexcept { return node(index).fixed_delay; }
    [[nodiscard]] TypeId event_type(std::uint32_t index) const noexcept {
        return chart_.draft.transitions[index].event.type;
    }

    [[nodiscard]] ListKey key_of(std::uint32_t index, StateIndex source, bool any) const noexcept {
        return {source, any, node(index).wait, event_type(index), chart_.draft.transitions[index].event.value};
    }

    [[nodiscard]] List list_at(const ListKey& key) const {
        const auto found = lists_.find(key);
        return found == lists_.end() ? List{} : found->second;
    }

    /// A state's lists that are offered whatever `index` waits for. `on<Enum>()` hears each `on(value)`'s event too.
    [[nodiscard]] std::array<List, 2> rival_lists(std::uint32_t index, StateIndex source, bool any) const {
        const bool of_value = node(index).wait == Wait::event_value;
        return {list_at(key_of(index, source, any)),
                of_value ? list_at({source, any, Wait::event_type, event_type(index), 0}) : List{}};
    }

    void add(std::uint32_t index) {
        const TransitionNode& added = node(index);
        List& list = lists_[key_of(index, added.source, added.any)];
        if (added.yields) {
            const StateIndex target = yield_state(chart_, chart_.targets[added.targets.first]);
            yielding_.insert({added.source, event_type(index), target});
        }
        list.has_timer = list.has_timer || added.timed;
        if (!is_unguarded(chart_, index) || added.delay_cell != none || added.fires_once()) return;

        const auto keep_sooner = [&](std::uint32_t& best) {
            if (best == none || delay(index) < delay(best)) best = index;
        };
        keep_sooner(list.soonest);
        if (added.timed) return keep_sooner(list.soonest_timer);
        if (list.untimed == none) {
            list.untimed = index;
            list.untimed_leads = !list.has_timer;
        }
        if (list.leaving == none && !added.local && !added.targets.empty()) list.leaving = index;
    }

    /// Whether `rival` is offered every kept event that the transition `index` is.
    [[nodiscard]] bool keeps_as_long(std::uint32_t rival, std::uint32_t index) const noexcept {
        return chart_.draft.transitions[rival].within >= chart_.draft.transitions[index].within;
    }

    /// Once a polled timer holds, the choice is among timers alone, by deadline, wherever they were declared.
    [[nodiscard]] bool races(std::uint32_t index) const noexcept {
        return node(index).timed && node(index).wait == Wait::polled;
    }

    /// @pre Only the transitions before `index` have been added.
    [[nodiscard]] std::uint32_t sibling_before(std::uint32_t index) const {
        for (const List& list : rival_lists(index, node(index).source, node(index).any)) {
            const std::uint32_t rival = !races(index)        ? list.soonest
                                        : list.untimed_leads ? list.untimed
                                                             : list.soonest_timer;
            if (rival != none && delay(rival) <= delay(index) && keeps_as_long(rival, index)) return rival;
        }
        return none;
    }

    [[nodiscard]] std::uint32_t sooner_timer(std::uint32_t index) const {
        if (!races(index)) return none;
        const std::uint32_t rival = list_at(key_of(index, node(index).source, node(index).any)).soonest_timer;
        return rival != none && delay(rival) < delay(index) ? rival : none;
    }

    /// An unconditional `immediately()` that exits the source leaves no time for any other kind of transition.
    [[nodiscard]] std::uint32_t hurried_past(std::uint32_t index) const {
        if (node(index).wait == Wait::immediate) return none;
        return list_at({node(index).source, false, Wait::immediate, TypeId{}, 0}).leaving;
    }

    /// An unconditional `any()` around the source takes the event first, unless it or one before it can yield.
    [[nodiscard]] std::uint32_t any_above(std::uint32_t index) const {
        const TransitionNode& own = node(index);
        if (!is_event(own.wait)) return none;
        StateIndex scope = own.any ? any_scope_above(chart_, own.source) : chart_.states[own.source].any_scope;
        for (; scope != no_state; scope = any_scope_above(chart_, scope)) {
            for (const List& list : rival_lists(index, scope, true)) {
                if (list.untimed == none || !keeps_as_long(list.untimed, index)) continue;
                if (!some_may_yield(scope, index)) return list.untimed;
            }
        }
        return none;
    }

    /// Whether one of a scope's `any()`s for this transition's type of event has a target that can be active along
    /// with this transition's source: one inside the source, above it, or in another region.
    [[nodiscard]] bool some_may_yield(StateIndex scope, std::uint32_t index) const {
        const auto has_target = [&](StateIndex first, std::uint32_t end) {
            const auto found = yielding_.lower_bound({scope, event_type(index), first});
            return found != yielding_.end() && *found < Yielding{scope, event_type(index), end};
        };
        StateIndex state = node(index).source;
        if (has_target(state, chart_.states[state].end)) return true;
        for (; state != 0; state = chart_.states[state].parent) {
            const StateIndex above = chart_.states[state].parent;
            const bool parallel = chart_.states[above].kind == Kind::parallel;
            if (has_target(above, parallel ? state : above + 1U)) return true;
            if (parallel && has_target(chart_.states[state].end, chart_.states[above].end)) return true;
        }
        return false;
    }

    /// The scope, the event type and the first target of an `any()` that does nothing while its targets are active.
    using Yielding = std::tuple<StateIndex, TypeId, std::uint32_t>;

    const ChartData& chart_;
    std::vector<std::uint32_t> rivals_;
    std::map<ListKey, List> lists_;
    std::set<Yielding> yielding_;
};

}  // namespace stance::detail
