// Working space for one call. A step selects at most one transition, and exits and enters at most one leaf, for
// each lane, so every list fits in an array with one element a lane.
#pragma once

#include <cstdint>

#include <stance/detail/chart/nodes.hpp>

namespace stance::detail {

/// One part of a step: it exits whatever is active among the states `first` up to `last`, and enters anew there.
struct Move {
    std::uint32_t transition;  ///< or `none` for a start, a stop or a `go_to`
    StateIndex first;          ///< equal to `last` for a reaction
    StateIndex last;
    bool polled = false;  ///< it is taken inside a frame, though not as a timer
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
    StateIndex asked;     ///< the shallowest state whose transitions this selection has tried
    std::uint32_t timer;  ///< of its timers that come due at this moment, the transition that ranks last; or `none`
    StateIndex goal;      ///< the deepest state known to be entered there; 0 between steps
    StateIndex fresh;     ///< the least depth that this update has entered, or `no_state`
    StateIndex newest;    ///< likewise for the moment that is being played
    StateIndex paused;    ///< the least depth that is paused, or `no_state`: see pauses.hpp
    StateIndex paused_in_update;
    bool polled;  ///< it has had its polled step already, inside the frame

    STANCE_INLINE void reset() noexcept {
        goal = 0;
        fresh = newest = paused = paused_in_update = no_state;
        polled = false;
    }

    STANCE_INLINE void note_entry(StateIndex depth) noexcept {
        if (depth < fresh) fresh = depth;
        if (depth < newest) newest = depth;
    }
};

}  // namespace stance::detail
