// "platformer": players whose states choose their successors in code, with no declared transition. Each frame has a
// physics step, which is an event, and then an update, whose stay returns the next state.
#include <array>
#include <cstdint>

#include "games/game.hpp"

namespace workload {
namespace {

enum class Move : std::uint8_t { run, jump, dash, climb };

struct Physics {
    int gravity = 0;
};

struct Player {
    static constexpr int warm_up_frames = 300;

    std::uint32_t seed = 0;
    std::uint32_t x = 0;
    int height = 0;
    int rise = 0;
    int speed = 0;
    int frames = 0;
    int stamina = 0;

    explicit Player(std::uint32_t id) : seed(seed_of(id)) {}

    void start_run() { speed = 3, frames = roll(seed, 20, 90); }
    void start_jump() { rise = roll(seed, 12, 24); }
    void start_dash() { speed = 9, frames = 12; }
    void start_climb() { stamina = roll(seed, 30, 60); }
    void end_dash() { speed = 3; }

    void slide() { x += static_cast<std::uint32_t>(speed); }
    void fall(const Physics& step) {
        slide();
        rise -= step.gravity;
        height += rise;
    }

    Move run() {
        if (--frames > 0) return Move::run;
        return roll(seed, 0, 3) == 0 ? Move::dash : Move::jump;
    }
    Move jump() {
        if (height < 0) return height = 0, Move::run;
        return rise == 0 && roll(seed, 0, 4) == 0 ? Move::climb : Move::jump;
    }
    Move dash() { return --frames > 0 ? Move::dash : Move::run; }
    Move climb() { return ++height, --stamina > 0 ? Move::climb : Move::jump; }

    [[nodiscard]] std::uint32_t checksum() const { return mix(seed, x, height, rise, speed, frames, stamina); }
};

stance::Chart<Player> player_chart() {
    stance::Builder<Player> b;
    auto run = b.state("Run").on_enter<&Player::start_run>().on_event<Physics, &Player::slide>();
    auto jump = b.state("Jump").on_enter<&Player::start_jump>().on_event<Physics, &Player::fall>();
    auto dash = b.state("Dash").on_enter<&Player::start_dash>().on_event<Physics, &Player::slide>();
    auto climb = b.state("Climb").on_enter<&Player::start_climb>();
    dash.on_exit<&Player::end_dash>();

    const std::array<stance::StateId, 4> ids{run, jump, dash, climb};
    const auto id_of = [ids](Move move) { return ids[static_cast<std::size_t>(move)]; };
    run.on_stay([=](Player& p) { return id_of(p.run()); }).may_go_to({jump, dash});
    jump.on_stay([=](Player& p) { return id_of(p.jump()); }).may_go_to({run, climb});
    dash.on_stay([=](Player& p) { return id_of(p.dash()); }).may_go_to(run);
    climb.on_stay([=](Player& p) { return id_of(p.climb()); }).may_go_to(jump);
    return b.build();
}

struct PlayerSwitch {
    explicit PlayerSwitch(Player& p) { p.start_run(); }

    STANCE_INLINE void update(Player& p, float /*dt*/) {
        switch (state) {
        case Move::run: return change(p, p.run());
        case Move::jump: return change(p, p.jump());
        case Move::dash: return change(p, p.dash());
        case Move::climb: return change(p, p.climb());
        }
    }

    STANCE_INLINE void send(Player& p, const Physics& step) const {
        switch (state) {
        case Move::run:
        case Move::dash: return p.slide();
        case Move::jump: return p.fall(step);
        case Move::climb: return;
        }
    }

    STANCE_INLINE void change(Player& p, Move next) {
        if (next == state) return;
        if (state == Move::dash) p.end_dash();
        switch (state = next) {
        case Move::run: return p.start_run();
        case Move::jump: return p.start_jump();
        case Move::dash: return p.start_dash();
        case Move::climb: return p.start_climb();
        }
    }

    Move state = Move::run;
};

struct Level {
    template <class AnyGame>
    static void frame(AnyGame& game) {
        if constexpr (requires { game.crowd; }) {
            game.crowd.broadcast(game.agents, Physics{1});
        } else {
            for (std::size_t player = 0; player < game.agents.size(); ++player) game.send(player, Physics{1});
        }
        game.update(1.0F / 60);
    }
};

[[maybe_unused]] const bool has_platformer = register_game<Level, PlayerSwitch, player_chart, Player>("platformer");

}  // namespace
}  // namespace workload
