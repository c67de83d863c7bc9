#pragma once

#include <compare>
#include <cstdint>

#include <stance/detail/base/config.hpp>
#include <stance/detail/base/index_hash.hpp>

namespace stance {
namespace detail {

struct ChartData;

// The bases of public classes have a namespace with no functions, which argument-dependent look-up would find.
namespace bases {

template <class Self>
class Id {
public:
    constexpr explicit operator bool() const noexcept { return number_ != 0; }

    /// Its place in the order of declaration, from 0, which is the same on every run: an index for your own tables.
    /// A null id's is past the end of any.
    [[nodiscard]] STANCE_INLINE constexpr std::uint32_t index() const noexcept { return number_ - 1; }

    friend constexpr auto operator<=>(Id, Id) noexcept = default;  // NOLINT(modernize-use-nullptr)

private:
    friend struct detail::ChartData;

    std::uint32_t number_ = 0;
    std::uint32_t mark_ = 0;
};

}  // namespace bases
}  // namespace detail

/// Names one state of one chart. A default one is null. To any other chart it names nothing.
class StateId : public detail::bases::Id<StateId> {
public:
    constexpr StateId() noexcept = default;
};

/// Names one transition of one chart. A default one is null. To any other chart it names nothing.
class TransitionId : public detail::bases::Id<TransitionId> {
public:
    constexpr TransitionId() noexcept = default;
};

}  // namespace stance

template <>
struct std::hash<stance::StateId> : stance::detail::IndexHash<stance::StateId> {};

template <>
struct std::hash<stance::TransitionId> : stance::detail::IndexHash<stance::TransitionId> {};
