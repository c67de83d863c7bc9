// How far a mistyped name is from a real one.
#pragma once

#include <cstddef>
#include <string_view>

#include <stance/detail/base/config.hpp>

namespace stance::detail {

constexpr char without_case(char letter) noexcept {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

/// How many letters must be added, dropped, replaced or swapped with a neighbour to turn one name into the other.
/// Case is ignored, and so is all but the end of a very long name.
STANCE_LAZY STANCE_COLD std::size_t count_typos(std::string_view typed, std::string_view name) noexcept {
    constexpr std::size_t longest = 48;
    if (typed.size() > longest) typed.remove_prefix(typed.size() - longest);
    if (name.size() > longest) name.remove_prefix(name.size() - longest);
    const auto same = [&](std::size_t typed_end, std::size_t name_end) {
        return without_case(typed[typed_end - 1]) == without_case(name[name_end - 1]);
    };
    // Row i % 3, column j: the count for the first i letters of `typed` and the first j of `name`.
    std::size_t rows[3][longest + 1] = {};
    for (std::size_t i = 0; i <= typed.size(); ++i) {
        std::size_t* const row = rows[i % 3];
        const std::size_t* const above = rows[(i + 2) % 3];
        for (std::size_t j = 0; j <= name.size(); ++j) {
            row[j] = i + j;
            if (i == 0 || j == 0) continue;
            const auto offer = [&](std::size_t offered_count) {
                row[j] = offered_count < row[j] ? offered_count : row[j];
            };
            offer(above[j] + 1);
            offer(row[j - 1] + 1);
            offer(above[j - 1] + (same(i, j) ? 0 : 1));
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) offer(rows[(i + 1) % 3][j - 2] + 1);
        }
    }
    return rows[typed.size() % 3][name.size()];
}

}  // namespace stance::detail
