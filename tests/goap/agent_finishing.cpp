// What may and may not interrupt an action that is being performed.
#include <string>
#include <string_view>
#include <utility>

#include <stance/debug/explain_agent.hpp>
#include <stance/goap.hpp>

#include "support/catch.hpp"
#include "support/errors.hpp"

namespace finishing {
namespace {

namespace goap = stance::goap;

struct Picker {
    bool on_ground = true;
    bool holding = false;
    bool in_light = true;
    bool tired = false;
    bool alarmed = false;
    bool can_stoop = true;
    bool slips = false;
    double hunger = 50;
    double fear = 40;
    std::string log;

    void note(std::string_view what) { log.append(log.empty() ? "" : ", ").append(what); }
};

/// Picking an apple up takes four updates, and all its effects show in the second. The agent is saved and loaded
/// before each update in half of the runs.
struct Orchard {
    goap::Domain domain;
    goap::Fact seen = domain.fact("SeesApple");
    goap::Fact held = domain.fact("HoldsApple");
    goap::Fact light = domain.fact("InLight");
    goap::Fact tired = domain.fact("Tired");
    goap::Fact alarmed = domain.fact("Alarmed");
    goap::Fact fed = domain.fact("Fed");
    goap::ActionId pick = domain.action("Pick").needs(seen, light).causes(held, !seen, tired);
    goap::ActionId eat = domain.action("Eat").cost(2).needs(held).causes(fed);
    goap::ActionId rest = domain.action("Rest").cost(3).needs(tired).causes(!tired);
    goap::ActionId hide = domain.action("Hide").cost(4).needs(alarmed).causes(!alarmed);
    goap::RoleBuilder<Picker> b{domain};
    goap::GoalRef<Picker> feed = b.goal("Feed", {fed}).priority(&Picker::hunger);
    goap::GoalRef<Picker> flee = b.goal("Flee", {!alarmed}).priority(&Picker::fear);

    Picker picker;
    goap::Agent<Picker> agent;
    bool reloads = GENERATE(false, true);

    Orchard() {
        b.sensor(seen, &Picker::on_ground).sensor(held, &Picker::holding).sensor(light, &Picker::in_light);
        b.sensor(tired, &Picker::tired).sensor(alarmed, &Picker::alarmed);
        b.may_search([](Picker& p) { return p.note("search"), true; });
        b.action(pick)
            .available(&Picker::can_stoop)
            .perform([](Picker& p, goap::Tick tick) {
                p.note("pick");
                if (tick.elapsed == 2) p.on_ground = false, p.holding = p.tired = true;
                return p.slips            ? goap::Progress::failed
                       : tick.elapsed < 4 ? goap::Progress::running
                                          : goap::Progress::done;
            })
            .end([](Picker& p, goap::Ending how) {
                p.note(how == goap::Ending::done ? "done" : how == goap::Ending::failed ? "failed" : "aborted");
            });
        b.action(eat).perform([](Picker& p) { p.note("eat"); });
        b.action(rest).perform([](Picker& p) { p.tired = false, p.note("rest"); });
        b.action(hide).perform([](Picker& p) { p.alarmed = false, p.note("hide"); });
    }

    /// Starts the agent, and runs it until the apple is in its hand.
    void grasp() {
        agent = goap::Agent<Picker>{b.build()};
        agent.start(picker);
        run(2);
        REQUIRE(picker.holding);
    }

