// The checks on a machine's calls. Each reports what is wrong to the chart's handler, and says whether to go on.
#pragma once

#include <cstddef>
#include <cstdio>
#include <optional>

#include <stance/detail/machine/call_state.hpp>

namespace stance::detail {

/// The agent for which a call is running, if the machine is one of a crowd.
inline std::optional<std::size_t> agent_of(const CallState* call) noexcept {
    if (call == nullptr || call->crowd == nullptr) return std::nullopt;
    return call->crowd->agent();
}

/// The id that every FSM has. No crowd gives it out, so an FSM never takes a send to a crowd's agent for its own.
inline AgentId lone_agent_id() noexcept { return Access::make<AgentId>(std::uint64_t{1} << 63U); }

inline AgentId agent_id_of(const CallState& call) noexcept {
    return call.crowd == nullptr ? lone_agent_id() : call.crowd->id();
}

[[noreturn]] STANCE_COLD void fail_without_chart(const char* name) {
    char text[160];
    std::snprintf(text, sizeof text, "stance: %s needs a chart, and there is none. Construct from a built Chart.",
                  name);
    fail(Access::make<Error>(text, nullptr));
}

inline bool has_chart(const ChartData* chart, const char* name) {
    if (chart == nullptr) fail_without_chart(name);
    if (!chart->valid) report(chart, {name, " cannot use a chart whose build() failed. Fix its problems()."});
    return chart->valid;
}

STANCE_COLD Error inside_call_error(const Machine& machine, const char* what, const char* remedy) {
    const ChartData& chart = *machine.chart;
    return make_error({what, " inside its own call, in ", chart.describe(machine.leaf), ". ", remedy},
                      {.state = chart.state_id(machine.leaf)});
}

STANCE_COLD void report_inside_call(const Machine& machine, const char* what) {
    report(machine.chart, inside_call_error(machine, what, "Do that after the outermost call has returned."));
}

/// Whether the machine is between calls. `what` says what was tried.
inline bool is_at_rest(const Machine& machine, const char* what) {
    if (machine.call == nullptr) return true;
    report_inside_call(machine, what);
    return false;
}

STANCE_COLD void report_never_started(const ChartData* chart, const char* name) {
    if (has_chart(chart, name))
        report(chart, {name, " was called on a machine that was never started. Call start() first."});
}

/// A stopped machine ignores a call, but on one that was never started it is a mistake.
inline bool is_running(const Machine& machine, const char* name) {
    if (machine.is(Machine::never_started)) report_never_started(machine.chart, name);
    return !machine.is(Machine::halted);
}

STANCE_COLD void report_running(const Machine& machine, std::optional<std::size_t> agent) {
    const ChartData& chart = *machine.chart;
    report(&chart, make_error({"start() was called on a machine that is already running, in ",
                               chart.describe(machine.leaf), ". Call stop() first."},
                              {.state = chart.state_id(machine.leaf), .agent = agent}));
}

inline bool can_start(const Machine& machine, std::optional<std::size_t> agent = {}) {
    if (!has_chart(machine.chart, "start()")) return false;
    if (machine.is(Machine::halted)) return is_at_rest(machine, "a machine was started");
    report_running(machine, agent);
    return false;
}

STANCE_COLD void report_bad_dt(const ChartData* chart, double seconds) {
    char text[32];
    std::snprintf(text, sizeof text, "%g", seconds);
    report(chart, {"update() was given a dt of ", text, ". Pass a finite number of seconds, zero or more."});
}

STANCE_COLD void report_bad_id(const ChartData& chart, const char* name, bool null,
                               std::optional<std::size_t> agent = {}) {
    report(&chart, make_error({name, " was given ", null ? "a null id" : "an id from another chart",
                               ". Use a handle from this chart's builder, or chart.find()."},
                              {.agent = agent}));
}

/// The state that a `go_to` is for, or 0 once a bad id is reported.
inline StateIndex checked_target(const ChartData& chart, StateId id, std::optional<std::size_t> agent = {}) {
    const StateIndex state = chart.index_of(id);
    if (state == 0) report_bad_id(chart, "go_to()", !id, agent);
    return state;
}

STANCE_NOINLINE bool can_trigger(const ChartData& chart, TransitionId id, std::optional<std::size_t> agent = {}) {
    if (!chart.owns(id)) {
        report_bad_id(chart, "trigger()", !id, agent);
        return false;
    }
    const TransitionNode& transition = chart.transitions[id.index()];
    const Wait wait = transition.wait;
    if (wait == Wait::polled || wait == Wait::immediate || wait == Wait::manual) return true;
    const char* const awaited = wait == Wait::done    ? "its source to complete"
                                : wait == Wait::timer ? "a timer"
                                                      : "an event";
    report(&chart, make_error({describe_transition(chart.draft, id.index()), " waits for ", awaited,
                               ", so trigger() cannot fire it. Send what it waits for, or make it manual()."},
                              {chart.state_id(transition.source), id, agent}));
    return false;
}

}  // namespace stance::detail
