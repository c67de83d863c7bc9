#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <stance/builder.hpp>
#include <stance/crowd.hpp>

#include "support/catch.hpp"

using stance::Control;

enum class Call { poke, sleep, pass };

struct Sheep {
    std::size_t id = 0;
    int count = 0;
    bool ready = false;
    std::string log;

    void note(const std::string& text) { log += (log.empty() ? "" : " ") + text; }
};

inline auto say(const char* text) {
    return [text](Sheep& sheep) { sheep.note(text); };
}

/// More than two blocks of agents, the last of them part full.
inline constexpr std::size_t many = 2500;

/// A builder, and then a crowd of its chart with the contexts beside it.
struct Herd {
    void gather(std::size_t count) {
        crowd = stance::Crowd<Sheep>{builder.build()};
        while (sheep.size() < count) add();
    }

    void add() {
        sheep.push_back({sheep.size(), 0, false, {}});
        crowd.add(sheep.back());
    }

    void remove(std::size_t agent) {
        crowd.remove(sheep, agent);
        std::swap(sheep[agent], sheep.back());
        sheep.pop_back();
    }

    void update(double dt = 0.25) { crowd.update(sheep, dt); }

    stance::Builder<Sheep> builder;
    stance::Crowd<Sheep> crowd;
    std::vector<Sheep> sheep;
};
