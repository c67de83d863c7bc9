// Describes a document to a Builder.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <stance/builder.hpp>
#include <stance/detail/base/owners.hpp>
#include <stance/scxml/detail/bind/guards.hpp>
#include <stance/scxml/detail/bind/origins.hpp>
#include <stance/scxml/detail/bind/start_binder.hpp>

namespace stance::detail::scxml {

template <class C>
class Assembler {
public:
    Assembler(Document& document, const Words<C>& words, Problems& problems)
        : document_{document},
          words_{words},
          problems_{problems},
          states_{add_states(document, builder_)},
          origins_{document},
          resolver_{document, words, states_, problems},
          data_{document, resolver_, problems},
          sends_{document, words, states_, resolver_, data_.layout(), problems},
          actions_{words, resolver_, data_, sends_, problems},
          starts_{document, states_, actions_, data_.layout()},
          completions_(states_.size()) {}

    /// It goes through a file that has problems too, to find the rest of them.
    Chart<C> build() {
        for (std::size_t state = 1; state < states_.size(); ++state) fill_state(state);
        sends_.finish_list(builder_);
        data_.add_to(states_[0]);
        starts_.finish_entry(0);
        for (std::size_t event = 0; event < document_.events.size(); ++event) {
            if (const auto& name = sends_.event(event).name) name(builder_, document_.events[event].name);
        }
        builder_.on_error(RunawayPrinter{origins_.state_lines()});
        add_from_vocabulary();
        origins_.report(builder_.problems(), problems_);
        if (!problems_.empty()) return {};
        Chart<C> chart = builder_.build();
        origins_.report(lint(chart), problems_);
        return chart;
    }

private:
    using When = typename Site<C>::When;
    using Is = typename Formula<C>::Kind;

    /// @return a handle for each of the document's states, and for its root.
    static std::vector<StateRef<C>> add_states(const Document& document, Builder<C>& builder) {
        std::vector<StateRef<C>> states{Access::make<StateRef<C>>(Access::inside(builder).chart, std::uint32_t{0})};
        for (std::size_t index = 1; index < document.states.size(); ++index) {
            const FileState& state = document.states[index];
            const StateRef<C> parent = states[state.parent];
            switch (state.kind) {
            case Kind::plain: states.push_back(parent.state(state.id.text)); break;
            case Kind::parallel: states.push_back(parent.parallel(state.id.text)); break;
            case Kind::final: states.push_back(parent.final_state(state.id.text)); break;
            case Kind::shallow_history: states.push_back(parent.history()); break;
            case Kind::deep_history: states.push_back(parent.deep_history()); break;
            }
        }
        return states;
    }

    void fill_state(std::size_t index) {
        const FileState& state = document_.states[index];
        const StateRef<C> handle = states_[index];
        for (const auto& add : actions_.bind(state.on_entry, index)) add({When::entry, handle});
        starts_.finish_entry(index);
        // SCXML exits a top-level final state as soon as it has entered it. Here the state stays, for all to see.
        const When leaving = state.kind == Kind::final && state.parent == 0 ? When::entry : When::exit;
        for (const auto& add : actions_.bind(state.on_exit, index)) add({leaving, handle});
        if (state.kind == Kind::final) announce_completions(index);
        sends_.finish_timers(handle, [&](Line line) {
            origins_.begin(line);
            origins_.note_declared();
        });
        for (const FileTransition& transition : state.transitions) add_transition(index, transition);
    }

    /// Completions are raised as events, and not left to `on_done`, because in SCXML any state may hear them.
    void announce_completions(std::size_t final_state) {
        std::size_t state = document_.states[final_state].parent;
        while (document_.states[state].done_event != absent) {
            const std::size_t event = document_.states[state].done_event;
            if (!document_.events[event].hearers.empty() || document_.events[event].bound) {
                Shared<const Formula<C>>& test = completions_[state];
                if (!test) test = Shared<Formula<C>>::make(completion_test(state));
                states_[final_state].on_enter([test, raise = sends_.event(event).raise](C& context, Control& control) {
                    if (raise && test->holds(context, control)) raise(control);
                });
            }
            state = document_.states[state].parent;
            if (document_.states[state].kind != Kind::parallel) break;
        }
    }

