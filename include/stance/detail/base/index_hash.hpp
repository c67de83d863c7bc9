#pragma once

#include <cstddef>
#include <string_view>  // declares std::hash, at a fraction of the cost of <functional>

namespace stance::detail {

/// The `std::hash` of an id. It leaves out the id's owner, whose tag may differ from run to run, so that a game's
/// hash tables keep their order.
template <class Id>
struct IndexHash {
    [[nodiscard]] constexpr std::size_t operator()(Id id) const noexcept { return id.index(); }
};

}  // namespace stance::detail
