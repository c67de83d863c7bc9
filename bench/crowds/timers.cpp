// "crowd_timers": snipers who use what a crowd is slowest at: an `every`, guards with an `after` or a `before`, a stay
// that reads its time, a computed delay, and a choice made `immediately()`.
#include <cstdint>

#include "machines/crowd_world.hpp"

namespace workload {
namespace {

constexpr float scan_seconds = 0.25F;
constexpr float flinch_seconds = 0.25F;
constexpr float steady_seconds = 0.5F;
constexpr float duck_seconds = 0.25F;
constexpr float reload_seconds = 1;

struct Sniper {
    static constexpr int warm_up_frames = 500;

    std::uint32_t seed = 0;
    int contact = 0;
    int error = 0;
    int rounds = 3;
    float heading = 0;
    float zoom = 0;
    std::uint32_t shots = 0;
    std::uint32_t ducks = 0;

    explicit Sniper(std::uint32_t id) : seed(seed_of(id)) {}

    void settle() { contact = 0; }
    void scan() { contact = roll(seed, 0, 12); }
    void sweep(float dt) { heading += dt; }
    void shoulder() { error = roll(seed, 10, 50); }
    void aim(float time) {
        zoom = 1 + time;
        error -= 1;
    }
    void shoot() {
        --rounds;
        ++shots;
    }
    void duck() { ++ducks; }
    void reload() { rounds = 3; }
    float recoil_seconds() { return static_cast<float>(roll(seed, 8, 24)) * frame_seconds; }

    [[nodiscard]] bool has_contact() const { return contact >= 8; }
    [[nodiscard]] bool spotted() const { return contact == 11 && error < 30; }
    [[nodiscard]] bool lined_up() const { return error <= 0; }
    [[nodiscard]] bool empty() const { return rounds == 0; }

    [[nodiscard]] std::uint32_t checksum() const {
        return mix(seed, contact, error, rounds, heading, zoom, shots, ducks);
    }
};

stance::Chart<Sniper> sniper_chart() {
    stance::Builder<Sniper> b;
    auto watch = b.state("Watch").on_enter<&Sniper::settle>().on_stay<&Sniper::sweep>();
    watch.every<&Sniper::scan>(scan_seconds);
    auto aim = b.state("Aim").on_enter<&Sniper::shoulder>();
    aim.on_stay([](Sniper& s, stance::Control& control) { s.aim(static_cast<float>(control.time_in_state())); });
    auto shoot = b.state("Shoot").on_enter<&Sniper::shoot>();
    auto recoil = b.state("Recoil");
    auto reload = b.state("Reload").on_exit<&Sniper::reload>();
    auto duck = b.state("Duck").on_enter<&Sniper::duck>();

    watch.to(aim).when<&Sniper::has_contact>();
    aim.to(duck).before(flinch_seconds).when<&Sniper::spotted>();
    aim.to(shoot).after(steady_seconds).when<&Sniper::lined_up>();
    shoot.to(reload).immediately().when<&Sniper::empty>();
    shoot.to(recoil).immediately();
    recoil.to(watch).after([](Sniper& s) { return s.recoil_seconds(); });
    reload.to(watch).after(reload_seconds);
    duck.to(watch).after(duck_seconds);
    return b.build();
}

/// The states that only wait are one case, and the choice after a shot is an `if`.
struct SniperSwitch {
    enum class State : std::uint8_t { watch, aim, wait, reload };

    explicit SniperSwitch(Sniper& s) { watch(s); }

    STANCE_INLINE void update(Sniper& s, float dt) {
        time += dt;
        switch (state) {
        case State::watch:
            if (s.has_contact()) {
                enter(State::aim, 0);
                s.shoulder();
                break;
            }
            if (time >= due) {
                due += scan_seconds;
                s.scan();
            }
            s.sweep(dt);
            break;
        case State::aim:
            if (time < flinch_seconds && s.spotted()) {
                enter(State::wait, duck_seconds);
                s.duck();
            } else if (time >= steady_seconds && s.lined_up()) {
                s.shoot();
                s.empty() ? enter(State::reload, reload_seconds) : enter(State::wait, s.recoil_seconds());
            } else {
                s.aim(time);
            }
            break;
        case State::wait:
        case State::reload:
            if (time < due) break;
            if (state == State::reload) s.reload();
            watch(s);
            break;
        }
    }

    STANCE_INLINE void enter(State next, float seconds) {
        state = next;
        time = 0;
        due = seconds;
    }
    STANCE_INLINE void watch(Sniper& s) {
        enter(State::watch, scan_seconds);
        s.settle();
    }

    State state = State::watch;
    float time = 0;
    float due = 0;
};

using SniperSwitches = OneByOne<SniperSwitch, Sniper>;
using SniperCrowd = InCrowd<sniper_chart, Sniper>;

BENCHMARK_TEMPLATE(crowd, SniperSwitches, SniperSwitches)->Name("crowd_timers/switch")->Apply(every_crowd_size);
BENCHMARK_TEMPLATE(crowd, SniperCrowd, SniperSwitches)->Name("crowd_timers/crowd_lambdas")->Apply(every_crowd_size);

}  // namespace
}  // namespace workload
