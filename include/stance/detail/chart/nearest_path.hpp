// The error for a path that names no state.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <stance/detail/base/spelling.hpp>
#include <stance/detail/chart/chart_data.hpp>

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

STANCE_LAZY STANCE_COLD void report_unknown_path(const ChartData* chart, std::string_view path) {
    if (chart == nullptr || !chart->valid) {
        return report(chart, {"at(\"", path, "\") needs a built chart. Use the result of a build() that succeeded."});
    }
    report(chart, {"the chart has no state \"", path, "\". The nearest path is ",
                   describe_state(chart->draft, nearest_state(chart->draft, path)), "."});
}

}  // namespace stance::detail
