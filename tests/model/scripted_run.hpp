// One long run whose hash every compiler, optimisation level and byte order must reproduce. It needs neither a test
// framework nor exceptions. Its own arithmetic is on integers, so a different hash is the library's doing.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>

#include <stance/detail/base/bit_cast.hpp>
#include <stance/stance.hpp>

#include "random.hpp"

namespace scripted_run {

/// It changes only if the order or the timing of callbacks does, and that breaks users' replays.
inline constexpr std::uint64_t expected_hash = 0xC9FA69220D1BDD53U;

enum class Order : std::uint8_t { advance, retreat, hold };

struct Hit {
    int damage;
};

struct Soldier {
    void note(std::uint64_t value) { hash = model::mix(hash, value); }

    /// Records which callback runs, and when.
    void record(stance::Control& control) {
        note(control.state().index());
        note(control.transition().index());
        note(stance::detail::bits_as<std::uint32_t>(control.dt()));
        note(stance::detail::bits_as<std::uint64_t>(control.time_in_state()));
        if (const Hit* hit = control.event<Hit>()) note(static_cast<std::uint64_t>(hit->damage));
    }

    [[nodiscard]] bool one_in(std::uint64_t odds) const { return hash % odds == 0; }

    std::uint64_t hash = 0;
};

struct Firing : stance::State<Soldier> {
    void stay(Soldier& soldier, stance::Control& control) override {
        soldier.note(++rounds);
        if (rounds % 29 == 0) control.raise(Order::retreat);
    }

    std::uint64_t rounds = 0;
};

struct Plot {
    stance::Chart<Soldier> chart;
    stance::StateId resume;
    stance::TransitionId ambush;
};

inline Plot make_plot() {
    using namespace std::chrono_literals;
    using Ref = stance::StateRef<Soldier>;
    const auto recorded = [](Ref state) { return state.on_enter(&Soldier::record).on_exit(&Soldier::record); };

    stance::Builder<Soldier> builder;
    const Ref camp = recorded(builder.state("Camp")).every(0.7, &Soldier::record);
    const Ref battle = recorded(builder.parallel("Battle")).on_stay(&Soldier::record);
    const Ref stunned = recorded(builder.state("Stunned"));
    const Ref dead = recorded(builder.final_state("Dead"));
    const Ref legs = recorded(battle.state("Legs"));
    const Ref march = recorded(legs.state("March")).every(100ms, &Soldier::record);
    const Ref cover = recorded(legs.state("Cover"));
    const Ref arrived = recorded(legs.final_state("Arrived"));
    const Ref arms = recorded(battle.state("Arms"));
    const Ref aim = recorded(arms.state("Aim"));
    const Ref firing = recorded(arms.state("Firing", Firing{}));
    const Ref choice = recorded(arms.state("Choice"));
    const Ref empty = recorded(arms.final_state("Empty"));
    const Ref resume = battle.deep_history();

    camp.to(battle).after(3s);
    camp.to({cover, firing}).on(Order::advance).after(0.5F);
    march.to(cover).on(Order::retreat).then(&Soldier::record);
    march.to(arrived).after(2.5);
    cover.to(march).after(
        [](const Soldier& soldier) { return std::chrono::milliseconds{static_cast<int>(soldier.hash % 900)}; });
    cover.to(cover).after(600ms);
    aim.to(firing).when([](const Soldier& soldier) { return soldier.one_in(11); });
    firing.to(choice).on<Order>().then(&Soldier::record);
    choice.to(empty).immediately().when([](const Soldier& soldier) { return soldier.one_in(4); });
    choice.to(aim).immediately();
    battle.to(camp).on_done().after(4s).then(&Soldier::record);
    battle.react().on<Hit>().then(&Soldier::record);
    builder.any().to(dead).on<Hit>().when([](const Hit& hit) { return hit.damage > 95; });
    builder.any().to(stunned).on<Hit>().when([](const Hit& hit) { return hit.damage > 60; });
    stunned.to(resume).after(1.0 / 3);
    const stance::TransitionId ambush = battle.any().to(cover).manual().reenter().then(&Soldier::record);
    return {builder.build(), resume, ambush};
}

inline std::uint64_t hash() {
    constexpr std::array<double, 6> frame_times{1.0F / 60, 1.0 / 60, 1.0F / 144, 1.0 / 30, 0.0173, 0};
    const Plot plot = make_plot();
    model::Random random{1};
    Soldier soldier;
    stance::FSM<Soldier> fsm{plot.chart};
    fsm.start(soldier);
    stance::FSM<Soldier> snapshot = fsm;
    for (int frame = 0; frame < 200'000; ++frame) {
        fsm.update(soldier, random.pick(frame_times));
        switch (random.below(400)) {
        case 0:
        case 1: soldier.note(fsm.send(soldier, Hit{random.between(0, 99)}) ? 1 : 0); break;
        case 2:
        case 3: fsm.send(soldier, static_cast<Order>(random.below(3))); break;
        case 4: fsm.trigger(soldier, plot.ambush); break;
        case 5: fsm.set_enabled(plot.ambush, random.percent(70)); break;
        case 6: random.percent(80) ? snapshot = fsm : fsm = snapshot; break;
        case 7: fsm.update(soldier, random.percent(2) ? 86'400.0 : 1.25); break;
        default: break;
        }
        if (fsm.finished() && random.percent(5)) fsm.go_to(soldier, plot.resume);
        for (const stance::StateId leaf : fsm.active()) soldier.note(leaf.index());
    }
    fsm.stop(soldier);
    return soldier.hash;
}

}  // namespace scripted_run
