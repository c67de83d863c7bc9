#pragma once
#pragma push_macro("new")
#undef new

#include <concepts>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <stance/detail/board/hashed_name.hpp>

namespace stance {

class Blackboard;

namespace detail {

template <class T>
concept CString = std::same_as < std::decay_t<T>,
const char* > || std::same_as<std::decay_t<T>, char*>;

/// The type that a blackboard keeps when it is given a `T`.
template <class T>
using Stored = std::conditional_t<CString<T>, std::string, std::decay_t<T>>;

/// `From` is null, or a pointer that needs no cast to be the pointer `To`.
template <class From, class To>
concept PointerFor = std::is_pointer_v<To> && std::is_scalar_v<From> && std::is_convertible_v<From, To>;

/// Whether a `Value` may be written through a `Key<T>`.
template <class Value, class T>
concept StoredAs = std::same_as<Stored<Value>, T> || PointerFor<Stored<Value>, T>;

/// What `board[key]` gives: it can be assigned to, at once, and nothing else. `Braced` is the type of `= {...}`.
template <class Board, class KeyType, class Braced = void>
class [[nodiscard]] KeySlot {
public:
    KeySlot(Board& given_board, const KeyType& given_key) noexcept : board_{given_board}, key_{given_key} {}
    KeySlot(const KeySlot&) = delete;
    KeySlot& operator=(const KeySlot&) = delete;

    template <class Value = Braced>
    requires requires(Board& board, KeyType key) { board.set(key, std::declval<Value>()); }
    STANCE_INLINE void operator=(Value&& value) && { board_.set(key_, std::forward<Value>(value)); }

private:
    Board& board_;
    KeyType key_;
};

}  // namespace detail

/// What a blackboard can hold: a copyable, unqualified type. A C string is held as a `std::string`.
template <class T>
concept BlackboardValue = std::same_as<T, detail::Stored<T>> && std::is_copy_constructible_v<T>;

/// A blackboard key that knows its value's type, and is hashed at compile time: `constexpr Key<int> ammo{"ammo"}`.
/// It reaches the same entry as its name does. It only views the name, which must outlive it.
template <class T>
class Key {
public:
    using value_type = T;

    constexpr explicit Key(std::string_view name) noexcept : name_{name} {}

    /// The name would be gone before the key was used.
    template <class Allocator>
    explicit Key(const std::basic_string<char, std::char_traits<char>, Allocator>&&) = delete;

    [[nodiscard]] constexpr std::string_view name() const noexcept { return name_.text; }

private:
    friend Blackboard;

    detail::HashedName name_;
};

}  // namespace stance

#pragma pop_macro("new")
