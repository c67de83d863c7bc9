// Arguments, values, data and <if>.
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <stance/crowd.hpp>

#include "rig.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using namespace scxml_test;

namespace {

const std::string counter = R"(<datamodel><data id="step" expr="2"/><data id="hits" expr="step * 5"/></datamodel>
    <state id="A">
      <transition event="hit"><assign location="hits" expr="hits + step"/><log expr="hits"/></transition>
      <transition cond="hits > 15" target="B"/>
    </state><state id="B"/>)";

bool is_between(const Actor& actor, int least, const double& most) {
    return actor.health >= least && actor.health <= most;
}

}  // namespace

TEST_CASE("arguments come after the context and before the Control, and each of the three is optional") {
    std::string heard;
    Words words = usual_words();
    words.action("all", [](Actor& actor, const std::string& text, bool flag, float number, stance::Control& control) {
        actor.diary += text + (flag ? " yes " : " no ") + std::to_string(static_cast<int>(number * 10));
        control.raise(Cue::go);
    });
    words.action("bare", [&](std::string_view text) { heard = text; });
    words.guard<is_between>("between");
    words.guard("in", [](std::string_view path, const stance::Control& control) { return control.is_in(path); });
    Game game{read_body(R"-(<state id="A">
        <onentry><script>all('a, b', !a, 1.5); bare("it's \"\\\n")</script></onentry>
        <transition event="go" cond="between(50, health) &amp;&amp; in('A') &amp;&amp; !between(0, 99.5)" target="B"/>
        </state><state id="B"/>)-",
                        words)};
    CHECK(game.diary() == "a, b yes 15");
    CHECK(heard == "it's \"\\\n");
    CHECK(game.where() == "B");
}

TEST_CASE("one guard serves with different numbers, and a value is read anew each time") {
    Game game{R"-(<state id="A"><transition cond="closer(8)" target="B"/></state>
                  <state id="B"><transition cond="closer(2)" target="C"/></state>
                  <state id="C"><transition cond="health &lt; 30" target="D"/></state><state id="D"/>)-"};
    CHECK(game.wait(1).where() == "A");
    game.actor.distance = 7.5F;
    CHECK(game.wait(1).where() == "B");
    game.actor.distance = 1;
    game.actor.health = 30;
    CHECK(game.wait(1).where() == "C");
    game.actor.health = 29.5;
    CHECK(game.wait(1).where() == "D");
}

TEST_CASE("a value may be a bool, take arguments or read the event, and a guard may give a pointer") {
    static const auto target = std::make_unique<int>();
    Words words = usual_words();
    words.value("armed", &Actor::a).value("times", [](const Actor& actor, int factor) {
        return actor.health * factor;
    });
    words.value("damage", [](const stance::Control& control) { return control.event<Hit>()->damage; });
    words.guard("target", []() -> const std::unique_ptr<int>& { return target; });
    Game game{read_body(R"-(<state><transition event="hit" cond="damage > 5">
        <log expr="armed"/><log expr="times(damage)"/><log expr="target"/></transition></state>)-",
                        words)};
    CHECK(game.send(Hit{5}).send(Hit{6}).diary() == "false 600 true ");
}

TEST_CASE("a number that is worked out for a whole parameter loses its fraction, and stops at the type's limits") {
    Words words = usual_words();
    words.action("byte", [](Actor& actor, std::uint8_t value) { actor.diary += std::to_string(value) + " "; });
    words.action("wide", [](Actor& actor, std::int64_t value) { actor.diary += std::to_string(value) + " "; });
    Game game{read_body(R"(<state><onentry><script>
        byte(health / 8) byte(-health) byte(health * 9) byte(health % 0) wide(health / 0) wide(-health / 8)
        </script></onentry></state>)",
                        words)};
    CHECK(game.diary() == "12 0 255 0 9223372036854775807 -12 ");
}

