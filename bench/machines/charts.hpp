// The workloads as Stance charts.
#pragma once

#include <stance/stance.hpp>

#include "workloads.hpp"

namespace workload {

struct CharacterStates {
    stance::StateRef<Character> idle, moving, sprinting, crouch_idle, crouch_moving, jumping;
};

/// Adds the character's transitions. @return the one that needs a guard.
inline stance::TransitionRef<Character, Input> connect(stance::Builder<Character>& b, const CharacterStates& s) {
    s.idle.to(s.moving).on(Input::move);
    s.idle.to(s.crouch_idle).on(Input::crouch);
    s.moving.to(s.idle).on(Input::stop);
    s.moving.to(s.crouch_moving).on(Input::crouch);
    s.sprinting.to(s.idle).on(Input::stop);
    s.sprinting.to(s.moving).on(Input::stop_sprinting);
    s.crouch_idle.to(s.crouch_moving).on(Input::move);
    s.crouch_idle.to(s.idle).on(Input::crouch);
    s.crouch_moving.to(s.crouch_idle).on(Input::stop);
    s.crouch_moving.to(s.moving).on(Input::crouch);
    b.any().to(s.jumping).on(Input::jump);
    s.jumping.to(s.idle).on(Input::land);
    return s.moving.to(s.sprinting).on(Input::sprint);
}

inline stance::Chart<Character> character_chart() {
    stance::Builder<Character> b;
    const CharacterStates states{
        b.state("Idle").on_enter<&Character::enter_idle>(),
        b.state("Moving").on_enter<&Character::enter_moving>(),
        b.state("Sprinting").on_enter<&Character::enter_sprinting>().on_exit<&Character::exit_sprinting>(),
        b.state("CrouchIdle").on_enter<&Character::enter_crouch_idle>(),
        b.state("CrouchMoving").on_enter<&Character::enter_crouch_moving>(),
        b.state("Jumping").on_enter<&Character::enter_jumping>()};
    connect(b, states).when<&Character::has_energy>();
    return b.build();
}

/// Adds the enemy's states under two parents, which may be the same one, and its transitions.
template <class Parent>
void add_enemy(const Parent& calm, const Parent& combat) {
    auto search = calm.state("Search").on_stay([](Enemy& e) { e.search(); });
    auto chase = combat.state("Chase").on_stay([](Enemy& e) { e.chase(); });
    auto attack = combat.state("Attack").on_enter([](Enemy& e) { e.engage(); }).on_stay([](Enemy& e) { e.attack(); });
    auto flee = combat.state("Flee").on_stay([](Enemy& e) { e.flee(); });
    auto sleep = calm.state("Sleep");
    search.to(chase).when([](const Enemy& e) { return e.sees_player(); });
    search.to(sleep).when([](const Enemy& e) { return e.tired(); });
    chase.to(attack).when([](const Enemy& e) { return e.in_range(); });
    attack.to(flee).when([](const Enemy& e) { return e.hurt(); });
    attack.to(search).when([](const Enemy& e) { return e.won(); }).then([](Enemy& e) { e.score(); });
    flee.to(sleep).when([](const Enemy& e) { return e.safe(); });
    sleep.to(search).after(sleep_seconds).then([](Enemy& e) { e.wake(); });
}

inline stance::Chart<Enemy> enemy_chart() {
    stance::Builder<Enemy> b;
    add_enemy(b, b);
    return b.build();
}

/// An `FSM` of the chart that `make_chart` builds, started.
template <class C, stance::Chart<C> (*make_chart)()>
struct Started : stance::FSM<C> {
    explicit Started(C& context) : stance::FSM<C>{chart()} { this->start(context); }

    static const stance::Chart<C>& chart() {
        static const stance::Chart<C> shared = make_chart();
        return shared;
    }
};

}  // namespace workload
