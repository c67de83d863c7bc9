// What one outermost call shares with the callbacks that it runs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <stance/detail/base/prefetch.hpp>
#include <stance/detail/machine/machine.hpp>
#include <stance/detail/machine/queue.hpp>

namespace stance::detail {

using Mail = MessageQueue<1>;

/// The recipient of a broadcast, and the subject of an observer that watches a whole crowd.
inline constexpr std::size_t everyone = ~std::size_t{0};

/// A crowd's side of a call. A crowd runs a callback over many agents without setting up a machine for each, so a
/// callback that needs its machine asks for it here.
class CrowdContext {
public:
    const Slot* cursor = nullptr;         ///< points to the slot whose callback is running
    std::size_t first_agent = 0;          ///< the agent in slot 0
    std::byte* const* objects = nullptr;  ///< for each slot, where its owned objects are
    /// While a batch runs a callback that takes a `Control`: when that callback's state was entered, for slot 0. Else
    /// null.
    const std::byte* entry_times = nullptr;
    std::size_t entry_time_stride;
    Ticks batch_time;
    bool has_refused = false;  ///< a batch has stopped at a guard only because that has queued something
    Prefetcher ahead;          ///< the contexts that will be needed next

    [[nodiscard]] std::size_t agent() const noexcept { return first_agent + *cursor; }

    /// The machine of the agent at the cursor.
    virtual Machine& focus() noexcept = 0;
    /// That agent's id.
    [[nodiscard]] virtual AgentId id() const noexcept = 0;
    [[nodiscard]] virtual std::optional<std::size_t> find(AgentId id) const noexcept = 0;
    /// A callback has changed that agent's deadline.
    virtual void note_new_deadline() noexcept = 0;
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

    /// How long the state has been active whose callback is running. A batch can tell without a machine.
    [[nodiscard]] STANCE_INLINE Ticks time_in_own(StateIndex state) const noexcept {
        if (crowd == nullptr || crowd->entry_times == nullptr) return focus().elapsed(state);
        const void* const entered = crowd->entry_times + *crowd->cursor * crowd->entry_time_stride;
        return span_between(*static_cast<const Ticks*>(entered), crowd->batch_time);
    }

    /// The objects that it owns.
    [[nodiscard]] STANCE_INLINE std::byte* objects() const noexcept {
        return crowd == nullptr ? machine.storage() + machine.chart->storage.objects : crowd->objects[*crowd->cursor];
    }

    /// How far this call has moved the clock.
    [[nodiscard]] Ticks frame() const noexcept { return to_ticks_or(dt, longest_span); }

    Machine& machine;
    double dt;
    Passage passage;  ///< set before a step's callbacks run, and read by those alone
    const Event* event = nullptr;
    CrowdContext* crowd = nullptr;
    MessageQueue<12> queue;
};

/// Marks a machine as inside a call for as long as it lives. It is apart from the `CallState`, whose address callbacks
/// get, so that it can stay in a register.
class OutermostCall {
public:
    STANCE_INLINE OutermostCall(Machine& machine, CallState& call) noexcept : machine_{machine} {
        STANCE_ASSERT(machine.call == nullptr);
        machine.call = &call;
    }
    OutermostCall(const OutermostCall&) = delete;
    OutermostCall& operator=(const OutermostCall&) = delete;
    STANCE_INLINE ~OutermostCall() { machine_.call = nullptr; }

private:
    Machine& machine_;
};

}  // namespace stance::detail
