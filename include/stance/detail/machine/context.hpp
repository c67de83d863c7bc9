#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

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

/// A container that is neither one array of `C` nor a `C` itself.
template <class Agents, class C>
concept Scattered = !std::is_convertible_v<Agents, std::span<C>> && !std::is_convertible_v<Agents, Context<C>> &&
                    requires(Agents & agents) {
    agents.begin();
};

/// A parameter that takes whatever a `std::span<C>` does, and says why it cannot take any other container.
template <class C>
struct ContextSpan {
    ContextSpan() = default;

    template <class Agents>
    requires std::is_convertible_v<Agents, std::span<C>>
        // NOLINTNEXTLINE(bugprone-forwarding-reference-overload): the constraint rules out a copy
        STANCE_INLINE ContextSpan(Agents&& agents) : span(static_cast<Agents&&>(agents)) {}

    template <class Iterator>
    requires std::is_constructible_v<std::span<C>, Iterator, std::size_t> STANCE_INLINE ContextSpan(Iterator first,
                                                                                                    std::size_t count)
        : span(first, count) {}

    template <class Iterator, class End>
    requires(std::is_constructible_v<std::span<C>, Iterator, End> &&
             !std::is_convertible_v<End, std::size_t>) STANCE_INLINE ContextSpan(Iterator first, End last)
        : span(first, last) {}

    template <Scattered<C> Agents>
    ContextSpan(Agents&& /*agents*/) {  // NOLINT(bugprone-forwarding-reference-overload)
        static_assert(sizeof(Agents) == 0,
                      "stance: a crowd's contexts must lie side by side in one array that it can change, such as a "
                      "std::vector<C> or a std::span<C>. If yours are scattered, make C a small handle that points to "
                      "the real object, and keep a vector of those.");
    }

    std::span<C> span;
};

/// The caller's array of contexts, with its type erased.
struct Contexts {
    std::byte* first = nullptr;
    std::size_t count = 0;
    std::size_t stride = 0;

    [[nodiscard]] std::byte* at(std::size_t agent) const noexcept { return first + agent * stride; }
};

}  // namespace stance::detail
