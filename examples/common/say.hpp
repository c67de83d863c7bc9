// The examples' clock and log.
#pragma once

#include <cstdint>
#include <iomanip>
#include <sstream>
#include <string>

namespace example {

inline constexpr int frames_per_second = 60;
inline constexpr float frame_time = 1.0F / frames_per_second;

/// Game time, in frames. The shell advances it; an example that rewinds may set it.
inline std::int64_t frame = 0;

/// Joins `parts`, with one decimal place for a floating-point number.
template <class... Parts>
std::string text(const Parts&... parts) {
    std::ostringstream joined;
    joined << std::fixed << std::setprecision(1);
    (joined << ... << parts);
    return joined.str();
}

void print_with_time(const std::string& line);

/// Prints one line, after the game time.
template <class... Parts>
void say(const Parts&... parts) {
    print_with_time(text(parts...));
}

}  // namespace example
