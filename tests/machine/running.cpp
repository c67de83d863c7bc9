#include <vector>

#include "machine/rig.hpp"

TEST_CASE_METHOD(Rig, "Queries never fail, on a machine that is empty, unstarted or stopped") {
    const Ref a = state("A");
    const stance::TransitionId loop = a.to(a).manual();
    SECTION("empty") { CHECK(!fsm.enabled(loop)); }
    SECTION("unstarted") { build(); }
    SECTION("stopped") {
        start();
        update();
        stop();
    }
    CHECK(!fsm.running());
    CHECK(!fsm.finished());
    CHECK(!fsm.is_in(a));
    CHECK(!fsm.is_in("A"));
    CHECK(!fsm.is_in(stance::StateId{}));
    CHECK(!fsm.current());
    CHECK(fsm.active().empty());
    CHECK(fsm.time_in(a) == 0);
    CHECK(stop().empty());
}

TEST_CASE_METHOD(Rig, "A stopped machine ignores update, send, trigger and go_to") {
    const Ref a = state("A").on_stay(say("stay"));
    state(a, "A1");
    a.to(a).on(Key::a);
    const stance::TransitionId loop = builder.any().to(a).manual();
    start();
    CHECK(stop() == "-A1 -A");
    CHECK(update().empty());
    CHECK(send(Key::a) == "dropped");
    CHECK(trigger(loop) == "refused");
    CHECK(go_to(a).empty());
}

TEST_CASE_METHOD(Rig, "Starting again clears history and timers, and keeps set_enabled") {
    const Ref away = state("Away");
    const Ref home = state("Home");
    state(home, "First");
    const Ref second = state(home, "Second");
    away.to(home.history()).after(1s);
    const stance::TransitionId shortcut = away.to(second).on(Key::a);
    start();
    send(Key::a);
    go_to(away);
    update(0.75);
    fsm.set_enabled(shortcut, false);
    stop();
    CHECK(start() == "+Away");
    CHECK(send(Key::a) == "dropped");
    CHECK(update(0.75).empty());
    CHECK(update(0.25) == "-Away +Home +First");
}

TEST_CASE_METHOD(Rig, "trigger() needs an active source, an enabled transition, its delay and its guard") {
    const Ref a = state("A");
    const stance::TransitionId leave = a.to(state("B")).manual().after(1s).when(&Rig::ready);
    start();
    ready = true;
    CHECK(trigger(leave) == "refused");
    CHECK(update(1).empty());
    ready = false;
    CHECK(trigger(leave) == "refused");
    ready = true;
    fsm.set_enabled(leave, false);
    CHECK(trigger(leave) == "refused");
    fsm.set_enabled(leave, true);
    CHECK(trigger(leave) == "-A +B");
    CHECK(trigger(leave) == "refused");
}

TEST_CASE_METHOD(Rig, "set_enabled() affects one machine, however many transitions there are") {
    const Ref a = state("A");
    const stance::TransitionId early = a.react().on(Key::a).then(say("early"));
    for (int filler = 0; filler < 300; ++filler) a.to(a).manual();
    const stance::TransitionId late = a.react().on(Key::a).then(say("late"));
    start();
    const stance::FSM<Rig> untouched = fsm;
    fsm.set_enabled(early, false);
    CHECK(send(Key::a) == "late");
    fsm.set_enabled(late, false);
    CHECK(send(Key::a) == "dropped");
    const stance::FSM<Rig> deaf = fsm;
    fsm = untouched;
    CHECK(fsm.enabled(late));
    CHECK(send(Key::a) == "early");
    fsm = deaf;
    CHECK(!fsm.enabled(early));
    CHECK(send(Key::a) == "dropped");
}

TEST_CASE_METHOD(Rig, "A top-level final state finishes the machine, until go_to, trigger or stop") {
    const Ref alive = state("Alive");
    const Ref dead = final_state("Dead").on_stay(say("stay")).on_enter(raising(Key::b));
    alive.to(dead).on(Key::a);
    builder.any().to(alive).on(Key::b);
    builder.any().to(alive);
    const stance::TransitionId revive = builder.any().to(alive).manual();
    start();
    CHECK(send(Key::a) == "-Alive +Dead");
    CHECK(fsm.finished());
    CHECK(fsm.running());
    CHECK(update().empty());
    CHECK(fsm.time_in(dead) == 0);
    CHECK(send(Key::b) == "dropped");
    SECTION("go_to") { CHECK(go_to(alive) == "-Dead +Alive"); }
    SECTION("trigger") { CHECK(trigger(revive) == "-Dead +Alive"); }
    SECTION("stop") { CHECK(stop() == "-Dead"); }
    CHECK(!fsm.finished());
}

TEST_CASE_METHOD(Rig, "The root's timers stand still while the machine is finished") {
    const Ref alive = state("Alive");
    const Ref dead = final_state("Dead");
    builder.any().to(state("Old")).after(2s);
    start();
    update(1);
    go_to(dead);
    update(60);
    go_to(alive);
    CHECK(update(0.5).empty());
    CHECK(update(0.5) == "-Alive +Old");
}

