// Steps and the queue: all that a call does apart from playing a frame. Each step is chosen and taken from the tables
// where they can tell, and otherwise by the Selector and a Step, which are right for every chart.
#pragma once

#include <cstdint>

#include <stance/detail/engine/choice.hpp>
#include <stance/detail/engine/handlers.hpp>
#include <stance/detail/engine/runaway.hpp>
#include <stance/detail/engine/select.hpp>
#include <stance/detail/engine/step.hpp>
#include <stance/detail/machine/go_tos.hpp>
#include <stance/detail/machine/visits.hpp>

namespace stance::detail {

/// Whether an active state has an `immediately()`, or could take a kept event.
template <bool one_lane>
STANCE_INLINE bool may_settle(const Machine& machine) noexcept {
    for (StateIndex leaf = machine.leaf; leaf != 0; leaf = one_lane ? StateIndex{0} : machine.next_leaf(leaf)) {
        const StateNode& node = machine.chart->states[leaf];
        if (node.settles || (node.hears_kept && keeps_any(machine))) return true;
    }
    return false;
}

/// Readies the scratch of a chart that has regions. If it has many lanes, only the active ones are reset here. A `Step`
/// resets each of the others when it enters it.
inline void reset_lanes(const Machine& machine, LaneScratch* scratch) noexcept {
    const ChartData& chart = *machine.chart;
    if (chart.lanes <= few_lanes) {
        for (std::uint32_t lane = 1; lane < chart.lanes; ++lane) scratch[lane].reset();
        return;
    }
    scratch[0].reset();
    for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf))
        scratch[chart.states[leaf].lane].reset();
}

/// It lasts for one outermost call of one machine.
class Engine {
public:
    STANCE_NOINLINE Engine(CallState& call, void* context)
        : call_{call},
          machine_{call.machine},
          chart_{*machine_.chart},
          context_{context},
          scratch_{chart_.lanes <= few_lanes ? near_scratch_ : machine_.part<LaneScratch>(chart_.storage.scratch)},
          choice_{call, context, scratch_} {
        near_scratch_[0].reset();
        if (chart_.lanes != 1) chart_.code.reset_lanes(machine_, scratch_);
        if (machine_.is(Machine::has_late_delays)) [[unlikely]] {
            changed_ = true;
            chart_.code.compute_late_delays(call, context);
        }
    }
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    STANCE_INLINE ~Engine() {
        call_.queue.set_depth(0);
        call_.event = nullptr;
    }

    [[nodiscard]] STANCE_INLINE LaneScratch* scratch() const noexcept { return scratch_; }
    /// How many steps it has taken.
    [[nodiscard]] STANCE_INLINE std::uint32_t steps() const noexcept { return steps_; }
    /// Whether it has changed the machine's states or timers, or the events that it keeps.
    [[nodiscard]] STANCE_INLINE bool changed() const noexcept { return changed_; }
    /// Whether a polled step has been taken inside the frame.
    [[nodiscard]] STANCE_INLINE bool has_polled() const noexcept { return has_polled_; }

    [[nodiscard]] STANCE_INLINE bool live() const noexcept {
        return !abandoned_ && machine_.leaf != 0 && !machine_.finished();
    }

    /// For the steps that are taken inside a frame.
    STANCE_INLINE void set_frame_end(Ticks end) noexcept { frame_end_ = end; }

    /// Carries out a request and all that follows from it. @return whether it caused a step, or ran an `on_event`.
    bool run(const Request& request) {
        call_.queue.set_depth(request.cause == Cause::start || request.cause == Cause::stop ? 0 : 1);
        return follow_request(serve(request));
    }

    /// Likewise for `call.event`, once the pauses have been read. Either a candidate has been found that `held`, or
    /// that is null and handlers have run.
    bool run_event(const Candidate* held, StateIndex paused) {
        set_depth_so_far(1);
        scratch_[0].paused = paused;
        return follow_request(offer(*call_.event, chart_.key_of(*call_.event), {held}, held == nullptr));
    }

    /// Takes note of what the tables have done of the call.
    void catch_up(const Handover& progress) noexcept {
        if (progress.paused != no_state) chart_.code.pause_all_lanes(machine_, scratch_, progress.paused);
        if (progress.jump == nullptr) return;
        trail_.add(landmark(progress.jump->transition));
        note_entries(*progress.jump);
        if (progress.stage != Stage::stays) set_depth_so_far(progress.steps);
    }

