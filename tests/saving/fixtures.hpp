#pragma once

#include <cstddef>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

/// A committed save, by its path under tests/.
inline std::vector<std::byte> read_fixture(const std::string& path) {
    std::ifstream file{STANCE_TESTS_DIR "/" + path, std::ios::binary};
    if (!file) throw std::runtime_error{"cannot open the fixture " + path};
    std::vector<std::byte> bytes;
    for (char letter = 0; file.get(letter);) bytes.push_back(static_cast<std::byte>(letter));
    return bytes;
}

inline constexpr const char* machine_fixture = "saving/fixtures/machine_v1.save";
inline constexpr const char* crowd_fixture = "saving/fixtures/crowd_v1.save";
inline constexpr const char* crowd_v2_fixture = "saving/fixtures/crowd_v2.save";
inline constexpr const char* blackboard_fixture = "saving/fixtures/blackboard_v1.save";
inline constexpr const char* agent_fixture = "goap/agent_v1.save";
