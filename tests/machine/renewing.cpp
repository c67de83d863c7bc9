// What an owned object must say to be saved, what a restart keeps, and triggers that come too late.
#include <memory>
#include <new>
#include <string>
#include <vector>

#include <stance/crowd.hpp>

#include "rig.hpp"
#include "support/allocations.hpp"
#include "support/errors.hpp"

namespace renewing {
namespace {

using stance::Archive;
using stance::TransitionId;
using support::error_of;
using support::mentions;

template <class Base>
struct Counting : Base {
    int count = 0;
};

struct Templated : Counting<stance::State<int>> {
    template <class Other>
    void serialize(Other& archive) {
        archive(count);
    }
};

class Private : public Counting<stance::State<int>> {
    void serialize(Archive& archive) override { archive(count); }
};

struct Both : stance::State<int>, stance::Transition<int> {};

template <class Object>
stance::Chart<int> chart_with(Object object) {
    stance::Builder<int> b;
    b.state("Rounds", std::move(object));
    return b.build();
}

TEST_CASE("An owned object that has members and no serialize cannot be saved or summed") {
    const std::string fault = R"(the object of "Rounds": its class has members, but no serialize())";
    for (const stance::Chart<int>& chart : {chart_with(Counting<stance::State<int>>{}), chart_with(Templated{})}) {
        stance::FSM<int> fsm{chart};
        stance::Crowd<int> crowd{chart};
        crowd.add(0);
        CHECK(mentions(error_of([&] { return fsm.save(); }), fault));
        CHECK(mentions(error_of([&] { return fsm.checksum(); }), fault));
        CHECK(mentions(error_of([&] { return crowd.save(); }), fault));
        CHECK(mentions(error_of([&] { return crowd.checksum(); }), fault));
        CHECK(fsm.load(stance::FSM<int>{chart_with(stance::State<int>{})}.save()));
    }
    stance::Builder<int> b;
    b.state("A").to(b.state("B")).via(Counting<stance::Transition<int>>{});
    CHECK(
        mentions(error_of([&] { return stance::FSM<int>{b.build()}.save(); }), R"("A" -> "B": its class has members)"));
}

TEST_CASE("An object needs no serialize if it has no members or is shared, and may keep its own private") {
    for (const stance::Chart<int>& chart :
         {chart_with(Both{}), chart_with(Private{}), chart_with(std::make_shared<Counting<stance::State<int>>>())}) {
        CHECK(error_of([&] { return stance::FSM<int>{chart}.save(); }) == "no error");
    }
}

TEST_CASE("An object that is passed as a base of its own is a problem") {
    const Private whole;
    const Counting<stance::State<int>>& part = whole;
    stance::Builder<int> b;
    b.state("Rounds", part);
    CHECK(
        mentions(error_of([&] { return b.build(); }), R"("Rounds" has an object that was passed as one of its bases)"));
}

struct Laps : stance::State<int> {
    int laps = 10;
    void enter(int& seen, Control&) override { seen = ++laps; }
    void serialize(Archive& archive) override { archive(laps); }
};

/// Copying it can throw.
struct Route : Laps {
    std::vector<int> stops{1, 2, 3};
};

TEMPLATE_TEST_CASE("A machine or an agent that is started again has new objects", "", Laps, Route) {
    const stance::Chart<int> chart = chart_with(TestType{});
    const stance::StateId rounds = chart.at("Rounds");
    std::vector<int> seen{0};
    stance::FSM<int> fsm{chart};
    fsm.get<TestType>(rounds)->laps = 20;
    stance::Crowd<int> crowd{chart};
    crowd.adopt(fsm);
    SECTION("as they are") {}
    SECTION("through saves") {
        REQUIRE(fsm.load(fsm.save()));
        REQUIRE(crowd.load(crowd.save()));
    }
    SECTION("after an exchange") { fsm = crowd.machine(0); }

    fsm.start(seen[0]);
    CHECK(seen[0] == 21);  // a first start keeps what the game has set
    fsm.stop(seen[0]);
    CHECK(fsm.get<TestType>(rounds)->laps == 21);
    fsm.start(seen[0]);
    CHECK(seen[0] == 11);

    crowd.start(seen, 0);
    CHECK(seen[0] == 21);
    crowd.stop(seen, 0);
    crowd.start(seen, 0);
    CHECK(seen[0] == 11);
}

TEST_CASE("A restart that fails to copy an object leaves the machine stopped, and can be tried again") {
    int seen = 0;
    stance::FSM<int> fsm{chart_with(Route{})};
    fsm.start(seen);
    fsm.stop(seen);
    CHECK(mentions(error_of([&] {
                       const support::FailingAllocation failure{0};
                       fsm.start(seen);
                   }),
                   "alloc"));
    CHECK_FALSE(fsm.running());
    fsm.start(seen);
    CHECK(seen == 11);
}

struct Plate {
    TransitionId listener;
    int hits = 0;
};

struct Collision final : stance::Transition<Plate> {
    void arm(Plate& plate, Control& control) override { plate.listener = control.transition(); }
    void fire(Plate& plate, Control&) override { ++plate.hits; }
};

/// Each collision enters Armed again. `Key::a` reports the same collision twice, from inside the call.
struct Corridor {
    stance::Builder<Plate> b;
    stance::StateRef<Plate> armed = b.state("Armed");
    TransitionId collide = armed.to(armed).manual().via(std::make_shared<Collision>());
    stance::Chart<Plate> chart;
    Plate plate;
    stance::FSM<Plate> fsm;

