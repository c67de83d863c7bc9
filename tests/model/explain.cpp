#include <algorithm>
#include <vector>

#include <stance/debug/explain.hpp>
#include <stance/debug/observer.hpp>

#include "model/actor.hpp"
#include "model/script.hpp"
#include "support/catch.hpp"

namespace model {
namespace {

using Cause = stance::Observation::Cause;

/// Lists the transitions that fire for one cause.
struct Witness : stance::Observer {
    void see(const stance::Observation& seen) override {
        if (seen.kind() == stance::Observation::Kind::fired && seen.cause() == cause)
            fired.push_back(seen.transition().index());
    }

    Cause cause{};
    Indices fired;
};

Cause cause_of(const TransitionSketch& transition) {
    if (transition.wait == Wait::immediately) return Cause::immediate;
    return transition.wait >= Wait::one_signal ? Cause::event : Cause::polled;
}

/// The transitions that an explanation says are ready, of those that fire for one cause.
Indices ready(const Sketch& sketch, const stance::Explanation& explanation, Cause cause) {
    Indices found;
    for (const auto& prospect : explanation) {
        if (!prospect.transition) continue;
        const Index index = prospect.transition.index();
        const bool wanted = cause_of(sketch.transitions[index]) == cause;
        if (wanted && prospect.obstacle == stance::Explanation::Obstacle::nothing) found.push_back(index);
    }
    return found;
}

/// Checks the first step of a send, or of an update of no length. @return how many transitions were foretold.
Index foretell(const Sketch& sketch, const Actor& actor, const Call& call) {
    Actor asked = actor;
    asked.agent.begin_call();
    const bool sends = call.verb == Call::Verb::send;
    const stance::Explanation explanation =
        sends ? with_typed(call.event, [&](const auto& event) { return stance::explain(asked.fsm, asked, event); })
              : stance::explain(asked.fsm, asked);
    Witness witness;
    Indices foretold;
    for (const Cause cause : {Cause::immediate, Cause::event, Cause::polled}) {
        if (!foretold.empty() || (sends && cause != Cause::event)) continue;
        witness.cause = cause;
        foretold = ready(sketch, explanation, cause);
    }

    Actor driven = actor;
    stance::observe(driven.fsm, witness);
    try {
        const Trace trace = driven.apply(call).trace;
        const Site::Hook first = trace.empty() ? Site::Hook::enter : trace.front().site.hook;
        const bool handles = std::any_of(explanation.begin(), explanation.end(), [](const auto& prospect) {
            return !prospect.transition && prospect.obstacle == stance::Explanation::Obstacle::nothing;
        });
        if (sends) REQUIRE(handles == (first == Site::Hook::handle));
        if (first == Site::Hook::at || first == Site::Hook::handle) return 0;  // it gave the guards new answers
    } catch (const stance::Error&) {
        return 0;  // a cycle of steps
    }
    // Later steps can have the same cause: more immediately() transitions, kept events or timers.
    if (!foretold.empty()) witness.fired.resize(std::min(witness.fired.size(), foretold.size()));
    if (!std::is_permutation(foretold.begin(), foretold.end(), witness.fired.begin(), witness.fired.end())) {
        FAIL(describe(sketch) << describe(call) << '\n' << explanation.text());
    }
    return foretold.size();
}

}  // namespace

TEST_CASE("What explain foretells is what the next call does, on random charts") {
    long foretold = 0;
    for (std::uint64_t seed = first_seed(); foretold < step_budget() / 20; ++seed) {
        INFO("seed " << seed);
        Scenario scenario = random_scenario(seed);
        scenario.habits = {.disables = scenario.habits.disables};
        const BuiltChart built{scenario.sketch};
        Random random{~seed};
        Actor actor{built, Agent{scenario.sketch, scenario.habits, seed}};
        try {
            actor.apply({.verb = Call::Verb::start});
            for (int round = 0; round < 20; ++round) {
                actor.apply(random_call(random, scenario, actor.fsm.running()));
                const Call call = random.percent(50) ? Call{.verb = Call::Verb::update}
                                                     : Call{.verb = Call::Verb::send, .event = random_event(random)};
                foretold += static_cast<long>(foretell(scenario.sketch, actor, call));
            }
        } catch (const stance::Error&) {
            continue;  // a cycle of steps
        }
    }
    CHECK(foretold > 0);
}

}  // namespace model
