// What gives an example --dot, --mermaid and --trace.
#pragma once

#include <concepts>
#include <functional>

#include <stance/debug/machine_view.hpp>
#include <stance/debug/observer.hpp>

#include "common/shell.hpp"

namespace example {

/// No template, so that the debugging tools are compiled once for all the examples.
Inspection inspect(const std::function<stance::MachineView()>& view,
                   const std::function<void(stance::Observer&)>& observe);

/// For a planning agent, or a machine that may move in memory: `machine()` returns it, wherever it is now.
template <std::invocable Find>
Inspection inspect(Find machine) {
    return inspect([=] { return stance::MachineView{machine()}; },
                   [=](stance::Observer& observer) { stance::observe(machine(), observer); });
}

template <class C>
Inspection inspect(stance::FSM<C>& fsm) {
    return inspect([&fsm]() -> auto& { return fsm; });
}

}  // namespace example
