// A boss fight: phases that complete, regions side by side, a stun that resumes by deep history, and a combo that
// is driven by an event's payload.
#include <algorithm>
#include <array>
#include <chrono>
#include <string>

#include <stance/stance.hpp>

#include "common/inspect.hpp"
#include "common/shell.hpp"

namespace {

using namespace std::chrono_literals;
using example::say;

struct Boss {
    int health = 100;
    int attack = 0;  // the place in the combo
};

struct Hit {
    int damage;
};
struct Stun {};
struct Strike {
    int index;
};

constexpr std::array attacks{"jab", "sweep", "slam", "whirlwind"};

struct Phase {
    const char* name;
    int ends_at_health;
    int combo_length;
    double rest;  // seconds between combos
};

/// A phase is two regions. It is complete when both have reached a final state.
stance::StateRef<Boss> add_phase(stance::StateRef<Boss> fight, Phase rules) {
    auto phase = fight.parallel(rules.name).on_enter([rules] { say("Phase: ", rules.name); });
    const auto worn_down = [rules](const Boss& boss) { return boss.health <= rules.ends_at_health; };

    auto movement = phase.state("Movement");
    auto circling = movement.state("Circling").on_enter([] { say("  circles"); });
    auto charging = movement.state("Charging").on_enter([] { say("  charges"); });
    auto withdrawn = movement.final_state("Withdrawn").on_enter([] { say("  withdraws"); });
    movement.any().to(withdrawn).when(worn_down).named("worn down");
    circling.to(charging).after(3s);
    charging.to(circling).after(1s);

    auto weapon = phase.state("Weapon");
    auto resting = weapon.state("Resting");
    auto attacking = weapon.state("Attacking");
    auto lowered = weapon.final_state("Lowered").on_enter([] { say("  lowers its weapon"); });
    resting.to(lowered).when(worn_down).named("worn down");  // only from Resting: a combo is always finished
    resting.every(rules.rest, [](stance::Control& control) { control.raise(Strike{0}); });
    resting.to(attacking).on<Strike>();

    // One state plays every attack. The event that enters it says which; after a stun there is none, and the
    // interrupted attack starts over.
    attacking.on_enter([](Boss& boss, stance::Control& control) {
        if (const Strike* strike = control.event<Strike>()) boss.attack = strike->index;
        say("  attack ", boss.attack + 1, ": ", attacks.at(static_cast<std::size_t>(boss.attack)));
    });
    attacking.every(500ms, [](const Boss& boss, stance::Control& control) { control.raise(Strike{boss.attack + 1}); });
    attacking.to(attacking)
        .on<Strike>()
        .when([rules](const Strike& strike) { return strike.index < rules.combo_length; })
        .named("next attack");
    attacking.to(resting).on<Strike>().named("combo over");
    return phase;
}

stance::Chart<Boss> make_chart() {
    stance::Builder<Boss> b;
    auto fight = b.state("Fight");
    auto duel = add_phase(fight, {.name = "Duel", .ends_at_health = 60, .combo_length = 3, .rest = 2});
    auto fury = add_phase(fight, {.name = "Fury", .ends_at_health = 20, .combo_length = 4, .rest = 1});
    auto kneeling = fight.state("Kneeling").on_enter([] { say("Kneels, and waits for the last blow"); });
    duel.to(fury).on_done();
    fury.to(kneeling).on_done();

    auto stunned = b.state("Stunned").on_enter([] { say("Stunned"); }).on_exit([] { say("The stun ends"); });
    auto defeated = b.final_state("Defeated").on_enter([] { say("Defeated"); });

    // any() beats every transition inside its scope, so nothing that the boss is doing can delay these.
    b.any().to(defeated).immediately().when([](const Boss& boss) { return boss.health == 0; }).named("no health");
    b.any().to(stunned).on<Stun>();
    b.any().react().on<Hit>().then([](Boss& boss, const Hit& hit) {
        boss.health = (std::max)(0, boss.health - hit.damage);
        say("Hit for ", hit.damage, ": health ", boss.health);
    });
    stunned.to(fight.deep_history()).after(2s);
    return b.build();
}

std::string describe(const Boss& boss, const stance::FSM<Boss>& fsm) {
    std::string line = example::text("Health ", boss.health);
    for (const stance::StateId leaf : fsm.active()) line += example::text(", ", fsm.chart().path(leaf));
    return line;
}

}  // namespace

int main(int argc, char** argv) {
    Boss boss;
    stance::FSM<Boss> fsm{make_chart()};

    example::Shell shell{"boss", "A boss with phases, movement and a weapon side by side, a stun and a combo.",
                         "wait 2.7, stun, wait 2.2, hit 45, wait 3, hit 40, wait 2, hit 15"};
    shell.frame_after_command = false;
    shell.on_start = [&] { fsm.start(boss); };
    shell.on_frame = [&](float dt) { fsm.update(boss, dt); };
    shell.draw = [&] { return describe(boss, fsm) + '\n'; };
    shell.inspection = example::inspect(fsm);

    shell.command_with("hit [DAMAGE]", "hit the boss, for 10 unless a number follows", [&](example::Words& words) {
        const int damage = words.number_follows() ? words.whole_number("a whole number", 0, 1'000'000) : 10;
        return [&, damage] { fsm.send(boss, Hit{damage}); };
    });
    shell.command("stun", "stun it for 2 seconds", [&] { fsm.send(boss, Stun{}); });
    shell.command("status", "print its health and active states", [&] { say(describe(boss, fsm)); });
    shell.key('h', "hit");
    shell.key('s', "stun");
    return shell.run(argc, argv);
}
