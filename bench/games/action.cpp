// "action": fighters, of whom 3% get an event in each frame.
#include <cstdint>

#include "games/fighter.hpp"
#include "games/game.hpp"

namespace workload {
namespace {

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
