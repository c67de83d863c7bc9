// Works out ahead of time what selection would try in each state, so that most calls search for nothing.
//
// A plan is only a shortcut. A state goes without one, and its calls go through the Selector, if the plan
// would be long; that keeps a chart's size in line with its declaration. Inside a parallel state, plans serve only
// updates, and only until a guard holds.
#pragma once

#include <cstdint>

#include <stance/detail/chart/chart_data.hpp>
#include <stance/detail/chart/topology.hpp>
#include <stance/detail/fast/ranking.hpp>
#include <stance/detail/machine/call_state.hpp>

namespace stance::detail {

inline const Callback* always_holds(const Callback* self, void*, CallState&) { return self; }
inline const Slot* always_holds(const Callback*, void*, CallState& call, const Slot* first, const Slot* last) {
    while (first != last) *call.crowd->held++ = *first++;
    return last;
}
inline const Callback* end_of_plan(const Callback* self, void*, CallState& call) {
    return call.queue.empty() ? nullptr : self;
}

class PlanMaker {
public:
    explicit PlanMaker(ChartData& chart) : chart_{chart}, states_{chart.states}, ranking_{chart} {}

    STANCE_COLD void run() {
        const StateIndex count = states_[0].end;
        // The first two links and the first choice are shared by all who need them.
        add_end_link();
        chart_.links.add({{always_holds, always_holds, always_holds}, nullptr, none, 0, Stage::regions, true});
        chart_.choices.add(Candidate{});
        chart_.plans.add(Plan{}, count);
        facts_.add(Facts{}, count);
        for (StateIndex state = 0; state < count; ++state) inherit(state);
        chart_.plans[0].busy = false;  // once handed down, the root's plan is that of a stopped machine
        for (StateIndex state = 1; state < count; ++state) {
            if (is_planned_leaf(state)) plan_updates(state);
            if (states_[state].leaf && facts_[state].in_parallel) plan_lane(state);
        }
        make_menus();
        for (Candidate& choice : chart_.choices) {
            if (choice.hop_target != 0) describe_arrival(choice);
        }
        for (StateIndex state = 0; state < count; ++state) {
            const Facts& facts = facts_[state];
            Plan& plan = chart_.plans[state];
            plan.poll = &chart_.links[facts.poll];
            plan.late_poll = link_at(facts.late_poll);
            plan.lane_guards = link_at(facts.lane_guards);
            plan.lane_stays = link_at(facts.lane_stays);
        }
    }

private:
    static constexpr std::uint32_t longest_poll = 24;
    static constexpr std::uint32_t longest_menu = 8;
    static constexpr int longest_hop = 8;  // levels, up or down

    struct Facts {
        std::uint32_t poll = 0;
        std::uint32_t late_poll = none;
        std::uint32_t lane_guards = none;
        std::uint32_t lane_stays = none;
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
            facts.in_parallel = above.in_parallel || parent.kind == Kind::parallel;
            facts.timers_above = above.timers_above || !parent.timers.empty() || !parent.every.empty();
        }
        plan.fixed_wake = state == 0 || is_top_final(state);  // a stopped or finished machine never wakes
        if (is_top_final(state)) return;
        plan.busy = chart_.plans[node.parent].busy || !node.stay.empty();
        plan.settles = chart_.plans[node.parent].settles;
        for (const bool any : {false, true}) {
            TransitionWalk candidates{chart_, state, any, polled_key, immediate_key};
            for (std::uint32_t at = candidates.next(); at != none; at = candidates.next()) {
                plan.busy = plan.busy || !chart_.transitions[at].timed;
                plan.settles = plan.settles || chart_.transitions[at].wait == Wait::immediate;
            }
        }
    }

    [[nodiscard]] const Callback* link_at(std::uint32_t position) const noexcept {
        return position == none ? nullptr : &chart_.links[position];
    }

    [[nodiscard]] bool is_top_final(StateIndex state) const noexcept {
        return states_[state].kind == Kind::final && states_[state].parent == 0;
    }

