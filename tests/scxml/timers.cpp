// A <send> with a delay.
#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include <stance/crowd.hpp>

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
    CHECK(staying.wait(10).diary() == ">early >late ");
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

TEST_CASE("a delayed send outlives its state, wherever it stands") {
    const std::string send = R"(<send event="boom" delay="3s"/>)";
    const std::string leave = R"(<transition event="go" target="B">)";
    const std::string places[] = {"<onentry>" + send + "</onentry>" + leave, "<onexit>" + send + "</onexit>" + leave,
                                  leave + send};
    for (const std::string& inside : places) {
        INFO(inside);
        Game game{"<state>" + inside + R"(</transition></state>
                  <state id="B"><transition event="boom" target="C"/></state><state id="C"/>)"};
        CHECK(game.send(Cue::go).wait_frames(179).diary().empty());
        CHECK(game.wait_frames(1).where() == "C");
        CHECK(game.wait_frames(400).diary() == ">boom ");
    }
}

TEST_CASE("one send may wait several times over, and counts from when it was made") {
    Game game{
        R"(<state id="Throw"><onentry><send event="boom" delay="3s"/></onentry><transition event="go" target="Throw"/></state>)"};
    game.wait(1).send(Cue::go).wait(0.5).send(Cue::go);
    std::string frames;
    for (int frame = 91; frame < 600; ++frame)
        frames += game.wait_frames(1).diary().empty() ? "" : std::to_string(frame) + " ";
    CHECK(frames == "180 240 270 ");
}

TEST_CASE("delayed sends arrive in the order of their times, and those of one time as they were sent") {
    Game game{R"(<state><transition event="go"><send event="c" delay="3s"/><send event="b2" delay="2s"/>
                   <send event="b1" delayexpr="'2s'"/><send event="a" delayexpr="distance / 20"/></transition></state>)"};
    Game copy = game.send(Cue::go);
    CHECK(game.wait_frames(200).diary() == ">a >b2 >b1 >c ");
    CHECK(copy.wait(10).diary() == ">a >b2 >b1 >c ");
}

TEST_CASE("a cancel ends all that wait with its id and no others, and an unknown id does nothing") {
    Game game{R"(<state>
        <onentry><send id="t" event="entry" delay="1s"/><send id="u" event="spared" delay="2s"/></onentry>
        <transition event="go"><send id="t" event="listed" delay="1s"/><send event="nameless" delay="1s"/></transition>
        <transition event="back"><cancel sendid="t"/><cancel sendid="nobody"/></transition></state>)"};
    CHECK(game.send(Cue::go).send(Cue::go).send(Cue::back).wait_frames(200).diary() == ">nameless >nameless >spared ");
    CHECK(game.send(Cue::go).wait_frames(200).diary() == ">listed >nameless ");
}

TEST_CASE("a timeout can be cancelled, or put off, from anywhere in its visit") {
    const std::string angry = R"(<state id="A"><onentry><send id="t" event="cool" delay="2s"/></onentry>
                                 <transition event="cool" target="B"/>)";
    const std::string cancel = R"(<transition event="go"><cancel sendid="t"/></transition>)";
    const std::string calm = R"(</state><state id="B"/>)";
    const std::string bodies[] = {
        angry + cancel + calm, angry + "<state>" + cancel + "</state>" + calm,
        "<state>" + cancel + angry + calm + "</state>",
        "<parallel><state>" + angry + calm + "</state><state>" + cancel + "</state></parallel>"};
    for (const std::string& body : bodies) {
        INFO(body);
        CHECK(Game{body}.wait(1).send(Cue::go).wait(5).diary().empty());
        CHECK(Game{body}.wait(2).diary() == ">cool ");
    }
    Game game{angry +
              R"(<transition event="hit"><cancel sendid="t"/><send id="t" event="cool" delay="2s"/></transition>)" +
              calm};
    game.wait(1).send(Hit{});
    CHECK(frames_until_b(game) == 120);
}

TEST_CASE("a delayexpr is in seconds, and is worked out where its send stands") {
    Game game{R"(<datamodel><data id="pause" expr="0.5"/></datamodel>
        <state id="A"><onentry><send event="retry" delayexpr="pause"/><assign location="pause" expr="pause * 2"/></onentry>
          <transition event="retry" target="B"/></state>
        <state id="B"><transition event="go" target="A"/></state>)"};
    CHECK(frames_until_b(game) == 30);
    CHECK(frames_until_b(game.send(Cue::go)) == 60);
    for (const std::string none : {"health - 200", "health % 0", "health * 0"}) {
        const std::string send = R"(<send event="now" delayexpr=")" + none + R"("/>)";
        CHECK(Game{"<state><onentry>" + send + "</onentry></state>"}.diary() == ">now ");
        CHECK(Game{"<state><transition event='go'>" + send + "</transition></state>"}.send(Cue::go).diary() == ">now ");
    }
}

