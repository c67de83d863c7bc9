#include <algorithm>
#include <memory>
#include <new>
#include <stdexcept>

#include "herd.hpp"
#include "support/allocations.hpp"

namespace {

struct Counting : stance::State<Sheep> {
    void stay(Sheep&, Control& control) override { stays += control.agent() + 1; }
    std::size_t stays = 0;
};

struct Named : stance::State<Sheep> {
    void enter(Sheep& sheep, Control&) override {
        name = "a name too long for a small string " + std::to_string(sheep.id);
    }
    std::string name;
};

/// Agents go round Graze, Walk and Rest, each at its own pace.
void add_cycle(stance::Builder<Sheep>& b) {
    auto graze = b.state("Graze").on_stay([](Sheep& sheep) { ++sheep.count; });
    auto walk = b.state("Walk").on_stay([](Sheep& sheep) { --sheep.count; });
    auto rest = b.state("Rest");
    graze.to(walk).when([](const Sheep& sheep) { return sheep.count > static_cast<int>(sheep.id % 7); });
    walk.to(rest).when([](const Sheep& sheep) { return sheep.count <= 0; });
    rest.to(graze).after(1);
    b.any().to(rest).on(Call::sleep);
}

std::vector<stance::StateId> leaves_of(const stance::Crowd<Sheep>& crowd) {
    std::vector<stance::StateId> leaves(crowd.size());
    for (std::size_t agent = 0; agent < crowd.size(); ++agent) leaves[agent] = crowd.current(agent);
    return leaves;
}

}  // namespace

TEST_CASE("add starts an agent, and remove stops it and moves the last into its place") {
    Herd herd;
    auto idle = herd.builder.state("Idle").on_enter(say("+Idle")).on_exit(say("-Idle"));
    auto asleep = herd.builder.state("Asleep");
    idle.to(asleep).on(Call::sleep);
    herd.gather(many);
    herd.update(2);
    CHECK(herd.crowd.send(herd.sheep, many - 1, Call::sleep));
    herd.update(1);

    herd.crowd.remove(herd.sheep, 3);
    CHECK(herd.sheep[3].log == "+Idle -Idle");
    CHECK(herd.crowd.size() == many - 1);
    CHECK(herd.crowd.is_in(3, "Asleep"));
    CHECK(herd.crowd.time_in(3, asleep) == 1);
    CHECK(herd.crowd.time_in(4, idle) == 3);
    CHECK(herd.crowd.count(asleep) == 1);
    CHECK(herd.crowd.count(idle) == many - 2);
    CHECK(herd.crowd.add(Sheep{}) == many - 1);
}

TEST_CASE("count and active see parents and every region") {
    Herd herd;
    auto all = herd.builder.parallel("All");
    auto legs = all.state("Legs");
    auto head = all.state("Head");
    auto awake = head.state("Awake");
    auto asleep = head.state("Asleep");
    awake.to(asleep).on(Call::sleep);
    herd.gather(5);
    herd.crowd.send(herd.sheep, 1, Call::sleep);
    CHECK(herd.crowd.count(all) == 5);
    CHECK(herd.crowd.count(awake) == 4);
    CHECK(herd.crowd.count("All/Head/Asleep") == 1);
    CHECK(herd.crowd.count(stance::StateId{}) == 0);
    const auto active = herd.crowd.active(1);
    CHECK(std::vector<stance::StateId>(active.begin(), active.end()) == std::vector<stance::StateId>{legs, asleep});
    CHECK(herd.crowd.broadcast(herd.sheep, Call::sleep) == 4);
    CHECK(herd.crowd.count(asleep) == 5);
}

TEST_CASE("one agent can be triggered, sent to a state, stopped and started") {
    Herd herd;
    auto idle = herd.builder.state("Idle").on_stay(say("idle"));
    auto done = herd.builder.final_state("Done");
    const auto finish = idle.to(done).manual();
    herd.gather(2);
    CHECK(herd.crowd.trigger(herd.sheep, 0, finish));
    CHECK(herd.crowd.finished(0));
    CHECK_FALSE(herd.crowd.trigger(herd.sheep, 0, finish));
    herd.crowd.stop(herd.sheep, 1);
    CHECK_FALSE(herd.crowd.running(1));
    herd.update();
    CHECK(herd.sheep[0].log.empty());
    CHECK(herd.sheep[1].log.empty());
    herd.crowd.go_to(herd.sheep, 0, idle);
    herd.crowd.start(herd.sheep, 1);
    herd.update();
    CHECK(herd.sheep[0].log + ' ' + herd.sheep[1].log == "idle idle");
}

