// Selection and the step, read from the tables: which candidate each lane offers, and the jumps that follow.
#pragma once

#include <cstdint>

#include <stance/detail/base/scope_guard.hpp>
#include <stance/detail/engine/conditions.hpp>
#include <stance/detail/machine/history.hpp>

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
    STANCE_INLINE void ask(const Callback* guards) {
        if (guards != nullptr) ask_from((*guards)(context_, call_));
    }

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

    /// Takes the step. As in the engine, it is finished without its hooks if one throws.
    STANCE_INLINE void take() {
        STANCE_ASSERT(verdict == Verdict::jump && !empty());
        if (count_ != 1) [[unlikely]]
            return take_all();
        const Candidate& jump = *jumps_[0];
        record_history(jump);
        ScopeGuard finish{[&] { land(jump); }};
        exit(jump);
        act(jump);
        finish.dismiss();
        enter(jump);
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

    STANCE_NOINLINE void take_all() {
        for (const Candidate* const jump : jumps()) record_history(*jump);
        std::uint32_t entering = 0;
        const ScopeGuard finish{[&] {
            while (entering < count_) land(*jumps_[entering++]);
        }};
        for (std::uint32_t at = count_; at-- != 0;) exit(*jumps_[at]);
        for (const Candidate* const jump : jumps()) act(*jump);
        while (entering < count_) enter(*jumps_[entering++]);
    }

    STANCE_INLINE void record_history(const Candidate& jump) const noexcept {
        if (!jump.records_history) [[likely]]
            return;
        const Machine& machine = call_.machine;
        detail::record_history(machine, machine.deepest(jump.lane), static_cast<StateIndex>(jump.kept + 1));
    }

    STANCE_INLINE void run_hooks(Range hooks, StateIndex& deepest) const {
        for (std::uint32_t at = hooks.first; at != hooks.last; ++at) {
            const Callback& hook = tables_.links[at];
            deepest = hook.state;
            hook(context_, call_);
        }
    }

    STANCE_INLINE void exit(const Candidate& jump) const {
        StateIndex& deepest = call_.machine.deepest(jump.lane);
        run_hooks(jump.exits, deepest);
        deepest = jump.kept;
    }

    STANCE_INLINE void act(const Candidate& jump) const {
        for (std::uint32_t at = jump.actions.first; at != jump.actions.last; ++at) {
            call_.machine.chart->callbacks[at](context_, call_);
        }
    }

    /// Makes the target active and starts the timers, with no hooks.
    STANCE_INLINE void land(const Candidate& jump) const noexcept {
        Machine& machine = call_.machine;
        machine.deepest(jump.lane) = jump.target;
        if (jump.sets_entered) machine.entered = machine.now;
        for (std::uint32_t at = 0; at != jump.cells; ++at) {
            machine.cell(jump.first_cell + at) = (jump.clocks >> at & 1U) != 0 ? machine.now : 0;
        }
    }

    STANCE_INLINE void enter(const Candidate& jump) const {
        land(jump);
        StateIndex& deepest = call_.machine.deepest(jump.lane);
        const ScopeGuard arrive{[&] { deepest = jump.target; }};
        run_hooks(jump.entries, deepest);
    }

    CallState& call_;
    void* context_;
    const Shortcuts& tables_;
    std::uint32_t count_ = 0;
    const Candidate* jumps_[few_lanes];
};

}  // namespace stance::detail
