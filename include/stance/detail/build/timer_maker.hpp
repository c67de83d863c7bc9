// Gives each state its cells, and turns all that can come due in a chart into `Timer`s.
#pragma once

#include <cstdint>

#include <stance/detail/chart/chart_data.hpp>
#include <stance/detail/machine/kept_events.hpp>

namespace stance::detail {

/// Whether a transition is a timer that may have its turn and leave its source active, with its delay passed.
inline bool needs_spent_flag(const TransitionNode& transition) noexcept {
    const bool may_stay_inside = (transition.any || transition.local) &&
                                 (transition.domain == no_state || transition.domain == transition.source);
    return transition.timed && (transition.needs_no_cause() || transition.wait == Wait::done) &&
           (transition.targets.empty() || may_stay_inside || transition.yields);
}

/// A state's cells are its times, then its other numbers, and then its flags. Each of the four functions is called for
/// every state in document order, before the next function is.
class TimerMaker {
public:
    explicit TimerMaker(ChartData& chart) noexcept : chart_{chart}, draft_{chart.draft} {}

    STANCE_INLINE void count_cells(StateIndex state) {
        StateNode& node = chart_.states[state];
        const DeclaredState& declared = draft_.states[node.declared];
        const std::uint32_t kept = state == 0 ? chart_.kept_events.size() : 0;
        std::uint32_t numbers = kept;
        std::uint32_t flags = 0;
        bool completes = false;
        node.clock_cells = (node.inline_clock ? 0 : 1) + kept;
        for (std::uint32_t at = declared.timers.first; at != none; at = draft_.timers[at].next) {
            const DeclaredTimer& timer = draft_.timers[at];
            node.clock_cells += timer.kind != TimerKind::at ? 1U : 0U;
            numbers += has_delay_cell(timer) ? 1U : 0U;
            flags += timer.kind != TimerKind::every ? 1U : 0U;
        }
        for (std::uint32_t at = declared.transitions.first; at != none; at = draft_.transitions[at].next) {
            numbers += draft_.transitions[at].delay == Delay::computed ? 1U : 0U;
            flags += needs_spent_flag(chart_.transitions[at]) ? 1U : 0U;
            completes = completes || (draft_.transitions[at].wait == Wait::done && !node.leaf);
        }
        numbers += completes ? 1U : 0U;
        node.cells = node.clock_cells + numbers + (flags + 63) / 64;
        unused_.add({node.inline_clock ? 0U : 1U, node.clock_cells, (node.clock_cells + numbers) * 64});
    }

    /// @pre Each state has its `first_cell`.
    STANCE_INLINE void add_own(StateIndex state) {
        StateNode& node = chart_.states[state];
        if (state == 0) give_cells_to_kept_events();
        node.own_timers.first = chart_.timers.size();
        for (auto at = draft_.states[node.declared].timers.first; at != none; at = draft_.timers[at].next) {
            const DeclaredTimer& declared = draft_.timers[at];
            Timer timer = from_entry(state, declared.delay, declared.kind);
            timer.declared = at;
            if (declared.kind != TimerKind::at) timer.start_cell = take_time(state);
            if (declared.kind != TimerKind::every) timer.flag = take_flag(state);
            if (has_delay_cell(declared)) timer.delay_cell = take_number(state);
            places_[at] = chart_.timers.add(timer);
        }
        node.own_timers.last = chart_.timers.size();
    }

    STANCE_INLINE void add_transitions(StateIndex state) {
        StateNode& node = chart_.states[state];
        for (std::uint32_t at = 0; state == 0 && at < draft_.named_timers.size(); ++at)
            chart_.named_timers.add(places_[draft_.named_timers[at]]);
        const std::uint32_t first = chart_.timers.size();
        for (auto at = draft_.states[node.declared].transitions.first; at != none; at = draft_.transitions[at].next) {
            add_transition(node, at);
        }
        of_transitions_.add({first, chart_.timers.size()});
    }

