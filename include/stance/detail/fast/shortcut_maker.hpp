// Derives a chart's `Shortcuts` from its nodes. A list that would be long is left to the Selector, which keeps a
// chart's size in line with its declaration.
#pragma once

#include <cstdint>

#include <stance/detail/fast/jump_maker.hpp>
#include <stance/detail/fast/ranking.hpp>
#include <stance/detail/fast/whole_updates.hpp>

namespace stance::detail {

// The links that have no code of the user's in them.

inline const Callback* do_nothing(const Callback*, void*, CallState&) { return nullptr; }

inline const Callback* try_all_conditions(const Callback* self, void* context, CallState& call) {
    const Slice<const Callback> conditions = call.machine.chart->shortcuts.candidates[self->subject].conditions;
    return first_refusal(call, context, conditions) == nullptr ? self : self->go_on(context, call);
}

class ShortcutMaker {
public:
    STANCE_INLINE explicit ShortcutMaker(ChartData& chart)
        : chart_{chart}, states_{chart.states}, tables_{chart.shortcuts}, ranking_{chart}, jumps_{chart} {}

    STANCE_COLD void run() {
        const StateIndex count = states_[0].end;
        tables_.links.add({{do_nothing}});
        tables_.links.add({{update_lane_by_lane}});
        tables_.candidates.add(Candidate{});
        tables_.candidates.add({.verdict = Verdict::nothing});
        hooks_.add({}, 2);
        for (const StateNode& node : states_) any_settles_ = any_settles_ || node.settles || node.hears_kept;
        tables_.updates.add(LeafUpdate{}, count);
        facts_.add(Facts{}, count);
        if (chart_.uses(feature::pause)) chart_.code.chain_pauses(chart_);
        const std::uint64_t cells = std::uint64_t{count} * chart_.wider_key.size();
        if (cells <= 16'384 + 16 * std::uint64_t{count + chart_.transitions.size()}) {
            by_key_.add(unknown, static_cast<std::uint32_t>(cells));
        }
        for (StateIndex state = 0; state < count; ++state) {
            inherit(state);
            if (state == 0 || !states_[state].leaf) continue;
            if (!states_[state].top_final()) add_update(state);
            const bool can_ask_pauses = facts_[state].listed || !states_[state].may_pause;
            if (!by_key_.empty() && states_[state].depth <= most_levels && can_ask_pauses) add_events(state);
        }
        tables_.updates[0].busy = false;  // its children have inherited that, and it now stands for a stopped machine
        const std::uint32_t start = add_start();
        if (chart_.lanes != 1) chart_.code.combine_regions(chart_);
        tables_.start = candidate_at(start);
        for (StateIndex state = 1; state < count; ++state) finish_update_of(state);
        for (std::uint32_t at = 0; at < hooks_.size(); ++at) finish_jump(tables_.candidates[at], hooks_[at]);
        for (const std::uint32_t first : by_key_) tables_.by_key.add(candidate_at(first));
        if (!by_key_.empty()) claim_tables();
    }

private:
    static constexpr std::uint32_t most_event_candidates = 8;
    static constexpr std::uint32_t most_levels = 32;  // for events, each of which walks all of a leaf's ancestors
    STANCE_HIDDEN static constexpr std::uint32_t unknown = 0;  // the candidates with these two verdicts
    static constexpr std::uint32_t nothing = 1;

    /// What a state hands down in its lane; and its candidates as positions, which stay true while those grow.
    struct Facts {
        std::uint32_t immediates = none;
        std::uint32_t polled = none;
        Range stays{};  ///< its own and its ancestors'
        Range whole{};
        bool stays_fit = true;      ///< in a chain
        bool listed = true;         ///< for a leaf: all its lists fit
        bool hears_timers = false;  ///< a transition waits for a named timer
        bool has_exits = false;
    };

    [[nodiscard]] const Candidate* candidate_at(std::uint32_t at) const noexcept {
        return at == none ? nullptr : &tables_.candidates[at];
    }

    [[nodiscard]] bool may_handle(StateIndex leaf, std::uint32_t key) const noexcept {
        return (states_[leaf].handled_keys & handler_bits(chart_, key)) != 0;
    }

