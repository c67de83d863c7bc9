#include <limits>
#include <string>
#include <vector>

#include <stance/debug.hpp>

#include "either.hpp"
#include "support/allocations.hpp"
#include "support/errors.hpp"

namespace {

auto setting(stance::TimerId timer, double delay) {
    return [timer, delay](Control& control) { control.set_timer(timer, delay); };
}

/// A fight with two abilities. It is paused while `count` is not 0, and its flame also needs `ready`.
struct Boss : Either {
    Boss() {
        fight.paused_while([](const Rig& rig) { return rig.count != 0; });
    }

    Ref fight = state("Fight");
    Ref rest = state("Rest");
    stance::TimerId spike = fight.timer("Spike");
    stance::TimerId flame = fight.timer("Flame");
    stance::TransitionId on_spike = fight.react().on(spike).then(say("spike"));
    stance::TransitionId on_flame = fight.react().on(flame).when(&Rig::ready).then(say("flame"));
};

}  // namespace

TEST_CASE_METHOD(Boss, "A named timer runs only from when it is set, and fires once") {
    start();
    CHECK(update(10).empty());
    CHECK(time_left(spike) == 0);
    set_timer(spike, 2);
    CHECK(update(0.5).empty());
    CHECK(time_left(spike) == 1.5);
    SECTION("at its deadline") {
        CHECK(update(1.25).empty());
        CHECK(update() == "spike");
    }
    SECTION("or at a new one") {
        set_timer(spike, 3);
        CHECK(update(2.75).empty());
        CHECK(update() == "spike");
    }
    SECTION("or in the next update, if its delay is negative or NaN") {
        set_timer(spike, GENERATE(-1.0, std::numeric_limits<double>::quiet_NaN()));
        CHECK(update() == "spike");
    }
    SECTION("unless it is cancelled") { cancel_timer(spike); }
    CHECK(time_left(spike) == 0);
    CHECK(update(10).empty());
}

TEST_CASE_METHOD(Boss, "A named timer that has run out holds until a transition takes it") {
    start();
    set_timer(flame, 1);
    CHECK(play(5, 4).empty());
    CHECK(time_left(flame) == 0);
    ready = true;
    SECTION("once") { CHECK(play(5, 4) == "flame"); }
    SECTION("or it is cancelled") {
        cancel_timer(flame);
        CHECK(play(5, 4).empty());
    }
    SECTION("or it is set") {
        set_timer(flame, 1);
        CHECK(update(0.75).empty());
        CHECK(update() == "flame");
    }
}

TEST_CASE_METHOD(Either, "One ability repeats, puts off a second exactly and cancels a third, at any frame rate") {
    const Ref fight = builder.state("Fight");
    const stance::TimerId spike = fight.timer("Spike");
    const stance::TimerId flame = fight.timer("Flame");
    const stance::TimerId walk = fight.timer("Walk");
    fight.on_enter(setting(spike, 5)).on_enter(setting(flame, 8)).on_enter(setting(walk, 6));
    fight.react().on(spike).then([=](Control& control) {
        control.set_timer(spike, 5s);
        control.set_timer(flame, control.time_left(flame) + 3);
        control.cancel_timer(walk);
    });
    fight.react().on(flame).then([](Rig& rig, Control& control) { rig.note(std::to_string(control.time_in_state())); });
    fight.react().on(walk).then(say("walk"));
    start();
    CHECK(play(16, GENERATE(60.0, 0.0625)) == "14.000000");
    CHECK(time_left(spike) == 4);
    CHECK(time_left(flame) == 2);
}

TEST_CASE_METHOD(Boss, "A named timer pauses with its state, and one of the builder's does not") {
    const stance::TimerId enrage = builder.timer("Enrage");
    start();
    set_timer(spike, 1);
    set_timer(enrage, 20);
    update();
    count = 1;
    CHECK(update(10).empty());
    CHECK(time_left(spike) == 0.75);
    CHECK(time_left(enrage) == 9.75);
    count = 0;
    CHECK(update(0.5).empty());
    CHECK(update() == "spike");
}

