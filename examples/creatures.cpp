// One chart-building function for four species. Each fills the out-of-combat slot with one State object, shared by
// all of its kind, so whatever a creature has to remember lives on its own blackboard.
#include <algorithm>
#include <array>
#include <chrono>
#include <iostream>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include <stance/stance.hpp>

#include "common/field.hpp"
#include "common/inspect.hpp"
#include "common/shell.hpp"

namespace {

using namespace std::chrono_literals;
using example::say;
using example::Vec;

constexpr stance::Key<Vec> threat{"Threat"};
constexpr stance::Key<Vec> destination{"Destination"};
constexpr stance::Key<std::size_t> patrol_point{"PatrolPoint"};
constexpr stance::Key<std::size_t> prey{"Prey"};

struct World;

struct Creature {
    World* world;
    std::string name;
    char mark;
    float speed;
    Vec position;
    stance::Blackboard board;
    stance::FSM<Creature> fsm;

    bool walk_to(Vec goal, float dt) { return move_toward(position, goal, speed * dt); }
};

struct World {
    std::vector<Creature> creatures;
    stance::Blackboard squad;  // the parent of every soldier's board
    std::optional<Vec> intruder;
    bool ground_shakes = false;  // the intruder has just moved
    std::minstd_rand dice{7};

    Vec random_place() {
        return {static_cast<float>(dice() % example::field_width), static_cast<float>(dice() % example::field_height)};
    }
};

using Behaviour = stance::State<Creature>;

/// Every species fights alike. What it does the rest of the time is `behaviour`.
stance::Chart<Creature> make_chart(const std::string& name, const std::shared_ptr<Behaviour>& behaviour) {
    stance::Builder<Creature> b;
    auto at_ease = b.state(name, behaviour);
    auto combat = b.state("Combat").on_exit([](Creature& self) { self.board.erase(threat); });
    auto closing = combat.state("Closing");
    auto fighting = combat.state("Fighting").on_enter([](const Creature& self) { say(self.name, " fights"); });
    closing.on_enter([](const Creature& self) { say(self.name, " heads for the threat at ", self.board.get(threat)); })
        .on_stay([](Creature& self, float dt) { self.walk_to(self.board.get_or(threat, self.position), dt); });

    // A read falls through to the parent board, so the squad's alarm counts as each soldier's own threat.
    at_ease.to(combat).when([](const Creature& self) { return self.board.contains(threat); }).named("threat");
    combat.any().to(at_ease).when([](const Creature& self) { return !self.board.contains(threat); }).named("all clear");
    closing.to(fighting)
        .when([](const Creature& self) { return distance(self.position, self.board.get_or(threat, {})) <= 1; })
        .named("in reach");
    fighting.to(at_ease).after(2s).then([](Creature& self) {
        say(self.name, " ends the fight");
        self.world->intruder.reset();
        self.world->squad.erase(threat);
    });
    return b.build();
}

/// Makes the intruder a threat, if it is within `range`.
void notice_intruder(Creature& self, float range, const char* how) {
    const std::optional<Vec>& intruder = self.world->intruder;
    if (!intruder || distance(self.position, *intruder) > range) return;
    say(self.name, ' ', how);
    self.board.set(threat, *intruder);
}

struct Patrol : Behaviour {
    static constexpr std::array<Vec, 4> waypoints{{{2, 1}, {12, 1}, {12, 10}, {2, 10}}};

    void enter(Creature& self, stance::Control&) override {
        const bool knows_route = self.board.contains(patrol_point);
        if (!knows_route) self.board.set(patrol_point, nearest_waypoint(self.position));
        say(self.name, knows_route ? " carries on to waypoint " : " finds the nearest waypoint, ",
            self.board.get(patrol_point));
    }
    void stay(Creature& self, stance::Control& control) override {
        const std::size_t index = self.board.get(patrol_point);
        if (self.walk_to(waypoints[index], control.dt())) {
            say(self.name, " passes waypoint ", index);
            self.board.set(patrol_point, (index + 1) % waypoints.size());
        }
        notice_intruder(self, 3, "sees the intruder");
    }

