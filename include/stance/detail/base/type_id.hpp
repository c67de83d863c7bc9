// Type identity without RTTI.
//
// A type that other files can name is known by a hash of the compiler's name for it, which is the same on both
// sides of a shared-library boundary. A type private to one file may share its name with another, so it is known
// by the address of a tag instead. Neither is stable between compilers: never save one.
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include <stance/detail/base/hash.hpp>

#if defined(_MSC_VER) && !defined(__clang__)
#define STANCE_SIGNATURE __FUNCSIG__
#else
#define STANCE_SIGNATURE __PRETTY_FUNCTION__
#endif

namespace stance::detail {

/// Odd for a hashed name and even for a tag's address, so the two kinds never meet. Zero is no type.
enum class TypeId : std::uint64_t {};

template <class T>
constexpr const char* type_signature() noexcept {
    return STANCE_SIGNATURE;
}

template <template <class...> class Template>
constexpr const char* template_signature() noexcept {
    return STANCE_SIGNATURE;
}

/// Cuts the type's name out of a `type_signature`.
constexpr std::string_view name_in_signature(std::string_view signature) noexcept {
    constexpr std::string_view sample = type_signature<double>();
    constexpr std::size_t before = sample.find("double");
    constexpr std::size_t around = sample.size() - std::string_view{"double"}.size();
    return signature.substr(before, signature.size() - around);
}

/// The compiler's name for `T`, for messages.
template <class T>
inline constexpr std::string_view type_name = name_in_signature(type_signature<T>());

/// Whether the name shows an anonymous namespace, a lambda, an unnamed type or a function's scope.
constexpr bool is_private_name(std::string_view name) noexcept {
    for (std::size_t at = 0; at < name.size(); ++at) {
        const char letter = name[at];
        if (letter == '{' || letter == '`') return true;
        if (letter != '(' && letter != '<' && letter != ')') continue;
        const std::string_view rest = name.substr(at + 1);
        if (letter == ')' ? rest.starts_with("::") || rest.starts_with(" const::")
                          : rest.starts_with("anonymous ") || rest.starts_with("unnamed ") ||
                                rest.starts_with("lambda ") || rest.starts_with("lambda(")) {
            return true;
        }
    }
    return false;
}

template <class T>
struct NameHash {
    static constexpr std::uint64_t value = hash_text(type_name<T>);
};

// GCC prints or omits default template arguments according to how a file first spelled the type, so a
// specialisation is hashed from its parts.
template <template <class...> class Template, class... Arguments>
struct NameHash<Template<Arguments...>> {
    static constexpr std::uint64_t value = [] {
        std::uint64_t hash = hash_text(template_signature<Template>());
        ((hash = hash_combine(hash, NameHash<Arguments>::value)), ...);
        return hash;
    }();
};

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
        constexpr std::uint64_t hash = hash_combine(NameHash<T>::value, sizeof(T));
        return TypeId{hash | 1U};
    }
}

}  // namespace stance::detail
