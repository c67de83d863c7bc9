// Parses a `cond`:
//
//     any  = all { "||" all }
//     all  = term { "&&" term }
//     term = { "!" } ( "(" any ")" | "true" | "false" | "In(" id ")" | name [ "()" ] )
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <stance/scxml/detail/problems.hpp>
#include <stance/scxml/detail/scanner.hpp>

namespace stance::detail::scxml {

/// `true` is an `all` of nothing, and `false` is an `any` of nothing.
struct Condition {
    enum class Kind : std::uint8_t { all, any, guard, in_state };

    Kind kind = Kind::all;
    bool negated = false;
    std::string name{};  ///< the guard's, or the state's id
    std::vector<Condition> operands{};
};

class ConditionParser {
public:
    explicit ConditionParser(std::string_view text) noexcept : scanner_{text} {}

    /// @return nothing if the text is no condition, and then `fault()` says why.
    std::optional<Condition> parse() {
        Condition condition = parse_list(Condition::Kind::any, 0);
        if (!scanner_.done()) expect("&& or ||");
        if (!fault_.empty()) return std::nullopt;
        return condition;
    }

    [[nodiscard]] const std::string& fault() const noexcept { return fault_; }

private:
    Condition parse_list(Condition::Kind kind, std::size_t depth) {
        const bool any = kind == Condition::Kind::any;
        const auto parse_operand = [&] { return any ? parse_list(Condition::Kind::all, depth) : parse_term(depth); };
        Condition list{kind};
        do {
            list.operands.push_back(parse_operand());
        } while (fault_.empty() && scanner_.take(any ? "||" : "&&"));
        if (list.operands.size() == 1) return std::move(list.operands.front());
        return list;
    }

    Condition parse_term(std::size_t depth) {
        bool negated = false;
        while (scanner_.take("!")) negated = !negated;
        Condition term = scanner_.take("(") ? parse_brackets(depth + 1) : parse_name();
        term.negated = term.negated != negated;
        return term;
    }

    Condition parse_brackets(std::size_t depth) {
        if (depth > max_nesting) {
            fault_ = concat({"has brackets more than ", Number{max_nesting}, " deep"});
            return {};
        }
        Condition inside = parse_list(Condition::Kind::any, depth);
        if (!scanner_.take(")")) expect("&&, || or )");
        return inside;
    }

    Condition parse_name() {
        const std::string_view name = scanner_.take_name();
        if (name.empty()) expect("a guard's name");
        if (name == "true") return {Condition::Kind::all};
        if (name == "false") return {Condition::Kind::any};
        if (name == "In" && scanner_.take("(")) return parse_state();
        scanner_.skip_call();
        return {Condition::Kind::guard, false, std::string{name}};
    }

    Condition parse_state() {
        const std::optional<std::string_view> in_quotes = scanner_.take_string();
        const std::string_view id = in_quotes ? *in_quotes : scanner_.take_until("()'\" \t\r\n");
        if (id.empty()) expect("a state's id in quotation marks");
        if (!scanner_.take(")")) expect(")");
        return {Condition::Kind::in_state, false, std::string{id}};
    }

    void expect(std::string_view what) {
        if (!fault_.empty()) return;
        fault_ = scanner_.done() ? concat({"ends where it needs ", what})
                                 : concat({"has ", quote(scanner_.rest()), " where it needs ", what});
    }

    Scanner scanner_;
    std::string fault_;
};

}  // namespace stance::detail::scxml
