#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "character_movement.hpp"
#include "support/catch.hpp"

using example::Character;

namespace {

using Message = void (*)(Character&);

constexpr Message move = [](Character& c) { c.move(); };
constexpr Message stop = [](Character& c) { c.stop(); };
constexpr Message sprint = [](Character& c) { c.sprint(); };
constexpr Message stop_sprinting = [](Character& c) { c.stop_sprinting(); };
constexpr Message crouch = [](Character& c) { c.crouch(); };
constexpr Message jump = [](Character& c) { c.jump(); };
constexpr Message done_jumping = [](Character& c) { c.done_jumping(); };

const std::string idle = "Standing/Idle";
const std::string moving = "Standing/Moving";
const std::string sprinting = "Standing/Sprinting";
const std::string crouched = "Crouching/Idle";
const std::string sneaking = "Crouching/Moving";
const std::string jumping = "Jumping";

Character after(const std::vector<Message>& messages, const example::Attributes& attributes = {}) {
    Character character{attributes};
    for (const Message message : messages) message(character);
    return character;
}

void run(Character& character, int frames) {
    for (int frame = 0; frame < frames; ++frame) character.update(1.0F / 60);
}

bool about(double value, double expected) { return std::abs(value - expected) < 1e-3; }

}  // namespace

TEST_CASE("each of the character's six states answers each of the seven messages") {
    static constexpr std::array messages{move, stop, sprint, stop_sprinting, crouch, jump, done_jumping};
    struct Row {
        std::string state;
        std::vector<Message> way_in;
        std::array<std::string, messages.size()> answers;
    };
    const std::vector<Row> table{
        {idle, {}, {moving, idle, sprinting, idle, crouched, jumping, idle}},
        {moving, {move}, {moving, idle, sprinting, moving, sneaking, jumping, moving}},
        {sprinting, {move, sprint}, {sprinting, idle, sprinting, moving, sprinting, jumping, sprinting}},
        {crouched, {crouch}, {sneaking, crouched, crouched, crouched, idle, jumping, crouched}},
        {sneaking, {move, crouch}, {sneaking, crouched, sneaking, sneaking, moving, jumping, sneaking}},
        {jumping, {jump}, {jumping, jumping, jumping, jumping, jumping, jumping, idle}},
    };
    for (const Row& row : table) {
        for (std::size_t column = 0; column < messages.size(); ++column) {
            INFO(row.state << ", message " << column);
            Character character = after(row.way_in);
            REQUIRE(character.state() == row.state);
            messages[column](character);
            CHECK(character.state() == row.answers[column]);
        }
    }
}

TEST_CASE("the character lands standing, and moving if a direction is still held") {
    CHECK(after({move, sprint, jump, done_jumping}).state() == moving);
    CHECK(after({move, crouch, jump, done_jumping}).state() == moving);
    CHECK(after({crouch, jump, done_jumping}).state() == idle);
    CHECK(after({jump, move, done_jumping}).state() == moving);
    CHECK(after({move, jump, stop, done_jumping}).state() == idle);
}

TEST_CASE("a sprint from a standstill ends in one") { CHECK(after({sprint, stop_sprinting}).state() == idle); }

TEST_CASE("each of the character's states has its speed and its rate of energy") {
    struct Row {
        std::vector<Message> way_in;
        double speed;
        double energy_a_second;
    };
    const std::vector<Row> table{{{}, 0, 10},       {{move}, 4, 7.5},         {{move, sprint}, 8, -25},
                                 {{crouch}, 0, 10}, {{move, crouch}, 2, 7.5}, {{move, sprint, jump}, 4, 0},
                                 {{jump}, 0, 0},    {{jump, move}, 4, 0}};
    example::Attributes half_tired;
    half_tired.energy = 50;
    for (const Row& row : table) {
        Character character = after(row.way_in, half_tired);
        INFO(character.state());
        run(character, 60);
        CHECK(about(character.attributes().position.y, row.speed));
        CHECK(about(character.attributes().energy, 50 + row.energy_a_second));
    }
}

TEST_CASE("the character moves in any direction at the same speed, and a direction of nothing is a stop") {
    Character character;
    character.move({-30, 40});
    run(character, 60);
    CHECK(about(character.attributes().position.x, -2.4));
    CHECK(about(character.attributes().position.y, 3.2));
    CHECK(character.attributes().energy == 100);

    character.move({0, 0});
    CHECK(character.state() == idle);
}

TEST_CASE("out of energy, the character walks, and cannot sprint until it is back at 30") {
    Character character = after({move, sprint});
    run(character, 239);
    CHECK(character.state() == sprinting);
    run(character, 1);
    CHECK(character.state() == moving);
    CHECK(character.attributes().energy == 0);

    for (const Message message : {jump, stop, done_jumping}) message(character);
    run(character, 179);
    character.sprint();
    CHECK(character.state() == idle);
    CHECK(character.attributes().fatigued);

    run(character, 1);
    character.sprint();
    CHECK(character.state() == sprinting);
    CHECK_FALSE(character.attributes().fatigued);
}