    /// Makes the state's list.
    STANCE_INLINE void thread(StateIndex state) {
        StateNode& node = chart_.states[state];
        if (node.top_final()) return;  // time stands still there
        if (state != 0 && chart_.states[node.parent].lane == node.lane)
            node.first_timer = chart_.states[node.parent].first_timer;
        for (const Range range : {of_transitions_[state], node.own_timers}) {
            for (std::uint32_t at = range.first; at != range.last; ++at) {
                Timer& timer = chart_.timers[at];
                if (timer.kind == TimerKind::named) continue;
                timer.next = node.first_timer;
                node.first_timer = &timer;
            }
        }
    }

private:
    /// The next of a state's cells and flags that has not been given out, counted from its first cell.
    struct Unused {
        std::uint32_t time;
        std::uint32_t number;
        std::uint32_t flag;
    };

    static bool has_delay_cell(const DeclaredTimer& timer) noexcept {
        return timer.kind == TimerKind::named || timer.computed != none;
    }

    std::uint32_t take_time(StateIndex state) { return chart_.states[state].first_cell + unused_[state].time++; }
    std::uint32_t take_number(StateIndex state) { return chart_.states[state].first_cell + unused_[state].number++; }
    std::uint32_t take_flag(StateIndex state) { return chart_.states[state].first_cell * 64 + unused_[state].flag++; }

    [[nodiscard]] STANCE_COLD Timer from_entry(StateIndex state, Ticks delay, TimerKind kind) const noexcept {
        const StateNode& node = chart_.states[state];
        return {.delay = delay,
                .threshold = threshold_of(delay),
                .start_cell = node.inline_clock ? none : node.first_cell,
                .state = state,
                .kind = kind};
    }

    STANCE_INLINE void give_cells_to_kept_events() {
        places_.add(none, draft_.timers.size());
        for (KeptEvent& kept : chart_.kept_events) {
            kept.sent_cell = take_time(0);
            kept.place_cell = take_number(0);
            chart_.root_timed = true;
        }
    }

    STANCE_INLINE void add_transition(StateNode& node, std::uint32_t index) {
        const DeclaredTransition& declared = draft_.transitions[index];
        TransitionNode& transition = chart_.transitions[index];
        const StateIndex state = transition.source;
        if (declared.delay == Delay::computed) transition.delay_cell = take_number(state);
        if (needs_spent_flag(transition)) transition.spent_flag = take_flag(state);
        const auto add = [&](Timer each_timer) {
            each_timer.transition = index;
            each_timer.plain = transition.wait == (transition.timed ? Wait::polled : Wait::timer);
            each_timer.guarded = !transition.guards.empty() && transition.needs_no_cause();
            chart_.timers.add(each_timer);
        };
        if (transition.wait == Wait::timer) {
            transition.named_timer = chart_.named_timers[static_cast<std::size_t>(declared.event.value)];
            Timer listener = chart_.timers[transition.named_timer];
            listener.kind = TimerKind::listener;
            add(listener);
        }
        Timer timer = from_entry(state, transition.fixed_delay, TimerKind::after);
        timer.delay_cell = transition.delay_cell;
        if (transition.wait == Wait::done && !node.leaf) {
            if (node.done_cell == none) node.done_cell = take_number(state);
            timer.kind = TimerKind::completion;
        } else if (declared.within != unset) {
            timer.kind = TimerKind::window;
            timer.kept = static_cast<std::uint32_t>(find_kept(chart_, chart_.key_of(declared.event)) -
                                                    chart_.kept_events.begin());
        } else if (!transition.timed || !transition.needs_no_cause()) {
            return;
        }
        if (transition.fires_once()) timer.flag = transition.spent_flag;
        add(timer);
    }

    ChartData& chart_;
    const Draft& draft_;
    Array<Unused> unused_;         // for each state
    Array<std::uint32_t> places_;  // for each of the draft's timers
    Array<Range> of_transitions_;  // for each state, in `timers`
};

}  // namespace stance::detail
