// Sets where each state starts, and gives the chart what run/starts.hpp needs, if any start has actions.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <stance/detail/base/owners.hpp>
#include <stance/scxml/detail/bind/action_binder.hpp>
#include <stance/scxml/detail/run/starts.hpp>

namespace stance::detail::scxml {

template <class C>
Vector<StateId> ids_of(const std::vector<std::size_t>& numbers, const std::vector<StateRef<C>>& states) {
    Vector<StateId> ids;
    ids.reserve(numbers.size());
    for (const std::size_t number : numbers) ids.push_back(states[number]);
    return ids;
}

/// A `Builder` has no call for this. The document numbers its states as the draft does.
inline void declare_initials(Place state, const std::vector<std::size_t>& initials) {
    Draft& draft = state.chart->draft;
    const std::uint32_t first = draft.targets.size();
    for (const std::size_t initial : initials) draft.targets.add(static_cast<std::uint32_t>(initial));
    draft.states[state.index].initials = {first, draft.targets.size()};
}

template <class C>
class StartBinder {
public:
    StartBinder(const Document& document, const std::vector<StateRef<C>>& states, ActionBinder<C>& actions,
                MemoryLayout& layout)
        : document_{document}, states_{states} {
        for (std::size_t index = 0; index < states.size(); ++index) {
            const std::vector<std::size_t>& targets = document.states[index].start.targets;
            if (!targets.empty()) states[index].initial(states[targets.front()]);
            if (targets.size() > 1) declare_initials(Access::inside(states[index]), targets);
        }
        const auto acts = [](const FileState& state) { return !state.start.actions.empty(); };
        if (std::none_of(document.states.begin(), document.states.end(), acts)) return;
        starts_ = Shared<Starts<C>>::make();
        starts_->of_state.resize(states.size());
        for (std::size_t index = 0; index < states.size(); ++index) {
            const FileState& state = document.states[index];
            auto& start = starts_->of_state[index];
            start.targets = ids_of(state.start.targets, states);
            if (acts(state)) start.actions = actions.bind_script(state.start.actions, index);
            if (acts(state) && is_history(state.kind)) starts_->of_state[state.parent].histories.push_back(index);
            const auto passes_others = [&](std::size_t target) {
                return document.states[target].parent != index || is_history(document.states[target].kind);
            };
            const auto& targets = state.start.targets;
            if (acts(state) || (!is_history(state.kind) && std::any_of(targets.begin(), targets.end(), passes_others)))
                start.mark = layout.add_cell(concat({"start ", state.id.text}));
        }
    }

    /// Call it once the state has its <onentry>.
    void finish_entry(std::size_t state) const {
        if (!starts_ || is_history(document_.states[state].kind)) return;
        if (!starts_->of_state[state].mark && starts_->of_state[state].histories.empty()) return;
        states_[state].on_enter(
            [starts = starts_, state](C& context, Control& control) { starts->enter(state, context, control); });
    }

    /// Call it once the transition has its actions.
    void finish_transition(TransitionRef<C> transition, const std::vector<std::size_t>& targets) const {
        if (!starts_ ||
            std::none_of(targets.begin(), targets.end(), [&](std::size_t target) { return needs_aim(target); }))
            return;
        transition.then([starts = starts_, ids = ids_of(targets, states_)](C& context, Control& control) {
            starts->aim(ids, context, control);
        });
    }

private:
    [[nodiscard]] bool needs_aim(std::size_t target) const {
        if (is_history(document_.states[target].kind)) return true;
        while ((target = document_.states[target].parent) != 0) {
            if (starts_->of_state[target].mark) return true;
        }
        return false;
    }

    const Document& document_;
    const std::vector<StateRef<C>>& states_;
    Shared<Starts<C>> starts_;
};

}  // namespace stance::detail::scxml
