// What is on screen, and what its controls do: the field, the counts, and the inspector.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <SDL.h>

#include <stance/debug/recorder.hpp>

#include "game.hpp"

namespace arena {

class View {
public:
    static constexpr int width = 1280;
    static constexpr int height = 720;

    explicit View(Game& game);
    View(const View&) = delete;
    View& operator=(const View&) = delete;
    ~View();

    /// Points the inspector at the enemy nearest to a place on the field.
    void select(Vec place);
    void handle(const SDL_Event& event);
    /// Runs a frame of the game with the keys that are down, unless it is paused.
    void play();
    void draw(SDL_Renderer* renderer);

    /// Of the selected enemy.
    [[nodiscard]] std::string trace() const;
    /// A line for each state, with how many enemies are in it.
    [[nodiscard]] std::string counts() const;

private:
    /// The enemies in one state.
    struct Group {
        stance::StateId state;
        SDL_Color colour;
        std::vector<SDL_FRect> dots;
    };

    void step();
    void rewind();
    void draw_enemies(SDL_Renderer* renderer);
    void draw_markers() const;
    void draw_controls();
    void draw_inspectors();

    Game& game_;
    World& world_;
    std::vector<Group> groups_;
    std::optional<std::size_t> selected_;
    stance::Recorder enemy_recorder_;
    stance::Recorder player_recorder_;
    Input tapped_;  // since the last frame, so that a quick press is not missed
    bool paused_ = false;
};

}  // namespace arena
