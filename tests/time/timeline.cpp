// What timers do inside a frame, and that the length of the frame does not change it.
#include <chrono>
#include <ratio>
#include <string>

#include "either.hpp"

namespace {

auto add_to_count(int amount) {
    return [amount](Rig& rig) { rig.count += amount; };
}

/// An action that logs "leave" and asks for `target`.
auto leave_for(stance::StateId target) {
    return [target](Rig& rig, Control& control) {
        rig.note("leave");
        control.go_to(target);
    };
}

double count_as_seconds(const Rig& rig) { return rig.count; }

/// The frame on which a timer fires, or -1 if the two kinds of machine differ.
int frame_of_firing(stance::Seconds delay, stance::Seconds dt) {
    int frames[2] = {0, 0};
    for (const bool in_crowd : {false, true}) {
        Either rig{in_crowd};
        const Rig::Ref wait = rig.state("Wait");
        wait.to(rig.state("Done")).after(delay);
        rig.start();
        int& frame = frames[in_crowd ? 1 : 0];
        for (; rig.is_in(wait) && frame < 100'000; ++frame) rig.update(dt);
    }
    return frames[0] == frames[1] ? frames[0] : -1;
}

}  // namespace

TEST_CASE_METHOD(Either, "A minute has 100 shots and 50 burns, however it is cut into frames") {
    constexpr int shot = 1000;
    constexpr int burn = 1;
    const Ref both = builder.parallel("Both");
    const Ref gun = both.state("Gun");
    const Ref aim = gun.state("Aim");
    const Ref recoil = gun.state("Recoil");
    aim.to(recoil).after(230ms).then(add_to_count(shot));
    recoil.to(aim).after(370ms);
    const Ref skin = both.state("Skin");
    const Ref burning = skin.state("Burning").every(500ms, add_to_count(burn));
    const Ref healing = skin.state("Healing");
    burning.to(healing).after(2900ms);
    healing.to(burning).after(3100ms);
    start();
    for (const double rate : {144.0, 60.0, 24.0, 7.5, 0.25}) {
        CAPTURE(in_crowd, rate);
        count = 0;
        play(60, rate);
        CHECK(count == 100 * shot + 50 * burn);
    }
}

TEST_CASE_METHOD(Either, "A state that is entered and left inside one frame still runs its at()") {
    const Ref fire = builder.state("Fire").at(5ms, add_to_count(1));
    const Ref cycle = builder.state("Cycle");
    const bool immediate = GENERATE(false, true);
    const auto out = fire.to(cycle).after(20ms);
    const auto back = cycle.to(fire).after(80ms);
    if (immediate) {
        out.immediately();
        back.immediately();
    }
    start();
    play(10, 24);
    CHECK(count == 100);
}

TEST_CASE_METHOD(Either, "An every() that has asked to leave does not run again, and neither does the stay") {
    const Ref chase = state("Chase").on_stay(say("stay"));
    chase.every(1s, leave_for(state("Idle")));
    start();
    CHECK(update(0.5) == "stay");
    CHECK(update(GENERATE(0.5, 3.0)) == "leave -Chase +Idle");
}

TEST_CASE_METHOD(Either, "An immediate timer that repeats stops once its action has asked to leave") {
    const Ref gather = builder.state("Gather");
    gather.to(gather).after(count_as_seconds).immediately().then(leave_for(state("Home")));
    count = 1;
    start();
    CHECK(update(5) == "leave +Home");
}

TEST_CASE_METHOD(Either, "A timer with no guard fires once in a visit, though its step does not leave the source") {
    const Ref fight = builder.state("Fight");
    const Ref calm = fight.state("Calm");
    const Ref rage = state(fight, "Rage");
    rage.to(calm).after(2s);
    bool restarts = true;
    SECTION("as an any()") { fight.any().to(rage).after(10s); }
    SECTION("as a local()") { fight.to(rage).local().after(10s); }
    SECTION("as an any() of the builder") {
        builder.any().to(rage).after(10s);
        restarts = false;
    }
    start();
    CHECK(play(30, 4) == "+Rage -Rage");
    go_to(fight);
    CHECK(update(30) == (restarts ? "+Rage -Rage" : ""));
}

TEST_CASE_METHOD(Either, "A guard that outranks a due timer wins, and one that it outranks does not") {
    const Ref wait = state("Wait");
    const Ref flee = state("Flee");
    const bool guard_first = GENERATE(true, false);
    if (guard_first) wait.to(flee).when(&Rig::ready);
    wait.to(state("Attack")).after(1s);
    if (!guard_first) wait.to(flee).when(&Rig::ready);
    start();
    ready = true;
    CHECK(update(GENERATE(1.0, 3.0)) == (guard_first ? "-Wait +Flee" : "-Wait +Attack"));
}

TEST_CASE_METHOD(Either, "A warning that is entered with carry_over(false) is seen in full after a hitch") {
    const Ref idle = state("Idle");
    const Ref warn = state("Warn");
    idle.to(warn).after(1s).carry_over(false);
    warn.to(state("Blast")).after(1s);
    start();
    CHECK(update(10) == "-Idle +Warn");
    CHECK(time_in(warn) == 0);
    CHECK(update(0.75).empty());
    CHECK(update() == "-Warn +Blast");
}

TEST_CASE_METHOD(Either, "A very long frame plays max_steps moments and its end, and is no error") {
    builder.max_steps(10);
    const Ref only = builder.state("Only");
    SECTION("of a transition") { only.to(only).after(1s).then(add_to_count(1)); }
    SECTION("of an every()") { only.every(1s, add_to_count(1)); }
    start();
    update(1e6);
    CHECK(count == 11);
    update(3);  // what was missed is not made up for
    CHECK(count == 14);
}

TEST_CASE("A delay of n frames fires on frame n, whatever the type of dt") {
    for (const int rate : {10, 25, 30, 60, 144}) {
        CAPTURE(rate);
        CHECK(frame_of_firing(60, 1.0F / static_cast<float>(rate)) == 60 * rate);
        CHECK(frame_of_firing(60, 1.0 / rate) == 60 * rate);
    }
    constexpr std::chrono::duration<int, std::ratio<1, 65536>> fixed_point{2185};
    CHECK(frame_of_firing(3000 * fixed_point, fixed_point) == 3000);
    CHECK(frame_of_firing(3600 * 16667us, 16667us) == 3600);
}

TEST_CASE_METHOD(Either, "A computed at() takes its delay at each entry, and runs in order among fixed ones") {
    const Ref swing = state("Swing").at(count_as_seconds, say("computed")).at(2s, say("fixed"));
    count = 3;
    start();
    count = 1;
    CHECK(update(2.75) == "fixed");
    CHECK(update() == "computed");
    go_to(swing);
    CHECK(update(10) == "computed fixed");
}

TEST_CASE_METHOD(Either, "A computed every() works out each period after its action") {
    builder.state("Chop").every(count_as_seconds, [](Rig& rig, Control& control) {
        rig.note(std::to_string(static_cast<int>(control.time_in_state())));
        ++rig.count;
    });
    count = 1;
    start();
    CHECK(play(16, GENERATE(4.0, 0.0625)) == "1 3 6 10 15");
}

TEST_CASE_METHOD(Either, "A computed period of 0 runs once in each frame") {
    builder.state("Chop").every(count_as_seconds, say("chop"));
    start();
    CHECK(update(10) == "chop");
    CHECK(update(10) == "chop");
}

TEST_CASE_METHOD(Either, "After a patch that reorders their delays, each at() has run exactly once") {
    state("Attack").at(0.2, say("shot")).at(0.5, say("sound"));
    start();
    CHECK(update(0.3) == "shot");
    Either patched{in_crowd};
    patched.state("Attack").at(0.2, say("shot")).at(0.1, say("sound"));
    patched.start();
    REQUIRE(patched.load(save()));
    CHECK(patched.update(1) == "sound");
}

TEST_CASE_METHOD(Either, "A kept press does not age in hitstop, and ages again afterwards") {
    constexpr double frame = 1.0 / 60;
    const Ref alive = state("Alive").paused_while(&Rig::ready);
    const Ref swing = state(alive, "Swing");
    swing.to(state(alive, "Follow")).on(Key::a).within(4 * frame).after(6 * frame);
    start();
    const int pressed_on = GENERATE(1, 2);
    update(pressed_on * frame);
    ready = true;
    CHECK(send(Key::a) == "dropped");
    CHECK(play(1, 60).empty());
    ready = false;
    CHECK(play(1, 60) == (pressed_on == 2 ? "-Swing +Follow" : ""));
}

TEST_CASE_METHOD(Either, "forget drops one kept event, and leaves the others") {
    const Ref menu = builder.state("Menu");
    const Ref game = builder.state("Game");
    game.react().on(Key::a).within(1s).then(say("a"));
    game.react().on(Key::b).within(1s).then(say("b"));
    menu.on_exit([](Rig& rig, Control& control) {
        if (rig.ready) control.forget(Key::a);
    });
    start();
    send(Key::a);
    send(Key::b);
    SECTION("from outside") {
        forget(Key::a);
        CHECK(go_to(game) == "b");
    }
    SECTION("from a callback") {
        ready = true;
        CHECK(go_to(game) == "b");
    }
    SECTION("and does nothing for an event that is never kept") {
        forget(Key::c);
        CHECK(go_to(game) == "a b");
    }
    SECTION("but not a later press") {
        forget(Key::a);
        send(Key::a);
        CHECK(go_to(game) == "b a");
    }
}

TEST_CASE_METHOD(Rig, "An any() that held an event back when it was sent does so while it is kept") {
    const Ref idle = state("Idle");
    builder.any().to(idle).on<Key>().when([](const Key& key) { return key == Key::b; });
    builder.any().to(state("Busy")).on(Key::b).within(1s);
    start();
    CHECK(send(Key::b) == "dropped");
    CHECK(update().empty());
}
