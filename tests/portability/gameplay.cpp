// Gameplay code that uses every module, built with the compiler's default flags. It is slow to compile, so one object
// serves both as a plugin and in the test of an engine's allocator.
#include "gameplay.hpp"

#ifndef STANCE_SEPARATE_COMPILATION
#define STANCE_ALLOCATE(size, alignment) Allocator::take(size, alignment)
#define STANCE_FREE(block, size, alignment) Allocator::give_back(block, size, alignment)
#endif

// Many engines define `new` too. Here it comes even before the standard headers that Stance needs.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wkeyword-macro"
#endif
#define new new (__FILE__, __LINE__)  // NOLINT(readability-identifier-naming)
#include <stance/crowd.hpp>
#include <stance/debug.hpp>
#include <stance/debug/explain_agent.hpp>
#include <stance/goap.hpp>
#include <stance/stance.hpp>
#ifdef STANCE_HAS_PUGIXML
#include <stance/scxml.hpp>
#endif
#ifndef new
#error "Stance has undefined the engine's macro"
#endif
#undef new

#include <new>
#include <string>
#include <string_view>

#include "game.hpp"

namespace game {
namespace {

struct Whistle {};

/// It calls nothing that returns a standard container.
void play(Game& game) {
    struct Rumour {};
    enum class Mood { calm, wary };

    game.fsm = stance::FSM<Knight>{game.chart};
    observe(game.fsm, game.recorder);
    game.recorder.name(game.fsm, "The hero, in a name too long for a short string");
    game.fsm.start(game.hero);
    game.fsm.send(game.hero, Rumour{});
    game.fsm.send(game.hero, Mood::wary);
    game.fsm.send(game.hero, Order::charge);
    game.fsm.update(game.hero, 11);
    game.recorder.note("A note that is too long for a short string");

    for (Knight& knight : game.knights) game.crowd.add(knight);
    observe(game.crowd, 1, game.recorder);
    game.crowd.broadcast(game.knights, Order::charge);
    game.crowd.update(game.knights, 11, [](std::size_t count, const auto& job) {
        for (std::size_t at = 0; at < count; ++at) job(at);
    });
    game.snapshot.emplace(game.crowd);

    game.board["a key that is too long for a short string"] = 7;
    game.board["name"] = "Ada";
    game.board["order"] = Order::halt;
    game.board["place"] = Transform{{1, 2}};
    game.checkpoint = game.board;

    game.planner.start(game.domain, {}, {game.domain.fact("Fed")});
    game.agent = goap::Agent<Knight>{game.role};
    game.agent.start(game.hero);
    game.agent.update(game.hero, 1);
}

/// Saves, loads and debugs it. @return the text of the tools.
std::string examine(Game& game) {
    stance::SavedTypes types;
    types.add<Order>("Order");
    game.checkpoint.erase("place");
    const bool loaded = game.fsm.load(game.fsm.save()) && game.crowd.load(game.crowd.save()) &&
                        game.agent.load(game.agent.save()) && game.checkpoint.load(game.checkpoint.save(types), types);
    if (!loaded || game.crowd.checksum() != game.snapshot->checksum() || !lint(game.chart).empty()) return {};
    return explain(game.fsm, game.hero).text() + stance::explain(game.agent).text() + to_dot(game.fsm) +
           to_mermaid(game.chart) + game.recorder.log() + game.recorder.chrome_trace(game.fsm, game.crowd);
}

#ifdef STANCE_HAS_PUGIXML
/// Its chart has each thing that one from a file can hold beside its states.
stance::FSM<Knight> play_file(Knight& knight) {
    stance::Vocabulary<Knight> words;
    words.guard("has_struck", [](const Knight& self, int times) { return self.blows >= times; });
    words.action("shout", [](Knight& self, std::string_view cry) { self.blows += static_cast<int>(cry.size()); });
    words.on_log([](Knight&, std::string_view) {});
    const auto read = stance::read_scxml(R"xml(<scxml>
        <datamodel><data id="the_number_of_rounds_so_far" expr="0"/></datamodel>
        <state id="Fight">
          <initial><transition target="Strike"><log expr="'a line too long for a short string'"/></transition></initial>
          <onentry><send id="bell" event="the_bell_that_ends_a_round" delay="1s"/></onentry>
          <state id="Strike">
            <onentry>
              <if cond="!the_number_of_rounds_so_far"><script>shout('a cry too long for a short string')</script></if>
              <assign location="the_number_of_rounds_so_far" expr="the_number_of_rounds_so_far + 1"/>
            </onentry>
            <transition cond="has_struck(the_number_of_rounds_so_far)" target="Rest">
              <send event="the_bell_that_ends_a_round" delay="9s"/><cancel sendid="bell"/>
            </transition>
          </state>
          <state id="Rest"><transition event="the_bell_that_ends_a_round" target="Strike"/></state>
        </state></scxml>)xml",
                                         words);
    stance::FSM<Knight> fsm{read.chart()};
    fsm.start(knight);
    fsm.update(knight, 0.5);
    return fsm;
}
#endif

}  // namespace
}  // namespace game

bool play_alone(void (*played)(), void (*loaded)()) {
    game::Game game;
    game::play(game);
    const stance::WatchId watcher = game.board.watch("name", [&game] { game.hero.blows = 0; });
    game.board["name"] = "Bo";
    if (game.hero.blows != 0 || !game.board.unwatch(watcher) || !game.hero.armed) return false;
    played();

    if (game::examine(game).empty()) return false;
#ifdef STANCE_HAS_PUGIXML
    const stance::FSM<game::Knight> from_file = game::play_file(game.hero);
    if (!from_file.is_in("Fight/Rest")) return false;
#endif
    loaded();

    try {
        game.board["another"] = game::Transform{};
        return false;
    } catch (const std::bad_alloc&) {
        return !game.board.contains("another");
    }
}

extern const int plugin_version;

/// @return the version, if all went well.
extern "C" int play_in_plugin(game::Game& game) {
    game::play(game);
#ifdef STANCE_HAS_PUGIXML
    if (!game::play_file(game.hero).is_in("Fight/Rest")) return 0;
#endif

    // The host's recorder also sees a machine whose chart is the plugin's, and is gone before the unload.
    stance::Builder<int> b;
    b.state("Asleep").to(b.state("Awake")).on<game::Whistle>().then([said = plugin_version](int& out) { out = said; });
    stance::FSM<int> own{b.build()};
    observe(own, game.recorder);
    int said = 0;
    own.start(said);
    own.send(said, game::Whistle{});
    return game::examine(game).empty() ? 0 : said;
}
