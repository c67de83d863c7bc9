// Runs one call to completion: steps, the queue, and the phases of an update. This is the general path, which is right
// for every chart. A shortcut may do the first part of a call, and hand the rest over.
#pragma once

#include <cstdint>

#include <stance/detail/engine/runaway.hpp>
#include <stance/detail/engine/select.hpp>
#include <stance/detail/engine/step.hpp>

namespace stance::detail {

/// Runs an `every` once for each period that has passed.
inline void catch_up(const Repeat& repeat, void* context, CallState& call) {
    const Machine& machine = call.machine;
    Ticks& last_due = machine.cell(repeat.cell);
    const Ticks behind = machine.now + slack - last_due;
    if (behind < repeat.period) return;
    const Ticks periods = behind / repeat.period;
    last_due += periods * repeat.period;
    for (Ticks runs = earlier(periods, machine.chart->max_steps); runs != 0; --runs) repeat.action(context, call);
}

class Engine {
public:
    /// `found` is for the first selection: see `Selector::select`.
    Engine(CallState& call, void* context, std::uint32_t found) noexcept
        : call_{call},
          machine_{call.machine},
          chart_{*machine_.chart},
          context_{context},
          scratch_{chart_.lanes <= few_lanes ? near_scratch_ : machine_.part<LaneScratch>(chart_.storage.scratch)},
          found_{found} {
        for (LaneScratch& lane : near_scratch_) lane.goal = 0;
        for (StateIndex leaf = machine_.leaf; leaf != 0; leaf = machine_.next_leaf(leaf)) {
            LaneScratch& lane = scratch_[chart_.states[leaf].lane];
            lane.fresh = lane.paused = lane.paused_in_update = no_state;
        }
    }
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;
    ~Engine() { call_.queue.set_depth(0); }

    /// Carries out a request and all that follows from it. @return whether it caused a step.
    bool run(const Request& request) {
        call_.queue.set_depth(request.cause == Cause::start || request.cause == Cause::stop ? 0 : 1);
        const bool stepped = serve(request);
        if ((stepped && may_settle()) || !call_.queue.empty()) drain();
        return stepped;
    }

    /// An update, once time has advanced.
    STANCE_NOINLINE void update() {
        if (chart_.uses(feature::pause) && live()) chart_.feature_code.pause_for_update(call_, context_, scratch_);
        if (chart_.uses(feature::moments) && live()) chart_.feature_code.run_moments(call_, context_, scratch_);
        const bool past_settling = found_ != none && chart_.transitions[found_].wait != Wait::immediate;
        if (!past_settling && (may_settle() || !call_.queue.empty())) drain();
        if (live()) {
            call_.queue.set_depth(1);
            const std::uint32_t count = select(polled_key);
            if ((count != 0 && step(count, Cause::polled)) || !call_.queue.empty()) drain();
        }
        run_stays();
    }

    /// Settles `immediately()` transitions and kept events, and empties the queue.
    STANCE_NOINLINE void drain() {
        const std::size_t limit = call_.queue.size() + most_waiting;
        settle();
        for (; !call_.queue.empty() && !abandoned_; call_.queue.pop()) {
            const Message& message = *call_.queue.front();
            call_.queue.set_depth(message.depth);
            if (call_.queue.size() > limit) {
                abandon(&Trail::report_width);
            } else if (message.depth - 1 > chart_.max_steps) {
                abandon(&Trail::report_depth);  // with no step, so a guard is feeding the queue
            } else if (serve(message.request)) {
                settle();
            }
        }
        call_.queue.clear();
        call_.queue.set_depth(0);
        call_.event = nullptr;
        if (chart_.uses(feature::pause)) restore_pauses(machine_, scratch_);
    }

    /// The last phase of an update.
    STANCE_NOINLINE void run_stays() {
        call_.queue.set_depth(0);
        for (StateIndex leaf = machine_.leaf; leaf != 0 && live();) {
            leaf = stay_down_to(leaf) ? machine_.next_leaf(leaf) : machine_.leaf;
        }
    }

    // What a shortcut has done of the call so far.

    /// It has taken the call's first step, of which this transition was a part.
    void note_step(std::uint32_t transition) noexcept {
        trail_.add(landmark(transition));
        call_.queue.set_depth(1);
        for (Message* message = call_.queue.front(); message != nullptr; message = message->next) message->depth = 2;
    }

