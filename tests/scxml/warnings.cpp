// What a file that loads is told.
#include <string>

#include "rig.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using namespace scxml_test;

TEST_CASE("an arrow that still has the editor's name is a warning and never fires, but from an initial it is fine") {
    const Result result = read_body(R"(<state id="A">
        <initial><transition event="Transition_2" target="H"/></initial>
        <history id="H"><transition event="Transition_3" target="Y"/></history>
        <state id="X"/><state id="Y"><transition event="go" target="X"/>
        <transition event="Transition_14" cond="!a" target="X"/></state></state>)");
    CHECK(warnings_of(result) ==
          R"(5: this arrow is unfinished, and never fires: "Transition_14" is the name that the )"
          "editor gave it. Name an event there, or clear the field.");
    CHECK(Game{result}.wait(1).where() == "Y");
    CHECK(!read_body("<state><transition event='Transition_x'/></state>"));
    CHECK(Game{"<state><onentry><raise event='Transition_1'/></onentry><transition event='Transition_1' "
               "target='B'/></state><state id='B'/>"}
              .where() == "B");
}

TEST_CASE("a history that is drawn before its states is a warning, and leads to its own state") {
    const Result result =
        read_body("<state><transition event='go' target='H'/></state><state id='B'>\n<history id='H'/></state>");
    CHECK(warnings_of(result) == "2: this history has nothing to remember. Add states beside it, or remove it.");
    CHECK(Game{result}.send(Cue::go).where() == "B");
}

TEST_CASE("lint's findings have their lines, and a wildcard is not blamed for the events that others take") {
    const Result result = read_body(R"(<state id="A">
        <transition event="go alarm" target="B"/>
        <transition event="alarm" cond="a" target="B"/>
        <transition event="*" target="B"/></state><state id="B"/>
        <state id="Lost"/>)");
    REQUIRE(result);
    INFO(warnings_of(result));
    REQUIRE(result.warnings().size() == 2);
    CHECK(result.warnings()[0].line == 3);
    CHECK(support::mentions(result.warnings()[0].message, "never fires"));
    CHECK(support::mentions(warnings_of(result), R"(5: no transition reaches "Lost")"));
}

TEST_CASE("code for a state that the file lacks is a warning") {
    Words words = usual_words();
    words.state("Patrol", [](stance::StateRef<Actor>) {});
    CHECK(warnings_of(read_body("<state id='Patrol'/>", words)).empty());
    CHECK(support::mentions(warnings_of(read_body("<state id='Walk'/>", words)),
                            R"(adds to a state "Patrol", and the file has none)"));
    CHECK(support::mentions(warnings_of(read_body("<state id='patrol'/>", words)), R"(Did you mean "patrol"?)"));
}

TEST_CASE("a timeout that another interpreter would carry into the next visit is a warning that names the cancel") {
    CHECK(
        warnings_of(read_body(R"(<state id="A"><onentry>
            <send event="ring" delay="1s"/></onentry><transition event="go ring" target="A"/></state>)")) ==
        R"(2: the timeout "ring" ends when "A" exits, but another interpreter would let it run on into the next visit. )"
        R"(To make them agree, give the <send> id="ring", and put <cancel sendid="ring"/> in <onexit>.)");

    const auto warned = [](const std::string& before, const std::string& inside, const std::string& after = "") {
        const Result result = read_body(before + R"(<state id="A">)" + inside + R"(
            <onentry><send id="t" event="ring" delay="2s"/></onentry><transition event="ring" target="B"/></state>
            <state id="B"><transition event="back" target="A"/></state>)" +
                                        after + "<final id='End'/>");
        REQUIRE(result);
        return support::mentions(warnings_of(result), R"(the timeout "ring")");
    };
    const std::string leave = "<transition event='go' target='B'/>";
    const auto other_timer = [](const std::string& delay) {
        return "<onentry><send event='other' delay='" + delay + "'/></onentry><transition event='other' target='B'/>";
    };
    CHECK(!warned("", ""));
    CHECK(warned("", leave));
    CHECK(!warned("", leave + "<onexit><cancel sendid='t'/></onexit>"));
    CHECK(!warned("", leave + "<onentry><cancel sendid='t'/></onentry>"));
    CHECK(!warned("", "<transition event='go' target='End'/>"));
    CHECK(!warned("", "<state id='X'><transition event='go' target='X'/></state>"));
    CHECK(warned("", "<state>" + leave + "</state>"));
    CHECK(warned("<state>" + leave, "", "</state>"));
    CHECK(warned("", other_timer("1s")));
    CHECK(!warned("", other_timer("3s")));
    CHECK(warned("<parallel><state>", "", "</state><state>" + leave + "</state></parallel>"));
    CHECK(!warned("<parallel><state>", "",
                  "</state><state><state id='X'><transition event='go' target='X'/></state></state></parallel>"));
}

TEST_CASE("a send that can never go out, a misspelt cancel and a log that cannot be worked out are warnings") {
    const Result result = read_body(R"(<final>
        <onentry><send id="timer" event="ring" delay="1s"/>
        <cancel sendid="tiner"/><cancel sendid="whatever"/>
        <log label="got" expr="_event.data"/></onentry></final>)");
    CHECK(warnings_of(result) ==
          R"(2: "ring" is never sent, because time stands still in a top-level <final>. Remove its delay.
3: no <send> has the id "tiner", so this does nothing. Did you mean "timer"?
4: the expr "_event.data" cannot be worked out, so it is logged as it is written. Give it one number, boolean or quoted text.)");
    CHECK(Game{result}.wait(2).diary() == "got: _event.data ");
}
