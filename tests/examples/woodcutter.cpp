#include "run.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using namespace examples;
using support::mentions;

TEST_CASE("the woodcutter fetches an axe, chops five logs and stops") {
    const Outcome outcome = play("woodcutter wait 40");
    CHECK(outcome.lines().front() == "[  0.02s] Plan for CollectWood: GetAxe -> ChopWood");
    CHECK(outcome.lines("GetAxe: done").size() == 1);
    CHECK(outcome.lines("ChopWood: done").size() == 5);
    CHECK(outcome.lines("Plan for Eat").front() == "[ 12.02s] Plan for Eat: EatFood");
}

TEST_CASE("stealing the axe aborts the chopping, and the woodcutter plans to get another") {
    const Outcome outcome = play("woodcutter wait 8 steal_axe");
    CHECK(outcome.lines("8.02s") == Lines{"[  8.02s] Plan for CollectWood: GetAxe -> ChopWood",
                                          "[  8.02s] ChopWood: aborted after 2 of 4 swings",
                                          "[  8.02s] GetAxe: goes to the shed"});
}

TEST_CASE("a woodcutter with no food works on, and says why") {
    const Outcome outcome = play("woodcutter steal_food wait 13 why");
    CHECK(mentions(outcome.output, "goal Eat (priority 2): impossible: nothing provides HasFood"));
    CHECK(outcome.lines("aborted").empty());
}

TEST_CASE("the greedy woodcutter makes no plans, eats between logs and never has enough") {
    const Outcome outcome = play("woodcutter --greedy wait 24");
    CHECK(outcome.lines("Plan for").empty());
    CHECK(outcome.lines("aborted").empty());
    CHECK(outcome.lines("EatFood: done").size() == 1);
    CHECK(outcome.lines("ChopWood: done").size() > 5);
}
