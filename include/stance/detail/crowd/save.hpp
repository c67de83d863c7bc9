// The payload of a crowd's save: its clock, each agent as a machine with its places in the order of updates, and the
// ids.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include <stance/detail/crowd/checksum.hpp>
#include <stance/detail/crowd/core.hpp>
#include <stance/detail/save/machine_save.hpp>

namespace stance::detail {

inline void write_crowd(Archive& archive, const CrowdStore& store) {
    ByteStream& stream = stream_of(archive);
    if (stream.summing() && can_sum_in_place(*store.chart())) return stream.write_number(sum_in_place(store));
    const CrowdLayout& layout = store.layout();
    MachineWriter writer{*store.chart(), archive};
    stream.write_number(static_cast<std::uint64_t>(store.now));
    stream.write_number(store.size());
    stream.write_number(layout.lanes);
    Machine machine;
    machine.chart = store.chart();
    for (std::size_t index = 0; index < store.block_count(); ++index) {
        const Block home = store.block(index);
        for (Slot slot = 0; slot < store.size_of(index) && stream.ok(); ++slot) {
            store.unpack(home, slot, machine);
            store.make_view(store.first_of(index) + slot, machine);
            writer.write(machine);
            for (std::uint32_t lane = 0; lane < layout.lanes; ++lane) {
                const bool listed = home.group_of(home.leaves[home.seat(lane, slot)]) != nullptr;
                stream.write_number(listed ? home.groups.places_in(lane)[slot] + 1U : 0);
            }
        }
    }
    stream.write_number(store.ids.all().size());
    for (const std::uint64_t id : store.ids.all()) stream.write_number(id);
}

inline void write_crowd(Archive& archive, const CrowdCore& crowd) {
    // One that is as new may have no store yet, and a checksum must not make one.
    if (stream_of(archive).summing() && crowd.is_as_new()) return;
    write_crowd(archive, *crowd.agents());
}

/// Reads agents, and puts each block's groups in their saved order. Places only sort, so any that a save claims give
/// sound lists.
class CrowdReader {
public:
    CrowdReader(Archive& archive, CrowdStore& store, LoadOptions options)
        : stream_{stream_of(archive)}, store_{store}, reader_{*store.chart(), archive, options} {}

    void run() {
        store_.now = static_cast<Ticks>(stream_.read_number(clock_limit - 1));
        const std::size_t size = stream_.read_count();
        if (stream_.version() != 1) saved_lanes_ = stream_.read_number(few_lanes);
        while (store_.size() < size && stream_.ok()) {
            read_agent();
            if (store_.size() == size || store_.slot_of(store_.size()) == 0) sort_groups();
        }
        if (stream_.version() >= 3) read_ids();
    }

private:
    struct Ranked {
        Slot rank;
        Slot slot;
        StateIndex lane;
    };

    void read_agent() {
        Machine machine = store_.view(store_.append());
        machine.now = machine.entered = 0;
        reader_.read(machine);
        const CrowdLayout& layout = store_.layout();
        const Slot slot = store_.slot_of(store_.size() - 1);
        for (std::uint32_t lane = 0; lane < saved_lanes_ || lane < layout.lanes; ++lane) {
            const std::uint64_t place = lane < saved_lanes_ ? stream_.read_number(largest_block) : 0;
            // An agent with no place, or with one from a larger block, goes last.
            const std::uint64_t rank = place == 0 || place > layout.block_size() ? layout.block_size() : place - 1;
            if (lane < layout.lanes) ranks_.push_back({static_cast<Slot>(rank), slot, static_cast<StateIndex>(lane)});
        }
        if (stream_.version() == 1 && machine.now > store_.now) {
            stream_.fail(LoadStatus::corrupt, {"an agent is older than its crowd"});
        }
        if (stream_.ok()) store_.file_newcomer(machine);
    }

    /// Without these, as in an older save, the agents have the ids that adding them has given them.
    void read_ids() {
        Vector<std::uint64_t> ids(stream_.read_count());
        for (std::uint64_t& id : ids) id = stream_.read_number();
        if (!stream_.ok() || (ids.size() >= store_.size() && store_.ids.restore(std::move(ids)))) return;
        stream_.fail(LoadStatus::corrupt, {"the agents' ids contradict each other"});
    }

    /// A counting sort, which keeps those of one rank in the order of their slots.
    void sort_groups() {
        std::vector<std::uint32_t> starts(store_.layout().block_size() + 2);
        for (const Ranked& seat : ranks_) ++starts[seat.rank + 1U];
        for (std::size_t rank = 1; rank < starts.size(); ++rank) starts[rank] += starts[rank - 1];
        std::vector<Ranked> sorted(ranks_.size());
        for (const Ranked& seat : ranks_) sorted[starts[seat.rank]++] = seat;
        ranks_.clear();

        const Block home = store_.block(store_.block_count() - 1);
        const StateGroups groups = home.groups;
        for (Group& group : Slice<Group>{groups.groups, groups.groups + groups.count}) group.count = 0;
        for (const Ranked& seat : sorted) {
            Group* const group = home.group_of(home.leaves[home.seat(seat.lane, seat.slot)]);
            if (group != nullptr) groups.add(*group, seat.lane, seat.slot);
        }
    }

    ByteStream& stream_;
    CrowdStore& store_;
    MachineReader reader_;
    std::uint64_t saved_lanes_ = 1;
    std::vector<Ranked> ranks_;  // of the block that is being read
};

STANCE_ENTRY std::vector<std::byte> save_crowd(const CrowdCore& crowd) {
    if (!crowd.is_ready("save()")) return {};
    return write_save(
        SaveKind::crowd, [&](Archive& archive) { write_crowd(archive, crowd); },
        [&](const Error& error) { report(crowd.chart(), error); });
}

STANCE_ENTRY std::uint64_t checksum_of_crowd(const CrowdCore& crowd) {
    if (!crowd.is_ready("checksum()")) return 0;
    return checksum_of([&](Archive& archive) { write_crowd(archive, crowd); },
                       [&](const Error& error) { report(crowd.chart(), error); });
}

STANCE_ENTRY LoadResult load_crowd(CrowdCore& crowd, std::span<const std::byte> bytes, LoadOptions options) {
    if (!crowd.is_ready("load()")) return misused_load();
    auto loaded = Shared<CrowdStore>::make(crowd.share());
    LoadResult result = read_save(bytes, SaveKind::crowd, [&](Archive& archive) {
        CrowdReader{archive, *loaded, options}.run();
    });
    if (result) crowd.replace(std::move(loaded));
    return result;
}

STANCE_ENTRY void transfer_crowd(Archive& archive, CrowdCore& crowd, LoadOptions options) {
    if (!begin_embedded(archive, SaveKind::crowd, crowd, crowd.chart() != nullptr)) return;
    if (!crowd.is_ready(archive.saving() ? "save()" : "load()")) {
        return archive.reject("a crowd in it has no built chart, or is inside its own call");
    }
    if (archive.saving()) return write_crowd(archive, crowd);
    auto loaded = Shared<CrowdStore>::make(crowd.share());
    CrowdReader{archive, *loaded, options}.run();
    if (archive.ok()) crowd.replace(std::move(loaded));
}

}  // namespace stance::detail