TEST_CASE("each machine has its own data, which is copied, assigned and saved with it, and starts afresh") {
    Game game{counter};
    CHECK(game.send(Hit{}).diary() == "12 ");
    Game copy = game;
    const auto saved = game.fsm.save();
    CHECK(game.send(Hit{}).diary() == "14 ");
    CHECK(game.fsm.checksum() != copy.fsm.checksum());
    CHECK(copy.send(Hit{}).diary() == "14 ");
    CHECK(game.fsm.checksum() == copy.fsm.checksum());
    REQUIRE(copy.fsm.load(saved));
    CHECK(game.send(Hit{}).where() == "B");
    game.fsm = copy.fsm;
    CHECK(game.send(Hit{}).diary() == "16 14 ");
    game.fsm.stop(game.actor);
    game.fsm.start(game.actor);
    CHECK(game.send(Hit{}).diary() == "12 ");
}

TEST_CASE("each agent of a crowd has its own data and its own delayed sends") {
    stance::Crowd<Actor> crowd{read_body(R"(<datamodel><data id="left" expr="health"/></datamodel>
        <state id="A">
          <transition event="go"><send event="burn" delayexpr="distance"/></transition>
          <transition event="burn"><assign location="left" expr="left - 50"/></transition>
          <transition cond="left &lt;= 0" target="B"/>
        </state><state id="B"/>)")
                                   .chart()};
    std::vector<Actor> actors(300);
    for (std::size_t agent = 0; agent < actors.size(); ++agent) {
        actors[agent].health = agent % 3 == 0 ? 50 : 100;
        actors[agent].distance = agent % 2 == 0 ? 1 : 2;
        crowd.add(actors[agent]);
    }
    crowd.broadcast(actors, Cue::go);
    crowd.update(actors, 1);
    CHECK(crowd.count("B") == 50);
    REQUIRE(crowd.load(crowd.save()));
    crowd.broadcast(actors, Cue::go);
    stance::FSM<Actor> alone = crowd.machine(1);
    crowd.update(actors, 1);
    CHECK(crowd.count("B") == 200);
    alone.update(actors[1], 1);
    CHECK(alone.is_in("A"));
    alone.update(actors[1], 1);
    CHECK(alone.is_in("B"));
}

TEST_CASE("data that nothing assigns takes no room in a save") {
    const std::string states = R"-(<state id="A"><transition event="go" cond="closer(RANGE)"/></state>)-";
    const auto with = [&](const char* range) { return std::string{states}.replace(states.find("RANGE"), 5, range); };
    CHECK(Game{R"(<datamodel><data id="x" expr="4"/><data id="y">x * 2</data></datamodel>)" + with("y")}.fsm.save() ==
          Game{with("8")}.fsm.save());
}

TEST_CASE("data is worked out in order when the machine starts, wherever it stands") {
    Game game{R"(<datamodel><data id="full" expr="health"/></datamodel>
        <state><onentry><log expr="half"/></onentry><transition event="go"><log expr="full"/><log expr="rich"/></transition></state>
        <state><datamodel><data id="half" expr="full / 2"/><data id="rich" expr="half > 10"/></datamodel></state>)"};
    game.actor.health = 1;
    CHECK(game.send(Cue::go).diary() == "50 100 true ");
    const std::string late =
        R"(<scxml binding="late"><state><datamodel><data id="x" expr="health"/></datamodel></state></scxml>)";
    CHECK(support::mentions(problems_of(read_file(late)), R"(binding="late" cannot be kept for "x")"));
}

TEST_CASE("an <if> runs the first part whose cond holds") {
    Game game{R"(<state><transition event="go">
        <log label="("/>
        <if cond="a"><log label="a"/><if cond="c"><script>one</script><else/><script>two</script></if>
        <elseif cond="b"/>
        <elseif cond="c"/><log label="c"/>
        <else/><if cond="health > 100"><log label="never"/></if><log label="none"/></if>
        <log label="."/></transition></state>)"};
    const auto run = [&](bool a, bool b, bool c) {
        game.actor = {"", a, b, c};
        return game.send(Cue::go).diary();
    };
    CHECK(run(true, true, true) == "( a one . ");
    CHECK(run(true, false, false) == "( a two . ");
    CHECK(run(false, true, true) == "( . ");
    CHECK(run(false, false, true) == "( c . ");
    CHECK(run(false, false, false) == "( none . ");
}
