// A crowd on oneTBB's threads, beside the serial update.
#include <cstddef>

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "machines/charts.hpp"
#include "machines/crowd_world.hpp"

namespace workload {
namespace {

struct OnTwoThreads : InCrowd<enemy_chart> {
    using InCrowd::InCrowd;

    void frame() {
        machines.update(agents, frame_seconds, [this](std::size_t count, auto job) {
            arena.execute([&] { tbb::parallel_for(std::size_t{0}, count, job, same_cores); });
        });
    }

    tbb::task_arena arena{2};
    tbb::affinity_partitioner same_cores;
};

BENCHMARK(crowd<InCrowd<enemy_chart>>)->Name("threads/serial")->Arg(100'000)->Arg(1'000'000)->UseRealTime();
BENCHMARK(crowd<OnTwoThreads>)->Name("threads/two_threads")->Arg(100'000)->Arg(1'000'000)->UseRealTime();

}  // namespace
}  // namespace workload
