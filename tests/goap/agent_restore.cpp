// Rollback and saves.
#include <cstddef>
#include <new>
#include <random>
#include <string>
#include <vector>

#include <stance/goap.hpp>
#include <stance/stance.hpp>

#include "goap/camp.hpp"
#include "saving/fixtures.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using namespace camp;
using support::mentions;

namespace {

/// One frame of a world that keeps changing under the agent. The same seed does the same things.
std::string live(Camp& game, unsigned seed) {
    std::mt19937 random{seed};
    Worker& worker = game.worker;
    for (bool* flag : {&worker.axe, &worker.hungry, &worker.food, &worker.axe_reachable, &worker.chop_fails}) {
        if (random() % 12 == 0) *flag = !*flag;
    }
    if (random() % 3 == 0) game.agent.world().set(game.wood, false);
    if (random() % 5 == 0) worker.gather_cost = static_cast<double>(random() % 12);
    return game.run();
}

std::string live(Camp& game, unsigned first, unsigned frames) {
    std::string trace;
    for (unsigned frame = first; frame < first + frames; ++frame) trace += live(game, frame) + '\n';
    return trace;
}

/// One swing into chopping, with Feed waiting for food and Gather resting: every part of a save is in use.
struct BusyCamp : Camp {
    BusyCamp() {
        b.action(gather).perform([] { return goap::Progress::failed; });
        worker.axe = worker.hungry = true;
        worker.food = false;
        worker.gather_cost = 1;
        start();
        run(2);
    }
};

}  // namespace

TEST_CASE_METHOD(Camp, "Assigning an agent restores it exactly, and allocates nothing") {
    SECTION("with goals") {}
    SECTION("greedy") { b.greedy(); }
    start();
    goap::Agent<Worker> snapshot = agent;
    for (unsigned frame = 0; frame < 600; frame += 15) {
        const Worker before = worker;
        CHECK(support::allocations_in([&] { snapshot = agent; }) == 0);
        const std::string first = live(*this, frame, 15);
        worker = before;
        CHECK(support::allocations_in([&] { agent = snapshot; }) == 0);
        CHECK(live(*this, frame, 15) == first);
    }
}

TEST_CASE_METHOD(Camp, "An assignment in which an action object fails to copy changes nothing") {
    struct Route : goap::Action<Worker> {
        std::vector<int> stops{1, 2, 3};
        void serialize(stance::Archive& archive) override { archive(stops); }
    };
    b.action(eat, Route{});
    start();
    const goap::Agent<Worker> snapshot = agent;
    run(4);
    const std::vector<std::byte> before = agent.save();
    CHECK(mentions(support::error_of([&] {
                       const support::FailingAllocation failure{0};
                       agent = snapshot;
                   }),
                   "alloc"));
    CHECK(agent.save() == before);
    agent = snapshot;
    CHECK(agent.get<Chop>(chop)->swings == 0);
}

TEST_CASE("An action object with members and no serialize cannot be saved or summed, but can be loaded") {
    struct Forgetful : goap::Action<Worker> {
        int bites = 0;
    };
    struct Excused : Forgetful {
        void serialize(stance::Archive&) override {}
    };
    struct Plain : goap::Action<Worker> {};
    const auto agent_with = [](auto object) {
        Camp camp;
        camp.b.action(camp.eat, object);
        return goap::Agent<Worker>{camp.b.build()};
    };
    goap::Agent<Worker> forgetful = agent_with(Forgetful{});
    const std::string fault = "action \"Eat\": its class has members, but no serialize()";
    CHECK(mentions(support::error_of([&] { return forgetful.save(); }), fault));
    CHECK(mentions(support::error_of([&] { return forgetful.checksum(); }), fault));
    CHECK(agent_with(Plain{}).save() == agent_with(Excused{}).save());
    CHECK(forgetful.load(agent_with(Excused{}).save()));
}