    Corridor() {
        armed.to(armed).on(Key::b);
        armed.react().on(Key::a).then([](Plate& own, Control& control) {
            control.trigger(own.listener);
            control.trigger(own.listener);
        });
        armed.react().on(Key::c).then([this](Plate& own) {
            fsm.send(own, Key::b);
            fsm.trigger(own, own.listener);
        });
        chart = b.build();
        fsm = stance::FSM<Plate>{chart};
        fsm.start(plate);
    }
};

TEST_CASE_METHOD(Corridor, "The id that arm was given triggers only in that visit") {
    const TransitionId early = plate.listener;
    CHECK(early == collide);
    SECTION("after the transition itself") { CHECK(fsm.trigger(plate, early)); }
    SECTION("after an event, at the same moment") { fsm.send(plate, Key::b); }
    SECTION("after a go_to") { fsm.go_to(plate, armed); }
    SECTION("after a restart, with a load between") {
        fsm.stop(plate);
        REQUIRE(fsm.load(fsm.save()));
        fsm.start(plate);
    }
    CHECK_FALSE(fsm.trigger(plate, early));
    CHECK(fsm.trigger(plate, plate.listener));
    CHECK(fsm.trigger(plate, collide));
}

TEST_CASE_METHOD(Corridor, "A trigger is dropped if its visit ends while it waits in the queue") {
    fsm.send(plate, Key::a);
    CHECK(plate.hits == 1);
    fsm.send(plate, Key::c);
    CHECK(plate.hits == 1);
}

TEST_CASE_METHOD(Corridor, "A visit lasts through a copy, a save and a move into a crowd") {
    const TransitionId early = plate.listener;
    fsm.send(plate, Key::b);
    const stance::FSM<Plate> snapshot = fsm;
    std::vector<Plate> plates{plate};
    fsm.send(plate, Key::b);
    SECTION("copied") { fsm = snapshot; }
    SECTION("loaded") { REQUIRE(fsm.load(snapshot.save())); }
    stance::Crowd<Plate> crowd{chart};
    crowd.adopt(fsm);
    CHECK_FALSE(crowd.trigger(plates, 0, early));
    CHECK(crowd.trigger(plates, 0, plates[0].listener));
    crowd.send(plates, 0, Key::a);
    CHECK(plates[0].hits == 2);
}

TEST_CASE_METHOD(Corridor, "A save that counts visits loads into a chart whose transition no longer listens") {
    stance::Builder<Plate> patch;
    const auto state = patch.state("Armed");
    const TransitionId polled = state.to(state).manual().via(Counting<stance::Transition<Plate>>{});
    stance::FSM<Plate> patched{patch.build()};
    REQUIRE(patched.load(fsm.save()));
    CHECK(patched.get<Counting<stance::Transition<Plate>>>(polled)->count == 0);
}

}  // namespace
}  // namespace renewing
