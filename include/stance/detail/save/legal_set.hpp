#pragma once

#include <stance/detail/base/callable.hpp>
#include <stance/detail/chart/chart_data.hpp>
#include <stance/detail/chart/topology.hpp>

namespace stance::detail {

/// Tests whether some states, given in any order, fill a scope: one in each region that is then active, and no more.
STANCE_LAZY class LegalSet {
public:
    /// Why they do not.
    struct Fault {
        StateIndex excluded = no_state;  ///< a state that cannot be active along with the others
        StateIndex unfilled = no_state;  ///< a region, or the scope, that has none of them

        explicit operator bool() const noexcept { return excluded != no_state || unfilled != no_state; }
    };

    explicit LegalSet(const ChartData& given_chart) : chart_{given_chart} { by_lane_.add(0, given_chart.lanes); }

    /// @pre `state` lies inside the scope.
    void add(StateIndex state) {
        StateIndex& deepest = by_lane_[chart_.states[state].lane];
        if (deepest == 0) {
            deepest = state;
            added_.add(state);
        } else if (deepest != state) {
            fault_.excluded = state;
        }
    }

    /// Empties the set, calling `place(lane, state)` for each state in document order until a fault shows. With
    /// `fill`, initial states make up whatever is missing, down to the leaves.
    template <CallableWith<StateIndex, StateIndex> Place>
    Fault drain(StateIndex scope, bool fill, Place place) {
        for (StateIndex region = scope; !fault_;) {
            const StateIndex lane = chart_.states[region].lane;
            StateIndex state = take(lane);
            if (state == 0 && !fill) {
                fault_.unfilled = region_left_empty(region);
            } else if (state != 0 && !chart_.contains(region, state)) {
                fault_.excluded = state;
            } else {
                if (fill) state = initial_leaf(state == 0 ? region : state);
                place(lane, state);
                region = chart_.states[state].next_region;
                if (region == 0 || !chart_.contains(scope, region)) break;
            }
        }
        for (const StateIndex state : added_) {
            const bool left_over = take(chart_.states[state].lane) != 0;
            if (left_over && !fault_) fault_.excluded = state;
        }
        added_.truncate(0);
        const Fault found = fault_;
        fault_ = {};
        return found;
    }

private:
    /// Removes a lane's state from the set. @return that, or 0.
    StateIndex take(StateIndex lane) noexcept {
        const StateIndex state = by_lane_[lane];
        by_lane_[lane] = 0;
        return state;
    }

    /// The deepest state in `region`'s lane that must be active: `region`, unless a state in a later lane shows that
    /// a parallel one inside it is.
    [[nodiscard]] StateIndex region_left_empty(StateIndex region) const noexcept {
        const StateIndex lane = chart_.states[region].lane;
        StateIndex deepest = region;
        for (StateIndex state : added_) {
            if (!chart_.contains(deepest, state) || chart_.states[state].lane == lane) continue;
            while (chart_.states[state].lane != lane) state = chart_.states[state].parent;
            deepest = static_cast<StateIndex>(state + 1);
        }
        return deepest;
    }

    /// Where plain entry leads in `state`'s lane. An initial state in a later lane joins the set.
    StateIndex initial_leaf(StateIndex state) {
        while (!chart_.states[state].leaf) {
            if (const StateIndex forced = region_left_empty(state); forced != state) {
                state = forced;
                continue;
            }
            follow_initials(state, state);
            if (fault_) break;
        }
        return state;
    }

    /// Moves `deepest` down to the initial state of `owner` that is in its lane, and adds those of later lanes.
    void follow_initials(StateIndex owner, StateIndex& deepest) {
        for (const StateIndex initial : initials_of(chart_, owner)) {
            if (is_history(chart_.states[initial].kind)) {
                follow_initials(initial, deepest);
            } else if (chart_.states[initial].lane == chart_.states[deepest].lane) {
                deepest = initial;
            } else {
                add(initial);
            }
        }
    }

    const ChartData& chart_;
    Array<StateIndex> by_lane_;
    Array<StateIndex> added_;
    Fault fault_;
};

}  // namespace stance::detail
