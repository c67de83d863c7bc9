// What a diagram shows, whatever its format: nested boxes, and arrows between them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <stance/debug/detail/names.hpp>
#include <stance/debug/detail/relations.hpp>
#include <stance/detail/machine/machine.hpp>

namespace stance::detail {

enum class Shape : std::uint8_t {
    hidden,
    state,
    final,
    group,
    parallel,
    history,
    start,  ///< points to a group's initial state
    any,    ///< the source of a scope's `any()` transitions
    /// The end of an arrow that cannot reach the real state. That is a state outside the part that is shown, or a group
    /// around the other end, whose border neither format can draw to from inside.
    stand_in,
    fork,
};

struct Box {
    Shape shape = Shape::hidden;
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
    if (declared.wait == Wait::timer) add(concat({"timer ", chart.draft.text(chart.draft.timer_of(declared).name)}));
    if (declared.delay == Delay::fixed) add("after " + short_seconds(declared.fixed_delay));
    if (declared.delay == Delay::computed) add("after a delay");
    if (declared.before != unset) add("before " + short_seconds(declared.before));
    if (declared.starts_late) add("(not carried over)");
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

/// A state's name, with a line for its pause, one for its `at`s, one for its named timers and one for its `on_event`s.
inline std::string state_label(const ChartData& chart, StateIndex state) {
    const StateNode& node = chart.states[state];
    std::string ats;
    std::string names;
    for (const Timer& timer : chart.timers[node.own_timers]) {
        if (timer.kind == TimerKind::at) {
            append(ats,
                   {ats.empty() ? "\nat " : ", ", timer.computed != none ? "a delay" : short_seconds(timer.delay)});
        } else if (timer.kind == TimerKind::named) {
            append(names,
                   {names.empty() ? "\ntimer " : ", ", chart.draft.text(chart.draft.timers[timer.declared].name)});
        }
    }
    std::string events;
    const Draft& draft = chart.draft;
    for (auto at = draft.states[node.declared].handlers.first; at != none; at = draft.handlers[at].next) {
        append(events, {events.empty() ? "\nhandles " : ", ", awaited_event(draft, draft.handlers[at])});
    }
    return concat({name_of(chart, state), node.pauses.empty() ? "" : "\npaused while [guard]", ats, names, events});
}

/// The first boxes are the chart's states, in its numbering, so box 0 is the root.
class Figure {
public:
    std::vector<Box> boxes;
    std::vector<Arrow> arrows;

    /// Shows `top` and `levels` of states below it, and lights the machine's active ones. A machine with no valid chart
    /// gives an empty root.
    Figure(const Machine& machine, StateIndex top, std::size_t levels) : chart_{machine.chart}, top_{top} {
        const bool valid = chart_ != nullptr && chart_->valid;
        boxes.resize(valid ? chart_->states.size() : 1);
        boxes[0].shape = Shape::group;
        if (!valid) return;
        choose_boxes(levels);
        const auto states = static_cast<StateIndex>(chart_->states.size());
        for (StateIndex state = 0; state < states; ++state) {
            if (box_of_[state] == state) add_state(state, machine);
        }
        for (std::uint32_t index = 0; index < chart_->transitions.size(); ++index) add_transition(index);
        for (StateIndex state = 1; state < states; ++state) {
            for (const StateIndex& target : leads_of(*chart_, state))
                add_route(state, false, {&target, &target + 1}, "go_to");
        }
    }

private:
    /// Fills in `box_of_` and `folded_`. A parent always has a lower number than its children.
    void choose_boxes(std::size_t levels) {
        box_of_.assign(boxes.size(), none);
        folded_.assign(boxes.size(), 0);
        box_of_[top_] = top_;
        for (std::uint32_t state = top_ + 1U; state < boxes.size(); ++state) {
            const StateNode& node = chart_->states[state];
            const std::uint32_t above = box_of_[node.parent];
            if (above == none) continue;
            const auto level = static_cast<std::size_t>(chart_->states[node.parent].depth - chart_->states[top_].depth);
            box_of_[state] = level < levels ? state : above;
            if (box_of_[state] != state && !is_history(node.kind)) ++folded_[above];
        }
    }

    [[nodiscard]] bool is_outside(StateIndex state) const noexcept { return box_of_[state] == none; }
    [[nodiscard]] bool is_folded(StateIndex state) const noexcept {
        return !is_outside(state) && folded_[box_of_[state]] != 0;
    }

    /// The box at which a state's arrows end. A state outside gets a stand-in, on first use.
    std::uint32_t box_for(StateIndex state) {
        if (!is_outside(state)) return box_of_[state];
        if (boxes[state].shape == Shape::hidden) {
            boxes[state] = {Shape::stand_in, path_of(*chart_, state), 0, false, {}};
            boxes[0].children.push_back(state);
        }
        return state;
    }

    std::uint32_t add_box(Shape shape, std::string label, std::uint32_t parent) {
        const auto box = static_cast<std::uint32_t>(boxes.size());
        boxes.push_back({shape, std::move(label), parent, false, {}});
        boxes[parent].children.push_back(box);
        return box;
    }

