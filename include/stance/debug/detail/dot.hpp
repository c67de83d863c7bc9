// Writes a figure in Graphviz's DOT language.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <stance/debug/detail/escape.hpp>
#include <stance/debug/detail/figure.hpp>

namespace stance::detail {

inline const char* dot_look(const Box& box, const Box& parent) noexcept {
    const bool region = parent.shape == Shape::parallel;
    switch (box.shape) {
    case Shape::hidden:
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

inline bool meets_group(const Figure& figure, const Arrow& arrow) noexcept {
    return figure.boxes[arrow.from].encloses_others() || figure.boxes[arrow.to].encloses_others();
}

/// Graphviz places an edge's label before it cuts the edge off at a cluster, which can leave the label beside another
/// arrow. So such a label is a node, and the arrow runs through it.
inline bool has_label_node(const Figure& figure, const Arrow& arrow) noexcept {
    return !arrow.label.empty() && meets_group(figure, arrow);
}

inline std::string label_id(std::uint32_t arrow) { return concat({"t", Number{arrow}}); }

/// For each box, the arrows whose label nodes lie directly in it: it is the innermost box around both their ends.
using LabelNodes = std::vector<std::vector<std::uint32_t>>;

inline LabelNodes place_label_nodes(const Figure& figure) {
    LabelNodes labels(figure.boxes.size());
    for (std::uint32_t index = 0; index < figure.arrows.size(); ++index) {
        if (!has_label_node(figure, figure.arrows[index])) continue;
        std::uint32_t one = figure.boxes[figure.arrows[index].from].parent;
        std::uint32_t other = figure.boxes[figure.arrows[index].to].parent;
        while (one != other) {
            std::uint32_t& later = one > other ? one : other;
            later = figure.boxes[later].parent;
        }
        labels[one].push_back(index);
    }
    return labels;
}

inline void write_dot_inside(std::string& text, const Figure& figure, const LabelNodes& labels, std::uint32_t index,
                             std::uint32_t depth);

inline void write_dot_box(std::string& text, const Figure& figure, const LabelNodes& labels, std::uint32_t index,
                          std::uint32_t depth) {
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
    write_dot_inside(text, figure, labels, index, depth + 1);
    add_line(text, depth, {"}"});
}

inline void write_dot_inside(std::string& text, const Figure& figure, const LabelNodes& labels, std::uint32_t index,
                             std::uint32_t depth) {
    for (const std::uint32_t child : figure.boxes[index].children) write_dot_box(text, figure, labels, child, depth);
    for (const std::uint32_t arrow : labels[index]) {
        add_line(text, depth,
                 {label_id(arrow), " [label=", dot_string(figure.arrows[arrow].label),
                  ", shape=plaintext, style=solid, fontsize=10, margin=0.03, width=0, height=0]"});
    }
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

/// Writes the edge from box `tail` to box `head`, of which either may be `none`, for the node `label`.
inline void write_dot_edge(std::string& text, const Figure& figure, std::uint32_t tail, std::uint32_t head,
                           const std::string& label, std::string look) {
    if (tail != none && figure.boxes[tail].encloses_others()) append(look, {", ltail=cluster_", box_id(tail)});
    if (head != none && figure.boxes[head].encloses_others()) append(look, {", lhead=cluster_", box_id(head)});
    add_line(text, 1,
             {tail == none ? label : box_id(dot_anchor(figure, tail, true)), " -> ",
              head == none ? label : box_id(dot_anchor(figure, head, false)), " [", look, "]"});
}

inline void write_dot_arrow(std::string& text, const Figure& figure, std::uint32_t index) {
    const Arrow& arrow = figure.arrows[index];
    // An arrow back to an earlier state is laid out as if it went forward. Else it would go round the groups.
    const Box& target = figure.boxes[arrow.to];
    const bool back = meets_group(figure, arrow) && figure.boxes[arrow.from].is_state() &&
                      (target.shape == Shape::history ? target.parent : arrow.to) < arrow.from;
    const std::uint32_t tail = back ? arrow.to : arrow.from;
    const std::uint32_t head = back ? arrow.from : arrow.to;
    const char* const style = arrow.dashed ? ", style=dashed" : "";
    if (!has_label_node(figure, arrow)) {
        return write_dot_edge(text, figure, tail, head, {},
                              concat({"label=", dot_string(arrow.label), style, back ? ", dir=back" : ""}));
    }
    write_dot_edge(text, figure, tail, none, label_id(index), concat({back ? "dir=back" : "dir=none", style}));
    write_dot_edge(text, figure, none, head, label_id(index), concat({back ? "dir=none" : "dir=forward", style}));
}

inline std::string write_dot(const Figure& figure) {
    std::string text =
        "digraph chart {\n"
        "  graph [compound=true, rankdir=LR, fontname=Helvetica, fontsize=12, labeljust=l, nodesep=0.3, "
        "ranksep=0.3, pad=0.15]\n"
        "  node [shape=box, style=\"rounded,filled\", fontname=Helvetica, fontsize=12, height=0.4, "
        "color=\"#475569\", fillcolor=\"#e0e7ff\"]\n"
        "  edge [fontname=Helvetica, fontsize=10, arrowsize=0.7, color=\"#475569\"]\n";
    write_dot_inside(text, figure, place_label_nodes(figure), 0, 1);
    for (std::uint32_t arrow = 0; arrow < figure.arrows.size(); ++arrow) write_dot_arrow(text, figure, arrow);
    return text + "}\n";
}

}  // namespace stance::detail
