// What the fuzzer and the mutation test do with arbitrary bytes.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace loaders {

/// Repairs the length and checksums of something that starts like a save, so that damage gets past them.
std::vector<std::byte> resealed(std::span<const std::byte> bytes);

/// Offers `bytes` to the loader of its kind, on each edition of the chart. It throws `std::logic_error` unless a
/// refusal has a message and changes nothing, and whatever loads runs, and saves to something that loads the same.
/// @return how many loaded it.
int offer(std::span<const std::byte> bytes);

}  // namespace loaders
