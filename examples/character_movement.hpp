// A player character: nested states for movement, fatigue as a parallel region beside them, and a facade that
// keeps the rest of the game from knowing about either.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include <stance/stance.hpp>

#include "common/plane.hpp"

namespace example {

struct Attributes {
    float walk_speed = 4;
    float sprint_speed = 8;
    float crouch_speed = 2;
    double max_energy = 100;
    double sprint_cost = 25;       ///< Energy a second.
    double idle_recovery = 10;     ///< Energy a second.
    double moving_recovery = 7.5;  ///< Energy a second.
    double rested_energy = 30;     ///< Fatigue ends here.

    Vec position;
    Vec direction{0, 1};  ///< Of length 1. Forward is +y.
    bool direction_held = false;
    float speed = 0;
    double energy = max_energy;
    bool fatigued = false;

    void travel(float dt) { position = position + direction * (speed * dt); }
    void gain_energy(double amount) { energy = std::clamp(energy + amount, 0.0, max_energy); }
};

enum class Message { move, stop, sprint, stop_sprinting, crouch, jump, done_jumping, exhausted, recovered };

/// A state that handles its own events, in place of declaring transitions.
struct Jumping : stance::State<Attributes> {
    void enter(Attributes& a, stance::Control& /*control*/) override { steer(a); }

    /// @return the next state, or null to stay.
    const char* handle(Attributes& a, Message message) const {
        if (message == Message::done_jumping)
            return a.direction_held ? "Character/Movement/Standing/Moving" : "Standing";
        steer(a);
        return nullptr;
    }

    static void steer(Attributes& a) { a.speed = a.direction_held ? a.walk_speed : 0; }
};

inline stance::Chart<Attributes> make_character_chart() {
    stance::Builder<Attributes> b;

    // The character is always in one state of each region.
    auto character = b.parallel("Character");
    auto movement = character.state("Movement").on_stay(&Attributes::travel);
    auto fatigue = character.state("Fatigue");

    auto standing = movement.state("Standing");
    auto idle = standing.state("Idle");
    auto moving = standing.state("Moving");
    auto sprinting = standing.state("Sprinting");
    auto crouching = movement.state("Crouching");
    auto crouched = crouching.state("Idle");
    auto sneaking = crouching.state("Moving");
    auto jumping = movement.state("Jumping", Jumping{});

    auto rested = fatigue.state("Rested");
    auto fatigued = fatigue.state("Fatigued");

    // What each state does.
    for (auto state : {idle, crouched}) {
        state.on_enter([](Attributes& a) { a.speed = 0; });
        state.on_stay([](Attributes& a, float dt) { a.gain_energy(a.idle_recovery * dt); });
    }
    for (auto state : {moving, sneaking}) {
        state.on_stay([](Attributes& a, float dt) { a.gain_energy(a.moving_recovery * dt); });
    }
    moving.on_enter([](Attributes& a) { a.speed = a.walk_speed; });
    sneaking.on_enter([](Attributes& a) { a.speed = a.crouch_speed; });
    sprinting.on_enter([](Attributes& a) { a.speed = a.sprint_speed; });
    sprinting.on_stay([](Attributes& a, float dt, stance::Control& control) {
        a.gain_energy(-a.sprint_cost * dt);
        if (a.energy <= 0) control.raise(Message::exhausted);
    });
    fatigued.on_enter([](Attributes& a) { a.fatigued = true; }).on_exit([](Attributes& a) { a.fatigued = false; });
    fatigued.on_stay([](const Attributes& a, stance::Control& control) {
        if (a.energy >= a.rested_energy) control.raise(Message::recovered);
    });

    // How each state answers a message. One that it has no transition for is dropped.
    const auto held = [](const Attributes& a) { return a.direction_held; };
    const auto is_rested = [id = rested.id()](const stance::Control& control) { return control.is_in(id); };

    idle.to(moving).on(Message::move);
    for (auto state : {moving, sprinting}) state.to(idle).on(Message::stop);
    for (auto state : {idle, moving}) state.to(sprinting).on(Message::sprint).when(is_rested);
    sprinting.to(moving).on(Message::stop_sprinting).when(held).named("direction held");
    sprinting.to(idle).on(Message::stop_sprinting);

    idle.to(crouched).on(Message::crouch);
    moving.to(sneaking).on(Message::crouch);
    crouched.to(idle).on(Message::crouch);
    sneaking.to(moving).on(Message::crouch);
    crouched.to(sneaking).on(Message::move);
    sneaking.to(crouched).on(Message::stop);

    // A parent's transition serves all of its children.
    for (auto state : {standing, crouching}) state.to(jumping).on(Message::jump);
    jumping.on_event<Message>(&Jumping::handle).may_go_to({standing, moving});

    // One event moves both regions, in one step.
    sprinting.to(moving).on(Message::exhausted);
    rested.to(fatigued).on(Message::exhausted);
    fatigued.to(rested).on(Message::recovered);
    return b.build();
}

/// Copying one takes an exact snapshot.
class Character {
public:
    explicit Character(const Attributes& attributes = {}) : attributes_{attributes} { fsm_.start(attributes_); }

    /// Holds `direction`, which may have any length. No direction at all is `stop()`.
    void move(Vec direction = {0, 1}) {
        const float size = length(direction);
        if (size == 0) return stop();
        attributes_.direction = direction * (1 / size);
        attributes_.direction_held = true;
        send(Message::move);
    }
    void stop() {
        attributes_.direction_held = false;
        send(Message::stop);
    }
    void sprint() { send(Message::sprint); }
    void stop_sprinting() { send(Message::stop_sprinting); }
    void crouch() { send(Message::crouch); }
    void jump() { send(Message::jump); }
    void done_jumping() { send(Message::done_jumping); }
    void update(float dt) { fsm_.update(attributes_, dt); }

    /// The path within the movement region, such as "Standing/Idle".
    [[nodiscard]] std::string state() const {
        constexpr std::string_view region = "Character/Movement/";
        return std::string{chart().path(fsm_.current())}.substr(region.size());
    }
    [[nodiscard]] const Attributes& attributes() const { return attributes_; }
    /// For the game's collisions.
    void place_at(Vec position) { attributes_.position = position; }
    /// For debugging tools.
    [[nodiscard]] stance::FSM<Attributes>& machine() { return fsm_; }

private:
    static const stance::Chart<Attributes>& chart() {
        static const stance::Chart<Attributes> shared = make_character_chart();
        return shared;
    }

    void send(Message message) { fsm_.send(attributes_, message); }

    Attributes attributes_;
    stance::FSM<Attributes> fsm_{chart()};
};

}  // namespace example
