// Finds the states that a document's ids name.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <stance/scxml/detail/document.hpp>

namespace stance::detail::scxml {

/// @return `absent`, once reported, if no state has the id.
inline std::size_t find_id(const Document& document, const Phrase& id, Problems& problems) {
    if (const auto found = document.ids.find(id.text); found != document.ids.end()) return found->second;
    problems.add(id.line, {"no state has the id ", quote(id.text), ". ",
                           problems.suggest(id.text, document.ids, "Add one, or name another.")});
    return absent;
}

/// A state with no id of its own is named by counting among its siblings, so that other edits keep its path. Its name
/// has a blank in it, as no id can.
inline void index_ids(Document& document, Problems& problems) {
    const auto claim = [&](const Phrase& id, std::size_t index) {
        const auto [entry, is_new] = document.ids.emplace(id.text, index);
        if (is_new) return true;
        problems.add(id.line, {"the id ", quote(id.text), " is taken by the state on line ",
                               Number{document.states[entry->second].id.line}, ". Rename one of the two."});
        return false;
    };
    std::vector<std::size_t> unnamed_children(document.states.size());
    for (std::size_t index = 1; index < document.states.size(); ++index) {
        FileState& state = document.states[index];
        if (state.id && claim(state.id, index)) continue;
        state.id.text = concat({"(state ", Number{++unnamed_children[state.parent]}, ")"});
    }
    for (const auto& [id, state] : document.idle_histories) claim(id, state);
}

inline void link_targets(const Document& document, FileTransition& transition, Problems& problems) {
    for (const Phrase& id : transition.target_ids) {
        if (const std::size_t target = find_id(document, id, problems); target != absent)
            transition.targets.push_back(target);
    }
    if (transition.targets.size() != transition.target_ids.size()) transition.targets.clear();
}

inline void link_states(Document& document, Problems& problems) {
    index_ids(document, problems);
    for (FileState& state : document.states) {
        if (!state.start.target_ids.empty()) link_targets(document, state.start, problems);
        for (FileTransition& transition : state.transitions) link_targets(document, transition, problems);
    }
}

}  // namespace stance::detail::scxml
