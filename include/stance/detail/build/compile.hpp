// Turns a valid draft into the nodes that the engine reads.
#pragma once

#include <cstddef>
#include <cstdint>

#include <stance/detail/build/declare.hpp>
#include <stance/detail/build/timer_maker.hpp>
#include <stance/detail/build/trigger_keys.hpp>
#include <stance/detail/chart/chart_data.hpp>
#include <stance/detail/chart/topology.hpp>
#include <stance/detail/engine/conditions.hpp>
#include <stance/detail/machine/scratch.hpp>

namespace stance::detail {

/// A state with a history records the deepest state of its own lane, and for a deep one, of each lane inside it.
/// @return how many states a machine records.
STANCE_COLD std::uint32_t assign_history(ChartData& chart) {
    Array<StateNode>& states = chart.states;
    Array<StateIndex> last_lane;
    last_lane.add(0, states[0].end);
    std::uint32_t total = 0;
    for (StateIndex state = states[0].end; --state != 0;) {
        StateNode& node = states[state];
        if (node.lane > last_lane[state]) last_lane[state] = node.lane;
        if (last_lane[state] > last_lane[node.parent]) last_lane[node.parent] = last_lane[state];
        if (chart.draft.states[node.declared].histories == 0) continue;
        node.history = total;
        total += node.keeps_deep_history ? last_lane[state] + 1U - node.lane : 1;
    }
    return total;
}

class Compiler {
public:
    explicit Compiler(ChartData& chart) noexcept : chart_{chart}, draft_{chart.draft}, states_{chart.states} {}

    STANCE_COLD void run() {
        states_.add(StateNode{}, draft_.states.size());
        chart_.transitions.add(TransitionNode{}, draft_.transitions.size());
        for (std::uint32_t state = 0; state < draft_.states.size(); ++state) shape_state(state);
        for (std::uint32_t state = 0; state < draft_.states.size(); ++state) choose_initial(state);
        assign_lanes();
        chart_.callbacks.reserve(draft_.callbacks.size());
        chart_.targets.reserve(draft_.targets.size());
        chart_.target_ids.reserve(draft_.targets.size());
        for (const std::uint32_t target : draft_.targets) {
            chart_.targets.add(order(target));
            chart_.target_ids.add(chart_.declared_id(target));
        }
        for (std::uint32_t index = 0; index < draft_.transitions.size(); ++index) compile_transition(index);
        TriggerKeyMaker{chart_}.run();
        chart_.wider_key[polled_key] = done_key;  // a completion that is still owed ranks among the polled
        TimerMaker timers{chart_};
        for (StateIndex state = 0; state < states_[0].end; ++state) timers.count_cells(state);
        const std::uint32_t cells = assign_cells();
        for (StateIndex state = 0; state < states_[0].end; ++state) timers.add_own(state);
        for (StateIndex state = 0; state < states_[0].end; ++state) timers.add_transitions(state);
        for (StateIndex state = 0; state < states_[0].end; ++state) timers.thread(state);
        for (StateIndex state = 0; state < states_[0].end; ++state) compile_state(state);
        lay_out_storage(cells, chart_.history_owners.empty() ? 0 : chart_.code.assign_history(chart_));
    }

    STANCE_COLD static void place_handlers(Compiler& compiler, StateIndex state) { compiler.add_handlers(state); }

private:
    [[nodiscard]] StateIndex order(std::uint32_t declared) const noexcept {
        return static_cast<StateIndex>(draft_.states[declared].order);
    }

    STANCE_INLINE void shape_state(std::uint32_t index) {
        const DeclaredState& declared = draft_.states[index];
        StateNode& node = states_[declared.order];
        node.declared = index;
        node.parent = index == 0 ? StateIndex{0} : order(declared.parent);
        node.end = static_cast<StateIndex>(declared.end);
        node.depth = static_cast<StateIndex>(declared.depth);
        node.kind = declared.kind;
        node.leaf = declared.end == declared.order + 1;
        if (node.kind == Kind::parallel) node.features |= feature::regions;
        if (node.kind == Kind::deep_history) states_[node.parent].keeps_deep_history = true;
    }

