// The order in which the Selector would try transitions in one leaf's lane, worked out while building.
#pragma once

#include <cstdint>

#include <stance/detail/chart/chart_data.hpp>
#include <stance/detail/chart/topology.hpp>

namespace stance::detail {

class Ranking {
public:
    enum class Yields : std::uint8_t { no, yes, depends };

    Array<std::uint32_t> list;

    STANCE_INLINE explicit Ranking(const ChartData& chart) : chart_{chart}, states_{chart.states} {
        above_.add(Above{}, states_[0].end);
        for (StateIndex state = 1; state < states_[0].end; ++state) {
            const StateIndex parent = states_[state].parent;
            Above& above = above_[state] = above_[parent];
            if (states_[parent].own_keys != 0) above.listener = parent;
            if (states_[parent].kind != Kind::parallel) continue;
            above.region = state;
            if (above.parallel == no_state) above.parallel = parent;
        }
    }

    /// The innermost region that holds a state, or 0 if it lies in no parallel state.
    [[nodiscard]] StateIndex region_of(StateIndex state) const noexcept { return above_[state].region; }

    /// Lists what `key` tries in the lane of `leaf`. @return false if those are more than `limit`.
    STANCE_COLD bool rank(StateIndex leaf, std::uint32_t key, std::uint32_t limit) {
        list.truncate(0);
        leaf_ = leaf;
        key_ = key;
        limit_ = limit;
        bool fits = add_scopes(states_[leaf].any_scope);
        for (StateIndex state = leaf; fits && is_in_lane(state); state = above_[state].listener) {
            fits = add_list(state, false);
        }
        return fits;
    }

    /// Whether a transition does nothing because its targets are active, as far as the leaf alone can tell.
    [[nodiscard]] STANCE_INLINE Yields yields(std::uint32_t index) const noexcept {
        const TransitionNode& transition = chart_.transitions[index];
        if (!transition.yields) return Yields::no;
        Yields answer = Yields::yes;
        for (const StateIndex target : chart_.targets[transition.targets]) {
            const StateIndex subject = yield_state(chart_, target);
            if (chart_.contains(subject, leaf_)) continue;
            const StateIndex parallel = above_[leaf_].parallel;
            if (is_in_lane(subject) || parallel == no_state || !chart_.contains(parallel, subject)) return Yields::no;
            answer = Yields::depends;
        }
        return answer;
    }

    /// Whether two transitions of the list compete as members of one state's list.
    [[nodiscard]] bool are_rivals(std::uint32_t one, std::uint32_t other) const noexcept {
        const TransitionNode& a = chart_.transitions[one];
        const TransitionNode& b = chart_.transitions[other];
        return a.source == b.source && a.any == b.any;
    }

    /// Whether the timer at this place in the list could lose to a later one with an earlier deadline.
    [[nodiscard]] STANCE_INLINE bool is_contested(std::uint32_t place) const noexcept {
        const TransitionNode& timer = chart_.transitions[list[place]];
        for (std::uint32_t at = place + 1; timer.polled_timer() && at < list.size(); ++at) {
            const TransitionNode& rival = chart_.transitions[list[at]];
            if (!rival.polled_timer() || !are_rivals(list[place], list[at])) continue;
            if (timer.delay_cell != none || rival.delay_cell != none || rival.fixed_delay < timer.fixed_delay)
                return true;
        }
        return false;
    }

    /// Whether the list has a timer that a guard may have held past its deadline.
    [[nodiscard]] STANCE_INLINE bool has_guarded_timer() const noexcept {
        for (const std::uint32_t index : list) {
            if (chart_.transitions[index].polled_timer() && !chart_.transitions[index].guards.empty()) return true;
        }
        return false;
    }

    /// Whether a state of another lane has an `any()` around a leaf.
    [[nodiscard]] bool has_outer_scope(StateIndex leaf) const noexcept {
        return states_[leaf].lane != 0 && any_scope_above(chart_, states_[leaf].lane_top) != no_state;
    }

private:
    struct Above {
        StateIndex listener = no_state;  ///< the nearest ancestor with transitions of its own
        StateIndex parallel = no_state;  ///< the outermost parallel ancestor
        StateIndex region = 0;
    };

    [[nodiscard]] bool is_in_lane(StateIndex state) const noexcept {
        return state != no_state && states_[state].lane == states_[leaf_].lane;
    }

    STANCE_COLD bool add_scopes(StateIndex scope) {
        return !is_in_lane(scope) || (add_scopes(any_scope_above(chart_, scope)) && add_list(scope, true));
    }

    STANCE_COLD bool add_list(StateIndex state, bool any) {
        const std::uint32_t first = list.size();
        TransitionWalk walk{chart_, state, any, key_, chart_.wider_key[key_]};
        for (std::uint32_t at = walk.next(); at != none; at = walk.next()) {
            if (list.add(at) >= limit_) return false;
        }
        // One that yields matters only to those after it.
        while (list.size() != first && surely_yields(chart_, chart_.transitions[list.end()[-1]], leaf_)) {
            list.truncate(list.size() - 1);
        }
        return true;
    }

    const ChartData& chart_;
    const Array<StateNode>& states_;
    Array<Above> above_;
    StateIndex leaf_ = 0;
    std::uint32_t key_ = 0;
    std::uint32_t limit_ = 0;
};

}  // namespace stance::detail
