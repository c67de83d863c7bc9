// Derives a chart's `Shortcuts` from its nodes. A list that would be long is left to the engine, which keeps a chart's
// size in line with its declaration.
#pragma once

#include <cstdint>

#include <stance/detail/fast/calls.hpp>
#include <stance/detail/fast/jump_maker.hpp>
#include <stance/detail/fast/ranking.hpp>
#include <stance/detail/fast/whole_updates.hpp>

namespace stance::detail {

// The links that have no code of the user's in them.
inline const Callback* always_hold(const Callback* self, void*, CallState&) { return self; }
inline const Callback* do_nothing(const Callback*, void*, CallState&) { return nullptr; }

/// A condition on time holds for many frames on end, so a chain that stopped there would be left on each of them.
inline const Callback* try_all_conditions(const Callback* self, void* context, CallState& call) {
    const Range conditions = call.machine.chart->transitions[self->transition].conditions;
    return first_refusal(call, context, conditions) == nullptr ? self : self->go_on(context, call);
}

inline const Callback* run_repeat(const Callback* self, void* context, CallState& call) {
    catch_up(*static_cast<const Repeat*>(self->object), context, call);
    return call.queue.empty() ? self->go_on(context, call) : self;
}

class ShortcutMaker {
public:
    STANCE_COLD explicit ShortcutMaker(ChartData& chart)
        : chart_{chart},
          states_{chart.states},
          tables_{chart.shortcuts},
          ranking_{chart},
          jumps_{chart},
          wholes_{chart} {}

    STANCE_COLD void run() {
        const StateIndex count = states_[0].end;
        tables_.links.add({.thunks = {always_hold}, .candidate = 0});
        tables_.links.add({{do_nothing}});
        tables_.candidates.add(Candidate{});
        tables_.updates.add(LeafUpdate{}, count);
        facts_.add(Facts{}, count);
        const std::uint64_t cells = std::uint64_t{count} * chart_.wider_key.size();
        if (cells <= 16'384 + 16 * std::uint64_t{count + chart_.transitions.size()}) {
            by_key_.add(0, static_cast<std::uint32_t>(cells));
        }
        for (StateIndex state = 0; state < count; ++state) {
            inherit(state);
            if (state == 0 || states_[state].top_final()) continue;
            add_stays(state);
            if (!states_[state].leaf) continue;
            add_update(state);
            if (facts_[state].allowed && !by_key_.empty() && states_[state].depth <= most_levels) add_events(state);
        }
        facts_[0] = {};
        tables_.updates[0] = {};  // its children have inherited from it, and it now stands for a stopped machine
        wholes_.run();
        point_at_links();
        for (Candidate& candidate : tables_.candidates) {
            if (candidate.verdict == Verdict::jump && !facts_[candidate.target].allowed)
                candidate.verdict = Verdict::engine;
            mark_if_plain(candidate);
        }
        for (const std::uint32_t first : by_key_)
            tables_.by_key.add(first == none ? nullptr : &tables_.candidates[first]);
        if (!by_key_.empty()) claim_tables();
    }

private:
    static constexpr std::uint32_t most_event_candidates = 8;
    static constexpr std::uint32_t most_levels = 32;  // for events, each of which walks all of a leaf's ancestors
    static constexpr std::uint32_t unknown_link = Shortcuts::unknown_link;

    /// A `LeafUpdate` as positions, which stay true while the links grow; and what a state hands down.
    struct Facts {
        std::uint32_t guards[2] = {none, none};
        std::uint32_t stays[2] = {none, none};
        std::uint32_t immediates = none;
        bool allowed = true;
        bool timed_above = false;  ///< in its lane
    };

    STANCE_COLD void inherit(StateIndex state) {
        const StateNode& node = states_[state];
        const StateNode& parent = states_[node.parent];
        LeafUpdate& update = tables_.updates[state];
        Facts& facts = facts_[state];
        facts.allowed = facts_[node.parent].allowed && (node.features & ~features_in_shortcuts) == 0;
        if (node.top_final()) return;
        if (state != 0 && parent.lane == node.lane) {
            update.busy = tables_.updates[node.parent].busy;
            update.repeats = tables_.updates[node.parent].repeats;
            facts.timed_above = facts_[node.parent].timed_above || !parent.timers.empty();
        }
        update.busy = update.busy || !node.stay.empty();
        update.repeats = update.repeats || !node.every.empty();
        const Draft& draft = chart_.draft;
        for (auto at = draft.states[node.declared].transitions.first; at != none; at = draft.transitions[at].next) {
            const TransitionNode& transition = chart_.transitions[at];
            update.busy = update.busy || (transition.needs_no_cause() && !transition.timed);
            facts.allowed = facts.allowed && (transition.features & ~features_in_shortcuts) == 0;
        }
    }

