// "action": fighters with ten states under a pause for hitstop, hitboxes on set frames, cancel windows and buffered
// presses. 3% of them get an event in each frame.
#include <cstdint>

#include "games/game.hpp"

namespace workload {
namespace {

enum class Press : std::uint8_t { attack, jump, dash, block };
struct Struck {};

constexpr int buffer_frames = 6;
constexpr int dash_frames = 12;
constexpr int block_frames = 30;
constexpr int stun_frames = 20;

/// In frames from the start of a swing.
struct Swing {
    int hitbox_on;
    int hitbox_off;
    int cancel_from;
    int cancel_until;
    int length;
};
constexpr Swing jab{4, 7, 8, 16, 20};
constexpr Swing cross{6, 10, 11, 20, 26};
constexpr Swing uppercut{9, 14, 0, 0, 36};

struct Fighter {
    static constexpr int warm_up_frames = 400;

    std::uint32_t seed = 0;
    int hitstop = 0;
    int patience = 0;
    int hitboxes = 0;
    float x = 0;
    float height = 0;
    float rise = 0;
    std::uint32_t swings = 0;

    explicit Fighter(std::uint32_t id) : seed(seed_of(id)) {}

    void thaw() { hitstop -= hitstop > 0 ? 1 : 0; }
    void make_up_mind() { patience = roll(seed, 20, 100); }
    void wait() { --patience; }
    void walk(float dt) {
        x += 2 * dt;
        --patience;
    }
    void dash(float dt) { x += 9 * dt; }
    void leap() { rise = 5; }
    void fly(float dt) {
        rise -= 16 * dt;
        height += rise * dt;
    }
    void land() { height = 0; }
    void hitbox_on() {
        hitboxes = 1;
        if (++swings % 2 == 0) hitstop = 5;
    }
    void hitbox_off() { hitboxes = 0; }
    void reel() { hitstop = 7; }

    [[nodiscard]] bool in_hitstop() const { return hitstop > 0; }
    [[nodiscard]] bool bored() const { return patience <= 0; }
    [[nodiscard]] bool falling() const { return rise <= 0; }
    [[nodiscard]] bool grounded() const { return height <= 0; }

    [[nodiscard]] std::uint32_t checksum() const {
        return mix(seed, hitstop, patience, hitboxes, x, height, rise, swings);
    }
};

stance::Chart<Fighter> fighter_chart() {
    const auto frames = [](int count) { return count * double{frame_seconds}; };
    stance::Builder<Fighter> b;
    auto alive = b.state("Body").on_stay<&Fighter::thaw>().state("Alive").paused_while<&Fighter::in_hitstop>();
    auto idle = alive.state("Idle").on_enter<&Fighter::make_up_mind>().on_stay<&Fighter::wait>();
    auto walk = alive.state("Walk").on_enter<&Fighter::make_up_mind>().on_stay<&Fighter::walk>();
    auto dash = alive.state("Dash").on_stay<&Fighter::dash>();
    auto rise = alive.state("Rise").on_enter<&Fighter::leap>().on_stay<&Fighter::fly>();
    auto fall = alive.state("Fall").on_stay<&Fighter::fly>().on_exit<&Fighter::land>();
    auto block = alive.state("Block");
    auto stun = alive.state("Stun").on_enter<&Fighter::reel>();
    const auto add_swing = [&](const char* name, Swing swing) {
        auto state = alive.state(name).on_exit<&Fighter::hitbox_off>();
        state.at<&Fighter::hitbox_on>(frames(swing.hitbox_on)).at<&Fighter::hitbox_off>(frames(swing.hitbox_off));
        state.to(idle).after(frames(swing.length));
        return state;
    };
    auto first = add_swing("Jab", jab);
    auto second = add_swing("Cross", cross);
    auto third = add_swing("Uppercut", uppercut);

    const double buffer = frames(buffer_frames);
    for (const auto& standing : {idle, walk}) {
        standing.to(first).on(Press::attack).within(buffer);
        standing.to(rise).on(Press::jump).within(buffer);
        standing.to(dash).on(Press::dash);
        standing.to(block).on(Press::block);
    }
    idle.to(walk).when<&Fighter::bored>();
    walk.to(idle).when<&Fighter::bored>();
    dash.to(idle).after(frames(dash_frames));
    block.to(idle).after(frames(block_frames));
    stun.to(idle).after(frames(stun_frames));
    rise.to(fall).when<&Fighter::falling>();
    fall.to(idle).when<&Fighter::grounded>();
    first.to(second).on(Press::attack).within(buffer).after(frames(jab.cancel_from)).before(frames(jab.cancel_until));
    second.to(third)
        .on(Press::attack)
        .within(buffer)
        .after(frames(cross.cancel_from))
        .before(frames(cross.cancel_until));
    block.react().on<Struck>();
    alive.to(stun).on<Struck>().local();
    return b.build();
}

/// It counts in frames, and keeps each buffer as the frames for which it still holds.
struct FighterSwitch {
    enum class State : std::uint8_t { idle, walk, dash, rise, fall, block, stun, first, second, third };