    STANCE_INLINE void inherit(StateIndex state) {
        const StateNode& node = states_[state];
        LeafUpdate& update = tables_.updates[state];
        Facts& facts = facts_[state];
        if (node.top_final()) {
            facts.has_exits = facts_[0].has_exits || !node.exit.empty();
            return;
        }
        if (state != 0 && states_[node.parent].lane == node.lane) {
            update.busy = tables_.updates[node.parent].busy;
            update.polls = tables_.updates[node.parent].polls;
            facts = facts_[node.parent];
            update.chains[stay_section] = facts.stays;
        }
        facts.has_exits = facts.has_exits || !node.exit.empty();
        update.busy = update.busy || !node.stay.empty() || !node.pauses.empty();
        const Draft& draft = chart_.draft;
        for (auto at = draft.states[node.declared].transitions.first; at != none; at = draft.transitions[at].next) {
            const TransitionNode& transition = chart_.transitions[at];
            update.busy = update.busy || (transition.needs_no_cause() && !transition.has_deadline());
            update.polls = update.polls || transition.needs_no_cause();
            facts.hears_timers = facts.hears_timers || transition.wait == Wait::timer;
        }
        if (node.stay.empty()) return;
        facts.stays_fit = facts.stays_fit && facts.stays.size() + node.stay.size() <= longest_chain;
        if (!facts.stays_fit) return;
        const std::uint32_t first = tables_.links.size();
        copy_chain(tables_.links, facts.stays);
        for (const Callback& stay : chart_.callbacks[node.stay]) tables_.links.add(stay);
        update.chains[stay_section] = facts.stays = close_chain(tables_.links, first);
    }

    STANCE_COLD void add_update(StateIndex leaf) {
        LeafUpdate& update = tables_.updates[leaf];
        Facts& facts = facts_[leaf];
        facts.immediates = add_candidates(leaf, immediate_key, longest_chain);
        facts.polled = add_candidates(leaf, polled_key, longest_chain);
        const bool fits = facts.stays_fit && facts.immediates != unknown && facts.polled != unknown &&
                          states_[leaf].pause_list.size() <= longest_chain;
        update.chained = fits || !update.busy;
        tables_.all_listed = tables_.all_listed && fits;
        facts.listed = fits;
        tables_.all_chained = tables_.all_chained && update.chained;
        if (fits && update.busy) {
            update.chains[immediate_section] = chain_guards(facts.immediates);
            update.chains[polled_section] = chain_guards(facts.polled);
        }
        if (!fits) update.chains[pause_section] = update.chains[stay_section] = {};
        for (std::uint32_t section = 0; section < section_count; ++section) {
            tables_.sections_in_use |= update.chains[section].empty() ? 0U : 1U << section;
        }
        if (states_[leaf].alone()) facts.whole = join_chains(tables_, {&leaf, &leaf + 1});
    }

    /// Makes candidates of the transitions that a key tries. @return the first, `none` or `unknown`.
    STANCE_COLD std::uint32_t add_candidates(StateIndex leaf, std::uint32_t key, std::uint32_t limit) {
        if (!ranking_.rank(leaf, key, limit)) return unknown;
        if (ranking_.list.empty()) return none;
        const std::uint32_t first = tables_.candidates.size();
        const StateIndex region = ranking_.region_of(leaf);
        for (std::uint32_t place = 0; place < ranking_.list.size(); ++place) {
            const std::uint32_t index = ranking_.list[place];
            const TransitionNode& transition = chart_.transitions[index];
            const bool guarded = !transition.guards.empty() && transition.needs_no_cause();
            Candidate candidate{
                .conditions = chart_.callbacks[transition.conditions],
                .transition = index,
                .verdict = Verdict::general,
                .last = place + 1 == ranking_.list.size(),
                .lane = states_[leaf].lane,
                .source_depth = states_[transition.source].depth,
                .waits_for_deadline = transition.has_deadline() && !is_in_chain(tables_.updates[leaf], guarded),
                .contested = ranking_.is_contested(place),
                .has_outer_rivals = ranking_.has_outer_scope(leaf),
                .is_immediate = key == immediate_key};
            JumpHooks hooks{};
            const Ranking::Yields yields = ranking_.yields(index);
            if (yields == Ranking::Yields::yes) candidate.verdict = Verdict::silence;
            if (yields == Ranking::Yields::no) jumps_.describe(candidate, hooks, leaf, region);
            candidate.plain =
                candidate.verdict == Verdict::jump && !(candidate.contested && ranking_.has_guarded_timer());
            hooks.is_bare = key >= first_event_key && transition.conditions.empty() && !states_[leaf].may_pause &&
                            find_kept(chart_, key) == nullptr && !may_handle(leaf, key);
            hooks_.add(hooks);
            tables_.candidates.add(candidate);
        }
        for (Candidate* candidate = &tables_.candidates[first]; !candidate->last; ++candidate)
            set_skip(*candidate, region);
        return first;
    }