    /// Any state can be the deepest that is due a stay, so all have these chains.
    STANCE_COLD void add_stays(StateIndex state) {
        const StateNode& node = states_[state];
        Facts& facts = facts_[state];
        for (const int late : {0, 1}) {
            const std::uint32_t above = facts_[node.stay_above].stays[late];
            const std::uint32_t first = tables_.links.size();
            if (!node.has_stay() || above == unknown_link || (late == 1 && !tables_.updates[state].repeats)) {
                facts.stays[late] = late == 1 && !tables_.updates[state].repeats ? facts.stays[0] : above;
                continue;
            }
            copy_chain(tables_.links, above);
            for (const Repeat& repeat : chart_.repeats[late == 1 ? node.every : Range{}]) {
                tables_.links.add({{run_repeat}, &repeat, none, state});
            }
            for (const Callback& stay : chart_.callbacks[node.stay]) tables_.links.add(stay);
            facts.stays[late] =
                tables_.links.size() - first > longest_chain ? unknown_link : close_chain(tables_.links, first);
        }
        if (facts.stays[1] == unknown_link) facts.allowed = false;
    }

    STANCE_COLD void add_update(StateIndex leaf) {
        LeafUpdate& update = tables_.updates[leaf];
        Facts& facts = facts_[leaf];
        const StateNode& node = states_[leaf];
        ranking_.list.truncate(0);
        bool allowed = facts.allowed && ranking_.add(leaf, immediate_key, longest_chain);
        facts.immediates = allowed ? add_guards(leaf, true) : unknown_link;
        allowed = allowed && ranking_.add(leaf, polled_key, longest_chain);
        update.busy = update.busy || !facts.allowed;

        update.fixed_deadline = !facts.timed_above && !update.repeats;
        std::uint32_t deadlines = 0;
        for (const std::uint32_t index : chart_.timers[node.timers]) {
            const TransitionNode& timer = chart_.transitions[index];
            if (is_polled_by(update, timer)) continue;
            update.first_deadline = earlier(update.first_deadline, timer.fixed_delay - slack);
            update.fixed_deadline = update.fixed_deadline && timer.delay_cell == none;
            ++deadlines;
        }
        facts.guards[1] = allowed ? add_guards(leaf, true, update.fixed_deadline && deadlines == 1) : unknown_link;
        facts.guards[0] = !update.busy ? none : allowed ? add_guards(leaf, false) : unknown_link;

        update.next_lane = node.next_lane;
        wholes_.add(leaf, facts.guards[0], facts.stays[0]);
    }

    /// Makes candidates of the ranked transitions. Unless `late`, it leaves out those that have a deadline.
    /// @return the first, or `none`.
    STANCE_COLD std::uint32_t add_candidates(StateIndex leaf, bool late) {
        const std::uint32_t first = tables_.candidates.size();
        const StateIndex region = ranking_.region_of(leaf);
        for (std::uint32_t place = 0; place < ranking_.list.size(); ++place) {
            const std::uint32_t index = ranking_.list[place];
            const TransitionNode& transition = chart_.transitions[index];
            const bool has_deadline = transition.timed || transition.wait == Wait::done;
            if (!late && has_deadline && !is_polled_by(tables_.updates[leaf], transition)) continue;
            Candidate candidate{
                .conditions = transition.conditions, .transition = index, .last = false, .lane = states_[leaf].lane};
            candidate.verdict = transition.wait == Wait::immediate ? Verdict::immediate : Verdict::engine;
            const Ranking::Yields yields =
                ranking_.is_contested(place) ? Ranking::Yields::depends : ranking_.yields(index);
            if (yields == Ranking::Yields::yes) candidate.verdict = Verdict::silence;
            if (yields == Ranking::Yields::no && transition.wait != Wait::immediate) {
                jumps_.describe(candidate, leaf, region);
            }
            tables_.candidates.add(candidate);
        }
        if (first == tables_.candidates.size()) return none;
        tables_.candidates.end()[-1].last = true;
        for (Candidate* candidate = &tables_.candidates[first]; !candidate->last; ++candidate)
            set_skip(*candidate, region);
        return first;
    }

    /// After an `any()` that yields, the next list has its turn. After a jump, another region may still offer the
    /// transitions of the states that the two share.
    STANCE_COLD void set_skip(Candidate& candidate, StateIndex region) const {
        for (const Candidate* next = &candidate; candidate.skip == 0 && !next++->last;) {
            const bool matters =
                candidate.verdict == Verdict::silence
                    ? !ranking_.are_rivals(candidate.transition, next->transition)
                    : candidate.verdict == Verdict::jump && chart_.transitions[next->transition].source < region;
            if (matters) candidate.skip = static_cast<std::uint8_t>(next - &candidate);
        }
    }

