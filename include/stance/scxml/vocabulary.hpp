#pragma once
#pragma push_macro("new")
#undef new

#include <concepts>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include <stance/builder.hpp>
#include <stance/scxml/detail/words.hpp>

namespace stance {

/// All that an SCXML file may name, and what C++ adds to its chart. One vocabulary can serve many files, and a file
/// need not use all of it. Charts keep copies of what they use, so they may outlive it.
///
/// Giving a word a name that is taken replaces the earlier one. Guards and values share their names. The arguments that
/// a file passes are numbers, `bool`s and `std::string_view`s.
template <class C>
class Vocabulary {
public:
    /// For a `cond`. It takes `([const C&], arguments..., [const Control&])`.
    template <std::copy_constructible F>
    Vocabulary& guard(std::string_view name, F test) {
        detail::scxml::refuse_null(test, "guard", name);
        inside_.readings[std::string{name}] = detail::scxml::reading_word<C, true>(std::move(test));
        return *this;
    }

    /// Binds a function or member at compile time, so that it inlines.
    template <auto test>
    Vocabulary& guard(std::string_view name) {
        return guard(name, detail::Bound<test>{});
    }

    /// For an expression. It takes what a guard does, and gives a number or a `bool`.
    template <std::copy_constructible F>
    Vocabulary& value(std::string_view name, F read) {
        detail::scxml::refuse_null(read, "value", name);
        inside_.readings[std::string{name}] = detail::scxml::reading_word<C, false>(std::move(read));
        return *this;
    }

    template <auto read>
    Vocabulary& value(std::string_view name) {
        return value(name, detail::Bound<read>{});
    }

    /// For a `<script>`. It takes `([C&], arguments..., [Control&])`.
    template <std::copy_constructible F>
    Vocabulary& action(std::string_view name, F run) {
        detail::scxml::refuse_null(run, "action", name);
        inside_.actions[std::string{name}] = detail::scxml::action_word<C>(std::move(run));
        return *this;
    }

    template <auto run>
    Vocabulary& action(std::string_view name) {
        return action(name, detail::Bound<run>{});
    }

    /// Names one value of an enum that the game sends.
    template <detail::Enum Event>
    Vocabulary& event(std::string_view name, Event named) {
        inside_.events[std::string{name}] = detail::scxml::event_word<C>(named);
        return *this;
    }

    /// Names a type of event that the game sends. If the file raises it too, that one is an `Event{}`.
    template <detail::EventValue Event>
    Vocabulary& event(std::string_view name) {
        inside_.events[std::string{name}] = detail::scxml::event_word<C, Event>();
        return *this;
    }

    /// For an `<invoke src>`. It calls `add` with each state that asks for it, after the file's own content is in
    /// place.
    Vocabulary& activity(std::string_view name, std::function<void(StateRef<C>)> add) {
        detail::scxml::refuse_null(add, "activity", name);
        inside_.activities[std::string{name}] = std::move(add);
        return *this;
    }

    /// Likewise for the state of this id. If the file has none, that is a warning.
    Vocabulary& state(std::string_view id, std::function<void(StateRef<C>)> add) {
        detail::scxml::refuse_null(add, "state", id);
        inside_.states[std::string{id}].push_back(std::move(add));
        return *this;
    }

    /// Calls `add` with the builder just before it builds, for the likes of `on_error` and `max_steps`.
    Vocabulary& builder(std::function<void(Builder<C>&)> add) {
        detail::scxml::refuse_null(add, "builder", {});
        inside_.builders.push_back(std::move(add));
        return *this;
    }

    /// Hears each `<send>` as it goes out, which for one with a delay is when the delay has passed.
    Vocabulary& on_send(std::function<void(C&, std::string_view event)> hear) {
        inside_.on_send = detail::scxml::share_listener<C>(std::move(hear));
        return *this;
    }

    /// Hears each `<log>`, in place of the default, which prints it to standard error.
    Vocabulary& on_log(std::function<void(C&, std::string_view text)> hear) {
        inside_.on_log = detail::scxml::share_listener<C>(std::move(hear));
        return *this;
    }

private:
    friend struct detail::Access;

    detail::scxml::Words<C> inside_;
};

}  // namespace stance

#pragma pop_macro("new")
