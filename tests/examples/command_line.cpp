#include <string>
#include <utility>

#include "common/words.hpp"
#include "run.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using namespace examples;
using namespace std::string_literals;
using support::mentions;

namespace {

const Lines every_example = example::split(STANCE_EXAMPLES);

}  // namespace

TEST_CASE("every example plays a story, explains itself and lists its commands after a mistake") {
    for (const std::string& name : every_example) {
        INFO(name);
        CHECK(play(name).lines("s] ").size() >= 5);
        CHECK(mentions(play(name + " --help").output, "Usage: " + name));

        const Outcome mistake = Folder{}.run(name + " wait 1 dance");
        CHECK_FALSE(mistake.succeeded);
        CHECK(mentions(mistake.errors, "unknown command \"dance\""));
        CHECK(mentions(mistake.errors, "wait SECONDS"));
        CHECK(mistake.lines().empty());
    }
}

TEST_CASE("every example draws its chart, and traces a run without changing it") {
    for (const std::string& name : every_example) {
        INFO(name);
        const Folder folder;
        CHECK(folder.play(name + " --dot").output.starts_with("digraph"));
        CHECK(folder.play(name + " --mermaid").output.starts_with("stateDiagram-v2"));
        CHECK(folder.play(name + " --trace Story.json").output == folder.play(name).output);
        CHECK(mentions(folder.read("Story.json"), "traceEvents"));
    }
}

TEST_CASE("a trace follows its machine, and one that cannot be written is an error") {
    const Folder folder;
    folder.play("trap --trace trap.json lay 500 walker wait 3");
    CHECK(mentions(folder.read("trap.json"), "Sprung"));

    const Outcome outcome = folder.run("trap --trace nowhere/trap.json");
    CHECK_FALSE(outcome.succeeded);
    CHECK(mentions(outcome.errors, "cannot write \"nowhere/trap.json\""));
}

TEST_CASE("a bad number is refused by name") {
    for (const std::string number : {"soon", "-1", "nan", "inf", "1e999", "1e9", "3x", "1,5", "0x10", "1.2.3", "."}) {
        const Outcome outcome = Folder{}.run("timer_cycle wait " + number);
        CHECK_FALSE(outcome.succeeded);
        CHECK(mentions(outcome.errors, "wait needs a number of seconds from 0 to 86400, not \"" + number + '"'));
    }
    CHECK(mentions(Folder{}.run("timer_cycle wait").errors, "wait needs a number of seconds"));
    CHECK(mentions(Folder{}.run("trap lay 1.5").errors, "lay needs a whole number"));
}

TEST_CASE("a script means the same however it was saved or typed") {
    const Lines expected = play("timer_cycle wait 3 c a").lines();
    REQUIRE(expected.back() == "[  3.03s] Stay A");

    for (const std::string& script : {
             "wait 3\nc\na\n"s,
             "wait 3\r\nc\r\na"s,
             "wait 3\rc\ra\r"s,
             "\xEF\xBB\xBFwait 3\nc\na\n"s,
             "\n\n  WAIT\t3.0  \n\t\nC\n\nA\n"s,
             "# a whole line\nwait 3  # the timer\nc a\n\x1A"s,
             "wait +3e0\nc\na\n"s,
             "wait\n3\nc\na\n"s,
         }) {
        INFO(script);
        CHECK(play("timer_cycle -", script).lines() == expected);
    }
    CHECK(play("timer_cycle \"Wait 3\" C a").lines() == expected);
}

TEST_CASE("a mistake in a script names its line") {
    const Outcome outcome = Folder{}.run("timer_cycle -", "wait 1\r\n\r\njump\r\n");
    CHECK_FALSE(outcome.succeeded);
    CHECK(mentions(outcome.errors, "line 3: unknown command \"jump\""));
    CHECK(mentions(Folder{}.run("timer_cycle -", "wait\xC2\xA0+3").errors, "perhaps an invisible one"));
}

TEST_CASE("a script in UTF-16 is refused, with the remedy") {
    const Outcome outcome = Folder{}.run("timer_cycle -", "\xFF\xFEw\0a\0i\0t\0 \0003\0\r\0\n\0"s);
    CHECK_FALSE(outcome.succeeded);
    CHECK(mentions(outcome.errors, "line 1: this is not UTF-8 text. Save the script as UTF-8"));
}

TEST_CASE("a quoted word keeps its blanks and its case") {
    CHECK(example::split("save \"My Game #2.sav\" # later") == Lines{"save", "My Game #2.sav"});
    CHECK(support::error_of([] { example::split("save \"My"); }) == "a quotation mark is not closed");
}

TEST_CASE("waits shorter than a frame add up") {
    std::string script;
    for (int wait = 0; wait < 600; ++wait) script += "wait 0.005\n";
    CHECK(play("timer_cycle -", script).lines("Enter B") == Lines{"[  3.00s] Enter B"});
}

#ifndef _WIN32  // where keys come from the console alone
TEST_CASE("--play takes keys, arrows too, until q") {
    const Outcome outcome = play("character_movement --play", "\x1b[DRqc");
    CHECK(mentions(outcome.output, "Standing/Sprinting  speed 8.0  energy 99.6  fatigued no  at (-0.2, 0.0)"));
    CHECK(outcome.lines().back() == "[  0.02s] Standing/Sprinting  speed 8.0  energy 100.0  fatigued no");
}
#endif
