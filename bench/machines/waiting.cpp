// Agents that only wait, of whom one in a thousand wakes on each frame: by its timer, or by an event.
#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "machines/charts.hpp"
#include "machines/crowd_world.hpp"

namespace workload {
namespace {

enum class Call : std::uint8_t { poke, nap };

constexpr std::size_t period = 1000;
static_assert(period < Enemy::warm_up_frames);
constexpr float nap_seconds = period * frame_seconds;

stance::Chart<Enemy> waiting_chart() {
    stance::Builder<Enemy> b;
    auto listening = b.state("Listening");
    auto napping = b.state("Napping");
    listening.to(listening).on(Call::poke).then<&Enemy::score>();
    listening.to(napping).on(Call::nap);
    napping.to(napping).after(nap_seconds).then<&Enemy::wake>();
    return b.build();
}

struct WaitingSwitch {
    STANCE_INLINE void send(Enemy& e, Call call) {
        if (napping) return;
        if (call == Call::poke) e.score();
        if (call == Call::nap) napping = true;
    }

    STANCE_INLINE void update(Enemy& e, float dt) {
        if (napping && (slept += dt) >= nap_seconds) {
            e.wake();
            slept = 0;
        }
    }

    float slept = 0;
    bool napping = false;
};

using Switches = OneByOne<Plain<WaitingSwitch>>;
using Crowded = InCrowd<waiting_chart>;

/// Each frame deals with the next thousandth of the agents, in shuffled order. The first time round, `timed_percent`
/// of them are told to nap, and their timers wake them from then on. The rest are poked each time.
template <class Base, std::size_t timed_percent>
struct Waiting : Base {
    explicit Waiting(std::size_t count) : Base{count}, order(count) {
        std::iota(order.begin(), order.end(), 0U);
        std::uint32_t seed = 1;
        for (std::size_t at = count; at > 1; --at) {
            const std::uint32_t high = next_random(seed) << 16U;
            std::swap(order[at - 1], order[(high | next_random(seed)) % at]);
        }
    }

    void frame() {
        const std::size_t share = order.size() / period;
        const std::size_t timed = share * timed_percent / 100;
        const std::uint32_t* const first = &order[frames % period * share];
        for (std::size_t at = frames < period ? 0 : timed; at < share; ++at) {
            this->send(first[at], at < timed ? Call::nap : Call::poke);
        }
        Base::frame();
        ++frames;
    }

    std::vector<std::uint32_t> order;
    std::size_t frames = 0;
};

using MixedSwitches = Waiting<Switches, 50>;
using MixedCrowd = Waiting<Crowded, 50>;
using TimedSwitches = Waiting<Switches, 100>;
using TimedCrowd = Waiting<Crowded, 100>;

BENCHMARK_TEMPLATE(crowd, MixedSwitches, MixedSwitches)->Name("waiting/switch")->Arg(1'000'000);
BENCHMARK_TEMPLATE(crowd, MixedCrowd, MixedSwitches)->Name("waiting/crowd_lambdas")->Arg(1'000'000);
BENCHMARK_TEMPLATE(crowd, TimedSwitches, TimedSwitches)->Name("waiting_timers/switch")->Arg(1'000'000);
BENCHMARK_TEMPLATE(crowd, TimedCrowd, TimedSwitches)->Name("waiting_timers/crowd_lambdas")->Arg(1'000'000);

}  // namespace
}  // namespace workload
