// The compiler's name for a type, and a hash of it that is the same in every file of a program.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <type_traits>

#include <stance/detail/base/config.hpp>
#include <stance/detail/base/hash.hpp>

#if defined(_MSC_VER) && !defined(__clang__)
#define STANCE_SIGNATURE __FUNCSIG__
#else
#define STANCE_SIGNATURE __PRETTY_FUNCTION__
#endif

#if defined(__clang__) && defined(__cpp_rtti) && !defined(_MSC_VER)
#define STANCE_READS_MANGLED_NAMES 1
#else
#define STANCE_READS_MANGLED_NAMES 0
#endif

namespace stance::detail {

template <class T>
constexpr const char* type_signature() noexcept {
    return STANCE_SIGNATURE;
}

template <auto... values>
constexpr const char* constants_signature() noexcept {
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
STANCE_HIDDEN inline constexpr std::string_view type_name = name_in_signature(type_signature<T>());

// GCC prints or omits a template's default arguments, at any depth, according to how a file first spelled the type. So
// a type is taken apart as far as the language allows, and only its parts' names are hashed.

/// The position of the bracket that matches the one at `at`, searching forward or back.
constexpr std::size_t matching_bracket(std::string_view name, std::size_t at, bool forward) noexcept {
    for (int depth = 0; at < name.size(); forward ? ++at : --at) {
        depth += name[at] == '<' ? 1 : name[at] == '>' ? -1 : 0;
        if (depth == 0) break;
    }
    return at;
}

/// The length of the argument that `text` starts with, if that is the default of a standard template, and otherwise 0.
constexpr std::size_t default_argument_length(std::string_view text) noexcept {
    for (const std::string_view start : {", std::allocator<", ", std::char_traits<", ", std::default_delete<",
                                         ", std::equal_to<", ", std::hash<", ", std::less<"}) {
        if (!text.starts_with(start)) continue;
        const std::string_view inside = text.substr(start.size());
        const bool transparent = inside.starts_with(">") || inside.starts_with("void>");  // as std::less<> is
        return transparent ? 0 : matching_bracket(text, start.size() - 1, true) + 1;
    }
    return 0;
}

/// Hashes a name that cannot be taken apart, such as `Pool<std::string>::Handle`, without its spaces and its standard
/// default arguments.
constexpr std::uint64_t hash_name(std::string_view name) noexcept {
    std::uint64_t hash = 1;
    for (std::size_t at = 0; at < name.size();) {
        const std::size_t skipped = name[at] == ',' ? default_argument_length(name.substr(at)) : 0;
        if (skipped == 0 && name[at] != ' ') hash = hash_combine(hash, static_cast<unsigned char>(name[at]));
        at += skipped == 0 ? 1 : skipped;
    }
    return hash;
}

template <class T>
constexpr std::uint64_t hash_type() noexcept;

/// One level of a type: `kind` tells how it is made of its `Parts` and its `constants`.
template <class... Parts>
constexpr std::uint64_t hash_parts(std::string_view kind, std::string_view constants = {}) noexcept {
    std::uint64_t hash = hash_combine(hash_name(kind), hash_name(constants));
    ((hash = hash_combine(hash, hash_type<Parts>())), ...);
    return hash;
}

/// The name of a specialisation without its own arguments.
template <class T>
constexpr std::string_view template_name() noexcept {
    return type_name<T>.substr(0, matching_bracket(type_name<T>, type_name<T>.size() - 1, false));
}

/// Naming this member instantiates none of the user's code.
template <class T>
concept HasPlainAssignment = requires {
    sizeof(T);  // NOLINT(bugprone-sizeof-expression): it asks whether the type is complete
}
&&std::is_class_v<T>&& std::is_aggregate_v<T>&& std::is_trivially_copyable_v<T>&&
    std::is_trivially_copy_assignable_v<T>&& requires {
    static_cast<T& (T::*)(const T&)>(&T::operator=);
};

/// A constant whose name includes the whole scope of `T`, if there is one.
template <class T>
constexpr auto constant_within() noexcept {
    if constexpr (std::is_enum_v<T>) {
        return T{};
    } else if constexpr (HasPlainAssignment<T>) {
        return static_cast<T& (T::*)(const T&)>(&T::operator=);
    } else {
        return 0;
    }
}

/// The name of a type that cannot be taken apart. Clang leaves a local type's function out of its name, but not out of
/// its members' names. That is the only way left to tell two such types apart, where there is no RTTI.
template <class T>
constexpr std::string_view scoped_name() noexcept {
#if defined(__clang__) && !STANCE_READS_MANGLED_NAMES
    // A specialisation is left alone, since asking about it would instantiate it.
    if constexpr (!type_name<T>.ends_with('>')) {
        constexpr std::string_view constant = constants_signature<constant_within<T>()>();
        if (constant.find(")::") != std::string_view::npos) return constant;
    }
#endif
    return type_name<T>;
}

template <class T>
struct Of {};

template <class T>
constexpr std::uint64_t hash_shape(Of<T*>) noexcept {
    return hash_parts<T>("*");
}
template <class T, class Class>
constexpr std::uint64_t hash_shape(Of<T Class::*>) noexcept {
    return hash_parts<T, Class>("::*");
}
template <class T, std::size_t size>
constexpr std::uint64_t hash_shape(Of<T[size]>) noexcept {
    return hash_combine(hash_parts<T>("[]"), size);
}
template <class Result, class... Parameters>
constexpr std::uint64_t hash_shape(Of<Result(Parameters...)>) noexcept {
    return hash_parts<Result, Parameters...>("()");
}
template <class Result, class... Parameters>
constexpr std::uint64_t hash_shape(Of<Result(Parameters...) noexcept>) noexcept {
    return hash_parts<Result, Parameters...>("() noexcept");
}
template <template <class...> class Template, class... Types>
constexpr std::uint64_t hash_shape(Of<Template<Types...>>) noexcept {
    return hash_parts<Types...>(template_name<Template<Types...>>());
}
// Like std::array, std::span and small vectors.
template <template <class, auto, class...> class Template, class T, auto value, class... Types>
constexpr std::uint64_t hash_shape(Of<Template<T, value, Types...>>) noexcept {
    return hash_parts<T, Types...>(template_name<Template<T, value, Types...>>(), constants_signature<value>());
}
// Like grids and matrices.
template <template <class, auto, auto, auto...> class Template, class T, auto first, auto second, auto... rest>
constexpr std::uint64_t hash_shape(Of<Template<T, first, second, rest...>>) noexcept {
    return hash_parts<T>(template_name<Template<T, first, second, rest...>>(),
                         constants_signature<first, second, rest...>());
}
template <template <auto, class, class...> class Template, auto value, class T, class... Types>
constexpr std::uint64_t hash_shape(Of<Template<value, T, Types...>>) noexcept {
    return hash_parts<T, Types...>(template_name<Template<value, T, Types...>>(), constants_signature<value>());
}

template <class T>
constexpr std::uint64_t hash_type() noexcept {
    if constexpr (std::is_reference_v<T>) {
        return hash_parts<std::remove_reference_t<T>>(std::is_lvalue_reference_v<T> ? "&" : "&&");
    } else if constexpr (std::is_const_v<T>) {
        return hash_parts<std::remove_const_t<T>>("const");
    } else if constexpr (std::is_volatile_v<T>) {
        return hash_parts<std::remove_volatile_t<T>>("volatile");
    } else if constexpr (requires { detail::hash_shape(Of<T>{}); }) {
        return detail::hash_shape(Of<T>{});
    } else {
        return hash_name(scoped_name<T>());
    }
}

}  // namespace stance::detail
