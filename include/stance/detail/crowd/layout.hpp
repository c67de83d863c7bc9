// How a crowd arranges the agents of one chart. It depends on the chart alone, so that the order between agents is the
// same on every platform.
#pragma once

#include <cstddef>
#include <cstdint>

#include <stance/detail/base/prefetch.hpp>
#include <stance/detail/build/declare.hpp>
#include <stance/detail/crowd/alarms.hpp>
#include <stance/detail/crowd/state_groups.hpp>

namespace stance::detail {

struct CrowdLayout {
    /// Where an agent goes while a state is the deepest in its lane.
    struct Filing {
        Ticks alarm_after;  ///< for a compact chart, the time from the state's entry to its alarm
        GroupIndex group;
        Range cells;  ///< of the states that are then active in its lane
    };

    /// What runs over one group on every frame.
    struct Work {
        const Callback* guards;  ///< or null
        const Callback* stays;   ///< likewise
        StateIndex leaf;
        StateIndex lane;
    };

    Array<Filing> filings;    ///< for each state
    Array<Work> work;         ///< for each group, lane by lane
    std::uint32_t lanes = 1;  ///< the chart's, if `grouped`
    /// False if there would be too many groups or lanes. Busy agents are then due on every frame.
    bool grouped = true;
    std::uint32_t block_shift = 10;
    std::uint32_t list_capacity = 0;

    /// The size of an agent's storage and, after that, its entry time. It is 0 for a compact chart: one whose machines
    /// have no storage and never ask when they started. Such an agent is only a leaf and an alarm, since the alarm is
    /// a fixed time after the entry.
    std::size_t stride = 0;
    std::size_t entered = 0;
    std::size_t cells = 0;  ///< as in the chart

    // Where the parts of a block lie. Its groups come first.
    std::size_t members = 0;
    std::size_t places = 0;
    std::size_t leaves = 0;
    std::size_t alarms = 0;
    std::size_t storages = 0;
    std::size_t alignment = cache_line;

    STANCE_COLD explicit CrowdLayout(const ChartData& chart) {
        const std::uint32_t widest = number_groups(chart);
        // A group of a few agents costs as much to start as to run, so a chart with many has larger blocks.
        block_shift += widest > 16 ? 2 : widest > 8 ? 1 : 0;
        const std::uint32_t all = work.empty() ? 0 : seats();
        list_capacity = all + (all / 8 > 16 * work.size() ? all / 8 : 16 * work.size());

        const StorageLayout& storage = chart.storage;
        entered = align_up(storage.disabled, alignof(Ticks));
        cells = storage.cells;
        if (storage.needed || chart.root_timed) stride = align_up(entered + sizeof(Ticks), storage.alignment);
        if (storage.alignment > alignment) alignment = storage.alignment;
        members = (work.size() + 1) * sizeof(Group);
        places = members + list_capacity * sizeof(Slot);
        leaves = places + all * sizeof(Slot);
        alarms = align_up(leaves + seats() * sizeof(StateIndex), cache_line);
        storages = align_up(alarms + Alarms::bytes_for(seats()), alignment);
    }

    [[nodiscard]] STANCE_INLINE std::uint32_t block_size() const noexcept { return 1U << block_shift; }
    [[nodiscard]] STANCE_INLINE std::uint32_t seats() const noexcept { return lanes << block_shift; }
    [[nodiscard]] std::size_t block_bytes() const noexcept { return storages + block_size() * stride; }

private:
    static constexpr std::uint32_t most_groups = 1024;

    /// @return the most groups that one lane has.
    STANCE_COLD std::uint32_t number_groups(const ChartData& chart) {
        const Array<LeafUpdate>& updates = chart.shortcuts.updates;
        const auto is_busy = [&](std::uint32_t state) { return chart.states[state].leaf && updates[state].busy; };
        std::uint32_t count = 0;
        for (std::uint32_t state = 0; state < updates.size(); ++state) count += is_busy(state) ? 1U : 0U;
        grouped = count <= most_groups && chart.lanes <= few_lanes;
        for (std::uint32_t state = 0; state < updates.size(); ++state) {
            const StateNode& node = chart.states[state];
            const bool tops_lane = state == 0 || node.lane != chart.states[node.parent].lane;
            const Range in_lane{tops_lane ? node.first_cell : filings[node.parent].cells.first,
                                node.first_cell + node.cells};
            filings.add({is_busy(state) && !grouped ? 0 : updates[state].first_deadline, no_group, in_lane});
        }
        if (grouped) lanes = chart.lanes;
        std::uint32_t widest = 0;
        for (StateIndex lane = 0; grouped && lane < chart.lanes; ++lane) {
            const std::uint32_t first = work.size();
            for (std::uint32_t state = 0; state < updates.size(); ++state) {
                if (!is_busy(state) || chart.states[state].lane != lane) continue;
                const auto or_null = [&](const Callback* chain) {
                    return chain == &chart.shortcuts.empty_chain() ? nullptr : chain;
                };
                const Work group{or_null(updates[state].guards[0]), or_null(updates[state].stays[0]),
                                 static_cast<StateIndex>(state), lane};
                filings[state].group = static_cast<GroupIndex>(work.add(group));
            }
            if (work.size() - first > widest) widest = work.size() - first;
        }
        return widest;
    }
};

}  // namespace stance::detail
