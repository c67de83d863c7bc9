// 500 colonists are at work when the weather changes, which makes them all search again. Each row's time is the worst
// frame from then until the last has searched, with no budget and with the manual's queue. `calm` is a frame in which
// nothing changes. `frames` is how long the last colonist waited.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <string>
#include <vector>

#include <stance/goap.hpp>

namespace {

namespace goap = stance::goap;

constexpr int colonist_count = 500;

/// Serves the lowest tickets first, and at most `per_frame` in a frame.
struct SearchQueue {
    int per_frame = 0;
    int left = 0;
    long long issued = 0;
    long long called = 0;

    void next_frame() {
        left = per_frame;
        called = (std::min)(called, issued) + per_frame;
    }

    bool admits(long long& ticket) {
        if (ticket == 0) ticket = ++issued;
        if (ticket > called || left == 0) return false;
        --left;
        ticket = 0;
        return true;
    }
};

struct Shared {
    goap::Planner planner;
    SearchQueue queue;
    bool raining = false;
    int searches = 0;
};

struct Colonist {
    Shared* shared;
    long long ticket = 0;
};

/// A house needs three materials. Each is fetched with a tool, or more dearly by hand, or bought if it is dry.
goap::Role<Colonist> make_role(bool budgeted) {
    goap::Domain domain;
    const goap::Fact raining = domain.fact("Raining");
    const goap::Fact housed = domain.fact("Housed");
    const goap::ActionRef build = domain.action("Build").cost(5).causes(housed);
    for (const std::string name : {"Wood", "Stone", "Clay"}) {
        const goap::Fact tool = domain.fact("ToolFor" + name);
        const goap::Fact raw = domain.fact("Raw" + name);
        const goap::Fact ready = domain.fact(name);
        domain.action("GetToolFor" + name).cost(2).needs(!tool).causes(tool);
        domain.action("Cut" + name).cost(3).needs(tool).causes(raw);
        domain.action("Gather" + name).cost(7).causes(raw);
        domain.action("Work" + name).cost(2).needs(raw).causes(ready, !raw);
        domain.action("Buy" + name).cost(12).needs(!raining).causes(ready);
        build.needs(ready);
    }

    goap::RoleBuilder<Colonist> b{domain};
    b.sensor(raining, [](const Colonist& colonist) { return colonist.shared->raining; });
    b.goal("Shelter", {housed});
    for (std::size_t action = 0; action < domain.action_count(); ++action) {
        b.action(domain.action_at(action)).perform([] { return goap::Progress::running; });
    }
    b.planner([](Colonist& colonist) -> goap::Planner& {
        ++colonist.shared->searches;
        return colonist.shared->planner;
    });
    if (budgeted) b.may_search([](Colonist& colonist) { return colonist.shared->queue.admits(colonist.ticket); });
    return b.build();
}

class Colony {
public:
    /// With no budget if `searches_per_frame` is 0.
    explicit Colony(int searches_per_frame)
        : colonists_(colonist_count, Colonist{&shared_}),
          agents_(colonist_count, goap::Agent<Colonist>{make_role(searches_per_frame != 0)}) {
        shared_.queue.per_frame = searches_per_frame;
        for (std::size_t at = 0; at < agents_.size(); ++at) agents_[at].start(colonists_[at]);
        until_all_have_searched();
    }

    struct Upset {
        double worst_seconds = 0;
        int frames = 0;
    };

    Upset change_weather() {
        shared_.raining = !shared_.raining;
        return until_all_have_searched();
    }

    [[nodiscard]] bool all_at_work() const {
        return std::all_of(agents_.begin(), agents_.end(), [](const auto& agent) { return !agent.steps().empty(); });
    }

    /// @return the seconds that it took.
    double frame() {
        const auto begin = std::chrono::steady_clock::now();
        shared_.queue.next_frame();
        for (std::size_t at = 0; at < agents_.size(); ++at) agents_[at].update(colonists_[at], 1.0 / 60);
        return std::chrono::duration<double>{std::chrono::steady_clock::now() - begin}.count();
    }

private:
    Upset until_all_have_searched() {
        Upset upset;
        for (shared_.searches = 0; shared_.searches < colonist_count; ++upset.frames) {
            upset.worst_seconds = (std::max)(upset.worst_seconds, frame());
        }
        return upset;
    }

    Shared shared_;
    std::vector<Colonist> colonists_;
    std::vector<goap::Agent<Colonist>> agents_;
};

void worst_frame(benchmark::State& state, int searches_per_frame) {
    Colony colony{searches_per_frame};
    for ([[maybe_unused]] auto pass : state) {
        const Colony::Upset upset = colony.change_weather();
        state.SetIterationTime(upset.worst_seconds);
        state.counters["frames"] = upset.frames;
    }
    if (!colony.all_at_work()) state.SkipWithError("a colonist has no plan");
}

void calm_frame(benchmark::State& state) {
    Colony colony{0};
    for ([[maybe_unused]] auto pass : state) state.SetIterationTime(colony.frame());
}

void timed(benchmark::internal::Benchmark* row) { row->Iterations(10)->UseManualTime()->Unit(benchmark::kMicrosecond); }

BENCHMARK_CAPTURE(worst_frame, , 0)->Name("replan_worst_frame/no_budget")->Apply(timed);
BENCHMARK_CAPTURE(worst_frame, , 10)->Name("replan_worst_frame/ten_a_frame")->Apply(timed);
BENCHMARK(calm_frame)->Name("replan_worst_frame/calm")->Apply(timed);

}  // namespace
