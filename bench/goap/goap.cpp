// Each row's time is the geometric mean, over the problems of one file that the tutorial planner finishes within its
// cap, of the processor time for one plan. `dearer` counts plans that cost more than the cheapest.
#include <benchmark/benchmark.h>

#include <cmath>
#include <ctime>
#include <map>
#include <string>
#include <vector>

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

struct Baseline {
    std::vector<problems::Problem> finished;
    Tally tally;
};

/// Measured once for a file, since both rows need to know which problems count.
const Baseline& baseline_for(const std::string& file) {
    static std::map<std::string, Baseline> known;
    const auto [entry, is_new] = known.try_emplace(file);
    Baseline& baseline = entry->second;
    if (!is_new) return baseline;
    for (const problems::Problem& problem : problems::read_file(STANCE_CASES_DIR "/plans/" + file)) {
        const tutorial::State start = tutorial::start_of(problem);
        tutorial::Result result;
        const double seconds = seconds_for([&] { result = tutorial::plan(problem, start, cap_seconds); });
        if (!result.finished) continue;
        baseline.finished.push_back(problem);
        baseline.tally.add(seconds, result.cost == problem.cost);
    }
    return baseline;
}

void run_tutorial(benchmark::State& state, const char* file) {
    for ([[maybe_unused]] auto pass : state) baseline_for(file).tally.report(state);
}

void run_stance(benchmark::State& state, const char* file) {
    goap::Planner planner;
    goap::Plan plan;
    for ([[maybe_unused]] auto pass : state) {
        Tally tally;
        for (const problems::Problem& problem : baseline_for(file).finished) {
            const problems::Translated given{problem};
            const auto work = [&] { planner.plan_into(plan, given.domain, given.world, given.goal); };
            work();
            const double seconds = seconds_for(work);
            tally.add(seconds, plan ? plan.cost == problem.cost : !problem.cost);
        }
        tally.report(state);
    }
}

void once(benchmark::internal::Benchmark* row) { row->Iterations(1)->UseManualTime()->Unit(benchmark::kMicrosecond); }

BENCHMARK_CAPTURE(run_tutorial, game, "game.txt")->Name("plan_game/tutorial")->Apply(once);
BENCHMARK_CAPTURE(run_stance, game, "game.txt")->Name("plan_game/stance")->Apply(once);
BENCHMARK_CAPTURE(run_tutorial, competition, "competition.txt")->Name("plan_competition/tutorial")->Apply(once);
BENCHMARK_CAPTURE(run_stance, competition, "competition.txt")->Name("plan_competition/stance")->Apply(once);

}  // namespace
