// Turns a valid draft into the nodes that the engine reads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include <stance/detail/build/declare.hpp>
#include <stance/detail/build/trigger_keys.hpp>
#include <stance/detail/chart/chart_data.hpp>
#include <stance/detail/chart/topology.hpp>
#include <stance/detail/engine/conditions.hpp>
#include <stance/detail/machine/scratch.hpp>

namespace stance::detail {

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
        for (StateIndex state = 0; state < states_[0].end; ++state) compile_state(state);
        lay_out_storage(assign_cells(), assign_history());
    }

private:
    [[nodiscard]] StateIndex order(std::uint32_t declared) const noexcept {
        return static_cast<StateIndex>(draft_.states[declared].order);
    }

    STANCE_COLD void shape_state(std::uint32_t index) {
        const DeclaredState& declared = draft_.states[index];
        StateNode& node = states_[declared.order];
        node.declared = index;
        node.parent = index == 0 ? StateIndex{0} : order(declared.parent);
        node.end = static_cast<StateIndex>(declared.end);
        node.depth = static_cast<StateIndex>(declared.depth);
        node.kind = declared.kind;
        node.leaf = declared.end == declared.order + 1;
        if (node.kind == Kind::parallel) node.features |= feature::regions;
        if (node.kind == Kind::final) node.features |= feature::completion;
        if (node.kind == Kind::deep_history) states_[node.parent].keeps_deep_history = true;
    }

    STANCE_COLD void choose_initial(std::uint32_t index) {
        const DeclaredState& declared = draft_.states[index];
        std::uint32_t initial = declared.initial;
        const std::uint32_t scope = is_history(declared.kind) ? declared.parent : index;
        if (initial == none && scope != index) {
            // A history with no default starts where plain entry would, before anything is recorded.
            initial = draft_.states[scope].initial;
            if (initial != none && is_history(draft_.states[initial].kind) && draft_.states[initial].parent == scope) {
                initial = draft_.states[initial].initial;
            }
        }
        states_[declared.order].initial = initial == none ? static_cast<StateIndex>(order(scope) + 1) : order(initial);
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

    STANCE_COLD void assign_lanes() {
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
        }
    }

    STANCE_COLD Callback make_callback(std::uint32_t declared, StateIndex state, std::uint32_t transition) const {
        return {draft_.callbacks[declared].thunks, draft_.callbacks[declared].object, transition, state};
    }

    /// Appends a state's hooks of one kind, or a transition's, to the chart's callbacks. @return their new size.
    STANCE_COLD std::uint32_t place(Hook hook, StateIndex state, std::uint32_t transition = none) {
        const Chain* const hooks =
            is_state_hook(hook) ? draft_.states[states_[state].declared].hooks : draft_.transitions[transition].hooks;
        for (std::uint32_t at = hooks[hook_slot(hook)].first; at != none; at = draft_.callbacks[at].next) {
            chart_.callbacks[chart_.callbacks.add(make_callback(at, state, transition))].in_step = runs_in_step(hook);
        }
        return chart_.callbacks.size();
    }

    void add_condition(Condition condition, std::uint32_t transition) {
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
        if (node.wait == Wait::done) node.features |= feature::completion;
        if (node.targets.size() > 1) node.features |= feature::regions;
        if (declared.delay == Delay::computed) node.features |= feature::computed_delay;
        if (declared.carry_over) node.features |= feature::carry_over;

        node.conditions.first = chart_.callbacks.size();
        if (node.wait == Wait::done) add_condition(Condition::completed, index);
        if (node.timed) add_condition(Condition::due, index);
        if (declared.before != unset) add_condition(Condition::early, index);
        node.guards.first = chart_.callbacks.size();
        place(Hook::decide, node.source, index);
        node.conditions.last = node.guards.last = node.actions.first = place(Hook::guard, node.source, index);
        place(Hook::fire, node.source, index);
        node.actions.last = place(Hook::action, node.source, index);
        if (!declared.reaction) fix_domain(node);
        chart_.features |= node.features;
    }

    STANCE_COLD void fix_domain(TransitionNode& node) const {
        StateIndex first = no_state;
        StateIndex last = 0;
        for (const StateIndex target : chart_.targets[node.targets]) {
            if (is_history(states_[target].kind)) node.features |= feature::history_target;
            if (target < first) first = target;
            if (target > last) last = target;
        }
        if ((node.features & feature::history_target) == 0) node.domain = find_domain(chart_, node, first, last);
    }

    /// Gathers a state's callbacks, and numbers its cells from zero.
    STANCE_COLD void compile_state(StateIndex state) {
        StateNode& node = states_[state];
        const DeclaredState& declared = draft_.states[node.declared];
        node.cells = state == 0 || node.inline_clock ? 0 : 1;
        node.every.first = chart_.repeats.size();
        for (auto at = declared.hooks[hook_slot(Hook::every)].first; at != none; at = draft_.callbacks[at].next) {
            chart_.repeats.add({make_callback(at, state, none), draft_.callbacks[at].period, node.cells++});
        }
        node.every.last = chart_.repeats.size();
        node.clock_cells = node.cells;
        if (state == 0 && !chart_.kept_events.empty()) give_cells_to_kept_events();
        if (has_hook(declared, Hook::pause) || has_hook(declared, Hook::at)) compile_timing(state);
        if (!node.every.empty()) node.features |= feature::every;
        node.settles = states_[node.parent].settles;

        node.timers.first = chart_.timers.size();
        node.enter.first = chart_.callbacks.size();
        place(Hook::enter, state);
        for (std::uint32_t at = declared.transitions.first; at != none; at = draft_.transitions[at].next) {
            TransitionNode& transition = chart_.transitions[at];
            place(Hook::delay, state, at);
            place(Hook::arm, state, at);
            if (draft_.transitions[at].delay == Delay::computed) transition.delay_cell = node.cells++;
            const bool completes = transition.wait == Wait::done && !node.leaf;
            if (completes && node.done_cell == none) node.done_cell = node.cells++;
            if (completes || (transition.timed && transition.needs_no_cause())) chart_.timers.add(at);
            if (transition.wait == Wait::immediate) node.settles = chart_.settles = true;
        }
        node.timers.last = chart_.timers.size();
        node.enter.last = node.stay.first = chart_.callbacks.size();
        node.stay.last = node.exit.first = place(Hook::stay, state);
        for (std::uint32_t at = declared.transitions.first; at != none; at = draft_.transitions[at].next) {
            place(Hook::disarm, state, at);
        }
        node.exit.last = place(Hook::exit, state);

        const StateNode& parent = states_[node.parent];
        node.any_scope = node.any_keys != 0 ? state : parent.any_scope;
        if (parent.lane == node.lane) node.stay_above = parent.has_stay() ? node.parent : parent.stay_above;
        if (declared.histories != 0) chart_.history_owners.add(state);
        node.history_above = draft_.states[parent.declared].histories != 0 ? node.parent : parent.history_above;
        chart_.features |= node.features;
    }

    static bool has_hook(const DeclaredState& state, Hook hook) noexcept {
        return state.hooks[hook_slot(hook)].first != none;
    }

    /// They are the root's first cells. The root's feature sends every call to the engine, since any state may have to
    /// keep an event.
    STANCE_COLD void give_cells_to_kept_events() {
        StateNode& root = states_[0];
        for (KeptEvent& kept : chart_.kept_events) kept.sent_cell = root.cells++;
        root.clock_cells = root.cells;
        for (KeptEvent& kept : chart_.kept_events) kept.place_cell = root.cells++;
        root.features |= feature::kept_events;
        chart_.root_timed = true;
    }

    STANCE_COLD void compile_timing(StateIndex state) {
        if (chart_.timings.empty()) chart_.timings.add(StateTiming{}, states_[0].end);
        StateNode& node = states_[state];
        StateTiming& timing = chart_.timings[state];
        timing.pauses.first = chart_.callbacks.size();
        timing.pauses.last = place(Hook::pause, state);
        if (!timing.pauses.empty()) node.features |= feature::pause;

        timing.moments.first = chart_.moments.size();
        const Chain declared = draft_.states[node.declared].hooks[hook_slot(Hook::at)];
        for (std::uint32_t at = declared.first; at != none; at = draft_.callbacks[at].next) {
            chart_.moments.add({make_callback(at, state, none), draft_.callbacks[at].period, at});
        }
        timing.moments.last = chart_.moments.size();
        if (timing.moments.empty()) return;
        node.features |= feature::moments;
        timing.moments_run = node.cells++;
        std::qsort(&chart_.moments[timing.moments.first], timing.moments.size(), sizeof(Moment), compare_moments);
    }

    static int compare_moments(const void* a, const void* b) noexcept {
        const Moment& left = *static_cast<const Moment*>(a);
        const Moment& right = *static_cast<const Moment*>(b);
        if (left.delay != right.delay) return left.delay < right.delay ? -1 : 1;
        return left.declared < right.declared ? -1 : left.declared > right.declared ? 1 : 0;
    }

    /// @return how many cells a machine needs.
    STANCE_COLD std::uint32_t assign_cells() {
        Array<std::uint32_t> starts;
        for (StateIndex state = 0; state < states_[0].end; ++state) starts.add(states_[state].cells);
        const std::uint32_t total = share_out(starts);
        for (StateIndex state = 0; state < states_[0].end; ++state) {
            StateNode& node = states_[state];
            node.first_cell = starts[state];
            if (node.done_cell != none) node.done_cell += node.first_cell;
            if ((node.features & feature::moments) != 0) chart_.timings[state].moments_run += node.first_cell;
            for (auto at = node.every.first; at != node.every.last; ++at) chart_.repeats[at].cell += node.first_cell;
        }
        for (TransitionNode& transition : chart_.transitions) {
            if (transition.delay_cell != none) transition.delay_cell += starts[transition.source];
        }
        return total;
    }

    /// A state with a history records the deepest state of its own lane, and for a deep one, of each lane inside it.
    /// @return how many states a machine records.
    STANCE_COLD std::uint32_t assign_history() {
        Array<StateIndex> last_lane;
        last_lane.add(0, states_[0].end);
        std::uint32_t total = 0;
        for (StateIndex state = states_[0].end; --state != 0;) {
            StateNode& node = states_[state];
            if (node.lane > last_lane[state]) last_lane[state] = node.lane;
            if (last_lane[state] > last_lane[node.parent]) last_lane[node.parent] = last_lane[state];
            if (draft_.states[node.declared].histories == 0) continue;
            node.history = total;
            total += node.keeps_deep_history ? last_lane[state] + 1U - node.lane : 1;
        }
        return total;
    }

    STANCE_COLD void lay_out_storage(std::uint32_t cells, std::uint32_t recorded) {
        StorageLayout& storage = chart_.storage;
        const std::size_t lanes = chart_.lanes == 1 ? 0 : chart_.lanes;
        for (const OwnedObject& object : draft_.objects) {
            storage.copy_can_throw |= object.type->copy_can_throw;
            storage.take_can_throw |= object.type->take_can_throw;
        }
        storage.alignment = draft_.objects_alignment;
        storage.started = align_up(draft_.objects_size, alignof(Ticks));
        storage.cells = storage.started + sizeof(Ticks);
        storage.deepest = storage.cells + cells * sizeof(Ticks);
        storage.history = storage.deepest + lanes * sizeof(StateIndex);
        storage.scratch = align_up(storage.history + recorded * sizeof(StateIndex), alignof(LaneScratch));
        storage.disabled = storage.scratch + (lanes > few_lanes ? lanes * sizeof(LaneScratch) : 0);
        storage.staging = align_up(storage.disabled + (draft_.transitions.size() + 7) / 8, storage.alignment);
        storage.size = storage.staging + draft_.objects_size;
        storage.needed = storage.disabled != sizeof(Ticks);
    }

    ChartData& chart_;
    const Draft& draft_;
    Array<StateNode>& states_;
};

}  // namespace stance::detail
