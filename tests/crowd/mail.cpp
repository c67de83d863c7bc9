#include <memory>

#include "herd.hpp"
#include "support/allocations.hpp"
#include "support/errors.hpp"

using support::error_of;
using support::mentions;

TEST_CASE("a send to another agent waits until the pass ends, and one to itself does not") {
    for (const bool through_control : {true, false}) {
        Herd herd;
        std::string order;
        auto idle = herd.builder.state("Idle");
        if (through_control) {
            idle.on_stay([](Control& control) { control.send(0, Call::poke); });
        } else {
            idle.on_stay([&] { herd.crowd.send(herd.sheep, 0, Call::poke); });
        }
        idle.state("Inner").on_stay([&](Sheep& sheep) { order += " stay" + std::to_string(sheep.id); });
        idle.react().on(Call::poke).then([&](Sheep& sheep) { order += " poke" + std::to_string(sheep.id); });
        herd.gather(3);
        herd.update();
        CHECK(order == " poke0 stay0 stay2 stay1 poke0 poke0");
    }
}

TEST_CASE("mail carries its payload, a move-only one too, and sees no dt") {
    Herd herd;
    using Parcel = std::unique_ptr<int>;
    auto idle = herd.builder.state("Idle").on_stay([](Sheep& sheep, Control& control) {
        control.send(1 - sheep.id, std::make_unique<int>(static_cast<int>(sheep.id) + 10));
    });
    idle.react().on<Parcel>().then([](Sheep& sheep, const Parcel& parcel, Control& control) {
        sheep.count = *parcel;
        sheep.ready = control.dt() == 0;
    });
    herd.gather(2);
    herd.update();
    CHECK(herd.sheep[0].count == 11);
    CHECK(herd.sheep[1].count == 10);
    CHECK(herd.sheep[1].ready);
}

TEST_CASE("steady mail allocates nothing") {
    Herd herd;
    auto idle = herd.builder.state("Idle").on_stay([](Control& c) { c.send((c.agent() + 1) % 100, Call::poke); });
    idle.react().on(Call::poke).then([](Sheep& sheep) { ++sheep.count; });
    herd.gather(100);
    herd.update();
    CHECK(support::allocations_in([&] { herd.update(); }) == 0);
    CHECK(herd.sheep[0].count == 2);
}

TEST_CASE("a callback's broadcast and go_to reach the others once the pass ends") {
    Herd herd;
    auto idle = herd.builder.state("Idle");
    auto asleep = herd.builder.state("Asleep");
    idle.to(asleep).on(Call::sleep);
    idle.react().on(Call::poke).then([&](Sheep& sheep) {
        herd.crowd.broadcast(herd.sheep, Call::sleep);
        herd.crowd.go_to(herd.sheep, 2, idle);
        sheep.count = static_cast<int>(herd.crowd.count(idle));
    });
    herd.gather(3);
    herd.crowd.send(herd.sheep, 0, Call::poke);
    CHECK(herd.sheep[0].count == 3);
    CHECK(herd.crowd.count(asleep) == 2);
    CHECK(herd.crowd.is_in(2, idle));
}

TEST_CASE("a callback that asks the crowd about its own agent sees the step in progress") {
    Herd herd;
    auto idle = herd.builder.state("Idle");
    auto asleep = herd.builder.state("Asleep");
    asleep.on_enter([&](Sheep& sheep) { sheep.ready = herd.crowd.is_in(sheep.id, asleep); });
    idle.to(asleep);
    herd.gather(2);
    herd.update();
    CHECK(herd.sheep[1].ready);
}

