// The last phase of an update: who is due a stay, and running them.
#pragma once

#include <cstdint>

#include <stance/detail/engine/engine.hpp>

namespace stance::detail {

/// The active states of a lane that are less deep than this are due a stay. `entered` is the least depth that the
/// update has entered there, and `paused` the least that is paused. The tables are made from this too.
STANCE_INLINE StateIndex stay_limit(const ChartData& chart, StateIndex entered, StateIndex paused) noexcept {
    return chart.stay_on_entry || paused < entered ? paused : entered;
}

/// Whether no stay can be due in this update any more, once `state` has had its own, whatever that has queued.
STANCE_INLINE bool has_last_stay(const Machine& machine, StateIndex state) noexcept {
    return state == machine.leaf && machine.next_leaf(state) == 0 && !machine.chart->stay_on_entry;
}

/// With `stay_on_entry()`, document order cannot tell which states have had their stay once one has caused a step.
class StayedStates {
public:
    explicit StayedStates(const ChartData& chart) noexcept : state_count_{chart.states.size()} {}

    [[nodiscard]] STANCE_NOINLINE bool has(StateIndex state) const noexcept {
        for (const StateIndex stayed : Slice<const StateIndex>{listed_, listed_ + count_}) {
            if (stayed == state) return true;
        }
        return !more_.empty() && more_[state];
    }

    STANCE_NOINLINE void add(StateIndex state) {
        if (count_ < most_listed) {
            listed_[count_++] = state;
            return;
        }
        if (more_.empty()) more_.add(false, state_count_);
        more_[state] = true;
    }

private:
    static constexpr std::uint32_t most_listed = 128;

    std::uint32_t state_count_;
    std::uint32_t count_ = 0;
    StateIndex listed_[most_listed];
    Array<bool> more_;  // for each state, once the list is full
};

/// Each state that is due one has its stay in document order, and the queue is served after each.
class Stays {
public:
    Stays(CallState& call, void* context, Engine& engine) noexcept
        : call_{call},
          machine_{call.machine},
          chart_{*machine_.chart},
          context_{context},
          engine_{engine},
          stayed_{chart_},
          leaf_{machine_.leaf},
          steps_{engine.steps()} {}

    /// Goes on with the states before `end`, until one causes a step. @return whether none did.
    STANCE_NOINLINE bool run_before(StateIndex end) {
        if (steps_ != engine_.steps()) leaf_ = machine_.leaf;
        for (steps_ = engine_.steps(); engine_.live() && steps_ == engine_.steps() && run_until_queued(end) != 0;) {
            engine_.drain();
        }
        return engine_.live() && steps_ == engine_.steps();
    }

    void run_rest() {
        while (!run_before(no_state) && engine_.live()) {
        }
    }

    /// Those up to and including `state` have had their stays elsewhere.
    void skip_to(StateIndex state) {
        last_ = state;
        if (chart_.stay_on_entry && state != 0) list_stayed();
    }

private:
    STANCE_COLD void list_stayed() {
        for_each_active(machine_, [&](StateIndex each_state) {
            if (each_state <= last_ && is_due(each_state)) stayed_.add(each_state);
        });
    }

    [[nodiscard]] STANCE_INLINE bool is_due(StateIndex state) const noexcept {
        const StateNode& node = chart_.states[state];
        const LaneScratch& lane = engine_.scratch()[node.lane];
        return !node.stay.empty() && node.depth < stay_limit(chart_, lane.fresh, lane.paused) &&
               (chart_.stay_on_entry ? !stayed_.has(state) : state > last_);
    }

    /// Goes on with the states before `end`. @return the one whose stays have queued something, or 0.
    StateIndex run_until_queued(StateIndex end) {
        for (end_ = end; leaf_ != 0; leaf_ = machine_.next_leaf(leaf_)) {
            const StateIndex above = chart_.states[leaf_].stay_above;
            if (const StateIndex state = above == 0 ? above : run_down_to(above)) return state;
            if (run_own(leaf_)) return leaf_;
            if (leaf_ >= end) break;
        }
        return 0;
    }

    STANCE_NOINLINE StateIndex run_down_to(StateIndex state) {
        const StateIndex above = chart_.states[state].stay_above;
        if (const StateIndex queued = above == 0 ? above : run_down_to(above)) return queued;
        return run_own(state) ? state : StateIndex{0};
    }

    /// @return whether they queued something.
    STANCE_NOINLINE bool run_own(StateIndex state) {
        if (state >= end_ || !is_due(state)) return false;
        last_ = state;
        if (chart_.stay_on_entry) stayed_.add(state);
        run_all(chart_, chart_.states[state].stay, context_, call_);
        return !call_.queue.empty();
    }

    CallState& call_;
    Machine& machine_;
    const ChartData& chart_;
    void* context_;
    Engine& engine_;
    StayedStates stayed_;
    StateIndex leaf_;      // of the lane to go on with, unless there has been a step
    StateIndex last_ = 0;  // those up to here have had their turn
    StateIndex end_ = no_state;
    std::uint32_t steps_;
};

}  // namespace stance::detail
