// A game that uses everything a save can hold. The fixtures were saved from it, so its first edition stays as it is.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <stance/crowd.hpp>
#include <stance/stance.hpp>

namespace siege {

using Bytes = std::vector<std::byte>;

enum class Order { advance, attack, hold, resume, recall, fall };
inline constexpr int order_count = 6;

struct Soldier {
    std::string* log;  ///< shared by a whole army, so that it shows the order between soldiers
    int number = 0;
    bool ready = false;

    void note(const std::string& what) const { *log += std::to_string(number) + what + " "; }
};

enum class Edition {
    first,
    patched,  ///< with states added, reordered, renamed and moved
    flat,     ///< another chart, so simple that a crowd keeps no records for it
};

const stance::Chart<Soldier>& chart(Edition edition = Edition::first);

/// A machine in mid-battle, with history, a disabled transition and timers under way.
stance::FSM<Soldier> veteran();

/// A crowd and its contexts.
struct Army {
    explicit Army(Edition edition = Edition::first, std::size_t size = 0);
    Army(const Army&) = delete;
    Army& operator=(const Army&) = delete;

    /// Gives each agent of the crowd a new context.
    void muster();
    /// One frame, after orders that depend only on `frame`. @return what the callbacks noted.
    std::string play(int frame);

    std::string log;
    std::vector<Soldier> soldiers;
    stance::Crowd<Soldier> crowd;
};

struct Banner {
    std::string motto;
    std::vector<Banner> vassals;

    void serialize(stance::Archive& archive) { archive(motto, vassals); }
};

const stance::SavedTypes& types();
stance::Blackboard stores();

}  // namespace siege
