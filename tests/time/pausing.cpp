#include <vector>

#include <stance/crowd.hpp>

#include "time/either.hpp"

TEST_CASE_METHOD(Rig, "A paused state stands still, and goes on from where it was") {
    const Ref outer = state("Outer").on_stay(say("outer"));
    const Ref frozen = state(outer, "Frozen").paused_while(&Rig::ready);
    const Ref a = state(frozen, "A").on_stay(say("a")).every(0.5, say("every")).at(0.5, say("at"));
    const Ref b = state(frozen, "B");
    const auto timer = a.to(b).after(0.75);
    a.to(b).on(Key::a);
    frozen.any().to(b).on(Key::b);
    start();
    CHECK(update() == "outer a");

    ready = true;
    CHECK(update(10) == "outer");
    CHECK(send(Key::a) == "dropped");
    CHECK(send(Key::b) == "dropped");
    CHECK(fsm.time_in(outer) == 10.25);
    CHECK(fsm.time_in(frozen) == 0.25);
    CHECK(fsm.time_left(timer) == 0.5);

    ready = false;
    CHECK(update() == "at outer every a");
    CHECK(update() == "-A +B outer");
}

TEST_CASE_METHOD(Either, "A pause holds every region inside it, while the timers and stays above it go on") {
    const Ref outer = state("Outer").every(1, say("every")).on_stay([](Rig& rig, Control& control) {
        if (rig.ready) control.raise(Key::b);
    });
    outer.react().on(Key::b).then(say("heard"));
    const Ref both = outer.parallel("Both").paused_while(&Rig::ready);
    const Ref left = both.state("Left").on_stay(say("left"));
    const Ref right = both.state("Right").on_stay(say("right")).at(0.75, say("at"));
    right.react().on(Key::b).then(say("woken"));
    start();
    CHECK(update() == "left right");

    ready = true;
    CHECK(update() == "heard");
    CHECK(update() == "heard");
    CHECK(update() == "every heard");
    CHECK(time_in(outer) == 1);
    CHECK(time_in(left) == 0.25);
    CHECK(time_in(right) == 0.25);

    ready = false;
    CHECK(update() == "left right");
    CHECK(update() == "at left right");
}

TEST_CASE_METHOD(Rig, "A paused state can be left from outside") {
    const Ref outer = state("Outer");
    const Ref frozen = state(outer, "Frozen").paused_while<&Rig::ready>();
    const Ref dead = state("Dead");
    const auto own = frozen.to(dead).manual();
    outer.to(dead).on(Key::a);
    builder.any().to(dead).on(Key::b);
    ready = true;
    start();
    CHECK(trigger(own) == "refused");
    SECTION("by a transition around it") { CHECK(send(Key::a) == "-Frozen -Outer +Dead"); }
    SECTION("by an outer any()") { CHECK(send(Key::b) == "-Frozen -Outer +Dead"); }
    SECTION("by go_to") { CHECK(go_to(dead) == "-Frozen -Outer +Dead"); }
    SECTION("by stop") { CHECK(stop() == "-Frozen -Outer"); }
}

TEST_CASE_METHOD(Rig, "A pause's guard is read once in an update, before time advances") {
    std::vector<double> times;
    const Ref only = state("Only").on_stay(say("stay")).paused_while([&](const Control& control) {
        times.push_back(control.time_in_state());
        return control.time_in_state() >= 0.5;
    });
    only.to(only).when(&Rig::ready);
    start();
    CHECK(update() == "stay");
    CHECK(update() == "stay");
    CHECK(update().empty());
    CHECK(times == std::vector{0.0, 0.25, 0.5});
}

TEST_CASE_METHOD(Rig, "One region pauses another, which hears what the first raises as it lets go") {
    const Ref app = parallel("App");
    const Ref menu = app.state("Menu");
    const Ref closed = menu.state("Closed");
    const Ref open = menu.state("Open");
    const Ref game = app.state("Game").paused_while([open](const Control& control) { return control.is_in(open); });
    closed.to(open).on(Key::a).then(raising(Key::b));
    open.to(closed).on(Key::a).then(raising(Key::b));
    game.react().on(Key::b).then(say("heard"));
    start();
    update();
    CHECK(send(Key::a).empty());
    update();
    CHECK(send(Key::a) == "heard");
    CHECK(fsm.time_in(game) == 0.25);
}

TEST_CASE("Each agent of a crowd is paused by its own context") {
    struct Unit {
        bool frozen = false;
    };
    stance::Builder<Unit> builder;
    const auto waiting = builder.state("Waiting").paused_while(&Unit::frozen);
    const auto timer = waiting.to(builder.state("Done")).after(1s);
    stance::Crowd<Unit> crowd{builder.build()};
    std::vector<Unit> units{{false}, {true}};
    for (Unit& unit : units) crowd.add(unit);
    crowd.update(units, 5s);
    CHECK(crowd.is_in(0, "Done"));
    CHECK(crowd.time_left(1, timer) == 1);
    units[1].frozen = false;
    crowd.update(units, 0.75);
    CHECK(crowd.progress(1, timer) == 0.75);
}

TEST_CASE_METHOD(Rig, "A pause keeps its state's time through centuries, in which the clock is wound back") {
    const Ref frozen = state("Frozen").paused_while(&Rig::ready);
    start();
    update(0.25);
    ready = true;
    stance::Crowd<Rig> crowd{fsm.chart()};
    crowd.adopt(fsm);
    for (int frame = 0; frame < 4; ++frame) {
        update(1e30);
        crowd.update({static_cast<Rig*>(this), 1}, 1e30);
        CHECK(fsm.time_in(frozen) == 0.25);
        CHECK(crowd.time_in(0, frozen) == 0.25);
    }
}

TEST_CASE_METHOD(Either, "A guard that sends is asked once, and its event is served in the same update") {
    const auto asking = [this](const char* name, bool Rig::*answer) {
        return [this, name, answer] {
            note(name);
            in_crowd ? crowd.send(agents(), 0, Key::a) : fsm.send(*this, Key::a);
            return answer != nullptr && this->*answer;
        };
    };
    const Ref all = builder.parallel("All");
    const Ref walk = all.state("Legs").state("Walk");
    const Ref aim = all.state("Arms").state("Aim").on_stay(say("stay"));
    walk.to(walk).when(asking("first", nullptr));
    walk.to(walk).when(asking("second", &Rig::ready)).when(asking("third", &Rig::ready)).then(say("step"));
    aim.to(aim).when(asking("fourth", nullptr));
    builder.any().react().on(Key::a).then(say("!"));
    start();
    CHECK(update() == "first second fourth stay ! ! !");
    ready = true;
    CHECK(update() == "first second third fourth step ! ! ! ! stay");
}

TEST_CASE_METHOD(Either, "What a pause's guard sends is served in the same update, though it holds") {
    builder.state("Frozen").paused_while([this] {
        if (count++ == 0) in_crowd ? crowd.send(agents(), 0, Key::a) : fsm.send(*this, Key::a);
        return true;
    });
    builder.any().react().on(Key::a).then(say("heard"));
    start();
    CHECK(update() == "heard");
    CHECK(count == 2);  // for the update, and then for the event
}
