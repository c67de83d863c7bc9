#include <optional>

#include "next_state/stage.hpp"

TEST_CASE("A stay goes to the state that it returns, as an id, a handle, an optional or a name") {
    Stage stage;
    auto a = stage.state("A"), b = stage.state("B"), c = stage.state("C"), d = stage.state("D"), e = stage.state("E");
    a.on_stay([=] { return b.id(); });
    b.on_stay([=] { return c; });
    c.on_stay([=] { return std::optional{d}; });
    d.on_stay([=] { return std::optional{e.id()}; });
    e.on_stay([] { return "A"; });
    stage.start();
    for (const char* step : {"-A +B", "-B +C", "-C +D", "-D +E", "-E +A"}) CHECK(stage.update() == step);
}

TEST_CASE("An action that returns null, its own state or something that is no state stays") {
    Stage stage;
    auto a = stage.state("A");
    a.on_stay([] { return StateId{}; }).on_stay([] { return Stage::Ref{}; }).on_stay([] {
        return std::optional<StateId>{};
    });
    a.on_stay([=] { return a; }).on_stay([] { return "A"; }).on_stay([]() -> const char* { return nullptr; });
    a.on_stay([] { return 1; }).on_stay(Stage::say("stay"));
    stage.start();
    CHECK(stage.update() == "stay");
}

TEST_CASE("An enter that returns a state is a choice") {
    Stage stage;
    auto decide = stage.state("Decide"), fight = stage.state("Fight"), flee = stage.state("Flee");
    decide.on_enter([=](const Hero& hero) { return hero.health > 5 ? fight : flee; });
    CHECK(stage.start() == "+Decide -Decide +Fight");
    stage.for_all([](Hero& hero) { hero.health = 1; });
    CHECK(stage.go_to("Decide") == "-Fight +Decide -Decide +Flee");
}

TEST_CASE("An at, an every, an exit and a then may return a state too") {
    Stage stage;
    auto a = stage.state("A"), b = stage.state("B"), c = stage.state("C"), d = stage.state("D"), e = stage.state("E");
    a.at(0.25, [=] { return b; });
    b.every(0.25, [=] { return c; });
    c.to(d).on(Key::jump).then([=] { return e; });
    e.on_exit([=] { return d; }).to(a).on(Key::jump);
    stage.start();
    CHECK(stage.update() == "-A +B");
    CHECK(stage.update() == "-B +C");
    CHECK(stage.send(Key::jump) == "-C +D -D +E");
    CHECK(stage.send(Key::jump) == "-E +A -A +D");
}

TEST_CASE("Only the agents of a crowd whose stays return a state go there") {
    Stage stage;
    auto well = stage.state("Well"), hurt = stage.state("Hurt");
    well.on_stay([=](const Hero& hero) { return hero.health < 5 ? hurt : well; });
    stage.start();
    for (std::size_t agent = 0; agent < stage.many.size(); agent += 3) stage.many[agent].health = 1;
    stage.crowd.update(stage.many, 0.25);
    for (std::size_t agent = 0; agent < stage.many.size(); ++agent)
        CHECK(stage.crowd.is_in(agent, hurt) == (agent % 3 == 0));
}

TEST_CASE("Returning another chart's state is misuse") {
    Stage stage, other;
    stage.state("A").on_stay([foreign = other.state("A")] { return foreign; });
    stage.start();
    CHECK(mentions(error_of([&] { stage.update(); }), "go_to() was given an id from another chart"));
}

TEST_CASE("go_to takes a path or a name, on a machine, a crowd and a Control") {
    Stage stage;
    auto ground = stage.state("Ground");
    Stage::state(ground, "Idle").on_stay([](Control& control) { control.go_to(std::string{"Air/Idle"}); });
    Stage::state(ground, "Run");
    Stage::state(stage.state("Air"), "Idle");
    stage.start();
    CHECK(stage.update() == "-Idle -Ground +Air +Idle");
    CHECK(stage.go_to("Run") == "-Idle -Air +Ground +Run");
    CHECK(mentions(error_of([&] { stage.fsm.go_to(stage.alone, "Idle"); }), "several states are named"));
    CHECK(mentions(error_of([&] { stage.crowd.go_to(stage.many, 2, "Rnu"); }), "nearest path is \"Ground/Run\""));
}

TEST_CASE("A name that is no state's is reported once, and nothing moves") {
    Stage stage;
    int errors = 0;
    stage.builder.on_error([&](const stance::Error&) { ++errors; });
    stage.state("A").on_stay([](Control& control) { control.go_to("Nowhere"); }).on_stay([] { return "Nor here"; });
    stage.start();
    stage.fsm.update(stage.alone, 1);
    stage.fsm.go_to(stage.alone, "Lost");
    CHECK(errors == 3);
    CHECK(stage.take().empty());
}
