// What a sound file means.
#include <string>
#include <vector>

#include <stance/crowd.hpp>
#include <stance/debug.hpp>

#include "rig.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using namespace scxml_test;
using support::mentions;

TEST_CASE("a file's actions run in SCXML's order, and then those that C++ adds") {
    Words words = usual_words();
    words.state("B", [](stance::StateRef<Actor> s) {
        s.on_enter([](Actor& actor) { actor.diary += "added "; }).on_stay<&Actor::draw_sword>();
    });
    words.state("Elsewhere", [](stance::StateRef<Actor>) { FAIL("the file has no such state"); });
    Game game{read_body(R"(
        <state id="A">
          <onexit><script>one</script></onexit>
          <onexit><log label="left" expr="'A'"/></onexit>
          <transition event="go" target="B"><script>two(); // one
            draw_sword ; <![CDATA[one()]]></script><send event="out.side"/></transition>
        </state>
        <state id="B"><onentry><log expr="1 + 1"/></onentry></state>)",
                        words)};
    CHECK(game.send(Cue::go).diary() == "one left: A two draw_sword one >out.side 2 added ");
    CHECK(game.wait(1).diary() == "draw_sword ");
}

TEST_CASE("an event matches a list, a prefix of whole words, and a wildcard") {
    const auto heard = [](const std::string& descriptors) {
        Game game{R"(<state id="A"><transition event=")" + descriptors +
                  R"("><script>one</script></transition></state>)"};
        std::string marks;
        for (const Cue cue : {Cue::go, Cue::alarm, Cue::alarm_fire, Cue::alarmed})
            marks += game.send(cue).diary().empty() ? '-' : 'x';
        return marks + (game.send(Hit{}).diary().empty() ? '-' : 'x');
    };
    CHECK(heard("alarm") == "-xx--");
    CHECK(heard("alarm.") == "-xx--");
    CHECK(heard("alarm.*") == "-xx--");
    CHECK(heard("alarm.fire") == "--x--");
    CHECK(heard(" hit\n go go ") == "x---x");
    CHECK(heard("*") == "xxxxx");
    CHECK(heard(".*") == "xxxxx");
}

TEST_CASE("a file can raise the game's events, and a guard can read one") {
    Words words = usual_words();
    words.guard("heavy", [](const stance::Control& control) { return control.event<Hit>()->damage > 5; });
    Game game{read_body(R"(
        <state id="A">
          <transition event="hit" cond="heavy" target="B"><raise event="go"/></transition>
        </state>
        <state id="B"><transition event="go" target="C"><raise event="hit"/></transition></state>
        <state id="C"><transition event="hit" cond="!heavy" target="D"/></state>
        <state id="D"/>)",
                        words)};
    CHECK(game.send(Hit{5}).where() == "A");
    CHECK(game.send(Hit{6}).where() == "D");
    CHECK(game.diary().empty());  // a raise is not a send
}

TEST_CASE("raised events and completions go before sent ones, and each kind keeps its order") {
    Words words = usual_words();
    words.action("raise_back", [](stance::Control& control) { control.raise(Cue::back); });
    words.on_send(nullptr);
    std::string hearers;
    for (const std::string event : {"hit", "s2", "s3", "r1", "r2", "r3", "back", "done.state.A"}) {
        const std::string more = event == "hit" ? "<send event='s3'/><raise event='r3'/>" : "";
        hearers += "<transition event='" + event + "'>";
        hearers += "<log label='" + event + "'/>";
        hearers += more + "</transition>";
    }
    Game game{read_body("<state id='A'>" + hearers + R"(<state><transition event="go" target="End">
            <send event="hit"/><raise event="r1"/><send event="s2"/><send event="r2" target="#_internal"/>
            <script>raise_back</script></transition></state><final id="End"/></state>)",
                        words)};
    CHECK(game.send(Cue::go).diary() == "r1 r2 back done.state.A hit r3 s2 s3 ");
}

TEST_CASE("sent events that wait are dropped with the rest when an action throws") {
    Words words = usual_words();
    words.action("boom", [] { throw 0; });
    Game game{read_body(
        R"(<state><transition event="go"><send event="hit"/><send event="hit"/><script>boom</script></transition>
                           <transition event="hit"><script>one</script></transition></state>)",
        words)};
    CHECK_THROWS(game.send(Cue::go));
    CHECK(game.send(Hit{}).diary() == ">hit >hit one ");
}

TEST_CASE("an eventless transition is taken as soon as its cond holds") {
    Game game{R"(<state id="A"><transition cond="a" target="B"/></state>
                 <state id="B"><transition target="C"/></state><final id="C"/>)"};
    CHECK(game.wait(1).where() == "A");
    game.actor.a = true;
    CHECK(game.wait(0).fsm.finished());
}

TEST_CASE("an internal transition does not exit its source") {
    Game game{R"(<state id="A"><onexit><script>one</script></onexit>
                   <transition event="go" type="internal" target="C"/>
                   <transition event="back" type="external" target="B"/>
                   <state id="B"/><state id="C"/></state>)"};
    CHECK(game.send(Cue::go).diary().empty());
    CHECK(game.where() == "C");
    CHECK(game.send(Cue::back).diary() == "one ");
}