TEST_CASE_METHOD(Boss, "A named timer ends when its state exits, and one of the builder's outlives every state") {
    const stance::TimerId enrage = builder.timer("Enrage");
    fight.react().on(enrage).then(say("enrage"));
    start();
    set_timer(spike, 1);
    set_timer(enrage, 2);
    go_to(rest);
    CHECK(time_left(spike) == 0);
    CHECK(time_left(enrage) == 2);
    SECTION("and fires on time") {
        go_to(fight);
        CHECK(update(1.75).empty());
        CHECK(update() == "enrage");
    }
    SECTION("and waits for a state that listens") {
        CHECK(update(5).empty());
        const std::string entry = go_to(fight);
        CHECK(support::mentions(entry + ' ' + update(), "enrage"));
        CHECK(update(5).empty());
    }
}

TEST_CASE_METHOD(Boss, "A copy has named timers of its own") {
    start();
    set_timer(spike, 1);
    update();
    const stance::FSM<Rig> fsm_copy = fsm;
    const stance::Crowd<Rig> crowd_copy = crowd;
    CHECK(update(5) == "spike");
    fsm = fsm_copy;
    crowd = crowd_copy;
    CHECK(time_left(spike) == 0.75);
    CHECK(update(0.5).empty());
    CHECK(update() == "spike");
}

TEST_CASE_METHOD(Boss, "Named timers are saved by name, so a patch may reorder them and add more") {
    start();
    set_timer(spike, 3);
    set_timer(flame, 0.5);
    update(1);  // the flame has run out, and its guard holds it back

    Either patched{in_crowd};
    const Ref new_fight = patched.state("Fight");
    patched.state("Rest");
    std::vector<stance::TimerId> timers;
    for (const char* name : {"Frost", "Flame", "Spike"}) {
        timers.push_back(new_fight.timer(name));
        new_fight.react().on(timers.back()).then(say(name));
    }
    patched.start();
    REQUIRE(patched.load(save()));
    CHECK(patched.time_left(timers[0]) == 0);
    CHECK(patched.time_left(timers[2]) == 2);
    CHECK(patched.update(1.75) == "Flame");
    CHECK(patched.update() == "Spike");
    CHECK(patched.update(10).empty());
}

TEST_CASE_METHOD(Boss, "explain tells a named timer that is not set from one that is running or has run out") {
    using Obstacle = stance::Explanation::Obstacle;
    const auto flame_now = [this] {
        return *(in_crowd ? explain(crowd, agents(), 0) : explain(fsm, *this)).find(on_flame);
    };
    start();
    CHECK((flame_now().obstacle == Obstacle::needs_timer));
    CHECK(flame_now().reason == "needs the timer 'Flame' to be set");
    set_timer(flame, 1);
    update();
    CHECK((flame_now().obstacle == Obstacle::waiting));
    CHECK(flame_now().seconds_left == 0.75);
    CHECK(support::mentions(flame_now().reason, "for the timer 'Flame'"));
    update(1);
    CHECK((flame_now().obstacle == Obstacle::guard_false));
    ready = true;
    CHECK((flame_now().obstacle == Obstacle::nothing));
}

TEST_CASE_METHOD(Rig, "Both kinds of diagram show a named timer on its state, and on what waits for it") {
    const Ref fight = state("Fight");
    fight.timer("Flame");
    fight.to(state("Rest")).on(fight.timer("Spike"));
    build();
    for (const std::string& text : {stance::to_dot(fsm), stance::to_mermaid(fsm)}) {
        INFO(text);
        CHECK(support::mentions(text, "timer Flame, Spike"));
        CHECK(support::mentions(text, "timer Spike"));
    }
}

TEST_CASE_METHOD(Rig, "A mistake with a named timer fails build()") {
    const Ref fight = state("Fight");
    const Ref rest = state("Rest");
    const stance::TimerId spike = fight.timer("Spike");
    rest.timer("Spike");  // another state may use the name
    REQUIRE(builder.problems().empty());
    std::string words;
    SECTION("a name that its state has already") {
        fight.timer("Spike");
        words = R"("Fight" has two timers named 'Spike')";
    }
    SECTION("an empty name") {
        fight.timer("");
        words = R"("Fight" has a timer with an empty name)";
    }
    SECTION("a source that is never active with the timer's state") {
        rest.to(fight).on(spike);
        words = R"("Rest" -> "Fight" can never fire, because its timer ends before its source is entered)";
    }
    SECTION("a timer of another builder") {
        fight.to(rest).on(stance::Builder<Rig>{}.timer("Spike"));
        words = "waits for a timer that is null or from another builder";
    }
    const std::string error = support::error_of([this] { build(); });
    INFO(error);
    CHECK(support::mentions(error, words));
}

