// Runs one call to completion: steps, the queue, and the phases of an update.
#pragma once

#include <cstdint>

#include <stance/detail/engine/deadlines.hpp>
#include <stance/detail/engine/runaway.hpp>
#include <stance/detail/engine/select.hpp>
#include <stance/detail/engine/step.hpp>
#include <stance/detail/machine/call_state.hpp>

namespace stance::detail {

class Engine {
public:
    Engine(CallState& call, void* context) noexcept
        : call_{call},
          machine_{call.machine},
          chart_{*machine_.chart},
          context_{context},
          scratch_{chart_.lanes == 1 ? &only_lane_ : machine_.part<LaneScratch>(chart_.storage.scratch)} {
        for (StateIndex leaf = machine_.leaf; leaf != 0; leaf = machine_.next_leaf(leaf)) {
            scratch_[chart_.states[leaf].lane].fresh = no_state;
        }
    }

    /// Carries out a request and all that follows from it. @return whether it caused a step.
    STANCE_NOINLINE bool run(const Request& request) {
        const bool stepped = serve(request);
        if (stepped || !call_.queue.empty()) drain();
        return stepped;
    }

    /// Takes a transition that is known to hold, and all that follows from it.
    STANCE_NOINLINE void take(std::uint32_t transition, Cause cause) {
        scratch_[0].move = move_of(machine_, transition);
        step(1, cause);
        drain();
    }

    /// Does all that follows from a hop that has just been made.
    void follow_hop(std::uint32_t transition) {
        scratch_[0].fresh = static_cast<StateIndex>(chart_.states[chart_.transitions[transition].domain].depth + 1);
        counter_.admit(chart_, landmark(transition));
        drain();
    }

    /// Settles `immediately()` transitions and empties the queue.
    STANCE_NOINLINE void drain() {
        settle();
        std::uint32_t batch = none;
        while (!call_.queue.empty() && !abandoned_) {
            // All that one step or stay queued is one link of the chain, however many steps it causes.
            const Message& message = *call_.queue.front();
            const Message* const last = call_.queue.back();
            prepaid_ = message.batch == batch;
            call_.queue.close_batch();
            if (serve(message.request)) {
                batch = message.batch;
                settle();
            } else if (!abandoned_ && call_.queue.back() != last) {
                abandoned_ = !counter_.admit(chart_, machine_.leaf);  // a guard is feeding the queue
            }
            prepaid_ = false;
            call_.queue.pop();
        }
        call_.queue.clear();
        call_.event = nullptr;
        counter_.reset();
    }

    /// An update, once time has advanced, from the given stage on. `found` is for the Selector.
    STANCE_NOINLINE void update(Stage from, std::uint32_t found = none) {
        if (from == Stage::immediate) drain();
        if (from <= Stage::polled && live()) {
            const std::uint32_t count = select(polled_key, found);
            if ((count != 0 && step(count, Cause::polled)) || !call_.queue.empty()) drain();
        }
        for (bool again = true; again && live(); revisiting_ = true) {
            again = false;
            for (StateIndex leaf = machine_.leaf; leaf != 0 && !again; leaf = machine_.next_leaf(leaf)) {
                again = !stay_down_to(leaf);
            }
        }
    }

    /// The rest of an update whose plan has run the stays up to and including `link`.
    STANCE_NOINLINE void update_after_stay(const Callback* link) {
        const StateIndex state = link->state;
        while (!link->ends_plan && link[1].state == state) (*++link)(context_, call_);
        for (StateIndex leaf = machine_.leaf; leaf != 0; leaf = machine_.next_leaf(leaf)) {
            for (StateIndex above = leaf; above != 0; above = chart_.states[above].stay_above) {
                if (above <= state) note_stayed(above);
            }
        }
        last_stayed_ = state;
        revisiting_ = true;
        drain();
        update(Stage::stay);
    }

private:
    [[nodiscard]] bool live() const noexcept {
        return !abandoned_ && !machine_.is(Machine::halted) && !machine_.finished();
    }

    STANCE_NOINLINE std::uint32_t select(std::uint32_t key, std::uint32_t found = none) {
        return Selector{call_, context_, scratch_, key}.select(found);
    }

    STANCE_NOINLINE bool step(std::uint32_t count, Cause cause, StateIndex target = 0) {
        if (!std::exchange(prepaid_, false) && cause != Cause::start && cause != Cause::stop) {
            abandoned_ =
                !counter_.admit(chart_, cause == Cause::go_to ? target : landmark(scratch_[0].move.transition));
            if (abandoned_) return false;
        }
        call_.queue.close_batch();
        Step{call_, context_, scratch_, cause, target}.run(count);
        return true;
    }

    /// The state by which a step is known in a message.
    [[nodiscard]] StateIndex landmark(std::uint32_t index) const noexcept {
        const TransitionNode& transition = chart_.transitions[index];
        return transition.targets.empty() ? transition.source : chart_.targets[transition.targets.first];
    }

