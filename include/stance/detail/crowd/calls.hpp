// Defines the entries of a CrowdCore: the calls that run agents, or make and remove them.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include <stance/detail/crowd/core.hpp>
#include <stance/detail/crowd/delivery.hpp>
#include <stance/detail/crowd/update.hpp>

namespace stance::detail {

template <std::derived_from<CrowdPass> Pass, std::invocable<Pass&> Work>
void CrowdCore::with_pass(const Contexts& contexts, double dt, Work work) {
    Pass pass{store(), observers_, mail_, contexts, dt};
    pass_ = &pass;
    const ScopeGuard end{[this] {
        pass_ = nullptr;
        mail_.clear();
    }};
    work(pass);
    if (!mail_.empty()) Delivery{pass}.finish();
}

STANCE_ENTRY CrowdCore& CrowdCore::operator=(const CrowdCore& other) {
    if (this == &other || !other.is_at_rest("a copy") || !is_at_rest("an assignment")) return *this;
    const std::shared_ptr<const CrowdStore> source = other.store_;  // one of our own objects may own `other`
    const bool reusable = store_ && source && chart() == other.chart() && !chart()->storage.copy_can_throw;
    std::shared_ptr<CrowdStore> store = reusable ? store_
                                        : source ? std::make_shared<CrowdStore>(other.chart_)
                                                 : nullptr;
    ChartShare chart = other.chart_;
    if (source) store->overwrite(*source);
    chart_ = std::move(chart);
    store_.swap(store);
    return *this;
}

STANCE_ENTRY void CrowdCore::reserve(std::size_t agents) {
    if (is_ready("reserve()")) store().reserve(agents);
}

STANCE_ENTRY std::size_t CrowdCore::add(void* newcomer, Contexts others) {
    const std::size_t agent = size();
    if (!is_ready("add()")) return agent;
    if (newcomer == nullptr && !has_length("add()", others, agent + 1)) return agent;
    store().append();
    with_pass(others, 0, [&](CrowdPass& pass) {
        pass.newcomer = newcomer;
        pass.start(agent);
    });
    return agent;
}

STANCE_ENTRY void CrowdCore::remove(Contexts contexts, std::size_t agent) {
    if (!can_begin("remove()", contexts) || !has_agent("remove()", agent)) return;
    with_pass(contexts, 0, [&](CrowdPass& pass) { pass.serve(agent, {Cause::stop, 0, {}}); });
    erase(agent);
}

STANCE_ENTRY OwnedMachine CrowdCore::copy_out(const char* name, std::size_t agent) const {
    if (!is_ready(name) || !has_agent(name, agent)) return OwnedMachine{chart()};
    return OwnedMachine::copy_of_agent(store_->view(agent));
}

STANCE_ENTRY OwnedMachine CrowdCore::take(std::size_t agent) {
    OwnedMachine machine = copy_out("take()", agent);
    if (chart_.valid() && !is_inside_call() && agent < size()) erase(agent);
    return machine;
}

STANCE_ENTRY std::size_t CrowdCore::adopt(const Machine& from) {
    const std::size_t agent = size();
    if (!is_ready("adopt()") || !can_adopt(from)) return agent;
    store().append(from.is(Machine::has_storage) ? from.storage() : nullptr);
    Machine machine = store_->view(agent);
    machine.flags = static_cast<std::uint8_t>(machine.flags | (from.flags & Machine::has_late_delays));
    machine.now = from.now;
    machine.entered = from.entered;
    machine.leaf = from.leaf;
    store_->file_newcomer(machine);
    return agent;
}

STANCE_ENTRY void CrowdCore::start(Contexts contexts, std::size_t agent) {
    if (!can_begin("start()", contexts) || !has_agent("start()", agent) || !can_start(store_->view(agent), agent))
        return;
    with_pass(contexts, 0, [&](CrowdPass& pass) { pass.start(agent); });
}

STANCE_ENTRY void CrowdCore::update(Contexts contexts, double dt) {
    if (!advance(contexts, dt)) return;
    with_pass<CrowdUpdate>(contexts, dt, [&](CrowdUpdate& pass) {
        pass.run(0, store_->block_count(), rates_);
        store_->has_late_delays = false;
    });
}

STANCE_ENTRY void CrowdCore::Job::operator()(std::size_t index) const noexcept {
    crowd->tasks_.run(index, *crowd->store_, crowd->observers_, contexts, dt);
}

STANCE_ENTRY bool CrowdCore::can_adopt(const Machine& machine) const {
    if (machine.chart != chart()) {
        report(chart(), {"adopt() was given a machine of another chart. Make it from the crowd's chart(), or load "
                         "its save into one that is."});
        return false;
    }
    for (std::uint32_t at = 0; machine.is(Machine::has_disabled); ++at) {
        if (machine.is_enabled(at)) continue;
        report(chart(),
               make_error({"adopt() was given a machine that has disabled ", describe_transition(chart()->draft, at),
                           ", and a crowd has no set_enabled(). Enable it first, and use a guard instead."},
                          {chart()->state_id(chart()->transitions[at].source), chart()->transition_id(at)}));
        return false;
    }
    return detail::is_at_rest(machine, "a machine was adopted");
}

STANCE_ENTRY std::size_t CrowdCore::serve_now(const char* name, Contexts contexts, std::size_t agent,
                                              const Request& request) {
    std::size_t served = 0;
    if (!can_begin(name, contexts)) return served;
    with_pass(contexts, 0, [&](CrowdPass& pass) { served = pass.serve(agent, request); });
    return served;
}

STANCE_ENTRY bool CrowdCore::advance(Contexts contexts, double dt) {
    if (!can_begin("update()", contexts)) return false;
    if (!is_frame_time(dt)) {
        report_bad_dt(chart(), dt);
        return false;
    }
    store().advance(to_ticks_or(dt, longest_span));
    return true;
}

STANCE_ENTRY void CrowdCore::deliver_tasks_mail(Contexts contexts) {
    store_->has_late_delays = false;
    with_pass(contexts, 0, [&](CrowdPass& pass) {
        Delivery delivery{pass};
        for (CrowdTask& task : tasks_.all()) {
            if (!delivery.deliver(task.mail)) return;
        }
    });
}

}  // namespace stance::detail
