// Commands as people type and save them.
#pragma once

#include <deque>
#include <iosfwd>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace example {

/// A mistake in a command or an option. The shell answers it with the list of commands.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Reads the lines of a script in UTF-8, with any system's line ends.
class LineReader {
public:
    explicit LineReader(std::istream& input) : input_{input} {}

    /// The next line, or nothing at the end.
    std::optional<std::string> next();
    /// The number of the line last read, from 1.
    [[nodiscard]] int number() const { return number_; }

private:
    std::istream& input_;
    int number_ = 0;
    bool after_return_ = false;
};

/// Splits a line at blanks. Double quotes keep a word together, and `#` starts a comment.
std::vector<std::string> split(std::string_view line);

std::string lower_case(std::string word);

/// The words that are left to read. A command takes its arguments from them.
class Words {
public:
    explicit Words(const std::vector<std::string>& words) : words_(words.begin(), words.end()) {}
    /// Reads a line at a time, and only when it must, so that typed commands run as they are entered.
    explicit Words(LineReader& lines) : lines_{&lines} {}

    /// The next command's name in lower case, or nothing at the end.
    std::optional<std::string> command();

    /// Takes the next word on this line if it is `word`, in any case.
    bool accept(std::string_view word);
    [[nodiscard]] bool number_follows() const;

    // Each takes one argument, or throws a UsageError.
    std::string word(std::string_view what);
    double number(std::string_view what, int lowest, int highest);
    int whole_number(std::string_view what, int lowest, int highest);
    double seconds();

private:
    double number(std::string_view what, int lowest, int highest, bool whole);
    bool fill();
    std::string take();

    std::deque<std::string> words_;
    LineReader* lines_ = nullptr;
    std::string command_;
};

}  // namespace example
