#pragma once

#include <cstdint>

#include "model/agent.hpp"
#include "model/random.hpp"
#include "model/sketch.hpp"

namespace model {

enum class Shape { flat, nested, parallel };

/// A random chart, and how it is to be driven.
struct Scenario {
    Shape shape = Shape::flat;
    Sketch sketch;
    Habits habits;
};

/// Each chart leaves out a random part of the features, because the engine takes a faster path where it can.
Scenario random_scenario(std::uint64_t seed);

/// The same, without anything that happens once in an update: stays, pauses, guards, and timers with no delay.
Scenario only_timers(Scenario scenario);

Call random_call(Random& random, const Scenario& scenario, bool running);
/// The chart as a later build of the game might have it: the same states and transitions, with other timers and finals.
Sketch random_patch(Random& random, Sketch sketch);

Call random_update(Random& random);

}  // namespace model
