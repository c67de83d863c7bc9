// What one outermost call shares with the callbacks that it runs.
#pragma once

#include <cstddef>
#include <cstdint>

#include <stance/detail/machine/machine.hpp>
#include <stance/detail/machine/queue.hpp>

namespace stance::detail {

using Mail = MessageQueue<1>;

/// A crowd's side of a frame. A crowd runs a callback over many agents without setting up a machine for each, so
/// a callback that needs its machine asks for it here.
class CrowdContext {
public:
    const Slot* cursor = nullptr;  ///< points to the slot whose callback is running
    std::size_t first_agent = 0;   ///< the agent in slot 0
    Slot* held = nullptr;          ///< the end of the list to which a batch adds the slots whose guard holds

    std::byte* storages = nullptr;  ///< that of slot 0
    std::size_t storage_stride = 0;

    [[nodiscard]] std::size_t agent() const noexcept { return first_agent + *cursor; }

    /// The machine of the agent at the cursor.
    virtual Machine& focus() noexcept = 0;
    /// Where mail for `recipient` waits; null, once reported, if there is no such agent.
    virtual Mail* mail_for(std::size_t recipient) = 0;

protected:
    CrowdContext() = default;
    CrowdContext(const CrowdContext&) = default;
    CrowdContext& operator=(const CrowdContext&) = default;
    ~CrowdContext() = default;
};

struct CallState {
    STANCE_INLINE CallState(Machine& running, double seconds) noexcept : machine{running}, dt{seconds} {}

    /// The machine whose callback is running.
    [[nodiscard]] STANCE_INLINE Machine& focus() const noexcept { return crowd == nullptr ? machine : crowd->focus(); }

    [[nodiscard]] STANCE_INLINE std::byte* storage() const noexcept {
        return crowd == nullptr ? machine.storage() : crowd->storages + *crowd->cursor * crowd->storage_stride;
    }

    Machine& machine;
    double dt;
    const Event* event = nullptr;
    CrowdContext* crowd = nullptr;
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
