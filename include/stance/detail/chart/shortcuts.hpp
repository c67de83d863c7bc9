// What `build()` works out ahead of time, so that most calls search for nothing. Each table describes one lane, by
// its active leaf. A shortcut never changes behaviour: where a table cannot tell, it says to ask the Selector.
#pragma once

#include <cstddef>
#include <cstdint>

#include <stance/detail/chart/nodes.hpp>

namespace stance::detail {

/// What follows if a candidate may fire.
enum class Verdict : std::uint8_t {
    jump,     ///< its step stays in its lane and always ends in the same leaf, so the candidate says all
    silence,  ///< it is an `any()` that yields, and only keeps the rest of its list from being tried
    general,  ///< the Selector goes on from this transition
    // These two stand for no transition.
    nothing,  ///< this lane has none for the event, but another lane may, or the event may have to be kept
    unknown   ///< the list would be too long, so the Selector has to go through this lane
};

/// What a machine's deadline is after a jump, unless an event is kept.
enum class NextDeadline : std::uint8_t {
    unknown,
    fixed,   ///< the jump starts every timer that there is then, so it is `first_deadline` later
    earlier  ///< the earlier of that and the one that it had, since the jump ends no timer but its own
};

/// A transition as one leaf would offer it. A leaf's candidates for one trigger lie together, by rank.
struct Candidate {
    Call enter_call = nullptr;        ///< set for a plain jump that has a fixed deadline and no hook but its target's
    const Callback* enter = nullptr;  ///< that hook
    Ticks first_deadline = 0;         ///< how long after a jump the first timer that it starts comes due
    const Callback* whole = nullptr;  ///< with `enter_call`, the whole update of its target
    Slice<const Callback> conditions{};  ///< its transition's
    std::uint32_t transition = none;
    Verdict verdict = Verdict::unknown;
    bool last = true;
    StateIndex lane = 0;
    StateIndex source_depth = 0;
    /// The distance to the next candidate that must still be asked if this one may fire. It is 0 if there is none.
    std::uint8_t skip = 0;
    bool waits_for_deadline = false;  ///< it cannot fire before the machine's deadline
    bool contested = false;           ///< a later timer of its list may have an earlier deadline
    bool has_outer_rivals = false;    ///< an `any()` of another lane may outrank it
    bool is_immediate = false;

    // The step of a jump.
    bool plain = false;  ///< no other transition of its lane need be asked once it holds, so a `Follower` can take it
    NextDeadline next_deadline = NextDeadline::unknown;
    bool settles = false;       ///< the machine may have to settle after it
    bool hears_timers = false;  ///< after it, a transition may wait for a named timer
    bool ends_update = false;   ///< none of those, and no stay is due after it
    bool marks_timers = false;  ///< see `mark_fired`
    bool has_prelude = false;   ///< it has exits, actions or history to see to before its entries
    bool records_history = false;
    bool sets_entered = false;
    std::uint8_t cells = 0;
    StateIndex kept = 0;                ///< the deepest state that it does not exit
    StateIndex entry_depth = no_state;  ///< the least depth that it enters
    StateIndex target = 0;              ///< the leaf in which it ends
    Passage passage{};                  ///< empty for a reaction
    Slice<const Callback> exits{};
    Slice<const Callback> actions{};  ///< see also `only_handles`
    Slice<const Callback> entries{};
    const Callback* stays = nullptr;  ///< the chain of those of its lane that are due in the update that takes it
    std::uint32_t first_cell = 0;
    std::uint32_t clocks = 0;  ///< a bit for each of the entered states' `cells` that holds a time

    /// The one after it in its list, or null.
    [[nodiscard]] STANCE_INLINE const Candidate* next() const noexcept { return last ? nullptr : this + 1; }

    /// Whether the event's `on_event`s, which are then `actions`, are all that it leads to, unless they queue
    /// something.
    [[nodiscard]] STANCE_INLINE bool only_handles() const noexcept {
        return verdict == Verdict::nothing && actions.first != nullptr;
    }

