// What an Error says to code, and chart.at().
#include <string>
#include <vector>

#include <stance/stance.hpp>

#include "support/catch.hpp"
#include "support/errors.hpp"

TEST_CASE("Each of a builder's problems gives its state and its transition") {
    stance::Builder<int> b;
    const auto idle = b.state("Idle");
    const auto twin = b.state("Idle");
    const auto polled = idle.react();
    b.max_steps(0);

    const std::vector<stance::Error> problems = b.problems();
    REQUIRE(problems.size() == 3);
    CHECK(!problems[0].state());
    CHECK(problems[1].state() == twin.id());
    CHECK(!problems[1].transition());
    CHECK(problems[2].state() == idle.id());
    CHECK(problems[2].transition() == polled.id());
    CHECK(!problems[2].agent());
}

TEST_CASE("The error of a chart with one problem gives that problem's state") {
    stance::Builder<int> b;
    const auto outer = b.state("Outer");
    outer.initial(b.state("Other"));
    stance::StateId blamed;
    b.on_error([&](const stance::Error& error) { blamed = error.state(); });
    CHECK(!b.build());
    CHECK(blamed == outer.id());
}

TEST_CASE("at() gives a state's id, or an error that names the nearest path") {
    stance::Builder<int> b;
    b.state("Patrol").state("Wait");
    const auto combat = b.state("Combat");
    const auto flee = combat.state("Flee");
    combat.state("Wait");
    const auto resume = combat.history();
    const auto chart = b.build();

    CHECK(chart.at("Combat/Flee") == flee.id());
    CHECK(chart.at("Combat//history") == resume.id());
    CHECK(support::error_of([&] { return chart.at("Flea"); }) ==
          R"(stance: the chart has no state "Flea". The nearest path is "Combat/Flee".)");
    const auto suggests = [&](const char* typed, const std::string& path) {
        return support::error_of([&] { return chart.at(typed); }).ends_with(" is \"" + path + "\".");
    };
    CHECK(suggests("Cmobat/Wait", "Combat/Wait"));
    CHECK(suggests("patrol/wiat", "Patrol/Wait"));
    CHECK(suggests("/Combat/", "Combat"));
    CHECK(suggests("Combat/history", "Combat//history"));
    CHECK(support::mentions(support::error_of([] { return stance::Chart<int>{}.at("Idle"); }), "needs a built chart"));
}

TEST_CASE("at() gives a null id once on_error has returned") {
    stance::Builder<int> b;
    b.state("Idle");
    int errors = 0;
    b.on_error([&](const stance::Error&) { ++errors; });
    CHECK(!b.build().at(""));
    CHECK(errors == 1);
}
