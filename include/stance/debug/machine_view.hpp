#pragma once

#include <cstddef>

#include <stance/detail/machine.hpp>
#include <stance/fsm.hpp>

namespace stance {

/// A parameter through which the debugging tools read one machine. It lasts until that machine is next changed.
class MachineView {
public:
    MachineView() = default;

    template <class C>
    MachineView(const FSM<C>& fsm) noexcept : inside_{detail::Access::inside(fsm)} {}

private:
    friend struct detail::Access;

    detail::Machine inside_;
};

}  // namespace stance
