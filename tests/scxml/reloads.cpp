// A machine that goes on in an edited file.
#include <cstddef>
#include <string>
#include <vector>

#include <stance/crowd.hpp>

#include "rig.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using namespace scxml_test;

namespace {

/// A state that its timer makes leave, with more actions in its <onentry>, and more transitions.
std::string search(const std::string& delay, const std::string& actions = "", const std::string& transitions = "") {
    return "<state id='Search'><onentry>" + actions + "<send id='t' event='give_up' " + delay + "/></onentry>" +
           transitions + "<transition event='give_up' target='Patrol'/></state><state id='Patrol'/>";
}

/// The same timeout, in each way that it can be run.
std::vector<std::string> searches(const std::string& seconds) {
    const std::string delay = "delay='" + seconds + "s'";
    return {search(delay), search(delay, "<send event='shout' delay='2s'/>"),
            search(delay, "", "<transition event='go'><cancel sendid='t'/></transition>"),
            search(delay) + "<state><transition event='give_up'/></state>",
            "<datamodel><data id='patience' expr='" + seconds + "'/></datamodel>" + search("delayexpr='patience'")};
}

}  // namespace

TEST_CASE("a timer takes its new delay, even if that has gone by, whatever else the edit does to it") {
    for (const std::string& before : searches("10")) {
        INFO(before);
        for (const std::string& after : searches("2")) {
            INFO(after);
            CHECK(Game{before}.wait(3).reload(after).wait_frames(2).where() == "Patrol");
        }
        for (const std::string& after : searches("20")) {
            INFO(after);
            Game game{before};
            CHECK(game.wait(3).reload(after).wait(16).where() == "Search");
            CHECK(game.wait(1).where() == "Patrol");
        }
    }
}

TEST_CASE("a state gets its timeouts if an agent falls back to it, or was in it before they were drawn") {
    std::vector<std::string> files = searches("2");
    files.push_back(search("delayexpr='health / 50'"));
    files.push_back(search("delay='2s'", "<if cond='a'><send event='give_up' delay='1s'/></if>"));
    for (const std::string& file : files) {
        INFO(file);
        Game fallen{"<state id='Gone'/>"};
        CHECK(fallen.wait(5).reload(file).wait_frames(119).where() == "Search");
        CHECK(fallen.wait_frames(1).where() == "Patrol");
        CHECK(Game{"<state id='Search'/>"}.wait(5).reload(file).wait_frames(2).where() == "Patrol");
    }
}

TEST_CASE("a timer that was sent or cancelled is not sent after a reload, unless its state starts again") {
    const auto file = [](const std::string& parent, const std::string& delay) {
        return "<state id='" + parent + "'><state id='A'><onentry><send id='t' event='bark' delay='" + delay +
               "'/></onentry><transition event='go'><cancel sendid='t'/></transition></state></state>";
    };
    CHECK(Game{file("P", "1s")}.wait(2).reload(file("P", "3s")).wait(5).diary() == ">bark ");
    CHECK(Game{file("P", "1s")}.send(Cue::go).reload(file("P", "3s")).wait(5).diary().empty());
    CHECK(Game{file("P", "1s")}.wait(2).reload(file("Q", "1s")).wait(5).diary() == ">bark >bark ");
}

TEST_CASE("a send that waits in the list keeps its time and its id, and is dropped if the file no longer has it") {
    const auto file = [](const std::string& sends) {
        return "<state id='A'><transition event='go'>" + sends +
               "</transition><transition event='back'><cancel sendid='t'/></transition></state>";
    };
    Game game{file("<send event='gone' delay='2s'/><send id='t' event='boom' delay='3s'/>")};
    game.send(Cue::go).wait(1);
    Game renamed = game;
    game.reload(
        file("<send event='new' delay='1s'/><send event='boom' delay='1s'/><send id='t' event='boom' delay='9s'/>"));
    CHECK(Game{game}.send(Cue::back).wait(5).diary().empty());
    CHECK(Game{game}.reload(file("")).wait(5).diary().empty());
    CHECK(game.wait_frames(119).diary().empty());
    CHECK(game.wait_frames(1).diary() == ">boom ");
    CHECK(renamed.reload(file("<send id='u' event='boom' delay='3s'/>")).wait(2).diary() == ">boom ");
}

