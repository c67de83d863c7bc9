// When an agent may search, how its actions end, and how long they rest.
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include <stance/debug/explain_agent.hpp>

#include "camp.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

namespace budget {
namespace {

using namespace camp;
using support::mentions;

struct Rationed : Camp {
    bool allowed = true;

    Rationed() {
        b.may_search([this](Worker& w) { return w.note(allowed ? "yes" : "no"), allowed; });
    }
};

/// Logs each begin and end of GetAxe and Chop.
struct Claiming : Camp {
    Claiming() {
        b.on_plan([] {});
        for (const goap::ActionId id : {get_axe, chop}) {
            b.action(id).begin([](Worker& w) { w.note("begin"); }).end([](Worker& w, goap::Ending how) {
                w.note(how == goap::Ending::done ? "done" : how == goap::Ending::failed ? "failed" : "aborted");
            });
        }
    }
};

TEST_CASE("an agent that may not search waits, asks once an update, and never asks without need") {
    Rationed camp;
    camp.allowed = false;
    camp.worker.hungry = true;
    camp.start();
    CHECK(camp.run(2) == "no, no");
    CHECK(mentions(stance::explain(camp.agent).text(), "Feed (priority 2): waiting for may_search()"));
    camp.allowed = true;
    CHECK(camp.run(2) == "yes, Feed: Eat, eat, yes, Work: GetAxe -> Chop, walk");
    CHECK(camp.run(6) == "walk, take, swing, swing, swing");
}

TEST_CASE("an agent that may not search keeps to a plan that works, until it may") {
    Rationed camp;
    camp.start();
    camp.run();
    camp.allowed = false;

    SECTION("after a surprise") {
        camp.worker.food = false;
        CHECK(camp.run(2) == "no, walk, no, take");
        camp.allowed = true;
        CHECK(camp.run(2) == "yes, swing, swing");
    }
    SECTION("when a more urgent goal comes up, and through a save") {
        camp.worker.hungry = true;
        CHECK(camp.run() == "no, walk");
        REQUIRE(camp.agent.load(camp.agent.save()));
        CHECK(camp.run(2) == "no, take, no, swing");
        CHECK(camp.agent.goal() == "Work");
        camp.allowed = true;
        CHECK(camp.run() == "yes, Feed: Eat, abort Chop, eat");
    }
}

TEST_CASE("an agent that may not search gives up a plan that is broken or no longer wanted") {
    Rationed camp;
    camp.start();
    camp.run();
    camp.allowed = false;
    SECTION("broken") { camp.worker.axe_reachable = false; }
    SECTION("broken, under a more urgent goal") { camp.worker.axe_reachable = false, camp.worker.hungry = true; }
    SECTION("met, under a more urgent goal") { camp.agent.world().set(camp.wood), camp.worker.hungry = true; }
    CHECK(camp.run(2) == "no, abort GetAxe, no");
    CHECK(camp.agent.steps().empty());
}

TEST_CASE("neither a goal with no plan nor an action that fails takes every turn that an agent is given") {
    Rationed camp;
    camp.b.retry_after(1);
    camp.worker = {.axe = true, .hungry = true, .food = false, .chop_fails = true, .log = {}};
    camp.b.goal("Disarm", {!camp.axe}).priority(3);
    camp.b.may_search([&] { return std::exchange(camp.allowed, false); });
    camp.start();
    const auto turn = [&] {
        camp.allowed = true;
        std::string log = camp.run(4);
        REQUIRE(camp.agent.load(camp.agent.save()));
        return log;
    };
    const std::string no_disarm = "Disarm: impossible: nothing provides !HasAxe";
    const std::string no_feed = "Feed: impossible: nothing provides HasFood";
    CHECK(turn() == no_disarm);
    CHECK(turn() == no_feed);
    CHECK(turn() == "Work: Chop, swing");
    CHECK(turn() == "Work: Gather, gather, gather");
    CHECK(turn() == no_disarm);
}

TEST_CASE("an action that fails is ruled out of the next search, even if a frame is longer than its rest") {
    Camp camp;
    camp.b.retry_after(0.5);
    camp.worker.axe = camp.worker.chop_fails = true;
    camp.start();
    CHECK(camp.run(2) == "Work: Chop, swing, Work: Gather, gather");
}

TEST_CASE("an agent that is busy gets round to a goal that lies behind an impossible one") {
    Rationed camp;
    camp.b.retry_after(1).action(camp.chop).perform([] { return goap::Progress::running; });
    camp.b.goal("Starve", {!camp.food}).priority(3);
    int turns = 2;
    camp.b.may_search([&] { return turns > 0 && turns-- > 0; });
    camp.worker.axe = true;
    camp.start();
    CHECK(mentions(camp.run(), "Work: Chop"));
    camp.worker.hungry = true;
    turns = 1;
    CHECK(camp.run(5) == "Starve: impossible: nothing provides !HasFood");
    turns = 1;
    CHECK(camp.run() == "Feed: Eat, abort Chop, eat");
}

TEST_CASE("a change to a fact that no goal or action reads causes no search") {
    goap::Domain domain;
    const goap::Fact raining = domain.fact("Raining");
    const goap::Fact tired = domain.fact("Tired");
    const goap::Fact done = domain.fact("Done");
    const goap::ActionId work = domain.action("Work").causes(done, tired);
    goap::RoleBuilder<int> b{domain};
    b.goal("Finish", {done});
    b.action(work).perform([] { return goap::Progress::running; });
    b.may_search([](int& searches) { return ++searches; });
    goap::Agent<int> agent{b.build()};
    int searches = 0;
    agent.start(searches);
    agent.update(searches, 1);
    agent.world().set(raining).set(tired);
    REQUIRE(agent.load(agent.save()));
    agent.update(searches, 1);
    agent.world().set(!raining);
    agent.update(searches, 1);
    CHECK(searches == 1);
}

TEST_CASE("end runs once for each begin, and is told how the action ended") {
    Claiming camp;
    SECTION("done, then failed") {
        camp.worker.chop_fails = true;
        camp.start();
        CHECK(camp.run(5) == "begin, walk, walk, take, done, begin, swing, failed, gather");
    }
    SECTION("failed while moving") {
        camp.b.action(camp.get_axe).move([] { return goap::Progress::failed; });
        camp.start();
        CHECK(camp.run(2) == "begin, failed, gather");
    }
    SECTION("aborted, and stopped") {
        camp.start();
        camp.run();
        camp.worker.axe = true;
        CHECK(camp.run() == "abort GetAxe, aborted, begin, swing");
        camp.agent.stop(camp.worker);
        camp.agent.stop(camp.worker);
        CHECK(camp.run() == "abort Chop, aborted");
    }
    SECTION("when abort throws") {
        camp.b.action(camp.get_axe).abort([] { throw std::runtime_error{"stuck"}; });
        camp.start();
        camp.run();
        camp.worker.axe_reachable = false;
        CHECK_THROWS(camp.run());
        CHECK(camp.run() == "aborted, gather");
    }
    SECTION("when end itself throws") {
        camp.b.action(camp.get_axe).end([](Worker& w) { w.note("end"), throw std::runtime_error{"stuck"}; });
        camp.start();
        CHECK_THROWS(camp.run(3));
        const auto sum = camp.agent.checksum();
        REQUIRE(camp.agent.load(camp.agent.save()));
        CHECK(camp.agent.checksum() == sum);
        CHECK(camp.run() == "begin, walk, walk, take, end, begin, swing");
    }
}

TEST_CASE("an action object's end runs after the effects are written") {
    struct Gather : goap::Action<Worker> {
        const Camp* camp = nullptr;
        void end(Worker& w, goap::Ending) override { w.note(camp->agent.world().holds(camp->wood) ? "wood" : "none"); }
    };
    Camp camp;
    Gather gather;
    gather.camp = &camp;
    camp.b.action(camp.gather, gather).cost(1);
    camp.start();
    CHECK(camp.run(3) == "Work: Gather, gather, gather, wood");
}

TEST_CASE("one action can rest longer than the role's others, through a save too") {
    Camp camp;
    camp.b.retry_after(1).action(camp.chop).retry_after(6);
    camp.worker = {.axe = true, .chop_fails = true, .gather_cost = goap::ruled_out, .log = {}};
    camp.start();
    CHECK(mentions(camp.run(), "swing"));
    REQUIRE(camp.agent.load(camp.agent.save()));
    CHECK_FALSE(mentions(camp.run(5), "swing"));
    CHECK(mentions(camp.run(), "swing"));
    CHECK(mentions(support::error_of([&] { camp.b.action(camp.chop).retry_after(0); }), "not positive"));
}

TEST_CASE("an agent can be assigned a snapshot that its own action object holds") {
    struct Keeper : goap::Action<Worker> {
        std::shared_ptr<goap::Agent<Worker>> snapshot;
    };
    for (const bool by_move : {false, true}) {
        Camp camp;
        camp.b.action(camp.eat, Keeper{});
        camp.start();
        camp.run();
        auto& snapshot = camp.agent.get<Keeper>(camp.eat)->snapshot;
        snapshot = std::make_shared<goap::Agent<Worker>>(camp.agent);
        camp.run(4);
        by_move ? camp.agent = std::move(*snapshot) : camp.agent = *snapshot;
        CHECK(camp.agent.action() == camp.get_axe);
    }
}

}  // namespace
}  // namespace budget
