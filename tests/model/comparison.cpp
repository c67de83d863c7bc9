#include <algorithm>
#include <set>

#include "model/actor.hpp"
#include "model/script.hpp"
#include "support/catch.hpp"

namespace model {
namespace {

/// Whether each active state has an active parent, and all of its regions or else exactly one child active.
bool is_legal(const Sketch& sketch, const Outcome& outcome) {
    const auto active = [&](Index state) {
        return state == root ? outcome.running : (outcome.active & bit(state)) != 0;
    };
    for (Index state = 0; state < sketch.states.size(); ++state) {
        if (!active(state)) continue;
        const Indices& children = sketch.states[state].children;
        const auto count = static_cast<Index>(std::count_if(children.begin(), children.end(), active));
        if (count != (sketch.is_compound(state) ? 1 : children.size())) return false;
        if (sketch.is_history(state) || !active(sketch.states[state].parent)) return false;
    }
    return true;
}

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
    CHECK(exercised.size() == 3 * 8);  // in each shape of chart, every hook but the guards, which leave no trace
}

}  // namespace model
