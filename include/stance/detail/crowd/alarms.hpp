// When each agent of one block next has a timer due.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include <stance/detail/base/time.hpp>
#include <stance/detail/chart/callback.hpp>

namespace stance::detail {

inline constexpr std::uint32_t largest_block = 4096;

/// A view of a time for each slot, under a shallow tree of lower bounds. Finding the few that are due reads a few cache
/// lines, and moving one later needs no upkeep, since a bound that is too low only costs a look.
class Alarms {
public:
    /// A node's children fill one cache line.
    static constexpr std::uint32_t fan_out = 8;
    /// A block is a whole number of pages.
    static constexpr std::uint32_t page_size = fan_out * fan_out * fan_out;

    static constexpr unsigned section_size = page_size / fan_out;
    static constexpr unsigned row_size = section_size / fan_out;

    /// The three lie one after another.
    STANCE_INLINE Alarms(Ticks* sections, Ticks* rows, Ticks* times) noexcept
        : sections_{sections}, rows_{rows}, times_{times} {}

    /// @pre `size` is the block's
    void clear(std::uint32_t size) const noexcept {
        for (Ticks& time : Slice<Ticks>{sections_, times_ + size}) time = clock_limit;
    }

    [[nodiscard]] STANCE_INLINE const Ticks& at(Slot slot) const noexcept { return times_[slot]; }

    STANCE_INLINE void set(std::size_t slot, Ticks time) const noexcept {
        STANCE_ASSERT(time >= 0 && time <= clock_limit);
        times_[slot] = time;
        if (time == clock_limit) return;
        rows_[slot / row_size] = earlier(rows_[slot / row_size], time);
        sections_[slot / section_size] = earlier(sections_[slot / section_size], time);
    }

    /// No alarm is before this.
    [[nodiscard]] Ticks bound() const noexcept {
        Ticks least = clock_limit;
        for (const Ticks time : Slice<Ticks>{sections_, rows_}) least = earlier(least, time);
        return least;
    }

    /// The latest time by which the bounds lead to this slot.
    [[nodiscard]] Ticks bound_of(Slot slot) const noexcept {
        return later(rows_[slot / row_size], sections_[slot / section_size]);
    }

    /// Lists the slots that are due, in order. The bounds then leave them out, so each must be set again.
    /// @pre `size` is the block's. @return the end of the list.
    STANCE_INLINE Slot* take_due(Ticks now, std::uint32_t size, Slot* list) const noexcept {
        STANCE_ASSERT(size % page_size == 0 && size <= largest_block);
        Ticks* const sections = sections_;
        Ticks* const rows = rows_;
        const Ticks* const times = times_;
        // Each loop ends on a branch that cannot be predicted, so there is one for each level and not for each node.
        Slot due_rows[largest_block / row_size];
        Slot* sections_end = list;
        Slot* rows_end = due_rows;
        for (std::size_t page = 0; page < size / page_size; ++page)
            list_due(sections + page * fan_out, page * fan_out, now, sections_end);
        for (const std::size_t section : Slice<Slot>{list, sections_end})
            sections[section] = list_due(rows + section * fan_out, section * fan_out, now, rows_end);
        for (const std::size_t row : Slice<Slot>{due_rows, rows_end}) {
            rows[row] = list_due(times + row * fan_out, row * fan_out, now, list);
            sections[row / fan_out] = earlier(sections[row / fan_out], rows[row]);
        }
        return list;
    }

    /// The children of one node of the tree. At depth 0 the nodes are pages, and at depth 2 their children are slots.
    template <int depth>
    [[nodiscard]] STANCE_INLINE const Ticks* children(std::size_t node) const noexcept {
        return (depth == 0 ? sections_ : depth == 1 ? rows_ : times_) + node * fan_out;
    }

    /// Appends to a list, without a branch, the children that are due. They are numbered from `first`.
    /// @return the earliest time of the others.
    template <std::unsigned_integral Number>
    STANCE_INLINE static Ticks list_due(const Ticks* times, std::size_t first, Ticks now, Number*& list) noexcept {
        // As unsigned distances from the next tick, the times that are due wrap round and have their top bit set.
        const auto next = static_cast<std::uint64_t>(now) + 1;
        std::uint64_t nearest = static_cast<std::uint64_t>(clock_limit) - next;
        STANCE_UNROLL(8)
        for (std::size_t child = 0; child < fan_out; ++child) {
            const std::uint64_t distance = static_cast<std::uint64_t>(times[child]) - next;
            *list = static_cast<Number>(first + child);
            list += distance >> 63U;
            nearest = distance < nearest ? distance : nearest;
        }
        return static_cast<Ticks>(nearest + next);
    }

private:
    Ticks* sections_;
    Ticks* rows_;
    Ticks* times_;
};

}  // namespace stance::detail