TEST_CASE_METHOD(Rig, "A copy is exact and independent, and neither copying nor destroying runs a hook") {
    const Ref a = state("A");
    a.to(state("B")).after(1s);
    start();
    update(0.75);
    {
        const stance::FSM<Rig> copy = fsm;
        CHECK(update() == "-A +B");
        CHECK(copy.is_in(a));
        fsm = copy;
    }
    const stance::FSM<Rig>& itself = fsm;
    fsm = itself;
    CHECK(take().empty());
    CHECK(update() == "-A +B");
}

TEST_CASE_METHOD(Rig, "A machine can be assigned one of another chart") {
    state("A");
    start();
    Rig other;
    const Ref both = other.parallel("Both");
    state(both, "Left");
    state(both, "Right");
    other.start();
    fsm = other.fsm;
    CHECK(fsm.chart() == other.fsm.chart());
    CHECK(stop() == "-Right -Left -Both");
    CHECK(other.leaves() == "Both/Left Both/Right");
}

TEST_CASE_METHOD(Rig, "An update settles immediately(), takes one polled step, and stays where it did not enter") {
    const Ref outer = state("Outer").on_stay(say("outer"));
    const Ref a = state(outer, "A").on_stay(say("a"));
    const Ref b = state(outer, "B");
    const Ref c = state(outer, "C").on_stay(say("c"));
    a.to(c).when(&Rig::ready);
    a.to(b).immediately().when(&Rig::ready);
    b.to(c);
    c.to(b);
    start();
    CHECK(update() == "outer a");
    ready = true;
    CHECK(send(Key::a) == "dropped");
    CHECK(update() == "-A +B -B +C outer");
    CHECK(update() == "-C +B outer");
    CHECK(update() == "-B +C outer");
}

TEST_CASE_METHOD(Rig, "Each region takes one polled transition, all in one step") {
    const Ref both = parallel("Both");
    for (const std::string name : {"L", "R"}) {
        const Ref region = state(both, name).on_stay(say(name));
        const Ref first = state(region, name + "1");
        const Ref second = state(region, name + "2");
        first.to(second).then(say("t" + name));
        second.to(first);
    }
    start();
    CHECK(update() == "-R1 -L1 tL tR +L2 +R2 L R");
}

TEST_CASE_METHOD(Rig, "A stay's requests run after that state's stays, and a state that was left gets none") {
    const Ref outer = state("Outer").on_stay(raising(Key::a)).on_stay(say("outer"));
    const Ref a = state(outer, "A").on_stay(say("a"));
    a.to(state(outer, "B").on_stay(say("b"))).on(Key::a);
    std::string expected = "outer -A +B";
    SECTION("by default") {}
    SECTION("with stay_on_entry()") {
        builder.stay_on_entry();
        expected += " b";
    }
    start();
    CHECK(update() == expected);
    CHECK(update() == "outer b");
}

TEST_CASE_METHOD(Rig,
                 "With stay_on_entry() each of hundreds of regions stays once, though the last re-enters them all") {
    builder.stay_on_entry();
    const Ref all = builder.parallel("All");
    for (int region = 0; region < 200; ++region) all.state(std::to_string(region)).on_stay([this] { ++count; });
    all.state("Last").on_stay(raising(Key::a));
    all.to(all).on(Key::a).then(say("again"));
    start();
    CHECK(update() == "again");
    CHECK(count == 200);
}

TEST_CASE_METHOD(Rig, "With stay_on_entry() a state stays in the update that entered it, but only once") {
    builder.stay_on_entry();
    const Ref a = state("A");
    const Ref b = state("B").on_stay(say("b")).on_stay(raising(Key::a));
    a.to(b);
    b.to(b).on(Key::a);
    start();
    CHECK(update() == "-A +B b -B +B");
}

TEST_CASE_METHOD(Rig, "A state is active from just before its enter until just after its exit") {
    const Ref outer = builder.state("Outer");
    const Ref a = outer.state("A");
    const Ref b = outer.state("B");
    const auto show = [=](Rig& rig, Control& control) {
        CHECK(control.is_in(a) == rig.fsm.is_in(a));
        rig.note(std::string{"["} + (control.is_in(outer) ? "O" : "") + (control.is_in(a) ? "A" : "") +
                 (control.is_in(b) ? "B" : "") + "]");
    };
    outer.on_enter(show).on_exit(show);
    a.on_exit(show).to(b.on_enter(show)).on(Key::a).then(show);
    CHECK(start() == "[O]");
    CHECK(send(Key::a) == "[OA] [O] [OB]");
    CHECK(stop() == "[O]");
}

TEST_CASE_METHOD(Rig, "A callback can ask after any state, by path or for its time") {
    const Ref outer = builder.state("Outer");
    const Ref a = outer.state("A");
    const Ref b = outer.state("B");
    a.to(b).after(1s);
    std::vector<double> times;
    b.on_stay([&](Control& control) {
        CHECK(control.is_in("Outer/B"));
        CHECK(!control.is_in("Outer/A"));
        times = {control.time_in(outer), control.time_in(a), control.time_in(b)};
    });
    start();
    update(1);
    update(0.5);
    CHECK(times == std::vector<double>{1.5, 0, 0.5});
}
