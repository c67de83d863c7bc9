// A chart as it was declared. States are numbered here in declaration order, as their ids are.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <stance/detail/base/array.hpp>
#include <stance/detail/base/hash.hpp>
#include <stance/detail/base/index_table.hpp>
#include <stance/detail/base/text.hpp>
#include <stance/detail/base/time.hpp>
#include <stance/detail/chart/callback.hpp>
#include <stance/detail/chart/event.hpp>

namespace stance {
class Archive;
}

namespace stance::detail {

enum class Kind : std::uint8_t { plain, parallel, final, shallow_history, deep_history };

constexpr bool is_history(Kind kind) noexcept { return kind == Kind::shallow_history || kind == Kind::deep_history; }

/// What a transition waits for.
enum class Wait : std::uint8_t { polled, immediate, done, manual, event_type, event_value, timer };

enum class Delay : std::uint8_t { absent, fixed, computed };

/// Where a callback is attached. The first seven belong to a state, and the rest to a transition. `ring` is the action
/// of an `at` or an `every`, and `period` computes the delay of one.
enum class Hook : std::uint8_t {
    enter,
    stay,
    exit,
    ring,
    period,
    pause,
    event,
    delay,
    arm,
    disarm,
    decide,
    guard,
    fire,
    action
};

inline constexpr std::size_t state_hooks = 7;
inline constexpr std::size_t transition_hooks = 7;

STANCE_INLINE constexpr bool is_state_hook(Hook hook) noexcept { return static_cast<std::size_t>(hook) < state_hooks; }

/// A hook's place among its state's hooks, or among its transition's.
STANCE_INLINE constexpr std::size_t hook_slot(Hook hook) noexcept {
    return static_cast<std::size_t>(hook) - (is_state_hook(hook) ? 0 : state_hooks);
}

constexpr bool is_guard(Hook hook) noexcept { return hook == Hook::guard || hook == Hook::pause; }

constexpr bool runs_in_step(Hook hook) noexcept {
    return is_state_hook(hook) ? hook == Hook::enter || hook == Hook::exit || hook == Hook::period
                               : hook != Hook::decide && hook != Hook::guard;
}

constexpr bool runs_on_the_way_out(Hook hook) noexcept {
    return hook == Hook::exit || hook == Hook::disarm || hook == Hook::fire || hook == Hook::action;
}

/// A list that is threaded through the `next` members of an array's elements.
struct LinkedList {
    std::uint32_t first = none;
    std::uint32_t last = none;
};

struct DeclaredCallback {
    Thunks thunks;
    const void* object = nullptr;
    bool takes_control = false;
    std::uint32_t next = none;
};

/// A state declares timers of the first three kinds. `build()` adds the rest, for the transitions that time alone can
/// lead to.
enum class TimerKind : std::uint8_t {
    at,
    every,
    named,
    after,       ///< the delay of a polled or an `immediately()` transition
    listener,    ///< a named timer, as a transition that waits for it sees it
    completion,  ///< the delay of an `on_done()`, which counts only while the completion is owed
    window       ///< the delay of a transition with a `within`, which counts only while its event is kept
};

struct DeclaredTimer {
    TimerKind kind;
    std::uint32_t state;
    Ticks delay = 0;
    std::uint32_t action = none;    ///< in `callbacks`
    std::uint32_t computed = none;  ///< likewise, if its delay is computed
    Range name{};
    std::uint32_t mark = 0;
    std::uint32_t next = none;
};

/// An `on_event`.
struct DeclaredHandler {
    Event event;  ///< with no payload
    Wait wait;    ///< for a whole type, or for one value
    std::uint32_t callback;
    std::uint32_t key = none;  ///< set by `build()`
    std::uint32_t next = none;
};

/// One target of a `may_go_to`.
struct Lead {
    std::uint32_t target;
    std::uint32_t next = none;
};

/// A state's object, for the callbacks that are its members.
struct StateObject {
    const void* address = nullptr;  ///< of the prototype or the shared object, as the class that was passed
    TypeId (*type)() noexcept = nullptr;
    const void* as_interface = nullptr;  ///< the same as its `State`
    TypeId (*interface_type)() noexcept = nullptr;
    std::size_t offset = 0;  ///< among a machine's objects, unless it is shared
    bool is_shared = false;
};

struct DeclaredState {
    Range name;
    std::uint32_t parent = none;
    std::uint32_t initial = none;
    Range initials;  ///< in `targets`, if it starts in several regions at once. `initial` is the first
    std::uint32_t depth = 0;
    std::uint32_t histories = 0;
    std::uint32_t mark = 0;  ///< what its id carries: see `mark_of`
    Kind kind = Kind::plain;
    LinkedList hooks[state_hooks];
    LinkedList transitions;
    LinkedList timers;
    LinkedList objects;
    LinkedList handlers;
    LinkedList leads;
    StateObject object;
    // Set by number_states: its place in document order, and the end of its descendants there.
    std::uint32_t order = 0;
    std::uint32_t end = 0;
};

/// In place of a span of time that was not given.
inline constexpr Ticks unset = -1;

struct DeclaredTransition {
    Range name;
    Range targets;
    std::uint32_t source = 0;
    std::uint32_t next = none;
    std::uint32_t mark = 0;
    Event event{};  ///< with a payload only if it has a `within`; for `Wait::timer`, the value is the id's index
    Ticks fixed_delay = 0;
    Ticks before = unset;
    Ticks within = unset;
    Wait wait = Wait::polled;
    Delay delay = Delay::absent;
    bool reaction = false;
    bool any = false;
    bool local = false;
    bool reenter = false;
    bool carry_over = false;   ///< it was said, whether with true or with false
    bool starts_late = false;  ///< `carry_over(false)`
    LinkedList hooks[transition_hooks];
    LinkedList objects;
};

/// How to handle one class of owned `State` or `Transition` objects.
struct ObjectClass {
    TypeId (*type)() noexcept;
    std::size_t size;
    std::size_t alignment;
    bool copy_can_throw;
    bool take_can_throw;
    void (*copy)(void* place, const void* from);
    /// Overwrites a live object with the contents of `from`, which it may gut.
    void (*take)(void* object, void* from);
    void (*destroy)(void* object) noexcept;
    void (*serialize)(void* object, Archive& archive);
};

struct OwnedObject {
    const ObjectClass* type;
    const void* prototype;
    std::size_t offset;        ///< among a machine's objects
    std::uint32_t state;       ///< its owner, or `none`
    std::uint32_t transition;  ///< its owner, or `none`
    std::uint32_t next = none;
};

struct SharedTransition {
    const void* object;
    std::uint32_t transition;
};

struct FormerPath {
    std::uint32_t state;
    Range path;
};

/// What `Builder::name_event` calls one value of an enum.
struct NamedEvent {
    TypeId type;
    std::uint64_t value;
    Range name;
};

/// A mistake that was noticed during declaration, kept for `problems()`.
struct Fault {
    std::uint32_t state;       ///< its place, or `none`
    std::uint32_t transition;  ///< its place, or `none`
    const char* text;
    Range more{};  ///< in `texts`: what follows that
};

/// An id carries a mark, which tells it from other charts' ids and decides nothing else. The root's comes from the
/// chart's address, a state's from its parent's and its name, and a transition's from those of its ends. So where a
/// reloaded chart lands on an old one's address, a stale id names the same path or nothing.
constexpr std::uint32_t mark_of(std::uint32_t earlier_mark, std::uint64_t part) noexcept {
    return static_cast<std::uint32_t>(hash_combine(earlier_mark * golden_ratio, part));
}

struct Draft {
    Array<DeclaredState> states;  ///< the root comes first
    Array<DeclaredTransition> transitions;
    Array<std::uint32_t> targets;
    Array<DeclaredCallback> callbacks;
    Array<DeclaredHandler> handlers;
    Array<Lead> leads;
    Array<DeclaredTimer> timers;
    Array<std::uint32_t> named_timers;  ///< the places in `timers` of those that have ids
    Array<OwnedObject> objects;
    Array<SharedTransition> shared_transitions;
    Array<FormerPath> former_paths;
    Array<NamedEvent> named_events;
    IndexTable named_event_index;  ///< a type and a value to their place in `named_events`; set by the Validator
    Array<Fault> faults;
    Array<char> texts;
    std::size_t objects_size = 0;
    std::size_t objects_alignment = alignof(Ticks);