TEST_CASE("A plan with far more steps than there are actions is kept whole through a copy") {
    goap::Domain domain;
    goap::Goal all_set;
    for (int bit = 0; bit < 5; ++bit) {  // a binary counter
        const goap::Fact fact = domain.fact(std::to_string(bit));
        const auto carry = domain.action(std::to_string(bit)).needs(!fact).causes(fact);
        for (const goap::Condition lower : all_set) carry.needs(lower).causes(!lower);
        all_set.add(fact);
    }
    goap::RoleBuilder<Worker> b{domain};
    b.goal("Count", all_set);
    Worker worker;
    goap::Agent<Worker> agent{b.build()};
    goap::Agent<Worker> copy = agent;
    agent.start(worker);
    agent.update(worker, 1);
    copy = agent;
    CHECK(copy.steps().size() == 30);
    for (int frame = 0; frame < 30; ++frame) copy.update(worker, 1);
    CHECK(copy.world().meets(all_set));
}

TEST_CASE("An agent that is reloaded before every update behaves as one that never was") {
    Camp steady, reloaded;
    bool greedy = false;
    SECTION("with goals") {}
    SECTION("greedy") { greedy = true; }
    for (Camp* game : {&steady, &reloaded}) {
        game->b.greedy(greedy);
        game->start();
    }
    const goap::Agent<Worker> blank{reloaded.b.build()};
    for (unsigned frame = 0; frame < 1000; ++frame) {
        const std::vector<std::byte> save = reloaded.agent.save();
        reloaded.agent = blank;
        REQUIRE(reloaded.agent.load(save));
        REQUIRE(reloaded.agent.phase() == steady.agent.phase());
        REQUIRE(live(reloaded, frame) == live(steady, frame));
    }
}

TEST_CASE_METHOD(BusyCamp, "A stopped agent loads as stopped, and an agent can be saved inside something else") {
    agent.stop(worker);
    std::vector<std::byte> bytes;
    stance::Archive::writing(bytes)(agent);
    BusyCamp other;
    other.agent.world().set(other.wood);
    stance::Archive::reading(bytes)(other.agent);
    CHECK(other.run(3).empty());
    CHECK(other.agent.phase() == goap::Phase::stopped);
    CHECK(other.agent.world().meets({other.axe, !other.wood}));
}

TEST_CASE_METHOD(Camp, "An agent that is a state is copied and saved with its machine") {
    stance::Builder<Worker> outer;
    outer.state("Calm", goap::AgentState{b.build()});
    stance::FSM<Worker> fsm{outer.build()};
    stance::FSM<Worker> other = fsm;
    worker.axe = true;
    fsm.start(worker);
    fsm.update(worker, 1);
    SECTION("copied") { other = fsm; }
    SECTION("saved") { REQUIRE(other.load(fsm.save())); }
    for (int frame = 0; frame < 5; ++frame) other.update(worker, 1);
    CHECK(worker.log == "Work: Chop, swing, swing, swing");
}

TEST_CASE_METHOD(BusyCamp, "The committed saves of each version load") {
    std::vector<std::byte> bytes;
    SECTION("1") { bytes = read_fixture(agent_fixture); }
    SECTION("3") { bytes = read_fixture("goap/agent_v3.save"); }
    start();
    const stance::LoadResult result = agent.load(bytes);
    INFO(result.message());
    REQUIRE(result);
    CHECK(agent.goal() == "Work");
    CHECK(agent.get<Chop>(chop)->swings == 1);
    CHECK(run(2) == "swing, swing");
    agent.world().set(wood, false);
    CHECK(run() == "Work: Chop, swing");
    CHECK(run() == "Feed: impossible: nothing provides HasFood, swing");
}

