// Turns each <send> with a delay into a timer of its state, and refuses those whose meaning that would change.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string_view>
#include <vector>

#include <stance/scxml/detail/document.hpp>

namespace stance::detail::scxml {

class TimerPlanner {
public:
    TimerPlanner(Document& document, Problems& problems) noexcept : document_{document}, problems_{problems} {}

    void plan() {
        for (std::size_t index = 0; index < document_.states.size(); ++index) gather(index);
        for (const std::size_t index : timed_) {
            check_hearers(index);
            if (make_after(index)) continue;
            for (const FileAction* timer : document_.states[index].timers)
                document_.events[timer->event].delivered = true;
        }
        for (std::size_t index = 0; index < document_.states.size(); ++index) {
            const FileState& state = document_.states[index];
            check_cancels(state.on_entry, index, false);
            check_cancels(state.on_exit, index, true);
            for (const FileTransition& transition : state.transitions) {
                check_cancels(transition.actions, index, document_.exits(index, transition));
            }
        }
    }

private:
    void gather(std::size_t index) {
        FileState& state = document_.states[index];
        const auto note_ids = [&](const Block& block) {
            for (const FileAction& action : block) {
                if (action.id.empty()) continue;
                StateSet& owners = owners_[action.id];
                if (action.kind == FileAction::Kind::timer) include_state(owners, index);
            }
        };
        note_ids(state.on_entry);
        note_ids(state.on_exit);
        for (const FileTransition& transition : state.transitions) note_ids(transition.actions);

        for (const FileAction& action : state.on_entry) {
            if (action.kind == FileAction::Kind::timer) state.timers.push_back(&action);
        }
        std::stable_sort(state.timers.begin(), state.timers.end(),
                         [](auto* a, auto* b) { return a->delay < b->delay; });
        if (!state.timers.empty()) timed_.push_back(index);
    }

    /// In SCXML a timer outlives its state unless it is cancelled, and a transition outside could then hear it.
    void check_hearers(std::size_t index) {
        const FileState& state = document_.states[index];
        std::vector<std::string_view> cancelled;
        for (const FileAction& action : state.on_exit) {
            if (action.kind == FileAction::Kind::cancel) cancelled.emplace_back(action.subject.text);
        }
        std::sort(cancelled.begin(), cancelled.end());
        for (const FileAction* timer : state.timers) {
            const StateSet& hearers = document_.events[timer->event].hearers;
            if (hearers.empty() || (hearers.front() >= index && hearers.back() < state.end)) continue;
            if (std::binary_search(cancelled.begin(), cancelled.end(), std::string_view{timer->id})) continue;
            const FileState& outsider = document_.states[hearers.front() < index ? hearers.front() : hearers.back()];
            problems_.add(
                timer->subject.line,
                {"the timer ", quote(timer->subject.text), " ends when ", quote(state.id.text),
                 " exits, but the file does not cancel it, and ", quote(outsider.id.text), " on line ",
                 Number{outsider.id.line}, " hears it. ",
                 "Give the <send> an id and <cancel> it in <onexit>, or move it to a state that holds both."});
        }
    }

    /// The usual timer only makes its own state leave. That is a transition's `after`, which costs nothing while it
    /// waits, and shows its time in diagrams and `explain`. @return whether the state's timer is of that kind.
    bool make_after(std::size_t index) {
        FileState& state = document_.states[index];
        if (state.timers.size() != 1) return false;
        const std::size_t number = state.timers.front()->event;
        const FileEvent& event = document_.events[number];
        if (event.bound || document_.any_inside(event.hearers, index) || document_.any_around(event.hearers, index) ||
            document_.any_beside(event.hearers, index)) {
            return false;
        }
        const auto taker =
            std::find_if(state.transitions.begin(), state.transitions.end(), [&](const auto& transition) {
                return std::binary_search(transition.events.begin(), transition.events.end(), number);
            });
        if (taker == state.transitions.end() || taker->condition_text || !document_.exits(index, *taker)) return false;
        if (could_be_outranked(index, *taker)) return false;
        taker->timer = state.timers.front();
        state.timers.clear();
        return true;
    }

    /// An update takes one polled step, so a short timer that repeats could keep a rival from ever having its turn.
    [[nodiscard]] bool could_be_outranked(std::size_t index, const FileTransition& transition) const {
        const std::size_t parent = document_.states[index].parent;
        const auto is_close = [&](std::size_t target) { return document_.encloses(parent, target); };
        const bool keeps_to_its_region = document_.states[parent].kind == Kind::plain &&
                                         std::all_of(transition.targets.begin(), transition.targets.end(), is_close);
        return document_.any_inside(timed_, index) || (!keeps_to_its_region && document_.any_beside(timed_, index));
    }

    /// Only its state's exit ends a timer, so a <cancel> may stand only where the timer cannot be running.
    void check_cancels(const Block& block, std::size_t index, bool state_has_exited) {
        for (const FileAction& action : block) {
            if (action.kind != FileAction::Kind::cancel) continue;
            const Phrase& id = action.subject;
            const auto found = owners_.find(id.text);
            if (found == owners_.end()) {
                problems_.add(id.line,
                              {"no <send> has the id ", quote(id.text), ". ",
                               problems_.suggest(id.text, owners_, "Give one that id, or remove the <cancel>.")});
            } else if (document_.any_around(found->second, index) || document_.any_beside(found->second, index) ||
                       (!state_has_exited &&
                        Document::any_between(found->second, index, document_.states[index].end))) {
                problems_.add(id.line, {"the timer ", quote(id.text),
                                        " cannot be cancelled while its state stays active. Move the <send> to a state "
                                        "that exits here, and the <cancel> to that state's <onexit>."});
            }
        }
    }

    Document& document_;
    Problems& problems_;
    StateSet timed_;
    std::map<std::string_view, StateSet> owners_;  // for each id of a <send>, the states that have it as a timer
};

inline void plan_timers(Document& document, Problems& problems) { TimerPlanner{document, problems}.plan(); }

}  // namespace stance::detail::scxml