    static std::size_t nearest_waypoint(Vec from) {
        const auto nearer = [from](Vec a, Vec b) { return distance(from, a) < distance(from, b); };
        return static_cast<std::size_t>(std::min_element(waypoints.begin(), waypoints.end(), nearer) -
                                        waypoints.begin());
    }
};

struct Wander : Behaviour {
    void stay(Creature& self, stance::Control& control) override {
        if (self.walk_to(self.board.get_or(destination, self.position), control.dt())) {
            self.board.set(destination, self.world->random_place());
        }
        if (self.world->ground_shakes) notice_intruder(self, 6, "feels a vibration");
    }
};

struct Hunt : Behaviour {
    void stay(Creature& self, stance::Control& control) override {
        if (!self.board.contains(prey)) choose_prey(self);
        Creature& rabbit = self.world->creatures[self.board.get(prey)];
        if (self.walk_to(rabbit.position, control.dt())) {
            rabbit.position = self.world->random_place();
            say(self.name, " pounces, and ", rabbit.name, " bolts to ", rabbit.position);
            self.board.erase(prey);
        }
        notice_intruder(self, 2, "smells the intruder");
    }

    static void choose_prey(Creature& self) {
        const std::vector<Creature>& all = self.world->creatures;
        const auto remoteness = [&](const Creature& other) {
            return std::pair{other.mark != 'r', distance(self.position, other.position)};  // rabbits come first
        };
        const auto chosen = std::min_element(all.begin(), all.end(), [&](const Creature& a, const Creature& b) {
            return remoteness(a) < remoteness(b);
        });
        self.board.set(prey, static_cast<std::size_t>(chosen - all.begin()));
        say(self.name, " hunts ", chosen->name);
    }
};

struct LieInWait : Behaviour {
    void enter(Creature& self, stance::Control&) override { say(self.name, " lies in wait"); }
    void stay(Creature& self, stance::Control&) override { notice_intruder(self, 1.5F, "springs its ambush"); }
};

void populate(World& world) {
    const auto add = [&](const std::string& species, char mark, float speed, const stance::Chart<Creature>& chart,
                         const std::vector<Vec>& places, const stance::Blackboard& board = {}) {
        int number = 0;
        for (const Vec place : places) {
            world.creatures.push_back({&world, example::text(species, ' ', ++number), mark, speed, place, board,
                                       stance::FSM<Creature>{chart}});
        }
    };
    add("Soldier", 'S', 2, make_chart("Patrol", std::make_shared<Patrol>()), {{4, 3}, {10, 2}, {9, 8}},
        stance::Blackboard{&world.squad});
    add("Spider", 'x', 1, make_chart("Wander", std::make_shared<Wander>()), {{26, 2}, {20, 9}});
    add("Wolf", 'W', 2.5F, make_chart("Hunt", std::make_shared<Hunt>()), {{16, 5}});
    add("Rabbit", 'r', 4, make_chart("LieInWait", std::make_shared<LieInWait>()), {{22, 1}, {29, 10}});
}

std::string draw(const World& world) {
    example::Picture picture;
    for (const Vec waypoint : Patrol::waypoints) picture.put(waypoint, '.');
    if (world.intruder) picture.put(*world.intruder, '@');
    for (const Creature& creature : world.creatures) picture.put(creature.position, creature.mark);
    return picture.text() + "S soldier   x spider   W wolf   r rabbit   @ intruder   . waypoint\n";
}

}  // namespace

int main(int argc, char** argv) {
    World world;
    populate(world);

    example::Shell shell{"creatures", "Soldiers, spiders, wolves and rabbits: one kind of chart, with a slot for each.",
                         "wait 3, alarm 7 5, wait 5, intruder 26 1, wait 3"};
    shell.on_start = [&] {
        for (Creature& creature : world.creatures) creature.fsm.start(creature);
    };
    shell.on_frame = [&](float dt) {
        for (Creature& creature : world.creatures) creature.fsm.update(creature, dt);
        world.ground_shakes = false;
    };
    shell.draw = [&] { return draw(world); };
    shell.inspection = example::inspect(world.creatures.front().fsm);  // the first soldier

    shell.command_with("intruder X Y", "drop the intruder into the world (30 by 11)", [&](example::Words& words) {
        return [&, place = example::read_place(words)] {
            world.intruder = place;
            world.ground_shakes = true;
        };
    });
    shell.command_with("alarm [X Y]", "call the squad to a place, through its board", [&](example::Words& words) {
        const Vec place = words.number_follows() ? example::read_place(words) : Vec{7, 5};
        return [&, place] { world.squad.set(threat, place); };
    });
    shell.command("all_clear", "call off the alarm", [&] { world.squad.erase(threat); });
    shell.command("look", "draw the world", [&] { std::cout << draw(world); });
    shell.key('a', "alarm");
    shell.key('c', "all_clear");
    shell.key('1', "intruder 12 5");
    shell.key('2', "intruder 24 5");
    return shell.run(argc, argv);
}
