// One running copy of a chart: its data, and questions about it. A `Machine` owns nothing; FSM and Crowd do.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include <stance/detail/base/callable.hpp>
#include <stance/detail/chart/chart_data.hpp>
#include <stance/detail/chart/topology.hpp>

namespace stance::detail {

struct Machine;

/// Why a step is taken. It is also `Observation::Cause`.
enum class Cause : std::uint8_t { start, stop, go_to, trigger, event, polled, immediate, completion };

/// One thing that a machine did.
struct TraceEvent {
    enum class What : std::uint8_t { entered, exited, fired, dropped };

    What what;
    Cause cause;
    StateIndex state;          ///< what was entered or exited, the source of what fired, or a `go_to`'s target
    std::uint32_t transition;  ///< what fired, or `none` for a `go_to`
    const Event* event;        ///< what was dropped, or what led to this step, or null
};

/// What the debugging layer attaches to a machine.
class TraceSink {
public:
    virtual void see(const Machine& machine, const TraceEvent& trace_event) noexcept = 0;
    /// An update begins, which ends at this time on the machine's or the crowd's clock.
    virtual void see_update(Ticks /*frame_end*/) noexcept {}

protected:
    TraceSink() = default;
    TraceSink(const TraceSink&) = default;
    TraceSink& operator=(const TraceSink&) = default;
    ~TraceSink() = default;
};

struct Machine {
    /// Every flag but `has_storage` and `is_view` keeps some calls off the shortcuts.
    enum Flag : std::uint8_t {
        halted = 1,
        never_started = 2,
        has_disabled = 4,
        observed = 8,
        has_storage = 16,
        has_late_delays = 32,
        is_view = 64  ///< of a crowd's agent, and only for reading
    };
    static constexpr std::uint8_t off_shortcuts = halted | never_started | observed | has_late_delays;
    static constexpr std::size_t spare_size = 13;

    const ChartData* chart = nullptr;
    CallState* call = nullptr;  ///< the outermost call in progress
    Ticks now = 0;              ///< since the start; in a crowd, since the crowd's
    /// When the next timer comes due. Until then an update skips the timers. Whatever may change it sets it to 0, so
    /// that the next update looks at them all.
    Ticks next_deadline = 0;
    Ticks entered = 0;  ///< when `leaf` was entered
    // An observed machine runs no chain, and a view runs nothing, so these can share a place.
    union {
        const Callback* whole = nullptr;  ///< for an FSM before its deadline: a chain, or null if there is no work
        TraceSink* observer;              ///< while `observed`
        std::byte* viewed_objects;        ///< with `is_view`, since a crowd keeps owned objects apart
    };
    /// With `has_storage`, the address of that. Without, a bit for each disabled transition.
    unsigned char spare[spare_size] = {};
    std::uint8_t flags = halted | never_started;
    StateIndex leaf = 0;  ///< the deepest active state of lane 0

    // NOLINTNEXTLINE(modernize-use-equals-default): with a default, Clang 14 refuses `const FSM<C> fsm;` for the union
    STANCE_INLINE constexpr Machine() noexcept {}

    [[nodiscard]] STANCE_INLINE bool is(std::uint8_t flag) const noexcept { return (flags & flag) != 0; }
    void set(std::uint8_t flag, bool on) noexcept {
        flags = static_cast<std::uint8_t>(on ? flags | flag : flags & ~flag);
    }

    [[nodiscard]] STANCE_INLINE TraceSink* sink() const noexcept { return is(observed) ? observer : nullptr; }

    void attach(TraceSink* new_sink) noexcept {
        observer = new_sink;
        set(observed, new_sink != nullptr);
        next_deadline = 0;
    }

    [[nodiscard]] STANCE_INLINE std::byte* storage() const noexcept {
        STANCE_ASSERT(is(has_storage));
        std::byte* address = nullptr;
        std::memcpy(&address, spare, sizeof address);
        return address;
    }

    STANCE_INLINE void point_at(std::byte* address) noexcept { std::memcpy(spare, &address, sizeof address); }

    void set_storage(std::byte* address) noexcept {
        point_at(address);
        set(has_storage, true);
    }

