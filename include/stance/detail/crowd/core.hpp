// A Crowd's calls, free of its context type: the checks for misuse, and the mail between agents.
#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include <stance/detail/crowd/pass.hpp>
#include <stance/detail/crowd/threads.hpp>
#include <stance/detail/fast/calls.hpp>

namespace stance::detail {

class CrowdCore {
public:
    CrowdStore store;

    CrowdCore() = default;
    explicit CrowdCore(const ChartShare& chart) noexcept : store{chart} {}

    /// The copy is not observed.
    CrowdCore(const CrowdCore& other) : store{other.store.share()} { *this = other; }
    CrowdCore(CrowdCore&& other) noexcept { *this = std::move(other); }

    /// Keeps this crowd's own observers, on the same indices.
    CrowdCore& operator=(const CrowdCore& other) {
        if (this != &other && other.is_at_rest("a copy") && is_at_rest("an assignment")) store = other.store;
        return *this;
    }

    CrowdCore& operator=(CrowdCore&& other) noexcept {
        if (this == &other) return *this;
        other.forbid_inside_call("a crowd was moved");
        forbid_inside_call("a crowd was moved into");
        store = std::move(other.store);
        sinks_ = std::move(other.sinks_);
        return *this;
    }

    ~CrowdCore() { forbid_inside_call("a crowd was destroyed"); }

    [[nodiscard]] bool is_inside_call() const noexcept { return pass_ != nullptr || threaded_; }

    /// Whether the crowd is between calls; if not, that is reported.
    bool is_at_rest(const char* name) const {
        if (!is_inside_call()) return true;
        report(store.chart(), {name,
                               " of a crowd was tried inside its own call. Note what you need in the callback, "
                               "and do it after the outermost call has returned."});
        return false;
    }

    /// Whether it has a chart that can run, and is between calls; if not, that is reported.
    bool is_ready(const char* name) const { return has_chart(store.chart(), name) && is_at_rest(name); }

    /// Whether there is such an agent; if not, that is reported.
    bool has_agent(const char* name, std::size_t agent) const {
        if (agent >= store.size()) report_bad_agent(store, name, agent);
        return agent < store.size();
    }

    /// An agent as a machine, for reading: as it is at this moment, if its own callback asks. A bad index is
    /// reported, and gives an empty machine.
    [[nodiscard]] Machine view(const char* name, std::size_t agent) const {
        if (!has_agent(name, agent)) return {};
        CrowdPass* const pass = own_pass();
        return pass != nullptr && pass->is_on(agent) ? pass->focus() : store.view(agent);
    }

    /// Attaches a sink to an agent, or detaches its sink if null. It follows the agent when `remove` moves it.
    void attach(std::size_t agent, TraceSink* sink) {
        std::erase_if(sinks_, [agent](const AgentSink& watched) { return watched.agent == agent; });
        if (sink != nullptr) sinks_.push_back({agent, sink});
    }

    /// `others` is empty if the caller gave only the newcomer's context. @return the newcomer's index.
    std::size_t add(void* newcomer, Contexts others) {
        const std::size_t agent = store.size();
        if (!is_ready("add()")) return agent;
        if (newcomer == nullptr && !has_length("add()", others, agent + 1)) return agent;
        store.append();
        with_pass(others, 0, [&](CrowdPass& pass) {
            pass.newcomer = newcomer;
            pass.start(agent);
        });
        return agent;
    }

    void remove(Contexts contexts, std::size_t agent) {
        if (!can_begin("remove()", contexts) || !has_agent("remove()", agent)) return;
        with_pass(contexts, 0, [&](CrowdPass& pass) { pass.serve(agent, {Cause::stop, 0, {}}); });
        store.erase(agent);
        attach(agent, nullptr);
        for (AgentSink& watched : sinks_) {
            if (watched.agent == store.size()) watched.agent = agent;
        }
    }

