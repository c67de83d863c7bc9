#pragma once

#include <cstdint>

#include <stance/archive.hpp>
#include <stance/detail/engine/late_delays.hpp>
#include <stance/detail/machine/complete.hpp>
#include <stance/detail/machine/kept_events.hpp>
#include <stance/detail/machine/machine.hpp>
#include <stance/detail/machine/storage.hpp>
#include <stance/detail/save/catalog_writer.hpp>

namespace stance::detail {

STANCE_COLD std::string describe_object(const Draft& draft, const OwnedObject& object) {
    const bool of_state = object.state != none;
    return concat({"the object of ",
                   of_state ? describe_state(draft, object.state) : describe_transition(draft, object.transition)});
}

/// Saves any number of one chart's machines, each between calls. On a summing stream it allocates nothing.
STANCE_LAZY class MachineWriter {
public:
    /// Writes what the machines have in common.
    STANCE_COLD MachineWriter(const ChartData& given_chart, Archive& given_archive)
        : chart_{given_chart}, archive_{given_archive}, stream_{stream_of(given_archive)}, catalog_{chart_, stream_} {
        stream_.write_version();
        catalog_.describe_timers(0);
        stream_.write_number(chart_.draft.objects.size());
        for (std::uint32_t object = 0; object < chart_.draft.objects.size(); ++object) write_owner(object);
    }

    STANCE_NOINLINE void write(const Machine& machine) {
        if (machine.is(Machine::halted)) {
            write_enum(is_unstarted(machine) ? SavedPhase::never_started : SavedPhase::stopped);
        } else {
            write_enum(SavedPhase::running);
            write_ticks(machine.age());
            write_leaves(machine);
            write_timers(machine);
            write_histories(machine);
            write_kept_events(machine);
        }
        write_objects(machine);
    }

    STANCE_NOINLINE void write_disabled(const Machine& machine) {
        const std::uint32_t candidates = machine.is(Machine::has_disabled) ? chart_.transitions.size() : 0;
        std::uint32_t count = 0;
        for (std::uint32_t at = 0; at < candidates; ++at) count += machine.is_enabled(at) ? 0U : 1U;
        stream_.write_number(count);
        for (std::uint32_t at = 0; at < candidates; ++at) {
            if (!machine.is_enabled(at)) catalog_.write_transition(at);
        }
    }

private:
    template <class Enum>
    void write_enum(Enum value) {
        stream_.write_number(static_cast<std::uint64_t>(value));
    }

    void write_ticks(Ticks ticks) { stream_.write_number(static_cast<std::uint64_t>(ticks)); }

    void write_owner(std::uint32_t index) {
        const Draft& draft = chart_.draft;
        const OwnedObject& object = draft.objects[index];
        if (counts_visits(chart_, index)) {
            write_enum(SavedOwner::visits);
            return catalog_.write_transition(object.transition);
        }
        std::uint32_t at = none;
        if (object.state != none) {
            write_enum(SavedOwner::state);
            catalog_.write_state(static_cast<StateIndex>(draft.states[object.state].order));
            at = draft.states[object.state].objects.first;
        } else {
            write_enum(SavedOwner::transition);
            catalog_.write_transition(object.transition);
            at = draft.transitions[object.transition].objects.first;
        }
        std::uint32_t position = 0;
        for (; at != index; at = draft.objects[at].next) ++position;
        stream_.write_number(position);
    }

    void write_leaves(const Machine& machine) {
        std::uint32_t count = 0;
        for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) ++count;
        stream_.write_number(count);
        for (StateIndex leaf = machine.leaf; leaf != 0; leaf = machine.next_leaf(leaf)) {
            catalog_.write_state(leaf);
            write_ticks(machine.now - machine.entry_time(leaf));
        }
    }

    /// Whether there is more to say of an active state than the list of leaves does.
    [[nodiscard]] bool has_timers(StateIndex state) const noexcept {
        const StateNode& node = chart_.states[state];
        return node.cells > (state == 0 || (node.leaf && !node.inline_clock) ? 1 : 0);
    }

    void write_timers(const Machine& machine) {
        std::uint32_t count = 0;
        for_each_active(machine, [&](StateIndex each_state) { count += has_timers(each_state) ? 1U : 0U; });
        stream_.write_number(count);
        for_each_active(machine, [&](StateIndex each_state) {
            if (has_timers(each_state)) write_timers_of(machine, each_state);
        });
    }

