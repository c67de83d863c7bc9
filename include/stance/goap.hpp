// Goal-oriented action planning: the planner, and the agent that carries its plans out.
// <stance/goap/planner.hpp> is the planner alone.
#pragma once

#include <stance/goap/agent.hpp>
#include <stance/goap/planner.hpp>
