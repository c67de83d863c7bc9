// "border": lookouts that alarm each other by id, and give their own machines orders. Their `every` and `at` have
// computed delays. About 2% have a timer due in each frame.
#include <cstddef>
#include <cstdint>
#include <vector>

#include "games/game.hpp"

namespace workload {
namespace {

struct Shout {};
struct Muster {};

constexpr int sally_frames = 64;
constexpr int rest_frames = 32;

struct Lookout {
    static constexpr int warm_up_frames = 500;

    std::uint32_t seed = 0;
    std::uint32_t watched = 0;
    std::uint32_t walked = 0;
    std::uint32_t shots = 0;
    stance::AgentId partner;

    explicit Lookout(std::uint32_t id) : seed(seed_of(id)) {}

    int frames_to_look() { return roll(seed, 30, 90); }
    int frames_to_shoot() { return roll(seed, 10, 50); }
    bool sees_raider() { return roll(seed, 0, 4) == 0; }
    void watch() { ++watched; }
    void walk() { ++walked; }
    void shoot() { ++shots; }

    [[nodiscard]] std::uint32_t checksum() const { return mix(seed, watched, walked, shots); }
};

std::size_t partner_of(std::size_t lookout, std::size_t count) { return (lookout * 7 + 1) % count; }
double in_seconds(int frames) { return frames * double{frame_seconds}; }

stance::Chart<Lookout> lookout_chart() {
    stance::Builder<Lookout> b;
    b.stay_on_entry();
    auto watch = b.state("Watch").on_stay<&Lookout::watch>();
    auto sally = b.state("Sally").on_stay<&Lookout::walk>();
    auto rest = b.state("Rest");
    watch.every([](Lookout& l) { return in_seconds(l.frames_to_look()); },
                [](Lookout& l, stance::Control& control) {
                    if (l.sees_raider()) control.send(l.partner, Shout{});
                });
    watch.react().on<Shout>().then([](stance::Control& control) { control.raise(Muster{}); });
    watch.to(sally).on<Muster>();
    sally.at([](Lookout& l) { return in_seconds(l.frames_to_shoot()); }, [](Lookout& l) { l.shoot(); });
    sally.to(rest).after(in_seconds(sally_frames)).carry_over(false);
    const stance::TransitionId relieve = rest.to(watch).manual();
    rest.at(in_seconds(rest_frames), [relieve](stance::Control& control) { control.trigger(relieve); });
    return b.build();
}

struct BorderCrowd : Together<lookout_chart, Lookout> {
    explicit BorderCrowd(std::size_t count) {
        for (std::uint32_t number = 0; number < count; ++number) add(number);
        for (std::size_t at = 0; at < count; ++at) agents[at].partner = crowd.id(partner_of(at, count));
    }

    void frame() { update(frame_seconds); }
};

/// Shouts are delivered when everyone has had the frame, as a crowd's are.
struct BorderSwitches {
    enum class State : std::uint8_t { watch, sally, rest };
    struct Machine {
        State state;
        int left;
        int shot_at;  ///< when `left` has come down to this
    };

    explicit BorderSwitches(std::size_t count) {
        for (std::uint32_t number = 0; number < count; ++number)
            machines.push_back({State::watch, agents.emplace_back(number).frames_to_look(), 0});
    }

    void frame() {
        for (std::size_t at = 0; at < agents.size(); ++at) update(machines[at], agents[at], at);
        for (const std::size_t at : alarmed) {
            if (machines[at].state == State::watch)
                machines[at] = {State::sally, sally_frames, sally_frames - agents[at].frames_to_shoot()};
        }
        alarmed.clear();
    }

    STANCE_INLINE void update(Machine& m, Lookout& l, std::size_t at) {
        --m.left;
        switch (m.state) {
        case State::watch:
            if (m.left == 0) {
                if (l.sees_raider()) alarmed.push_back(partner_of(at, agents.size()));
                m.left = l.frames_to_look();
            }
            l.watch();
            break;
        case State::sally:
            if (m.left == m.shot_at) l.shoot();
            if (m.left == 0) {
                m = {State::rest, rest_frames, 0};
            } else {
                l.walk();
            }
            break;
        case State::rest:
            if (m.left != 0) break;
            m = {State::watch, l.frames_to_look(), 0};
            l.watch();
            break;
        }
    }

    std::vector<Lookout> agents;
    std::vector<Machine> machines;
    std::vector<std::size_t> alarmed;
};

BENCHMARK(crowd<BorderSwitches, BorderSwitches>)->Name("border/switch")->Arg(20'000);
BENCHMARK(crowd<BorderCrowd, BorderSwitches>)->Name("border/crowd")->Arg(20'000);

}  // namespace
}  // namespace workload
