#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <stance/detail/base/owners.hpp>

namespace stance::detail {

/// Keeps the latest items, up to a capacity.
template <class T>
class Ring {
public:
    explicit Ring(std::size_t given_capacity) noexcept : capacity_{given_capacity} {}

    /// After this, `add` allocates nothing of its own.
    void reserve() { items_.reserve(capacity_); }

    void add(T item) {
        if (items_.size() < capacity_) return items_.push_back(std::move(item));
        ++forgotten_;
        if (capacity_ == 0) return;
        items_[oldest_] = std::move(item);
        oldest_ = (oldest_ + 1) % capacity_;
    }

    void clear() noexcept {
        items_.clear();
        oldest_ = 0;
        forgotten_ = 0;
    }

    [[nodiscard]] std::size_t size() const noexcept { return items_.size(); }
    [[nodiscard]] std::size_t capacity() const noexcept { return capacity_; }
    [[nodiscard]] std::uint64_t forgotten() const noexcept { return forgotten_; }

    /// The oldest is 0.
    [[nodiscard]] const T& operator[](std::size_t at) const noexcept {
        STANCE_ASSERT(at < size());
        return items_[(oldest_ + at) % items_.size()];
    }

private:
    Vector<T> items_;
    std::size_t capacity_;
    std::size_t oldest_ = 0;
    std::uint64_t forgotten_ = 0;
};

}  // namespace stance::detail
