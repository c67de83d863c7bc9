#include "model/actor.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <stdexcept>

#include <stance/detail/fast/invariants.hpp>

namespace model {
namespace {

using stance::Control;
using Hook = Site::Hook;
using Verb = Call::Verb;

int value_of(float dt) { return beats(dt); }
int value_of(Signal signal) { return static_cast<int>(signal); }
int value_of(const Hit& hit) { return hit.damage; }
int value_of(const Note& note) { return static_cast<int>(note.text.size()); }

Event cause_of(const Control& control) {
    if (const auto* signal = control.event<Signal>()) return {Event::Type::signal, value_of(*signal)};
    if (const auto* hit = control.event<Hit>()) return {Event::Type::hit, value_of(*hit)};
    if (const auto* note = control.event<Note>()) return {Event::Type::note, value_of(*note)};
    return {};
}

Visit visit(const Actor& actor, Site site, int argument, const Control* control) {
    if (control == nullptr) return {site, argument};
    const BuiltChart& built = *actor.built;
    const StateSet active = built.states_where([&](stance::StateId state) { return control->is_in(state); });
    const Index owner = site.of_transition() ? index_of(built.transitions, control->transition())
                                             : index_of(built.states, control->state());
    const Passage passage{index_of(built.states, control->from()), index_of(built.states, control->to())};
    return {site, argument,
            View{active, beats(control->dt()), beats(control->time_in_state()), cause_of(*control), owner, passage}};
}

bool call_machine(Actor& actor, const Call& call) {
    const BuiltChart& built = *actor.built;
    switch (call.verb) {
    case Verb::start: actor.fsm.start(actor); break;
    case Verb::stop: actor.fsm.stop(actor); break;
    case Verb::update: actor.fsm.update(actor, seconds(call.beats)); break;
    case Verb::send: return with_typed(call.event, [&](const auto& event) { return actor.fsm.send(actor, event); });
    case Verb::trigger: return actor.fsm.trigger(actor, built.transitions[call.subject]);
    case Verb::go_to: actor.fsm.go_to(actor, built.states[call.subject]); break;
    case Verb::enable:
    case Verb::disable: actor.fsm.set_enabled(built.transitions[call.subject], call.verb == Verb::enable); break;
    case Verb::fail: throw Failure{};
    default: built.adjust(call, actor.fsm);
    }
    return false;
}

void call_control(Actor& actor, Control& control, const Call& call) {
    const BuiltChart& built = *actor.built;
    switch (call.verb) {
    case Verb::stop: control.stop(); break;
    case Verb::send: with_typed(call.event, [&](auto event) { control.raise(std::move(event)); }); break;
    case Verb::trigger: control.trigger(built.transitions[call.subject]); break;
    case Verb::go_to:
        call.subject % 2 == 0 ? control.go_to(built.states[call.subject])
                              : control.go_to(built.chart.path(built.states[call.subject]));
        break;
    case Verb::set_timer:
    case Verb::cancel_timer:
    case Verb::forget: built.adjust(call, control); break;
    default: call_machine(actor, call);
    }
}

void act(Actor& actor, Site site, int argument, Control* control) {
    for (const Call& request : actor.agent.act(visit(actor, site, argument, control))) {
        if (control != nullptr) {
            call_control(actor, *control, request);
        } else {
            actor.route(actor, request);
        }
    }
}

stance::StateId act_and_return(Actor& actor, Site site) {
    for (const Call& request : actor.agent.act({.site = site, .returns = true})) {
        if (request.returned) return actor.built->states[request.subject];
        actor.route(actor, request);
    }
    return {};
}

bool allows(const Actor& actor, Site site, int argument, const Control* control) {
    return actor.agent.allows(visit(actor, site, argument, control));
}

/// What the two classes share. An owned object counts its hooks, so that its members show in the trace.
template <class Base>
struct Counting : Base {
    Counting(Index index, Object object) : owner{index}, stride{object == Object::owned ? 1 : 0} {}

