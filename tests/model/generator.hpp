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

Call random_call(Random& random, const Scenario& scenario, bool running);
Call random_update(Random& random);

}  // namespace model
