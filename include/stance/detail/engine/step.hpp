// One step: exits, the transitions' actions, entries. A jump is the same step, read from a table.
#pragma once

#include <cstdint>

#include <stance/detail/base/scope_guard.hpp>
#include <stance/detail/engine/pauses.hpp>
#include <stance/detail/machine/call_state.hpp>
#include <stance/detail/machine/history.hpp>
#include <stance/detail/machine/scratch.hpp>
#include <stance/detail/machine/timers.hpp>

namespace stance::detail {

STANCE_INLINE void run_all(const ChartData& chart, Range actions, void* context, CallState& call) {
    for (const Callback& action : chart.callbacks[actions]) action(context, call);
}

/// Makes a state the deepest in its lane, and starts its timers from `start`.
STANCE_INLINE void activate(Machine& machine, StateIndex state, const StateNode& node, Ticks start) noexcept {
    machine.deepest(node.lane) = state;
    if (node.inline_clock) machine.entered = start;
    for (std::uint32_t at = 0; at != node.cells; ++at) {
        machine.cell(node.first_cell + at) = at < node.clock_cells ? start : 0;
    }
}

/// Makes goals of a state and of its ancestors numbered `first` or more.
inline void set_goals(const ChartData& chart, LaneScratch* scratch, StateIndex state, StateIndex first) noexcept {
    for (; state >= first; state = chart.states[state].parent) {
        StateIndex& goal = scratch[chart.states[state].lane].goal;
        if (state > goal) goal = state;
    }
}

/// Likewise for the states that a history stands for.
inline void aim_at_history(const Machine& machine, LaneScratch* scratch, StateIndex target, StateIndex first) noexcept {
    resolve_target(machine, target, [&](StateIndex state) { set_goals(*machine.chart, scratch, state, first); });
}

/// Whether what a move enters starts at the frame's end, and not at the moment of its step.
inline bool starts_late(const ChartData& chart, const Move& move) noexcept {
    return move.polled ||
           (move.transition != none && (chart.transitions[move.transition].features & feature::late_start) != 0);
}

STANCE_NOINLINE void show_dropped(const Machine& machine, const Event& event) noexcept {
    machine.observer->see(machine, {TraceEvent::What::dropped, Cause::event, 0, none, &event});
}

/// Any step. Where it leads is worked out before the first hook, so that if one throws, the step can be finished
/// without the rest.
class Step {
public:
    /// `target` is where a `go_to` leads.
    Step(CallState& call, void* context, LaneScratch* scratch, Cause cause, StateIndex target, Ticks frame_end) noexcept
        : call_{call},
          machine_{call.machine},
          chart_{*machine_.chart},
          context_{context},
          scratch_{scratch},
          cause_{cause},
          target_{target},
          frame_end_{frame_end} {}

    /// Makes the first `count` moves of the scratch.
    STANCE_INLINE void run(std::uint32_t count) {
        for (std::uint32_t at = 0; at < count; ++at) {
            const Move& move = scratch_[at].move;
            if (move.transition != none) mark_fired(machine_, chart_.transitions[move.transition]);
            scratch_[at].passage = {list_departures(move), 0};
        }
        for (std::uint32_t at = 0; at < count && cause_ != Cause::stop; ++at) {
            scratch_[at].passage.to = list_arrivals(scratch_[at].move);
        }
        departing_ = count - 1;
        ScopeGuard commit{[this] {
            hooks_ = false;
            carry_out(0);
        }};
        if (cause_ == Cause::start) {
            if (machine_.is(Machine::has_storage)) activate(machine_, 0, chart_.states[0], machine_.now);
            call_.passage = {0, scratch_[0].passage.to};
            run_hooks(chart_.states[0].enter);
        }
        carry_out(count);
        commit.dismiss();
    }

private:
    /// Goes on from wherever it was interrupted, firing the first `count` moves.
    STANCE_NOINLINE void carry_out(std::uint32_t count) {
        depart();
        if (cause_ == Cause::stop) run_hooks(chart_.states[0].exit);
        for (std::uint32_t at = 0; at < count; ++at) {
            call_.passage = scratch_[at].passage;
            fire(scratch_[at].move.transition);
        }
        arrive();
    }

    /// @return the first leaf that the move exits, or 0.
    StateIndex list_departures(Move move) noexcept {
        if (move.first == move.last) return 0;
        const StateIndex first_leaf = machine_.deepest(chart_.states[move.first].lane);
        for (StateIndex leaf = first_leaf; leaf >= move.first && leaf < move.last; leaf = machine_.next_leaf(leaf)) {
            scratch_[departures_++].departure = {chart_.states[leaf].lane, move.first};
            if (chart_.states[leaf].history_above >= move.first) chart_.code.record_history(machine_, leaf, move.first);
        }
        return first_leaf;
    }

    /// @return the first leaf that the move enters, or 0.
    STANCE_INLINE StateIndex list_arrivals(Move move) noexcept {
        if (move.first == move.last) return 0;
        const std::uint32_t first_arrival = arrivals_;
        const Slice<const StateIndex> targets =
            move.transition != none  ? chart_.targets[chart_.transitions[move.transition].targets]
            : cause_ == Cause::start ? initials_of(chart_, 0)
                                     : Slice<const StateIndex>{&target_, &target_ + 1};
        if (chart_.lanes == 1 && chart_.states[*targets.first].leaf)
            return scratch_[arrivals_++].arrival = *targets.first;
        for (const StateIndex target : targets) aim_at(target, move.first);
        // Each region goes down to the goal in its lane, and from there by initial states to a leaf.
        for (StateIndex state = move.first; state != 0 && state < move.last; state = chart_.states[state].next_region) {
            StateIndex& goal = scratch_[chart_.states[state].lane].goal;
            if (goal < state) goal = state;
            while (!chart_.states[goal].leaf) {
                const auto first = static_cast<StateIndex>(goal + 1);
                for (const StateIndex initial : initials_of(chart_, goal)) aim_at(initial, first);
            }
            STANCE_ASSERT(arrivals_ < chart_.lanes);
            state = scratch_[arrivals_++].arrival = goal;
            goal = 0;
        }
        return scratch_[first_arrival].arrival;
    }

