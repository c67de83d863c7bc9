// Makes formulas of a file's expressions: looks up their names, checks their kinds, and works out what is constant.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <stance/scxml/detail/document.hpp>
#include <stance/scxml/detail/links.hpp>
#include <stance/scxml/detail/run/script.hpp>
#include <stance/scxml/detail/words.hpp>

namespace stance::detail::scxml {

inline std::string_view describe(Sort given) noexcept {
    if (given == sort::text) return "quoted text";
    return fits(given, sort::number)    ? "a number"
           : fits(given, sort::boolean) ? "true or false"
                                        : "either a number or a boolean";
}

template <class C>
bool are_constants(const Vector<Formula<C>>& formulas) noexcept {
    return std::all_of(formulas.begin(), formulas.end(),
                       [](const auto& each) { return each.kind == Formula<C>::Kind::constant; });
}

template <class C>
class Resolver {
public:
    /// `states` has a handle for each of the document's.
    Resolver(const Document& document, const Words<C>& words, const std::vector<StateRef<C>>& states,
             Problems& problems)
        : document_{document}, words_{words}, states_{states}, problems_{problems} {
        for (const auto& [name, word] : words.readings) {
            Formula<C>& reading = names_[name] = {Is::reading, word.sort, 0, String{name}};
            reading.read = word.read;
        }
    }

    /// A constant of no sort if there is a problem.
    Formula<C> resolve(const Code& code) {
        line_ = code.line;
        return code.expression ? refuse_text(resolve(*code.expression)) : Formula<C>{};
    }

    /// `place` is what a message calls the attribute.
    Formula<C> resolve(const Code& code, Sort wanted, std::string_view place) {
        return expect(resolve(code), wanted, place);
    }

    /// For a log. It reports nothing, and allows text.
    std::optional<Formula<C>> try_resolve(const Code& code) {
        if (!code.expression) return std::nullopt;
        quiet_ = true;
        failed_ = false;
        Formula<C> formula = resolve(*code.expression);
        quiet_ = false;
        if (failed_ || (formula.sort != sort::text && !is_number_or_boolean(formula.sort))) return std::nullopt;
        return formula;
    }

    Vector<Formula<C>> resolve_arguments(const Code& call, const std::vector<Need>& needs) {
        line_ = call.line;
        return resolve_arguments(*call.expression, needs);
    }

    /// What a name stands for, or null.
    [[nodiscard]] const Formula<C>* find(std::string_view name) const {
        const auto found = names_.find(name);
        return found == names_.end() ? nullptr : &found->second;
    }

    /// Lets later expressions name some data.
    void define(const std::string& name, Formula<C> meaning) { names_[name] = std::move(meaning); }

    std::string suggest(std::string_view name, std::string_view remedy) {
        return problems_.suggest(name, names_, remedy);
    }

private:
    using Is = typename Formula<C>::Kind;

    Formula<C> refuse(TextParts parts) {
        failed_ = true;
        if (!quiet_) problems_.add(line_, parts);
        return {};
    }

    Formula<C> refuse_text(Formula<C> formula) {
        if (formula.sort != sort::text) return formula;
        return refuse({"the text ", quote(formula.text),
                       " stands where a number or a boolean must. Text can only be an argument."});
    }

    Formula<C> expect(Formula<C> formula, Sort wanted, std::string_view place) {
        if (fits(formula.sort, wanted)) return formula;
        return refuse({place, " must be ", describe(wanted), ", and this is ", describe(formula.sort), "."});
    }

    Formula<C> resolve(const Expression& expression) {
        switch (expression.kind) {
        case Expression::Kind::number: return {Is::constant, sort::number, expression.number};
        case Expression::Kind::boolean: return {Is::constant, sort::boolean, expression.number};
        case Expression::Kind::text: return {Is::constant, sort::text, 0, String{expression.text}};
        case Expression::Kind::in_state: return resolve_state(expression.text);
        case Expression::Kind::prefixed: return resolve_prefixed(expression);
        case Expression::Kind::chain: return resolve_chain(expression);
        default: return resolve_name(expression);
        }
    }

    Formula<C> resolve_name(const Expression& expression) {
        const std::string& name = expression.text;
        const Formula<C>* const found = find(name);
        if (found == nullptr) {
            return refuse({"the vocabulary has no guard or value ", quote(name),
                           ", and no <data> declares it in time. ", suggest(name, "Add one, or name another.")});
        }
        Formula<C> formula = *found;
        if (formula.kind == Is::reading) {
            formula.operands = resolve_arguments(expression, words_.readings.find(name)->second.needs);
        } else if (expression.kind == Expression::Kind::call) {
            return refuse({quote(name), " is data, and cannot be called. Remove the brackets after it."});
        }
        return formula;
    }

