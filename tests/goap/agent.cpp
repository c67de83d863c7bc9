#include <limits>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include <stance/debug.hpp>
#include <stance/debug/explain_agent.hpp>
#include <stance/goap.hpp>
#include <stance/stance.hpp>

#include "goap/camp.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using namespace camp;
using support::error_of;
using support::mentions;

TEST_CASE_METHOD(Camp, "An agent plans, moves to each action's place, performs it and plans again") {
    start();
    CHECK(agent.phase() == goap::Phase::plan);
    CHECK(run() == "Work: GetAxe -> Chop, walk");
    CHECK(agent.phase() == goap::Phase::move_to);
    CHECK(agent.goal() == "Work");
    CHECK(agent.action() == get_axe);
    CHECK(agent.steps().size() == 2);
    CHECK(run() == "walk");
    CHECK(agent.phase() == goap::Phase::animate);
    CHECK(run() == "take");
    CHECK(agent.phase() == goap::Phase::plan);
    CHECK(run() == "swing");
    CHECK(agent.phase() == goap::Phase::animate);
    CHECK(run(10) == "swing, swing");
    CHECK(agent.world().holds(wood));
    CHECK(agent.goal().empty());
    CHECK(agent.get<Chop>(chop)->swings == 3);
    CHECK(agent.get<Chop>(eat) == nullptr);
}

TEST_CASE_METHOD(Camp, "A more urgent goal pre-empts, and the action is aborted exactly once") {
    start();
    SECTION("while moving") {
        run();
        worker.hungry = true;
        CHECK(run(3) == "Feed: Eat, abort GetAxe, eat, Work: GetAxe -> Chop, walk, walk");
    }
    SECTION("while performing") {
        run(4);
        worker.hungry = true;
        CHECK(run(9) == "Feed: Eat, abort Chop, eat, Work: Chop, swing, swing, swing");
    }
    SECTION("between actions, when there is nothing to abort") {
        run(3);
        worker.hungry = true;
        CHECK(run() == "Feed: Eat, eat");
    }
}

TEST_CASE_METHOD(Camp, "A goal that is no more urgent waits, and priorities may change") {
    feed.priority([](const Worker& w) { return w.axe ? 3 : 1; });
    start();
    run();
    worker.hungry = true;
    CHECK(run(3) == "walk, take, Feed: Eat, eat");
}

TEST_CASE_METHOD(Camp, "A goal that is met or no longer wanted ends its action") {
    work.when(&Worker::food);
    start();
    run();
    SECTION("met") { agent.world().set(wood); }
    SECTION("unwanted") { worker.food = false; }
    CHECK(run(3) == "abort GetAxe");
    CHECK(agent.phase() == goap::Phase::plan);
}

TEST_CASE_METHOD(Camp, "An agent replans when the world changes") {
    start();
    SECTION("so that a precondition breaks") {
        run(4);
        worker.axe = false;
        CHECK(run() == "Work: GetAxe -> Chop, abort Chop, walk");
    }
    SECTION("so that its action is unavailable") {
        run();
        worker.axe_reachable = false;
        CHECK(run() == "Work: Gather, abort GetAxe, gather");
    }
    SECTION("but keeps a plan that nothing beats") {
        run();
        worker.gather_cost = 6;
        worker.food = false;
        CHECK(run(2) == "walk, take");
    }
    SECTION("or when told to, for a change of cost") {
        run();
        worker.gather_cost = 1;
        CHECK(run() == "walk");
        agent.replan();
        CHECK(run() == "Work: Gather, abort GetAxe, gather");
    }
}

TEST_CASE_METHOD(Camp, "A change that opens a cheaper plan is taken up") {
    worker.gather_cost = 5;
    start();
    CHECK(run() == "Work: Gather, gather");
    worker.axe = true;
    CHECK(run() == "Work: Chop, abort Gather, swing");
}

TEST_CASE_METHOD(Camp, "A role can give an action a fixed cost, in place of an earlier one") {
    b.action(gather).cost(5.0);
    CHECK(mentions(error_of([&] { b.action(gather).cost(-1); }), "\"Gather\" was given a negative cost"));
    start();
    CHECK(run() == "Work: Gather, gather");
    b.action(gather).cost(goap::ruled_out);
    start();
    CHECK(run() == "Work: GetAxe -> Chop, walk");
}

