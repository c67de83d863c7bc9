// One thread's call on a crowd: the machine into which it unpacks agents, and what it does for one agent at a time.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <stance/detail/crowd/observers.hpp>
#include <stance/detail/crowd/store.hpp>
#include <stance/detail/fast/follow_event.hpp>
#include <stance/detail/machine/context.hpp>

namespace stance::detail {

STANCE_COLD void report_bad_agent(const ChartData* chart, const char* name, std::size_t agent, std::size_t size) {
    report(chart, make_error({name, " was given agent ", Number{agent}, ", which is out of range: the crowd has ",
                              Number{size}, ". Use an index below size(). To keep track of an agent, store its id()."},
                             {.agent = agent}));
}

/// Whether no agent is observed or has late delays, so that a `Follower` can take any that is running.
STANCE_INLINE bool is_ordinary(const CrowdStore& store, const CrowdObservers& observers) noexcept {
    return !observers.any() && !store.has_late_delays;
}

class CrowdPass final : public CrowdContext, TraceSink {
public:
    CrowdStore& store;
    Mail& mail;
    /// Inside `add(context)` this starts empty, and only the newcomer's context is known.
    Contexts contexts;
    void* newcomer = nullptr;
    Machine machine;
    CallState call;

    STANCE_INLINE CrowdPass(CrowdStore& agents, const CrowdObservers& observers, Mail& outbox, const Contexts& all,
                            double dt) noexcept
        : store{agents},
          mail{outbox},
          contexts{all.first, all.count, all.stride},
          call{machine, dt},
          observers_{observers} {
        machine.chart = store.chart();
        machine.call = &call;
        call.crowd = this;
    }
    CrowdPass(const CrowdPass&) = delete;
    CrowdPass& operator=(const CrowdPass&) = delete;
    ~CrowdPass() = default;

    /// That of the agents that are running.
    [[nodiscard]] STANCE_INLINE Block block() const noexcept { return {store.layout(), memory_}; }

    /// Whether a callback of this agent is what is running.
    [[nodiscard]] bool is_on(std::size_t index) const noexcept { return cursor != nullptr && agent() == index; }

    [[nodiscard]] STANCE_INLINE bool is_ordinary() const noexcept { return detail::is_ordinary(store, observers_); }

    Machine& focus() noexcept final {
        if (!has_taken_up() && focused_ != agent()) {
            focused_ = agent();
            unpack();
            if (entry_times != nullptr) machine.now = batch_time;
        }
        return machine;
    }

    [[nodiscard]] AgentId id() const noexcept final { return store.ids.id(agent()); }
    [[nodiscard]] std::optional<std::size_t> find(AgentId other) const noexcept final {
        return store.ids.find(other, store.size());
    }

    /// An agent that has been taken up is packed anyway. One in a batch is not.
    void note_new_deadline() noexcept final {
        has_new_deadline_ = true;
        if (!has_taken_up()) block().alarms.set(*cursor, Block::alarm_of(machine));
    }

    Mail* mail_for(std::size_t recipient) final {
        if (recipient >= store.size()) {
            report_bad_agent(store.chart(), "send()", recipient, store.size());
        } else if (contexts.first == nullptr) {
            report(store.chart(),
                   make_error({"a callback sent to agent ", Number{recipient},
                               " inside add(context), which has no other agent's context. Use add(agents)."},
                              {.agent = recipient}));
        } else {
            return &mail;
        }
        return nullptr;
    }

    STANCE_INLINE void turn_to_block(std::size_t index) noexcept {
        memory_ = store.memory_of(index);
        first_agent = store.first_of(index);
        objects = store.objects_from(first_agent);
    }

    /// Unpacks an agent of the block, to be run by itself and then packed.
    STANCE_INLINE void take_up(Slot slot) noexcept {
        point_at(slot);
        unpack();
    }

