// One thread's work on a crowd: it runs callbacks over groups, and hands single agents to the engine.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <stance/detail/context.hpp>
#include <stance/detail/crowd_look_ahead.hpp>
#include <stance/detail/crowd_store.hpp>
#include <stance/detail/drive.hpp>
#include <stance/detail/prefetch.hpp>

namespace stance::detail {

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
        record_stride = store.stride();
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
        ahead_ = {store_, contexts, last};
        for (std::size_t index = first; index != last; ++index) {
            ahead_.fetch_sleepers_past(index);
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
            const Event& event = request.event;
            if (request.cause != Cause::event || machine_.probe != nullptr)
                return drive_request(frame_, context, request);
            const Menu menu = machine_.chart->menu_of(machine_.leaf, event.type, event.value, event.names->is_enum);
            if (menu == nullptr) return false;
            if (menu->transition == none) return drive_request(frame_, context, request);
            const bool taken = drive_event(frame_, machine_, context, event, menu);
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
            if (chart.menu_of(leaf, signal) == nullptr && probes_.empty()) continue;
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
        records = block_->extras;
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
        void* const context = index < contexts.count ? contexts.at(index) : newcomer;
        prefetch(context);  // so that this miss overlaps the one on its leaf
        turn_to_block(index / block_size);
        seat_ = CrowdStore::seat_of(index);
        cursor = &seat_;
        unpack();
        const std::uint32_t batch = frame_.queue.batch();
        ScopeGuard keep{[this] { refile(); }};
        const bool stepped = work(context);
        if (!stepped && frame_.queue.batch() == batch) keep.dismiss();  // nothing has changed
        return stepped;
    }

    void update_block(std::size_t index) {
        turn_to_block(index);
        CrowdBlock& block = *block_;
        std::byte* const first_context = contexts.at(first_agent);
        const bool has_groups = !block.roster.empty();
        if (has_groups) {
            ahead_.aim_past_busy_block(index);
            block.roster.admit(block.leaves);
        }
        update_due_agents(block, first_context, has_groups);
        if (has_groups) {
            for (Roster::Group& group : block.roster.groups()) update_group(block.roster, group);
        }
        store_.next_pass(index) = block.roster.empty() ? block.alarms.bound() : 0;
    }

    /// An agent with a timer due leaves its group, if it has one, and gets a whole update to itself.
    void update_due_agents(CrowdBlock& block, std::byte* first_context, bool has_groups) {
        Seat due[block_size];
        const Seat* const last = block.alarms.take_due(store_.now, due);
        ScopeGuard recover{[&] { block.alarms.forget_bounds(); }};
        for (const Seat* seat = due; seat != last; ++seat) {
            ahead_.fetch_some();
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

    /// Runs each link of the leaf's plan over all who are still in the group. Those whose guard holds then leave it.
    void update_group(Roster& roster, Roster::Group& group) {
        const Seat* const first = roster.seats(group);
        std::byte* const first_context = contexts.at(first_agent);
        Seat movers[block_size];
        for (const Callback* link = store_.chart()->plans[group.leaf].poll; link->stage != Stage::end; ++link) {
            held = movers;
            for (const Seat* seat = first;;) {
                seat = link->thunks.batch(link, first_context, frame_, seat, first + group.count);
                if (seat == first + group.count) [[likely]]
                    break;
                // This agent's queue has the frame, so it cannot wait for the others.
                const bool guard_held = held != movers && held[-1] == *seat;
                held -= guard_held ? 1 : 0;
                finish_alone(roster, group, *seat, [&](void* context) {
                    const bool stopped = guard_held || link->stage == Stage::stay;
                    resume_plan(frame_, context, stopped ? link : run_plan(frame_, context, link + 1));
                    return true;
                });
            }

            ahead_.fetch_some();
            const Slice<const Seat> moving{movers, held};
            if (record_stride != 0) {
                for (const Seat seat : moving) prefetch(records + seat * record_stride);
            }
            for (const Seat seat : moving) {
                ahead_.fetch_some();
                finish_alone(roster, group, seat, [&](void* context) {
                    if (link->stage == Stage::regions) return poll_regions(frame_, context);
                    if (finish_guard(frame_, machine_, context, link)) return true;
                    if (frame_.queue.empty()) return false;
                    resume_plan(frame_, context, run_plan(frame_, context, link + 1));
                    return true;
                });
            }
            if (link->ends_plan) break;
        }
    }

    /// Takes an agent out of its group if `finish` does the rest of its update, which it says by returning true.
    template <std::invocable<void*> Finish>
    STANCE_INLINE void finish_alone(Roster& roster, Roster::Group& group, Seat seat, Finish finish) {
        seat_ = seat;
        cursor = &seat_;
        unpack();
        ScopeGuard keep{[this] { refile(); }};
        const bool finished = finish(contexts.at(focused_));
        keep.dismiss();
        if (!finished) return;
        roster.leave(group, seat);
        store_.pack(focused_, machine_);
    }

    CrowdStore& store_;
    const std::vector<AgentProbe>& probes_;
    Mail& mail_;
    CrowdBlock* block_ = nullptr;
    LookAhead ahead_;
    std::size_t focused_ = everyone;  // the agent that `machine_` holds
    Seat seat_ = 0;
    Machine machine_;
    Frame frame_;
};

}  // namespace stance::detail
