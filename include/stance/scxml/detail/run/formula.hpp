// An expression whose names have been looked up. Every value is a double, with 0 and 1 for false and true: ECMAScript
// converts a boolean in just that way wherever it meets a number.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <stance/detail/base/owners.hpp>
#include <stance/scxml/detail/expression.hpp>
#include <stance/scxml/detail/run/memory.hpp>

namespace stance::detail::scxml {

/// The values that a formula may have, as bits. It is known when the file is read.
using Sort = unsigned;
namespace sort {
inline constexpr Sort unknown = 0;  ///< after a problem. It fits anywhere, so that no others follow
inline constexpr Sort yes = 1;
inline constexpr Sort no = 2;
inline constexpr Sort true_number = 4;
inline constexpr Sort false_number = 8;  ///< 0 or NaN
inline constexpr Sort text = 16;
inline constexpr Sort boolean = yes | no;
inline constexpr Sort number = true_number | false_number;
inline constexpr Sort truthy = yes | true_number;
inline constexpr Sort falsy = no | false_number;
}  // namespace sort

constexpr bool fits(Sort given, Sort wanted) noexcept { return (given & ~wanted) == 0; }

/// False for the likes of `armed && 3`, which may be either.
constexpr bool is_number_or_boolean(Sort given) noexcept {
    return fits(given, sort::number) || fits(given, sort::boolean);
}

constexpr double as_number(bool truth) noexcept { return truth ? 1 : 0; }
constexpr bool is_truthy(double number) noexcept { return !is_nan(number) && number != 0; }

/// `===` and `!==` are left here only between a number and a boolean. Any other has become `==` or `!=`.
STANCE_INLINE double operate(Operator joint, double left, double right) noexcept {
    switch (joint) {
    case Operator::either: return is_truthy(left) ? left : right;
    case Operator::both: return is_truthy(left) ? right : left;
    case Operator::same: return 0;
    case Operator::not_same: return 1;
    case Operator::equal: return as_number(left == right);
    case Operator::not_equal: return as_number(left != right);
    case Operator::at_most: return as_number(left <= right);
    case Operator::at_least: return as_number(left >= right);
    case Operator::less: return as_number(left < right);
    case Operator::greater: return as_number(left > right);
    case Operator::plus: return left + right;
    case Operator::minus: return left - right;
    case Operator::times: return left * right;
    case Operator::over: return left / right;
    case Operator::remainder: break;
    }
    return std::fmod(left, right);
}

inline double apply_prefixes(std::string_view prefixes, double number) noexcept {
    for (; !prefixes.empty(); prefixes.remove_suffix(1)) {
        if (prefixes.back() == '!') number = as_number(!is_truthy(number));
        if (prefixes.back() == '-') number = -number;
    }
    return number;
}

template <class C>
struct Formula {
    enum class Kind : std::uint8_t { constant, variable, reading, in_state, prefixed, chain };
    /// Calls one of the vocabulary's guards or values.
    using Read = Function<double(const C&, const Control&, const Formula* arguments)>;

    Kind kind = Kind::constant;
    Sort sort = sort::unknown;
    double number = 0;
    String text{};               ///< the quoted text, the name or the prefixes
    Vector<Formula> operands{};  ///< or a reading's arguments
    Operator joined_by = Operator::either;
    Read read{};
    StateId state{};
    std::size_t cell = 0;
    const Vector<Formula>* first_values = nullptr;  ///< for each variable, by its cell

    [[nodiscard]] bool holds(const C& context, const Control& control) const {
        return is_truthy(value(context, control));
    }

    [[nodiscard]] STANCE_INLINE double value(const C& context, const Control& control) const {
        if (kind == Kind::constant) return number;
        return kind == Kind::reading ? read(context, control, operands.data()) : work_out(context, control);
    }

    /// Gives each variable that is empty its first value, which can only name those before it.
    STANCE_NOINLINE static void fill_variables(const Vector<Formula>& values, const C& context,
                                               const Control& control) {
        Memory& memory = Memory::of(control);
        for (std::size_t at = 0; at < values.size(); ++at) {
            if (!memory.has(at)) memory.set(at, values[at].value(context, control));
        }
    }

private:
    [[nodiscard]] double work_out(const C& context, const Control& control) const {
        if (kind == Kind::variable) {
            const Memory& memory = Memory::of(control);
            // A reload may have added it, and a load has no context with which to work out its first value.
            if (!memory.has(cell)) [[unlikely]]
                fill_variables(*first_values, context, control);
            return memory.get(cell);
        }
        if (kind == Kind::in_state) return as_number(control.is_in(state));
        double result = operands.front().value(context, control);
        if (kind == Kind::prefixed) return apply_prefixes(text, result);
        for (auto next = operands.begin() + 1; next != operands.end(); ++next) {
            const Operator joint = next->joined_by;
            if (joint <= Operator::both && is_truthy(result) == (joint == Operator::either)) break;
            result = operate(joint, result, next->value(context, control));
        }
        return result;
    }
};

}  // namespace stance::detail::scxml