    STANCE_NOINLINE void aim_at(StateIndex target, StateIndex first) noexcept {
        is_history(chart_.states[target].kind) ? chart_.code.aim_at_history(machine_, scratch_, target, first)
                                               : set_goals(chart_, scratch_, target, first);
    }

    STANCE_INLINE void depart() {
        for (; departures_ != 0; --departures_) {
            const Departure departure = scratch_[departures_ - 1].departure;
            while (scratch_[departing_].move.first != departure.first) --departing_;
            call_.passage = scratch_[departing_].passage;
            while (machine_.deepest(departure.lane) >= departure.first) exit(machine_.deepest(departure.lane));
        }
    }

    STANCE_INLINE void arrive() {
        for (std::uint32_t at = 0; at < arrivals_; ++at) {
            while (scratch_[at].arrival >= arriving_until_) begin_arrivals(scratch_[arriving_++]);
            enter_down_to(scratch_[at].arrival);
        }
        if (cause_ == Cause::stop) machine_.set(Machine::halted, true);
    }

    /// What takes the place of a state that has not started yet does not start sooner. That state has exited, but its
    /// cells are intact until its own move enters something.
    void begin_arrivals(const LaneScratch& part) noexcept {
        arriving_until_ = part.move.last;
        call_.passage = part.passage;
        const StateIndex left = part.passage.from;
        start_ = later(machine_.now, left == 0 ? machine_.now : machine_.entry_time(left));
        if (starts_late(chart_, part.move)) start_ = later(start_, frame_end_);
        polled_ = part.move.polled || (left != 0 && scratch_[chart_.states[left].lane].polled);
    }

    STANCE_INLINE void exit(StateIndex state) {
        const StateNode& node = chart_.states[state];
        STANCE_ASSERT(machine_.deepest(node.lane) == state);
        run_hooks(node.exit);
        machine_.deepest(node.lane) = node.parent_in_lane;
        if (node.kind == Kind::final && chart_.uses(feature::on_done))
            chart_.code.withdraw_completion(call_, node.parent);
        show(TraceEvent::What::exited, state, none);
    }

    STANCE_INLINE void fire(std::uint32_t index) {
        if (index == none) {
            if (cause_ == Cause::go_to) show(TraceEvent::What::fired, target_, none);
            return;
        }
        const TransitionNode& transition = chart_.transitions[index];
        if (transition.wait == Wait::done) machine_.cell(chart_.states[transition.source].done_cell) = 0;
        show(TraceEvent::What::fired, transition.source, index);
        run_hooks(transition.actions);
    }

    void enter_down_to(StateIndex state) {
        const StateNode& node = chart_.states[state];
        if (!machine_.is_active(state)) {
            if (!machine_.is_active(node.parent)) enter_down_to(node.parent);
            STANCE_ASSERT(machine_.deepest(node.lane) == node.parent_in_lane);
            activate(machine_, state, node, node.top_final() ? machine_.now : start_);
            if (state == node.lane_top && node.lane != 0) scratch_[node.lane].reset();
            if (chart_.uses(feature::pause)) {
                inherit_pause(chart_, scratch_, state, &LaneScratch::paused);
                inherit_pause(chart_, scratch_, state, &LaneScratch::paused_in_update);
            }
            scratch_[node.lane].note_entry(node.depth);
            scratch_[node.lane].polled = polled_;
            show(TraceEvent::What::entered, state, none);
            run_hooks(node.enter);
        }
        if (node.kind == Kind::final && node.parent != 0 && chart_.uses(feature::on_done))
            chart_.code.announce_completion(call_, node.parent, hooks_);
    }

    STANCE_INLINE void run_hooks(Range hooks) {
        if (hooks_) run_all(chart_, hooks, context_, call_);
    }

    STANCE_INLINE void show(TraceEvent::What what, StateIndex state, std::uint32_t transition) const noexcept {
        if (machine_.is(Machine::observed)) tell_observer(what, state, transition);
    }

    STANCE_COLD void tell_observer(TraceEvent::What what, StateIndex state, std::uint32_t transition) const noexcept {
        machine_.observer->see(machine_, {what, cause_, state, transition, call_.event});
    }

    CallState& call_;
    Machine& machine_;
    const ChartData& chart_;
    void* context_;
    LaneScratch* scratch_;
    Cause cause_;
    StateIndex target_;
    Ticks frame_end_;
    bool hooks_ = true;
    std::uint32_t departures_ = 0;
    std::uint32_t arrivals_ = 0;
    std::uint32_t departing_ = 0;    // the move whose states are exiting
    std::uint32_t arriving_ = 0;     // the move after the one whose states are entering
    StateIndex arriving_until_ = 0;  // where those states end
    Ticks start_ = 0;                // when their time starts
    bool polled_ = false;            // and whether their lanes have had their polled step
};

}  // namespace stance::detail
