// A chart as plain data, from which both the interpreter and a real chart are made. Times are in beats.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace model {

inline constexpr int beats_per_second = 8;
inline constexpr int signal_count = 3;

using Index = std::size_t;
using Indices = std::vector<Index>;
inline constexpr Index root = 0;

enum class Kind { plain, parallel, final_state, shallow_history, deep_history };
enum class Object { none, owned, shared };
enum class Wait { poll, immediately, manual, completion, timer, one_signal, any_signal, hit, note };

/// The parameters that a lambda takes after its context.
struct Lambda {
    bool argument = false;  ///< `dt` or the event
    bool control = false;
    bool returns = false;  ///< an action that takes neither may return the next state
};
using Lambdas = std::vector<Lambda>;

struct Periodic {
    int period = 1;
    Lambda action;
    bool computed = false;
};

struct Moment {
    int delay = 0;
    Lambda action;
    bool computed = false;
};

/// An `on_event`.
struct Handler {
    Wait wait = Wait::hit;
    int signal = 0;
    Lambda action;
    bool is_member = false;  ///< of the state's object, in place of that lambda
};

struct StateSketch {
    Index parent = root;
    Kind kind = Kind::plain;
    Indices children;  ///< without histories
    std::optional<Index> initial;
    Object object = Object::none;
    Lambdas enter, stay, exit, pauses;
    std::vector<Periodic> every;
    std::vector<Moment> at;
    std::vector<Handler> handlers;
};

struct TransitionSketch {
    Index source = root;
    Indices targets;
    Wait wait = Wait::poll;
    int signal = 0;
    Index timer = 0;
    bool any = false, reenter = false, local = false, starts_late = false;
    std::optional<int> delay, before, within;
    bool computed_delay = false;
    Object object = Object::none;
    Lambdas guards, actions;

    [[nodiscard]] bool timed() const { return delay || computed_delay; }
    [[nodiscard]] bool guarded() const { return !guards.empty() || object != Object::none; }
    [[nodiscard]] bool can_be_triggered() const { return wait < Wait::completion; }
};

struct Sketch {
    std::vector<StateSketch> states{1};  ///< depth first, from the root
    std::vector<TransitionSketch> transitions;
    Indices timers;  ///< the state that has each named timer
    bool stay_on_entry = false;
    bool declared_breadth_first = false;  ///< so that the order of declaration is not the order of the states

    [[nodiscard]] bool is_history(Index state) const { return states[state].kind >= Kind::shallow_history; }
    [[nodiscard]] bool is_parallel(Index state) const { return states[state].kind == Kind::parallel; }
    [[nodiscard]] bool is_compound(Index state) const { return !is_parallel(state) && !states[state].children.empty(); }

    /// Parent first, root last.
    [[nodiscard]] Indices ancestors(Index state) const;
    /// Whether `state` is a proper descendant of `ancestor`.
    [[nodiscard]] bool inside(Index state, Index ancestor) const;
    [[nodiscard]] bool can_coexist(Index a, Index b) const;
};

/// The whole chart, for a failure report.
std::string describe(const Sketch& sketch);

}  // namespace model