    void run(Hook hook, Actor& actor, Control& control) {
        hooks_run += stride;
        act(actor, {hook, owner}, hooks_run - stride, &control);
    }

    void serialize(stance::Archive& archive) override { archive(hooks_run); }

    Index owner;
    int stride;
    int hooks_run = 0;
};

struct StateObject : Counting<stance::State<Actor>> {
    using Counting::Counting;
    void enter(Actor& actor, Control& control) override { run(Hook::enter, actor, control); }
    void stay(Actor& actor, Control& control) override { run(Hook::stay, actor, control); }
    void exit(Actor& actor, Control& control) override { run(Hook::exit, actor, control); }
    void handle(Actor& actor, Control& control) { run(Hook::handle, actor, control); }
};

struct TransitionObject : Counting<stance::Transition<Actor>> {
    using Counting::Counting;
    void arm(Actor& actor, Control& control) override { run(Hook::arm, actor, control); }
    void fire(Actor& actor, Control& control) override { run(Hook::fire, actor, control); }
    void disarm(Actor& actor, Control& control) override { run(Hook::disarm, actor, control); }
    [[nodiscard]] bool decide(const Actor& actor, const Control& control) const override {
        return allows(actor, {Hook::guard, owner}, hooks_run, &control);
    }
};

/// Passes `add` an action with the parameters that `lambda` asks for. `Argument` is `dt`, an event, or nothing.
template <class... Argument, class Add>
void add_action(Site site, Lambda lambda, Add add) {
    if (lambda.returns) {
        add([site](Actor& actor) { return act_and_return(actor, site); });
    } else if (lambda.argument && lambda.control) {
        add([site](Actor& actor, Argument... value, Control& c) { act(actor, site, (0 + ... + value_of(value)), &c); });
    } else if (lambda.argument) {
        add([site](Actor& actor, Argument... value) { act(actor, site, (0 + ... + value_of(value)), nullptr); });
    } else if (lambda.control) {
        add([site](Actor& actor, Control& c) { act(actor, site, 0, &c); });
    } else {
        add([site](Actor& actor) { act(actor, site, 0, nullptr); });
    }
}

template <class... Argument, class Add>
void add_actions(Hook hook, Index owner, const Lambdas& lambdas, Add add) {
    int position = 0;
    for (const Lambda lambda : lambdas) add_action<Argument...>({hook, owner, position++}, lambda, add);
}

template <class... Argument, class Add>
void add_guard(Add add, Site site, Lambda lambda) {
    if (lambda.argument && lambda.control) {
        add([site](const Actor& actor, Argument... value, const Control& c) {
            return allows(actor, site, (0 + ... + value_of(value)), &c);
        });
    } else if (lambda.argument) {
        add([site](const Actor& actor, Argument... value) {
            return allows(actor, site, (0 + ... + value_of(value)), nullptr);
        });
    } else if (lambda.control) {
        add([site](const Actor& actor, const Control& c) { return allows(actor, site, 0, &c); });
    } else {
        add([site](const Actor& actor) { return allows(actor, site, 0, nullptr); });
    }
}

template <class... Argument, class Ref>
void add_callbacks(Ref ref, Index index, const TransitionSketch& sketch) {
    int position = 0;
    for (const Lambda lambda : sketch.guards) {
        add_guard<Argument...>([&](auto guard) { ref.when(guard); }, {Hook::guard, index, position++}, lambda);
    }
    if constexpr (std::is_same_v<Ref, stance::TransitionRef<Actor, Signal>>) {
        if (sketch.within) ref.within(seconds(*sketch.within));
    }
    add_actions<Argument...>(Hook::fire, index, sketch.actions, [&](auto action) { ref.then(action); });
}

auto computed(Site site) {
    return [site](Actor& actor) { return seconds(actor.agent.delay(site)); };
}

class Assembler {
public:
    explicit Assembler(const Sketch& sketch) : sketch_{sketch}, refs_(sketch.states.size()) {}

