// Defines the entries that save, sum and load an FSM.
#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include <stance/detail/archive/envelope.hpp>
#include <stance/detail/machine/owned_machine.hpp>
#include <stance/detail/save/entries.hpp>
#include <stance/detail/save/machine_reader.hpp>
#include <stance/detail/save/machine_writer.hpp>

namespace stance::detail {

/// What `load` gives once a misuse has been reported.
STANCE_COLD LoadResult misused_load() {
    return envelope::refusal(LoadStatus::misuse, {"load() needs a built chart, and cannot run inside a callback"});
}

/// These two report why not.
inline bool can_save(const Machine& machine) {
    return has_chart(machine.chart, "save()") && is_at_rest(machine, "a machine was saved");
}

inline bool can_load(const Machine& machine) {
    return has_chart(machine.chart, "load()") && is_at_rest(machine, "a machine was loaded");
}

STANCE_LAZY void write_machine(Archive& archive, const Machine& machine) {
    MachineWriter writer{*machine.chart, archive};
    writer.write(machine);
    writer.write_disabled(machine);
}

/// The result is of use only if the archive is still ok.
STANCE_LAZY OwnedMachine read_machine(Archive& archive, const ChartData& chart, LoadOptions options) {
    OwnedMachine machine{&chart};
    MachineReader reader{chart, archive, options};
    reader.read(machine);
    reader.read_disabled([&](std::uint32_t each_transition) { machine.set_enabled(each_transition, false); });
    return machine;
}

STANCE_LAZY_ENTRY std::vector<std::byte> save_machine(const Machine& machine) {
    if (!can_save(machine)) return {};
    return write_save(
        SaveKind::machine, [&](Archive& given_archive) { write_machine(given_archive, machine); },
        [&](const Error& given_error) { report(machine.chart, given_error); });
}

STANCE_LAZY_ENTRY std::uint64_t checksum_of_machine(const Machine& machine) {
    if (!has_chart(machine.chart, "checksum()") || !is_at_rest(machine, "a machine's checksum was taken")) return 0;
    return checksum_of([&](Archive& given_archive) { write_machine(given_archive, machine); },
                       [&](const Error& given_error) { report(machine.chart, given_error); });
}

STANCE_LAZY_ENTRY LoadResult load_machine(OwnedMachine& machine, std::span<const std::byte> bytes,
                                          LoadOptions options) {
    if (!can_load(machine)) return misused_load();
    OwnedMachine loaded;
    LoadResult result = read_save(bytes, SaveKind::machine, [&](Archive& given_archive) {
        loaded = read_machine(given_archive, *machine.chart, options);
    });
    if (result) machine.replace(std::move(loaded));
    return result;
}

STANCE_LAZY_ENTRY void transfer_machine(Archive& archive, OwnedMachine& machine, LoadOptions options) {
    if (!begin_embedded(archive, SaveKind::machine, machine, machine.chart != nullptr)) return;
    if (!(archive.saving() ? can_save(machine) : can_load(machine))) {
        return archive.reject("a machine in it has no built chart, or is inside its own call");
    }
    if (archive.saving()) return write_machine(archive, machine);
    OwnedMachine loaded = read_machine(archive, *machine.chart, options);
    if (archive.ok()) machine.replace(std::move(loaded));
}

}  // namespace stance::detail
