#pragma once

#include <compare>
#include <cstdint>

#include <stance/detail/config.hpp>
#include <stance/detail/index_hash.hpp>

namespace stance {
namespace detail {

struct ChartData;

/// Names one state or transition of one chart. A default one is null. To any other chart it names nothing.
template <class Subject>
class Id {
public:
    constexpr Id() noexcept = default;

    constexpr explicit operator bool() const noexcept { return chart_ != 0; }

    /// Its place in the order of declaration, which is the same on every run: an index for your own tables.
    [[nodiscard]] STANCE_INLINE constexpr std::uint32_t index() const noexcept { return index_; }

    friend constexpr auto operator<=>(Id, Id) noexcept = default;  // NOLINT(modernize-use-nullptr)

private:
    friend struct ChartData;

    constexpr Id(std::uint32_t index, std::uint32_t given_chart) noexcept : index_{index}, chart_{given_chart} {}

    std::uint32_t index_ = 0;
    std::uint32_t chart_ = 0;
};

struct StateSubject;
struct TransitionSubject;

}  // namespace detail

using StateId = detail::Id<detail::StateSubject>;
using TransitionId = detail::Id<detail::TransitionSubject>;

}  // namespace stance

template <class Subject>
struct std::hash<stance::detail::Id<Subject>> : stance::detail::IndexHash<stance::detail::Id<Subject>> {};
