// What the builder and its handles do, free of templates. Mistakes are noted for `problems()` and not reported here.
// The entries are defined in drafting.hpp, features.hpp and build_chart.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include <stance/detail/chart/chart_data.hpp>

namespace stance::detail {

/// A state or a transition of a chart that is being declared.
struct Place {
    ChartData* chart = nullptr;
    std::uint32_t index = none;
};

STANCE_COLD_ENTRY ChartData* new_chart();

/// Whether the chart can still be changed; if not, that is reported.
STANCE_COLD_ENTRY bool editable(const ChartData* chart);
STANCE_COLD_ENTRY void note_fault(Place place, bool is_state, const char* text);

/// Gives the chart a slot for an object that is about to be made, so that a failure leaks nothing.
STANCE_COLD_ENTRY void*& hold(ChartData& chart, void (*destroy)(void*) noexcept);

template <class T>
void delete_object(void* object) noexcept {
    detail::dispose(static_cast<T*>(object));
}

/// Makes a `T` that lives as long as the chart.
template <class T, class From>
const T* keep(ChartData& chart, From&& from) {
    void*& slot = hold(chart, &delete_object<T>);
    T* const object = detail::create<T>(static_cast<From&&>(from));
    slot = object;
    return object;
}

STANCE_COLD_ENTRY std::uint32_t declare_state(Place parent, std::string_view name, Kind kind);
STANCE_LAZY_ENTRY std::uint32_t declare_parallel(Place parent, std::string_view name);
STANCE_COLD_ENTRY std::uint32_t declare_history(Place parent, Kind kind);
STANCE_COLD_ENTRY void declare_initial(Place state, StateId initial);
STANCE_COLD_ENTRY void declare_former_path(Place state, std::string_view path);

enum class Form : std::uint8_t { transition, reaction };

STANCE_COLD_ENTRY std::uint32_t declare_transition(Place source, bool any, Form form, const StateId* targets,
                                                   std::size_t count);
STANCE_COLD_ENTRY std::uint32_t declare_transition(Place source, bool any, StateId target);
STANCE_COLD_ENTRY void declare_wait(Place place, Wait wait, TypeId type = {}, const EventNames* names = nullptr,
                                    std::uint64_t value = 0);
STANCE_COLD_ENTRY void declare_delay(Place place, Delay delay, double seconds = 0);
STANCE_COLD_ENTRY void declare_flag(Place place, bool DeclaredTransition::*flag);
STANCE_COLD_ENTRY void declare_name(Place place, std::string_view name);
STANCE_COLD_ENTRY void declare_event_name(ChartData* chart, TypeId type, std::uint64_t value, std::string_view name);
STANCE_COLD_ENTRY void declare_callback(Place place, Hook hook, const void* object, const Thunks& thunks,
                                        bool takes_control);
STANCE_COLD_ENTRY void note_null_callback(Place place, Hook hook);
STANCE_COLD_ENTRY void note_missing_object(Place place, Hook hook, std::string_view class_name);

/// Makes an `on_event` of the state's latest `Hook::event`.
STANCE_COLD_ENTRY void declare_handler(Place state, Wait wait, const Event& event);
STANCE_COLD_ENTRY void declare_lead(Place state, StateId target);

/// Makes an `at` or an `every` of the state's latest `Hook::ring` and, if its delay is computed, `Hook::period`.
STANCE_LAZY_ENTRY void declare_timer(Place state, TimerKind kind, Delay delay, double seconds);
STANCE_COLD_ENTRY TimerId declare_named_timer(Place state, std::string_view name);
STANCE_COLD_ENTRY void declare_awaited_timer(Place place, TimerId timer);
STANCE_COLD_ENTRY void declare_carry_over(Place place, bool carries);

STANCE_COLD_ENTRY void declare_before(Place place, double seconds);
/// `payload` is the event that the transition waits for, and lives as long as the chart.
STANCE_COLD_ENTRY void declare_within(Place place, double seconds, const void* payload);

constexpr std::size_t align_up(std::size_t offset, std::size_t alignment) noexcept {
    return (offset + alignment - 1) / alignment * alignment;
}

/// Makes room in each machine for a copy of `prototype`. @return its offset among the objects.
STANCE_COLD_ENTRY std::size_t declare_owned(Place place, bool is_state, const ObjectClass& type, const void* prototype);

// Whatever declares one of these features gives the chart its code: see chart/feature_code.hpp. The chart must not be
// sealed.

STANCE_LAZY_ENTRY void use_own_timers(ChartData& chart);
STANCE_COLD_ENTRY void use_kept_events(ChartData& chart);
STANCE_LAZY_ENTRY void use_pauses(ChartData& chart);
STANCE_LAZY_ENTRY void use_regions(ChartData& chart);
STANCE_COLD_ENTRY void use_histories(ChartData& chart);
STANCE_COLD_ENTRY void use_completions(ChartData& chart);
STANCE_LAZY_ENTRY void use_immediates(ChartData& chart);
STANCE_LAZY_ENTRY void use_computed_delays(ChartData& chart);
STANCE_COLD_ENTRY void use_named_timers(ChartData& chart);
STANCE_COLD_ENTRY void use_owned_objects(ChartData& chart);
STANCE_COLD_ENTRY void use_handlers(ChartData& chart);
STANCE_COLD_ENTRY void use_former_paths(ChartData& chart);
STANCE_COLD_ENTRY void use_visits(ChartData& chart);

/// What would make `build_chart` fail.
STANCE_LAZY_ENTRY std::vector<Error> find_problems(ChartData& chart);

/// Seals the chart and makes its tables, or reports all its problems as one error.
STANCE_COLD_ENTRY void build_chart(ChartData& chart);

}  // namespace stance::detail
