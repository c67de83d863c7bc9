// The fighter of "action": ten states under a pause for hitstop, hitboxes on set frames, cancel windows and buffered
// presses.
#pragma once

#include <cstdint>

#include <stance/stance.hpp>

#include "workloads.hpp"

namespace workload {

enum class Press : std::uint8_t { attack, jump, dash, block };
struct Struck {};

inline constexpr int buffer_frames = 6;
inline constexpr int dash_frames = 12;
inline constexpr int block_frames = 30;
inline constexpr int stun_frames = 20;

/// In frames from the start of a swing.
struct Swing {
    int hitbox_on;
    int hitbox_off;
    int cancel_from;
    int cancel_until;
    int length;
};
inline constexpr Swing jab{4, 7, 8, 16, 20};
inline constexpr Swing cross{6, 10, 11, 20, 26};
inline constexpr Swing uppercut{9, 14, 0, 0, 36};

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

inline stance::Chart<Fighter> fighter_chart() {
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

}  // namespace workload
