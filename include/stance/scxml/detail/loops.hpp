// Finds circles of transitions that have neither an event nor a cond. An editor makes one with two drags of the mouse,
// and a machine that entered it would run until max_steps.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <stance/scxml/detail/document.hpp>

namespace stance::detail::scxml {

class LoopFinder {
public:
    LoopFinder(const Document& document, Problems& problems)
        : document_{document}, problems_{problems}, first_eventless_(document.states.size()) {}

    void find() {
        for (std::size_t state = 0; state < document_.states.size(); ++state) {
            const std::vector<FileTransition>& own = document_.states[state].transitions;
            const auto first =
                std::find_if(own.begin(), own.end(), [](const auto& each) { return each.descriptors.empty(); });
            if (first == own.end()) continue;
            first_eventless_[state] = &*first;
            restless_.push_back(state);
        }
        // Each leaf has at most one certain next leaf, so a walk that meets its own trail has found a circle.
        std::vector<std::size_t> walk_of(document_.states.size(), absent);
        for (const std::size_t start : restless_) {
            std::size_t leaf = first_leaf(start);
            for (; leaf != absent && walk_of[leaf] == absent; leaf = next_leaf(leaf)) walk_of[leaf] = start;
            if (leaf == absent || walk_of[leaf] != start) continue;
            problems_.add(
                certain_transition(leaf)->line,
                {"this transition has no event and no cond, and leads back to ", quote(document_.states[leaf].id.text),
                 " without a pause, for ever. Give a transition in the circle an event or a cond."});
        }
    }

private:
    /// The transition that a leaf takes at once, whatever the game does; null if there is none, or it may not.
    [[nodiscard]] const FileTransition* certain_transition(std::size_t leaf) const {
        if (document_.any_beside(restless_, leaf)) return nullptr;
        std::size_t state = leaf;
        while (state != 0 && first_eventless_[state] == nullptr) state = document_.states[state].parent;
        const FileTransition* const transition = first_eventless_[state];
        return transition != nullptr && !transition->condition ? transition : nullptr;
    }

    [[nodiscard]] std::size_t next_leaf(std::size_t leaf) const {
        const FileTransition* const transition = certain_transition(leaf);
        if (transition == nullptr) return absent;
        if (transition->target_ids.empty()) return leaf;
        return transition->targets.empty() ? absent : first_leaf(transition->targets.front());
    }

    /// Where entering a state leads; `absent` if that depends on a history.
    [[nodiscard]] std::size_t first_leaf(std::size_t index) const {
        for (;;) {
            const FileState& state = document_.states[index];
            if (is_history(state.kind)) return absent;
            if (state.end == index + 1) return index;
            const std::size_t initial = state.start.targets.empty() ? index + 1 : state.start.targets.front();
            if (!document_.encloses(index, initial)) return absent;
            index = initial;
        }
    }

    const Document& document_;
    Problems& problems_;
    std::vector<const FileTransition*> first_eventless_;  // for each state
    StateSet restless_;                                   // those that have one
};

inline void find_endless_loops(const Document& document, Problems& problems) { LoopFinder{document, problems}.find(); }

}  // namespace stance::detail::scxml
