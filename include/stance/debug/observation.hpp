#pragma once

#include <cstdint>
#include <string>

#include <stance/debug/detail/names.hpp>
#include <stance/detail/machine/misuse.hpp>
#include <stance/ids.hpp>

namespace stance {

namespace detail {

/// A trace event that outlives its call.
struct KeptTraceEvent {
    ChartShare share;
    Ticks time = 0;
    Ticks entered = 0;  ///< when a state that exits was entered
    Event event{};      ///< its `names` is null if there was none
    std::uint32_t transition = none;
    StateIndex state = 0;
    TraceEvent::What what{};
    Cause cause{};
    std::size_t agent = 0;
    AgentId agent_id;

    [[nodiscard]] const ChartData& chart() const noexcept { return *share.get(); }
};

inline std::string cause_text(const KeptTraceEvent& seen) {
    const std::string event = seen.event.names == nullptr ? std::string{} : event_name(seen.chart().draft, seen.event);
    switch (seen.cause) {
    case Cause::start: return "start";
    case Cause::stop: return "stop";
    case Cause::go_to: return "go_to";
    case Cause::trigger: return "triggered";
    case Cause::event: return "on " + event;
    case Cause::immediate: return event.empty() ? "immediately" : "immediately after " + event;
    case Cause::completion: return "done";
    default: break;
    }
    if (seen.transition == none) return "polled";
    const TransitionNode& transition = seen.chart().transitions[seen.transition];
    return transition.wait == Wait::done ? "done" : transition.has_deadline() ? "timer" : "polled";
}

}  // namespace detail

/// One thing that a machine did. It is a value, and keeps its chart alive.
class Observation {
public:
    enum class Kind : std::uint8_t {
        entered,
        exited,
        fired,    ///< a transition or a `go_to`
        dropped,  ///< an event that nothing took
    };

    /// Why a step was taken.
    enum class Cause : std::uint8_t { start, stop, go_to, trigger, event, polled, immediate, completion };

    [[nodiscard]] Kind kind() const noexcept {
        switch (inside_.what) {
        case detail::TraceEvent::What::entered: return Kind::entered;
        case detail::TraceEvent::What::exited: return Kind::exited;
        case detail::TraceEvent::What::fired: return Kind::fired;
        case detail::TraceEvent::What::dropped: break;
        }
        return Kind::dropped;
    }

    [[nodiscard]] Cause cause() const noexcept {
        switch (inside_.cause) {
        case detail::Cause::start: return Cause::start;
        case detail::Cause::stop: return Cause::stop;
        case detail::Cause::go_to: return Cause::go_to;
        case detail::Cause::trigger: return Cause::trigger;
        case detail::Cause::event: return Cause::event;
        case detail::Cause::polled: return Cause::polled;
        case detail::Cause::immediate: return Cause::immediate;
        default: break;
        }
        return Cause::completion;
    }

    /// Seconds on the machine's clock, which is 0 at `start`.
    [[nodiscard]] double time() const noexcept { return detail::to_seconds(inside_.time); }

    /// In a `Crowd`, the agent's index at the time. An `FSM` is agent 0.
    [[nodiscard]] std::size_t agent() const noexcept { return inside_.agent; }

    /// That agent's id, as `Control::agent_id` gives it.
    [[nodiscard]] AgentId agent_id() const noexcept { return inside_.agent_id; }

    /// The state entered or exited, a transition's source, or the target of a `go_to`. Otherwise null.
    [[nodiscard]] StateId state() const noexcept { return inside_.chart().state_id(inside_.state); }

    /// The transition that fired, or null.
    [[nodiscard]] TransitionId transition() const noexcept { return inside_.chart().transition_id(inside_.transition); }

    /// The event that was dropped or that caused the step, such as "Hit" or "Input::jump"; empty if there was none.
    [[nodiscard]] std::string event_name() const {
        return inside_.event.names == nullptr ? std::string{}
                                              : detail::event_name(inside_.chart().draft, inside_.event);
    }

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
        : inside_{detail::ChartShare{detail::retain(machine.chart)},
                  machine.now - machine.entry_time(0),
                  (trace_event.what == detail::TraceEvent::What::exited ? machine.entry_time(trace_event.state)
                                                                        : machine.now) -
                      machine.entry_time(0),
                  trace_event.event == nullptr ? detail::Event{} : *trace_event.event,
                  trace_event.transition,
                  trace_event.state,
                  trace_event.what,
                  trace_event.cause,
                  detail::agent_of(machine.call).value_or(0),
                  detail::agent_id_of(*machine.call)} {
        payload_.address = std::exchange(inside_.event.payload, nullptr);
    }

    detail::KeptTraceEvent inside_;
    Loan payload_;
};

}  // namespace stance
