// The engine, for a game that defines STANCE_SEPARATE_COMPILATION. One file of each program or shared library
// includes it. src/stance.cpp is such a file, and the CMake target stance::compiled builds that.
#pragma once
#pragma push_macro("new")
#undef new

// This file may do without the macro, unless an earlier header of Stance's has settled the mode already.
#if !defined(STANCE_SEPARATE_COMPILATION) && !defined(STANCE_ENTRY)
#define STANCE_SEPARATE_COMPILATION
#endif

#include <stance/detail/build/build_chart.hpp>
#include <stance/detail/build/drafting.hpp>
#include <stance/detail/build/features.hpp>
#include <stance/detail/crowd/calls.hpp>
#include <stance/detail/crowd/save.hpp>
#include <stance/detail/save/machine_save.hpp>

#pragma pop_macro("new")
