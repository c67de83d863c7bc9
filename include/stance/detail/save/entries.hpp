// What an FSM's calls for saving lead to. They are defined in machine_save.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <stance/archive.hpp>
#include <stance/detail/machine/owned_machine.hpp>
#include <stance/load_result.hpp>

namespace stance::detail {

STANCE_LAZY_ENTRY std::vector<std::byte> save_machine(const Machine& machine);
STANCE_LAZY_ENTRY std::uint64_t checksum_of_machine(const Machine& machine);
STANCE_LAZY_ENTRY LoadResult load_machine(OwnedMachine& machine, std::span<const std::byte> bytes, LoadOptions options);
STANCE_LAZY_ENTRY void transfer_machine(Archive& archive, OwnedMachine& machine, LoadOptions options);

}  // namespace stance::detail
