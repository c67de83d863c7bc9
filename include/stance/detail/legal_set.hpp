#pragma once

#include <cstdint>
#include <utility>

#include <stance/detail/chart_data.hpp>

namespace stance::detail {

/// Tests whether some states, given in any order, fill a scope: one in each region that is then active, and no more.
class LegalSet {
public:
    /// Why they do not. At most one of the two is set.
    struct Fault {
        StateIndex excluded = no_state;  ///< a state that cannot be active along with the others
        StateIndex unfilled = no_state;  ///< a region, or the scope, that has none of them

        explicit operator bool() const noexcept { return excluded != no_state || unfilled != no_state; }
    };

    explicit LegalSet(const ChartData& chart) : chart_{chart} { by_lane_.add(0, chart.lanes); }

    /// @pre `state` lies inside the scope.
    void add(StateIndex state) {
        StateIndex& tip = by_lane_[chart_.states[state].lane];
        if (tip == 0) {
            tip = state;
            added_.add(state);
        } else if (tip != state) {
            fault_.excluded = state;
        }
    }

    /// Empties the set, calling `place(lane, state)` for each state in document order until a fault shows.
    template <std::invocable<StateIndex, StateIndex> Place>
    Fault drain(StateIndex scope, Place place) {
        Fault fault = std::exchange(fault_, Fault{});
        for (StateIndex region = scope; !fault;) {
            const StateIndex lane = chart_.states[region].lane;
            const StateIndex state = std::exchange(by_lane_[lane], StateIndex{0});
            if (state == 0) {
                fault.unfilled = first_region_left_empty(region);
            } else if (!chart_.contains(region, state)) {
                fault.excluded = state;
            } else {
                place(lane, state);
                region = chart_.states[state].next_region;
                if (region == 0 || !chart_.contains(scope, region)) break;
            }
        }
        for (const StateIndex state : added_) {
            if (std::exchange(by_lane_[chart_.states[state].lane], StateIndex{0}) != 0 && !fault)
                fault.excluded = state;
        }
        added_.truncate(0);
        return fault;
    }

private:
    /// An empty lane belongs to `region` itself, unless a state shows that a parallel one inside it is active.
    [[nodiscard]] StateIndex first_region_left_empty(StateIndex region) const noexcept {
        for (StateIndex state : added_) {
            if (!chart_.contains(region, state)) continue;
            while (chart_.states[state].lane != chart_.states[region].lane) state = chart_.states[state].parent;
            return static_cast<StateIndex>(state + 1);
        }
        return region;
    }

    const ChartData& chart_;
    Array<StateIndex> by_lane_;
    Array<StateIndex> added_;
    Fault fault_;
};

}  // namespace stance::detail