    /// Whether `drain` could find anything to do.
    [[nodiscard]] STANCE_NOINLINE bool is_unsettled() const noexcept {
        return !call_.queue.empty() || may_settle<false>(machine_);
    }

    /// Settles `immediately()` transitions and kept events, and empties the queue. A chain may have found the first
    /// `immediately()` that `held`.
    STANCE_NOINLINE void drain(const Candidate* held = nullptr) {
        const std::size_t limit = call_.queue.size() + most_waiting;
        settle(held);
        for (; !call_.queue.empty() && !abandoned_; call_.queue.pop()) {
            const Message& message = *call_.queue.front();
            call_.queue.set_depth(message.depth);
            if (message.request.cause == Cause::go_to) stop_watching(call_, message);
            if (call_.queue.size() > limit) {
                abandon(&Trail::report_width);
            } else if (message.depth - 1 > chart_.max_steps) {
                abandon(&Trail::report_depth);  // with no step, so a guard is feeding the queue
            } else if (serve(message.request)) {
                settle(nullptr);
            }
        }
        call_.queue.clear();
        call_.queue.set_depth(0);
        call_.event = nullptr;
        if (chart_.uses(feature::pause))
            copy_pauses(machine_, scratch_, &LaneScratch::paused_in_update, &LaneScratch::paused);
    }

    /// What came of a poll.
    enum class Polled : std::uint8_t { nothing, timers_reactions, step };

    /// Takes one step of polled transitions, if any holds, and all that follows from it.
    STANCE_NOINLINE Polled poll(const Occasion& occasion, Asked asked) {
        call_.queue.set_depth(1);
        const std::uint32_t count = select(occasion, asked);
        Polled outcome = Polled::nothing;
        if (count != 0) {
            const bool moves = by_jumps_ && (*choice_.jumps().first)->entry_depth != no_state;
            outcome = moves || !sort_out_poll(occasion, count) ? Polled::step : Polled::timers_reactions;
            step(count, Cause::polled);
        }
        if (count != 0 ? is_unsettled() : !call_.queue.empty()) drain();
        call_.queue.set_depth(0);
        return outcome;
    }

    /// Chooses the step of the oldest kept event that has one, and uses that event up. @return as for `select`.
    static std::uint32_t take_kept(Engine& engine) {
        std::uint32_t count = 0;
        const KeptEvent* const taken = offer_kept(engine.call_, [&](const Occasion& each_occasion) {
            if (has_open_window(engine.machine_, engine.scratch_, each_occasion.key))
                count = engine.select(each_occasion);
            return count != 0;
        });
        if (taken != nullptr) forget_event(engine.machine_, *taken);
        engine.changed_ = engine.changed_ || taken != nullptr;
        return count;
    }

private:
    bool follow_request(bool stepped) {
        if (stepped ? is_unsettled() : !call_.queue.empty()) drain();
        return stepped;
    }

    /// The tables keep no count of depth, so what they have queued gets its own here.
    STANCE_INLINE void set_depth_so_far(std::uint32_t depth) noexcept {
        call_.queue.set_depth(depth);
        for (Message* message = call_.queue.front(); message != nullptr; message = message->next)
            message->depth = depth + 1;
    }

    STANCE_INLINE void note_entries(const Candidate& jump) noexcept {
        LaneScratch& lane = scratch_[jump.lane];
        lane.note_entry(jump.entry_depth);
        if (lane.paused >= jump.entry_depth) lane.paused = no_state;
        if (lane.paused_in_update >= jump.entry_depth) lane.paused_in_update = no_state;
    }

    [[nodiscard]] STANCE_INLINE bool any_leaf(bool StateNode::*trait) const noexcept {
        StateIndex leaf = machine_.leaf;
        while (leaf != 0 && !(chart_.states[leaf].*trait)) leaf = machine_.next_leaf(leaf);
        return leaf != 0;
    }

    STANCE_COLD void abandon(void (Trail::*report_runaway)(const CallState&) const) {
        abandoned_ = true;
        if (trail_.empty()) trail_.add(machine_.leaf);
        (trail_.*report_runaway)(call_);
    }

