// A chart: its declaration, the tables that machines run on, and its shared ownership.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <stance/detail/base/access.hpp>
#include <stance/detail/base/index_table.hpp>
#include <stance/detail/chart/feature_code.hpp>
#include <stance/detail/chart/nodes.hpp>
#include <stance/detail/chart/shortcuts.hpp>
#include <stance/error.hpp>
#include <stance/ids.hpp>

namespace stance::detail {

struct Machine;
class OwnedMachine;
struct Request;

/// The ways into the engine, which `build()` fills in. A file that only drives machines calls through these, and so
/// need not compile the engine. fast/calls.hpp says what each does.
struct EntryPoints {
    void (*start)(Machine& machine, void* context);
    void (*update)(Machine& machine, void* context, double seconds);
    bool (*request)(Machine& machine, void* context, const Request& request);
    void (*resume_update)(CallState& call, void* context, const Callback* link);
    bool (*offer_event)(CallState& call, void* context, const Candidate& first);
    void (*follow_jump)(CallState& call, void* context, const Candidate& jump);
    void (*copy)(OwnedMachine& empty, const OwnedMachine& original);
    void (*destroy)(OwnedMachine& machine) noexcept;
};

/// Something on the heap that lives as long as the chart: a callable, a prototype, a share of an object.
struct Held {
    void* object;
    void (*destroy)(void*) noexcept;
};

struct ChartData {
    // What most code reads comes first, where the instructions that reach it are shorter.
    Array<StateNode> states;
    Array<TransitionNode> transitions;
    Array<Callback> callbacks;
    Features features = 0;  ///< of all its states and transitions
    std::uint32_t lanes = 1;
    std::uint32_t max_steps = 1000;
    bool stay_on_entry = false;
    bool root_timed = false;  ///< something can ask how long the root has been active
    bool sealed = false;      ///< `build()` was called
    bool valid = false;       ///< and succeeded
    Shortcuts shortcuts;
    EntryPoints entry_points{};
    FeatureCode code{};
    Array<StateIndex> targets;
    Array<StateId> target_ids;  ///< the same, for `Chart::targets`
    Array<Timer> timers;
    Array<std::uint32_t> named_timers;  ///< for each `TimerId`, its place in `timers`
    Array<KeptEvent> kept_events;
    Array<std::uint32_t> kept_by_key;  ///< places in `kept_events`, or `none`; empty if there are none
    Array<std::uint32_t> pause_lists;  ///< places in `callbacks`
    Array<StateIndex> history_owners;  ///< the states that have a history
    IndexTable enum_keys;
    IndexTable type_keys;
    Array<std::uint32_t> wider_key;  ///< the other key whose lists a key tries: for an enum value, its whole type's
    IndexTable lists;                ///< a state and a key to the first such transition
    IndexTable children;             ///< a declared parent and a name to the declared child
    StorageLayout storage;

    Draft draft;
    Array<Held> held;
    void (*error_handler)(const void* object, const Error& error) = nullptr;
    const void* error_object = nullptr;
    mutable std::atomic<std::size_t> users{1};
    /// Those who only read its names and tables, and one more while it has users. What it holds goes with the last
    /// user, so a reader can outlive the library that built the chart.
    mutable std::atomic<std::size_t> readers{1};

    // It delegates, so that the destructor cleans up after a failure and no second copy of that code is compiled.
    STANCE_COLD ChartData() : ChartData{nullptr} {
        draft.states[draft.states.add(DeclaredState{})].mark = mark_of(0, reinterpret_cast<std::uintptr_t>(this));
    }
    ChartData(const ChartData&) = delete;
    ChartData& operator=(const ChartData&) = delete;
    STANCE_COLD ~ChartData() {}  // NOLINT(modernize-use-equals-default): the attribute keeps it out of line

    [[nodiscard]] STANCE_INLINE bool uses(Features some) const noexcept { return (features & some) != 0; }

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

    [[nodiscard]] bool owns(TimerId id) const noexcept {
        return id.index() < draft.named_timers.size() && id.mark_ == draft.timers[draft.named_timers[id.index()]].mark;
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

    /// The first transition that an event tries in the lane of `leaf`, or null if it tries none.
    [[nodiscard]] STANCE_INLINE const Candidate* first_candidate(StateIndex leaf, TypeId type, std::uint64_t value,
                                                                 bool is_enum) const noexcept {
        const EventTable& table = shortcuts.tables[Shortcuts::table_of(type, value)];
        if (table.type != type || value >= Shortcuts::table_count) [[unlikely]]
            return shortcuts.first_candidate(leaf, key_of(type, value, is_enum));
        return table.candidates[leaf];
    }

    [[nodiscard]] const Candidate* first_candidate(StateIndex leaf, const Event& event) const noexcept {
        return first_candidate(leaf, event.type, event.value, event.names->is_enum);
    }

    [[nodiscard]] STANCE_INLINE std::uint32_t key_of(const Event& event) const noexcept {
        const std::size_t table = Shortcuts::table_of(event.type, event.value);
        if (shortcuts.tables[table].type == event.type && event.value < Shortcuts::table_count) [[likely]]
            return shortcuts.table_keys[table];
        return key_of(event.type, event.value, event.names->is_enum);
    }

    /// A state's quoted path, for a message.
    [[nodiscard]] std::string describe(StateIndex state) const { return describe_state(draft, states[state].declared); }

    [[nodiscard]] STANCE_NOINLINE std::uint32_t key_of(TypeId type, std::uint64_t value, bool is_enum) const noexcept {
        const auto group = static_cast<std::uint64_t>(type);
        std::uint32_t key = is_enum ? enum_keys.find(group, value) : none;
        if (key == none) key = type_keys.find(group, 0);
        return key == none ? unheard_key : key;
    }

private:
    explicit ChartData(std::nullptr_t) noexcept {}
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

STANCE_NOINLINE void stop_reading(const ChartData* chart) noexcept {
    if (chart != nullptr && chart->readers.fetch_sub(1, std::memory_order_acq_rel) == 1) dispose(chart);
}

STANCE_NOINLINE void release(const ChartData* chart) noexcept {
    if (chart == nullptr || chart->users.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
    for (const Held& item : chart->held) item.destroy(item.object);
    stop_reading(chart);
}

/// One share of a chart.
class ChartShare {
public:
    ChartShare() = default;
    /// Takes over a share that is already counted.
    explicit ChartShare(const ChartData* chart) noexcept : chart_{chart} {}
    ChartShare(const ChartShare& other) noexcept : chart_{retain(other.chart_)} {}
    ChartShare(ChartShare&& other) noexcept : chart_{other.chart_} { other.chart_ = nullptr; }
    ChartShare& operator=(ChartShare other) noexcept {
        const ChartData* const old = chart_;
        chart_ = other.chart_;
        other.chart_ = old;
        return *this;
    }
    ~ChartShare() { release(chart_); }

    [[nodiscard]] STANCE_INLINE const ChartData* get() const noexcept { return chart_; }
    [[nodiscard]] bool valid() const noexcept { return chart_ != nullptr && chart_->valid; }

private:
    const ChartData* chart_ = nullptr;
};

}  // namespace stance::detail
