#pragma once

#include <cstddef>
#include <cstdint>

#include <stance/archive.hpp>
#include <stance/detail/base/callable.hpp>
#include <stance/detail/engine/late_delays.hpp>
#include <stance/detail/machine/complete.hpp>
#include <stance/detail/machine/kept_events.hpp>
#include <stance/detail/machine/machine.hpp>
#include <stance/detail/machine/timers.hpp>
#include <stance/detail/save/catalog_reader.hpp>
#include <stance/detail/save/compatible_states.hpp>
#include <stance/detail/save/legal_set.hpp>
#include <stance/detail/save/machine_writer.hpp>

namespace stance::detail {

/// Loads what `MachineWriter` wrote, perhaps for another version of the chart. It trusts nothing in the save: a
/// machine that it reads without failing is one that the engine can run.
STANCE_LAZY class BasicMachineReader {
public:
    /// Reads what the machines have in common.
    STANCE_COLD BasicMachineReader(const ChartData& given_chart, Archive& given_archive, LoadOptions given_options)
        : chart_{given_chart},
          options_{given_options},
          archive_{given_archive},
          stream_{stream_of(given_archive)},
          catalog_{chart_, stream_},
          legal_{given_chart},
          survivors_{given_chart} {
        if (options_.fall_back) options_.fill_new_states = true;
        for (std::size_t left = stream_.read_count(); left != 0 && stream_.ok(); --left) objects_.add(read_owner());
    }

    /// @pre `machine` is new, with zeroed storage and its prototypes. After a failure it is fit only to be destroyed.
    STANCE_NOINLINE void read(Machine& machine) {
        const auto phase =
            static_cast<SavedPhase>(stream_.read_number(static_cast<std::uint64_t>(SavedPhase::running)));
        machine.set(Machine::never_started, phase == SavedPhase::never_started);
        machine.set(Machine::halted, phase != SavedPhase::running);
        if (phase == SavedPhase::running) {
            machine.now = read_ticks(clock_limit - 1);
            read_leaves(machine);
            if (!stream_.ok()) return;
            read_timers(machine);
            read_histories(machine);
            if (stream_.version() == 2) read_counted_ats(machine);
            if (stream_.version() >= 2) read_kept_events(machine);
        }
        read_objects(machine);
    }

    /// Calls `disable(transition)` for each disabled transition that the chart still has.
    template <CallableWith<std::uint32_t> Disable>
    void read_disabled(Disable disable) {
        for (std::size_t left = stream_.read_count(); left != 0 && stream_.ok(); --left) {
            if (const std::uint32_t transition = catalog_.read_transition(); transition != none) disable(transition);
        }
    }

private:
    struct Leaf {
        StateIndex state;
        Ticks entered;
    };

    struct KnownAt {
        std::uint32_t flag;
        bool has_run;
    };

    Ticks read_ticks(Ticks most) { return static_cast<Ticks>(stream_.read_number(static_cast<std::uint64_t>(most))); }

    /// @return the chart's object that has this saved owner, or `none`.
    std::uint32_t read_owner() {
        const Draft& draft = chart_.draft;
        std::uint32_t object = none;
        const auto owner = static_cast<SavedOwner>(stream_.read_number(static_cast<std::uint64_t>(SavedOwner::visits)));
        if (owner == SavedOwner::state) {
            const StateIndex state = catalog_.read_state().match;
            if (state != no_state) object = draft.states[chart_.states[state].declared].objects.first;
        } else if (const std::uint32_t transition = catalog_.read_transition(); transition != none) {
            const bool visits = owner == SavedOwner::visits;
            object = visits ? chart_.transitions[transition].visits : draft.transitions[transition].objects.first;
        }
        if (owner == SavedOwner::visits) return object;
        for (std::uint64_t position = stream_.read_number(); position != 0 && object != none; --position) {
            object = draft.objects[object].next;
        }
        return object;
    }

    void read_leaves(Machine& machine) {
        leaves_.truncate(0);
        ancestors_.truncate(0);
        const std::size_t count = stream_.read_count();
        if (count == 0) return stream_.fail(LoadStatus::corrupt, {"a running machine has no active state"});
        for (std::size_t left = count; left != 0; --left) {
            const SavedState saved = catalog_.read_state();
            const Ticks entered = machine.now - read_ticks(machine.now);
            if (options_.fall_back && saved.match == no_state && saved.nearest_match < chart_.states[0].end) {
                ancestors_.add(saved.nearest_match);
            } else if (accept_leaf(saved)) {
                leaves_.add({saved.match, entered});
            }
            if (!stream_.ok()) return;
        }
        if (options_.fall_back) {
            add_survivors();
        } else {
            for (const Leaf leaf : leaves_) legal_.add(leaf.state);
        }
        const auto place = [&](StateIndex each_lane, StateIndex each_leaf) { machine.deepest(each_lane) = each_leaf; };
        if (const LegalSet<>::Fault fault = legal_.drain(0, options_.fill_new_states, place)) return refuse_set(fault);

        // What the save goes on to say of a state overrides these, which stand for whatever a patch has added.
        for_each_active(machine, [&](StateIndex each_state) { start_timers(machine, each_state); });
        for (const Leaf leaf : leaves_) {
            for (StateIndex state = leaf.state; state != 0; state = chart_.states[state].parent_in_lane) {
                set_entry_time(machine, state, leaf.entered);
            }
        }
    }

    /// Keeps the saved leaves that can still be active together, and then the ancestors of removed ones that can too.
    void add_survivors() {
        std::uint32_t kept = 0;
        for (const Leaf leaf : leaves_) {
            if (survivors_.add(leaf.state)) leaves_[kept++] = leaf;
        }
        leaves_.truncate(kept);
        for (const StateIndex ancestor : ancestors_) survivors_.add(ancestor);
        survivors_.drain([&](StateIndex each_deepest) { legal_.add(each_deepest); });
    }

    bool accept_leaf(const SavedState& saved) {
        if (saved.match == 0) {
            stream_.fail(LoadStatus::corrupt, {"the root is listed as a leaf"});
        } else if (saved.match >= chart_.states[0].end) {
            refuse_leaf(saved, " is not in this chart", ", or load with fall_back");
        } else if (!chart_.states[saved.match].leaf && !options_.fill_new_states) {
            refuse_leaf(saved, " now has children", ", or load with fill_new_states");
        }
        return stream_.ok();
    }

    STANCE_COLD void refuse_leaf(const SavedState& saved, const char* fault, const char* other_remedy) {
        const std::string path = catalog_.describe(saved);
        stream_.fail(LoadStatus::mismatch, {"the saved state ", path, fault, ". Add formerly(", path,
                                            ") to the leaf that takes its place", other_remedy});
    }

    STANCE_COLD void refuse_set(LegalSet<>::Fault fault) {
        std::string others;
        for (const Leaf leaf : leaves_) {
            constexpr std::size_t enough = 300;
            if (leaf.state == fault.excluded) continue;
            append(others, {others.empty() ? "" : ", ", others.size() < enough ? chart_.describe(leaf.state) : "..."});
            if (others.ends_with('.')) break;
        }
        if (fault.excluded != no_state) {
            stream_.fail(LoadStatus::mismatch, {"in this chart the saved state ", chart_.describe(fault.excluded),
                                                " cannot be active together with ", others});
        } else {
            stream_.fail(LoadStatus::mismatch,
                         {"in this chart the region ", chart_.describe(fault.unfilled), " is active along with ",
                          others, ", but the save has no state for it. Load with fill_new_states"});
        }
    }

    void set_entry_time(Machine& machine, StateIndex state, Ticks entered) const noexcept {
        const StateNode& node = chart_.states[state];
        if (state != 0) (node.inline_clock ? machine.entered : machine.cell(node.first_cell)) = entered;
    }

    void start_timers(Machine& machine, StateIndex state) const {
        const StateNode& node = chart_.states[state];
        set_entry_time(machine, state, machine.now);
        for (const Timer& timer : chart_.timers[node.own_timers]) {
            if (timer.kind == TimerKind::every) machine.cell(timer.start_cell) = machine.now;
            if (timer.computed != none) machine.cell(timer.delay_cell) = uncomputed_delay;
        }
        for_each_computed_delay(chart_, node, [&](std::uint32_t each_transition) {
            machine.cell(chart_.transitions[each_transition].delay_cell) = uncomputed_delay;
        });
        if (node.done_cell != none) machine.cell(node.done_cell) = is_complete(machine, state) ? 1 : 0;
    }

    void read_timers(Machine& machine) {
        known_ats_.truncate(0);
        for (std::size_t left = stream_.read_count(); left != 0 && stream_.ok(); --left) read_timers_of_state(machine);
        for_each_active(machine, [&](StateIndex each_state) { finish_timers(machine, each_state); });
        for (const KnownAt known : known_ats_) machine.set_flag(known.flag, known.has_run);
        if (chart_.uses(feature::computed_delay)) note_late_delays(machine);
    }

    /// After a move, a state that was active as an ancestor may be inactive or gone, and its timers go with it.
    void read_timers_of_state(Machine& machine) {
        const SavedState saved = catalog_.read_state();
        const bool active = saved.match < chart_.states[0].end && machine.is_active(saved.match);
        const Ticks entered = machine.now - read_ticks(machine.now);
        const bool completion_taken = stream_.read_number(1) != 0;
        if (active) {
            set_entry_time(machine, saved.match, entered);
            const std::uint32_t done_cell = chart_.states[saved.match].done_cell;
            if (completion_taken && done_cell != none) machine.cell(done_cell) = 0;
        }
        for (const SavedTimer& timer : catalog_.timers(saved)) read_timer(machine, timer);
        for (std::size_t left = stream_.read_count(); left != 0 && stream_.ok(); --left) {
            const std::uint32_t index = catalog_.read_transition();
            const Ticks delay = read_ticks(never);
            if (index == none) continue;
            const TransitionNode& transition = chart_.transitions[index];
            if (transition.delay_cell != none && machine.is_active(transition.source)) {
                machine.cell(transition.delay_cell) = delay;
            }
        }
        for (std::size_t left = stream_.version() >= 3 ? stream_.read_count() : 0; left != 0 && stream_.ok(); --left) {
            const std::uint32_t index = catalog_.read_transition();
            if (index == none) continue;
            const TransitionNode& transition = chart_.transitions[index];
            if (transition.spent_flag != none && machine.is_active(transition.source))
                machine.set_flag(transition.spent_flag, true);
        }
    }

    /// Before version 3, the time since an `every` last ran had `slack` added.
    Ticks read_start(const Machine& machine) {
        const Ticks added = stream_.version() >= 3 ? 0 : slack;
        return machine.now - later(read_ticks(machine.now + added) - added, 0);
    }

    void read_timer(Machine& machine, const SavedTimer& saved) {
        const bool flag = saved.kind != TimerKind::every && stream_.read_number(1) != 0;
        if (saved.kind == TimerKind::named && !flag) return;
        const Ticks start = saved.kind == TimerKind::at ? 0 : read_start(machine);
        const Ticks delay = saved.kind == TimerKind::named ? read_ticks(never)
                            : saved.computed               ? read_ticks(uncomputed_delay)
                                                           : saved.delay;
        if (saved.match == none || !machine.is_active(chart_.timers[saved.match].state)) return;
        const Timer& timer = chart_.timers[saved.match];
        if (timer.kind != TimerKind::at) machine.cell(timer.start_cell) = start;
        // An `every` whose period is shorter now is due once, and goes on from there.
        if (timer.kind == TimerKind::every && timer.computed == none && timer.delay != delay) {
            machine.cell(timer.start_cell) = later(start, machine.now - timer.delay);
        }
        if (timer.kind == TimerKind::named || (saved.computed && timer.computed != none))
            machine.cell(timer.delay_cell) = delay;
        if (timer.kind == TimerKind::named) machine.set_flag(timer.flag, true);
        if (timer.kind == TimerKind::at) known_ats_.add({timer.flag, flag});
    }

    /// Once a state's entry time is known. Unless the save says more, an `at` whose time has gone by counts as having
    /// run.
    void finish_timers(Machine& machine, StateIndex state) const {
        for (const Timer& timer : chart_.timers[chart_.states[state].own_timers]) {
            if (timer.kind == TimerKind::named && !machine.flag(timer.flag)) clear_timer(machine, timer);
            if (timer.kind != TimerKind::at || machine.elapsed(state) == 0) continue;
            machine.set_flag(timer.flag, countdown_of(machine, timer).has_run_out());
        }
    }

    void read_histories(Machine& machine) {
        for (std::size_t left = stream_.read_count(); left != 0 && stream_.ok(); --left) read_history(machine);
    }

    /// A remembered state that is gone gives way to its parent. A memory that no longer fits is forgotten.
    void read_history(Machine& machine) {
        const StateIndex owner = catalog_.read_state().match;
        const StateNode* const node = owner == no_state ? nullptr : &chart_.states[owner];
        StateIndex* const recorded = node != nullptr && node->history != none ? machine.recorded(*node) : nullptr;
        for (std::size_t left = stream_.read_count(); left != 0; --left) {
            const StateIndex state = catalog_.read_state().nearest_match;
            if (recorded == nullptr || state == owner || !chart_.contains(owner, state)) continue;
            if (node->keeps_deep_history) {
                legal_.add(state);
            } else {
                recorded[0] = state;
            }
        }
        if (recorded == nullptr || !node->keeps_deep_history) return;
        const auto place = [&](StateIndex each_lane, StateIndex each_state) {
            recorded[each_lane - node->lane] = each_state;
        };
        if (legal_.drain(owner, false, place)) recorded[0] = 0;
    }

    /// Version 2 tells only how many of a state's `at`s have run. They are the earliest, if it has as many as it had.
    void read_counted_ats(Machine& machine) {
        for (std::size_t left = stream_.read_count(); left != 0 && stream_.ok(); --left) {
            const StateIndex state = catalog_.read_state().match;
            const std::uint64_t count = stream_.read_number();
            const std::uint64_t run = stream_.read_number(count);
            if (state >= chart_.states[0].end || !machine.is_active(state)) continue;
            const Slice<const Timer> timers = chart_.timers[chart_.states[state].own_timers];
            for (const Timer& timer : timers) {
                std::uint64_t ats = 0;
                std::uint64_t sooner = 0;
                for (const Timer& other : timers) {
                    if (other.kind != TimerKind::at) continue;
                    ++ats;
                    sooner += other.delay < timer.delay || (other.delay == timer.delay && &other < &timer) ? 1U : 0U;
                }
                if (timer.kind == TimerKind::at && ats == count) machine.set_flag(timer.flag, sooner < run);
            }
        }
    }

    void read_kept_events(Machine& machine) {
        for (std::size_t left = stream_.read_count(); left != 0 && stream_.ok(); --left) {
            const std::uint32_t index = catalog_.read_transition();
            const std::uint64_t value = stream_.read_number();
            const Ticks sent = machine.now - read_ticks(machine.now);
            if (index == none || !stream_.ok()) continue;
            const Event& event = chart_.draft.transitions[index].event;
            if (event.names == nullptr || event.value != value) continue;
            // A patch can make the active leaf a final one, whose time stands still from when it was entered.
            const Ticks latest = machine.finished() ? machine.entered : machine.now;
            if (const KeptEvent* const kept = find_kept(chart_, chart_.key_of(event))) {
                keep_event(machine, *kept, earlier(sent, latest));
            }
        }
    }

    void read_objects(Machine& machine) {
        for (const std::uint32_t index : objects_) {
            if (!stream_.ok()) return;
            if (index == none) {
                stream_.group([&] { stream_.skip_rest(); });
                continue;
            }
            const OwnedObject& object = chart_.draft.objects[index];
            stream_.group([&] { read_object(object, machine.objects() + object.offset); });
            if (!stream_.ok()) stream_.blame({describe_object(chart_.draft, object)});
        }
    }

    /// A patch may have given the class its hook, or taken it away. Either way the object keeps its prototype's values.
    void read_object(const OwnedObject& object, void* address) {
        const std::size_t size = stream_.remaining();
        if (size == 0) {
            Archive nothing = archive_on(ByteStream{nullptr, 0});
            return object.type->serialize(address, nothing);
        }
        object.type->serialize(address, archive_);
        if (stream_.remaining() == size) stream_.skip_rest();
    }

    const ChartData& chart_;
    LoadOptions options_;
    Archive& archive_;
    ByteStream& stream_;
    CatalogReader<> catalog_;
    LegalSet<> legal_;
    CompatibleStates<> survivors_;
    Array<std::uint32_t> objects_;  // for each saved object, the chart's or `none`
    Array<Leaf> leaves_;
    Array<KnownAt> known_ats_;
    Array<StateIndex> ancestors_;  // for each saved leaf that is gone, the nearest state that survives
};

using MachineReader = BasicMachineReader<>;

}  // namespace stance::detail