    /// Gives one for each need, even after a problem.
    Vector<Formula<C>> resolve_arguments(const Expression& call, const std::vector<Need>& needs) {
        Vector<Formula<C>> arguments(needs.size());
        if (call.operands.size() != needs.size()) {
            std::string list;
            for (const Need& need : needs) append(list, {list.empty() ? " (" : "; ", describe(need.sort)});
            refuse({quote(call.text), " takes ", Number{needs.size()}, needs.size() == 1 ? " argument" : " arguments",
                    list, list.empty() ? "" : ")", ", and is given ", Number{call.operands.size()}, "."});
            return arguments;
        }
        for (std::size_t at = 0; at < needs.size(); ++at) {
            const Need& need = needs[at];
            const std::string place = concat({"argument ", Number{at + 1}, " of ", quote(call.text)});
            arguments[at] = expect(resolve(call.operands[at]), need.sort, place);
            const double number = arguments[at].number;
            const bool is_whole = !is_nan(number) && number == std::floor(number);
            if (!need.whole || (is_whole && number >= need.least && number <= need.most)) continue;
            refuse({place, " must be a whole number from ", text_of(need.least, sort::number), " to ",
                    text_of(need.most, sort::number), ", and this is ", text_of(number, sort::number), "."});
        }
        return arguments;
    }

    Formula<C> resolve_state(const std::string& id) {
        if (quiet_ && !document_.ids.contains(id)) return refuse({});
        const std::size_t state = find_id(document_, {id, line_}, problems_);
        if (state == absent) return {};
        if (is_history(document_.states[state].kind))
            return refuse({"In() cannot ask for ", quote(id), ", since a history is never active. Name a state."});
        Formula<C> formula{Is::in_state, sort::boolean, 0, String{id}};
        formula.state = states_[state];
        return formula;
    }

    Formula<C> resolve_prefixed(const Expression& expression) {
        Formula<C> operand = refuse_text(resolve(expression.operands.front()));
        if (operand.sort == sort::unknown) return {};
        const Sort result = expression.text.front() == '!' ? sort::boolean : sort::number;
        if (operand.kind == Is::constant)
            return {Is::constant, result, apply_prefixes(expression.text, operand.number)};
        Formula<C> formula{Is::prefixed, result, 0, String{expression.text}};
        formula.operands.push_back(std::move(operand));
        return formula;
    }

    Formula<C> resolve_chain(const Expression& expression) {
        Formula<C> chain{Is::chain};
        bool sound = true;
        for (const Expression& written : expression.operands) {
            Formula<C> operand = refuse_text(resolve(written));
            operand.joined_by = written.joined_by;
            chain.sort = chain.operands.empty() ? operand.sort : join(chain.sort, operand);
            sound = sound && operand.sort != sort::unknown;
            chain.operands.push_back(std::move(operand));
        }
        if (!sound) return {};
        if (!are_constants(chain.operands)) return chain;
        double result = chain.operands.front().number;
        for (auto next = chain.operands.begin() + 1; next != chain.operands.end(); ++next)
            result = operate(next->joined_by, result, next->number);
        return {Is::constant, chain.sort, result};
    }

    /// @return the sort of the two together.
    Sort join(Sort left, Formula<C>& right) {
        Operator& joint = right.joined_by;
        if (joint == Operator::either) return (left & sort::truthy) | right.sort;
        if (joint == Operator::both) return (left & sort::falsy) | right.sort;
        if (joint >= Operator::plus) return sort::number;
        if (joint != Operator::same && joint != Operator::not_same) return sort::boolean;
        if (is_number_or_boolean(left | right.sort)) {
            joint = joint == Operator::same ? Operator::equal : Operator::not_equal;
        } else if (!is_number_or_boolean(left) || !is_number_or_boolean(right.sort)) {
            refuse({"one side of === or !== may be either a number or a boolean. Use == or !=."});
        }
        return sort::boolean;
    }

    const Document& document_;
    const Words<C>& words_;
    const std::vector<StateRef<C>>& states_;
    Problems& problems_;
    WordsByName<Formula<C>> names_;
    Line line_ = 1;
    bool quiet_ = false;
    bool failed_ = false;
};

}  // namespace stance::detail::scxml
