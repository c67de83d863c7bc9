// Writes down the step that a transition makes from one leaf, where that is always the same.
#pragma once

#include <cstdint>

#include <stance/detail/chart/chart_data.hpp>

namespace stance::detail {

/// The allow-list. A step is a jump only if its transition, and the states that it exits and enters, have no features
/// but these. A new feature therefore takes the general path until someone adds it here.
inline constexpr Features features_in_jumps = feature::computed_delay | feature::pause | feature::kept_events;

/// A jump's hooks as positions in the links, which stay true while those grow.
struct JumpHooks {
    Range exits{};
    Range entries{};
    bool is_bare = false;  ///< it takes an event, and nothing need be asked or noted first
};

class JumpMaker {
public:
    STANCE_INLINE explicit JumpMaker(ChartData& chart)
        : chart_{chart}, states_{chart.states}, links_{chart.shortcuts.links} {
        arrivals_.add(Arrival{}, chart.transitions.size());
    }

    /// Makes a candidate a jump if it can be one. `region` is the innermost that holds the leaf, or 0.
    STANCE_COLD void describe(Candidate& jump, JumpHooks& hooks, StateIndex leaf, StateIndex region) {
        const TransitionNode& transition = chart_.transitions[jump.transition];
        if ((transition.features & ~features_in_jumps) != 0 || transition.source < region) return;
        jump.actions = chart_.callbacks[transition.actions];
        jump.kept = jump.target = leaf;
        if (transition.targets.empty() ||
            (transition.domain >= region && add_exits(jump, hooks.exits, leaf) &&
             add_entries(jump, hooks.entries, chart_.targets[transition.targets.first], arrivals_[jump.transition]))) {
            jump.verdict = Verdict::jump;
            jump.marks_timers = transition.spent_flag != none || transition.named_timer != none;
            if (!transition.targets.empty()) {
                jump.passage = {leaf, jump.target};
                jump.entry_depth = static_cast<StateIndex>(states_[jump.kept].depth + 1);
            }
            jump.has_prelude = jump.records_history || !hooks.exits.empty() || !transition.actions.empty();
        }
    }

    /// Likewise for the step of a start, which comes once the root is active. @return whether it is a jump.
    STANCE_INLINE bool describe_start(Candidate& jump, JumpHooks& hooks) {
        Arrival arrival;
        if (!states_[0].enter.empty() || !add_entries(jump, hooks.entries, 0, arrival)) return false;
        jump.verdict = Verdict::jump;
        jump.passage = {0, jump.target};
        return true;
    }

    /// A jump's deadline is known ahead if the timers that it starts have fixed delays, and it leaves the rest alone.
    /// `alone` says that no other lane is in use. @pre All the chains are made.
    STANCE_INLINE void foresee_deadline(Candidate& jump, bool alone) const {
        constexpr std::uint32_t most_timers = 16;
        std::uint32_t count = 0;
        bool starts_all = alone;
        jump.first_deadline = clock_limit;
        for (const Timer* timer = states_[jump.target].first_timer; timer != nullptr; timer = timer->next) {
            if (++count > most_timers) return;
            if (timer->kind == TimerKind::window) continue;
            if (states_[timer->state].depth < jump.entry_depth || timer->kind == TimerKind::listener) {
                if (timer->guarded || timer->kind == TimerKind::listener) return;
                starts_all = false;
            } else if (timer->kind > TimerKind::after || timer->delay_cell != none || timer->threshold <= 0) {
                return;
            } else {
                jump.first_deadline = earlier(jump.first_deadline, timer->threshold);
            }
        }
        const Timer* left = states_[jump.passage.from].first_timer;
        if (left != nullptr && left->transition == jump.transition && left->plain && !left->guarded) left = left->next;
        const Timer* const kept = states_[jump.kept].lane == jump.lane ? states_[jump.kept].first_timer : nullptr;
        if (starts_all) {
            jump.next_deadline = NextDeadline::fixed;
        } else if (left == kept && chart_.shortcuts.all_chained && chart_.named_timers.empty() &&
                   chart_.kept_events.empty() && !states_[jump.target].top_final()) {
            jump.next_deadline = NextDeadline::earlier;
        }
    }

private:
    static constexpr std::uint32_t most_levels = 8;
    static constexpr std::uint32_t most_hooks = 16;
    static constexpr std::uint32_t most_cells = 32;

