// Cost functions that reach back into the planner or the domain, and assignments that fail.
#include <stance/goap/planner.hpp>

#include <new>
#include <string>

#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

namespace reentry {
namespace {

namespace goap = stance::goap;

/// Each action needs the effect of the one before.
struct Chain {
    goap::Domain domain;
    goap::Fact last;

    explicit Chain(int length) {
        for (int link = 0; link < length; ++link) {
            const goap::Fact fact = domain.fact("f" + std::to_string(link));
            const goap::ActionRef action = domain.action("a" + std::to_string(link)).causes(fact);
            if (link != 0) action.needs(last);
            last = fact;
        }
    }
};

TEST_CASE("a cost function can plan with the planner that is asking it") {
    const Chain errands{5};
    const Chain main{2};
    goap::Planner planner;
    const auto cost = [&](goap::ActionId, double) {
        const double price = planner.plan(errands.domain, {}, {errands.last}).cost;
        planner.start(errands.domain, {}, {errands.last});  // and leaves a search behind
        return price;
    };
    const goap::Plan plan = planner.plan(main.domain, {}, {main.last}, {.cost = cost});
    CHECK(describe(main.domain, plan) == "a0 -> a1");
    CHECK(plan.cost == 10);

    const auto wrong = [&](goap::ActionId action, double usual) { return -cost(action, usual); };
    CHECK_THROWS_AS(planner.start(main.domain, {}, {main.last}, {.cost = wrong}), stance::Error);
    CHECK_FALSE(planner.searching());
}

TEST_CASE("a cost function that changes the domain is refused") {
    for (int change = 0; change < 4; ++change) {
        Chain chain{3};
        const goap::ActionRef extra = chain.domain.action("extra");
        const auto cost = [&](goap::ActionId, double usual) {
            if (change == 0) chain.domain.fact("new");
            if (change == 1) chain.domain.action("new");
            if (change == 2) extra.needs(chain.last);
            if (change == 3) chain.domain = Chain{1}.domain;
            return usual;
        };
        const auto plan = [&] { return goap::Planner{}.plan(chain.domain, {}, {chain.last}, {.cost = cost}); };
        CHECK(support::mentions(support::error_of(plan), "a cost function changed the Domain"));
    }
}

TEST_CASE("an assignment to a domain that runs out of memory changes nothing") {
    const Chain large{6};
    Chain small{2};
    for (std::size_t successes = 0;; ++successes) {
        try {
            const support::FailingAllocation failing{successes};
            small.domain = large.domain;
            break;
        } catch (const std::bad_alloc&) {
            REQUIRE(small.domain.fact_count() == 2);
            REQUIRE(goap::Planner{}.plan(small.domain, {}, {small.last}).steps.size() == 2);
        }
    }
    CHECK(small.domain.action_count() == 6);
}

TEST_CASE("a chain that is many words wide is planned in order") {
    const Chain chain{300};
    const goap::Plan plan = goap::Planner{}.plan(chain.domain, {}, {chain.last});
    REQUIRE(plan.steps.size() == 300);
    for (std::size_t step = 0; step < 300; ++step) REQUIRE(plan.steps[step].index() == step);
}

}  // namespace
}  // namespace reentry
