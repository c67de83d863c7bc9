// What `build()` works out ahead of time, so that most calls search for nothing. Each table describes one lane, by
// its active leaf. A shortcut never changes behaviour: where a table cannot tell, it says to ask the engine.
#pragma once

#include <cstddef>
#include <cstdint>

#include <stance/detail/chart/nodes.hpp>

namespace stance::detail {

/// What follows if a candidate may fire.
enum class Verdict : std::uint8_t {
    jump,       ///< its step stays in its lane and always ends in the same leaf, so the candidate says all
    silence,    ///< it is an `any()` that yields, and only keeps the rest of its list from being tried
    engine,     ///< the engine takes over from this transition
    immediate,  ///< likewise, for an `immediately()`
    unknown     ///< it stands for no transition: there is no shortcut here, and the engine starts from the top
};

/// A transition as one leaf would offer it. A leaf's candidates for one trigger lie together, by rank.
struct Candidate {
    Call enter_call = nullptr;        ///< set for a plain jump that runs at most one hook, its target's
    const Callback* enter = nullptr;  ///< that hook
    Ticks first_deadline = 0;         ///< that of a plain jump's target
    const Callback* whole = nullptr;  ///< likewise
    Range conditions{};               ///< in `callbacks`: those that its link has not tried
    std::uint32_t transition = none;
    std::uint32_t link = none;  ///< in `links`: its first condition, if it is polled
    Verdict verdict = Verdict::unknown;
    bool last = true;
    StateIndex lane = 0;
    std::uint8_t skip = 0;  ///< how far on the next candidate is that matters even if this one may fire; or 0

    // The step of a jump.
    bool plain = false;  ///< it has no conditions, is the whole step, and ends in a leaf with a fixed deadline and
                         ///< nothing to settle
    bool leaves_stays = false;  ///< after a plain jump, the same update has stays to run
    bool has_prelude = false;   ///< it has exits, actions or history to see to before its entries
    bool records_history = false;
    bool sets_entered = false;
    std::uint8_t cells = 0;
    StateIndex kept = 0;    ///< the deepest state that it does not exit
    StateIndex target = 0;  ///< the leaf in which it ends
    Passage passage{};      ///< empty for a reaction
    Range exits{};          ///< in `links`
    Range actions{};        ///< in `callbacks`
    Range entries{};        ///< in `links`
    std::uint32_t first_cell = 0;
    std::uint32_t clocks = 0;  ///< a bit for each of the entered states' `cells` that holds a time
};

/// The chains of guards and stays that make up one lane's update, while this state is its deepest. Of each pair,
/// the first is for before the lane's next deadline, and the second for once it is reached.
struct LeafUpdate {
    const Callback* guards[2] = {};  ///< the first condition of each candidate
    const Callback* stays[2] = {};
    const Callback* immediates = nullptr;  ///< the guards to try after a step, or null
    Ticks first_deadline = never;          ///< how long after its entry, if `fixed_deadline`
    std::uint32_t first_timer = 0;         ///< the first candidate that has a deadline
    std::uint32_t whole_part = 0;          ///< summed over a machine's leaves, this gives its place in `wholes`
    StateIndex next_lane = 0;              ///< as in its node
    bool fixed_deadline : 1 = true;
    bool busy : 1 = false;     ///< there is work on every update
    bool repeats : 1 = false;  ///< there is an `every` among the stays
};

/// One event's first candidate for each state, or null. The event's type and value give its place among the tables.
struct EventTable {
    TypeId type;
    const Candidate* const* candidates;
};

struct Shortcuts {
    static constexpr std::size_t table_count = 128;

    Array<LeafUpdate> updates;         ///< for each state
    Array<Candidate> candidates;       ///< the first is `unknown`
    Array<Callback> links;             ///< what the chains are made of
    Array<const Callback*> wholes;     ///< each is all of an update before the deadline, or null if there is no work
    Array<const Candidate*> by_key;    ///< for each key, for each state; empty if that would be too many
    EventTable tables[table_count]{};  ///< the rows of `by_key` that can be found without a search

    static constexpr std::uint32_t unknown_link = 0;  ///< it always holds, and leads to the first candidate
    static constexpr std::uint32_t empty_link = 1;

    /// What stands for a chain with no links.
    [[nodiscard]] const Callback& empty_chain() const noexcept { return links[empty_link]; }

    /// Values below `table_count` of one type have different places, so a table need only say its type.
    STANCE_INLINE static constexpr std::size_t table_of(TypeId type, std::uint64_t value) noexcept {
        return static_cast<std::size_t>(((static_cast<std::uint64_t>(type) >> 1U) + value) % table_count);
    }

    [[nodiscard]] const Candidate* first_candidate(StateIndex leaf, std::uint32_t key) const noexcept {
        return by_key.empty() ? candidates.begin() : by_key[std::size_t{key} * updates.size() + leaf];
    }
};

}  // namespace stance::detail
