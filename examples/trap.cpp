// Pressure plates that are told of a collision, beside the same machine polling for one.
#include <chrono>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <stance/stance.hpp>

#include "common/inspect.hpp"
#include "common/shell.hpp"

namespace {

using namespace std::chrono_literals;
using example::say;

/// Walkers in a corridor of tiles, each of which is a plate. It stands in for a physics engine.
struct Physics {
    struct Tile {
        bool pressed = false;
        stance::TransitionId listener;  // null while nothing listens
    };
    struct Contact {
        std::size_t tile;
        stance::TransitionId listener;
    };

    std::vector<Tile> tiles;
    std::vector<float> walkers;

    /// Moves the walkers. @return the contacts that somebody listens for.
    std::vector<Contact> step(float dt);
};

struct Tally {
    long long conditions = 0;
    int sprung = 0;
};

/// The context is made afresh for each call, so traps may move in memory between calls.
struct Trap {
    Physics& physics;
    Tally& tally;
    std::size_t tile;
    bool narrated;

    [[nodiscard]] bool is_pressed() const {
        ++tally.conditions;  // for the comparison only: a real guard changes nothing
        return physics.tiles[tile].pressed;
    }
    void narrate(const char* state) const {
        if (narrated) say("Trap ", tile, ": ", state);
    }
};

/// Listens only while its source is active. It keeps no data, so one object serves every trap.
struct Collision : stance::Transition<Trap> {
    void arm(Trap& trap, stance::Control& control) override {
        trap.physics.tiles[trap.tile].listener = control.transition();
    }
    bool decide(const Trap& trap, const stance::Control&) const override { return trap.is_pressed(); }
    void disarm(Trap& trap, stance::Control&) override { trap.physics.tiles[trap.tile].listener = {}; }
};

enum class Style { listening, polling };

stance::Chart<Trap> make_chart(Style style) {
    stance::Builder<Trap> b;
    auto armed = b.state("Armed").on_enter([](const Trap& trap) { trap.narrate("Armed"); });
    auto triggered = b.state("Triggered").on_enter([](const Trap& trap) { trap.narrate("Triggered"); });
    auto sprung = b.state("Sprung").on_enter([](const Trap& trap) { trap.narrate("Sprung"); });
    sprung.on_enter([](Trap& trap) { ++trap.tally.sprung; });

    auto stepped_on = armed.to(triggered).named("collision");
    if (style == Style::listening) {
        stepped_on.manual().via(std::make_shared<Collision>());  // update() never looks at it
    } else {
        stepped_on.when(&Trap::is_pressed);
    }
    triggered.to(sprung).after(500ms);
    sprung.to(armed).after(2s);
    return b.build();
}

struct Corridor {
    explicit Corridor(Style kind) : style{kind} { traps.emplace_back(chart); }

    Style style;
    stance::Chart<Trap> chart = make_chart(style);
    std::vector<stance::FSM<Trap>> traps;  // one a tile
    Physics physics;
    Tally tally;

    Trap context(std::size_t tile) { return {physics, tally, tile, style == Style::listening && tile == 0}; }

    /// Lengthens the corridor to `length`. The vector moves the machines as it grows, which runs no hooks.
    void extend_to(std::size_t length) {
        traps.resize(length, stance::FSM<Trap>{chart});
        for (std::size_t tile = physics.tiles.size(); tile < length; ++tile) {
            physics.tiles.emplace_back();
            traps[tile].start(context(tile));
        }
    }

    void update(float dt) {
        const std::vector<Physics::Contact> contacts = physics.step(dt);
        for (std::size_t tile = 0; tile < traps.size(); ++tile) traps[tile].update(context(tile), dt);
        // With two walkers on one plate, the second report finds Armed already left, and does nothing.
        for (const auto& [tile, listener] : contacts) traps[tile].trigger(context(tile), listener);
    }
};

std::vector<Physics::Contact> Physics::step(float dt) {
    constexpr float tiles_a_second = 5;
    for (Tile& tile : tiles) tile.pressed = false;
    for (float& walker : walkers) walker += tiles_a_second * dt;
    std::erase_if(walkers, [&](float walker) { return walker >= static_cast<float>(tiles.size()); });

    std::vector<Contact> contacts;
    for (const float walker : walkers) {
        const auto index = static_cast<std::size_t>(walker);
        tiles[index].pressed = true;
        if (tiles[index].listener) contacts.push_back({index, tiles[index].listener});
    }
    return contacts;
}

std::string describe(const Corridor& corridor) {
    return example::text(corridor.style == Style::listening ? "Listening: " : "Polling:   ", corridor.traps.size(),
                         " traps, ", corridor.tally.sprung, " sprung, ", corridor.tally.conditions,
                         " conditions evaluated");
}

std::string draw(const Corridor& corridor) {
    constexpr std::size_t shown = 70;
    std::string walkers;
    std::string plates;
    for (std::size_t tile = 0; tile < corridor.traps.size() && tile < shown; ++tile) {
        const stance::FSM<Trap>& trap = corridor.traps[tile];
        walkers += corridor.physics.tiles[tile].pressed ? '@' : ' ';
        plates += trap.is_in("Armed") ? '_' : trap.is_in("Triggered") ? '.' : '^';
    }
    return example::text(walkers, '\n', plates, "\n_ Armed   . Triggered   ^ Sprung\n");
}

}  // namespace

int main(int argc, char** argv) {
    Corridor listening{Style::listening};
    Corridor polling{Style::polling};
    const auto lay = [&](int count) {
        const std::size_t length = listening.physics.tiles.size() + static_cast<std::size_t>(count);
        for (Corridor* corridor : {&listening, &polling}) corridor->extend_to(length);
    };
    const auto report = [&] {
        for (const Corridor* corridor : {&listening, &polling}) say(describe(*corridor));
    };

    example::Shell shell{"trap", "A corridor of 20 pressure plates, listening and polling. The first one is narrated.",
                         "wait 1, walker, wait 2, lay 200, wait 1, walker, wait 4"};
    shell.on_start = [&] { lay(20); };
    shell.on_frame = [&](float dt) {
        for (Corridor* corridor : {&listening, &polling}) corridor->update(dt);
    };
    shell.on_finish = report;
    shell.draw = [&] { return example::text(draw(listening), describe(listening), '\n', describe(polling), '\n'); };
    shell.inspection = example::inspect([&]() -> auto& { return listening.traps.front(); });

    shell.command("walker", "send a walker down the corridor, at 5 tiles a second", [&] {
        for (Corridor* corridor : {&listening, &polling}) corridor->physics.walkers.push_back(0);
    });
    shell.command_with("lay COUNT", "add traps at the far end", [&](example::Words& words) {
        return [&, count = words.whole_number("a whole number of traps", 0, 100'000)] { lay(count); };
    });
    shell.command("report", "print the counts so far", report);
    shell.key('w', "walker");
    shell.key('l', "lay 10");
    return shell.run(argc, argv);
}
