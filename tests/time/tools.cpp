#include <vector>

#include <stance/crowd.hpp>
#include <stance/debug.hpp>

#include "machine/rig.hpp"
#include "support/errors.hpp"

namespace {

struct Combo : Rig {
    Combo() { swing.to(follow).after(2s).carry_over(false); }

    [[nodiscard]] stance::Explanation::Prospect cancel_now() const { return *explain(fsm, *this).find(cancel); }

    Ref alive = state("Alive").paused_while(&Rig::ready);
    Ref swing = state(alive, "Swing").at(0.5, [] {}).at(0.25, [] {});
    Ref follow = state(alive, "Follow");
    stance::TransitionId cancel = swing.to(follow).on(Key::a).within(0.5).after(0.75).before(1s);
};

}  // namespace

TEST_CASE_METHOD(Combo, "explain knows of pauses, kept events and windows") {
    using Obstacle = stance::Explanation::Obstacle;
    start();
    send(Key::a);
    CHECK(cancel_now().reason == "0.75 s still to wait, then needs Key::a");
    update(0.5);
    send(Key::a);
    CHECK(cancel_now().reason == "0.25 s still to wait, then takes a kept Key::a");
    fsm.set_enabled(cancel, false);
    update();
    fsm.set_enabled(cancel, true);
    CHECK(cancel_now().reason == "ready, with a kept Key::a");
    ready = true;
    CHECK((cancel_now().obstacle == Obstacle::paused));
    CHECK(cancel_now().reason == "Alive is paused");
    ready = false;
    update();
    CHECK((cancel_now().obstacle == Obstacle::too_late));
    CHECK(cancel_now().reason == "too late: it holds only before 1 s");
}

TEST_CASE_METHOD(Combo, "Both kinds of diagram show pauses, at()s, windows and carried time") {
    build();
    for (const std::string& text : {stance::to_dot(fsm), stance::to_mermaid(fsm)}) {
        INFO(text);
        for (const char* part :
             {"paused while", "at 0.5 s, 0.25 s", "within 0.5 s after 0.75 s before 1 s", "not carried over"}) {
            CHECK(support::mentions(text, part));
        }
    }
}

TEST_CASE_METHOD(Combo, "lint warns of an at() that comes after its state's timer") {
    SECTION("and not of one that comes with it") {
        swing.at(2s, [] {});
        CHECK(lint(builder.build()).empty());
    }
    SECTION("by name") {
        swing.at(3s, [] {});
        const std::vector<stance::LintWarning> warnings = lint(builder.build());
        REQUIRE(warnings.size() == 1);
        CHECK((warnings[0].kind == stance::LintWarning::Kind::unreached_at));
        CHECK(support::mentions(warnings[0].message, R"("Alive/Swing" has an at() for 3 s)"));
    }
}

TEST_CASE_METHOD(Rig, "lint knows that a window closes, and that only within() takes a kept event") {
    const Ref a = state("A");
    a.to(a).on(Key::a).before(1s);
    a.to(a).on(Key::a);
    a.to(a).on(Key::a).within(2s);
    const stance::TransitionId shadowed = a.to(a).on(Key::a);
    const std::vector<stance::LintWarning> warnings = lint(builder.build());
    REQUIRE(warnings.size() == 1);
    CHECK((warnings[0].transition == shadowed));
}

TEST_CASE_METHOD(Combo, "A trace shows a paused state, or one that starts late, from when it was entered, in one run") {
    stance::Recorder recorder;
    build();
    observe(fsm, recorder);
    start();
    ready = true;
    update(1);
    ready = false;
    update(2.5);
    const std::string trace = recorder.chrome_trace(fsm);
    INFO(trace);
    CHECK(support::mentions(trace, R"("name":"Swing","pid":1,"tid":3,"ts":0,"dur":3000000)"));
    CHECK_FALSE(support::mentions(trace, "(run 2)"));
}

TEST_CASE("The trace of an adopted agent is on its crowd's clock, and never begins before that does") {
    for (const bool nested : {false, true}) {
        stance::Builder<int> builder;
        const auto a = nested ? builder.state("Outer").state("A") : builder.state("A");
        a.to(builder.state("B")).after(1s);
        stance::FSM<int> fsm{builder.build()};
        fsm.start(0);
        fsm.update(0, 0.5);
        stance::Crowd<int> crowd{fsm.chart()};
        if (nested) crowd.update(std::span<int>{}, 100);
        stance::Recorder recorder;
        observe(crowd, crowd.adopt(fsm), recorder);
        std::vector<int> agents(1);
        crowd.update(agents, 0.75);
        crowd.update(agents, 2);
        const std::string trace = recorder.chrome_trace({crowd, 0});
        INFO(trace);
        CHECK(support::mentions(trace, nested ? R"("name":"A","pid":1,"tid":3,"ts":99500000,"dur":1000000,)"
                                              : R"("name":"A","pid":1,"tid":3,"ts":0,"dur":500000,)"));
        CHECK(support::mentions(trace, R"("dur":2250000,"args":{"path":"B",)"));
    }
}
