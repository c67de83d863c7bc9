#include "model/generator.hpp"

#include <algorithm>
#include <array>

namespace model {
namespace {

class Generator {
public:
    explicit Generator(std::uint64_t seed) : random_{seed} {}

    Scenario generate() {
        sketch_.stay_on_entry = random_.percent(25);
        sketch_.declared_breadth_first = random_.percent(50);
        const bool is_wide = shape_ == Shape::parallel && random_.percent(10);
        if (is_wide) add_many_regions();
        grow(root, shape_ == Shape::flat || is_wide ? random_.between(1, 7) : random_.between(4, 24));
        for (Index state = 0; state < sketch_.states.size(); ++state) {
            while (!sketch_.is_history(state) && random_.percent(state == root ? 2 * named_odds_ : named_odds_))
                sketch_.timers.push_back(state);
        }
        for (Index state = 0; state < sketch_.states.size(); ++state) {
            choose_initial(state);
            if (sketch_.is_history(state)) continue;
            if (state != root) add_hooks(sketch_.states[state]);
            add_transitions(state);
        }
        if (sketch_.transitions.empty()) add_transition(root, true);
        for (Index last = sketch_.transitions.size() - 1; last > 0; --last) {
            std::swap(sketch_.transitions[last], sketch_.transitions[random_.below(last + 1)]);
        }
        const Habits habits{random_.pick(std::array{0, 5, 20}), random_.percent(50), random_.percent(15),
                            random_.percent(20)};
        return {shape_, sketch_, habits};
    }

private:
    /// The odds of a feature in this chart: `odds`, or none at all.
    int sometimes(int odds) { return random_.percent(richness_) ? odds : 0; }

    /// Likewise for a feature that rules out the simplest jumps, which most charts should still test.
    int seldom(int odds) { return random_.percent(60) ? sometimes(odds) : 0; }

    Index add_state(Index parent, Kind kind) {
        const Index state = sketch_.states.size();
        sketch_.states.emplace_back().parent = parent;
        sketch_.states[state].kind = kind;
        if (!sketch_.is_history(state)) sketch_.states[parent].children.push_back(state);
        return state;
    }

    /// Gives `parent` about `budget` descendants.
    void grow(Index parent, int budget) {
        const bool regions = sketch_.is_parallel(parent);
        const bool in_region = sketch_.is_parallel(sketch_.states[parent].parent);
        while (budget > 0) {
            if (parent != root && random_.percent(history_odds_)) {
                add_state(parent, random_.percent(50) ? Kind::shallow_history : Kind::deep_history);
            }
            const int size =
                shape_ == Shape::flat ? 1 : std::min(budget, random_.between(regions ? 2 : 1, budget / 2 + 3));
            const bool parallel = shape_ == Shape::parallel && size > 3 && random_.percent(regions ? 30 : 70);
            grow(add_state(parent, parallel ? Kind::parallel : Kind::plain), size - 1);
            budget -= size;
            if (budget == 0 && !regions && random_.percent(in_region ? 2 * final_odds_ : final_odds_)) {
                add_state(parent, Kind::final_state);
            }
        }
    }

    /// More than a crowd groups its agents by, and than the engine keeps its notes for on the stack.
    void add_many_regions() {
        const Index parent = add_state(root, Kind::parallel);
        for (int left = random_.between(9, 11); left != 0; --left)
            grow(add_state(parent, Kind::plain), random_.between(0, 2));
    }

    template <class Predicate>
    Indices states_where(Predicate wanted) const {
        Indices found;
        for (Index state = 1; state < sketch_.states.size(); ++state) {
            if (wanted(state)) found.push_back(state);
        }
        return found;
    }

    void choose_initial(Index state) {
        const bool history = sketch_.is_history(state);
        if (!(history || sketch_.is_compound(state)) || !random_.percent(35)) return;
        const Index scope = history ? sketch_.states[state].parent : state;
        sketch_.states[state].initial = random_.pick(states_where(
            [&](Index other) { return sketch_.inside(other, scope) && !(history && sketch_.is_history(other)); }));
    }

    Lambda lambda(bool has_argument) { return {has_argument && random_.percent(50), random_.percent(control_odds_)}; }

    Lambda action(bool has_argument) {
        return random_.percent(return_odds_) ? Lambda{.returns = true} : lambda(has_argument);
    }

    Lambdas actions(int odds, bool has_argument) {
        Lambdas made = lambdas(odds, has_argument);
        for (Lambda& each : made) each = action(has_argument);
        return made;
    }

    Lambdas lambdas(int odds, bool has_argument) {
        Lambdas made;
        for (; random_.percent(odds); odds /= 4) made.push_back(lambda(has_argument));
        return made;
    }

