#include <limits>
#include <new>
#include <string>
#include <utility>

#include <stance/goap/planner.hpp>

#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

namespace goap = stance::goap;
using support::error_of;
using support::mentions;

namespace {

constexpr std::size_t unlimited = (std::numeric_limits<std::size_t>::max)();

struct Bench {
    goap::Domain domain;
    goap::World world;
    goap::Goal goal;
    goap::Planner planner;

    goap::Plan plan(const goap::PlanOptions& options = {}) { return planner.plan(domain, world, goal, options); }
    std::string steps(const goap::PlanOptions& options = {}) { return describe(domain, plan(options)); }
};

struct Woods : Bench {
    goap::Fact axe = domain.fact("HasAxe");
    goap::Fact wood = domain.fact("HasWood");
    goap::ActionId gather = domain.action("Gather").cost(8).causes(wood);
    goap::ActionId chop = domain.action("Chop").cost(4).needs(axe).causes(wood);
    goap::ActionId get_axe = domain.action("GetAxe").cost(2).needs(!axe).causes(axe);

    Woods() { goal.add(wood); }
};

/// Every subset of the lamps looks as good as another until the door opens, so the search meets them all.
struct Lamps : Bench {
    explicit Lamps(int count) {
        const auto open = domain.action("Open").causes(domain.fact("open"));
        for (int i = 0; i < count; ++i) {
            const goap::Fact lit = domain.fact("lit" + std::to_string(i));
            domain.action("Light" + std::to_string(i)).causes(lit);
            open.needs(lit);
        }
        goal.add(domain.fact("open"));
    }
};

}  // namespace

TEST_CASE_METHOD(Woods, "A longer plan wins if it is cheaper") {
    const goap::Plan found = plan();
    CHECK(found.outcome == goap::Outcome::found);
    CHECK(found.cost == 6);
    CHECK(found.steps == std::vector{get_axe, chop});
}

TEST_CASE_METHOD(Woods, "A goal can ask for a fact to be false") {
    goal.add(!axe);
    CHECK(steps() == "Gather");
    domain.action("DropAxe").cost(0.25).causes(!axe);
    CHECK(steps() == "GetAxe -> Chop -> DropAxe");
    CHECK(plan().cost == 6.25);
}

TEST_CASE_METHOD(Woods, "A goal that is met, or empty, has a plan of no steps") {
    world.set(wood);
    CHECK(steps({.max_nodes = 0}) == "nothing to do");
    CHECK(plan().cost == 0);
    CHECK(planner.plan(goap::Domain{}, {}, {}).outcome == goap::Outcome::found);
}

TEST_CASE_METHOD(Woods, "Of equally cheap actions the first declared is used") {
    domain.action("Hack").cost(4).needs(axe).causes(wood);
    CHECK(steps() == "GetAxe -> Chop");
}

TEST_CASE_METHOD(Woods, "An action that needs a fact both ways is legal, and never runs") {
    const goap::ActionId conjure = domain.action("Conjure").cost(0).needs(axe, !axe).causes(wood);
    CHECK(plan().cost == 6);
    CHECK(!domain.can_run(conjure, world));
    world.set(axe);
    CHECK(plan().cost == 4);
    CHECK(!domain.can_run(conjure, world));
}

TEST_CASE_METHOD(Woods, "An action may be used more than once") {
    const goap::Fact fire = domain.fact("Fire");
    domain.action("Burn").needs(wood).causes(fire, !wood);
    goal.add(fire);
    CHECK(steps() == "GetAxe -> Chop -> Burn -> Chop");
}

TEST_CASE_METHOD(Woods, "An agent prices or rules out actions for one search only") {
    double distance = 1.5;
    const goap::PlanOptions walking{
        .cost = [&](goap::ActionId id, double usual) { return id == get_axe ? usual + distance : usual; }};
    CHECK(plan(walking).cost == 7.5);
    distance = 3;
    CHECK(steps(walking) == "Gather");
    distance = std::numeric_limits<double>::infinity();
    CHECK(steps(walking) == "Gather");
    distance = -3;
    CHECK(mentions(error_of([&] { return plan(walking); }), "\"GetAxe\" was given a negative cost"));
    distance = std::numeric_limits<double>::quiet_NaN();
    CHECK(mentions(error_of([&] { return plan(walking); }), "\"GetAxe\" was given a NaN cost"));
    CHECK(plan().cost == 6);
}

TEST_CASE_METHOD(Woods, "A goal that is plainly out of reach names the fact at the root of it") {
    const goap::Fact nails = domain.fact("HasNails"), planks = domain.fact("HasPlanks"), hut = domain.fact("HasHut");
    domain.action("Build").needs(wood, planks).causes(hut);
    domain.action("Join").needs(nails).causes(planks);

    SECTION("through other actions") {
        goal = {hut};
        CHECK(plan().outcome == goap::Outcome::impossible);
        CHECK(plan().missing == goap::Condition{nails});
        CHECK(steps() == "impossible: nothing provides HasNails");
    }
    SECTION("when its provider is ruled out") {
        const auto only_chop = [&](goap::ActionId id, double usual) { return id == chop ? usual : goap::ruled_out; };
        CHECK(steps({.cost = only_chop}) == "impossible: nothing provides HasAxe");
    }
    SECTION("when it must become false") {
        world.set(axe);
        goal = {!axe};
        CHECK(steps() == "impossible: nothing provides !HasAxe");
    }
    SECTION("when needs go round in a circle") {
        domain.action("Salvage").needs(hut).causes(nails);
        goal = {hut};
        CHECK(steps() == "impossible: nothing provides HasHut");
    }
}

