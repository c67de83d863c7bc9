// Runs the recipes of docs/recipes.md, and the traps that can be added to them.
#include <algorithm>
#include <cstdlib>

#include <stance/crowd.hpp>

#include "docs_recipes.cpp"
#include "support/catch.hpp"

namespace {

template <class C>
stance::Chart<C> chart_of(void (*recipe)(Builder<C>&)) {
    Builder<C> b;
    recipe(b);
    return b.build();
}

/// A context and its started machine.
template <class C>
struct Game {
    explicit Game(void (*recipe)(Builder<C>&), C initial = {}) : context{initial}, fsm{chart_of(recipe)} {
        fsm.start(context);
    }

    void wait(std::chrono::milliseconds time) {
        for (; time > 0ms; time -= 10ms) fsm.update(context, 10ms);
    }
    template <class E>
    bool send(E event) {
        return fsm.send(context, event);
    }
    [[nodiscard]] std::string state() const { return fsm.chart().path(fsm.current()); }

    C context;
    stance::FSM<C> fsm;
};

}  // namespace

TEST_CASE("a sentry raises the alarm only after two unbroken seconds") {
    Game game{notice_slowly};
    game.wait(5s);
    game.context.sees_player = true;
    game.wait(1900ms);
    game.context.sees_player = false;
    game.wait(10ms);
    game.context.sees_player = true;
    game.wait(2s);
    CHECK(game.state() == "Watch/Noticing");
    game.wait(10ms);
    CHECK(game.state() == "Alarm");
}

TEST_CASE("coyote time allows one late jump") {
    Game game{coyote_time, Runner{.on_ground = false}};
    game.wait(100ms);
    Game too_late = game;
    too_late.wait(10ms);
    CHECK_FALSE(too_late.send(Cue::jump));

    CHECK(game.send(Cue::jump));
    game.wait(310ms);
    CHECK(game.state() == "Air/Falling");
    CHECK_FALSE(game.send(Cue::jump));
}

TEST_CASE("a cooldown counts from the dash") {
    Game game{dash_with_cooldown};
    CHECK(game.send(Cue::dash));
    game.wait(2990ms);
    CHECK(game.state() == "Idle");
    CHECK_FALSE(game.send(Cue::dash));
    game.wait(10ms);
    CHECK(game.send(Cue::dash));
}

TEST_CASE("a stun ends in the state that it interrupted") {
    Game game{resume_after_stun};
    game.send(Cue::attack);
    CHECK(game.send(Cue::stun));
    game.wait(1s);
    CHECK(game.state() == "Busy/Fight");
}

TEST_CASE("Back retraces the menus, and stops at the first") {
    Game game{menu_stack};
    std::string seen;
    for (const Cue cue : {Cue::open, Cue::open, Cue::back, Cue::back, Cue::back}) {
        game.send(cue);
        seen += game.state() + ' ';
    }
    CHECK(seen == "Options Video Options Title Title ");
}

TEST_CASE("only death cuts a swing short") {
    Game game{+[](Builder<Knight>& b) { committed_swing(b); }};
    game.send(Cue::attack);
    CHECK_FALSE(game.send(Move{4}));
    Game killed = game;
    killed.send(Cue::kill);
    CHECK(killed.state() == "Dead");
    game.wait(600ms);
    CHECK(game.state() == "Free/Idle");
}

TEST_CASE("the last order given during a swing is obeyed after it, once") {
    Game game{+[](Builder<Knight>& b) { defer_moves(committed_swing(b)); }};
    game.send(Cue::attack);
    game.send(Move{4});
    game.send(Move{7});
    CHECK(game.state() == "Swing");
    game.wait(600ms);
    CHECK(game.state() == "Free/March");
    CHECK(game.context.heading == 7);
    game.send(Cue::attack);
    game.wait(600ms);
    CHECK(game.state() == "Free/Idle");
}

TEST_CASE("a random choice keeps to its weights, and repeats after a rollback") {
    const auto attacks_of = [](Game<Ogre> game) {
        std::vector<bool> punches;
        for (int turn = 0; turn < 1000; ++turn) {
            game.fsm.update(game.context, 1s);
            punches.push_back(game.state() == "Punch");
        }
        return punches;
    };
    const Game snapshot{choose_at_random};
    const std::vector<bool> punches = attacks_of(snapshot);
    CHECK(punches == attacks_of(snapshot));
    CHECK(std::abs(std::count(punches.begin(), punches.end(), true) - 700) < 50);
}

TEST_CASE("a utility choice takes the highest score, and keeps to it") {
    CHECK(Game{choose_by_utility, Villager{3, 2, 1}}.state() == "Eat");
    CHECK(Game{choose_by_utility, Villager{2, 1, 3}}.state() == "Play");
    Game game{choose_by_utility, Villager{1, 3, 2}};
    game.context.hunger = 4;
    game.wait(4990ms);
    CHECK(game.state() == "Sleep");
    game.wait(10ms);
    CHECK(game.state() == "Eat");
}

