// What a diagram shows, whatever its format: nested boxes, and arrows between them.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <stance/debug/detail/names.hpp>
#include <stance/detail/machine/machine.hpp>

namespace stance::detail {

enum class Shape : std::uint8_t {
    state,
    final,
    group,
    parallel,
    history,
    start,     ///< points to a group's initial state
    any,       ///< the source of a scope's `any()` transitions
    stand_in,  ///< stands for a group at the end of an arrow inside it, which neither format can draw to the border
    fork,
};

struct Box {
    Shape shape = Shape::state;
    std::string label;
    std::uint32_t parent = 0;
    bool lit = false;
    std::vector<std::uint32_t> children;
    std::uint32_t initial = none;  ///< where a `start` points
    std::uint32_t any = none;
    std::uint32_t stand_in = none;

    [[nodiscard]] bool encloses_others() const noexcept { return shape == Shape::group || shape == Shape::parallel; }
    [[nodiscard]] bool is_state() const noexcept {
        return shape == Shape::state || shape == Shape::final || encloses_others();
    }
};

struct Arrow {
    std::uint32_t from;
    std::uint32_t to;
    std::string label;
    bool dashed = false;
};

/// What makes a transition fire: "Hit after 2 s [guard]".
inline std::string trigger_label(const ChartData& chart, std::uint32_t index) {
    const DeclaredTransition& declared = chart.draft.transitions[index];
    std::string text;
    const auto add = [&](std::string_view part) { append(text, {text.empty() ? "" : " ", part}); };
    if (is_event(declared.wait)) add(awaited_event(chart.draft, declared));
    if (declared.within != unset) add("within " + short_seconds(declared.within));
    if (declared.wait == Wait::done) add("done");
    if (declared.delay == Delay::fixed) add("after " + short_seconds(declared.fixed_delay));
    if (declared.delay == Delay::computed) add("after a delay");
    if (declared.before != unset) add("before " + short_seconds(declared.before));
    if (declared.carry_over) add("(carried over)");
    if (!declared.name.empty()) return text;  // the name says the rest better
    if (declared.wait == Wait::manual) add("manual");
    if (declared.wait == Wait::immediate) add("immediately");
    if (!chart.transitions[index].guards.empty()) add("[guard]");
    return text;
}

inline std::string transition_label(const ChartData& chart, std::uint32_t index, const char* separator) {
    const std::string_view name = chart.draft.text(chart.draft.transitions[index].name);
    const std::string trigger = trigger_label(chart, index);
    // A transition from a file is named for its event, perhaps with a condition after it.
    if (name == trigger || name.starts_with(trigger + " [")) return concat({name});
    return concat({name, name.empty() || trigger.empty() ? "" : separator, trigger});
}

/// A state's name, with a line for its pause and one for its `at`s.
inline std::string state_label(const ChartData& chart, StateIndex state) {
    std::string text = concat({name_of(chart, state)});
    if (chart.timings.empty()) return text;
    if (!chart.timings[state].pauses.empty()) text += "\npaused while [guard]";
    const char* separator = "\nat ";
    for (const Moment& moment : chart.moments[chart.timings[state].moments]) {
        append(text, {std::exchange(separator, ", "), short_seconds(moment.delay)});
    }
    return text;
}

/// The first boxes are the chart's states, in its numbering, so box 0 is the root.
class Figure {
public:
    std::vector<Box> boxes;
    std::vector<Arrow> arrows;

    /// Lights the machine's active states. One with no valid chart gives an empty root.
    explicit Figure(const Machine& machine) : chart_{machine.chart} {
        if (chart_ == nullptr || !chart_->valid) {
            boxes.resize(1);
            return;
        }
        boxes.resize(chart_->states.size());
        const auto states = static_cast<StateIndex>(chart_->states.size());
        for (StateIndex state = 0; state < states; ++state) add_state(state, machine);
        for (std::uint32_t index = 0; index < chart_->transitions.size(); ++index) add_transition(index);
    }

private:
    std::uint32_t add_box(Shape shape, std::string label, std::uint32_t parent) {
        const auto box = static_cast<std::uint32_t>(boxes.size());
        boxes.push_back({shape, std::move(label), parent, false, {}});
        boxes[parent].children.push_back(box);
        return box;
    }

