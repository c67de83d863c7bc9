// Gives a listening transition its count of visits: see machine/visits.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>

#include <stance/archive.hpp>
#include <stance/detail/build/declare.hpp>
#include <stance/detail/machine/visits.hpp>

namespace stance::detail {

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

/// Also appends the callback that counts. The count is in no transition's list of objects, so `get` does not find it
/// and it takes no place in a save's.
STANCE_COLD void add_visit_count(ChartData& chart, std::uint32_t index) {
    TransitionNode& transition = chart.transitions[index];
    Draft& draft = chart.draft;
    const std::size_t offset = align_up(draft.objects_size, alignof(Visit));
    transition.visits = draft.objects.add({&visit_class, &no_visit, offset, none, index});
    draft.objects_size = offset + sizeof(Visit);
    chart.callbacks.add({{count_visit}, nullptr, index, transition.source});
}

}  // namespace stance::detail
