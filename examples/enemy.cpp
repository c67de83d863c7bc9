// A machine written with delegates: member functions and lambdas, added to states and transitions.
#include <array>
#include <chrono>
#include <iostream>
#include <optional>

#include <stance/stance.hpp>

#include "common/field.hpp"
#include "common/inspect.hpp"
#include "common/shell.hpp"

namespace {

using namespace std::chrono_literals;
using example::say;
using example::Vec;

/// The context: all that the machine's callbacks can see. It knows nothing of states.
struct Enemy {
    static constexpr float sight = 4;
    static constexpr float reach = 1;
    static constexpr float walk_speed = 3;
    static constexpr float run_speed = 5;
    static constexpr std::array<Vec, 4> round{{{24, 2}, {24, 9}, {6, 9}, {6, 2}}};

    Vec position{6, 2};
    std::size_t corner = 0;
    Vec bed{22, 4};
    std::optional<Vec> player = Vec{0, 11};  // nothing while hidden or dead

    [[nodiscard]] bool sees_player() const { return player && distance(position, *player) <= sight; }
    [[nodiscard]] bool sees_bed() const { return distance(position, bed) <= sight; }
    [[nodiscard]] bool in_range() const { return player && distance(position, *player) <= reach; }

    void search(float dt) {
        if (move_toward(position, round[corner], walk_speed * dt)) corner = (corner + 1) % round.size();
    }
    void chase(stance::Control& control) { move_toward(position, player.value_or(position), run_speed * control.dt()); }
    void kill() { player.reset(); }
};

stance::Chart<Enemy> make_chart() {
    stance::Builder<Enemy> b;
    auto searching = b.state("Searching");  // the first state is the initial one
    auto sleeping = b.state("Sleeping");
    auto chasing = b.state("Chasing");
    auto killing = b.state("Killing");

    // A callback asks for what it needs: the context, dt, a Control, or nothing. Actions run in the order added.
    searching.on_enter([] { say("Searching: looks for the player, or else a bed"); }).on_stay(&Enemy::search);
    sleeping.on_enter([](const Enemy& enemy) { say("Sleeping: found the bed at ", enemy.bed); })
        .on_stay([](Enemy& enemy, float dt) { move_toward(enemy.position, enemy.bed, Enemy::walk_speed * dt); })
        .on_exit([] { say("Wakes up"); });
    chasing.on_enter([](const Enemy& enemy) { say("Chasing: saw the player at ", *enemy.player); })
        .on_enter(&Enemy::chase)
        .on_stay(&Enemy::chase);
    killing.on_enter(&Enemy::kill).on_enter([] { say("Killing: the player is dead"); });

    // When two transitions hold, the one declared first is taken: the player wins over the bed.
    searching.to(chasing).when(&Enemy::sees_player).named("sees player");
    searching.to(sleeping).after(3s).when(&Enemy::sees_bed).named("sees bed");
    sleeping.to(chasing).when(&Enemy::sees_player).named("sees player");
    sleeping.to(searching).after(4s);
    chasing.to(killing).when(&Enemy::in_range).named("in range");
    chasing.to(searching)
        .when([](const Enemy& enemy) { return !enemy.sees_player(); })
        .then([] { say("Lost the player"); })
        .named("lost player");
    killing.to(searching).after(1s);
    return b.build();
}

std::string draw(const Enemy& enemy, const stance::FSM<Enemy>& fsm) {
    example::Picture picture;
    picture.put(enemy.bed, '=');
    if (enemy.player) picture.put(*enemy.player, '@');
    picture.put(enemy.position, 'E');
    return example::text(picture.text(), "@ you   = bed   E the enemy, ", fsm.chart().path(fsm.current()), '\n');
}

}  // namespace

int main(int argc, char** argv) {
    Enemy enemy;
    stance::FSM<Enemy> fsm{make_chart()};

    example::Shell shell{"enemy", "An enemy that looks for the player and, finding none, for a place to sleep.",
                         "wait 9, player 24 6, wait 0.2, hide, wait 1, player 22 8, wait 3"};
    shell.on_start = [&] { fsm.start(enemy); };
    shell.on_frame = [&](float dt) { fsm.update(enemy, dt); };
    shell.draw = [&] { return draw(enemy, fsm); };
    shell.inspection = example::inspect(fsm);

    shell.command_with("player X Y", "put the player, alive, in the world (30 by 11)", [&](example::Words& words) {
        return [&, place = example::read_place(words)] { enemy.player = place; };
    });
    shell.command_with("bed X Y", "move the bed", [&](example::Words& words) {
        return [&, place = example::read_place(words)] { enemy.bed = place; };
    });
    shell.command("hide", "take the player out of the world", [&] { enemy.player.reset(); });
    shell.command("look", "draw the world", [&] { std::cout << draw(enemy, fsm); });

    const auto add_step = [&](char key, const std::string& name, Vec step) {
        shell.command(name, "move the player one step", [&enemy, step] {
            if (enemy.player) enemy.player = example::within_field(*enemy.player + step);
        });
        shell.key(key, name);
    };
    add_step('w', "up", {0, -1});
    add_step('a', "left", {-1, 0});
    add_step('s', "down", {0, 1});
    add_step('d', "right", {1, 0});
    shell.key('h', "hide");
    shell.key('r', "player 0 11");
    return shell.run(argc, argv);
}
