#include "siege.hpp"

#include <cstdint>
#include <utility>

namespace siege {
namespace {

struct Quiver : stance::State<Soldier> {
    int arrows = 20;
    std::vector<std::string> trophies;

    void enter(Soldier& soldier, stance::Control&) override {
        if (arrows > 0) --arrows;
        if (trophies.size() < 2) trophies.emplace_back("a helmet with a long plume");
        soldier.note("arrows=" + std::to_string(arrows));
    }
    void serialize(stance::Archive& archive) override { archive(arrows, trophies); }
};

struct EverySecondTime : stance::Transition<Soldier> {
    bool open = true;

    void arm(Soldier&, stance::Control&) override { open = !open; }
    [[nodiscard]] bool decide(const Soldier&, const stance::Control&) const override { return open; }
    void serialize(stance::Archive& archive) override { archive(open); }
};

auto noting(const char* what) {
    return [what](Soldier& soldier) { soldier.note(what); };
}

stance::Chart<Soldier> make_chart(bool patched) {
    stance::Builder<Soldier> b;
    if (patched) b.state("Training").every(2, noting("drill"));
    auto camp = b.state(patched ? "Barracks" : "Camp");
    auto rest = camp.state("Rest").on_stay(noting("rest"));
    auto cook = camp.state("Cook").on_stay(noting("cook"));
    auto battle = b.parallel("Battle").every(1, noting("drum"));
    auto legs = battle.state("Legs");
    auto march = legs.state("March");
    auto there = legs.final_state("There");
    auto arms = battle.state("Arms");
    auto bow = patched ? arms.state("Bow") : arms;
    auto aim = bow.state("Aim");
    auto shoot = bow.state("Shoot", Quiver{});
    auto dead = b.final_state("Dead").on_enter(noting("fell"));
    b.initial(camp);
    if (patched) {
        camp.formerly("Camp");
        aim.formerly("Battle/Arms/Aim").to(shoot).after([](Soldier&) { return 9; });
        shoot.formerly("Battle/Arms/Shoot");
    }

    rest.to(cook).after(1);
    cook.to(rest).after(2);
    camp.to(battle).on(Order::advance);
    camp.to(battle.deep_history()).on(Order::resume);
    battle.to(camp.history()).on(Order::recall);
    march.to(there).after([](Soldier& soldier) { return 2 + soldier.number % 3; }).then(noting("arrived"));
    legs.react().on_done().when(&Soldier::ready).then(noting("dug in"));
    aim.to(shoot).on(Order::attack);
    shoot.to(aim).on(Order::hold).via(EverySecondTime{});
    shoot.to(shoot).after(patched ? 2 : 3);
    b.any().to(dead).after([](Soldier&) { return 60; });
    b.any().to(dead).on(Order::fall).named("slain");
    return b.build();
}

stance::Chart<Soldier> make_flat_chart() {
    stance::Builder<Soldier> b;
    auto rest = b.state("Rest").formerly("Camp/Rest").on_stay(noting("rest"));
    auto cook = b.state("Cook").formerly("Camp/Cook").on_stay(noting("cook"));
    auto sleep = b.state("Sleep").on_exit(noting("woke"));
    rest.to(cook).on(Order::advance);
    rest.to(sleep).when(&Soldier::ready);
    cook.to(rest).on(Order::recall);
    cook.to(sleep).after(2);
    sleep.to(rest).after(1);
    b.any().to(b.final_state("Dead")).on(Order::fall);
    return b.build();
}

}  // namespace

const stance::Chart<Soldier>& chart(Edition edition) {
    static const stance::Chart<Soldier> charts[] = {make_chart(false), make_chart(true), make_flat_chart()};
    return charts[static_cast<std::size_t>(edition)];
}

stance::FSM<Soldier> veteran() {
    std::string log;
    Soldier soldier{&log};
    stance::FSM<Soldier> fsm{chart()};
    fsm.start(soldier);
    fsm.update(soldier, 1);
    for (const Order order : {Order::advance, Order::attack, Order::recall, Order::resume}) fsm.send(soldier, order);
    fsm.update(soldier, 1.25);
    fsm.set_enabled(chart().transition_at(chart().transition_count() - 1), false);  // "slain"
    return fsm;
}

Army::Army(Edition edition, std::size_t size) : crowd{chart(edition)} {
    while (crowd.size() < size) crowd.add(Soldier{&log});
    muster();
}

void Army::muster() {
    soldiers.clear();
    while (soldiers.size() < crowd.size()) soldiers.push_back({&log, static_cast<int>(soldiers.size())});
}

std::string Army::play(int frame) {
    for (std::size_t agent = 0; agent < soldiers.size(); ++agent) {
        const std::uint64_t roll = stance::detail::hash_combine(agent + 1, static_cast<std::uint64_t>(frame) << 20U);
        const auto order = static_cast<int>(roll % 16);
        soldiers[agent].ready = roll % 7 == 0;
        if (order < order_count - 1) crowd.send(soldiers, agent, static_cast<Order>(order));
        if (roll % 101 == 0) crowd.send(soldiers, agent, Order::fall);
        if (roll % 103 == 0) crowd.stop(soldiers, agent);
        if (roll % 5 == 0 && !crowd.running(agent)) crowd.start(soldiers, agent);
    }
    crowd.update(soldiers, 0.5);
    return std::exchange(log, {});
}

const stance::SavedTypes& types() {
    static const stance::SavedTypes listed =
        stance::SavedTypes{}.add<Banner>("Banner").add<stance::Blackboard>("Board");
    return listed;
}

stance::Blackboard stores() {
    stance::Blackboard board;
    board["besieged"] = true;
    board["losses"] = std::int32_t{-300};
    board["gold"] = std::uint64_t{1} << 40U;
    board["morale"] = 0.75F;
    board["rations"] = std::vector{1.5, 2.25};
    board["captain"] = "Greta";
    board["gates"] = std::vector<std::string>{"north", "south"};
    board["banner"] = Banner{"onward", {{"and upward", {}}}};
    return board;
}

}  // namespace siege
