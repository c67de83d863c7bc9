// Every release must load these files. Never regenerate them: a new format version adds files of its own.
#include "fixtures.hpp"

#include <cstdint>
#include <sstream>

#include "siege.hpp"
#include "support/catch.hpp"

using siege::Order;

namespace {

void play_opening(siege::Army& army) {
    for (int frame = 0; frame < 12; ++frame) army.play(frame);
}

/// An army's log with each soldier's notes together, so that the order between soldiers does not show.
std::vector<std::string> by_soldier(const std::string& log) {
    std::istringstream text{log};
    std::vector<std::string> notes(12);
    std::size_t soldier = 0;
    for (std::string word; text >> word;) {
        if (word[0] <= '9') soldier = std::stoul(word);
        notes.at(soldier) += word;
    }
    return notes;
}

/// An army that has lost a soldier and gained another, so that its ids are not those of a new one.
void play_with_losses(siege::Army& army) {
    play_opening(army);
    army.crowd.erase(army.soldiers, 3);
    army.crowd.add(army.soldiers.emplace_back(siege::Soldier{&army.log}));
    army.crowd.erase(army.soldiers, 0);
    army.muster();
}

}  // namespace

TEST_CASE("the version 1 machine loads and carries on") {
    std::string log;
    siege::Soldier soldier{&log};
    stance::FSM<siege::Soldier> fsm{siege::chart()};
    REQUIRE(fsm.load(read_fixture(machine_fixture)));
    CHECK(fsm.is_in("Battle/Legs/March"));
    CHECK(fsm.is_in("Battle/Arms/Shoot"));
    CHECK(fsm.time_in(fsm.current()) == 1.25);
    CHECK_FALSE(fsm.send(soldier, Order::fall));
    fsm.update(soldier, 0.5);
    CHECK(log.empty());
    fsm.update(soldier, 0.25);
    CHECK(log == "0arrived 0drum ");
    CHECK(fsm.send(soldier, Order::hold));
    fsm.send(soldier, Order::attack);
    CHECK(log == "0arrived 0drum 0arrows=17 ");
    fsm.send(soldier, Order::recall);
    CHECK(fsm.is_in("Camp/Cook"));
}

TEST_CASE("the version 1 crowd loads and carries on") {
    siege::Army original{siege::Edition::first, 12};
    play_opening(original);
    siege::Army loaded;
    REQUIRE(loaded.crowd.load(read_fixture(crowd_fixture)));
    loaded.muster();
    REQUIRE(loaded.crowd.size() == 12);
    for (int frame = 12; frame < 40; ++frame) {
        REQUIRE(by_soldier(loaded.play(frame)) == by_soldier(original.play(frame)));
    }
}

TEST_CASE("the version 2 crowd loads and carries on, in the same order between agents") {
    siege::Army original{siege::Edition::first, 12};
    play_opening(original);
    siege::Army loaded;
    REQUIRE(loaded.crowd.load(read_fixture(crowd_v2_fixture)));
    loaded.muster();
    CHECK(loaded.crowd.checksum() == original.crowd.checksum());
    for (int frame = 12; frame < 40; ++frame) REQUIRE(loaded.play(frame) == original.play(frame));
}

TEST_CASE("the version 3 crowd loads and carries on, with the same ids") {
    siege::Army original{siege::Edition::first, 12};
    play_with_losses(original);
    siege::Army loaded;
    REQUIRE(loaded.crowd.load(read_fixture("saving/fixtures/crowd_v3.save")));
    loaded.muster();
    CHECK(loaded.crowd.checksum() == original.crowd.checksum());
    CHECK(loaded.crowd.find(original.crowd.id(0)) == 0U);
    for (int frame = 12; frame < 40; ++frame) REQUIRE(loaded.play(frame) == original.play(frame));
}

TEST_CASE("the version 3 blackboard loads whole") {
    stance::Blackboard board;
    REQUIRE(board.load(read_fixture("saving/fixtures/blackboard_v3.save"), siege::types()));
    CHECK((board.save(siege::types()) == siege::stores().save(siege::types())));
}

TEST_CASE("a crowd's checksum is the same on every platform") {
    siege::Army flat{siege::Edition::flat, 12};
    siege::Army nested{siege::Edition::first, 12};
    play_opening(flat);
    play_opening(nested);
    CHECK(flat.crowd.checksum() == 0x83A38D7F7C473966U);
    CHECK(nested.crowd.checksum() == 0x0FAF1C1B0AF03CA7U);
}

TEST_CASE("the version 1 blackboard loads") {
    stance::Blackboard board;
    REQUIRE(board.load(read_fixture(blackboard_fixture), siege::types()));
    CHECK(board.get<bool>("besieged"));
    CHECK(board.get<std::int32_t>("losses") == -300);
    CHECK(board.get<std::uint64_t>("gold") == std::uint64_t{1} << 40U);
    CHECK(board.get<float>("morale") == 0.75F);
    CHECK(board.get<std::vector<double>>("rations") == std::vector{1.5, 2.25});
    CHECK(board.get<std::string>("captain") == "Greta");
    CHECK(board.get<std::vector<std::string>>("gates").at(1) == "south");
    CHECK(board.get<siege::Banner>("banner").vassals.at(0).motto == "and upward");
}

TEST_CASE("the version 1 machine and blackboard load whole") {
    stance::FSM<siege::Soldier> fsm{siege::chart()};
    REQUIRE(fsm.load(read_fixture(machine_fixture)));
    CHECK((fsm.save() == siege::veteran().save()));
    stance::Blackboard board;
    REQUIRE(board.load(read_fixture(blackboard_fixture), siege::types()));
    CHECK((board.save(siege::types()) == siege::stores().save(siege::types())));
}
