// Selection, read from the tables: which candidate each lane offers for a step.
#pragma once

#include <cstdint>

#include <stance/detail/base/scope_guard.hpp>
#include <stance/detail/engine/conditions.hpp>
#include <stance/detail/fast/jump.hpp>

namespace stance::detail {

/// The candidates that a machine's lanes offer for one step.
class Choice {
public:
    Verdict verdict = Verdict::jump;  ///< `jump` while the tables can take the whole step, if there is one
    std::uint32_t found = none;       ///< where the engine would take over

    STANCE_INLINE Choice(CallState& call, void* context) noexcept
        : call_{call}, context_{context}, tables_{call.machine.chart->shortcuts} {}

    [[nodiscard]] STANCE_INLINE bool empty() const noexcept { return count_ == 0; }
    [[nodiscard]] STANCE_INLINE Slice<const Candidate* const> jumps() const noexcept {
        return {jumps_, jumps_ + count_};
    }

    /// Asks one lane, by its chain of guards. Lanes must be asked in order.
    STANCE_INLINE void ask(const Callback& guards) { ask_from(guards(context_, call_)); }

    /// Likewise from the link at which a chain has stopped, if it has.
    STANCE_INLINE void ask_from(const Callback* held) {
        if (held != nullptr) ask(&tables_.candidates[held->candidate]);
    }

    /// Likewise from a candidate whose link holds, or that has none.
    STANCE_INLINE void ask(const Candidate* candidate) {
        while (candidate != nullptr) {
            std::uint32_t skip = candidate->last ? 0 : 1;
            if (may_fire(call_, context_, candidate->transition, candidate->conditions)) [[likely]] {
                add(*candidate);
                skip = candidate->skip;
            }
            if (skip == 0) [[likely]]
                return;
            candidate = screen(candidate + skip);
        }
    }

    STANCE_INLINE void add(const Candidate& candidate) noexcept {
        if (candidate.verdict == Verdict::jump && count_ < few_lanes) [[likely]] {
            jumps_[count_++] = &candidate;
            if (count_ == 1 && verdict == Verdict::jump) found = candidate.transition;
        } else {
            add_for_engine(candidate);
        }
    }

    /// Once all lanes have been asked: whether the step is the engine's. So it is if a guard has attached an observer.
    [[nodiscard]] STANCE_INLINE bool needs_engine() noexcept {
        if (call_.machine.is(Machine::observed) && verdict == Verdict::jump && !empty()) [[unlikely]]
            verdict = Verdict::engine;
        return verdict != Verdict::jump;
    }

    /// Takes the step.
    STANCE_INLINE void take() {
        STANCE_ASSERT(verdict == Verdict::jump && !empty());
        count_ == 1 ? jump(0).take(context_) : take_all();
    }

    /// The deepest state at or above an active leaf that the step has not entered.
    [[nodiscard]] STANCE_INLINE StateIndex kept(StateIndex leaf) const noexcept {
        for (const Candidate* const taken : jumps()) {
            if (taken->target == leaf) return taken->kept;
        }
        return leaf;
    }

private:
    /// The first candidate from this one on whose link holds.
    STANCE_NOINLINE const Candidate* screen(const Candidate* candidate) {
        if (candidate->link == none) return candidate;
        const Callback* const held = tables_.links[candidate->link](context_, call_);
        return held == nullptr ? nullptr : &tables_.candidates[held->candidate];
    }

    /// The engine takes over from whichever phase of an update comes first.
    STANCE_NOINLINE void add_for_engine(const Candidate& candidate) noexcept {
        if (candidate.verdict == Verdict::silence || verdict == Verdict::unknown) return;
        const bool sooner = candidate.verdict == Verdict::unknown ||
                            (candidate.verdict == Verdict::immediate && verdict != Verdict::immediate);
        if (sooner || found == none) found = candidate.transition;
        if (sooner || verdict == Verdict::jump) verdict = sooner ? candidate.verdict : Verdict::engine;
    }

    /// Turns to one of the jumps.
    [[nodiscard]] STANCE_INLINE Jump jump(std::uint32_t at) const noexcept {
        call_.passage = jumps_[at]->passage;
        return {call_, call_.machine, *jumps_[at]};
    }

    /// Each phase is done for all the lanes before the next begins.
    STANCE_NOINLINE void take_all() {
        for (std::uint32_t at = 0; at < count_; ++at) jump(at).record_history();
        std::uint32_t entering = 0;
        const ScopeGuard finish{[&] {
            while (entering < count_) jump(entering++).land();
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
    const Shortcuts& tables_;
    std::uint32_t count_ = 0;
    const Candidate* jumps_[few_lanes];
};

}  // namespace stance::detail
