#include <set>

#include <stance/debug/observer.hpp>

#include "model/actor.hpp"
#include "model/script.hpp"
#include "support/catch.hpp"

namespace model {
namespace {

/// Follows the active states through what it is shown, hooks or no hooks.
struct Follower : stance::Observer {
    explicit Follower(const BuiltChart& chart) : built{chart} {}

    void see(const stance::Observation& observation) override {
        using What = stance::Observation::Kind;
        if (observation.kind() != What::entered && observation.kind() != What::exited) return;
        const StateSet state = bit(index_of(built.states, observation.state()));
        paired = paired && ((active & state) != 0) == (observation.kind() == What::exited);
        active ^= state;
    }

    const BuiltChart& built;
    StateSet active = 0;
    bool paired = true;
};

/// Whether the enters and exits of each state that has both alternate, from the states `before` to those after.
bool pairs_up(const Sketch& sketch, StateSet before, const Outcome& outcome) {
    for (Index state = 1; state < sketch.states.size(); ++state) {
        if (sketch.states[state].enter.empty() || sketch.states[state].exit.empty()) continue;
        bool inside = (before & bit(state)) != 0;
        for (const Visit& visit : outcome.trace) {
            if (visit.site == Site{inside ? Site::Hook::enter : Site::Hook::exit, state, 0}) return false;
            if (visit.site == Site{inside ? Site::Hook::exit : Site::Hook::enter, state, 0}) inside = !inside;
        }
        if (inside != ((outcome.active & bit(state)) != 0)) return false;
    }
    return true;
}

}  // namespace

TEST_CASE("The engine and a naive interpreter give the same traces on random charts") {
    std::set<std::pair<Shape, Site::Hook>> exercised;
    long steps = 0;
    for (std::uint64_t seed = first_seed(); steps < step_budget(); ++seed) {
        INFO("seed " << seed << ", after " << steps << " steps");
        const Script script{seed};
        const Sketch& sketch = script.scenario.sketch;
        const BuiltChart built{sketch};
        Actor actor{built, script.agent()};
        StateSet before = 0;
        for (Index call = 0; call < script.calls.size(); ++call) {
            const Outcome outcome = actor.apply(script.calls[call]);
            script.expect(call, outcome);
            if (!is_legal(sketch, outcome)) FAIL("not a legal set:\n" << describe(sketch) << describe(outcome));
            if (!outcome.threw && !pairs_up(sketch, before, outcome)) {
                FAIL("unpaired enters and exits:\n" << describe(sketch) << describe(outcome));
            }
            before = outcome.active;
            for (const Visit& visit : outcome.trace) exercised.emplace(script.scenario.shape, visit.site.hook);
        }
        steps += script.steps;
    }
    CHECK(exercised.size() == 33);  // three shapes of chart, and the eleven hooks that leave a trace
}

TEST_CASE("Observing a machine changes no trace and no guard's being asked, and shows every entry and exit once") {
    long steps = 0;
    for (std::uint64_t seed = first_seed(); steps < step_budget() / 5; ++seed) {
        INFO("seed " << seed);
        const Script script{seed};
        const BuiltChart built{script.scenario.sketch};
        Follower follower{built};
        Actor actor{built, script.agent()};
        Actor unobserved = actor;
        stance::observe(actor.fsm, follower);
        for (Index call = 0; call < script.calls.size(); ++call) {
            script.expect(call, actor.apply(script.calls[call]));
            unobserved.apply(script.calls[call]);
            REQUIRE(actor.agent.questions() == unobserved.agent.questions());
            REQUIRE((follower.paired && follower.active == script.outcomes[call].active));
        }
        steps += script.steps;
    }
}

}  // namespace model
