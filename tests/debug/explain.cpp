#include <span>
#include <string>
#include <vector>

#include <stance/crowd.hpp>
#include <stance/debug/explain.hpp>
#include <stance/debug/recorder.hpp>

#include "charts.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using namespace charts;
using Obstacle = stance::Explanation::Obstacle;
using support::mentions;

namespace {

struct Bench {
    Guard guard;
    stance::Builder<Guard> b;
    stance::FSM<Guard> fsm;

    void start() {
        fsm = stance::FSM{b.build()};
        fsm.start(guard);
    }

    [[nodiscard]] std::string text() const { return explain(fsm, guard).text(); }
};

}  // namespace

TEST_CASE("explain says what holds back each transition out of the active states") {
    Bench t;
    auto outer = t.b.state("Outer");
    auto here = outer.state("Here");
    auto there = t.b.state("There");
    t.b.any().to(outer);
    outer.to(there).on_done();
    here.to(there).when(&Guard::sees_player);
    auto second = here.to(there).when([] { return true; }).when([] { return false; });
    auto timer = here.to(there).after(2);
    here.to(there).on<Hit>().when([](const Hit& hit) { return hit.damage > 0; });
    here.react().on(Order::hold).after([](Guard&) { return 3; });
    here.to(there).manual();
    auto off = here.to(there).named("off");
    auto back = there.to(here);
    CHECK(t.text().empty());

    t.start();
    t.fsm.set_enabled(off, false);
    t.fsm.update(t.guard, 0.8);
    CHECK(t.text() ==
          "any -> Outer: its target is already active\n"
          "Outer -> There: needs its source to complete\n"
          "Outer/Here -> There: its guard is false\n"
          "Outer/Here -> There: guard 2 of 2 is false\n"
          "Outer/Here -> There: 1.2 s still to wait\n"
          "Outer/Here -> There: needs Hit\n"
          "Outer/Here reacts: 2.2 s still to wait, then needs Order::hold\n"
          "Outer/Here -> There: needs trigger()\n"
          "Outer/Here -> There 'off': disabled\n");
    const stance::Explanation why = explain(t.fsm, t.guard);
    CHECK(why.find(second)->guard == 1);
    CHECK(why.find(timer)->seconds_left == 1.2);
    CHECK(why.find(timer)->source == here.id());
    CHECK(why.find(back) == nullptr);
}

TEST_CASE("explain names the transition that outranks another") {
    Bench t;
    auto outer = t.b.state("Outer");
    auto here = outer.state("Here");
    auto there = t.b.state("There");
    outer.to(there);
    here.to(there).named("first");
    here.to(there).named("second");
    here.to(outer).immediately().when(&Guard::sees_player);
    t.start();
    CHECK(t.text() ==
          "Outer -> There: outranked by Outer/Here -> There 'first'\n"
          "Outer/Here -> There 'first': ready\n"
          "Outer/Here -> There 'second': outranked by Outer/Here -> There 'first'\n"
          "Outer/Here -> Outer: its guard is false\n");
    t.guard.sees_player = true;
    CHECK(mentions(t.text(), "'first': outranked by Outer/Here -> Outer\n"));
}

TEST_CASE("an any() whose target is active is named as what holds back the later ones") {
    Bench t;
    auto dead = t.b.state("Dead");
    auto die = t.b.any().to(dead).on<Hit>();
    auto stun = t.b.any().to(t.b.state("Stunned")).on<Hit>();
    t.start();
    CHECK(explain(t.fsm, t.guard, Hit{}).find(stun)->rival == die.id());
}

TEST_CASE("explain with an event says what sending it would do, and changes nothing") {
    Guard guard{.sees_player = true};
    stance::FSM fsm{charts::guard()};
    fsm.start(guard);
    fsm.update(guard, 1);
    stance::Recorder recorder;
    observe(fsm, recorder);
    CHECK(explain(fsm, guard, Hit{5}).text() ==
          "any -> Dead: its guard is false\nCombat/Legs/Chase -> Combat/Legs/Cover: ready\n");
    CHECK(explain(fsm, guard, Hit{100}).text() ==
          "any -> Dead: ready\nCombat/Legs/Chase -> Combat/Legs/Cover: outranked by any -> Dead\n");
    CHECK(explain(fsm, guard, Noise{}).prospects.empty());
    CHECK(recorder.empty());
    CHECK(fsm.is_in("Combat/Legs/Chase"));

    fsm.send(guard, Hit{100});
    CHECK(explain(fsm, guard).text() == "any -> Dead: the machine has finished\n");
}

TEST_CASE("an agent of a crowd is explained with its own context, time and index") {
    stance::Builder<Guard> b;
    auto here = b.state("Here");
    here.to(here).when([](const stance::Control& control) { return control.agent() == 1; }).manual();
    here.to(here).on<Noise>().when(&Guard::sees_player);
    here.to(here).after(3);
    std::vector<Guard> guards{{}};
    stance::Crowd crowd{b.build()};
    crowd.add(guards[0]);
    crowd.update(guards, 1);
    crowd.add(guards.emplace_back(Guard{.sees_player = true}));

    CHECK(explain(crowd, guards, 0).prospects[0].obstacle == Obstacle::guard_false);
    CHECK(explain(crowd, guards, 1).prospects[0].obstacle == Obstacle::needs_trigger);
    CHECK(explain(crowd, guards, 0).prospects[2].seconds_left == 2);
    CHECK(explain(crowd, guards, 1).prospects[2].seconds_left == 3);
    CHECK(explain(crowd, guards, 0, Noise{}).prospects[0].obstacle == Obstacle::guard_false);
    CHECK(explain(crowd, guards, 1, Noise{}).prospects[0].obstacle == Obstacle::nothing);
    CHECK(mentions(support::error_of([&] { return explain(crowd, guards, 2); }), "explain() was given agent 2"));
    CHECK(mentions(support::error_of([&] { return explain(crowd, std::span{guards}.first(1), 1); }), "a span of 1"));
}
