// One thread's work on a crowd: it runs callbacks over groups, and hands single agents to the engine.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <stance/detail/base/prefetch.hpp>
#include <stance/detail/crowd/look_ahead.hpp>
#include <stance/detail/crowd/store.hpp>
#include <stance/detail/fast/drive.hpp>
#include <stance/detail/machine/context.hpp>

namespace stance::detail {

struct AgentSink {
    std::size_t agent;
    TraceSink* sink;
};

/// The recipient of a broadcast.
inline constexpr std::size_t everyone = ~std::size_t{0};

STANCE_COLD void report_bad_agent(const CrowdStore& store, const char* call, std::size_t agent) {
    report(store.chart(),
           {call, " was given agent ", Number{agent}, ", which is out of range: the crowd has ", Number{store.size()},
            ". Use an index below size(), and mind that remove() moves the last."});
}

class CrowdPass final : public CrowdContext {
public:
    /// Inside `add(context)` this starts empty, and only the newcomer's context is known.
    Contexts contexts;
    void* newcomer = nullptr;

    CrowdPass(CrowdStore& store, const std::vector<AgentSink>& sinks, Mail& mail, Contexts all, double dt) noexcept
        : contexts{all}, store_{store}, sinks_{sinks}, mail_{mail}, call_{machine_, dt} {
        machine_.chart = store.chart();
        machine_.call = &call_;
        call_.crowd = this;
        storage_stride = store.stride();
    }
    CrowdPass(const CrowdPass&) = delete;
    CrowdPass& operator=(const CrowdPass&) = delete;
    ~CrowdPass() = default;

    [[nodiscard]] CallState& call() noexcept { return call_; }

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
            drive_start(call_, context);
            return true;
        });
    }

    STANCE_COLD void compute_all_late_delays() {
        for (std::size_t index = 0; index < store_.size(); ++index) {
            visit(index, [&](void* context) {
                const bool computed = compute_late_delays(call_, context);
                if (!call_.queue.empty()) drive_queue(call_, context);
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
            if (request.cause != Cause::event || machine_.sink != nullptr)
                return drive_request(call_, context, request);
            const CandidateList menu =
                machine_.chart->menu_of(machine_.leaf, event.type, event.value, event.names->is_enum);
            if (menu == nullptr) return false;
            if (menu->transition == none) return drive_request(call_, context, request);
            const bool taken = drive_event(call_, machine_, context, event, menu);
            call_.event = nullptr;
            return taken;
        });
    }

    /// @return how many agents took the event.
    std::size_t broadcast(const Request& request) {
        const ChartData& chart = *store_.chart();
        const std::uint32_t key = chart.key_of(request.event.type, request.event.value, request.event.names->is_enum);
        std::size_t taken = 0;
        for (std::size_t index = 0; index < store_.size(); ++index) {
            const StateIndex leaf = store_.block_of(index).leaves[CrowdStore::slot_of(index)];
            if (chart.menu_of(leaf, key) == nullptr && sinks_.empty()) continue;
            taken += serve(index, request) ? 1U : 0U;
        }
        return taken;
    }

private:
    STANCE_INLINE void unpack() noexcept {
        focused_ = agent();
        store_.unpack(*block_, *cursor, machine_);
        if (sinks_.empty()) [[likely]]
            return;
        machine_.sink = nullptr;
        for (const AgentSink& watched : sinks_) {
            if (watched.agent == focused_) machine_.sink = watched.sink;
        }
    }

    void turn_to_block(std::size_t index) noexcept {
        block_ = &store_.block(index);
        first_agent = index * block_size;
        storages = block_->extras;
    }

    /// Files the unpacked agent anew. If a callback has thrown, its `next_deadline` is not up to date.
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
        slot_ = CrowdStore::slot_of(index);
        cursor = &slot_;
        unpack();
        const std::uint32_t batch = call_.queue.batch();
        ScopeGuard keep{[this] { refile(); }};
        const bool stepped = work(context);
        if (!stepped && call_.queue.batch() == batch) keep.dismiss();  // nothing has changed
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
            for (StateGroups::Group& group : block.roster.groups()) update_group(block.roster, group);
        }
        store_.next_pass(index) = block.roster.empty() ? block.alarms.bound() : 0;
    }

    /// An agent with a timer due leaves its group, if it has one, and gets a whole update to itself.
    void update_due_agents(CrowdBlock& block, std::byte* first_context, bool has_groups) {
        Slot due[block_size];
        const Slot* const last = block.alarms.take_due(store_.now, due);
        ScopeGuard recover{[&] { block.alarms.forget_bounds(); }};
        for (const Slot* slot = due; slot != last; ++slot) {
            ahead_.fetch_some();
            slot_ = *slot;
            cursor = &slot_;
            unpack();
            if (has_groups) block.roster.leave(slot_, machine_.leaf);
            ScopeGuard keep{[this] { refile(); }};
            drive_update(call_, first_context + slot_ * contexts.stride);
            keep.dismiss();
            store_.pack(focused_, machine_);
        }
        recover.dismiss();
    }

    /// Runs each link of the leaf's plan over all who are still in the group. Those whose guard holds then leave it.
    void update_group(StateGroups& roster, StateGroups::Group& group) {
        const Slot* const first = roster.members(group);
        std::byte* const first_context = contexts.at(first_agent);
        Slot movers[block_size];
        for (const Callback* link = store_.chart()->plans[group.leaf].poll; link->stage != Stage::end; ++link) {
            held = movers;
            for (const Slot* slot = first;;) {
                slot = link->thunks.batch(link, first_context, call_, slot, first + group.count);
                if (slot == first + group.count) [[likely]]
                    break;
                // This agent's queue has the frame, so it cannot wait for the others.
                const bool guard_held = held != movers && held[-1] == *slot;
                held -= guard_held ? 1 : 0;
                finish_alone(roster, group, *slot, [&](void* context) {
                    const bool stopped = guard_held || link->stage == Stage::stay;
                    resume_plan(call_, context, stopped ? link : run_plan(call_, context, link + 1));
                    return true;
                });
            }

            ahead_.fetch_some();
            const Slice<const Slot> moving{movers, held};
            if (storage_stride != 0) {
                for (const Slot slot : moving) prefetch(storages + slot * storage_stride);
            }
            for (const Slot slot : moving) {
                ahead_.fetch_some();
                finish_alone(roster, group, slot, [&](void* context) {
                    if (link->stage == Stage::regions) return poll_regions(call_, context);
                    if (finish_guard(call_, machine_, context, link)) return true;
                    if (call_.queue.empty()) return false;
                    resume_plan(call_, context, run_plan(call_, context, link + 1));
                    return true;
                });
            }
            if (link->ends_plan) break;
        }
    }

    /// Takes an agent out of its group if `finish` does the rest of its update, which it says by returning true.
    template <std::invocable<void*> Finish>
    STANCE_INLINE void finish_alone(StateGroups& roster, StateGroups::Group& group, Slot slot, Finish finish) {
        slot_ = slot;
        cursor = &slot_;
        unpack();
        ScopeGuard keep{[this] { refile(); }};
        const bool finished = finish(contexts.at(focused_));
        keep.dismiss();
        if (!finished) return;
        roster.leave(group, slot);
        store_.pack(focused_, machine_);
    }

    CrowdStore& store_;
    const std::vector<AgentSink>& sinks_;
    Mail& mail_;
    CrowdBlock* block_ = nullptr;
    LookAhead ahead_;
    std::size_t focused_ = everyone;  // the agent that `machine_` holds
    Slot slot_ = 0;
    Machine machine_;
    CallState call_;
};

}  // namespace stance::detail
