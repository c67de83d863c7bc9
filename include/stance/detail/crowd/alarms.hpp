// When each agent of one block next has a timer due.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include <stance/detail/base/prefetch.hpp>
#include <stance/detail/base/time.hpp>
#include <stance/detail/chart/callback.hpp>

namespace stance::detail {

/// One lane of one agent of a block: the block's slots, counted again for each lane.
using Seat = std::uint32_t;

/// A view of a time for each seat, under a shallow tree of lower bounds. Finding the few that are due reads a few cache
/// lines, and moving one later needs no upkeep, since a bound that is too low only costs a look.
class Alarms {
public:
    /// A block is a whole number of pages.
    static constexpr std::uint32_t page_size = 1024;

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

    /// Lists the seats of one page that are due, in order and counted from its start. The bounds then leave them out.
    /// @return the end of the list.
    STANCE_INLINE Slot* take_due(Ticks now, Seat page, Slot* list) const noexcept {
        Ticks* const sections = sections_ + page / section_size;
        Ticks* const rows = rows_ + page / row_size;
        Ticks unused = 0;
        const unsigned due_sections = scan<fan_out>(sections, now, unused);
        if (due_sections == 0) return list;
        std::uint64_t due_rows = 0;
        for (unsigned rest = due_sections; rest != 0; rest &= rest - 1) {
            const std::size_t section = lowest(rest);
            due_rows |= std::uint64_t{scan<fan_out>(rows + section * fan_out, now, sections[section])}
                        << section * fan_out;
        }
        // Each loop ends on a branch that cannot be predicted, so seats are listed by the 64 and not by the row.
        std::uint64_t due[page_size / 64] = {};
        unsigned words = 0;
        for (; due_rows != 0; due_rows &= due_rows - 1) {
            const std::size_t row = lowest(due_rows);
            const std::size_t first = row * row_size;
            due[first / 64] |= std::uint64_t{scan<row_size>(times_ + page + first, now, rows[row])} << first % 64;
            words |= 1U << first / 64;
            sections[row / fan_out] = earlier(sections[row / fan_out], rows[row]);
        }
        for (; words != 0; words &= words - 1) {
            for (std::uint64_t bits = due[lowest(words)]; bits != 0; bits &= bits - 1) {
                *list++ = static_cast<Slot>(lowest(words) * 64 + lowest(bits));
            }
        }
        return list;
    }

    /// Fetches the level of the tree, from 0 to 2, that `take_due` would reach at this depth. At depth 3 it calls
    /// `fetch_seat` for each seat that is due.
    template <int depth, std::invocable<Seat> FetchSeat>
    STANCE_INLINE void look_ahead(Ticks now, FetchSeat fetch_seat) const noexcept {
        if constexpr (depth == 0) return prefetch(sections_);
        for_each_due_section(now, [&](std::size_t section) {
            Ticks unused = 0;
            const std::size_t first_row = section * fan_out;
            if constexpr (depth == 1) return prefetch(rows_ + first_row);
            for (unsigned rows = scan<fan_out>(rows_ + first_row, now, unused); rows != 0; rows &= rows - 1) {
                const std::size_t first = (first_row + lowest(rows)) * row_size;
                if constexpr (depth == 2) {
                    prefetch(times_ + first);
                    prefetch(times_ + first + row_size - 1);
                    continue;
                }
                for (unsigned due = scan<row_size>(times_ + first, now, unused); due != 0; due &= due - 1) {
                    fetch_seat(static_cast<Seat>(first + lowest(due)));
                }
            }
        });
    }

private:
    static constexpr unsigned fan_out = 8;
    static constexpr unsigned section_size = page_size / fan_out;
    static constexpr unsigned row_size = section_size / fan_out;

    static std::size_t lowest(std::uint64_t bits) noexcept { return static_cast<std::size_t>(std::countr_zero(bits)); }

    template <std::invocable<std::size_t> Visit>
    STANCE_INLINE void for_each_due_section(Ticks now, Visit visit) const noexcept {
        Ticks unused = 0;
        for (const Ticks* page = sections_; page != rows_; page += fan_out) {
            for (unsigned due = scan<fan_out>(page, now, unused); due != 0; due &= due - 1) {
                visit(static_cast<std::size_t>(page - sections_) + lowest(due));
            }
        }
    }

    /// @return a bit for each time that is due. Sets `least` to the earliest of the others. It does not branch.
    template <unsigned count>
    STANCE_INLINE static unsigned scan(const Ticks* times, Ticks now, Ticks& least) noexcept {
        // As unsigned distances from the next tick, the times that are due wrap round and have their top bit set.
        const auto next = static_cast<std::uint64_t>(now) + 1;
        std::uint64_t nearest = static_cast<std::uint64_t>(clock_limit) - next;
        unsigned due = 0;
        STANCE_UNROLL(16)
        for (unsigned at = 0; at < count; ++at) {
            const std::uint64_t distance = static_cast<std::uint64_t>(times[count - 1 - at]) - next;
            due = due * 2 + static_cast<unsigned>(distance >> 63U);
            nearest = distance < nearest ? distance : nearest;
        }
        least = static_cast<Ticks>(nearest + next);
        return due;
    }

    Ticks* sections_ = nullptr;
    Ticks* rows_ = nullptr;
    Ticks* times_ = nullptr;
};

}  // namespace stance::detail
