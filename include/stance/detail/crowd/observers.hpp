// Who watches which agents of a crowd.
#pragma once

#include <cstddef>

#include <stance/detail/base/owners.hpp>
#include <stance/detail/machine/call_state.hpp>

namespace stance::detail {

class CrowdObservers {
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
        if (watched_ == 0) return;
        attach(agent, of(last));
        attach(last, nullptr);
    }

    /// Forgets those whose indices a rollback or a load has done away with.
    void truncate(std::size_t size) noexcept {
        for (; of_each_.size() > size; of_each_.pop_back()) watched_ -= of_each_.back() != nullptr ? 1U : 0U;
    }

    /// The sink of an agent, or that of `everyone`; or null.
    [[nodiscard]] TraceSink* sink(std::size_t agent) const noexcept { return agent == everyone ? of_all_ : of(agent); }

    void show(std::size_t agent, const Machine& machine, const TraceEvent& trace_event) const noexcept {
        for (TraceSink* const each : {of(agent), of_all_}) {
            if (each != nullptr) each->see(machine, trace_event);
        }
    }

    void show_update(Ticks frame_end) const noexcept {
        if (of_all_ != nullptr) of_all_->see_update(frame_end);
        for (std::size_t agent = 0; watched_ != 0 && agent < of_each_.size(); ++agent) {
            if (of_each_[agent] != nullptr) of_each_[agent]->see_update(frame_end);
        }
    }

private:
    [[nodiscard]] TraceSink* of(std::size_t agent) const noexcept {
        return agent < of_each_.size() && watched_ != 0 ? of_each_[agent] : nullptr;
    }

    TraceSink* of_all_ = nullptr;
    Vector<TraceSink*> of_each_;
    std::size_t watched_ = 0;
};

}  // namespace stance::detail
