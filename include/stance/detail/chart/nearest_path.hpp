// Finds the state that a call names by text, and words the error if there is none.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include <stance/detail/base/spelling.hpp>
#include <stance/detail/chart/topology.hpp>

namespace stance::detail {

/// Removes the last name from a path, and returns it.
STANCE_LAZY std::string_view pop_name(std::string_view& path) noexcept {
    const std::size_t slash = path.rfind('/');
    const std::string_view name = slash == std::string_view::npos ? path : path.substr(slash + 1);
    path.remove_suffix(name.size());
    while (path.ends_with('/')) path.remove_suffix(1);
    return name;
}

/// The declared state that `path` most likely meant. Its own name decides, so that one whose parents were left out is
/// found. The parents' names break a tie.
STANCE_LAZY STANCE_COLD std::uint32_t nearest_state(const Draft& draft, std::string_view path) noexcept {
    while (path.ends_with('/')) path.remove_suffix(1);
    const std::string_view name = pop_name(path);
    std::uint32_t nearest = 0;
    std::uint64_t least = ~std::uint64_t{0};
    for (std::uint32_t state = 1; state < draft.states.size(); ++state) {
        std::uint64_t distance = std::uint64_t{count_typos(name, draft.name(state))} << 32U;
        std::string_view parents = path;
        std::uint32_t parent = draft.states[state].parent;
        while (distance < least && (parent != 0 || !parents.empty())) {
            distance += count_typos(pop_name(parents), draft.name(parent));
            if (parent != 0) parent = draft.states[parent].parent;
        }
        if (distance >= least) continue;
        least = distance;
        nearest = state;
    }
    return nearest;
}

STANCE_LAZY STANCE_COLD void report_unknown_state(const ChartData& chart, std::string_view text,
                                                  std::optional<std::size_t> agent) {
    const Draft& draft = chart.draft;
    if (const std::uint32_t first = first_named(chart, text); first != none) {
        return report(&chart, make_error({"several states are named \"", text, "\". Give a whole path, such as ",
                                          describe_state(draft, first), " or ",
                                          describe_state(draft, chart.children.find(namesakes, first)), "."},
                                         {.agent = agent}));
    }
    report(&chart, make_error({"the chart has no state \"", text, "\". The nearest path is ",
                               describe_state(draft, nearest_state(draft, text)), "."},
                              {.agent = agent}));
}

/// As `find_state`, but text that names no state of a built chart, or several, is misuse.
STANCE_LAZY StateId named_state(const ChartData* chart, std::string_view text, std::optional<std::size_t> agent = {}) {
    const StateId id = find_state(chart, text);
    if (!id && chart != nullptr && chart->valid) report_unknown_state(*chart, text, agent);
    return id;
}

}  // namespace stance::detail