TEST_CASE("any state hears a completion, and a parallel state's follows its last region's") {
    Game game{R"(
        <state id="Top">
          <transition event="done.state.Both" target="End"><log label="both"/></transition>
          <parallel id="Both">
            <parallel id="Inner">
              <state id="Left"><state id="L"><transition event="go" target="LeftDone"/></state><final id="LeftDone"/></state>
            </parallel>
            <state id="Right">
              <transition event="done.state.Right"><log label="right"/></transition>
              <transition event="done.state.Left"><log label="left"/></transition>
              <transition event="done.state.Inner"><log label="inner"/></transition>
              <state id="R"><transition event="back" target="RightDone"/></state><final id="RightDone"/>
            </state>
          </parallel>
        </state>
        <state id="End"/>)"};
    Game other_way = game;
    CHECK(game.send(Cue::back).diary() == "right ");
    CHECK(game.send(Cue::go).diary() == "left inner both ");
    CHECK(other_way.send(Cue::go).diary() == "left inner ");
    CHECK(other_way.send(Cue::back).where() == "End");
}

TEST_CASE("a completion matches a prefix, and is lost if a cond refuses it") {
    Game game{R"(<state id="A"><transition event="done" cond="a" target="B"/><transition event="go" target="A"/>
                 <final/></state><state id="B"/>)"};
    game.actor.a = true;
    CHECK(game.wait(1).where() == "(state 1)");
    CHECK(game.send(Cue::go).where() == "B");
}

TEST_CASE("a top-level final state's onexit runs once, as the machine finishes") {
    Game game{R"(<state><transition event="go" target="Dead"/></state>
                 <final id="Dead"><onexit><log label="loot"/></onexit><onentry><log label="fall"/></onentry></final>)"};
    CHECK(game.send(Cue::go).diary() == "fall loot ");
    CHECK(game.fsm.finished());
    game.fsm.stop(game.actor);
    CHECK(game.diary().empty());
}

TEST_CASE("an activity goes with the state that invokes it, whatever that is called") {
    Words words = usual_words();
    words.activity("fence", [](stance::StateRef<Actor> s) {
        s.on_stay<&Actor::draw_sword>().on_exit([](Actor& actor) { actor.diary += "ended "; });
    });
    Game game{read_body(R"(
        <state id="A"><invoke src="fence"/><onexit><log label="left"/></onexit><transition event="go" target="B"/></state>
        <state id="B"><transition event="go" target="C"/></state>
        <parallel id="C"><invoke id="again" src="fence" autoforward="false"/><state/></parallel>)",
                        words)};
    CHECK(game.wait(1).diary() == "draw_sword ");
    CHECK(game.send(Cue::go).wait(1).diary() == "left ended ");
    CHECK(game.send(Cue::go).wait(1).diary() == "draw_sword ");
}

TEST_CASE("a circle that a cond makes endless does not end the game, though other misuse still does") {
    Game game{R"(<state id="A"><transition cond="a" target="B"/><transition event="go" target="C"/></state>
                 <state id="B"><transition cond="b" target="A"/></state><state id="C"/>)"};
    game.actor.a = game.actor.b = true;
    CHECK_NOTHROW(game.wait(1).wait(1));
    game.actor.a = false;
    CHECK(game.wait(1).send(Cue::go).where() == "C");
    CHECK(mentions(support::error_of([&] { game.wait(-1); }), "dt"));

    Game twins{R"(<state><transition event="go"><raise event="go"/><raise event="go"/></transition></state>)"};
    CHECK_NOTHROW(twins.send(Cue::go));
    CHECK_NOTHROW(Game{R"(<state><transition event="go"><send event="go"/></transition></state>)"}.send(Cue::go));
}

TEST_CASE("transitions are named for their event and their cond") {
    const Game game{R"(<state id="A">
        <transition event="alarm" target="A"/>
        <transition cond="a  &amp;&amp;
                          !b" target="B"/>
        <transition event="go" cond="c" target="B"/></state><state id="B"/>)"};
    const stance::Chart<Actor> chart = game.fsm.chart();
    std::vector<std::string> names;
    for (std::size_t at = 0; at < chart.transition_count(); ++at)
        names.emplace_back(chart.name(chart.transition_at(at)));
    CHECK(names == std::vector<std::string>{"alarm", "alarm.fire", "a && !b", "go [c]"});
    CHECK(mentions(stance::explain(game.fsm, game.actor).text(), "guard 1 of 2 is false"));
}

TEST_CASE("a file's own events show by name in traces, explanations and diagrams") {
    Game game{R"(<state id="A"><transition event="go"><raise event="my.own"/><raise event="unheard"/></transition>
                 <transition event="my" target="B"/></state><state id="B"/>)"};
    CHECK(mentions(stance::explain(game.fsm, game.actor).text(), "needs my.own"));
    CHECK(mentions(stance::to_dot(game.fsm.chart()), R"(label="my.own")"));
    struct Tracer : stance::Observer {
        std::string text;
        void see(const stance::Observation& seen) override { text += seen.text() + "\n"; }
    } trace;
    stance::observe(game.fsm, trace);
    game.send(Cue::go);
    CHECK(mentions(trace.text, "A -> B 'my.own' (on my.own)"));
    CHECK(mentions(trace.text, "dropped unheard"));
}

TEST_CASE("a vocabulary refuses a null callback, and can set a chart's on_error") {
    bool (*const nothing)(const Actor&) = nullptr;
    CHECK(mentions(support::error_of([&] { Words{}.guard("g", nothing); }), R"(guard("g") has a null callback)"));

    std::string error;
    Words words = usual_words();
    words.builder([&](stance::Builder<Actor>& b) { b.on_error([&](const stance::Error& e) { error = e.what(); }); });
    CHECK(!read_body(R"(<state id="A/B"/>)", words));
    CHECK(error.empty());
    Game{read_body(R"(<state id="A"><transition event="go"><raise event="go"/></transition></state>)", words)}.send(
        Cue::go);
    CHECK(mentions(error, "1000"));
}
