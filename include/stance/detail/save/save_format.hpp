// The numbers that the writer and the reader of a machine's save share. docs/save-format.md specifies the format.
#pragma once

#include <cstdint>

#include <stance/detail/chart/draft.hpp>

namespace stance::detail {

enum class SavedPhase : std::uint8_t { never_started, stopped, running };

enum class SavedName : std::uint8_t {
    plain,
    history,
    /// The saving chart gave this very path to `formerly` on some state, so the save is newer than that rename.
    reused,
};

enum class SavedOwner : std::uint8_t { state, transition };

/// What a transition waits for and how it is delayed, which tells apart those with one source and target.
constexpr std::uint64_t saved_form(const DeclaredTransition& transition) noexcept {
    static_assert(Wait::immediate == Wait{1} && Wait::done == Wait{2} && Wait::manual == Wait{3} &&
                      Wait::event_type == Wait{4} && Wait::event_value == Wait{5} && Delay::computed == Delay{2},
                  "these numbers are in saves");
    return static_cast<std::uint64_t>(transition.wait) + 8 * static_cast<std::uint64_t>(transition.delay);
}

}  // namespace stance::detail
