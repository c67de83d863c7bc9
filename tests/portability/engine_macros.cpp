// Every header after the macros that engines and platforms define. Each expands to something that cannot compile.
// The standard library goes first, because it is not under test and may undefine some of them.
#include "standard_headers.hpp"

// With <windows.h> already included, its own macros are the test.
#ifndef _WINDOWS_
#define TAKEN_BY_THE_ENGINE ("an engine defines this name as a macro" / 0)

// NOLINTBEGIN(readability-identifier-naming)
// Unreal
#define check TAKEN_BY_THE_ENGINE
#define verify TAKEN_BY_THE_ENGINE
#define ensure TAKEN_BY_THE_ENGINE
#define TEXT TAKEN_BY_THE_ENGINE
#define PI TAKEN_BY_THE_ENGINE
// Apple's AssertMacros.h
#define require TAKEN_BY_THE_ENGINE
// Qt
#define emit TAKEN_BY_THE_ENGINE
#define signals TAKEN_BY_THE_ENGINE
#define slots TAKEN_BY_THE_ENGINE
#define foreach TAKEN_BY_THE_ENGINE
#define forever TAKEN_BY_THE_ENGINE
// Windows
#define near TAKEN_BY_THE_ENGINE
#define far TAKEN_BY_THE_ENGINE
#define small TAKEN_BY_THE_ENGINE
#define interface TAKEN_BY_THE_ENGINE
#define IN TAKEN_BY_THE_ENGINE
#define OUT TAKEN_BY_THE_ENGINE
#define ERROR TAKEN_BY_THE_ENGINE
#define DELETE TAKEN_BY_THE_ENGINE
#define min(...) TAKEN_BY_THE_ENGINE
#define max(...) TAKEN_BY_THE_ENGINE
// Unix, where a standard header may have defined them already
#undef major
#undef minor
#define major TAKEN_BY_THE_ENGINE
#define minor TAKEN_BY_THE_ENGINE
// X11
#define None TAKEN_BY_THE_ENGINE
#define Status TAKEN_BY_THE_ENGINE
#define Success TAKEN_BY_THE_ENGINE
#define Always TAKEN_BY_THE_ENGINE
#define Bool TAKEN_BY_THE_ENGINE
#define True TAKEN_BY_THE_ENGINE
#define False TAKEN_BY_THE_ENGINE
// NOLINTEND(readability-identifier-naming)
#endif

#include "all_headers.hpp"
