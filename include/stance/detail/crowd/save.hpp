// The payload of a crowd's save: its clock, then each agent as a machine with its place in the order of updates.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <stance/detail/crowd/core.hpp>
#include <stance/detail/save/machine_save.hpp>

namespace stance::detail {

inline void write_crowd(Archive& archive, const CrowdStore& store) {
    ByteStream& stream = stream_of(archive);
    MachineWriter writer{*store.chart(), archive};
    stream.write_number(static_cast<std::uint64_t>(store.now));
    stream.write_number(store.size());
    for (std::size_t agent = 0; agent < store.size() && stream.ok(); ++agent) {
        writer.write(store.view(agent));
        const Slot place = store.block_of(agent).roster.place(CrowdStore::slot_of(agent));
        stream.write_number(place == StateGroups::unlisted ? 0 : place + 1U);
    }
}

/// Rebuilds a block's lists in their saved order. Ranks only sort, so any that a save claims give sound lists.
class GroupOrder {
public:
    GroupOrder() noexcept {
        for (Slot& slot : first_) slot = StateGroups::unlisted;
    }

    /// Rank 1 is the front of a list. Rank 0 is for a slot that had yet to join.
    void add(Slot slot, std::size_t rank) noexcept { next_[slot] = std::exchange(first_[rank], slot); }

    void apply(CrowdBlock& block) const {
        for (std::size_t rank = 1; rank <= block_size; ++rank) {
            join(block.roster, rank);
            block.roster.admit(block.leaves);
        }
        join(block.roster, 0);
    }

private:
    void join(StateGroups& roster, std::size_t rank) const noexcept {
        for (Slot slot = first_[rank]; slot != StateGroups::unlisted; slot = next_[slot]) roster.join(slot);
    }

    Slot first_[block_size + 1];
    Slot next_[block_size] = {};
};

inline void read_crowd_agent(MachineReader& reader, ByteStream& stream, CrowdStore& store, GroupOrder& order) {
    const std::size_t agent = store.size();
    store.append();
    Machine machine = store.view(agent);
    machine.now = machine.entered = store.now;
    reader.read(machine);
    const auto rank = static_cast<std::size_t>(stream.read_number(block_size));
    if (machine.now > store.now) stream.fail(LoadStatus::corrupt, {"an agent is older than its crowd"});
    if (!stream.ok()) return;

    if (!machine.is(Machine::has_storage)) {  // it runs on the crowd's clock
        machine.entered += store.now - machine.now;
        machine.now = store.now;
    }
    store.has_late_delays = store.has_late_delays || machine.is(Machine::has_late_delays);
    schedule(machine);
    store.pack(agent, machine);
    if (!CrowdStore::is_listed(machine)) return;
    store.unlist(agent);
    order.add(CrowdStore::slot_of(agent), rank);
}

inline void read_crowd(Archive& archive, CrowdStore& store, LoadOptions options) {
    ByteStream& stream = stream_of(archive);
    MachineReader reader{*store.chart(), archive, options};
    store.now = static_cast<Ticks>(stream.read_number(clock_limit - 1));
    const std::size_t size = stream.read_count();
    while (store.size() < size) {
        GroupOrder order;
        do {
            read_crowd_agent(reader, stream, store, order);
            if (!stream.ok()) return;
        } while (store.size() < size && store.size() % block_size != 0);
        order.apply(store.block_of(store.size() - 1));
    }
}

STANCE_NOINLINE std::vector<std::byte> save_crowd(const CrowdCore& crowd) {
    const CrowdStore& store = crowd.store;
    if (!crowd.is_ready("save()")) return {};
    return write_save(
        SaveKind::crowd, [&](Archive& archive) { write_crowd(archive, store); },
        [&](const Error& error) { report(store.chart(), error); });
}

STANCE_NOINLINE LoadResult load_crowd(CrowdCore& crowd, std::span<const std::byte> bytes, LoadOptions options) {
    if (!crowd.is_ready("load()")) return misused_load();
    CrowdStore loaded{crowd.store.share()};
    LoadResult result =
        read_save(bytes, SaveKind::crowd, [&](Archive& archive) { read_crowd(archive, loaded, options); });
    if (result) crowd.store = std::move(loaded);
    return result;
}

STANCE_NOINLINE void transfer_crowd(Archive& archive, CrowdCore& crowd, LoadOptions options) {
    if (!crowd.is_ready(archive.saving() ? "save()" : "load()")) {
        return archive.reject("a crowd in it has no built chart, or is inside its own call");
    }
    if (archive.saving()) return write_crowd(archive, crowd.store);
    CrowdStore loaded{crowd.store.share()};
    read_crowd(archive, loaded, options);
    if (archive.ok()) crowd.store = std::move(loaded);
}

}  // namespace stance::detail