    [[nodiscard]] std::string_view text(Range range) const noexcept {
        return {texts.begin() + range.first, std::size_t{range.size()}};
    }

    [[nodiscard]] std::string_view name(std::uint32_t state) const noexcept { return text(states[state].name); }

    /// The named timer that a transition waits for. @pre It waits for one of this chart's.
    [[nodiscard]] const DeclaredTimer& timer_of(const DeclaredTransition& transition) const noexcept {
        return timers[named_timers[static_cast<std::size_t>(transition.event.value)]];
    }

    /// Whether `inner` is a proper descendant of `outer`. A history counts as a child. Needs `number_states`.
    [[nodiscard]] bool encloses(std::uint32_t outer, std::uint32_t inner) const noexcept {
        const bool history = is_history(states[inner].kind);
        const std::uint32_t at = states[history ? states[inner].parent : inner].order;
        return at >= states[outer].order + (history ? 0 : 1) && at < states[outer].end;
    }
};

STANCE_COLD void append_path(std::string& text, const Draft& draft, std::uint32_t state) {
    Array<std::uint32_t> lineage;
    for (; state != 0; state = draft.states[state].parent) lineage.add(state);
    for (std::uint32_t at = lineage.size(); at-- != 0;) {
        // A history's path has a doubled slash, which no state's can have.
        const char* const lead = is_history(draft.states[lineage[at]].kind) ? "/" : "";
        append(text, {lead, draft.name(lineage[at]), at == 0 ? "" : "/"});
    }
}

/// The state's quoted path, for a message.
STANCE_COLD std::string describe_state(const Draft& draft, std::uint32_t state) {
    if (state == 0) return concat({"the root"});
    std::string text = concat({"\""});
    append_path(text, draft, state);
    append(text, {"\""});
    return text;
}

STANCE_COLD std::string describe_transition(const Draft& draft, std::uint32_t transition) {
    const DeclaredTransition& declared = draft.transitions[transition];
    std::string text = concat({declared.reaction ? "the reaction " : "the transition "});
    if (!declared.name.empty()) append(text, {"'", draft.text(declared.name), "' "});
    append(text, {declared.any ? "from anywhere in " : declared.reaction ? "of " : ""});
    append(text, {describe_state(draft, declared.source)});
    const char* separator = " -> ";
    for (const std::uint32_t target : draft.targets[declared.targets]) {
        append(text, {separator, target == none ? concat({"?"}) : describe_state(draft, target)});
        separator = ", ";
    }
    return text;
}

}  // namespace stance::detail
