// Diagrams of a chart. Every name shows as written, and a chart that tests false gives an empty diagram.
#pragma once

#include <string>

#include <stance/chart.hpp>
#include <stance/debug/detail/dot.hpp>
#include <stance/debug/detail/mermaid.hpp>
#include <stance/debug/machine_view.hpp>

namespace stance {
namespace detail {

template <class C>
Figure unlit_figure(const Chart<C>& chart) {
    Machine idle;
    idle.chart = Access::inside(chart).get();
    return Figure{idle};
}

}  // namespace detail

/// The chart in Graphviz's DOT language.
template <class C>
[[nodiscard]] std::string to_dot(const Chart<C>& chart) {
    return detail::write_dot(detail::unlit_figure(chart));
}

/// The machine's chart, with its active states lit.
[[nodiscard]] inline std::string to_dot(const MachineView& machine) {
    return detail::write_dot(detail::Figure{detail::Access::inside(machine)});
}

/// The chart as a Mermaid state diagram.
template <class C>
[[nodiscard]] std::string to_mermaid(const Chart<C>& chart) {
    return detail::write_mermaid(detail::unlit_figure(chart));
}

/// The machine's chart, with its active states lit.
[[nodiscard]] inline std::string to_mermaid(const MachineView& machine) {
    return detail::write_mermaid(detail::Figure{detail::Access::inside(machine)});
}

}  // namespace stance
