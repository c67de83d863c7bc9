#pragma once

#include <cstddef>

#include <stance/detail/machine/machine.hpp>
#include <stance/fsm.hpp>

namespace stance {

template <class C>
class Crowd;

namespace goap {
template <class C>
class Agent;
}

/// A parameter through which the debugging tools read one machine: pass an `FSM`, `{crowd, index}` or a
/// `goap::Agent`. It lasts until that machine is next changed.
class MachineView {
public:
    MachineView() = default;

    template <class C>
    MachineView(const FSM<C>& given_fsm) noexcept : inside_{detail::Access::inside(given_fsm)} {}

    template <class C>
    MachineView(const Crowd<C>& crowd, std::size_t agent)
        : inside_{detail::Access::inside(crowd).view("a debugging tool", agent)} {}

    /// Its states are "Agent/Plan", "Agent/MoveTo" and "Agent/Animate".
    template <class C>
    MachineView(const goap::Agent<C>& given_agent) noexcept
        : MachineView{detail::Access::inside(given_agent).machine} {}

private:
    friend struct detail::Access;

    detail::Machine inside_;
};

}  // namespace stance
