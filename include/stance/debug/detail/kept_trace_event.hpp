// What an Observation holds: a trace event, and all that it needs to outlive its call, its machine and its chart.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <stance/debug/detail/names.hpp>
#include <stance/detail/machine/misuse.hpp>
#include <stance/ids.hpp>

namespace stance::detail {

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

}  // namespace stance::detail
