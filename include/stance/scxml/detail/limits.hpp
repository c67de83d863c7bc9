// What a file may not exceed. docs/scxml.md lists these.
#pragma once

#include <cstddef>

namespace stance::detail::scxml {

inline constexpr std::size_t max_file_mebibytes = 16;
inline constexpr std::size_t max_nesting = 100;  ///< of states, and of the brackets in an expression
inline constexpr std::size_t max_name_bytes = 200;
/// Transitions, their guards and their actions, counted once for each event that the transition matches.
inline constexpr std::size_t max_parts = 500'000;
inline constexpr std::size_t max_problems = 1'000;  ///< and as many warnings
/// Delayed events that wait in one machine, apart from those of its active states' `onentry`.
inline constexpr std::size_t max_waiting_sends = 1'000;

}  // namespace stance::detail::scxml
