#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <stance/detail/base/config.hpp>
#include <stance/detail/base/memory.hpp>
#include <stance/detail/base/type_id.hpp>

namespace stance::detail {

/// One copyable value of any type, or nothing: `std::any` without RTTI, whose assignment reuses the value it has.
///
/// A string or a trivially copyable value keeps no pointer to code, so it outlives the shared library that made it.
class AnyValue {
public:
    AnyValue() noexcept = default;

    template <class T, class... Arguments>
    [[nodiscard]] static AnyValue of(Arguments&&... arguments) {
        AnyValue made;
        construct<T>(made.storage_, std::forward<Arguments>(arguments)...);
        made.type_ = type_id<T>();
        made.handling_ = handling_of<T>();
        return made;
    }

    AnyValue(const AnyValue& other) : type_{other.type_}, handling_{other.handling_} {
        if (handling_ == as_bytes) {
            storage_ = other.storage_;
        } else {
            ops().copy(storage_, other.storage_);
        }
    }

    AnyValue(AnyValue&& other) noexcept { take(other); }

    AnyValue& operator=(const AnyValue& other) {
        if (handling_ == as_bytes && other.handling_ == as_bytes) {
            storage_ = other.storage_;
            type_ = other.type_;
        } else if (type_ == other.type_ && ops().assign) {
            ops().assign(storage_, other.storage_);
        } else {
            *this = AnyValue{other};
        }
        return *this;
    }

    AnyValue& operator=(AnyValue&& other) noexcept {
        if (this == &other) return *this;
        const AnyValue replaced{std::move(*this)};
        take(other);
        return *this;
    }

    ~AnyValue() {
        if (handling_ != as_bytes) ops().destroy(storage_);
    }

    [[nodiscard]] TypeId type() const noexcept { return type_; }

    /// The compiler's name for the type held. It is empty for a trivially copyable one.
    [[nodiscard]] std::string_view type_name() const noexcept {
        return handling_ == as_bytes ? std::string_view{} : ops().type_name;
    }

    template <class T>
    [[nodiscard]] STANCE_INLINE bool holds() const noexcept {
        return type_ == type_id<T>();
    }

    template <class T>
    [[nodiscard]] STANCE_INLINE T* try_as() const noexcept {
        return holds<T>() ? address<T>(storage_) : nullptr;
    }

    /// The value, which must be a `T`.
    template <class T>
    [[nodiscard]] STANCE_INLINE T& as() const noexcept {
        STANCE_ASSERT(holds<T>());
        return *address<T>(storage_);
    }

private:
    struct Storage {
        alignas(16) std::byte bytes[16];
    };

    /// What the storage has for a value that is on the heap.
    struct Box {
        void* value;
        std::uint32_t size;
        std::uint32_t alignment;
    };

    struct Ops {
        std::string_view type_name;
        void (*copy)(Storage& empty, const Storage& from) = nullptr;
        void (*assign)(Storage& to, const Storage& from) = nullptr;  // null if the type has no assignment
        void (*relocate)(Storage& empty, Storage& from) = nullptr;   // null if copying the bytes will do
        void (*destroy)(Storage&) = nullptr;
    };

    /// One of these, for which every library has code of its own, or else the address of the type's `Ops`.
    enum Handling : std::uintptr_t { as_bytes, as_boxed_bytes, as_string };

    // A type's alignment is never more than its size.
    template <class T>
    static constexpr bool is_inline = sizeof(T) <= sizeof(Storage) && std::is_nothrow_move_constructible_v<T>;

    template <class T>
    static Handling handling_of() noexcept {
        if constexpr (std::is_trivially_copyable_v<T>) {
            return is_inline<T> ? as_bytes : as_boxed_bytes;
        } else if constexpr (std::is_same_v<T, std::string>) {
            return as_string;
        } else {
            return Handling{reinterpret_cast<std::uintptr_t>(&ops_for<T>)};
        }
    }

    [[nodiscard]] const Ops& ops() const noexcept;

    STANCE_INLINE static const Box& box_in(const Storage& storage) noexcept {
        return *std::launder(reinterpret_cast<const Box*>(storage.bytes));
    }

    template <class T>
    STANCE_INLINE static T* address(const Storage& storage) noexcept {
        if constexpr (is_inline<T>) {
            return std::launder(reinterpret_cast<T*>(const_cast<std::byte*>(storage.bytes)));
        } else {
            return static_cast<T*>(box_in(storage).value);
        }
    }

    template <class T, class... Arguments>
    static void construct(Storage& storage, Arguments&&... arguments) {
        void* const place = storage.bytes;
        if constexpr (is_inline<T>) {
            ::new (place) T(std::forward<Arguments>(arguments)...);
        } else {
            ::new (place) Box{detail::create<T>(std::forward<Arguments>(arguments)...), sizeof(T), alignof(T)};
        }
    }

    template <class T>
    static void copy(Storage& empty, const Storage& from) {
        construct<T>(empty, std::as_const(*address<T>(from)));
    }

    template <class T>
    static void assign(Storage& to, const Storage& from) {
        *address<T>(to) = std::as_const(*address<T>(from));
    }

    template <class T>
    static void relocate(Storage& empty, Storage& from) {
        construct<T>(empty, std::move(*address<T>(from)));
        destroy<T>(from);
    }

    template <class T>
    static void destroy(Storage& storage) {
        if constexpr (is_inline<T>) {
            address<T>(storage)->~T();
        } else {
            detail::dispose(address<T>(storage));
        }
    }

    template <class T>
    static constexpr Ops make_ops() {
        Ops made{detail::type_name<T>, copy<T>, nullptr, nullptr, destroy<T>};
        if constexpr (std::is_copy_assignable_v<T>) made.assign = assign<T>;
        if constexpr (is_inline<T>) made.relocate = relocate<T>;
        return made;
    }

    template <class T>
    STANCE_HIDDEN static constexpr Ops ops_for = make_ops<T>();

    static void copy_box(Storage& empty, const Storage& from) {
        const Box& box = box_in(from);
        ::new (static_cast<void*>(empty.bytes)) Box{allocate(box.size, box.alignment), box.size, box.alignment};
        assign_box(empty, from);
    }
    static void assign_box(Storage& to, const Storage& from) {
        std::memmove(box_in(to).value, box_in(from).value, box_in(from).size);
    }
    static void destroy_box(Storage& storage) {
        deallocate(box_in(storage).value, box_in(storage).size, box_in(storage).alignment);
    }

    STANCE_HIDDEN static const Ops box_ops;

    void take(AnyValue& other) noexcept {
        type_ = std::exchange(other.type_, {});
        handling_ = std::exchange(other.handling_, as_bytes);
        if (handling_ != as_bytes && ops().relocate) {
            ops().relocate(storage_, other.storage_);
        } else {
            storage_ = other.storage_;
        }
    }

    Storage storage_{};
    TypeId type_{};
    Handling handling_ = as_bytes;
};

inline constexpr AnyValue::Ops AnyValue::box_ops{{}, copy_box, assign_box, nullptr, destroy_box};

inline const AnyValue::Ops& AnyValue::ops() const noexcept {
    STANCE_ASSERT(handling_ != as_bytes);
    if (handling_ == as_boxed_bytes) return box_ops;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return handling_ == as_string ? ops_for<std::string> : *reinterpret_cast<const Ops*>(handling_);
}

}  // namespace stance::detail