    /// After an `any()` that yields, the next list has its turn. After a jump, another region may still offer the
    /// transitions of the states that the two share.
    STANCE_INLINE void set_skip(Candidate& candidate, StateIndex region) const {
        for (const Candidate* next = &candidate; candidate.skip == 0 && !next++->last;) {
            const bool matters =
                candidate.verdict == Verdict::silence
                    ? !ranking_.are_rivals(candidate.transition, next->transition)
                    : candidate.verdict == Verdict::jump && chart_.transitions[next->transition].source < region;
            if (matters) candidate.skip = static_cast<std::uint8_t>(next - &candidate);
        }
    }

    /// A link for each candidate that may fire before the deadline, with all its conditions.
    STANCE_COLD Range chain_guards(std::uint32_t at) {
        const std::uint32_t first = tables_.links.size();
        for (bool more = at != none; more; more = !tables_.candidates[at++].last) {
            const Candidate& candidate = tables_.candidates[at];
            if (candidate.waits_for_deadline) continue;
            Callback link{{try_all_conditions}, nullptr, candidate.transition};
            if (candidate.conditions.size() == 1) link = *candidate.conditions.first;
            link.subject = at;
            tables_.links.add(link);
        }
        return close_chain(tables_.links, first);
    }

    STANCE_COLD void add_events(StateIndex leaf) {
        const StateNode& node = states_[leaf];
        for (std::uint32_t key = unheard_key; key < chart_.wider_key.size(); ++key) {
            std::uint32_t first = node.top_final() ? none : add_candidates(leaf, key, most_event_candidates);
            // Lane 0 is asked first, and speaks for the whole machine where it has nothing.
            const bool may_matter = (node.next_lane != 0 && key != unheard_key) || find_kept(chart_, key) != nullptr ||
                                    may_handle(leaf, key);
            if (first == none && node.lane == 0 && may_matter && !node.top_final()) first = add_handlers(leaf, key);
            by_key_[key * tables_.updates.size() + leaf] = first;
        }
    }

    /// @return the candidate that enters the initial states, or `none` if that is no jump.
    STANCE_INLINE std::uint32_t add_start() {
        Candidate start;
        JumpHooks hooks;
        if (!jumps_.describe_start(start, hooks)) return none;
        hooks_.add(hooks);
        return tables_.candidates.add(start);
    }

    /// Turns its positions into pointers, once nothing grows any more.
    STANCE_INLINE void finish_update_of(StateIndex state) {
        LeafUpdate& update = tables_.updates[state];
        const Facts& facts = facts_[state];
        for (std::uint32_t section = 0; section < section_count; ++section)
            update.heads[section] = head_of(tables_.links, update.chains[section]);
        update.whole = head_of(tables_.links, facts.whole);
        update.immediates = candidate_at(facts.immediates);
        update.polled = candidate_at(facts.polled);
        update.timeout = timeout_of(state);
        update.stops_quietly = !facts.has_exits && states_[state].alone();
    }

    [[nodiscard]] STANCE_INLINE const Candidate* timeout_of(StateIndex leaf) const {
        const StateNode& node = states_[leaf];
        const Timer* const timer = node.first_timer;
        if (timer == nullptr || timer->next != nullptr || node.settles || node.hears_kept) return nullptr;
        if (timer->kind != TimerKind::after || timer->guarded || timer->flag != none || !timer->plain) return nullptr;
        return find_candidate(tables_.updates[leaf].polled, timer->transition);
    }

