// Machines and the blackboard. Crowds, planning and debugging have headers of their own.
#pragma once

// Without this, a newcomer's first error is one of many from deep inside.
#ifndef __cpp_concepts
#error "Stance needs C++20. Compile with -std=c++20, or with /std:c++20 for MSVC."
#endif

#include <stance/archive.hpp>
#include <stance/blackboard.hpp>
#include <stance/builder.hpp>
#include <stance/chart.hpp>
#include <stance/control.hpp>
#include <stance/error.hpp>
#include <stance/fsm.hpp>
#include <stance/ids.hpp>
#include <stance/seconds.hpp>
#include <stance/state.hpp>
#include <stance/version.hpp>
