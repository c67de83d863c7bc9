// The benchmark workloads, with the hand-written `switch` that each is measured against.
// Every contender calls the same member functions and must end on the same checksum.
// The switches are forced inline, which Clang would not do by itself.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include <stance/detail/base/config.hpp>

namespace workload {

constexpr std::uint32_t next_random(std::uint32_t& seed) {
    seed = seed * 1664525U + 1013904223U;
    return seed >> 16U;
}

constexpr std::uint32_t seed_of(std::uint32_t id) { return id * 2654435761U; }

/// One of the `spread` numbers from `least` on.
constexpr int roll(std::uint32_t& seed, int least, std::uint32_t spread) {
    return least + static_cast<int>(next_random(seed) % spread);
}

/// A checksum of the bits of 32-bit numbers.
template <class... Numbers>
constexpr std::uint32_t mix(Numbers... numbers) {
    std::uint32_t sum = 0;
    for (const std::uint32_t bits : {std::bit_cast<std::uint32_t>(numbers)...}) sum = sum * 31U + bits;
    return sum;
}

// ---- "events": one character, an unpredictable stream of inputs ----

enum class Input : std::uint8_t { move, stop, sprint, stop_sprinting, crouch, jump, land };

struct Character {
    std::uint32_t speed = 0;
    std::uint32_t checksum = 0;
    std::uint32_t energy = 100;

    void enter(std::uint32_t new_speed) {
        speed = new_speed;
        checksum = checksum * 31U + new_speed;
    }
    void enter_idle() {
        enter(0);
        energy = 100;
    }
    void enter_moving() { enter(4); }
    void enter_sprinting() { enter(8); }
    void exit_sprinting() { energy -= 50; }
    void enter_crouch_idle() { enter(1); }
    void enter_crouch_moving() { enter(2); }
    void enter_jumping() { enter(5); }
    [[nodiscard]] bool has_energy() const { return energy > 0; }
};

inline std::vector<Input> make_inputs(std::size_t count) {
    std::vector<Input> inputs(count);
    std::uint32_t seed = 1;
    for (Input& input : inputs) input = static_cast<Input>(next_random(seed) % 7U);
    return inputs;
}

struct CharacterSwitch {
    enum class State : std::uint8_t { idle, moving, sprinting, crouch_idle, crouch_moving, jumping };
    State state = State::idle;

    STANCE_INLINE void send(Character& c, Input input) {
        switch (state) {
        case State::idle:
            if (input == Input::move) {
                state = State::moving;
                c.enter_moving();
            } else if (input == Input::crouch) {
                state = State::crouch_idle;
                c.enter_crouch_idle();
            } else if (input == Input::jump) {
                state = State::jumping;
                c.enter_jumping();
            }
            break;
        case State::moving:
            if (input == Input::stop) {
                state = State::idle;
                c.enter_idle();
            } else if (input == Input::sprint && c.has_energy()) {
                state = State::sprinting;
                c.enter_sprinting();
            } else if (input == Input::crouch) {
                state = State::crouch_moving;
                c.enter_crouch_moving();
            } else if (input == Input::jump) {
                state = State::jumping;
                c.enter_jumping();
            }
            break;
        case State::sprinting:
            if (input == Input::stop) {
                c.exit_sprinting();
                state = State::idle;
                c.enter_idle();
            } else if (input == Input::stop_sprinting) {
                c.exit_sprinting();
                state = State::moving;
                c.enter_moving();
            } else if (input == Input::jump) {
                c.exit_sprinting();
                state = State::jumping;
                c.enter_jumping();
            }
            break;
        case State::crouch_idle:
            if (input == Input::move) {
                state = State::crouch_moving;
                c.enter_crouch_moving();
            } else if (input == Input::crouch) {
                state = State::idle;
                c.enter_idle();
            } else if (input == Input::jump) {
                state = State::jumping;
                c.enter_jumping();
            }
            break;
        case State::crouch_moving:
            if (input == Input::stop) {
                state = State::crouch_idle;
                c.enter_crouch_idle();
            } else if (input == Input::crouch) {
                state = State::moving;
                c.enter_moving();
            } else if (input == Input::jump) {
                state = State::jumping;
                c.enter_jumping();
            }
            break;
        case State::jumping:
            if (input == Input::land) {
                state = State::idle;
                c.enter_idle();
            }
            break;
        }
    }
};

// ---- "tick" (1 enemy) and "crowd" (100,000 enemies): polled guards and one timer ----

constexpr float frame_seconds = 1.0F / 64;  // exact in binary, so every contender's timer agrees
constexpr float sleep_seconds = 1.0F;

struct Enemy {
    static constexpr int warm_up_frames = 1100;

    std::uint32_t seed = 0;
    int distance = 0;
    int health = 100;
    int stamina = 0;
    int target_health = 0;
    std::uint32_t kills = 0;

    explicit Enemy(std::uint32_t id) : seed(seed_of(id)) {
        distance = roll(seed, 60, 120);
        stamina = roll(seed, 50, 300);
    }

    void search() {
        distance -= 1;
        stamina -= 1;
    }
    void chase() {
        distance -= 2;
        stamina -= 1;
    }
    void engage() { target_health = roll(seed, 20, 60); }
    void attack() {
        target_health -= 1;
        health -= 1;
    }
    void score() {
        kills += 1;
        distance = roll(seed, 60, 120);
    }
    void flee() { distance += 3; }
    void wake() {
        health = 100;
        stamina = roll(seed, 50, 300);
    }

    [[nodiscard]] bool sees_player() const { return distance < 40; }
    [[nodiscard]] bool tired() const { return stamina <= 0; }
    [[nodiscard]] bool in_range() const { return distance <= 2; }
    [[nodiscard]] bool hurt() const { return health < 20; }
    [[nodiscard]] bool won() const { return target_health <= 0; }
    [[nodiscard]] bool safe() const { return distance > 150; }

    [[nodiscard]] std::uint32_t checksum() const {
        return seed + kills * 7U + static_cast<std::uint32_t>(distance * 31 + health * 17 + stamina);
    }
};

// A frame either takes the first transition whose guard holds or runs the state's stay action.
struct EnemySwitch {
    enum class State : std::uint8_t { search, chase, attack, flee, sleep };
    State state = State::search;
    float slept = 0;

    STANCE_INLINE void update(Enemy& e, float dt) {
        switch (state) {
        case State::search:
            if (e.sees_player())
                state = State::chase;
            else if (e.tired()) {
                state = State::sleep;
                slept = 0;
            } else
                e.search();
            break;
        case State::chase:
            if (e.in_range()) {
                state = State::attack;
                e.engage();
            } else
                e.chase();
            break;
        case State::attack:
            if (e.hurt())
                state = State::flee;
            else if (e.won()) {
                e.score();
                state = State::search;
            } else
                e.attack();
            break;
        case State::flee:
            if (e.safe()) {
                state = State::sleep;
                slept = 0;
            } else
                e.flee();
            break;
        case State::sleep:
            slept += dt;
            if (slept >= sleep_seconds) {
                e.wake();
                state = State::search;
            }
            break;
        }
    }
};

}  // namespace workload
