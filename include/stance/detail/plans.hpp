// Works out ahead of time what selection would try in each state, so that most calls search for nothing.
//
// A plan is only a shortcut. A state goes without one, and its calls go through the Selector, if it is inside a
// parallel state or the plan would be long; that keeps a chart's size in line with its declaration.
#pragma once

#include <cstdint>

#include <stance/detail/chart_data.hpp>
#include <stance/detail/frame.hpp>
#include <stance/detail/topology.hpp>

namespace stance::detail {

inline const Callback* always_holds(const Callback* self, void*, Frame&) { return self; }
inline const Seat* always_holds(const Callback*, void*, Frame& frame, const Seat* first, const Seat* last) {
    frame.host->guard_held = first != last;
    return first;
}
inline const Callback* end_of_plan(const Callback* self, void*, Frame& frame) {
    return frame.queue.empty() ? nullptr : self;
}

class PlanMaker {
public:
    explicit PlanMaker(ChartData& chart) noexcept : chart_{chart}, states_{chart.states} {}

    STANCE_COLD void run() {
        const StateIndex count = states_[0].end;
        const std::uint32_t signals = chart_.wider_signal.size();
        std::uint64_t menu_budget = 16'384 + 16 * std::uint64_t{count + chart_.transitions.size()};
        // The first link and the first row serve every state that has none of its own.
        add_end_link();
        chart_.menus.add(no_menu, signals);
        chart_.menu_items.add(none, 2);
        chart_.plans.add(Plan{}, count);
        facts_.add(Facts{}, count);
        for (StateIndex state = 0; state < count; ++state) {
            inherit(state);
            const StateNode& node = states_[state];
            Plan& plan = chart_.plans[state];
            if (state == 0 || (node.kind == Kind::final && node.parent == 0)) {
                plan.fixed_wake = true;  // a stopped or finished machine never wakes
            } else if (node.leaf) {
                const bool alone = !facts_[state].in_parallel;
                plan.unplanned = plan.busy && !(alone && make_poll(state));
                if (alone) fix_wake(state);
                if (!alone || menu_budget < signals) continue;
                menu_budget -= signals;
                make_menus(state);
            }
        }
        for (StateIndex state = 0; state < count; ++state) {
            chart_.plans[state].poll = &chart_.links[facts_[state].poll];
            chart_.plans[state].menu = &chart_.menus[facts_[state].menu];
        }
    }

private:
    static constexpr std::uint32_t longest_poll = 24;
    static constexpr std::uint32_t longest_menu = 8;

    struct Facts {
        std::uint32_t poll = 0;
        std::uint32_t menu = 0;
        StateIndex listener_above = 0;  ///< the nearest ancestor with transitions of its own
        bool in_parallel = false;
        bool timers_above = false;
    };

    STANCE_COLD void inherit(StateIndex state) {
        const StateNode& node = states_[state];
        const StateNode& parent = states_[node.parent];
        Plan& plan = chart_.plans[state];
        Facts& facts = facts_[state];
        if (state != 0) {
            const Facts& above = facts_[node.parent];
            facts.listener_above = parent.own_signals != 0 ? node.parent : above.listener_above;
            facts.in_parallel = above.in_parallel || parent.kind == Kind::parallel;
            facts.timers_above = above.timers_above || !parent.timers.empty() || !parent.every.empty();
            if (node.kind == Kind::final && node.parent == 0) return;
        }
        plan.busy = chart_.plans[node.parent].busy || !node.stay.empty();
        plan.settles = chart_.plans[node.parent].settles;
        plan.stays_on_arrival = node.stay_above != 0 || (chart_.stay_on_entry && node.has_stay());
        for (const bool any : {false, true}) {
            Candidates candidates{chart_, state, any, polled_signal, immediate_signal};
            for (std::uint32_t at = candidates.next(); at != none; at = candidates.next()) {
                plan.busy = plan.busy || !chart_.transitions[at].timed;
                plan.settles = plan.settles || chart_.transitions[at].wait == Wait::immediate;
            }
        }
    }

    STANCE_COLD void fix_wake(StateIndex leaf) {
        Plan& plan = chart_.plans[leaf];
        plan.fixed_wake = plan.unplanned || (!facts_[leaf].timers_above && states_[leaf].cells == 0);
        for (const std::uint32_t timer : chart_.timers[states_[leaf].timers]) {
            plan.first_deadline = earlier(plan.first_deadline, chart_.transitions[timer].fixed_delay - slack);
        }
        if (plan.unplanned) plan.first_deadline = 0;
    }

