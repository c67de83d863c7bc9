#pragma once

#include <cstdint>

#include <stance/detail/archive/byte_stream.hpp>
#include <stance/detail/chart/chart_data.hpp>
#include <stance/detail/chart/former_paths.hpp>
#include <stance/detail/save/save_format.hpp>

namespace stance::detail {

/// Writes references to a chart's states and transitions. Each is described where a save first mentions it and is a
/// number after that, so a save holds only what it needs, and holds it once. A checksum is never read back, so it
/// gets the chart's own numbers, and nothing is allocated.
STANCE_LAZY class CatalogWriter {
public:
    STANCE_COLD CatalogWriter(const ChartData& given_chart, ByteStream& given_stream)
        : chart_{given_chart}, draft_{given_chart.draft}, stream_{given_stream}, formers_{draft_} {
        if (given_stream.summing()) return;
        formers_.index();
        mentions_.add(Mention{}, given_chart.states.size());
    }

    void write_state(StateIndex state) {
        if (stream_.summing()) return stream_.write_number(state);
        if (!is_described(state)) describe_state(state);
        stream_.write_number(std::uint64_t{2} * mentions_[state].number);
    }

    void write_transition(std::uint32_t transition) {
        if (stream_.summing()) return stream_.write_number(transition);
        const StateIndex source = chart_.transitions[transition].source;
        write_state(source);
        if (!mentions_[source].has_transitions) describe_transitions(source);
        stream_.write_number(positions_[transition]);
    }

    /// The root has no description, so a payload begins with its timers.
    void describe_timers(StateIndex state) {
        if (stream_.summing()) return;
        const StateNode& node = chart_.states[state];
        stream_.write_number(node.own_timers.size());
        for (const Timer& timer : chart_.timers[node.own_timers]) {
            stream_.write_number(saved_kind(timer));
            if (timer.kind == TimerKind::named) {
                stream_.text(draft_.text(draft_.timers[timer.declared].name));
            } else if (timer.delay_cell == none) {
                stream_.write_number(static_cast<std::uint64_t>(timer.delay));
            }
        }
    }

private:
    struct Mention {
        std::uint32_t number = 0;
        bool has_transitions = false;
    };

    [[nodiscard]] bool is_described(StateIndex state) const noexcept {
        return mentions_[state].number != 0 || state == 0;
    }

    STANCE_NOINLINE void describe_state(StateIndex state) {
        const StateNode& node = chart_.states[state];
        if (!is_described(node.parent)) describe_state(node.parent);
        const std::string_view name = draft_.name(node.declared);
        const bool reused = formers_.owner(draft_.states[node.declared].parent, name) != none;
        const SavedName kind = is_history(node.kind) ? SavedName::history
                               : reused              ? SavedName::reused
                                                     : SavedName::plain;
        stream_.write_number(std::uint64_t{2} * mentions_[node.parent].number + 1);
        stream_.text(name);
        stream_.write_number(static_cast<std::uint64_t>(kind));
        describe_timers(state);
        mentions_[state].number = ++described_;
    }

    /// All of a state's transitions go together, so that a reader can pair them off with a patched chart's.
    STANCE_NOINLINE void describe_transitions(StateIndex source) {
        mentions_[source].has_transitions = true;
        if (positions_.empty()) positions_.add(0, draft_.transitions.size());
        const std::uint32_t first = draft_.states[chart_.states[source].declared].transitions.first;
        std::uint32_t count = 0;
        for (std::uint32_t at = first; at != none; at = draft_.transitions[at].next) positions_[at] = count++;
        stream_.write_number(count);
        for (std::uint32_t at = first; at != none; at = draft_.transitions[at].next) {
            const DeclaredTransition& transition = draft_.transitions[at];
            stream_.text(draft_.text(transition.name));
            stream_.write_number(transition.any ? 1 : 0);
            stream_.write_number(saved_form(transition));
            stream_.write_number(saved_event_value(transition));
            stream_.write_number(transition.targets.size());
            for (const StateIndex target : chart_.targets[transition.targets]) write_state(target);
        }
    }

    const ChartData& chart_;
    const Draft& draft_;
    ByteStream& stream_;
    FormerPaths formers_;
    Array<Mention> mentions_;         // for each state
    Array<std::uint32_t> positions_;  // each transition's among its source's
    std::uint32_t described_ = 0;
};

}  // namespace stance::detail
