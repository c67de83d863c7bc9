// Works out an Explanation. Which transitions would fire is asked of the engine's own Selector; this file only
// puts words to why the others would not.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <stance/debug/detail/names.hpp>
#include <stance/debug/detail/relations.hpp>
#include <stance/debug/explanation.hpp>
#include <stance/detail/engine/select.hpp>

namespace stance::detail {

/// Guards run on a `CallState` and a scratch of its own, so the machine is only read. As their `CrowdContext`, it tells
/// them which agent they are running for.
class Explainer final : CrowdContext {
    using Obstacle = Explanation::Obstacle;
    using Prospect = Explanation::Prospect;

public:
    /// With an `event`, the question is what sending it would do. @pre the machine is running
    Explainer(const Machine& machine, std::size_t agent_index, AgentId agent_id, void* context, const Event* event)
        : machine_{machine},
          chart_{*machine.chart},
          context_{context},
          event_{event},
          scratch_(chart_.lanes),
          id_{agent_id} {
        cursor = &slot_;
        first_agent = agent_index;
        if (machine.is(Machine::has_storage)) objects_ = machine.objects();
        objects = &objects_;
        for (LaneScratch& lane : scratch_) lane.reset();
        call_.crowd = this;
        call_.event = event;
    }

    [[nodiscard]] Explanation run() {
        if (chart_.uses(feature::pause)) read_pauses(call_, context_, scratch_.data(), none);
        for (StateIndex state = 0; state < chart_.states[0].end;) {
            if (state != 0 && !machine_.is_active(state)) {
                state = chart_.states[state].end;
                continue;
            }
            list(chart_.draft.states[chart_.states[state++].declared].transitions);
        }
        rank();
        for (Prospect& prospect : prospects_) prospect.reason = reason_for(prospect);
        for_each_active_in_order(machine_, [&](StateIndex each_state) { list_callbacks(each_state); });
        return {std::move(prospects_)};
    }

private:
    using Indices = std::vector<std::uint32_t>;

    Machine& focus() noexcept override { return machine_; }
    [[nodiscard]] AgentId id() const noexcept override { return id_; }
    [[nodiscard]] std::optional<std::size_t> find(AgentId /*id*/) const noexcept override { return std::nullopt; }
    void note_new_deadline() noexcept override {}
    Mail* mail_for(std::size_t /*recipient*/) override { return nullptr; }

    [[nodiscard]] const TransitionNode& node(std::uint32_t index) const noexcept { return chart_.transitions[index]; }

    [[nodiscard]] Ticks until_due(std::uint32_t index) const noexcept {
        return countdown_of(machine_, node(index)).left();
    }

    void list(LinkedList transitions) {
        for (std::uint32_t at = transitions.first; at != none; at = chart_.draft.transitions[at].next) {
            if (event_ != nullptr && !hears(chart_.draft.transitions[at], *event_)) continue;
            Prospect& prospect = prospects_.emplace_back();
            prospect.transition = chart_.transition_id(at);
            prospect.source = chart_.state_id(node(at).source);
            prospect.route = route_of(chart_, at);
            prospect.obstacle = own_obstacle(at, prospect);
        }
    }

    /// Of an event, only a state that handles it can go anywhere.
    void list_callbacks(StateIndex state) {
        const Draft& draft = chart_.draft;
        bool may_run = event_ == nullptr;
        for (auto at = draft.states[chart_.states[state].declared].handlers.first; at != none && !may_run;
             at = draft.handlers[at].next) {
            may_run = hears(draft.handlers[at], *event_);
        }
        if (!may_run) return;
        if (event_ != nullptr) add_callback(state, " handles " + event_name(draft, *event_), Obstacle::nothing);
        for (const StateIndex target : leads_of(chart_, state))
            add_callback(state, " -> " + path_of(chart_, target), Obstacle::needs_go_to);
    }

    void add_callback(StateIndex state, const std::string& route, Obstacle obstacle) {
        Prospect& prospect = prospects_.emplace_back();
        prospect.source = chart_.state_id(state);
        prospect.route = path_of(chart_, state) + route;
        prospect.obstacle = machine_.finished()                         ? Obstacle::finished
                            : is_paused(chart_, scratch_.data(), state) ? Obstacle::paused
                                                                        : obstacle;
        prospect.reason = plain_reason_for(prospect);
    }

    /// What holds a transition back apart from its rivals.
    Obstacle own_obstacle(std::uint32_t index, Prospect& prospect) {
        const TransitionNode& transition = node(index);
        if (!machine_.is_enabled(index)) return Obstacle::disabled;
        if (machine_.finished() && transition.wait != Wait::manual) return Obstacle::finished;
        if (is_paused(chart_, scratch_.data(), transition.source)) return Obstacle::paused;
        if (machine_.yields(transition)) return Obstacle::target_active;
        // Guards that take the event cannot run without one.
        call_.event = event_for(index);
        const bool lacks_event = is_event(transition.wait) && call_.event == nullptr;
        const Range conditions{transition.conditions.first,
                               lacks_event ? transition.guards.first : transition.guards.last};
        if (const Callback* const refusal = first_refusal(call_, context_, chart_.callbacks[conditions]))
            return explain(*refusal, prospect);
        if (lacks_event) return Obstacle::needs_event;
        return transition.wait == Wait::manual ? Obstacle::needs_trigger : Obstacle::nothing;
    }

