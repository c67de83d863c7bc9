// One of everything that can be embedded in a game's own file. fixtures/embedded_v1.save is what release 0.1.0 wrote
// for a garrison that had played, so nothing here may change.
#pragma once

#include <string>
#include <vector>

#include <stance/crowd.hpp>
#include <stance/stance.hpp>

#include "goap/camp.hpp"

namespace garrison {

struct Count : stance::State<int> {
    int stays = 0;
    void stay(int&, stance::Control&) override { ++stays; }
    void serialize(stance::Archive& archive) override { archive(stays); }
};

/// Goes from `first` to "Fire" after a second.
inline stance::Chart<int> chart(const std::string& first = "Aim") {
    stance::Builder<int> b;
    const auto aim = b.state(first, Count{});
    aim.to(b.state("Fire")).after(1);
    return b.build();
}

struct Garrison {
    stance::FSM<int> captain{chart()};
    stance::Crowd<int> archers{chart()};
    stance::Blackboard board;
    camp::Camp cook;
    std::string motto;

    Garrison() { cook.start(); }

    void play() {
        std::vector<int> contexts(2);
        captain.start(contexts[0]);
        captain.update(contexts[0], 0.5);
        archers.add(contexts[0]);
        archers.update({contexts.data(), 1}, 1);
        archers.add(contexts[1]);
        board["arrows"] = 40;
        cook.run(4);
        motto = "hold";
    }

    /// Each goes in twice: bare, by its own hook, and behind a length, as an argument of the archive.
    void transfer(stance::Archive& archive) {
        captain.serialize(archive);
        archers.serialize(archive);
        board.serialize(archive);
        cook.agent.serialize(archive);
        archive(captain, archers, board, cook.agent, motto);
    }
};

}  // namespace garrison
