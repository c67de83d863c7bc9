#pragma once
#pragma push_macro("new")
#undef new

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

namespace detail {

/// What an observer needs to know of a machine, a crowd or an agent, to tell it from others.
struct Observed {
    TraceSink* sink = nullptr;        ///< its own
    TraceSink* crowd_sink = nullptr;  ///< an agent's whole crowd's
    const void* address = nullptr;    ///< of the machine or the crowd
    AgentId id{};                     ///< an agent's
    Ticks now = 0;
};

inline Observed as_observed(const Machine& machine) noexcept {
    return {machine.sink(), nullptr, &machine, {}, machine.now};
}

/// For an agent, or for `everyone`.
template <class Core>
Observed as_observed(const Core& crowd, std::size_t agent) {
    if (agent >= crowd.size()) return {crowd.sink(agent), nullptr, &crowd, {}, crowd.now()};
    return {crowd.sink(agent), crowd.sink(everyone), &crowd, crowd.id(agent), crowd.now()};
}

struct ViewedMachine : Machine {
    Observed source;
};

}  // namespace detail

/// A parameter through which the debugging tools read one machine: pass an `FSM`, `{crowd, index}` or a
/// `goap::Agent`. It lasts until that machine is next changed.
class MachineView {
public:
    MachineView() = default;

    template <class C>
    MachineView(const FSM<C>& given_fsm) noexcept
        : inside_{detail::Access::inside(given_fsm), detail::as_observed(detail::Access::inside(given_fsm))} {}

    template <class C>
    MachineView(const Crowd<C>& crowd, std::size_t agent)
        : inside_{detail::Access::inside(crowd).view("a debugging tool", agent),
                  detail::as_observed(detail::Access::inside(crowd), agent)} {}

    /// Its states are "Agent/Plan", "Agent/MoveTo" and "Agent/Animate".
    template <class C>
    MachineView(const goap::Agent<C>& given_agent) noexcept
        : MachineView{detail::Access::inside(given_agent).machine} {}

private:
    friend struct detail::Access;

    detail::ViewedMachine inside_;
};

}  // namespace stance

#pragma pop_macro("new")
