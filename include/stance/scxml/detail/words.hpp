// A vocabulary's entries. Each remembers how to hand its callable to a builder with its own type intact, so a chart
// from a file calls it just as one written in C++ would.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <stance/builder.hpp>
#include <stance/detail/base/owners.hpp>
#include <stance/scxml/detail/parameters.hpp>

namespace stance::detail::scxml {

/// One of the three places that can have actions.
template <class C>
struct Site {
    enum class When : std::uint8_t { entry, exit, transition };

    When when;
    StateRef<C> state{};
    TransitionRef<C> transition{};

    template <class F>
    void add(const F& action) const {
        switch (when) {
        case When::entry: state.on_enter(action); break;
        case When::exit: state.on_exit(action); break;
        case When::transition: transition.then(action); break;
        }
    }
};

template <class C>
using Deed = Function<void(C&, Control&)>;

template <class C>
struct ActionWord {
    std::vector<Need> needs;
    Function<void(C&, Control&, const Formula<C>* arguments)> run;
    std::function<void(const Site<C>&)> add_to;  ///< null if it takes arguments
};

template <class C, class F>
ActionWord<C> action_word([[maybe_unused]] F action) {
    using S = ShapeOf<C, F>;
    constexpr bool has_shape = !std::is_same_v<S, Misshapen>;
    static_assert(has_shape,
                  "stance: a vocabulary's action takes ([C&], arguments..., [Control&]), and cannot be mutable. Each "
                  "argument is a number, a bool or a std::string_view. For an event, call control.event<E>().");
    ActionWord<C> word;
    if constexpr (has_shape) {
        word.needs = S::needs();
        word.run = [action](C& context, Control& control, const Formula<C>* arguments) {
            static_cast<void>(S::call_now(action, context, control, arguments));
        };
        if constexpr (!S::takes_arguments) word.add_to = [action](const Site<C>& site) { site.add(action); };
    }
    return word;
}

/// A test of a guard or a value, on the left, against a constant.
struct Comparison {
    Operator joint;  ///< from `equal` to `greater`
    double constant;
};

/// A guard or a value.
template <class C>
struct ReadingWord {
    Sort sort = sort::unknown;
    std::vector<Need> needs;
    typename Formula<C>::Read read;
    /// Makes a guard of it alone, which inlines as one written in C++ does. @pre The arguments are constants.
    std::function<void(TransitionRef<C>, const Formula<C>* arguments, Comparison)> add_to;
};

/// Each form is compiled for every value, so a change of sign turns > into <.
template <class C, class Read>
void add_comparison(const Read& read, TransitionRef<C> transition, Comparison comparison) {
    const Operator joint = comparison.joint;
    const double sign = joint == Operator::greater || joint == Operator::at_least ? -1 : 1;
    const double bound = sign * comparison.constant;
    if (joint == Operator::less || joint == Operator::greater) {
        transition.when([read, sign, bound](const C& context, const Control& control) {
            return sign * static_cast<double>(read(context, control)) < bound;
        });
    } else if (joint == Operator::at_most || joint == Operator::at_least) {
        transition.when([read, sign, bound](const C& context, const Control& control) {
            return sign * static_cast<double>(read(context, control)) <= bound;
        });
    } else {
        transition.when([read, bound, wanted = joint == Operator::equal](const C& context, const Control& control) {
            return (static_cast<double>(read(context, control)) == bound) == wanted;
        });
    }
}

template <class C, class S, bool is_boolean, class F>
void add_reading(const F& reading, TransitionRef<C> transition, const Formula<C>* arguments, Comparison comparison) {
    const auto read = S::with_constants(reading, arguments);
    [[maybe_unused]] const auto passes = [&](bool truth) {
        return is_truthy(operate(comparison.joint, as_number(truth), comparison.constant));
    };
    if constexpr (!is_boolean) {
        add_comparison(read, transition, comparison);
    } else if (passes(true) == passes(false)) {
        if (!passes(true)) transition.when([] { return false; });
    } else if (passes(false)) {
        transition.when(
            [read](const C& context, const Control& control) { return !static_cast<bool>(read(context, control)); });
    } else if constexpr (S::takes_arguments) {
        transition.when(
            [read](const C& context, const Control& control) { return static_cast<bool>(read(context, control)); });
    } else {
        transition.when(reading);
    }
}

template <class C, bool is_guard, class F>
ReadingWord<C> reading_word([[maybe_unused]] F reading) {
    using S = ShapeOf<const C, F>;
    constexpr bool has_shape = !std::is_same_v<S, Misshapen>;
    static_assert(has_shape,
                  "stance: a vocabulary's guard or value takes ([const C&], arguments..., [const Control&]), and a "
                  "member function must be const. Each argument is a number, a bool or a std::string_view.");
    ReadingWord<C> word;
    if constexpr (has_shape) {
        using Result = typename S::Returns;
        constexpr bool is_boolean = is_guard || std::is_same_v<Result, bool>;
        constexpr bool has_result = is_guard ? std::is_constructible_v<bool, Result> : std::is_arithmetic_v<Result>;
        static_assert(has_result, "stance: a guard must return bool, and a value a number or a bool.");
        if constexpr (has_result) {
            word.sort = is_boolean ? sort::boolean : sort::number;
            word.needs = S::needs();
            word.read = [reading](const C& context, const Control& control, const Formula<C>* arguments) {
                using Plain = std::conditional_t<is_boolean, bool, double>;
                return static_cast<double>(static_cast<Plain>(S::call_now(reading, context, control, arguments)));
            };
            word.add_to = [reading](TransitionRef<C> transition, const Formula<C>* arguments, Comparison comparison) {
                add_reading<C, S, is_boolean>(reading, transition, arguments, comparison);
            };
        }
    }
    return word;
}

template <class C>
struct EventWord {
    std::function<void(TransitionRef<C>)> await;
    Function<void(Control&)> raise;                           ///< null if the event cannot be made from nothing
    Function<void(Control&)> send;                            ///< likewise. It ranks behind all that is raised
    std::function<void(Builder<C>&, std::string_view)> name;  ///< null for a type, which has a name already
};

template <class C, Enum Event>
EventWord<C> event_word(Event value) {
    return {[value](TransitionRef<C> transition) { transition.on(value); },
            [value](Control& control) { control.raise(value); },
            [value](Control& control) { Access::call_of(control).queue.push_last(value); },
            [value](Builder<C>& builder, std::string_view name) { builder.name_event(value, name); }};
}

template <class C, EventValue Event>
EventWord<C> event_word() {
    EventWord<C> word;
    word.await = [](TransitionRef<C> transition) { transition.template on<Event>(); };
    if constexpr (std::default_initializable<Event>) {
        word.raise = [](Control& control) { control.raise(Event{}); };
        word.send = [](Control& control) { Access::call_of(control).queue.push_last(Event{}); };
    }
    return word;
}

/// All the sends, or logs, of a chart share one. It may be null.
template <class C>
using Listener = Shared<const std::function<void(C&, std::string_view)>>;

template <class C>
Listener<C> share_listener(std::function<void(C&, std::string_view)> hear) {
    return hear ? Listener<C>::make(std::move(hear)) : nullptr;
}

template <class Word>
using WordsByName = std::map<std::string, Word, std::less<>>;

template <class Word>
std::vector<std::string_view> names_in(const WordsByName<Word>& words) {
    std::vector<std::string_view> names;
    names.reserve(words.size());
    for (const auto& entry : words) names.emplace_back(entry.first);
    return names;
}

template <class C>
struct Words {
    WordsByName<ReadingWord<C>> readings;
    WordsByName<ActionWord<C>> actions;
    WordsByName<EventWord<C>> events;
    WordsByName<std::function<void(StateRef<C>)>> activities;
    WordsByName<std::vector<std::function<void(StateRef<C>)>>> states;
    std::vector<std::function<void(Builder<C>&)>> builders;
    Listener<C> on_send;
    Listener<C> on_log;
};

template <class F>
void refuse_null(const F& callable, std::string_view call, std::string_view name) {
    if (!is_null(callable)) return;
    const std::string_view mark = name.empty() ? "" : "\"";
    fail({"Vocabulary::", call, "(", mark, name, mark, ") has a null callback. Pass a function, or leave it out."});
}

}  // namespace stance::detail::scxml
