#include <stance/debug/diagram.hpp>
#include <stance/debug/explain.hpp>
#include <stance/debug/lint.hpp>

#include "next_state/stage.hpp"

TEST_CASE("lint follows may_go_to, from the states that can be reached") {
    Stage stage;
    auto normal = stage.state("Normal"), dash = stage.state("Dash"), climb = stage.state("Climb");
    auto hang = climb.state("Hang"), slip = climb.state("Slip");
    auto lost = stage.state("Lost");
    normal.may_go_to({dash, slip});
    lost.may_go_to(hang);
    const auto warnings = stance::lint(stage.builder.build());
    REQUIRE(warnings.size() == 2);
    CHECK(warnings[0].state == hang.id());
    CHECK(warnings[1].state == lost.id());
}

TEST_CASE("may_go_to is drawn and explained, and changes no behaviour") {
    Stage stage;
    auto normal = stage.state("Normal"), dash = stage.state("Dash"), climb = stage.state("Climb");
    normal.may_go_to(std::vector{dash, climb}).may_go_to(dash).on_event<Hit>([] { return "Swim"; });
    normal.paused_while(&Hero::frozen);
    stage.state("Swim");
    stage.start();
    CHECK(stage.update().empty());

    const std::string leads =
        "Normal -> Dash: needs a callback to go there\nNormal -> Climb: needs a callback to go there\n";
    CHECK(stance::explain(stage.fsm, stage.alone).text() == leads);
    CHECK(stance::explain(stage.crowd, stage.many, 3).text() == leads);
    CHECK(stance::explain(stage.fsm, stage.alone, Hit{}).text() == "Normal handles Hit: ready\n" + leads);
    CHECK(stance::explain(stage.fsm, stage.alone, Killed{}).text().empty());
    Hero frozen;
    frozen.frozen = true;
    CHECK(stance::explain(stage.fsm, frozen).prospects.at(0).reason == "Normal is paused");

    const std::string mermaid = stance::to_mermaid(stage.fsm.chart());
    INFO(mermaid);
    CHECK(mentions(mermaid, "s1 --> s2 : go_to"));
    CHECK(mermaid.find("s1 --> s2") == mermaid.rfind("s1 --> s2"));
    CHECK(mentions(stance::to_dot(stage.fsm.chart()), "s1 -> s3"));
    CHECK(mentions(mermaid, "handles Hit"));

    CHECK(stage.send(Hit{}) == "-Normal +Swim");
}

TEST_CASE("A may_go_to of a null or foreign state fails build()") {
    Stage stage, other;
    stage.state("A").may_go_to(other.state("A"));
    CHECK(mentions(error_of([&] { static_cast<void>(stage.builder.build()); }), "\"A\" has a may_go_to() target"));
}
