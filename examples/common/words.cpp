#include "common/words.hpp"

#include <cmath>
#include <cstdlib>
#include <istream>
#include <utility>

#include "common/say.hpp"

namespace example {
namespace {

constexpr int end_of_input = -1;

/// The length of the blank that `rest` starts with, or 0. Editors leave some that cannot be seen.
std::size_t blank_length(std::string_view rest) {
    constexpr std::string_view no_break_space = "\xC2\xA0";
    constexpr std::string_view zero_width_space = "\xE2\x80\x8B";
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    for (const std::string_view blank : {no_break_space, zero_width_space, byte_order_mark}) {
        if (rest.starts_with(blank)) return blank.size();
    }
    return static_cast<unsigned char>(rest.front()) <= ' ' ? 1 : 0;
}

std::optional<double> to_number(const std::string& word) {
    // strtod alone would also take "nan", "inf" and hexadecimal.
    if (word.empty() || word.find_first_not_of("0123456789+-.eE") != std::string::npos) return std::nullopt;
    char* end = nullptr;
    const double value = std::strtod(word.c_str(), &end);
    return *end == '\0' ? std::optional{value} : std::nullopt;
}

}  // namespace

std::optional<std::string> LineReader::next() {
    if (number_ == 0 && (input_.peek() == 0xFF || input_.peek() == 0xFE)) {
        encoding_ = input_.peek() == 0xFF ? Encoding::utf16_little : Encoding::utf16_big;
    }
    int unit = read_unit();
    if (after_return_ && unit == '\n') unit = read_unit();
    if (unit == end_of_input) return std::nullopt;

    std::string line;
    for (; unit != end_of_input && unit != '\n' && unit != '\r'; unit = read_unit()) append(line, unit);
    after_return_ = unit == '\r';
    ++number_;
    return line;
}

int LineReader::read_unit() {
    const int first = input_.get();
    const int second = encoding_ == Encoding::utf8 ? 0 : input_.get();
    if (!input_) return end_of_input;
    return encoding_ == Encoding::utf16_big ? first << 8 | second : second << 8 | first;
}

void LineReader::append(std::string& line, int unit) {
    if (encoding_ == Encoding::utf8 || unit < 0x80) {
        line += static_cast<char>(unit);
        return;
    }
    const bool starts_pair = (unit & 0xFC00) == 0xD800;
    const int code = starts_pair ? 0x10000 + ((unit & 0x3FF) << 10) + (read_unit() & 0x3FF) : unit;
    int trailing = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    line += static_cast<char>(0xFF80 >> trailing | code >> 6 * trailing);
    while (trailing-- > 0) line += static_cast<char>(0x80 | (code >> 6 * trailing & 0x3F));
}

std::vector<std::string> split(std::string_view line) {
    std::vector<std::string> words;
    bool in_word = false;
    bool quoted = false;
    while (!line.empty() && (in_word || line.front() != '#')) {
        const std::size_t blank = quoted ? 0 : blank_length(line);
        if (blank == 0) {
            if (!in_word) words.emplace_back();
            if (line.front() == '"') {
                quoted = !quoted;
            } else {
                words.back() += line.front();
            }
        }
        in_word = blank == 0;
        line.remove_prefix(in_word ? 1 : blank);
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
