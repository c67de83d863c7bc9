#include "common/words.hpp"

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <istream>
#include <utility>

#include "common/say.hpp"

namespace example {
namespace {

std::optional<double> to_number(const std::string& word) {
    // strtod alone would also take "nan", "inf" and hexadecimal.
    if (word.empty() || word.find_first_not_of("0123456789+-.eE") != std::string::npos) return std::nullopt;
    char* end = nullptr;
    const double value = std::strtod(word.c_str(), &end);
    return *end == '\0' ? std::optional{value} : std::nullopt;
}

}  // namespace

std::optional<std::string> LineReader::next() {
    if (after_return_ && input_.peek() == '\n') input_.get();
    if (input_.peek() == EOF) return std::nullopt;
    ++number_;
    std::string line;
    char letter = 0;
    while (input_.get(letter) && letter != '\n' && letter != '\r') line += letter;
    after_return_ = letter == '\r';
    if (line.find('\0') != std::string::npos) throw UsageError{"this is not UTF-8 text. Save the script as UTF-8"};
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    return line.starts_with(byte_order_mark) ? line.substr(byte_order_mark.size()) : line;
}

std::vector<std::string> split(std::string_view line) {
    std::vector<std::string> words;
    bool in_word = false;
    bool quoted = false;
    for (const char letter : line) {
        if (letter == '#' && !in_word) break;
        const bool blank = !quoted && static_cast<unsigned char>(letter) <= ' ';
        if (!blank && !in_word) words.emplace_back();
        in_word = !blank;
        if (letter == '"') {
            quoted = !quoted;
        } else if (in_word) {
            words.back() += letter;
        }
    }
    if (quoted) throw UsageError{"a quotation mark is not closed"};
    return words;
}

std::string lower_case(std::string word) {
    for (char& letter : word) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return word;
}

std::optional<std::string> Words::command() {
    while (fill()) {
        // A shell may hand over a whole command, "wait 3", as one argument.
        const std::vector<std::string> parts = split(take());
        if (parts.empty()) continue;
        words_.insert(words_.begin(), parts.begin() + 1, parts.end());
        return command_ = lower_case(parts.front());
    }
    return std::nullopt;
}

bool Words::accept(std::string_view word) {
    if (words_.empty() || lower_case(words_.front()) != word) return false;
    words_.pop_front();
    return true;
}

bool Words::number_follows() const { return !words_.empty() && to_number(words_.front()); }

std::string Words::word(std::string_view what) {
    if (!fill()) throw UsageError{text(command_, " needs ", what)};
    return take();
}

double Words::number(std::string_view what, int lowest, int highest) { return number(what, lowest, highest, false); }

int Words::whole_number(std::string_view what, int lowest, int highest) {
    return static_cast<int>(number(what, lowest, highest, true));
}

double Words::number(std::string_view what, int lowest, int highest, bool whole) {
    const std::string written = word(what);
    const std::vector<std::string> parts = split(written);
    const std::optional<double> value = parts.size() == 1 ? to_number(parts.front()) : std::nullopt;
    if (value && *value >= lowest && *value <= highest && (!whole || *value == std::floor(*value))) return *value;
    throw UsageError{text(command_, " needs ", what, " from ", lowest, " to ", highest, ", not \"", written, '"')};
}

double Words::seconds() {
    constexpr int one_day = 86'400;
    return number("a number of seconds", 0, one_day);
}

bool Words::fill() {
    while (words_.empty()) {
        const std::optional<std::string> line = lines_ != nullptr ? lines_->next() : std::nullopt;
        if (!line) return false;
        for (std::string& word : split(*line)) words_.push_back(std::move(word));
    }
    return true;
}

std::string Words::take() {
    std::string word = std::move(words_.front());
    words_.pop_front();
    return word;
}

}  // namespace example
