#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/agent.hpp"
#include "model/generator.hpp"

namespace model {

/// A random chart, random calls on it, and what the interpreter makes of each.
struct Script {
    explicit Script(std::uint64_t chart_seed);

    [[nodiscard]] Agent agent() const { return {scenario.sketch, scenario.habits, seed}; }
    /// Fails the test unless `outcome` is the interpreter's, printing the seed, the chart and the calls so far.
    void expect(Index call, const Outcome& outcome) const;

    std::uint64_t seed;
    Scenario scenario;
    std::vector<Call> calls;
    std::vector<Outcome> outcomes;
    long steps = 0;
};

/// The environment's STANCE_MODEL_SEED, or 1.
std::uint64_t first_seed();
/// How many steps a test takes: the environment's STANCE_MODEL_STEPS, or few enough to be quick.
long step_budget();

}  // namespace model
