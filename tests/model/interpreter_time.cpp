// How the interpreter plays a frame.
#include <algorithm>
#include <tuple>
#include <utility>

#include "model/interpreter.hpp"

namespace model {

bool Interpreter::fires_once(Index transition) const {
    const TransitionSketch& sketch = sketch_.transitions[transition];
    return sketch.timed() && sketch.wait <= Wait::immediately && !sketch.guarded();
}

int Interpreter::time_left(Index timer) const {
    const auto named = named_.find(timer);
    return named == named_.end() ? 0 : std::clamp(named->second.deadline() - now_, 0, named->second.delay);
}

bool Interpreter::has_turn(Index transition) const {
    const TransitionSketch& sketch = sketch_.transitions[transition];
    if (!active(sketch.source) || paused(sketch.source) || disabled_.count(transition) != 0) return false;
    if (!waits_for(sketch, {Occasion::Type::poll}) || time_in(sketch.source) < delay_of(transition)) return false;
    const auto just_ended = [&](Countdown countdown) { return countdown.delay > 0 && countdown.deadline() > since_; };
    const bool by_after =
        fired_.count(transition) == 0 && just_ended({starts_.at(sketch.source), delay_of(transition)});
    if (sketch.wait != Wait::timer) return by_after;
    if (named_.count(sketch.timer) == 0 || time_left(sketch.timer) != 0) return false;
    const Countdown named = named_.at(sketch.timer);
    return by_after ||
           (sketch.guarded() ? just_ended(named) && !paused(sketch_.timers[sketch.timer]) : named.delay > 0);
}

Indices Interpreter::timers_with_turn() const {
    Indices found;
    for (Index t = 0; t < sketch_.transitions.size(); ++t) {
        if (has_turn(t)) found.push_back(t);
    }
    return found;
}

bool Interpreter::outranks_a_timer(Index transition) const {
    return some(leaves(), [&](Index leaf) {
        Indices outwards = sketch_.ancestors(leaf);
        outwards.insert(outwards.begin(), leaf);
        Indices ranking;
        for (const bool any : {true, false}) {
            std::reverse(outwards.begin(), outwards.end());
            for (const Index state : outwards) {
                for (const Index t : transitions_of(state)) {
                    if (sketch_.transitions[t].any == any) ranking.push_back(t);
                }
            }
        }
        return std::any_of(std::find(ranking.begin(), ranking.end(), transition), ranking.end(),
                           [&](Index t) { return has_turn(t); });
    });
}

/// When a transition of an active state that is not paused asks for a moment.
std::vector<int> Interpreter::moments_of(Index transition) const {
    const TransitionSketch& sketch = sketch_.transitions[transition];
    std::vector<int> moments;
    const int deadline = starts_.at(sketch.source) + delay_of(transition);
    const bool awaits_kept =
        sketch.within &&
        some(kept_,
             [&](const Kept& kept) {
                 return kept.event == Event{Event::Type::signal, sketch.signal} &&
                        deadline - kept.sent <= *sketch.within;
             }) &&
        (!sketch.before || std::max(time_in(sketch.source), delay_of(transition)) < *sketch.before);
    const bool only_waits =
        sketch.wait == Wait::immediately || waits_for(sketch, {Occasion::Type::poll}) || awaits_kept;
    if (only_waits && delay_of(transition) > 0 && deadline > now_) moments.push_back(deadline);
    if (sketch.wait != Wait::timer || named_.count(sketch.timer) == 0 || named_.at(sketch.timer).delay == 0)
        return moments;
    const int end = named_.at(sketch.timer).deadline();
    if (end > now_ ? !paused(sketch_.timers[sketch.timer]) : stirred_ && !sketch.guarded()) moments.push_back(end);
    return moments;
}

int Interpreter::next_moment() const {
    int next = frame_end_;
    const auto consider = [&](int moment) { next = std::min(next, std::max(moment, now_)); };
    for (const Index state : active_) {
        if (paused(state)) continue;
        if (ats_.count(state) != 0) {
            for (const auto& [k, delay] : ats_.at(state)) consider(starts_.at(state) + delay);
        }
        for (const Countdown every : everys_.at(state)) {
            if (every.delay > 0) consider(every.deadline());
        }
        for (const Index t : transitions_of(state)) {
            if (disabled_.count(t) == 0) {
                for (const int moment : moments_of(t)) consider(moment);
            }
        }
    }
    return next;
}

void Interpreter::advance(int moment) {
    if (finished()) return;
    pausing_ = pausing_in_update_;
    const auto hold = [&](int& start) { start += start <= now_ ? moment - now_ : 0; };
    for (const Index state : active_) {
        if (!paused(state)) continue;
        hold(starts_[state]);
        for (Countdown& every : everys_[state]) hold(every.start);
    }
    for (auto& [timer, named] : named_) {
        if (paused(sketch_.timers[timer])) hold(named.start);
    }
    for (Kept& kept : kept_) {
        const auto covered = [&](const TransitionSketch& waiting) {
            return waiting.within && kept.event == Event{Event::Type::signal, waiting.signal} && paused(waiting.source);
        };
        if (some(sketch_.transitions, covered)) hold(kept.sent);
    }
    since_ = std::exchange(now_, moment);
}

void Interpreter::run_ats() {
    entered_in_moment_.clear();
    while (live()) {
        std::set<std::tuple<int, Index, Index>> due;  // the deadline, the state, and which of its `at`s
        for (const Index state : active_) {
            if (paused(state) || entered_in_moment_.count(state) != 0) continue;
            for (const auto& [k, delay] : ats_[state]) {
                if (starts_[state] + delay <= now_) due.emplace(starts_[state] + delay, state, k);
            }
        }
        if (due.empty()) return;
        const auto [deadline, state, k] = *due.begin();
        ats_[state].erase(k);
        act(visit({Site::Hook::at, state, static_cast<int>(k)}, sketch_.states[state].at[k].action));
        if (threw_) throw Abandoned{};
        if (!queue_.empty()) drain();
    }
}

void Interpreter::take_transitions() {
    for (Poll poll = now_ == frame_end_ ? Poll::all : Poll::rivals; poll == Poll::all || !timers_with_turn().empty();) {
        const Indices chosen = select({.type = Occasion::Type::poll, .poll = poll});
        const bool timers_reactions =
            all(chosen, [&](Index t) { return has_turn(t) && sketch_.transitions[t].targets.empty(); });
        if (!step(chosen, poll)) break;
        drain();
        if (!timers_reactions) poll = Poll::blockers;
    }
    for (Index t = 0; t < sketch_.transitions.size() && live(); ++t) {
        const TransitionSketch& sketch = sketch_.transitions[t];
        if (!fires_once(t) || !active(sketch.source) || paused(sketch.source) || disabled_.count(t) != 0) continue;
        if (delay_of(t) > 0 && time_in(sketch.source) >= delay_of(t) && already_there(sketch)) fired_.insert(t);
    }
}

/// Runs the first of a state's `every`s that is due. @return whether there was one.
bool Interpreter::run_every(Index state) {
    for (Index k = 0; k < everys_[state].size(); ++k) {
        Countdown& every = everys_[state][k];
        if (every.deadline() > now_ || every.start >= now_ || (every.delay == 0 && now_ != frame_end_)) continue;
        const Periodic& periodic = sketch_.states[state].every[k];
        every.start = periodic.computed ? now_ : now_ - (now_ - every.start) % every.delay;
        act(visit({Site::Hook::every, state, static_cast<int>(k)}, periodic.action));
        if (periodic.computed && !threw_) every.delay = compute({Site::Hook::period, state, static_cast<int>(k)});
        stirred_ = true;
        return true;
    }
    return false;
}

void Interpreter::run_everys_and_stays() {
    States stayed;
    const auto run_next = [&](Index state) {
        if (paused(state)) return false;
        if (run_every(state)) return true;
        const bool due = now_ == frame_end_ && (sketch_.stay_on_entry || entered_.count(state) == 0);
        if (!due || !stayed.insert(state).second) return false;
        run_hooks(Site::Hook::stay, state, sketch_.states[state].object, sketch_.states[state].stay);
        return true;
    };
    while (live() && some(active_, run_next)) {
        if (threw_) throw Abandoned{};
        if (!queue_.empty()) drain();
    }
}

void Interpreter::update(int beats) {
    if (!live()) return;
    dt_ = beats;
    frame_end_ = now_ + beats;
    read_pauses();
    pausing_in_update_ = pausing_;
    stirred_ = true;
    do {
        advance(next_moment());
        stirred_ = false;
        run_ats();
        drain();
        take_transitions();
        run_everys_and_stays();
    } while (live() && now_ != frame_end_);
}

}  // namespace model
