// States and transitions as the engine reads them. States are numbered here in document order, so that a state's
// descendants are the numbers from its own up to its `end`, and histories come after all the rest.
//
// Lanes. States that can be active together but are not nested lie in different lanes: a parallel state's first
// region continues its lane, and each later region starts another. States that exclude each other reuse lanes. A
// machine keeps one number for each lane: the deepest active state there, or 0.
//
// Cells. Each state owns a few of the machine's 64-bit cells, reused in the same way: when it was entered, when each
// `every` and named timer last started, each computed delay, whether its completion is still owed, and a flag for
// each timer that needs one. The root also has those of the kept events.
//
// Timers. All that can come due is a `Timer`: a start, a delay and perhaps a flag. engine/timeline.hpp reads them.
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

/// What only some charts use, so that the others need not pay for it. A step that has any of the first four is no jump.
using Features = std::uint32_t;
namespace feature {
inline constexpr Features regions = 1U << 0U;  ///< a parallel state, or a transition with several targets
inline constexpr Features on_done = 1U << 1U;  ///< such a transition, and then each final state that has a parent
inline constexpr Features history_target = 1U << 2U;
inline constexpr Features late_start = 1U << 3U;  ///< `carry_over(false)`
inline constexpr Features computed_delay = 1U << 4U;
inline constexpr Features pause = 1U << 5U;
inline constexpr Features kept_events = 1U << 6U;  ///< a `within`
inline constexpr Features handlers = 1U << 7U;     ///< an `on_event`, which only a chart has and no state
}  // namespace feature

struct Timer;

struct StateNode {
    Range enter;  ///< in `callbacks`: its enter actions, its own computed delays, its transitions' delays and arms
    Range stay;
    Range exit;  ///< its transitions' disarms, then its exit actions
    Range pauses;
    Range handlers;
    Range pause_list;                    ///< for a leaf, in `pause_lists`: the pauses of its lane, outermost first
    Range own_timers;                    ///< in `timers`: its `at`s, `every`s and named timers, as declared
    const Timer* first_timer = nullptr;  ///< starts the list of all that can come due in its lane, from it outwards
    Range initials;                      ///< in `targets`, if `initial` is only the first of several
    StateIndex parent = 0;
    StateIndex end = 0;
    StateIndex lane = 0;
    StateIndex depth = 0;
    StateIndex parent_in_lane = 0;
    StateIndex lane_top = 0;          ///< the outermost of it and its ancestors in its lane
    StateIndex timed_state = 0;       ///< the innermost of those that has `own_timers`, or 0
    StateIndex initial = 0;           ///< where plain entry goes; for a history, its default
    StateIndex next_region = 0;       ///< the region that follows this state's own in any legal set, or 0
    StateIndex next_lane = 0;         ///< that region's lane, or 0
    StateIndex stay_above = 0;        ///< the nearest ancestor in its lane with a stay, or 0
    StateIndex handlers_above = 0;    ///< likewise with an `on_event`
    StateIndex history_above = 0;     ///< the nearest ancestor with a history, or 0
    StateIndex any_scope = no_state;  ///< itself or the nearest ancestor with an `any()`
    Kind kind = Kind::plain;
    bool leaf = false;
    bool keeps_deep_history = false;
    bool inline_clock = false;     ///< a leaf of lane 0, whose entry time is `Machine::entered`
    bool settles = false;          ///< it or an ancestor has an `immediately()`
    bool hears_kept = false;       ///< likewise, a transition with a `within`
    bool may_pause = false;        ///< likewise, a `paused_while`
    std::uint32_t first_cell = 0;  ///< clock cells come first: the entry time unless inline, then other starts
    std::uint32_t clock_cells = 0;
    std::uint32_t cells = 0;
    std::uint32_t done_cell = none;  ///< non-zero while its completion is owed
    std::uint32_t history = none;    ///< where a machine records what was active inside it
    std::uint32_t declared = 0;
    Features features = 0;
    std::uint64_t own_keys = 0;  ///< `key_bit`s, to skip most look-ups
    std::uint64_t any_keys = 0;
    std::uint64_t handled_keys = 0;  ///< those of its own `on_event`s, and of its ancestors' in its lane

