// The engine, for a game that defines STANCE_SEPARATE_COMPILATION. Include it in one file of each program or shared
// library, or link the CMake target stance::compiled.
#pragma once

#ifndef STANCE_SEPARATE_COMPILATION
#error "stance: define STANCE_SEPARATE_COMPILATION for every file of the game, this one too, or leave this header out."
#endif

#include <stance/detail/build/build_chart.hpp>
#include <stance/detail/build/drafting.hpp>
#include <stance/detail/crowd/calls.hpp>
#include <stance/detail/crowd/save.hpp>
#include <stance/detail/save/machine_save.hpp>
