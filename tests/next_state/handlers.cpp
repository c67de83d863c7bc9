#include "next_state/stage.hpp"

TEST_CASE("Every active state handles an event, in document order, and then a transition takes it") {
    Stage stage;
    auto body = stage.builder.parallel("Body");
    auto legs = body.state("Legs"), arms = body.state("Arms");
    auto stand = legs.state("Stand"), fall = Stage::state(legs, "Fall");
    arms.on_event<Hit>(Stage::say("arms"));
    stand.on_event<Hit>(Stage::say("stand")).on_event<Hit>(Stage::say("again"));
    fall.on_event<Hit>(Stage::say("fall"));
    body.on_event<Hit>([](Hero& hero, const Hit& hit) { hero.note("body"), hero.health -= hit.damage; });
    stand.to(fall).on<Hit>().when([](const Hero& hero) { return hero.health < 5; });
    stage.start();
    CHECK(stage.send(Hit{3}) == "body stand again arms");
    CHECK(stage.send(Hit{3}) == "body stand again arms +Fall");
    CHECK(stage.send(Hit{3}) == "body fall arms");
}

TEST_CASE("A handler runs before a transition that needs nothing else asked") {
    Stage stage;
    auto a = stage.builder.state("A");
    a.on_event<Hit>(Stage::say("hit")).to(stage.state("B")).on<Hit>();
    stage.start();
    CHECK(stage.send(Hit{}) == "hit +B");
    CHECK(stage.send(Hit{}) == "dropped");
}

TEST_CASE("Handlers of an enum and of its values run in the order added") {
    Stage stage;
    stage.state("A").on_event(Key::jump, Stage::say("jump")).on_event<Key>([](Hero& hero, Key key) {
        hero.note(key == Key::jump ? "up" : "down");
    });
    stage.state("B").on_event(Key::jump, Stage::say("jump"));
    stage.start();
    CHECK(stage.send(Key::jump) == "jump up");
    CHECK(stage.send(Key::duck) == "down");
    stage.go_to("B");
    CHECK(stage.send(Key::duck) == "dropped");
    CHECK(stage.crowd.send(stage.many, 1, Key::jump));
}

TEST_CASE("A paused state and a finished machine handle nothing") {
    Stage stage;
    auto outer = stage.state("Outer").on_event<Hit>(Stage::say("outer"));
    auto inner = outer.state("Inner").paused_while(&Hero::frozen).on_event<Hit>(Stage::say("inner"));
    inner.state("Leaf").on_event<Hit>(Stage::say("leaf")).on_event<Killed>(Stage::say("killed"));
    stage.builder.final_state("End").on_event<Hit>(Stage::say("end"));
    stage.start();
    CHECK(stage.send(Hit{}) == "outer inner leaf");
    stage.for_all([](Hero& hero) { hero.frozen = true; });
    CHECK(stage.send(Hit{}) == "outer");
    CHECK(stage.send(Killed{}) == "dropped");
    stage.go_to("End");
    CHECK(stage.send(Hit{}) == "dropped");
}

TEST_CASE("The state that a handler returns gives way to a transition on the same event") {
    Stage stage;
    auto idle = stage.state("Idle"), flinch = stage.state("Flinch");
    idle.on_event<Hit>([=] { return flinch; });
    idle.to(stage.state("Down")).on<Hit>().when([](const Hit& hit) { return hit.damage > 5; });
    stage.start();
    CHECK(stage.send(Hit{1}) == "-Idle +Flinch");
    stage.go_to("Idle");
    CHECK(stage.send(Hit{9}) == "-Idle +Down");
}

TEST_CASE("immediately() is checked after a handler") {
    Stage stage;
    auto alive = stage.state("Alive").on_event<Hit>([](Hero& hero, const Hit& hit) { hero.health -= hit.damage; });
    alive.to(stage.state("Dead")).immediately().when([](const Hero& hero) { return hero.health <= 0; });
    stage.start();
    CHECK(stage.send(Hit{10}) == "-Alive +Dead");
}

TEST_CASE("An event that was only handled is still kept, and is not handled again when it is taken") {
    Stage stage;
    auto air = stage.state("Air").on_event(Key::jump, Stage::say("pressed"));
    auto ground = stage.state("Ground").on_event(Key::jump, Stage::say("pressed"));
    air.to(ground).after(0.25);
    ground.to(stage.state("Jump")).on(Key::jump).within(1);
    stage.start();
    CHECK(stage.send(Key::jump) == "pressed");
    CHECK(stage.update() == "-Air +Ground -Ground +Jump");
}

TEST_CASE("A handler that raises its own event without end is reported") {
    Stage stage;
    stage.state("A").on_event<Hit>([](Control& control) { control.raise(Hit{}); });
    stage.start();
    CHECK(mentions(error_of([&] { stage.send(Hit{}); }), "1000"));
}