    Object object() {
        if (!random_.percent(class_odds_)) return Object::none;
        return random_.percent(50) ? Object::owned : Object::shared;
    }

    void add_hooks(StateSketch& state) {
        state.enter = actions(hook_odds_, false);
        state.exit = actions(hook_odds_, false);
        state.stay = actions(hook_odds_, true);
        while (random_.percent(every_odds_))
            state.every.push_back({random_.between(1, 5), action(false), random_.percent(computed_odds_)});
        const bool time_passes = state.kind != Kind::final_state || state.parent != root;
        while (time_passes && random_.percent(at_odds_))
            state.at.push_back({random_.between(0, 5), action(false), random_.percent(computed_odds_)});
        state.pauses = lambdas(pause_odds_, false);
        if (state.kind == Kind::plain) state.object = object();
        while (random_.percent(handler_odds_)) {
            const Wait wait = random_.pick(std::array{Wait::one_signal, Wait::any_signal, Wait::hit});
            state.handlers.push_back({wait, random_.between(0, signal_count - 1), action(true),
                                      wait == Wait::hit && state.object != Object::none});
        }
    }

    void add_transitions(Index state) {
        if (state != root && sketch_.states[state].kind != Kind::final_state) {
            for (int left = random_.between(0, most_transitions_); left > 0; --left) add_transition(state, false);
        }
        while (!sketch_.states[state].children.empty() && random_.percent(any_odds_)) add_transition(state, true);
    }

    /// Whether the two can be targets of one transition.
    [[nodiscard]] bool side_by_side(Index a, Index b) const {
        if (sketch_.is_history(a)) a = sketch_.states[a].parent;
        if (sketch_.is_history(b)) b = sketch_.states[b].parent;
        return a != b && !sketch_.inside(a, b) && !sketch_.inside(b, a) && sketch_.can_coexist(a, b);
    }

    Indices targets_from(Index source, bool any) {
        const Index scope = any || random_.percent(25) ? source : sketch_.states[source].parent;
        Indices pool = states_where([&](Index state) { return sketch_.inside(state, scope); });
        if (pool.empty() || random_.percent(20)) pool = states_where([](Index) { return true; });
        Indices targets{random_.pick(pool)};
        while (random_.percent(40)) {
            pool = states_where([&](Index state) {
                return std::all_of(targets.begin(), targets.end(), [&](Index t) { return side_by_side(state, t); });
            });
            if (!pool.empty()) targets.push_back(random_.pick(pool));
        }
        return targets;
    }

    Wait wait_from(Index source) {
        const Indices finals = states_where([&](Index state) {
            return sketch_.states[state].kind == Kind::final_state && sketch_.inside(state, source);
        });
        if (source != root && !finals.empty() && random_.percent(35)) return Wait::completion;
        if (random_.percent(immediate_odds_)) return Wait::immediately;
        return random_.pick(std::array{Wait::poll, Wait::poll, Wait::poll, Wait::poll, Wait::manual, Wait::one_signal,
                                       Wait::one_signal, Wait::one_signal, Wait::any_signal, Wait::hit, Wait::note});
    }

    void add_transition(Index source, bool any) {
        TransitionSketch made;
        made.source = source;
        made.any = any;
        made.wait = wait_from(source);
        made.signal = random_.between(0, signal_count - 1);
        if (!sketch_.timers.empty() && random_.percent(30)) {
            made.timer = random_.below(sketch_.timers.size());
            if (sketch_.can_coexist(source, sketch_.timers[made.timer])) made.wait = Wait::timer;
        }
        if (made.wait == Wait::poll || !random_.percent(made.wait == Wait::timer ? 40 : 15))
            made.targets = targets_from(source, any);
        made.reenter = any && !made.targets.empty() && random_.percent(25);
        made.local = !any && !made.targets.empty() && random_.percent(30);
        if (random_.percent(made.wait == Wait::poll ? 2 * timer_odds_ : timer_odds_)) {
            made.computed_delay = random_.percent(computed_odds_);
            if (!made.computed_delay) made.delay = random_.between(0, 6);
        }
        if (random_.percent(before_odds_)) made.before = made.delay.value_or(0) + random_.between(1, 4);
        if (made.wait == Wait::one_signal && random_.percent(within_odds_)) made.within = random_.between(0, 6);
        const bool is_timer =
            made.wait == Wait::timer || (made.timed() && made.wait <= Wait::completion && made.wait != Wait::manual);
        made.starts_late = is_timer && !made.targets.empty() && random_.percent(late_odds_);
        made.object = object();
        const bool has_event = made.wait >= Wait::any_signal;
        const bool repeats = made.wait == Wait::immediately || made.wait == Wait::completion;
        made.guards = lambdas(repeats || (made.wait == Wait::poll && !made.timed()) ? 90 : 35, has_event);
        made.actions = actions(repeats ? 95 : hook_odds_, has_event);
        sketch_.transitions.push_back(made);
    }

