// Writes a figure as a Mermaid state diagram.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <stance/debug/detail/escape.hpp>
#include <stance/debug/detail/figure.hpp>

namespace stance::detail {

/// Mermaid has no shapes for these, so classes tell them apart.
inline const char* mermaid_class(const Box& box, const Box& parent) noexcept {
    if (box.shape == Shape::final) return "final";
    if (box.shape == Shape::history || box.shape == Shape::any || box.shape == Shape::stand_in) return "pseudo";
    return parent.shape == Shape::parallel && box.shape != Shape::fork ? "region" : nullptr;
}

inline void write_mermaid_children(std::string& text, const Figure& figure, const Box& parent, std::uint32_t depth) {
    add_line(text, depth, {"direction LR"});
    for (const std::uint32_t index : parent.children) {
        const Box& box = figure.boxes[index];
        if (box.shape == Shape::start) {
            // This comes first: a state belongs to the last block that mentions it, and the target may lie deeper.
            add_line(text, depth, {"[*] --> ", box_id(box.initial)});
        } else if (box.shape == Shape::fork) {
            add_line(text, depth, {"state ", box_id(index), " <<fork>>"});
        } else {
            const char* const opening = box.encloses_others() ? " {" : "";
            add_line(text, depth, {"state \"", mermaid_text(box.label), "\" as ", box_id(index), opening});
        }
        if (!box.encloses_others()) continue;
        write_mermaid_children(text, figure, box, depth + 1);
        add_line(text, depth, {"}"});
    }
}

/// Mermaid draws only one arrow from a box to itself, so a box's loops become one, with a line of its label for each.
inline std::vector<Arrow> with_loops_joined(const Figure& figure) {
    std::vector<Arrow> arrows;
    std::vector<std::size_t> loop_of(figure.boxes.size(), none);
    for (const Arrow& arrow : figure.arrows) {
        std::size_t& loop = loop_of[arrow.from];
        if (arrow.from != arrow.to || loop == none) {
            if (arrow.from == arrow.to) loop = arrows.size();
            arrows.push_back(arrow);
            continue;
        }
        std::string& label = arrows[loop].label;
        append(label,
               {label.empty() ? "always" : "", ",\n", arrow.label.empty() ? "always" : std::string_view{arrow.label}});
    }
    return arrows;
}

inline std::string write_mermaid(const Figure& figure) {
    std::string text = "stateDiagram-v2\n";
    write_mermaid_children(text, figure, figure.boxes[0], 1);
    for (const Arrow& arrow : with_loops_joined(figure)) {
        if (figure.boxes[arrow.from].shape == Shape::start) continue;
        const char* const colon = arrow.label.empty() ? "" : " : ";
        add_line(text, 1, {box_id(arrow.from), " --> ", box_id(arrow.to), colon, mermaid_text(arrow.label)});
    }
    text +=
        "  classDef final stroke-width:4px\n"
        "  classDef pseudo fill:none,stroke-dasharray:2 3\n"
        "  classDef region stroke-dasharray:6 4\n"
        "  classDef around fill:#fffbeb,stroke:#b45309,color:#000\n"
        "  classDef active fill:#fcd34d,stroke:#b45309,color:#000\n";
    for (std::uint32_t index = 1; index < figure.boxes.size(); ++index) {
        const Box& box = figure.boxes[index];
        if (const char* const look = mermaid_class(box, figure.boxes[box.parent])) {
            add_line(text, 1, {"class ", box_id(index), " ", look});
        }
        if (box.lit) add_line(text, 1, {"class ", box_id(index), box.encloses_others() ? " around" : " active"});
    }
    return text;
}

}  // namespace stance::detail
