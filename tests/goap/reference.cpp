// The planner against answers that come from elsewhere: a plain Dijkstra, and the case files.
#include <cstdint>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <stance/goap/planner.hpp>

#include "goap/problems.hpp"
#include "support/catch.hpp"

namespace goap = stance::goap;

namespace {

using Facts = std::set<std::string>;

bool holds(const Facts& facts, const problems::Conditions& conditions) {
    for (const auto& [fact, value] : conditions) {
        if (facts.contains(fact) != value) return false;
    }
    return true;
}

Facts after(Facts facts, const problems::Conditions& changes) {
    for (const auto& [fact, value] : changes) {
        if (value) {
            facts.insert(fact);
        } else {
            facts.erase(fact);
        }
    }
    return facts;
}

std::optional<double> dijkstra(const problems::Problem& problem) {
    std::set<std::pair<double, Facts>> open{{0, after({}, problem.start)}};
    std::set<Facts> closed;
    while (!open.empty()) {
        const auto [cost, facts] = std::move(open.extract(open.begin()).value());
        if (holds(facts, problem.goal)) return cost;
        if (!closed.insert(facts).second) continue;
        for (const problems::Action& action : problem.actions) {
            if (holds(facts, action.needs)) open.emplace(cost + action.cost, after(facts, action.causes));
        }
    }
    return std::nullopt;
}

/// Plans, compares the cost with the problem's, and replays the steps without the library's help.
goap::Plan solve(goap::Planner& planner, const problems::Problem& problem, const problems::Translated& given) {
    INFO(problem.name);
    goap::Plan plan = planner.plan(given.domain, given.world, given.goal);
    REQUIRE(plan.outcome == (problem.cost ? goap::Outcome::found : goap::Outcome::impossible));
    if (!problem.cost) return plan;

    Facts facts = after({}, problem.start);
    double cost = 0;
    for (const goap::ActionId step : plan.steps) {
        const problems::Action& action = problem.actions.at(step.index());
        REQUIRE(holds(facts, action.needs));
        facts = after(std::move(facts), action.causes);
        cost += action.cost;
    }
    CHECK(holds(facts, problem.goal));
    CHECK(cost == *problem.cost);
    CHECK(plan.cost == *problem.cost);
    return plan;
}

problems::Problem random_problem(std::uint32_t seed) {
    std::mt19937 random{seed};
    const auto below = [&](std::size_t bound) { return static_cast<std::size_t>(random() % bound); };
    const std::size_t fact_count = 3 + below(5);
    const auto conditions = [&](std::size_t draws, std::size_t tenths_true) {
        problems::Conditions drawn;
        Facts used;
        while (draws-- > 0) {
            const std::string fact = std::to_string(below(fact_count));
            if (used.insert(fact).second) drawn.push_back({fact, below(10) < tenths_true});
        }
        return drawn;
    };

    problems::Problem problem;
    problem.name = "seed " + std::to_string(seed);
    for (std::size_t left = 3 + below(14); left > 0; --left) {
        // Quarters add up exactly, so costs can be compared with ==.
        const double cost = below(6) == 0 ? 0 : static_cast<double>(below(24)) / 4;
        problem.actions.push_back({std::to_string(left), cost, conditions(below(4), 7), conditions(1 + below(3), 7)});
    }
    problem.start = conditions(below(3), 10);
    problem.goal = conditions(1 + below(6), 8);
    problem.cost = dijkstra(problem);
    return problem;
}

/// The same problem with each fact as `copies` facts that move together, so that a state takes several words.
problems::Problem widened(problems::Problem problem, int copies) {
    const auto widen = [&](problems::Conditions& conditions) {
        for (const auto& [fact, value] : std::exchange(conditions, {})) {
            for (int copy = 0; copy < copies; ++copy) conditions.push_back({fact + '.' + std::to_string(copy), value});
        }
    };
    for (problems::Action& action : problem.actions) {
        widen(action.needs);
        widen(action.causes);
    }
    widen(problem.start);
    widen(problem.goal);
    return problem;
}

}  // namespace

TEST_CASE("Random problems cost what Dijkstra says, in any order of declaration, at any width and in any slices") {
    goap::Planner planner;
    int long_plans = 0;
    int searched_in_vain = 0;
    for (std::uint32_t seed = 0; seed < 1500; ++seed) {
        problems::Problem problem = random_problem(seed);
        const problems::Translated given{problem};
        const goap::Plan plan = solve(planner, problem, given);
        long_plans += plan.steps.size() >= 4 ? 1 : 0;
        searched_in_vain += !plan && !plan.missing ? 1 : 0;

        goap::Planner fresh;
        goap::Plan sliced;
        fresh.start(given.domain, given.world, given.goal);
        while (!fresh.resume(sliced, 1 + seed % 3)) continue;
        CHECK(sliced == plan);

        problem.actions = {problem.actions.rbegin(), problem.actions.rend()};
        if (seed % 8 == 0) problem = widened(problem, 12 + static_cast<int>(seed % 20));
        solve(planner, problem, problems::Translated{problem});
    }
    CHECK(long_plans > 50);
    CHECK(searched_in_vain > 50);
}

#ifdef STANCE_CASES_DIR
TEST_CASE("Every problem in the case files comes out at its listed cost, within the default budget") {
    goap::Planner planner;
    for (const char* path : {STANCE_CASES_DIR "/plans/game.txt", STANCE_CASES_DIR "/plans/competition.txt"}) {
        for (const problems::Problem& problem : problems::read_file(path)) {
            solve(planner, problem, problems::Translated{problem});
        }
    }
}
#endif
