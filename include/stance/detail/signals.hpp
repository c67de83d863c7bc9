// Numbers a chart's events, and threads each state's transitions into one list for each signal.
#pragma once

#include <cstdint>
#include <utility>

#include <stance/detail/chart_data.hpp>

namespace stance::detail {

class SignalMaker {
public:
    explicit SignalMaker(ChartData& chart) noexcept : chart_{chart}, declared_{chart.draft.transitions} {}

    STANCE_COLD void run() {
        chart_.enum_signals.reset(declared_.size());
        chart_.type_signals.reset(declared_.size());
        chart_.lists.reset(declared_.size());
        chart_.wider_signal.add(unheard_signal, first_event_signal);
        // Whole types come first, so that each enum value can be told the signal of its type.
        for (const DeclaredTransition& transition : declared_) {
            if (transition.wait == Wait::event_type) signal_for(transition);
        }
        for (std::uint32_t index = declared_.size(); index-- != 0;) {
            TransitionNode& node = chart_.transitions[index];
            if (node.wait == Wait::manual) continue;
            const std::uint32_t signal = signal_for(declared_[index]);
            node.next = std::exchange(chart_.lists.at(ChartData::list_key(node.source, node.any), signal), index);
            StateNode& source = chart_.states[node.source];
            (node.any ? source.any_signals : source.own_signals) |= signal_bit(signal);
        }
    }

private:
    STANCE_COLD std::uint32_t value_signal(TypeId type, std::uint64_t value) {
        std::uint32_t& signal = chart_.enum_signals.at(static_cast<std::uint64_t>(type), value);
        if (signal == none) signal = chart_.wider_signal.add(chart_.signal_of(type, 0, false));
        return signal;
    }

    STANCE_COLD std::uint32_t signal_for(const DeclaredTransition& transition) {
        switch (transition.wait) {
        case Wait::polled: return polled_signal;
        case Wait::immediate: return immediate_signal;
        case Wait::done: return done_signal;
        case Wait::event_value: return value_signal(transition.event.type, transition.event.value);
        default: break;
        }
        std::uint32_t& signal = chart_.type_signals.at(static_cast<std::uint64_t>(transition.event.type), 0);
        if (signal == none) signal = chart_.wider_signal.add(unheard_signal);
        return signal;
    }

    ChartData& chart_;
    const Array<DeclaredTransition>& declared_;
};

}  // namespace stance::detail