    /// The kept event that a transition would be offered on the next update, or null.
    [[nodiscard]] const KeptEvent* kept_for(std::uint32_t index) const noexcept {
        const DeclaredTransition& declared = chart_.draft.transitions[index];
        if (event_ != nullptr || declared.within == unset) return nullptr;
        const KeptEvent* const kept = find_kept(chart_, chart_.key_of(declared.event));
        return is_kept(machine_, *kept) && takes_kept(declared, age_of(machine_, *kept)) ? kept : nullptr;
    }

    /// The event that a transition's guards would see, or null.
    [[nodiscard]] const Event* event_for(std::uint32_t index) const noexcept {
        return kept_for(index) != nullptr ? &chart_.draft.transitions[index].event : event_;
    }

    Obstacle explain(const Callback& refusal, Prospect& prospect) const {
        const TransitionNode& transition = node(refusal.transition);
        switch (refusal.condition) {
        case ConditionKind::completed: return Obstacle::needs_completion;
        case ConditionKind::ran_out:
        case ConditionKind::due:
            if (transition.named_timer != none && !is_set(machine_, chart_.timers[transition.named_timer]))
                return Obstacle::needs_timer;
            prospect.seconds_left = to_seconds(until_due(refusal.transition));
            return Obstacle::waiting;
        case ConditionKind::has_turn:
        case ConditionKind::early: return Obstacle::too_late;
        case ConditionKind::guard: break;
        }
        prospect.guard = static_cast<std::size_t>(&refusal - &chart_.callbacks[transition.guards.first]);
        return Obstacle::guard_false;
    }

    [[nodiscard]] Indices selected(std::uint32_t count) const {
        Indices chosen(count);
        for (std::size_t at = 0; at < chosen.size(); ++at) chosen[at] = scratch_[at].move.transition;
        return chosen;
    }

    Indices select(std::uint32_t key) {
        call_.event = event_;
        return selected(select_moves(call_, context_, scratch_.data(), {key}));
    }

    /// In the order in which an update takes them. Its events are the kept ones.
    enum Phase : std::uint8_t { immediate_phase, event_phase, polled_phase, phase_count };

    [[nodiscard]] std::size_t phase_of(std::uint32_t index) const noexcept {
        if (node(index).wait == Wait::immediate) return immediate_phase;
        return is_event(node(index).wait) ? event_phase : polled_phase;
    }

    void rank() {
        if (machine_.finished()) return;
        std::array<Indices, phase_count> phases;
        if (event_ != nullptr) {
            phases[event_phase] = select(chart_.key_of(*event_));
        } else {
            phases[immediate_phase] = select(immediate_key);
            offer_kept(call_, [&](const Occasion& each_occasion) {
                phases[event_phase] = selected(select_moves(call_, context_, scratch_.data(), each_occasion));
                return !phases[event_phase].empty();
            });
            phases[polled_phase] = select(polled_key);
        }
        for (Prospect& prospect : prospects_) {
            if (prospect.obstacle != Obstacle::nothing) continue;
            const std::uint32_t index = prospect.transition.index();
            const Indices& winners = phases[phase_of(index)];
            std::uint32_t rival = none;
            for (std::size_t phase = phase_of(index); phase-- != 0;) {
                for (const std::uint32_t first : phases[phase]) {
                    if (exits(move_of(machine_, first), node(index).source)) rival = first;
                }
            }
            if (rival == none && std::find(winners.begin(), winners.end(), index) != winners.end()) continue;
            prospect.obstacle = Obstacle::outranked;
            prospect.rival = chart_.transition_id(rival == none ? blame(index, winners) : rival);
        }
    }

    static bool exits(Move move, StateIndex state) noexcept { return state >= move.first && state < move.last; }

    /// How directly one transition can have kept another from firing, from the least to the most.
    enum class Blame : std::uint8_t {
        innocent,
        came_first,  ///< an older press, or a nested state's choice that another region displaced
        earlier_in_same_list,
        won_a_conflict,
        won_in_nested_state,
        yields_in_same_list,
        won_in_same_list
    };

    /// The transition that has most to do with the Selector's passing over one that holds.
    std::uint32_t blame(std::uint32_t loser, const Indices& winners) {
        std::uint32_t rival = none;
        Blame strongest = Blame::innocent;
        for (const Prospect& prospect : prospects_) {
            const std::uint32_t other = prospect.transition.index();
            const bool won = std::find(winners.begin(), winners.end(), other) != winners.end();
            const Blame strength = other == loser ? Blame::innocent : claim(prospect, won, loser);
            if (strength <= strongest) continue;
            strongest = strength;
            rival = other;
        }
        return rival;
    }

