// What gives an example --dot, --mermaid and --trace.
#pragma once

#include <concepts>
#include <memory>

#include <stance/debug.hpp>

#include "common/shell.hpp"

namespace example {

/// What a diagram is drawn from. An agent does not give out its chart, but nothing is lit before it starts.
template <class C>
stance::Chart<C> subject(const stance::FSM<C>& fsm) {
    return fsm.chart();
}

template <class C>
stance::MachineView subject(const stance::goap::Agent<C>& agent) {
    return agent;
}

/// For a planning agent, or a machine that may move in memory: `machine()` returns it, wherever it is now.
template <std::invocable Find>
Inspection inspect(Find machine) {
    constexpr std::size_t observations_kept = 100'000;
    const auto recorder = std::make_shared<stance::Recorder>(observations_kept);
    return {.dot = [=] { return stance::to_dot(subject(machine())); },
            .mermaid = [=] { return stance::to_mermaid(subject(machine())); },
            .record = [=] { stance::observe(machine(), *recorder); },
            .trace = [=] { return recorder->chrome_trace(machine()); }};
}

template <class C>
Inspection inspect(stance::FSM<C>& fsm) {
    return inspect([&fsm]() -> auto& { return fsm; });
}

}  // namespace example
