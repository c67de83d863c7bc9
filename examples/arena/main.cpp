// 20,000 enemies in a Crowd hunt the player, with the inspector beside them. The machine is in game.cpp.
#include <algorithm>
#include <chrono>
#include <cstddef>
#include <exception>
#include <iostream>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <stance/debug/diagram.hpp>

#include "common/files.hpp"
#include "common/words.hpp"
#include "game.hpp"
#include "view.hpp"
#include "window.hpp"

namespace {

constexpr const char* usage = R"(Usage: arena [OPTION...]
A crowd of enemies hunts you. WASD or the arrows move, Shift sprints, C crouches, and Space jumps: landing stuns.
Click an enemy to inspect it. P pauses, N steps, R rewinds, and Escape quits.

  --enemies N        how many there are; 20000 by default
  --frames N         play N frames on autopilot, with no display, and print how many enemies are in each state
  --screenshot FILE  save the last frame as a PNG
  --trace FILE       save the inspected enemy's timeline, for Perfetto
  --dot, --mermaid   print the enemies' chart
  --help             print this
)";

struct Options {
    int enemies = 20'000;
    std::optional<int> frames;
    std::string screenshot;
    std::string trace;
    std::string print;  ///< The option that asks for some text instead of a game.
};

Options read_options(example::Words words) {
    Options options;
    while (const std::optional<std::string> option = words.command()) {
        if (option == "--enemies") {
            options.enemies = words.whole_number("a count", 0, 200'000);
        } else if (option == "--frames") {
            options.frames = words.whole_number("a count", 0, 1'000'000);
        } else if (option == "--screenshot") {
            options.screenshot = words.word("a file");
        } else if (option == "--trace") {
            options.trace = words.word("a file");
        } else if (option == "--dot" || option == "--mermaid" || option == "--help") {
            options.print = *option;
        } else {
            throw example::UsageError{"unknown option \"" + *option + '"'};
        }
    }
    return options;
}

void show(arena::Window& window, arena::View& view, const std::string& screenshot = {}) {
    window.begin_frame();
    view.draw(window.renderer());
    window.end_frame(screenshot);
}

/// Runs the game at a fixed rate, whatever the display's, until the player quits.
void play(arena::Window& window, arena::View& view) {
    using Clock = std::chrono::steady_clock;
    constexpr auto frame =
        std::chrono::duration_cast<Clock::duration>(std::chrono::duration<float>{arena::frame_seconds});
    for (Clock::time_point due = Clock::now();;) {
        for (SDL_Event event; arena::Window::poll(event);) {
            if (event.type == SDL_QUIT || (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE)) return;
            view.handle(event);
        }
        const Clock::time_point now = Clock::now();
        if (due > now) {
            SDL_Delay(1);
            continue;
        }
        for (due = std::max(due, now - 3 * frame); due <= now; due += frame) view.play();
        show(window, view);
    }
}

void run(const Options& options) {
    if (!options.print.empty()) {
        const arena::Game game{0};
        const stance::Chart<arena::Enemy> chart = game.world.crowd.chart();
        std::cout << (options.print == "--dot"       ? to_dot(chart)
                      : options.print == "--mermaid" ? to_mermaid(chart)
                                                     : usage);
        return;
    }
    arena::Game game{static_cast<std::size_t>(options.enemies)};
    arena::View view{game};
    arena::Window window{arena::View::width, arena::View::height, !options.frames};
    view.select(arena::field_size * 0.6F);
    if (options.frames) {
        for (int frame = 0; frame < *options.frames; ++frame) game.step(arena::autopilot(frame));
        show(window, view);  // ImGui takes a frame to lay out what is new
        std::cout << view.counts();
    } else {
        play(window, view);
    }
    if (!options.screenshot.empty()) show(window, view, options.screenshot);
    if (!options.trace.empty()) {
        const std::string trace = view.trace();
        example::write_file(options.trace, std::as_bytes(std::span{trace}));
    }
}

}  // namespace

int main(int argc, char** argv) {
    try {
        run(read_options(example::Words{std::vector<std::string>(argv + 1, argv + argc)}));
        return 0;
    } catch (const example::UsageError& error) {
        std::cerr << "arena: " << error.what() << "\n\n" << usage;
        return 2;
    } catch (const std::exception& error) {
        std::cerr << "arena: " << error.what() << '\n';
        return 1;
    }
}
