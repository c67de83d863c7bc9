// The tables that machines run on. States are numbered here in document order, so that a state's descendants are
// the numbers from its own up to its `end`, and histories come after all the rest.
//
// Lanes. States that can be active together but are not nested lie in different lanes: a parallel state's first
// region continues its lane, and each later region starts another. States that exclude each other reuse lanes. A
// machine keeps one number for each lane, its deepest: the deepest active state there, or 0.
//
// Cells. Each state owns a few of the machine's 64-bit cells, reused in the same way: when it was entered, when
// each `every` last came due, each computed delay, and whether its completion is still owed.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <stance/detail/base/index_table.hpp>
#include <stance/detail/chart/draft.hpp>
#include <stance/error.hpp>
#include <stance/ids.hpp>

namespace stance::detail {

inline constexpr StateIndex no_state = 0xFFFF;

/// A key is what a list of transitions answers to: one of these, or one of the chart's events.
enum TriggerKey : std::uint32_t { polled_key, immediate_key, done_key, unheard_key, first_event_key };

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
    std::uint32_t first_cell = 0;  ///< clock cells come first: the entry time unless inline, then each `every`
    std::uint32_t clock_cells = 0;
    std::uint32_t cells = 0;
    std::uint32_t done_cell = none;  ///< non-zero while its completion is owed
    std::uint32_t history = none;    ///< where a machine records its deepest states
    std::uint32_t declared = 0;
    std::uint64_t own_keys = 0;  ///< `key_bit`s, to skip most look-ups
    std::uint64_t any_keys = 0;

    [[nodiscard]] bool compound() const noexcept { return !leaf && kind == Kind::plain; }
    [[nodiscard]] bool has_stay() const noexcept { return !stay.empty() || !every.empty(); }
};

constexpr std::uint64_t key_bit(std::uint32_t key) noexcept { return std::uint64_t{1} << (key % 64U); }

struct TransitionNode {
    Range guards;  ///< in `callbacks`
    Range actions;
    Range targets;
    Ticks fixed_delay = 0;
    std::uint32_t delay_cell = none;
    std::uint32_t next = none;  ///< the next of its source's own, or `any()`, transitions with its key
    StateIndex source = 0;
    StateIndex domain = no_state;  ///< the deepest state that it does not exit; unknown if it targets a history
    Wait wait = Wait::polled;
    bool timed = false;
    bool any = false;
    bool local = false;
    bool yields = false;  ///< an `any()` that does nothing while its target is active
};

struct Repeat {
    Callback action;
    Ticks period;
    std::uint32_t cell;
};

/// A transition as one leaf would take it, while that is the only active one. It is a hop if it always leads to the
/// same single leaf, with no completion on either side, which leaves nothing to work out.
struct Candidate {
    const Callback* enter = nullptr;  ///< a bare hop's one hook, if it has one
    Call enter_call = nullptr;        ///< that hook's function, one load sooner
    Ticks wake_after = 0;             ///< a hop's target's `first_deadline`, or far in the past if that is not fixed
    std::uint32_t transition = none;
    StateIndex hop_target = 0;  ///< 0 if it is no hop
    bool conditional = false;   ///< it has a guard or a delay
    bool bare = false;          ///< a hop with nothing to run or record but at most one hook of its target
    bool unsettled = false;     ///< a hop after which there may be steps to take, or a `next_deadline` to search for
    bool stays = false;         ///< a hop after which some stay may be due in the same update
    bool direct = false;        ///< bare, and neither conditional nor unsettled
};

/// A menu is the choices that one key offers one leaf, by rank, ended by a choice with no transition. A null menu
/// is empty. A first choice with no transition says that there is no menu, and that the Selector must be asked.
using CandidateList = const Candidate*;

/// One event's menu for each state. The event's type and value give its slot among the chart's columns.
struct EventTable {
    TypeId type;
    const CandidateList* menus;
};

inline constexpr std::size_t column_count = 128;

