// The version is written here and nowhere else: the CMake package reads these three lines.
#pragma once

#define STANCE_VERSION_MAJOR 0
#define STANCE_VERSION_MINOR 3
#define STANCE_VERSION_PATCH 0

/// The version as one number, for `#if`: 1.2.3 is 10203.
#define STANCE_VERSION (STANCE_VERSION_MAJOR * 10000 + STANCE_VERSION_MINOR * 100 + STANCE_VERSION_PATCH)
