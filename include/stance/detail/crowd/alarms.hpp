// When each agent of one block next needs the full engine.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>

#include <stance/detail/base/prefetch.hpp>
#include <stance/detail/base/time.hpp>
#include <stance/detail/crowd/state_groups.hpp>

namespace stance::detail {

/// A time for each slot, under a shallow tree of lower bounds. Finding the few that are due reads a few cache
/// lines, and moving one later needs no upkeep, since a bound that is too low only costs a look.
class Alarms {
public:
    Alarms() noexcept { clear(); }

    void clear() noexcept {
        for (Ticks& time : times_) time = clock_limit;
        set_bounds(clock_limit);
    }

    [[nodiscard]] Ticks at(Slot slot) const noexcept { return times_[slot]; }

    void set(Slot slot, Ticks time) noexcept {
        times_[slot] = time;
        rows_[slot / row_size] = earlier(rows_[slot / row_size], time);
        sections_[slot / section_size] = earlier(sections_[slot / section_size], time);
    }

    /// Likewise for an alarm that need never ring, which leaves the bounds alone.
    void set_silent(Slot slot, Ticks time) noexcept { times_[slot] = time; }

    /// No alarm is before this.
    [[nodiscard]] Ticks bound() const noexcept {
        Ticks least = clock_limit;
        for (const Ticks time : sections_) least = earlier(least, time);
        return least;
    }

    /// Lists the slots that are due, in order. The bounds then leave them out, so each must be `set` again, or else
    /// `forget_bounds` called. @return the end of the list.
    Slot* take_due(Ticks now, Slot* list) noexcept {
        Ticks unused = 0;
        for (unsigned sections = scan<fan_out>(sections_, now, unused); sections != 0; sections &= sections - 1) {
            const std::size_t section = lowest(sections);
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
        }
        return list;
    }

    /// Fetches the level of the tree, from 0 to 2, that `take_due` would reach at this depth. At depth 3 it calls
    /// `fetch_seat` for each slot that is due.
    template <int depth, std::invocable<Slot> FetchSeat>
    STANCE_INLINE void look_ahead(Ticks now, FetchSeat fetch_seat) const noexcept {
        if constexpr (depth == 0) return prefetch(sections_);
        Ticks unused = 0;
        for (unsigned sections = scan<fan_out>(sections_, now, unused); sections != 0; sections &= sections - 1) {
            const std::size_t first_row = lowest(sections) * fan_out;
            if constexpr (depth == 1) prefetch(rows_ + first_row);
            for (unsigned rows = depth == 1 ? 0 : scan<fan_out>(rows_ + first_row, now, unused); rows != 0;
                 rows &= rows - 1) {
                const std::size_t first = (first_row + lowest(rows)) * row_size;
                if constexpr (depth == 2) {
                    prefetch(times_ + first);
                    prefetch(times_ + first + row_size - 1);
                }
                for (unsigned due = depth == 2 ? 0 : scan<row_size>(times_ + first, now, unused); due != 0;
                     due &= due - 1) {
                    fetch_seat(static_cast<Slot>(first + lowest(due)));
                }
            }
        }
    }

    void forget_bounds() noexcept { set_bounds(0); }

private:
    static constexpr unsigned fan_out = 8;
    static constexpr unsigned section_size = block_size / fan_out;
    static constexpr unsigned row_size = section_size / fan_out;

    static std::size_t lowest(unsigned bits) noexcept { return static_cast<std::size_t>(std::countr_zero(bits)); }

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

    void set_bounds(Ticks time) noexcept {
        for (Ticks& bound : sections_) bound = time;
        for (Ticks& bound : rows_) bound = time;
    }

    alignas(64) Ticks sections_[fan_out];
    Ticks rows_[block_size / row_size];
    Ticks times_[block_size];
};

}  // namespace stance::detail