    Random random_;
    Sketch sketch_;
    Shape shape_ = random_.pick(std::array{Shape::flat, Shape::nested, Shape::parallel});
    int richness_ = random_.pick(std::array{25, 55, 90});
    int hook_odds_ = random_.pick(std::array{35, 75, 100});
    int control_odds_ = sometimes(50);
    int class_odds_ = sometimes(25);
    int history_odds_ = sometimes(25);
    int final_odds_ = sometimes(45);
    int every_odds_ = sometimes(25);
    int any_odds_ = sometimes(50);
    int immediate_odds_ = sometimes(12);
    int computed_odds_ = sometimes(40);
    int before_odds_ = sometimes(20);
    int late_odds_ = seldom(35);
    int named_odds_ = seldom(20);
    int at_odds_ = seldom(35);
    int pause_odds_ = seldom(25);
    int within_odds_ = seldom(70);
    int handler_odds_ = seldom(45);
    int return_odds_ = sometimes(30);
    int most_transitions_ = random_.percent(4) ? 40 : 4;  // so many that the engine makes no table of them
    int timer_odds_ = random_.pick(std::array{0, 15, 35});
};

}  // namespace

Scenario random_scenario(std::uint64_t seed) { return Generator{seed}.generate(); }

Sketch random_patch(Random& random, Sketch sketch) {
    std::vector<bool> has_way_out(sketch.states.size());
    for (TransitionSketch& transition : sketch.transitions) {
        has_way_out[transition.source] = true;
        if (transition.source == root || !random.percent(25)) continue;
        transition.computed_delay = random.percent(50);
        transition.delay = transition.computed_delay ? std::nullopt : std::optional{random.between(1, 6)};
        if (transition.before) transition.before = transition.delay.value_or(0) + random.between(1, 4);
        if (transition.within)
            transition.within = random.percent(70) ? std::optional{random.between(0, 6)} : std::nullopt;
    }
    for (Index index = 1; index < sketch.states.size(); ++index) {
        StateSketch& state = sketch.states[index];
        if (sketch.is_history(index)) continue;
        if (random.percent(15)) state.every.resize(random.below(3), {random.between(1, 5), {}, random.percent(30)});
        const bool can_be_final = state.children.empty() && !has_way_out[index] && state.object == Object::none &&
                                  !sketch.is_parallel(state.parent);
        if (can_be_final && random.percent(30))
            state.kind = state.kind == Kind::plain ? Kind::final_state : Kind::plain;
        if (random.percent(3)) state.at.resize(random.below(3), {random.between(0, 5), {}, random.percent(30)});
        if (state.kind == Kind::final_state && state.parent == root) state.at.clear();
    }
    return sketch;
}

Scenario only_timers(Scenario scenario) {
    Sketch& sketch = scenario.sketch;
    for (StateSketch& state : sketch.states) {
        state.object = Object::none;
        state.stay.clear();
        state.pauses.clear();
        for (Handler& handler : state.handlers) handler.is_member = false;
    }
    for (TransitionSketch& transition : sketch.transitions) {
        transition.object = Object::none;
        transition.guards.clear();
        transition.starts_late = false;
        const bool needs_delay =
            transition.wait == Wait::poll || (transition.wait == Wait::immediately && transition.signal != 0);
        if (!transition.computed_delay && (needs_delay || transition.delay)) {
            transition.delay = std::max(transition.delay.value_or(transition.signal + 2), 1);
            if (transition.before) transition.before = *transition.delay + 2;
        }
        // A completion that it passes over while its target is active would be polled.
        if (transition.wait == Wait::completion && transition.any) transition.reenter = !transition.targets.empty();
        // So would a timer that an idle any() holds back until its before() has passed.
        if (transition.wait == Wait::immediately && transition.any && !transition.reenter) transition.before.reset();
    }
    scenario.habits = {.request_percent = scenario.habits.request_percent, .least_delay = 1};
    return scenario;
}

Call random_update(Random& random) {
    return {.verb = Call::Verb::update, .beats = random.pick(std::array{0, 1, 1, 1, 1, 2, 3, 9})};
}

Call random_call(Random& random, const Scenario& scenario, bool running) {
    if (!running && random.percent(60)) return {.verb = Call::Verb::start};
    if (scenario.habits.disables && random.percent(10)) return random_switch(random, scenario.sketch);
    if (random.percent(scenario.sketch.timers.empty() ? 2 : 15))
        return random_adjustment(random, scenario.sketch, scenario.habits.least_delay);
    return random.percent(50) ? random_update(random) : random_request(random, scenario.sketch);
}

}  // namespace model
