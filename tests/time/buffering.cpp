#include <stance/debug/recorder.hpp>

#include "machine/rig.hpp"
#include "support/allocations.hpp"

namespace {

struct Dash {};

struct Platformer : Rig {
    Platformer() {
        falling.to(standing).when(&Rig::ready);
        standing.to(jumping).on(Key::a).within(0.5);
        standing.to(dashing).on<Dash>().within(1s).then([](Rig& rig, const Dash&) { rig.note("dash"); });
        jumping.to(falling).manual();
    }

    Ref falling = state("Falling");
    Ref standing = state("Standing");
    Ref jumping = state("Jumping");
    Ref dashing = state("Dashing");
};

}  // namespace

TEST_CASE_METHOD(Platformer, "A jump that was pressed just before landing happens in the update that lands") {
    start();
    CHECK(send(Key::a) == "dropped");
    ready = true;
    SECTION("up to the very end of its time") {
        CHECK(update(0.5) == "-Falling +Standing -Standing +Jumping");
        CHECK(go_to(standing) == "-Jumping +Standing");  // it is used only once
    }
    SECTION("and no later") { CHECK(update(0.501) == "-Falling +Standing"); }
}

TEST_CASE_METHOD(Platformer, "Only the newest press of an event is kept") {
    start();
    send(Key::a);
    update(0.4);
    send(Key::a);
    update(0.4);
    CHECK(go_to(standing) == "-Falling +Standing -Standing +Jumping");
    CHECK(go_to(standing) == "-Jumping +Standing");
}

TEST_CASE_METHOD(Platformer, "A press that is taken replaces the one that was kept") {
    falling.react().on(Key::a).after(0.25).then(say("flap"));
    start();
    send(Key::a);
    CHECK(update().empty());  // a transition with no within() is not offered it
    CHECK(send(Key::a) == "flap");
    CHECK(go_to(standing) == "-Falling +Standing");
}

TEST_CASE_METHOD(Platformer, "Kept events are offered in the order sent") {
    start();
    send(Dash{});
    send(Key::a);
    CHECK(go_to(standing) == "-Falling +Standing -Standing dash +Dashing");
    CHECK(go_to(standing) == "-Dashing +Standing -Standing +Jumping");
}

TEST_CASE_METHOD(Platformer, "A restart forgets kept events") {
    start();
    send(Key::a);
    stop();
    start();
    CHECK(go_to(standing) == "-Falling +Standing");
}

TEST_CASE("Pausing, keeping, at() and a checksum allocate nothing") {
    stance::Builder<int> builder;
    const auto a = builder.state("A").formerly("Z").paused_while([](const int& n) { return n < 0; });
    const auto b = builder.state("B").at(0.25, [](int& n) { ++n; });
    a.state("Inner").to(b).on(Key::a).within(1s).after(0.5).before(2s);
    b.to(a.history()).after(0.5).carry_over();
    stance::FSM<int> fsm{builder.build()};
    int hits = 0;
    fsm.start(hits);
    std::uint64_t sum = 0;
    CHECK(support::allocations_in([&] {
              for (int frame = 0; frame < 8; ++frame) {
                  fsm.send(hits, Key::a);
                  fsm.update(hits, 0.25);
                  sum ^= fsm.checksum();
              }
          }) == 0);
    CHECK(hits == 2);
    CHECK(sum != 0);
}

TEST_CASE_METHOD(Rig, "A long frame finds the window of a kept event, though another timer comes due in it") {
    const Ref swing = state("Swing");
    swing.to(state("FollowUp")).on(Key::a).after(0.25).within(0.5);
    swing.to(state("Idle")).after(0.75);
    start();
    CHECK(send(Key::a) == "dropped");
    CHECK(update(1) == "-Swing +FollowUp");
}

TEST_CASE_METHOD(Rig, "A kept event asks no guard while no transition is open to it, observed or not") {
    const Ref swing = state("Swing").at(0.25, say("at"));
    builder.any().to(swing).on(Key::a).when([this] { return ++count != 0; });
    builder.any().to(state("Hurt")).on(Key::a);  // which the first holds back
    swing.to(state("FollowUp")).on(Key::a).after(1s).within(2s);
    start();
    stance::Recorder recorder;
    if (GENERATE(false, true)) observe(fsm, recorder);
    CHECK(send(Key::a) == "dropped");
    count = 0;
    CHECK(update() == "at");
    CHECK(update(0.5).empty());
    CHECK(count == 0);
    CHECK(update() == "-Swing +FollowUp");
}

TEST_CASE_METHOD(Rig, "A window that closes before it opens gives a kept event no deadline") {
    const Ref swing = state("Swing");
    swing.to(state("FollowUp")).on(Key::a).after([] { return 1; }).before(0.5).within(2s);
    start();
    CHECK(send(Key::a) == "dropped");
    CHECK(stance::detail::Access::inside(fsm).next_deadline == stance::detail::clock_limit);
}
