// The command line that every example shares: a story, commands, a script on standard input, or the keyboard.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "common/say.hpp"
#include "common/words.hpp"

namespace example {

using Action = std::function<void()>;

/// What --dot, --mermaid and --trace need of the example's machine. `inspect` in inspect.hpp makes one.
struct Inspection {
    std::function<std::string()> dot;
    std::function<std::string()> mermaid;
    Action record;
    std::function<std::string()> trace;
};

class Shell {
public:
    /// `story` is the commands that run when none are given, with commas between them.
    Shell(std::string name, std::string about, std::string story);

    /// Runs once the options are read, before the first command.
    Action on_start = [] {};
    /// Advances the game by one frame.
    std::function<void(float dt)> on_frame = [](float) {};
    /// Runs after each command, `wait` included.
    Action after_command = [] {};
    /// Runs after the last command.
    Action on_finish = [] {};
    /// The picture that --play shows above the log.
    std::function<std::string()> draw = [] { return std::string{}; };
    /// A game that polls needs a frame to notice a command. One that is sent events does not.
    bool frame_after_command = true;
    Inspection inspection;

    void command(std::string name, std::string help, Action action);
    /// `usage` is the name and then its arguments. `read` takes them and returns what to do, which may not run
    /// at once: a command line is checked in full first.
    void command_with(std::string usage, std::string help, std::function<Action(Words&)> read);
    /// An option such as "--greedy".
    void option(std::string name, std::string help, Action action);
    /// In --play, `pressed` runs `commands`. The arrow keys stand for w, a, s and d.
    void key(char pressed, std::string commands);

    /// @return the exit code: 0, 1 if something failed, or 2 for a mistake in the commands.
    int run(int argc, char** argv);

private:
    struct Entry {
        std::string usage;
        std::string help;
        std::function<Action(Words&)> read;
    };
    struct Key {
        char pressed;
        std::string commands;
    };
    struct Request;

    Request read_arguments(Words words);
    Action read_command(const std::string& name, Words& words);
    void run_session(const Request& request);
    void run_script(Words words);
    void run_story();
    void run_standard_input();
    void play();
    void step();
    void wait(double seconds);
    [[nodiscard]] std::string command_list() const;
    [[nodiscard]] std::string key_list() const;
    [[nodiscard]] std::string help() const;

    std::string name_;
    std::string about_;
    std::string story_;
    std::vector<Entry> commands_;
    std::vector<Entry> options_;
    std::vector<Key> keys_;
    double frames_owed_ = 0;
    bool playing_ = false;
};

}  // namespace example
