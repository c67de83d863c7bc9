// Writes a figure in Graphviz's DOT language.
#pragma once

#include <cstdint>
#include <string>

#include <stance/debug/detail/escape.hpp>
#include <stance/debug/detail/figure.hpp>

namespace stance::detail {

inline const char* dot_look(const Box& box, const Box& parent) noexcept {
    const bool region = parent.shape == Shape::parallel;
    switch (box.shape) {
    case Shape::state: return region ? ", style=\"rounded,filled,dashed\"" : "";
    case Shape::final: return ", peripheries=2";
    case Shape::group:
    case Shape::parallel: return region ? ", style=\"rounded,filled,dashed\"" : ", style=\"rounded,filled\"";
    case Shape::history: return ", shape=circle, width=0.35, fixedsize=true, fontsize=10";
    case Shape::start: return ", shape=point, width=0.12, fillcolor=\"#475569\"";
    case Shape::any: return ", style=\"rounded,filled,dashed\", fillcolor=white, fontcolor=\"#475569\", height=0.3";
    case Shape::stand_in: return ", style=\"rounded,dotted\", fontcolor=\"#475569\", height=0.3";
    case Shape::fork: return ", style=filled, fillcolor=\"#475569\", width=0.06, fixedsize=true";
    }
    return "";
}

inline void write_dot_box(std::string& text, const Figure& figure, std::uint32_t index, std::uint32_t depth) {
    const Box& box = figure.boxes[index];
    const std::string look = concat({"label=", dot_string(box.label), dot_look(box, figure.boxes[box.parent])});
    if (!box.encloses_others()) {
        const char* const light = box.lit ? ", fillcolor=\"#fcd34d\", color=\"#b45309\", penwidth=2" : "";
        return add_line(text, depth, {box_id(index), " [", look, light, "]"});
    }
    // A cluster inherits its parent's attributes, so each says all of its own.
    const char* const light =
        box.lit ? "fillcolor=\"#fffbeb\", color=\"#b45309\"" : "fillcolor=\"#f8fafc\", color=\"#94a3b8\"";
    add_line(text, depth, {"subgraph cluster_", box_id(index), " {"});
    add_line(text, depth + 1, {"graph [", look, ", ", light, "]"});
    for (const std::uint32_t child : box.children) write_dot_box(text, figure, child, depth + 1);
    add_line(text, depth, {"}"});
}

/// An edge joins nodes, so one to a cluster aims at a node inside and is cut off at the border. Arrows come in by
/// the first child and leave by the last state, which keeps them flowing one way.
inline std::uint32_t dot_anchor(const Figure& figure, std::uint32_t box, bool leaving) noexcept {
    while (figure.boxes[box].encloses_others()) {
        const std::vector<std::uint32_t>& children = figure.boxes[box].children;
        box = children.front();
        for (const std::uint32_t child : children) {
            if (leaving && figure.boxes[child].is_state()) box = child;
        }
    }
    return box;
}

inline void write_dot_arrow(std::string& text, const Figure& figure, const Arrow& arrow) {
    // An arrow back to an earlier state is laid out as if it went forward. Else it would go round the groups.
    const Box& target = figure.boxes[arrow.to];
    const bool grouped = figure.boxes[arrow.from].encloses_others() || target.encloses_others();
    const bool back = grouped && figure.boxes[arrow.from].is_state() &&
                      (target.shape == Shape::history ? target.parent : arrow.to) < arrow.from;
    const std::uint32_t tail = back ? arrow.to : arrow.from;
    const std::uint32_t head = back ? arrow.from : arrow.to;
    const std::uint32_t tail_node = dot_anchor(figure, tail, true);
    const std::uint32_t head_node = dot_anchor(figure, head, false);
    std::string look = concat({"label=", dot_string(arrow.label), arrow.dashed ? ", style=dashed" : ""});
    if (back) look += ", dir=back";
    if (tail_node != tail) append(look, {", ltail=cluster_", box_id(tail)});
    if (head_node != head) append(look, {", lhead=cluster_", box_id(head)});
    add_line(text, 1, {box_id(tail_node), " -> ", box_id(head_node), " [", look, "]"});
}

inline std::string write_dot(const Figure& figure) {
    std::string text =
        "digraph chart {\n"
        "  graph [compound=true, rankdir=LR, fontname=Helvetica, fontsize=12, labeljust=l, nodesep=0.3, "
        "ranksep=0.3, pad=0.15]\n"
        "  node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=12, height=0.4, "
        "color=\"#475569\", fillcolor=\"#e0e7ff\"]\n"
        "  edge [fontname=Helvetica, fontsize=10, arrowsize=0.7, color=\"#475569\"]\n";
    for (const std::uint32_t child : figure.boxes[0].children) write_dot_box(text, figure, child, 1);
    for (const Arrow& arrow : figure.arrows) {
        write_dot_arrow(text, figure, arrow);
    }
    return text + "}\n";
}

}  // namespace stance::detail
