// An FSM's save and load.
#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <stance/detail/calls.hpp>
#include <stance/detail/envelope.hpp>
#include <stance/detail/machine_reader.hpp>
#include <stance/detail/machine_writer.hpp>
#include <stance/detail/owned_machine.hpp>

namespace stance::detail {

/// What `load` gives once a misuse has been reported.
STANCE_COLD LoadResult misused_load() {
    return envelope::refusal(LoadStatus::misuse, {"load() needs a built chart, and cannot run inside a callback"});
}

STANCE_NOINLINE std::vector<std::byte> save_machine(const Machine& machine) {
    if (!has_chart(machine.chart, "save()") || !is_at_rest(machine, "a machine was saved")) return {};
    const auto write = [&](Archive& archive) {
        MachineWriter writer{*machine.chart, archive};
        writer.write(machine);
        writer.write_disabled(machine);
    };
    return write_save(SaveKind::machine, write, [&](const Error& error) { report(machine.chart, error); });
}

STANCE_NOINLINE LoadResult load_machine(OwnedMachine& machine, std::span<const std::byte> bytes) {
    if (!has_chart(machine.chart, "load()") || !is_at_rest(machine, "a machine was loaded")) return misused_load();
    OwnedMachine loaded{machine.chart};
    LoadResult result = read_save(bytes, SaveKind::machine, [&](Archive& archive) {
        MachineReader reader{*machine.chart, archive};
        reader.read(loaded);
        reader.read_disabled([&](std::uint32_t transition) { loaded.set_enabled(transition, false); });
    });
    if (result) machine.replace(std::move(loaded));
    return result;
}

}  // namespace stance::detail
