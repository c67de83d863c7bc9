// `at`: a state's moments are sorted by delay, and one of its cells counts those that have run in this visit.
#pragma once

#include <cstdint>

#include <stance/detail/engine/pauses.hpp>
#include <stance/detail/machine/progress.hpp>

namespace stance::detail {

/// The lanes that have a moment due, as a heap whose top came due first. It lists the state of each lane's next moment
/// in the scratch's arrivals, which are free between steps.
class DueMoments {
public:
    DueMoments(const Machine& machine, LaneScratch* scratch) noexcept : machine_{machine}, scratch_{scratch} {
        for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
            if (const StateIndex state = first_in_lane(leaf)) scratch_[size_++].arrival = state;
        }
        for (std::uint32_t at = size_ / 2; at-- != 0;) sift_down(at);
    }

    /// The state whose moment is next, or 0.
    [[nodiscard]] StateIndex top() const noexcept { return size_ == 0 ? StateIndex{0} : scratch_[0].arrival; }

    /// Moves on, once the top's moment has been counted as run.
    void advance() noexcept {
        const StateIndex next = first_in_lane(machine_.deepest(machine_.chart->states[top()].lane));
        scratch_[0].arrival = next != 0 ? next : scratch_[--size_].arrival;
        sift_down(0);
    }

private:
    [[nodiscard]] STANCE_NOINLINE bool is_sooner(StateIndex one, StateIndex other) const noexcept {
        const auto since = [&](StateIndex state) {
            return machine_.entry_time(state) + due_moment(machine_, state)->delay;
        };
        return since(one) != since(other) ? since(one) < since(other) : one < other;
    }

    [[nodiscard]] StateIndex first_in_lane(StateIndex leaf) const noexcept {
        const ChartData& chart = *machine_.chart;
        StateIndex first = 0;
        for (StateIndex state = leaf; state != 0; state = chart.states[state].parent_in_lane) {
            if (due_moment(machine_, state) == nullptr || is_paused(chart, scratch_, state)) continue;
            if (first == 0 || is_sooner(state, first)) first = state;
        }
        return first;
    }

    void sift_down(std::uint32_t at) noexcept {
        const StateIndex state = scratch_[at].arrival;
        for (std::uint32_t child = 2 * at + 1; child < size_; at = child, child = 2 * at + 1) {
            if (child + 1 < size_ && is_sooner(scratch_[child + 1].arrival, scratch_[child].arrival)) ++child;
            if (is_sooner(state, scratch_[child].arrival)) break;
            scratch_[at].arrival = scratch_[child].arrival;
        }
        scratch_[at].arrival = state;
    }

    const Machine& machine_;
    LaneScratch* scratch_;
    std::uint32_t size_ = 0;
};

/// Runs all the moments that are due, in the order in which they came due, and then in document order.
inline void run_moments(CallState& call, void* context, LaneScratch* scratch) {
    const Machine& machine = call.machine;
    for (DueMoments due{machine, scratch}; due.top() != 0; due.advance()) {
        const StateIndex state = due.top();
        const Moment& moment = *due_moment(machine, state);
        ++machine.cell(machine.chart->timings[state].moments_run);
        moment.action(context, call);
    }
}

}  // namespace stance::detail