TEST_CASE_METHOD(BusyCamp, "A save outlives a patch to the role") {
    const std::vector<std::byte> save = agent.save();
    goap::Domain patched;
    const goap::Fact sharp = patched.fact("Sharp"), logs = patched.fact("HasWood");
    patched.action("Sharpen").causes(sharp);
    const auto load_into = [&](auto describe_chop) {
        goap::RoleBuilder<Worker> patch{patched};
        patch.goal("Work", {logs});
        describe_chop(patch);
        agent = goap::Agent<Worker>{patch.build()};
        return agent.load(save);
    };
    const auto with_object = [&](auto& patch) { patch.action(*patched.find_action("Chop"), Chop{}); };

    SECTION("that adds and reorders") {
        patched.action("Chop").needs(patched.fact("HasAxe")).causes(logs);
        REQUIRE(load_into(with_object));
        CHECK(run(5) == "swing, swing");
    }
    SECTION("that breaks the plan") {
        patched.action("Chop").needs(sharp).causes(logs);
        REQUIRE(load_into(with_object));
        CHECK(run(9) == "abort Chop, swing, swing, swing");
    }
    SECTION("that removes the action under way") {
        patched.action("Saw").causes(logs);
        REQUIRE(load_into([](auto&) {}));
        CHECK(agent.phase() == goap::Phase::plan);
        run();
        CHECK(agent.world().holds(logs));
    }
    SECTION("unless an object's members no longer fit") {
        struct Hookless : goap::Action<Worker> {};
        const goap::ActionId id = patched.action("Chop").causes(logs);
        const stance::LoadResult result = load_into([&](auto& patch) { patch.action(id, Hookless{}); });
        CHECK(result.status() == stance::LoadStatus::mismatch);
        CHECK(mentions(result.message(), "action \"Chop\""));
    }
}

TEST_CASE_METHOD(BusyCamp, "A damaged save changes nothing, and whatever loads runs") {
    const std::vector<std::byte> save = agent.save();
    for (std::size_t size = 0; size < save.size(); ++size) CHECK_FALSE(agent.load(std::span{save}.first(size)));

    std::mt19937 random{1};
    int loaded = 0;
    for (int round = 0; round < 3000; ++round) {
        std::vector<std::byte> damaged = save;
        for (int hits = 1 + round % 3; hits > 0; --hits) {
            damaged[random() % damaged.size()] ^= static_cast<std::byte>(1U << random() % 8);
        }
        stance::detail::envelope::seal(damaged, stance::detail::SaveKind::planning_agent);
        if (agent.load(damaged)) {
            ++loaded;
            live(*this, static_cast<unsigned>(round), 3);
            REQUIRE(agent.load(save));
        }
        REQUIRE(agent.save() == save);
    }
    CHECK(loaded > 300);
    CHECK(loaded < 2700);
}

TEST_CASE("An allocation that fails in an agent's copy, load or search leaks nothing and spoils nothing") {
    const BusyCamp busy;
    const std::vector<std::byte> busy_save = busy.agent.save();
    Camp game;
    game.worker.quiet = true;
    game.start();
    const std::vector<std::byte> new_save = game.agent.save();
    enum class Operation { copy, load, search };
    auto operation = Operation::copy;
    SECTION("copy") {}
    SECTION("load") { operation = Operation::load; }
    SECTION("search") { operation = Operation::search; }

    std::size_t successes = 0;
    for (bool failed = true; failed; ++successes) {
        bool intact = true;
        const support::AllocationCounter counter;
        {
            goap::Agent<Worker> agent = game.agent;
            try {
                const support::FailingAllocation failure{successes};
                if (operation == Operation::copy) agent = busy.agent;
                if (operation == Operation::load) intact = static_cast<bool>(agent.load(busy_save));
                if (operation == Operation::search) agent.update(game.worker, 1);
                failed = false;
            } catch (const std::bad_alloc&) {
                intact = operation == Operation::search || agent.save() == new_save;
                agent.update(game.worker, 1);
                intact = intact && agent.action() == game.get_axe;
            }
        }
        const auto leaked = counter.live();
        CAPTURE(successes);
        CHECK(leaked == 0);
        CHECK(intact);
    }
    CHECK(successes > 5);
}
