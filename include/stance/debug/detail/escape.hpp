// Keeps any name plain text in DOT, Mermaid and JSON.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <stance/detail/base/spelling.hpp>
#include <stance/detail/base/text.hpp>

namespace stance::detail {

/// Takes one UTF-8 character from the front of `text`. A byte that starts none gives U+FFFD.
inline std::string_view take_letter(std::string_view& text) noexcept {
    const auto byte = [&](std::size_t at) { return at < text.size() ? static_cast<unsigned char>(text[at]) : 0U; };
    const unsigned lead = byte(0);
    const std::size_t size = lead < 0x80 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    // The second byte's range rules out overlong forms, surrogates, and anything past U+10FFFF.
    const unsigned least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    const unsigned most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    bool valid = size == 1 || (lead >= 0xC2 && lead <= 0xF4 && byte(1) >= least && byte(1) <= most);
    for (std::size_t at = 2; at < size; ++at) valid = valid && (byte(at) & 0xC0U) == 0x80;
    const std::string_view letter = valid ? text.substr(0, size) : "\xEF\xBF\xBD";
    text.remove_prefix(valid ? size : 1);
    return letter;
}

inline bool is_control(std::string_view letter) noexcept { return static_cast<unsigned char>(letter[0]) < 0x20; }

/// Unicode's visible symbol for a control character, which a picture could not show.
inline std::string control_picture(char control) { return {'\xE2', '\x90', static_cast<char>(0x80 + control)}; }

inline std::string json_string(std::string_view text) {
    std::string quoted = "\"";
    while (!text.empty()) {
        const std::string_view letter = take_letter(text);
        if (is_control(letter)) {
            append(quoted, {letter[0] < 16 ? "\\u000" : "\\u001", {&"0123456789abcdef"[letter[0] % 16], 1}});
        } else {
            append(quoted, {letter == "\"" || letter == "\\" ? "\\" : "", letter});
        }
    }
    return quoted + '"';
}

inline std::string dot_string(std::string_view text) {
    std::string quoted = "\"";
    while (!text.empty()) {
        const std::string_view letter = take_letter(text);
        if (is_control(letter)) {
            quoted += letter == "\n" ? "\\n" : control_picture(letter[0]);
        } else if (letter == "&") {
            quoted += "&amp;";  // Graphviz decodes entities in plain strings too
        } else {
            append(quoted, {letter == "\"" || letter == "\\" ? "\\" : "", letter});
        }
    }
    return quoted + '"';
}

constexpr bool is_digit(char letter) noexcept { return letter >= '0' && letter <= '9'; }
constexpr bool is_wordlike(char letter) noexcept {
    return is_digit(letter) || (without_case(letter) >= 'a' && without_case(letter) <= 'z');
}

/// Whether Mermaid's grammar, Markdown and HTML all leave this ASCII character alone between these neighbours.
constexpr bool is_plain_in_mermaid(char before, char letter, char after) noexcept {
    switch (letter) {
    case ' ': return before > ' ' && after > ' ';
    case '.': return is_digit(before) && is_digit(after);
    case '_':
    case '-': return is_wordlike(before) && is_wordlike(after);
    default: return is_wordlike(letter) || letter == ',' || letter == '?' || letter == '(' || letter == '/';
    }
}

inline bool starts_with_word(std::string_view text, std::string_view lower_case_word) noexcept {
    for (std::size_t at = 0; at < lower_case_word.size(); ++at) {
        if (at == text.size() || without_case(text[at]) != lower_case_word[at]) return false;
    }
    return true;
}

inline std::string mermaid_text(std::string_view text) {
    std::string escaped;
    for (char before = '\0'; !text.empty();) {
        // Mermaid takes any line with "direction LR" in it for a statement, quoted or not.
        const bool keyword = starts_with_word(text, "direction");
        const std::string_view letter = take_letter(text);
        if (is_control(letter)) {
            escaped += letter == "\n" ? "<br>" : control_picture(letter[0]);
        } else if (letter == "\xC2\xB0" || letter == "\xC2\xB6") {
            // Mermaid's own stand-ins for entities are made of the degree sign and the pilcrow.
            append(escaped, {"#", Number{static_cast<unsigned char>(letter[1])}, ";"});
        } else if (letter.size() > 1 ||
                   (!keyword && is_plain_in_mermaid(before, letter[0], text.empty() ? '\0' : text[0]))) {
            escaped += letter;
        } else {
            append(escaped, {"#", Number{static_cast<std::uint64_t>(letter[0])}, ";"});
        }
        before = letter[0];
    }
    return escaped;
}

}  // namespace stance::detail
