// One update of one machine, an FSM or an agent of a crowd: its pauses, each moment of its frame, and its stays.
#pragma once

#include <cstdint>

#include <stance/detail/base/scope_guard.hpp>
#include <stance/detail/engine/engine.hpp>
#include <stance/detail/engine/stays.hpp>

namespace stance::detail {

/// The machine's clock is at the frame's end before and after, even if a callback throws. Afterwards its
/// `next_deadline` is right, or 0.
class Update {
public:
    STANCE_INLINE Update(CallState& call, void* context, Ticks frame)
        : call_{call},
          machine_{call.machine},
          chart_{*machine_.chart},
          context_{context},
          engine_{call, context},
          scratch_{engine_.scratch()},
          stretch_{machine_.now - frame, machine_.now} {}

    /// All of it. A chain may have stopped at the guard of a pause, which is then `held_pause`.
    STANCE_INLINE void run(std::uint32_t held_pause) {
        if (!engine_.live()) return;
        machine_.now = stretch_.since;
        machine_.next_deadline = 0;
        stretch_.stirred = true;
        engine_.set_frame_end(stretch_.end);
        ScopeGuard cut_short{[this] { give_up(); }};
        if (chart_.uses(feature::pause) && read_pauses(call_, context_, scratch_, held_pause)) {
            copy_pauses(machine_, scratch_, &LaneScratch::paused, &LaneScratch::paused_in_update);
            has_pauses_ = true;
        }
        look();
        for (std::uint32_t left = chart_.max_steps;; --left) {
            const bool at_end = outlook_.moment >= stretch_.end || left == 0;
            advance(at_end ? stretch_.end : outlook_.moment);
            play(at_end);
            if (at_end || !engine_.live()) break;
            look();
        }
        if (machine_.now != stretch_.end) advance(stretch_.end);
        finish();
        cut_short.dismiss();
    }

    /// The rest of an update in which nothing was due, and whose chain has stopped at a transition that holds.
    STANCE_INLINE void resume(const Candidate& held) {
        ScopeGuard cut_short{[this] { give_up(); }};
        const bool immediate = chart_.transitions[held.transition].wait == Wait::immediate;
        if (immediate) {
            engine_.drain(&held);
            look();
        }
        take_transitions(true, immediate ? nullptr : &held);
        finish();
        cut_short.dismiss();
    }

    /// Likewise once a plain jump has been taken, and has queued something.
    STANCE_INLINE void resume_after(const Candidate& jump) {
        ScopeGuard cut_short{[this] { give_up(); }};
        engine_.note_first_jump(jump);
        engine_.drain();
        look();
        take_timers(Poll::blockers);
        finish();
        cut_short.dismiss();
    }

private:
    STANCE_COLD void give_up() noexcept {
        advance(stretch_.end);
        machine_.next_deadline = 0;
    }

    /// Brings the outlook up to date. Whatever may change it sets the machine's deadline to 0.
    STANCE_INLINE void look() noexcept {
        if (machine_.next_deadline == 0) look_anew();
    }

    STANCE_NOINLINE void look_anew() noexcept {
        outlook_ = survey(machine_, scratch_, stretch_);
        machine_.next_deadline = outlook_.deadline;
    }

    STANCE_INLINE void advance(Ticks moment) noexcept {
        STANCE_ASSERT(moment >= machine_.now && moment <= stretch_.end);
        if (has_pauses_) hold_paused(machine_, scratch_, moment - machine_.now);
        stretch_.since = machine_.now;
        machine_.now = moment;
    }

    /// One moment: `at`s, then transitions, then `every`s. Those of the frame's end are left to `finish`.
    STANCE_INLINE void play(bool at_end) {
        stretch_.stirred = false;
        if (outlook_.has(Outlook::ats)) run_ats();
        if (engine_.is_unsettled()) engine_.drain();
        look();
        take_transitions(at_end, nullptr);
        if (!at_end && outlook_.has(Outlook::everys)) run_everys(nullptr);
        if (!at_end && outlook_.moment <= machine_.now) machine_.next_deadline = 0;  // the outlook is of this moment
    }

    STANCE_INLINE void take_transitions(bool at_end, const Candidate* held) {
        if (!engine_.live()) return;
        if (!at_end) return take_timers(Poll::rivals);
        for (Engine::Polled polled = Engine::Polled::timers_reactions; polled != Engine::Polled::step; held = nullptr) {
            const bool narrow = engine_.has_polled();
            if (narrow) note_turns(machine_, scratch_, stretch_.since);
            polled = poll({polled_key, Poll::all, narrow, !outlook_.has(Outlook::transitions), stretch_.since}, held);
            if (polled == Engine::Polled::nothing || !engine_.live()) return spend_idle_timers();
        }
        take_timers(Poll::blockers);
    }

