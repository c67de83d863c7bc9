#pragma once

#include <cstddef>
#include <cstdint>

#include <stance/detail/base/array.hpp>
#include <stance/detail/base/owners.hpp>
#include <stance/goap/detail/buffers.hpp>
#include <stance/goap/fact.hpp>

namespace stance::detail::planning {

/// A problem cut down to what can matter, and independent of the domain that it came from.
///
/// A state has one bit for each condition that is needed and can change, so `fact` and `!fact` are separate bits.
/// Having one more bit set can then never rule out a move. The goal's conditions have the lowest bits.
struct Task {
    static constexpr std::uint32_t no_key = ~std::uint32_t{0};

    /// The search has a version of its own for each width up to this.
    static constexpr std::size_t widest_unrolled = 2;

    struct Move {
        double cost;
        goap::ActionId action;
        /// The bit of the precondition that is furthest from the start, or `no_key` if all hold there.
        std::uint32_t key;
    };

    /// The bit sets that each move has, in this order.
    enum Mask : std::size_t { needs, gives, takes, masks_per_move };

    std::size_t width = 1;  // words in a state
    Vector<Move> moves;     // in the order of declaration
    Vector<Word> masks;
    Vector<Word> start;
    Vector<Word> goal;
    std::size_t goal_bits = 0;
    /// For a wide task: the words of a state in which each move needs or gives anything.
    Vector<Range> spans;

    void find_spans() {
        spans.clear();
        for (std::size_t move = 0; width > widest_unrolled && move < moves.size(); ++move) {
            const auto unused = [&](std::size_t at) { return (mask(move, needs)[at] | mask(move, gives)[at]) == 0; };
            Range span{0, static_cast<std::uint32_t>(width)};
            while (!span.empty() && unused(span.first)) ++span.first;
            while (!span.empty() && unused(span.last - 1)) --span.last;
            spans.push_back(span);
        }
    }

    [[nodiscard]] const Word* mask(std::size_t move, Mask which) const noexcept {
        return masks.data() + (move * masks_per_move + which) * width;
    }
    [[nodiscard]] Word* mask(std::size_t move, Mask which) noexcept {
        return masks.data() + (move * masks_per_move + which) * width;
    }
};

}  // namespace stance::detail::planning
