#include <dlfcn.h>

#include <filesystem>
#include <string>

#include "game.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using support::mentions;

namespace {

/// Puts a build of the plugin in place of the last, as a compiler would, and then loads, runs and unloads it.
int run_plugin(const std::string& mode, int version, game::Game& game) {
    const std::string path = STANCE_PLUGINS "/reloaded_" + mode + ".so";
    std::filesystem::remove(path);
    std::filesystem::copy_file(STANCE_PLUGINS "/" + mode + '_' + std::to_string(version) + ".so", path);
    void* const library = dlopen(path.c_str(), RTLD_NOW);
    REQUIRE(library != nullptr);
    const int result = reinterpret_cast<int (*)(game::Game&)>(dlsym(library, "play_in_plugin"))(game);
    dlclose(library);
    INFO("The test no_unique_symbols lists what pins it.");
    REQUIRE(dlopen(path.c_str(), RTLD_NOW | RTLD_NOLOAD) == nullptr);
    return result;
}

}  // namespace

TEST_CASE("a plugin that is unloaded, replaced and loaded again runs its new code") {
    const std::string mode = GENERATE("header_only", "compiled");
    for (const int version : {1, 2}) {
        game::Game game;
        CHECK(run_plugin(mode, version, game) == version);
    }
}

TEST_CASE("all that the host owns outlives a plugin that called it") {
    const std::string mode = GENERATE("header_only", "compiled");
    game::Game game;
    REQUIRE(run_plugin(mode, 1, game) == 1);

    const std::string log = game.recorder.log();
    CHECK(mentions(log, "dropped Rumour"));
    CHECK(mentions(log, "dropped Mood::wary"));
    CHECK(mentions(log, "Asleep -> Awake (on Whistle)"));

    CHECK(game.fsm.send(game.hero, game::Order::halt));
    CHECK(game.crowd.broadcast(game.knights, game::Order::halt) == 3);
    observe(*game.snapshot, game.recorder);
    CHECK(game.snapshot->broadcast(game.knights, game::Order::halt) == 3);
    game.snapshot->update(game.knights, 1);
    game.crowd = *game.snapshot;

    const stance::Blackboard copy = game.board;
    CHECK(copy.get<std::string>("name") == "Ada");
    CHECK(copy.get<game::Transform>("place").cells[1] == 2);
    CHECK(mentions(support::error_of([&] { return game.checkpoint.get<int>("order"); }), "game::Order"));

    game.agent = stance::goap::Agent{game.agent};
    game.agent.update(game.hero, 1);
    CHECK(game.domain.name(game.domain.fact_at(0)) == "Fed");
    CHECK(mentions(game.recorder.chrome_trace(), "Awake"));
}
