// Crowds of charts that are wider, and busier, than the model tests' random ones.
#include <cstdint>

#include <stance/fsm.hpp>

#include "herd.hpp"

namespace {

/// Keeps a digest of its callbacks, and decides by it.
struct Rover {
    std::uint32_t trace = 0;

    void note(std::uint32_t what) { trace = (trace ^ trace >> 15U) * 2'654'435'761U + what + 1; }
    [[nodiscard]] bool one_in(std::uint32_t chances, std::uint32_t salt) const {
        return ((trace >> 8U) + salt * 3) % chances == 0;
    }
};

/// Each region is a ring of leaves, which a guard, a timer or an event leaves. A few entries raise or stop.
stance::Chart<Rover> make_rings(std::uint32_t regions, std::uint32_t leaves, std::uint32_t chances) {
    stance::Builder<Rover> b;
    auto top = regions == 1 ? b.state("Top") : b.parallel("Top");
    for (std::uint32_t region = 0; region < regions; ++region) {
        auto ring = top.state(std::to_string(region)).on_stay([](Rover& rover) { rover.note(0); });
        std::vector<stance::StateRef<Rover>> states;
        for (std::uint32_t leaf = 0; leaf < leaves; ++leaf) states.push_back(ring.state(std::to_string(leaf)));
        for (std::uint32_t leaf = 0; leaf < leaves; ++leaf) {
            states[leaf].on_stay([=](Rover& rover) { rover.note(leaf); }).on_enter([=](Rover& rover, Control& control) {
                rover.note(region + leaf);
                if (rover.one_in(11, 0)) control.raise(Call::poke);
                if (rover.one_in(97, 0)) control.stop();
            });
            states[leaf].to(states[(leaf + 1) % leaves]).when([=](const Rover& rover) {
                return rover.one_in(chances, region);
            });
            states[leaf].to(states[(leaf + 2) % leaves]).after(0.5);
            states[leaf].to(states[(leaf + 3) % leaves]).on(Call::poke);
        }
    }
    return b.build();
}

}  // namespace

TEST_CASE("each agent does as an FSM does, however many regions and leaves there are, and however many move") {
    struct Shape {
        std::uint32_t regions, leaves, chances, agents;
    };
    for (const Shape shape : {Shape{2, 4, 2, 300}, Shape{3, 12, 4, 2100}, Shape{1, 20, 1, 4200}, Shape{1, 900, 2, 4200},
                              Shape{8, 100, 5, 500}, Shape{9, 4, 9, 200}, Shape{1, 1100, 2, 200}}) {
        INFO(shape.regions << " regions of " << shape.leaves << " leaves");
        const stance::Chart<Rover> chart = make_rings(shape.regions, shape.leaves, shape.chances);
        stance::Crowd<Rover> crowd{chart};
        std::vector<stance::FSM<Rover>> machines(shape.agents, stance::FSM<Rover>{chart});
        std::vector<Rover> loners;
        for (std::uint32_t agent = 0; agent < shape.agents; ++agent) {
            machines[agent].start(loners.emplace_back(Rover{agent}));
            const std::uint32_t leaf = shape.chances == 1 ? 0 : agent % shape.leaves;
            machines[agent].go_to(loners[agent], chart.at("Top/0/" + std::to_string(leaf)));
            crowd.adopt(machines[agent]);
        }
        std::vector<Rover> rovers = loners;
        for (int frame = 0; frame < 4; ++frame) {
            crowd.update(rovers, 0.25);
            const stance::StateId counted = chart.at("Top/" + std::to_string(shape.regions - 1) + "/1");
            std::size_t astray = 0;
            std::size_t inside = 0;
            for (std::uint32_t agent = 0; agent < shape.agents; ++agent) {
                machines[agent].update(loners[agent], 0.25);
                const bool same =
                    rovers[agent].trace == loners[agent].trace && crowd.current(agent) == machines[agent].current();
                astray += same ? 0 : 1;
                inside += machines[agent].is_in(counted) ? 1U : 0U;
            }
            CHECK(crowd.count(counted) == inside);
            CHECK(astray == 0);
        }
    }
}
