// What it costs to rewind, save and load, beside one frame of the same machine or crowd.
#include <stance/crowd.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

#include <benchmark/benchmark.h>

#include "machines/charts.hpp"
#include "workloads.hpp"

namespace {

using workload::Enemy;

struct One {
    One() {
        subject.start(enemy);
        for (int frame = 0; frame < workload::Enemy::warm_up_frames; ++frame) update();
    }
    void update() { subject.update(enemy, workload::frame_seconds); }

    Enemy enemy{1};
    stance::FSM<Enemy> subject{workload::enemy_chart()};
};

struct Many {
    Many() {
        for (std::uint32_t id = 0; id < 100'000; ++id) subject.add(enemies.emplace_back(id));
        for (int frame = 0; frame < workload::Enemy::warm_up_frames; ++frame) update();
    }
    void update() { subject.update(enemies, workload::frame_seconds); }

    std::vector<Enemy> enemies;
    stance::Crowd<Enemy> subject{workload::enemy_chart()};
};

/// A fresh copy of one warmed-up game.
template <class Game>
Game warmed_up() {
    static const Game game;
    return game;
}

template <class Game>
void frame(benchmark::State& state) {
    Game game = warmed_up<Game>();
    benchmark::DoNotOptimize(&game);
    for ([[maybe_unused]] auto iteration : state) {
        game.update();
        benchmark::ClobberMemory();
    }
}

/// Takes its snapshots in turn from a ring, as rollback netcode does, so that they are not all in the cache.
template <class Game>
void assign(benchmark::State& state) {
    constexpr std::size_t frames_kept = 8;
    Game game = warmed_up<Game>();
    benchmark::DoNotOptimize(&game);
    std::vector<decltype(game.subject)> snapshots;
    for (; snapshots.size() < frames_kept; game.update()) snapshots.push_back(game.subject);
    std::size_t next = 0;
    for ([[maybe_unused]] auto iteration : state) {
        game.subject = snapshots[next++ % frames_kept];
        benchmark::ClobberMemory();
    }
}

template <class Game>
void save(benchmark::State& state) {
    const Game game = warmed_up<Game>();
    for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(game.subject.save());
    state.counters["bytes"] = static_cast<double>(game.subject.save().size());
}

template <class Game>
void checksum(benchmark::State& state) {
    const Game game = warmed_up<Game>();
    for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(game.subject.checksum());
}

template <class Game>
void load(benchmark::State& state) {
    Game game = warmed_up<Game>();
    const std::vector<std::byte> bytes = game.subject.save();
    for ([[maybe_unused]] auto iteration : state) {
        if (!game.subject.load(bytes)) state.SkipWithError("the save was refused");
    }
}

BENCHMARK(frame<One>)->Name("restore_machine/frame");
BENCHMARK(assign<One>)->Name("restore_machine/assign");
BENCHMARK(checksum<One>)->Name("restore_machine/checksum");
BENCHMARK(save<One>)->Name("restore_machine/save");
BENCHMARK(load<One>)->Name("restore_machine/load");
BENCHMARK(frame<Many>)->Name("restore_crowd/frame/100000");
BENCHMARK(assign<Many>)->Name("restore_crowd/assign/100000");
BENCHMARK(checksum<Many>)->Name("restore_crowd/checksum/100000");
BENCHMARK(save<Many>)->Name("restore_crowd/save/100000");
BENCHMARK(load<Many>)->Name("restore_crowd/load/100000");

}  // namespace
