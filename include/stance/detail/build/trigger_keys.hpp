// Numbers a chart's events, and threads each state's transitions into one list for each key.
#pragma once

#include <cstdint>
#include <utility>

#include <stance/detail/chart/chart_data.hpp>

namespace stance::detail {

class TriggerKeyMaker {
public:
    explicit TriggerKeyMaker(ChartData& chart) noexcept : chart_{chart}, declared_{chart.draft.transitions} {}

    STANCE_COLD void run() {
        chart_.enum_keys.reset(count_of(Wait::event_value));
        chart_.type_keys.reset(count_of(Wait::event_type));
        chart_.lists.reset(declared_.size());
        chart_.wider_key.add(unheard_key, first_event_key);
        // Whole types come first, so that each enum value can be told the key of its type.
        for (const DeclaredTransition& transition : declared_) {
            if (transition.wait == Wait::event_type) key_for(transition);
        }
        for (const Wait wait : {Wait::event_type, Wait::event_value}) {
            for (DeclaredHandler& handler : chart_.draft.handlers) {
                if (handler.wait == wait) handler.key = key_for(wait, handler.event);
            }
        }
        for (std::uint32_t index = declared_.size(); index-- != 0;) {
            TransitionNode& node = chart_.transitions[index];
            if (node.wait == Wait::manual) continue;
            const std::uint32_t key = key_for(declared_[index]);
            node.next = std::exchange(chart_.lists.at(ChartData::list_key(node.source, node.any), key), index);
            StateNode& source = chart_.states[node.source];
            (node.any ? source.any_keys : source.own_keys) |= key_bit(key);
        }
        if (chart_.uses(feature::kept_events)) chart_.code.list_kept_events(chart_);
    }

    static void list_kept_events(ChartData& chart) { TriggerKeyMaker{chart}.list_kept(); }

private:
    /// No more keys than this are of one kind.
    [[nodiscard]] STANCE_COLD std::uint32_t count_of(Wait wait) const noexcept {
        std::uint32_t count = chart_.draft.handlers.size();
        for (const DeclaredTransition& transition : declared_) count += transition.wait == wait ? 1U : 0U;
        return count;
    }

    STANCE_COLD void list_kept() {
        Array<std::uint32_t>& places = chart_.kept_by_key;
        places.add(none, chart_.wider_key.size());
        for (std::uint32_t index = 0; index < declared_.size(); ++index) {
            if (declared_[index].within == unset) continue;
            const std::uint32_t key = key_for(declared_[index]);
            if (places[key] == none) places[key] = chart_.kept_events.add({key, index});
            std::uint32_t& longest = chart_.kept_events[places[key]].transition;
            if (declared_[index].within > declared_[longest].within) longest = index;
            ++chart_.kept_events[places[key]].sources.last;
        }
        for (KeptEvent& kept : chart_.kept_events) {
            kept.oldest = declared_[kept.transition].within + slack_of(declared_[kept.transition].within);
            kept.sources.first = kept.sources.last = chart_.targets.add(0, kept.sources.last);
        }
        for (std::uint32_t index = 0; index < declared_.size(); ++index) {
            if (declared_[index].within == unset) continue;
            chart_.targets[chart_.kept_events[places[key_for(declared_[index])]].sources.last++] =
                chart_.transitions[index].source;
        }
    }

    STANCE_INLINE std::uint32_t value_key(TypeId type, std::uint64_t value) {
        std::uint32_t& key = chart_.enum_keys.at(static_cast<std::uint64_t>(type), value);
        if (key == none) key = chart_.wider_key.add(chart_.key_of(type, 0, false));
        return key;
    }

    std::uint32_t key_for(const DeclaredTransition& transition) { return key_for(transition.wait, transition.event); }

    STANCE_COLD std::uint32_t key_for(Wait wait, const Event& event) {
        switch (wait) {
        case Wait::polled:
        case Wait::timer: return polled_key;
        case Wait::immediate: return immediate_key;
        case Wait::done: return done_key;
        case Wait::event_value: return value_key(event.type, event.value);
        default: break;
        }
        std::uint32_t& key = chart_.type_keys.at(static_cast<std::uint64_t>(event.type), 0);
        if (key == none) key = chart_.wider_key.add(unheard_key);
        return key;
    }

    ChartData& chart_;
    const Array<DeclaredTransition>& declared_;
};

}  // namespace stance::detail
