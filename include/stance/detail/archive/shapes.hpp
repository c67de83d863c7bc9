// The kinds of type that an Archive takes. Standard types are known by their shape, which spares every user their
// headers.
#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

namespace stance {
class Archive;
}

namespace stance::detail {

template <class T>
concept HasHook = requires(T& value, Archive& archive) {
    value.serialize(archive);
};

template <class T>
concept HasFreeHook = requires(T& value, Archive& archive) {
    serialize(archive, value);
};

template <class T>
concept DurationLike = requires(T value) {
    typename T::period;
    T{value.count()};
};

template <class T>
concept OptionalLike = requires(T value) {
    value.has_value();
    *value = value.emplace();
    value.reset();
};

template <class T>
concept PairLike = requires {
    typename T::first_type;
    typename T::second_type;
};

template <class T>
concept FixedArray = std::is_bounded_array_v<T> || requires(T value) {
    value.fill(value[0]);
};

template <class T>
concept Collection = requires(T value, typename T::value_type element) {
    value.clear();
    value.insert(value.end(), std::move(element));
};

/// A hash table whose order is an accident. One that keeps its order of insertion can also be walked backwards.
template <class T>
concept Unordered = requires {
    typename T::hasher;
}
&&!requires(T value) { value.rbegin(); };

/// A collection's element, without the `const` of a map's key.
template <class T>
struct Loadable {
    using Type = T;
};
template <class First, class Second>
struct Loadable<std::pair<const First, Second>> {
    using Type = std::pair<First, Second>;
};

/// False for numbers, text and containers of them, which spares those the code that lends charts.
template <class T>
constexpr bool may_need_chart() noexcept {
    if constexpr (Collection<T> && !HasHook<T> && !HasFreeHook<T>) {
        return may_need_chart<typename T::value_type>();
    } else {
        return std::is_class_v<T>;
    }
}

template <class T, class... Candidates>
concept OneOf = (std::same_as<T, Candidates> || ...);

}  // namespace stance::detail