    STANCE_INLINE void choose_initial(std::uint32_t index) {
        const DeclaredState& declared = draft_.states[index];
        const DeclaredState* start = &declared;
        const std::uint32_t scope = is_history(declared.kind) ? declared.parent : index;
        if (declared.initial == none && scope != index) {
            // A history with no default starts where plain entry would, before anything is recorded.
            start = &draft_.states[scope];
            const DeclaredState* const target = start->initial == none ? nullptr : &draft_.states[start->initial];
            if (target != nullptr && is_history(target->kind) && target->parent == scope) start = target;
        }
        StateNode& node = states_[declared.order];
        node.initial = start->initial == none ? static_cast<StateIndex>(order(scope) + 1) : order(start->initial);
        node.initials = start->initials;
    }

    /// Shares out a resource of which each state needs `amounts[state]`, so that states which can be active
    /// together get different parts. Leaves in `amounts` where each state's part starts. @return the total.
    STANCE_COLD std::uint32_t share_out(Array<std::uint32_t>& amounts) const {
        const StateIndex count = states_[0].end;
        Array<std::uint32_t> below;  // what a state's descendants need; later, where its next child starts
        below.add(0, count);
        for (StateIndex state = count; --state != 0;) {
            const StateIndex parent = states_[state].parent;
            const std::uint32_t need = amounts[state] + below[state];
            if (states_[parent].kind == Kind::parallel) {
                below[parent] += need;
            } else if (need > below[parent]) {
                below[parent] = need;
            }
        }
        const std::uint32_t total = amounts[0] + below[0];
        for (StateIndex state = 0; state < count; ++state) {
            const StateIndex parent = states_[state].parent;
            const std::uint32_t start = state == 0 ? 0 : below[parent];
            if (states_[parent].kind == Kind::parallel) below[parent] += amounts[state] + below[state];
            below[state] = start + amounts[state];
            amounts[state] = start;
        }
        return total;
    }

    STANCE_INLINE void assign_lanes() {
        Array<std::uint32_t> lanes;
        for (StateIndex state = 0; state < states_[0].end; ++state) lanes.add(states_[state].leaf ? 1 : 0);
        chart_.lanes = share_out(lanes);
        for (StateIndex state = 1; state < states_[0].end; ++state) {
            StateNode& node = states_[state];
            const StateNode& parent = states_[node.parent];
            node.lane = static_cast<StateIndex>(lanes[state]);
            node.parent_in_lane = node.lane == parent.lane ? node.parent : StateIndex{0};
            node.next_region = parent.kind == Kind::parallel && node.end < parent.end ? node.end : parent.next_region;
            node.next_lane = static_cast<StateIndex>(lanes[node.next_region]);
            node.inline_clock = node.leaf && node.lane == 0;
            node.lane_top = node.lane == parent.lane ? parent.lane_top : state;
        }
    }

    /// Appends one callback to the chart's. @return its place.
    STANCE_COLD std::uint32_t place_one(std::uint32_t at, Hook hook, StateIndex state,
                                        std::uint32_t transition = none) {
        const DeclaredCallback& declared = draft_.callbacks[at];
        return chart_.callbacks.add({.thunks = declared.thunks,
                                     .object = declared.object,
                                     .transition = transition,
                                     .state = state,
                                     .in_step = runs_in_step(hook),
                                     .takes_control = declared.takes_control,
                                     .on_the_way_out = runs_on_the_way_out(hook),
                                     .state_id = chart_.state_id(state)});
    }

    /// Appends a state's hooks of one kind, or a transition's, to the chart's callbacks. @return their new size.
    STANCE_COLD std::uint32_t place(Hook hook, StateIndex state, std::uint32_t transition = none) {
        const LinkedList* const hooks =
            is_state_hook(hook) ? draft_.states[states_[state].declared].hooks : draft_.transitions[transition].hooks;
        for (std::uint32_t at = hooks[hook_slot(hook)].first; at != none; at = draft_.callbacks[at].next) {
            place_one(at, hook, state, transition);
        }
        return chart_.callbacks.size();
    }

