// How the interpreter chooses transitions, and takes a step.
#include <algorithm>

#include "model/interpreter.hpp"

namespace model {
namespace {

using Hook = Site::Hook;

/// Well under the engine's limit, so that the two need not count steps alike.
constexpr long longest_call = 150;

}  // namespace

int Interpreter::delay_of(Index transition) const {
    const TransitionSketch& sketch = sketch_.transitions[transition];
    return sketch.computed_delay ? computed_delays_.at(transition) : sketch.delay.value_or(0);
}

bool Interpreter::holds(Index transition) const {
    const TransitionSketch& sketch = sketch_.transitions[transition];
    if (!active(sketch.source) || disabled_.count(transition) != 0) return false;
    if (paused(sketch.source) || time_in(sketch.source) < delay_of(transition)) return false;
    if (sketch.before && time_in(sketch.source) >= *sketch.before) return false;
    if (sketch.wait == Wait::timer && (named_.count(sketch.timer) == 0 || time_left(sketch.timer) != 0)) return false;
    if (fires_once(transition) && fired_.count(transition) != 0) return false;
    if ((fires_once(transition) || (sketch.wait == Wait::timer && !sketch.guarded())) && already_there(sketch))
        return false;
    Site site{Hook::guard, transition, Site::object};
    if (sketch.object != Object::none && !agent_.allows(visit_object(site))) return false;
    return all(sketch.guards, [&](Lambda guard) {
        ++site.position;
        return agent_.allows(visit(site, guard));
    });
}

bool Interpreter::waits_for(const TransitionSketch& transition, Occasion occasion) const {
    using Type = Occasion::Type;
    const Event event = occasion.type == Type::event ? cause_ : Event{};
    const bool too_old = occasion.age && !(transition.within && *occasion.age <= *transition.within);
    if (too_old && !already_there(transition)) return false;
    switch (transition.wait) {
    case Wait::poll:
    case Wait::timer: return occasion.type == Type::poll;
    case Wait::immediately: return occasion.type == Type::immediate;
    case Wait::manual: return false;
    case Wait::completion:
        if (occasion.type == Type::poll) return owed_.count(transition.source) != 0;
        return occasion.type == Type::completion && occasion.completed == transition.source;
    case Wait::one_signal: return event == Event{Event::Type::signal, transition.signal};
    case Wait::any_signal: return event.type == Event::Type::signal;
    case Wait::hit: return event.type == Event::Type::hit;
    case Wait::note: return event.type == Event::Type::note;
    }
    return false;
}

bool Interpreter::already_there(const TransitionSketch& transition) const {
    if (!transition.any || transition.reenter || transition.targets.empty()) return false;
    return all(transition.targets, [&](Index target) {
        return active(sketch_.is_history(target) ? sketch_.states[target].parent : target);
    });
}

bool Interpreter::is_tried(Index transition, Occasion occasion) const {
    const TransitionSketch& sketch = sketch_.transitions[transition];
    if (!waits_for(sketch, occasion)) return false;
    if (occasion.type != Occasion::Type::poll || has_turn(transition)) return true;
    if (occasion.poll != Poll::all && !outranks_a_timer(transition)) return false;
    if (already_there(sketch)) return true;
    return occasion.poll != Poll::blockers && !some(leaves(), [&](Index leaf) {
               return polled_.count(leaf) != 0 && (leaf == sketch.source || sketch_.inside(leaf, sketch.source));
           });
}

std::optional<Index> Interpreter::best_of(Index state, bool any, Occasion occasion) const {
    const auto is_timer = [&](Index t) {
        return sketch_.transitions[t].wait == Wait::poll && sketch_.transitions[t].timed();
    };
    std::optional<Index> best;
    for (const Index t : transitions_of(state)) {
        if (sketch_.transitions[t].any != any || !is_tried(t, occasion) || !holds(t)) continue;
        const bool sooner = best && is_timer(*best) && is_timer(t) && delay_of(t) < delay_of(*best);
        if (!best || (sooner && !already_there(sketch_.transitions[t]))) best = t;
    }
    if (best && already_there(sketch_.transitions[*best])) return std::nullopt;
    return best;
}

std::optional<Index> Interpreter::best_for_leaf(Index leaf, Occasion occasion) const {
    Indices outwards = sketch_.ancestors(leaf);
    outwards.insert(outwards.begin(), leaf);
    for (auto scope = outwards.rbegin(); scope != outwards.rend(); ++scope) {
        if (const auto best = best_of(*scope, true, occasion)) return best;
    }
    for (const Index state : outwards) {
        if (const auto best = best_of(state, false, occasion)) return best;
    }
    return std::nullopt;
}

Indices Interpreter::select(Occasion occasion) const {
    if (!live()) return {};
    std::set<Index> offered;
    Indices kept;
    for (const Index leaf : leaves()) {
        const std::optional<Index> best = best_for_leaf(leaf, occasion);
        if (!best || !offered.insert(*best).second) continue;
        const States exits = exits_of(*best);
        const auto conflicts = [&](Index other) {
            return some(exits_of(other), [&](Index state) { return exits.count(state) != 0; });
        };
        const auto prevails = [&](Index other) {
            return conflicts(other) &&
                   !sketch_.inside(sketch_.transitions[*best].source, sketch_.transitions[other].source);
        };
        if (some(kept, prevails)) continue;
        std::erase_if(kept, conflicts);
        kept.push_back(*best);
    }
    return kept;
}

Indices Interpreter::resolve(const Indices& targets) const {
    Indices resolved;
    for (const Index target : targets) {
        Indices states{target};
        if (recorded_.count(target) != 0) {
            states = recorded_.at(target);
        } else if (sketch_.is_history(target)) {
            states = resolve(default_of(target));
        }
        resolved.insert(resolved.end(), states.begin(), states.end());
    }
    return resolved;
}

Indices Interpreter::default_of(Index state) const {
    const StateSketch& sketch = sketch_.states[state];
    if (sketch.initial) return {*sketch.initial};
    if (sketch_.is_parallel(state)) return sketch.children;
    if (!sketch_.is_history(state)) return {sketch.children.front()};
    const Index first = default_of(sketch.parent).front();
    const StateSketch& usual = sketch_.states[first];
    const bool circular = sketch_.is_history(first) && usual.parent == sketch.parent && !usual.initial;
    return circular ? Indices{sketch_.states[sketch.parent].children.front()} : default_of(sketch.parent);
}

Index Interpreter::domain_of(const TransitionSketch& transition) const {
    const auto holds_targets = [&](Index state) {
        return all(resolve(transition.targets), [&](Index target) { return sketch_.inside(target, state); });
    };
    const bool stays_inside = transition.any || (transition.local && sketch_.is_compound(transition.source));
    if (stays_inside && holds_targets(transition.source)) return transition.source;
    for (const Index ancestor : sketch_.ancestors(transition.source)) {
        if (sketch_.is_compound(ancestor) && holds_targets(ancestor)) return ancestor;
    }
    return root;
}

Interpreter::States Interpreter::active_inside(Index state) const {
    States found = active_;
    std::erase_if(found, [&](Index other) { return !sketch_.inside(other, state); });
    return found;
}

Interpreter::States Interpreter::exits_of(Index transition) const {
    const TransitionSketch& sketch = sketch_.transitions[transition];
    return sketch.targets.empty() ? States{} : active_inside(domain_of(sketch));
}

Interpreter::States Interpreter::entries_of(const Indices& targets, const States& exits) const {
    States entries;
    const auto present = [&](Index state) {
        return (active(state) && exits.count(state) == 0) || entries.count(state) != 0;
    };
    const auto add_paths = [&](const Indices& ends) {
        for (Index state : resolve(ends)) {
            for (; !present(state); state = sketch_.states[state].parent) entries.insert(state);
        }
    };
    add_paths(targets);
    for (Index state = 0; state < sketch_.states.size(); ++state) {
        const Indices& children = sketch_.states[state].children;
        if (present(state) && !children.empty() && (sketch_.is_parallel(state) || !some(children, present))) {
            add_paths(default_of(state));
        }
    }
    return entries;
}

Passage Interpreter::passage_of(const Part& part) const {
    const auto first_leaf = [&](const States& states) {
        const auto found = std::find_if(states.begin(), states.end(),
                                        [&](Index state) { return sketch_.states[state].children.empty(); });
        return found == states.end() ? root : *found;
    };
    return {first_leaf(part.exits), first_leaf(part.entries)};
}

void Interpreter::record_history(const States& exits) {
    for (Index history = 1; history < sketch_.states.size(); ++history) {
        const Index parent = sketch_.states[history].parent;
        if (!sketch_.is_history(history) || exits.count(parent) == 0) continue;
        const bool deep = sketch_.states[history].kind == Kind::deep_history;
        recorded_[history] = deep ? leaves() : sketch_.states[parent].children;
        std::erase_if(recorded_[history],
                      [&](Index state) { return !active(state) || !sketch_.inside(state, parent); });
    }
}

int Interpreter::compute(Site site) { return threw_ ? 0 : std::max(0, agent_.delay(site)); }

void Interpreter::enter(Index state, int start) {
    const StateSketch& sketch = sketch_.states[state];
    for (States* const states : {&active_, &entered_, &entered_in_moment_}) states->insert(state);
    starts_[state] = finished() ? now_ : start;
    for (const Index t : transitions_of(state)) fired_.erase(t);
    run_hooks(Hook::enter, state, sketch.object, sketch.enter);
    everys_[state].clear();
    for (const Periodic& every : sketch.every) {
        const Site site{Hook::period, state, static_cast<int>(everys_[state].size())};
        everys_[state].push_back({starts_[state], every.computed ? compute(site) : every.period});
    }
    for (Index k = 0; k < sketch.at.size(); ++k) {
        ats_[state][k] =
            sketch.at[k].computed ? compute({Hook::period, state, ~static_cast<int>(k)}) : sketch.at[k].delay;
    }
    for (const Index t : transitions_of(state)) {
        if (sketch_.transitions[t].computed_delay) computed_delays_[t] = compute({Hook::delay, t, 0});
        run_hooks(Hook::arm, t, sketch_.transitions[t].object, {});
    }
    if (sketch.kind != Kind::final_state) return;
    for (const Index ancestor : sketch_.ancestors(state)) {
        if (ancestor == root || !complete(ancestor)) break;
        owed_.insert(ancestor);
        queue_.push_back({.completed = ancestor});
    }
}

void Interpreter::exit(Index state) {
    for (const Index t : transitions_of(state)) run_hooks(Hook::disarm, t, sketch_.transitions[t].object, {});
    run_hooks(Hook::exit, state, sketch_.states[state].object, sketch_.states[state].exit);
    for (States* const states : {&active_, &pausing_, &pausing_in_update_}) states->erase(state);
    std::erase_if(named_, [&](const auto& named) { return sketch_.timers[named.first] == state; });
    std::erase_if(owed_, [&](Index owing) { return !complete(owing); });
    std::erase_if(queue_, [&](const Queued& item) { return !item.request && !complete(item.completed); });
}

void Interpreter::change(const std::vector<Part>& parts) {
    if (++steps_ - steps_before_call_ > longest_call) throw Endless{};
    for (const Index state : active_) times_before_step_[state] = time_in(state);
    std::map<Index, const Part*> exits;
    std::map<Index, const Part*> entries;
    std::map<const Part*, int> starts;
    std::set<const Part*> polled;
    for (const Part& part : parts) {
        drop_go_tos_from(part.exits);
        const Index left = passage_of(part).from;
        const bool late = part.polled || (part.transition && sketch_.transitions[*part.transition].starts_late);
        starts[&part] = std::max({now_, left == root ? now_ : starts_.at(left), late ? frame_end_ : now_});
        if (part.polled || (left != root && polled_.count(left) != 0)) polled.insert(&part);
        for (const Index state : part.exits) exits[state] = &part;
        for (const Index state : part.entries) entries[state] = &part;
    }
    for (auto exiting = exits.rbegin(); exiting != exits.rend(); ++exiting) {
        passage_ = passage_of(*exiting->second);
        exit(exiting->first);
    }
    for (const Part& part : parts) {
        if (!part.transition) continue;
        const TransitionSketch& sketch = sketch_.transitions[*part.transition];
        if (sketch.wait == Wait::completion && !threw_) owed_.erase(sketch.source);
        passage_ = passage_of(part);
        run_hooks(Hook::fire, *part.transition, sketch.object, sketch.actions);
    }
    for (const auto& [state, part] : entries) {
        passage_ = passage_of(*part);
        polled_.erase(state);
        if (polled.count(part) != 0) polled_.insert(state);
        enter(state, starts[part]);
    }
    passage_ = {};
    if (threw_) throw Abandoned{};
}

bool Interpreter::step(const Indices& transitions, Poll poll) {
    if (transitions.empty()) return false;
    std::vector<Part> parts;
    for (const Index t : transitions) parts.push_back({t, exits_of(t), {}, poll == Poll::rivals && !has_turn(t)});
    for (Part& part : parts) {
        const TransitionSketch& sketch = sketch_.transitions[*part.transition];
        record_history(part.exits);
        part.entries = entries_of(sketch.targets, part.exits);
        fired_.insert(*part.transition);
        if (sketch.wait == Wait::timer) named_.erase(sketch.timer);
    }
    change(parts);
    return true;
}

void Interpreter::change_to(const Indices& targets, const States& exits) {
    record_history(exits);
    change({{.exits = exits, .entries = entries_of(targets, exits)}});
}

void Interpreter::go_to(Index target) {
    Index nearest = sketch_.states[target].parent;
    while (!active(nearest)) nearest = sketch_.states[nearest].parent;
    States exits = active_inside(active(target) ? target : nearest);
    if (active(target)) exits.insert(target);
    change_to({target}, exits);
}

}  // namespace model
