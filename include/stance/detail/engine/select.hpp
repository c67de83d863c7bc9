// Chooses the transitions of one step: SCXML's selection and conflict rules, with any() and timers added.
#pragma once

#include <cstdint>

#include <stance/detail/chart/topology.hpp>
#include <stance/detail/engine/conditions.hpp>
#include <stance/detail/engine/occasion.hpp>
#include <stance/detail/machine/history.hpp>
#include <stance/detail/machine/scratch.hpp>

namespace stance::detail {

/// The part of a step that a transition makes.
STANCE_NOINLINE Move move_of(const Machine& machine, std::uint32_t index) noexcept {
    const ChartData& chart = *machine.chart;
    const TransitionNode& transition = chart.transitions[index];
    if (transition.targets.empty()) return {index, 0, 0};
    const StateIndex domain =
        transition.domain != no_state ? transition.domain : chart.code.history_domain(machine, transition);
    return {index, static_cast<StateIndex>(domain + 1), chart.states[domain].end};
}

/// One selection. It runs guards and nothing else.
class Selector {
public:
    Selector(CallState& call, void* context, LaneScratch* scratch, const Occasion& occasion,
             const Answers* answers) noexcept
        : call_{call},
          machine_{call.machine},
          chart_{*machine_.chart},
          context_{context},
          scratch_{scratch},
          occasion_{occasion},
          other_key_{chart_.wider_key[occasion.key]},
          mask_{key_bit(occasion.key) | key_bit(other_key_)} {
        if (answers == nullptr) return;
        held_ = {answers->held, answers->held + answers->count};
        complete_before_ = answers->complete_before;
    }

    /// See `select_moves`.
    STANCE_INLINE std::uint32_t select() {
        StateIndex previous = no_state;
        for (StateIndex leaf = machine_.leaf; leaf != 0; previous = leaf, leaf = machine_.next_leaf(leaf)) {
            leaf_ = leaf;
            scratch_[chart_.states[leaf].lane].asked = no_state;
            const StateIndex scope = chart_.states[leaf].any_scope;
            if (leaf < claimed_until_ || (scope != no_state && ask_scopes(scope, previous))) continue;
            for (StateIndex state = leaf; state != 0; state = chart_.states[state].parent) {
                const StateNode& node = chart_.states[state];
                if (state >= scratch_[node.lane].asked) break;  // an earlier region has been this way
                scratch_[node.lane].asked = state;
                if ((node.own_keys & mask_) != 0 && ask(state, false)) break;
            }
        }
        STANCE_ASSERT(held_.size() == 0);
        return count_;
    }

    /// The same for the completion of one state, which only that state's transitions hear.
    std::uint32_t select_completion(StateIndex state) {
        leaf_ = machine_.deepest(chart_.states[state].lane);
        if (!ask(state, true)) ask(state, false);
        return count_;
    }

private:
    /// Tries the `any()`s around a leaf, outermost first, except those that were tried for the leaf before it.
    STANCE_NOINLINE bool ask_scopes(StateIndex scope, StateIndex previous_leaf) {
        if (scope == no_state || chart_.contains(scope, previous_leaf)) return false;
        if (ask_scopes(any_scope_above(chart_, scope), previous_leaf)) return true;
        if ((chart_.states[scope].any_keys & mask_) == 0 || !ask(scope, true)) return false;
        claimed_until_ = chart_.states[scope].end;
        return true;
    }

    /// Tries one list of one state. @return whether it offered a transition.
    STANCE_NOINLINE bool ask(StateIndex state, bool any) {
        if (is_paused(chart_, scratch_, state)) return false;
        TransitionWalk candidates{chart_, state, any, occasion_.key, other_key_};
        while (!candidates.empty()) {
            if (any && only_yield(candidates)) return false;
            std::uint32_t chosen = candidates.next();
            if (!holds(chosen)) continue;
            if (chart_.transitions[chosen].polled_timer()) chosen = earliest_timer(chosen, candidates);
            if (any && machine_.yields(chart_.transitions[chosen])) return false;
            offer(move_of(machine_, chosen));
            return true;
        }
        return false;
    }