TEST_CASE("a timeout inside an <if> runs only in the visits that sent it") {
    Game game{R"(<state id="A">
        <onentry><if cond="a"><send event="wake" delay="1s"/><elseif cond="b"/><send event="wake" delay="2s"/></if></onentry>
        <transition event="go" target="A"/><transition event="wake" target="B"/></state><state id="B"/>)"};
    game.actor.b = true;
    CHECK(game.wait(5).where() == "A");
    game.send(Cue::go).actor.a = true;
    CHECK(frames_until_b(game) == 120);
}

TEST_CASE("of two timeouts that end together, the outer state's goes first, since it was sent first") {
    CHECK(Game{R"(<state><onentry><send event="outer" delay="1s"/></onentry><transition event="outer" target="B"/>
                    <state><onentry><send event="inner" delay="1s"/></onentry><transition event="inner" target="C"/></state>
                  </state><state id="B"/><state id="C"/>)"}
              .wait(5)
              .where() == "B");
}

TEST_CASE("what random sends and cancels do is the same in frames of any length, alone and in a crowd") {
    std::mt19937 random{6};
    const auto pick = [&](unsigned count) { return std::to_string(random() % count); };
    const auto actions = [&] {
        std::string text;
        for (auto left = random() % 3; left != 0; --left) {
            const std::string head = "<send id='t" + pick(3) + "' event='e";
            const std::string event = pick(4);
            text += random() % 4 == 0
                        ? "<cancel sendid='t" + event + "'/>"
                        : head + event + "' delay='" + std::to_string(300 + 50 * (random() % 20)) + "ms'/>";
        }
        return text;
    };
    std::size_t heard = 0;
    for (int round = 0; round < 60; ++round) {
        std::string body =
            "<parallel><onexit><raise event='e0'/><raise event='e1'/><raise event='e2'/><raise event='e3'/></onexit>";
        for (const std::string region : {"A", "B"}) {
            body += "<state>";
            for (const char* name : {"0", "1", "2"}) {
                body += "<state id='" + region + name + "'><onentry>" + actions() + "</onentry>";
                body += "<onexit>" + actions() + "</onexit>";
                body += "<transition event='e" + pick(4) + "' target='" + region;
                body += pick(3) + "'><log label='" + region + name + "'/></transition></state>";
            }
            body += "</state>";
        }
        INFO(body);
        const Result result = read_body(body + "</parallel>");
        const std::string expected = Game{result}.wait_frames(240).diary();
        heard += expected.size();
        REQUIRE(Game{result}.wait(4).diary() == expected);
        REQUIRE(Game{result}.wait_frames(7, 0.33).reload(body + "</parallel>").wait(4 - 7 * 0.33).diary() == expected);
        std::vector<Actor> actors(1);
        stance::Crowd<Actor> crowd{result.chart()};
        crowd.add(actors[0]);
        for (int frame = 0; frame < 5; ++frame) crowd.update(actors, 0.8);
        REQUIRE(actors[0].diary == expected);
    }
    CHECK(heard > 1000);
}

TEST_CASE("a machine that starts again has no sends waiting") {
    Game game{R"(<state><onexit><send event="late" delay="1s"/></onexit></state>)"};
    game.fsm.stop(game.actor);
    game.fsm.start(game.actor);
    CHECK(game.wait(2).diary().empty());
}

TEST_CASE("a send past the limit of those that wait is dropped and reported") {
    const std::string body = R"(<state><transition event="go"><send event="x" delay="1s"/></transition></state>)";
    std::string errors;
    Game game{read_body(body, usual_words().builder([&](stance::Builder<Actor>& b) {
        b.on_error([&](const stance::Error& error) { errors += error.what(); });
    }))};
    Game by_default{body};
    for (int send = 0; send <= 1000; ++send) {
        REQUIRE(errors.empty());
        game.send(Cue::go);
        by_default.send(Cue::go);
    }
    CHECK(support::mentions(errors, R"("x" was dropped, because 1000 delayed events wait already)"));
    CHECK(by_default.wait(1).diary().size() == 3000);
}
