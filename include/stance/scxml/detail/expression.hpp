// An expression as the file wrote it. Its names are looked up later, in resolver.hpp.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace stance::detail::scxml {

/// From the loosest to the tightest.
enum class Operator : std::uint8_t {
    either,
    both,
    same,
    not_same,
    equal,
    not_equal,
    at_most,
    at_least,
    less,
    greater,
    plus,
    minus,
    times,
    over,
    remainder
};

/// Only brackets make the tree deeper. A run of operators of one precedence is one `chain`, and a run of `!`, `-` and
/// `+` in front of an operand is one `prefixed`.
struct Expression {
    enum class Kind : std::uint8_t { number, boolean, text, name, call, in_state, prefixed, chain };

    Kind kind = Kind::number;
    double number = 0;
    std::string text{};                     ///< the quoted text, the name, the state's id or the prefixes
    std::vector<Expression> operands{};     ///< or a call's arguments
    Operator joined_by = Operator::either;  ///< in a chain, to the operands before it
};

}  // namespace stance::detail::scxml
