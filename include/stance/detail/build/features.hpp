// Defines the entries of declare.hpp that give a chart the code of a feature. An FSM's engine reaches it only so.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>

#include <stance/archive.hpp>
#include <stance/detail/build/compile.hpp>
#include <stance/detail/build/declare.hpp>
#include <stance/detail/build/trigger_keys.hpp>
#include <stance/detail/build/validate.hpp>
#include <stance/detail/engine/completions.hpp>
#include <stance/detail/engine/late_delays.hpp>
#include <stance/detail/engine/own_timers.hpp>
#include <stance/detail/fast/follow_pause.hpp>
#include <stance/detail/fast/whole_updates.hpp>
#include <stance/detail/machine/visits.hpp>

namespace stance::detail {

STANCE_LAZY_ENTRY void use_own_timers(ChartData& chart) {
    chart.code.run_ats = run_ats;
    chart.code.run_everys = run_everys;
    chart.code.follow_own_timer = follow_own_timer<>;
}

STANCE_COLD_ENTRY void use_kept_events(ChartData& chart) {
    chart.code.list_kept_events = TriggerKeyMaker::list_kept_events;
    chart.code.awaits_kept = awaits_kept;
    chart.code.take_kept = Engine::take_kept;
}

STANCE_LAZY_ENTRY void use_pauses(ChartData& chart) {
    chart.code.chain_pauses = chain_pauses;
    chart.code.read_pauses = read_pauses;
    chart.code.pause_all_lanes = pause_all_lanes;
    chart.code.hold_paused = hold_paused;
    chart.code.follow_pause = follow_pause<>;
}

STANCE_LAZY_ENTRY void use_regions(ChartData& chart) {
    chart.entry_points = entry_points<false>();
    chart.code.combine_regions = combine_regions;
    chart.code.reset_lanes = reset_lanes;
    chart.code.take_jumps = Choice::take_jumps;
    chart.code.outranks_in_other_lanes = outranks_in_other_lanes;
}

STANCE_COLD_ENTRY void use_histories(ChartData& chart) {
    chart.code.assign_history = assign_history;
    chart.code.record_history = record_history;
    chart.code.aim_at_history = aim_at_history;
    chart.code.history_domain = history_domain;
}

STANCE_COLD_ENTRY void use_completions(ChartData& chart) {
    chart.code.announce_completion = announce_completion;
    chart.code.withdraw_completion = withdraw_completion;
    chart.code.select_completion = select_completion;
}

STANCE_LAZY_ENTRY void use_immediates(ChartData& chart) {
    chart.code.follow_immediate_link = follow_immediate_link<>;
    chart.code.follow_immediates = follow_immediates<>;
}

STANCE_LAZY_ENTRY void use_computed_delays(ChartData& chart) { chart.code.compute_late_delays = compute_late_delays<>; }

STANCE_COLD_ENTRY void use_named_timers(ChartData& chart) {
    chart.code.check_named_timers = Validator::check_named_timers;
}

STANCE_COLD_ENTRY void use_owned_objects(ChartData& chart) { chart.code.renew_objects = renew_objects; }

STANCE_COLD_ENTRY void use_handlers(ChartData& chart) {
    chart.code.place_handlers = Compiler::place_handlers;
    chart.code.run_handlers = run_handlers;
    chart.code.chain_handlers = chain_handlers;
}

STANCE_COLD_ENTRY void use_former_paths(ChartData& chart) {
    chart.code.check_former_paths = Validator::check_former_paths;
}

STANCE_HIDDEN inline constexpr Visit no_visit = 0;

STANCE_HIDDEN inline constexpr ObjectClass visit_class{
    []() noexcept { return TypeId{}; },
    sizeof(Visit),
    alignof(Visit),
    false,
    false,
    [](void* raw_memory, const void* from) { ::new (raw_memory) Visit{*static_cast<const Visit*>(from)}; },
    [](void* count, void* from) { *static_cast<Visit*>(count) = *static_cast<Visit*>(from); },
    [](void* /*count*/) noexcept {},
    [](void* count, Archive& archive) { archive(*static_cast<Visit*>(count)); }};

/// Gives a listening transition its count of visits, and the callback that counts: see machine/visits.hpp. The count is
/// in no transition's list of objects, so `get` does not find it and it takes no place in a save's.
STANCE_COLD void add_visit_count(ChartData& chart, std::uint32_t index) {
    TransitionNode& transition = chart.transitions[index];
    Draft& draft = chart.draft;
    const std::size_t offset = align_up(draft.objects_size, alignof(Visit));
    transition.visits = draft.objects.add({&visit_class, &no_visit, offset, none, index});
    draft.objects_size = offset + sizeof(Visit);
    chart.callbacks.add({{count_visit}, nullptr, index, transition.source});
}

STANCE_COLD_ENTRY void use_visits(ChartData& chart) { chart.code.add_visit_count = add_visit_count; }

}  // namespace stance::detail