TEST_CASE("each agent owns its objects, knows its index, and takes them along when it moves") {
    Herd herd;
    auto counting = herd.builder.state("Counting", Counting{});
    auto named = counting.state("Named", Named{});
    herd.gather(many);
    herd.update();
    herd.remove(0);
    CHECK(herd.crowd.get<Counting>(0, counting)->stays == many);
    CHECK(herd.crowd.get<Counting>(1, counting)->stays == 2);
    CHECK(herd.crowd.get<Named>(0, named)->name.ends_with(std::to_string(many - 1)));
    CHECK(std::as_const(herd.crowd).get<Named>(0, counting) == nullptr);
}

TEST_CASE("an any() of the root counts time from each agent's own start") {
    Herd herd;
    herd.builder.state("Young");
    auto old = herd.builder.state("Old");
    herd.builder.any().react().on(Call::poke).then([](Sheep& sheep, Control& control) {
        sheep.count = static_cast<int>(control.time_in_state());
    });
    herd.builder.any().to(old).after(5);
    herd.gather(1);
    herd.update(3);
    herd.add();
    herd.update(2);
    herd.crowd.broadcast(herd.sheep, Call::poke);
    CHECK(herd.crowd.count(old) == 1);
    CHECK(herd.sheep[0].count == 5);
    CHECK(herd.sheep[1].count == 2);
}

TEST_CASE("timers stay exact after centuries of play") {
    for (const bool nested : {false, true}) {
        Herd herd;
        auto wait = nested ? herd.builder.state("Outer").state("Wait") : herd.builder.state("Wait");
        auto timed = herd.builder.state("Timed");
        wait.to(timed).on(Call::poke);
        timed.to(wait).after(3);
        herd.gather(2);
        for (int decade = 0; decade < 100; ++decade) {
            herd.crowd.send(herd.sheep, 1, Call::poke);
            herd.update(2.75);
            REQUIRE(herd.crowd.is_in(1, timed));
            herd.update(0.25);
            REQUIRE(herd.crowd.count(wait) == 2);
            herd.update(10 * 365 * 86400.0);
        }
    }
}

