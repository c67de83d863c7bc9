// The agent's machine: Plan, MoveTo and Animate, inside one state that senses and chooses before them.
#pragma once

#include <cstdint>
#include <utility>

#include <stance/builder.hpp>
#include <stance/detail/base/scope_guard.hpp>
#include <stance/goap/detail/chooser.hpp>

namespace stance::detail::planning {

/// The context of one call to an agent's machine.
///
/// A callback changes the mind first, and then raises a `Cue` to move the machine to the matching state. If an
/// exception loses a cue, the next update finds that the two disagree and raises it again.
template <class C>
class Turn {
public:
    /// A turn for which the machine changes state and calls nothing of the game's.
    Turn() = default;
    Turn(const AgentCall<C>* given_agent, double dt) noexcept : agent_{given_agent}, dt_{dt} {}

    static AgentChart<C> make_chart() {
        Builder<Turn> b;
        b.stay_on_entry();
        const auto agent = b.state("Agent").on_stay(&Turn::think).on_exit(&Turn::leave);
        const auto plan = agent.state("Plan").on_stay(&Turn::take_next_step);
        const auto move_to = agent.state("MoveTo").on_stay(&Turn::move);
        const auto animate = agent.state("Animate").on_stay(&Turn::perform);
        plan.to(move_to).on(Cue::move).named("has a place");
        plan.to(animate).on(Cue::perform).named("has no place");
        move_to.to(animate).on(Cue::perform).named("arrived");
        animate.to(plan).on(Cue::done).named("done");
        move_to.to(plan).on(Cue::give_up).named("failed or aborted");
        animate.to(plan).on(Cue::give_up).named("failed or aborted");
        return {b.build(), plan, move_to, animate};
    }

private:
    enum class Cue : std::uint8_t { move, perform, done, give_up };

    [[nodiscard]] Mind& mind() const noexcept { return agent_->mind; }
    [[nodiscard]] Ticks ticks() const noexcept { return to_ticks_or(dt_, longest_span); }

    void think(Control& control) {
        count_down();
        sense();
        const bool performing = mind().action && control.is_in(agent_->role.states.animate);
        if (!performing) mind().least_priority.reset();
        Chooser<C>{*agent_, performing}.choose();
        if (mind().action != mind().steps.next()) abort();
        if (!mind().action && !control.is_in(agent_->role.states.plan)) control.raise(Cue::give_up);
    }

    /// No retry delay runs out while the agent awaits a search. Otherwise, with a long queue or a long frame, a goal
    /// with no plan or an action that fails would be back in time for every search, and nothing else would be tried.
    void count_down() noexcept {
        const Ticks passed = ticks();
        const Ticks least = mind().awaits_search ? 1 : 0;
        const auto shorten = [=](Ticks& wait) { wait = wait > passed + slack ? wait - passed : earlier(wait, least); };
        for (GoalRecord& record : mind().goals) shorten(record.wait);
        for (Ticks& rest : mind().rests) shorten(rest);
    }

    void sense() {
        for (const SensorRule<C>& sensor : agent_->role.sensors) {
            if (sensor.write) {
                sensor.write(agent_->context, mind().world);
            } else {
                mind().world.set(sensor.fact, sensor.read(agent_->context));
            }
        }
    }

    void take_next_step(Control& control) {
        const goap::ActionId next = mind().steps.next();
        if (!next || time_spent_) return;
        STANCE_ASSERT(!mind().action || mind().action == next);  // or an action would begin before another had ended
        mind().elapsed = 0;
        if (std::exchange(mind().action, next) != next) agent_->performer(next).begin();
        if (!agent_->role.actions[next.index()].has_place) return begin_performing(control);
        control.raise(Cue::move);
    }

    void begin_performing(Control& control) {
        mind().elapsed = 0;
        mind().least_priority.reset();
        if (mind().goal) mind().least_priority = mind().goals[*mind().goal].stated_priority;
        control.raise(Cue::perform);
    }

    void move(Control& control) {
        const goap::Progress progress = agent_->performer(mind().action).move(spend_time());
        if (progress == goap::Progress::failed) return note_failure(control);
        if (progress == goap::Progress::done) begin_performing(control);
    }

    void perform(Control& control) {
        if (time_spent_) return;
        const goap::Progress progress = agent_->performer(mind().action).perform(spend_time());
        if (progress == goap::Progress::failed) return note_failure(control);
        if (progress != goap::Progress::done) return;
        const goap::ActionId action = std::exchange(mind().action, {});
        mind().steps.advance();
        agent_->role.domain.apply(action, mind().world);
        agent_->role.domain.apply(action, mind().expected);
        control.raise(Cue::done);
        agent_->performer(action).end(goap::Ending::done);
    }

    goap::Tick spend_time() noexcept {
        time_spent_ = true;
        mind().elapsed = earlier(mind().elapsed + ticks(), longest_span);
        return {static_cast<float>(dt_), to_seconds(mind().elapsed)};
    }

    /// The action rests, or the next search would only choose it again.
    void note_failure(Control& control) {
        const goap::ActionId action = std::exchange(mind().action, {});
        mind().rests[action.index()] = agent_->role.rest_for(action);
        mind().steps.clear();
        mind().awaits_search = true;
        control.raise(Cue::give_up);
        agent_->performer(action).end(goap::Ending::failed);
    }

    void abort() {
        if (!mind().action) return;
        const Performer<C> performer = agent_->performer(std::exchange(mind().action, {}));
#if STANCE_HAS_EXCEPTIONS
        try {
            performer.abort();
        } catch (...) {
            performer.end(goap::Ending::aborted);
            throw;
        }
#else
        performer.abort();
#endif
        performer.end(goap::Ending::aborted);
    }

    void leave() {
        if (agent_ == nullptr) return;
        mind().drop_plan();
        mind().end_waits();
        const ScopeGuard after_the_hooks{[this] { mind().note_stop(); }};
        abort();
    }

    const AgentCall<C>* agent_ = nullptr;
    double dt_ = 0;
    bool time_spent_ = false;  // an update's time goes to one move or one perform; what follows waits for the next
};

}  // namespace stance::detail::planning
