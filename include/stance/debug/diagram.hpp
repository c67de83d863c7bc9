// Diagrams of a chart. Every name shows as written, and a chart that tests false gives an empty diagram.
#pragma once
#pragma push_macro("new")
#undef new

#include <cstddef>
#include <string>

#include <stance/chart.hpp>
#include <stance/debug/detail/dot.hpp>
#include <stance/debug/detail/mermaid.hpp>
#include <stance/debug/machine_view.hpp>

namespace stance {

/// Which part of a large chart to draw.
struct DiagramOptions {
    /// Only this state and what is in it. The far end of an arrow that crosses its border shows as a path.
    StateId inside{};
    /// How many levels of states to show, below `inside` or from the top. Deeper ones fold into their ancestors, and
    /// their arrows with them. 0 shows all.
    std::size_t depth = 0;
};

namespace detail {

inline Figure figure_of(const Machine& machine, const DiagramOptions& options) {
    const bool drawable = machine.chart != nullptr && machine.chart->valid;
    const StateIndex top = drawable ? machine.chart->index_of(options.inside) : StateIndex{0};
    if (drawable && options.inside && top == 0) {
        report_bad_id(*machine.chart, "a diagram", false);
        return Figure{Machine{}, 0, 0};
    }
    return Figure{machine, top, options.depth == 0 ? ~std::size_t{0} : options.depth};
}

template <class C>
Figure figure_of(const Chart<C>& chart, const DiagramOptions& options) {
    Machine idle;
    idle.chart = Access::inside(chart).get();
    return figure_of(idle, options);
}

}  // namespace detail

/// The chart in Graphviz's DOT language.
template <class C>
[[nodiscard]] std::string to_dot(const Chart<C>& chart, const DiagramOptions& options = {}) {
    return detail::write_dot(detail::figure_of(chart, options));
}

/// The machine's chart, with its active states lit.
[[nodiscard]] inline std::string to_dot(const MachineView& machine, const DiagramOptions& options = {}) {
    return detail::write_dot(detail::figure_of(detail::Access::inside(machine), options));
}

/// The chart as a Mermaid state diagram.
template <class C>
[[nodiscard]] std::string to_mermaid(const Chart<C>& chart, const DiagramOptions& options = {}) {
    return detail::write_mermaid(detail::figure_of(chart, options));
}

/// The machine's chart, with its active states lit.
[[nodiscard]] inline std::string to_mermaid(const MachineView& machine, const DiagramOptions& options = {}) {
    return detail::write_mermaid(detail::figure_of(detail::Access::inside(machine), options));
}

}  // namespace stance

#pragma pop_macro("new")
