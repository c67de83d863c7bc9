#pragma once
#pragma push_macro("new")
#undef new

#include <cstdint>
#include <string>
#include <string_view>

#include <stance/debug/detail/kept_trace_event.hpp>
#include <stance/ids.hpp>

namespace stance {

/// One thing that a machine did. It is a value, and may outlive the machine, its chart and the library that made them.
class Observation {
public:
    /// One of `entered`, `exited`, `fired` (a transition or a `go_to`) and `dropped` (an event that nothing took).
    using Kind = detail::TraceEvent::What;

    /// Why a step was taken: `start`, `stop`, `go_to`, `trigger`, `event`, `polled`, `immediate` or `completion`.
    using Cause = detail::Cause;

    [[nodiscard]] Kind kind() const noexcept { return inside_.what; }
    [[nodiscard]] Cause cause() const noexcept { return inside_.cause; }

    /// Seconds on the machine's clock, which is 0 at `start`.
    [[nodiscard]] double time() const noexcept { return detail::to_seconds(inside_.time); }

    /// In a `Crowd`, the agent's index at the time. An `FSM` is agent 0.
    [[nodiscard]] std::size_t agent() const noexcept { return inside_.agent; }

    /// That agent's id, as `Control::agent_id` gives it.
    [[nodiscard]] AgentId agent_id() const noexcept {
        return inside_.origin.member ? inside_.origin.member : detail::lone_agent_id();
    }

    /// The state entered or exited, a transition's source, or the target of a `go_to`. Otherwise null.
    [[nodiscard]] StateId state() const noexcept { return inside_.chart().state_id(inside_.state); }

    /// The transition that fired, or null.
    [[nodiscard]] TransitionId transition() const noexcept { return inside_.chart().transition_id(inside_.transition); }

    /// The event that was dropped or that caused the step, such as "Hit" or "Input::jump"; empty if there was none.
    [[nodiscard]] std::string event_name() const { return inside_.event_name(); }

    /// That event, or null if it was not an `E`. Only the observation handed to an observer has it: a copy does not.
    template <detail::EventValue E>
    [[nodiscard]] const E* event() const noexcept {
        return inside_.event.type == detail::type_id<E>() ? static_cast<const E*>(payload_.address) : nullptr;
    }

    /// One line for a log, such as "Patrol -> Chase (on Noise)".
    [[nodiscard]] std::string text() const {
        const detail::ChartData& chart = inside_.chart();
        const std::string path = detail::path_of(chart, inside_.state);
        switch (kind()) {
        case Kind::entered: return "enter " + path;
        case Kind::exited:
            return detail::concat(
                {"exit ", path, " after ", detail::short_seconds(detail::later(inside_.time - inside_.entered, 0))});
        case Kind::dropped: return "dropped " + event_name();
        case Kind::fired: break;
        }
        if (inside_.transition == detail::none) return "go_to " + path;
        return detail::concat({detail::route_of(chart, inside_.transition), " (", detail::cause_text(inside_), ")"});
    }

private:
    friend struct detail::Access;

    /// An address that copies forget, since they may outlive what it points to.
    struct Loan {
        const void* address = nullptr;

        Loan() = default;
        Loan(const Loan& /*other*/) noexcept {}
        Loan& operator=(const Loan& /*other*/) noexcept {  // NOLINT(bugprone-unhandled-self-assignment)
            address = nullptr;
            return *this;
        }
        ~Loan() = default;
    };

    Observation(const detail::Machine& machine, const detail::TraceEvent& trace_event) noexcept
        : inside_{detail::ChartReader{*machine.chart},
                  detail::Origin::of(machine),
                  machine.now - machine.entry_time(0),
                  (trace_event.what == Kind::exited ? machine.entry_time(trace_event.state) : machine.now) -
                      machine.entry_time(0),
                  detail::SeenEvent::of(trace_event.event),
                  trace_event.transition,
                  trace_event.state,
                  trace_event.what,
                  trace_event.cause,
                  detail::agent_of(machine.call).value_or(0)} {
        if (trace_event.event != nullptr) payload_.address = trace_event.event->payload;
    }

    detail::KeptTraceEvent inside_;
    Loan payload_;
};

}  // namespace stance

#pragma pop_macro("new")
