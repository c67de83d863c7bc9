// The payload of a crowd's save: its clock, then each agent as a machine with its places in the order of updates.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <stance/detail/crowd/checksum.hpp>
#include <stance/detail/crowd/core.hpp>
#include <stance/detail/save/machine_save.hpp>

namespace stance::detail {

inline void write_crowd(Archive& archive, const CrowdStore& store) {
    ByteStream& stream = stream_of(archive);
    if (stream.summing() && can_sum_in_place(store)) return stream.write_number(sum_in_place(store));
    const CrowdLayout& layout = store.layout();
    // Version 1 has one place for each agent, in a block of one page, and no agent that is older than its crowd.
    const bool fits_version_1 = (layout.work.empty() || layout.work.end()[-1].lane == 0) &&
                                layout.block_size() == Alarms::page_size && store.earliest == 0;
    MachineWriter writer{*store.chart(), archive, fits_version_1 && !stream.summing() ? 1U : 2U};
    const std::uint32_t lanes = stream.version() == 1 ? 1 : layout.lanes;
    stream.write_number(static_cast<std::uint64_t>(store.now));
    stream.write_number(store.size());
    if (stream.version() != 1) stream.write_number(lanes);
    for (std::size_t agent = 0; agent < store.size() && stream.ok(); ++agent) {
        const Machine machine = store.view(agent);
        writer.write(machine);
        const Block home = store.block(store.block_of(agent));
        for (std::uint32_t lane = 0; lane < lanes; ++lane) {
            stream.write_number(home.group_of(home.leaves[home.seat(lane, store.slot_of(agent))]) == nullptr
                                    ? 0
                                    : home.groups.places_in(lane)[store.slot_of(agent)] + 1U);
        }
    }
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
    }

private:
    struct Member {
        std::uint32_t place;
        Slot slot;
        GroupIndex group;

        bool operator<(const Member& other) const noexcept {
            return place != other.place ? place < other.place : slot < other.slot;
        }
    };

    void read_agent() {
        const std::size_t agent = store_.size();
        Machine machine = store_.append();
        machine.now = machine.entered = 0;
        reader_.read(machine);
        std::uint32_t places[few_lanes] = {};
        for (std::size_t lane = 0; lane < saved_lanes_; ++lane) {
            places[lane] = static_cast<std::uint32_t>(stream_.read_number(largest_block));
        }
        if (stream_.version() == 1 && machine.now > store_.now)
            stream_.fail(LoadStatus::corrupt, {"an agent is older than its crowd"});
        if (!stream_.ok()) return;
        store_.file_newcomer(machine);
        for (StateIndex lane = 0; lane < store_.layout().lanes; ++lane) {
            const GroupIndex group = store_.layout().filings[machine.deepest(lane)].group;
            // The first place is 1, so an agent that has none wraps round to the end.
            if (group != no_group) members_.push_back({places[lane] - 1, store_.slot_of(agent), group});
        }
    }

    void sort_groups() {
        const StateGroups groups = store_.block(store_.block_count() - 1).groups;
        for (Group& group : Slice<Group>{groups.groups, groups.groups + groups.count}) group.count = 0;
        std::sort(members_.begin(), members_.end());
        for (const Member& member : members_) {
            groups.add(groups.groups[member.group], store_.layout().work[member.group].lane, member.slot);
        }
        members_.clear();
    }

    ByteStream& stream_;
    CrowdStore& store_;
    MachineReader reader_;
    std::uint64_t saved_lanes_ = 1;
    std::vector<Member> members_;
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
    auto loaded = std::make_shared<CrowdStore>(crowd.share());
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
    auto loaded = std::make_shared<CrowdStore>(crowd.share());
    CrowdReader{archive, *loaded, options}.run();
    if (archive.ok()) crowd.replace(std::move(loaded));
}

}  // namespace stance::detail
