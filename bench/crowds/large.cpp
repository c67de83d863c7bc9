// "crowd_large": soldiers of 200 bytes, nested three deep, with guards and stays on the parents, timers, distances in
// floats, and a rare event that reaches them in any state.
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "machines/crowd_world.hpp"

namespace workload {
namespace {

struct Vec {
    float x = 0, y = 0, z = 0;

    friend Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend Vec operator*(Vec a, float scale) { return {a.x * scale, a.y * scale, a.z * scale}; }
    [[nodiscard]] float squared() const { return x * x + y * y + z * z; }
    [[nodiscard]] std::uint32_t checksum() const { return mix(x, y, z); }
};

struct Blast {
    float damage = 0;
};

constexpr float look_seconds = 0.5F;
constexpr float take_aim_seconds = 0.25F;
constexpr float refill_seconds = 0.75F;
constexpr float stun_seconds = 0.5F;

/// The fields lie by subject, as in a game, so a frame touches most of the cache lines.
struct Soldier {
    static constexpr int warm_up_frames = 500;

    Vec position, velocity, facing;
    std::array<float, 12> pose{};  // the renderer's
    std::array<Vec, 4> route;
    std::uint32_t waypoint = 0;
    Vec target;
    float target_health = 0;
    float health = 100;
    float stamina = 100;
    float anger = 0;
    int ammo = 20;
    int animation = 0;
    std::uint32_t weapon_draws = 0;
    std::uint32_t kills = 0;
    std::array<std::uint32_t, 4> inventory{};
    std::uint32_t seed = 0;

    explicit Soldier(std::uint32_t id) : seed(seed_of(id)) {
        for (Vec& point : route) point = somewhere();
        position = somewhere();
        find_target();
    }

    Vec somewhere() {
        const auto coordinate = [this] { return static_cast<float>(roll(seed, -1000, 2000)) * 0.01F; };
        return {coordinate(), 0, coordinate()};
    }
    void find_target() {
        target = somewhere();
        target_health = static_cast<float>(roll(seed, 10, 40));
    }
    void move(Vec way, float speed, float dt) {
        velocity = way * (speed / std::sqrt(way.squared() + 0.0001F));
        position = position + velocity * dt;
    }
    void play(int clip) { animation = animation % 1000 * 8 + clip; }

    void breathe(float dt) { stamina += (100 - stamina) * dt; }
    void calm_down() { anger = 0; }
    void start_walking() { play(1); }
    void walk(float dt) { move(route[waypoint] - position, 10, dt); }
    void halt() {
        velocity = {};
        play(2);
    }
    void next_waypoint() {
        waypoint = (waypoint + 1) % 4;
        find_target();
    }
    void draw_weapon() { ++weapon_draws; }
    void holster() { play(3); }
    void track(float dt) {
        facing = target - position;
        anger += dt;
    }
    void run(float dt) {
        move(target - position, 12, dt);
        stamina -= 20 * dt;
    }
    void fire(float dt) {
        --ammo;
        target_health -= 1;
        health -= 60 * dt;
    }
    void refill() { ammo = 20; }
    void score() {
        ++kills;
        find_target();
    }
    void retreat(float dt) { move(position - target, 14, dt); }
    void bandage(float dt) { health += 120 * dt; }
    void reel(const Blast& blast) { health -= blast.damage; }

    [[nodiscard]] bool arrived() const { return (route[waypoint] - position).squared() < 0.25F; }
    [[nodiscard]] bool sees_target() const { return (target - position).squared() < 81; }
    [[nodiscard]] bool in_range() const { return (target - position).squared() < 9; }
    [[nodiscard]] bool safe() const { return (target - position).squared() > 100; }
    [[nodiscard]] bool empty() const { return ammo <= 0; }
    [[nodiscard]] bool won() const { return target_health <= 0; }
    [[nodiscard]] bool hurt() const { return health < 40; }
    [[nodiscard]] bool healed() const { return health >= 100; }

    [[nodiscard]] std::uint32_t checksum() const {
        return mix(position.checksum(), velocity.checksum(), facing.checksum(), waypoint, target_health, health,
                   stamina, anger, ammo, animation, weapon_draws, kills, seed);
    }
};
static_assert(sizeof(Soldier) == 200);

stance::Chart<Soldier> soldier_chart() {
    stance::Builder<Soldier> b;
    auto awake = b.state("Awake").on_stay<&Soldier::breathe>();
    auto calm = awake.state("Calm").on_enter<&Soldier::calm_down>();
    auto patrol = calm.state("Patrol").on_enter<&Soldier::start_walking>().on_stay<&Soldier::walk>();
    auto look = calm.state("Look").on_enter<&Soldier::halt>();
    auto combat = awake.state("Combat").on_stay<&Soldier::track>();
    combat.on_enter<&Soldier::draw_weapon>().on_exit<&Soldier::holster>();
    auto chase = combat.state("Chase").on_stay<&Soldier::run>();
    auto aim = combat.state("Aim").on_enter<&Soldier::halt>();
    auto fire = combat.state("Fire").on_stay<&Soldier::fire>();
    auto reload = combat.state("Reload").on_exit<&Soldier::refill>();
    auto escape = awake.state("Escape");
    auto retreat = escape.state("Retreat").on_stay<&Soldier::retreat>();
    auto bandage = escape.state("Bandage").on_enter<&Soldier::halt>().on_stay<&Soldier::bandage>();
    auto stunned = b.state("Stunned");

    patrol.to(look).when<&Soldier::arrived>();
    look.to(patrol).after(look_seconds).then<&Soldier::next_waypoint>();
    calm.to(combat).when<&Soldier::sees_target>();
    chase.to(aim).when<&Soldier::in_range>();
    aim.to(fire).after(take_aim_seconds);
    fire.to(reload).when<&Soldier::empty>();
    reload.to(aim).after(refill_seconds);
    combat.to(calm).when<&Soldier::won>().then<&Soldier::score>();
    combat.to(escape).when<&Soldier::hurt>();
    retreat.to(bandage).when<&Soldier::safe>();
    escape.to(calm).when<&Soldier::healed>().then<&Soldier::find_target>();
    b.any().to(stunned).on<Blast>().then<&Soldier::reel>();
    stunned.to(awake).after(stun_seconds);
    return b.build();
}

/// One flat switch on the leaf, with what the parents do written into each case.
struct SoldierSwitch {
    enum class State : std::uint8_t { patrol, look, chase, aim, fire, reload, retreat, bandage, stunned };

