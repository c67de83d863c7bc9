// Lists every event that can happen, and works out which of them each transition matches. Lists, prefixes and
// wildcards are all settled here, so a running chart compares no names.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <stance/scxml/detail/document.hpp>
#include <stance/scxml/detail/read/scanner.hpp>

namespace stance::detail::scxml {

class EventLinker {
public:
    EventLinker(Document& document, Problems& problems) noexcept : document_{document}, problems_{problems} {}

    void link(const std::vector<std::string_view>& bound_names) {
        for (const std::string_view name : bound_names) document_.events[add(name, true)].bound = true;
        document_.for_each_block([&](ActionList& block, std::size_t state) {
            count_parts(document_.states[state].id.line, block.size());
            for (FileAction& action : block) {
                if (action.names_event()) action.event = add(action.subject.text, false);
            }
        });
        for (const FileData& data : document_.data) count_parts(data.id.line, 1);
        // Backwards, since a parallel state completes when its children do.
        for (std::size_t state = document_.states.size(); --state != 0;) add_completion(state);
        for (std::size_t state = 0; state < document_.states.size(); ++state) {
            for (FileTransition& transition : document_.states[state].transitions) match(state, transition);
        }
    }

private:
    STANCE_HIDDEN static constexpr std::string_view done_prefix = "done.state.";

    std::size_t add(std::string_view name, bool delivered) {
        const auto [entry, is_new] = numbers_.emplace(name, document_.events.size());
        if (is_new) document_.events.push_back({entry->first});
        if (delivered) document_.events[entry->second].delivered = true;
        return entry->second;
    }

    void add_completion(std::size_t index) {
        FileState& state = document_.states[index];
        bool has_final = false;
        bool all_complete = state.end != index + 1;
        document_.for_each_child(index, [&](std::size_t child) {
            has_final = has_final || document_.states[child].kind == Kind::final;
            all_complete = all_complete && document_.states[child].done_event != absent;
        });
        if (state.kind == Kind::parallel ? all_complete : has_final) {
            state.done_event = add(concat({done_prefix, state.id.text}), true);
            if (state.kind == Kind::parallel) count_parts(state.id.line, state.end - index);  // its test asks them all
        }
    }

    void match(std::size_t source, FileTransition& transition) {
        std::vector<std::size_t>& events = transition.events;
        const auto at_least_one = [](std::size_t count) { return (std::max)(count, std::size_t{1}); };
        const std::optional<Expression>& condition = transition.condition.expression;
        const std::size_t guards = condition ? at_least_one(condition->operands.size()) : 0;
        const std::size_t parts = at_least_one(transition.target_ids.size()) + guards + transition.actions.size();
        if (transition.descriptors.empty()) count_parts(transition.line, parts);
        for (const Phrase& descriptor : transition.descriptors) {
            if (problems_.stopped()) return;
            const std::size_t before = events.size();
            add_matches(descriptor, events);
            count_parts(transition.line, std::uint64_t{parts} * (events.size() - before));
        }
        std::sort(events.begin(), events.end());
        events.erase(std::unique(events.begin(), events.end()), events.end());
        for (const std::size_t event : events) include_state(document_.events[event].hearers, source);
    }

    /// "a", "a." and "a.*" all match the event "a" and every event that starts with "a.".
    void add_matches(const Phrase& descriptor, std::vector<std::size_t>& events) {
        std::string_view stem = descriptor.text;
        if (stem == "*" || stem.ends_with(".*")) stem.remove_suffix(1);
        if (stem.ends_with('.')) stem.remove_suffix(1);
        const std::string prefix = stem.empty() ? std::string{} : concat({stem, "."});
        const std::size_t before = events.size();
        if (const auto exact = numbers_.find(stem); exact != numbers_.end()) events.push_back(exact->second);
        for (auto at = numbers_.lower_bound(prefix); at != numbers_.end() && at->first.starts_with(prefix); ++at) {
            events.push_back(at->second);
        }
        if (events.size() == before && !stem.empty()) report_unknown(descriptor, stem);
    }

    void report_unknown(const Phrase& descriptor, std::string_view stem) {
        if (is_placeholder_event(descriptor.text)) {
            return problems_.warn(descriptor.line,
                                  {"this arrow is unfinished, and never fires: ", quote(descriptor.text),
                                   " is the name that the editor gave it. Name an event there, or clear the field."});
        }
        const bool is_done = stem.starts_with(done_prefix) && document_.ids.contains(stem.substr(done_prefix.size()));
        problems_.add(
            descriptor.line,
            {"nothing sends the event ", quote(descriptor.text), ". ",
             is_done ? "That state needs a <final> in it, or in each of its regions."
                     : problems_.suggest(stem, numbers_, "Add it to the vocabulary, or raise it in the file.")});
    }

    void count_parts(Line line, std::uint64_t parts) {
        if ((parts_ += parts) <= max_parts) return;
        problems_.stop(line, {"the file has more than the limit of ", Number{max_parts},
                              " transitions, guards and actions, counting each once for every event that it matches. "
                              "Use fewer wildcards, or split it up."});
    }

    Document& document_;
    Problems& problems_;
    std::map<std::string, std::size_t, std::less<>> numbers_;
    std::uint64_t parts_ = 0;
};

inline void link_events(Document& document, const std::vector<std::string_view>& bound_names, Problems& problems) {
    EventLinker{document, problems}.link(bound_names);
}

}  // namespace stance::detail::scxml
