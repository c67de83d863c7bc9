// Parses the part of ECMAScript that a file may use:
//
//     chain    = prefixed { operator prefixed }
//     prefixed = { "!" | "-" | "+" } term
//     term     = "(" chain ")" | number | text | "true" | "false" | "In(" id ")" | name [ arguments ]
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <stance/scxml/detail/expression.hpp>
#include <stance/scxml/detail/problems.hpp>
#include <stance/scxml/detail/read/scanner.hpp>

namespace stance::detail::scxml {

class ExpressionParser {
public:
    explicit ExpressionParser(Scanner& scanner) noexcept : scanner_{scanner} {}

    /// All that the scanner has. @return nothing if that is no expression, and then `fault()` says why.
    std::optional<Expression> parse_all() {
        Expression expression = parse_chain(0, 0);
        if (!scanner_.done()) expect("an operator");
        return unless_faulty(std::move(expression));
    }

    /// Likewise one name and its arguments, from the front of the scanner.
    std::optional<Expression> parse_action() { return unless_faulty(parse_name("an action's name", 0)); }

    [[nodiscard]] const std::string& fault() const noexcept { return fault_; }

private:
    using Kind = Expression::Kind;

    struct Spelling {
        std::string_view token;
        Operator meaning;
        int precedence;
    };

    static constexpr int precedences = 6;
    /// Each comes before any that it starts with.
    STANCE_HIDDEN static constexpr Spelling spellings[] = {
        {"||", Operator::either, 0},    {"&&", Operator::both, 1},     {"===", Operator::same, 2},
        {"!==", Operator::not_same, 2}, {"==", Operator::equal, 2},    {"!=", Operator::not_equal, 2},
        {"<=", Operator::at_most, 3},   {">=", Operator::at_least, 3}, {"<", Operator::less, 3},
        {">", Operator::greater, 3},    {"+", Operator::plus, 4},      {"-", Operator::minus, 4},
        {"*", Operator::times, 5},      {"/", Operator::over, 5},      {"%", Operator::remainder, 5}};

    [[nodiscard]] std::optional<Expression> unless_faulty(Expression expression) const {
        if (!fault_.empty()) return std::nullopt;
        return expression;
    }

    /// In ECMAScript these change a variable, so they must not be read as two signs.
    [[nodiscard]] bool at_increment() const noexcept {
        return scanner_.rest().starts_with("++") || scanner_.rest().starts_with("--");
    }

    std::optional<Operator> take_operator(int precedence) {
        if (!fault_.empty() || at_increment()) return std::nullopt;
        for (const Spelling& spelling : spellings) {
            if (spelling.precedence == precedence && scanner_.take(spelling.token)) return spelling.meaning;
        }
        return std::nullopt;
    }

    Expression parse_chain(int precedence, std::size_t depth) {
        if (precedence == precedences) return parse_prefixed(depth);
        Expression first = parse_chain(precedence + 1, depth);
        std::optional<Operator> joint = take_operator(precedence);
        if (!joint) return first;
        Expression chain{Kind::chain};
        chain.operands.push_back(std::move(first));
        for (; joint; joint = take_operator(precedence)) {
            chain.operands.push_back(parse_chain(precedence + 1, depth));
            chain.operands.back().joined_by = *joint;
        }
        return chain;
    }

    Expression parse_prefixed(std::size_t depth) {
        Expression prefixed{Kind::prefixed};
        while (scanner_.rest().substr(0, 1).find_first_of("!-+") == 0 && !at_increment()) {
            prefixed.text += scanner_.take_bytes(1);
        }
        if (prefixed.text.empty()) return parse_term(depth);
        prefixed.operands.push_back(parse_term(depth));
        return prefixed;
    }

    Expression parse_term(std::size_t depth) {
        if (scanner_.take("(")) {
            Expression inside = parse_inside_brackets(depth);
            if (!scanner_.take(")")) expect("an operator or )");
            return inside;
        }
        if (const std::optional<double> number = scanner_.take_number()) return {Kind::number, *number};
        if (const std::optional<std::string_view> text = scanner_.take_string())
            return {Kind::text, 0, unescape(*text)};
        Scanner ahead = scanner_;
        const std::string_view word = ahead.take_name();
        if (word != "true" && word != "false" && !(word == "In" && ahead.take("(")))
            return parse_name("a name or a number", depth);
        scanner_ = ahead;
        return word == "In" ? parse_state() : Expression{Kind::boolean, word == "true" ? 1.0 : 0.0};
    }

    Expression parse_inside_brackets(std::size_t depth) {
        if (depth < max_nesting) return parse_chain(0, depth + 1);
        refuse({"has brackets more than ", Number{max_nesting}, " deep"});
        return {};
    }

    Expression parse_name(std::string_view what, std::size_t depth) {
        Expression named{Kind::name, 0, std::string{scanner_.take_name()}};
        if (named.text.empty()) expect(what);
        if (!fault_.empty() || !scanner_.take("(")) return named;
        named.kind = Kind::call;
        if (scanner_.take(")")) return named;
        do {
            named.operands.push_back(parse_inside_brackets(depth));
        } while (fault_.empty() && scanner_.take(","));
        if (!scanner_.take(")")) expect("a comma or )");
        return named;
    }

    Expression parse_state() {
        const std::optional<std::string_view> in_quotes = scanner_.take_string();
        const std::string_view id = in_quotes ? *in_quotes : scanner_.take_until("()'\" \t\r\n");
        if (id.empty()) expect("a state's id in quotation marks");
        if (!scanner_.take(")")) expect(")");
        return {Kind::in_state, 0, std::string{id}};
    }

    std::string unescape(std::string_view written) {
        constexpr std::string_view escapes = "\\'\"nt";
        constexpr std::string_view meanings = "\\'\"\n\t";
        std::string text;
        for (std::size_t at = 0; at < written.size(); ++at) {
            if (written[at] != '\\') {
                text += written[at];
            } else if (const std::size_t which = escapes.find(written[++at]); which != std::string_view::npos) {
                text += meanings[which];
            } else {
                refuse({"has ", quote(written.substr(at - 1)), R"( where it needs one of \\, \', \", \n and \t)"});
            }
        }
        return text;
    }

    void expect(std::string_view what) {
        if (scanner_.done()) refuse({"ends where it needs ", what});
        if (fault_.empty()) refuse({"has ", quote(scanner_.rest()), " where it needs ", what});
    }

    void refuse(TextParts why) {
        if (fault_.empty()) fault_ = concat(why);
    }

    Scanner& scanner_;
    std::string fault_;
};

}  // namespace stance::detail::scxml