TEST_CASE_METHOD(
    Boss, "It is misuse to set a timer that is null or whose state is not active, or to trigger its transition") {
    using support::error_of;
    using support::mentions;
    const char* const inactive = R"('Spike', a timer of "Fight", which is not active)";
    rest.react().on(Key::a).then(setting(spike, 1));
    start();
    CHECK(mentions(error_of([this] { set_timer({}, 1); }), "null"));
    CHECK(mentions(
        error_of([this] { return in_crowd ? crowd.trigger(agents(), 0, on_spike) : fsm.trigger(*this, on_spike); }),
        "a timer"));
    CHECK(go_to(rest) == "-Fight +Rest");
    CHECK(mentions(error_of([this] { set_timer(spike, 1); }), inactive));
    CHECK(mentions(error_of([this] { send(Key::a); }), inactive));
    cancel_timer(spike);  // which is no misuse
    go_to(fight);
    CHECK(update(10).empty());
}

TEST_CASE_METHOD(Either, "Named timers allocate nothing") {
    const Ref fight = builder.state("Fight");
    const stance::TimerId spike = fight.timer("Spike");
    fight.react().on(spike).then(setting(spike, 2));
    start();
    double left = 0;
    CHECK(support::allocations_in([&] {
              set_timer(spike, 5);
              cancel_timer(spike);
              set_timer(spike, 1);
              play(10, 4);
              left = time_left(spike);
          }) == 0);
    CHECK(left == 1);
}

TEST_CASE_METHOD(Rig, "lint finds a transition that another always beats to a named timer") {
    const Ref fight = state("Fight");
    const Ref rest = state("Rest");
    const stance::TimerId spike = fight.timer("Spike");
    fight.react().on(spike).then(say("spike"));
    fight.to(rest).on(fight.timer("Flame"));
    fight.to(rest).after(9s);
    const stance::TransitionId beaten = fight.to(rest).on(spike);
    const auto warnings = stance::lint(builder.build());
    REQUIRE(warnings.size() == 1);
    CHECK(warnings[0].transition == beaten);
}

TEST_CASE("A callback can set another agent's timer, once the crowd's pass is over") {
    stance::Crowd<int> crowd;
    stance::Builder<int> b;
    auto waiting = b.state("Waiting");
    const stance::TimerId fuse = b.timer("Fuse");
    waiting.react().on(Key::a).then([&] {
        crowd.set_timer(1, fuse, 1s);
        CHECK(crowd.time_left(1, fuse) == 0);
    });
    waiting.react().on(fuse).then([](int& bangs) { ++bangs; });
    crowd = stance::Crowd<int>{b.build()};
    std::vector<int> bangs(2);
    for (int& each : bangs) crowd.add(each);
    crowd.send(bangs, 0, Key::a);
    CHECK(crowd.time_left(1, fuse) == 1);
    crowd.update(bangs, 2s);
    CHECK(bangs == std::vector{0, 1});
}

TEST_CASE_METHOD(Rig, "after(0) does not cost on(timer) its turn in a state that starts at the frame's end") {
    const Ref before = state("Before");
    const Ref late = state("Late");
    const stance::TimerId bell = builder.timer("Bell");
    before.to(late).after(1s).carry_over(false);
    late.react()
        .on(bell)
        .after(0s)
        .when([](const Control& control) { return control.time_in_state() == 0; })
        .then(say("bell"));
    late.on_enter([bell](Control& control) { control.set_timer(bell, 0.5); });
    const stance::TimerId gong = builder.timer("Gong");
    builder.any().react().on(gong).then(say("gong"));
    start();
    fsm.set_timer(gong, 2s);
    CHECK(update(3) == "-Before +Late bell gong");
}
