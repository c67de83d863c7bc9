// A file as plain data. The readers fill it in, and later passes turn its names into numbers.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <stance/detail/chart/draft.hpp>
#include <stance/scxml/detail/condition.hpp>
#include <stance/scxml/detail/problems.hpp>

namespace stance::detail::scxml {

inline constexpr std::size_t absent = ~std::size_t{0};

/// Some text of the file, and where it stands.
struct Phrase {
    std::string text{};
    Line line = 1;

    explicit operator bool() const noexcept { return !text.empty(); }
};

struct FileAction {
    enum class Kind : std::uint8_t { call, raise, send, timer, cancel, log };

    Kind kind;
    Phrase subject;              ///< the action, the event, the id to cancel, or the text to log
    std::string id{};            ///< of a send or a timer
    double delay = 0;            ///< a timer is a send with a delay
    std::size_t event = absent;  ///< set by link_events

    [[nodiscard]] bool names_event() const noexcept {
        return kind == Kind::raise || kind == Kind::send || kind == Kind::timer;
    }
};

using Block = std::vector<FileAction>;

struct FileTransition {
    Line line = 1;
    std::vector<Phrase> descriptors;  ///< the words of its `event`
    std::vector<Phrase> target_ids;
    Phrase condition_text;
    std::optional<Condition> condition;
    Block actions;
    bool internal = false;

    std::vector<std::size_t> targets;   ///< set by link_states, and empty unless all were found
    std::vector<std::size_t> events;    ///< set by link_events
    const FileAction* timer = nullptr;  ///< set by plan_timers, if the transition's own `after` stands for that timer
};

struct FileState {
    Kind kind = Kind::plain;
    Phrase id;  ///< its line is the element's
    std::size_t parent = 0;
    std::size_t end = 0;  ///< its descendants are the states from the next one up to this
    Phrase initial_id;
    Block on_entry;
    Block on_exit;
    std::vector<FileTransition> transitions;
    bool passing = false;  ///< not in the file: it stands for an initial transition that has actions or several targets

    std::size_t initial = absent;           ///< set by link_states
    std::size_t done_event = absent;        ///< set by link_events, if the state can complete
    std::vector<const FileAction*> timers;  ///< set by plan_timers: those that no `after` stands for, earliest first
};

/// Some states, by number, in document order.
using StateSet = std::vector<std::size_t>;

struct FileEvent {
    std::string name;
    bool bound = false;      ///< it is in the vocabulary
    bool delivered = false;  ///< something sends it, other than a timer that became an `after`
    StateSet hearers{};      ///< the states with a transition for it
};

struct Document {
    std::vector<FileState> states;                        ///< in document order, from the root
    std::map<std::string, std::size_t, std::less<>> ids;  ///< set by link_states
    std::vector<FileEvent> events;

    [[nodiscard]] bool encloses(std::size_t outer, std::size_t inner) const noexcept {
        return inner > outer && inner < states[outer].end;
    }

    /// Visits each child that is not a history.
    template <class Visit>
    void for_each_child(std::size_t state, Visit visit) const {
        for (std::size_t child = state + 1; child < states[state].end; child = states[child].end) {
            if (!is_history(states[child].kind)) visit(child);
        }
    }

    /// Whether a transition exits its own source.
    [[nodiscard]] bool exits(std::size_t source, const FileTransition& transition) const {
        const auto inside = [&](std::size_t target) { return encloses(source, target); };
        const bool stays = transition.internal && states[source].kind == Kind::plain &&
                           std::all_of(transition.targets.begin(), transition.targets.end(), inside);
        return !transition.targets.empty() && !stays;
    }

    // The three ways in which a member of a set can be active along with a state.

    [[nodiscard]] bool any_inside(const StateSet& set, std::size_t state) const {
        return any_between(set, state + 1, states[state].end);
    }

    [[nodiscard]] bool any_around(const StateSet& set, std::size_t state) const {
        while (state != 0) {
            state = states[state].parent;
            if (any_between(set, state, state + 1)) return true;
        }
        return false;
    }

    /// In another region of a parallel ancestor.
    [[nodiscard]] bool any_beside(const StateSet& set, std::size_t state) const {
        for (; state != 0; state = states[state].parent) {
            const std::size_t parent = states[state].parent;
            if (states[parent].kind != Kind::parallel) continue;
            if (any_between(set, parent + 1, state) || any_between(set, states[state].end, states[parent].end))
                return true;
        }
        return false;
    }

    [[nodiscard]] static bool any_between(const StateSet& set, std::size_t first, std::size_t end) {
        const auto found = std::lower_bound(set.begin(), set.end(), first);
        return found != set.end() && *found < end;
    }
};

/// @pre States are added in document order.
inline void include_state(StateSet& set, std::size_t state) {
    if (set.empty() || set.back() != state) set.push_back(state);
}

}  // namespace stance::detail::scxml