    Blame claim(const Prospect& other, bool won, std::uint32_t loser) {
        const std::uint32_t index = other.transition.index();
        const TransitionNode& rival = node(index);
        const TransitionNode& own = node(loser);
        if (phase_of(index) != phase_of(loser) || rival.wait == Wait::manual) return Blame::innocent;
        if (kept_for(index) != kept_for(loser)) return won ? Blame::came_first : Blame::innocent;
        call_.event = event_for(index);
        const bool same_list = rival.source == own.source && rival.any == own.any;
        if (other.obstacle == Obstacle::target_active)
            return same_list && may_fire(call_, context_, index) ? Blame::yields_in_same_list : Blame::innocent;
        if (other.obstacle != Obstacle::nothing && other.obstacle != Obstacle::outranked) return Blame::innocent;
        const bool nested = are_nested(chart_, rival.source, own.source);
        // One that lost itself may still have been its region's choice, before another region's displaced it.
        if (!won && same_list && index < loser) return Blame::earlier_in_same_list;
        if (!won) return nested ? Blame::came_first : Blame::innocent;
        if (same_list) return Blame::won_in_same_list;
        if (nested) return Blame::won_in_nested_state;
        const Move a = move_of(machine_, index);
        const Move b = move_of(machine_, loser);
        return a.first < b.last && b.first < a.last ? Blame::won_a_conflict : Blame::innocent;
    }

    /// For the obstacles that need no transition.
    [[nodiscard]] std::string plain_reason_for(const Prospect& prospect) const {
        if (prospect.obstacle == Obstacle::finished) return "the machine has finished";
        if (prospect.obstacle == Obstacle::paused) return paused_state(chart_.index_of(prospect.source)) + " is paused";
        return prospect.obstacle == Obstacle::needs_go_to ? "needs a callback to go there" : "ready";
    }

    [[nodiscard]] std::string reason_for(const Prospect& prospect) const {
        const std::uint32_t index = prospect.transition.index();
        const DeclaredTransition& declared = chart_.draft.transitions[index];
        const std::uint32_t guards = node(index).guards.size();
        switch (prospect.obstacle) {
        case Obstacle::nothing: break;
        case Obstacle::disabled: return "disabled";
        case Obstacle::finished:
        case Obstacle::paused:
        case Obstacle::needs_go_to: return plain_reason_for(prospect);
        case Obstacle::target_active: return "its target is already active";
        case Obstacle::needs_completion: return "needs its source to complete";
        case Obstacle::waiting:
            return concat({short_seconds(until_due(index)), " still to wait", after_waiting(index)});
        case Obstacle::needs_timer:
            return concat(
                {"needs the timer '", chart_.draft.text(chart_.draft.timer_of(declared).name), "' to be set"});
        case Obstacle::too_late:
            if (node(index).fires_once() && machine_.flag(node(index).spent_flag)) return "it has fired in this visit";
            return "too late: it holds only before " + short_seconds(declared.before);
        case Obstacle::needs_event: return "needs " + awaited_event(chart_.draft, declared);
        case Obstacle::guard_false:
            if (guards == 1) return "its guard is false";
            return concat({"guard ", Number{prospect.guard + 1}, " of ", Number{guards}, " is false"});
        case Obstacle::needs_trigger: return "needs trigger()";
        case Obstacle::outranked:
            return prospect.rival ? "outranked by " + route_of(chart_, prospect.rival.index()) : "outranked";
        }
        return kept_for(index) == nullptr ? "ready" : "ready, with a kept " + awaited_event(chart_.draft, declared);
    }

    [[nodiscard]] std::string paused_state(StateIndex state) const {
        while (is_paused(chart_, scratch_.data(), chart_.states[state].parent)) state = chart_.states[state].parent;
        return path_of(chart_, state);
    }

    [[nodiscard]] std::string after_waiting(std::uint32_t index) const {
        const DeclaredTransition& declared = chart_.draft.transitions[index];
        if (declared.wait == Wait::timer)
            return concat({" for the timer '", chart_.draft.text(chart_.draft.timer_of(declared).name), "'"});
        if (!is_event(declared.wait)) return {};
        const std::string event = awaited_event(chart_.draft, declared);
        const KeptEvent* const kept = kept_for(index);
        if (kept == nullptr || !takes_kept(declared, age_of(machine_, *kept) + until_due(index))) {
            return ", then needs " + event;
        }
        return ", then takes a kept " + event;
    }

    Machine machine_;
    const ChartData& chart_;
    void* context_;
    const Event* event_;
    std::vector<LaneScratch> scratch_;
    AgentId id_;
    std::byte* objects_ = nullptr;
    CallState call_{machine_, 0};
    Slot slot_ = 0;
    std::vector<Prospect> prospects_;
};

inline Explanation explain_machine(const Machine& machine, std::size_t agent, AgentId id, const void* context,
                                   const Event* event) {
    if (machine.is(Machine::halted)) return {};
    return Explainer{machine, agent, id, const_cast<void*>(context), event}.run();  // guards take it as const
}

}  // namespace stance::detail
