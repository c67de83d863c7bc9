// Who watches which agents of a crowd.
#pragma once

#include <cstddef>
#include <vector>

#include <stance/detail/machine/call_state.hpp>

namespace stance::detail {

class CrowdObservers final : public TraceSink {
public:
    [[nodiscard]] STANCE_INLINE bool any() const noexcept { return of_all_ != nullptr || watched_ != 0; }
    [[nodiscard]] bool watch(std::size_t agent) const noexcept { return of_all_ != nullptr || of(agent) != nullptr; }

    /// Replaces the sink of an agent, or that of `everyone`. Null is none.
    void attach(std::size_t agent, TraceSink* sink) {
        if (agent == everyone) {
            of_all_ = sink;
        } else if (sink != of(agent)) {
            if (agent >= of_each_.size()) of_each_.resize(agent + 1);
            if (sink == nullptr) --watched_;
            if (of_each_[agent] == nullptr) ++watched_;
            of_each_[agent] = sink;
        }
    }

    /// Forgets an agent, whose index the last one takes.
    void erase(std::size_t agent, std::size_t last) {
        attach(agent, of(last));
        attach(last, nullptr);
    }

    void see(const Machine& machine, const TraceEvent& trace_event) noexcept override {
        for (TraceSink* const sink : {of(machine.call->crowd->agent()), of_all_}) {
            if (sink != nullptr) sink->see(machine, trace_event);
        }
    }

private:
    [[nodiscard]] TraceSink* of(std::size_t agent) const noexcept {
        return agent < of_each_.size() && watched_ != 0 ? of_each_[agent] : nullptr;
    }

    TraceSink* of_all_ = nullptr;
    std::vector<TraceSink*> of_each_;
    std::size_t watched_ = 0;
};

}  // namespace stance::detail
