#pragma once
#pragma push_macro("new")
#undef new

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <stance/debug/detail/names.hpp>
#include <stance/detail/machine/misuse.hpp>
#include <stance/ids.hpp>

namespace stance {

namespace detail {

/// Keeps a chart's names and tables, but not its callbacks.
class ChartReader {
public:
    explicit ChartReader(const ChartData& chart) noexcept : chart_{&chart} {
        chart.readers.fetch_add(1, std::memory_order_relaxed);
    }
    ChartReader(const ChartReader& other) noexcept : ChartReader{*other.chart_} {}
    ChartReader& operator=(ChartReader other) noexcept {
        std::swap(chart_, other.chart_);
        return *this;
    }
    ~ChartReader() { stop_reading(chart_); }

    [[nodiscard]] const ChartData& get() const noexcept { return *chart_; }

private:
    const ChartData* chart_;
};

/// An event without its payload. Its name is a copy, since the library that sent it may be unloaded.
struct SeenEvent {
    TypeId type{};
    std::uint64_t value = 0;
    ShortText<79> name;

    static SeenEvent of(const Event* event) noexcept {
        if (event == nullptr) return {};
        return {event->type, event->value, spell_event(*event, [](TextParts parts) { return decltype(name){parts}; })};
    }
};

/// Whose observation it is, and where it lies on a recorder's timeline.
struct Origin {
    AgentId member;             ///< null outside a crowd
    const void* address;        ///< of a machine outside a crowd, unless it came by a channel; only ever compared
    std::uint32_t channel = 0;  ///< the number of a recorder's channel, or 0
    Ticks shift = 0;            ///< from the observation's time to the timeline

    static Origin of(const Machine& machine) noexcept {
        if (machine.call->crowd == nullptr) return {{}, &machine, 0, machine.entry_time(0)};
        return {machine.call->crowd->id(), nullptr, 0, machine.entry_time(0)};
    }
};

/// A trace event that outlives its call.
struct KeptTraceEvent {
    ChartReader reader;
    Origin origin;
    Ticks time = 0;
    Ticks entered = 0;  ///< when a state that exits was entered
    SeenEvent event;
    std::uint32_t transition = none;
    StateIndex state = 0;
    TraceEvent::What what{};
    Cause cause{};
    std::size_t agent = 0;

    [[nodiscard]] const ChartData& chart() const noexcept { return reader.get(); }

    [[nodiscard]] std::string event_name() const {
        const std::string_view given = declared_name(chart().draft, event.type, event.value);
        return concat({given.empty() ? event.name.view() : given});
    }
};

inline std::string cause_text(const KeptTraceEvent& seen) {
    const std::string event = seen.event_name();
    switch (seen.cause) {
    case Cause::start: return "start";
    case Cause::stop: return "stop";
    case Cause::go_to: return "go_to";
    case Cause::trigger: return "triggered";
    case Cause::event: return "on " + event;
    case Cause::immediate: return event.empty() ? "immediately" : "immediately after " + event;
    case Cause::completion: return "done";
    case Cause::polled: break;
    }
    if (seen.transition == none) return "polled";
    const TransitionNode& transition = seen.chart().transitions[seen.transition];
    return transition.wait == Wait::done ? "done" : transition.has_deadline() ? "timer" : "polled";
}

}  // namespace detail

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
        return inside_.origin.member ? inside_.origin.member : detail::first_agent_id();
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
