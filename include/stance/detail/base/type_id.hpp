// Type identity that needs no RTTI.
//
// A type that other files can name is known by a hash of the compiler's name for it, which is the same on both
// sides of a shared-library boundary. A type private to one file may share its name with another, so it is known
// by the address of a tag instead. Neither is stable between compilers: never save one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <type_traits>
#include <typeinfo>

#include <stance/detail/base/hash.hpp>
#include <stance/detail/base/type_name.hpp>

namespace stance::detail {

/// Odd for a hashed name and even for a tag's address, so the two kinds never meet. Zero is no type.
enum class TypeId : std::uint64_t {};

/// Whether the name shows an anonymous namespace, a lambda, an unnamed type or a function's scope, as GCC, Clang or
/// MSVC spells them.
constexpr bool is_private_name(std::string_view name) noexcept {
    for (std::size_t at = 0; at < name.size(); ++at) {
        const char letter = name[at];
        if (letter == '{' || letter == '`') return true;
        if (letter != '(' && letter != '<' && letter != ')') continue;
        std::string_view rest = name.substr(at + 1);
        if (letter == ')') {
            for (const std::string_view qualifier : {" const", " volatile", " &", "&"}) {
                if (rest.starts_with(qualifier)) rest.remove_prefix(qualifier.size());
            }
            if (rest.starts_with("::")) return true;
        } else if (at == 0 || name[at - 1] == ':' || name[at - 1] == ' ' || name[at - 1] == '<') {
            // Not after a template's name, where `lambda_tag` could be a type of the user's.
            if (rest.starts_with("lambda") || rest.starts_with("unnamed") || rest.starts_with("anonymous "))
                return true;
        }
    }
    return false;
}

/// Whether an Itanium mangled name has a function's scope anywhere in it. That is a `Z` which is not part of an
/// identifier, of a substitution such as `SZ_`, or of the `_Z` that starts a template argument's own name.
/// `spelled`, the same type's plain name, tells the length in `5Enemy` from the value in `Li5E`.
constexpr bool has_function_scope(std::string_view mangled, std::string_view spelled) noexcept {
    const auto is_digit_at = [mangled](std::size_t place) {
        return place < mangled.size() && mangled[place] >= '0' && mangled[place] <= '9';
    };
    for (std::size_t at = 0; at < mangled.size();) {
        const std::string_view rest = mangled.substr(at);
        if (rest.starts_with('Z')) return true;
        if (rest.starts_with("L_Z")) {
            at += 3;
        } else if (rest.starts_with('S')) {
            const std::size_t end = rest.find_first_not_of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", 1);
            at += end < rest.size() ? end + 1 : 1;
        } else if (is_digit_at(at)) {
            std::size_t length = 0;
            for (; is_digit_at(at); ++at) {
                length = 10 * length + static_cast<std::size_t>(mangled[at] - '0');
            }
            const std::string_view word = mangled.substr(at, length);
            const bool may_end_a_number = word.starts_with('E') || (word.starts_with('_') && !word.starts_with("__"));
            if (!may_end_a_number || (word.size() > 1 && spelled.find(word) != std::string_view::npos))
                at += word.size();
        } else {
            ++at;
        }
    }
    return false;
}

/// Whether RTTI shows that `T` is local to a function, or is made from such a type, which Clang's name for it does
/// not. Unless the mangled name has a `Z`, the optimiser leaves nothing of this.
template <class T>
bool is_local_by_rtti([[maybe_unused]] std::string_view spelled) noexcept {
#if STANCE_READS_MANGLED_NAMES
    // `T` itself may have no type information, if it comes from a library that was built without.
    if (__builtin_strchr(typeid(Of<T>).name(), 'Z') == nullptr) return false;
    static const bool local = has_function_scope(typeid(Of<T>).name(), spelled);
    return local;
#else
    return false;
#endif
}

/// Whether RTTI shows that an argument is only the base of a larger object, which a copy would slice.
template <class Argument>
bool is_part_of_another([[maybe_unused]] const std::remove_reference_t<Argument>& object) noexcept {
#if defined(__cpp_rtti) || defined(_CPPRTTI)
    if constexpr (std::is_lvalue_reference_v<Argument>) return typeid(object) != typeid(Argument);
#endif
    return false;
}

/// Never written. It is not const because linkers fold equal constants into one address.
template <class T>
STANCE_HIDDEN inline std::uint16_t type_tag = 0;

/// The address is mixed with the type's name and size, since a library that is loaded later may have another tag there.
template <class T>
STANCE_INLINE TypeId private_type_id() noexcept {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer
    constexpr std::uint64_t hash = hash_combine(hash_text(type_name<T>), sizeof(T));
    return TypeId{reinterpret_cast<std::uintptr_t>(&type_tag<T>) + 2 * hash};
}

template <class T>
requires std::is_object_v<T> TypeId type_id()
noexcept {
    if constexpr (is_private_name(type_name<T>)) {
        return private_type_id<T>();
    } else {
        if (is_local_by_rtti<T>(type_name<T>)) return private_type_id<T>();
        // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer
        constexpr std::uint64_t hash = hash_combine(hash_type<T>(), sizeof(T));
        return TypeId{hash | 1U};
    }
}

}  // namespace stance::detail
