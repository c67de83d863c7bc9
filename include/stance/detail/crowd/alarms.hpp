// When each agent of one block next has a timer due.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include <stance/detail/base/prefetch.hpp>
#include <stance/detail/base/time.hpp>
#include <stance/detail/chart/callback.hpp>

namespace stance::detail {

/// One lane of one agent of a block: the block's slots, counted again for each lane.
using Seat = std::uint32_t;

inline constexpr std::uint32_t largest_block = 4096;

/// A view of a time for each seat, under a shallow tree of lower bounds. Finding the few that are due reads a few cache
/// lines, and moving one later needs no upkeep, since a bound that is too low only costs a look.
class Alarms {
public:
    /// A block is a whole number of pages.
    static constexpr std::uint32_t page_size = 512;

    static constexpr std::size_t bytes_for(std::size_t size) noexcept {
        return (size / section_size + size / row_size + size) * sizeof(Ticks);
    }

    Alarms() = default;
    STANCE_INLINE Alarms(void* memory, std::uint32_t size) noexcept
        : sections_{static_cast<Ticks*>(memory)},
          rows_{sections_ + size / section_size},
          times_{rows_ + size / row_size} {}

    /// @pre `size` is the block's number of seats
    void clear(std::uint32_t size) const noexcept {
        for (Ticks& time : Slice<Ticks>{sections_, times_ + size}) time = clock_limit;
    }

    /// An alarm that is set rings only once the bounds have been lowered to it.
    [[nodiscard]] STANCE_INLINE Ticks& at(Seat seat) const noexcept { return times_[seat]; }

    STANCE_INLINE void lower_bounds(Seat seat, Ticks time) const noexcept {
        rows_[seat / row_size] = earlier(rows_[seat / row_size], time);
        sections_[seat / section_size] = earlier(sections_[seat / section_size], time);
    }

    /// No alarm is before this.
    [[nodiscard]] Ticks bound() const noexcept {
        Ticks least = clock_limit;
        for (const Ticks time : Slice<Ticks>{sections_, rows_}) least = earlier(least, time);
        return least;
    }

    /// The latest time by which the bounds lead to this seat.
    [[nodiscard]] Ticks bound_of(Seat seat) const noexcept {
        const Ticks row = rows_[seat / row_size];
        return row > sections_[seat / section_size] ? row : sections_[seat / section_size];
    }

    /// Lists which of `size` seats are due, in order and counted from `first`. The bounds then leave them out.
    /// @pre They are whole pages, of at most a block. @return the end of the list.
    STANCE_INLINE Slot* take_due(Ticks now, Seat first, std::uint32_t size, Slot* list) const noexcept {
        Ticks* const sections = sections_ + first / section_size;
        Ticks* const rows = rows_ + first / row_size;
        const Ticks* const times = times_ + first;
        // Each loop ends on a branch that cannot be predicted, so there is one for each level and not for each node.
        Slot due_rows[largest_block / row_size];
        Slot* sections_end = list;
        Slot* rows_end = due_rows;
        for (std::size_t page = 0; page < size / page_size; ++page) list_due(sections, page, now, sections_end);
        for (const Slot section : Slice<Slot>{list, sections_end})
            sections[section] = list_due(rows, section, now, rows_end);
        for (const Slot row : Slice<Slot>{due_rows, rows_end}) {
            rows[row] = list_due(times, row, now, list);
            sections[row / fan_out] = earlier(sections[row / fan_out], rows[row]);
        }
        return list;
    }

    /// Fetches the level of the tree, from 0 to 2, that `take_due` would reach at this depth. At depth 3 it calls
    /// `fetch_seat` for each seat that is due.
    template <int depth, std::invocable<Seat> FetchSeat>
    STANCE_INLINE void look_ahead(Ticks now, FetchSeat fetch_seat) const noexcept {
        for (std::size_t page = 0; sections_ + page * fan_out != rows_; ++page) {
            if constexpr (depth == 0) {
                prefetch(sections_ + page * fan_out);
                continue;
            }
            for_each_due(sections_, page, now, [&](std::size_t section) {
                if constexpr (depth == 1) return prefetch(rows_ + section * fan_out);
                for_each_due(rows_, section, now, [&](std::size_t row) {
                    if constexpr (depth == 2) return prefetch(times_ + row * fan_out);
                    for_each_due(times_, row, now, [&](std::size_t seat) { fetch_seat(static_cast<Seat>(seat)); });
                });
            });
        }
    }

private:
    static constexpr unsigned fan_out = 8;  // a node's children fill one cache line
    static constexpr unsigned section_size = page_size / fan_out;
    static constexpr unsigned row_size = section_size / fan_out;

    /// Visits the children of `node` that are due. `level` is theirs.
    template <std::invocable<std::size_t> Visit>
    STANCE_INLINE static void for_each_due(const Ticks* level, std::size_t node, Ticks now, Visit visit) noexcept {
        Slot due[fan_out];
        Slot* end = due;
        list_due(level, node, now, end);
        for (const Slot child : Slice<Slot>{due, end}) visit(child);
    }

    /// Appends them to a list instead, without a branch. @return the earliest time of the others.
    STANCE_INLINE static Ticks list_due(const Ticks* level, std::size_t node, Ticks now, Slot*& list) noexcept {
        // As unsigned distances from the next tick, the times that are due wrap round and have their top bit set.
        const auto next = static_cast<std::uint64_t>(now) + 1;
        std::uint64_t nearest = static_cast<std::uint64_t>(clock_limit) - next;
        STANCE_UNROLL(8)
        for (std::size_t child = 0; child < fan_out; ++child) {
            const std::uint64_t distance = static_cast<std::uint64_t>(level[node * fan_out + child]) - next;
            *list = static_cast<Slot>(node * fan_out + child);
            list += distance >> 63U;
            nearest = distance < nearest ? distance : nearest;
        }
        return static_cast<Ticks>(nearest + next);
    }

    Ticks* sections_ = nullptr;
    Ticks* rows_ = nullptr;
    Ticks* times_ = nullptr;
};

}  // namespace stance::detail
