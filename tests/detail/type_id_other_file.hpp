#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <type_traits>
#include <vector>

#include <stance/detail/base/type_id.hpp>

namespace other_file {

struct Shared {};

/// Its mangled name has a `Z`, as a local type's does.
struct Zombie {};

template <class T, class Policy = int>
struct Pool {
    struct Handle {};
    template <class U>
    struct View {};
};
template <class T, int Rows, int Columns = 1>
struct Grid {};
template <class T, std::size_t Size, class Policy = int>
struct Small {};
template <int Size, class T>
struct Ring {};

/// Computed while compiling, so that the linker cannot make the two files agree by merging their functions.
template <class... Types>
static std::vector<stance::detail::TypeId> ids() {
    return {
        stance::detail::TypeId{std::integral_constant<std::uint64_t, stance::detail::hash_type<Types>()>::value}...};
}

/// Many ways of building a type from `T`. Each file has its own copy.
template <class T>
static std::vector<stance::detail::TypeId> nestings() {
    return ids<T, T*, const T*, T* const*, volatile T*, T[2], T(*)[3], T Shared::*, int T::*, T (*)(), void (*)(T&),
               void (*)(T &&), void (*)(T&) noexcept, std::function<void(const T&)>, std::array<T, 2>, std::array<T, 3>,
               std::array<std::array<T*, 2>, 2>, std::span<const T>, std::map<int, T*>, Grid<T, 2>, Grid<T, 2, 2>,
               Small<T, 4>, Ring<4, T>>();
}

/// Names that cannot be taken apart.
template <class T>
static std::vector<stance::detail::TypeId> members() {
    return ids<typename Pool<T>::Handle, typename Pool<T>::template View<T>>();
}

/// Of types that two functions declare under the same names.
std::vector<stance::detail::TypeId> local_types_without_rtti();
stance::detail::TypeId zombie_without_rtti();

stance::detail::TypeId private_type();
stance::detail::TypeId vector_of_private_type();

/// These are of types that the other file spells with their default arguments, or has deduced.
std::vector<stance::detail::TypeId> nestings_of_vector();
std::vector<stance::detail::TypeId> nestings_of_pool();
std::vector<stance::detail::TypeId> members_of_vector();

}  // namespace other_file
