// Type identity without RTTI.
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

/// Never written. It is not const because linkers fold equal constants into one address.
template <class T>
inline std::uint16_t type_tag = 0;

template <class T>
requires std::is_object_v<T> TypeId type_id()
noexcept {
    if constexpr (is_private_name(type_name<T>)) {
        return TypeId{reinterpret_cast<std::uintptr_t>(&type_tag<T>)};
    } else {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a pointer
        constexpr std::uint64_t hash = hash_combine(hash_type<T>(), sizeof(T));
        return TypeId{hash | 1U};
    }
}

}  // namespace stance::detail