    /// Lists in `ranked_` the transitions that `signal` tries while `leaf` is the only active one.
    /// @return false if there are over `limit`, or their rank depends on more than the leaf.
    STANCE_COLD bool rank(StateIndex leaf, std::uint32_t signal, std::uint32_t limit) {
        ranked_.truncate(0);
        bool fits = rank_scopes(leaf, states_[leaf].any_scope, signal, limit);
        for (StateIndex state = leaf; fits && state != 0; state = facts_[state].listener_above) {
            fits = rank_list(leaf, state, false, signal, limit);
        }
        return fits;
    }

    STANCE_COLD bool rank_scopes(StateIndex leaf, StateIndex scope, std::uint32_t signal, std::uint32_t limit) {
        return scope == no_state || (rank_scopes(leaf, any_scope_above(chart_, scope), signal, limit) &&
                                     rank_list(leaf, scope, true, signal, limit));
    }

    STANCE_COLD bool rank_list(StateIndex leaf, StateIndex state, bool any, std::uint32_t signal, std::uint32_t limit) {
        Candidates candidates{chart_, state, any, signal, chart_.wider_signal[signal]};
        for (std::uint32_t at = candidates.next(); at != none; at = candidates.next()) {
            const TransitionNode& transition = chart_.transitions[at];
            bool yields = transition.yields;
            for (const StateIndex target : chart_.targets[transition.targets]) {
                yields = yields && chart_.contains(yield_state(chart_, target), leaf);
            }
            if (yields) return candidates.next() == none;
            if (ranked_.add(at) >= limit) return false;
        }
        return true;
    }

    STANCE_COLD void make_menus(StateIndex leaf) {
        const std::uint32_t signals = chart_.wider_signal.size();
        const std::uint32_t row = facts_[leaf].menu = chart_.menus.add(empty_menu, signals);
        for (std::uint32_t signal = first_event_signal; signal < signals; ++signal) {
            if (!rank(leaf, signal, longest_menu)) {
                chart_.menus[row + signal] = no_menu;
            } else if (!ranked_.empty()) {
                chart_.menus[row + signal] = chart_.menu_items.size();
                for (const std::uint32_t transition : ranked_) chart_.menu_items.add(transition);
                chart_.menu_items.add(none);
            }
        }
    }

    STANCE_COLD bool make_poll(StateIndex leaf) {
        const std::uint32_t first = chart_.links.size();
        const bool fits = add_guard_links(leaf, immediate_signal, Stage::immediate) &&
                          add_guard_links(leaf, polled_signal, Stage::polled) &&
                          add_stay_links(leaf, chart_.links.size() + longest_poll);
        if (!fits) {
            chart_.links.truncate(first);
            return false;
        }
        if (chart_.links.end()[-1].stage != Stage::stay || chart_.links.size() == first) add_end_link();
        chart_.links.end()[-1].ends_plan = true;
        facts_[leaf].poll = first;
        return true;
    }

    STANCE_COLD bool add_guard_links(StateIndex leaf, std::uint32_t signal, Stage stage) {
        if (!rank(leaf, signal, longest_poll)) return false;
        for (const std::uint32_t index : ranked_) {
            const TransitionNode& transition = chart_.transitions[index];
            if (transition.timed) continue;
            Callback link{{always_holds, always_holds, always_holds}, nullptr, index, transition.source};
            if (!transition.guards.empty()) link = chart_.callbacks[transition.guards.first];
            link.stage = stage;
            chart_.links.add(link);
        }
        return true;
    }

    STANCE_COLD bool add_stay_links(StateIndex state, std::uint32_t limit) {
        if (states_[state].stay_above != 0 && !add_stay_links(states_[state].stay_above, limit)) return false;
        for (Callback link : chart_.callbacks[states_[state].stay]) {
            link.stage = Stage::stay;
            if (chart_.links.add(link) >= limit) return false;
        }
        return true;
    }

    STANCE_COLD void add_end_link() {
        chart_.links.add({{end_of_plan, end_of_plan, nullptr}, nullptr, none, 0, Stage::end, true});
    }

    ChartData& chart_;
    const Array<StateNode>& states_;
    Array<Facts> facts_;
    Array<std::uint32_t> ranked_;
};

}  // namespace stance::detail
