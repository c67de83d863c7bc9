// Questions about a chart's shape that both building and running ask.
#pragma once

#include <cstdint>
#include <string_view>

#include <stance/detail/chart/chart_data.hpp>

namespace stance::detail {

/// Where plain entry goes, or a history's default. Only a chart from an SCXML file can have more than one.
STANCE_INLINE Slice<const StateIndex> initials_of(const ChartData& chart, StateIndex state) noexcept {
    const StateNode& node = chart.states[state];
    return node.initials.empty() ? Slice<const StateIndex>{&node.initial, &node.initial + 1}
                                 : chart.targets[node.initials];
}

/// The deepest state that a transition does not exit, given the first and last of the states it targets.
inline StateIndex find_domain(const ChartData& chart, const TransitionNode& transition, StateIndex first,
                              StateIndex last) noexcept {
    const auto encloses = [&](StateIndex state) { return first > state && last < chart.states[state].end; };
    const StateIndex source = transition.source;
    if ((transition.any || (transition.local && chart.states[source].compound())) && encloses(source)) return source;
    StateIndex domain = chart.states[source].parent;
    while (!chart.states[domain].compound() || !encloses(domain)) domain = chart.states[domain].parent;
    return domain;
}

/// The child of `ancestor` that is, or contains, `state`.
inline StateIndex child_toward(const ChartData& chart, StateIndex ancestor, StateIndex state) noexcept {
    while (chart.states[state].parent != ancestor) state = chart.states[state].parent;
    return state;
}

/// Walks one state's transitions for two keys at once, in declaration order.
class TransitionWalk {
public:
    STANCE_INLINE TransitionWalk(const ChartData& chart, StateIndex state, bool any, std::uint32_t key,
                                 std::uint32_t other_key) noexcept
        : chart_{chart},
          one_{chart.first_in_list(state, any, key)},
          other_{chart.first_in_list(state, any, other_key)} {}

    [[nodiscard]] bool empty() const noexcept { return (one_ & other_) == none; }

    /// @return the next transition, or `none`.
    std::uint32_t next() noexcept {
        const std::uint32_t transition = one_ < other_ ? one_ : other_;
        if (transition == none) return none;
        other_ = one_ < other_ ? other_ : one_;
        one_ = chart_.transitions[transition].next;
        return transition;
    }

private:
    const ChartData& chart_;
    std::uint32_t one_;
    std::uint32_t other_;
};

/// The nearest proper ancestor with an `any()`, or `no_state`.
inline StateIndex any_scope_above(const ChartData& chart, StateIndex state) noexcept {
    return state == 0 ? no_state : chart.states[chart.states[state].parent].any_scope;
}

/// The state whose being active makes an `any()` to `target` yield. For a history that is its parent.
inline StateIndex yield_state(const ChartData& chart, StateIndex target) noexcept {
    return is_history(chart.states[target].kind) ? chart.states[target].parent : target;
}

/// Whether a transition is an `any()` that would do nothing, as one active leaf alone shows.
inline bool surely_yields(const ChartData& chart, const TransitionNode& transition, StateIndex leaf) noexcept {
    if (!transition.yields) return false;
    for (const StateIndex target : chart.targets[transition.targets]) {
        if (!chart.contains(yield_state(chart, target), leaf)) return false;
    }
    return true;
}

/// The key under which `children` has, or would have, this child. Names that share a hash get successive keys.
inline std::uint64_t child_key(const ChartData& chart, std::uint32_t parent, std::string_view name,
                               bool history) noexcept {
    for (std::uint64_t key = hash_text(name);; ++key) {
        const std::uint32_t child = chart.children.find(parent, key);
        if (child == none) return key;
        if (chart.draft.name(child) == name && is_history(chart.draft.states[child].kind) == history) return key;
    }
}

/// Two parents that no state has. In `children`, the first leads from a name to the first state that has it, at any
/// depth, and the second from that state to its next namesake.
inline constexpr std::uint32_t any_parent = none;
inline constexpr std::uint32_t namesakes = none - 1;

/// The first declared state with this name, or `none`.
inline std::uint32_t first_named(const ChartData& chart, std::string_view name) noexcept {
    return chart.children.find(any_parent, child_key(chart, any_parent, name, false));
}

/// The id of the state whose path `path` is, or else of the only state whose name it is, or else a null one.
STANCE_NOINLINE StateId find_state(const ChartData* chart, std::string_view path) noexcept {
    if (chart == nullptr || !chart->valid) return {};
    if (path.find('/') == std::string_view::npos) {
        const std::uint32_t first = first_named(*chart, path);
        if (first == none || chart->children.find(namesakes, first) == none) return chart->declared_id(first);
    }
    for (std::uint32_t state = 0;;) {
        const bool history = path.starts_with('/');
        if (history) path.remove_prefix(1);
        const std::size_t slash = path.find('/');
        const std::string_view name{path.data(), slash == std::string_view::npos ? path.size() : slash};
        state = chart->children.find(state, child_key(*chart, state, name, history));
        if (state == none || slash == std::string_view::npos) return chart->declared_id(state);
        path.remove_prefix(slash + 1);
    }
}

}  // namespace stance::detail