    [[nodiscard]] STANCE_INLINE bool changes_machine() const noexcept {
        return entry_depth != no_state || marks_timers;
    }
};

/// A transition's place in a list of candidates, or null.
STANCE_INLINE const Candidate* find_candidate(const Candidate* candidate, std::uint32_t transition) noexcept {
    while (candidate != nullptr && candidate->transition != transition) candidate = candidate->next();
    return candidate;
}

/// The parts of an update in which nothing is due. Each part is done for all the lanes before the next begins.
enum Section : std::uint8_t { pause_section, immediate_section, polled_section, stay_section, section_count };

/// One lane's update, while this state is its deepest. A state that is no leaf has only its chain of stays.
struct LeafUpdate {
    const Callback* heads[section_count] = {};  ///< the first link of each of its `chains`, or null
    const Callback* whole = nullptr;            ///< for a leaf that is active alone, all those as one chain; or null
    const Candidate* immediates = nullptr;      ///< or null
    const Candidate* polled = nullptr;          ///< likewise
    /// That of its only timer, if that is an unguarded `after` and nothing settles.
    const Candidate* timeout = nullptr;
    Range chains[section_count] = {};  ///< in `links`
    std::uint32_t whole_part = 0;      ///< summed over a machine's leaves, this gives its place in `wholes`
    bool busy = false;                 ///< there is work on every update
    bool chained = true;               ///< false if that is too much for chains, so that it is always due
    bool polls = false;                ///< it or an ancestor in its lane has a polled transition
    bool stops_quietly = false;        ///< it is active alone, and stopping the machine there runs no hook
};

/// What follows if one guard of a `paused_while` holds, while one leaf is the deepest in its lane.
struct Pause {
    std::uint32_t guard;  ///< in `callbacks`
    StateIndex depth;     ///< of the state that it pauses
    StateIndex parent;    ///< of that state
    /// It pauses every active leaf, nothing above it settles, and the leaf's cells are few.
    bool plain = false;
    bool has_timers_above = false;
    bool moves_deadline = false;   ///< all the machine's timers stand still
    std::uint64_t held_cells = 0;  ///< a bit for each of lane 0's that holds a time which stands still
};

/// One event's first candidate for each state, or null. The event's type and value give its place among the tables.
struct EventTable {
    TypeId type;
    const Candidate* const* candidates;
};

struct Shortcuts {
    static constexpr std::size_t table_count = 128;
    /// The first two `links` are chains by themselves.
    enum Link : std::uint8_t { no_hook, lane_by_lane };

    Array<LeafUpdate> updates;    ///< for each state
    Array<Candidate> candidates;  ///< the first is `unknown`
    Array<Callback> links;        ///< what the chains are made of
    Array<Pause> pauses;
    Array<const Callback*> wholes;     ///< for each combination of leaves in several lanes: see `LeafUpdate::whole`
    const Candidate* start = nullptr;  ///< what `start` enters, if that is a jump
    Array<const Candidate*> by_key;    ///< for each key, for each state; empty if that would be too many
    EventTable tables[table_count]{};  ///< the rows of `by_key` that can be found without a search
    std::uint32_t table_keys[table_count]{};  ///< the key of each of those
    std::uint32_t sections_in_use = 0;        ///< a bit for each that some leaf has a chain for
    bool all_chained = true;
    bool all_listed = true;  ///< no leaf's lists are too long for the tables

    /// Values below `table_count` of one type have different places, so a table need only say its type.
    STANCE_INLINE static constexpr std::size_t table_of(TypeId type, std::uint64_t value) noexcept {
        return static_cast<std::size_t>(((static_cast<std::uint64_t>(type) >> 1U) + value) % table_count);
    }

    [[nodiscard]] STANCE_INLINE const Candidate* first_candidate(StateIndex leaf, std::uint32_t key) const noexcept {
        if (key == polled_key) return updates[leaf].polled;
        if (key == immediate_key) return updates[leaf].immediates;
        return by_key.empty() ? candidates.begin() : by_key[std::size_t{key} * updates.size() + leaf];
    }
};

}  // namespace stance::detail