    /// It has entered all that is active in a lane below `kept`.
    void note_entries(StateIndex lane, StateIndex kept) noexcept {
        scratch_[lane].fresh = static_cast<StateIndex>(chart_.states[kept].depth + 1);
    }

    /// It has run the stays of the active states up to and including `state`.
    void note_stays(StateIndex state) {
        for (StateIndex leaf = machine_.leaf; leaf != 0 && chart_.stay_on_entry; leaf = machine_.next_leaf(leaf)) {
            for (StateIndex above = leaf; above != 0; above = chart_.states[above].stay_above) {
                if (above <= state) note_stayed(above);
            }
        }
        last_stayed_ = state;
    }

private:
    [[nodiscard]] bool live() const noexcept {
        return !abandoned_ && !machine_.is(Machine::halted) && !machine_.finished();
    }

    /// Whether the chart has anything that `settle` could take.
    [[nodiscard]] bool may_settle() const noexcept { return chart_.settles || chart_.uses(feature::kept_events); }

    STANCE_COLD void abandon(void (Trail::*report_runaway)(const CallState&) const) {
        abandoned_ = true;
        if (trail_.empty()) trail_.add(machine_.leaf);
        (trail_.*report_runaway)(call_);
    }

    STANCE_INLINE std::uint32_t select(std::uint32_t key) {
        const std::uint32_t found = found_;
        found_ = none;
        return select_moves(call_, context_, scratch_, key, found);
    }

    STANCE_NOINLINE bool step(std::uint32_t count, Cause cause, StateIndex target = 0) {
        ++steps_;
        if (cause != Cause::start && cause != Cause::stop) {
            trail_.add(cause == Cause::go_to ? target : landmark(scratch_[0].move.transition));
            if (call_.queue.depth() > chart_.max_steps) abandon(&Trail::report_depth);
        }
        if (!abandoned_) Step{call_, context_, scratch_, cause, target}.run(count);
        return !abandoned_;
    }

    /// The state by which a step is known in a message.
    [[nodiscard]] StateIndex landmark(std::uint32_t index) const noexcept {
        const TransitionNode& transition = chart_.transitions[index];
        return transition.targets.empty() ? transition.source : chart_.targets[transition.targets.first];
    }

    STANCE_NOINLINE void settle() {
        do {
            take_immediates();
        } while (chart_.uses(feature::kept_events) && live() && take_kept_event());
    }

    bool take_kept_event() {
        const std::uint32_t count = chart_.feature_code.take_kept(call_, context_, scratch_);
        if (count == 0) return false;
        call_.queue.set_depth(call_.queue.depth() + 1);
        return step(count, Cause::event);
    }

    void take_immediates() {
        for (StateIndex leaf = machine_.leaf; leaf != 0 && chart_.settles && live();) {
            if (!chart_.states[leaf].settles) {
                leaf = machine_.next_leaf(leaf);
                continue;
            }
            const std::uint32_t count = select(immediate_key);
            if (count == 0) return;
            call_.queue.set_depth(call_.queue.depth() + 1);
            step(count, Cause::immediate);
            leaf = machine_.leaf;
        }
    }

    /// Takes the one step that a request asks for, if it can. @return whether it did.
    STANCE_NOINLINE bool serve(const Request& request) {
        call_.event = request.cause == Cause::event ? &request.event : nullptr;
        if (machine_.is(Machine::halted)) return false;
        if (chart_.root_timed && machine_.finished()) stand_still();
        if (chart_.uses(feature::pause) && reads_pauses(request.cause)) {
            chart_.feature_code.read_pauses(call_, context_, scratch_);
        }
        const auto state = static_cast<StateIndex>(request.subject);
        std::uint32_t count = 1;
        switch (request.cause) {
        case Cause::event: count = select_event(request.event); break;
        case Cause::completion:
            count = state == 0 ? 0 : Selector{call_, context_, scratch_, done_key}.select_completion(state);
            break;
        case Cause::trigger: count = select_triggered(request.subject); break;
        case Cause::go_to: scratch_[0].move = move_to(state); break;
        default: scratch_[0].move = {none, 1, chart_.states[0].end}; break;
        }
        return count != 0 && step(count, request.cause, state);
    }

    static constexpr bool reads_pauses(Cause cause) noexcept {
        return cause == Cause::event || cause == Cause::trigger || cause == Cause::go_to;
    }