    explicit SoldierSwitch(Soldier& s) { enter_calm(s); }

    STANCE_INLINE void send(Soldier& s, const Blast& blast) {
        if (state == State::stunned) return;
        if (state >= State::chase && state <= State::reload) exit_combat(s);
        s.reel(blast);
        wait(State::stunned, stun_seconds);
    }

    STANCE_INLINE void update(Soldier& s, float dt) {
        switch (state) {
        case State::patrol:
            if (s.arrived()) {
                wait(State::look, look_seconds);
                s.halt();
            } else if (!leave_calm(s)) {
                s.walk(dt);
            }
            break;
        case State::look:
            if (due(dt)) {
                s.next_waypoint();
                state = State::patrol;
                s.start_walking();
            } else {
                leave_calm(s);
            }
            break;
        case State::chase:
            if (s.in_range()) {
                enter_aim(s);
                s.track(dt);
            } else if (!leave_combat(s)) {
                s.breathe(dt);  // before the run, which spends what this gains
                s.track(dt);
                s.run(dt);
                return;
            }
            break;
        case State::aim:
            if (due(dt)) {
                state = State::fire;
            } else if (leave_combat(s)) {
                break;
            }
            s.track(dt);
            break;
        case State::fire:
            if (s.empty()) {
                wait(State::reload, refill_seconds);
                s.track(dt);
            } else if (!leave_combat(s)) {
                s.track(dt);
                s.fire(dt);
            }
            break;
        case State::reload:
            if (due(dt)) {
                s.refill();
                enter_aim(s);
            } else if (leave_combat(s)) {
                break;
            }
            s.track(dt);
            break;
        case State::retreat:
            if (s.safe()) {
                state = State::bandage;
                s.halt();
            } else if (!leave_escape(s)) {
                s.retreat(dt);
            }
            break;
        case State::bandage:
            if (!leave_escape(s)) s.bandage(dt);
            break;
        case State::stunned:
            if (due(dt)) enter_calm(s);
            return;
        }
        s.breathe(dt);
    }

    STANCE_INLINE void wait(State next, float seconds) {
        state = next;
        remaining = seconds;
    }
    STANCE_INLINE bool due(float dt) { return (remaining -= dt) <= 0; }

    STANCE_INLINE void enter_calm(Soldier& s) {
        state = State::patrol;
        s.calm_down();
        s.start_walking();
    }
    STANCE_INLINE void enter_aim(Soldier& s) {
        wait(State::aim, take_aim_seconds);
        s.halt();
    }
    STANCE_INLINE void exit_combat(Soldier& s) const {
        if (state == State::reload) s.refill();
        s.holster();
    }

    STANCE_INLINE bool leave_calm(Soldier& s) {
        if (!s.sees_target()) return false;
        state = State::chase;
        s.draw_weapon();
        return true;
    }
    STANCE_INLINE bool leave_combat(Soldier& s) {
        if (s.won()) {
            exit_combat(s);
            s.score();
            enter_calm(s);
            return true;
        }
        if (!s.hurt()) return false;
        exit_combat(s);
        state = State::retreat;
        return true;
    }
    STANCE_INLINE bool leave_escape(Soldier& s) {
        if (!s.healed()) return false;
        s.find_target();
        enter_calm(s);
        return true;
    }

    State state = State::patrol;
    float remaining = 0;
};

/// Before each frame, a blast hits one soldier in a thousand.
template <class Base>
struct Shelled : Base {
    using Base::Base;

    void frame() {
        const std::size_t count = this->agents.size();
        for (std::size_t blast = 0; blast < count / 1000; ++blast) {
            const std::uint32_t high = next_random(seed) << 16U;
            this->send((high | next_random(seed)) % count, Blast{10});
        }
        Base::frame();
    }

    std::uint32_t seed = 1;
};

using SoldierSwitches = Shelled<OneByOne<SoldierSwitch, Soldier>>;
using SoldierCrowd = Shelled<InCrowd<soldier_chart, Soldier>>;

BENCHMARK_TEMPLATE(crowd, SoldierSwitches, SoldierSwitches)->Name("crowd_large/switch")->Apply(every_crowd_size);
BENCHMARK_TEMPLATE(crowd, SoldierCrowd, SoldierSwitches)->Name("crowd_large/crowd_lambdas")->Apply(every_crowd_size);

}  // namespace
}  // namespace workload
