// Defines the entries of a CrowdCore: the calls that run agents, or make and remove them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <stance/detail/crowd/core.hpp>
#include <stance/detail/crowd/delivery.hpp>
#include <stance/detail/crowd/update.hpp>

namespace stance::detail {

template <CallableWith<CrowdPass&> Work>
STANCE_INLINE void CrowdCore::with_pass(const Contexts& contexts, double dt, Work work) {
    CrowdPass pass{store(), observers_, mail_, contexts, dt};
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
    const Shared<CrowdStore> source = other.store_;  // one of our own objects may own `other`
    const bool reusable = store_ && source && chart() == other.chart() && !chart()->storage.copy_can_throw;
    Shared<CrowdStore> store = reusable ? store_ : source ? Shared<CrowdStore>::make(other.chart_) : source;
    ChartShare chart = other.chart_;
    if (source) store->overwrite(*source);
    chart_ = std::move(chart);
    replace(std::move(store));
    return *this;
}

STANCE_ENTRY void CrowdCore::reserve(std::size_t agents) {
    if (is_ready("reserve()") && has_room("reserve()", agents)) store().reserve(agents);
}

STANCE_ENTRY std::size_t CrowdCore::add(void* newcomer, Contexts others) {
    const std::size_t agent = size();
    if (!is_ready("add()") || !has_room("add()", agent + 1)) return agent;
    if (newcomer == nullptr && !has_length("add()", others, agent + 1)) return agent;
    store().append();
    with_pass(others, 0, [&](CrowdPass& pass) {
        pass.newcomer = newcomer;
        pass.start(agent);
    });
    return agent;
}

STANCE_ENTRY bool CrowdCore::stop_for_removal(const char* name, Contexts contexts, std::size_t agent) {
    if (!can_begin(name, contexts) || !has_agent(name, agent)) return false;
    if (!is_ordinary(*store_, observers_) || !chart()->shortcuts.updates[store_->leaf_of(agent)].stops_quietly)
        serve_now(name, contexts, agent, {Cause::stop, 0, {}});
    return true;
}

STANCE_ENTRY void CrowdCore::erase(std::size_t agent) {
    observers_.erase(agent, size() - 1);
    store_->erase(agent);
}

STANCE_ENTRY void CrowdCore::adjust(const char* name, std::size_t agent, const Request& request) {
    if (!is_inside_call()) return with_pass({}, 0, [&](CrowdPass& pass) { pass.serve(agent, request); });
    CrowdPass* const pass = pass_to_join(name);
    if (pass == nullptr) return;
    if (pass->is_on(agent)) return pass->adjust(request);
    pass->mail.push_request(request).agent = agent;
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
    if (!is_ready("adopt()") || !has_room("adopt()", agent + 1) || !can_adopt(from)) return agent;
    store().append(from.is(Machine::has_storage) ? &from : nullptr);
    Machine machine = store_->view(agent);
    machine.flags =
        static_cast<std::uint8_t>(machine.flags | (from.flags & (Machine::has_late_delays | Machine::never_started)));
    machine.now = from.now;
    machine.entered = from.entered;
    machine.leaf = from.leaf;
    store_->file_newcomer(machine);
    return agent;
}

STANCE_ENTRY void CrowdCore::start(Contexts contexts, std::size_t agent) {
    if (!can_begin("start()", contexts) || !has_agent("start()", agent) || !can_start(store_->view(agent), agent))
        return;
    renew_objects(store_->view(agent));
    with_pass(contexts, 0, [&](CrowdPass& pass) { pass.start(agent); });
}

STANCE_ENTRY void CrowdCore::update(Contexts contexts, double dt) {
    if (!advance(contexts, dt)) return;
    with_pass(contexts, dt, [&](CrowdPass& pass) {
        ScopeGuard cut_short{[this] { store_->refile(); }};
        update_blocks(pass, 0, store_->block_count(), [] { return true; });
        cut_short.dismiss();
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

STANCE_ENTRY std::size_t CrowdCore::serve_now(const char* name, const Contexts& contexts, std::size_t agent,
                                              const Request& request) {
    std::size_t served = 0;
    if ((size() == 0 || contexts.count != size()) && !can_begin(name, contexts)) return served;
    with_pass(contexts, 0, [&](CrowdPass& pass) { served = pass.serve(agent, request); });
    return served;
}

STANCE_ENTRY bool CrowdCore::offer(const Contexts& contexts, std::size_t agent, const Event& event,
                                   const Candidate& first) {
    bool taken = false;
    with_pass(contexts, 0, [&](CrowdPass& pass) STANCE_INLINE_LAMBDA {
        taken =
            store_->layout().one_lane ? pass.send<true>(agent, event, first) : pass.send<false>(agent, event, first);
    });
    return taken;
}

STANCE_ENTRY bool CrowdCore::advance(Contexts contexts, double dt) {
    if (!can_begin("update()", contexts)) return false;
    if (!is_frame_time(dt)) {
        report_bad_dt(chart(), dt);
        return false;
    }
    store().advance(to_ticks_or(dt, longest_span));
    if (observers_.any()) observers_.show_update(store_->now);
    return true;
}

STANCE_ENTRY void CrowdCore::deliver_tasks_mail(Contexts contexts) {
    store_->has_late_delays = false;
    with_pass(contexts, 0, [&](CrowdPass& pass) {
        std::size_t waiting = 0;
        for (const CrowdTask& task : tasks_.all()) waiting += task.mail.size();
        Delivery delivery{pass, waiting};
        for (CrowdTask& task : tasks_.all()) {
            if (!delivery.deliver(task.mail)) return;
        }
        constexpr std::size_t round_of_replies = 2;
        delivery.finish(round_of_replies);
    });
}

}  // namespace stance::detail
