// A step that is read from a table, in the three phases that every step has.
#pragma once

#include <cstdint>

#include <stance/detail/base/scope_guard.hpp>
#include <stance/detail/machine/call_state.hpp>

namespace stance::detail {

class Jump {
public:
    STANCE_INLINE Jump(CallState& call, Machine& machine, const Candidate& jump) noexcept
        : call_{call}, machine_{machine}, jump_{jump} {
        STANCE_ASSERT(jump.verdict == Verdict::jump);
    }

    /// The whole step. As in the engine, it is finished without its hooks if one throws. Set `in_lane_0` if the jump is
    /// known to be in that lane.
    template <bool in_lane_0 = false>
    STANCE_INLINE void take(void* context) const {
        StateIndex& deepest = in_lane_0 ? machine_.leaf : lane();
        call_.passage = jump_.passage;
        if (jump_.has_prelude) leave(call_, jump_, context, deepest);
        enter(context, deepest);
    }

    [[nodiscard]] STANCE_INLINE StateIndex& lane() const noexcept { return machine_.deepest(jump_.lane); }

    STANCE_INLINE void record_history() const noexcept {
        if (jump_.records_history) [[unlikely]]
            machine_.chart->code.record_history(machine_, lane(), static_cast<StateIndex>(jump_.kept + 1));
    }

    STANCE_INLINE void exit(void* context, StateIndex& deepest) const {
        run_hooks(jump_.exits, context, deepest);
        deepest = jump_.kept;
    }

    STANCE_INLINE void act(void* context) const {
        for (const Callback& action : jump_.actions) action(context, call_);
    }

    STANCE_INLINE void enter(void* context, StateIndex& deepest) const {
        start_timers();
        const ScopeGuard arrive{[&deepest, &jump = jump_] { deepest = jump.target; }};
        run_hooks(jump_.entries, context, deepest);
    }

    /// Finishes the step with no more hooks.
    STANCE_COLD static void land(CallState& call, const Candidate& jump) noexcept {
        const Jump rest{call, call.machine, jump};
        rest.start_timers();
        rest.lane() = jump.target;
    }

private:
    /// All that comes before the entries.
    STANCE_NOINLINE static void leave(CallState& call, const Candidate& jump, void* context, StateIndex& deepest) {
        const Jump step{call, call.machine, jump};
        step.record_history();
        ScopeGuard finish{[&] { land(call, jump); }};
        step.exit(context, deepest);
        step.act(context);
        finish.dismiss();
    }

    STANCE_INLINE void run_hooks(Slice<const Callback> hooks, void* context, StateIndex& deepest) const {
        for (const Callback& hook : hooks) {
            deepest = hook.state;
            hook(context, call_);
        }
    }

    STANCE_INLINE void start_timers() const noexcept {
        const Ticks now = machine_.now;
        if (jump_.sets_entered) machine_.entered = now;
        if (jump_.cells == 0) return;
        Ticks* cell = &machine_.cell(jump_.first_cell);
        const Ticks* const end = cell + jump_.cells;
        for (std::uint32_t clocks = jump_.clocks; cell != end; clocks >>= 1U) *cell++ = (clocks & 1U) != 0 ? now : 0;
    }

    CallState& call_;
    Machine& machine_;
    const Candidate& jump_;
};

}  // namespace stance::detail
