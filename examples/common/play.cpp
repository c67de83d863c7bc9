// --play, and where the log goes.
#include <algorithm>
#include <chrono>
#include <iostream>
#include <thread>

#include "common/shell.hpp"
#include "common/terminal.hpp"

namespace example {
namespace {

/// A picture with the log's latest lines below it. While one lives it takes the log, and the whole terminal.
class Screen {
public:
    static inline Screen* current = nullptr;

    Screen() {
        current = this;
        std::cout << "\x1b[?1049h\x1b[?25l\x1b[?7l";  // the alternate screen, with no cursor and no wrapping
    }
    Screen(const Screen&) = delete;
    Screen& operator=(const Screen&) = delete;
    ~Screen() {
        current = nullptr;
        std::cout << "\x1b[?7h\x1b[?25h\x1b[?1049l";
        for (const std::string& line : log_) std::cout << line;
    }

    void log(const std::string& line) {
        log_.push_back(line);
        if (std::ssize(log_) > rows) log_.pop_front();
    }

    void show(std::string page) {
        const std::ptrdiff_t free_rows = rows - std::count(page.begin(), page.end(), '\n');
        const std::ptrdiff_t shown = std::clamp<std::ptrdiff_t>(free_rows, 0, std::ssize(log_));
        for (auto line = log_.end() - shown; line != log_.end(); ++line) page += *line;

        // Each line erases the rest of its row: clearing the whole screen first would flicker.
        std::string codes = "\x1b[H";
        for (const char letter : page) codes += letter == '\n' ? "\x1b[K\n" : std::string(1, letter);
        std::cout << codes << "\x1b[J" << std::flush;
    }

private:
    static constexpr std::ptrdiff_t rows = 23;  // a standard terminal's, less the cursor's

    std::deque<std::string> log_;
};

std::string clock_text() {
    return text('[', std::setprecision(2), std::setw(6), static_cast<double>(frame) / frames_per_second, "s] ");
}

}  // namespace

void print_with_time(const std::string& line) {
    const std::string timed = text(clock_text(), line, '\n');
    if (Screen::current != nullptr) {
        Screen::current->log(timed);
    } else {
        std::cout << timed;
    }
}

void Shell::play() {
    using Clock = std::chrono::steady_clock;
    constexpr auto frame_length = std::chrono::microseconds{1'000'000 / frames_per_second};

    Terminal terminal;
    Screen screen;
    playing_ = true;
    for (auto due = Clock::now();; due = (std::max)(due + frame_length, Clock::now())) {
        std::this_thread::sleep_until(due);
        if (const std::optional<char> typed = terminal.key()) {
            const char pressed = lower_case({*typed}).front();
            if (pressed == Terminal::quit) return;
            for (const Key& key : keys_) {
                try {
                    if (key.pressed == pressed) run_script(Words{split(key.commands)});
                } catch (const std::runtime_error& error) {
                    say(error.what());  // a missing file should not end the game
                }
            }
        }
        step();
        screen.show(text(clock_text(), name_, '\n', draw(), key_list(), '\n'));
    }
}

}  // namespace example
