// Runs the examples' real executables, as a person at a shell would.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "support/catch.hpp"

namespace examples {

using Lines = std::vector<std::string>;

struct Outcome {
    bool succeeded;
    std::string output;
    std::string errors;

    /// The lines of output that hold `part`.
    [[nodiscard]] Lines lines(const std::string& part = "") const {
        Lines found;
        std::istringstream rest{output};
        for (std::string line; std::getline(rest, line);) {
            if (line.ends_with('\r')) line.pop_back();
            if (line.find(part) != std::string::npos) found.push_back(line);
        }
        return found;
    }
};

/// A temporary working directory.
class Folder {
public:
    Folder() { std::filesystem::create_directory(path_); }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder() { std::filesystem::remove_all(path_); }

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    void write(const std::string& name, const std::string& bytes) const {
        std::ofstream{path_ / name, std::ios::binary} << bytes;
    }

    [[nodiscard]] std::string read(const std::string& name) const {
        std::ostringstream bytes;
        bytes << std::ifstream{path_ / name, std::ios::binary}.rdbuf();
        return bytes.str();
    }

    /// `command` is an example's name and then its arguments.
    [[nodiscard]] Outcome run(const std::string& command, const std::string& input = "") const {
#ifdef _WIN32
        const std::string enter = "cd /d \"";
#else
        const std::string enter = "cd \"";
#endif
        write("in", input);
        const std::size_t name_end = (command + ' ').find(' ');
        auto program = std::filesystem::path{STANCE_EXAMPLES_DIR} / command.substr(0, name_end);
        const std::string line = enter + path_.string() + "\" && \"" + program.make_preferred().string() + '"' +
                                 command.substr(name_end) + " <in >out 2>errors";
        const bool succeeded = std::system(line.c_str()) == 0;
        return {succeeded, read("out"), read("errors")};
    }

    /// Runs a command that must succeed in silence.
    Outcome play(const std::string& command, const std::string& input = "") const {
        Outcome outcome = run(command, input);
        INFO(command);
        CHECK(outcome.errors.empty());
        REQUIRE(outcome.succeeded);
        return outcome;
    }

private:
    std::filesystem::path path_ =
        std::filesystem::temp_directory_path() / ("stance-example-" + std::to_string(std::random_device{}()));
};

inline Outcome play(const std::string& command, const std::string& input = "") { return Folder{}.play(command, input); }

}  // namespace examples
