// What a stopped agent keeps when it is started or resumed.
#include <stdexcept>

#include <stance/stance.hpp>

#include "camp.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"

namespace restart {
namespace {

using namespace camp;

/// The agent has its wood, which no sensor reports, and is stopped.
struct Retired : Camp {
    Retired() {
        worker.axe = true;
        start();
        if (GENERATE(false, true)) agent.world() = goap::World{};
        run(4);
        agent.stop(worker);
    }
};

TEST_CASE_METHOD(Retired, "An agent that is started again is as a new one") {
    CHECK(agent.world().holds(wood));
    CHECK(agent.get<Chop>(chop)->swings == 3);
    SECTION("as it is") {}
    SECTION("after a load") { REQUIRE(agent.load(agent.save())); }
    SECTION("after a copy") { agent = goap::Agent<Worker>{agent}; }
    CHECK(support::allocations_in([&] { agent.start(worker); }) == 0);
    goap::Agent<Worker> fresh{b.build()};
    fresh.start(worker);
    CHECK(agent.save() == fresh.save());
    CHECK(run() == "Work: Chop, swing");
}

TEST_CASE_METHOD(Retired, "A fact that is set before start counts in the new life, even if it held in the last") {
    SECTION("first life") { agent = goap::Agent<Worker>{b.build()}; }
    SECTION("later life") {}
    agent.world().set(wood);
    if (GENERATE(false, true)) REQUIRE(agent.load(agent.save()));
    agent.start(worker);
    CHECK(agent.world() == goap::World{}.set(wood));
}

TEST_CASE_METHOD(Retired, "An agent that is resumed keeps its facts and its objects") {
    agent.resume(worker);
    CHECK_THROWS_AS(agent.start(worker), stance::Error);
    CHECK(run().empty());
    CHECK(agent.world().holds(wood));
    CHECK(agent.get<Chop>(chop)->swings == 3);
}

TEST_CASE_METHOD(Camp, "An agent whose abort threw as it was stopped is still started afresh") {
    b.action(get_axe).abort([] { throw std::runtime_error{"stuck"}; });
    start();
    run();
    CHECK_THROWS(agent.stop(worker));
    agent.stop(worker);
    agent.start(worker);
    CHECK(agent.world() == goap::World{});
}

TEST_CASE_METHOD(Camp, "An agent that is a state keeps its facts from one visit to the next") {
    stance::Builder<Worker> outer;
    const auto calm = outer.state("Calm", goap::AgentState{b.build()});
    stance::FSM<Worker> fsm{outer.build()};
    fsm.start(worker);
    fsm.get<goap::AgentState<Worker>>(calm)->agent.world().set(wood);
    fsm.go_to(worker, calm);
    fsm.update(worker, 1);
    CHECK(worker.log.empty());
}

}  // namespace
}  // namespace restart
