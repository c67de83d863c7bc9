#include "next_state/stage.hpp"

namespace {

/// Alive has Attack, Idle and Stagger. `Killed` ends it, and a `Hit` staggers.
struct Fighter : Stage {
    Fighter() {
        alive.any().to(dead).on<Killed>();
        alive.any().to(stagger).on<Hit>();
    }

    Ref alive = builder.state("Alive");
    Ref attack = state(alive, "Attack"), idle = state(alive, "Idle"), stagger = state(alive, "Stagger");
    Ref dead = traced(builder.final_state("Dead"), "Dead");
};

/// Body has the regions Legs (Stand, Run) and Arms (Rest, Aim). Down is beside it.
struct Soldier : Stage {
    Ref body = builder.parallel("Body");
    Ref legs = body.state("Legs"), arms = body.state("Arms");
    Ref stand = state(legs, "Stand"), run = state(legs, "Run"), rest = state(arms, "Rest"), aim = state(arms, "Aim");
    Ref down = state("Down");
};

}  // namespace

TEST_CASE("A go_to is dropped once an earlier request has left its state, however it was asked for") {
    Fighter stage;
    stage.attack.on_stay([](Control& control) { control.raise(Killed{}); });
    SECTION("through a Control") {
        stage.attack.on_stay([](Control& control) { control.go_to("Idle"); });
    }
    SECTION("as a result") {
        stage.attack.on_stay([] { return "Idle"; });
    }
    SECTION("on the machine") {
        stage.attack.on_stay([](Hero& hero) { hero.order(hero, "Idle"); });
    }
    stage.start();
    CHECK(stage.update() == "-Attack +Dead");
    CHECK(stage.go_to("Idle") == "-Dead +Idle");  // one from outside is never stale
}

TEST_CASE("A go_to is dropped if its state was left and entered again") {
    Fighter stage;
    stage.attack.to(stage.attack).on(Key::jump);
    stage.attack.on_stay([](Control& control) { return control.raise(Key::jump), "Idle"; });
    stage.start();
    CHECK(stage.update() == "-Attack +Attack");
}

TEST_CASE("A go_to is dropped if an immediately() has left its state") {
    Fighter stage;
    stage.alive.to(stage.dead).immediately().when([](const Hero& hero) { return hero.health == 0; });
    stage.attack.on_stay([](Hero& hero) { return hero.health = 0, "Idle"; });
    stage.start();
    CHECK(stage.update() == "-Attack +Dead");
}

TEST_CASE("A go_to runs if earlier requests have left its own state alone") {
    Fighter stage;
    stage.alive.on_stay([](Control& control) { return control.raise(Hit{}), "Idle"; });
    stage.start();
    CHECK(stage.update() == "-Attack +Stagger -Stagger +Idle");
}

TEST_CASE("A transition's action asks from the state that its step enters") {
    Fighter stage;
    stage.attack.to(stage.stagger).on(Key::jump).then([] { return "Idle"; });
    stage.idle.to(stage.stagger).on(Key::jump).then([](Control& control) { return control.raise(Killed{}), "Idle"; });
    stage.start();
    CHECK(stage.send(Key::jump) == "-Attack +Stagger -Stagger +Idle");
    CHECK(stage.send(Key::jump) == "-Idle +Stagger -Stagger +Dead");
}

TEST_CASE("A reaction of the root asks from the top-level state") {
    Fighter stage;
    stage.builder.any().react().on(Key::jump).then([](Control& control) { return control.raise(Killed{}), "Idle"; });
    stage.start();
    CHECK(stage.send(Key::jump) == "-Attack +Dead");
}

TEST_CASE("A callback's last go_to wins, and nothing is passed through") {
    Fighter stage;
    SECTION("through a Control") {
        stage.attack.on_stay([](Control& control) { return control.go_to("Idle"), control.go_to("Dead"), "Stagger"; });
    }
    SECTION("on the machine") {
        stage.attack.on_stay([](Hero& hero) { hero.order(hero, "Idle"), hero.order(hero, "Stagger"); });
    }
    stage.start();
    CHECK(stage.update() == "-Attack +Stagger");
}

TEST_CASE("Of two callbacks of one state, the first to ask wins") {
    Fighter stage;
    stage.attack.on_stay([] { return "Idle"; }).on_stay([] { return "Stagger"; });
    stage.start();
    CHECK(stage.update() == "-Attack +Idle");
}

TEST_CASE("A callback's go_tos for different regions all run") {
    Soldier stage;
    const auto charge = [](Control& control) {
        for (const char* path : {"Down", "Rest", "Run", "Aim"}) control.go_to(path);
    };
    stage.stand.on_stay(charge);
    stage.down.on_stay(charge);
    stage.start();
    CHECK(stage.update() == "-Stand +Run -Rest +Aim");
    stage.go_to("Down");
    CHECK(stage.update() == "-Down +Run +Rest -Rest +Aim");
}

TEST_CASE("A go_to for another region is dropped with the first, or once the parallel state is left") {
    Soldier stage;
    stage.body.to(stage.down).on<Killed>();
    stage.stand.to(stage.run).on<Hit>();
    stage.stand.on_event(Key::jump,
                         [](Control& control) { return control.go_to("Run"), control.raise(Killed{}), "Aim"; });
    stage.stand.on_event(Key::duck,
                         [](Control& control) { return control.raise(Hit{}), control.go_to("Stand"), "Aim"; });
    stage.start();
    CHECK(stage.send(Key::jump) == "-Stand +Run -Rest -Run +Down");
    stage.go_to("Body");
    CHECK(stage.send(Key::duck) == "-Stand +Run");
}

TEST_CASE("Enters that return each other, and a flood of go_tos, are reported as runaways") {
    stance::Builder<int> b;
    auto both = b.state("Both");
    both.state("Idle");
    both.state("Ping").on_enter([] { return "Pong"; });
    both.state("Pong").on_enter([] { return "Ping"; });
    both.on_event<Hit>([](Control& control) { return control.raise(Hit{}), control.raise(Hit{}), "Idle"; });
    stance::FSM<int> fsm{b.build()};
    fsm.start(0);
    CHECK(mentions(error_of([&] { fsm.go_to(0, "Ping"); }), "repeated for more than 1000"));
    CHECK(mentions(error_of([&] { fsm.send(0, Hit{}); }), "multiplied its requests"));
}
