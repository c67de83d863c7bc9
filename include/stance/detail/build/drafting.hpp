// Defines the entries of declare.hpp that write a chart's draft.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <stance/detail/build/declare.hpp>
#include <stance/detail/build/features.hpp>

namespace stance::detail {

STANCE_COLD_ENTRY ChartData* new_chart() { return create<ChartData>(); }

STANCE_COLD_ENTRY bool editable(const ChartData* chart) {
    if (chart == nullptr) fail({"a null handle or a moved-from Builder was used. Get handles from a live Builder."});
    if (chart->sealed) report(chart, {"this Builder was used up by build(). Make changes first, or use a new one."});
    return !chart->sealed;
}

STANCE_COLD Range keep_text(Draft& draft, std::string_view text) {
    const std::uint32_t first = draft.texts.size();
    for (const char letter : text) draft.texts.add(letter);
    return {first, draft.texts.size()};
}

STANCE_COLD_ENTRY void note_fault(Place place, bool is_state, const char* text) {
    if (!editable(place.chart)) return;
    place.chart->draft.faults.add({is_state ? place.index : none, is_state ? none : place.index, text});
}

STANCE_COLD_ENTRY void*& hold(ChartData& chart, void (*destroy)(void*) noexcept) {
    return chart.held[chart.held.add({nullptr, destroy})].object;
}

template <class T>
void link(Array<T>& items, LinkedList& list, std::uint32_t item) noexcept {
    (list.first == none ? list.first : items[list.last].next) = item;
    list.last = item;
}

STANCE_COLD_ENTRY std::uint32_t declare_state(Place parent, std::string_view name, Kind kind) {
    if (!editable(parent.chart)) return none;
    Draft& draft = parent.chart->draft;
    DeclaredState state;
    state.name = keep_text(draft, name);
    state.parent = parent.index;
    state.depth = draft.states[parent.index].depth + 1;
    state.mark = mark_of(draft.states[parent.index].mark, hash_text(name));
    state.kind = kind;
    return draft.states.add(state);
}

STANCE_LAZY_ENTRY std::uint32_t declare_parallel(Place parent, std::string_view name) {
    if (!editable(parent.chart)) return none;
    use_regions(*parent.chart);
    return declare_state(parent, name, Kind::parallel);
}

STANCE_COLD_ENTRY std::uint32_t declare_history(Place parent, Kind kind) {
    if (!editable(parent.chart)) return none;
    use_histories(*parent.chart);
    const std::uint32_t number = ++parent.chart->draft.states[parent.index].histories;
    const Number suffix{number};
    const char* const name = kind == Kind::deep_history ? "deep_history" : "history";
    return declare_state(parent, concat({name, number == 1 ? std::string_view{} : suffix}), kind);
}

STANCE_COLD_ENTRY void declare_initial(Place state, StateId initial) {
    if (!editable(state.chart)) return;
    if (const std::uint32_t declared = state.chart->declared_of(initial); declared != none) {
        state.chart->draft.states[state.index].initial = declared;
        state.chart->draft.states[state.index].initials = {};
    } else {
        note_fault(state, true,
                   "has an initial state that is null or from another builder. Use one of this builder's.");
    }
}

STANCE_COLD_ENTRY void declare_former_path(Place state, std::string_view path) {
    if (!editable(state.chart)) return;
    use_former_paths(*state.chart);
    state.chart->draft.former_paths.add({state.index, keep_text(state.chart->draft, path)});
}

STANCE_COLD_ENTRY std::uint32_t declare_transition(Place source, bool any, Form form, const StateId* targets,
                                                   std::size_t count) {
    if (!editable(source.chart)) return none;
    Draft& draft = source.chart->draft;
    DeclaredTransition transition;
    transition.source = source.index;
    transition.mark = draft.states[source.index].mark;
    transition.any = any;
    transition.reaction = form == Form::reaction;
    transition.targets.first = draft.targets.size();
    for (const StateId target : Slice<const StateId>{targets, targets + count}) {
        const std::uint32_t declared = source.chart->declared_of(target);
        draft.targets.add(declared);
        if (declared != none) transition.mark = mark_of(transition.mark, draft.states[declared].mark);
    }
    transition.targets.last = draft.targets.size();
    const std::uint32_t index = draft.transitions.add(transition);
    link(draft.transitions, draft.states[source.index].transitions, index);
    return index;
}

STANCE_COLD_ENTRY std::uint32_t declare_transition(Place source, bool any, StateId target) {
    return declare_transition(source, any, Form::transition, &target, 1);
}

STANCE_COLD_ENTRY void declare_wait(Place place, Wait wait, TypeId type, const EventNames* names, std::uint64_t value) {
    if (!editable(place.chart)) return;
    DeclaredTransition& transition = place.chart->draft.transitions[place.index];
    if (transition.wait != Wait::polled) {
        note_fault(place, false,
                   "has more than one of on(), on_done(), manual() and immediately(). Keep one, and add another "
                   "transition for each of the rest.");
    }
    transition.wait = wait;
    transition.event = {type, value, names, nullptr};
}

STANCE_COLD_ENTRY void declare_delay(Place place, Delay delay, double seconds) {
    if (!editable(place.chart)) return;
    DeclaredTransition& transition = place.chart->draft.transitions[place.index];
    if (transition.delay != Delay::absent) note_fault(place, false, "has more than one after(). Keep one.");
    if (is_negative_or_nan(seconds)) note_fault(place, false, "has a negative or NaN delay. Give it zero or more.");
    transition.delay = delay;
    transition.fixed_delay = to_ticks_or(seconds, never);
}

STANCE_COLD_ENTRY void declare_flag(Place place, bool DeclaredTransition::*flag) {
    if (editable(place.chart)) place.chart->draft.transitions[place.index].*flag = true;
}

STANCE_COLD_ENTRY void declare_name(Place place, std::string_view name) {
    if (editable(place.chart)) place.chart->draft.transitions[place.index].name = keep_text(place.chart->draft, name);
}

STANCE_COLD_ENTRY void declare_event_name(ChartData* chart, TypeId type, std::uint64_t value, std::string_view name) {
    if (editable(chart)) chart->draft.named_events.add({type, value, keep_text(chart->draft, name)});
}

STANCE_COLD_ENTRY void declare_callback(Place place, Hook hook, const void* object, const Thunks& thunks,
                                        bool takes_control) {
    if (!editable(place.chart)) return;
    Draft& draft = place.chart->draft;
    const std::uint32_t callback = draft.callbacks.add({thunks, object, takes_control});
    LinkedList* const hooks =
        is_state_hook(hook) ? draft.states[place.index].hooks : draft.transitions[place.index].hooks;
    link(draft.callbacks, hooks[hook_slot(hook)], callback);
    // With a Control it can ask how long its state has been active, and that may be the root.
    if (takes_control && !is_state_hook(hook) && draft.transitions[place.index].source == 0)
        place.chart->root_timed = true;
}

STANCE_COLD_ENTRY void note_null_callback(Place place, Hook hook) {
    note_fault(place, is_state_hook(hook), "has a null callback. Pass a function, or leave the call out.");
}

STANCE_COLD_ENTRY void note_missing_object(Place place, Hook hook, std::string_view class_name) {
    note_fault(place, is_state_hook(hook), "has a callback that is a member of ");
    Draft& draft = place.chart->draft;
    draft.faults.end()[-1].more =
        keep_text(draft, concat({class_name, is_state_hook(hook) ? ", but it" : ", but its source",
                                 " has no object of that class. Give it one with state(name, object). Without RTTI, "
                                 "the member must be declared in the very class that is passed."}));
}

STANCE_COLD_ENTRY void declare_handler(Place state, Wait wait, const Event& event) {
    if (state.chart->sealed) return;
    use_handlers(*state.chart);
    Draft& draft = state.chart->draft;
    DeclaredState& owner = draft.states[state.index];
    link(draft.handlers, owner.handlers, draft.handlers.add({event, wait, owner.hooks[hook_slot(Hook::event)].last}));
}

STANCE_COLD_ENTRY void declare_lead(Place state, StateId target) {
    if (!editable(state.chart)) return;
    Draft& draft = state.chart->draft;
    if (const std::uint32_t declared = state.chart->declared_of(target); declared != none) {
        link(draft.leads, draft.states[state.index].leads, draft.leads.add({declared}));
    } else {
        note_fault(state, true, "has a may_go_to() target that is null or from another builder. Use this builder's.");
    }
}

STANCE_COLD std::uint32_t add_timer(Draft& draft, const DeclaredTimer& timer) {
    const std::uint32_t index = draft.timers.add(timer);
    link(draft.timers, draft.states[timer.state].timers, index);
    return index;
}

STANCE_LAZY_ENTRY void declare_timer(Place state, TimerKind kind, Delay delay, double seconds) {
    if (state.chart->sealed) return;
    use_own_timers(*state.chart);
    const bool is_fixed_period = kind == TimerKind::every && delay == Delay::fixed;
    if (is_fixed_period && (is_negative_or_nan(seconds) || seconds == 0)) {
        note_fault(state, true, "has an every() whose period is not positive. Give it more than zero, or use on_stay.");
    } else if (is_negative_or_nan(seconds)) {
        note_fault(state, true, "has an at() with a negative or NaN delay. Give it zero or more.");
    }
    Draft& draft = state.chart->draft;
    const LinkedList* const hooks = draft.states[state.index].hooks;
    add_timer(draft, {kind, state.index, later(to_ticks_or(seconds, never), is_fixed_period ? 1 : 0),
                      hooks[hook_slot(Hook::ring)].last,
                      delay == Delay::computed ? hooks[hook_slot(Hook::period)].last : none});
}

STANCE_COLD_ENTRY TimerId declare_named_timer(Place state, std::string_view name) {
    if (!editable(state.chart)) return {};
    use_named_timers(*state.chart);
    Draft& draft = state.chart->draft;
    const std::uint32_t mark = mark_of(draft.states[state.index].mark, hash_text(name));
    const std::uint32_t timer = add_timer(
        draft, {.kind = TimerKind::named, .state = state.index, .name = keep_text(draft, name), .mark = mark});
    if (state.index == 0) state.chart->root_timed = true;
    return ChartData::make_id<TimerId>(draft.named_timers.add(timer) + 1, mark);
}

STANCE_COLD_ENTRY void declare_awaited_timer(Place place, TimerId timer) {
    if (!editable(place.chart)) return;
    if (place.chart->owns(timer)) return declare_wait(place, Wait::timer, {}, nullptr, timer.index());
    declare_wait(place, Wait::manual);
    note_fault(place, false, "waits for a timer that is null or from another builder. Use what timer() gave.");
}

STANCE_COLD_ENTRY void declare_carry_over(Place place, bool carries) {
    if (!editable(place.chart)) return;
    place.chart->draft.transitions[place.index].carry_over = true;
    place.chart->draft.transitions[place.index].starts_late = !carries;
}

STANCE_COLD_ENTRY void declare_before(Place place, double seconds) {
    if (!editable(place.chart)) return;
    DeclaredTransition& transition = place.chart->draft.transitions[place.index];
    if (transition.before != unset) note_fault(place, false, "has more than one before(). Keep one.");
    if (is_negative_or_nan(seconds)) {
        return note_fault(place, false, "has a negative or NaN before(). Give it more than zero.");
    }
    transition.before = to_ticks_or(seconds, never);
}

STANCE_COLD_ENTRY void declare_within(Place place, double seconds, const void* payload) {
    DeclaredTransition& transition = place.chart->draft.transitions[place.index];
    use_kept_events(*place.chart);
    if (transition.within != unset) note_fault(place, false, "has more than one within(). Keep one.");
    if (is_negative_or_nan(seconds)) note_fault(place, false, "has a negative or NaN within(). Give it zero or more.");
    transition.within = to_ticks_or(seconds, never);
    transition.event.payload = payload;
}

STANCE_COLD_ENTRY std::size_t declare_owned(Place place, bool is_state, const ObjectClass& type,
                                            const void* prototype) {
    Draft& draft = place.chart->draft;
    use_owned_objects(*place.chart);
    const std::size_t offset = align_up(draft.objects_size, type.alignment);
    const std::uint32_t object =
        draft.objects.add({&type, prototype, offset, is_state ? place.index : none, is_state ? none : place.index});
    link(draft.objects, is_state ? draft.states[place.index].objects : draft.transitions[place.index].objects, object);
    draft.objects_size = offset + type.size;
    if (type.alignment > draft.objects_alignment) draft.objects_alignment = type.alignment;
    return offset;
}

}  // namespace stance::detail