    /// Likewise, with a chain of their first conditions. With `only_timer`, the chain is for when the leaf's one
    /// deadline has been reached, so it need not ask. @return its first link, or `none`.
    STANCE_COLD std::uint32_t add_guards(StateIndex leaf, bool late, bool only_timer = false) {
        std::uint32_t at = add_candidates(leaf, late);
        const std::uint32_t first = tables_.links.size();
        for (; at < tables_.candidates.size(); ++at) {
            Candidate& candidate = tables_.candidates[at];
            const TransitionNode& transition = chart_.transitions[candidate.transition];
            LeafUpdate& update = tables_.updates[leaf];
            if (transition.polled_timer() && !is_polled_by(update, transition)) {
                if (update.first_timer == 0) update.first_timer = at;
                const bool known = only_timer && transition.fixed_delay <= longest_span &&
                                   chart_.callbacks[candidate.conditions.first].condition == Condition::due;
                if (known) ++candidate.conditions.first;
            }
            Callback link{{always_hold}, nullptr, candidate.transition};
            if (!candidate.conditions.empty()) link = chart_.callbacks[candidate.conditions.first++];
            if (link.condition != Condition::guard && !candidate.conditions.empty()) {
                link.thunks = {try_all_conditions};
                candidate.conditions = {};
            }
            link.candidate = at;
            candidate.link = tables_.links.add(link);
        }
        return close_chain(tables_.links, first);
    }

    STANCE_COLD void add_events(StateIndex leaf) {
        const bool asks_other_lanes = states_[leaf].lane == 0 && states_[leaf].next_lane != 0;
        for (std::uint32_t key = unheard_key; key < chart_.wider_key.size(); ++key) {
            ranking_.list.truncate(0);
            if (!ranking_.add(leaf, key, most_event_candidates)) continue;
            std::uint32_t first = add_candidates(leaf, true);
            if (first == none && asks_other_lanes && key != unheard_key) {
                first = tables_.candidates.add({.verdict = Verdict::silence});
            }
            by_key_[key * tables_.updates.size() + leaf] = first;
        }
    }

    STANCE_COLD void point_at_links() {
        const auto link = [&](std::uint32_t at) { return &tables_.links[at == none ? Shortcuts::empty_link : at]; };
        for (std::uint32_t state = 0; state < facts_.size(); ++state) {
            const Facts& facts = facts_[state];
            LeafUpdate& update = tables_.updates[state];
            update.immediates = facts.immediates == none ? nullptr : link(facts.immediates);
            for (const int late : {0, 1}) {
                update.guards[late] = link(facts.guards[late]);
                update.stays[late] = link(facts.allowed ? facts.stays[late] : none);
            }
        }
    }

    /// Marks the jumps that leave nothing to work out, and those of them that `send` takes inline.
    STANCE_COLD void mark_if_plain(Candidate& jump) const {
        if (jump.verdict != Verdict::jump || !jump.sets_entered || ranking_.region_of(jump.target) != 0) return;
        const LeafUpdate& update = tables_.updates[jump.target];
        if (!jump.conditions.empty() || update.immediates != nullptr || !update.fixed_deadline) return;
        jump.plain = true;
        jump.leaves_stays = facts_[chart_.stay_on_entry ? jump.target : jump.kept].stays[0] != none;
        jump.first_deadline = update.first_deadline;
        jump.whole = tables_.wholes[update.whole_part];
        if (jump.has_prelude || jump.cells != 0 || jump.entries.size() > 1) return;
        jump.enter = &tables_.links[jump.entries.empty() ? Shortcuts::empty_link : jump.entries.first];
        jump.enter_call = jump.enter->thunks.call;
    }

    /// The events that the chart names have the first claim, and then the values that an enum has before those.
    STANCE_COLD void claim_tables() {
        for (const bool named : {true, false}) {
            for (const DeclaredTransition& transition : chart_.draft.transitions) {
                Event event = transition.event;
                if (event.names == nullptr || event.value >= Shortcuts::table_count) continue;
                for (event.value = named ? event.value : 0; event.value <= transition.event.value; ++event.value) {
                    EventTable& table = tables_.tables[Shortcuts::table_of(event.type, event.value)];
                    const std::size_t row = std::size_t{chart_.key_of(event)} * tables_.updates.size();
                    if (table.candidates == nullptr) table = {event.type, &tables_.by_key[row]};
                }
            }
        }
    }

    ChartData& chart_;
    const Array<StateNode>& states_;
    Shortcuts& tables_;
    Ranking ranking_;
    JumpMaker jumps_;
    WholeUpdateMaker wholes_;
    Array<Facts> facts_;
    Array<std::uint32_t> by_key_;  // as positions, which stay true while the candidates grow
};

}  // namespace stance::detail