TEST_CASE("a reload keeps variables by name, and gives all other data its new value") {
    const auto file = [](const std::string& data, const std::string& first) {
        return "<datamodel>" + data + "</datamodel><state id='A'><transition event='hit'><assign location='x' expr='" +
               first +
               "'/></transition><transition event='go'><log expr='x'/><log expr='k'/><log "
               "expr='own'/></transition></state>";
    };
    const std::string own = "<data id='own' expr='health * k'/>";
    Game game{file("<data id='x' expr='1'/><data id='k' expr='2'/>" + own, "5")};
    game.send(Hit{}).actor.health = 10;
    game.reload(file("<data id='new' expr='distance'/><data id='k' expr='2'/>" + own + "<data id='x' expr='9'/>", "5"));
    CHECK(game.send(Cue::go).diary() == "5 2 200 ");
    game.reload(file("<data id='x' expr='1'/><data id='k' expr='3'/>" + own, "5"));
    CHECK(game.send(Cue::go).diary() == "5 3 30 ");
    game.reload(file("<data id='x' expr='false'/><data id='k' expr='3'/>" + own, "true"));
    CHECK(game.send(Cue::go).diary() == "false 3 30 ");
}

TEST_CASE("a damaged save of a file's machine is loaded or refused, and nothing worse") {
    Game game{"<datamodel><data id='x' expr='health'/></datamodel>" +
              search("delayexpr='x'", "",
                     "<transition event='go'><send event='p' delay='1s'/><send event='q' delay='2s'/></transition>")};
    std::vector<std::byte> bytes;
    auto writing = stance::Archive::writing(bytes);
    game.send(Cue::go).fsm.serialize(writing);
    std::size_t refused = 0;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        for (const std::byte damage : {std::byte{1}, std::byte{0x7F}, std::byte{0xFF}}) {
            std::vector<std::byte> damaged = bytes;
            damaged[at] ^= damage;
            Game copy = game;
            auto reading = stance::Archive::reading(damaged);
            copy.fsm.serialize(reading);
            refused += reading.ok() ? 0U : 1U;
            if (copy.fsm.running()) REQUIRE_NOTHROW(copy.wait(200).send(Cue::go));
        }
    }
    CHECK(refused > bytes.size() / 4);
}

TEST_CASE("a crowd runs a file, and carries on in an edited one with its timers as they were") {
    const auto file = [](const std::string& busy) {
        return read_body(R"(
            <state id="Watch">
              <onentry><send event="bark" delay="1s"/><send event="bored" delay="3s"/></onentry>
              <transition event="bored" target="Sleep"/>
              <state id="Idle"><transition event="go" target=")" +
                         busy + R"("/></state>
              <state id=")" +
                         busy + R"("/>
            </state>
            <state id="Sleep"/>)")
            .chart();
    };
    std::vector<Actor> actors;
    stance::Crowd<Actor> old{file("Sniff")};
    old.add(actors.emplace_back());
    old.update(actors, 1.5);
    old.add(actors.emplace_back());
    old.send(actors, 0, Cue::go);
    CHECK(old.count("Watch/Sniff") == 1);

    stance::Crowd<Actor> crowd{file("Dig")};
    REQUIRE(crowd.load(old.save(), {.fall_back = true}));
    CHECK(crowd.count("Watch/Idle") == 2);
    crowd.update(actors, 1.5);
    CHECK(actors[0].diary == ">bark >bored ");
    CHECK(actors[1].diary == ">bark ");
    CHECK(crowd.count("Sleep") == 1);
}
