#pragma once

#include <cstddef>
#include <new>
#include <string_view>
#include <type_traits>
#include <utility>

#include <stance/detail/base/config.hpp>
#include <stance/detail/base/type_id.hpp>

namespace stance::detail {

/// One copyable value of any type, or nothing: `std::any` without RTTI, whose assignment reuses the value it has.
class AnyValue {
public:
    AnyValue() noexcept = default;

    template <class T, class... Arguments>
    explicit AnyValue(std::in_place_type_t<T>, Arguments&&... arguments) : type_{type_id<T>()}, ops_{&ops_for<T>} {
        construct<T>(storage_, std::forward<Arguments>(arguments)...);
    }

    AnyValue(const AnyValue& other) : type_{other.type_}, ops_{other.ops_} {
        if (is_plain()) {
            storage_ = other.storage_;
        } else {
            ops_->copy(storage_, other.storage_);
        }
    }

    AnyValue(AnyValue&& other) noexcept { take(other); }

    AnyValue& operator=(const AnyValue& other) {
        if (is_plain() && other.is_plain()) {
            storage_ = other.storage_;
            type_ = other.type_;
            ops_ = other.ops_;
        } else if (type_ == other.type_ && ops_->assign) {
            ops_->assign(storage_, other.storage_);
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
        if (!is_plain()) ops_->destroy(storage_);
    }

    [[nodiscard]] TypeId type() const noexcept { return type_; }

    /// The compiler's name for the type held. Not for an empty value.
    [[nodiscard]] std::string_view type_name() const noexcept { return ops_->name; }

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

    struct Ops {
        std::string_view name;
        bool plain = false;  // copied as bytes and never destroyed, so the functions are null
        void (*copy)(Storage& empty, const Storage& from) = nullptr;
        void (*assign)(Storage& to, const Storage& from) = nullptr;  // null if the type has no assignment
        void (*relocate)(Storage& empty, Storage& from) = nullptr;   // null if copying the bytes will do
        void (*destroy)(Storage&) = nullptr;
    };

    // A type's alignment is never more than its size.
    template <class T>
    static constexpr bool is_inline = sizeof(T) <= sizeof(Storage) && std::is_nothrow_move_constructible_v<T>;

    template <class T>
    STANCE_INLINE static T* address(const Storage& storage) noexcept {
        auto* const bytes = const_cast<std::byte*>(storage.bytes);
        if constexpr (is_inline<T>) {
            return std::launder(reinterpret_cast<T*>(bytes));
        } else {
            return *std::launder(reinterpret_cast<T**>(bytes));
        }
    }

    template <class T, class... Arguments>
    static void construct(Storage& storage, Arguments&&... arguments) {
        void* const place = storage.bytes;
        if constexpr (is_inline<T>) {
            ::new (place) T(std::forward<Arguments>(arguments)...);
        } else {
            ::new (place) T*(new T(std::forward<Arguments>(arguments)...));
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
            delete address<T>(storage);
        }
    }

    template <class T>
    static constexpr Ops make_ops() {
        Ops ops{detail::type_name<T>};
        if constexpr (is_inline<T> && std::is_trivially_copyable_v<T>) {
            ops.plain = true;
        } else {
            ops.copy = copy<T>;
            ops.destroy = destroy<T>;
            if constexpr (std::is_copy_assignable_v<T>) ops.assign = assign<T>;
            if constexpr (is_inline<T>) ops.relocate = relocate<T>;
        }
        return ops;
    }

    template <class T>
    static constexpr Ops ops_for = make_ops<T>();

    [[nodiscard]] bool is_plain() const noexcept { return !ops_ || ops_->plain; }

    void take(AnyValue& other) noexcept {
        type_ = other.type_;
        ops_ = other.ops_;
        other.type_ = {};
        other.ops_ = nullptr;
        if (ops_ && ops_->relocate) {
            ops_->relocate(storage_, other.storage_);
        } else {
            storage_ = other.storage_;
        }
    }

    Storage storage_{};
    TypeId type_{};
    const Ops* ops_ = nullptr;
};

}  // namespace stance::detail