TEST_CASE_METHOD(Bench, "A goal whose parts exclude each other is impossible, with no fact to blame") {
    const goap::Fact key = domain.fact("key"), left = domain.fact("left"), right = domain.fact("right");
    domain.action("OpenLeft").needs(key).causes(left, !key);
    domain.action("OpenRight").needs(key).causes(right, !key);
    world.set(key);
    goal = {left, right};
    CHECK(plan().outcome == goap::Outcome::impossible);
    CHECK(steps() == "impossible: no order of actions reaches the goal");
}

TEST_CASE("A goal that contradicts itself is impossible without a search") {
    Lamps lamps{30};
    lamps.domain.action("Shut").causes(!lamps.domain.fact("open"));
    lamps.goal.add(!lamps.domain.fact("open"));
    CHECK(lamps.plan({.max_nodes = 10}).outcome == goap::Outcome::impossible);
}

TEST_CASE_METHOD(Woods, "A goal or a world of another domain is an error") {
    Woods other;
    other.world.set(other.axe);
    CHECK(mentions(error_of([&] { return planner.plan(domain, world, other.goal); }),
                   "a goal was given a fact of another domain"));
    CHECK(mentions(error_of([&] { return planner.plan(domain, other.world, goal); }), "another domain"));
}

TEST_CASE_METHOD(Bench, "A thousand facts work") {
    const auto place = [&](int i) { return domain.fact("at" + std::to_string(i)); };
    for (int i = 999; i > 0; --i) {
        domain.action("go" + std::to_string(i)).cost(0.5).needs(place(i - 1)).causes(place(i), !place(i - 1));
    }
    world.set(place(0));
    goal = {place(999), !place(500)};
    const goap::Plan found = plan();
    CHECK(found.cost == 499.5);
    for (const goap::ActionId step : found.steps) domain.apply(step, world);
    CHECK(world.meets(goal));
}

TEST_CASE("The budget is exact, and running out of it is not the same as impossible") {
    Lamps lamps{8};
    const goap::Plan whole = lamps.plan();
    CHECK(whole.nodes == 257);
    CHECK(lamps.plan({.max_nodes = 257}) == whole);

    const goap::Plan cut = lamps.plan({.max_nodes = 256});
    CHECK(cut.outcome == goap::Outcome::out_of_budget);
    CHECK(cut.nodes == 256);
    CHECK(cut.steps.empty());
    CHECK(mentions(describe(lamps.domain, cut), "out of budget"));
}

TEST_CASE("The default budget stops a hopeless search") {
    Lamps lamps{60};
    CHECK(lamps.plan().outcome == goap::Outcome::out_of_budget);
}

TEST_CASE_METHOD(Woods, "A large budget reserves nothing") {
    const support::AllocationCounter counter;
    const goap::Plan found = plan({.max_nodes = unlimited});
    CHECK(counter.bytes() < 4096);
    CHECK(found.cost == 6);
}

TEST_CASE("A planner and a plan that are reused allocate nothing") {
    Lamps lamps{9};
    Woods woods;
    goap::Planner planner;
    goap::Plan plan;
    const auto both = [&] {
        planner.plan_into(plan, lamps.domain, lamps.world, lamps.goal);
        planner.plan_into(plan, woods.domain, woods.world, woods.goal,
                          {.cost = [&](goap::ActionId id, double usual) { return id == woods.chop ? 1 : usual; }});
    };
    CHECK(support::allocations_in(both) > 0);
    CHECK(support::allocations_in(both) == 0);
    CHECK(plan.cost == 3);
}

TEST_CASE("A search spread over frames needs nothing of its arguments, and gives the same plan") {
    goap::Planner planner;
    goap::Plan whole, plan;
    {
        Lamps lamps{6};
        whole = lamps.plan();
        planner.start(lamps.domain, lamps.world, lamps.goal);
    }
    CHECK_FALSE(planner.resume(plan, 0));
    goap::Planner copy;
    copy = planner;
    goap::Planner moved = std::move(planner);

    int frames = 1;
    for (; !moved.resume(plan, 10); ++frames) CHECK(plan == goap::Plan{});
    CHECK(frames == 7);
    CHECK(plan == whole);
    CHECK_FALSE(moved.searching());
    CHECK(mentions(error_of([&] { return moved.resume(plan, 1); }), "Call start() first"));
    CHECK(copy.resume(plan, 100));
    CHECK(plan == whole);
}

TEST_CASE("An allocation that fails anywhere in a search leaks nothing and spoils nothing") {
    Lamps lamps{8};
    const goap::Plan expected = lamps.plan();
    const goap::Plan earlier = Woods{}.plan();

    std::size_t successes = 0;
    for (bool failed = true; failed; ++successes) {
        bool intact = true;
        bool recovered = false;
        const support::AllocationCounter counter;
        {
            goap::Planner planner;
            goap::Plan plan = earlier;
            try {
                const support::FailingAllocation failure{successes};
                planner.plan_into(plan, lamps.domain, lamps.world, lamps.goal);
                failed = false;
            } catch (const std::bad_alloc&) {
                intact = plan == earlier;
                if (!planner.searching()) planner.start(lamps.domain, lamps.world, lamps.goal);
                intact = planner.resume(plan, unlimited) && intact;
            }
            recovered = plan == expected;
        }
        const auto leaked = counter.live();
        CAPTURE(successes);
        CHECK(leaked == 0);
        CHECK(intact);
        CHECK(recovered);
    }
    CHECK(successes > 20);
}
