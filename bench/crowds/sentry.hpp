// "crowd_parallel": a sentry whose weapon, legs and senses are three regions, each with guards, stays and a timer.
#pragma once

#include <cstdint>

#include "machines/harness.hpp"

namespace workload {

/// The weapon's guards read the legs' speed, and the guards of both read the senses' alarm. Each reader comes before
/// the region that it reads, so three switches in a row see what a statechart's guards do: last frame's values.
struct Sentry {
    static constexpr int warm_up_frames = 400;
    static constexpr float cool_seconds = 0.5F;
    static constexpr float rest_seconds = 0.375F;
    static constexpr float search_seconds = 0.75F;

    std::uint32_t weapon_seed = 0;
    int heat = 0;
    int charge = 0;
    std::uint32_t shots = 0;

    std::uint32_t legs_seed = 0;
    float speed = 0;
    float way_left = 0;
    int breath = 0;

    std::uint32_t senses_seed = 0;
    int noise = 0;
    int alarm = 0;
    std::uint32_t sweeps = 0;

    explicit Sentry(std::uint32_t id)
        : weapon_seed(seed_of(3 * id)), legs_seed(seed_of(3 * id + 1)), senses_seed(seed_of(3 * id + 2)) {}

    void recharge() { charge += charge < 100 ? 1 : 0; }
    void open_fire() { heat = roll(weapon_seed, 0, 30); }
    void shoot() {
        heat += 1;
        shots += 1;
    }
    void cease_fire() { charge = 0; }
    [[nodiscard]] bool has_shot() const { return alarm > 0 && speed < 4 && charge > 10; }
    [[nodiscard]] bool overheated() const { return heat > 40; }
    [[nodiscard]] bool too_fast() const { return speed >= 4; }

    void set_out() {
        speed = 2;
        way_left = static_cast<float>(roll(legs_seed, 10, 200)) * 0.01F;
    }
    void walk(float dt) { way_left -= speed * dt; }
    void break_into_run() {
        speed = 6;
        breath = roll(legs_seed, 10, 40);
    }
    void run() { breath -= 1; }
    void stand() { speed = 0; }
    [[nodiscard]] bool arrived() const { return way_left <= 0; }
    [[nodiscard]] bool startled() const { return alarm > 45; }
    [[nodiscard]] bool winded() const { return breath <= 0; }

    void settle() { noise = roll(senses_seed, 0, 90); }
    void listen() { noise += 1; }
    void spot() { alarm = roll(senses_seed, 15, 60); }
    void watch() { alarm -= 1; }
    void sweep() { sweeps += 1; }
    [[nodiscard]] bool hears() const { return noise >= 100; }
    [[nodiscard]] bool lost_sight() const { return alarm <= 0; }

    [[nodiscard]] std::uint32_t checksum() const {
        return mix(weapon_seed, heat, charge, shots, legs_seed, speed, way_left, breath, senses_seed, noise, alarm,
                   sweeps);
    }
};

struct SentrySwitch {
    enum class Weapon : std::uint8_t { ready, firing, cooling };
    enum class Legs : std::uint8_t { walking, running, resting };
    enum class Senses : std::uint8_t { listening, watching, searching };

    explicit SentrySwitch(Sentry& s) {
        s.set_out();
        s.settle();
    }

    STANCE_INLINE void update(Sentry& s, float dt) {
        update_weapon(s, dt);
        update_legs(s, dt);
        update_senses(s, dt);
    }

    STANCE_INLINE void update_weapon(Sentry& s, float dt) {
        switch (weapon) {
        case Weapon::ready:
            if (s.has_shot()) {
                weapon = Weapon::firing;
                s.open_fire();
            } else {
                s.recharge();
            }
            break;
        case Weapon::firing:
            if (s.overheated()) {
                s.cease_fire();
                weapon = Weapon::cooling;
                cooling = Sentry::cool_seconds;
            } else if (s.too_fast()) {
                s.cease_fire();
                weapon = Weapon::ready;
            } else {
                s.shoot();
            }
            break;
        case Weapon::cooling:
            if ((cooling -= dt) <= 0) weapon = Weapon::ready;
            break;
        }
    }

    STANCE_INLINE void update_legs(Sentry& s, float dt) {
        switch (legs) {
        case Legs::walking:
            if (s.startled()) {
                legs = Legs::running;
                s.break_into_run();
            } else if (s.arrived()) {
                rest(s);
            } else {
                s.walk(dt);
            }
            break;
        case Legs::running:
            if (s.winded()) {
                rest(s);
            } else {
                s.run();
            }
            break;
        case Legs::resting:
            if ((resting -= dt) <= 0) {
                legs = Legs::walking;
                s.set_out();
            }
            break;
        }
    }

    STANCE_INLINE void rest(Sentry& s) {
        legs = Legs::resting;
        resting = Sentry::rest_seconds;
        s.stand();
    }

    STANCE_INLINE void update_senses(Sentry& s, float dt) {
        switch (senses) {
        case Senses::listening:
            if (s.hears()) {
                senses = Senses::watching;
                s.spot();
            } else {
                s.listen();
            }
            break;
        case Senses::watching:
            if (s.lost_sight()) {
                senses = Senses::searching;
                searching = Sentry::search_seconds;
            } else {
                s.watch();
            }
            break;
        case Senses::searching:
            if ((searching -= dt) <= 0) {
                senses = Senses::listening;
                s.settle();
            } else {
                s.sweep();
            }
            break;
        }
    }

    float cooling = 0, resting = 0, searching = 0;  // the seconds left
    Weapon weapon = Weapon::ready;
    Legs legs = Legs::walking;
    Senses senses = Senses::listening;
};

using SentrySwitches = OneByOne<SentrySwitch, Sentry>;

}  // namespace workload
