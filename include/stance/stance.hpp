// Machines and the blackboard. Crowds, planning and debugging have headers of their own.
#pragma once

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