/// What selection would find while this state is an active leaf, worked out ahead of time.
struct Plan {
    /// An update in which no timer is due: the first guard of each candidate, by rank, and then the stays.
    const Callback* poll = nullptr;
    /// Likewise once the timer is due, for a leaf with `fixed_wake` and exactly one timer; else null.
    const Callback* late_poll = nullptr;
    /// Inside a parallel state, where all guards come before any stay: the two halves of its lane's poll, or null.
    const Callback* lane_guards = nullptr;
    const Callback* lane_stays = nullptr;
    /// How long after entry `poll` stops being enough, where `fixed_wake` says that one number can tell.
    Ticks first_deadline = never;
    bool fixed_wake = false;
    bool regions = false;    ///< the first leaf of a parallel state, whose `poll` stands for those of all lanes
    bool busy = false;       ///< it or an ancestor has work on every update
    bool unplanned = false;  ///< that work is in no poll
    bool settles = false;    ///< it or an ancestor has an `immediately()`
};

/// Where things lie in a machine's one block of memory, its storage. Owned objects come first.
struct StorageLayout {
    std::size_t cells = 0;
    std::size_t tips = 0;
    std::size_t history = 0;
    std::size_t scratch = 0;   ///< working space of a step; what precedes it is the machine's state
    std::size_t disabled = 0;  ///< a bit for each transition; a crowd's storages end here
    std::size_t staging = 0;   ///< room to copy objects before any is overwritten
    std::size_t size = 0;
    std::size_t alignment = alignof(Ticks);
    bool needed = false;  ///< false if a machine's inline fields hold everything
    bool copy_can_throw = false;
};

/// Something on the heap that lives as long as the chart: a callable, a prototype, a share of an object.
struct Held {
    void* object;
    void (*destroy)(void*) noexcept;
};

struct ChartData {
    Array<Plan> plans;                   ///< for each state
    EventTable columns[column_count]{};  ///< an event that has none is looked up in the two tables
    IndexTable enum_keys;
    IndexTable type_keys;
    Array<StateNode> states;
    Array<TransitionNode> transitions;
    Array<Callback> callbacks;
    Array<Candidate> choices;  ///< the first has no transition
    Array<StateIndex> targets;
    Array<Repeat> repeats;
    Array<std::uint32_t> timers;
    Array<std::uint32_t> wider_key;  ///< for an enum value's key, that of its whole type
    IndexTable lists;                ///< a state and a key to the first such transition
    IndexTable children;             ///< a declared parent and a name to the declared child
    Array<Callback> links;           ///< what the plans point into
    Array<CandidateList> menus;      ///< for each key, for each state; empty if that would be too many
    StorageLayout storage;
    std::uint32_t lanes = 1;
    std::uint32_t max_steps = 1000;
    bool stay_on_entry = false;
    bool root_timed = false;  ///< something can ask how long the root has been active
    bool sealed = false;      ///< `build()` was called
    bool valid = false;       ///< and succeeded

    Draft draft;
    Array<Held> held;
    void (*error_handler)(const void* object, const Error& error) = nullptr;
    const void* error_object = nullptr;
    mutable std::atomic<std::size_t> users{1};

    STANCE_COLD ChartData() {
        draft.states[draft.states.add(DeclaredState{})].mark = mark_of(0, reinterpret_cast<std::uintptr_t>(this));
    }
    ChartData(const ChartData&) = delete;
    ChartData& operator=(const ChartData&) = delete;
    STANCE_COLD ~ChartData() {
        for (const Held& item : held) item.destroy(item.object);
    }

    template <class Id>
    [[nodiscard]] static Id make_id(std::uint32_t number, std::uint32_t mark) noexcept {
        Id id;
        id.number_ = number;
        id.mark_ = mark;
        return id;
    }

    [[nodiscard]] StateId declared_id(std::uint32_t declared) const noexcept {
        return declared == 0 || declared == none ? StateId{} : make_id<StateId>(declared, draft.states[declared].mark);
    }
    [[nodiscard]] StateId state_id(StateIndex state) const noexcept { return declared_id(states[state].declared); }
    [[nodiscard]] TransitionId transition_id(std::uint32_t at) const noexcept {
        return at == none ? TransitionId{} : make_id<TransitionId>(at + 1, draft.transitions[at].mark);
    }

    /// The state's place in the draft, or `none` if the id is null or foreign.
    [[nodiscard]] std::uint32_t declared_of(StateId id) const noexcept {
        const bool own = id.index() < draft.states.size() - 1 && id.mark_ == draft.states[id.number_].mark;
        return own ? id.number_ : none;
    }

    [[nodiscard]] bool owns(TransitionId id) const noexcept {
        return id.index() < draft.transitions.size() && id.mark_ == draft.transitions[id.index()].mark;
    }

