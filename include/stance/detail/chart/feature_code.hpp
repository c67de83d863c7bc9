// The code of the features that only some charts use. The engine reaches it through these pointers, and the builder's
// call for a feature fills them in: see build/features.hpp. So a program that never makes that call does not compile
// the code. Each pointer is null in a chart without its feature, where nothing leads to it.
#pragma once

#include <cstdint>

#include <stance/detail/chart/nodes.hpp>

namespace stance::detail {

class Choice;
class Compiler;
class Engine;
class Stays;
class Validator;
struct ChartData;
struct LaneScratch;
struct Machine;
struct Handover;

/// Each is named after the function that it points to.
struct FeatureCode {
    // `at` and `every`
    void (*run_ats)(CallState& call, void* context, Engine& engine, Ticks first);
    bool (*run_everys)(CallState& call, void* context, Engine& engine, Stays* stays);
    void (*follow_own_timer)(CallState& call, void* context, Ticks since, const Timer& timer);

    // `within`
    void (*list_kept_events)(ChartData& chart);
    bool (*awaits_kept)(const Machine& machine, const Timer& window) noexcept;
    std::uint32_t (*take_kept)(Engine& engine);

    // `paused_while`
    void (*chain_pauses)(ChartData& chart);
    bool (*read_pauses)(CallState& call, void* context, LaneScratch* scratch, std::uint32_t held);
    void (*pause_all_lanes)(const Machine& machine, LaneScratch* scratch, StateIndex depth) noexcept;
    void (*hold_paused)(Machine& machine, const LaneScratch* scratch, Ticks span) noexcept;
    void (*follow_pause)(CallState& call, void* context, Ticks frame, const Callback& link);

    // Parallel states
    void (*combine_regions)(ChartData& chart);
    void (*reset_lanes)(const Machine& machine, LaneScratch* scratch) noexcept;
    void (*take_jumps)(Choice& choice);
    bool (*outranks_in_other_lanes)(const Machine& machine, const LaneScratch* scratch, std::uint32_t transition);

    // Histories
    std::uint32_t (*assign_history)(ChartData& chart);
    void (*record_history)(const Machine& machine, StateIndex leaf, StateIndex first) noexcept;
    void (*aim_at_history)(const Machine& machine, LaneScratch* scratch, StateIndex target, StateIndex first) noexcept;
    StateIndex (*history_domain)(const Machine& machine, const TransitionNode& transition) noexcept;

    // `on_done`
    void (*announce_completion)(CallState& call, StateIndex state, bool queues);
    void (*withdraw_completion)(CallState& call, StateIndex state) noexcept;
    std::uint32_t (*select_completion)(CallState& call, void* context, LaneScratch* scratch, StateIndex state);

    // `immediately`
    void (*follow_immediate_link)(CallState& call, void* context, Ticks frame, const Callback& link);
    bool (*follow_immediates)(CallState& call, void* context, Handover& progress);

    // Computed delays
    void (*compute_late_delays)(CallState& call, void* context);

    // Named timers
    void (*check_named_timers)(Validator& validator);

    // Owned objects
    void (*renew_objects)(const Machine& machine);

    // `on_event`
    void (*place_handlers)(Compiler& compiler, StateIndex state);
    bool (*run_handlers)(CallState& call, void* context, const LaneScratch* scratch);
    Range (*chain_handlers)(ChartData& chart, StateIndex leaf, std::uint32_t key);

    // `formerly`
    void (*check_former_paths)(Validator& validator);

    // A transition object's `arm`
    void (*add_visit_count)(ChartData& chart, std::uint32_t transition);
};

}  // namespace stance::detail
