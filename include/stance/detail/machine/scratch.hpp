// Working space for one call. A step selects at most one transition, and exits and enters at most one leaf, for
// each lane, so every list fits in an array with one element a lane.
#pragma once

#include <cstdint>

#include <stance/detail/chart/callback.hpp>

namespace stance::detail {

/// One part of a step: it exits whatever is active among the states `first` up to `last`, and enters anew there.
struct Move {
    std::uint32_t transition;  ///< or `none` for a start, a stop or a `go_to`
    StateIndex first;          ///< equal to `last` for a reaction
    StateIndex last;
};

/// A lane to empty, from its deepest state up to and including the state `first`.
struct Departure {
    StateIndex lane;
    StateIndex first;
};

struct LaneScratch {
    // Elements of lists.
    Move move;
    Passage passage;  ///< of that move
    Departure departure;
    StateIndex arrival;  ///< a leaf to enter
    // Facts about the lane itself.
    StateIndex goal;   ///< the deepest state known to be entered there; 0 between steps
    StateIndex asked;  ///< the shallowest state whose transitions this selection has tried
    StateIndex fresh;  ///< the least depth that this update has entered
    // The least depth that is paused, or `no_state`: see pauses.hpp.
    StateIndex paused;
    StateIndex paused_in_update;
};

}  // namespace stance::detail
