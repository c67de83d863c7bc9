// One thread's work on a crowd: it runs callbacks over groups, and hands single agents to the engine.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <stance/detail/crowd_store.hpp>
#include <stance/detail/drive.hpp>

namespace stance::detail {

/// The caller's array of contexts, with its type erased.
struct Contexts {
    std::byte* first = nullptr;
    std::size_t count = 0;
    std::size_t stride = 0;

    [[nodiscard]] std::byte* at(std::size_t agent) const noexcept { return first + agent * stride; }
};

struct AgentProbe {
    std::size_t agent;
    Probe* probe;
};

/// The recipient of a broadcast.
inline constexpr std::size_t everyone = ~std::size_t{0};

STANCE_COLD void report_bad_agent(const CrowdStore& store, const char* call, std::size_t agent) {
    report(store.chart(),
           {call, " was given agent ", Number{agent}, ", which is out of range: the crowd has ", Number{store.size()},
            ". Use an index below size(), and mind that remove() moves the last."});
}

class CrowdPass final : public Host {
public:
    /// Inside `add(context)` this starts empty, and only the newcomer's context is known.
    Contexts contexts;
    void* newcomer = nullptr;

    CrowdPass(CrowdStore& store, const std::vector<AgentProbe>& probes, Mail& mail, Contexts all, double dt) noexcept
        : contexts{all}, store_{store}, probes_{probes}, mail_{mail}, frame_{machine_, dt} {
        machine_.chart = store.chart();
        machine_.frame = &frame_;
        frame_.host = this;
    }
    CrowdPass(const CrowdPass&) = delete;
    CrowdPass& operator=(const CrowdPass&) = delete;
    ~CrowdPass() = default;

    [[nodiscard]] Frame& frame() noexcept { return frame_; }

    /// Whether a callback of this agent is what is running.
    [[nodiscard]] bool is_on(std::size_t index) const noexcept { return cursor != nullptr && agent() == index; }

    Machine& focus() noexcept override {
        if (focused_ != agent()) unpack();
        return machine_;
    }

    Mail* mail_for(std::size_t recipient) override {
        if (recipient >= store_.size()) {
            report_bad_agent(store_, "send()", recipient);
        } else if (contexts.first == nullptr) {
            report(store_.chart(), {"a callback sent to agent ", Number{recipient},
                                    " inside add(context), which has no other agent's context. Use add(agents)."});
        } else {
            return &mail_;
        }
        return nullptr;
    }

    [[nodiscard]] Mail& mail() const noexcept { return mail_; }

    /// One frame for the blocks `first` up to `last`, once the crowd's time has advanced.
    void update_blocks(std::size_t first, std::size_t last) {
        for (std::size_t index = first; index != last; ++index) {
            if (store_.next_pass(index) <= store_.now) update_block(index);
        }
    }

    void start(std::size_t index) {
        visit(index, [&](void* context) {
            store_.restart_clock(machine_);
            drive_start(frame_, context);
            return true;
        });
    }

    STANCE_COLD void compute_all_late_delays() {
        for (std::size_t index = 0; index < store_.size(); ++index) {
            visit(index, [&](void* context) {
                const bool computed = compute_late_delays(frame_, context);
                if (!frame_.queue.empty()) drive_queue(frame_, context);
                return computed;
            });
        }
        store_.has_late_delays = false;
    }

    /// @return whether the agent took a step.
    bool serve(std::size_t index, const Request& request) {
        return visit(index, [&](void* context) {
            if (machine_.is(Machine::halted)) return false;
            if (request.cause != Cause::event || machine_.probe != nullptr)
                return drive_request(frame_, context, request);
            const Event& event = request.event;
            const std::uint32_t menu = menu_for(machine_, event.type, event.value, event.names->is_enum);
            const bool taken = menu != empty_menu && drive_event(frame_, context, event, menu);
            frame_.event = nullptr;
            return taken;
        });
    }

    /// @return how many agents took the event.
    std::size_t broadcast(const Request& request) {
        const ChartData& chart = *store_.chart();
        const std::uint32_t signal =
            chart.signal_of(request.event.type, request.event.value, request.event.names->is_enum);
        std::size_t taken = 0;
        for (std::size_t index = 0; index < store_.size(); ++index) {
            const StateIndex leaf = store_.block_of(index).leaves[CrowdStore::seat_of(index)];
            if (chart.plans[leaf].menu[signal] == empty_menu && probes_.empty()) continue;
            taken += serve(index, request) ? 1U : 0U;
        }
        return taken;
    }

private:
    STANCE_INLINE void unpack() noexcept {
        focused_ = agent();
        store_.unpack(*block_, *cursor, machine_);
        if (probes_.empty()) [[likely]]
            return;
        machine_.probe = nullptr;
        for (const AgentProbe& watched : probes_) {
            if (watched.agent == focused_) machine_.probe = watched.probe;
        }
    }

