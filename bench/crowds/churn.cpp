// "crowd_churn": brawlers whose moves last a few frames, so that 30% of them change state in each frame.
#include <cstdint>

#include "machines/crowd_world.hpp"

namespace workload {
namespace {

constexpr float wind_up_seconds = 3 * frame_seconds;
constexpr float recover_seconds = 4 * frame_seconds;

struct Brawler {
    static constexpr int warm_up_frames = 100;

    std::uint32_t seed = 0;
    int gap = 0;
    int nerve = 0;
    int threat = 0;
    int reach = 0;
    int poise = 0;
    std::uint32_t hits = 0;
    std::uint32_t blocks = 0;

    explicit Brawler(std::uint32_t id) : seed(seed_of(id)) {}

    void size_up() {
        nerve = roll(seed, 0, 8);
        threat = roll(seed, 0, 8);
    }
    void circle() {
        nerve += 1;
        threat += 1;
    }
    void lunge() { gap = roll(seed, 1, 8); }
    void close_in() { gap -= 2; }
    void swing() { reach = roll(seed, 1, 4); }
    void follow_through() { reach -= 1; }
    void land_blow() { hits += static_cast<std::uint32_t>(nerve); }
    void raise_guard() { poise = roll(seed, 1, 4); }
    void absorb() { poise -= 1; }
    void lower_guard() { blocks += 1; }

    [[nodiscard]] bool threatened() const { return threat >= 7; }
    [[nodiscard]] bool bold() const { return nerve >= 6; }
    [[nodiscard]] bool close() const { return gap <= 0; }
    [[nodiscard]] bool swung() const { return reach <= 0; }
    [[nodiscard]] bool sees_opening() const { return poise <= 1 && nerve >= 5; }
    [[nodiscard]] bool broken() const { return poise <= 0; }

    [[nodiscard]] std::uint32_t checksum() const { return mix(seed, gap, nerve, threat, reach, poise, hits, blocks); }
};

stance::Chart<Brawler> brawler_chart() {
    stance::Builder<Brawler> b;
    auto circle = b.state("Circle").on_enter([](Brawler& f) { f.size_up(); }).on_stay([](Brawler& f) { f.circle(); });
    auto lunge = b.state("Lunge").on_enter([](Brawler& f) { f.lunge(); }).on_stay([](Brawler& f) { f.close_in(); });
    auto wind_up = b.state("WindUp");
    auto strike = b.state("Strike").on_enter([](Brawler& f) { f.swing(); });
    strike.on_stay([](Brawler& f) { f.follow_through(); });
    auto block = b.state("Block").on_enter([](Brawler& f) { f.raise_guard(); });
    block.on_stay([](Brawler& f) { f.absorb(); }).on_exit([](Brawler& f) { f.lower_guard(); });
    auto recover = b.state("Recover");

    circle.to(block).when([](const Brawler& f) { return f.threatened(); });
    circle.to(lunge).when([](const Brawler& f) { return f.bold(); });
    lunge.to(wind_up).when([](const Brawler& f) { return f.close(); });
    wind_up.to(strike).after(wind_up_seconds);
    strike.to(recover).when([](const Brawler& f) { return f.swung(); }).then([](Brawler& f) { f.land_blow(); });
    block.to(strike).when([](const Brawler& f) { return f.sees_opening(); });
    block.to(circle).when([](const Brawler& f) { return f.broken(); });
    recover.to(circle).after(recover_seconds);
    return b.build();
}

struct BrawlerSwitch {
    enum class State : std::uint8_t { circle, lunge, wind_up, strike, block, recover };

    explicit BrawlerSwitch(Brawler& f) { f.size_up(); }

    STANCE_INLINE void update(Brawler& f, float dt) {
        switch (state) {
        case State::circle:
            if (f.threatened()) {
                state = State::block;
                f.raise_guard();
            } else if (f.bold()) {
                state = State::lunge;
                f.lunge();
            } else {
                f.circle();
            }
            break;
        case State::lunge:
            if (f.close()) {
                state = State::wind_up;
                remaining = wind_up_seconds;
            } else {
                f.close_in();
            }
            break;
        case State::wind_up:
            if ((remaining -= dt) <= 0) {
                state = State::strike;
                f.swing();
            }
            break;
        case State::strike:
            if (f.swung()) {
                f.land_blow();
                state = State::recover;
                remaining = recover_seconds;
            } else {
                f.follow_through();
            }
            break;
        case State::block:
            if (f.sees_opening()) {
                f.lower_guard();
                state = State::strike;
                f.swing();
            } else if (f.broken()) {
                f.lower_guard();
                state = State::circle;
                f.size_up();
            } else {
                f.absorb();
            }
            break;
        case State::recover:
            if ((remaining -= dt) <= 0) {
                state = State::circle;
                f.size_up();
            }
            break;
        }
    }

    State state = State::circle;
    float remaining = 0;
};

using BrawlerSwitches = OneByOne<BrawlerSwitch, Brawler>;
using BrawlerCrowd = InCrowd<brawler_chart, Brawler>;

BENCHMARK_TEMPLATE(crowd, BrawlerSwitches, BrawlerSwitches)->Name("crowd_churn/switch")->Apply(every_crowd_size);
BENCHMARK_TEMPLATE(crowd, BrawlerCrowd, BrawlerSwitches)->Name("crowd_churn/crowd_lambdas")->Apply(every_crowd_size);

}  // namespace
}  // namespace workload
