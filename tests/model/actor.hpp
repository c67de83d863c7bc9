// The engine's side of the comparison: a sketch built through the public API, and an agent that runs it.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include <stance/stance.hpp>

#include "model/agent.hpp"
#include "model/sketch.hpp"

namespace model {

enum class Signal {};
struct Hit {
    int damage;
};
/// Large, and not trivially copyable.
struct Note {
    std::string text;
};

/// What an action throws.
struct Failure {};

/// Calls `deliver` with the typed event that `event` stands for.
template <class Deliver>
auto with_typed(Event event, Deliver deliver) {
    if (event.type == Event::Type::signal) return deliver(static_cast<Signal>(event.value));
    if (event.type == Event::Type::hit) return deliver(Hit{event.value});
    return deliver(Note{std::string(static_cast<std::size_t>(event.value), 'n')});
}

constexpr float seconds(int beats) { return static_cast<float>(beats) / beats_per_second; }

inline int beats(double time) { return static_cast<int>(std::lround(time * beats_per_second)); }

template <class Id>
Index index_of(const std::vector<Id>& ids, Id id) {
    return static_cast<Index>(std::find(ids.begin(), ids.end(), id) - ids.begin());
}

struct BuiltChart;

struct Actor {
    Actor(const BuiltChart& chart, Agent behaviour);

    Outcome apply(const Call& call);

    const BuiltChart* built;
    Agent agent;
    stance::FSM<Actor> fsm;
    /// How an action that has no `Control` reaches its machine: `fsm`, unless this is changed.
    std::function<bool(Actor&, const Call&)> route;
};

struct BuiltChart {
    explicit BuiltChart(const Sketch& sketch);

    std::vector<stance::StateId> states;  ///< null for the root
    std::vector<stance::TransitionId> transitions;
    std::vector<stance::TimerId> timers;
    stance::Chart<Actor> chart;

    /// The states for whose ids `is_in` holds.
    template <class IsIn>
    [[nodiscard]] StateSet states_where(IsIn is_in) const {
        StateSet set = 0;
        for (Index state = 1; state < states.size(); ++state) set |= is_in(states[state]) ? bit(state) : 0;
        return set;
    }

    /// The actor's latest trace, and what `machine`, which has an FSM's queries, now says.
    template <class Machine>
    [[nodiscard]] Outcome observe(const Actor& actor, const Machine& machine) const {
        Outcome outcome;
        outcome.trace = actor.agent.trace();
        outcome.running = machine.running();
        outcome.finished = machine.finished();
        outcome.active = states_where([&](stance::StateId state) { return machine.is_in(state); });
        for (const stance::StateId leaf : machine.active()) outcome.leaves.push_back(index_of(states, leaf));
        for (Index state = 1; state < states.size(); ++state) {
            if ((outcome.active & bit(state)) != 0) outcome.times.push_back(beats(machine.time_in(states[state])));
        }
        for (Index t = 0; t < transitions.size() && t < watched_transitions; ++t) {
            outcome.times_left.push_back(beats(machine.time_left(transitions[t])));
        }
        for (const stance::TimerId timer : timers) outcome.times_left.push_back(beats(machine.time_left(timer)));
        return outcome;
    }

    /// Makes a set_timer, cancel_timer or forget on a machine, a `Control`, or a crowd and an index.
    template <class Machine, class... AgentIndex>
    void adjust(const Call& call, Machine& machine, AgentIndex... agent) const {
        if (call.verb == Call::Verb::forget) return machine.forget(agent..., static_cast<Signal>(call.event.value));
        if (call.verb == Call::Verb::cancel_timer) return machine.cancel_timer(agent..., timers[call.subject]);
        try {
            machine.set_timer(agent..., timers[call.subject], seconds(call.beats));
        } catch (const stance::Error& error) {
            if (std::string{error.what()}.find("which is not active") == std::string::npos) throw;
        }
    }
};

}  // namespace model
