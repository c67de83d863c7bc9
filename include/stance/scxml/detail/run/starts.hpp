// The actions of initial transitions and of histories' defaults. They follow their state's <onentry>, but only if the
// step has not named a way into that state. So whatever names one first marks each state that it passes through.
#pragma once

#include <cstddef>
#include <optional>

#include <stance/detail/base/owners.hpp>
#include <stance/detail/machine/history.hpp>
#include <stance/scxml/detail/words.hpp>

namespace stance::detail::scxml {

template <class C>
class Starts {
public:
    struct Start {
        Vector<StateId> targets;
        Deed<C> actions;
        /// A state's is set if this step passes through it, and a history's if this step takes its default.
        std::optional<std::size_t> mark;
        Vector<std::size_t> histories;  ///< those of the state that have actions
    };

    Vector<Start> of_state;  ///< for the root and each of the file's states, in the order declared

    /// Runs after the step's exits, and before it enters any of `targets`.
    void aim(const Vector<StateId>& targets, C& context, Control& control) const {
        const Machine& machine = Access::call_of(control).focus();
        const ChartData& chart = *machine.chart;
        const auto pass_down_to = [&](StateIndex state) {
            while (!machine.is_active(state = chart.states[state].parent)) {
                const std::size_t declared = chart.states[state].declared;
                if (declared < of_state.size()) set_mark(of_state[declared], control);
            }
        };
        for (const StateId id : targets) {
            const StateIndex target = chart.index_of(id);
            const StateNode& node = chart.states[target];
            const Start& start = of_state[node.declared];
            if (!is_history(node.kind) || machine.recorded(chart.states[node.parent])[0] != 0) {
                resolve_target(machine, target, pass_down_to);
            } else if (start.targets.empty()) {
                pass_down_to(node.parent);  // which then starts as it normally does
            } else {
                if (start.actions)
                    machine.is_active(node.parent) ? start.actions(context, control) : set_mark(start, control);
                aim(start.targets, context, control);
            }
        }
    }

    /// Runs after a state's <onentry>.
    void enter(std::size_t state, C& context, Control& control) const {
        const Start& start = of_state[state];
        Memory& memory = Memory::of(control);
        if (start.mark && !memory.clear(*start.mark) && !leads_elsewhere(start, control)) {
            if (start.actions) start.actions(context, control);
            aim(start.targets, context, control);
        }
        for (const std::size_t history : start.histories) {
            if (memory.clear(*of_state[history].mark)) of_state[history].actions(context, control);
        }
    }

private:
    static void set_mark(const Start& start, const Control& control) noexcept {
        if (start.mark) Memory::of(control).set(*start.mark, 1);
    }

    /// A `go_to`, or a transition that C++ added, marks nothing. But it shows if it leads to another child.
    static bool leads_elsewhere(const Start& start, const Control& control) noexcept {
        const ChartData& chart = *Access::call_of(control).machine.chart;
        const StateIndex state = chart.index_of(control.state());
        const StateIndex leaf = chart.index_of(control.to());
        const StateIndex target = chart.index_of(start.targets.front());
        return chart.contains(state, leaf) && !is_history(chart.states[target].kind) &&
               child_toward(chart, state, leaf) != child_toward(chart, state, target);
    }
};

}  // namespace stance::detail::scxml
