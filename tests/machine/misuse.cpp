#include <functional>
#include <limits>
#include <memory>
#include <stdexcept>
#include <vector>

#include "machine/rig.hpp"
#include "support/errors.hpp"

using support::error_of;
using support::mentions;

namespace {

/// Runs `test` once with errors thrown, and once with a handler that returns.
struct Misused : Rig {
    template <class Test>
    static void both_ways(Test test) {
        for (const bool handled : {false, true}) {
            INFO((handled ? "with a handler" : "with exceptions"));
            Misused rig;
            if (handled) rig.builder.on_error([&rig](const stance::Error& error) { rig.reported += error.what(); });
            test(rig);
        }
    }

    void expect(const std::function<void()>& work, std::string_view part) {
        try {
            work();
        } catch (const stance::Error& error) {
            reported += error.what();
        }
        INFO(reported);
        CHECK(reported.rfind("stance: ") == 0);  // one error, and no more
        CHECK(mentions(std::exchange(reported, {}), part));
    }

    Ref a = state("A");
    Ref b = state("B");
    stance::TransitionId on_key = a.to(b).on(Key::a);
    stance::TransitionId back = b.to(a).manual();
    std::string reported;
};

void throw_if_ready(Rig& rig) {
    if (std::exchange(rig.ready, false)) throw std::runtime_error{"thrown"};
}

}  // namespace

TEST_CASE("Driving a machine that was never started is reported") {
    Misused::both_ways([](Misused& rig) {
        rig.build();
        rig.expect([&] { rig.update(); }, "update() was called on a machine that was never started. Call start()");
        rig.expect([&] { rig.send(Key::a); }, "send() was called on a machine that was never started");
        rig.expect([&] { rig.trigger(rig.back); }, "trigger() was called on a machine that was never started");
        rig.expect([&] { rig.go_to(rig.b); }, "go_to() was called on a machine that was never started");
        CHECK(rig.start() == "+A");
    });
}

TEST_CASE_METHOD(Rig, "Driving a machine that has no chart is reported") {
    CHECK(mentions(error_of([&] { fsm.start(*this); }), "start() needs a chart"));
    CHECK(mentions(error_of([&] { update(); }), "update() needs a chart"));
    CHECK(mentions(error_of([&] { send(Key::a); }), "send() needs a chart"));
    CHECK(mentions(error_of([&] { fsm.set_enabled({}, false); }), "set_enabled() needs a chart"));
}

TEST_CASE("A bad argument is reported, and changes nothing") {
    Misused::both_ways([](Misused& rig) {
        using Limits = std::numeric_limits<double>;
        const Misused other;
        const stance::TransitionId on_done = rig.a.to(rig.b).on_done();
        rig.start();
        rig.expect([&] { rig.start(); }, "already running, in \"A\". Call stop()");
        rig.expect([&] { rig.go_to({}); }, "go_to() was given a null id");
        rig.expect([&] { rig.go_to(other.b); }, "go_to() was given an id from another chart");
        rig.expect([&] { rig.trigger({}); }, "trigger() was given a null id");
        rig.expect([&] { rig.fsm.set_enabled(other.on_key, false); },
                   "set_enabled() was given an id from another chart");
        rig.expect([&] { rig.trigger(rig.on_key); }, R"("A" -> "B" waits for an event)");
        rig.expect([&] { rig.trigger(on_done); }, "waits for its source to complete");
        rig.expect([&] { rig.update(-0.5); }, "a dt of -0.5");
        rig.expect([&] { rig.update(Limits::infinity()); }, "a dt of inf");
        rig.expect([&] { rig.update(Limits::quiet_NaN()); }, "nan");
        CHECK(rig.fsm.time_in(rig.a) == 0);
        CHECK(rig.send(Key::a) == "-A +B");
    });
}

TEST_CASE("What cannot be queued is reported inside the machine's own call") {
    Misused::both_ways([](Misused& rig) {
        std::function<void(Control&)> misdeed;
        rig.a.on_stay([&misdeed](Control& control) { misdeed(control); });
        rig.start();
        stance::FSM<Rig> spare = rig.fsm;
        const auto inside = [&](std::function<void(Control&)> work, std::string_view part) {
            misdeed = std::move(work);
            rig.expect([&] { rig.update(); }, part);
        };
        inside([&](Control&) { rig.update(); }, "updated inside its own call, in \"A\"");
        inside([&](Control&) { rig.start(); }, "already running");
        inside([&](Control&) { spare = rig.fsm; }, "copied inside its own call");
        inside([&](Control&) { spare = stance::FSM<Rig>{rig.fsm}; }, "copied inside its own call");
        inside([&](Control&) { rig.fsm = spare; }, "assigned to inside its own call");
        inside([](Control& control) { control.go_to({}); }, "go_to() was given a null id");
        inside([&](Control& control) { control.trigger(rig.on_key); }, "waits for an event");
        inside([](Control& control) { control.send(3, Key::a); }, "not in a Crowd");
        CHECK(rig.send(Key::a) == "-A +B");
    });
}

TEST_CASE("An endless chain of steps is abandoned between steps, and the message names the cycle") {
    Misused::both_ways([](Misused& rig) {
        const Rig::Ref combat = rig.builder.state("Combat");
        const Rig::Ref flee = combat.state("Flee");
        const Rig::Ref hide = combat.state("Hide");
        flee.to(hide).immediately();
        hide.to(flee).immediately();
        rig.start();
        rig.expect([&] { rig.go_to(flee); },
                   R"("Combat/Flee" -> "Combat/Hide" -> "Combat/Flee" repeated for more than 1000)");
        CHECK(rig.fsm.is_in(combat));
        rig.take();
        CHECK(rig.go_to(rig.b) == "+B");
    });
}