    /// A transition's entries are the same from every leaf, so they are listed once.
    struct Arrival {
        Range entries;
        bool listed = false;
    };

    [[nodiscard]] bool is_allowed(StateIndex state) const noexcept {
        return (states_[state].features & ~features_in_jumps) == 0;
    }

    STANCE_COLD bool add_hooks(Range hooks, std::uint32_t first) {
        if (links_.size() - first + hooks.size() > most_hooks) return false;
        for (const Callback& hook : chart_.callbacks[hooks]) links_.add(hook);
        return true;
    }

    /// A jump's exits are the first few of those that lead out of its leaf, which are listed once too.
    STANCE_INLINE bool add_exits(Candidate& jump, Range& exits, StateIndex leaf) {
        if (leaf != listed_leaf_) {
            listed_leaf_ = leaf;
            first_exit_ = links_.size();
            reach_ = leaf;
            while (reach_ != 0 && states_[reach_].depth + most_levels > states_[leaf].depth && is_allowed(reach_) &&
                   add_hooks(states_[reach_].exit, first_exit_)) {
                reach_ = states_[reach_].parent;
            }
        }
        jump.kept = chart_.transitions[jump.transition].domain;
        if (jump.kept < reach_ || !states_[jump.kept].compound()) return false;
        exits = {first_exit_, first_exit_};
        for (StateIndex state = leaf; state != jump.kept; state = states_[state].parent) {
            exits.last += states_[state].exit.size();
        }
        jump.records_history = states_[leaf].history_above > jump.kept;
        return true;
    }

    STANCE_COLD bool add_entries(Candidate& jump, Range& entries, StateIndex target, Arrival& arrival) {
        const std::uint32_t deepest = states_[jump.kept].depth + most_levels;
        while (states_[target].compound() && states_[target].depth < deepest) target = states_[target].initial;
        if (!states_[target].leaf || is_history(states_[target].kind) || states_[target].depth > deepest) return false;
        jump.target = target;
        jump.sets_entered = states_[target].inline_clock;
        if (!arrival.listed) arrival.entries = {links_.size(), links_.size()};
        if (!enter_down_to(jump, target, arrival)) {
            if (!arrival.listed) links_.truncate(arrival.entries.first);
            return false;
        }
        if (!arrival.listed) arrival = {{arrival.entries.first, links_.size()}, true};
        entries = arrival.entries;
        return true;
    }

    STANCE_COLD bool enter_down_to(Candidate& jump, StateIndex state, const Arrival& arrival) {
        const StateNode& node = states_[state];
        if (node.parent == jump.kept) {
            jump.first_cell = node.first_cell;
        } else if (!enter_down_to(jump, node.parent, arrival)) {
            return false;
        }
        if (!is_allowed(state) || jump.cells + node.cells > most_cells) return false;
        STANCE_ASSERT(node.first_cell == jump.first_cell + jump.cells);
        for (std::uint32_t at = 0; at < node.cells; ++at, ++jump.cells) {
            if (at < node.clock_cells) jump.clocks |= 1U << jump.cells;
        }
        return arrival.listed || add_hooks(node.enter, arrival.entries.first);
    }

    ChartData& chart_;
    const Array<StateNode>& states_;
    Array<Callback>& links_;
    Array<Arrival> arrivals_;  // for each transition
    StateIndex listed_leaf_ = 0;
    StateIndex reach_ = 0;  // the outermost state that a jump from that leaf can keep
    std::uint32_t first_exit_ = 0;
};

}  // namespace stance::detail