TEST_CASE_METHOD(Camp, "A callback may be generic, and may take its context as const and dt as a double") {
    b.action(gather)
        .cost([](const auto&, auto usual) { return usual; })
        .move([](auto& w, auto tick) { w.note(tick.dt == 1 ? "go" : "?"); })
        .perform([log = &worker](const Worker&, double dt) { log->note(dt == 1 ? "pick" : "?"); });
    start();
    CHECK(run(2) == "Work: Gather, go, pick");
}

TEST_CASE_METHOD(Camp, "An action that fails is not aborted, and rests while the agent finds another way") {
    worker.axe = worker.chop_fails = true;
    start();
    CHECK(run(3) == "Work: Chop, swing, Work: Gather, gather, gather");
    agent.world().set(wood, false);
    CHECK(run(2) == "Work: Gather, gather, gather");
    agent.world().set(wood, false);
    CHECK(run() == "Work: Chop, swing");
}

TEST_CASE_METHOD(Camp, "A move that fails skips the performance") {
    b.action(get_axe).move([](Worker&, float dt) { return dt > 0 ? goap::Progress::failed : goap::Progress::done; });
    start();
    CHECK(run(2) == "Work: GetAxe -> Chop, Work: Gather, gather");
}

TEST_CASE_METHOD(Camp, "An impossible goal falls through, and is retried later but not on every frame") {
    const std::string refused = "Feed: impossible: nothing provides HasFood";
    worker.hungry = true;
    worker.food = false;
    start();
    CHECK(run(5) == refused + ", Work: GetAxe -> Chop, walk, walk, take, swing, swing");
    CHECK(run(5) == refused + ", swing");
    CHECK(run() == refused);
    worker.food = true;
    CHECK(run() == "Feed: Eat, eat");
}

TEST_CASE_METHOD(Camp, "A greedy agent takes the cheapest action that can run, and sees it through") {
    b.greedy();
    start();
    CHECK(run(4) == "walk, walk, take, swing");
    worker.hungry = true;
    CHECK(run(4) == "swing, swing, eat, swing");
    worker.axe = false;
    CHECK(run() == "abort Chop, walk");
    CHECK(stance::explain(agent).text() == "MoveTo GetAxe\n  plan: GetAxe\n");
}

TEST_CASE_METHOD(Camp, "A subclass that overrides move has a place, and prices itself") {
    struct Forage : goap::Action<Worker> {
        bool available(const Worker& w) const override { return w.food; }
        double cost(const Worker&, double usual) const override { return usual + 1; }
        goap::Progress move(Worker& w, goap::Tick tick) override { return slowly(w, "roam", tick); }
    };
    goap::RoleBuilder<Worker> other{domain};
    other.goal("Work", {wood});
    other.action(gather, Forage{}).begin([name = std::make_unique<std::string>("begin")](Worker& w) { w.note(*name); });
    agent = goap::Agent<Worker>{other.build()};
    agent.start(worker);
    CHECK(run() == "begin, roam");
    worker.food = false;
    run();
    CHECK(agent.steps().front() == chop);  // GetAxe has no hooks here, so it was done at once
}

TEST_CASE_METHOD(Camp, "Stopping aborts the action once, also from inside a callback") {
    SECTION("outside") {
        start();
        run();
        agent.stop(worker);
        agent.stop(worker);
        CHECK(run() == "abort GetAxe");
        agent.start(worker);
        CHECK(run() == "Work: GetAxe -> Chop, walk");
    }
    SECTION("inside") {
        b.action(get_axe).move([this](Worker& w) { agent.stop(w); });
        start();
        CHECK(run(2) == "Work: GetAxe -> Chop, abort GetAxe");
        CHECK(agent.phase() == goap::Phase::stopped);
    }
    SECTION("inside an action that finishes, which is not aborted") {
        b.action(get_axe).perform([this](Worker& w) { agent.stop(w); });
        start();
        CHECK(run(5) == "Work: GetAxe -> Chop, walk, walk");
    }
}

