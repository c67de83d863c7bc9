#include "model/sketch.hpp"

#include <array>
#include <sstream>

namespace model {
namespace {

constexpr std::array kind_names{"state", "parallel", "final", "history", "deep_history"};
constexpr std::array object_names{"", " owned", " shared"};
constexpr std::array wait_names{"polled",    "immediately", "manual",  "on_done", "on timer",
                                "on signal", "on<Signal>",  "on<Hit>", "on<Note>"};

void print(std::ostream& out, const char* role, const Lambdas& lambdas) {
    for (const Lambda lambda : lambdas) {
        out << ' ' << role << '(' << (lambda.argument ? "a" : "") << (lambda.control ? "c" : "")
            << (lambda.returns ? "r" : "") << ')';
    }
}

void print(std::ostream& out, const StateSketch& state) {
    out << kind_names[static_cast<Index>(state.kind)] << object_names[static_cast<Index>(state.object)];
    if (state.initial) out << " initial s" << *state.initial;
    print(out, "enter", state.enter);
    print(out, "stay", state.stay);
    print(out, "exit", state.exit);
    for (const Periodic& periodic : state.every) out << " every " << (periodic.computed ? -1 : periodic.period);
    for (const Moment& moment : state.at) out << " at " << (moment.computed ? -1 : moment.delay);
    print(out, "paused_while", state.pauses);
    for (const Handler& handler : state.handlers) {
        out << " handles " << wait_names[static_cast<Index>(handler.wait)] << ' ' << handler.signal;
        print(out, handler.is_member ? "member" : "by", {handler.action});
    }
}

void print(std::ostream& out, const TransitionSketch& transition) {
    out << 's' << transition.source << (transition.any ? " any ->" : " ->");
    for (const Index target : transition.targets) out << " s" << target;
    out << ", " << wait_names[static_cast<Index>(transition.wait)];
    if (transition.wait == Wait::one_signal) out << ' ' << transition.signal;
    if (transition.delay) out << " after " << *transition.delay;
    if (transition.before) out << " before " << *transition.before;
    if (transition.within) out << " within " << *transition.within;
    if (transition.starts_late) out << " carry_over(false)";
    if (transition.wait == Wait::timer) out << " n" << transition.timer;
    out << (transition.computed_delay ? " after(computed)" : "") << (transition.reenter ? " reenter" : "")
        << (transition.local ? " local" : "") << object_names[static_cast<Index>(transition.object)];
    print(out, "when", transition.guards);
    print(out, "then", transition.actions);
}

}  // namespace

Indices Sketch::ancestors(Index state) const {
    Indices found;
    while (state != root) found.push_back(state = states[state].parent);
    return found;
}

bool Sketch::inside(Index state, Index ancestor) const {
    return state != root && (states[state].parent == ancestor || inside(states[state].parent, ancestor));
}

bool Sketch::can_coexist(Index a, Index b) const {
    if (a == b || inside(a, b) || inside(b, a)) return true;
    while (!inside(b, a)) a = states[a].parent;
    return is_parallel(a);
}

std::string describe(const Sketch& sketch) {
    std::ostringstream out;
    if (sketch.stay_on_entry) out << "stay_on_entry\n";
    for (Index state = 0; state < sketch.states.size(); ++state) {
        out << std::string(2 * sketch.ancestors(state).size(), ' ') << 's' << state << ' ';
        print(out, sketch.states[state]);
        out << '\n';
    }
    for (Index transition = 0; transition < sketch.transitions.size(); ++transition) {
        out << 't' << transition << ": ";
        print(out, sketch.transitions[transition]);
        out << '\n';
    }
    for (Index timer = 0; timer < sketch.timers.size(); ++timer)
        out << 'n' << timer << ": of s" << sketch.timers[timer] << '\n';
    return out.str();
}

}  // namespace model
