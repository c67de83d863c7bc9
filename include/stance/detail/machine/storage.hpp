// The life of a machine's storage: making, copying and destroying it and the objects in it.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstring>

#include <stance/detail/base/memory.hpp>
#include <stance/detail/base/scope_guard.hpp>
#include <stance/detail/machine/machine.hpp>

namespace stance::detail {

/// Destroys the first `count` owned objects, last first.
STANCE_NOINLINE void destroy_objects(const ChartData& chart, std::byte* objects, std::uint32_t count) noexcept {
    while (count-- != 0) chart.draft.objects[count].type->destroy(objects + chart.draft.objects[count].offset);
}

inline void destroy_objects(const ChartData& chart, std::byte* objects) noexcept {
    destroy_objects(chart, objects, chart.draft.objects.size());
}

/// Copies the owned objects at `from`, or the prototypes if it is null, into raw memory: all or none.
STANCE_NOINLINE void copy_objects(const ChartData& chart, std::byte* objects, const std::byte* from) {
    std::uint32_t made = 0;
    ScopeGuard undo{[&] { destroy_objects(chart, objects, made); }};
    for (const OwnedObject& object : chart.draft.objects) {
        object.type->copy(objects + object.offset, from == nullptr ? object.prototype : from + object.offset);
        ++made;
    }
    undo.dismiss();
}

/// Allocates the storage of a machine that owns its own. It is a copy of that of `from`, or new if that is null.
STANCE_NOINLINE std::byte* new_storage(const ChartData& chart, const Machine* from = nullptr) {
    const StorageLayout& layout = chart.storage;
    auto* const storage = static_cast<std::byte*>(allocate(layout.size, layout.alignment));
    ScopeGuard undo{[&] { deallocate(storage, layout.size, layout.alignment); }};
    copy_objects(chart, storage + layout.objects, from == nullptr ? nullptr : from->objects());
    undo.dismiss();
    std::memset(storage, 0, layout.objects);
    if (from != nullptr)
        std::memcpy(storage, from->storage(), from->is(Machine::is_view) ? layout.disabled : layout.objects);
    return storage;
}

inline void delete_storage(const ChartData& chart, std::byte* storage) noexcept {
    destroy_objects(chart, storage + chart.storage.objects);
    deallocate(storage, chart.storage.size, chart.storage.alignment);
}

/// Overwrites one machine's storage with another's, which one of its own objects may own. So all is read before any
/// object is replaced. If anything throws, the machine has its old values.
STANCE_NOINLINE void assign_storage(Machine& machine, const std::byte* from) {
    const ChartData& chart = *machine.chart;
    const StorageLayout& layout = chart.storage;
    std::byte* const storage = machine.storage();
    // Where replacing an object can throw, the only safe way back is a whole copy of the old storage.
    std::byte* unwanted = layout.take_can_throw ? new_storage(chart, &machine) : nullptr;
    const ScopeGuard free_unwanted{[&] {
        if (unwanted != nullptr) delete_storage(chart, unwanted);
    }};
    std::byte* const objects = storage + layout.objects;
    std::byte* const staging = storage + layout.staging;
    copy_objects(chart, staging, from + layout.objects);
    const ScopeGuard clear_staging{[&] { destroy_objects(chart, staging); }};
    std::memcpy(storage, from, layout.objects);
    ScopeGuard go_back{[&] {
        machine.point_at(unwanted);
        unwanted = storage;
    }};
    for (const OwnedObject& item : chart.draft.objects) item.type->take(objects + item.offset, staging + item.offset);
    go_back.dismiss();
}

/// Whether an owned object is the library's own count of a transition's visits.
inline bool counts_visits(const ChartData& chart, std::uint32_t object) noexcept {
    const std::uint32_t transition = chart.draft.objects[object].transition;
    return transition != none && chart.transitions[transition].visits == object;
}

/// A crowd keeps no flags for an agent. So if one that owns objects has never been started, the root's entry time says
/// so, with a time that no clock reaches.
inline void note_unstarted(const Machine& agent) noexcept {
    if (!agent.chart->draft.objects.empty()) agent.cell(0) = clock_limit;
}

inline bool is_unstarted(const Machine& machine) noexcept {
    return machine.is(Machine::never_started) || (machine.is(Machine::has_storage) && machine.cell(0) == clock_limit);
}

/// Returns the objects of a machine that has run before to their prototypes. Visits go on being counted, so that a
/// notification from its last life stays stale. If a copy throws, that object and the later ones are as they were.
inline void renew_objects(const Machine& machine) {
    const ChartData& chart = *machine.chart;
    if (chart.draft.objects.empty() || is_unstarted(machine)) return;
    // An FSM has room to copy an object before it is overwritten. A crowd borrows some, if a copy can fail.
    const bool borrows = machine.is(Machine::is_view) && chart.storage.copy_can_throw;
    void* const borrowed = borrows ? allocate(chart.draft.objects_size, chart.storage.alignment) : nullptr;
    const ScopeGuard give_back{[&] { deallocate(borrowed, chart.draft.objects_size, chart.storage.alignment); }};
    for (std::uint32_t at = 0; at < chart.draft.objects.size(); ++at) {
        const OwnedObject& object = chart.draft.objects[at];
        if (counts_visits(chart, at)) continue;
        std::byte* const live = machine.objects() + object.offset;
        if (object.type->copy_can_throw) {
            void* const room = borrows ? borrowed : machine.storage() + chart.storage.staging;
            object.type->copy(room, object.prototype);
            const ScopeGuard clear_room{[&] { object.type->destroy(room); }};
            object.type->take(live, room);
        } else {
            object.type->destroy(live);
            object.type->copy(live, object.prototype);
        }
    }
}

/// A parameter that takes a state or a transition, as an id or a handle.
struct OwnerId {
    template <std::convertible_to<StateId> Id>
    OwnerId(const Id& given_id) noexcept : state{static_cast<StateId>(given_id)} {}
    template <std::convertible_to<TransitionId> Id>
    OwnerId(const Id& given_id) noexcept : transition{static_cast<TransitionId>(given_id)} {}

    StateId state;
    TransitionId transition;
};

/// The first object of exactly this type that a machine owns for a state or a transition, or null.
inline void* find_object(const Machine& machine, OwnerId owner, TypeId type) noexcept {
    if (!machine.is(Machine::has_storage)) return nullptr;
    const Draft& draft = machine.chart->draft;
    std::uint32_t at = none;
    if (const std::uint32_t state = machine.chart->declared_of(owner.state); state != none) {
        at = draft.states[state].objects.first;
    }
    if (machine.chart->owns(owner.transition)) at = draft.transitions[owner.transition.index()].objects.first;
    while (at != none && draft.objects[at].type->type() != type) at = draft.objects[at].next;
    return at == none ? nullptr : machine.objects() + draft.objects[at].offset;
}

template <class T>
requires std::is_class_v<T> T* find_object(const Machine& machine, OwnerId owner) noexcept {
    return static_cast<T*>(find_object(machine, owner, type_id<std::remove_const_t<T>>()));
}

}  // namespace stance::detail