    /// Chooses a step, which `step` then takes. @return how many moves it has.
    STANCE_NOINLINE std::uint32_t select(const Occasion& occasion, Asked asked = {}) {
        // A jump shows an observer nothing, and starts its states at the present moment.
        by_jumps_ = choice_.ask(occasion, asked, !machine_.is(Machine::observed) && !has_late_states_);
        if (by_jumps_) return static_cast<std::uint32_t>(choice_.jumps().size());
        return select_moves(call_, context_, scratch_, occasion, &choice_.answers());
    }

    [[nodiscard]] STANCE_INLINE std::uint32_t chosen(std::uint32_t at) const noexcept {
        return by_jumps_ ? choice_.jumps().first[at]->transition : scratch_[at].move.transition;
    }

    /// Marks the moves of a poll that are taken inside the frame, though not as timers.
    /// @return whether all are the reactions of timers that have their turn.
    STANCE_INLINE bool sort_out_poll(const Occasion& occasion, std::uint32_t count) noexcept {
        bool timers_reactions = true;
        for (std::uint32_t at = 0; at < count; ++at) {
            const TransitionNode& transition = chart_.transitions[chosen(at)];
            const bool timer = !occasion.quiet && comes_due(machine_, scratch_, occasion.since, transition);
            timers_reactions = timers_reactions && timer && transition.targets.empty();
            if (!timer && occasion.poll == Poll::rivals) scratch_[at].move.polled = has_polled_ = true;
        }
        return timers_reactions;
    }

    STANCE_NOINLINE bool step(std::uint32_t count, Cause cause, StateIndex target = 0) {
        ++steps_;
        if (cause != Cause::start && cause != Cause::stop) {
            trail_.add(cause == Cause::go_to ? target : landmark(chosen(0)));
            if (call_.queue.depth() > chart_.max_steps) [[unlikely]] {
                abandon(&Trail::report_depth);
                return false;
            }
        }
        if (!call_.queue.empty() && call_.queue.askers() != nullptr) [[unlikely]]
            drop_stale_go_tos(count);
        if (!by_jumps_) {
            take_moves(count, cause, target);
            return true;
        }
        for (const Candidate* const jump : choice_.jumps()) {
            if (jump->entry_depth != no_state) note_entries(*jump);
            if (jump->entry_depth != no_state || jump->marks_timers) note_change();
            if (jump->marks_timers) mark_fired(machine_, chart_.transitions[jump->transition]);
        }
        choice_.take();
        return true;
    }

    STANCE_INLINE void drop_stale_go_tos(std::uint32_t count) noexcept {
        for (std::uint32_t at = 0; at < count; ++at) {
            const Move move = by_jumps_ ? move_of(machine_, chosen(at)) : scratch_[at].move;
            drop_go_tos_from(call_, move.first, move.last);
        }
    }

    STANCE_NOINLINE void take_moves(std::uint32_t count, Cause cause, StateIndex target) {
        note_change();
        for (std::uint32_t at = 0; at < count && machine_.now < frame_end_; ++at) {
            has_late_states_ = has_late_states_ || starts_late(chart_, scratch_[at].move);
        }
        Step{call_, context_, scratch_, cause, target, frame_end_}.run(count);
    }

    STANCE_INLINE void note_change() noexcept {
        changed_ = true;
        machine_.next_deadline = 0;
    }

    /// The state by which a step is known in a message.
    [[nodiscard]] STANCE_INLINE StateIndex landmark(std::uint32_t index) const noexcept {
        const TransitionNode& transition = chart_.transitions[index];
        return transition.targets.empty() ? transition.source : chart_.targets[transition.targets.first];
    }

    void settle(const Candidate* held) {
        for (; live(); held = nullptr) {
            Cause cause = Cause::immediate;
            std::uint32_t count = any_leaf(&StateNode::settles) ? select({immediate_key}, {held}) : 0;
            if (count == 0 && chart_.uses(feature::kept_events) && any_leaf(&StateNode::hears_kept)) {
                cause = Cause::event;
                count = chart_.code.take_kept(*this);
            }
            if (count == 0) return;
            call_.queue.set_depth(call_.queue.depth() + 1);
            step(count, cause);
        }
    }

