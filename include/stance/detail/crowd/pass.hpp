// One thread's call on a crowd: the machine into which it unpacks agents, and what it does for one agent at a time.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include <stance/detail/crowd/observers.hpp>
#include <stance/detail/crowd/store.hpp>
#include <stance/detail/fast/dispatch.hpp>
#include <stance/detail/machine/context.hpp>

namespace stance::detail {

STANCE_COLD void report_bad_agent(const ChartData* chart, const char* name, std::size_t agent, std::size_t size) {
    report(chart,
           make_error({name, " was given agent ", Number{agent}, ", which is out of range: the crowd has ",
                       Number{size}, ". Use an index below size(), and mind that remove() and take() move the last."},
                      {.agent = agent}));
}

class CrowdPass : public CrowdContext {
public:
    CrowdStore& store;
    Mail& mail;
    /// Inside `add(context)` this starts empty, and only the newcomer's context is known.
    Contexts contexts;
    void* newcomer = nullptr;
    Machine machine;
    CallState call;

    CrowdPass(CrowdStore& agents, CrowdObservers& observers, Mail& outbox, const Contexts& all, double dt) noexcept
        : store{agents},
          mail{outbox},
          contexts{all.first, all.count, all.stride},
          call{machine, dt},
          observers_{observers} {
        machine.chart = store.chart();
        machine.call = &call;
        call.crowd = this;
        storage_stride = store.layout().stride;
    }
    CrowdPass(const CrowdPass&) = delete;
    CrowdPass& operator=(const CrowdPass&) = delete;
    virtual ~CrowdPass() = default;

    /// Whether a callback of this agent is what is running.
    [[nodiscard]] bool is_on(std::size_t index) const noexcept { return cursor != nullptr && agent() == index; }

    Machine& focus() noexcept final {
        if (focused_ != agent()) unpack();
        return machine;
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

    void start(std::size_t index) {
        void* const context = turn_to(index);
        change([&] {
            // An agent with storage remembers when it started, so its clock starts at 0 as an FSM's does.
            machine.entered = machine.now = machine.is(Machine::has_storage) ? 0 : store.now;
            start_machine(call, context);
            return true;
        });
    }

    /// Serves a request for one agent, or an event for `everyone`. @return how many took a step.
    STANCE_NOINLINE std::size_t serve(std::size_t index, const Request& request) {
        if (index == everyone) return broadcast(request);
        return serve_unpacked(turn_to(index), request);
    }

protected:
    STANCE_INLINE void turn_to_block(std::size_t index) noexcept {
        block_ = store.block(index);
        first_agent = store.first_of(index);
        storages = block_.storages;
    }

    /// Unpacks the agent at the cursor.
    STANCE_INLINE void unpack() noexcept {
        focused_ = agent();
        ++looks_;
        store.unpack(block_, *cursor, machine);
        if (!observers_.any()) [[likely]]
            return;
        machine.attach(observers_.watch(focused_) ? &observers_ : nullptr);
    }

    CrowdObservers& observers_;
    Block block_;
    std::size_t focused_ = everyone;  // the agent that `machine` holds
    std::size_t looks_ = 0;           // how often an agent's machine has been read
    Slot slot_ = 0;

private:
    /// Unpacks an agent. @return its context.
    STANCE_INLINE void* turn_to(std::size_t index) noexcept {
        prefetch(context_at(index));  // so that this miss overlaps the one on its leaf
        turn_to_block(store.block_of(index));
        return turn_to_slot(store.slot_of(index));
    }

    STANCE_INLINE void* turn_to_slot(Slot slot) noexcept {
        slot_ = slot;
        cursor = &slot_;
        unpack();
        return context_at(focused_);
    }

    [[nodiscard]] STANCE_INLINE void* context_at(std::size_t index) const noexcept {
        return index < contexts.count ? contexts.at(index) : newcomer;
    }

    /// Runs `work` on the unpacked agent, and files it anew if it has changed, even if a callback throws. Whatever
    /// changes a machine also writes its deadline. @return 1 if `work` gave true.
    template <std::invocable Work>
    STANCE_INLINE std::size_t change(Work work) {
        constexpr Ticks untouched = -clock_limit;  // a real one may be a little below 0
        machine.next_deadline = untouched;
        const ScopeGuard keep{[&] {
            if (machine.next_deadline != untouched) store.file(focused_, block_, machine);
        }};
        return work() ? 1 : 0;
    }

    STANCE_INLINE std::size_t serve_unpacked(void* context, const Request& request) {
        if (machine.is(Machine::halted)) return 0;
        if (request.cause != Cause::event || machine.is(Machine::off_shortcuts)) {
            return change([&] { return detail::serve(call, context, request); });
        }
        const Candidate* const first = machine.chart->first_candidate(machine.leaf, request.event);
        if (first == nullptr) return 0;
        call.event = &request.event;
        const ScopeGuard forget{[this] { call.event = nullptr; }};
        return change([&] { return offer_event(call, context, first); });
    }

    STANCE_NOINLINE std::size_t broadcast(const Request& request) {
        const ChartData& chart = *store.chart();
        const std::uint32_t key = chart.key_of(request.event);
        const bool visits_all = observers_.any() || store.has_late_delays;
        std::size_t taken = 0;
        for (std::size_t index = 0; index < store.block_count(); ++index) {
            turn_to_block(index);
            const StateIndex* const leaves = block_.leaves;
            for (std::uint32_t slot = 0, size = store.size_of(index); slot < size; ++slot) {
                if (!visits_all && chart.shortcuts.first_candidate(leaves[slot], key) == nullptr) continue;
                taken += serve_unpacked(turn_to_slot(static_cast<Slot>(slot)), request);
            }
        }
        return taken;
    }
};

}  // namespace stance::detail
