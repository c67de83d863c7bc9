// How building, stepping and memory grow with a chart, and what an agent weighs.
#include <cstddef>
#include <string>
#include <vector>

#include "games/fighter.hpp"
#include "machines/charts.hpp"
#include "machines/crowd_world.hpp"
#include "support/allocations.hpp"

namespace workload {
namespace {

enum class Signal : int {};
constexpr std::size_t group_size = 10;

Signal signal_of(std::size_t state) { return static_cast<Signal>(state % 1000); }

/// A ring of leaves in groups of ten, with up to 1,000 distinct events.
stance::Chart<Character> ring_chart(std::size_t leaves) {
    stance::Builder<Character> b;
    std::vector<stance::StateRef<Character>> ring;
    stance::StateRef<Character> group;
    for (std::size_t at = 0; at < leaves; ++at) {
        if (at % group_size == 0) group = b.state(std::to_string(at));
        ring.push_back(group.state(std::to_string(at)).on_enter<&Character::enter_moving>());
    }
    for (std::size_t at = 0; at < leaves; ++at) {
        ring[at].to(ring[(at + 1) % leaves]).on(signal_of(at));
        ring[at].to(ring[at - at % group_size]).on(Input::stop);
    }
    return b.build();
}

void build(benchmark::State& state, std::size_t leaves) {
    std::size_t bytes = 0;
    while (state.KeepRunning()) {
        const support::AllocationCounter counter;
        benchmark::DoNotOptimize(ring_chart(leaves));
        bytes = counter.bytes();
    }
    state.counters["bytes"] = static_cast<double>(bytes) / static_cast<double>(leaves);
    state.counters["items"] = static_cast<double>(leaves);
}

/// Goes round the first group only, so that only the number of inactive states differs.
void step(benchmark::State& state, std::size_t leaves) {
    Character character;
    stance::FSM<Character> fsm{ring_chart(leaves)};
    fsm.start(character);
    bool taken = true;
    while (state.KeepRunning()) {
        for (std::size_t at = 0; at + 1 < group_size; ++at) taken &= fsm.send(character, signal_of(at));
        taken &= fsm.send(character, Input::stop);
    }
    finish(state, taken, group_size);
}

template <Agent A, auto make_chart>
void weigh_crowd(benchmark::State& state) {
    std::vector<A> agents = make_agents<A>(100'000);
    const stance::Chart<A> chart = make_chart();
    while (state.KeepRunning()) {
        const support::AllocationCounter counter;
        stance::Crowd<A> machines{chart};
        machines.reserve(agents.size());
        for (A& agent : agents) machines.add(agent);
        state.counters["bytes"] = static_cast<double>(counter.bytes()) / static_cast<double>(agents.size());
    }
    state.counters["items"] = static_cast<double>(agents.size());
}

BENCHMARK_CAPTURE(build, small, 1'000)->Name("chart_build/1000_states");
BENCHMARK_CAPTURE(build, large, 10'000)->Name("chart_build/10000_states");
BENCHMARK_CAPTURE(step, small, 1'000)->Name("chart_step/1000_states");
BENCHMARK_CAPTURE(step, large, 10'000)->Name("chart_step/10000_states");
BENCHMARK(weigh_crowd<Enemy, enemy_chart>)->Name("crowd_add/enemy");
BENCHMARK(weigh_crowd<Fighter, fighter_chart>)->Name("crowd_add/fighter");

}  // namespace
}  // namespace workload