    /// Holds if a state is complete. @pre It can be.
    [[nodiscard]] Formula<C> completion_test(std::size_t state) const {
        const bool parallel = document_.states[state].kind == Kind::parallel;
        Formula<C> test{Is::chain};
        document_.for_each_child(state, [&](std::size_t child) {
            if (!parallel && document_.states[child].kind != Kind::final) return;
            Formula<C>& operand =
                test.operands.emplace_back(parallel ? completion_test(child) : Formula<C>{Is::in_state});
            operand.state = states_[child];
            operand.joined_by = parallel ? Operator::both : Operator::either;
        });
        return test;
    }

    /// One of the file's transitions becomes one of the chart's for each thing that can fire it.
    void add_transition(std::size_t source, const FileTransition& transition) {
        std::optional<Guards<C>> guards;
        if (transition.condition) guards.emplace(resolver_.resolve(transition.condition), words_);
        const auto actions = actions_.bind(transition.actions, source);
        if (transition.targets.size() != transition.target_ids.size()) return;
        const Vector<StateId> targets = ids_of(transition.targets, states_);
        const std::string condition = excerpt(transition.condition.text);

        origins_.begin(transition.line);
        const auto declare = [&](std::string_view event, auto set_trigger) {
            const TransitionRef<C> declared = targets.empty() ? states_[source].react() : states_[source].to(targets);
            origins_.note_declared();
            declared.named(event.empty() || condition.empty() ? concat({event, condition})
                                                              : concat({event, " [", condition, "]"}));
            if (transition.internal) declared.local();
            set_trigger(declared);
            if (guards) guards->add_to(declared);
            for (const auto& add : actions) add({When::transition, {}, declared});
            starts_.finish_transition(declared, transition.targets);
        };
        if (transition.descriptors.empty()) declare({}, [](TransitionRef<C> declared) { declared.immediately(); });
        if (const FileAction* const timer = transition.timer) {
            declare(timer->subject.text, [&](TransitionRef<C> declared) {
                declared.after(timer->delay);
                if (words_.on_send) declared.then(Send<C>{String{timer->subject.text}, words_.on_send, nullptr});
            });
        }
        for (const std::size_t event : transition.events) {
            if (document_.events[event].delivered)
                declare(document_.events[event].name, std::cref(sends_.event(event).await));
        }
    }

    void add_from_vocabulary() {
        for (std::size_t state = 1; state < states_.size(); ++state) {
            for (const Phrase& name : document_.states[state].activities) {
                if (const auto* add = find_word(words_.activities, name, "activity", problems_)) (*add)(states_[state]);
            }
        }
        for (const auto& [id, additions] : words_.states) {
            if (const auto found = document_.ids.find(id); found != document_.ids.end()) {
                for (const auto& add : additions) add(states_[found->second]);
            } else {
                problems_.warn(
                    document_.states[0].id.line,
                    {"the vocabulary adds to a state ", quote(id), ", and the file has none, so that code never runs. ",
                     problems_.suggest(id, document_.ids, "Make it an activity, which any state can <invoke>.")});
            }
        }
        for (const auto& add : words_.builders) add(builder_);
    }

    const Document& document_;
    const Words<C>& words_;
    Problems& problems_;
    Builder<C> builder_;
    std::vector<StateRef<C>> states_;
    Origins origins_;
    Resolver<C> resolver_;
    Data<C> data_;
    SendBinder<C> sends_;
    ActionBinder<C> actions_;
    StartBinder<C> starts_;
    std::vector<Shared<const Formula<C>>> completions_;  // for each state, once a final state has needed it
};

}  // namespace stance::detail::scxml
