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

/// A short run would mostly time the second thread's waking up.
void long_enough(benchmark::internal::Benchmark* row) { row->Arg(100'000)->UseRealTime()->MinTime(0.3); }

BENCHMARK(crowd<InCrowd<enemy_chart>>)->Name("threads/serial")->Apply(long_enough);
BENCHMARK(crowd<OnTwoThreads>)->Name("threads/two_threads")->Apply(long_enough);

}  // namespace
}  // namespace workload