    void assemble(BuiltChart& built) {
        if (sketch_.stay_on_entry) builder_.stay_on_entry();
        for (const Index state : declaration_order()) add_state(state);
        built.states.resize(refs_.size());
        for (Index state = 1; state < refs_.size(); ++state) {
            built.states[state] = *refs_[state];
            if (const auto initial = sketch_.states[state].initial) refs_[state]->initial(*refs_[*initial]);
        }
        if (const auto initial = sketch_.states[root].initial) builder_.initial(*refs_[*initial]);
        for (const Index state : sketch_.timers) {
            const std::string name = "n" + std::to_string(timers_.size());
            timers_.push_back(state == root ? builder_.timer(name) : refs_[state]->timer(name));
        }
        built.timers = timers_;
        for (Index t = 0; t < sketch_.transitions.size(); ++t) built.transitions.push_back(add_transition(t));
        built.chart = builder_.build();
    }

private:
    using StateRef = stance::StateRef<Actor>;
    using TransitionRef = stance::TransitionRef<Actor>;

    [[nodiscard]] Indices declaration_order() const {
        Indices order(refs_.size() - 1);
        std::iota(order.begin(), order.end(), 1);
        if (sketch_.declared_breadth_first) {
            const auto key = [&](Index state) { return std::pair{sketch_.ancestors(state).size(), state}; };
            std::sort(order.begin(), order.end(), [&](Index a, Index b) { return key(a) < key(b); });
        }
        return order;
    }

    template <class Parent>
    StateRef add_child(Parent& parent, Index state) {
        const StateSketch& sketch = sketch_.states[state];
        const std::string name = "s" + std::to_string(state);
        if (sketch.kind == Kind::parallel) return parent.parallel(name);
        if (sketch.kind == Kind::final_state) return parent.final_state(name);
        if (sketch.object == Object::none) return parent.state(name);
        if (sketch.object == Object::owned) return parent.state(name, StateObject{state, sketch.object});
        return parent.state(name, std::make_shared<StateObject>(state, sketch.object));
    }

    void add_state(Index state) {
        const StateSketch& sketch = sketch_.states[state];
        if (sketch_.is_history(state)) {
            StateRef parent = *refs_[sketch.parent];
            refs_[state] = sketch.kind == Kind::deep_history ? parent.deep_history() : parent.history();
            return;
        }
        StateRef ref = sketch.parent == root ? add_child(builder_, state) : add_child(*refs_[sketch.parent], state);
        refs_[state] = ref;
        add_actions(Hook::enter, state, sketch.enter, [&](auto action) { ref.on_enter(action); });
        add_actions<float>(Hook::stay, state, sketch.stay, [&](auto action) { ref.on_stay(action); });
        add_actions(Hook::exit, state, sketch.exit, [&](auto action) { ref.on_exit(action); });
        int position = 0;
        for (const Periodic& periodic : sketch.every) {
            const auto period = computed({Hook::period, state, position});
            add_action({Hook::every, state, position++}, periodic.action, [&](auto action) {
                periodic.computed ? ref.every(period, action) : ref.every(seconds(periodic.period), action);
            });
        }
        position = 0;
        for (const Moment& moment : sketch.at) {
            const auto delay = computed({Hook::period, state, ~position});
            add_action({Hook::at, state, position++}, moment.action, [&](auto action) {
                moment.computed ? ref.at(delay, action) : ref.at(seconds(moment.delay), action);
            });
        }
        position = 0;
        for (const Lambda lambda : sketch.pauses) {
            add_guard([&](auto guard) { ref.paused_while(guard); }, {Hook::pause, state, position++}, lambda);
        }
        position = 0;
        for (const Handler& handler : sketch.handlers) add_handler(ref, {Hook::handle, state, position++}, handler);
    }

