// A vocabulary's entries. Each remembers how to hand its callable to a builder with its own type intact, so a chart
// from a file calls it just as one written in C++ would.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <stance/builder.hpp>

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
using ActionWord = std::function<void(const Site<C>&)>;

template <class C, class F>
ActionWord<C> action_word(F action) {
    return [kept = std::move(action)](const Site<C>& site) { site.add(kept); };
}

template <class C>
struct GuardWord {
    std::function<void(TransitionRef<C>)> add_to;
    std::function<bool(const C&, const Control&)> holds;  ///< for where it is part of a larger expression
};

template <class C, class F>
bool call_guard(const F& guard, [[maybe_unused]] const C& context, [[maybe_unused]] const Control& control) {
    if constexpr (is_bound<F>) {
        return call_guard(F::target, context, control);
    } else if constexpr (std::is_invocable_v<const F&, const C&>) {
        return static_cast<bool>(std::invoke(guard, context));
    } else if constexpr (std::is_invocable_v<const F&, const C&, const Control&>) {
        return static_cast<bool>(std::invoke(guard, context, control));
    } else if constexpr (std::is_invocable_v<const F&, const Control&>) {
        return static_cast<bool>(guard(control));
    } else if constexpr (std::is_invocable_v<const F&>) {
        return static_cast<bool>(guard());
    } else {
        return false;  // when() has already refused to compile it, in plainer words than a failed call would
    }
}

template <class C, class F>
GuardWord<C> guard_word(F guard) {
    return {[guard](TransitionRef<C> transition) { transition.when(guard); },
            [guard](const C& context, const Control& control) { return call_guard(guard, context, control); }};
}

template <class C>
struct EventWord {
    std::function<void(TransitionRef<C>)> await;
    std::function<void(Control&)> raise;                      ///< null if the event cannot be made from nothing
    std::function<void(Builder<C>&, std::string_view)> name;  ///< null for a type, which has a name already
};

template <class C, Enum Event>
EventWord<C> event_word(Event value) {
    return {[value](TransitionRef<C> transition) { transition.on(value); },
            [value](Control& control) { control.raise(value); },
            [value](Builder<C>& builder, std::string_view name) { builder.name_event(value, name); }};
}

template <class C, EventValue Event>
EventWord<C> event_word() {
    EventWord<C> word;
    word.await = [](TransitionRef<C> transition) { transition.template on<Event>(); };
    if constexpr (std::default_initializable<Event>) word.raise = [](Control& control) { control.raise(Event{}); };
    return word;
}

/// All the sends, or logs, of a chart share one. It may be null.
template <class C>
using Listener = std::shared_ptr<const std::function<void(C&, std::string_view)>>;

template <class C>
Listener<C> share_listener(std::function<void(C&, std::string_view)> hear) {
    return hear ? std::make_shared<decltype(hear)>(std::move(hear)) : nullptr;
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
    WordsByName<GuardWord<C>> guards;
    WordsByName<ActionWord<C>> actions;
    WordsByName<EventWord<C>> events;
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
