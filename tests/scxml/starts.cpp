// Initial transitions, and the defaults of histories.
#include <algorithm>
#include <string>

#include <stance/debug.hpp>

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

TEST_CASE("several initial states are entered in one step, however their state comes to start") {
    const std::string regions = R"(
        <state id="A"><state id="A1"/><state id="A2"/></state>
        <state id="B"><state id="B1"/></state>
        <state id="C"><state id="C1"/><state id="C2"><state id="C3"/></state></state>)";
    const auto play = [&](const std::string& history) {
        return "<parallel id='P'>" + regions + history + "</parallel>";
    };
    CHECK(Game{read_file("<scxml initial='C2 A2'>" + play("") + "</scxml>")}.where() == "A2 B1 C3");

    const std::string around = "<state id='In' initial='C2 A2'><history id='H'/>" + play("") + "</state>";
    const std::string history = play("<history id='H' type='deep'><transition target='A2 C2'/></history>");
    const auto from_out = [](const std::string& target) {
        return "<state><transition event='go' target='" + target + "'/></state>";
    };
    CHECK(Game{around}.where() == "A2 B1 C3");
    CHECK(Game{from_out("In") + around}.send(Cue::go).where() == "A2 B1 C3");
    CHECK(Game{from_out("H") + around}.send(Cue::go).where() == "A2 B1 C3");
    CHECK(Game{from_out("H") + history}.send(Cue::go).where() == "A2 B1 C3");
    CHECK(Game{from_out("P") + history}.send(Cue::go).where() == "A1 B1 C1");
    CHECK(Game{"<state id='Gone'/>"}.reload(around).where() == "A2 B1 C3");
    CHECK(Game{"<state id='Gone'/>"}.reload("<state initial='H'>" + history + "</state>").where() == "A2 B1 C3");

    const Result result = read_body(around);
    CHECK(result.chart().state_count() == 12);
    CHECK(result.warnings().size() == 2);  // nothing reaches A1 or C1
    const std::string one = stance::to_dot(read_body(std::string{around}.erase(around.find("C2 "), 3)).chart());
    const std::string both = stance::to_dot(result.chart());
    CHECK(std::count(both.begin(), both.end(), '\n') == std::count(one.begin(), one.end(), '\n') + 1);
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
