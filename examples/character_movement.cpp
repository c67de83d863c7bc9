// Drives the character in character_movement.hpp, which is where the machine is.
#include "character_movement.hpp"

#include <array>
#include <utility>

#include "common/inspect.hpp"
#include "common/shell.hpp"

namespace {

using example::Vec;

Vec read_direction(example::Words& words) {
    constexpr std::array<std::pair<std::string_view, Vec>, 5> named{
        {{"forward", {0, 1}}, {"back", {0, -1}}, {"backward", {0, -1}}, {"left", {-1, 0}}, {"right", {1, 0}}}};
    for (const auto& [name, direction] : named) {
        if (words.accept(name)) return direction;
    }
    if (!words.number_follows()) return {0, 1};
    constexpr int limit = 1'000'000;
    return {static_cast<float>(words.number("an X", -limit, limit)),
            static_cast<float>(words.number("a Y", -limit, limit))};
}

std::string describe(const example::Character& character) {
    const example::Attributes& now = character.attributes();
    return example::text(std::left, std::setw(18), character.state(), "  speed ", now.speed, "  energy ", now.energy,
                         "  fatigued ", now.fatigued ? "yes" : "no");
}

}  // namespace

int main(int argc, char** argv) {
    example::Character character;

    example::Shell shell{"character_movement", "A character who walks, sprints, crouches, jumps and tires.",
                         "move, sprint, crouch, wait 4, sprint, wait 4, crouch, jump, stop, done_jumping"};
    shell.frame_after_command = false;
    shell.on_frame = [&](float dt) { character.update(dt); };
    shell.after_command = [&] { example::say(describe(character)); };
    shell.draw = [&] { return example::text(describe(character), "  at ", character.attributes().position, '\n'); };
    // The character has started already, so the diagrams come from a machine that has nothing to light.
    stance::FSM unstarted{character.machine().chart()};
    const example::Inspection unlit = example::inspect(unstarted);
    shell.inspection = example::inspect(character.machine());
    shell.inspection.dot = unlit.dot;
    shell.inspection.mermaid = unlit.mermaid;

    shell.command_with(
        "move [DIRECTION]", "hold a direction: forward (the default), back, left, right, or X Y",
        [&](example::Words& words) { return [&, direction = read_direction(words)] { character.move(direction); }; });
    shell.command("stop", "let go of the direction", [&] { character.stop(); });
    shell.command("sprint", "sprint, if standing and not fatigued", [&] { character.sprint(); });
    shell.command("stop_sprinting", "end the sprint", [&] { character.stop_sprinting(); });
    shell.command("crouch", "crouch, or stand up again", [&] { character.crouch(); });
    shell.command("jump", "leave the ground", [&] { character.jump(); });
    shell.command("done_jumping", "land", [&] { character.done_jumping(); });

    shell.key('w', "move forward");
    shell.key('a', "move left");
    shell.key('s', "move back");
    shell.key('d', "move right");
    shell.key('x', "stop");
    shell.key('r', "sprint");
    shell.key('e', "stop_sprinting");
    shell.key('c', "crouch");
    shell.key(' ', "jump");
    shell.key('l', "done_jumping");
    return shell.run(argc, argv);
}
