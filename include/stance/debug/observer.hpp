#pragma once
#pragma push_macro("new")
#undef new

#include <cstddef>

#include <stance/debug/machine_view.hpp>
#include <stance/debug/observation.hpp>
#include <stance/fsm.hpp>

namespace stance {

/// Sees what a machine does, as it happens: an entry before the state's hooks, an exit after them, and a transition
/// before its actions. Machines refer to it by address, so it cannot be copied or moved.
class Observer {
public:
    Observer() = default;
    Observer(const Observer&) = delete;
    Observer& operator=(const Observer&) = delete;
    virtual ~Observer() = default;

    /// Runs inside the machine's call. It must not throw, nor drive that machine.
    virtual void see(const Observation& observation) = 0;

private:
    friend struct detail::Access;

    /// The sink through which it is to see one more machine, crowd or agent.
    virtual detail::TraceSink& sink_for(const detail::Observed& /*observed*/) { return adapter_; }

    struct Adapter final : detail::TraceSink {
        explicit Adapter(Observer& observer) noexcept : owner{observer} {}

        void see(const detail::Machine& machine, const detail::TraceEvent& trace_event) noexcept override {
            owner.see(detail::Access::make<Observation>(machine, trace_event));
        }

        Observer& owner;
    };

    Adapter adapter_{*this};
};

/// Attaches an observer in place of any other. It must live for as long as the machine is driven, or until
/// `unobserve`. It follows the machine through moves and stays through rollbacks and loads; a copy is not observed.
/// A growing `std::vector` copies elements whose move may throw, so give the machine's owner a `noexcept` move.
template <class C>
void observe(FSM<C>& fsm, Observer& observer) {
    detail::Machine& machine = detail::Access::inside(fsm);
    machine.attach(&detail::Access::sink_of(observer, detail::as_observed(machine)));
}

template <class C>
void unobserve(FSM<C>& fsm) noexcept {
    detail::Access::inside(fsm).attach(nullptr);
}

/// Observes one agent of a crowd, and follows it when a removal changes its index. A rollback or a load leaves the
/// observer on its index, and detaches it if that is gone. In a threaded update the observer runs on that agent's
/// thread. Inside the crowd's own call this and `unobserve` are misuse.
template <class C>
void observe(Crowd<C>& crowd, std::size_t agent, Observer& observer) {
    auto& core = detail::Access::inside(crowd);
    if (core.is_at_rest("observe()") && core.has_agent("observe()", agent)) {
        core.attach(agent, &detail::Access::sink_of(observer, detail::as_observed(core, agent)));
    }
}

template <class C>
void unobserve(Crowd<C>& crowd, std::size_t agent) {
    auto& core = detail::Access::inside(crowd);
    if (core.is_at_rest("unobserve()") && agent < core.size()) core.attach(agent, nullptr);
}

/// Observes every agent of a crowd, newcomers too, beside any observer that an agent has of its own.
/// `Observation::agent()` tells them apart. In a threaded update it is called from several threads at once.
template <class C>
void observe(Crowd<C>& crowd, Observer& observer) {
    auto& core = detail::Access::inside(crowd);
    if (!core.is_at_rest("observe()")) return;
    core.attach(detail::everyone, &detail::Access::sink_of(observer, detail::as_observed(core, detail::everyone)));
}

/// Undoes that. Observers of single agents stay.
template <class C>
void unobserve(Crowd<C>& crowd) {
    auto& core = detail::Access::inside(crowd);
    if (core.is_at_rest("unobserve()")) core.attach(detail::everyone, nullptr);
}

/// Observes a planning agent as it goes between "Agent/Plan", "Agent/MoveTo" and "Agent/Animate", on the same terms as
/// an `FSM`.
template <class C>
void observe(goap::Agent<C>& agent, Observer& observer) {
    stance::observe(detail::Access::inside(agent).machine, observer);
}

template <class C>
void unobserve(goap::Agent<C>& agent) noexcept {
    stance::unobserve(detail::Access::inside(agent).machine);
}

}  // namespace stance

#pragma pop_macro("new")
