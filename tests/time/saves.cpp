#include <cstdint>
#include <initializer_list>
#include <vector>

#include <stance/detail/archive/envelope.hpp>

#include "machine/rig.hpp"
#include "saving/fixtures.hpp"
#include "support/errors.hpp"

namespace {

/// A swing with an `at` for each delay, and a follow-up that keeps its press.
struct Swing : Rig {
    explicit Swing(std::initializer_list<double> delays, bool keeps = true) {
        const Ref swing = state("Swing");
        for (const double delay : delays) swing.at(delay, say("at" + std::to_string(++count)));
        const auto follow = swing.to(state("Follow")).on(Key::b).after(1s);
        if (keeps) follow.within(1s);
        start();
    }

    void play_opening() {
        update();
        send(Key::b);
        update();
    }
};

}  // namespace

TEST_CASE("the version 2 machine loads and carries on, with one checksum on every platform") {
    const std::vector<std::byte> fixture = read_fixture("saving/fixtures/machine_v2.save");
    Swing original{0.25, 0.75};
    original.play_opening();
    CHECK(original.fsm.checksum() == std::uint64_t{0x7D24A624651A49D4U});

    Swing loaded{0.25, 0.75};
    REQUIRE(loaded.fsm.load(fixture));
    CHECK(loaded.fsm.checksum() == original.fsm.checksum());
    CHECK(loaded.update() == "at2");
    CHECK(loaded.update() == "-Swing +Follow");
}

TEST_CASE_METHOD(Rig, "the version 3 machine loads, with each kind of timer under way") {
    const Ref fight = state("Fight");
    const stance::TimerId spike = builder.timer("Spike");
    fight.timer("Unset");
    fight.at(0.25, say("early")).at([](const Rig& rig) { return rig.count + 1; }, say("late"));
    fight.every([](const Rig& rig) { return rig.count + 0.75; }, say("tick"));
    fight.to(state(fight, "Enraged")).local().after(0.25);
    fight.react().on(spike).then(say("spike"));
    count = 100;  // so that a delay which was computed anew would show
    build();
    REQUIRE(fsm.load(read_fixture("saving/fixtures/machine_v3.save")));
    CHECK(fsm.time_in(fight) == 0.5);
    CHECK(fsm.time_left(spike) == 1.5);
    CHECK(update(2) == "tick late spike");
}

TEST_CASE("After a patch, each at() that has not run still does") {
    Swing saved{0.25, 0.75};
    saved.play_opening();
    SECTION("where it was moved to a time that has gone by") {
        Swing patched{0.25, 0.375};
        REQUIRE(patched.fsm.load(saved.fsm.save()));
        CHECK(patched.update() == "at2");
    }
    SECTION("but a new one whose time has gone by does not") {
        Swing patched{{0.125, 0.25, 0.75}, false};
        REQUIRE(patched.fsm.load(saved.fsm.save()));
        CHECK(patched.update(1) == "at3");
    }
}

TEST_CASE("A save with any one byte changed is refused, or gives a machine that runs and saves") {
    Swing saved{0.25, 0.75};
    saved.play_opening();
    const std::vector<std::byte> bytes = saved.fsm.save();
    int loads = 0;
    Swing loaded{0.25, 0.75};
    for (std::size_t at = stance::detail::envelope::size; at < bytes.size(); ++at) {
        for (const int value : {0, 1, 2, 3, 127, 255}) {
            std::vector<std::byte> changed = bytes;
            changed[at] = static_cast<std::byte>(value);
            stance::detail::envelope::seal(changed, stance::detail::SaveKind::machine);
            if (!loaded.fsm.load(changed)) continue;
            ++loads;
            loaded.update(2);
            REQUIRE(loaded.fsm.load(loaded.fsm.save()));
        }
    }
    CHECK(loads > 0);
}

TEST_CASE_METHOD(Rig, "A checksum is misuse where a save is") {
    CHECK(support::mentions(support::error_of([this] { return fsm.checksum(); }), "checksum() needs a chart"));
    state("A").on_enter([](Rig& rig) { static_cast<void>(rig.fsm.checksum()); });
    CHECK(support::mentions(support::error_of([this] { start(); }), "checksum was taken inside its own call"));
}

TEST_CASE("A machine that a patch has finished can be revived and saved, though it had set a timer since it entered") {
    Rig before;
    before.state("Over");
    const stance::TimerId cooldown = before.builder.timer("Cooldown");
    before.start();
    before.update(1);
    before.fsm.set_timer(cooldown, 3);

    Rig after;
    after.final_state("Over");
    const stance::StateId again = after.state("Again");
    const stance::TimerId patched = after.builder.timer("Cooldown");
    after.build();
    REQUIRE(after.fsm.load(before.fsm.save()));
    after.go_to(again);
    CHECK(after.fsm.load(after.fsm.save()));
    after.update(1);
    CHECK(after.fsm.time_left(patched) == 2);
}