    /// Likewise for one whose alarm did not ring in this update, and so can serve as its deadline.
    STANCE_INLINE void take_up_from_batch(const Block& home, Slot slot) noexcept {
        take_up(slot);
        machine.next_deadline = home.alarms.at(slot);
    }

    /// Likewise for one that is running, and whose leaf is known. `deadline` is right or 0. @pre `is_ordinary()`
    STANCE_INLINE void take_up(const Block& home, Slot slot, StateIndex leaf, Ticks now, Ticks deadline = 0) noexcept {
        home.unpack(slot, leaf, machine);
        point_at(slot);
        machine.now = now;
        machine.flags = Machine::has_storage;
        machine.next_deadline = deadline;
    }

    /// The agent that was last taken up, if it has not been put down since.
    [[nodiscard]] bool has_taken_up() const noexcept { return cursor == &slot_; }

    /// Packs the agent that was taken up in its block's update.
    template <bool one_lane>
    STANCE_INLINE void put_down(const Block& home, Slot slot, Ticks now) noexcept {
        STANCE_ASSERT(has_taken_up() && slot == slot_ && now == store.now);
        if (machine.now != now) [[unlikely]]
            set_clock(machine, now);
        home.pack<one_lane>(slot, machine);
        cursor = nullptr;
        focused_ = everyone;
    }

    /// Readies the pass for a batch whose callback takes a `Control`, and is to see this time.
    STANCE_INLINE void show_batch(const Callback& callback, Ticks time) noexcept {
        const Block::Column column = block().entry_times_of(machine.chart->states[callback.state]);
        entry_times = column.first;
        entry_time_stride = column.stride;
        batch_time = time;
    }

    STANCE_INLINE void end_batch() noexcept {
        entry_times = nullptr;
        focused_ = everyone;
    }

    void start(std::size_t index) {
        void* const context = turn_to(index);
        const ScopeGuard keep{[this] { file(); }};
        follow_start(call, context);
    }

    /// Serves a request for one agent, or an event for `everyone`. @return how many took a step.
    STANCE_INLINE std::size_t serve(std::size_t index, const Request& request) {
        if (index == everyone) [[unlikely]]
            return broadcast(request);
        return serve_taken_up(turn_to(index), request);
    }

    /// Likewise for an event whose first candidate has been looked up. @pre `is_ordinary()`
    template <bool one_lane>
    STANCE_INLINE bool send(std::size_t index, const Event& event, const Candidate& first) {
        const std::size_t home = store.block_of(index);
        const Slot slot = store.slot_of(index);
        const Ticks now = store.now;
        void* const context = contexts.at(index);
        const Block view = store.block(home);
        view.prefetch_agent(slot);
        turn_to_block(home);
        take_up(view, slot, view.leaves[slot], now);
        call.event = &event;
        const Served served = run_taken_up([&]() STANCE_INLINE_LAMBDA {
            return follow_event<one_lane>({call, machine, context, now, now}, first);
        });
        if (!served.changed) return served.stepped;
        (one_lane && machine.now == now) ? store.file<true>(home, slot, machine) : file();
        return served.stepped;
    }

    /// Serves an adjustment for the agent at the cursor, at once.
    STANCE_NOINLINE void adjust(const Request& request) {
        Machine& own = focus();
        if (own.is(Machine::halted)) return;
        if (request.adjustment == Adjustment::set_timer)
            set_timer(own, request.subject, static_cast<Ticks>(request.event.value), agent());
        if (request.adjustment == Adjustment::cancel_timer) cancel_timer(own, request.subject);
        if (request.adjustment == Adjustment::forget) forget_key(own, request.subject);
        note_new_deadline();
    }

private:
    void see(const Machine& seen, const TraceEvent& trace_event) noexcept final {
        observers_.show(agent(), seen, trace_event);
    }

    STANCE_INLINE void point_at(Slot slot) noexcept {
        STANCE_ASSERT(first_agent + slot < store.size() && entry_times == nullptr);
        slot_ = slot;
        cursor = &slot_;
    }