    /// @return the state, or 0 if the id is null or foreign, or the chart is not valid.
    [[nodiscard]] StateIndex index_of(StateId id) const noexcept {
        const std::uint32_t declared = valid ? declared_of(id) : none;
        return declared == none ? StateIndex{0} : static_cast<StateIndex>(draft.states[declared].order);
    }

    /// Whether `inner` is `outer` or a descendant of it. A history contains nothing.
    [[nodiscard]] STANCE_INLINE bool contains(StateIndex outer, StateIndex inner) const noexcept {
        return inner >= outer && inner < states[outer].end;
    }

    /// The first of a state's own, or `any()`, transitions that answer to `key`, or `none`.
    [[nodiscard]] STANCE_INLINE std::uint32_t first_in_list(StateIndex state, bool any,
                                                            std::uint32_t key) const noexcept {
        const StateNode& node = states[state];
        if (((any ? node.any_keys : node.own_keys) & key_bit(key)) == 0) return none;
        return lists.find(list_key(state, any), key);
    }

    static constexpr std::uint64_t list_key(StateIndex state, bool any) noexcept { return state * 2U + (any ? 1 : 0); }

    /// Values below `column_count` of one type have different slots, so a column need only say its type.
    STANCE_INLINE static constexpr std::size_t column_slot(TypeId type, std::uint64_t value) noexcept {
        return static_cast<std::size_t>(((static_cast<std::uint64_t>(type) >> 1U) + value) % column_count);
    }

    [[nodiscard]] STANCE_INLINE CandidateList menu_of(StateIndex leaf, TypeId type, std::uint64_t value,
                                                      bool is_enum) const noexcept {
        const EventTable& column = columns[column_slot(type, value)];
        if (column.type != type || value >= column_count) [[unlikely]]
            return menu_of(leaf, key_of(type, value, is_enum));
        return column.menus[leaf];
    }

    [[nodiscard]] CandidateList menu_of(StateIndex leaf, std::uint32_t key) const noexcept {
        return menus.empty() ? choices.begin() : menus[std::size_t{key} * plans.size() + leaf];
    }

    [[nodiscard]] STANCE_NOINLINE std::uint32_t key_of(TypeId type, std::uint64_t value, bool is_enum) const noexcept {
        const auto group = static_cast<std::uint64_t>(type);
        std::uint32_t key = is_enum ? enum_keys.find(group, value) : none;
        if (key == none) key = type_keys.find(group, 0);
        return key == none ? unheard_key : key;
    }
};

/// Sends an error to the chart's handler, which may return. With no chart or no handler it fails.
STANCE_COLD void report(const ChartData* chart, const Error& error) {
    if (chart == nullptr || chart->error_handler == nullptr) fail(error);
    chart->error_handler(chart->error_object, error);
}

STANCE_COLD void report(const ChartData* chart, TextParts parts) { report(chart, make_error(parts)); }

inline const ChartData* retain(const ChartData* chart) noexcept {
    if (chart != nullptr) chart->users.fetch_add(1, std::memory_order_relaxed);
    return chart;
}

STANCE_NOINLINE void release(const ChartData* chart) noexcept {
    if (chart != nullptr && chart->users.fetch_sub(1, std::memory_order_acq_rel) == 1) delete chart;
}

/// One share of a chart.
class ChartShare {
public:
    ChartShare() = default;
    /// Takes over a share that is already counted.
    explicit ChartShare(const ChartData* chart) noexcept : chart_{chart} {}
    ChartShare(const ChartShare& other) noexcept : chart_{retain(other.chart_)} {}
    ChartShare(ChartShare&& other) noexcept : chart_{std::exchange(other.chart_, nullptr)} {}
    ChartShare& operator=(ChartShare other) noexcept {
        std::swap(chart_, other.chart_);
        return *this;
    }
    ~ChartShare() { release(chart_); }

    [[nodiscard]] STANCE_INLINE const ChartData* get() const noexcept { return chart_; }
    [[nodiscard]] bool valid() const noexcept { return chart_ != nullptr && chart_->valid; }

private:
    const ChartData* chart_ = nullptr;
};

/// The door through which Stance's other layers reach the insides of its public classes.
struct Access {
    template <class Public>
    STANCE_INLINE static auto& inside(Public& object) noexcept {
        return object.inside_;
    }

    template <class Public, class... Parts>
    STANCE_INLINE static Public make(Parts&&... parts) {
        return Public{static_cast<Parts&&>(parts)...};
    }
};

}  // namespace stance::detail
