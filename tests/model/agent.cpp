#include "model/agent.hpp"

#include <algorithm>
#include <array>
#include <sstream>

namespace model {
namespace {

constexpr int requests_per_call = 6;

constexpr std::array event_names{"none", "Signal", "Hit", "Note"};
constexpr std::array verb_names{"start",  "stop",    "update", "send",      "trigger",      "go_to",
                                "enable", "disable", "fail",   "set_timer", "cancel_timer", "forget"};
constexpr std::array hook_names{"enter",  "stay",  "exit", "every", "at",   "handle", "pause",
                                "period", "delay", "arm",  "guard", "fire", "disarm"};

template <class... Values>
std::uint64_t mix_all(std::uint64_t hash, Values... values) {
    ((hash = mix(hash, static_cast<std::uint64_t>(values))), ...);
    return hash;
}

std::string describe(Event event) { return event_names[static_cast<Index>(event.type)] + std::to_string(event.value); }

Call random_go_to(Random& random, const Sketch& sketch) {
    return {.verb = Call::Verb::go_to, .subject = 1 + random.below(sketch.states.size() - 1)};
}

}  // namespace

bool is_legal(const Sketch& sketch, const Outcome& outcome) {
    const auto active = [&](Index state) {
        return state == root ? outcome.running : (outcome.active & bit(state)) != 0;
    };
    for (Index state = 0; state < sketch.states.size(); ++state) {
        if (!active(state)) continue;
        const Indices& children = sketch.states[state].children;
        const auto count = static_cast<Index>(std::count_if(children.begin(), children.end(), active));
        if (count != (sketch.is_compound(state) ? 1 : children.size())) return false;
        if (sketch.is_history(state) || !active(sketch.states[state].parent)) return false;
    }
    return true;
}

void Agent::begin_call() {
    trace_.clear();
    questions_ = 0;
    luck_ = mix(luck_, 0);
    requests_left_ = requests_per_call;
}

std::vector<Call> Agent::act(const Visit& visit) {
    trace_.push_back(visit);
    luck_ = mix(luck_, 1);
    Random random{luck_};
    std::vector<Call> requests;
    if (visit.view || habits_.calls_machine) {
        for (; requests_left_ > 0 && random.percent(habits_.request_percent); --requests_left_) {
            requests.push_back(random_request(random, *sketch_));
            while (requests.back().verb == Call::Verb::go_to && random.percent(40)) {
                if (random.percent(30)) requests.push_back({.verb = Call::Verb::send, .event = random_event(random)});
                requests.push_back(random_go_to(random, *sketch_));
            }
        }
    }
    if ((visit.view || habits_.calls_machine) && random.percent(sketch_->timers.empty() ? 3 : 25)) {
        requests.push_back(random_adjustment(random, *sketch_, habits_.least_delay));
    }
    if (habits_.disables && random.percent(5)) requests.push_back(random_switch(random, *sketch_));
    if (habits_.throws && random.percent(2)) requests.push_back({.verb = Call::Verb::fail});
    if (visit.returns && requests_left_ > 0 && random.percent(2 * habits_.request_percent)) {
        --requests_left_;
        requests.push_back(
            {.verb = Call::Verb::go_to, .subject = random.below(sketch_->states.size()), .returned = true});
    }
    return requests;
}

bool Agent::allows(const Visit& visit) const {
    const View view = visit.view.value_or(View{});
    const std::uint64_t seen =
        mix_all(luck_, visit.site.owner, visit.site.position, visit.argument, view.active, view.dt, view.time_in_state,
                view.event.type, view.event.value, view.owner, view.passage.from, view.passage.to);
    questions_ = mix(questions_, seen);
    if (visit.site.hook == Site::Hook::pause) return Random{mix(seen, 1)}.percent(30);
    return Random{seen}.percent(sketch_->transitions[visit.site.owner].wait == Wait::immediately ? 25 : 50);
}

int Agent::delay(Site site) {
    trace_.push_back({.site = site});
    luck_ = mix(luck_, 2);
    return Random{luck_}.between(habits_.least_delay, 6);
}

Event random_event(Random& random) {
    if (random.percent(60)) return {Event::Type::signal, random.between(0, signal_count - 1)};
    return {random.percent(60) ? Event::Type::hit : Event::Type::note, random.between(0, 99)};
}

Call random_switch(Random& random, const Sketch& sketch) {
    return {.verb = random.percent(60) ? Call::Verb::enable : Call::Verb::disable,
            .subject = random.below(sketch.transitions.size())};
}

Call random_adjustment(Random& random, const Sketch& sketch, int least_delay) {
    if (sketch.timers.empty() || random.percent(10)) {
        return {.verb = Call::Verb::forget, .event = {Event::Type::signal, random.between(0, signal_count - 1)}};
    }
    return {.verb = random.percent(85) ? Call::Verb::set_timer : Call::Verb::cancel_timer,
            .subject = random.below(sketch.timers.size()),
            .beats = random.between(least_delay, 6)};
}

Call random_request(Random& random, const Sketch& sketch) {
    if (random.percent(3)) return {.verb = Call::Verb::stop};
    if (random.percent(20)) return random_go_to(random, sketch);
    const Index transition = random.below(sketch.transitions.size());
    if (sketch.transitions[transition].can_be_triggered() && random.percent(60)) {
        return {.verb = Call::Verb::trigger, .subject = transition};
    }
    return {.verb = Call::Verb::send, .event = random_event(random)};
}

std::string describe(StateSet states) {
    std::string text = "{";
    for (Index state = 0; state < 64; ++state) {
        if ((states & bit(state)) != 0) text += " s" + std::to_string(state);
    }
    return text + " }";
}

std::string describe(const Call& call) {
    const std::string verb = verb_names[static_cast<Index>(call.verb)];
    if (call.verb == Call::Verb::update) return verb + ' ' + std::to_string(call.beats);
    if (call.verb == Call::Verb::set_timer)
        return verb + ' ' + std::to_string(call.subject) + " to " + std::to_string(call.beats);
    if (call.verb == Call::Verb::send || call.verb == Call::Verb::forget) return verb + ' ' + describe(call.event);
    return call.verb >= Call::Verb::trigger ? verb + ' ' + std::to_string(call.subject) : verb;
}

std::string describe(const Trace& trace) {
    std::ostringstream out;
    for (const auto& [site, argument, view, returns] : trace) {
        out << "  " << hook_names[static_cast<Index>(site.hook)] << (site.of_transition() ? " t" : " s") << site.owner
            << '#' << site.position << " (" << argument << ')';
        if (view) {
            out << " of " << view->owner << " dt " << view->dt << " time " << view->time_in_state << ' '
                << describe(view->event) << ' ' << describe(view->active) << " from s" << view->passage.from << " to s"
                << view->passage.to;
        }
        out << '\n';
    }
    return out.str();
}

std::string describe(const Outcome& outcome) {
    std::ostringstream out;
    out << describe(outcome.trace) << "  result " << outcome.result << " threw " << outcome.threw << " running "
        << outcome.running << " finished " << outcome.finished << ' ' << describe(outcome.active) << " leaves";
    for (const Index leaf : outcome.leaves) out << " s" << leaf;
    out << " times";
    for (const int time : outcome.times) out << ' ' << time;
    out << " left";
    for (const int time : outcome.times_left) out << ' ' << time;
    return out.str() + '\n';
}

}  // namespace model
