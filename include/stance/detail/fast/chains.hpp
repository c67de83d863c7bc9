// Joining links into chains while a chart is built. A chain is known by its positions, which stay true while the links
// grow.
#pragma once

#include <cstdint>

#include <stance/detail/chart/shortcuts.hpp>

namespace stance::detail {

inline constexpr std::uint32_t longest_chain = 24;

/// Ends the chain that starts at `first`.
STANCE_COLD Range close_chain(Array<Callback>& links, std::uint32_t first) {
    for (std::uint32_t at = first; at < links.size(); ++at) {
        Callback& link = links[at];
        link.last = at + 1 == links.size();
        if (!link.last && link.thunks.not_last != nullptr) link.thunks.call = link.thunks.not_last;
    }
    return {first, links.size()};
}

/// A chain's first link, or null. It stays true only while the links do not grow.
inline const Callback* head_of(const Array<Callback>& links, Range chain) noexcept {
    return chain.empty() ? nullptr : &links[chain.first];
}

/// Appends a copy of a chain's links.
STANCE_COLD void copy_chain(Array<Callback>& links, Range chain) {
    for (std::uint32_t at = chain.first; at != chain.last; ++at) links.add(Callback{links[at]});
}

}  // namespace stance::detail
