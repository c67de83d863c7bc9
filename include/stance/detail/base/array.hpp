// A growable array of plain data. All element types share one growth routine, so a chart's many tables compile
// much faster than they would as std::vectors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>

#include <stance/detail/base/config.hpp>
#include <stance/detail/base/memory.hpp>

namespace stance::detail {

/// An absent index.
STANCE_HIDDEN inline constexpr std::uint32_t none = 0xFFFFFFFFU;

/// Positions `first` up to, but not including, `last`.
struct Range {
    std::uint32_t first = 0;
    std::uint32_t last = 0;

    [[nodiscard]] constexpr bool empty() const noexcept { return first == last; }
    [[nodiscard]] constexpr std::uint32_t size() const noexcept { return last - first; }
};

template <class T>
struct Slice {
    T* first;
    T* last;

    [[nodiscard]] STANCE_INLINE T* begin() const noexcept { return first; }
    [[nodiscard]] STANCE_INLINE T* end() const noexcept { return last; }
    [[nodiscard]] STANCE_INLINE std::size_t size() const noexcept { return static_cast<std::size_t>(last - first); }
};

class ArrayStorage {
public:
    ArrayStorage() = default;
    ArrayStorage(const ArrayStorage&) = delete;
    ArrayStorage& operator=(const ArrayStorage&) = delete;

    [[nodiscard]] STANCE_INLINE std::uint32_t size() const noexcept { return size_; }
    [[nodiscard]] bool empty() const noexcept { return size_ == 0; }

    /// Keeps the first `size` elements, and the memory.
    void truncate(std::uint32_t size) noexcept { size_ = size; }

protected:
    static constexpr std::size_t alignment = alignof(std::max_align_t);

    ~ArrayStorage() = default;

    STANCE_NOINLINE void release(std::size_t item_size) noexcept {
        deallocate(items_, capacity_ * item_size, alignment);
    }

    [[nodiscard]] STANCE_INLINE void* items() const noexcept { return items_; }

    /// Adds a place for one element, if that needs no memory.
    STANCE_INLINE bool extend() noexcept {
        if (size_ == capacity_) return false;
        ++size_;
        return true;
    }

    STANCE_NOINLINE void add_copies(const void* item, std::size_t item_size, std::uint32_t count) {
        void* const old_items = items_;
        const std::size_t old_bytes = capacity_ * item_size;
        if (count > capacity_ - size_) {
            const std::uint32_t room = size_ < least_room ? least_room : size_;
            const std::uint32_t capacity = size_ + (count > room ? count : room);
            items_ = allocate(capacity * item_size, alignment);
            if (size_ != 0) std::memcpy(items_, old_items, size_ * item_size);
            capacity_ = capacity;
        }
        char* const first = static_cast<char*>(items_) + size_ * item_size;
        const std::size_t bytes = count * item_size;
        if (count != 0) std::memcpy(first, item, item_size);
        for (std::size_t made = item_size; made < bytes; made *= 2) {
            std::memcpy(first + made, first, made < bytes - made ? made : bytes - made);
        }
        size_ += count;
        // Only now, since `item` may have been in it.
        if (items_ != old_items) deallocate(old_items, old_bytes, alignment);
    }

private:
    static constexpr std::uint32_t least_room = 4;

    void* items_ = nullptr;
    std::uint32_t size_ = 0;
    std::uint32_t capacity_ = 0;
};

template <class T>
class Array : public ArrayStorage {
    static_assert(__is_trivially_copyable(T));  // every compiler has it, and the standard trait is slow to compile
    static_assert(alignof(T) <= alignment);

public:
    Array() = default;
    STANCE_INLINE ~Array() { release(sizeof(T)); }  // NOLINT(bugprone-sizeof-expression): T may be a pointer

    /// @return its position.
    std::uint32_t add(const T& item) {
        if (!extend()) return add(item, 1);
        ::new (end() - 1) T(item);
        return size() - 1;
    }

    /// @return the position of the first copy.
    std::uint32_t add(const T& item, std::uint32_t copies) {
        add_copies(&item, sizeof(T), copies);  // NOLINT(bugprone-sizeof-expression): T may be a pointer
        return size() - copies;
    }

    /// @pre It is empty.
    void reserve(std::uint32_t count) {
        add(T{}, count);
        truncate(0);
    }

    [[nodiscard]] STANCE_INLINE T* begin() noexcept { return static_cast<T*>(items()); }
    [[nodiscard]] STANCE_INLINE const T* begin() const noexcept { return static_cast<const T*>(items()); }
    [[nodiscard]] T* end() noexcept { return begin() + size(); }
    [[nodiscard]] const T* end() const noexcept { return begin() + size(); }
    [[nodiscard]] STANCE_INLINE T& operator[](std::size_t at) noexcept {
        STANCE_ASSERT(at < size());
        return begin()[at];
    }
    [[nodiscard]] STANCE_INLINE const T& operator[](std::size_t at) const noexcept {
        STANCE_ASSERT(at < size());
        return begin()[at];
    }
    [[nodiscard]] STANCE_INLINE Slice<const T> operator[](Range range) const noexcept {
        STANCE_ASSERT(range.first <= range.last && range.last <= size());
        return {begin() + range.first, begin() + range.last};
    }
};

}  // namespace stance::detail
