// Message building. One out-of-line function keeps error paths small and quick to compile.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include <stance/detail/config.hpp>

namespace stance::detail {

using TextParts = std::initializer_list<std::string_view>;

STANCE_COLD void append(std::string& text, TextParts parts) {
    for (const std::string_view part : parts) text.append(part.data(), part.size());
}

STANCE_COLD std::string concat(TextParts parts) {
    std::string text;
    append(text, parts);
    return text;
}

}  // namespace stance::detail