    void add_state(StateIndex state, const Machine& machine) {
        const StateNode& node = chart_->states[state];
        Box& box = boxes[state];
        box.parent = state == top_ ? 0 : node.parent;
        if (state != 0) boxes[box.parent].children.push_back(state);
        if (is_history(node.kind)) {
            box.shape = Shape::history;
            box.label = node.kind == Kind::deep_history ? "H*" : "H";
            const bool has_default = chart_->draft.states[node.declared].initial != none;
            if (!has_default) return;
            for (const StateIndex initial : initials_of(*chart_, state))
                arrows.push_back({state, box_for(initial), {}, true});
            return;
        }
        box.label = state_label(*chart_, state);
        box.lit = machine.leaf != 0 && machine.is_active(state);
        if (folded_[state] != 0) append(box.label, {"\n(", Number{folded_[state]}, " inside)"});
        if (node.leaf || folded_[state] != 0) {
            box.shape = node.kind == Kind::final ? Shape::final : Shape::state;
        } else if (node.kind == Kind::parallel) {
            box.shape = Shape::parallel;
        } else {
            box.shape = Shape::group;
            const std::uint32_t start = add_box(Shape::start, {}, state);
            boxes[start].initial = box_of_[node.initial];
            for (const StateIndex initial : initials_of(*chart_, state))
                arrows.push_back({start, box_of_[initial], {}});
        }
    }

    /// The source of a scope's `any()` transitions, made on first use. A box with nothing in it serves as its own.
    std::uint32_t any_box(StateIndex scope) {
        const bool outside = is_outside(scope);
        const std::uint32_t owner = outside ? scope : box_of_[scope];
        if (!outside && !boxes[owner].encloses_others()) return owner;
        if (boxes[owner].any == none) {
            const std::string label = outside && scope != 0 ? "any in " + path_of(*chart_, scope) : "any";
            const std::uint32_t box = add_box(Shape::any, label, outside ? 0 : owner);
            boxes[owner].any = box;
        }
        return boxes[owner].any;
    }

    /// The end at `box` of an arrow whose other end is at `other`.
    std::uint32_t end_at(std::uint32_t box, std::uint32_t other) {
        while (other != box && other != 0) other = boxes[other].parent;
        if (other != box || !boxes[box].encloses_others()) return box;
        if (boxes[box].stand_in == none) {
            const std::string_view name = name_of(*chart_, static_cast<StateIndex>(box));
            const std::uint32_t stand_in = add_box(Shape::stand_in, concat({name}), box);
            boxes[box].stand_in = stand_in;
        }
        return boxes[box].stand_in;
    }

    /// Whether an arrow lies wholly outside the part that is shown, or wholly inside a box that is folded.
    [[nodiscard]] bool is_out_of_sight(StateIndex source, StateIndex target) const noexcept {
        return box_of_[source] == box_of_[target] && (box_of_[source] != source || target != source);
    }

    void add_transition(std::uint32_t index) {
        const TransitionNode& node = chart_->transitions[index];
        if (!node.targets.empty()) {
            return add_route(node.source, node.any, chart_->targets[node.targets],
                             transition_label(*chart_, index, "\n"));
        }
        if (box_of_[node.source] != node.source) return;
        const std::uint32_t box = node.any ? any_box(node.source) : node.source;
        append(boxes[box].label, {"\non ", transition_label(*chart_, index, ": ")});
    }

    void add_route(StateIndex source, bool any, Slice<const StateIndex> targets, std::string label) {
        const StateIndex first = *targets.begin();
        bool seen = false;
        bool forks = false;
        for (const StateIndex target : targets) {
            seen = seen || !is_out_of_sight(source, target);
            forks = forks || is_outside(target) || box_of_[target] != box_of_[first];
        }
        if (!seen) return;
        forks = forks && targets.size() > 1;
        const std::uint32_t origin = any ? any_box(source) : box_for(source);
        const std::uint32_t next = forks ? add_fork(targets, any) : box_for(first);
        const std::uint32_t from = end_at(origin, next);
        const std::uint32_t to = end_at(next, origin);
        // Folding can make several arrows alike.
        const bool folded = is_folded(source) || is_folded(first);
        if (folded && !drawn_.insert(concat({Number{from}, " ", Number{to}, " ", label})).second) return;
        arrows.push_back({from, to, std::move(label), any});
    }

    /// A fork sits beside the parallel state whose regions it enters.
    std::uint32_t add_fork(Slice<const StateIndex> targets, bool dashed) {
        StateIndex common = *targets.begin();
        for (const StateIndex target : targets) {
            while (!chart_->contains(common, yield_state(*chart_, target))) common = chart_->states[common].parent;
        }
        const std::uint32_t fork = add_box(Shape::fork, {}, boxes[common].parent);
        for (const StateIndex target : targets) arrows.push_back({fork, box_for(target), {}, dashed});
        return fork;
    }

    const ChartData* chart_;
    StateIndex top_;
    std::vector<std::uint32_t> box_of_;  // a state's own box, that of the ancestor that it is folded into, or `none`
    std::vector<std::uint32_t> folded_;  // how many states are folded into each
    std::set<std::string> drawn_;
};

/// Indents a line for a box that is `depth` deep, up to a limit, so that a deep chart's text stays linear in size.
inline void add_line(std::string& text, std::uint32_t depth, TextParts parts) {
    text.append(std::size_t{2} * (depth < 16 ? depth : 16), ' ');
    append(text, parts);
    text += '\n';
}

inline std::string box_id(std::uint32_t box) { return concat({"s", Number{box}}); }

}  // namespace stance::detail
