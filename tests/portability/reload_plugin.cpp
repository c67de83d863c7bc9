// A gameplay library, built with the compiler's default flags.
#include "game.hpp"
#ifdef STANCE_HAS_PUGIXML
#include "file_chart.hpp"
#endif

int version();

namespace {
struct Whistle {};
}  // namespace

/// @return the version, if all went well.
extern "C" int play_in_plugin(game::Game& game) {
    play(game);
#ifdef STANCE_HAS_PUGIXML
    if (!play_file(game.hero).is_in("Fight/Rest")) return 0;
#endif

    // The host's recorder also sees a machine whose chart is the plugin's, and is gone before the unload.
    stance::Builder<int> b;
    b.state("Asleep").to(b.state("Awake")).on<Whistle>().then([said = version()](int& out) { out = said; });
    stance::FSM<int> own{b.build()};
    observe(own, game.recorder);
    int said = 0;
    own.start(said);
    own.send(said, Whistle{});
    return examine(game).empty() ? 0 : said;
}
