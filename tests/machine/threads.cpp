#include <chrono>
#include <thread>
#include <vector>

#include <stance/stance.hpp>

#include "support/catch.hpp"

namespace {

using namespace std::chrono_literals;

struct Hit {};

struct Tally : stance::State<long> {
    void enter(long& score, stance::Control&) override { score += ++visits; }
    long visits = 0;
};

stance::Chart<long> make_chart() {
    stance::Builder<long> builder;
    const auto both = builder.parallel("Both");
    const auto legs = both.state("Legs");
    const auto walk = legs.state("Walk", Tally{});
    const auto rest = legs.state("Rest").every(100ms, [](stance::Control& control) { control.raise(Hit{}); });
    const auto stunned = builder.state("Stunned").on_stay([](long& score) { ++score; });
    walk.to(rest).after([](const long& score) { return 0.1 * static_cast<double>(score % 4); });
    rest.to(walk).after(1s);
    both.state("Arms").react().on<Hit>().then([bonus = 3](long& score) { score += bonus; });
    builder.any().to(stunned).on<int>();
    stunned.to(both.deep_history()).after(200ms);
    return builder.build();
}

/// Makes, copies, queries and destroys machines as it goes, since those touch the chart too.
long play(const stance::Chart<long>& chart) {
    long score = 0;
    stance::FSM<long> fsm{chart};
    fsm.start(score);
    for (int frame = 0; frame < 2'000; ++frame) {
        stance::FSM<long> copy = fsm;
        copy.update(score, 50ms);
        if (frame % 37 == 0) copy.send(score, frame);
        if (copy.is_in("Both/Legs/Rest")) score += static_cast<long>(copy.chart().path(copy.current()).size());
        fsm = std::move(copy);
    }
    return score;
}

}  // namespace

TEST_CASE("Many threads run machines of one chart, and the last to finish frees it") {
    const long expected = play(make_chart());
    std::vector<long> scores(8);
    std::vector<std::thread> threads;
    {
        const stance::Chart<long> chart = make_chart();
        for (long& score : scores) threads.emplace_back([chart, &score] { score = play(chart); });
    }
    for (std::thread& thread : threads) thread.join();
    CHECK(expected > 0);
    CHECK(scores == std::vector<long>(8, expected));
}
