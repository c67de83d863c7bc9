#pragma once
#pragma push_macro("new")
#undef new

#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include <stance/detail/base/access.hpp>
#include <stance/detail/base/config.hpp>
#include <stance/detail/base/index_hash.hpp>

namespace stance {

class Archive;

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

private:
    friend struct detail::Access;

    std::uint32_t inside_ = 0;  // the visit for which `trigger` takes it, or 0 for any; comparisons leave it out
};

/// Names one of a chart's named timers. A default one is null. To any other chart it names nothing.
class TimerId : public detail::bases::Id<TimerId> {
public:
    constexpr TimerId() noexcept = default;
};

/// Names one agent of a crowd for as long as it is there, and no other agent of that crowd afterwards. It is the same
/// on every run, and lasts through a copy and a save. A default one is null.
class AgentId {
public:
    constexpr AgentId() noexcept = default;

    constexpr explicit operator bool() const noexcept { return inside_ != 0; }
    friend constexpr auto operator<=>(AgentId, AgentId) noexcept = default;  // NOLINT(modernize-use-nullptr)

    template <std::same_as<Archive> AnArchive>
    void serialize(AnArchive& archive) {
        archive(inside_);
    }

private:
    friend struct detail::Access;

    constexpr explicit AgentId(std::uint64_t number) noexcept : inside_{number} {}

    std::uint64_t inside_ = 0;
};

}  // namespace stance

template <>
struct std::hash<stance::StateId> : stance::detail::IndexHash<stance::StateId> {};

template <>
struct std::hash<stance::TransitionId> : stance::detail::IndexHash<stance::TransitionId> {};

template <>
struct std::hash<stance::TimerId> : stance::detail::IndexHash<stance::TimerId> {};

template <>
struct std::hash<stance::AgentId> {
    [[nodiscard]] std::size_t operator()(stance::AgentId id) const noexcept {
        return static_cast<std::size_t>(stance::detail::Access::inside(id));
    }
};

#pragma pop_macro("new")