    [[nodiscard]] bool is_planned_leaf(StateIndex state) const noexcept {
        return states_[state].leaf && !facts_[state].in_parallel && !is_top_final(state);
    }

    [[nodiscard]] bool is_plain_leaf(StateIndex state) const noexcept {
        return states_[state].leaf && states_[state].kind == Kind::plain && !facts_[state].in_parallel;
    }

    STANCE_COLD void plan_updates(StateIndex leaf) {
        Plan& plan = chart_.plans[leaf];
        const Range timers = states_[leaf].timers;
        const std::uint32_t poll = plan.busy ? make_poll(leaf, false) : 0;
        plan.unplanned = poll == none;
        plan.fixed_wake = plan.unplanned || (!facts_[leaf].timers_above && states_[leaf].cells == 0);
        if (plan.unplanned) {
            plan.first_deadline = 0;
            return;
        }
        facts_[leaf].poll = poll;
        for (const std::uint32_t timer : chart_.timers[timers]) {
            plan.first_deadline = earlier(plan.first_deadline, chart_.transitions[timer].fixed_delay - slack);
        }
        if (plan.fixed_wake && timers.size() == 1 && plan.first_deadline < longest_span) {
            facts_[leaf].late_poll = make_poll(leaf, true);
        }
    }

    STANCE_COLD void plan_lane(StateIndex leaf) {
        Plan& plan = chart_.plans[leaf];
        Facts& facts = facts_[leaf];
        plan.regions = states_[leaf].lane == 0;
        facts.poll = 1;
        if (!plan.busy) return;
        const std::uint32_t guards = chart_.links.size();
        bool fits = !plan.settles && add_guard_links(leaf, polled_key, Stage::polled, false);
        if (fits && chart_.links.size() != guards) {
            facts.lane_guards = guards;
            add_end_link();
        }
        const std::uint32_t stays = chart_.links.size();
        fits = fits && add_stay_links(leaf, stays + longest_poll);
        if (fits && chart_.links.size() != stays) {
            facts.lane_stays = stays;
            chart_.links.end()[-1].ends_plan = true;
        }
        plan.unplanned = !fits;
    }

    /// In a poll, a choice is offered once its delay and its first guard are known to hold.
    STANCE_COLD std::uint32_t add_choice(StateIndex leaf, std::uint32_t index, bool first_guard_held) {
        const TransitionNode& transition = chart_.transitions[index];
        Candidate choice;
        choice.transition = index;
        choice.conditional =
            first_guard_held ? transition.guards.size() > 1 : transition.timed || !transition.guards.empty();
        choice.hop_target = hop_target(leaf, transition);
        if (choice.hop_target == 0) return chart_.choices.add(choice);

        const StateNode& target = states_[choice.hop_target];
        choice.bare = transition.actions.empty() && states_[leaf].history_above <= transition.domain &&
                      target.parent == transition.domain && target.cells == 0 && target.enter.size() <= 1;
        for (StateIndex state = leaf; state != transition.domain; state = states_[state].parent) {
            choice.bare = choice.bare && states_[state].exit.empty();
        }
        return chart_.choices.add(choice);
    }

    /// The leaf in which a transition from `leaf` ends, if that is a hop; else 0.
    [[nodiscard]] STANCE_COLD StateIndex hop_target(StateIndex leaf, const TransitionNode& transition) const {
        if (transition.targets.size() != 1 || transition.domain == no_state || !is_plain_leaf(leaf)) return 0;
        const int deepest = states_[transition.domain].depth + longest_hop;
        StateIndex target = chart_.targets[transition.targets.first];
        while (states_[target].compound() && states_[target].depth < deepest) target = states_[target].initial;
        const bool short_hop = states_[leaf].depth <= deepest && states_[target].depth <= deepest;
        return short_hop && is_plain_leaf(target) ? target : StateIndex{0};
    }

