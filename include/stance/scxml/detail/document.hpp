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
#include <utility>
#include <vector>

#include <stance/detail/chart/draft.hpp>
#include <stance/scxml/detail/expression.hpp>
#include <stance/scxml/detail/problems.hpp>

namespace stance::detail::scxml {

STANCE_HIDDEN inline constexpr std::size_t absent = ~std::size_t{0};

/// Some text of the file, and where it stands.
struct Phrase {
    std::string text{};
    Line line = 1;

    explicit operator bool() const noexcept { return !text.empty(); }
};

/// An attribute that holds an expression. It tests true if the attribute is there, even if it could not be parsed.
struct Code : Phrase {
    std::optional<Expression> expression{};
};

/// How a send comes to be delivered. Set by plan_timers.
enum class Timing : std::uint8_t {
    at_once,
    listed,       ///< it waits in the machine's list
    state_timer,  ///< it stands in <onentry>, and waits on the clock of that state
    after         ///< likewise, and the `after` of the one transition that hears it does all its work
};

struct FileAction {
    /// An <if> is laid out flat: a `branch` for each cond, and a `jump` at the end of each part but the last.
    enum class Kind : std::uint8_t { call, raise, send, cancel, log, assign, branch, jump };

    Kind kind;
    Phrase subject;            ///< the action, the event, the id to cancel, the log's label, or the data to assign
    Code code{};               ///< the call, the delayexpr, the expr or the cond
    std::size_t skip_to = 0;   ///< where a jump goes on, and a branch whose cond is false
    bool conditional = false;  ///< it stands inside an <if>

    // The rest is for a raise or a send.
    std::string id{};
    double delay = 0;            ///< the resolver moves a delayexpr here if it is constant
    bool internal = false;       ///< its event ranks as a raised one
    std::size_t event = absent;  ///< set by link_events
    Timing timing = Timing::at_once;
    bool outlives = false;  ///< it is a state's timer that joins the list if the state exits first

    [[nodiscard]] bool names_event() const noexcept { return kind == Kind::raise || kind == Kind::send; }
    [[nodiscard]] bool is_delayed() const noexcept { return kind == Kind::send && (delay > 0 || code); }
};

using ActionList = std::vector<FileAction>;

struct FileTransition {
    Line line = 1;
    std::vector<Phrase> descriptors;  ///< the words of its `event`
    std::vector<Phrase> target_ids;
    Code condition;
    ActionList actions;
    bool internal = false;

    std::vector<std::size_t> targets;   ///< set by link_states, and empty unless all were found
    std::vector<std::size_t> events;    ///< set by link_events
    const FileAction* timer = nullptr;  ///< set by plan_timers, if the transition's own `after` stands for that timer
};

struct FileState {
    Kind kind = Kind::plain;
    Phrase id;  ///< its line is the element's
    std::size_t parent = 0;
    std::size_t end = 0;   ///< its descendants are the states from the next one up to this
    FileTransition start;  ///< its initial transition, or a history's default. It has no targets if there is none
    ActionList on_entry;
    ActionList on_exit;
    std::vector<FileTransition> transitions;
    std::vector<Phrase> activities;

    std::size_t done_event = absent;  ///< set by link_events, if the state can complete
};

struct FileData {
    Phrase id;
    Code initial;
    bool late = false;  ///< SCXML would work out its first value when its state is first entered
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
    std::vector<FileData> data;
    /// The histories of states that have no children yet. Each stands for its state.
    std::vector<std::pair<Phrase, std::size_t>> idle_histories;

    /// Visits each list of actions, with the number of the state that it belongs to.
    template <class Visit>
    void for_each_block(Visit visit) {
        for (std::size_t index = 0; index < states.size(); ++index) {
            FileState& state = states[index];
            for (ActionList* block : {&state.on_entry, &state.on_exit, &state.start.actions}) visit(*block, index);
            for (FileTransition& transition : state.transitions) visit(transition.actions, index);
        }
    }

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