    /// Takes back the time that has passed since the machine finished. Only the root's time could show it.
    STANCE_COLD void stand_still() noexcept {
        machine_.now = machine_.entered;
        const StateNode& node = chart_.states[machine_.leaf];
        for (std::uint32_t at = 0; at != node.clock_cells; ++at) machine_.cell(node.first_cell + at) = machine_.now;
    }

    STANCE_INLINE std::uint32_t select_event(const Event& event) {
        const std::uint32_t key = chart_.key_of(event);
        const std::uint32_t count = key == unheard_key || machine_.finished() ? 0 : select(key);
        if (chart_.uses(feature::kept_events) && !machine_.finished()) {
            chart_.feature_code.note_offer(machine_, key, count != 0);
        }
        if (count == 0 && machine_.is(Machine::observed)) {
            machine_.observer->see(machine_, {TraceEvent::What::dropped, Cause::event, 0, none, &event});
        }
        return count;
    }

    STANCE_NOINLINE std::uint32_t select_triggered(std::uint32_t index) {
        const TransitionNode& transition = chart_.transitions[index];
        if (!machine_.is_active(transition.source) || machine_.yields(transition)) return 0;
        if (is_paused(chart_, scratch_, transition.source) || !may_fire(call_, context_, index)) return 0;
        scratch_[0].move = move_of(machine_, index);
        return 1;
    }

    /// The least that must exit for `target` to be entered.
    [[nodiscard]] STANCE_NOINLINE Move move_to(StateIndex target) const noexcept {
        const StateNode& node = chart_.states[target];
        StateIndex above = node.parent;
        while (!machine_.is_active(above)) above = chart_.states[above].parent;
        if (chart_.states[above].kind == Kind::parallel && !is_history(node.kind)) return {none, target, node.end};
        return {none, static_cast<StateIndex>(above + 1), chart_.states[above].end};
    }

    /// Gives each state of a lane, from its top down to `state`, the stay that it is due.
    /// @return false if one caused a step, after which other states may be active.
    STANCE_NOINLINE bool stay_down_to(StateIndex state) {
        const StateNode& node = chart_.states[state];
        if (node.stay_above != 0 && !stay_down_to(node.stay_above)) return false;
        if (!node.has_stay() || !is_due_a_stay(state) || is_paused(chart_, scratch_, state)) return true;
        if (chart_.stay_on_entry) note_stayed(state);
        last_stayed_ = state;
        for (const Repeat& repeat : chart_.repeats[node.every]) catch_up(repeat, context_, call_);
        run_all(chart_, node.stay, context_, call_);
        if (call_.queue.empty()) return true;
        const std::uint64_t steps = steps_;
        drain();
        return steps_ == steps && !abandoned_;
    }

    [[nodiscard]] bool is_due_a_stay(StateIndex state) const noexcept {
        const StateNode& node = chart_.states[state];
        if (!chart_.stay_on_entry) return state > last_stayed_ && node.depth < scratch_[node.lane].fresh;
        if (state > furthest_stayed_) return true;
        for (const StateIndex stayed : Slice<const StateIndex>{stayed_, stayed_ + stayed_count_}) {
            if (stayed == state) return false;
        }
        return more_stayed_.empty() || !more_stayed_[state];
    }

    void note_stayed(StateIndex state) {
        if (state > furthest_stayed_) furthest_stayed_ = state;
        if (stayed_count_ < stayed_size) {
            stayed_[stayed_count_++] = state;
            return;
        }
        if (more_stayed_.empty()) more_stayed_.add(false, chart_.states.size());
        more_stayed_[state] = true;
    }

    static constexpr std::uint32_t stayed_size = 128;

    CallState& call_;
    Machine& machine_;
    const ChartData& chart_;
    void* context_;
    LaneScratch near_scratch_[few_lanes];
    LaneScratch* scratch_;
    std::uint32_t found_;
    std::uint64_t steps_ = 0;
    bool abandoned_ = false;  // the call has run away
    Trail trail_;
    StateIndex last_stayed_ = 0;
    // With stay_on_entry(), document order cannot tell which states have had their stay, so they are listed.
    StateIndex furthest_stayed_ = 0;
    std::uint32_t stayed_count_ = 0;
    StateIndex stayed_[stayed_size];
    Array<bool> more_stayed_;  // for each state, once the list is full
};

}  // namespace stance::detail
