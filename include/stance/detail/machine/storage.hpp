// The life of a machine's storage: making, copying and destroying it and the objects in it.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstring>
#include <new>

#include <stance/detail/base/scope_guard.hpp>
#include <stance/detail/machine/machine.hpp>

namespace stance::detail {

inline std::byte* allocate_aligned(std::size_t size, std::size_t alignment) {
    const bool special = alignment > __STDCPP_DEFAULT_NEW_ALIGNMENT__;
    return static_cast<std::byte*>(special ? ::operator new (size, std::align_val_t{alignment}) : ::operator new(size));
}

inline void free_aligned(std::byte* memory, std::size_t alignment) noexcept {
    if (alignment > __STDCPP_DEFAULT_NEW_ALIGNMENT__) return ::operator delete (memory, std::align_val_t{alignment});
    ::operator delete(memory);
}

/// Destroys the first `count` owned objects, last first.
STANCE_NOINLINE void destroy_objects(const ChartData& chart, std::byte* storage, std::uint32_t count) noexcept {
    while (count-- != 0) chart.draft.objects[count].type->destroy(storage + chart.draft.objects[count].offset);
}

inline void destroy_objects(const ChartData& chart, std::byte* storage) noexcept {
    destroy_objects(chart, storage, chart.draft.objects.size());
}

/// Copies the owned objects of `from`, or the prototypes if it is null, into raw memory: all or none.
STANCE_NOINLINE void copy_objects(const ChartData& chart, std::byte* storage, const std::byte* from) {
    std::uint32_t made = 0;
    ScopeGuard undo{[&] { destroy_objects(chart, storage, made); }};
    for (const OwnedObject& object : chart.draft.objects) {
        object.type->copy(storage + object.offset, from == nullptr ? object.prototype : from + object.offset);
        ++made;
    }
    undo.dismiss();
}

/// Fills the first `size` bytes of a raw storage: with a copy of `from`, or if that is null, as for a new machine.
inline void construct_storage(const ChartData& chart, std::byte* storage, const std::byte* from, std::size_t size) {
    const std::size_t start = chart.storage.cells;
    copy_objects(chart, storage, from);
    if (from == nullptr) {
        std::memset(storage + start, 0, size - start);
    } else {
        std::memcpy(storage + start, from + start, size - start);
    }
}

/// Allocates the storage of a machine that owns its own.
STANCE_NOINLINE std::byte* new_storage(const ChartData& chart, const std::byte* from) {
    std::byte* const storage = allocate_aligned(chart.storage.size, chart.storage.alignment);
    ScopeGuard undo{[&] { free_aligned(storage, chart.storage.alignment); }};
    construct_storage(chart, storage, from, chart.storage.staging);
    undo.dismiss();
    return storage;
}

/// Overwrites one machine's storage with another's. If copying an object throws, nothing has changed.
STANCE_NOINLINE void assign_storage(const ChartData& chart, std::byte* storage, const std::byte* from) {
    const StorageLayout& layout = chart.storage;
    if (layout.copy_can_throw) {
        std::byte* const staging = storage + layout.staging;
        copy_objects(chart, staging, from);
        const ScopeGuard clear{[&] { destroy_objects(chart, staging); }};
        for (const OwnedObject& item : chart.draft.objects)
            item.type->take(storage + item.offset, staging + item.offset);
    } else {
        for (const OwnedObject& item : chart.draft.objects)
            item.type->overwrite(storage + item.offset, from + item.offset);
    }
    std::memcpy(storage + layout.cells, from + layout.cells, layout.staging - layout.cells);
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
    return at == none ? nullptr : machine.storage() + draft.objects[at].offset;
}

template <class T>
requires std::is_class_v<T> T* find_object(const Machine& machine, OwnerId owner) noexcept {
    return static_cast<T*>(find_object(machine, owner, type_id<std::remove_const_t<T>>()));
}

}  // namespace stance::detail
