// The small world that some examples play in, and its picture. (0, 0) is the top left corner.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>

#include "common/plane.hpp"
#include "common/words.hpp"

namespace example {

inline constexpr int field_width = 30;
inline constexpr int field_height = 11;

inline Vec within_field(Vec place) {
    return {std::clamp<float>(place.x, 0, field_width), std::clamp<float>(place.y, 0, field_height)};
}

/// Takes the arguments X and Y.
inline Vec read_place(Words& words) {
    return {static_cast<float>(words.number("an X", 0, field_width)),
            static_cast<float>(words.number("a Y", 0, field_height))};
}

class Picture {
public:
    Picture() {
        const std::string edge = '+' + std::string(columns, '-') + "+\n";
        text_ = edge;
        for (int row = 0; row <= field_height; ++row) text_ += '|' + std::string(columns, ' ') + "|\n";
        text_ += edge;
    }

    void put(Vec place, char mark) {
        const Vec cell = within_field(place);
        const auto row = static_cast<std::size_t>(std::lround(cell.y)) + 1;
        const auto column = static_cast<std::size_t>(std::lround(cell.x * 2)) + 1;
        text_[row * (columns + 3) + column] = mark;
    }

    [[nodiscard]] const std::string& text() const { return text_; }

private:
    static constexpr std::size_t columns = field_width * 2 + 1;  // a character is half as wide as it is tall

    std::string text_;
};

}  // namespace example