    /// What comes before any request. @return whether the machine is running.
    STANCE_INLINE bool begin_request(Cause cause) {
        if (machine_.is(Machine::halted)) return false;
        if (chart_.root_timed && machine_.finished()) stand_still();
        const bool reads_pauses = cause == Cause::event || cause == Cause::trigger || cause == Cause::go_to;
        if (chart_.uses(feature::pause) && reads_pauses) chart_.code.read_pauses(call_, context_, scratch_, none);
        return true;
    }

    /// Takes the one step that a request asks for, if it can. @return whether it did, or ran an `on_event`.
    STANCE_NOINLINE bool serve(const Request& request) {
        call_.event = request.cause == Cause::event ? &request.event : nullptr;
        const bool is_dropped = request.cause == Cause::go_to && request.subject == 0;
        if (is_dropped || !begin_request(request.cause)) return false;
        if (request.cause == Cause::event) {
            const std::uint32_t key = chart_.key_of(request.event);
            const bool handled = chart_.uses(feature::handlers) && chart_.code.run_handlers(call_, context_, scratch_);
            return offer(request.event, key, {}, handled);
        }
        const auto state = static_cast<StateIndex>(request.subject);
        std::uint32_t count = 1;
        by_jumps_ = false;
        switch (request.cause) {
        case Cause::completion:
            count = state == 0 ? 0 : chart_.code.select_completion(call_, context_, scratch_, state);
            break;
        case Cause::trigger: count = is_stale(call_, request) ? 0 : select_triggered(request.subject); break;
        case Cause::go_to: scratch_[0].move = move_to(state); break;
        default: scratch_[0].move = {none, 1, chart_.states[0].end}; break;
        }
        return count != 0 && step(count, request.cause, state);
    }

    /// Takes back the time that has passed since the machine finished. Only the root's time could show it.
    STANCE_COLD void stand_still() noexcept {
        note_change();
        machine_.now = machine_.present();
        // If a patch has made the state final, its timers and the root's may have started since it was entered.
        for (const StateIndex state : {StateIndex{0}, machine_.leaf}) {
            const StateNode& node = chart_.states[state];
            for (std::uint32_t at = 0; at != node.clock_cells && machine_.is(Machine::has_storage); ++at) {
                machine_.cell(node.first_cell + at) = earlier(machine_.cell(node.first_cell + at), machine_.now);
            }
        }
    }

    STANCE_NOINLINE bool offer(const Event& event, std::uint32_t key, Asked asked, bool handled) {
        const std::uint32_t count = key == unheard_key || machine_.finished() ? 0 : select({key}, asked);
        if (chart_.uses(feature::kept_events) && note_offer(machine_, event, count != 0)) changed_ = true;
        if (count == 0 && !handled && machine_.is(Machine::observed)) show_dropped(machine_, event);
        return count == 0 ? handled : step(count, Cause::event);
    }

    STANCE_INLINE std::uint32_t select_triggered(std::uint32_t index) {
        const TransitionNode& transition = chart_.transitions[index];
        if (!machine_.is_active(transition.source) || machine_.yields(transition)) return 0;
        if (is_paused(chart_, scratch_, transition.source) || !may_fire(call_, context_, index)) return 0;
        scratch_[0].move = move_of(machine_, index);
        return 1;
    }

    /// The least that must exit for `target` to be entered.
    [[nodiscard]] STANCE_INLINE Move move_to(StateIndex target) const noexcept {
        const StateNode& node = chart_.states[target];
        StateIndex above = node.parent;
        while (!machine_.is_active(above)) above = chart_.states[above].parent;
        if (chart_.states[above].kind == Kind::parallel && !is_history(node.kind)) return {none, target, node.end};
        return {none, static_cast<StateIndex>(above + 1), chart_.states[above].end};
    }

    CallState& call_;
    Machine& machine_;
    const ChartData& chart_;
    void* context_;
    LaneScratch* scratch_;
    Choice choice_;
    Ticks frame_end_ = -clock_limit;
    std::uint32_t steps_ = 0;
    bool abandoned_ = false;  // the call has run away
    bool changed_ = false;
    bool has_polled_ = false;
    bool has_late_states_ = false;  // some may be waiting to start at the frame's end
    bool by_jumps_;                 // the step that was last chosen is in `choice_`, and not in the scratch
    Trail trail_;
    LaneScratch near_scratch_[few_lanes];
};

}  // namespace stance::detail