    void start(Contexts contexts, std::size_t agent) {
        if (!can_begin("start()", contexts) || !has_agent("start()", agent) || !can_start(store.view(agent))) return;
        with_pass(contexts, 0, [&](CrowdPass& pass) { pass.start(agent); });
    }

    void update(Contexts contexts, double dt) {
        if (!advance(contexts, dt)) return;
        with_pass(contexts, dt, [&](CrowdPass& pass) { pass.update_blocks(0, store.block_count()); });
    }

    template <class ParallelFor>
    void update(Contexts contexts, double dt, ParallelFor& parallel_for) {
        if (!is_inside_call()) tasks_.prepare(store.block_count());
        if (!advance(contexts, dt) || store.size() == 0) return;
        const ScopeGuard drop_mail{[this] {
            for (CrowdTask& task : tasks_.all()) task.mail.clear();
        }};
        {
            threaded_ = true;
            const ScopeGuard end{[this] { threaded_ = false; }};
            parallel_for(tasks_.count(), Job{this, contexts, dt});
        }
        if (!all_tasks_succeeded()) return;
        with_pass(contexts, 0, [&](CrowdPass& pass) {
            for (CrowdTask& task : tasks_.all()) deliver(pass, task.mail, task.mail.back());
        });
    }

    /// What a parallel-for is to call once with each index.
    struct Job {
        CrowdCore* crowd;
        Contexts contexts;
        double dt;

        void operator()(std::size_t index) const noexcept {
            crowd->tasks_.run(index, crowd->store, crowd->sinks_, contexts, dt);
        }
    };

    /// Serves a request for one agent, or for `everyone`. Inside a callback it calls `push` with the queue to
    /// join instead. @return how many agents took a step, or 1 if it was queued.
    template <class Push>
    std::size_t request(const char* name, Contexts contexts, std::size_t agent, const Request& request, Push push) {
        if (!is_inside_call()) return serve_now(name, contexts, agent, request);
        CrowdPass* const pass = pass_to_join(name, contexts);
        if (pass == nullptr) return 0;
        if (pass->is_on(agent)) {
            push(pass->call().queue);
        } else {
            push(pass->mail()).agent = agent;
        }
        return 1;
    }

private:
    void forbid_inside_call(const char* what) const noexcept {
        if (!is_inside_call()) return;
        abort_with(make_error({what, " inside its own call. Put that off until the outermost call has returned."}));
    }

    [[nodiscard]] CrowdPass* own_pass() const noexcept { return threaded_ ? tasks_.own_pass() : pass_; }

    bool has_length(const char* name, Contexts contexts, std::size_t length) const {
        if (contexts.count == length) return true;
        report(store.chart(), {name, " was given a span of ", Number{contexts.count}, " contexts, and needs ",
                               Number{length}, ": one for each agent of the crowd, in the order of their indices."});
        return false;
    }

    /// Checks an outermost call. The first after a load also does what the load lacked the contexts for.
    bool can_begin(const char* name, Contexts contexts) {
        if (!is_ready(name) || !has_length(name, contexts, store.size())) return false;
        if (store.has_late_delays) with_pass(contexts, 0, [](CrowdPass& pass) { pass.compute_all_late_delays(); });
        return true;
    }

    std::size_t serve_now(const char* name, Contexts contexts, std::size_t agent, const Request& request) {
        std::size_t served = 0;
        if (!can_begin(name, contexts)) return served;
        with_pass(contexts, 0, [&](CrowdPass& pass) { served = serve(pass, agent, request); });
        return served;
    }

    static std::size_t serve(CrowdPass& pass, std::size_t agent, const Request& request) {
        return agent == everyone ? pass.broadcast(request) : pass.serve(agent, request) ? 1 : 0;
    }

