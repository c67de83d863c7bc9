#pragma once

#include <string>
#include <string_view>
#include <utility>

#include <stance/stance.hpp>

#include "support/catch.hpp"

using namespace std::chrono_literals;
using stance::Control;

enum class Key { a, b, c };

struct Hit {
    int damage = 0;
};

/// A builder, its machine and the machine's context in one. The states that it adds log "+Name" and "-Name", and
/// each call that drives the machine returns what was logged since the last.
struct Rig {
    using Ref = stance::StateRef<Rig>;

    /// An action that logs `text`.
    static auto say(std::string text) {
        return [text = std::move(text)](Rig& rig) { rig.note(text); };
    }

    static auto raising(Key key) {
        return [key](Control& control) { control.raise(key); };
    }

    static Ref traced(Ref state, const std::string& name) {
        return state.on_enter(say('+' + name)).on_exit(say('-' + name));
    }

    Ref state(const std::string& name) const { return traced(builder.state(name), name); }
    Ref parallel(const std::string& name) const { return traced(builder.parallel(name), name); }
    Ref final_state(const std::string& name) const { return traced(builder.final_state(name), name); }
    static Ref state(Ref parent, const std::string& name) { return traced(parent.state(name), name); }
    static Ref parallel(Ref parent, const std::string& name) { return traced(parent.parallel(name), name); }
    static Ref final_state(Ref parent, const std::string& name) { return traced(parent.final_state(name), name); }

    void note(std::string_view text) { log.append(log.empty() ? "" : " ").append(text); }
    std::string take() { return std::exchange(log, {}); }

    void build() { fsm = stance::FSM<Rig>{builder.build()}; }

    /// Builds the chart too, the first time.
    std::string start() {
        if (!fsm.chart()) build();
        fsm.start(*this);
        return take();
    }

    std::string stop() {
        fsm.stop(*this);
        return take();
    }

    std::string update(double dt = 0.25) {
        fsm.update(*this, dt);
        return take();
    }

    template <class Event>
    std::string send(Event&& event) {
        if (!fsm.send(*this, std::forward<Event>(event))) note("dropped");
        return take();
    }

    std::string trigger(stance::TransitionId transition) {
        if (!fsm.trigger(*this, transition)) note("refused");
        return take();
    }

    std::string go_to(stance::StateId target) {
        fsm.go_to(*this, target);
        return take();
    }

    /// The paths of the active leaves.
    [[nodiscard]] std::string leaves() const {
        std::string paths;
        for (const stance::StateId leaf : fsm.active()) paths += (paths.empty() ? "" : " ") + fsm.chart().path(leaf);
        return paths;
    }

    stance::Builder<Rig> builder;
    stance::FSM<Rig> fsm;
    std::string log;
    bool ready = false;
    int count = 0;
};
