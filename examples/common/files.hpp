#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace example {

/// Throws a `std::runtime_error` that names the file and the cause.
std::vector<std::byte> read_file(const std::string& path);

/// Replaces the file in one step, so that a failure, which throws likewise, leaves what was there.
void write_file(const std::string& path, std::span<const std::byte> bytes);

}  // namespace example