    /// The pass whose callback has called the crowd; null once a misuse is reported.
    CrowdPass* pass_to_join(const char* name, Contexts contexts) {
        CrowdPass* const pass = own_pass();
        if (pass == nullptr) {
            report(store.chart(), {name,
                                   " was called during a threaded update, but not from one of its callbacks. "
                                   "Wait until update() has returned."});
            return nullptr;
        }
        // Inside add(context), the caller's array may not have the newcomer yet.
        const bool before_newcomer = pass->newcomer != nullptr && contexts.count + 1 == store.size();
        if (!before_newcomer && !has_length(name, contexts, store.size())) return nullptr;
        if (pass->newcomer != nullptr) pass->contexts = contexts;
        return pass;
    }

    /// Checks an update's arguments and moves the clock. @return whether to go on.
    bool advance(Contexts contexts, double dt) {
        if (!can_begin("update()", contexts)) return false;
        if (!is_frame_time(dt)) {
            report_bad_dt(store.chart(), dt);
            return false;
        }
        store.now += to_ticks_or(dt, longest_span);
        if (store.now >= clock_limit) wind_back_all();
        return true;
    }

    STANCE_COLD void wind_back_all() noexcept {
        const Ticks late = store.now;
        for (std::size_t agent = 0; agent < store.size(); ++agent) {
            store.now = late;
            Machine machine = store.view(agent);
            if (machine.now > longest_span) wind_back(machine);
            schedule(machine);
            store.now = longest_span;
            store.unlist(agent);
            store.pack(agent, machine);
        }
        store.now = longest_span;
    }

    bool all_tasks_succeeded() const {
        for (const CrowdTask& task : tasks_.all()) {
            if (task.failure) std::rethrow_exception(task.failure);
            if (task.runs.load(std::memory_order_relaxed) == 1) continue;
            report(store.chart(), {"the parallel-for given to update() did not run each job exactly once. It must "
                                   "call job(i) for every i below the count, and return when all have ended."});
            return false;
        }
        return true;
    }

    /// Runs `work` as one outermost call, and then delivers the mail.
    template <std::invocable<CrowdPass&> Work>
    void with_pass(Contexts contexts, double dt, Work work) {
        CrowdPass pass{store, sinks_, mail_, contexts, dt};
        pass_ = &pass;
        const ScopeGuard end{[this] {
            pass_ = nullptr;
            mail_.clear();
        }};
        work(pass);
        if (!mail_.empty()) deliver_all(pass);
    }

    /// Delivers the front of `mail`, up to and including `last`. @return how many messages that was.
    static std::size_t deliver(CrowdPass& pass, Mail& mail, const Message* last) {
        std::size_t count = 0;
        for (bool more = last != nullptr; more; ++count) {
            more = mail.front() != last;
            serve(pass, mail.front()->agent, mail.front()->request);
            mail.pop();
        }
        return count;
    }

    /// Delivers in rounds: what one round sends is the next. Mail may pass along the whole crowd, but not go round
    /// it for ever, nor multiply without bound.
    STANCE_NOINLINE void deliver_all(CrowdPass& pass) {
        pass.call().dt = 0;
        const std::size_t max_steps = store.chart()->max_steps;
        std::size_t delivered = 0;
        std::size_t widest = 0;
        for (std::size_t round = 1; !mail_.empty(); ++round) {
            if (widest > widest_reply + 64 * store.size() ||
                (round > max_steps && delivered > store.size() + max_steps)) {
                return report(store.chart(), {"a crowd's agents were still sending to each other after ", Number{round},
                                              " rounds in one call. Have them answer on a later update, or if the "
                                              "exchange does end, raise max_steps()."});
            }
            const std::size_t width = deliver(pass, mail_, mail_.back());
            delivered += width;
            if (round > 2) widest = width;
        }
    }

    static constexpr std::size_t widest_reply = 500'000;

    std::vector<AgentSink> sinks_;
    CrowdPass* pass_ = nullptr;  // the serial call in progress
    bool threaded_ = false;
    Mail mail_;
    CrowdTasks tasks_;
};

}  // namespace stance::detail