    /// Gives each timer that has come due its turn.
    STANCE_INLINE void take_timers(Poll rivals) {
        if (outlook_.has(Outlook::transitions)) take_due_timers(rivals);
    }

    STANCE_NOINLINE void take_due_timers(Poll rivals) {
        while (outlook_.has(Outlook::transitions) && engine_.live() && note_turns(machine_, scratch_, stretch_.since)) {
            const Engine::Polled polled = poll({polled_key, rivals, true, false, stretch_.since}, nullptr);
            if (polled == Engine::Polled::nothing) break;
            if (polled == Engine::Polled::step) rivals = Poll::blockers;
        }
        spend_idle_timers();
    }

    STANCE_INLINE Engine::Polled poll(const Occasion& occasion, const Candidate* held) {
        const Engine::Polled polled = engine_.poll(occasion, held);
        if (polled != Engine::Polled::nothing) look();
        return polled;
    }

    /// An unguarded `any()` whose target is active when it comes due has had its one firing, which did nothing.
    STANCE_INLINE void spend_idle_timers() noexcept {
        if (outlook_.has(Outlook::transitions)) [[unlikely]]
            spend_idle_timers_now();
    }

    STANCE_NOINLINE void spend_idle_timers_now() noexcept {
        for (StateIndex leaf = machine_.leaf; leaf != 0; leaf = machine_.next_leaf(leaf)) {
            for_each_timer(chart_, leaf, [&](const Timer& timer) {
                if (timer.kind != TimerKind::after || timer.flag == none || !is_pending(machine_, timer)) return;
                const TransitionNode& transition = chart_.transitions[timer.transition];
                const Reading reading = read_timer(machine_, timer);
                if (reading.alarm > machine_.now || reading.alarm <= reading.start) return;
                if (!machine_.yields(transition) || is_paused(chart_, scratch_, timer.state)) return;
                mark_fired(machine_, transition);
                machine_.next_deadline = 0;
            });
        }
    }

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

    /// The earliest first. Those of a state that is entered meanwhile wait for the next moment.
    STANCE_NOINLINE void run_ats() {
        for (StateIndex leaf = machine_.leaf; leaf != 0; leaf = machine_.next_leaf(leaf)) {
            scratch_[chart_.states[leaf].lane].newest = no_state;
        }
        // Each sweep runs those whose deadline is `earliest`, and finds the next.
        for (Ticks earliest = outlook_.first_at; earliest != clock_limit && engine_.live();) {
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
                machine_.set_flag(timer.flag, true);
                chart_.callbacks[timer.action](context_, call_);
                return serve_queue();
            });
            if (whole) earliest = next;
        }
    }

    /// At the frame's end, each comes just before its own state's stays, and so after those of the states before that.
    STANCE_NOINLINE void run_everys(Stays* stays) {
        const auto ring = [&](const Timer& timer) {
            const Reading reading = read_timer(machine_, timer);
            if (reading.alarm > machine_.now || reading.start >= machine_.now ||
                (reading.delay == 0 && stays == nullptr))
                return true;
            if (stays != nullptr && !stays->run_before(timer.state)) return false;
            machine_.cell(timer.start_cell) = next_start(timer, reading);
            stretch_.stirred = true;
            chart_.callbacks[timer.action](context_, call_);
            if (timer.computed != none) {
                call_.passage = {};
                chart_.callbacks[timer.computed](context_, call_);
            }
            return serve_queue();
        };
        while (engine_.live() && !sweep<TimerKind::every>(ring)) {
        }
    }

    /// When an `every` that runs now starts its next period. Periods that it has missed are dropped.
    [[nodiscard]] STANCE_INLINE Ticks next_start(const Timer& timer, const Reading& reading) const noexcept {
        const Ticks overdue = machine_.now - reading.deadline();
        const Ticks tolerance = slack_of(reading.delay);
        if (overdue <= tolerance || reading.delay <= tolerance || timer.computed != none) return machine_.now;
        return earlier(machine_.now, reading.deadline() + (overdue + tolerance) / reading.delay * reading.delay);
    }

    STANCE_INLINE void finish() {
        if (outlook_.due != 0) machine_.next_deadline = 0;
        if (!engine_.live()) return;
        if (outlook_.has(Outlook::everys)) return finish_with_everys();
        if (const StateIndex state = Stays{call_, context_, engine_, nullptr}.run_until_queued(no_state)) [[unlikely]]
            finish_stays(call_, context_, engine_, state);
    }

    STANCE_NOINLINE void finish_with_everys() {
        StayedStates stayed{chart_};
        Stays stays{call_, context_, engine_, &stayed};
        run_everys(&stays);
        stays.run_rest();
    }

    CallState& call_;
    Machine& machine_;
    const ChartData& chart_;
    void* context_;
    Engine engine_;
    LaneScratch* scratch_;
    Stretch stretch_;
    Outlook outlook_;
    bool has_pauses_ = false;
};

}  // namespace stance::detail
