#pragma once

#include <cstddef>
#include <cstdlib>
#include <string>
#include <string_view>
#include <vector>

#include <stance/detail/base/config.hpp>

namespace stance::detail {

/// Sorts the pieces of `bytes` that lie between neighbouring `bounds`, as strings of unsigned bytes.
STANCE_LAZY void sort_pieces(std::vector<std::byte>& bytes, const std::vector<std::size_t>& bounds) {
    if (bounds.size() <= 2) return;
    char* next = reinterpret_cast<char*>(bytes.data()) + bounds.front();
    const std::string unsorted{next, bounds.back() - bounds.front()};
    std::vector<std::string_view> pieces(bounds.size() - 1);
    for (std::size_t at = 0; at < pieces.size(); ++at) {
        pieces[at] = {unsorted.data() + (bounds[at] - bounds.front()), bounds[at + 1] - bounds[at]};
    }
    // With std::sort, every file that includes Stance would have to parse <algorithm>.
    std::qsort(pieces.data(), pieces.size(), sizeof(std::string_view), [](const void* one, const void* other) {
        return static_cast<const std::string_view*>(one)->compare(*static_cast<const std::string_view*>(other));
    });
    for (const std::string_view piece : pieces) next += piece.copy(next, piece.size());
}

}  // namespace stance::detail