    STANCE_NOINLINE void settle() {
        for (StateIndex leaf = machine_.leaf; leaf != 0 && live();) {
            if (!chart_.plans[leaf].settles) {
                leaf = machine_.next_leaf(leaf);
                continue;
            }
            const std::uint32_t count = select(immediate_key);
            if (count == 0 || !step(count, Cause::immediate)) return;
            leaf = machine_.leaf;
        }
    }

    /// Takes the one step that a request asks for, if it can. @return whether it did.
    STANCE_NOINLINE bool serve(const Request& request) {
        call_.event = request.cause == Cause::event ? &request.event : nullptr;
        if (machine_.is(Machine::halted)) return false;
        // Time stands still once finished. Only the root's time can show it, and without that a crowd shares one clock.
        if (chart_.root_timed && machine_.finished()) machine_.now = machine_.entered;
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

    std::uint32_t select_event(const Event& event) {
        const std::uint32_t key = chart_.key_of(event.type, event.value, event.names->is_enum);
        const std::uint32_t count = key == unheard_key || machine_.finished() ? 0 : select(key);
        if (count == 0 && machine_.sink != nullptr) {
            machine_.sink->see(machine_, {TraceEvent::What::dropped, Cause::event, 0, none, &event});
        }
        return count;
    }

    std::uint32_t select_triggered(std::uint32_t index) {
        const TransitionNode& transition = chart_.transitions[index];
        if (!machine_.is_active(transition.source) || machine_.yields(transition)) return 0;
        if (!holds(call_, context_, index)) return 0;
        scratch_[0].move = move_of(machine_, index);
        return 1;
    }

    /// The least that must exit for `target` to be entered.
    [[nodiscard]] Move move_to(StateIndex target) const noexcept {
        const StateNode& node = chart_.states[target];
        StateIndex above = node.parent;
        while (!machine_.is_active(above)) above = chart_.states[above].parent;
        if (chart_.states[above].kind == Kind::parallel && !is_history(node.kind)) return {none, target, node.end};
        return {none, static_cast<StateIndex>(above + 1), chart_.states[above].end};
    }

    /// Gives each state of a lane, from its top down to `state`, the stay that it is due.
    /// @return false if one queued something, after which other states may be active.
    STANCE_NOINLINE bool stay_down_to(StateIndex state) {
        const StateNode& node = chart_.states[state];
        if (node.stay_above != 0 && !stay_down_to(node.stay_above)) return false;
        if (!node.has_stay() || !is_due_a_stay(state)) return true;
        note_stayed(state);
        last_stayed_ = state;
        call_.queue.close_batch();
        for (const Repeat& repeat : chart_.repeats[node.every]) catch_up(repeat);
        run_all(chart_, node.stay, context_, call_);
        if (call_.queue.empty()) return true;
        drain();
        return false;
    }

    [[nodiscard]] bool is_due_a_stay(StateIndex state) const noexcept {
        const StateNode& node = chart_.states[state];
        if (!chart_.stay_on_entry) return state > last_stayed_ && node.depth < scratch_[node.lane].fresh;
        for (std::uint32_t at = 0; revisiting_ && at < stayed_count_; ++at) {
            if ((at < stayed_size ? stayed_[at] : more_stayed_[at - stayed_size]) == state) return false;
        }
        return true;
    }

    void note_stayed(StateIndex state) {
        if (!chart_.stay_on_entry) return;
        if (stayed_count_ < stayed_size) {
            stayed_[stayed_count_] = state;
        } else {
            more_stayed_.add(state);
        }
        ++stayed_count_;
    }

    void catch_up(const Repeat& repeat) {
        Ticks& last_due = machine_.cell(repeat.cell);
        const Ticks behind = machine_.now + slack - last_due;
        if (behind < repeat.period) return;
        const Ticks periods = behind / repeat.period;
        last_due += periods * repeat.period;
        for (Ticks runs = earlier(periods, chart_.max_steps); runs != 0; --runs) repeat.action(context_, call_);
    }

    static constexpr std::uint32_t stayed_size = 128;

    CallState& call_;
    Machine& machine_;
    const ChartData& chart_;
    void* context_;
    LaneScratch* scratch_;
    LaneScratch only_lane_{};
    bool abandoned_ = false;   // there were too many steps
    bool prepaid_ = false;     // the next step is not counted
    bool revisiting_ = false;  // the stays have started over after a step
    StateIndex last_stayed_ = 0;
    // With stay_on_entry(), document order cannot tell which states have had their stay, so they are listed.
    std::uint32_t stayed_count_ = 0;
    Array<StateIndex> more_stayed_;
    StateIndex stayed_[stayed_size];
    StepCounter counter_;
};

}  // namespace stance::detail
