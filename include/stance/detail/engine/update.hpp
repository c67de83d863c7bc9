// One update of one machine, an FSM or an agent of a crowd: its pauses, each moment of its frame, and its stays.
#pragma once

#include <cstdint>

#include <stance/detail/base/scope_guard.hpp>
#include <stance/detail/engine/engine.hpp>
#include <stance/detail/engine/stays.hpp>

namespace stance::detail {

/// Afterwards the machine's clock is at the frame's end, even if a callback throws, and its `next_deadline` is right or
/// 0.
class Update {
public:
    STANCE_INLINE Update(CallState& call, void* context, const Handover& progress)
        : call_{call},
          machine_{call.machine},
          chart_{*machine_.chart},
          context_{context},
          engine_{call, context},
          scratch_{engine_.scratch()},
          stretch_{progress.since, progress.end} {}

    STANCE_INLINE void run(const Handover& progress) {
        ScopeGuard cut_short{[this] { give_up(); }};
        machine_.next_deadline = 0;
        engine_.set_frame_end(stretch_.end);
        engine_.catch_up(progress);
        if (progress.stage == Stage::stays) {
            run_stays(progress.stayed);
        } else if (engine_.live() || progress.stage > Stage::frame) {
            play_frame(progress);
            if (engine_.live()) run_stays(0);
        }
        if (outlook_.due != 0) machine_.next_deadline = 0;
        cut_short.dismiss();
    }

private:
    STANCE_INLINE void play_frame(const Handover& progress) {
        std::uint32_t moments_left = chart_.max_steps;
        bool at_end = false;
        if (progress.stage <= Stage::frame) {
            begin_frame(progress);
        } else {
            at_end = machine_.now == stretch_.end;
            if (progress.drains) engine_.drain(progress.immediate);
            if (progress.stage == Stage::settling && engine_.is_unsettled()) engine_.drain();
            finish_moment(progress.stage, progress.asked);
            --moments_left;
        }
        for (; !at_end && engine_.live(); --moments_left) {
            look();
            at_end = outlook_.moment >= stretch_.end || moments_left == 0;
            advance(at_end ? stretch_.end : outlook_.moment);
            if (outlook_.has(Outlook::ats)) chart_.code.run_ats(call_, context_, engine_, outlook_.first_at);
            if (engine_.is_unsettled()) engine_.drain();
            finish_moment(Stage::transitions, {});
        }
        if (machine_.now != stretch_.end) advance(stretch_.end);
    }

    void begin_frame(const Handover& progress) {
        machine_.now = stretch_.since;
        stretch_.stirred = true;
        if (progress.stage != Stage::pauses || !chart_.uses(feature::pause)) return;
        has_pauses_ = chart_.code.read_pauses(call_, context_, scratch_, progress.held_pause);
        copy_pauses(machine_, scratch_, &LaneScratch::paused, &LaneScratch::paused_in_update);
    }

    /// A moment is its `at`s, then its transitions, and then its `every`s. Those of the frame's end go with the stays.
    STANCE_NOINLINE void finish_moment(Stage stage, Asked asked) {
        const bool at_end = machine_.now == stretch_.end;
        stretch_.stirred = stage == Stage::everys;
        look();
        if (stage != Stage::everys)
            take_transitions(stage == Stage::timers ? Poll::blockers : at_end ? Poll::all : Poll::rivals, asked);
        if (at_end) return;
        if (outlook_.has(Outlook::everys)) run_everys(nullptr);
        if (outlook_.moment <= machine_.now) machine_.next_deadline = 0;  // the outlook is of this moment
    }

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

    STANCE_NOINLINE void advance(Ticks moment) noexcept {
        STANCE_ASSERT(moment >= machine_.now && moment <= stretch_.end);
        if (has_pauses_) chart_.code.hold_paused(machine_, scratch_, moment - machine_.now);
        stretch_.since = machine_.now;
        machine_.now = moment;
    }

    /// Polls until each timer that has come due has had its turn. A step that is only timers' reactions has changed no
    /// state, so it does not count as the moment's first.
    void take_transitions(Poll poll, Asked asked) {
        for (; engine_.live(); asked = {}) {
            const bool quiet = !outlook_.has(Outlook::transitions);
            const bool narrow = poll != Poll::all || engine_.has_polled();
            const bool has_turns =
                narrow && (!quiet || poll == Poll::all) && note_turns(machine_, scratch_, stretch_.since);
            if (poll != Poll::all && !has_turns) break;
            const Engine::Polled polled = engine_.poll({polled_key, poll, narrow, quiet, stretch_.since}, asked);
            if (polled == Engine::Polled::nothing) break;
            if (polled == Engine::Polled::step) poll = Poll::blockers;
            look();
        }
        if (outlook_.has(Outlook::transitions)) spend_idle_timers();
    }

    /// An unguarded `any()` whose target is active when it comes due has had its one firing, which did nothing.
    STANCE_NOINLINE void spend_idle_timers() noexcept {
        for (StateIndex leaf = machine_.leaf; leaf != 0; leaf = machine_.next_leaf(leaf)) {
            for_each_timer(chart_, leaf, [&](const Timer& timer) {
                if (timer.kind == TimerKind::after && timer.flag != none) spend_if_idle(timer);
            });
        }
    }

    STANCE_COLD void spend_if_idle(const Timer& timer) noexcept {
        const TransitionNode& transition = chart_.transitions[timer.transition];
        const Reading reading = read_timer(machine_, timer);
        if (!is_pending(machine_, timer) || reading.alarm > machine_.now || reading.alarm <= reading.start) return;
        if (!machine_.yields(transition) || is_paused(chart_, scratch_, timer.state)) return;
        mark_fired(machine_, transition);
        machine_.next_deadline = 0;
    }

    STANCE_INLINE void run_everys(Stays* stays) {
        if (chart_.code.run_everys(call_, context_, engine_, stays)) stretch_.stirred = true;
    }

    /// Those up to `stayed` have had theirs.
    STANCE_INLINE void run_stays(StateIndex stayed) {
        Stays stays{call_, context_, engine_};
        stays.skip_to(stayed);
        if (!call_.queue.empty()) engine_.drain();
        look();
        if (outlook_.has(Outlook::everys)) run_everys(&stays);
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
