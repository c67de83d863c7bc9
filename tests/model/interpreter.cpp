#include "model/interpreter.hpp"

#include <algorithm>

namespace model {
namespace {

using Hook = Site::Hook;
using Verb = Call::Verb;

}  // namespace

bool Interpreter::complete(Index state) const {
    const Indices& children = sketch_.states[state].children;
    if (sketch_.is_parallel(state)) return all(children, [&](Index child) { return complete(child); });
    return some(children,
                [&](Index child) { return active(child) && sketch_.states[child].kind == Kind::final_state; });
}

bool Interpreter::paused(Index state) const {
    return some(pausing_, [&](Index pausing) { return pausing == state || sketch_.inside(state, pausing); });
}

StateSet Interpreter::active_set() const {
    StateSet set = 0;
    for (const Index state : active_inside(root)) set |= bit(state);
    return set;
}

Indices Interpreter::leaves() const {
    Indices found;
    for (const Index state : active_) {
        if (sketch_.states[state].children.empty()) found.push_back(state);
    }
    return found;
}

Indices Interpreter::transitions_of(Index state) const {
    Indices found;
    for (Index transition = 0; transition < sketch_.transitions.size(); ++transition) {
        if (sketch_.transitions[transition].source == state) found.push_back(transition);
    }
    return found;
}

Visit Interpreter::visit(Site site, Lambda lambda) const {
    Visit made{.site = site, .returns = lambda.returns};
    if (lambda.argument) made.argument = site.hook == Hook::stay ? dt_ : cause_.value;
    if (lambda.control) {
        const Index state = state_of(site);
        const int time = site.hook == Hook::fire ? times_before_step_.at(state) : time_in(state);
        made.view = View{active_set(), dt_, time, cause_, site.owner, passage_};
    }
    return made;
}

Visit Interpreter::visit_object(Site site) const {
    Visit made = visit(site, {.control = true});
    const auto count = object_hooks_run_.find({site.of_transition(), site.owner});
    if (count != object_hooks_run_.end()) made.argument = count->second;
    return made;
}

Index Interpreter::state_of(Site site) const {
    return site.of_transition() ? sketch_.transitions[site.owner].source : site.owner;
}

Index Interpreter::asker_of(Site site) const {
    const Index own = state_of(site);
    const bool on_the_way_out = site.hook == Hook::exit || site.hook == Hook::disarm || site.hook == Hook::fire;
    if ((on_the_way_out || own == root) && passage_.to != root) return passage_.to;
    const States below_root = active_inside(root);
    return own != root || below_root.empty() ? own : *below_root.begin();
}

std::optional<Index> Interpreter::parallel_between(Index a, Index b) const {
    if (sketch_.is_history(a)) a = sketch_.states[a].parent;
    if (sketch_.is_history(b)) b = sketch_.states[b].parent;
    if (a == b || sketch_.inside(a, b) || sketch_.inside(b, a) || !sketch_.can_coexist(a, b)) return std::nullopt;
    while (!sketch_.inside(b, a)) a = sketch_.states[a].parent;
    return a;
}

void Interpreter::queue_go_to(Site site, const Call& request) {
    if (request.returned && (request.subject == root || request.subject == state_of(site))) return;
    std::erase_if(queue_, [&](const Queued& item) {
        return item.callback == callbacks_ && !parallel_between(item.request->subject, request.subject);
    });
    queue_.push_back({.request = request, .callback = callbacks_});
    std::optional<Index> previous;
    for (Queued& item : queue_) {
        if (item.callback != callbacks_) continue;
        item.asked_from = previous ? *parallel_between(*previous, item.request->subject) : asker_of(site);
        previous = item.request->subject;
    }
}

void Interpreter::drop_go_tos_from(const States& exits) {
    std::set<long> stale;
    for (auto item = queue_.begin(); item != queue_.end();) {
        if (item->callback != 0 && exits.count(item->asked_from) != 0) stale.insert(item->callback);
        item = stale.count(item->callback) != 0 ? queue_.erase(item) : item + 1;
    }
}

void Interpreter::act(const Visit& visit) {
    if (threw_) return;
    ++callbacks_;
    for (const Call& request : agent_.act(visit)) {
        switch (request.verb) {
        case Verb::fail: threw_ = true; break;
        case Verb::enable:
        case Verb::disable:
        case Verb::set_timer:
        case Verb::cancel_timer:
        case Verb::forget: run(request); break;
        case Verb::go_to: queue_go_to(visit.site, request); break;
        default: queue_.push_back({.request = request});
        }
    }
}

void Interpreter::run_hooks(Hook hook, Index owner, Object object, const Lambdas& lambdas) {
    Site site{hook, owner, Site::object};
    if (object != Object::none && !threw_) {
        act(visit_object(site));
        if (object == Object::owned) ++object_hooks_run_[{site.of_transition(), owner}];
    }
    for (const Lambda lambda : lambdas) {
        ++site.position;
        act(visit(site, lambda));
    }
}

void Interpreter::read_pauses() {
    pausing_.clear();
    for (const Index state : active_) {
        int position = 0;
        for (const Lambda guard : sketch_.states[state].pauses) {
            if (agent_.allows(visit({Hook::pause, state, position++}, guard))) pausing_.insert(state);
        }
    }
}

bool Interpreter::run_handlers(Event event) {
    bool ran = false;
    for (const Index state : active_) {
        const StateSketch& sketch = sketch_.states[state];
        for (Index k = 0; k < sketch.handlers.size() && !paused(state); ++k) {
            const Handler& handler = sketch.handlers[k];
            if (event.type != (handler.wait == Wait::hit ? Event::Type::hit : Event::Type::signal)) continue;
            if (handler.wait == Wait::one_signal && event.value != handler.signal) continue;
            ran = true;
            if (handler.is_member) {
                run_hooks(Hook::handle, state, sketch.object, {});
            } else {
                act(visit({Hook::handle, state, static_cast<int>(k)}, handler.action));
            }
            if (threw_) throw Abandoned{};
        }
    }
    return ran;
}

bool Interpreter::send(Event event) {
    if (!live()) return false;
    const bool handled = run_handlers(event);
    const Indices chosen = select({Occasion::Type::event});
    std::erase_if(kept_, [&](const Kept& kept) { return kept.event == event; });
    if (chosen.empty()) kept_.push_back({event, now_});
    return step(chosen) || handled;
}

bool Interpreter::offer_kept_events() {
    for (auto kept = kept_.begin(); kept != kept_.end(); ++kept) {
        cause_ = kept->event;
        const Indices chosen = select({.type = Occasion::Type::event, .age = now_ - kept->sent});
        if (chosen.empty()) continue;
        kept_.erase(kept);
        return step(chosen);
    }
    return false;
}

bool Interpreter::serve(const Call& request) {
    if (!running()) return false;
    cause_ = request.event;
    read_pauses();
    switch (request.verb) {
    case Verb::send: return send(request.event);
    case Verb::trigger:
        return holds(request.subject) && !already_there(sketch_.transitions[request.subject]) &&
               step({request.subject});
    case Verb::go_to: go_to(request.subject); return true;
    default: change_to({}, States{active_}); return true;
    }
}

bool Interpreter::serve_completion(Index state) {
    cause_ = {};
    return step(select({Occasion::Type::completion, state}));
}

void Interpreter::drain() {
    for (bool stepped = true;;) {
        while (stepped) stepped = step(select({Occasion::Type::immediate})) || offer_kept_events();
        if (queue_.empty()) break;
        const Queued item = queue_.front();
        queue_.pop_front();
        stepped = item.request ? serve(*item.request) : serve_completion(item.completed);
    }
    cause_ = {};
    pausing_ = pausing_in_update_;
}

void Interpreter::adjust(const Call& call) {
    if (call.verb == Verb::forget) {
        std::erase_if(kept_, [&](const Kept& kept) { return kept.event == call.event; });
        return;
    }
    named_.erase(call.subject);
    const Index owner = sketch_.timers[call.subject];
    if (call.verb == Verb::cancel_timer || !active(owner)) return;
    named_[call.subject] = {std::max(now_, starts_.at(owner)), std::max(0, call.beats)};
}

bool Interpreter::run(const Call& call) {
    switch (call.verb) {
    case Verb::enable: disabled_.erase(call.subject); return false;
    case Verb::disable: disabled_.insert(call.subject); return false;
    case Verb::set_timer:
    case Verb::cancel_timer:
    case Verb::forget: adjust(call); return false;
    case Verb::update: update(call.beats); return false;
    case Verb::start:
        object_hooks_run_.clear();
        recorded_.clear();
        kept_.clear();
        change_to({root}, {});
        drain();
        return false;
    default:
        if (!serve(call)) return false;
        drain();
        return call.verb == Verb::send || call.verb == Verb::trigger;
    }
}

std::optional<Outcome> Interpreter::apply(const Call& call) {
    agent_.begin_call();
    entered_.clear();
    polled_.clear();
    frame_end_ = now_;
    pausing_.clear();
    pausing_in_update_.clear();
    cause_ = {};
    dt_ = 0;
    threw_ = false;
    steps_before_call_ = steps_;
    Outcome outcome;
    try {
        outcome.result = run(call);
    } catch (const Endless&) {
        return std::nullopt;
    } catch (const Abandoned&) {
        outcome.threw = true;
        advance(frame_end_);
        queue_.clear();
    }
    outcome.trace = agent_.trace();
    outcome.running = running();
    outcome.finished = finished();
    outcome.active = active_set();
    outcome.leaves = leaves();
    for (const Index state : active_inside(root)) outcome.times.push_back(time_in(state));
    for (Index t = 0; t < sketch_.transitions.size() && t < watched_transitions; ++t) {
        const Index source = sketch_.transitions[t].source;
        const int named = sketch_.transitions[t].wait == Wait::timer ? time_left(sketch_.transitions[t].timer) : 0;
        outcome.times_left.push_back(active(source) ? std::max(named, delay_of(t) - time_in(source)) : 0);
    }
    for (Index timer = 0; timer < sketch_.timers.size(); ++timer) outcome.times_left.push_back(time_left(timer));
    return outcome;
}

}  // namespace model
