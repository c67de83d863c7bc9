// A Crowd's calls, free of its context type, with their checks for misuse.
#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <utility>

#include <stance/detail/crowd/delivery.hpp>
#include <stance/detail/crowd/threads.hpp>
#include <stance/detail/machine/owned_machine.hpp>

namespace stance::detail {

class CrowdCore {
public:
    CrowdCore() = default;
    explicit CrowdCore(ChartShare chart) noexcept : chart_{std::move(chart)} {}

    /// The copy is not observed.
    CrowdCore(const CrowdCore& other) : chart_{other.chart_} { *this = other; }
    CrowdCore(CrowdCore&& other) noexcept { *this = std::move(other); }

    /// All or nothing. It keeps this crowd's observers, on the same indices, and its memory, unless copying an owned
    /// object could fail part-way.
    CrowdCore& operator=(const CrowdCore& other) {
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

    CrowdCore& operator=(CrowdCore&& other) noexcept {
        if (this == &other) return *this;
        other.forbid_inside_call("a crowd was moved");
        forbid_inside_call("a crowd was moved into");
        chart_ = std::move(other.chart_);
        observers_ = std::exchange(other.observers_, {});
        store_ = std::exchange(other.store_, nullptr);  // last, since one of our own objects may own `other`
        return *this;
    }

    ~CrowdCore() { forbid_inside_call("a crowd was destroyed"); }

    [[nodiscard]] const ChartData* chart() const noexcept { return chart_.get(); }
    [[nodiscard]] const ChartShare& share() const noexcept { return chart_; }
    [[nodiscard]] std::size_t size() const noexcept { return store_ ? store_->size() : 0; }
    [[nodiscard]] std::size_t count(StateId state) const noexcept { return store_ ? store_->count(state) : 0; }
    [[nodiscard]] bool is_inside_call() const noexcept { return pass_ != nullptr || threaded_; }

    /// The agents, for reading. @pre The chart is valid.
    [[nodiscard]] std::shared_ptr<const CrowdStore> agents() const {
        return store_ ? store_ : std::make_shared<CrowdStore>(chart_);
    }

    void replace(std::shared_ptr<CrowdStore> agents) noexcept { store_.swap(agents); }

    // These checks report what is wrong, and say whether to go on.

    bool is_at_rest(const char* name) const {
        if (!is_inside_call()) return true;
        const CrowdPass* const pass = own_pass();
        report(chart(),
               make_error({name,
                           " of a crowd was tried inside its own call. Note what you need in the callback, "
                           "and do it after the outermost call has returned."},
                          {.agent = agent_of(pass != nullptr && pass->cursor != nullptr ? &pass->call : nullptr)}));
        return false;
    }

    bool is_ready(const char* name) const { return has_chart(chart(), name) && is_at_rest(name); }

    bool has_agent(const char* name, std::size_t agent) const {
        if (agent >= size()) report_bad_agent(chart(), name, agent, size());
        return agent < size();
    }

    /// An agent as a machine, for reading: as it is at this moment, if its own callback asks. A bad index is
    /// reported, and gives an empty machine.
    [[nodiscard]] Machine view(const char* name, std::size_t agent) const {
        if (!has_agent(name, agent)) return {};
        CrowdPass* const pass = own_pass();
        return pass != nullptr && pass->is_on(agent) ? pass->focus() : store_->view(agent);
    }

    /// Attaches a sink to an agent or to `everyone`, or detaches that one if null.
    void attach(std::size_t agent, TraceSink* sink) { observers_.attach(agent, sink); }

    void reserve(std::size_t agents) {
        if (is_ready("reserve()")) store().reserve(agents);
    }

    /// `others` is empty if the caller gave only the newcomer's context. @return the newcomer's index.
    std::size_t add(void* newcomer, Contexts others) {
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

    void remove(Contexts contexts, std::size_t agent) {
        if (!can_begin("remove()", contexts) || !has_agent("remove()", agent)) return;
        with_pass(contexts, 0, [&](CrowdPass& pass) { pass.serve(agent, {Cause::stop, 0, {}}); });
        erase(agent);
    }

    /// A copy of an agent as a machine of its own. With `take`, the agent is then removed.
    OwnedMachine copy_out(const char* name, std::size_t agent) const {
        if (!is_ready(name) || !has_agent(name, agent)) return OwnedMachine{chart()};
        return OwnedMachine::copy_of_agent(store_->view(agent));
    }

    OwnedMachine take(std::size_t agent) {
        OwnedMachine machine = copy_out("take()", agent);
        if (chart_.valid() && !is_inside_call() && agent < size()) erase(agent);
        return machine;
    }

    /// @return the newcomer's index.
    std::size_t adopt(const Machine& from) {
        const std::size_t agent = size();
        if (!is_ready("adopt()") || !can_adopt(from)) return agent;
        Machine machine = store().append(from.is(Machine::has_storage) ? from.storage() : nullptr);
        machine.flags = static_cast<std::uint8_t>(machine.flags | (from.flags & Machine::has_late_delays));
        machine.now = from.now;
        machine.entered = from.entered;
        machine.leaf = from.leaf;
        store_->file_newcomer(machine);
        return agent;
    }

    void start(Contexts contexts, std::size_t agent) {
        if (!can_begin("start()", contexts) || !has_agent("start()", agent) || !can_start(store_->view(agent), agent))
            return;
        with_pass(contexts, 0, [&](CrowdPass& pass) { pass.start(agent); });
    }

    void update(Contexts contexts, double dt) {
        if (!advance(contexts, dt)) return;
        with_pass<CrowdUpdate>(contexts, dt, [&](CrowdUpdate& pass) {
            pass.run(0, store_->block_count(), moves_time(dt));
            store_->has_late_delays = false;
        });
    }

    template <class ParallelFor>
    void update(Contexts contexts, double dt, ParallelFor& parallel_for) {
        if (!is_inside_call()) tasks_.prepare(store_ ? store_->block_count() : 0);
        if (!advance(contexts, dt) || size() == 0) return;
        const ScopeGuard drop_mail{[this] {
            for (CrowdTask& task : tasks_.all()) task.mail.clear();
        }};
        {
            threaded_ = true;
            const ScopeGuard end{[this] { threaded_ = false; }};
            parallel_for(tasks_.count(), Job{this, contexts, dt});
        }
        if (tasks_.all_succeeded(chart())) deliver_tasks_mail(contexts);
    }

    /// What a parallel-for is to call once with each index.
    struct Job {
        CrowdCore* crowd;
        Contexts contexts;
        double dt;

        void operator()(std::size_t index) const noexcept {
            crowd->tasks_.run(index, *crowd->store_, crowd->observers_, contexts, dt, moves_time(dt));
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
            push(pass->call.queue);
        } else {
            push(pass->mail).agent = agent;
        }
        return 1;
    }

private:
    static bool moves_time(double dt) noexcept { return to_ticks_or(dt, longest_span) != 0; }

    /// The store is made when it is first needed, so that making a crowd cannot fail.
    CrowdStore& store() {
        if (!store_) store_ = std::make_shared<CrowdStore>(chart_);
        return *store_;
    }

    void erase(std::size_t agent) {
        store_->erase(agent);
        observers_.erase(agent, size());
    }

    void forbid_inside_call(const char* what) const noexcept {
        if (!is_inside_call()) return;
        abort_with(make_error({what, " inside its own call. Put that off until the outermost call has returned."}));
    }

    [[nodiscard]] CrowdPass* own_pass() const noexcept { return threaded_ ? tasks_.own_pass() : pass_; }

    bool has_length(const char* name, Contexts contexts, std::size_t length) const {
        if (contexts.count == length) return true;
        report(chart(), {name, " was given a span of ", Number{contexts.count}, " contexts, and needs ", Number{length},
                         ": one for each agent of the crowd, in the order of their indices."});
        return false;
    }

    bool can_begin(const char* name, Contexts contexts) const {
        return is_ready(name) && has_length(name, contexts, size());
    }

    STANCE_NOINLINE bool can_adopt(const Machine& machine) const {
        if (machine.chart != chart()) {
            report(chart(), {"adopt() was given a machine of another chart. Make it from the crowd's chart(), or load "
                             "its save into one that is."});
            return false;
        }
        for (std::uint32_t at = 0; machine.is(Machine::has_disabled); ++at) {
            if (machine.is_enabled(at)) continue;
            report(
                chart(),
                make_error({"adopt() was given a machine that has disabled ", describe_transition(chart()->draft, at),
                            ", and a crowd has no set_enabled(). Enable it first, and use a guard instead."},
                           {chart()->state_id(chart()->transitions[at].source), chart()->transition_id(at)}));
            return false;
        }
        return detail::is_at_rest(machine, "a machine was adopted");
    }

    std::size_t serve_now(const char* name, Contexts contexts, std::size_t agent, const Request& request) {
        std::size_t served = 0;
        if (!can_begin(name, contexts)) return served;
        with_pass(contexts, 0, [&](CrowdPass& pass) { served = pass.serve(agent, request); });
        return served;
    }

    /// The pass whose callback has called the crowd; null once a misuse is reported.
    CrowdPass* pass_to_join(const char* name, Contexts contexts) {
        CrowdPass* const pass = own_pass();
        if (pass == nullptr) {
            report(chart(), {name,
                             " was called during a threaded update, but not from one of its callbacks. "
                             "Wait until update() has returned."});
            return nullptr;
        }
        // Inside add(context), the caller's array may not have the newcomer yet.
        const bool before_newcomer = pass->newcomer != nullptr && contexts.count + 1 == size();
        if (!before_newcomer && !has_length(name, contexts, size())) return nullptr;
        if (pass->newcomer != nullptr) pass->contexts = contexts;
        return pass;
    }

    /// Checks an update's arguments and moves the clock. @return whether to go on.
    bool advance(Contexts contexts, double dt) {
        if (!can_begin("update()", contexts)) return false;
        if (!is_frame_time(dt)) {
            report_bad_dt(chart(), dt);
            return false;
        }
        store().advance(to_ticks_or(dt, longest_span));
        return true;
    }

    /// Delivering the tasks' mail in order, and then the replies, gives the order of a serial update.
    STANCE_NOINLINE void deliver_tasks_mail(Contexts contexts) {
        store_->has_late_delays = false;
        with_pass(contexts, 0, [&](CrowdPass& pass) {
            Delivery delivery{pass};
            for (CrowdTask& task : tasks_.all()) {
                if (!delivery.deliver(task.mail)) return;
            }
        });
    }

    /// Runs `work` as one outermost call, and then delivers the mail.
    template <std::derived_from<CrowdPass> Pass = CrowdPass, std::invocable<Pass&> Work>
    void with_pass(Contexts contexts, double dt, Work work) {
        Pass pass{store(), observers_, mail_, contexts, dt};
        pass_ = &pass;
        const ScopeGuard end{[this] {
            pass_ = nullptr;
            mail_.clear();
        }};
        work(pass);
        if (!mail_.empty()) Delivery{pass}.finish();
    }

    ChartShare chart_;
    std::shared_ptr<CrowdStore> store_;  // shared only with a call that is reading it
    CrowdObservers observers_;
    CrowdPass* pass_ = nullptr;  // the serial call in progress
    bool threaded_ = false;
    Mail mail_;
    CrowdTasks tasks_;
};

}  // namespace stance::detail