    void turn_to_block(std::size_t index) noexcept {
        block_ = &store_.block(index);
        first_agent = index * block_size;
    }

    /// Files the unpacked agent anew. If a callback has thrown, its `wake` is not up to date.
    STANCE_NOINLINE void refile() noexcept {
        store_.unlist(focused_);
        schedule(machine_);
        store_.pack(focused_, machine_);
    }

    /// Runs `work` on one agent outside any group. It returns whether it took the step that was asked for.
    template <std::invocable<void*> Work>
    bool visit(std::size_t index, Work work) {
        turn_to_block(index / block_size);
        seat_ = CrowdStore::seat_of(index);
        cursor = &seat_;
        unpack();
        const std::uint32_t batch = frame_.queue.batch();
        ScopeGuard keep{[this] { refile(); }};
        const bool stepped = work(index < contexts.count ? contexts.at(index) : newcomer);
        if (!stepped && frame_.queue.batch() == batch) keep.dismiss();  // nothing has changed
        return stepped;
    }

    void update_block(std::size_t index) {
        turn_to_block(index);
        CrowdBlock& block = *block_;
        std::byte* const first_context = contexts.at(first_agent);
        const bool has_groups = !block.roster.empty();
        if (has_groups) block.roster.admit(block.leaves);
        update_due_agents(block, first_context, has_groups);
        if (has_groups) {
            for (Roster::Group& group : block.roster.groups()) update_group(block.roster, group, first_context);
        }
        store_.next_pass(index) = block.roster.empty() ? block.alarms.bound() : 0;
    }

    /// An agent with a timer due leaves its group, if it has one, and gets a whole update to itself.
    void update_due_agents(CrowdBlock& block, std::byte* first_context, bool has_groups) {
        Seat due[block_size];
        const Seat* const last = block.alarms.take_due(store_.now, due);
        ScopeGuard recover{[&] { block.alarms.forget_bounds(); }};
        for (const Seat* seat = due; seat != last; ++seat) {
            seat_ = *seat;
            cursor = &seat_;
            unpack();
            if (has_groups) block.roster.leave(seat_, machine_.leaf);
            ScopeGuard keep{[this] { refile(); }};
            drive_update(frame_, first_context + seat_ * contexts.stride);
            keep.dismiss();
            store_.pack(focused_, machine_);
        }
        recover.dismiss();
    }

    /// Runs each link of the leaf's plan over all who are still in the group.
    void update_group(Roster& roster, Roster::Group& group, std::byte* first_context) {
        const Seat* const first = roster.seats(group);
        for (const Callback* link = store_.chart()->plans[group.leaf].poll; link->stage != Stage::end; ++link) {
            for (const Seat* seat = first;;) {
                const Seat* const last = first + group.count;
                guard_held = false;
                seat = link->thunks.batch(link, first_context, frame_, seat, last);
                if (seat == last) break;
                seat_ = *seat;
                cursor = &seat_;
                if (finish_alone(link, first_context + seat_ * contexts.stride)) {
                    roster.leave(group, seat_);
                    store_.pack(focused_, machine_);
                } else {
                    ++seat;
                }
            }
            if (link->ends_plan) break;
        }
    }

    /// Finishes the update of the agent at which a batch stopped. @return false if it goes on with its group.
    STANCE_INLINE bool finish_alone(const Callback* link, void* context) {
        unpack();
        ScopeGuard keep{[this] { refile(); }};
        bool finished = (guard_held || link->stage == Stage::stay) && finish_plan(frame_, context, link);
        if (!finished && !frame_.queue.empty()) [[unlikely]] {
            resume_plan(frame_, context, run_plan(frame_, context, link + 1));  // a guard has queued something
            finished = true;
        }
        keep.dismiss();
        return finished;
    }

    CrowdStore& store_;
    const std::vector<AgentProbe>& probes_;
    Mail& mail_;
    CrowdBlock* block_ = nullptr;
    std::size_t focused_ = everyone;  // the agent that `machine_` holds
    Seat seat_ = 0;
    Machine machine_;
    Frame frame_;
};

}  // namespace stance::detail