    void add_condition(ConditionKind condition, std::uint32_t transition) {
        chart_.callbacks.add({{test_condition}, nullptr, transition, chart_.transitions[transition].source, condition});
    }

    STANCE_COLD void compile_transition(std::uint32_t index) {
        const DeclaredTransition& declared = draft_.transitions[index];
        TransitionNode& node = chart_.transitions[index];
        node.source = order(declared.source);
        node.targets = declared.targets;
        node.fixed_delay = declared.fixed_delay;
        node.wait = declared.wait;
        node.timed = declared.delay != Delay::absent;
        node.any = declared.any;
        node.local = declared.local;
        node.yields = declared.any && !declared.reenter && !declared.reaction;
        if ((node.timed || declared.before != unset) && node.source == 0) chart_.root_timed = true;
        if (node.wait == Wait::done) node.features |= feature::on_done;
        if (node.targets.size() > 1) node.features |= feature::regions;
        if (declared.delay == Delay::computed) node.features |= feature::computed_delay;
        if (declared.starts_late) node.features |= feature::late_start;
        if (declared.within != unset) node.features |= feature::kept_events;
        if (!declared.reaction) fix_domain(node);

        node.conditions.first = chart_.callbacks.size();
        if (node.wait == Wait::done) add_condition(ConditionKind::completed, index);
        if (node.wait == Wait::timer) add_condition(ConditionKind::ran_out, index);
        if (node.timed) add_condition(ConditionKind::due, index);
        if (declared.before != unset) add_condition(ConditionKind::early, index);
        const bool guarded = declared.hooks[hook_slot(Hook::decide)].first != none ||
                             declared.hooks[hook_slot(Hook::guard)].first != none;
        const bool takes_turns = node.wait == Wait::timer ? node.yields : needs_spent_flag(node);
        if (takes_turns && !guarded && node.needs_no_cause()) add_condition(ConditionKind::has_turn, index);
        node.guards.first = chart_.callbacks.size();
        place(Hook::decide, node.source, index);
        node.conditions.last = node.guards.last = node.actions.first = place(Hook::guard, node.source, index);
        place(Hook::fire, node.source, index);
        node.actions.last = place(Hook::action, node.source, index);
        chart_.features |= node.features;
    }

    STANCE_INLINE void fix_domain(TransitionNode& node) const {
        StateIndex first = no_state;
        StateIndex last = 0;
        for (const StateIndex target : chart_.targets[node.targets]) {
            if (is_history(states_[target].kind)) node.features |= feature::history_target;
            if (target < first) first = target;
            if (target > last) last = target;
        }
        if ((node.features & feature::history_target) == 0) node.domain = find_domain(chart_, node, first, last);
    }

    /// Gathers a state's callbacks, and what it inherits.
    STANCE_COLD void compile_state(StateIndex state) {
        StateNode& node = states_[state];
        const StateNode& parent = states_[node.parent];
        const DeclaredState& declared = draft_.states[node.declared];
        if (node.kind == Kind::final && node.parent != 0) node.features |= chart_.features & feature::on_done;
        node.settles = parent.settles;
        node.hears_kept = parent.hears_kept;

        node.enter.first = chart_.callbacks.size();
        place(Hook::enter, state);
        for (std::uint32_t at = node.own_timers.first; at != node.own_timers.last; ++at) {
            Timer& timer = chart_.timers[at];
            const std::uint32_t computed = draft_.timers[timer.declared].computed;
            if (computed == none) continue;
            timer.computed = place_one(computed, Hook::period, state);
            chart_.callbacks[timer.computed].subject = timer.delay_cell;
            node.features |= feature::computed_delay;
        }
        for (std::uint32_t at = declared.transitions.first; at != none; at = draft_.transitions[at].next) {
            const TransitionNode& transition = chart_.transitions[at];
            place(Hook::delay, state, at);
            if (transition.delay_cell != none) chart_.callbacks.end()[-1].subject = transition.delay_cell;
            if (transition.wait == Wait::manual && draft_.transitions[at].hooks[hook_slot(Hook::arm)].first != none) {
                chart_.code.add_visit_count(chart_, at);
            }
            place(Hook::arm, state, at);
            node.settles = node.settles || transition.wait == Wait::immediate;
            node.hears_kept = node.hears_kept || draft_.transitions[at].within != unset;
        }
        node.enter.last = node.stay.first = chart_.callbacks.size();
        node.stay.last = node.exit.first = place(Hook::stay, state);
        for (std::uint32_t at = declared.transitions.first; at != none; at = draft_.transitions[at].next) {
            place(Hook::disarm, state, at);
        }
        node.exit.last = node.pauses.first = place(Hook::exit, state);
        node.pauses.last = place(Hook::pause, state);
        for (std::uint32_t at = node.own_timers.first; at != node.own_timers.last; ++at) {
            const std::uint32_t action = draft_.timers[chart_.timers[at].declared].action;
            if (action != none) chart_.timers[at].action = place_one(action, Hook::ring, state);
        }

        if (!draft_.handlers.empty()) chart_.code.place_handlers(*this, state);

        if (!node.pauses.empty()) node.features |= feature::pause;
        node.may_pause = parent.may_pause || !node.pauses.empty();
        node.timed_state = state != 0 && !node.own_timers.empty() ? state : states_[node.parent_in_lane].timed_state;
        node.any_scope = node.any_keys != 0 ? state : parent.any_scope;
        if (parent.lane == node.lane) node.stay_above = parent.stay.empty() ? parent.stay_above : node.parent;
        if (declared.histories != 0) chart_.history_owners.add(state);
        node.history_above = draft_.states[parent.declared].histories != 0 ? node.parent : parent.history_above;
        chart_.features |= node.features;
    }

