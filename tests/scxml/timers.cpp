// A <send> with a delay.
#include <string>

#include "rig.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using namespace scxml_test;

namespace {

/// A state that leaves when its timer ends. A cond makes that an event, where a plain transition is an `after`.
std::string sleeper(const std::string& delay, const std::string& cond) {
    return R"(<state id="A"><onentry><send event="wake" delay=")" + delay + R"("/></onentry>
              <transition event="go" target="A"/>
              <transition event="wake" target="B" cond=")" +
           cond + R"("/></state><state id="B"/>)";
}

int frames_until_b(Game& game) {
    int frames = 0;
    for (; game.where() != "B" && frames < 1000; ++frames) game.wait(1.0F / 60);
    return frames;
}

}  // namespace

TEST_CASE("a timer ends on its frame, is heard as it goes out, and restarts with its state") {
    for (const std::string cond : {"", "true"}) {
        INFO(cond);
        for (const std::string delay : {"1.5s", "1500ms", "1500.0 ms", ".025m"}) {
            Game game{sleeper(delay, cond)};
            CHECK(game.wait(1).send(Cue::go).diary().empty());
            CHECK(frames_until_b(game) == 90);
            CHECK(game.diary() == ">wake ");
        }
        CHECK(Game{sleeper("0s", cond)}.where() == "B");
        CHECK(Game{sleeper("700ms", cond)}.wait(0.7F).where() == "B");  // which is a hair less than 0.7
    }
}

TEST_CASE("the usual timer is a transition's after, which needs no update to look at it") {
    Game game{sleeper("2s", "")};
    const stance::Chart<Actor> chart = game.fsm.chart();
    const stance::TransitionId wake = chart.find_transition(chart.at("A"), "wake").value();
    CHECK(!game.wait(1).fsm.trigger(game.actor, wake));  // this would be misuse if it waited for an event
}

TEST_CASE("a timer that a cond refuses is sent once, even across a save") {
    Game game{sleeper("1s", "a")};
    CHECK(game.wait(5).diary() == ">wake ");
    REQUIRE(game.fsm.load(game.fsm.save()));
    game.actor.a = true;
    CHECK(game.wait(5).diary().empty());
    CHECK(game.send(Cue::go).wait(1).where() == "B");
}

TEST_CASE("a timer reaches the states inside its own, and once it is cancelled, those around and beside it") {
    const std::string timer =
        R"(<onentry><send event="ring" id="t" delay="1s"/></onentry><onexit><cancel sendid="t"/></onexit>)";
    const std::string hear = R"(<transition event="ring"><script>one</script></transition>)";
    const std::string leave = R"(<transition event="ring" target="B"/>)";
    const std::string own = R"(<state id="A">)" + timer + leave + R"(</state><state id="B"/>)";
    CHECK(Game{R"(<state id="A">)" + timer + leave + "<state>" + hear + R"(</state></state><state id="B"/>)"}
              .wait(1)
              .diary() == ">ring one ");
    CHECK(Game{"<parallel><state>" + own + "</state><state>" + hear + "</state></parallel>"}.wait(1).diary() ==
          ">ring one ");
    CHECK(Game{"<parallel>" + hear + "<state>" + own + "</state><state/></parallel>"}.wait(1).diary() == ">ring one ");
}

TEST_CASE("a long frame sends no timer of a state that an earlier timer has left") {
    Game game{R"(<state id="A">
                   <onentry><send event="late" id="l" delay="2s"/><send event="early" delay="1s"/></onentry>
                   <onexit><cancel sendid="l"/></onexit>
                   <transition event="early" cond="!a" target="B"/>
                 </state>
                 <state id="B"><transition event="late" target="Wrong"/></state><state id="Wrong"/>)"};
    Game staying = game;
    CHECK(game.wait(10).wait(10).where() == "B");
    CHECK(game.diary() == ">early ");
    staying.actor.a = true;
    CHECK(staying.wait(10).wait(0).diary() == ">early >late ");
}

TEST_CASE("a timer that repeats on every frame does not keep another from ending") {
    const std::string flicker =
        R"(<state id="F"><onentry><send event="tick" delay="1ms"/></onentry><transition event="tick" target="F"/></state>)";
    const std::string timeout =
        R"(<onentry><send event="wake" delay="1s"/></onentry><transition event="wake" target="B"/>)";
    Game nested{"<state>" + timeout + flicker + R"(</state><state id="B"/>)"};
    CHECK(frames_until_b(nested) == 60);
    Game beside{"<parallel><state>" + flicker + "</state><state>" + timeout + R"(</state></parallel><state id="B"/>)"};
    CHECK(frames_until_b(beside) == 60);
}

TEST_CASE("a timer may send an event that the game sends too") {
    Game game{
        R"(<state id="A"><onentry><send event="go" delay="1s"/></onentry><transition event="go" target="B"/></state><state id="B"/>)"};
    CHECK(Game{game}.send(Cue::go).where() == "B");
    CHECK(game.wait(1).where() == "B");
}

TEST_CASE("a timer whose meaning would change is refused, with the remedy") {
    CHECK(problems_of(read_body(R"(<state id="A"><onentry>
            <send event="ring" delay="1s"/></onentry></state>
            <state id="B"><transition event="*"/></state>)")) ==
          R"(2: the timer "ring" ends when "A" exits, but the file does not cancel it, and "B" on line 3 hears it. )"
          "Give the <send> an id and <cancel> it in <onexit>, or move it to a state that holds both.");
    for (const char* body : {"<state><onexit><send event='ring' delay='1s'/></onexit></state>",
                             "<state><transition event='go'><send event='ring' delay='1s'/></transition></state>"}) {
        CHECK(problems_of(read_body(body)) ==
              "1: a <send> with a delay is a state's timer, so it can only stand in <onentry>. "
              R"(Move it to the <onentry> of the state that waits for "ring".)");
    }
}

TEST_CASE("a cancel may stand only where its timer has ended") {
    const auto refused = [](const std::string& inside, const std::string& outside) {
        const Result result = read_body(R"(<state id="A"><onentry><send id="t" event="ring" delay="1s"/></onentry>)" +
                                        inside + "</state>" + outside);
        CHECK((result || support::mentions(problems_of(result), "cannot be cancelled while its state stays active")));
        return !result;
    };
    CHECK(!refused(R"(<transition event="go" target="A"><cancel sendid="t"/></transition>)", ""));
    CHECK(!refused("", R"(<state><onentry><cancel sendid="t"/></onentry></state>)"));
    CHECK(refused(R"(<transition event="go"><cancel sendid="t"/></transition>)", ""));
    CHECK(refused(R"(<state><onexit><cancel sendid="t"/></onexit></state>)", ""));
}
