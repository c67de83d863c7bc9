// `within`: the events that nothing took. Each event that can be kept has two of the root's cells, for when it was
// last sent and for its place in the order of sending. A place of 0 means that it is not kept.
#pragma once

#include <cstdint>

#include <stance/detail/machine/machine.hpp>

namespace stance::detail {

/// In place of an age, for an event that is being sent now, which any transition may take.
inline constexpr Ticks just_sent = -1;

/// Whether a transition takes its event once that has been kept for so long.
constexpr bool takes_kept(const DeclaredTransition& transition, Ticks age) noexcept {
    return transition.within != unset && age <= transition.within + slack_of(transition.within);
}

inline void forget_event(Machine& machine, const KeptEvent& kept) noexcept {
    machine.cell(kept.place_cell) = 0;
    machine.next_deadline = 0;
}

inline void keep_event(Machine& machine, const KeptEvent& kept, Ticks sent) noexcept {
    Ticks last_place = 0;
    for (const KeptEvent& other : machine.chart->kept_events) {
        if (machine.cell(other.place_cell) > last_place) last_place = machine.cell(other.place_cell);
    }
    machine.cell(kept.place_cell) = last_place + 1;
    machine.cell(kept.sent_cell) = sent;
    machine.next_deadline = 0;
}

/// How the chart keeps the event that has this key, or null if it does not.
inline const KeptEvent* find_kept(const ChartData& chart, std::uint32_t key) noexcept {
    if (chart.kept_by_key.empty() || chart.kept_by_key[key] == none) return nullptr;
    return &chart.kept_events[chart.kept_by_key[key]];
}

/// An event that was just offered is kept if nothing took it, and otherwise replaces the kept one all the same.
/// @return whether it is one that can be kept.
STANCE_NOINLINE bool note_offer(Machine& machine, const Event& event, bool taken) noexcept {
    const KeptEvent* const kept =
        machine.finished() ? nullptr : find_kept(*machine.chart, machine.chart->key_of(event));
    if (kept != nullptr) taken ? forget_event(machine, *kept) : keep_event(machine, *kept, machine.now);
    return kept != nullptr;
}

/// Drops the event that has this key, if a running machine has kept it.
inline void forget_key(Machine& machine, std::uint32_t key) noexcept {
    if (const KeptEvent* const kept = find_kept(*machine.chart, key)) forget_event(machine, *kept);
}

inline Ticks age_of(const Machine& machine, const KeptEvent& kept) noexcept {
    return machine.time_since(machine.cell(kept.sent_cell));
}

/// Whether the event is kept, and was recent enough at this time for some transition.
STANCE_INLINE bool is_kept_at(const Machine& machine, const KeptEvent& kept, Ticks time) noexcept {
    // The age comes first, since no processor could predict which places are left over from long ago.
    return span_between(machine.cell(kept.sent_cell), time) <= kept.oldest && machine.cell(kept.place_cell) != 0;
}

inline bool is_kept(const Machine& machine, const KeptEvent& kept) noexcept {
    return is_kept_at(machine, kept, machine.present());
}

STANCE_NOINLINE bool keeps_any(const Machine& machine) noexcept {
    for (const KeptEvent& kept : machine.chart->kept_events) {
        if (is_kept_at(machine, kept, machine.now)) return true;
    }
    return false;
}

/// The kept event that was sent next after `previous`, or first if that is null. After the last it gives null.
inline const KeptEvent* next_kept(const Machine& machine, const KeptEvent* previous = nullptr) noexcept {
    const auto place = [&](const KeptEvent* kept) { return kept == nullptr ? 0 : machine.cell(kept->place_cell); };
    const KeptEvent* next = nullptr;
    for (const KeptEvent& kept : machine.chart->kept_events) {
        if (place(&kept) <= place(previous) || !is_kept(machine, kept)) continue;
        if (next == nullptr || place(&kept) < place(next)) next = &kept;
    }
    return next;
}

}  // namespace stance::detail