    void add_state(StateIndex state, const Machine& machine) {
        const StateNode& node = chart_->states[state];
        Box& box = boxes[state];
        box.parent = node.parent;
        if (state != 0) boxes[node.parent].children.push_back(state);
        if (is_history(node.kind)) {
            box.shape = Shape::history;
            box.label = node.kind == Kind::deep_history ? "H*" : "H";
            if (chart_->draft.states[node.declared].initial != none) arrows.push_back({state, node.initial, {}, true});
            return;
        }
        box.label = state_label(*chart_, state);
        box.lit = machine.leaf != 0 && machine.is_active(state);
        if (node.leaf) {
            box.shape = node.kind == Kind::final ? Shape::final : Shape::state;
        } else if (node.kind == Kind::parallel) {
            box.shape = Shape::parallel;
        } else {
            box.shape = Shape::group;
            const std::uint32_t start = add_box(Shape::start, {}, state);
            boxes[start].initial = node.initial;
            arrows.push_back({start, node.initial, {}});
        }
    }

    /// A scope's box for `any()`, or for itself, made on first use. A leaf serves as both.
    std::uint32_t inner_box(StateIndex scope, Shape shape) {
        if (!boxes[scope].encloses_others()) return scope;
        const auto slot = shape == Shape::any ? &Box::any : &Box::stand_in;
        if (boxes[scope].*slot == none) {
            const std::uint32_t box =
                add_box(shape, concat({shape == Shape::any ? "any" : name_of(*chart_, scope)}), scope);
            boxes[scope].*slot = box;
        }
        return boxes[scope].*slot;
    }

    /// The end at `state` of an arrow whose other end is at the box `other`.
    std::uint32_t end_at(StateIndex state, std::uint32_t other) {
        while (other != state && other != 0) other = boxes[other].parent;
        return other == state ? inner_box(state, Shape::stand_in) : state;
    }

    void add_transition(std::uint32_t index) {
        const TransitionNode& node = chart_->transitions[index];
        const std::uint32_t source = node.any ? inner_box(node.source, Shape::any) : node.source;
        if (node.targets.empty()) {
            append(boxes[source].label, {"\non ", transition_label(*chart_, index, ": ")});
            return;
        }
        const std::uint32_t next = node.targets.size() == 1 ? chart_->targets[node.targets.first] : add_fork(node);
        const std::uint32_t from = node.any ? source : end_at(node.source, next);
        const std::uint32_t to = node.targets.size() == 1 ? end_at(static_cast<StateIndex>(next), source) : next;
        arrows.push_back({from, to, transition_label(*chart_, index, "\n"), node.any});
    }

    /// A fork sits beside the parallel state whose regions it enters.
    std::uint32_t add_fork(const TransitionNode& node) {
        StateIndex common = chart_->targets[node.targets.first];
        for (const StateIndex target : chart_->targets[node.targets]) {
            while (!chart_->contains(common, yield_state(*chart_, target))) common = chart_->states[common].parent;
        }
        const std::uint32_t fork = add_box(Shape::fork, {}, chart_->states[common].parent);
        for (const StateIndex target : chart_->targets[node.targets]) arrows.push_back({fork, target, {}, node.any});
        return fork;
    }

    const ChartData* chart_;
};

/// Indents a line for a box that is `depth` deep, up to a limit, so that a deep chart's text stays linear in size.
inline void add_line(std::string& text, std::uint32_t depth, TextParts parts) {
    text.append(std::size_t{2} * (depth < 16 ? depth : 16), ' ');
    append(text, parts);
    text += '\n';
}

inline std::string box_id(std::uint32_t box) { return concat({"s", Number{box}}); }

}  // namespace stance::detail
