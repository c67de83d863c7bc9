// Times any contender on the workloads, and checks that it ends on the switch's checksum.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include <benchmark/benchmark.h>

#include "workloads.hpp"

namespace workload {

/// A context that is made from its number, and says how many frames it takes to mix a crowd's states.
template <class A>
concept Agent = std::constructible_from<A, std::uint32_t> && requires(const A agent) {
    { agent.checksum() } -> std::same_as<std::uint32_t>;
    { A::warm_up_frames } -> std::convertible_to<int>;
};

template <Agent A>
std::uint32_t checksum_of(const std::vector<A>& agents) {
    std::uint32_t sum = 0;
    for (const A& agent : agents) sum = sum * 31U + agent.checksum();
    return sum;
}

/// One character's machine. It is given its context from the start, in case it wants to keep it.
template <class M>
concept CharacterMachine = std::constructible_from<M, Character&> && requires(M machine, Character& character) {
    machine.send(character, Input::move);
};

template <class M, class A>
concept MachineOf = std::constructible_from<M, A&> && requires(M machine, A& agent) {
    machine.update(agent, frame_seconds);
};

/// Many agents and their machines, which `frame` advances together.
template <class W>
concept World = std::constructible_from<W, std::size_t> && requires(W world) {
    world.frame();
    { checksum_of(world.agents) } -> std::same_as<std::uint32_t>;
};

/// A hand-written machine, which has no use for its context until it runs.
template <class Machine>
struct Plain : Machine {
    template <class Context>
    explicit Plain(Context&) {}
};

template <Agent A>
std::vector<A> make_agents(std::size_t count) {
    std::vector<A> agents;
    agents.reserve(count);
    for (std::uint32_t id = 0; id < count; ++id) agents.emplace_back(id);
    return agents;
}

/// A machine for each agent, updated in the order of the array.
template <class Machine, Agent A = Enemy>
requires MachineOf<Machine, A>
struct OneByOne {
    explicit OneByOne(std::size_t count) : agents{make_agents<A>(count)}, machines(agents.begin(), agents.end()) {}

    void frame() {
        for (std::size_t at = 0; at < agents.size(); ++at) machines[at].update(agents[at], frame_seconds);
    }

    template <class Event>
    void send(std::size_t agent, const Event& event) {
        machines[agent].send(agents[agent], event);
    }

    std::vector<A> agents;
    std::vector<Machine> machines;
};

inline void finish(benchmark::State& state, bool checksums_agree, std::size_t items) {
    if (!checksums_agree) state.SkipWithError("the checksum differs from the switch's");
    state.counters["items"] = static_cast<double>(items);
}

/// Machine and context are back in memory after each event, as they are when events come from different places in a
/// game. Otherwise the compiler may merge the switch with the loop, and keep no state at all.
template <CharacterMachine Machine>
std::uint32_t play_inputs(const std::vector<Input>& inputs) {
    Character character;
    Machine machine{character};
    for (const Input input : inputs) {
        machine.send(character, input);
        benchmark::DoNotOptimize(&machine);
        benchmark::DoNotOptimize(&character);
    }
    return character.checksum;
}

template <CharacterMachine Machine>
void events(benchmark::State& state) {
    const std::vector<Input> inputs = make_inputs(1'000'000);  // too many for a branch predictor to learn
    std::uint32_t checksum = 0;
    while (state.KeepRunning()) {
        checksum = play_inputs<Machine>(inputs);
        benchmark::DoNotOptimize(checksum);
    }
    finish(state, checksum == play_inputs<Plain<CharacterSwitch>>(inputs), inputs.size());
}

inline constexpr std::size_t tick_frames = 200'000;

template <MachineOf<Enemy> Machine>
std::uint32_t play_frames() {
    Enemy enemy{1};
    Machine machine{enemy};
    for (std::size_t frame = 0; frame < tick_frames; ++frame) {
        machine.update(enemy, frame_seconds);
        // The rest of a frame lies between two updates, so nothing stays in registers.
        benchmark::DoNotOptimize(&machine);
        benchmark::DoNotOptimize(&enemy);
    }
    return enemy.checksum();
}

template <MachineOf<Enemy> Machine, MachineOf<Enemy> Baseline = Plain<EnemySwitch>>
void tick(benchmark::State& state) {
    std::uint32_t checksum = 0;
    while (state.KeepRunning()) checksum = play_frames<Machine>();
    finish(state, checksum == play_frames<Baseline>(), tick_frames);
}

template <World W>
struct WarmWorld {
    explicit WarmWorld(std::size_t count) : world{count} {
        for (int frame = 0; frame < decltype(world.agents)::value_type::warm_up_frames; ++frame) world.frame();
        checksum = checksum_of(world.agents);
    }

    /// Warming up takes far longer than measuring, so each world is made once.
    static WarmWorld& of(std::size_t count) {
        static std::map<std::size_t, WarmWorld> worlds;
        return worlds.try_emplace(count, count).first->second;
    }

    W world;
    std::uint32_t checksum = 0;
};

template <World W, World Baseline = OneByOne<Plain<EnemySwitch>>>
void crowd(benchmark::State& state) {
    const auto count = static_cast<std::size_t>(state.range(0));
    WarmWorld<W>& warm = WarmWorld<W>::of(count);
    while (state.KeepRunning()) {
        warm.world.frame();
        benchmark::ClobberMemory();
    }
    finish(state, warm.checksum == WarmWorld<Baseline>::of(count).checksum, count);
}

inline void every_crowd_size(benchmark::internal::Benchmark* row) { row->Arg(1'000)->Arg(100'000)->Arg(1'000'000); }

}  // namespace workload