TEST_CASE_METHOD(Camp, "An agent carries on after a callback throws, and repeats no begin or abort") {
    b.action(get_axe)
        .begin([](Worker& w) { w.note("begin"), throw std::runtime_error{"in begin"}; })
        .abort([](Worker& w) { w.note("abort"), throw std::runtime_error{"in abort"}; });
    start();
    CHECK(error_of([&] { run(); }) == "in begin");
    CHECK(run() == "Work: GetAxe -> Chop, begin, walk");
    worker.hungry = true;
    CHECK(error_of([&] { run(); }) == "in abort");
    CHECK(run() == "Feed: Eat, abort, eat");
}

TEST_CASE_METHOD(Camp, "An agent can be a state of a larger chart") {
    enum class Alarm { on, off };
    stance::Builder<Worker> outer;
    const auto calm = outer.state("Calm", goap::AgentState{b.build()});
    const auto combat = outer.state("Combat").on_stay([](Worker& w) { w.note("fight"); });
    calm.to(combat).on(Alarm::on);
    combat.to(calm).on(Alarm::off);
    stance::FSM<Worker> fsm{outer.build()};

    fsm.start(worker);
    fsm.update(worker, 1);
    CHECK(fsm.get<goap::AgentState<Worker>>(calm)->agent.action() == get_axe);
    fsm.send(worker, Alarm::on);
    fsm.update(worker, 1);
    fsm.send(worker, Alarm::off);
    fsm.update(worker, 1);
    CHECK(worker.log == "Work: GetAxe -> Chop, walk, abort GetAxe, fight, Work: GetAxe -> Chop, walk");
}

TEST_CASE_METHOD(Camp, "An agent can be a member of its context, and take a temporary one") {
    struct Self {
        goap::Agent<Self> agent;
        int* done = nullptr;
        void finish() const { ++*done; }
    };
    goap::RoleBuilder<Self> other{domain};
    other.goal("Work", {wood});
    other.action(gather).perform(&Self::finish);
    int done = 0;
    Self self{goap::Agent<Self>{other.build()}, &done};
    self.agent.start(self);
    self.agent.update(Self{{}, &done}, std::chrono::milliseconds{16});
    CHECK(done == 1);
}

TEST_CASE_METHOD(Camp, "Once it has planned, an agent allocates nothing, and agents can share a planner") {
    goap::Planner shared;
    b.planner([&shared]() -> goap::Planner& { return shared; });
    worker.quiet = true;
    start();
    const auto a_day = [&] {
        worker.axe = false;
        agent.world().set(wood, false);
        run(4);
        worker.hungry = true;
        run(6);
    };
    a_day();
    CHECK(support::allocations_in(a_day) == 0);
    CHECK(agent.world().holds(wood));

    const goap::Goal goal{!hungry};
    const goap::World world;
    CHECK(support::allocations_in([&] { shared.start(domain, world, goal); }) == 0);
}

TEST_CASE_METHOD(Camp, "An agent is observed and drawn as a machine is") {
    stance::Recorder recorder;
    start();
    const goap::Agent<Worker> before = agent;
    const std::string at_rest = stance::to_dot(agent);
    stance::observe(agent, recorder);
    SECTION("as it is") {}
    SECTION("after a rollback") { agent = before; }
    SECTION("after a load") { REQUIRE(agent.load(before.save())); }
    SECTION("after moves") { agent = goap::Agent<Worker>{std::move(agent)}; }
    goap::Agent<Worker>{agent}.update(worker, 1);
    CHECK(recorder.empty());

    run();
    REQUIRE(recorder.size() == 3);
    CHECK(recorder[2].text() == "enter Agent/MoveTo");
    CHECK(mentions(recorder.chrome_trace(agent), "Agent/MoveTo"));
    CHECK(mentions(stance::to_mermaid(agent), "Animate"));
    CHECK(stance::to_dot(agent) != at_rest);

    stance::unobserve(agent);
    run(3);
    CHECK(recorder.size() == 3);
    CHECK_FALSE(mentions(stance::to_dot(goap::Agent<Worker>{}), "Animate"));
}

