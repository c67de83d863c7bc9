// How a crowd arranges the agents of one chart. It depends on the chart alone, so that the order between agents is the
// same on every platform. update.hpp has a picture.
#pragma once

#include <cstddef>
#include <cstdint>

#include <stance/detail/base/prefetch.hpp>
#include <stance/detail/build/declare.hpp>
#include <stance/detail/crowd/alarms.hpp>
#include <stance/detail/crowd/state_groups.hpp>

namespace stance::detail {

/// One link of a leaf's chains, as it runs over that leaf's group.
struct Batch {
    const Callback* link;
    const Callback* callback;    ///< the stay, the pause's guard or the transition's first guard; null if it has none
    const Candidate* candidate;  ///< that of a polled transition, or null
    Range before;                ///< in `callbacks`: the transition's conditions that come before that guard
    Range after;                 ///< and those that come after it
    GroupIndex group;
    StateIndex leaf;
    Section section;
};

struct CrowdLayout {
    Array<GroupIndex> groups;  ///< for each state: that of the agents in whose lane it is the deepest, or `no_group`
    Array<Batch> batches;      ///< in the order in which they run
    std::uint32_t group_count = 0;
    std::uint32_t lanes = 1;  ///< the chart's, if `grouped`
    /// False if there would be too many groups or lanes. All that may be busy are then in one group, with no batches.
    bool grouped = true;
    bool one_lane = true;  ///< the chart has no regions
    std::uint32_t block_shift = 10;
    std::uint32_t list_capacity = 0;

    std::size_t stride = 0;  ///< the size of an agent's storage, which has no objects and no disabled transitions
    std::size_t objects_stride = 0;  ///< and that of its owned objects

    // Where the parts of a block lie. Its groups come first.
    std::size_t members = 0;
    std::size_t places = 0;
    std::size_t leaves = 0;
    std::size_t finished = 0;
    std::size_t sections = 0;
    std::size_t rows = 0;
    std::size_t alarms = 0;
    std::size_t entry_times = 0;
    std::size_t storages = 0;

    STANCE_COLD explicit CrowdLayout(const ChartData& chart) {
        const std::uint32_t widest = number_groups(chart);
        // A group of a few agents costs as much to start as to run, so a chart with many has larger blocks.
        while (block_size() < largest_block && block_size() < widest * wanted_group_size) ++block_shift;
        const std::uint32_t all = group_count == 0 ? 0 : seats();
        const std::uint32_t gaps = all / seats_per_gap;
        list_capacity = all + (gaps > least_gap * group_count ? gaps : least_gap * group_count);
        if (grouped) list_batches(chart);

        stride = align_up(chart.storage.disabled, alignof(Ticks));
        objects_stride = align_up(chart.draft.objects_size, chart.storage.alignment);
        members = (group_count + 1) * sizeof(Group);
        places = members + list_capacity * sizeof(Slot);
        leaves = places + all * sizeof(Slot);
        finished = align_up(leaves + seats() * sizeof(StateIndex), sizeof(std::uint64_t));
        sections = align_up(finished + (1 + block_size() / 64) * sizeof(std::uint64_t), cache_line);
        rows = sections + block_size() / Alarms::section_size * sizeof(Ticks);
        alarms = rows + block_size() / Alarms::row_size * sizeof(Ticks);
        entry_times = alarms + block_size() * sizeof(Ticks);
        storages = entry_times + block_size() * sizeof(Ticks);
    }

    [[nodiscard]] STANCE_INLINE std::uint32_t block_size() const noexcept { return 1U << block_shift; }
    [[nodiscard]] STANCE_INLINE std::uint32_t seats() const noexcept { return lanes << block_shift; }
    [[nodiscard]] std::size_t block_bytes() const noexcept { return storages + block_size() * stride; }

private:
    static constexpr std::uint32_t most_groups = 1024;
    static constexpr std::uint32_t wanted_group_size = 128;
    // The groups' lists have room to grow: a share of all the seats, and a few for each group at least.
    static constexpr std::uint32_t seats_per_gap = 8;
    static constexpr std::uint32_t least_gap = 16;

    /// @return the most groups that one lane has.
    STANCE_COLD std::uint32_t number_groups(const ChartData& chart) {
        const Array<LeafUpdate>& updates = chart.shortcuts.updates;
        const auto is_busy = [&](std::uint32_t state) { return chart.states[state].leaf && updates[state].busy; };
        std::uint32_t count = 0;
        for (std::uint32_t state = 0; state < updates.size(); ++state) count += is_busy(state) ? 1U : 0U;
        grouped = count <= most_groups && chart.lanes <= few_lanes;
        for (std::uint32_t state = 0; state < updates.size(); ++state)
            groups.add(chart.states[state].top_final() ? finished_group : no_group);
        one_lane = chart.lanes == 1;
        if (!grouped) {
            group_count = count == 0 ? 0 : 1;
            for (std::uint32_t state = 0; state < updates.size() && count != 0; ++state) {
                const StateNode& node = chart.states[state];
                if (node.leaf && node.lane == 0 && (is_busy(state) || !node.alone())) groups[state] = 0;
            }
            return group_count;
        }
        lanes = chart.lanes;
        std::uint32_t widest = 0;
        for (StateIndex lane = 0; lane < chart.lanes; ++lane) {
            const std::uint32_t first = group_count;
            for (std::uint32_t state = 0; state < updates.size(); ++state) {
                if (is_busy(state) && chart.states[state].lane == lane)
                    groups[state] = static_cast<GroupIndex>(group_count++);
            }
            if (group_count - first > widest) widest = group_count - first;
        }
        return widest;
    }

    /// Each agent meets its links in the order of an FSM's whole chain: by section, and then by lane.
    STANCE_COLD void list_batches(const ChartData& chart) {
        Array<StateIndex> leaves_by_group;
        leaves_by_group.add(0, group_count);
        for (std::uint32_t state = 0; state < groups.size(); ++state) {
            if (groups[state] < finished_group) leaves_by_group[groups[state]] = static_cast<StateIndex>(state);
        }
        constexpr Section in_order[] = {pause_section, immediate_section, polled_section, stay_section};
        if (one_lane) {  // a group's contexts are then still in the cache from one section to the next
            for (const StateIndex leaf : leaves_by_group) {
                for (const Section section : in_order) add_batches(chart, leaf, section);
            }
            return;
        }
        for (const Section section : in_order) {
            for (const StateIndex leaf : leaves_by_group) add_batches(chart, leaf, section);
        }
    }

    STANCE_COLD void add_batches(const ChartData& chart, StateIndex leaf, Section section) {
        for (const Callback& link : chart.shortcuts.links[chart.shortcuts.updates[leaf].chains[section]]) {
            Batch batch{&link, &link, nullptr, {}, {}, groups[leaf], leaf, section};
            if (section == pause_section) {
                batch.callback = &chart.callbacks[chart.shortcuts.pauses[link.subject].guard];
            } else if (section != stay_section) {
                const TransitionNode& transition = chart.transitions[link.transition];
                const Range guards = transition.guards;
                if (section == polled_section) batch.candidate = &chart.shortcuts.candidates[link.subject];
                batch.callback = guards.empty() ? nullptr : &chart.callbacks[guards.first];
                batch.before = {transition.conditions.first, guards.first};
                batch.after = {guards.empty() ? guards.last : guards.first + 1, guards.last};
            }
            batches.add(batch);
        }
    }
};

}  // namespace stance::detail
