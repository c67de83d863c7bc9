// Containers and pointers whose memory comes from `allocate`.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <string>
#include <type_traits>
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

/// The base of an object that is owned through a base class. Each final class implements it with
/// `detail::dispose(this)`, since only that class knows its size.
struct Disposable {
    Disposable() = default;
    Disposable(const Disposable&) = delete;
    Disposable& operator=(const Disposable&) = delete;
    virtual ~Disposable() = default;

    virtual void dispose() const noexcept = 0;
};

struct AskToDispose {
    void operator()(const Disposable* object) const noexcept { object->dispose(); }
};

template <class Base>
using Boxed = std::unique_ptr<Base, AskToDispose>;

template <class T>
struct SharedBlock {
    template <class... Arguments>
    explicit SharedBlock(std::nullptr_t, Arguments&&... arguments) : object(std::forward<Arguments>(arguments)...) {}

    T object;
    std::atomic<std::size_t> users{1};
};

/// A counted share of a `T`, or null. A `std::shared_ptr` would point into the code of the library that made it, and
/// with GCC would keep that library from being unloaded.
template <class T>
class Shared {
public:
    Shared() = default;
    Shared(std::nullptr_t) noexcept {}
    Shared(const Shared& other) noexcept : block_{other.block_} {
        if (block_ != nullptr) block_->users.fetch_add(1, std::memory_order_relaxed);
    }
    Shared(Shared&& other) noexcept : block_{std::exchange(other.block_, nullptr)} {}
    template <class Mutable>
    requires(std::is_same_v<const Mutable, T> && !std::is_const_v<Mutable>) Shared(Shared<Mutable> other)
    noexcept : block_{std::exchange(other.block_, nullptr)} {}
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
    using Block = SharedBlock<std::remove_const_t<T>>;
    friend Shared<const T>;

    Block* block_ = nullptr;
};

template <class Signature>
class Function;

/// A `std::function` whose copies share one constant callable.
template <class Result, class... Parameters>
class Function<Result(Parameters...)> {
public:
    Function() = default;
    Function(std::nullptr_t) noexcept {}

    template <class F>
    requires(!std::is_same_v<F, Function> && std::is_invocable_r_v<Result, const F&, Parameters...>)
        Function(F callable)
        : owner_{Shared<Boxed<Disposable>>::make()}, call_{&Box<F>::call} {
        owner_->reset(detail::create<Box<F>>(std::move(callable)));
        box_ = owner_->get();
    }

    explicit operator bool() const noexcept { return static_cast<bool>(owner_); }
    Result operator()(Parameters... given) const { return call_(*box_, std::forward<Parameters>(given)...); }

private:
    template <class F>
    struct Box final : Disposable {
        explicit Box(F&& given_callable) : callable(std::move(given_callable)) {}
        void dispose() const noexcept override { detail::dispose(this); }

        static Result call(const Disposable& box, Parameters... given) {
            return static_cast<const Box&>(box).callable(std::forward<Parameters>(given)...);
        }

        F callable;
    };

    Shared<Boxed<Disposable>> owner_;
    const Disposable* box_ = nullptr;
    Result (*call_)(const Disposable&, Parameters...) = nullptr;
};

}  // namespace stance::detail
