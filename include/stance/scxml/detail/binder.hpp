// Looks up a document's guards, actions and events in the vocabulary, and makes callbacks of them.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <stance/scxml/detail/document.hpp>
#include <stance/scxml/detail/links.hpp>
#include <stance/scxml/detail/runtime.hpp>
#include <stance/scxml/detail/words.hpp>

namespace stance::detail::scxml {

template <class C>
class Binder {
public:
    using Guards = std::vector<std::function<void(TransitionRef<C>)>>;
    using Actions = std::vector<ActionWord<C>>;

    /// `states` must have a handle for each of the document's by the time that a condition is bound.
    Binder(const Document& document, const Words<C>& words, const std::vector<StateRef<C>>& states, Problems& problems)
        : document_{document}, words_{words}, states_{states}, problems_{problems} {
        for (const FileEvent& event : document.events) {
            events_.push_back(event.bound ? words.events.find(event.name)->second
                                          : event_word<C>(static_cast<OwnEvent>(events_.size())));
        }
    }

    [[nodiscard]] const EventWord<C>& event(std::size_t number) const noexcept { return events_[number]; }

    /// Each operand of an outermost && becomes a guard of its own, so that `explain` can say which one is false.
    Guards bind_condition(const FileTransition& transition) {
        Guards guards;
        if (transition.condition) add_guards(*transition.condition, transition.condition_text.line, guards);
        return guards;
    }

    /// Timers and cancels give nothing: the first are their state's business, and its exit does the work of the second.
    Actions bind_block(const Block& block) {
        Actions actions;
        for (const FileAction& action : block) {
            if (action.kind == FileAction::Kind::call) {
                if (const auto* word = find(words_.actions, action.subject, "action")) actions.push_back(*word);
            } else if (action.kind == FileAction::Kind::log) {
                actions.push_back(
                    action_word<C>(Log<C>{std::make_shared<std::string>(action.subject.text), words_.on_log}));
            } else if (action.kind == FileAction::Kind::send || action.kind == FileAction::Kind::raise) {
                actions.push_back(action_word<C>(bind_send(action)));
            }
        }
        return actions;
    }

    Send<C> bind_send(const FileAction& action) {
        const Phrase& name = action.subject;
        if (!events_[action.event].raise) {
            problems_.add(name.line, {"only the game can send ", quote(name.text),
                                      ", because its type has no default constructor. Name an action that raises it."});
        }
        return {name.text, action.kind == FileAction::Kind::raise ? nullptr : words_.on_send,
                events_[action.event].raise};
    }

    /// Holds if a state is complete. @pre It can be.
    [[nodiscard]] Test<C> completion_test(std::size_t state) const {
        const bool parallel = document_.states[state].kind == Kind::parallel;
        Test<C> test{parallel ? Condition::Kind::all : Condition::Kind::any};
        document_.for_each_child(state, [&](std::size_t child) {
            if (parallel) {
                test.operands.push_back(completion_test(child));
            } else if (document_.states[child].kind == Kind::final) {
                test.operands.push_back({Condition::Kind::in_state, false, states_[child]});
            }
        });
        return test;
    }

private:
    template <class Word>
    const Word* find(const WordsByName<Word>& words, const Phrase& name, std::string_view what) {
        if (const auto found = words.find(name.text); found != words.end()) return &found->second;
        problems_.add(name.line, {"the vocabulary has no ", what, " ", quote(name.text), ". ",
                                  problems_.suggest(name.text, words, "Add it in C++, or name another.")});
        return nullptr;
    }

    void add_guards(const Condition& condition, Line line, Guards& guards) {
        if (condition.kind != Condition::Kind::all || condition.negated) return add_guard(condition, line, guards);
        for (const Condition& operand : condition.operands) add_guard(operand, line, guards);
    }

    void add_guard(const Condition& condition, Line line, Guards& guards) {
        if (condition.kind == Condition::Kind::guard && !condition.negated) {
            if (const auto* word = find(words_.guards, {condition.name, line}, "guard")) guards.push_back(word->add_to);
            return;
        }
        guards.emplace_back([test =
                                 std::make_shared<Test<C>>(bind_test(condition, line))](TransitionRef<C> transition) {
            transition.when([test](const C& context, const Control& control) { return test->holds(context, control); });
        });
    }

    Test<C> bind_test(const Condition& condition, Line line) {
        Test<C> test{condition.kind, condition.negated};
        if (condition.kind == Condition::Kind::guard) {
            if (const auto* word = find(words_.guards, {condition.name, line}, "guard")) test.guard = word->holds;
        } else if (condition.kind == Condition::Kind::in_state) {
            const std::size_t state = find_id(document_, {condition.name, line}, problems_);
            if (state != absent) test.state = states_[state];
            if (state != absent && is_history(document_.states[state].kind)) {
                problems_.add(line, {"In() cannot ask for ", quote(condition.name),
                                     ", since a history is never active. Name a state."});
            }
        }
        for (const Condition& operand : condition.operands) test.operands.push_back(bind_test(operand, line));
        return test;
    }

    const Document& document_;
    const Words<C>& words_;
    const std::vector<StateRef<C>>& states_;
    Problems& problems_;
    std::vector<EventWord<C>> events_;  // for each of the document's
};

}  // namespace stance::detail::scxml
