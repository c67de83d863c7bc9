// States and transitions as the engine reads them. States are numbered here in document order, so that a state's
// descendants are the numbers from its own up to its `end`, and histories come after all the rest.
//
// Lanes. States that can be active together but are not nested lie in different lanes: a parallel state's first
// region continues its lane, and each later region starts another. States that exclude each other reuse lanes. A
// machine keeps one number for each lane: the deepest active state there, or 0.
//
// Cells. Each state owns a few of the machine's 64-bit cells, reused in the same way: when it was entered, when
// each `every` last came due, each computed delay, how many `at`s have run, and whether its completion is still
// owed. The root also has those of the kept events.
#pragma once

#include <cstddef>
#include <cstdint>

#include <stance/detail/chart/draft.hpp>

namespace stance::detail {

inline constexpr StateIndex no_state = 0xFFFF;

/// Working space for up to this many lanes lives on the stack.
inline constexpr std::uint32_t few_lanes = 8;

/// What a list of transitions answers to: one of these, or one of the chart's events.
enum TriggerKey : std::uint32_t { polled_key, immediate_key, done_key, unheard_key, first_event_key };

constexpr std::uint64_t key_bit(std::uint32_t key) noexcept { return std::uint64_t{1} << (key % 64U); }

/// What a state or a transition uses beyond hooks, guards and a fixed delay. No shortcut touches a state or a
/// transition with a feature, unless the allow-list in jump_maker.hpp names that feature.
using Features = std::uint32_t;
namespace feature {
inline constexpr Features regions = 1U << 0U;     ///< a parallel state, or a transition with several targets
inline constexpr Features completion = 1U << 1U;  ///< a final state, or an `on_done()`
inline constexpr Features history_target = 1U << 2U;
inline constexpr Features every = 1U << 3U;
inline constexpr Features computed_delay = 1U << 4U;
inline constexpr Features pause = 1U << 5U;
inline constexpr Features moments = 1U << 6U;      ///< an `at`
inline constexpr Features kept_events = 1U << 7U;  ///< the root's, if any transition has a `within`
inline constexpr Features carry_over = 1U << 8U;
}  // namespace feature

struct StateNode {
    Range enter;  ///< in `callbacks`: its enter actions, then its transitions' delays and arms
    Range stay;
    Range exit;    ///< its transitions' disarms, then its exit actions
    Range every;   ///< in `repeats`
    Range timers;  ///< in `timers`: its transitions that can come due with no event
    StateIndex parent = 0;
    StateIndex end = 0;
    StateIndex lane = 0;
    StateIndex depth = 0;
    StateIndex parent_in_lane = 0;
    StateIndex initial = 0;           ///< where plain entry goes; for a history, its default
    StateIndex next_region = 0;       ///< the region that follows this state's own in any legal set, or 0
    StateIndex next_lane = 0;         ///< that region's lane, or 0
    StateIndex stay_above = 0;        ///< the nearest ancestor in its lane with a stay or `every`, or 0
    StateIndex history_above = 0;     ///< the nearest ancestor with a history, or 0
    StateIndex any_scope = no_state;  ///< itself or the nearest ancestor with an `any()`
    Kind kind = Kind::plain;
    bool leaf = false;
    bool keeps_deep_history = false;
    bool inline_clock = false;     ///< a leaf of lane 0, whose entry time is `Machine::entered`
    bool settles = false;          ///< it or an ancestor has an `immediately()`
    std::uint32_t first_cell = 0;  ///< clock cells come first: the entry time unless inline, then each `every`
    std::uint32_t clock_cells = 0;
    std::uint32_t cells = 0;
    std::uint32_t done_cell = none;  ///< non-zero while its completion is owed
    std::uint32_t history = none;    ///< where a machine records what was active inside it
    std::uint32_t declared = 0;
    Features features = 0;
    std::uint64_t own_keys = 0;  ///< `key_bit`s, to skip most look-ups
    std::uint64_t any_keys = 0;

    [[nodiscard]] bool compound() const noexcept { return !leaf && kind == Kind::plain; }
    [[nodiscard]] bool has_stay() const noexcept { return !stay.empty() || !every.empty(); }
    [[nodiscard]] bool top_final() const noexcept { return kind == Kind::final && parent == 0; }
};

struct TransitionNode {
    Range conditions;  ///< in `callbacks`: the library's own, and then its `guards`
    Range guards;
    Range actions;
    Range targets;
    Ticks fixed_delay = 0;
    std::uint32_t delay_cell = none;
    std::uint32_t next = none;  ///< the next of its source's own, or `any()`, transitions with its key
    Features features = 0;
    StateIndex source = 0;
    StateIndex domain = no_state;  ///< the deepest state that it does not exit; unknown if it targets a history
    Wait wait = Wait::polled;
    bool timed = false;
    bool any = false;
    bool local = false;
    bool yields = false;  ///< an `any()` that does nothing while its target is active

    /// Whether each update tries it.
    [[nodiscard]] bool needs_no_cause() const noexcept { return wait == Wait::polled || wait == Wait::immediate; }
    [[nodiscard]] bool polled_timer() const noexcept { return timed && wait == Wait::polled; }
};

struct Repeat {
    Callback action;
    Ticks period;
    std::uint32_t cell;
};

/// An `at`.
struct Moment {
    Callback action;
    Ticks delay;
    std::uint32_t declared;  ///< which orders those with equal delays
};

/// A state's `paused_while`s and `at`s.
struct StateTiming {
    Range pauses;                      ///< in `callbacks`
    Range moments;                     ///< in `moments`, earliest first
    std::uint32_t moments_run = none;  ///< the cell that counts them
};

/// An event that some transition waits for with a `within`.
struct KeptEvent {
    std::uint32_t key;
    std::uint32_t transition;  ///< the one with the longest `within`
    std::uint32_t sent_cell = none;
    std::uint32_t place_cell = none;
};

/// Where things lie in a machine's one block of memory, its storage. Owned objects come first.
struct StorageLayout {
    std::size_t started = 0;  ///< when the root was entered; all from here on is plain bytes
    std::size_t cells = 0;
    std::size_t deepest = 0;  ///< for each lane
    std::size_t history = 0;
    std::size_t scratch = 0;   ///< a step's working space, if there are many lanes; the machine's state ends here
    std::size_t disabled = 0;  ///< a bit for each transition; a crowd's agents have nothing from here on
    std::size_t staging = 0;   ///< room to copy objects before any is overwritten
    std::size_t size = 0;
    std::size_t alignment = alignof(Ticks);
    bool needed = false;  ///< false if a machine's inline fields hold everything
    bool copy_can_throw = false;
    bool take_can_throw = false;
};

}  // namespace stance::detail
