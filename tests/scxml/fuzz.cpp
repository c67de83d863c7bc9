// The entry point for libFuzzer.
#include <cstddef>
#include <cstdint>

#include "rig.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    scxml_test::read_anything({reinterpret_cast<const char*>(data), size});
    return 0;
}
