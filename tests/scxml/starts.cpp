// Initial transitions, and the defaults of histories.
#include <string>

#include "rig.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using namespace scxml_test;

TEST_CASE("an initial transition may have actions and several targets, and so may a history's") {
    Game game{R"(
        <state id="Out"><transition event="go" target="H"/><transition event="alarm" target="In"/>
                        <transition event="hit" target="P"/></state>
        <state id="In">
          <onentry><log label="in"/></onentry>
          <transition event="back" target="Out"/>
          <history id="H" type="deep"><transition target="B2"><log label="default"/></transition></history>
          <initial><transition target="A2 B2"><log label="initial"/></transition></initial>
          <parallel id="P">
            <onentry><log label="p"/></onentry>
            <state id="A"><state id="A1"/><state id="A2"/></state>
            <state id="B"><state id="B1"/><state id="B2"/></state>
          </parallel>
        </state>)"};
    CHECK(game.send(Cue::go).where() == "A1 B2");
    CHECK(game.diary() == "in default p ");
    CHECK(game.send(Cue::back).send(Cue::alarm).where() == "A2 B2");
    CHECK(game.diary() == "in initial p ");
    CHECK(game.send(Cue::back).send(Cue::go).where() == "A2 B2");
    CHECK(game.send(Cue::back).send(Hit{}).where() == "A1 B1");
    CHECK(game.diary() == "in p in p ");
}

TEST_CASE("the root may have an <initial> too") {
    CHECK(Game{"<state id='A'/><initial><transition target='B'/></initial><state id='B'/>"}.where() == "B");
}

TEST_CASE("an initial transition's actions run inside the step that enters, between parent and child") {
    Game game{R"-(<initial><transition target="Body"><log label="root"/></transition></initial>
        <parallel id="Body">
          <state id="Arms"><onentry><log label="arms"/></onentry>
            <initial><transition target="Aim"><log label="ready" expr="In('Aim')"/></transition></initial>
            <state id="Aim"><onentry><log label="aim"/></onentry></state></state>
          <state id="Legs"><onentry><log label="legs"/></onentry>
            <state id="Stand"><transition cond="!In('Aim')" target="Fall"/></state><state id="Fall"/></state>
        </parallel>)-"};
    CHECK(game.diary() == "root arms ready: false aim legs ");
    CHECK(game.where() == "Aim Stand");
    CHECK(game.fsm.chart().state_count() == 6);
}

TEST_CASE("an initial transition's actions run only where the step names no way into its state") {
    const auto visit_twice = [](const std::string& target, const std::string& outer_initial = "Inner") {
        Game game{R"(<state id="Out"><transition event="go" target=")" + target + R"("/></state>
            <state id="Outer"><transition event="back" target="Out"/>
              <initial><transition target=")" +
                  outer_initial + R"("><log label="outer"/></transition></initial>
              <history id="Plain"/>
              <history id="Shallow"><transition target="Y"><log label="shallow"/></transition></history>
              <history id="Deep" type="deep"><transition target="Inner"><log label="deep"/></transition></history>
              <state id="Inner"><initial><transition target="X"><log label="inner"/></transition></initial>
                <state id="X"/><state id="Y"/></state>
            </state>)"};
        const std::string first = game.send(Cue::go).diary();
        return first + "| " + game.send(Cue::back).send(Cue::go).diary();
    };
    CHECK(visit_twice("Outer") == "outer inner | outer inner ");
    CHECK(visit_twice("Inner") == "inner | inner ");
    CHECK(visit_twice("X") == "| ");
    CHECK(visit_twice("Outer", "X") == "outer | outer ");
    CHECK(visit_twice("Plain") == "outer inner | inner ");
    CHECK(visit_twice("Shallow") == "shallow | inner ");
    CHECK(visit_twice("Deep") == "deep inner | ");
    CHECK(visit_twice("Outer", "Deep") == "outer deep inner | outer ");
}

TEST_CASE("a go_to runs the initial transition of its target, and not of the state around that") {
    Game game{
        R"(<state id="Out"/><state id="In"><initial><transition target="X"><log label="initial"/></transition></initial>
                 <state id="X"/><state id="Y"/></state>)"};
    game.fsm.go_to(game.actor, game.fsm.chart().at("In/Y"));
    CHECK(game.diary().empty());
    game.fsm.go_to(game.actor, game.fsm.chart().at("In"));
    CHECK(game.diary() == "initial ");
}
