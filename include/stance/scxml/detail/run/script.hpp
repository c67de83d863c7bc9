// The actions of a file that are more than a call of the vocabulary's.
#pragma once

#include <cstddef>
#include <cstdio>
#include <locale>
#include <optional>
#include <sstream>
#include <string>

#include <stance/detail/base/owners.hpp>
#include <stance/scxml/detail/words.hpp>

namespace stance::detail::scxml {

/// The way through a list of actions that has an <if> in it.
template <class C>
struct Route {
    struct Fork {
        std::size_t skip_to;  ///< unless there is a condition, and it holds
        std::optional<Formula<C>> condition{};
    };

    Vector<Fork> forks;  ///< for each action

    [[nodiscard]] std::size_t after(std::size_t action, const C& context, const Control& control) const {
        const Fork& fork = forks[action];
        return fork.condition && fork.condition->holds(context, control) ? action + 1 : fork.skip_to;
    }

    /// Whether the list would get to an action, were it run now.
    [[nodiscard]] bool reaches(std::size_t action, const C& context, const Control& control) const {
        std::size_t at = 0;
        while (at < action) at = after(at, context, control);
        return at == action;
    }
};

template <class C>
struct Script {
    Shared<const Route<C>> route;
    Vector<Deed<C>> deeds;  ///< null where an action has nothing to do

    void operator()(C& context, Control& control) const {
        for (std::size_t at = 0; at < deeds.size(); at = route->after(at, context, control)) {
            if (deeds[at]) deeds[at](context, control);
        }
    }
};

inline std::string text_of(double number, Sort given) {
    if (given == sort::boolean) return is_truthy(number) ? "true" : "false";
    if (is_nan(number)) return "NaN";
    if (bits_of(std::fabs(number)) == infinity_bits) return number < 0 ? "-Infinity" : "Infinity";
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text.precision(15);
    text << (number == 0 ? 0 : number);  // not -0
    return text.str();
}

template <class C>
struct Log {
    String text;
    std::optional<Formula<C>> formula;  ///< whose value follows the text
    Listener<C> listener;

    void operator()(C& context, const Control& control) const {
        if (!formula) return write(context, text);
        write(context, concat({text, text_of(formula->value(context, control), formula->sort)}));
    }

    void write(C& context, std::string_view line) const {
        listener ? (*listener)(context, line) : static_cast<void>(std::fputs(concat({line, "\n"}).c_str(), stderr));
    }
};

}  // namespace stance::detail::scxml
