#pragma once

#include <stance/detail/base/callable.hpp>
#include <stance/detail/chart/chart_data.hpp>

namespace stance::detail {

/// Gathers states that can all be active at once, with their ancestors. Those that are added first prevail.
STANCE_LAZY class CompatibleStates {
public:
    explicit CompatibleStates(const ChartData& given_chart) noexcept : chart_{given_chart} {}

    /// @return false, having changed nothing, if an earlier state excludes this one.
    bool add(StateIndex state) {
        if (marks_.empty()) marks_.add(Mark::absent, chart_.states[0].end);
        StateIndex joint = state;  // where its line of ancestors meets those that are here already
        while (joint != 0 && marks_[joint] == Mark::absent) joint = chart_.states[joint].parent;
        if (joint == state) return true;
        if (marks_[joint] == Mark::has_child && chart_.states[joint].kind != Kind::parallel) return false;
        for (StateIndex above = state; above != joint; above = chart_.states[above].parent) {
            marks_[above] = above == state ? Mark::deepest : Mark::has_child;
            added_.add(above);
        }
        marks_[joint] = Mark::has_child;
        return true;
    }

    /// Empties the set, calling `visit` for each state that has no descendant in it.
    template <CallableWith<StateIndex> Visit>
    void drain(Visit visit) {
        for (const StateIndex state : added_) {
            if (marks_[state] == Mark::deepest) visit(state);
            marks_[state] = marks_[0] = Mark::absent;
        }
        added_.truncate(0);
    }

private:
    enum class Mark : unsigned char { absent, deepest, has_child };

    const ChartData& chart_;
    Array<Mark> marks_;  // for each state
    Array<StateIndex> added_;
};

}  // namespace stance::detail
