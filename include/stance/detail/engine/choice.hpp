// Selection, read from the tables: which candidate each lane offers for a step. It asks the same guards in the same
// order as the Selector, and stops as soon as the step is not made of jumps.
#pragma once

#include <cstdint>

#include <stance/detail/base/scope_guard.hpp>
#include <stance/detail/engine/conditions.hpp>
#include <stance/detail/engine/handover.hpp>
#include <stance/detail/engine/jump.hpp>
#include <stance/detail/engine/occasion.hpp>

namespace stance::detail {

class Choice {
public:
    STANCE_INLINE Choice(CallState& call, void* context, const LaneScratch* scratch) noexcept
        : call_{call}, context_{context}, scratch_{scratch} {}

    [[nodiscard]] STANCE_INLINE Slice<const Candidate* const> jumps() const noexcept {
        return {jumps_, jumps_ + count_};
    }
    [[nodiscard]] const Answers& answers() const noexcept { return answers_; }

    /// With no `may_jump`, any step is left to the Selector.
    /// @return whether `jumps` are the whole step. If not, the Selector has to go on from the `answers`.
    STANCE_NOINLINE bool ask(const Occasion& occasion, Asked asked, bool may_jump) {
        const Machine& machine = call_.machine;
        const ChartData& chart = *machine.chart;
        count_ = answers_.count = answers_.complete_before = 0;
        shared_ = nullptr;
        for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
            const Candidate* candidate = asked.first;
            if (candidate != nullptr) {
                if (chart.states[leaf].lane != candidate->lane) continue;
                if (asked.has_refused)
                    candidate = first_that_holds(occasion, candidate->next());
                else
                    as_rival_ = admit(machine, scratch_, occasion, candidate->transition) == Admission::tried_as_rival;
                asked = {asked.second};
            } else {
                candidate = chart.shortcuts.first_candidate(leaf, occasion.key);
                answers_.complete_before = leaf;
                if (candidate != nullptr && candidate->verdict == Verdict::unknown) return false;
                candidate = first_that_holds(
                    occasion, candidate != nullptr && candidate->verdict == Verdict::nothing ? nullptr : candidate);
            }
            while (candidate != nullptr && candidate->verdict == Verdict::silence) [[unlikely]] {
                    if (!note(*candidate)) return false;
                    candidate =
                        first_that_holds(occasion, candidate->skip == 0 ? nullptr : candidate + candidate->skip);
                }
            if (candidate == nullptr) {
                if (shared_ != nullptr && !ask_shared(occasion, leaf)) return false;
                continue;
            }
            if (!note(*candidate) || candidate->verdict != Verdict::jump || !may_jump || as_rival_) {
                if (asked.first != nullptr) answers_.held[answers_.count++] = asked.first->transition;
                return false;
            }
            if (candidate->skip != 0) [[unlikely]] {
                if (shared_ != nullptr) return false;
                shared_ = candidate + candidate->skip;
            }
            jumps_[count_++] = candidate;
        }
        return true;
    }

    /// Takes the step.
    STANCE_INLINE void take() {
        STANCE_ASSERT(count_ != 0);
        count_ == 1 ? jump(0).take(context_) : call_.machine.chart->code.take_jumps(*this);
    }

    /// The same for several, in which each phase is done for all the lanes before the next begins.
    static void take_jumps(Choice& choice) { choice.take_all(); }

private:
    [[nodiscard]] STANCE_NOINLINE bool holds(const Occasion& occasion, const Candidate& candidate) {
        const Machine& machine = call_.machine;
        if (candidate.source_depth >= scratch_[candidate.lane].paused) return false;
        if (occasion.quiet && candidate.waits_for_deadline) return false;
        const Admission admission = admit(machine, scratch_, occasion, candidate.transition);
        if (admission == Admission::passed_over ||
            !may_fire(call_, context_, candidate.transition, candidate.conditions))
            return false;
        as_rival_ = admission == Admission::tried_as_rival;
        return true;
    }

    STANCE_NOINLINE const Candidate* first_that_holds(const Occasion& occasion, const Candidate* candidate) {
        as_rival_ = false;
        while (candidate != nullptr && !holds(occasion, *candidate)) candidate = candidate->next();
        return candidate;
    }

    /// @return whether the tables can go on.
    STANCE_INLINE bool note(const Candidate& held) noexcept {
        answers_.held[answers_.count++] = held.transition;
        return answers_.count <= few_lanes && !(held.contested && has_rival_due(held));
    }

    [[nodiscard]] STANCE_INLINE bool has_rival_due(const Candidate& timer) const noexcept {
        const Machine& machine = call_.machine;
        for (const Candidate* rival = &timer; !rival++->last;) {
            const TransitionNode& transition = machine.chart->transitions[rival->transition];
            if (transition.polled_timer() && machine.is_due(transition)) return true;
        }
        return false;
    }

    /// A leaf that offers nothing goes on to the ancestors that it shares with a region that has offered a jump.
    /// @return false if one of their transitions holds.
    STANCE_INLINE bool ask_shared(const Occasion& occasion, StateIndex leaf) {
        const ChartData& chart = *call_.machine.chart;
        for (; shared_ != nullptr; shared_ = shared_->next()) {
            if (!chart.contains(chart.transitions[shared_->transition].source, leaf) || !holds(occasion, *shared_))
                continue;
            answers_.held[answers_.count++] = shared_->transition;
            return false;
        }
        return true;
    }

    /// Turns to one of the jumps.
    [[nodiscard]] STANCE_INLINE Jump jump(std::uint32_t at) const noexcept {
        call_.passage = jumps_[at]->passage;
        return {call_, call_.machine, *jumps_[at]};
    }

    STANCE_INLINE void take_all() {
        for (std::uint32_t at = 0; at < count_; ++at) jump(at).record_history();
        std::uint32_t entering = 0;
        const ScopeGuard finish{[&] {
            while (entering < count_) Jump::land(call_, *jumps_[entering++]);
        }};
        for (std::uint32_t at = count_; at-- != 0;) jump(at).exit(context_, jump(at).lane());
        for (std::uint32_t at = 0; at < count_; ++at) jump(at).act(context_);
        while (entering < count_) {
            const Jump next = jump(entering++);
            next.enter(context_, next.lane());
        }
    }

    CallState& call_;
    void* context_;
    const LaneScratch* scratch_;
    const Candidate* shared_;  // what is left of the list of a lane that has offered a jump
    bool as_rival_;
    std::uint32_t count_;
    Answers answers_;
    const Candidate* jumps_[few_lanes];
};

}  // namespace stance::detail
