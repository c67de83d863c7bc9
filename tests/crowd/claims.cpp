// Agents that compete for one thing.
#include <functional>

#include "herd.hpp"

namespace {

struct Wanting : stance::Transition<Sheep> {
    explicit Wanting(const int& seats) : free_seats{&seats} {}
    [[nodiscard]] bool decide(const Sheep&, const Control&) const override { return *free_seats > 0; }
    const int* free_seats;
};

}  // namespace

TEST_CASE("one free seat seats one agent, whatever kind of transition claims it") {
    for (const std::string kind :
         {"polled", "immediate", "any", "parent", "class", "timer", "second guard", "region"}) {
        INFO(kind);
        Herd herd;
        int free_seats = 0;
        const auto has_seat = [&] { return free_seats > 0; };
        auto hall = kind == "region" ? herd.builder.parallel("Top") : herd.builder.state("Top");
        if (kind == "region") hall.state("Ears").on_stay([] {});
        auto room = hall.state("Room");
        auto standing = room.state("Standing");
        auto wait = standing.state("Wait").on_stay([](Sheep& sheep) { ++sheep.count; });
        auto sit = room.state("Sit").on_enter([&] { --free_seats; });
        auto claim = kind == "any" ? room.any().to(sit) : (kind == "parent" ? standing : wait).to(sit);
        if (kind == "immediate") claim.immediately();
        if (kind == "timer") claim.after(0.25);
        if (kind == "second guard") claim.when([] { return true; });
        kind == "class" ? claim.via(Wanting{free_seats}) : claim.when(has_seat);
        herd.gather(many);
        free_seats = 1;
        herd.update();
        CHECK(herd.crowd.count(sit) == 1);
        CHECK(free_seats == 0);
        int stays = 0;
        for (const Sheep& sheep : herd.sheep) stays += sheep.count;
        CHECK(stays == many - 1);
    }
}

TEST_CASE("no other agent runs between the guards of one transition") {
    Herd herd;
    int food = 1;
    const int* bowl = &food;
    auto hungry = herd.builder.state("Hungry");
    auto gone = herd.builder.state("Gone");
    auto fed = herd.builder.state("Fed").on_enter([&] { bowl = nullptr; });
    hungry.to(fed).when([&] { return bowl != nullptr; }).when([&] { return *bowl > 0; });
    hungry.to(gone).when([&] { return bowl == nullptr; });
    herd.gather(many);
    herd.update();
    CHECK(herd.crowd.count(fed) == 1);
    CHECK(herd.crowd.count(gone) == many - 1);
}

TEST_CASE("a guard is asked only inside its window of time, in any region") {
    const bool in_second_region = GENERATE(false, true);
    Herd herd;
    auto top = in_second_region ? herd.builder.parallel("Top") : herd.builder.state("Top");
    if (in_second_region) top.state("First");
    auto region = top.state("Region");
    auto graze = region.state("Graze").on_stay([](Sheep&) {});
    std::vector<int> asked(many);
    graze.to(graze).on(Call::poke);
    graze.to(region.state("Run")).after(0.5).before(1).when([&](const Sheep& sheep) { return ++asked[sheep.id] < 0; });
    herd.gather(many);
    herd.update();
    for (std::size_t agent = 0; agent < many; agent += 3) herd.crowd.send(herd.sheep, agent, Call::poke);
    for (const auto& [poked, others] : {std::pair{0, 1}, {1, 2}, {2, 2}, {2, 2}}) {
        herd.update();
        std::size_t astray = 0;
        for (std::size_t agent = 0; agent < many; ++agent) {
            astray += asked[agent] == (agent % 3 == 0 ? poked : others) ? 0U : 1U;
        }
        CHECK(astray == 0);
    }
}
