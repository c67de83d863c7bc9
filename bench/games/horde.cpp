// "horde": zombies that spawn and die on every frame, with random delays and a final state. 5% of them are sent damage,
// with a payload, in each frame.
#include <cstdint>

#include "games/game.hpp"

namespace workload {
namespace {

struct Damage {
    int amount;
};

constexpr float bite_seconds = 0.5F;
constexpr float dying_seconds = 0.25F;

struct Zombie {
    static constexpr int warm_up_frames = 600;

    std::uint32_t seed = 0;
    int health = 0;
    float distance = 0;
    float x = 0;
    std::uint32_t bites = 0;
    std::uint32_t groans = 0;

    explicit Zombie(std::uint32_t id) : seed(seed_of(id)), health(roll(seed, 60, 120)) {}

    float pause() { return static_cast<float>(roll(seed, 16, 64)) * frame_seconds; }
    void lose_track() { distance = static_cast<float>(roll(seed, 4, 6)); }
    void shamble(float dt) {
        x += dt;
        distance -= 2 * dt;
    }
    void run(float dt) {
        x += 3 * dt;
        distance -= 5 * dt;
    }
    void bite() { ++bites; }
    void groan() { ++groans; }
    void hurt(const Damage& damage) { health -= damage.amount; }

    [[nodiscard]] bool smells_prey() const { return distance < 4; }
    [[nodiscard]] bool in_reach() const { return distance < 1; }
    [[nodiscard]] bool killed_by(const Damage& damage) const { return damage.amount >= health; }

    [[nodiscard]] std::uint32_t checksum() const { return mix(seed, health, distance, x, bites, groans); }
};

stance::Chart<Zombie> zombie_chart() {
    stance::Builder<Zombie> b;
    auto alive = b.state("Alive");
    auto rising = alive.state("Rising").on_enter<&Zombie::lose_track>();
    auto wander = alive.state("Wander").on_stay<&Zombie::shamble>();
    auto rest = alive.state("Rest").on_enter<&Zombie::groan>();
    auto chase = alive.state("Chase").on_stay<&Zombie::run>();
    auto bite = alive.state("Bite").on_enter<&Zombie::bite>().on_exit<&Zombie::lose_track>();
    auto dying = b.state("Dying").on_enter<&Zombie::groan>();

    rising.to(wander).after<&Zombie::pause>();
    wander.to(chase).when<&Zombie::smells_prey>();
    wander.to(rest).after<&Zombie::pause>();
    rest.to(wander).after<&Zombie::pause>();
    chase.to(bite).when<&Zombie::in_reach>();
    bite.to(wander).after(bite_seconds);
    alive.to(dying).on<Damage>().when<&Zombie::killed_by>();
    alive.react().on<Damage>().then<&Zombie::hurt>();
    dying.to(b.final_state("Dead")).after(dying_seconds);
    return b.build();
}

struct ZombieSwitch {
    enum class State : std::uint8_t { waiting, wander, chase, bite, dying, dead };

    explicit ZombieSwitch(Zombie& z) {
        z.lose_track();
        left = z.pause();
    }

    STANCE_INLINE void update(Zombie& z, float dt) {
        left -= dt;
        switch (state) {
        case State::waiting:
        case State::bite:
            if (left > 0) break;
            if (state == State::bite) z.lose_track();
            enter(State::wander, z.pause());
            break;
        case State::wander:
            if (z.smells_prey()) {
                state = State::chase;
            } else if (left <= 0) {
                z.groan();
                enter(State::waiting, z.pause());
            } else {
                z.shamble(dt);
            }
            break;
        case State::chase:
            if (z.in_reach()) {
                z.bite();
                enter(State::bite, bite_seconds);
            } else {
                z.run(dt);
            }
            break;
        case State::dying:
            if (left <= 0) state = State::dead;
            break;
        case State::dead: break;
        }
    }

    STANCE_INLINE void send(Zombie& z, const Damage& damage) {
        if (state >= State::dying) return;
        if (!z.killed_by(damage)) return z.hurt(damage);
        if (state == State::bite) z.lose_track();
        z.groan();
        enter(State::dying, dying_seconds);
    }

    [[nodiscard]] bool finished() const { return state == State::dead; }

    STANCE_INLINE void enter(State next, float seconds) {
        state = next;
        left = seconds;
    }

    State state = State::waiting;
    float left = 0;
};

struct Siege {
    template <class AnyGame>
    static void frame(AnyGame& game) {
        for (std::size_t left = game.agents.size() / 20; left != 0; --left) {
            const std::size_t zombie = game.anyone();
            game.send(zombie, Damage{roll(game.seed, 1, 20)});
        }
        game.update(frame_seconds);
        game.erase_finished();
        game.fill();
    }
};

[[maybe_unused]] const bool has_horde = register_game<Siege, ZombieSwitch, zombie_chart, Zombie>("horde");

}  // namespace
}  // namespace workload
