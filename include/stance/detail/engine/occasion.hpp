// Which transitions a selection may try. The Selector and the tables both ask here.
#pragma once

#include <cstdint>

#include <stance/detail/engine/timeline.hpp>

namespace stance::detail {

/// Which polled transitions are tried besides the timers that have their turn.
enum class Poll : std::uint8_t {
    all,      ///< at the frame's end
    rivals,   ///< inside the frame: those that outrank such a timer
    blockers  ///< after a moment's first step: of those, only an `any()` that yields, and so holds others back
};

/// What transitions are being chosen for.
struct Occasion {
    std::uint32_t key;
    Poll poll = Poll::all;
    bool narrow = false;  ///< it is a poll that leaves some out, so `since` and the lanes' `timer`s are set
    bool quiet = false;   ///< it is a poll with no timer due
    Ticks since = 0;
    Ticks age = just_sent;  ///< of a kept event
};

/// Visits the active leaves that are `state` or inside it, until `visit` returns true. @return whether it did.
template <CallableWith<StateIndex> Visit>
bool some_leaf_in(const Machine& machine, StateIndex state, Visit visit) {
    const ChartData& chart = *machine.chart;
    StateIndex leaf = machine.deepest(chart.states[state].lane);
    for (; leaf != 0 && chart.contains(state, leaf); leaf = machine.next_leaf(leaf)) {
        if (visit(leaf)) return true;
    }
    return false;
}

inline bool outranks_in_other_lanes(const Machine& machine, const LaneScratch* scratch, std::uint32_t index) {
    const ChartData& chart = *machine.chart;
    const auto outranks_in_lane_of = [&](StateIndex each_state) {
        const std::uint32_t timer = scratch[chart.states[each_state].lane].timer;
        return timer != none && outranks(chart, index, timer);
    };
    const TransitionNode& transition = chart.transitions[index];
    for (StateIndex state = transition.source; state != 0; state = chart.states[state].parent) {
        if (outranks_in_lane_of(chart.states[state].parent)) return true;
    }
    return transition.any && some_leaf_in(machine, transition.source, outranks_in_lane_of);
}

inline bool outranks_a_timer(const Machine& machine, const LaneScratch* scratch, std::uint32_t index) {
    const ChartData& chart = *machine.chart;
    const std::uint32_t timer = scratch[chart.states[chart.transitions[index].source].lane].timer;
    if (timer != none && outranks(chart, index, timer)) return true;
    return chart.lanes != 1 && chart.code.outranks_in_other_lanes(machine, scratch, index);
}

/// A region takes one polled step in an update, be that inside the frame or at its end.
STANCE_INLINE bool has_had_its_poll(const Machine& machine, const LaneScratch* scratch, StateIndex source) {
    return some_leaf_in(machine, source,
                        [&](StateIndex each_leaf) { return scratch[machine.chart->states[each_leaf].lane].polled; });
}

/// How a selection treats a transition.
enum class Admission : std::uint8_t { passed_over, tried, tried_as_rival };

STANCE_NOINLINE Admission admit_to_poll(const Machine& machine, const LaneScratch* scratch, const Occasion& occasion,
                                        std::uint32_t index) {
    const TransitionNode& transition = machine.chart->transitions[index];
    const LaneScratch& lane = scratch[machine.chart->states[transition.source].lane];
    if (lane.timer == index || (transition.has_deadline() && comes_due(machine, scratch, occasion.since, transition)))
        return Admission::tried;
    if (occasion.poll != Poll::all && !outranks_a_timer(machine, scratch, index)) return Admission::passed_over;
    if (machine.yields(transition)) return Admission::tried;
    const bool has_had_poll =
        machine.chart->lanes == 1 ? lane.polled : has_had_its_poll(machine, scratch, transition.source);
    if (occasion.poll == Poll::blockers || has_had_poll) return Admission::passed_over;
    return occasion.poll == Poll::rivals ? Admission::tried_as_rival : Admission::tried;
}

/// For a transition whose source is active and not paused.
STANCE_INLINE Admission admit(const Machine& machine, const LaneScratch* scratch, const Occasion& occasion,
                              std::uint32_t index) {
    if (occasion.age != just_sent) {
        const bool in_time = takes_kept(machine.chart->draft.transitions[index], occasion.age);
        return in_time || machine.yields(machine.chart->transitions[index]) ? Admission::tried : Admission::passed_over;
    }
    return occasion.narrow ? admit_to_poll(machine, scratch, occasion, index) : Admission::tried;
}

/// What the tables have asked of a selection that the Selector then makes from the top. They ask in its order, so it
/// need run no guard twice.
struct Answers {
    static constexpr std::uint32_t most = few_lanes + 2;

    std::uint32_t count = 0;
    StateIndex complete_before = 0;  ///< each leaf before this one has had all its transitions asked
    std::uint32_t held[most];        ///< those that may fire; all that come before the last of them may not
};

}  // namespace stance::detail