    STANCE_NOINLINE bool holds(std::uint32_t transition) {
        if (held_.size() != 0) return *held_.first == transition && (++held_.first, true);
        return leaf_ >= complete_before_ &&
               admit(machine_, scratch_, occasion_, transition) != Admission::passed_over &&
               may_fire(call_, context_, transition);
    }

    /// The last `any()`s of a list hold nothing back if they yield, so their guards need not run.
    [[nodiscard]] STANCE_INLINE bool only_yield(TransitionWalk rest) const noexcept {
        while (!rest.empty()) {
            if (!surely_yields(chart_, chart_.transitions[rest.next()], leaf_)) return false;
        }
        return true;
    }

    STANCE_INLINE std::uint32_t earliest_timer(std::uint32_t best, TransitionWalk rest) {
        while (!rest.empty()) {
            const std::uint32_t rival = rest.next();
            if (!chart_.transitions[rival].polled_timer() || machine_.yields(chart_.transitions[rival])) continue;
            const bool sooner =
                machine_.delay_of(chart_.transitions[rival]) < machine_.delay_of(chart_.transitions[best]);
            if (sooner && holds(rival)) best = rival;
        }
        return best;
    }

    /// Adds a move unless it would exit a state that an earlier one does. A descendant's displaces its ancestors'.
    void offer(Move move) noexcept {
        if (count_ != 0 && move.first != move.last) {
            // Earlier moves cover separate ranges in document order, so those that overlap this one come last.
            const StateIndex source = chart_.transitions[move.transition].source;
            std::uint32_t kept = count_;
            for (std::uint32_t at = count_; at-- != 0;) {
                const Move& rival = scratch_[at].move;
                if (rival.first == rival.last) continue;
                if (rival.last <= move.first) break;
                if (!chart_.contains(chart_.transitions[rival.transition].source, source)) return;
                kept = at;
            }
            for (std::uint32_t at = kept; at < count_; ++at) {
                if (scratch_[at].move.first == scratch_[at].move.last) scratch_[kept++].move = scratch_[at].move;
            }
            count_ = kept;
        }
        STANCE_ASSERT(count_ < chart_.lanes);
        scratch_[count_++].move = move;
    }

    CallState& call_;
    const Machine& machine_;
    const ChartData& chart_;
    void* context_;
    LaneScratch* scratch_;
    const Occasion& occasion_;
    std::uint32_t other_key_;
    std::uint64_t mask_;
    Slice<const std::uint32_t> held_{};  // the answers that have not come up yet
    StateIndex complete_before_ = 0;
    StateIndex leaf_ = 0;  // whose turn it is
    std::uint32_t count_ = 0;
    StateIndex claimed_until_ = 0;  // an any() has answered for the leaves before this
};

/// Lists the moves of a step in the scratch, in the order of their actions. @return how many there are.
STANCE_NOINLINE std::uint32_t select_moves(CallState& call, void* context, LaneScratch* scratch,
                                           const Occasion& occasion, const Answers* answers = nullptr) {
    return Selector{call, context, scratch, occasion, answers}.select();
}

inline std::uint32_t select_completion(CallState& call, void* context, LaneScratch* scratch, StateIndex state) {
    const Occasion occasion{done_key};
    return Selector{call, context, scratch, occasion, nullptr}.select_completion(state);
}

/// Offers the kept events in the order sent, until `select` has chosen a step for one. That one is then `call.event`.
/// @return it, or null.
template <CallableWith<const Occasion&> Select>
const KeptEvent* offer_kept(CallState& call, Select select) {
    const Machine& machine = call.machine;
    for (const KeptEvent* kept = next_kept(machine); kept != nullptr; kept = next_kept(machine, kept)) {
        call.event = &machine.chart->draft.transitions[kept->transition].event;
        if (select(Occasion{.key = kept->key, .age = age_of(machine, *kept)})) return kept;
    }
    call.event = nullptr;
    return nullptr;
}

}  // namespace stance::detail
