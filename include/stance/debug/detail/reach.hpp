// Finds the states that a chart's start, its transitions and its `may_go_to`s can lead to, taking every guard to be
// passable.
#pragma once

#include <concepts>
#include <cstdint>
#include <utility>
#include <vector>

#include <stance/debug/detail/relations.hpp>
#include <stance/detail/chart/topology.hpp>

namespace stance::detail {

class Reach {
public:
    explicit Reach(const ChartData& chart)
        : chart_{chart}, marks_(chart.states.size()), last_entry_(marks_.size()), unstarted_(marks_.size()) {
        for (StateIndex state = 1; state < chart.states[0].end; ++state) {
            const StateIndex parent = chart.states[state].parent;
            if (chart.states[parent].kind == Kind::parallel) unstarted_[parent].push_back(state);
        }
        set(0, reached);
        set(0, entered_plainly);
        while (!work_.empty()) {
            const Job job = work_.back();
            work_.pop_back();
            job.mark == reached ? follow_reached(job.state) : follow_entry(job.state);
        }
    }

    [[nodiscard]] bool includes(StateIndex state) const noexcept { return has(state, reached); }

private:
    /// A state that is only passed through on the way to a descendant never starts its own initial state.
    enum Mark : std::uint8_t { reached = 1, entered_plainly = 2, resumes_children = 4 };

    struct Job {
        StateIndex state;
        Mark mark;
    };

    [[nodiscard]] bool has(StateIndex state, Mark mark) const noexcept { return (marks_[state] & mark) != 0; }

    void set(StateIndex state, Mark mark) {
        if (has(state, mark)) return;
        marks_[state] |= mark;
        if (mark != resumes_children) work_.push_back({state, mark});
    }

    template <std::invocable<StateIndex> Visit>
    void for_children(StateIndex state, Visit visit) const {
        for (auto child = static_cast<StateIndex>(state + 1); child < chart_.states[state].end;) {
            visit(std::exchange(child, chart_.states[child].end));
        }
    }

    void follow_reached(StateIndex state) {
        if (has(chart_.states[state].parent, resumes_children)) set(state, entered_plainly);
        const Draft& draft = chart_.draft;
        for (auto at = draft.states[chart_.states[state].declared].transitions.first; at != none;
             at = draft.transitions[at].next) {
            const TransitionNode& transition = chart_.transitions[at];
            enter(chart_.targets[transition.targets],
                  transition.domain == no_state ? StateIndex{0} : transition.domain);
        }
        for (const StateIndex& target : leads_of(chart_, state)) {
            StateIndex domain = chart_.states[target].parent;
            while (!chart_.contains(domain, state)) domain = chart_.states[domain].parent;
            enter({&target, &target + 1}, domain);
        }
    }

    void follow_entry(StateIndex state) {
        const StateNode& node = chart_.states[state];
        if (node.kind == Kind::shallow_history) {
            set(node.parent, resumes_children);
            for_children(node.parent, [&](StateIndex child) {
                if (has(child, reached)) set(child, entered_plainly);
            });
        }
        if (is_history(node.kind) || !node.leaf) {
            enter(initials_of(chart_, state), is_history(node.kind) ? node.parent : state);
        }
    }

    /// Enters `targets` from `domain`, and on the way, each region that holds none of them.
    void enter(Slice<const StateIndex> targets, StateIndex domain) {
        ++entries_;
        std::vector<StateIndex> parallels;
        for (const StateIndex target : targets) {
            set(target, entered_plainly);
            // The regions of the target, or of the state whose history it is, are left to `follow_entry`.
            const StateIndex innermost = yield_state(chart_, target);
            for (StateIndex state = target; std::exchange(last_entry_[state], entries_) != entries_;) {
                set(state, reached);
                if (state == domain) break;
                state = chart_.states[state].parent;
                const bool has_regions = chart_.states[state].kind == Kind::parallel && state != innermost;
                if (has_regions && last_entry_[state] != entries_) parallels.push_back(state);
            }
        }
        for (const StateIndex parallel : parallels) {
            std::erase_if(unstarted_[parallel], [&](StateIndex region) {
                if (last_entry_[region] == entries_) return false;
                set(region, reached);
                set(region, entered_plainly);
                return true;
            });
        }
    }

    const ChartData& chart_;
    std::vector<std::uint8_t> marks_;
    std::vector<std::uint32_t> last_entry_;  // for each state, the latest call of `enter` to pass through it
    std::vector<std::vector<StateIndex>>
        unstarted_;  // for each parallel state, the regions that `enter` has yet to start
    std::vector<Job> work_;
    std::uint32_t entries_ = 0;
};

}  // namespace stance::detail
