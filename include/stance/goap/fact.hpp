// The small values that a planning problem is written in.
#pragma once
#pragma push_macro("new")
#undef new

#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include <stance/detail/base/index_hash.hpp>
#include <stance/detail/base/owners.hpp>

namespace stance::detail::planning {

/// Tells one domain's ids from another's. Zero is no domain.
enum class DomainTag : std::uint32_t {};

/// A condition without its domain: twice the fact's index, plus one if the fact is to be true.
using Literal = std::uint32_t;

constexpr Literal opposite(Literal literal) noexcept { return literal ^ 1U; }

}  // namespace stance::detail::planning

namespace stance::goap {

class Domain;
class Fact;
class World;

/// Names one of a domain's actions. A default one is null.
class ActionId {
public:
    constexpr ActionId() noexcept = default;

    /// Its place in the order of declaration, from 0.
    [[nodiscard]] constexpr std::size_t index() const noexcept { return index_; }
    constexpr explicit operator bool() const noexcept { return domain_ != detail::planning::DomainTag{}; }
    // Not hidden friends, so that they also serve what converts to an id.
    constexpr bool operator==(const ActionId&) const noexcept = default;
    constexpr auto operator<=>(const ActionId&) const noexcept = default;  // NOLINT(modernize-use-nullptr)

private:
    friend Domain;

    constexpr ActionId(std::uint32_t index, detail::planning::DomainTag domain) noexcept
        : index_{index}, domain_{domain} {}

    std::uint32_t index_ = 0;
    detail::planning::DomainTag domain_{};
};

/// A fact and the value it should have, written `fact` or `!fact`. A default one is null.
class Condition {
public:
    constexpr Condition() noexcept = default;
    constexpr Condition(Fact subject, bool wanted = true) noexcept;

    [[nodiscard]] constexpr Fact fact() const noexcept;
    [[nodiscard]] constexpr bool value() const noexcept { return (literal_ & 1U) != 0; }
    /// A number below twice the domain's `fact_count()`, distinct for each of its conditions.
    [[nodiscard]] constexpr std::uint32_t index() const noexcept { return literal_; }

    [[nodiscard]] constexpr Condition operator!() const noexcept {
        Condition other = *this;
        other.literal_ = detail::planning::opposite(literal_);
        return other;
    }
    friend constexpr auto operator<=>(Condition, Condition) noexcept = default;  // NOLINT(modernize-use-nullptr)

private:
    detail::planning::Literal literal_ = 0;
    detail::planning::DomainTag domain_{};
};

/// Something true or false of the world, made by `Domain::fact`. A default one is null, and an error to use.
/// Test for that with `fact == Fact{}`: a fact does not convert to `bool`, because `!fact` is a condition.
class Fact {
public:
    constexpr Fact() noexcept = default;

    /// Its place in the order of declaration, from 0.
    [[nodiscard]] constexpr std::size_t index() const noexcept { return index_; }
    [[nodiscard]] constexpr Condition operator!() const noexcept { return {*this, false}; }
    friend constexpr auto operator<=>(Fact, Fact) noexcept = default;  // NOLINT(modernize-use-nullptr)

private:
    friend Condition;
    friend Domain;
    friend World;

    constexpr Fact(std::uint32_t index, detail::planning::DomainTag domain) noexcept : index_{index}, domain_{domain} {}

    std::uint32_t index_ = 0;
    detail::planning::DomainTag domain_{};
};

constexpr Condition::Condition(Fact subject, bool wanted) noexcept
    : literal_{subject.index_ * 2 + (wanted ? 1U : 0U)}, domain_{subject.domain_} {}

constexpr Fact Condition::fact() const noexcept { return {literal_ / 2, domain_}; }

}  // namespace stance::goap

namespace stance::detail::planning {

/// A container, array or span of conditions or facts.
template <class T>
concept ConditionRange = requires(const T& range) {
    { *std::begin(range) } -> std::convertible_to<goap::Condition>;
    std::end(range);
};

}  // namespace stance::detail::planning

namespace stance::goap {

/// Conditions that must all hold. Facts that it leaves out may end either way.
class Goal {
public:
    Goal() = default;
    Goal(std::initializer_list<Condition> conditions) : conditions_{conditions} {}

    template <detail::planning::ConditionRange Range>
    Goal(const Range& given_conditions) {
        for (const Condition condition : given_conditions) add(condition);
    }

    Goal& add(Condition condition) {
        conditions_.push_back(condition);
        return *this;
    }
    /// Keeps its memory.
    void clear() noexcept { conditions_.clear(); }

    [[nodiscard]] auto begin() const noexcept { return conditions_.begin(); }
    [[nodiscard]] auto end() const noexcept { return conditions_.end(); }
    [[nodiscard]] std::size_t size() const noexcept { return conditions_.size(); }
    [[nodiscard]] bool empty() const noexcept { return conditions_.empty(); }

private:
    detail::Vector<Condition> conditions_;
};

}  // namespace stance::goap

template <>
struct std::hash<stance::goap::ActionId> : stance::detail::IndexHash<stance::goap::ActionId> {};

template <>
struct std::hash<stance::goap::Condition> : stance::detail::IndexHash<stance::goap::Condition> {};

template <>
struct std::hash<stance::goap::Fact> : stance::detail::IndexHash<stance::goap::Fact> {};

#pragma pop_macro("new")
