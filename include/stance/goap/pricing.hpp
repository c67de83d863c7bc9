#pragma once
#pragma push_macro("new")
#undef new

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#include <stance/detail/base/bit_cast.hpp>
#include <stance/goap/fact.hpp>

namespace stance::detail::planning {

/// Looks at the bits, because `-ffast-math` removes comparisons that test for NaN.
constexpr bool is_nan(double value) noexcept { return bits_as<std::uint64_t>(value) << 1U > infinity_bits << 1U; }

constexpr bool is_cost(double value) noexcept { return !is_nan(value) && value >= 0; }

}  // namespace stance::detail::planning

namespace stance::goap {

/// The cost of an action that is not to be used. Infinity means the same.
STANCE_HIDDEN inline constexpr double ruled_out = (std::numeric_limits<double>::max)();

/// One agent's own costs: a function `double(ActionId action, double usual_cost)`, which may return `ruled_out`.
/// It is held by value and never allocates. A default one leaves every cost as it is.
class Pricing {
public:
    Pricing() = default;

    template <std::invocable<ActionId, double> Function>
    Pricing(Function function) noexcept : call_{&call<Function>} {
        static_assert(std::is_trivially_copyable_v<Function> && sizeof(Function) <= sizeof(Bytes),
                      "stance: this cost function captures too much by value. Capture by reference, with [&].");
        if constexpr (!std::is_empty_v<Function>) std::memcpy(held_.bytes, &function, sizeof(Function));
    }

    [[nodiscard]] double operator()(ActionId action, double usual_cost) const {
        return call_ == nullptr ? usual_cost : call_(held_, action, usual_cost);
    }

private:
    template <std::size_t Size>
    struct Block {
        std::byte bytes[Size];
    };
    using Bytes = Block<8 * sizeof(double)>;

    template <class Function>
    static double call(const Bytes& held, ActionId action, double usual_cost) {
        Block<sizeof(Function)> block;
        std::memcpy(block.bytes, held.bytes, sizeof(Function));
        const auto function = detail::bits_as<Function>(block);
        return static_cast<double>(function(action, usual_cost));
    }

    double (*call_)(const Bytes&, ActionId, double) = nullptr;
    Bytes held_{};
};

}  // namespace stance::goap

#pragma pop_macro("new")