    [[nodiscard]] bool compound() const noexcept { return !leaf && kind == Kind::plain; }
    /// Whether, while it is active, every active leaf is this state or lies inside it.
    [[nodiscard]] bool alone() const noexcept { return lane == 0 && next_lane == 0; }
    [[nodiscard]] bool top_final() const noexcept { return kind == Kind::final && parent == 0; }
};

struct TransitionNode {
    Range conditions;  ///< in `callbacks`: the library's own, and then its `guards`
    Range guards;
    Range actions;
    Range targets;
    Ticks fixed_delay = 0;
    std::uint32_t delay_cell = none;
    std::uint32_t spent_flag = none;   ///< for a timer that may not leave its source: set once it has fired
    std::uint32_t named_timer = none;  ///< in `timers`: what it waits for
    std::uint32_t visits = none;       ///< for a listening transition, in `Draft::objects`: see machine/visits.hpp
    std::uint32_t next = none;         ///< the next of its source's own, or `any()`, transitions with its key
    Features features = 0;
    StateIndex source = 0;
    StateIndex domain = no_state;  ///< the deepest state that it does not exit; unknown if it targets a history
    Wait wait = Wait::polled;
    bool timed = false;
    bool any = false;
    bool local = false;
    bool yields = false;  ///< an `any()` that does nothing while its target is active

    /// Whether each update tries it.
    [[nodiscard]] bool needs_no_cause() const noexcept {
        return wait == Wait::polled || wait == Wait::immediate || wait == Wait::timer;
    }
    [[nodiscard]] bool polled_timer() const noexcept { return timed && wait == Wait::polled; }
    /// Whether it can hold only once one of its `Timer`s has come due.
    [[nodiscard]] bool has_deadline() const noexcept { return timed || wait == Wait::timer || wait == Wait::done; }
    [[nodiscard]] bool fires_once() const noexcept {
        return spent_flag != none && guards.empty() && (wait == Wait::polled || wait == Wait::immediate);
    }
};

struct Timer {
    const Timer* next = nullptr;      ///< see `StateNode::first_timer`
    Ticks delay = 0;                  ///< unless it has a `delay_cell`
    Ticks threshold = 0;              ///< of that delay
    std::uint32_t start_cell = none;  ///< or `none` for `Machine::entered`
    std::uint32_t delay_cell = none;
    std::uint32_t flag = none;  ///< a bit among the cells: set while a named timer runs, or once another has fired
    std::uint32_t transition = none;
    std::uint32_t action = none;    ///< in `callbacks`
    std::uint32_t computed = none;  ///< likewise, if its delay is computed
    std::uint32_t kept = none;      ///< for a window, in `kept_events`
    std::uint32_t declared = none;  ///< for a state's own, its place in the draft
    StateIndex state = 0;           ///< on whose clock it runs
    TimerKind kind = TimerKind::after;
    bool guarded = false;  ///< a guard may hold its transition back, which each update then tries again
    bool plain = true;  ///< it is a state's own, or the first condition of a polled transition that waits for no other
};

/// An event that some transition waits for with a `within`.
struct KeptEvent {
    std::uint32_t key;
    std::uint32_t transition;  ///< the one with the longest `within`
    Ticks oldest = 0;          ///< the greatest age at which that takes it
    Range sources{};           ///< in `targets`: those of all its transitions that have a `within`
    std::uint32_t sent_cell = none;
    std::uint32_t place_cell = none;
};

/// Where things lie in a machine's one block of memory, its storage. The cells come first.
struct StorageLayout {
    std::size_t deepest = 0;  ///< for each lane
    std::size_t history = 0;
    std::size_t scratch = 0;   ///< a step's working space, if there are many lanes; the machine's state ends here
    std::size_t disabled = 0;  ///< a bit for each transition; a crowd's agents have nothing from here on
    std::size_t objects = 0;   ///< those that it owns; all before them is plain bytes
    std::size_t staging = 0;   ///< room to copy objects before any is overwritten
    std::size_t size = 0;
    std::size_t alignment = alignof(Ticks);
    bool needed = false;  ///< false if a machine's inline fields hold everything
    bool copy_can_throw = false;
    bool take_can_throw = false;
};

}  // namespace stance::detail