TEST_CASE("two copies of a sub-chart keep their own time and fields") {
    Game game{twin_guns};
    game.wait(4s);
    CHECK(game.context.left_shots == 5);
    CHECK(game.context.right_shots == 3);
}

TEST_CASE("a cutscene plays its lines, and cleans up however it ends") {
    Game game{+[](Builder<Stage>& b) { cutscene(b, {{"Halt", "Halt.", 1}, {"Ask", "Who goes there?", 2}}); }};
    CHECK(game.context.subtitle == "Halt.");
    game.wait(1s);
    CHECK(game.context.subtitle == "Who goes there?");
    Game skipped = game;
    skipped.send(Cue::back);
    game.wait(2s);
    for (const Game<Stage>& ended : {game, skipped}) {
        CHECK(ended.state() == "Game");
        CHECK(ended.context.subtitle.empty());
    }
}

TEST_CASE("a saved cutscene goes on from its line after another has been inserted") {
    Game old{+[](Builder<Stage>& b) { cutscene(b, {{"Halt", "Halt.", 1}, {"Ask", "Who?", 1}, {"Pass", "Pass.", 1}}); }};
    old.wait(1500ms);
    Game patched{+[](Builder<Stage>& b) {
        cutscene(b, {{"Hey", "Hey!", 1}, {"Halt", "Halt.", 1}, {"Ask", "Who?", 1}, {"Pass", "Pass.", 1}});
    }};
    REQUIRE(patched.fsm.load(old.fsm.save()));
    patched.wait(500ms);
    CHECK(patched.context.subtitle == "Pass.");
}

TEST_CASE("a corpse cannot be stunned, unless by the builder's any()") {
    const auto stun_the_corpse = [](Game<Runner> game) {
        game.send(Cue::kill);
        game.wait(2s);
        game.send(Cue::stun);
        return game.state();
    };
    CHECK(stun_the_corpse(Game{stay_dead}) == "Dead/Corpse");
    CHECK(stun_the_corpse(Game{+[](Builder<Runner>& b) {
              stay_dead(b);
              b.any().to(b.state("Revived")).on(Cue::stun);
          }}) == "Revived");
}

TEST_CASE("tripping leaves the arms alone, and so does go_to") {
    Game game{trip_the_legs};
    game.send(Cue::attack);
    game.wait(1s);
    Game forced = game;
    game.send(Cue::trip);
    forced.fsm.go_to(forced.context, game.fsm.chart().at("Body/Legs/Prone"));
    for (const Game<Runner>& tripped : {game, forced}) {
        CHECK(tripped.state() == "Body/Legs/Prone");
        CHECK(tripped.fsm.time_in(game.fsm.chart().at("Body/Arms/Aim")) == 1);
    }
}

TEST_CASE("one handler takes each listed kind of damage") {
    Game game{take_damage};
    game.send(Burn{{10}});
    game.send(Cut{{5}});
    CHECK(game.context.health == 85);
}

TEST_CASE("no more heads bite than there are tokens, even two of one hydra") {
    int tokens = 3;
    std::vector<Hydra> hydras(100, Hydra{&tokens});
    stance::Crowd<Hydra> crowd{chart_of(take_turns)};
    for (Hydra& hydra : hydras) crowd.add(hydra);
    crowd.update(hydras, 10ms);
    CHECK(crowd.count("Heads/Left/Bite") + crowd.count("Heads/Right/Bite") == 3);
    for (int frame = 0; frame < 20; ++frame) {
        crowd.update(hydras, 300ms);
        REQUIRE(tokens >= 0);
    }
    while (!hydras.empty()) crowd.erase(hydras, 0);
    CHECK(tokens == 3);

    tokens = 1;
    Game game{take_turns, Hydra{&tokens}};
    game.wait(10ms);
    CHECK(game.fsm.is_in("Heads/Right/Sway"));
    CHECK(tokens == 0);
}

TEST_CASE("two cutters share one tree, and each stops at five logs") {
    Tree tree;
    std::vector<Cutter> cutters{{1, &tree}, {2, &tree}};
    std::vector<goap::Agent<Cutter>> agents(2, goap::Agent<Cutter>{five_logs()});
    for (const std::size_t at : {0U, 1U}) agents[at].start(cutters[at]);
    int frames_with_both = 0;
    for (int frame = 0; frame < 600; ++frame) {
        for (const std::size_t at : {0U, 1U}) agents[at].update(cutters[at], 100ms);
        if (agents[0].action() && agents[1].action()) ++frames_with_both;
    }
    CHECK(frames_with_both == 0);
    CHECK(cutters[0].logs == 5);
    CHECK(cutters[1].logs == 5);
    CHECK(tree.claimed_by == 0);
}
