#include <algorithm>
#include <functional>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "machine/rig.hpp"
#include "support/errors.hpp"

TEST_CASE_METHOD(Rig, "A long frame runs every at() at its own time, and serves what one queues before the next") {
    const Ref outer = state("Outer").at(1.5, say("outer"));
    const Ref windup = state(outer, "Windup");
    const Ref swing = state(outer, "Swing").at(0.75, say("off")).at(0.25, say("on")).at(0.625, raising(Key::a));
    windup.to(swing).after(1s);
    swing.to(state("Hit")).on(Key::a);
    start();
    CHECK(update(10) == "-Windup +Swing on outer -Swing -Outer +Hit");
}

TEST_CASE("The at()s of thousands of regions run by delay, and then in document order") {
    using Log = std::vector<std::pair<int, int>>;
    stance::Builder<Log> builder;
    const auto all = builder.parallel("All");
    Log expected;
    const auto add_moment = [&](stance::StateRef<Log> state, int milliseconds) {
        const std::pair mark{milliseconds, static_cast<int>(state.id().index())};
        state.at(std::chrono::milliseconds{milliseconds}, [mark](Log& log) { log.push_back(mark); });
        expected.push_back(mark);
    };
    for (int number = 0; number < 8'000; ++number) {
        const auto region = all.state(std::to_string(number));
        add_moment(region, number * 37 % 3'000);
        if (number % 3 == 0) add_moment(region.state("Inner"), number * 11 % 3'000);
    }
    std::sort(expected.begin(), expected.end());
    stance::FSM<Log> fsm{builder.build()};
    Log log;
    fsm.start(log);
    fsm.update(log, 3);
    CHECK((log == expected));
}

TEST_CASE_METHOD(Rig, "An at() runs once in each visit") {
    const Ref only = state("Only").at(0, say("first")).at(0.5, say("second"));
    CHECK(start() == "+Only");
    for (int visit = 0; visit < 2; ++visit) {
        CHECK(update() == "first");
        CHECK(update() == "second");
        CHECK(update().empty());
        go_to(only);
    }
}

TEST_CASE_METHOD(Rig, "A window from after(6 frames) to before(9 frames) is frames 6, 7 and 8") {
    constexpr double frame = 1.0 / 60;
    state("Swing").react().on(Key::a).after(6 * frame).before(9 * frame);
    start();
    std::vector<int> open;
    for (int number = 0; number < 12; ++number) {
        if (fsm.send(*this, Key::a)) open.push_back(number);
        fsm.update(*this, 1.0F / 60);
    }
    CHECK(open == std::vector{6, 7, 8});
}

TEST_CASE("Two states of 100 ms fire 300 times a minute at any frame rate, unless carry_over(false) rounds them up") {
    const auto shots_at = [](int rate, bool carries) {
        stance::Builder<int> builder;
        const auto fire = builder.state("Fire").on_exit([](int& shots) { ++shots; });
        const auto cycle = builder.state("Cycle");
        for (const auto timer : {fire.to(cycle).after(100ms), cycle.to(fire).after(100ms)}) {
            if (!carries) timer.carry_over(false);
        }
        stance::FSM<int> fsm{builder.build()};
        int shots = 0;
        fsm.start(shots);
        for (int frame = 0; frame < 60 * rate; ++frame) fsm.update(shots, 1.0F / static_cast<float>(rate));
        return shots;
    };
    for (const int rate : {24, 60, 144}) CHECK(shots_at(rate, true) == 300);
    CHECK(shots_at(24, false) == 240);
}

TEST_CASE_METHOD(Rig, "A timer that its guard held back is polled, so its target starts at the frame's end") {
    const Ref a = state("A");
    const Ref b = state("B");
    a.to(b).after(1s).when(&Rig::ready).carry_over();
    start();
    update(5);
    ready = true;
    update();
    CHECK((fsm.is_in(b) && fsm.time_in(b) == 0));
}

TEST_CASE("Mistakes with time fail build(), and name the state or the transition") {
    constexpr double no_number = std::numeric_limits<double>::quiet_NaN();
    const auto expect = [](const char* words, const std::function<void(Rig&, Rig::Ref)>& mistake) {
        Rig rig;
        mistake(rig, rig.state("A"));
        const std::vector<stance::Error> problems = rig.builder.problems();
        INFO(words);
        REQUIRE(problems.size() == 1);
        CHECK(support::mentions(problems[0].what(), words));
        CHECK(problems[0].state());
    };
    expect(R"("A" -> "A" can never fire)", [](Rig&, Rig::Ref a) { a.to(a).after(2s).before(2s); });
    expect("no time comes before(0)", [](Rig&, Rig::Ref a) { a.to(a).before(0); });
    expect("NaN before()", [=](Rig&, Rig::Ref a) { a.to(a).before(no_number); });
    expect("more than one before()", [](Rig&, Rig::Ref a) { a.to(a).before(1).before(2); });
    expect("negative or NaN within()", [](Rig&, Rig::Ref a) { a.to(a).on(Key::a).within(-1); });
    expect("more than one within()", [](Rig&, Rig::Ref a) { a.to(a).on(Key::a).within(1).within(1); });
    expect("for a whole enum", [](Rig&, Rig::Ref a) { a.to(a).on<Key>().within(1); });
    expect("is not a timer", [](Rig&, Rig::Ref a) { a.to(a).carry_over(); });
    expect("is not a timer", [](Rig&, Rig::Ref a) { a.to(a).on(Key::a).after(1).carry_over(); });
    expect("enters no state", [](Rig&, Rig::Ref a) { a.react().immediately().after(1).carry_over(); });
    expect(R"("A" has an at() with a negative)", [](Rig&, Rig::Ref a) { a.at(-1, [] {}); });
    expect("null callback", [](Rig&, Rig::Ref a) { a.paused_while(nullptr); });
    expect("time stands still", [](Rig& rig, Rig::Ref) { rig.final_state("End").at(1, [] {}); });
}