    explicit FighterSwitch(Fighter& f) { f.make_up_mind(); }

    STANCE_INLINE void update(Fighter& f, float dt) {
        if (!f.in_hitstop()) {
            ++time;
            if ((attack | jump) != 0) {
                attack -= attack > 0 ? 1 : 0;
                jump -= jump > 0 ? 1 : 0;
            }
            if (advance(f)) return stay(f, dt);
        }
        f.thaw();
    }

    /// @return whether the state is still the same.
    STANCE_INLINE bool advance(Fighter& f) {
        switch (state) {
        case State::idle:
        case State::walk:
            if (take_buffers(f)) return false;
            if (!f.bored()) return true;
            stand(f, state == State::idle ? State::walk : State::idle);
            return false;
        case State::dash: return time < dash_frames || stand(f);
        case State::block: return time < block_frames || stand(f);
        case State::stun: return time < stun_frames || stand(f);
        case State::rise: return !f.falling() || enter(State::fall);
        case State::fall: return !f.grounded() || (f.land(), stand(f));
        case State::first: return swing(f, jab, State::second);
        case State::second: return swing(f, cross, State::third);
        case State::third: return swing(f, uppercut, State::third);
        }
        return true;
    }

    STANCE_INLINE void stay(Fighter& f, float dt) const {
        f.thaw();
        switch (state) {
        case State::idle: return f.wait();
        case State::walk: return f.walk(dt);
        case State::dash: return f.dash(dt);
        case State::rise:
        case State::fall: return f.fly(dt);
        default: return;
        }
    }

    STANCE_INLINE void send(Fighter& f, Press press) {
        const bool standing = !f.in_hitstop() && state <= State::walk;
        if (press == Press::attack) {
            attack = buffer_frames + 1;
            attack_is_older = false;
            if (standing) take_attack(State::first);
            if (!f.in_hitstop() && state == State::first && !standing)
                cancel(f, jab, State::second);
            else if (!f.in_hitstop() && state == State::second)
                cancel(f, cross, State::third);
        } else if (press == Press::jump) {
            jump = buffer_frames + 1;
            attack_is_older = true;
            if (standing) take_jump(f);
        } else if (standing) {
            enter(press == Press::dash ? State::dash : State::block);
        }
    }

    STANCE_INLINE void send(Fighter& f, Struck /*struck*/) {
        if (f.in_hitstop() || state == State::block) return;
        if (state == State::fall) f.land();
        if (state >= State::first) f.hitbox_off();
        enter(State::stun);
        f.reel();
    }

    STANCE_INLINE bool swing(Fighter& f, Swing data, State next) {
        if (time == data.hitbox_on) f.hitbox_on();
        if (time == data.hitbox_off) f.hitbox_off();
        if (attack != 0 && cancel(f, data, next)) return false;
        return time < data.length || (f.hitbox_off(), stand(f));
    }

    STANCE_INLINE bool cancel(Fighter& f, Swing data, State next) {
        if (time < data.cancel_from || time >= data.cancel_until) return false;
        f.hitbox_off();
        take_attack(next);
        return true;
    }

    STANCE_INLINE bool take_buffers(Fighter& f) {
        if ((attack | jump) == 0) return false;
        attack != 0 && (jump == 0 || attack_is_older) ? take_attack(State::first) : take_jump(f);
        return true;
    }

    STANCE_INLINE void take_attack(State next) {
        attack = 0;
        enter(next);
    }

    STANCE_INLINE void take_jump(Fighter& f) {
        jump = 0;
        enter(State::rise);
        f.leap();
    }

    // These two give false, for a state that is no longer the same.

    STANCE_INLINE bool enter(State next) {
        state = next;
        time = 0;
        return false;
    }

    STANCE_INLINE bool stand(Fighter& f, State next = State::idle) {
        enter(next);
        f.make_up_mind();
        take_buffers(f);
        return false;
    }

    State state = State::idle;
    bool attack_is_older = false;
    int attack = 0;
    int jump = 0;
    int time = 0;
};

struct Brawl {
    template <class AnyGame>
    static void frame(AnyGame& game) {
        for (std::size_t left = game.agents.size() * 3 / 100; left != 0; --left) {
            const std::size_t fighter = game.anyone();
            const int kind = roll(game.seed, 0, 8);
            kind == 7 ? game.send(fighter, Struck{})
                      : game.send(fighter, kind < 4 ? Press::attack : static_cast<Press>(kind - 3));
        }
        game.update(frame_seconds);
    }
};

[[maybe_unused]] const bool has_action = register_game<Brawl, FighterSwitch, fighter_chart, Fighter>("action");

}  // namespace
}  // namespace workload
