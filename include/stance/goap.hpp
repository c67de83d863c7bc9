// Goal-oriented action planning.
#pragma once

#include <stance/goap/planner.hpp>
