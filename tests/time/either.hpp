#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <stance/crowd.hpp>

#include "machine/rig.hpp"

/// A rig whose test runs twice: on its `FSM`, and then as the only agent of a `Crowd`.
struct Either : Rig {
    Either() : in_crowd{GENERATE(false, true)} {}
    explicit Either(bool as_agent) : in_crowd{as_agent} {}

    std::span<Rig> agents() { return {static_cast<Rig*>(this), 1}; }

    std::string start() {
        if (!in_crowd) return Rig::start();
        crowd = stance::Crowd<Rig>{builder.build()};
        crowd.add(agents());
        return take();
    }

    std::string update(stance::Seconds dt = 0.25) {
        in_crowd ? crowd.update(agents(), dt) : fsm.update(*this, dt);
        return take();
    }

    /// Cuts `seconds` into frames, `rate` to a second.
    std::string play(double seconds, double rate) {
        for (int frame = 0; frame < seconds * rate; ++frame) {
            in_crowd ? crowd.update(agents(), 1 / rate) : fsm.update(*this, 1 / rate);
        }
        return take();
    }

    std::string send(Key key) {
        if (!(in_crowd ? crowd.send(agents(), 0, key) : fsm.send(*this, key))) note("dropped");
        return take();
    }

    std::string go_to(stance::StateId target) {
        in_crowd ? crowd.go_to(agents(), 0, target) : fsm.go_to(*this, target);
        return take();
    }

    void set_timer(stance::TimerId timer, double delay) {
        in_crowd ? crowd.set_timer(0, timer, delay) : fsm.set_timer(timer, delay);
    }
    void cancel_timer(stance::TimerId timer) { in_crowd ? crowd.cancel_timer(0, timer) : fsm.cancel_timer(timer); }
    void forget(Key key) { in_crowd ? crowd.forget(0, key) : fsm.forget(key); }

    [[nodiscard]] double time_left(stance::TimerId timer) const {
        return in_crowd ? crowd.time_left(0, timer) : fsm.time_left(timer);
    }
    [[nodiscard]] double time_in(stance::StateId id) const { return in_crowd ? crowd.time_in(0, id) : fsm.time_in(id); }
    [[nodiscard]] bool is_in(stance::StateId id) const { return in_crowd ? crowd.is_in(0, id) : fsm.is_in(id); }

    [[nodiscard]] std::vector<std::byte> save() const { return in_crowd ? crowd.save() : fsm.save(); }
    stance::LoadResult load(const std::vector<std::byte>& bytes) {
        return in_crowd ? crowd.load(bytes) : fsm.load(bytes);
    }

    bool in_crowd;
    stance::Crowd<Rig> crowd;
};
