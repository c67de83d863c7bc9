// The order in which the Selector would try transitions for one leaf, worked out while building.
#pragma once

#include <cstdint>

#include <stance/detail/chart/chart_data.hpp>
#include <stance/detail/chart/topology.hpp>

namespace stance::detail {

class Ranking {
public:
    Array<std::uint32_t> list;

    STANCE_COLD explicit Ranking(const ChartData& chart) : chart_{chart}, states_{chart.states} {
        above_.add(Above{}, states_[0].end);
        for (StateIndex state = 1; state < states_[0].end; ++state) {
            const StateIndex parent = states_[state].parent;
            above_[state] = above_[parent];
            if (states_[parent].own_keys != 0) above_[state].listener = parent;
            if (states_[parent].kind == Kind::parallel && above_[state].parallel == no_state)
                above_[state].parallel = parent;
        }
    }

    /// Lists the transitions that `key` tries in the lane of `leaf`, while none holds.
    /// @return false if there are over `limit`, or their rank depends on more than the leaf.
    STANCE_COLD bool make(StateIndex leaf, std::uint32_t key, std::uint32_t limit) {
        leaf_ = leaf;
        key_ = key;
        limit_ = limit;
        list.truncate(0);
        bool fits = add_scopes(states_[leaf].any_scope);
        for (StateIndex state = leaf; fits && is_in_lane(state); state = above_[state].listener)
            fits = add(state, false);
        return fits;
    }

private:
    struct Above {
        StateIndex listener = no_state;  ///< the nearest ancestor with transitions of its own
        StateIndex parallel = no_state;  ///< the outermost parallel ancestor
    };

    [[nodiscard]] bool is_in_lane(StateIndex state) const noexcept {
        return state != no_state && states_[state].lane == states_[leaf_].lane;
    }

    STANCE_COLD bool add_scopes(StateIndex scope) {
        return !is_in_lane(scope) || (add_scopes(any_scope_above(chart_, scope)) && add(scope, true));
    }

    STANCE_COLD bool add(StateIndex state, bool any) {
        const StateIndex parallel = above_[leaf_].parallel;
        TransitionWalk candidates{chart_, state, any, key_, chart_.wider_key[key_]};
        for (std::uint32_t at = candidates.next(); at != none; at = candidates.next()) {
            const TransitionNode& transition = chart_.transitions[at];
            bool yields = transition.yields;
            for (const StateIndex target : chart_.targets[transition.targets]) {
                const StateIndex subject = yield_state(chart_, target);
                if (!yields || chart_.contains(subject, leaf_)) continue;
                if (!is_in_lane(subject) && parallel != no_state && chart_.contains(parallel, subject)) return false;
                yields = false;
            }
            if (yields) return candidates.next() == none;
            if (list.add(at) >= limit_) return false;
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
