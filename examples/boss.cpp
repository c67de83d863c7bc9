// A boss fight: phases that complete, regions side by side, a stun that resumes by deep history, and a combo that
// is driven by an event's payload. Below the machine: saving, rewinding, and patching the chart mid-fight.
#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <deque>
#include <stdexcept>
#include <string>
#include <vector>

#include <stance/stance.hpp>

#include "common/files.hpp"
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

/// The patch renames a state, adds another and changes two delays.
enum class Version { original, patched };

struct Phase {
    const char* name;
    int ends_at_health;
    int combo_length;
    double rest;  // seconds between combos
};

/// A phase is two regions. It is complete when both have reached a final state.
stance::StateRef<Boss> add_phase(stance::StateRef<Boss> fight, Version version, Phase rules) {
    auto phase = fight.parallel(rules.name).on_enter([rules] { say("Phase: ", rules.name); });
    const auto worn_down = [rules](const Boss& boss) { return boss.health <= rules.ends_at_health; };

    auto movement = phase.state("Movement");
    auto circling =
        movement.state(version == Version::patched ? "Prowling" : "Circling").on_enter([] { say("  circles"); });
    auto charging = movement.state("Charging").on_enter([] { say("  charges"); });
    auto withdrawn = movement.final_state("Withdrawn").on_enter([] { say("  withdraws"); });
    movement.any().to(withdrawn).when(worn_down).named("worn down");
    if (version == Version::patched) {
        circling.formerly(example::text("Fight/", rules.name, "/Movement/Circling"));  // so that old saves load
        auto roaring = movement.state("Roaring").on_enter([] { say("  roars"); });
        circling.to(roaring).after(2s);
        roaring.to(charging).after(500ms);
    } else {
        circling.to(charging).after(3s);
    }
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

stance::Chart<Boss> make_chart(Version version) {
    stance::Builder<Boss> b;
    auto fight = b.state("Fight");
    auto duel = add_phase(fight, version, {.name = "Duel", .ends_at_health = 60, .combo_length = 3, .rest = 2});
    auto fury = add_phase(fight, version, {.name = "Fury", .ends_at_health = 20, .combo_length = 4, .rest = 1});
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
    stunned.to(fight.deep_history()).after(version == Version::patched ? 1s : 2s);
    return b.build();
}

/// All that changes in a fight. A copy is a snapshot, and assigning it back is a rollback.
struct Game {
    Boss boss;
    stance::FSM<Boss> fsm{make_chart(Version::original)};
    std::int64_t frame = 0;
};

void expect_loaded(const stance::LoadResult& result, const std::string& what) {
    if (!result) throw std::runtime_error{what + ": " + result.message()};
}

// A machine's save leaves out its context, which is the game's own. A blackboard holds both, under one checksum.
void save(const Game& game, const std::string& file) {
    stance::Blackboard board;
    board["machine"] = game.fsm.save();
    board["health"] = game.boss.health;
    board["attack"] = game.boss.attack;
    board["frame"] = game.frame;
    example::write_file(file, board.save());
}

void load(Game& game, const std::string& file) {
    const std::string what = '"' + file + '"';
    stance::Blackboard board;
    expect_loaded(board.load(example::read_file(file)), what);
    const Boss boss{board.get<int>("health"), board.get<int>("attack")};
    const auto frame = board.get<std::int64_t>("frame");

    // The last thing that can fail comes before the first change.
    expect_loaded(game.fsm.load(board.get<std::vector<std::byte>>("machine")), what);
    game.boss = boss;
    game.frame = frame;
}

/// Hot reload is a load into a machine of the new chart. No hook runs, and timers carry on.
void reload(Game& game) {
    stance::FSM<Boss> patched{make_chart(Version::patched)};
    expect_loaded(patched.load(game.fsm.save()), "reload");
    game.fsm = patched;
}

/// The game as it was before each frame of the last minute.
class Past {
public:
    void remember(const Game& game) {
        if (std::ssize(games_) == frames_kept) games_.pop_front();
        games_.push_back(game);
    }

    /// Undoes everything, loads and reloads too, as far as it remembers. @return the seconds undone.
    double rewind(Game& game, double seconds) {
        const auto frames =
            std::min<std::ptrdiff_t>(std::lround(seconds * example::frames_per_second), std::ssize(games_));
        const auto then = games_.end() - frames;
        if (frames > 0) game = *then;
        games_.erase(then, games_.end());
        return static_cast<double>(frames) / example::frames_per_second;
    }

private:
    static constexpr int frames_kept = 60 * example::frames_per_second;

    std::deque<Game> games_;
};

std::string describe(const Game& game) {
    std::string line = example::text("Health ", game.boss.health);
    for (const stance::StateId leaf : game.fsm.active()) line += example::text(", ", game.fsm.chart().path(leaf));
    return line;
}

}  // namespace

int main(int argc, char** argv) {
    Game game;
    Past past;
    const auto announce = [&](const auto&... what) {
        example::frame = game.frame;
        say(what..., ". ", describe(game));
    };

    example::Shell shell{
        "boss", "A boss with phases, movement and a weapon side by side, a stun and a combo.",
        "wait 2.7, stun, wait 2.2, rewind 1, wait 1, hit 45, wait 1, reload, wait 2, hit 40, wait 2, hit 15"};
    shell.frame_after_command = false;
    shell.on_start = [&] { game.fsm.start(game.boss); };
    shell.on_frame = [&](float dt) {
        past.remember(game);
        ++game.frame;
        game.fsm.update(game.boss, dt);
    };
    shell.draw = [&] { return describe(game) + '\n'; };
    shell.inspection = example::inspect(game.fsm);

    shell.command_with("hit [DAMAGE]", "hit the boss, for 10 unless a number follows", [&](example::Words& words) {
        const int damage = words.number_follows() ? words.whole_number("a whole number", 0, 1'000'000) : 10;
        return [&, damage] { game.fsm.send(game.boss, Hit{damage}); };
    });
    shell.command("stun", "stun it for 2 seconds", [&] { game.fsm.send(game.boss, Stun{}); });
    shell.command("status", "print its health and active states", [&] { say(describe(game)); });
    shell.command_with("save FILE", "save the fight", [&](example::Words& words) {
        return [&, file = words.word("a file name")] {
            save(game, file);
            announce("Saved ", file);
        };
    });
    shell.command_with("load FILE", "carry on from a save, even one from before the patch", [&](example::Words& words) {
        return [&, file = words.word("a file name")] {
            load(game, file);
            announce("Loaded ", file);
        };
    });
    shell.command_with("rewind SECONDS", "go back in time, by up to a minute", [&](example::Words& words) {
        return [&, seconds = words.seconds()] { announce("Rewound ", past.rewind(game, seconds), " s"); };
    });
    shell.command("reload", "swap in a patched chart: a roar, and a shorter stun", [&] {
        reload(game);
        announce("Patched");
    });
    shell.key('h', "hit");
    shell.key('s', "stun");
    shell.key('r', "rewind 2");
    shell.key('p', "reload");
    shell.key('k', "save boss.sav");
    shell.key('l', "load boss.sav");
    return shell.run(argc, argv);
}