TEST_CASE_METHOD(Camp, "explain gives the goal, the plan and why the other goals were passed over") {
    b.goal("Idle", {!food}).priority(-1);
    b.goal("Rest", {wood}).priority(9).when(&Worker::axe);
    b.goal("Travel light", {!axe}).priority(3.5);
    worker.hungry = true;
    worker.food = false;
    b.goal("Arm", {axe});
    CHECK(stance::explain(agent).text() == "Stopped\n");
    start();
    CHECK(stance::explain(agent).goals[0].reason == "to be considered at the next update");
    run(2);
    CHECK(stance::explain(agent).text() ==
          "Animate GetAxe, for Work\n"
          "  plan: GetAxe -> Chop\n"
          "  goal Rest (priority 9): not wanted: its when() is false\n"
          "  goal Travel light (priority 3.5): already met\n"
          "  goal Feed (priority 2): impossible: nothing provides HasFood; next try in 4 s\n"
          "  goal Work (priority 1): pursued\n"
          "  goal Arm (priority 0): outranked by Work\n"
          "  goal Idle (priority -1): already met\n");
    worker.chop_fails = true;
    run(2);
    CHECK(mentions(stance::explain(agent).text(), "Chop failed, and is ruled out for now"));
}

TEST_CASE_METHOD(Camp, "A search that runs out of budget blocks its goal, and says so") {
    b.max_nodes(1);
    start();
    CHECK(run(5) == "Work: out of budget: the search stopped at max_nodes");
    CHECK(mentions(stance::explain(agent).goals[1].reason, "out of budget"));
}

TEST_CASE_METHOD(Camp, "A wrong description is an error that names the fault") {
    Camp other;
    void (*null)(Worker&) = nullptr;
    CHECK(mentions(error_of([&] { b.goal("Work", {}); }), "two goals named \"Work\""));
    CHECK(mentions(error_of([&] { b.goal("", {}); }), "empty name"));
    CHECK(mentions(error_of([&] { b.goal("Odd", {other.wood}); }), "\"Odd\" has a fact that is not in the builder's"));
    CHECK(mentions(error_of([&] { b.sensor(domain.fact("Late"), &Worker::axe); }), "Finish the domain first"));
    CHECK(mentions(error_of([&] { b.action(other.chop); }), "an action that is not in the builder's domain"));
    CHECK(mentions(error_of([&] { b.action(chop, Chop{}); }), "\"Chop\" has two objects"));
    struct Hew : Chop {};
    const Hew hew;
    CHECK(mentions(error_of([&] { b.action(eat, static_cast<const Chop&>(hew)); }), "passed as one of its bases"));
    CHECK(mentions(error_of([&] { b.action(eat).abort(null); }), "\"Eat\" was given a null callback"));
    CHECK(mentions(error_of([&] { b.retry_after(0); }), "not positive"));
    CHECK(mentions(error_of([&] { return goap::RoleBuilder<Worker>{domain}.build(); }), "no goals"));
    work.priority(std::numeric_limits<double>::quiet_NaN());
    start();
    CHECK(mentions(error_of([&] { run(); }), "\"Work\" was given a NaN priority"));
}

TEST_CASE_METHOD(Camp, "Misusing an agent is an error, and leaves it usable") {
    CHECK(mentions(error_of([&] { agent.start(worker); }), "has no role"));
    CHECK(mentions(error_of([&] { return agent.save(); }), "has no role"));
    CHECK(mentions(error_of([&] { goap::Agent<Worker>{b.build()}.update(worker, 1); }), "start"));

    goap::Agent<Worker> spare;
    int refused = 0;
    b.action(get_axe).begin([&](Worker& w) {
        const auto attempt = [&](auto call) { refused += mentions(error_of(call), "inside") ? 1 : 0; };
        attempt([&] { agent.update(w, 1); });
        attempt([&] { spare = agent; });
        attempt([&] { agent = spare; });
        attempt([&] { return agent.save(); });
        attempt([&] { return agent.load({}).status(); });
    });
    start();
    CHECK(mentions(error_of([&] { agent.update(worker, -1); }), "dt"));
    CHECK(run() == "Work: GetAxe -> Chop, walk");
    CHECK(refused == 5);
}
