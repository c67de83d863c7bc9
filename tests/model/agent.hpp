// What the callbacks of a random chart do. The interpreter and the engine each drive one Agent, and agree if the
// two agents' traces do.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/random.hpp"
#include "model/sketch.hpp"

namespace model {

/// One bit for each state.
using StateSet = std::uint64_t;
constexpr StateSet bit(Index state) { return StateSet{1} << state; }

struct Event {
    enum class Type { none, signal, hit, note };
    Type type = Type::none;
    int value = 0;

    bool operator==(const Event&) const = default;
};

/// A call on a machine, from outside or from a callback.
struct Call {
    enum class Verb {
        start,
        stop,
        update,
        send,
        trigger,
        go_to,
        enable,
        disable,
        fail,
        set_timer,
        cancel_timer,
        forget
    };
    Verb verb = Verb::start;
    Index subject = 0;
    int beats = 0;
    Event event{};
    bool returned = false;  ///< a go_to that is an action's result; the root stands for a null one
};

/// Which callback runs.
struct Site {
    enum class Hook { enter, stay, exit, every, at, handle, pause, period, delay, arm, guard, fire, disarm };
    static constexpr int object = -1;

    Hook hook = Hook::enter;
    Index owner = 0;  ///< a state, or from `delay` on a transition
    int position = object;

    [[nodiscard]] bool of_transition() const { return hook >= Hook::delay; }
    bool operator==(const Site&) const = default;
};

/// Where a step comes from and leads. The root stands for no state.
struct Passage {
    Index from = root;
    Index to = root;

    bool operator==(const Passage&) const = default;
};

/// What a callback reads from its `Control`.
struct View {
    StateSet active = 0;
    int dt = 0;
    int time_in_state = 0;
    Event event{};
    Index owner = 0;
    Passage passage{};

    bool operator==(const View&) const = default;
};

/// One run of a callback.
struct Visit {
    Site site;
    int argument = 0;  ///< `dt`, the event's value, or how many hooks an owned object has run
    std::optional<View> view{};
    bool returns = false;

    bool operator==(const Visit&) const = default;
};
using Trace = std::vector<Visit>;

inline constexpr Index watched_transitions = 4;

/// What a call did, and what the queries say after it.
struct Outcome {
    Trace trace;
    bool result = false, threw = false, running = false, finished = false;
    StateSet active = 0;
    Indices leaves;
    std::vector<int> times;
    std::vector<int> times_left;  ///< of the first `watched_transitions`, and then of the named timers

    bool operator==(const Outcome&) const = default;
};

/// Whether each active state has an active parent, and all of its regions or else exactly one child active.
bool is_legal(const Sketch& sketch, const Outcome& outcome);

/// How an agent's actions behave.
struct Habits {
    int request_percent = 0;
    bool calls_machine = false;  ///< actions that have no `Control` call the machine itself
    bool throws = false;
    bool disables = false;
    int least_delay = -1;  ///< that is computed or set
};

class Agent {
public:
    Agent(const Sketch& sketch, Habits habits, std::uint64_t seed) : sketch_{&sketch}, habits_{habits}, luck_{seed} {}

    /// Empties the trace, and gives every guard a new answer.
    void begin_call();
    /// Runs an action, which also gives every guard a new answer.
    /// @return what the action asks of its machine.
    std::vector<Call> act(const Visit& visit);
    /// Runs a guard. Its answer depends on all that it sees, as it may not write that to the trace.
    [[nodiscard]] bool allows(const Visit& visit) const;
    /// Runs a computed delay, which may be negative.
    int delay(Site site);

    /// Stands for all the guards that this call has run, in order. The rules leave those open, so only machines compare
    /// it.
    [[nodiscard]] std::uint64_t questions() const { return questions_; }
    [[nodiscard]] const Trace& trace() const { return trace_; }

private:
    const Sketch* sketch_;
    Habits habits_;
    std::uint64_t luck_;
    int requests_left_ = 0;
    mutable std::uint64_t questions_ = 0;
    Trace trace_;
};

Event random_event(Random& random);
/// An enable or a disable.
Call random_switch(Random& random, const Sketch& sketch);
/// A set_timer, cancel_timer or forget.
Call random_adjustment(Random& random, const Sketch& sketch, int least_delay);
/// A send, trigger, go_to or stop.
Call random_request(Random& random, const Sketch& sketch);

std::string describe(StateSet states);
std::string describe(const Call& call);
std::string describe(const Trace& trace);
std::string describe(const Outcome& outcome);

}  // namespace model
