// Why is this machine not doing something? These run guards and nothing else, and change nothing.
#pragma once
#pragma push_macro("new")
#undef new

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

#include <stance/debug/detail/explainer.hpp>
#include <stance/debug/explanation.hpp>
#include <stance/debug/machine_view.hpp>
#include <stance/fsm.hpp>

namespace stance {
namespace detail {

template <class T>
inline constexpr bool is_planning_agent = false;
template <class C>
inline constexpr bool is_planning_agent<goap::Agent<C>> = true;

template <class T>
concept PlanningAgent = is_planning_agent<T>;

template <class C>
Explanation explain_in_crowd(const Crowd<C>& crowd, std::span<const C> agents, std::size_t agent, const Event* event) {
    const Machine machine = Access::inside(crowd).view("explain()", agent);
    if (machine.chart == nullptr) return {};
    if (agents.size() == crowd.size())
        return explain_machine(machine, agent, crowd.id(agent), std::addressof(agents[agent]), event);
    report(machine.chart, {"explain() was given a span of ", Number{agents.size()}, " contexts for a crowd of ",
                           Number{crowd.size()}, ". Pass the span that update() gets."});
    return {};
}

}  // namespace detail

/// Each transition out of the active states, and what holds it back at the machine's present time. It is empty if
/// the machine is not running.
template <class C>
[[nodiscard]] Explanation explain(const FSM<C>& fsm, const std::type_identity_t<C>& context) {
    return detail::explain_machine(detail::Access::inside(fsm), 0, detail::lone_agent_id(), std::addressof(context),
                                   nullptr);
}

/// What `send` would do with `event`: only the transitions that wait for it, with their guards run.
template <class C, detail::EventValue E>
[[nodiscard]] Explanation explain(const FSM<C>& fsm, const std::type_identity_t<C>& context, const E& event) {
    const detail::Event view = detail::view_of(event);
    return detail::explain_machine(detail::Access::inside(fsm), 0, detail::lone_agent_id(), std::addressof(context),
                                   &view);
}

/// Likewise for one agent of a crowd.
template <class C>
[[nodiscard]] Explanation explain(const Crowd<C>& crowd, std::span<const std::type_identity_t<C>> agents,
                                  std::size_t agent) {
    return detail::explain_in_crowd(crowd, agents, agent, nullptr);
}

template <class C, detail::EventValue E>
[[nodiscard]] Explanation explain(const Crowd<C>& crowd, std::span<const std::type_identity_t<C>> agents,
                                  std::size_t agent, const E& event) {
    const detail::Event view = detail::view_of(event);
    return detail::explain_in_crowd(crowd, agents, agent, &view);
}

/// Only a signpost, which gives way to the more specialised function in <stance/debug/explain_agent.hpp>.
template <detail::PlanningAgent T>
Explanation explain(const T& /*agent*/) {
    static_assert(!detail::is_planning_agent<T>,
                  "stance: explain(agent) needs #include <stance/debug/explain_agent.hpp>.");
    return {};
}

}  // namespace stance

#pragma pop_macro("new")
