#include <atomic>
#include <cstdint>
#include <stdexcept>
#include <thread>

#include "herd.hpp"
#include "support/errors.hpp"

using support::error_of;
using support::mentions;

namespace {

/// Hands out the jobs last first, to four threads.
const auto on_threads = [](std::size_t count, auto job) {
    std::atomic<std::size_t> taken{0};
    std::vector<std::thread> threads(4);
    for (std::thread& thread : threads) {
        thread = std::thread{[&] {
            for (std::size_t at = taken++; at < count; at = taken++) job(count - 1 - at);
        }};
    }
    for (std::thread& thread : threads) thread.join();
};

constexpr std::size_t crowd_size = 6000;

struct Gift {
    int amount;
};

/// What an agent ends up with depends on the order in which its mail arrives.
void add_gossip(Herd& herd, bool with_regions) {
    auto top = with_regions ? herd.builder.parallel("Top") : herd.builder.state("Top");
    auto mind = top.state("Mind");
    if (with_regions) top.state("Clock").every(0.5, [](Sheep& sheep) { sheep.count += 3; });
    auto talk = mind.state("Talk").on_stay([](Sheep& sheep, Control& control) {
        if (++sheep.count % 3 == 0) control.send(sheep.id * 31 % 500, Gift{static_cast<int>(sheep.id)});
    });
    auto rest = mind.state("Rest").on_enter([&herd](Sheep& sheep) {
        herd.crowd.send(herd.sheep, sheep.id * 7 % 500, Gift{sheep.count});
        herd.crowd.send(herd.sheep, sheep.id, Gift{1});
    });
    talk.to(rest).when([](const Sheep& sheep) { return (sheep.id + static_cast<std::size_t>(sheep.count)) % 5 == 0; });
    rest.to(talk).after(0.5);
    top.react().on<Gift>().then([](Sheep& sheep, const Gift& gift, Control& control) {
        sheep.count = (sheep.count * 31 + gift.amount) % 10'007;
        if (gift.amount % 50 == 0) control.send(crowd_size - 1 - sheep.id, Gift{1});
    });
    herd.gather(crowd_size);
}

std::vector<int> counts_of(const Herd& herd) {
    std::vector<int> counts;
    counts.reserve(herd.sheep.size());
    for (const Sheep& sheep : herd.sheep) counts.push_back(sheep.count);
    return counts;
}

}  // namespace

TEST_CASE("a threaded update gives the results of a serial one, mail included") {
    for (const bool with_regions : {false, true}) {
        Herd serial;
        Herd threaded;
        add_gossip(serial, with_regions);
        add_gossip(threaded, with_regions);
        for (int frame = 0; frame < 12; ++frame) {
            serial.update();
            threaded.crowd.update(threaded.sheep, 0.25, on_threads);
            REQUIRE(counts_of(serial) == counts_of(threaded));
        }
    }
}

TEST_CASE("an exception on a worker thread is rethrown by update") {
    Herd herd;
    auto idle = herd.builder.state("Idle").on_stay([](Sheep& sheep) {
        if (sheep.ready) throw std::runtime_error{"baa"};
    });
    herd.gather(many);
    herd.sheep[2000].ready = true;
    CHECK(error_of([&] { herd.crowd.update(herd.sheep, 1, on_threads); }) == "baa");
    herd.sheep[2000].ready = false;
    herd.crowd.update(herd.sheep, 1, on_threads);
    CHECK(herd.crowd.time_in(2000, idle) == 2);
}

TEST_CASE("a parallel-for that skips or repeats a job, or calls the crowd, is misuse") {
    Herd herd;
    herd.builder.state("Idle").on_stay([](Sheep& sheep) { ++sheep.count; });
    herd.gather(10);
    const auto error_from = [&](auto parallel_for) {
        return error_of([&] { herd.crowd.update(herd.sheep, 1, parallel_for); });
    };
    CHECK(mentions(error_from([](std::size_t, auto) {}), "exactly once"));
    CHECK(mentions(error_from([](std::size_t, auto job) { job(0), job(0); }), "exactly once"));
    CHECK(herd.sheep[0].count == 1);
    CHECK(mentions(error_from([&](std::size_t, auto) { herd.crowd.send(herd.sheep, 0, Call::poke); }), "not from one"));
}
