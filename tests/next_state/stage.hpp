// Runs one chart in an FSM and in a crowd at once, and checks that they do the same.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <stance/crowd.hpp>
#include <stance/stance.hpp>

#include "support/catch.hpp"
#include "support/errors.hpp"

using stance::Control;
using stance::StateId;
using support::error_of;
using support::mentions;

enum class Key { jump, duck };
struct Killed {};
struct Hit {
    int damage = 0;
};

struct Hero {
    void note(std::string_view text) { log.append(log.empty() ? "" : " ").append(text); }

    std::string log;
    int health = 10;
    bool frozen = false;
    /// Calls `go_to` on the hero's FSM or crowd, as code with no `Control` would.
    std::function<void(Hero&, const char*)> order;
};

/// The states that it adds log "+Name" and "-Name". Each call returns what was logged since the last.
struct Stage {
    using Ref = stance::StateRef<Hero>;

    static auto say(std::string text) {
        return [text = std::move(text)](Hero& hero) { hero.note(text); };
    }

    static Ref traced(Ref state, const std::string& name) {
        return state.on_enter(say('+' + name)).on_exit(say('-' + name));
    }
    Ref state(const std::string& name) const { return traced(builder.state(name), name); }
    static Ref state(Ref parent, const std::string& name) { return traced(parent.state(name), name); }

    std::string start() {
        fsm = stance::FSM<Hero>{builder.build()};
        crowd = stance::Crowd<Hero>{fsm.chart()};
        alone.order = [this](Hero& hero, const char* path) { fsm.go_to(hero, path); };
        fsm.start(alone);
        for (Hero& hero : many) {
            hero.order = [this](Hero& each, const char* path) {
                crowd.go_to(many, static_cast<std::size_t>(&each - many.data()), path);
            };
            crowd.add(hero);
        }
        return take();
    }

    std::string update(double dt = 0.25) {
        fsm.update(alone, dt);
        crowd.update(many, dt);
        return take();
    }

    template <class Event>
    std::string send(const Event& event) {
        const bool taken = fsm.send(alone, event);
        CHECK(crowd.broadcast(many, event) == (taken ? many.size() : 0));
        return taken ? take() : take() + "dropped";
    }

    std::string go_to(const char* path) {
        for_all([&](Hero& hero) { hero.order(hero, path); });
        return take();
    }

    void for_all(const std::function<void(Hero&)>& change) {
        change(alone);
        for (Hero& hero : many) change(hero);
    }

    std::string take() {
        CHECK(std::all_of(many.begin(), many.end(),
                          [&](Hero& hero) { return std::exchange(hero.log, {}) == alone.log; }));
        return std::exchange(alone.log, {});
    }

    stance::Builder<Hero> builder;
    stance::FSM<Hero> fsm;
    stance::Crowd<Hero> crowd;
    Hero alone;
    std::vector<Hero> many{37};  // enough for a batch to be unrolled
};
