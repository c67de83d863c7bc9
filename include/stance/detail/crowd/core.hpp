// A Crowd's calls, free of its context type, with their checks for misuse. The entries are defined in calls.hpp
// and save.hpp.
#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <stance/archive.hpp>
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

    /// All or nothing. It keeps this crowd's observers, on those of their indices that are left, and its memory, unless
    /// copying an owned object could fail part-way.
    STANCE_ENTRY CrowdCore& operator=(const CrowdCore& other);

    CrowdCore& operator=(CrowdCore&& other) noexcept {
        if (this == &other) return *this;
        other.forbid_inside_call("a crowd was moved");
        forbid_inside_call("a crowd was moved into");
        chart_ = std::move(other.chart_);
        observers_ = std::exchange(other.observers_, {});
        store_ = std::exchange(other.store_, {});  // last, since one of our own objects may own `other`
        return *this;
    }

    ~CrowdCore() { forbid_inside_call("a crowd was destroyed"); }

    [[nodiscard]] const ChartData* chart() const noexcept { return chart_.get(); }
    [[nodiscard]] const ChartShare& share() const noexcept { return chart_; }
    [[nodiscard]] STANCE_INLINE std::size_t size() const noexcept { return store_ ? store_->size() : 0; }
    [[nodiscard]] std::size_t count(StateId state) const noexcept { return store_ ? store_->count(state) : 0; }
    [[nodiscard]] bool is_as_new() const noexcept { return !store_ || (store_->ids.all().empty() && store_->now == 0); }
    [[nodiscard]] STANCE_INLINE bool is_inside_call() const noexcept { return pass_ != nullptr || threaded_; }
    [[nodiscard]] Ticks now() const noexcept { return store_ ? store_->now : 0; }

    /// Null, once reported, for a bad index.
    [[nodiscard]] AgentId id(std::size_t agent) const {
        return has_agent("id()", agent) ? store_->ids.id(agent) : AgentId{};
    }

    [[nodiscard]] STANCE_INLINE std::optional<std::size_t> find(AgentId agent) const noexcept {
        return store_ ? store_->ids.find(agent, store_->size()) : std::nullopt;
    }

    /// The agents, for reading. @pre The chart is valid.
    [[nodiscard]] Shared<CrowdStore> agents() const { return store_ ? store_ : Shared<CrowdStore>::make(chart_); }

    void replace(Shared<CrowdStore> agents) noexcept {
        store_.swap(agents);
        observers_.truncate(size());
    }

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

    STANCE_INLINE bool has_agent(const char* name, std::size_t agent) const {
        if (agent >= size()) report_bad_agent(chart(), name, agent, size());
        return agent < size();
    }

    /// An agent as a machine, for reading: as it is at this moment, if its own callback asks. A bad index is
    /// reported, and gives an empty machine.
    [[nodiscard]] Machine view(const char* name, std::size_t agent) const {
        if (!has_agent(name, agent)) return {};
        CrowdPass* const pass = own_pass();
        if (pass == nullptr || !pass->is_on(agent)) return store_->view(agent);
        Machine machine = pass->focus();
        store_->make_view(agent, machine);
        return machine;
    }

    /// Likewise only the deepest state of its first lane, which is 0 if it is stopped.
    [[nodiscard]] STANCE_INLINE StateIndex leaf(const char* name, std::size_t agent) const {
        return agent < size() && !is_inside_call() ? store_->leaf_of(agent) : leaf_in_call(name, agent);
    }

    /// Attaches a sink to an agent or to `everyone`, or detaches that one if null.
    void attach(std::size_t agent, TraceSink* sink) { observers_.attach(agent, sink); }
    [[nodiscard]] TraceSink* sink(std::size_t agent) const noexcept { return observers_.sink(agent); }

    STANCE_ENTRY void reserve(std::size_t agents);

    /// `others` is empty if the caller gave only the newcomer's context. @return the newcomer's index.
    STANCE_ENTRY std::size_t add(void* newcomer, Contexts others);

    /// The first half of a removal. @return whether to go on and `erase` the agent.
    STANCE_ENTRY bool stop_for_removal(const char* name, Contexts contexts, std::size_t agent);
    STANCE_ENTRY void erase(std::size_t agent);

    /// The last agent that has finished, among those before `end` and a few after it.
    [[nodiscard]] std::optional<std::size_t> last_finished(std::size_t end) const noexcept {
        return store_ ? store_->last_finished(store_->block_of(end) + 1) : std::nullopt;
    }

    bool can_begin(const char* name, Contexts contexts) const {
        return is_ready(name) && has_length(name, contexts, size());
    }

    /// A copy of an agent as a machine of its own. `take` then removes the agent.
    STANCE_ENTRY OwnedMachine copy_out(const char* name, std::size_t agent) const;
    STANCE_ENTRY OwnedMachine take(std::size_t agent);

    /// @return the newcomer's index.
    STANCE_ENTRY std::size_t adopt(const Machine& from);

    STANCE_ENTRY void start(Contexts contexts, std::size_t agent);

    STANCE_ENTRY void update(Contexts contexts, double dt);

    template <class ParallelFor>
    void update(Contexts contexts, double dt, ParallelFor& parallel_for) {
        if (!is_inside_call()) tasks_.prepare(store_ ? store_->block_count() : 0);
        if (!advance(contexts, dt) || size() == 0) return;
        const ScopeGuard drop_mail{[this] {
            for (CrowdTask& task : tasks_.all()) task.mail.clear();
        }};
        {
            threaded_ = true;
            const ScopeGuard end{[this] {
                threaded_ = false;
                if (!tasks_.all_succeeded()) store_->refile();
            }};
            parallel_for(tasks_.count(), Job{this, contexts, dt});
        }
        tasks_.all_succeeded() ? deliver_tasks_mail(contexts) : tasks_.report_failure(chart());
    }

    /// What a parallel-for is to call once with each index.
    struct Job {
        CrowdCore* crowd;
        Contexts contexts;
        double dt;

        STANCE_ENTRY void operator()(std::size_t index) const noexcept;
    };

    /// Whether a send needs no check but that of the event's table, which the caller can then read itself.
    [[nodiscard]] STANCE_INLINE bool can_send_at_once(std::size_t contexts, std::size_t agent) const noexcept {
        return agent < size() && contexts == size() && !is_inside_call() && is_ordinary(*store_, observers_);
    }

    /// @pre `can_send_at_once`
    template <EventValue E>
    STANCE_INLINE bool send_at_once(const Contexts& contexts, std::size_t agent, const E& event) {
        prefetch(contexts.at(agent));
        const StateIndex leaf = store_->leaf_of(agent);
        const Candidate* const first = chart()->first_candidate(leaf, type_id<E>(), number_of(event), Enum<E>);
        return first != nullptr && leaf != 0 && offer(contexts, agent, view_of(event), *first);
    }

    /// Sets or cancels a timer, or forgets an event. From a callback of another agent, that waits as mail does.
    STANCE_ENTRY void adjust(const char* name, std::size_t agent, const Request& request);

    /// Serves a request for one agent, or for `everyone`. Inside a callback it calls `push` with the queue to
    /// join instead. @return how many agents took a step, or 1 if it was queued.
    template <class Push>
    STANCE_INLINE std::size_t request(const char* name, const Contexts& contexts, std::size_t agent,
                                      const Request& request, Push push) {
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
    /// The store is made when it is first needed, so that making a crowd cannot fail.
    CrowdStore& store() {
        if (!store_) store_ = Shared<CrowdStore>::make(chart_);
        return *store_;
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

    [[nodiscard]] STANCE_NOINLINE StateIndex leaf_in_call(const char* name, std::size_t agent) const {
        return view(name, agent).leaf;
    }

    bool has_room(const char* name, std::size_t agents) const {
        if (agents <= AgentIds::most_agents) return true;
        report(chart(), {name, " would take the crowd past its limit of ", Number{AgentIds::most_agents},
                         " agents. Use several crowds."});
        return false;
    }

    STANCE_ENTRY bool offer(const Contexts& contexts, std::size_t agent, const Event& event, const Candidate& first);

    STANCE_ENTRY bool can_adopt(const Machine& machine) const;

    STANCE_ENTRY std::size_t serve_now(const char* name, const Contexts& contexts, std::size_t agent,
                                       const Request& request);

    /// The pass whose callback has called the crowd; null once a misuse is reported.
    CrowdPass* pass_to_join(const char* name) {
        CrowdPass* const pass = own_pass();
        if (pass == nullptr) {
            report(chart(), {name,
                             " was called during a threaded update, but not from one of its callbacks. "
                             "Wait until update() has returned."});
        }
        return pass;
    }

    /// Likewise for a call that was given the contexts.
    CrowdPass* pass_to_join(const char* name, Contexts contexts) {
        CrowdPass* const pass = pass_to_join(name);
        if (pass == nullptr) return nullptr;
        // Inside add(context), the caller's array may not have the newcomer yet.
        const bool before_newcomer = pass->newcomer != nullptr && contexts.count + 1 == size();
        if (!before_newcomer && !has_length(name, contexts, size())) return nullptr;
        if (pass->newcomer != nullptr) pass->contexts = contexts;
        return pass;
    }

    /// Checks an update's arguments and moves the clock. @return whether to go on.
    STANCE_ENTRY bool advance(Contexts contexts, double dt);

    /// Delivering the tasks' mail in order, and then the replies, gives the order of a serial update.
    STANCE_ENTRY void deliver_tasks_mail(Contexts contexts);

    /// Runs `work` as one outermost call, and then delivers the mail.
    template <CallableWith<CrowdPass&> Work>
    void with_pass(const Contexts& contexts, double dt, Work work);

    ChartShare chart_;
    Shared<CrowdStore> store_;  // shared only with a call that is reading it
    CrowdObservers observers_;
    CrowdPass* pass_ = nullptr;  // the serial call in progress
    bool threaded_ = false;
    Mail mail_;
    CrowdTasks tasks_;
};

STANCE_ENTRY std::vector<std::byte> save_crowd(const CrowdCore& crowd);
STANCE_ENTRY std::uint64_t checksum_of_crowd(const CrowdCore& crowd);
STANCE_ENTRY LoadResult load_crowd(CrowdCore& crowd, std::span<const std::byte> bytes, LoadOptions options);
STANCE_ENTRY void transfer_crowd(Archive& archive, CrowdCore& crowd, LoadOptions options);

}  // namespace stance::detail
