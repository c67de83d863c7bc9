// States and transitions written as classes.
//
// An object that is given by value is a prototype: each machine owns a copy, which is copied and moved with the
// machine and keeps its members across visits. An object that is given by `std::shared_ptr` serves every machine,
// so it keeps what belongs to one agent in the context.
//
// `C` is the builder's context or a base of it, so one class can serve several kinds of agent.
#pragma once

#include <stance/archive.hpp>
#include <stance/control.hpp>

namespace stance {

/// A state's behaviour. Each hook runs before the actions that were added to the same state.
template <class C>
class State {
public:
    State() = default;
    State(const State&) = default;
    State(State&&) noexcept = default;
    State& operator=(const State&) = default;
    State& operator=(State&&) noexcept = default;
    virtual ~State() = default;

    virtual void enter(C&, Control&) {}
    virtual void stay(C&, Control&) {}
    virtual void exit(C&, Control&) {}

    /// Saves or loads an owned object's members. If its class has any, a save or a checksum is an error without an
    /// override, which may be empty. A member that it leaves out is loaded with the prototype's value.
    virtual void serialize(Archive& archive) { detail::stream_of(archive).default_hook_ran = true; }
};

/// A transition's behaviour. `decide` and `fire` run before the transition's other guards and actions.
template <class C>
class Transition {
public:
    Transition() = default;
    Transition(const Transition&) = default;
    Transition(Transition&&) noexcept = default;
    Transition& operator=(const Transition&) = default;
    Transition& operator=(Transition&&) noexcept = default;
    virtual ~Transition() = default;

    /// Its source was entered: reset, subscribe. `Control::transition()` is the id to `trigger` later.
    virtual void arm(C&, Control&) {}
    /// A guard, with no side effects.
    [[nodiscard]] virtual bool decide(const C&, const Control&) const { return true; }
    virtual void fire(C&, Control&) {}
    /// Its source is being left, or the machine stopped: unsubscribe.
    virtual void disarm(C&, Control&) {}

    /// Saves or loads an owned object's members. If its class has any, a save or a checksum is an error without an
    /// override, which may be empty. A member that it leaves out is loaded with the prototype's value.
    virtual void serialize(Archive& archive) { detail::stream_of(archive).default_hook_ran = true; }
};

}  // namespace stance
