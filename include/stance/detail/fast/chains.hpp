// Joining links into chains while a chart is built. A chain is known by its first link's position, which stays true
// while the links grow, and an empty one by `none`.
#pragma once

#include <cstdint>

#include <stance/detail/chart/shortcuts.hpp>

namespace stance::detail {

inline constexpr std::uint32_t longest_chain = 24;

/// Ends the chain that starts at `first`. @return that, or `none` if it is empty.
STANCE_COLD std::uint32_t close_chain(Array<Callback>& links, std::uint32_t first) {
    for (std::uint32_t at = first; at < links.size(); ++at) {
        Callback& link = links[at];
        link.last = at + 1 == links.size();
        if (!link.last && link.thunks.not_last != nullptr) link.thunks.call = link.thunks.not_last;
    }
    return first == links.size() ? none : first;
}

/// Appends a copy of a chain's links.
STANCE_COLD void copy_chain(Array<Callback>& links, std::uint32_t first) {
    for (bool more = first != none; more; more = !links[first++].last) links.add(links[first]);
}

}  // namespace stance::detail
