#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <stance/goap/detail/buffers.hpp>
#include <stance/goap/fact.hpp>

namespace stance::detail::planning {

/// A problem cut down to what can matter, and independent of the domain that it came from.
///
/// A state has one bit for each condition that is needed and can change, so `fact` and `!fact` are separate bits and
/// more bits are never worse. The goal's conditions come first.
struct Task {
    static constexpr std::uint32_t no_key = ~std::uint32_t{0};

    struct Move {
        double cost;
        goap::ActionId action;
        /// The bit of the precondition that is furthest from the start, or `no_key` if all hold there.
        std::uint32_t key;
    };

    /// The bit sets that each move has, in this order.
    enum Mask : std::size_t { needs, gives, takes, masks_per_move };

    std::size_t width = 1;    // words in a state
    std::vector<Move> moves;  // in the order of declaration
    std::vector<Word> masks;
    std::vector<Word> start;
    std::vector<Word> goal;
    std::size_t goal_bits = 0;

    [[nodiscard]] const Word* mask(std::size_t move, Mask which) const noexcept {
        return masks.data() + (move * masks_per_move + which) * width;
    }
    [[nodiscard]] Word* mask(std::size_t move, Mask which) noexcept {
        return masks.data() + (move * masks_per_move + which) * width;
    }
};

}  // namespace stance::detail::planning
