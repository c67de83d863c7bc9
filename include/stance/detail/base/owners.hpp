// Containers and pointers whose memory comes from `allocate`.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <stance/detail/base/memory.hpp>

namespace stance::detail {

template <class T>
struct Allocator {
    using value_type = T;

    Allocator() = default;
    template <class Other>
    constexpr Allocator(const Allocator<Other>& /*other*/) noexcept {}

    // NOLINTBEGIN(bugprone-sizeof-expression): T may be a pointer
    [[nodiscard]] T* allocate(std::size_t count) {
        return static_cast<T*>(detail::allocate(count * sizeof(T), alignof(T)));
    }
    void deallocate(T* block, std::size_t count) noexcept { detail::deallocate(block, count * sizeof(T), alignof(T)); }
    // NOLINTEND(bugprone-sizeof-expression)

    bool operator==(const Allocator& /*other*/) const noexcept { return true; }
};

template <class T>
using Vector = std::vector<T, Allocator<T>>;

using String = std::basic_string<char, std::char_traits<char>, Allocator<char>>;

struct Dispose {
    template <class T>
    void operator()(const T* object) const noexcept {
        detail::dispose(object);
    }
};

/// Owns exactly a `T`, never a class derived from it.
template <class T>
using Owned = std::unique_ptr<T, Dispose>;

template <class T, class... Arguments>
[[nodiscard]] Owned<T> make_owned(Arguments&&... arguments) {
    return Owned<T>{detail::create<T>(std::forward<Arguments>(arguments)...)};
}

/// A counted share of a `T`, or null. A `std::shared_ptr` would point into the code of the library that made it, and
/// with GCC would keep that library from being unloaded.
template <class T>
class Shared {
public:
    Shared() = default;
    Shared(const Shared& other) noexcept : block_{other.block_} {
        if (block_ != nullptr) block_->users.fetch_add(1, std::memory_order_relaxed);
    }
    Shared(Shared&& other) noexcept : block_{std::exchange(other.block_, nullptr)} {}
    /// The old object goes last, so it may own `other`.
    Shared& operator=(Shared other) noexcept {
        swap(other);
        return *this;
    }
    ~Shared() {
        if (block_ != nullptr && block_->users.fetch_sub(1, std::memory_order_acq_rel) == 1) detail::dispose(block_);
    }

    template <class... Arguments>
    [[nodiscard]] static Shared make(Arguments&&... arguments) {
        Shared made;
        made.block_ = detail::create<Block>(nullptr, std::forward<Arguments>(arguments)...);
        return made;
    }

    void swap(Shared& other) noexcept { std::swap(block_, other.block_); }

    [[nodiscard]] STANCE_INLINE T* get() const noexcept { return block_ == nullptr ? nullptr : &block_->object; }
    [[nodiscard]] STANCE_INLINE T& operator*() const noexcept { return block_->object; }
    [[nodiscard]] STANCE_INLINE T* operator->() const noexcept { return &block_->object; }
    STANCE_INLINE explicit operator bool() const noexcept { return block_ != nullptr; }
    bool operator==(const Shared& other) const noexcept { return block_ == other.block_; }

    [[nodiscard]] std::size_t use_count() const noexcept {
        return block_ == nullptr ? 0 : block_->users.load(std::memory_order_acquire);
    }

private:
    struct Block {
        template <class... Arguments>
        explicit Block(std::nullptr_t, Arguments&&... arguments) : object(std::forward<Arguments>(arguments)...) {}

        T object;
        std::atomic<std::size_t> users{1};
    };

    Block* block_ = nullptr;
};

}  // namespace stance::detail
