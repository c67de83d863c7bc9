// A shared library with hidden symbols, no RTTI and no exceptions.
#pragma once

#include <string>

#include <stance/blackboard.hpp>

#if defined(_WIN32) && defined(blackboard_plugin_EXPORTS)
#define PLUGIN_API __declspec(dllexport)
#else
#define PLUGIN_API STANCE_VISIBLE
#endif

namespace plugin {

struct Order {
    std::string verb;
    int target = 0;
};

/// Sets "order" to an `Order`, and "secret" to a `Secret` from the library's anonymous namespace.
PLUGIN_API void fill(stance::Blackboard& board);

/// The target of the `Order` under "order", or -1.
PLUGIN_API int target_of(const stance::Blackboard& board);

}  // namespace plugin
