#pragma once

#include <cstddef>
#include <memory>

#include <stance/detail/base/config.hpp>

namespace stance::detail {

/// A parameter that takes a `C&` or a temporary `C`, for the length of one call.
template <class C>
struct Context {
    STANCE_INLINE Context(C& given_context) noexcept
        : address{const_cast<void*>(static_cast<const void*>(std::addressof(given_context)))} {}
    STANCE_INLINE Context(C&& given_context) noexcept : Context{given_context} {}

    void* address;
};

/// The caller's array of contexts, with its type erased.
struct Contexts {
    std::byte* first = nullptr;
    std::size_t count = 0;
    std::size_t stride = 0;

    [[nodiscard]] std::byte* at(std::size_t agent) const noexcept { return first + agent * stride; }
};

}  // namespace stance::detail
