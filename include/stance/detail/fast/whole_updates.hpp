// Makes the chains that are all of an FSM's update before its deadline: each section for all the active lanes, one
// section after another. With regions there is one for each combination of busy leaves, as long as those are few.
#pragma once

#include <cstdint>

#include <stance/detail/fast/calls.hpp>
#include <stance/detail/fast/chains.hpp>

namespace stance::detail {

/// Joins the chains of some leaves, which are in the order of their lanes. A 0 stands for an idle lane.
STANCE_COLD Range join_chains(Shortcuts& tables, Slice<const StateIndex> leaves) {
    Array<Callback>& links = tables.links;
    const std::uint32_t start = links.size();
    std::uint32_t stays = start;
    for (std::uint32_t section = 0; section < section_count; ++section) {
        stays = links.size();
        for (const StateIndex leaf : leaves) copy_chain(links, tables.updates[leaf].chains[section]);
    }
    if (links.size() == stays && stays != start) links.add({{check_queue}});
    return close_chain(links, start);
}

class RegionCombiner {
public:
    explicit RegionCombiner(ChartData& chart) : chart_{chart}, tables_{chart.shortcuts} {}

    STANCE_COLD void run() {
        for (StateIndex state = 1; state < chart_.states[0].end; ++state) {
            const StateNode& node = chart_.states[state];
            if (node.leaf && (node.lane == 0 ? node.next_lane != 0 : length(state) != 0))
                (node.lane == 0 ? firsts_ : others_).add({state});
        }
        const bool combines = number_combinations();
        Array<Range> wholes;
        for (const Leaf& first : firsts_) {
            tables_.updates[first.state].whole_part = wholes.size();
            for (std::uint32_t number = 0; number < combinations_; ++number) {
                wholes.add(combines ? combine(first, number)
                                    : Range{Shortcuts::lane_by_lane, Shortcuts::lane_by_lane + 1});
            }
        }
        for (const Range whole : wholes) tables_.wholes.add(head_of(tables_.links, whole));
    }

private:
    static constexpr std::uint32_t most_links = 4096;

    struct Leaf {
        StateIndex state;
        std::uint32_t unit = 0;  ///< what a digit of its lane is worth
        std::uint32_t base = 0;  ///< how many digits its lane has
    };

    /// A combination's number has a digit for each lane after the first: 0 while it is idle, or else its leaf's.
    /// @return false if there would be too many.
    STANCE_COLD bool number_combinations() {
        if (chart_.lanes > few_lanes) return false;
        std::uint32_t bases[few_lanes] = {};
        std::uint32_t longest[few_lanes] = {};
        std::uint64_t links = firsts_.size();
        for (const Leaf& first : firsts_) {
            longest[0] = length(first.state) > longest[0] ? length(first.state) : longest[0];
        }
        for (const Leaf& leaf : others_) {
            const StateIndex lane = chart_.states[leaf.state].lane;
            ++bases[lane];
            longest[lane] = length(leaf.state) > longest[lane] ? length(leaf.state) : longest[lane];
        }
        std::uint32_t chain = 1;
        for (std::uint32_t lane = 0; lane < chart_.lanes; ++lane) {
            chain += longest[lane];
            if (links <= most_links) links *= ++bases[lane];
        }
        if (links * chain > most_links) return false;
        for (std::uint32_t lane = 1; lane < chart_.lanes; combinations_ *= bases[lane++]) {
            std::uint32_t digit = 0;
            for (Leaf& leaf : others_) {
                if (chart_.states[leaf.state].lane != lane) continue;
                tables_.updates[leaf.state].whole_part = ++digit * combinations_;
                leaf.unit = combinations_;
                leaf.base = bases[lane];
            }
        }
        return true;
    }

    [[nodiscard]] STANCE_COLD std::uint32_t length(StateIndex leaf) const {
        std::uint32_t count = 0;
        for (const Range chain : tables_.updates[leaf].chains) count += chain.size();
        return count;
    }

    STANCE_COLD Range combine(const Leaf& first, std::uint32_t number) {
        StateIndex leaves[few_lanes] = {first.state};
        for (std::uint32_t at = 0; number != 0 && at < others_.size(); ++at) {
            const Leaf& leaf = others_[at];
            if (number / leaf.unit % leaf.base * leaf.unit == tables_.updates[leaf.state].whole_part)
                leaves[chart_.states[leaf.state].lane] = leaf.state;
        }
        return join_chains(tables_, {leaves, leaves + few_lanes});
    }

    ChartData& chart_;
    Shortcuts& tables_;
    Array<Leaf> firsts_;  // the leaves of lane 0 that are never active alone
    Array<Leaf> others_;  // the leaves of the other lanes that have chains
    std::uint32_t combinations_ = 1;
};

/// Fills in `Shortcuts::wholes`, and each leaf's `whole_part`. No link may be added afterwards.
STANCE_COLD void combine_regions(ChartData& chart) { RegionCombiner{chart}.run(); }

}  // namespace stance::detail
