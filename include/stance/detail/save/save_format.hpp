// The numbers that the writer and the reader of a machine's save share. docs/save-format.md specifies the format.
#pragma once

#include <cstdint>

#include <stance/detail/chart/nodes.hpp>

namespace stance::detail {

enum class SavedPhase : std::uint8_t { never_started, stopped, running };

enum class SavedName : std::uint8_t {
    plain,
    history,
    /// The saving chart gave this very path to `formerly` on some state, so the save is newer than that rename.
    reused,
};

enum class SavedOwner : std::uint8_t { state, transition, visits };

/// What a transition waits for and how it is delayed, which tells apart those with one source and target.
constexpr std::uint64_t saved_form(const DeclaredTransition& transition) noexcept {
    static_assert(Wait::immediate == Wait{1} && Wait::done == Wait{2} && Wait::manual == Wait{3} &&
                      Wait::event_type == Wait{4} && Wait::event_value == Wait{5} && Wait::timer == Wait{6} &&
                      Delay::computed == Delay{2},
                  "these numbers are in saves");
    return static_cast<std::uint64_t>(transition.wait) + 8 * static_cast<std::uint64_t>(transition.delay);
}

/// Added to the kind of an `at` or an `every` whose delay is computed.
inline constexpr std::uint64_t saved_as_computed = 4;

constexpr std::uint64_t saved_kind(const Timer& timer) noexcept {
    static_assert(TimerKind::every == TimerKind{1} && TimerKind::named == TimerKind{2}, "these numbers are in saves");
    return static_cast<std::uint64_t>(timer.kind) + (timer.computed != none ? saved_as_computed : 0);
}

/// An enum's value, by which a transition is told from its like. A timer's number would change with each patch.
constexpr std::uint64_t saved_event_value(const DeclaredTransition& transition) noexcept {
    return transition.wait == Wait::timer ? 0 : transition.event.value;
}

}  // namespace stance::detail
