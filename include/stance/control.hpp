#pragma once
#pragma push_macro("new")
#undef new

#include <concepts>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>

#include <stance/detail/chart/nearest_path.hpp>
#include <stance/detail/machine/kept_events.hpp>
#include <stance/detail/machine/timers.hpp>
#include <stance/detail/machine/visits.hpp>
#include <stance/ids.hpp>
#include <stance/seconds.hpp>

namespace stance {

/// What a callback knows of its machine. It is valid until that callback returns.
///
/// `raise`, `trigger`, `go_to` and `stop` join one queue, and run in order before the outermost call returns: after
/// the current step, or after the current state's stay.
class Control {
public:
    Control(const Control&) = delete;
    Control& operator=(const Control&) = delete;
    ~Control() = default;

    /// The seconds given to the `update` in progress; 0 in any other call.
    [[nodiscard]] float dt() const noexcept { return static_cast<float>(call_.dt); }

    /// The seconds for which `state()` has been active. What a timer causes sees the time of its deadline.
    [[nodiscard]] double time_in_state() const noexcept {
        return detail::to_seconds(call_.time_in_own(callback_.state));
    }

    [[nodiscard]] bool is_in(StateId id) const noexcept { return call_.focus().active_index(id) != 0; }
    /// By a path, or a name that only one state has. Any other text is misuse.
    STANCE_LAZY [[nodiscard]] bool is_in(std::string_view path) const {
        return is_in(detail::named_state(call_.machine.chart, path, detail::agent_of(&call_)));
    }

    /// The seconds for which any state has been active; 0 if it is not.
    [[nodiscard]] double time_in(StateId id) const noexcept { return call_.focus().time_in(id); }

    /// The state whose callback this is. For a transition's callback it is the source, and null for the root.
    [[nodiscard]] StateId state() const noexcept { return call_.machine.chart->state_id(callback_.state); }

    /// The transition whose callback this is, or null. If it is `manual()` and has an `arm`, this id can `trigger` it
    /// only in the present visit to its source.
    [[nodiscard]] TransitionId transition() const noexcept { return detail::id_for_visit(call_, callback_.transition); }

    /// In a step's callbacks, the deepest state that the step exits. It is null in a start or a reaction, and in a
    /// guard, a stay, an `every` or an `at`. Where several regions move, each callback sees the move that it is part
    /// of. If that exits several leaves, this is the first.
    [[nodiscard]] StateId from() const noexcept {
        return callback_.in_step ? call_.machine.chart->state_id(call_.passage.from) : StateId{};
    }

    /// Likewise the deepest state that the step enters, which is never a history. It is null in a stop.
    [[nodiscard]] StateId to() const noexcept {
        return callback_.in_step ? call_.machine.chart->state_id(call_.passage.to) : StateId{};
    }

    /// The event that caused this step, or null if it was not an `E`. It lasts through `immediately()` steps.
    template <detail::EventValue E>
    [[nodiscard]] const E* event() const noexcept {
        const detail::Event* const cause = call_.event;
        if (cause == nullptr || cause->type != detail::type_id<E>()) return nullptr;
        return static_cast<const E*>(cause->payload);
    }

    /// Queues an event for this machine: a copy, or moved from an rvalue.
    template <detail::Sendable E>
    void raise(E&& event) {
        call_.queue.push(std::forward<E>(event));
    }

    void trigger(TransitionId id) {
        if (detail::can_trigger(*call_.machine.chart, id, detail::agent_of(&call_)))
            call_.queue.push_request(detail::trigger_request(id));
    }

    /// It is dropped if the callback's state is left before its turn, or if the same callback asks for another that
    /// would undo it.
    void go_to(StateId id) {
        if (const auto target = detail::checked_target(*call_.machine.chart, id, detail::agent_of(&call_))) {
            call_.queue.push(detail::Cause::go_to, target);
        }
    }

    /// By a path, or a name that only one state has. Any other text is misuse.
    template <std::convertible_to<std::string_view> Text>
    void go_to(const Text& path) {
        if (const StateId id = detail::named_state(call_.machine.chart, path, detail::agent_of(&call_))) go_to(id);
    }

    void stop() { call_.queue.push(detail::Cause::stop, 0); }

    // These three are not queued. They take effect at once.

    /// Starts a named timer afresh. A negative or NaN delay counts as 0. It is misuse if its state is not active.
    void set_timer(TimerId timer, Seconds delay) {
        if (!detail::check_timer(*call_.machine.chart, "set_timer()", timer, detail::agent_of(&call_))) return;
        detail::set_timer(call_.focus(), timer.index(), detail::to_ticks_or(delay.value, detail::never),
                          detail::agent_of(&call_));
        note_new_deadline();
    }

    void cancel_timer(TimerId timer) {
        if (!detail::check_timer(*call_.machine.chart, "cancel_timer()", timer, detail::agent_of(&call_))) return;
        detail::cancel_timer(call_.focus(), timer.index());
        note_new_deadline();
    }

    /// Drops an event that is kept for a `within`.
    template <detail::Keepable E>
    void forget(const E& event) {
        detail::forget_key(call_.focus(), call_.machine.chart->key_of(detail::view_of(event)));
        note_new_deadline();
    }

    /// The seconds until a named timer runs out; 0 if it is not running.
    [[nodiscard]] double time_left(TimerId timer) const noexcept { return detail::time_left(call_.focus(), timer); }

    /// In a `Crowd`, the index of the agent for which this callback runs. An `FSM` is agent 0 of a crowd of one.
    [[nodiscard]] std::size_t agent() const noexcept { return call_.crowd == nullptr ? 0 : call_.crowd->agent(); }

    /// That agent's id, which stays the same when its index changes.
    [[nodiscard]] AgentId agent_id() const noexcept { return detail::agent_id_of(call_); }

    /// Sends an event to an agent of the same crowd. It waits until the pass ends, unless it is for this agent, in
    /// which case it is `raise`.
    template <detail::Sendable E>
    void send(std::size_t recipient, E&& event) {
        if (recipient == agent()) return raise(std::forward<E>(event));
        if (call_.crowd == nullptr) return report_no_crowd(recipient);
        if (detail::Mail* const mail = call_.crowd->mail_for(recipient)) {
            mail->push(std::forward<E>(event)).agent = recipient;
        }
    }

    /// Likewise by its id. If that agent is gone, nothing happens.
    template <detail::Sendable E>
    void send(AgentId recipient, E&& event) {
        if (call_.crowd == nullptr) {
            if (recipient == agent_id()) raise(std::forward<E>(event));
        } else if (const std::optional<std::size_t> index = call_.crowd->find(recipient)) {
            send(*index, std::forward<E>(event));
        }
    }

private:
    friend struct detail::Access;

    STANCE_INLINE Control(detail::CallState& call, const detail::Callback& callback) noexcept
        : call_{call}, callback_{callback} {}

    void note_new_deadline() noexcept {
        if (call_.crowd != nullptr) call_.crowd->note_new_deadline();
    }

    STANCE_COLD void report_no_crowd(std::size_t recipient) const {
        const detail::ChartData& chart = *call_.machine.chart;
        detail::report(
            &chart, detail::make_error({chart.describe(callback_.state), " sent to agent ", detail::Number{recipient},
                                        ", but its machine is not in a Crowd. Call send() on the other FSM instead."},
                                       {state(), transition(), recipient}));
    }

    detail::CallState& call_;
    const detail::Callback& callback_;
};

}  // namespace stance

#pragma pop_macro("new")
