// Finds everything that is wrong with a draft.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <stance/detail/build/declare.hpp>
#include <stance/detail/chart/chart_data.hpp>
#include <stance/detail/chart/former_paths.hpp>
#include <stance/detail/chart/topology.hpp>

namespace stance::detail {

inline constexpr std::uint32_t max_states = 65'000;
inline constexpr std::uint32_t max_depth = 1'000;
inline constexpr std::uint32_t max_transitions = 1'000'000;

/// Gives each declared state its `order` and `end`. A parent is always declared before its children.
STANCE_COLD void number_states(Draft& draft) {
    Array<DeclaredState>& states = draft.states;
    Array<std::uint32_t> sizes;
    sizes.add(1, states.size());
    for (std::uint32_t state = states.size(); --state != 0;) {
        if (!is_history(states[state].kind)) sizes[states[state].parent] += sizes[state];
    }
    std::uint32_t next_history = sizes[0];
    states[0].end = 1;
    for (std::uint32_t index = 1; index < states.size(); ++index) {
        DeclaredState& state = states[index];
        if (is_history(state.kind)) {
            state.order = state.end = next_history++;
        } else {
            state.order = states[state.parent].end;
            state.end = state.order + 1;
            states[state.parent].end += sizes[index];
        }
    }
}

/// What is wrong with a draft. Each text is a sentence or two, without the library's prefix.
struct Problems {
    struct Entry {
        Range text;
        StateId state;
        TransitionId transition;
    };

    std::string texts;
    Array<Entry> entries;

    STANCE_COLD void add(TextParts parts, StateId state = {}, TransitionId transition = {}) {
        const auto first = static_cast<std::uint32_t>(texts.size());
        append(texts, parts);
        entries.add({{first, static_cast<std::uint32_t>(texts.size())}, state, transition});
    }

    [[nodiscard]] std::string_view text(const Entry& entry) const noexcept {
        return {texts.data() + entry.text.first, std::size_t{entry.text.size()}};
    }

    [[nodiscard]] Error error(const Entry& entry) const {
        return make_error({text(entry)}, {entry.state, entry.transition});
    }
};

class Validator {
public:
    Validator(ChartData& chart, Problems& problems) noexcept
        : chart_{chart}, draft_{chart.draft}, problems_{problems} {}

    /// Also numbers the states and fills the tables of names.
    STANCE_COLD void run() {
        if (draft_.states.size() == 1) problems_.add({"the chart has no states. Add one with state(name)."});
        check_limit(draft_.states.size() - 1, max_states, " states and histories");
        check_limit(draft_.transitions.size(), max_transitions, " transitions");
        if (chart_.max_steps == 0) problems_.add({"max_steps() is not positive. Give it 1 or more."});
        number_states(draft_);
        chart_.children.reset(2 * draft_.states.size());
        for (std::uint32_t state = 0; state < draft_.states.size(); ++state) check_state(state);
        for (std::uint32_t transition = 0; transition < draft_.transitions.size(); ++transition) {
            check_transition(transition);
        }
        if (!draft_.named_timers.empty()) chart_.code.check_named_timers(*this);
        check_shared_transitions();
        if (!draft_.former_paths.empty()) chart_.code.check_former_paths(*this);
        index_named_events();
        for (const Fault& fault : draft_.faults) {
            const std::string text = concat({fault.text, draft_.text(fault.more)});
            fault.state != none ? blame_state(fault.state, text) : blame_transition(fault.transition, text);
        }
    }

    static void check_named_timers(Validator& validator) {
        validator.check_timer_names();
        validator.check_timer_scopes();
    }
    static void check_former_paths(Validator& validator) { validator.check_formers(); }

private:
    STANCE_COLD void blame_state(std::uint32_t state, std::string_view text, std::string_view more = {}) {
        problems_.add({describe_state(draft_, state), " ", text, more}, chart_.declared_id(state));
    }

    STANCE_COLD void blame_transition(std::uint32_t transition, std::string_view text) {
        problems_.add({describe_transition(draft_, transition), " ", text},
                      chart_.declared_id(draft_.transitions[transition].source), chart_.transition_id(transition));
    }

    STANCE_COLD void check_limit(std::uint32_t count, std::uint32_t limit, const char* what) {
        if (count <= limit) return;
        problems_.add({"the chart has ", Number{count}, what, ", and the limit is ", Number{limit}, ". Split it up."});
    }

