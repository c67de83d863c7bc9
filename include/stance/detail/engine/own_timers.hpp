// The `at`s and `every`s that are due at one moment of an update.
#pragma once

#include <cstdint>

#include <stance/detail/engine/stays.hpp>

namespace stance::detail {

class OwnTimers {
public:
    STANCE_INLINE OwnTimers(CallState& call, void* context, Engine& engine) noexcept
        : call_{call},
          machine_{call.machine},
          chart_{*machine_.chart},
          context_{context},
          engine_{engine},
          scratch_{engine.scratch()} {}

    /// The earliest runs first, whose deadline is `first`. Those of a state that is entered meanwhile wait for the next
    /// moment.
    STANCE_INLINE void run_ats(Ticks first) {
        for (StateIndex leaf = machine_.leaf; leaf != 0; leaf = machine_.next_leaf(leaf)) {
            scratch_[chart_.states[leaf].lane].newest = no_state;
        }
        // Each sweep runs those whose deadline is `earliest`, and finds the next.
        for (Ticks earliest = first; earliest != clock_limit && engine_.live();) {
            Ticks next = clock_limit;
            const bool whole = sweep<TimerKind::at>([&](const Timer& timer) {
                const Reading reading = read_timer(machine_, timer);
                if (reading.alarm > machine_.now || machine_.flag(timer.flag)) return true;
                const StateNode& node = chart_.states[timer.state];
                if (node.depth >= scratch_[node.lane].newest) return true;
                if (reading.deadline() > earliest) {
                    next = earlier(next, reading.deadline());
                    return true;
                }
                ring_own_timer(call_, context_, timer, reading);
                return serve_queue();
            });
            if (whole) earliest = next;
        }
    }

    /// At the frame's end, each comes just before its own state's stays, and so after those of the states before that.
    /// @return whether any ran.
    STANCE_INLINE bool run_everys(Stays* stays) {
        bool has_rung = false;
        const auto ring = [&](const Timer& timer) {
            const Reading reading = read_timer(machine_, timer);
            if (reading.alarm > machine_.now || reading.start >= machine_.now ||
                (reading.delay == 0 && stays == nullptr))
                return true;
            if (stays != nullptr && !stays->run_before(timer.state)) return false;
            has_rung = true;
            ring_own_timer(call_, context_, timer, reading);
            return serve_queue();
        };
        while (engine_.live() && !sweep<TimerKind::every>(ring)) {
        }
        return has_rung;
    }

private:
    /// Runs `ring` for each of the active states' own timers of one kind, in document order, until it returns false.
    template <TimerKind kind, CallableWith<const Timer&> Ring>
    STANCE_INLINE bool sweep(Ring ring) {
        for (StateIndex leaf = machine_.leaf; leaf != 0; leaf = machine_.next_leaf(leaf)) {
            if (!sweep_down_to<kind>(chart_.states[leaf].timed_state, ring)) return false;
        }
        return true;
    }

    template <TimerKind kind, CallableWith<const Timer&> Ring>
    bool sweep_down_to(StateIndex state, Ring& ring) {
        if (state == 0) return true;
        const StateNode& node = chart_.states[state];
        const StateIndex above = chart_.states[node.parent_in_lane].timed_state;
        if (above != 0 && !sweep_down_to<kind>(above, ring)) return false;
        if (is_paused(chart_, scratch_, state)) return true;
        for (const Timer& timer : chart_.timers[node.own_timers]) {
            if (timer.kind == kind && !ring(timer)) return false;
        }
        return true;
    }

    /// Serves what a timer's action has queued. @return false if that has changed the states.
    STANCE_INLINE bool serve_queue() {
        machine_.next_deadline = 0;
        if (call_.queue.empty()) return true;
        const std::uint32_t steps = engine_.steps();
        engine_.drain();
        return engine_.steps() == steps && engine_.live();
    }

    CallState& call_;
    Machine& machine_;
    const ChartData& chart_;
    void* context_;
    Engine& engine_;
    LaneScratch* scratch_;
};

inline void run_ats(CallState& call, void* context, Engine& engine, Ticks first) {
    OwnTimers{call, context, engine}.run_ats(first);
}

inline bool run_everys(CallState& call, void* context, Engine& engine, Stays* stays) {
    return OwnTimers{call, context, engine}.run_everys(stays);
}

}  // namespace stance::detail
