#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace example {

// On failure, each throws a `std::runtime_error` that names the file and the cause.
std::vector<std::byte> read_file(const std::string& path);
void write_file(const std::string& path, std::span<const std::byte> bytes);

}  // namespace example