    STANCE_INLINE void check_state(std::uint32_t index) {
        const DeclaredState& state = draft_.states[index];
        if (state.initial != none && state.initials.empty()) check_initial(index, state.initial);
        for (const std::uint32_t initial : draft_.targets[state.initials]) check_initial(index, initial);
        if (!state.initials.empty() && !can_be_active_together(state.initials)) {
            blame_state(index,
                        "has initial states that cannot be entered together. Choose at most one in each region "
                        "of a parallel state.");
        }
        if (index == 0) return;
        check_name(index);
        const DeclaredState& parent = draft_.states[state.parent];
        if (state.depth == max_depth + 1 && !is_history(state.kind)) {
            blame_state(index, "is nested too deep. Flatten the chart: the limit is ", Number{max_depth});
        }
        if (parent.kind == Kind::final || is_history(parent.kind)) {
            blame_state(index, "is inside a final state or a history, which have no children. Move it out.");
        } else if (state.kind == Kind::final && parent.kind == Kind::parallel) {
            blame_state(index, "is final, so it cannot be a region of a parallel state. Put it inside a region.");
        } else if (is_history(state.kind) && parent.end == parent.order + 1) {
            blame_state(state.parent, "has a history but no children to remember. Add some, or target the state.");
        }
        for (auto at = state.timers.first; at != none && state.kind == Kind::final && state.parent == 0;
             at = draft_.timers[at].next) {
            if (draft_.timers[at].kind != TimerKind::at) continue;
            return blame_state(index, "has an at(), but time stands still in a top-level final state. Use on_enter().");
        }
        if (!is_history(state.kind)) return;
        bool acts = state.transitions.first != none || state.timers.first != none || state.leads.first != none;
        for (const LinkedList& hooks : state.hooks) acts = acts || hooks.first != none;
        if (acts)
            blame_state(index, "is a history, which is never active. Move its actions and transitions to a state.");
    }

    STANCE_COLD void check_timer_names() {
        IndexTable seen;
        seen.reset(draft_.named_timers.size());
        for (const std::uint32_t index : draft_.named_timers) {
            const DeclaredTimer& timer = draft_.timers[index];
            const std::string_view name = draft_.text(timer.name);
            std::uint32_t& first = seen.at(timer.state, hash_text(name));
            if (name.empty()) {
                blame_state(timer.state,
                            "has a timer with an empty name. Give it a name, by which saves will know it.");
            } else if (first != none && draft_.text(draft_.timers[first].name) == name) {
                blame_state(timer.state, concat({"has two timers named '", name}), "'. Rename one of them.");
            }
            first = index;
        }
    }

    STANCE_COLD void check_timer_scopes() {
        for (std::uint32_t index = 0; index < draft_.transitions.size(); ++index) {
            const DeclaredTransition& transition = draft_.transitions[index];
            if (transition.wait != Wait::timer || can_coexist(transition.source, draft_.timer_of(transition).state))
                continue;
            blame_transition(index,
                             "can never fire, because its timer ends before its source is entered. Declare the timer "
                             "on a state around both, or on the builder.");
        }
    }

    STANCE_COLD void check_formers() {
        FormerPaths formers{draft_};
        formers.index();
        for (const FormerPath& former : draft_.former_paths) {
            const std::string_view path = draft_.text(former.path);
            const char* fault = nullptr;
            if (is_history(draft_.states[former.state].kind)) {
                fault = "\"), but a history is never active. Put that on a state.";
            } else if (concat({"/", path, "/"}).find("//") != std::string::npos) {
                fault = "\"), which has an empty name in it. Give the whole path, as in \"Combat/Flee\".";
            } else if (formers.owner(hash_path(path)) != former.state) {
                fault = "\"), and so has another state. Keep it on one.";
            }
            if (fault != nullptr) blame_state(former.state, concat({"has formerly(\"", path}), fault);
        }
    }

    STANCE_INLINE void index_named_events() {
        if (draft_.named_events.empty()) return;
        draft_.named_event_index.reset(draft_.named_events.size());
        for (std::uint32_t at = 0; at < draft_.named_events.size(); ++at) {
            const NamedEvent& named = draft_.named_events[at];
            draft_.named_event_index.at(static_cast<std::uint64_t>(named.type), named.value) = at;
        }
    }

    STANCE_INLINE void check_name(std::uint32_t index) {
        const DeclaredState& state = draft_.states[index];
        const std::string_view name = draft_.name(index);
        if (name.empty()) return blame_state(state.parent, "has a child with an empty name. Give it a name.");
        if (name.find('/') != std::string_view::npos) {
            blame_state(index, "has a '/' in its name, which paths use. Rename it, or nest it with state().");
        }
        std::uint32_t& child =
            chart_.children.at(state.parent, child_key(chart_, state.parent, name, is_history(state.kind)));
        if (child != none) blame_state(index, "is a duplicate name among its siblings. Rename one of the two.");
        child = index;
        if (is_history(state.kind)) return;
        std::uint32_t& first = chart_.children.at(any_parent, child_key(chart_, any_parent, name, false));
        std::uint32_t& place = first == none ? first : chart_.children.at(namesakes, first);
        if (place == none) place = index;
    }

    STANCE_COLD void check_initial(std::uint32_t index, std::uint32_t target) {
        const DeclaredState& state = draft_.states[index];
        const DeclaredState& initial = draft_.states[target];
        const std::uint32_t scope = is_history(state.kind) ? state.parent : index;
        const char* fault = nullptr;
        if (state.kind == Kind::parallel) {
            fault = ": a parallel state starts all its regions. Call initial() on a region.";
        } else if (!draft_.encloses(scope, target)) {
            fault = ", which is not inside it. Choose a descendant.";
        } else if (is_history(state.kind) && is_history(initial.kind) && initial.parent == scope) {
            fault = ", a history of the same state. Choose a descendant.";
        }
        if (fault == nullptr) return;
        blame_state(index, concat({"cannot have the initial state ", describe_state(draft_, target)}), fault);
    }

