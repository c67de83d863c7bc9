#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <stance/detail/archive/byte_stream.hpp>
#include <stance/detail/chart/chart_data.hpp>
#include <stance/detail/chart/former_paths.hpp>
#include <stance/detail/chart/topology.hpp>
#include <stance/detail/save/save_format.hpp>

namespace stance::detail {

/// A state as a save describes it, and what it is in the chart that is loading.
struct SavedState {
    std::string_view name;
    PathHash path = 0;
    std::uint32_t parent = 0;
    StateIndex match = no_state;
    StateIndex nearest_match = 0;  ///< its own, or else its nearest ancestor's
    Range timers;
    Range transitions;  ///< empty until they are described
};

/// Likewise an `at`, an `every` or a named timer.
struct SavedTimer {
    TimerKind kind = TimerKind::every;
    bool computed = false;
    Ticks delay = 0;
    std::string_view name{};
    std::uint32_t match = none;  ///< in the chart's `timers`
};

/// Reads what `CatalogWriter` wrote, matching each state and transition to the chart once. A failed read gives the
/// root, or `none`.
STANCE_LAZY class CatalogReader {
public:
    STANCE_COLD CatalogReader(const ChartData& given_chart, ByteStream& given_stream)
        : chart_{given_chart}, draft_{given_chart.draft}, stream_{given_stream}, formers_{draft_} {
        formers_.index();
        states_[states_.add(SavedState{})].match = 0;
        if (stream_.version() >= 3) read_timers(states_[0]);
    }

    SavedState read_state() { return states_[read_state_number()]; }

    /// @return the chart's transition, or `none` if it no longer has one like it.
    std::uint32_t read_transition() {
        const std::uint32_t source = read_state_number();
        if (states_[source].transitions.empty()) read_transitions(source);
        if (!stream_.ok()) return none;
        const Range listed = states_[source].transitions;
        return transitions_[listed.first + static_cast<std::size_t>(stream_.read_number(listed.size() - 1))].match;
    }

    [[nodiscard]] Slice<const SavedTimer> timers(const SavedState& state) const noexcept {
        return timers_[state.timers];
    }

    /// The quoted path that the save knows a state by.
    [[nodiscard]] STANCE_COLD std::string describe(const SavedState& state) const {
        Array<std::string_view> names;
        for (std::uint32_t at = state.parent; at != 0; at = states_[at].parent) names.add(states_[at].name);
        std::string text = concat({"\""});
        for (std::uint32_t at = names.size(); at-- != 0;) append(text, {names[at], "/"});
        append(text, {state.name, "\""});
        return text;
    }

private:
    struct SavedTransition {
        std::string_view name;
        std::uint64_t form = 0;
        std::uint64_t event_value = 0;
        Range targets;
        std::uint32_t match = none;
        bool any = false;
    };

    std::uint32_t read_state_number() {
        for (;;) {
            const std::uint64_t code = stream_.read_number(std::uint64_t{2} * states_.size() - 1);
            const auto number = static_cast<std::uint32_t>(code / 2);
            if (code % 2 == 0) return number;
            read_description(number);
        }
    }

    STANCE_NOINLINE void read_description(std::uint32_t parent) {
        SavedState state;
        state.parent = parent;
        state.name = stream_.text();
        state.path = extend_path(states_[parent].path, state.name);
        const auto kind = static_cast<SavedName>(stream_.read_number(static_cast<std::uint64_t>(SavedName::reused)));
        const std::uint32_t declared = match_state(state, kind);
        if (declared != none) state.match = static_cast<StateIndex>(draft_.states[declared].order);
        state.nearest_match = declared != none ? state.match : states_[parent].nearest_match;
        read_timers(state);
        states_.add(state);
    }

    /// A state follows its parent through a rename. @return the declared state, or `none`.
    [[nodiscard]] std::uint32_t match_state(const SavedState& state, SavedName kind) const noexcept {
        const std::uint32_t renamed = kind == SavedName::history ? none : formers_.owner(state.path);
        const StateIndex above = states_[state.parent].match;
        if (above == no_state || (renamed != none && kind == SavedName::plain)) return renamed;
        const std::uint32_t parent = chart_.states[above].declared;
        const std::uint32_t child =
            chart_.children.find(parent, child_key(chart_, parent, state.name, kind == SavedName::history));
        if (child != none || kind == SavedName::history) return child;
        return renamed != none ? renamed : formers_.owner(parent, state.name);  // renamed after its parent was
    }

    void read_timers(SavedState& state) {
        state.timers.first = timers_.size();
        for (std::size_t left = stream_.read_count(); left != 0 && stream_.ok(); --left) timers_.add(read_timer());
        state.timers.last = timers_.size();
        match_timers(state);
    }

    /// Before version 3, a description had only the period of each `every`.
    SavedTimer read_timer() {
        SavedTimer timer;
        if (stream_.version() >= 3) {
            const std::uint64_t kind = stream_.read_number(saved_as_computed + 1);
            if (kind == saved_as_computed - 1) stream_.fail(LoadStatus::corrupt, {"a timer is of no known kind"});
            timer.kind = static_cast<TimerKind>(kind % saved_as_computed);
            timer.computed = kind >= saved_as_computed;
        }
        if (timer.kind == TimerKind::named) {
            timer.name = stream_.text();
        } else if (!timer.computed) {
            timer.delay = static_cast<Ticks>(stream_.read_number(never));
        }
        return timer;
    }

    /// A state that has as many `at`s as it had is taken to have the same ones, whatever their delays are now. `every`s
    /// go by their periods, and then by their order.
    void match_timers(const SavedState& state) {
        const Range own = state.match == no_state ? Range{} : chart_.states[state.match].own_timers;
        int more_ats = 0;
        unclaimed_.truncate(0);
        for (std::uint32_t at = own.first; at != own.last; ++at) unclaimed_.add(at);
        for (const Timer& timer : chart_.timers[own]) more_ats += timer.kind == TimerKind::at ? 1 : 0;
        for (const SavedTimer& saved : timers_[state.timers]) more_ats -= saved.kind == TimerKind::at ? 1 : 0;
        for (const bool exact : {true, false}) {
            pair_off(timers_, state.timers, [&](const SavedTimer& each_saved, std::uint32_t each_timer) {
                const Timer& timer = chart_.timers[each_timer];
                if (timer.kind != each_saved.kind) return false;
                if (timer.kind == TimerKind::named) return each_saved.name == name_of(timer);
                const bool same_delay =
                    each_saved.computed == (timer.computed != none) && each_saved.delay == timer.delay;
                return same_delay || (timer.kind == TimerKind::at ? more_ats == 0 : !exact);
            });
        }
        for (std::uint32_t at = state.timers.first; at != state.timers.last; ++at) {
            if (timers_[at].kind == TimerKind::named && timers_[at].match == none)
                timers_[at].match = only_timer_named(timers_[at].name);
        }
    }

    [[nodiscard]] std::string_view name_of(const Timer& timer) const noexcept {
        return draft_.text(draft_.timers[timer.declared].name);
    }

    /// A named timer may have moved to another state.
    [[nodiscard]] std::uint32_t only_timer_named(std::string_view name) const noexcept {
        std::uint32_t found = none;
        for (const std::uint32_t timer : chart_.named_timers) {
            if (name_of(chart_.timers[timer]) != name) continue;
            if (found != none) return none;
            found = timer;
        }
        return found;
    }

    STANCE_NOINLINE void read_transitions(std::uint32_t source) {
        const std::uint32_t first = transitions_.size();
        for (std::size_t left = stream_.read_count(); left != 0 && stream_.ok(); --left) {
            SavedTransition transition;
            transition.name = stream_.text();
            transition.any = stream_.read_number(1) != 0;
            transition.form = stream_.read_number();
            transition.event_value = stream_.read_number();
            transition.targets.first = targets_.size();
            for (std::size_t targets = stream_.read_count(); targets != 0; --targets) targets_.add(read_state().match);
            transition.targets.last = targets_.size();
            transitions_.add(transition);
        }
        SavedState& state = states_[source];
        state.transitions = {first, transitions_.size()};
        if (state.transitions.empty()) stream_.fail(LoadStatus::corrupt, {"a list of transitions is empty"});
        if (state.match != no_state) match_transitions(state);
    }

    /// What two transitions must have in common, from the surest sign that they are one to the weakest.
    enum Likeness : std::uint8_t { same_name = 1, same_targets = 2, same_form = 4 };

    void match_transitions(const SavedState& source) {
        unclaimed_.truncate(0);
        const LinkedList declared = draft_.states[chart_.states[source.match].declared].transitions;
        for (std::uint32_t at = declared.first; at != none; at = draft_.transitions[at].next) unclaimed_.add(at);
        constexpr int rounds[] = {same_name | same_targets | same_form, same_name | same_targets, same_name,
                                  same_targets | same_form, same_targets};
        for (const int needed : rounds) {
            pair_off(transitions_, source.transitions,
                     [&](const SavedTransition& each_saved, std::uint32_t each_transition) {
                         return (needed != same_name || !each_saved.name.empty()) &&
                                (likeness(each_saved, each_transition) & needed) == needed;
                     });
        }
    }

    [[nodiscard]] int likeness(const SavedTransition& saved, std::uint32_t index) const noexcept {
        const DeclaredTransition& transition = draft_.transitions[index];
        if (saved.any != transition.any) return 0;
        const bool form = saved.form == saved_form(transition) && saved.event_value == saved_event_value(transition);
        return (saved.name == draft_.text(transition.name) ? same_name : 0) | (form ? same_form : 0) |
               (has_targets(saved, transition.targets) ? same_targets : 0);
    }

    /// In any order.
    [[nodiscard]] bool has_targets(const SavedTransition& saved, Range targets) const noexcept {
        if (saved.targets.size() != targets.size()) return false;
        for (const StateIndex wanted : chart_.targets[targets]) {
            bool found = false;
            for (const StateIndex target : targets_[saved.targets]) found = found || target == wanted;
            if (!found) return false;
        }
        return true;
    }

    /// Gives each unmatched saved item the first unclaimed one that is `alike`. Unchanged lists take linear time.
    template <class Saved, class Alike>
    void pair_off(Array<Saved>& items, Range range, Alike alike) {
        std::uint32_t first = 0;
        for (std::uint32_t item = range.first; item != range.last; ++item) {
            Saved& saved = items[item];
            while (first < unclaimed_.size() && unclaimed_[first] == none) ++first;
            for (std::uint32_t at = first; saved.match == none && at < unclaimed_.size(); ++at) {
                if (unclaimed_[at] == none || !alike(saved, unclaimed_[at])) continue;
                saved.match = unclaimed_[at];
                unclaimed_[at] = none;
            }
        }
    }

    const ChartData& chart_;
    const Draft& draft_;
    ByteStream& stream_;
    FormerPaths formers_;
    Array<SavedState> states_;  // the root, then in the order described
    Array<SavedTimer> timers_;
    Array<SavedTransition> transitions_;
    Array<StateIndex> targets_;
    Array<std::uint32_t> unclaimed_;
};

}  // namespace stance::detail