    template <class T>
    [[nodiscard]] STANCE_INLINE T* part(std::size_t offset) const noexcept {
        return static_cast<T*>(static_cast<void*>(storage() + offset));
    }

    [[nodiscard]] STANCE_INLINE Ticks& cell(std::uint32_t at) const noexcept {
        STANCE_ASSERT(at * sizeof(Ticks) < chart->storage.deepest);
        return part<Ticks>(0)[at];
    }

    [[nodiscard]] STANCE_INLINE bool flag(std::uint32_t at) const noexcept {
        return (static_cast<std::uint64_t>(cell(at / 64)) >> (at % 64) & 1U) != 0;
    }

    void set_flag(std::uint32_t at, bool on) const noexcept {
        const auto bit = static_cast<Ticks>(std::uint64_t{1} << (at % 64));
        cell(at / 64) = on ? cell(at / 64) | bit : cell(at / 64) & ~bit;
    }

    /// Those that it owns. @pre It is an FSM or a view.
    [[nodiscard]] STANCE_INLINE std::byte* objects() const noexcept {
        return is(is_view) ? viewed_objects : storage() + chart->storage.objects;
    }

    /// The deepest state of each lane, from its own on, when a state with a history last exited; 0 if it never has.
    [[nodiscard]] StateIndex* recorded(const StateNode& node) const noexcept {
        return part<StateIndex>(chart->storage.history) + node.history;
    }

    [[nodiscard]] STANCE_INLINE StateIndex deepest(StateIndex lane) const noexcept {
        return lane == 0 ? leaf : part<StateIndex>(chart->storage.deepest)[lane];
    }

    [[nodiscard]] STANCE_INLINE StateIndex& deepest(StateIndex lane) noexcept {
        STANCE_ASSERT(lane < chart->lanes);
        return lane == 0 ? leaf : part<StateIndex>(chart->storage.deepest)[lane];
    }

    /// The deepest state of the first lane after `state`'s that has one, or 0. Slower than `next_leaf`, but right in
    /// the middle of a step too, when some regions are empty.
    [[nodiscard]] StateIndex next_deepest(StateIndex state) const noexcept {
        if (call == nullptr) return next_leaf(state);
        for (std::uint32_t lane = chart->states[state].lane + 1U; lane < chart->lanes; ++lane) {
            if (const StateIndex found = deepest(static_cast<StateIndex>(lane))) return found;
        }
        return 0;
    }

    /// The root is always active.
    [[nodiscard]] STANCE_INLINE bool is_active(StateIndex state) const noexcept {
        return chart->contains(state, deepest(chart->states[state].lane));
    }

    /// The active leaf after `state`, or 0. Between steps, every active leaf is reached so from `leaf`.
    [[nodiscard]] STANCE_INLINE StateIndex next_leaf(StateIndex state) const noexcept {
        const StateIndex lane = chart->states[state].next_lane;
        return lane == 0 ? lane : deepest(lane);
    }

    [[nodiscard]] STANCE_INLINE bool finished() const noexcept { return chart->states[leaf].top_final(); }

    /// It may be as late as the end of the frame that is being played.
    [[nodiscard]] STANCE_INLINE Ticks entry_time(StateIndex state) const noexcept {
        if (state == 0) return is(has_storage) ? cell(0) : 0;
        const StateNode& node = chart->states[state];
        return node.inline_clock ? entered : cell(node.first_cell);
    }

    /// The time since the start.
    [[nodiscard]] Ticks age() const noexcept { return now - entry_time(0); }

    /// Time stands still in a top-level final state.
    [[nodiscard]] STANCE_INLINE Ticks present() const noexcept { return finished() ? earlier(entered, now) : now; }

    [[nodiscard]] STANCE_INLINE Ticks time_since(Ticks then) const noexcept { return span_between(then, present()); }

    /// How long an active state has been so, less the time for which it was paused.
    [[nodiscard]] Ticks elapsed(StateIndex state) const noexcept { return time_since(entry_time(state)); }

    [[nodiscard]] STANCE_NOINLINE bool has_reached(StateIndex state, Ticks delay) const noexcept {
        return elapsed(state) >= threshold_of(delay);
    }

    [[nodiscard]] Ticks delay_of(const TransitionNode& transition) const noexcept {
        return transition.delay_cell == none ? transition.fixed_delay : cell(transition.delay_cell);
    }