    STANCE_INLINE void add_handlers(StateIndex state) {
        StateNode& node = states_[state];
        const StateNode& above = states_[node.parent_in_lane];
        node.handlers_above = above.handlers.empty() ? above.handlers_above : node.parent_in_lane;
        node.handled_keys = above.handled_keys;
        node.handlers.first = chart_.callbacks.size();
        for (auto at = draft_.states[node.declared].handlers.first; at != none; at = draft_.handlers[at].next) {
            const DeclaredHandler& handler = draft_.handlers[at];
            chart_.callbacks[place_one(handler.callback, Hook::event, state)].subject = handler.key;
            node.handled_keys |= key_bit(handler.key);
            chart_.features |= feature::handlers;
        }
        node.handlers.last = chart_.callbacks.size();
    }

    /// @return how many cells a machine needs.
    STANCE_INLINE std::uint32_t assign_cells() {
        Array<std::uint32_t> starts;
        for (StateIndex state = 0; state < states_[0].end; ++state) starts.add(states_[state].cells);
        const std::uint32_t total = share_out(starts);
        for (StateIndex state = 0; state < states_[0].end; ++state) states_[state].first_cell = starts[state];
        return total;
    }

    STANCE_INLINE void lay_out_storage(std::uint32_t cells, std::uint32_t recorded) {
        StorageLayout& storage = chart_.storage;
        const std::size_t lanes = chart_.lanes == 1 ? 0 : chart_.lanes;
        for (const OwnedObject& object : draft_.objects) {
            storage.copy_can_throw |= object.type->copy_can_throw;
            storage.take_can_throw |= object.type->take_can_throw;
        }
        storage.alignment = draft_.objects_alignment;
        storage.deepest = cells * sizeof(Ticks);
        storage.history = storage.deepest + lanes * sizeof(StateIndex);
        storage.scratch = align_up(storage.history + recorded * sizeof(StateIndex), alignof(LaneScratch));
        storage.disabled = storage.scratch + (lanes > few_lanes ? lanes * sizeof(LaneScratch) : 0);
        storage.objects = align_up(storage.disabled + (draft_.transitions.size() + 7) / 8, storage.alignment);
        storage.staging = align_up(storage.objects + draft_.objects_size, storage.alignment);
        storage.size = storage.staging + draft_.objects_size;
        // With no more than the root's entry time to keep, an FSM needs none, since its clock starts at that time.
        storage.needed = storage.disabled != sizeof(Ticks) || !draft_.objects.empty();
    }

    ChartData& chart_;
    const Draft& draft_;
    Array<StateNode>& states_;
};

}  // namespace stance::detail
