#include <sstream>
#include <string>
#include <vector>

#include <stance/crowd.hpp>
#include <stance/debug/diagram.hpp>

#include "charts.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using namespace charts;
using support::mentions;

namespace {

stance::Chart<Guard> chart_named(const std::string& name) {
    stance::Builder<Guard> b;
    b.state(name);
    return b.build();
}

}  // namespace

TEST_CASE("a Mermaid diagram has nesting, regions, initial, final and history states, any() and labels") {
    CHECK(stance::to_mermaid(guard()).starts_with(R"(stateDiagram-v2
  direction LR
  [*] --> s1
  state "Duty" as s1 {
    direction LR
    [*] --> s2
    state "Patrol<br>on Order#58;#58;hold" as s2
    state "Search" as s3
    state "H" as s12
  }
  state "Combat" as s4 {
    direction LR
    state "Legs" as s5 {
      direction LR
      [*] --> s6
      state "Chase" as s6
      state "Cover" as s7
    }
    state "Arms" as s8 {
      direction LR
      [*] --> s9
      state "Shoot" as s9
      state "Reload" as s10
    }
  }
  state "Dead" as s11
  state "any" as s17
  s2 --> s3 : Noise
  s3 --> s2 : after 5 s
  s1 --> s4 : sees player
  s4 --> s12 : lost player
  s6 --> s7 : Hit
  s7 --> s6 : after 2 s
  s9 --> s10 : empty
  s10 --> s9 : after 1.5 s
  s17 --> s11 : Hit #91;guard#93;
)"));
    CHECK(mentions(stance::to_mermaid(guard()), "class s5 region\n  class s8 region\n  class s11 final\n"));
}

TEST_CASE("a DOT arrow between groups runs from border to border through its label, and one back is reversed") {
    const std::string dot = stance::to_dot(guard());
    CHECK(mentions(dot, R"(t6 [label="sees player", shape=plaintext)"));
    CHECK(mentions(dot, "s3 -> t6 [dir=none, ltail=cluster_s1]\n  t6 -> s15 [dir=forward, lhead=cluster_s4]"));
    CHECK(mentions(dot, "s12 -> t7 [dir=back]\n  t7 -> s15 [dir=none, lhead=cluster_s4]"));
    CHECK(mentions(dot, R"(s11 [label="Dead", peripheries=2])"));
}

TEST_CASE("every kind of trigger has a label") {
    const std::string dot = stance::to_dot(tangle());
    for (const std::string label :
         {"manual", "immediately [guard]", "after a delay", "done", "Order", "Order::resume", "any\\non Hit", "H*"}) {
        CHECK(mentions(dot, "label=\"" + label + '"'));
    }
    CHECK(mentions(stance::to_mermaid(tangle()), "<<fork>>"));
}

TEST_CASE("a machine's diagram lights its active states, and an agent of a crowd gives the same") {
    std::vector<Guard> guards{{}, {.sees_player = true}};
    stance::FSM fsm{guard()};
    CHECK(stance::to_dot(fsm) == stance::to_dot(fsm.chart()));

    stance::Crowd crowd{fsm.chart()};
    for (Guard& each : guards) crowd.add(each);
    fsm.start(guards[1]);
    fsm.update(guards[1], 1);
    crowd.update(guards, 1);

    const std::string mermaid = stance::to_mermaid(fsm);
    CHECK(mentions(mermaid, "class s4 around"));
    CHECK(mentions(mermaid, "class s6 active"));
    CHECK(mentions(mermaid, "class s9 active"));
    CHECK_FALSE(mentions(mermaid, "class s2 active"));
    CHECK(stance::to_mermaid({crowd, 1}) == mermaid);
    CHECK(stance::to_dot({crowd, 1}) == stance::to_dot(fsm));
    CHECK(stance::to_dot({crowd, 0}) != stance::to_dot(fsm));
    CHECK(mentions(support::error_of([&] { return stance::to_dot({crowd, 2}); }), "agent 2, which is out of range"));
}

TEST_CASE("Mermaid gets no character that its grammar, Markdown or HTML would act on") {
    const auto shown = [](const std::string& name) {
        const std::string text = stance::to_mermaid(chart_named(name));
        return text.substr(text.find('"') + 1, text.rfind('"') - text.find('"') - 1);
    };
    CHECK(shown("end of_it 1.5") == "end of_it 1.5");
    CHECK(shown("\"<b>&amp;") == "#34;#60;b#62;#38;amp#59;");
    CHECK(shown("a --> b") == "a #45;#45;#62; b");
    CHECK(shown("_a_ %%") == "#95;a#95; #37;#37;");
    CHECK(shown("Direction TB") == "#68;irection TB");
}

TEST_CASE("control characters and broken UTF-8 in a name become visible symbols") {
    const std::string dot = stance::to_dot(chart_named(std::string{"a\0b\nc\xFF\xED\xA0", 8}));
    CHECK(mentions(dot,
                   "\"a\xE2\x90\x80"
                   "b\\nc\xEF\xBF\xBD\xEF\xBF\xBD\xEF\xBF\xBD\""));
}

TEST_CASE("a chart that cannot run gives an empty diagram") {
    stance::Builder<Guard> b;
    b.on_error([](const stance::Error&) {}).state("a/b");
    for (const stance::Chart<Guard>& chart : {stance::Chart<Guard>{}, b.build()}) {
        CHECK(stance::to_dot(chart).ends_with("]\n}\n"));
        CHECK_FALSE(mentions(stance::to_dot(chart), "label="));
        CHECK_FALSE(mentions(stance::to_mermaid(chart), "state "));
    }
}

TEST_CASE("a state's transitions to itself share one Mermaid arrow, since only one would be drawn") {
    stance::Builder<Guard> b;
    auto idle = b.state("Idle");
    idle.to(idle).on<Noise>();
    idle.to(b.state("Gone")).on<Hit>();
    idle.to(idle).after(2);
    idle.to(idle);
    CHECK(mentions(stance::to_mermaid(b.build()),
                   "  s1 --> s1 : Noise,<br>after 2 s,<br>always\n  s1 --> s2 : Hit\n  classDef"));
}

TEST_CASE("a diagram can stop at a depth, and the arrows of deeper states end at what they are folded into") {
    Guard fighter{.sees_player = true};
    stance::FSM fsm{guard()};
    fsm.start(fighter);
    fsm.update(fighter, 1);
    const std::string mermaid = stance::to_mermaid(fsm, {.depth = 1});
    CHECK(mermaid.starts_with(R"(stateDiagram-v2
  direction LR
  [*] --> s1
  state "Duty<br>(2 inside#41;" as s1
  state "Combat<br>(6 inside#41;" as s4
  state "Dead" as s11
  state "any" as s14
  s1 --> s4 : sees player
  s4 --> s1 : lost player
  s14 --> s11 : Hit #91;guard#93;
  classDef)"));
    CHECK(mermaid.ends_with("  class s4 active\n  class s11 final\n  class s14 pseudo\n"));
    CHECK(stance::to_dot(fsm, {.depth = 3}) == stance::to_dot(fsm));
}

TEST_CASE("a diagram can show one state's inside, with a path for each state outside that an arrow reaches") {
    const stance::Chart<Guard> chart = guard();
    CHECK(stance::to_mermaid(chart, {.inside = chart.at("Combat"), .depth = 1}).starts_with(R"(stateDiagram-v2
  direction LR
  state "Combat" as s4 {
    direction LR
    state "Legs<br>(2 inside#41;" as s5
    state "Arms<br>(2 inside#41;" as s8
  }
  state "Duty" as s1
  state "Duty//history" as s12
  s1 --> s4 : sees player
  s4 --> s12 : lost player
  classDef)"));
}

TEST_CASE("arrows that folding makes alike are drawn once, and a fork into one box is a plain arrow") {
    stance::Builder<Guard> b;
    auto idle = b.state("Idle");
    auto both = b.parallel("Both");
    auto left = both.state("Left");
    auto right = both.state("Right");
    idle.to({left, right}).on<Noise>();
    left.to(idle).on<Hit>();
    right.to(idle).on<Hit>();
    both.to(both).after(1);
    left.to(left).after(2);
    CHECK(mentions(stance::to_mermaid(b.build(), {.depth = 1}),
                   "as s2\n  s1 --> s2 : Noise\n  s2 --> s1 : Hit\n  s2 --> s2 : after 1 s\n  classDef"));
}

TEST_CASE("every part of a chart, to every depth, has a box for each end of each arrow") {
    const stance::Chart<Guard> chart = tangle();
    for (std::size_t index = 0; index <= chart.state_count(); ++index) {
        for (std::size_t depth = 0; depth != 4; ++depth) {
            const std::string mermaid = stance::to_mermaid(chart, {chart.state_at(index), depth});
            INFO(mermaid);
            std::istringstream words{mermaid};
            for (std::string before, word; words >> word; before = word) {
                if (word != "-->") continue;
                words >> word;
                for (const std::string& id : {before, word}) {
                    CHECK((id == "[*]" || mentions(mermaid, " as " + id + "\n") ||
                           mentions(mermaid, " as " + id + " {") || mentions(mermaid, id + " <<fork>>")));
                }
            }
        }
    }
}

TEST_CASE("the inside of another chart's state is an error") {
    CHECK(mentions(support::error_of([] { return stance::to_dot(guard(), {.inside = tangle().at("Both")}); }),
                   "a diagram was given an id from another chart"));
}

TEST_CASE("a named timer shows on its state, and on the arrows that wait for it") {
    stance::Builder<Guard> b;
    auto fight = b.state("Fight");
    fight.to(b.state("Rest")).on(fight.timer("Spike"));
    const std::string dot = stance::to_dot(b.build());
    CHECK(mentions(dot, R"(s1 [label="Fight\ntimer Spike"])"));
    CHECK(mentions(dot, R"(s1 -> s2 [label="timer Spike"])"));
}
