// What one outermost call shares with the callbacks that it runs.
#pragma once

#include <cstddef>
#include <cstdint>

#include <stance/detail/machine.hpp>
#include <stance/detail/queue.hpp>

namespace stance::detail {

using Mail = MessageQueue<1>;

/// A crowd's side of a frame. A crowd runs a callback over many agents without setting up a machine for each, so
/// a callback that needs its machine asks for it here.
class Host {
public:
    const Seat* cursor = nullptr;  ///< points to the seat whose callback is running
    std::size_t first_agent = 0;   ///< the agent in seat 0
    Seat* held = nullptr;          ///< the end of the list to which a batch adds the seats whose guard holds

    std::byte* records = nullptr;  ///< that of seat 0
    std::size_t record_stride = 0;

    [[nodiscard]] std::size_t agent() const noexcept { return first_agent + *cursor; }

    /// The machine of the agent at the cursor.
    virtual Machine& focus() noexcept = 0;
    /// Where mail for `recipient` waits; null, once reported, if there is no such agent.
    virtual Mail* mail_for(std::size_t recipient) = 0;

protected:
    Host() = default;
    Host(const Host&) = default;
    Host& operator=(const Host&) = default;
    ~Host() = default;
};

struct Frame {
    STANCE_INLINE Frame(Machine& running, double seconds) noexcept : machine{running}, dt{seconds} {}

    /// The machine whose callback is running.
    [[nodiscard]] STANCE_INLINE Machine& focus() const noexcept { return host == nullptr ? machine : host->focus(); }

    [[nodiscard]] STANCE_INLINE std::byte* record() const noexcept {
        return host == nullptr ? machine.record() : host->records + *host->cursor * host->record_stride;
    }

    Machine& machine;
    double dt;
    const Event* event = nullptr;
    Host* host = nullptr;
    MessageQueue<12> queue;
};

STANCE_COLD void report_bad_id(const ChartData& chart, const char* call, bool null) {
    report(&chart, {call, " was given ", null ? "a null id" : "an id from another chart",
                    ". Use a handle from this chart's builder, or chart.find()."});
}

/// The state that a `go_to` is for, or 0 once a bad id is reported.
inline StateIndex checked_target(const ChartData& chart, StateId id) {
    const StateIndex state = chart.index_of(id);
    if (state == 0) report_bad_id(chart, "go_to()", !id);
    return state;
}

/// Whether `trigger` may be called with this id; if not, that is reported.
STANCE_NOINLINE bool can_trigger(const ChartData& chart, TransitionId id) {
    if (!chart.owns(id)) {
        report_bad_id(chart, "trigger()", !id);
        return false;
    }
    const Wait wait = chart.transitions[id.index()].wait;
    if (wait == Wait::polled || wait == Wait::immediate || wait == Wait::manual) return true;
    report(&chart, {describe_transition(chart.draft, id.index()), " waits for ",
                    wait == Wait::done ? "its source to complete" : "an event",
                    ", so trigger() cannot fire it. Send what it waits for, or make it manual()."});
    return false;
}

}  // namespace stance::detail
