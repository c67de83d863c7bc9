// How far the tables have taken a call, for the Engine or the Update that finishes it.
#pragma once

#include <cstdint>

#include <stance/detail/chart/shortcuts.hpp>

namespace stance::detail {

/// What comes next in an update. All but the first two are parts of the moment at which the machine's clock stands.
enum class Stage : std::uint8_t {
    pauses,
    frame,        ///< all its moments
    settling,     ///< what follows the moment's `at`s
    transitions,  ///< the moment's first poll
    timers,       ///< those that lost a tie in that poll
    everys,
    stays
};

/// A selection has asked all that ranks up to and including these. The first is null if it has not begun.
struct Asked {
    const Candidate* first = nullptr;
    const Candidate* second = nullptr;  ///< of a later lane, or null
    bool has_refused = false;           ///< if set, `first` was asked and does not hold; if not, both hold
};

struct Handover {
    Stage stage;
    bool drains = false;  ///< the machine has yet to settle, and to serve its queue, before that stage
    Ticks since;          ///< the moment before the present one, or the frame's start
    Ticks end;
    const Candidate* immediate = nullptr;  ///< an `immediately()` that holds
    Asked asked{};
    const Candidate* jump = nullptr;  ///< of the jumps that were taken, the one that entered the most
    std::uint32_t steps = 0;          ///< how many those were
    std::uint32_t held_pause = none;  ///< in `Stage::pauses`, a guard that holds
    StateIndex paused = no_state;     ///< later, the depth from which all lanes are paused, and have been held still
    StateIndex stayed = 0;            ///< in `Stage::stays`, the states up to this one have had theirs
};

}  // namespace stance::detail