TEST_CASE("a newcomer can send to the others while it is added") {
    Herd herd;
    auto idle = herd.builder.state("Idle").on_enter([&](Sheep& sheep, Control& control) {
        if (sheep.ready) control.send(0, Call::poke);
        if (sheep.id == 7) herd.crowd.send(herd.sheep, 0, Call::poke);
    });
    idle.react().on(Call::poke).then([](Sheep& sheep) { ++sheep.count; });
    herd.gather(1);

    SECTION("through Control, when add is given all the contexts") {
        herd.sheep.push_back({1, 0, true, {}});
        CHECK(herd.crowd.add(herd.sheep) == 1);
        CHECK(herd.sheep[0].count == 1);
    }
    SECTION("through the crowd, before its own context is in the array") {
        herd.crowd.add(Sheep{7, 0, false, {}});
        CHECK(herd.sheep[0].count == 1);
    }
    SECTION("but not through Control with only its own context") {
        CHECK(mentions(error_of([&] { herd.crowd.add(Sheep{1, 0, true, {}}); }), "Use add(agents)"));
    }
}

TEST_CASE("a message may pass along the whole crowd, but not round it for ever") {
    Herd herd;
    bool ring = false;
    herd.builder.state("Idle").react().on(Call::pass).then([&](Sheep& sheep, Control& control) {
        ++sheep.count;
        if (ring || sheep.id + 1 < many) control.send((sheep.id + 1) % many, Call::pass);
    });
    herd.gather(many);
    herd.crowd.send(herd.sheep, 0, Call::pass);
    CHECK(herd.sheep.back().count == 1);

    ring = true;
    CHECK(mentions(error_of([&] { herd.crowd.send(herd.sheep, 0, Call::pass); }), "still sending to each other"));
    const int before = herd.sheep[0].count;
    herd.update();
    CHECK(herd.sheep[0].count == before);
}

TEST_CASE("mail that multiplies is stopped") {
    Herd herd;
    herd.builder.state("Idle").react().on(Call::pass).then([](Sheep& sheep, Control& control) {
        control.send(1 - sheep.id, Call::pass);
        control.send(1 - sheep.id, Call::pass);
    });
    herd.gather(2);
    CHECK(mentions(error_of([&] { herd.crowd.send(herd.sheep, 0, Call::pass); }), "still sending to each other"));
}

TEST_CASE("an event that a guard sends to its own agent, though it should not, is still delivered") {
    for (const bool holds : {false, true}) {
        Herd herd;
        auto idle = herd.builder.state("Idle").on_stay(say("stay"));
        idle.to(herd.builder.state("Asleep").on_enter(say("+Asleep"))).when([&](const Sheep& sheep) {
            herd.crowd.send(herd.sheep, sheep.id, Call::poke);
            return holds;
        });
        herd.builder.any().react().on(Call::poke).then(say("poke"));
        herd.gather(3);
        herd.update();
        for (const Sheep& sheep : herd.sheep) CHECK(sheep.log == (holds ? "+Asleep poke" : "stay poke"));
    }
}

TEST_CASE("a broadcast that every agent answers with another is stopped before much has been sent") {
    Herd herd;
    int sent = 0;
    herd.builder.state("Idle").react().on(Call::pass).then([&] {
        ++sent;
        herd.crowd.broadcast(herd.sheep, Call::pass);
    });
    herd.gather(100);
    CHECK(mentions(error_of([&] { herd.crowd.send(herd.sheep, 0, Call::pass); }), "messages waiting"));
    CHECK(sent < 260'000);
}

TEST_CASE("fire that tells all its neighbours crosses a whole grid in one call") {
    constexpr std::size_t width = 3'000;
    constexpr std::size_t size = 4 * width;
    Herd herd;
    auto burning = herd.builder.state("Burning").on_enter([](Control& control) {
        const std::size_t at = control.agent();
        for (const std::size_t next :
             {at % width == 0 ? size : at - 1, (at + 1) % width == 0 ? size : at + 1, at - width, at + width}) {
            if (next < size) control.send(next, Call::pass);
        }
    });
    auto grass = herd.builder.state("Grass");
    grass.to(burning).on(Call::pass);
    herd.builder.initial(grass);
    herd.gather(size);
    herd.crowd.send(herd.sheep, 0, Call::pass);
    CHECK(herd.crowd.count(burning) == size);
}
