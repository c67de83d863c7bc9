#pragma once

#include <memory>

#include <stance/detail/config.hpp>

namespace stance::detail {

/// A parameter that takes a `C&` or a temporary `C`, for the length of one call.
template <class C>
struct Context {
    STANCE_INLINE Context(C& context) noexcept
        : address{const_cast<void*>(static_cast<const void*>(std::addressof(context)))} {}
    STANCE_INLINE Context(C&& context) noexcept : Context{context} {}

    void* address;
};

}  // namespace stance::detail