    static void add_handler(StateRef ref, Site site, const Handler& handler) {
        if (handler.is_member) {
            ref.on_event<Hit>(&StateObject::handle);
        } else if (handler.wait == Wait::hit) {
            add_action<const Hit&>(site, handler.action, [&](auto action) { ref.on_event<Hit>(action); });
        } else {
            add_action<const Signal&>(site, handler.action, [&](auto action) {
                handler.wait == Wait::any_signal ? ref.on_event<Signal>(action)
                                                 : ref.on_event(static_cast<Signal>(handler.signal), action);
            });
        }
    }

    template <class Source>
    TransitionRef leave(Source source, const Indices& targets) {
        if (targets.empty()) return source.react();
        if (targets.size() == 1) return source.to(*refs_[targets.front()]);
        std::vector<stance::StateId> ids;
        for (const Index target : targets) ids.push_back(*refs_[target]);
        return source.to(ids);
    }

    stance::TransitionId add_transition(Index t) {
        const TransitionSketch& sketch = sketch_.transitions[t];
        TransitionRef ref = !sketch.any             ? leave(*refs_[sketch.source], sketch.targets)
                            : sketch.source == root ? leave(builder_.any(), sketch.targets)
                                                    : leave(refs_[sketch.source]->any(), sketch.targets);
        if (sketch.local) ref.local();
        if (sketch.reenter) ref.reenter();
        if (sketch.delay) ref.after(seconds(*sketch.delay));
        if (sketch.before) ref.before(seconds(*sketch.before));
        if (sketch.starts_late) ref.carry_over(false);
        if (sketch.computed_delay) ref.after(computed({Hook::delay, t, 0}));
        switch (sketch.wait) {
        case Wait::poll: add_callbacks(ref, t, sketch); break;
        case Wait::immediately: add_callbacks(ref.immediately(), t, sketch); break;
        case Wait::manual: add_callbacks(ref.manual(), t, sketch); break;
        case Wait::completion: add_callbacks(ref.on_done(), t, sketch); break;
        case Wait::timer: add_callbacks(ref.on(timers_[sketch.timer]), t, sketch); break;
        case Wait::one_signal: add_callbacks(ref.on(static_cast<Signal>(sketch.signal)), t, sketch); break;
        case Wait::any_signal: add_callbacks<const Signal&>(ref.on<Signal>(), t, sketch); break;
        case Wait::hit: add_callbacks<const Hit&>(ref.on<Hit>(), t, sketch); break;
        case Wait::note: add_callbacks<const Note&>(ref.on<Note>(), t, sketch); break;
        }
        // Added last, to show that an object's hooks still go before the lambdas.
        if (sketch.object == Object::owned) ref.via(TransitionObject{t, sketch.object});
        if (sketch.object == Object::shared) ref.via(std::make_shared<TransitionObject>(t, sketch.object));
        return ref;
    }

    const Sketch& sketch_;
    stance::Builder<Actor> builder_;
    std::vector<std::optional<StateRef>> refs_;
    std::vector<stance::TimerId> timers_;
};

}  // namespace

BuiltChart::BuiltChart(const Sketch& sketch) { Assembler{sketch}.assemble(*this); }

Actor::Actor(const BuiltChart& chart, Agent behaviour)
    : built{&chart}, agent{std::move(behaviour)}, fsm{chart.chart}, route{call_machine} {}

Outcome Actor::apply(const Call& call) {
    agent.begin_call();
    bool result = false;
    bool threw = false;
    try {
        result = call_machine(*this, call);
    } catch (const Failure&) {
        threw = true;
    }
    if (const char* const flaw = find_flaw(stance::detail::Access::inside(fsm))) throw std::logic_error{flaw};
    Outcome outcome = built->observe(*this, fsm);
    outcome.result = result;
    outcome.threw = threw;
    return outcome;
}

}  // namespace model