    std::string run(int frames = 1) {
        for (; frames > 0; --frames) {
            if (reloads) {
                const auto sum = agent.checksum();
                REQUIRE(agent.load(agent.save()));
                REQUIRE(agent.checksum() == sum);
            }
            agent.update(picker, 1);
        }
        return std::exchange(picker.log, {});
    }
};

TEST_CASE_METHOD(Orchard, "An action's own effects neither abort it nor cause a search") {
    SECTION("when they undo a precondition") {
        grasp();
        CHECK(run(4) == "pick, pick, done, eat");
    }
    SECTION("when they meet the goal") {
        b.goal("Hold", {held}).priority(99);
        grasp();
        CHECK(agent.goal() == "Hold");
        CHECK(run(2) == "pick, pick, done");
    }
    SECTION("when they make a more urgent goal wanted") {
        b.goal("Recover", {!tired}).priority(99);
        grasp();
        CHECK(run(3) == "pick, pick, done, search, rest");
    }
    SECTION("when they meet a more urgent goal that has just come to be wanted") {
        b.goal("Hold", {held}).priority(99).when(&Picker::tired);
        grasp();
        CHECK(run(3) == "pick, pick, done, eat");
    }
    SECTION("in a greedy agent") {
        b.greedy();
        grasp();
        CHECK(run(3) == "pick, pick, done, eat");
    }
    SECTION("while a more urgent goal waits for a search") {
        b.may_search([](Picker& p) { return !p.alarmed; });
        grasp();
        picker.alarmed = true;
        picker.fear = 99;
        CHECK(run(3) == "pick, pick, done, eat");
    }
}

TEST_CASE_METHOD(Orchard, "After an early effect, the search for another surprise waits for the action's end") {
    grasp();
    picker.alarmed = true;
    CHECK(run(3) == "pick, pick, done, search, eat");
}

TEST_CASE_METHOD(Orchard, "An early effect does not shield an action, and the next plan counts on the effect") {
    grasp();
    SECTION("from another precondition") { picker.in_light = false; }
    SECTION("from being unavailable") { picker.can_stoop = false; }
    SECTION("from a more urgent goal") {
        picker.alarmed = true;
        picker.fear = 99;
        CHECK(run() == "search, aborted, hide");
        CHECK(run() == "search, eat");
        return;
    }
    CHECK(run() == "search, aborted, eat");
}

TEST_CASE_METHOD(Orchard, "An effect that comes about while the agent is still moving makes the action needless") {
    b.action(pick).move([] { return goap::Progress::running; });
    agent = goap::Agent<Picker>{b.build()};
    agent.start(picker);
    run();
    picker.holding = true;
    CHECK(run() == "search, aborted, eat");
}

TEST_CASE_METHOD(Orchard, "A goal keeps the priority that it had when the performing began") {
    picker.alarmed = true;
    grasp();
    picker.hunger = 10;
    SECTION("against a goal that is no more urgent than that") {
        picker.fear = 50;
        CHECK(run() == "pick");
        CHECK(stance::explain(agent).goals.at(0).priority == 50);
        CHECK(run(2) == "pick, done, search, hide");
    }
    SECTION("but not against one that is") {
        picker.fear = 51;
        CHECK(run() == "search, aborted, hide");
    }
    SECTION("and may still rise") {
        picker.hunger = 70;
        picker.fear = 60;
        CHECK(run() == "pick");
    }
}

TEST_CASE_METHOD(Orchard, "The priority that a goal keeps is taken on arrival, and not before") {
    b.action(pick).move([](Picker& p, goap::Tick tick) {
        p.hunger -= 3;
        return tick.elapsed < 2 ? goap::Progress::running : goap::Progress::done;
    });
    picker.alarmed = true;
    agent = goap::Agent<Picker>{b.build()};
    agent.start(picker);
    CHECK(run(2) == "search");
    picker.fear = 47;
    CHECK(run() == "pick");
    picker.fear = 48;
    CHECK(run() == "search, aborted, hide");
}

TEST_CASE_METHOD(Orchard, "Nothing interrupts a committed action but stop and its own failure") {
    b.action(pick).committed();
    feed.when(&Picker::can_stoop);
    const bool greedy = GENERATE(false, true);
    b.greedy(greedy);
    grasp();
    picker.in_light = picker.can_stoop = picker.holding = picker.tired = false;
    picker.alarmed = true;
    picker.fear = 99;
    agent.replan();
    CHECK(run() == "pick");
    if (!greedy) CHECK(stance::explain(agent).goals.at(0).reason == "waiting for a committed action to end");
    SECTION("left alone") { CHECK(run(2) == (greedy ? "pick, done, hide" : "pick, done, search, hide")); }
    SECTION("stopped") {
        agent.stop(picker);
        CHECK(run() == "aborted");
    }
    SECTION("failing") {
        picker.slips = true;
        CHECK(run() == "pick, failed");
    }
}

TEST_CASE_METHOD(Orchard, "A committed action can be given up on the way to its place") {
    b.action(pick).committed().move([] { return goap::Progress::running; });
    agent = goap::Agent<Picker>{b.build()};
    agent.start(picker);
    run();
    picker.alarmed = true;
    picker.fear = 99;
    CHECK(run() == "search, aborted, hide");
}

}  // namespace
}  // namespace finishing
