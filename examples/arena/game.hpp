// The arena's rules, with no drawing: a crowd of enemies hunts a player, and any recent moment can be restored.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include <stance/blackboard.hpp>
#include <stance/crowd.hpp>

#include "character_movement.hpp"
#include "common/plane.hpp"

namespace arena {

using example::Vec;

inline constexpr Vec field_size{84, 72};  ///< In metres.
inline constexpr float frame_seconds = 1.0F / 60;
inline constexpr float shock_radius = 12;

struct Enemy {
    Vec position;
    Vec velocity;
    std::uint32_t seed = 0;  ///< Each has its own dice, so the order between enemies does not matter.
};

/// What the player is holding down.
struct Input {
    Vec direction;
    bool sprint = false;
    bool crouch = false;
    bool jump = false;
};

/// All that changes. A copy of it is a snapshot.
struct World {
    int frame = 0;
    example::Character player;
    Input held;
    int frames_to_land = 0;
    float noise = 0;  ///< How far away the player can be heard.
    stance::Blackboard tally;
    std::vector<Enemy> enemies;
    stance::Crowd<Enemy> crowd;
};

class Game {
public:
    explicit Game(std::size_t enemies);
    // The chart's callbacks refer to `world`.
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;
    ~Game() = default;

    World world;

    void step(const Input& input);
    /// Goes back to the latest snapshot before this frame. @return false if none is left.
    bool rewind();

    [[nodiscard]] std::optional<std::size_t> nearest_enemy(Vec place) const;
    /// How long the crowd's update takes, smoothed over recent frames.
    [[nodiscard]] double update_milliseconds() const { return update_milliseconds_; }

private:
    void steer(const Input& input);

    std::deque<World> snapshots_;
    double update_milliseconds_ = 0;
};

/// Plays the game when nobody does.
Input autopilot(int frame);

}  // namespace arena