TEST_CASE("a steady frame allocates nothing, and a flat chart takes at most 46 bytes an agent") {
    Herd herd;
    add_cycle(herd.builder);
    herd.gather(0);
    herd.sheep.reserve(10'000);
    const support::AllocationCounter counter;
    herd.crowd.reserve(10'000);
    CHECK(support::allocations_in([&] {
              while (herd.sheep.size() < 10'000) herd.add();
          }) == 0);
    CHECK(counter.bytes() <= 46 * herd.sheep.size());
    CHECK(support::allocations_in([&] {
              for (std::size_t frame = 0; frame < 30; ++frame) {
                  herd.update();
                  herd.crowd.send(herd.sheep, frame * 300, Call::sleep);
              }
          }) == 0);
}

TEST_CASE("assignment restores a crowd that has since shrunk or grown, and allocates nothing") {
    Herd herd;
    add_cycle(herd.builder);
    herd.gather(many);
    for (int frame = 0; frame < 5; ++frame) herd.update();
    const stance::Crowd<Sheep> saved = herd.crowd;
    const std::vector<Sheep> saved_sheep = herd.sheep;
    for (int frame = 0; frame < 9; ++frame) herd.update();
    const std::vector<stance::StateId> later = leaves_of(herd.crowd);

    for (const std::size_t size : {std::size_t{10}, 2 * many}) {
        while (herd.sheep.size() > size) herd.remove(0);
        while (herd.sheep.size() < size) herd.add();
        CHECK(support::allocations_in([&] { herd.crowd = saved; }) == 0);
        herd.sheep = saved_sheep;
        for (int frame = 0; frame < 9; ++frame) herd.update();
        CHECK(leaves_of(herd.crowd) == later);
        const stance::StateId graze = *herd.crowd.chart().find("Graze");
        CHECK(herd.crowd.count(graze) == static_cast<std::size_t>(std::count(later.begin(), later.end(), graze)));
    }
}

TEST_CASE("an assignment that runs out of memory changes nothing and leaks nothing") {
    Herd herd;
    auto named = herd.builder.state("Named", Named{});
    herd.gather(2);
    const stance::Crowd<Sheep> two = herd.crowd;
    herd.remove(0);
    for (std::size_t successes = 0; herd.crowd.size() == 1; ++successes) {
        const support::AllocationCounter counter;
        try {
            const support::FailingAllocation failing{successes};
            herd.crowd = two;
        } catch (const std::bad_alloc&) {
            REQUIRE(counter.live() == 0);
            REQUIRE(herd.crowd.get<Named>(0, named)->name.ends_with(" 1"));
        }
    }
    CHECK(herd.crowd.get<Named>(0, named)->name.ends_with(" 0"));
}

TEST_CASE("after a callback throws, every agent is in a state and goes on working") {
    for (const std::string where : {"guard", "stay", "exit", "enter", "timer"}) {
        INFO(where);
        Herd herd;
        auto armed = std::make_shared<bool>(true);
        const auto fail_in = [&](const char* place) {
            return [armed, chosen = where == place](const Sheep& sheep) {
                if (chosen && sheep.id == 1500 && std::exchange(*armed, false)) throw std::runtime_error{"baa"};
                return sheep.count >= 2;
            };
        };
        auto graze = herd.builder.state("Graze").on_stay(fail_in("stay")).on_exit(fail_in("exit"));
        auto rest = herd.builder.state("Rest").on_enter(fail_in("enter"));
        auto home = herd.builder.state("Home");
        graze.on_stay([](Sheep& sheep) { ++sheep.count; }).to(rest).when(fail_in("guard"));
        rest.to(home).after(0.5).then(fail_in("timer"));
        herd.gather(many);
        int throws = 0;
        for (int frame = 0; frame < 8; ++frame) {
            try {
                herd.update();
            } catch (const std::runtime_error&) {
                ++throws;
            }
            REQUIRE(herd.crowd.count(graze) + herd.crowd.count(rest) + herd.crowd.count(home) == many);
        }
        CHECK(throws == 1);
        CHECK(herd.crowd.count(home) == many);
        CHECK(std::all_of(herd.sheep.begin(), herd.sheep.end(), [](const Sheep& sheep) { return sheep.count == 2; }));
    }
}

TEST_CASE("a chart with more busy states than a block expects still runs every agent once a frame") {
    Herd herd;
    std::vector<stance::StateRef<Sheep>> ring;
    ring.reserve(300);
    for (int at = 0; at < 300; ++at) {
        ring.push_back(herd.builder.state(std::to_string(at)).on_stay([](Sheep& sheep) { ++sheep.count; }));
    }
    herd.gather(1024);
    for (std::size_t frame = 1; frame <= 5; ++frame) {
        for (std::size_t agent = 0; agent < 1024; ++agent)
            herd.crowd.go_to(herd.sheep, agent, ring[agent * frame % 300]);
        herd.update();
    }
    CHECK(std::all_of(herd.sheep.begin(), herd.sheep.end(), [](const Sheep& sheep) { return sheep.count == 5; }));
}

TEST_CASE("in a large crowd that only waits, each timer fires on its own frame") {
    constexpr std::size_t size = 40'000;  // more blocks, and more wakers, than are fetched ahead at once
    Herd herd;
    auto idle = herd.builder.state("Idle");
    auto asleep = herd.builder.state("Asleep");
    int frame = 0;
    idle.to(asleep).on(Call::sleep);
    asleep.to(idle).after(2).then([&](Sheep& sheep) { sheep.count = frame; });
    herd.gather(size);
    for (std::size_t turn = 0; turn < 16; ++turn) {
        for (std::size_t agent = turn; turn < 8 && agent < size; agent += 97) {
            herd.crowd.send(herd.sheep, agent, Call::sleep);
        }
        ++frame;
        herd.update();
    }
    CHECK(std::all_of(herd.sheep.begin(), herd.sheep.end(), [](const Sheep& sheep) {
        return sheep.count == (sheep.id % 97 < 8 ? static_cast<int>(sheep.id % 97) + 8 : 0);
    }));
}

TEST_CASE("after reserve, adding allocates nothing, and a moved crowd carries on") {
    Herd herd;
    add_cycle(herd.builder);
    herd.gather(0);
    herd.sheep.reserve(many);
    herd.crowd.reserve(many);
    CHECK(support::allocations_in([&] {
              while (herd.sheep.size() < many) herd.add();
          }) == 0);
    stance::Crowd<Sheep> moved{std::move(herd.crowd)};
    moved.update(herd.sheep, 1);
    CHECK(herd.sheep.back().count == 1);
}

TEST_CASE("an event moves an agent into a state whose timer is due at once, or very nearly") {
    for (int nanoseconds = 0; nanoseconds < 1100; ++nanoseconds) {
        Herd herd;
        auto idle = herd.builder.state("Idle");
        auto asleep = herd.builder.state("Asleep");
        idle.to(asleep).on(Call::sleep);
        asleep.to(idle).after(nanoseconds * 1e-9);
        herd.gather(1);
        herd.crowd.send(herd.sheep, 0, Call::sleep);
        REQUIRE(herd.crowd.count(asleep) == 1);
    }
}
