// Describes a document to a Builder, through its public calls, and gives the builder's problems their lines.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <stance/builder.hpp>
#include <stance/scxml/detail/binder.hpp>
#include <stance/scxml/detail/document.hpp>
#include <stance/scxml/detail/runtime.hpp>

namespace stance::detail::scxml {

template <class C>
class Assembler {
public:
    Assembler(const Document& document, const Words<C>& words, Problems& problems)
        : document_{document}, words_{words}, problems_{problems}, binder_{document, words, states_, problems} {}

    /// It goes through a file that has problems too, to find the rest of them.
    Chart<C> build() {
        states_.emplace_back();  // the root has no handle
        for (std::size_t state = 1; state < document_.states.size(); ++state) add_state(document_.states[state]);
        if (const std::size_t initial = document_.states[0].initial; initial != absent)
            builder_.initial(states_[initial]);
        completions_.resize(states_.size());
        for (std::size_t state = 1; state < states_.size(); ++state) fill_state(state);
        for (std::size_t event = 0; event < document_.events.size(); ++event) {
            if (const auto& name = binder_.event(event).name) name(builder_, document_.events[event].name);
        }
        add_from_vocabulary();
        report_builder_problems();
        return problems_.empty() ? builder_.build() : Chart<C>{};
    }

private:
    using When = typename Site<C>::When;

    void add_state(const FileState& state) {
        if (is_history(state.kind)) {
            const StateRef<C> parent = states_[state.parent];
            states_.push_back(state.kind == Kind::deep_history ? parent.deep_history() : parent.history());
        } else if (state.timers.empty()) {
            states_.push_back(add_child(state));
        } else {
            std::vector<typename Timers<C>::Timer> timers;
            for (const FileAction* timer : state.timers) timers.push_back({timer->delay, binder_.bind_send(*timer)});
            states_.push_back(add_child(state, Timers<C>{std::move(timers)}));
        }
    }

    template <class... Object>
    StateRef<C> add_child(const FileState& state, const Object&... object) {
        const auto add_to = [&](const auto& parent) {
            if (state.kind == Kind::parallel) return parent.parallel(state.id.text, object...);
            if (state.kind == Kind::final) return parent.final_state(state.id.text, object...);
            return parent.state(state.id.text, object...);
        };
        return state.parent == 0 ? add_to(builder_) : add_to(states_[state.parent]);
    }

    void fill_state(std::size_t index) {
        const FileState& state = document_.states[index];
        if (state.initial != absent) states_[index].initial(states_[state.initial]);
        for (const auto& add : binder_.bind_block(state.on_entry)) add({When::entry, states_[index]});
        for (const auto& add : binder_.bind_block(state.on_exit)) add({When::exit, states_[index]});
        if (state.kind == Kind::final) announce_completions(index);
        for (const FileTransition& transition : state.transitions) add_transition(states_[index], transition);
    }

    /// Completions are raised as events, and not left to `on_done`, because in SCXML any state may hear them.
    void announce_completions(std::size_t final_state) {
        std::size_t state = document_.states[final_state].parent;
        while (document_.states[state].done_event != absent) {
            const std::size_t event = document_.states[state].done_event;
            if (!document_.events[event].hearers.empty() || document_.events[event].bound) {
                std::shared_ptr<const Test<C>>& test = completions_[state];
                if (!test) test = std::make_shared<Test<C>>(binder_.completion_test(state));
                states_[final_state].on_enter([test, raise = binder_.event(event).raise](C& context, Control& control) {
                    if (raise && test->holds(context, control)) raise(control);
                });
            }
            state = document_.states[state].parent;
            if (document_.states[state].kind != Kind::parallel) break;
        }
    }

    /// One of the file's transitions becomes one of the chart's for each thing that can fire it.
    void add_transition(StateRef<C> source, const FileTransition& transition) {
        const auto guards = binder_.bind_condition(transition);
        const auto actions = binder_.bind_block(transition.actions);
        if (transition.targets.size() != transition.target_ids.size()) return;
        std::vector<StateId> targets;
        for (const std::size_t target : transition.targets) targets.push_back(states_[target]);
        const std::string condition = excerpt(transition.condition_text.text);

        const auto declare = [&](std::string_view event, auto set_trigger) {
            const TransitionRef<C> declared = targets.empty() ? source.react() : source.to(targets);
            origins_.push_back(&transition);
            declared.named(event.empty() || condition.empty() ? concat({event, condition})
                                                              : concat({event, " [", condition, "]"}));
            if (transition.internal) declared.local();
            set_trigger(declared);
            for (const auto& add : guards) add(declared);
            for (const auto& add : actions) add({When::transition, {}, declared});
        };
        if (transition.descriptors.empty()) declare({}, [](TransitionRef<C> declared) { declared.immediately(); });
        if (const FileAction* const timer = transition.timer) {
            declare(timer->subject.text, [&](TransitionRef<C> declared) {
                declared.after(timer->delay);
                if (words_.on_send) declared.then(Send<C>{timer->subject.text, words_.on_send, nullptr});
            });
        }
        for (const std::size_t event : transition.events) {
            if (document_.events[event].delivered)
                declare(document_.events[event].name, std::cref(binder_.event(event).await));
        }
    }

    void add_from_vocabulary() {
        for (const auto& [id, additions] : words_.states) {
            const auto found = document_.ids.find(id);
            if (found == document_.ids.end()) {
                report_misspelt_state(id);
                continue;
            }
            for (const auto& add : additions) add(states_[found->second]);
        }
        for (const auto& add : words_.builders) add(builder_);
    }

    /// A file may leave out a state that C++ adds to. But an id that is all but the same was meant to be that state.
    void report_misspelt_state(std::string_view wanted) {
        for (const auto& [id, state] : document_.ids) {
            const bool could_be_another_word = wanted.size() < 6 || is_digit(wanted.back()) || is_digit(id.back());
            const std::size_t tolerated = could_be_another_word ? 0 : 1;
            if (id.size() > wanted.size() + tolerated || wanted.size() > id.size() + tolerated) continue;
            if (count_typos(id, wanted) > tolerated || words_.states.contains(id)) continue;
            problems_.add(document_.states[state].id.line,
                          {"the vocabulary adds to a state ", quote(wanted), ", and the file has only ", quote(id),
                           ". Use the same id, or one that is plainly different."});
        }
    }

    /// Ids count in the order of declaration, and all of the file's come before any that C++ added.
    void report_builder_problems() {
        const FileTransition* previous = nullptr;
        for (const Error& error : builder_.problems()) {
            const std::size_t transition = error.transition().index();
            const FileTransition* const origin = transition < origins_.size() ? origins_[transition] : nullptr;
            if (origin != nullptr && origin == std::exchange(previous, origin))
                continue;  // the same, for another event
            const std::size_t state = error.state().index() < states_.size() - 1 ? error.state().index() + 1 : 0;
            const std::string_view message = error.what();
            problems_.add(origin != nullptr ? origin->line : document_.states[state].id.line,
                          {message.substr(message.find(' ') + 1)});  // without "stance: "
        }
    }

    const Document& document_;
    const Words<C>& words_;
    Problems& problems_;
    Builder<C> builder_;
    std::vector<StateRef<C>> states_;  // for each of the document's
    Binder<C> binder_;
    std::vector<const FileTransition*> origins_;               // for each of the builder's transitions
    std::vector<std::shared_ptr<const Test<C>>> completions_;  // for each state, once a final state has needed it
};

}  // namespace stance::detail::scxml
