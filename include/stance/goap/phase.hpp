#pragma once
#pragma push_macro("new")
#undef new

#include <cstdint>

namespace stance::goap {

/// Which of its three states an agent is in. The numbers are part of the save format.
enum class Phase : std::uint8_t { stopped, plan, move_to, animate };

}  // namespace stance::goap

#pragma pop_macro("new")