TEST_CASE("An event that raises itself for ever is abandoned, and the queue with it") {
    Misused::both_ways([](Misused& rig) {
        rig.builder.max_steps(10);
        rig.a.react().on(Key::b).then([](Rig& self) { ++self.count; }).then(Rig::raising(Key::b));
        rig.start();
        rig.expect([&] { rig.send(Key::b); }, R"("A" -> "A" repeated for more than 10 steps)");
        CHECK(rig.count == 10);
        CHECK(rig.send(Key::a) == "-A +B");
    });
}

TEST_CASE("An event that raises itself twice over is abandoned before it fills the memory") {
    Misused::both_ways([](Misused& rig) {
        rig.a.react()
            .on(Key::b)
            .then([](Rig& self) { ++self.count; })
            .then(Rig::raising(Key::b))
            .then(Rig::raising(Key::b));
        rig.start();
        rig.expect([&] { rig.send(Key::b); }, R"("A" -> "A" multiplied its requests until more than 250000)");
        CHECK(rig.count < 251'000);
    });
}

TEST_CASE_METHOD(Rig, "A chain of exactly max_steps is allowed, in every call") {
    builder.max_steps(5);
    const Ref a = builder.state("A");
    a.to(a).on(Key::a);
    a.to(a).immediately().when([](const Rig& rig) { return rig.count > 0; }).then([](Rig& rig) { --rig.count; });
    start();
    for (int call = 0; call < 3; ++call) {
        count = 4;
        CHECK(error_of([&] { send(Key::a); }) == "no error");
    }
    count = 5;
    CHECK(mentions(error_of([&] { send(Key::a); }), "more than 5 steps"));
}

TEST_CASE_METHOD(Rig, "A hook that throws commits the step's targets, skips its other hooks and drops the queue") {
    const auto token = std::make_shared<int>();
    const Ref a = state("A").on_exit([&token](Control& control) { control.raise(token); });
    const Ref b = state("B");
    const Ref inner = state(b, "Inner");
    const auto leave = a.to(b).on(Key::a).then(say("then"));
    b.to(a).on<std::shared_ptr<int>>();
    inner.to(a).after(1s);
    std::string expected;
    SECTION("exit") {
        a.on_exit(throw_if_ready);
        expected = "-A";
    }
    SECTION("action") {
        leave.then(throw_if_ready);
        expected = "-A then";
    }
    SECTION("enter") {
        b.on_enter(throw_if_ready);
        expected = "-A then +B";
    }
    start();
    update(5);
    ready = true;
    CHECK(error_of([&] { send(Key::a); }) == "thrown");
    CHECK(take() == expected);
    CHECK(token.use_count() == 1);
    CHECK(update(0.5).empty());
    CHECK(update(0.5) == "-Inner -B +A");
}

TEST_CASE_METHOD(Rig, "A guard or a stay that throws leaves the machine where it was") {
    const Ref a = state("A").on_stay(raising(Key::a)).on_stay(throw_if_ready);
    const Ref b = state("B");
    a.to(b).on(Key::a);
    a.to(b).on(Key::b).when([]() -> bool { throw std::runtime_error{"guard"}; });
    start();
    ready = true;
    CHECK(error_of([&] { update(); }) == "thrown");
    CHECK(error_of([&] { send(Key::b); }) == "guard");
    CHECK(take().empty());
    CHECK(update() == "-A +B");
}

TEST_CASE_METHOD(Rig, "start() and stop() take effect even if a hook throws") {
    state(state("A").on_enter(throw_if_ready), "Inner").on_exit(throw_if_ready);
    ready = true;
    CHECK(error_of([&] { start(); }) == "thrown");
    CHECK(leaves() == "A/Inner");
    ready = true;
    CHECK(error_of([&] { stop(); }) == "thrown");
    CHECK(!fsm.running());
    CHECK(start() == "+A -Inner +A +Inner");
}

TEST_CASE_METHOD(Rig, "A completion whose reaction is skipped by another region's throw is offered again") {
    const Ref both = parallel("Both");
    const Ref busy = state(state(both, "Left"), "Busy").on_exit(throw_if_ready);
    const Ref right = state(both, "Right");
    final_state(right, "Done");
    busy.to(busy).when(&Rig::ready);
    right.react().on_done().after(1s).then(say("done"));
    start();
    ready = true;
    CHECK(error_of([&] { update(1); }) == "thrown");
    CHECK(take() == "-Busy");
    CHECK(update() == "done");
    CHECK(update().empty());
}

TEST_CASE_METHOD(Rig, "A burst whose every event has a follow-up is a short chain") {
    const Ref idle = builder.state("Idle");
    const Ref decide = builder.state("Decide");
    idle.react().on(Key::a).then([](Control& control) {
        for (int hit = 0; hit < 10'000; ++hit) control.raise(Key::b);
    });
    idle.to(decide).on(Key::b);
    decide.to(idle).immediately().then(raising(Key::c));
    idle.react().on(Key::c).then([](Rig& rig) { ++rig.count; });
    builder.max_steps(4);
    start();
    send(Key::a);
    CHECK(count == 10'000);
}

TEST_CASE_METHOD(Rig, "A guard that feeds the queue for ever is abandoned") {
    state("A").react().on(Key::a).when([this] { return !fsm.send(*this, Key::a); });
    start();
    CHECK(mentions(error_of([&] { send(Key::a); }), "more than 1000 steps"));
}