    /// For an event that has no candidate. @return one that `only_handles`, or else `nothing`.
    STANCE_INLINE std::uint32_t add_handlers(StateIndex leaf, std::uint32_t key) {
        const StateNode& node = states_[leaf];
        if (node.next_lane != 0 || node.may_pause || node.settles || node.hears_kept ||
            find_kept(chart_, key) != nullptr)
            return nothing;
        const JumpHooks hooks{.entries = chart_.code.chain_handlers(chart_, leaf, key)};
        if (hooks.entries.empty()) return nothing;
        hooks_.add(hooks);
        return tables_.candidates.add({.verdict = Verdict::nothing});
    }

    /// Fills in what depends on its target's tables.
    STANCE_INLINE void finish_jump(Candidate& jump, const JumpHooks& hooks) const {
        if (jump.verdict == Verdict::nothing && !hooks.entries.empty()) jump.actions = tables_.links[hooks.entries];
        if (jump.verdict != Verdict::jump) return;
        jump.exits = tables_.links[hooks.exits];
        jump.entries = tables_.links[hooks.entries];
        const StateNode& target = states_[jump.target];
        const bool alone = ranking_.region_of(jump.target) == 0;
        jump.settles = alone ? !target.top_final() && (target.settles || target.hears_kept) : any_settles_;
        jump.hears_timers = alone ? facts_[jump.target].hears_timers : !chart_.named_timers.empty();
        jump.plain = jump.plain && jump.skip == 0 && facts_[jump.target].listed;

        StateIndex stayer = target.top_final() ? StateIndex{0} : jump.target;
        while (stayer != 0 && states_[stayer].depth >= stay_limit(chart_, jump.entry_depth, no_state))
            stayer = states_[stayer].parent_in_lane;
        jump.stays = tables_.updates[stayer].heads[stay_section];
        jump.ends_update = alone && !jump.settles && !jump.hears_timers && jump.stays == nullptr;

        if (!jump.plain || jump.entry_depth == no_state || jump.marks_timers) return;
        jumps_.foresee_deadline(jump, alone);
        if (!hooks.is_bare || jump.settles || jump.next_deadline != NextDeadline::fixed || jump.has_prelude ||
            jump.cells != 0 || hooks.entries.size() > 1)
            return;
        jump.enter = &tables_.links[hooks.entries.empty() ? std::uint32_t{Shortcuts::no_hook} : hooks.entries.first];
        jump.enter_call = jump.enter->thunks.call;
        jump.whole = tables_.updates[jump.target].whole;
    }

    /// The events that the chart names have the first claim, and then the values that an enum has before those.
    STANCE_COLD void claim_tables() {
        for (const bool named : {true, false}) {
            for (const DeclaredTransition& transition : chart_.draft.transitions) claim_tables(transition.event, named);
            for (const DeclaredHandler& handler : chart_.draft.handlers) claim_tables(handler.event, named);
        }
    }

    STANCE_COLD void claim_tables(Event event, bool named) {
        const std::uint64_t last = event.value;
        if (event.names == nullptr || last >= Shortcuts::table_count) return;
        for (event.value = named ? last : 0; event.value <= last; ++event.value) {
            const std::size_t table = Shortcuts::table_of(event.type, event.value);
            if (tables_.tables[table].candidates != nullptr) continue;
            const std::uint32_t key = tables_.table_keys[table] = chart_.key_of(event);
            tables_.tables[table] = {event.type, &tables_.by_key[std::size_t{key} * tables_.updates.size()]};
        }
    }

    ChartData& chart_;
    const Array<StateNode>& states_;
    Shortcuts& tables_;
    Ranking ranking_;
    JumpMaker jumps_;
    Array<Facts> facts_;
    Array<JumpHooks> hooks_;  // for each candidate
    bool any_settles_ = false;
    Array<std::uint32_t> by_key_;  // as positions, which stay true while the candidates grow
};

}  // namespace stance::detail
