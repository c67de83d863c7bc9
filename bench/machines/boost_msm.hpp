// Boost.MSM's backmp11 back end, set up for speed: no event queue, functor rows, and the context carried by the event.
#pragma once

#include <boost/mp11/list.hpp>
#include <boost/msm/backmp11/state_machine.hpp>
#include <boost/msm/front/functor_row.hpp>
#include <boost/msm/front/state_machine_def.hpp>

namespace workload {

namespace front = boost::msm::front;
namespace back = boost::msm::backmp11;
using boost::mp11::mp_list;
using front::none;
using front::Row;

struct NoQueue : back::state_machine_config {
    template <class T>
    using event_container = back::no_event_container<T>;
};

template <class Derived>
struct Quiet : front::state_machine_def<Derived> {
    template <class Event, class Machine>
    void no_transition(const Event&, Machine&, int) {}
};

/// A state whose entry calls a member of the context.
template <auto action>
struct Entering : front::state<> {
    template <class Event, class Machine>
    void on_entry([[maybe_unused]] const Event& event, Machine&) {
        if constexpr (requires { event.context; }) (event.context.*action)();
    }
};

/// A guard or an action that calls a member of the context.
template <auto member>
struct Member {
    template <class Event, class Machine, class Source, class Target>
    auto operator()(const Event& event, Machine&, Source&, Target&) const {
        return (event.context.*member)();
    }
};

template <class Context>
struct FrameOf {
    Context& context;
    float dt;
};

}  // namespace workload