    [[nodiscard]] bool is_due(const TransitionNode& transition) const noexcept {
        return has_reached(transition.source, delay_of(transition));
    }

    [[nodiscard]] bool owes_completion(const StateNode& node) const noexcept {
        return node.done_cell != none && cell(node.done_cell) != 0;
    }

    /// A bit for each transition, `disabled_size()` bytes of them.
    [[nodiscard]] unsigned char* disabled_bits() noexcept {
        return is(has_storage) ? part<unsigned char>(chart->storage.disabled) : spare;
    }
    [[nodiscard]] const unsigned char* disabled_bits() const noexcept {
        return is(has_storage) ? part<unsigned char>(chart->storage.disabled) : spare;
    }
    [[nodiscard]] std::size_t disabled_size() const noexcept {
        return is(has_storage) ? (chart->transitions.size() + 7) / 8 : spare_size;
    }

    [[nodiscard]] STANCE_INLINE bool is_enabled(std::uint32_t transition) const noexcept {
        return !is(has_disabled) || !is_disabled(transition);
    }

    [[nodiscard]] STANCE_COLD bool is_disabled(std::uint32_t transition) const noexcept {
        return transition / 8 < disabled_size() && (disabled_bits()[transition / 8] & (1U << (transition % 8))) != 0;
    }

    /// Whether this is an `any()` that would do nothing, since its targets are active.
    [[nodiscard]] STANCE_INLINE bool yields(const TransitionNode& transition) const noexcept {
        return transition.yields && has_arrived(transition);
    }

    [[nodiscard]] STANCE_NOINLINE bool has_arrived(const TransitionNode& transition) const noexcept {
        for (const StateIndex target : chart->targets[transition.targets]) {
            if (!is_active(yield_state(*chart, target))) return false;
        }
        return true;
    }

    // Queries by id, which never fail.
    [[nodiscard]] StateIndex active_index(StateId id) const noexcept {
        const StateIndex state = chart == nullptr ? StateIndex{0} : chart->index_of(id);
        return state != 0 && is_active(state) ? state : StateIndex{0};
    }
    [[nodiscard]] StateId current() const noexcept { return leaf == 0 ? StateId{} : chart->state_id(leaf); }
    [[nodiscard]] double time_in(StateId id) const noexcept {
        const StateIndex state = active_index(id);
        return state == 0 ? 0 : to_seconds(elapsed(state));
    }
};

/// Visits each active state, the root included. @pre The machine is between steps.
template <CallableWith<StateIndex> Visit>
void for_each_active(const Machine& machine, Visit visit) {
    if (machine.leaf != 0) visit(StateIndex{0});
    for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
        for (StateIndex state = leaf; state != 0; state = machine.chart->states[state].parent_in_lane) visit(state);
    }
}

template <CallableWith<StateIndex> Visit>
void visit_lane_down_to(const ChartData& chart, StateIndex state, Visit& visit) {
    if (const StateIndex above = chart.states[state].parent_in_lane) visit_lane_down_to(chart, above, visit);
    visit(state);
}

/// Likewise in document order, and without the root.
template <CallableWith<StateIndex> Visit>
void for_each_active_in_order(const Machine& machine, Visit visit) {
    for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
        visit_lane_down_to(*machine.chart, leaf, visit);
    }
}

/// Sets the clock to `now`, and moves all that the machine remembers with it. Times in a state are cut to `longest`.
STANCE_NOINLINE void set_clock(Machine& machine, Ticks now, Ticks longest = clock_limit) noexcept {
    const auto move = [&](Ticks& time) { time = now - earlier(machine.now - time, longest); };
    for_each_active(machine, [&](StateIndex state) {
        if (!machine.is(Machine::has_storage)) return;
        const StateNode& node = machine.chart->states[state];
        for (std::uint32_t at = 0; at != node.clock_cells; ++at) move(machine.cell(node.first_cell + at));
    });
    move(machine.entered);
    machine.now = now;
    machine.next_deadline = 0;
}

/// What to set the clock to, and cut times to, before a frame would take it to its limit.
inline constexpr Ticks wound_back = longest_span - 1;

}  // namespace stance::detail