    STANCE_COLD void describe_arrival(Candidate& choice) const {
        const StateNode& node = states_[choice.hop_target];
        const Plan& plan = chart_.plans[choice.hop_target];
        if (choice.bare && !node.enter.empty()) {
            choice.enter = &chart_.callbacks[node.enter.first];
            choice.enter_call = choice.enter->thunks.call;
        }
        choice.wake_after = plan.fixed_wake ? plan.first_deadline : -clock_limit;
        choice.unsettled = plan.settles || !plan.fixed_wake;
        choice.direct = choice.bare && !choice.conditional && !choice.unsettled;
        const StateNode& deepest_due =
            chart_.stay_on_entry ? node : states_[chart_.transitions[choice.transition].domain];
        choice.stays = deepest_due.has_stay() || deepest_due.stay_above != 0;
    }

    STANCE_COLD void make_menus() {
        const std::uint32_t count = chart_.plans.size();
        const std::uint32_t key_count = chart_.wider_key.size();
        const bool fits =
            std::uint64_t{count} * key_count <= 16'384 + 16 * std::uint64_t{count + chart_.transitions.size()};
        Array<std::uint32_t> starts;  // pointers must wait until `choices` has stopped growing
        for (std::uint32_t key = 0; fits && key < key_count; ++key) {
            for (StateIndex state = 0; state < count; ++state) starts.add(make_menu(state, key));
        }
        for (const std::uint32_t start : starts) chart_.menus.add(start == none ? nullptr : &chart_.choices[start]);
        if (fits) make_columns();
    }

    /// The events that the chart names have the first claim, and then the values that an enum has before those.
    STANCE_COLD void make_columns() {
        for (const bool named : {true, false}) {
            for (const DeclaredTransition& transition : chart_.draft.transitions) {
                const Event& event = transition.event;
                if (transition.wait < Wait::event_type || event.value >= column_count) continue;
                for (std::uint64_t value = named ? event.value : 0; value <= event.value; ++value) {
                    claim_column(event, value);
                }
            }
        }
    }

    STANCE_COLD void claim_column(const Event& event, std::uint64_t value) {
        EventTable& column = chart_.columns[ChartData::column_slot(event.type, value)];
        if (column.menus != nullptr) return;
        const std::size_t key = chart_.key_of(event.type, value, event.names->is_enum);
        column = {event.type, &chart_.menus[key * chart_.plans.size()]};
    }

    /// @return where it starts in `choices`, or `none` if it is empty.
    STANCE_COLD std::uint32_t make_menu(StateIndex state, std::uint32_t key) {
        if (key < first_event_key) return none;
        if (!is_planned_leaf(state) || !ranking_.make(state, key, longest_menu)) return 0;
        if (ranking_.list.empty()) return none;
        for (const std::uint32_t transition : ranking_.list) add_choice(state, transition, false);
        return chart_.choices.add(Candidate{}) - ranking_.list.size();
    }

    /// @return its first link, or `none` if it does not fit.
    STANCE_COLD std::uint32_t make_poll(StateIndex leaf, bool timers_due) {
        const std::uint32_t first = chart_.links.size();
        const bool fits = add_guard_links(leaf, immediate_key, Stage::immediate, timers_due) &&
                          add_guard_links(leaf, polled_key, Stage::polled, timers_due) &&
                          add_stay_links(leaf, chart_.links.size() + longest_poll);
        if (!fits) {
            chart_.links.truncate(first);
            return none;
        }
        if (chart_.links.end()[-1].stage != Stage::stay || chart_.links.size() == first) add_end_link();
        chart_.links.end()[-1].ends_plan = true;
        return first;
    }

    STANCE_COLD bool add_guard_links(StateIndex leaf, std::uint32_t key, Stage stage, bool timers_due) {
        if (!ranking_.make(leaf, key, longest_poll)) return false;
        for (const std::uint32_t index : ranking_.list) {
            const TransitionNode& transition = chart_.transitions[index];
            if (transition.timed && !timers_due) continue;
            Callback link{{always_holds, always_holds, always_holds}, nullptr, index, transition.source};
            if (!transition.guards.empty()) link = chart_.callbacks[transition.guards.first];
            link.stage = stage;
            link.choice = add_choice(leaf, index, true);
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
    Ranking ranking_;
};

}  // namespace stance::detail
