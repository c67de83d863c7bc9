#include <limits>

#include "machine/rig.hpp"

namespace {

constexpr double day = 24 * 60 * 60;

/// How many updates it takes until something is logged.
template <class Seconds>
int frames_until_change(Rig& rig, Seconds dt) {
    int frames = 0;
    for (; rig.log.empty() && frames < 100'000; ++frames) rig.fsm.update(rig, dt);
    rig.take();
    return frames;
}

}  // namespace

TEST_CASE_METHOD(Rig, "after(3s) fires on the exact frame at every common rate, and still after a month") {
    const Ref idle = state("Idle");
    const Ref waiting = state("Waiting");
    waiting.to(idle).after(3s);
    start();
    for (const double age : {0.0, 30 * day}) {
        update(age);
        for (const int rate : {30, 50, 60, 90, 120, 144, 240}) {
            INFO(rate << " Hz, after " << age << " s");
            go_to(waiting);
            CHECK(frames_until_change(*this, 1.0F / static_cast<float>(rate)) == 3 * rate);
            go_to(waiting);
            CHECK(frames_until_change(*this, 1.0 / rate) == 3 * rate);
        }
    }
}

TEST_CASE_METHOD(Rig, "Delays and frames may be durations or seconds") {
    const Ref a = state("A");
    const Ref b = state("B");
    a.to(b).after(0.1F);
    b.to(a).after(std::chrono::minutes{1});
    start();
    CHECK(frames_until_change(*this, 10ms) == 10);
    CHECK(frames_until_change(*this, 2) == 30);
}

TEST_CASE_METHOD(Rig,
                 "A parent's timer runs on through its children's steps, and a new state's starts at the deadline") {
    const Ref outer = state("Outer");
    const Ref inner = state(outer, "Inner");
    inner.to(inner).after(1s);
    outer.to(state("Out")).after(2s);
    start();
    CHECK(update(1.5) == "-Inner +Inner");
    CHECK(fsm.time_in(outer) == 1.5);
    CHECK(fsm.time_in(inner) == 0.5);
    CHECK(update(0.5) == "-Inner +Inner -Inner -Outer +Out");
    CHECK(fsm.time_in(outer) == 0);
}

TEST_CASE_METHOD(Rig, "Of one state's timers that are due, the earliest deadline goes first") {
    const Ref a = state("A");
    a.to(state("Guarded")).when(&Rig::ready);
    a.to(state("Late")).after(3s);
    const stance::TransitionId early = a.to(state("Early")).after(1s);
    a.to(state("Tied")).after(1s);
    start();
    SECTION("then the first declared") { CHECK(update(5) == "-A +Early"); }
    SECTION("if it is enabled") {
        fsm.set_enabled(early, false);
        CHECK(update(5) == "-A +Tied");
    }
    SECTION("unless a transition declared before them holds") {
        ready = true;
        CHECK(update(5) == "-A +Guarded");
    }
}

TEST_CASE_METHOD(Rig, "With on(), a delay is a minimum stay, and an earlier event is dropped") {
    const Ref a = state("A");
    a.to(state("B")).on(Key::a).after(1s);
    start();
    CHECK(send(Key::a) == "dropped");
    CHECK(update(1).empty());
    CHECK(send(Key::a) == "-A +B");
}

TEST_CASE_METHOD(Rig, "A computed delay runs once for each entry, after enter") {
    const Ref a = state("A");
    a.to(a).after([](Rig& rig) {
        rig.note("delay");
        return std::chrono::seconds{++rig.count};
    });
    CHECK(start() == "+A delay");
    CHECK(frames_until_change(*this, 0.5) == 2);
    CHECK(frames_until_change(*this, 0.5) == 4);
    CHECK(count == 3);
}

TEST_CASE_METHOD(Rig, "A computed delay that is negative or NaN is 0, and an infinite one never ends") {
    using Limits = std::numeric_limits<double>;
    double delay = -1;
    const Ref a = state("A");
    a.to(a).after([&delay] { return delay; });
    start();
    delay = Limits::quiet_NaN();
    CHECK(update(0) == "-A +A");
    delay = Limits::infinity();
    CHECK(update(0) == "-A +A");
    CHECK(update((Limits::max)()).empty());
}

TEST_CASE_METHOD(Rig, "every() does not drift, even when the frame does not divide its period") {
    state("A").every(100ms, [](Rig& rig) { ++rig.count; });
    start();
    for (int frame = 0; frame < 144 * 600; ++frame) fsm.update(*this, 1.0 / 144);
    CHECK(count == 6'000);
}

TEST_CASE_METHOD(Rig,
                 "every() runs before the stays, restarts on entry, and past max_steps runs once at the frame's end") {
    builder.max_steps(3);
    const Ref a = state("A").on_stay(say("stay")).every(1s, say("one")).every(2s, say("two"));
    start();
    CHECK(update(2.5) == "one one two stay");
    go_to(a);
    CHECK(update(0.5) == "stay");
    CHECK(update(100) == "one one two one one two stay");
    CHECK(update(0.25) == "stay");
    CHECK(update(0.25) == "one stay");
}

TEST_CASE_METHOD(Rig, "A dt of 0 still polls and stays, and a dt of a year takes one polled step") {
    const Ref a = state("A").on_stay(say("stay"));
    const Ref b = state("B");
    a.to(b).when(&Rig::ready);
    b.to(a).after(1s);
    start();
    CHECK(update(0) == "stay");
    CHECK(update(-0.0) == "stay");
    ready = true;
    CHECK(update(0) == "-A +B");
    CHECK(update(365 * day) == "-B +A -A +B");
}

TEST_CASE_METHOD(Rig, "Timers stay exact after more time than the clock can count") {
    const Ref outer = state("Outer").every(1s, [](Rig& rig) { ++rig.count; });
    const Ref idle = state(outer, "Idle");
    const Ref waiting = state(outer, "Waiting");
    waiting.to(idle).after(3s);
    start();
    for (int age = 0; age < 30; ++age) {
        update(50 * 365 * day);
        go_to(waiting);
        count = 0;
        CHECK(frames_until_change(*this, 1.0 / 60) == 180);
        CHECK(count == 3);
    }
}

TEST_CASE_METHOD(Rig, "Control gives the frame's dt, and the time in the callback's own state") {
    const auto show = [](Rig& rig, Control& control) {
        rig.note(std::to_string(static_cast<int>(control.dt())) + '/' +
                 std::to_string(static_cast<int>(control.time_in_state())));
    };
    const Ref outer = builder.state("Outer").on_stay(show);
    const Ref a = outer.state("A").on_exit(show);
    const Ref b = outer.state("B").on_enter(show).on_stay(show);
    a.to(b).after(3s).then(show);
    b.react().on(Key::a).then(show);
    start();
    CHECK(update(1) == "1/1");
    CHECK(update(2) == "2/3 2/3 2/0 2/3");
    CHECK(update(4) == "4/7 4/4");
    CHECK(send(Key::a) == "0/4");
}