    void write_timers_of(const Machine& machine, StateIndex state) {
        const StateNode& node = chart_.states[state];
        catalog_.write_state(state);
        write_ticks(machine.now - machine.entry_time(state));
        const bool taken = node.done_cell != none && !machine.owes_completion(node) && is_complete(machine, state);
        stream_.write_number(taken ? 1 : 0);
        for (const Timer& timer : chart_.timers[node.own_timers]) write_timer(machine, timer);

        const auto delay = [&](std::uint32_t each_transition) {
            return machine.delay_of(chart_.transitions[each_transition]);
        };
        std::uint32_t count = 0;
        for_each_computed_delay(
            chart_, node, [&](std::uint32_t each_delay) { count += delay(each_delay) != uncomputed_delay ? 1U : 0U; });
        stream_.write_number(count);
        for_each_computed_delay(chart_, node, [&](std::uint32_t each_delay) {
            if (delay(each_delay) == uncomputed_delay) return;
            catalog_.write_transition(each_delay);
            write_ticks(delay(each_delay));
        });
        write_spent(machine, node);
    }

    void write_timer(const Machine& machine, const Timer& timer) {
        if (timer.flag != none) stream_.write_number(machine.flag(timer.flag) ? 1 : 0);
        if (timer.kind == TimerKind::named && !machine.flag(timer.flag)) return;
        if (timer.kind != TimerKind::at) write_ticks(machine.now - machine.cell(timer.start_cell));
        if (timer.delay_cell != none) write_ticks(machine.cell(timer.delay_cell));
    }

    /// The state's transitions that have fired as timers in this visit.
    void write_spent(const Machine& machine, const StateNode& node) {
        const Draft& draft = chart_.draft;
        const auto for_each_spent = [&](auto visit) {
            for (auto at = draft.states[node.declared].transitions.first; at != none; at = draft.transitions[at].next) {
                const std::uint32_t flag = chart_.transitions[at].spent_flag;
                if (flag != none && machine.flag(flag)) visit(at);
            }
        };
        std::uint32_t count = 0;
        if (node.cells != node.clock_cells) for_each_spent([&](std::uint32_t /*transition*/) { ++count; });
        stream_.write_number(count);
        if (count != 0)
            for_each_spent([&](std::uint32_t each_transition) { catalog_.write_transition(each_transition); });
    }

    void write_histories(const Machine& machine) {
        std::uint32_t count = 0;
        for (const StateIndex owner : chart_.history_owners) {
            count += *machine.recorded(chart_.states[owner]) != 0 ? 1U : 0U;
        }
        stream_.write_number(count);
        for (const StateIndex owner : chart_.history_owners) {
            const StateNode& node = chart_.states[owner];
            const StateIndex* const recorded = machine.recorded(node);
            if (recorded[0] == 0) continue;
            const auto next = [&](StateIndex each_deepest) {
                const bool more =
                    node.keeps_deep_history && chart_.contains(owner, chart_.states[each_deepest].next_region);
                return more ? recorded[chart_.states[each_deepest].next_lane - node.lane] : StateIndex{0};
            };
            catalog_.write_state(owner);
            std::uint32_t remembered = 0;
            for (StateIndex deepest = recorded[0]; deepest != 0; deepest = next(deepest)) ++remembered;
            stream_.write_number(remembered);
            for (StateIndex deepest = recorded[0]; deepest != 0; deepest = next(deepest)) catalog_.write_state(deepest);
        }
    }

    /// An event's type has no name that a save could hold, so a transition that waits for it stands for it.
    void write_kept_events(const Machine& machine) {
        std::uint32_t count = 0;
        for (const KeptEvent& kept : chart_.kept_events) count += is_kept(machine, kept) ? 1U : 0U;
        stream_.write_number(count);
        for (const KeptEvent* kept = next_kept(machine); kept != nullptr; kept = next_kept(machine, kept)) {
            catalog_.write_transition(kept->transition);
            stream_.write_number(chart_.draft.transitions[kept->transition].event.value);
            write_ticks(machine.now - machine.cell(kept->sent_cell));
        }
    }

    void write_objects(const Machine& machine) {
        for (const OwnedObject& object : chart_.draft.objects) {
            if (!stream_.ok()) return;
            stream_.group([&] { object.type->serialize(machine.objects() + object.offset, archive_); });
            if (!stream_.ok()) stream_.blame({describe_object(chart_.draft, object)});
        }
    }

    const ChartData& chart_;
    Archive& archive_;
    ByteStream& stream_;
    CatalogWriter<> catalog_;
};

}  // namespace stance::detail
