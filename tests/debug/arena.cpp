#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include <stb_image.h>

#include <stance/debug/lint.hpp>

#include "arena/game.hpp"
#include "examples/run.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using support::mentions;

namespace {

void play_until(arena::Game& game, int frame) {
    while (game.world.frame < frame) game.step(arena::autopilot(game.world.frame));
}

std::vector<float> picture_of(const arena::World& world) {
    std::vector<float> numbers{world.player.attributes().position.x,
                               static_cast<float>(world.tally.get<int>("bites taken"))};
    for (std::size_t at = 0; at < world.enemies.size(); ++at) {
        numbers.push_back(world.enemies[at].position.x);
        numbers.push_back(static_cast<float>(world.crowd.current(at).index()));
    }
    return numbers;
}

/// The red, green and blue bytes of each pixel.
std::string pixels_of(const std::string& png) {
    int width = 0;
    int height = 0;
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels{
        stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(png.data()), static_cast<int>(png.size()), &width,
                              &height, nullptr, 3),
        stbi_image_free};
    REQUIRE(pixels != nullptr);
    return {pixels.get(), pixels.get() + std::ptrdiff_t{3} * width * height};
}

}  // namespace

TEST_CASE("after a rewind, the same input gives the same game") {
    arena::Game game{500};
    CHECK(lint(game.world.crowd.chart()).empty());
    play_until(game, 200);
    const std::vector<float> first = picture_of(game.world);
    for (int times = 0; times < 12; ++times) REQUIRE(game.rewind());
    CHECK(game.world.frame == 80);
    CHECK(picture_of(game.world) != first);
    play_until(game, 200);
    CHECK(picture_of(game.world) == first);

    while (game.rewind()) {
    }
    CHECK(game.world.frame == 0);
}

TEST_CASE("a landing stuns the enemies near the player") {
    arena::Game game{500};
    play_until(game, 135);
    const std::size_t stunned = game.world.crowd.count(*game.world.crowd.chart().find("Stunned"));
    CHECK(stunned > 10);
    CHECK(stunned < 100);
    CHECK(game.world.tally.get<int>("stunned by the last landing") == static_cast<int>(stunned));
}

TEST_CASE("the arena runs without a display, and saves a screenshot and a trace") {
    const examples::Folder folder;
    const examples::Outcome outcome = folder.play("arena --frames 140 --screenshot shot.png --trace trace.json");
    int enemies = 0;
    for (const std::string& line : outcome.lines()) {
        const int count = std::stoi(line.substr(line.find(' ')));
        CHECK((count > 0 || line.starts_with("Hunting/Lunge")));
        enemies += count;
    }
    CHECK(enemies == 20'000);

    // These are the colours of a chasing and a stunned enemy.
    const std::string pixels = pixels_of(folder.read("shot.png"));
    CHECK(mentions(pixels, "\xFA\x8C\x34\xFA\x8C\x34"));
    CHECK(mentions(pixels, "\xC8\x8C\xFF\xC8\x8C\xFF"));
    CHECK(mentions(folder.read("trace.json"), R"("name":"Hunting")"));
}

TEST_CASE("the arena prints its chart, runs with no enemies, and refuses what it cannot do") {
    const examples::Folder folder;
    CHECK(folder.play("arena --dot").output.starts_with("digraph"));
    CHECK(folder.play("arena --mermaid").output.starts_with("stateDiagram-v2"));
    CHECK(folder.play("arena --enemies 0 --frames 1 --trace empty.json").lines(" 0").size() == 7);
    CHECK(mentions(folder.run("arena --frames soon").errors, "--frames needs a count"));
    CHECK(mentions(folder.run("arena --fast").errors, "unknown option \"--fast\""));
    const examples::Outcome outcome = folder.run("arena --enemies 1 --frames 1 --screenshot missing/shot.png");
    CHECK_FALSE(outcome.succeeded);
    CHECK(mentions(outcome.errors, "missing/shot.png"));
}
