// A small game that uses every module, for the tests of where memory comes from and of what points into a plugin.
#pragma once

#include <array>
#include <optional>
#include <span>

#include <stance/crowd.hpp>
#include <stance/debug/recorder.hpp>
#include <stance/goap.hpp>
#include <stance/stance.hpp>

namespace game {

namespace goap = stance::goap;

struct Knight {
    int blows = 0;
    bool armed = false;
};

enum class Order { charge, halt };

struct alignas(64) Transform {
    std::array<float, 32> cells{};
};

struct Charging : stance::State<Knight> {
    int strides = 0;

    void stay(Knight&, stance::Control&) override { ++strides; }
    void serialize(stance::Archive& archive) override { archive(strides); }
};

struct Arm : goap::Action<Knight> {
    goap::Progress perform(Knight& knight, goap::Tick) override {
        knight.armed = true;
        return goap::Progress::done;
    }
};

inline stance::Chart<Knight> make_chart() {
    stance::Builder<Knight> b;
    auto idle = b.state("Idle, in a name too long for a short string");
    auto fight = b.parallel("Fight");
    auto legs = fight.state("Legs");
    auto charge = legs.state("Charge", Charging{});
    auto arms = fight.state("Arms");
    idle.to({charge, arms}).on(Order::charge).within(1);
    fight.to(idle).on(Order::halt);
    arms.every(0.5, [force = 2](Knight& knight) { knight.blows += force; });
    charge.to(legs.state("Rest")).after(10).then([](Knight&, stance::Control& control) {
        // More than a queue has room for, and each too large to lie in a message.
        for (int count = 0; count < 40; ++count) control.raise(Transform{});
    });
    return b.build();
}

inline goap::Role<Knight> make_role() {
    goap::Domain domain;
    const goap::Fact armed = domain.fact("Armed");
    const goap::ActionId arm = domain.action("Arm").causes(armed);
    goap::RoleBuilder<Knight> b{domain};
    b.sensor(armed, &Knight::armed);
    b.goal("Be armed, in a name too long for a short string", {armed});
    b.action(arm, Arm{});
    return b.build();
}

/// What a host makes and owns. Nothing in it has been used yet, so whoever plays first does all the allocating.
struct Game {
    stance::Recorder recorder;
    Knight hero;
    std::array<Knight, 3> barracks;
    std::span<Knight> knights{barracks.data(), barracks.size()};
    stance::Chart<Knight> chart = make_chart();
    goap::Role<Knight> role = make_role();
    stance::FSM<Knight> fsm;
    stance::Crowd<Knight> crowd{chart};
    std::optional<stance::Crowd<Knight>> snapshot;
    stance::Blackboard board;
    stance::Blackboard checkpoint;
    goap::Domain domain;
    goap::Planner planner;
    goap::Agent<Knight> agent;
};

}  // namespace game