    /// Unpacks the agent at the cursor.
    STANCE_INLINE void unpack() noexcept {
        store.unpack(block(), *cursor, machine);
        if (observers_.any() && observers_.watch(agent())) [[unlikely]]
            machine.attach(this);
    }

    /// Takes up an agent. @return its context.
    STANCE_INLINE void* turn_to(std::size_t index) noexcept {
        void* const context = index < contexts.count ? contexts.at(index) : newcomer;
        prefetch(context);  // so that this miss overlaps the one on its leaf
        turn_to_block(store.block_of(index));
        take_up(store.slot_of(index));
        return context;
    }

    /// Runs `work` on the agent that is taken up. The caller files that anew if it has changed, unless `work` throws.
    template <CallableWith Work>
    STANCE_INLINE Served run_taken_up(Work work) {
        has_new_deadline_ = false;
        ScopeGuard cut_short{[this] {
            machine.next_deadline = 0;
            file();
        }};
        const Served served = work();
        cut_short.dismiss();
        call.event = nullptr;
        return {served.stepped, served.changed || has_new_deadline_};
    }

    STANCE_NOINLINE std::size_t serve_taken_up(void* context, const Request& request) {
        if (machine.is(Machine::halted)) return 0;
        const Served served = run_taken_up([&] {
            if (request.cause == Cause::event) return offer(context, request.event);
            if (request.adjustment == Adjustment::nothing) return detail::serve(call, context, request);
            adjust(request);
            return Served{};
        });
        if (served.changed) file();
        return served.stepped ? 1 : 0;
    }

    STANCE_INLINE Served offer(void* context, const Event& event) {
        const Candidate* const first = machine.chart->first_candidate(machine.leaf, event);
        if (first == nullptr) return serve_event(call, context, event);
        call.event = &event;
        return follow_event<false>({call, machine, context, machine.now, machine.now}, *first);
    }

    STANCE_INLINE void file() noexcept { store.file(agent(), machine); }

    /// Runs the `on_event`s that are all that an event leads to, for an agent of the block. @pre `is_ordinary()`
    STANCE_INLINE void handle(Slot slot, const Event& event, const Candidate& first) {
        take_up(block(), slot, block().leaves[slot], store.now);
        void* const context = contexts.at(first_agent + slot);
        call.event = &event;
        const Served served = run_taken_up([&] {
            for (const Callback& handler : first.actions) handler(context, call);
            return call.queue.empty() ? Served{} : finish_event(call, context, nullptr, no_state);
        });
        if (served.changed) file();
    }

    STANCE_NOINLINE std::size_t broadcast(const Request& request) {
        const ChartData& chart = *store.chart();
        const std::uint32_t key = chart.key_of(request.event);
        const bool visits_all = observers_.any();
        const bool ordinary = is_ordinary();
        std::size_t taken = 0;
        for (std::size_t index = 0; index < store.block_count(); ++index) {
            turn_to_block(index);
            const StateIndex* const leaves = block().leaves;
            for (std::uint32_t slot = 0, size = store.size_of(index); slot < size; ++slot) {
                const Candidate* const first = chart.shortcuts.first_candidate(leaves[slot], key);
                if (!visits_all && first == nullptr) continue;
                if (ordinary && first->only_handles()) {
                    handle(static_cast<Slot>(slot), request.event, *first);
                    ++taken;
                    continue;
                }
                take_up(static_cast<Slot>(slot));
                taken += serve_taken_up(contexts.at(agent()), request);
            }
        }
        return taken;
    }

    const CrowdObservers& observers_;
    std::byte* memory_ = nullptr;
    std::size_t focused_ = everyone;  // the agent of a batch that `machine` holds
    Slot slot_ = 0;
    bool has_new_deadline_ = false;
};

}  // namespace stance::detail
