// Makes callbacks of a document's lists of actions.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <stance/detail/base/owners.hpp>
#include <stance/scxml/detail/bind/data.hpp>
#include <stance/scxml/detail/bind/send_binder.hpp>

namespace stance::detail::scxml {

/// One of the vocabulary's words, or null once it is reported. `what` is what a message calls its kind.
template <class Word>
const Word* find_word(const WordsByName<Word>& words, const Phrase& name, std::string_view what, Problems& problems) {
    if (const auto found = words.find(name.text); found != words.end()) return &found->second;
    problems.add(name.line, {"the vocabulary has no ", what, " ", quote(name.text), ". ",
                             problems.suggest(name.text, words, "Add it in C++, or name another.")});
    return nullptr;
}

template <class C>
class ActionBinder {
public:
    /// Each adds one action to a state or a transition.
    using Actions = std::vector<std::function<void(const Site<C>&)>>;

    ActionBinder(const Words<C>& words, Resolver<C>& resolver, Data<C>& data, SendBinder<C>& sends, Problems& problems)
        : words_{words}, resolver_{resolver}, data_{data}, sends_{sends}, problems_{problems} {}

    /// A plain call is handed to the builder as it is, unless there is an <if>. The block belongs to `state`.
    Actions bind(const ActionList& block, std::size_t state) {
        if (block.empty()) return {};
        Script<C> script = bind_script(block, state);
        if (std::any_of(block.begin(), block.end(), [](const FileAction& action) { return action.conditional; }))
            return {adder_of(std::move(script))};
        Actions actions;
        for (std::size_t at = 0; at < block.size(); ++at) {
            if (!script.deeds[at]) continue;
            const bool is_plain = block[at].kind == Does::call && block[at].code.expression->operands.empty();
            const auto& add_call = is_plain ? words_.actions.find(block[at].subject.text)->second.add_to : nullptr;
            actions.push_back(add_call ? add_call : adder_of(std::move(script.deeds[at])));
        }
        return actions;
    }

    /// The whole block as one callable.
    Script<C> bind_script(const ActionList& block, std::size_t state) {
        const auto route = Shared<Route<C>>::make();
        Script<C> script{route, {}};
        for (std::size_t at = 0; at < block.size(); ++at) {
            const FileAction& action = block[at];
            route->forks.push_back(
                {action.kind == Does::branch || action.kind == Does::jump ? action.skip_to : at + 1});
            if (action.kind == Does::branch) route->forks.back().condition = resolver_.resolve(action.code);
            script.deeds.push_back(action.timing == Timing::state_timer ? sends_.bind_timer(state, at, route)
                                                                        : bind_deed(action));
        }
        return script;
    }

private:
    using Does = FileAction::Kind;

    /// A transition that matches many events shares one copy of its deeds.
    static typename Actions::value_type adder_of(Deed<C> deed) {
        return [shared = std::move(deed)](const Site<C>& site) {
            site.add([shared](C& context, Control& control) { shared(context, control); });
        };
    }

    Deed<C> bind_deed(const FileAction& action) {
        switch (action.kind) {
        case Does::call: return bind_call(action);
        case Does::raise:
        case Does::send: return sends_.bind_send(action);
        case Does::cancel: return sends_.bind_cancel(action);
        case Does::log: return bind_log(action);
        case Does::assign: return data_.bind_assign(action);
        default: return nullptr;
        }
    }

    Deed<C> bind_call(const FileAction& action) {
        const ActionWord<C>* const word = find_word(words_.actions, action.subject, "action", problems_);
        if (word == nullptr) return nullptr;
        return [run = word->run, arguments = resolver_.resolve_arguments(action.code, word->needs)](
                   C& context, Control& control) { run(context, control, arguments.data()); };
    }

    Deed<C> bind_log(const FileAction& action) {
        Log<C> log{String{action.subject.text}, resolver_.try_resolve(action.code), words_.on_log};
        std::string rest;
        if (!log.formula && action.code) {
            rest = action.code.text;
            problems_.warn(action.code.line, {"the expr ", quote(rest),
                                              " cannot be worked out, so it is logged as it is written. "
                                              "Give it one number, boolean or quoted text."});
        } else if (log.formula && log.formula->sort == sort::text) {
            rest = std::exchange(log.formula, {})->text;
        }
        log.text.append(!log.text.empty() && (log.formula || !rest.empty()) ? ": " : "").append(rest);
        return log;
    }

    const Words<C>& words_;
    Resolver<C>& resolver_;
    Data<C>& data_;
    SendBinder<C>& sends_;
    Problems& problems_;
};

}  // namespace stance::detail::scxml
