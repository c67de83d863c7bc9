#pragma once
#pragma push_macro("new")
#undef new

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <stance/ids.hpp>

namespace stance {

/// The transitions out of a machine's active states: by source, outermost first, and then as declared. After them come
/// the active states' `may_go_to`s and, if an event was asked about, their `on_event`s for it.
struct Explanation {
    /// What holds a transition back. Where several things do, it is the first in this list.
    enum class Obstacle : std::uint8_t {
        nothing,           ///< it fires on the next update, or on the event that was asked about
        disabled,          ///< by `set_enabled`
        finished,          ///< a top-level final state is active
        paused,            ///< its source stands still, by its own `paused_while` or an ancestor's
        target_active,     ///< an `any()` whose target is active already
        needs_completion,  ///< `on_done()`, and its source is not complete
        needs_timer,       ///< `on(timer)`, and that timer is not set
        waiting,           ///< for its delay, or for its timer to run out
        too_late,          ///< its `before` has passed, or it is a timer that has fired in this visit
        needs_event,       ///< its guards are not run, since they may read the event
        guard_false,
        needs_trigger,  ///< `manual()`, and a `trigger` would fire it
        outranked,      ///< it holds, but another goes first
        needs_go_to,    ///< a `may_go_to`, which only a callback can take
    };

    /// How one transition out of an active state stands.
    struct Prospect {
        TransitionId transition;  ///< null for a `may_go_to` or an `on_event`
        StateId source;           ///< null for the root
        Obstacle obstacle = Obstacle::nothing;
        double seconds_left = 0;  ///< if `waiting`
        std::size_t guard = 0;    ///< if `guard_false`, which one, from 0; a class's `decide` comes before lambdas
        TransitionId rival;       ///< if `outranked`, by which
        std::string route;        ///< "Search -> Patrol"
        std::string reason;       ///< "1.2 s still to wait"
    };

    std::vector<Prospect> prospects;

    [[nodiscard]] auto begin() const noexcept { return prospects.begin(); }
    [[nodiscard]] auto end() const noexcept { return prospects.end(); }

    /// Null if the transition's source is not active.
    [[nodiscard]] const Prospect* find(TransitionId transition) const noexcept {
        for (const Prospect& prospect : prospects) {
            if (transition && prospect.transition == transition) return &prospect;
        }
        return nullptr;
    }

    /// A line for each transition.
    [[nodiscard]] std::string text() const {
        std::string lines;
        for (const Prospect& prospect : prospects) lines += prospect.route + ": " + prospect.reason + '\n';
        return lines;
    }
};

}  // namespace stance

#pragma pop_macro("new")
