#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <random>
#include <utility>
#include <vector>

namespace workload {

/// The numbers below `count`, in the same random order with every standard library, which `std::shuffle` does not give.
inline std::vector<std::uint32_t> shuffled_numbers(std::size_t count) {
    std::vector<std::uint32_t> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0U);
    std::mt19937 random;
    for (std::size_t left = count; left > 1; --left) std::swap(numbers[left - 1], numbers[random() % left]);
    return numbers;
}

}  // namespace workload
