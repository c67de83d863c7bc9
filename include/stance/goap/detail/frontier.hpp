#pragma once

#include <cstddef>
#include <cstdint>

#include <stance/detail/base/bit_cast.hpp>
#include <stance/detail/base/config.hpp>
#include <stance/detail/base/owners.hpp>
#include <stance/goap/detail/buffers.hpp>

namespace stance::detail::planning {

/// The nodes waiting to be expanded, as a binary heap. The order is total, so it is the same on every platform: the
/// least estimated total cost, then the least estimated cost to come, then the node that was reached first.
class Frontier {
public:
    void clear() noexcept { size_ = 0; }
    [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
    void make_room(std::size_t extra) { at_least(entries_, size_ + extra); }

    /// There must be room.
    void push(std::uint32_t node, double spent, double to_come) noexcept {
        STANCE_ASSERT(size_ < entries_.size() && spent >= 0 && to_come >= 0);
        // Doubles that are not negative sort as their bits do.
        constexpr std::uint64_t high_half = 0xFFFFFFFF00000000U;
        rise(size_++, {bits_as<std::uint64_t>(spent + to_come), (bits_as<std::uint64_t>(to_come) & high_half) | node});
    }

    std::uint32_t pop() noexcept {
        STANCE_ASSERT(!empty());
        Entry* const heap = entries_.data();
        const auto node = static_cast<std::uint32_t>(heap[0].tie);
        const std::size_t size = --size_;
        // The last entry nearly always belongs at the bottom, so the hole goes all the way down without testing it.
        std::size_t hole = 0;
        for (std::size_t child = 1; child < size; child = 2 * hole + 1) {
            child += heap[child + 1].before(heap[child]) ? 1U : 0U;
            heap[hole] = heap[child];
            hole = child;
        }
        if (hole != size) rise(hole, heap[size]);
        return node;
    }

private:
    struct Entry {
        std::uint64_t total;
        std::uint64_t tie;

        /// Compares both fields without a branch. `total` has a clear sign bit, so the sum cannot wrap.
        [[nodiscard]] bool before(const Entry& other) const noexcept {
            return total < other.total + (tie < other.tie ? 1U : 0U);
        }
    };

    void rise(std::size_t hole, Entry entry) noexcept {
        Entry* const heap = entries_.data();
        for (; hole > 0 && entry.before(heap[(hole - 1) / 2]); hole = (hole - 1) / 2) heap[hole] = heap[(hole - 1) / 2];
        heap[hole] = entry;
    }

    Vector<Entry> entries_;
    std::size_t size_ = 0;
};

}  // namespace stance::detail::planning
