#include "common/shell.hpp"

#include <algorithm>
#include <iostream>
#include <optional>
#include <utility>

#include "common/files.hpp"

namespace example {
namespace {

std::string row(const std::string& usage, const std::string& help) {
    return text("  ", std::left, std::setw(22), usage, "  ", help, '\n');
}

template <class Entries>
auto* find_entry(const Entries& entries, const std::string& name) {
    const typename Entries::value_type* found = nullptr;
    for (const auto& entry : entries) {
        if (entry.usage.substr(0, entry.usage.find(' ')) == name) found = &entry;
    }
    return found;
}

}  // namespace

struct Shell::Request {
    std::function<std::string()> printout;  ///< Printed instead of running anything.
    std::optional<std::string> trace_file;
    std::vector<Action> actions;
    bool play = false;
};

Shell::Shell(std::string name, std::string about, std::string story)
    : name_{std::move(name)}, about_{std::move(about)}, story_{std::move(story)} {
    command_with("wait SECONDS", "let time pass, at 60 frames a second",
                 [this](Words& words) { return [this, seconds = words.seconds()] { wait(seconds); }; });
}

void Shell::command(std::string name, std::string help, Action action) {
    command_with(std::move(name), std::move(help), [action = std::move(action)](Words&) { return action; });
}

void Shell::command_with(std::string usage, std::string help, std::function<Action(Words&)> read) {
    commands_.push_back({std::move(usage), std::move(help), std::move(read)});
}

void Shell::option(std::string name, std::string help, Action action) {
    options_.push_back({std::move(name), std::move(help), [action = std::move(action)](Words&) { return action; }});
}

void Shell::key(char pressed, std::string commands) { keys_.push_back({pressed, std::move(commands)}); }

int Shell::run(int argc, char** argv) {
    try {
        const Request request = read_arguments(Words{{argv + 1, argv + argc}});
        if (request.printout) {
            std::cout << request.printout();
        } else {
            run_session(request);
        }
        if (!std::cout.flush()) throw std::runtime_error{"cannot write to standard output"};
        return 0;
    } catch (const UsageError& error) {
        std::cerr << name_ << ": " << error.what() << "\n\n" << command_list() << "\n--help says more.\n";
        return 2;
    } catch (const std::exception& error) {
        std::cerr << name_ << ": " << error.what() << '\n';
        return 1;
    }
}

Shell::Request Shell::read_arguments(Words words) {
    Request request;
    while (const std::optional<std::string> name = words.command()) {
        if (name == "--help" || name == "-h") {
            request.printout = [this] { return help(); };
            break;
        }
        if (name == "--dot" && inspection.dot) {
            request.printout = inspection.dot;
        } else if (name == "--mermaid" && inspection.mermaid) {
            request.printout = inspection.mermaid;
        } else if (name == "--trace" && inspection.trace) {
            request.trace_file = words.word("a file name");
        } else if (name == "--play") {
            request.play = true;
        } else if (name == "-") {
            request.actions.emplace_back([this] { run_standard_input(); });
        } else if (const Entry* entry = find_entry(options_, *name)) {
            entry->read(words)();
        } else {
            request.actions.push_back(read_command(*name, words));
        }
    }
    return request;
}

Action Shell::read_command(const std::string& name, Words& words) {
    const Entry* entry = find_entry(commands_, name);
    if (entry == nullptr) {
        const bool ascii = std::all_of(name.begin(), name.end(), [](char letter) { return (letter & 0x80) == 0; });
        throw UsageError{text("unknown ", name.starts_with("--") ? "option" : "command", " \"", name, '"',
                              ascii ? "" : ", which has a character that is not ASCII, perhaps an invisible one")};
    }
    return [this, action = entry->read(words), needs_frame = frame_after_command && name != "wait"] {
        action();
        if (needs_frame && !playing_) step();
        after_command();
    };
}

void Shell::run_session(const Request& request) {
    if (request.trace_file) inspection.record();
    on_start();
    for (const Action& action : request.actions) action();
    if (request.play) {
        play();
    } else if (request.actions.empty()) {
        run_story();
    }
    on_finish();
    if (request.trace_file) {
        const std::string json = inspection.trace();
        write_file(*request.trace_file, std::as_bytes(std::span{json}));
    }
}

void Shell::run_script(Words words) {
    while (const std::optional<std::string> name = words.command()) read_command(*name, words)();
}

void Shell::run_story() {
    std::istringstream story{story_};
    for (std::string line; std::getline(story >> std::ws, line, ',');) {
        std::cout << "> " << line << '\n';
        run_script(Words{split(line)});
    }
}

void Shell::run_standard_input() {
    LineReader lines{std::cin};
    try {
        run_script(Words{lines});
    } catch (const UsageError& error) {
        throw UsageError{text("line ", lines.number(), ": ", error.what())};
    }
}

void Shell::step() {
    ++frame;
    on_frame(frame_time);
}

// Parts of a frame carry over, so that many short waits add up to one long one.
void Shell::wait(double seconds) {
    frames_owed_ += seconds * frames_per_second;
    while (frames_owed_ >= 0.5) {
        step();
        frames_owed_ -= 1;
    }
}

std::string Shell::command_list() const {
    std::string list = "Commands:\n";
    for (const Entry& entry : commands_) list += row(entry.usage, entry.help);
    return list;
}

std::string Shell::key_list() const {
    std::string list;
    std::size_t line_start = 0;
    for (const Key& key : keys_) {
        const std::string item = text('[', key.pressed == ' ' ? "space" : text(key.pressed), "] ", key.commands, "  ");
        if (list.size() - line_start + item.size() > 70) line_start = (list += '\n').size();
        list += item;
    }
    return list + "[q] quit\n";
}

std::string Shell::help() const {
    std::string page = text(about_, "\n\nUsage: ", name_, " [OPTION...] [COMMAND...]\n",
                            "With no commands it plays a short story.\n\n", command_list(), "\nOptions:\n");
    page += row("-", "read commands from standard input; # starts a comment");
    page += row("--play", "run in real time, on the keyboard");
    for (const Entry& entry : options_) page += row(entry.usage, entry.help);
    if (inspection.dot) page += row("--dot", "print the chart for Graphviz");
    if (inspection.mermaid) page += row("--mermaid", "print the chart for Mermaid");
    if (inspection.trace) page += row("--trace FILE", "write the run's timeline as Chrome trace JSON, for Perfetto");
    return page + row("--help", "print this") + "\nKeys in --play:\n" + key_list();
}

}  // namespace example