    STANCE_INLINE void check_transition(std::uint32_t index) {
        const DeclaredTransition& transition = draft_.transitions[index];
        check_timing(index);
        if (transition.reaction && transition.wait == Wait::polled) {
            blame_transition(index, "cannot be polled. Give it an event with on(), or use every() or on_stay().");
        }
        if (transition.wait == Wait::done && transition.source == 0) {
            blame_transition(index, "waits for the root, but a finished machine does nothing. Ask finished() instead.");
        }
        if (!transition.reaction && transition.targets.empty()) {
            blame_transition(index, "has an empty list of targets. Name one, or use react().");
        }
        for (const std::uint32_t target : draft_.targets[transition.targets]) {
            if (target != none) continue;
            return blame_transition(index, "has a target that is null or from another builder. Use this builder's.");
        }
        if (transition.targets.size() > 1 && !can_be_active_together(transition.targets)) {
            blame_transition(index,
                             "has targets that cannot be entered together. Choose at most one in each region of a "
                             "parallel state.");
        }
    }

    STANCE_INLINE void check_timing(std::uint32_t index) {
        const DeclaredTransition& transition = draft_.transitions[index];
        if (transition.before != unset && transition.before <= slack) {
            blame_transition(index, "can never fire, because no time comes before(0). Give it a longer delay.");
        } else if (transition.before != unset && transition.before <= transition.fixed_delay + slack) {
            blame_transition(index,
                             "can never fire, because its before() is not later than its after(). Both count from "
                             "when the source was entered.");
        }
        if (transition.within != unset && transition.wait == Wait::event_type && transition.event.names->is_enum) {
            blame_transition(index,
                             "has a within() for a whole enum, but values are kept one by one. Add a transition with "
                             "on(value) for each.");
        }
        if (!transition.carry_over) return;
        const bool needs_no_event =
            transition.wait == Wait::polled || transition.wait == Wait::immediate || transition.wait == Wait::done;
        if (transition.wait != Wait::timer && (transition.delay == Delay::absent || !needs_no_event)) {
            blame_transition(index,
                             "has carry_over(), but is not a timer. Give it an after(), and no event or manual().");
        } else if (transition.reaction) {
            blame_transition(index, "has carry_over(), but enters no state. Remove that, or give it a target.");
        }
    }

    /// The innermost state that is `first` or around it, and that is `second` or around it.
    [[nodiscard]] STANCE_INLINE std::uint32_t fork_of(std::uint32_t first, std::uint32_t second) const noexcept {
        while (first != 0 && first != second && !draft_.encloses(first, second)) first = draft_.states[first].parent;
        return first;
    }

    [[nodiscard]] STANCE_INLINE bool can_coexist(std::uint32_t first, std::uint32_t second) const noexcept {
        const std::uint32_t fork = fork_of(first, second);
        return fork == first || fork == second || draft_.states[fork].kind == Kind::parallel;
    }

    /// Climbs from each target until it meets an earlier target's trail. They must meet at a parallel state that is
    /// neither of them.
    STANCE_COLD bool can_be_active_together(Range targets) {
        ++climbs_;
        if (trails_.size() == 0) trails_.add(Footprint{}, draft_.states.size());
        for (std::uint32_t target : draft_.targets[targets]) {
            if (is_history(draft_.states[target].kind)) target = draft_.states[target].parent;
            for (std::uint32_t state = target;; state = draft_.states[state].parent) {
                Footprint& trail = trails_[state];
                if (trail.climb == climbs_) {
                    if (state == target || trail.starts_here || draft_.states[state].kind != Kind::parallel)
                        return false;
                    break;
                }
                trail = {climbs_, state == target};
                if (state == 0) break;
            }
        }
        return true;
    }

    STANCE_INLINE void check_shared_transitions() {
        IndexTable seen;
        seen.reset(draft_.shared_transitions.size());
        for (const SharedTransition& use : draft_.shared_transitions) {
            std::uint32_t& first =
                seen.at(reinterpret_cast<std::uintptr_t>(use.object), draft_.transitions[use.transition].source);
            if (first != none) {
                blame_transition(use.transition,
                                 "uses a shared transition object that its source has already, so it would be armed "
                                 "twice. Give it an object of its own.");
            }
            first = use.transition;
        }
    }

    /// The last climb that passed through a state.
    struct Footprint {
        std::uint32_t climb = 0;
        bool starts_here = false;
    };

    ChartData& chart_;
    Draft& draft_;
    Problems& problems_;
    Array<Footprint> trails_;   // by state
    std::uint32_t climbs_ = 0;  // one for each list of targets
};

}  // namespace stance::detail
