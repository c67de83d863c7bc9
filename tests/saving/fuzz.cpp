// The libFuzzer target. Each input is tried as it is, and again with its checksums repaired.
#include <cstddef>
#include <cstdint>
#include <span>

#include "loaders.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span{data, size});
    loaders::offer(bytes);
    loaders::offer(loaders::resealed(bytes));
    return 0;
}
