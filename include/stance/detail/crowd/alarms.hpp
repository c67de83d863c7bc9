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

/// A view of a time for each slot, under a shallow tree of lower bounds. Finding the few that are due reads a few cache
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

    /// @pre `size` is the block's
    void clear(std::uint32_t size) const noexcept {
        for (Ticks& time : Slice<Ticks>{sections_, times_ + size}) time = clock_limit;
    }

    [[nodiscard]] STANCE_INLINE const Ticks& at(Slot slot) const noexcept { return times_[slot]; }

    STANCE_INLINE void set(Slot slot, Ticks time) const noexcept {
        times_[slot] = time;
        rows_[slot / row_size] = earlier(rows_[slot / row_size], time);
        sections_[slot / section_size] = earlier(sections_[slot / section_size], time);
    }

    /// Likewise for an alarm that need never ring, which leaves the bounds alone.
    STANCE_INLINE void set_silent(Slot slot, Ticks time) const noexcept { times_[slot] = time; }

    /// No alarm is before this.
    [[nodiscard]] Ticks bound() const noexcept {
        Ticks least = clock_limit;
        for (const Ticks time : Slice<Ticks>{sections_, rows_}) least = earlier(least, time);
        return least;
    }

    /// The latest time by which the bounds lead to this slot.
    [[nodiscard]] Ticks bound_of(Slot slot) const noexcept {
        const Ticks row = rows_[slot / row_size];
        return row > sections_[slot / section_size] ? row : sections_[slot / section_size];
    }

    /// Lists the slots that are due, in order. The bounds then leave them out, so each must be `set` again.
    /// @return the end of the list.
    Slot* take_due(Ticks now, Slot* list) const noexcept {
        for_each_due_section(now, [&](std::size_t section) {
            Ticks least = 0;
            for (unsigned rows = scan<fan_out>(rows_ + section * fan_out, now, least); rows != 0; rows &= rows - 1) {
                const std::size_t row = section * fan_out + lowest(rows);
                for (unsigned due = scan<row_size>(times_ + row * row_size, now, rows_[row]); due != 0;
                     due &= due - 1) {
                    *list++ = static_cast<Slot>(row * row_size + lowest(due));
                }
                least = earlier(least, rows_[row]);
            }
            sections_[section] = least;
        });
        return list;
    }

    /// Fetches the level of the tree, from 0 to 2, that `take_due` would reach at this depth. At depth 3 it calls
    /// `fetch_slot` for each slot that is due.
    template <int depth, std::invocable<Slot> FetchSlot>
    STANCE_INLINE void look_ahead(Ticks now, FetchSlot fetch_slot) const noexcept {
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
                    fetch_slot(static_cast<Slot>(first + lowest(due)));
                }
            }
        });
    }

private:
    static constexpr unsigned fan_out = 8;
    static constexpr unsigned section_size = page_size / fan_out;
    static constexpr unsigned row_size = section_size / fan_out;

    static std::size_t lowest(unsigned bits) noexcept { return static_cast<std::size_t>(std::countr_zero(bits)); }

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
