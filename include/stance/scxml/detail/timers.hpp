// Decides where each <send> with a delay waits, and whether it ends with its state's visit.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <stance/scxml/detail/document.hpp>
#include <stance/scxml/detail/visits.hpp>

namespace stance::detail::scxml {

class TimerPlanner {
public:
    TimerPlanner(Document& document, Problems& problems) noexcept : document_{document}, problems_{problems} {}

    void plan() {
        timers_.resize(document_.states.size());
        document_.for_each_block([&](ActionList& block, std::size_t index) { gather(block, index); });
        for (std::size_t index = 0; index < document_.states.size(); ++index) note_cancels_of(index);
        const Visits visits{document_, timers_};
        for (const std::size_t index : timed_) set_lifetimes(index, visits);
        for (const std::size_t index : timed_) {
            if (make_after(index)) continue;
            for (const FileAction* timer : timers_[index]) document_.events[timer->event].delivered = true;
        }
    }

private:
    void gather(ActionList& block, std::size_t index) {
        const FileState& state = document_.states[index];
        for (FileAction& action : block) {
            if (!action.names_event()) continue;
            if (action.is_delayed()) action.timing = &block == &state.on_entry ? Timing::state_timer : Timing::listed;
            if (action.is_delayed() && state.kind == Kind::final && state.parent == 0) {
                action.timing = Timing::listed;
                problems_.warn(action.subject.line, {quote(action.subject.text),
                                                     " is never sent, because time stands "
                                                     "still in a top-level <final>. Remove its delay."});
            }
            if (!action.id.empty()) owners_.try_emplace(action.id);
            if (action.timing != Timing::state_timer) {
                document_.events[action.event].delivered = true;
                continue;
            }
            timers_[index].push_back(&action);
            include_state(timed_, index);
            if (!action.id.empty()) include_state(owners_[action.id], index);
        }
    }

    void note_cancels_of(std::size_t index) {
        const FileState& state = document_.states[index];
        std::set<std::string_view> sent;  // so far in <onentry>
        for (const FileAction& action : state.on_entry) {
            if (action.timing == Timing::state_timer) sent.insert(action.id);
            note_cancel(action, index, sent.contains(action.subject.text));
        }
        for (const FileAction& action : state.on_exit) note_cancel(action, index, false);
        for (const FileAction& action : state.start.actions) note_cancel(action, index, true);
        for (const FileTransition& transition : state.transitions) {
            const bool stays = !document_.exits(index, transition);
            for (const FileAction& action : transition.actions) note_cancel(action, index, stays);
        }
    }

    /// `in_visit` says whether the timers of the state, and of those inside it, may still have work to do.
    void note_cancel(const FileAction& action, std::size_t index, bool in_visit) {
        if (action.kind != FileAction::Kind::cancel) return;
        const Phrase& id = action.subject;
        const auto found = owners_.find(id.text);
        if (found == owners_.end()) {
            const std::string guess = problems_.suggest(id.text, owners_, {});
            if (!guess.empty())
                problems_.warn(id.line, {"no <send> has the id ", quote(id.text), ", so this does nothing. ", guess});
        } else if (document_.any_around(found->second, index) || document_.any_beside(found->second, index) ||
                   (in_visit && Document::any_between(found->second, index, document_.states[index].end))) {
            cancelled_in_visit_.insert(found->first);
        }
    }

    void set_lifetimes(std::size_t index, const Visits& visits) {
        const FileState& state = document_.states[index];
        const auto note = [](const FileAction& action, std::set<std::string_view>& ids) {
            if (action.kind == FileAction::Kind::cancel && !action.conditional) ids.insert(action.subject.text);
        };
        std::set<std::string_view> on_exit;
        std::set<std::string_view> on_entry;  // before the send, which ends that of the last visit
        for (const FileAction& action : state.on_exit) note(action, on_exit);
        for (FileAction& action : document_.states[index].on_entry) {
            note(action, on_entry);
            if (action.timing != Timing::state_timer || on_exit.contains(action.id)) continue;
            const StateSet& hearers = document_.events[action.event].hearers;
            action.outlives = hearers.empty() || hearers.front() < index || hearers.back() >= state.end;
            if (!action.outlives && !on_entry.contains(action.id) && visits.may_carry_over(index, action))
                warn_of_timeout(action, state);
        }
    }

    void warn_of_timeout(const FileAction& timeout, const FileState& state) {
        const std::string id = quote(timeout.id.empty() ? timeout.subject.text : timeout.id);
        problems_.warn(timeout.subject.line,
                       {"the timeout ", quote(timeout.subject.text), " ends when ", quote(state.id.text),
                        " exits, but another interpreter would let it run on into the next visit. To make them agree, ",
                        timeout.id.empty() ? concat({"give the <send> id=", id, ", and "}) : std::string{},
                        "put <cancel sendid=", id, "/> in <onexit>."});
    }

    /// The usual timer only makes its own state leave. That is a transition's `after`, which costs nothing while it
    /// waits, and shows its time in diagrams and `explain`. @return whether the state's timer is of that kind.
    bool make_after(std::size_t index) {
        FileState& state = document_.states[index];
        FileAction& timer = *timers_[index].front();
        if (timers_[index].size() != 1 || timer.outlives || timer.code || timer.conditional ||
            cancelled_in_visit_.contains(timer.id)) {
            return false;
        }
        const std::size_t number = timer.event;
        const FileEvent& event = document_.events[number];
        if (event.bound || document_.any_inside(event.hearers, index) || document_.any_around(event.hearers, index) ||
            document_.any_beside(event.hearers, index)) {
            return false;
        }
        const auto taker =
            std::find_if(state.transitions.begin(), state.transitions.end(), [&](const auto& transition) {
                return std::binary_search(transition.events.begin(), transition.events.end(), number);
            });
        if (taker == state.transitions.end() || taker->condition || !document_.exits(index, *taker)) return false;
        // In a tie, this timer was sent before those inside its state. But as an `after`, it would rank behind them.
        if (document_.any_inside(timed_, index)) return false;
        taker->timer = &timer;
        timer.timing = Timing::after;
        return true;
    }

    Document& document_;
    Problems& problems_;
    std::vector<std::vector<FileAction*>> timers_;  // for each state
    StateSet timed_;                                // the states that have any
    std::set<std::string_view> cancelled_in_visit_;
    std::map<std::string_view, StateSet> owners_;  // for each id of a <send>, the states that have it as a timer
};

inline void plan_timers(Document& document, Problems& problems) { TimerPlanner{document, problems}.plan(); }

}  // namespace stance::detail::scxml
