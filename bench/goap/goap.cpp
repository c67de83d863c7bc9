// Each row's time is the geometric mean, over the problems of one file that the tutorial planner finishes within its
// cap, of the processor time for one plan. `dearer` counts plans that cost more than the cheapest.
// The time is in the first column (`real_time`); the CPU column is only how long the measuring took.
#include <benchmark/benchmark.h>

#include <cmath>
#include <ctime>
#include <map>
#include <string>

#include <stance/goap/planner.hpp>

#include "goap/problems.hpp"
#include "tutorial_planner.hpp"

namespace {

namespace goap = stance::goap;

constexpr double cap_seconds = 2;
constexpr double least_seconds = 0.02;

/// Runs `work` in doubling batches until one is long enough to time. Returns the seconds for one run.
template <class Work>
double seconds_for(Work work) {
    for (int runs = 1;; runs *= 2) {
        const std::clock_t begin = std::clock();
        for (int run = 0; run < runs; ++run) work();
        const double seconds = static_cast<double>(std::clock() - begin) / CLOCKS_PER_SEC;
        if (seconds >= least_seconds) return seconds / runs;
    }
}

struct Tally {
    double log_sum = 0;
    int count = 0;
    int dearer = 0;

    void add(double seconds, bool cheapest) {
        log_sum += std::log(seconds);
        ++count;
        dearer += cheapest ? 0 : 1;
    }

    void report(benchmark::State& state) const {
        state.SetIterationTime(std::exp(log_sum / count));
        state.counters["problems"] = count;
        state.counters["dearer"] = dearer;
    }
};

struct Tallies {
    Tally tutorial;
    Tally stance;
};

/// Measures both planners on one problem before going on to the next, so that they share the machine's ups and downs.
Tallies measure(const std::string& file) {
    Tallies tallies;
    goap::Planner planner;
    goap::Plan plan;
    for (const problems::Problem& problem : problems::read_file(STANCE_CASES_DIR "/plans/" + file)) {
        const tutorial::State start = tutorial::start_of(problem);
        tutorial::Result result;
        const double baseline = seconds_for([&] { result = tutorial::plan(problem, start, cap_seconds); });
        if (!result.finished) continue;
        tallies.tutorial.add(baseline, result.cost == problem.cost);

        const problems::Translated given{problem};
        const double seconds = seconds_for([&] { planner.plan_into(plan, given.domain, given.world, given.goal); });
        tallies.stance.add(seconds, plan ? plan.cost == problem.cost : !problem.cost);
    }
    return tallies;
}

void show(benchmark::State& state, const char* file, Tally Tallies::*contender) {
    static std::map<std::string, Tallies> measured;
    for ([[maybe_unused]] auto pass : state) {
        if (!measured.contains(file)) measured[file] = measure(file);
        (measured[file].*contender).report(state);
    }
}

void once(benchmark::internal::Benchmark* row) { row->Iterations(1)->UseManualTime()->Unit(benchmark::kMicrosecond); }

BENCHMARK_CAPTURE(show, , "game.txt", &Tallies::tutorial)->Name("plan_game/tutorial")->Apply(once);
BENCHMARK_CAPTURE(show, , "game.txt", &Tallies::stance)->Name("plan_game/stance")->Apply(once);
BENCHMARK_CAPTURE(show, , "competition.txt", &Tallies::tutorial)->Name("plan_competition/tutorial")->Apply(once);
BENCHMARK_CAPTURE(show, , "competition.txt", &Tallies::stance)->Name("plan_competition/stance")->Apply(once);

}  // namespace
