// The example that follows an SCXML file.
#include <cstdlib>
#include <string>

#include "examples/run.hpp"
#include "support/catch.hpp"

using namespace examples;

TEST_CASE("the sentry falls back from a renamed state, and keeps its chart through a broken edit") {
    const Outcome outcome = play("sentry wait 5 edit Rest Doze edit draw_sword draw_bow wait 4");
    CHECK(outcome.lines("Line ").size() == 1);
    CHECK(outcome.lines("old chart").size() == 1);
    CHECK(outcome.lines(" In ") == Lines{"[  0.00s] In Calm/Patrol", "[  4.00s] In Calm/Rest",
                                         "[  5.02s] In Calm/Patrol", "[  9.00s] In Calm/Doze"});
}

TEST_CASE("the sentry's file has no warnings, and its numbers and names can be changed while it runs") {
    const Outcome renamed = play("sentry edit Patrol Beat player 21 3 wait 3.5");
    CHECK(renamed.lines("Warning").empty());
    CHECK(renamed.lines("Draws a sword").size() == 1);  // so it still walks
    CHECK(play("sentry player 6 10 wait 0.1").lines("Draws a sword").empty());
    CHECK(play(R"(sentry player 6 10 edit '"5"' '"9"' wait 0.1)").lines("Draws a sword").size() == 1);
}

#ifndef _WIN32
TEST_CASE("the sentry notices that its file was saved, broken or removed") {
    const Folder folder;
    // Standard input is a pipe, so each step can wait until the one before it has been reported.
    folder.write("edit.sh", R"(
        await() { for try in $(seq 400); do grep -q "$1" log && return; sleep 0.05; done; exit 1; }
        echo '<scxml><state id="First"/></scxml>' >live.scxml
        { echo open live.scxml; await 'In First'
          echo '<scxml><state id="Second"' >live.scxml; echo wait 1; await 'old chart'
          rm live.scxml; echo wait 1; await 'cannot read'
          echo '<scxml><state id="Second"/></scxml>' >live.scxml; echo wait 1
        } | "$1" - >log)");
    folder.write("log", "");
    const std::string command = "cd '" + folder.path().string() + "' && sh edit.sh '" STANCE_EXAMPLES_DIR "/sentry'";
    REQUIRE(std::system(command.c_str()) == 0);
    const Outcome outcome{true, folder.read("log"), ""};
    CHECK(outcome.lines("the XML is broken").size() == 1);
    CHECK(outcome.lines("cannot read").size() == 1);
    CHECK(outcome.lines().back().ends_with("In Second"));
}
#endif
