// Makes callbacks of a document's raises, sends and cancels, as plan_timers has decided.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <stance/detail/base/owners.hpp>
#include <stance/scxml/detail/bind/resolver.hpp>
#include <stance/scxml/detail/run/sends.hpp>
#include <stance/scxml/detail/timers.hpp>

namespace stance::detail::scxml {

/// The events that a file raises for itself, by their places in its list.
enum class OwnEvent : std::uint32_t {};

template <class C>
class SendBinder {
public:
    SendBinder(Document& document, const Words<C>& words, const std::vector<StateRef<C>>& states, Resolver<C>& resolver,
               MemoryLayout& layout, Problems& problems)
        : document_{document},
          words_{words},
          states_{states},
          resolver_{resolver},
          layout_{layout},
          problems_{problems} {
        for (const FileEvent& event : document.events) {
            events_.push_back(event.bound ? words.events.find(event.name)->second
                                          : event_word<C>(static_cast<OwnEvent>(events_.size())));
        }
        document.for_each_block([&](ActionList& block, std::size_t /*state*/) {
            for (FileAction& action : block) {
                if (action.kind == FileAction::Kind::send && action.code) settle_delay(action);
            }
        });
        plan_timers(document, problems);
    }

    [[nodiscard]] const EventWord<C>& event(std::size_t number) const noexcept { return events_[number]; }

    /// For an action that is not a state's timer.
    Deed<C> bind_send(const FileAction& action) {
        if (action.timing == Timing::at_once) return send_of(action);
        if (action.timing == Timing::after) return nullptr;
        return [outbox = outbox_, send = add_to_list(action), delay = delay_of(action)](C& context, Control& control) {
            outbox->post(send, delay.value(context, control), context, control);
        };
    }

    Deed<C> bind_cancel(const FileAction& action) {
        return [outbox = outbox_, group = group_of(action.subject.text)](C& /*context*/, Control& control) {
            for (const auto& timer : group->timers) timer->end(control);
            if (group->is_listed) outbox->cancel(group->id, control);
        };
    }

    /// For the action at this place in a state's <onentry>. It also gives the state what waits for the timer.
    Deed<C> bind_timer(std::size_t state, std::size_t place, Shared<const Route<C>> route) {
        const FileAction& action = document_.states[state].on_entry[place];
        const std::size_t cell = layout_.add_cell(name_of_timer(state, action));
        const auto timer = Shared<const StateTimer<C>>::make(
            StateTimer<C>{states_[state], cell, delay_of(action), send_of(action), std::move(route), place});
        if (!action.id.empty()) group_of(action.id)->timers.push_back(timer);
        // The actions of its <onentry> are added after this one.
        if (action.conditional) states_[state].on_enter([timer](Control& control) { timer->end(control); });
        unfinished_.push_back({&action, timer});
        return [timer](C& context, Control& control) { timer->start(context, control); };
    }

    /// Gives a state the rest of what its timers need, once it has its <onexit>. `note(line)` hears of each transition.
    template <class Note>
    void finish_timers(StateRef<C> state, Note note) {
        // A reload may make several overdue at once, and then they go in the order declared.
        std::stable_sort(unfinished_.begin(), unfinished_.end(),
                         [](const auto& a, const auto& b) { return a.first->delay < b.first->delay; });
        for (const auto& entry : std::exchange(unfinished_, {})) {
            const FileAction& action = *entry.first;
            const auto timer = entry.second;
            const TransitionRef<C> due =
                state.any().react().immediately().named(concat({"send ", action.subject.text}));
            note(action.subject.line);
            if (action.code) {
                due.after(
                    [timer](const C& context, const Control& control) { return timer->seconds(context, control); });
            } else {
                due.after(action.delay);
            }
            due.when([timer](const C& context, const Control& control) { return timer->is_waiting(context, control); });
            due.then([timer](C& context, Control& control) { timer->deliver(context, control); });
            if (action.outlives) {
                state.on_exit([timer, outbox = outbox_, send = add_to_list(action)](C& context, Control& control) {
                    if (!timer->is_waiting(context, control)) return;
                    outbox->post(send, timer->seconds(context, control) - control.time_in_state(), context, control);
                });
            }
            state.on_exit([cell = timer->cell](Control& control) { Memory::of(control).clear(cell); });
        }
    }

    /// Makes the chart serve the list, if anything can join it.
    void finish_list(Builder<C>& builder) {
        if (outbox_->entries.empty()) return;
        outbox_->alarm = builder.timer("delayed sends");
        builder.any().react().on(outbox_->alarm).then([outbox = outbox_](C& context, Control& control) {
            outbox->deliver(context, control);
        });
    }

private:
    /// All the sends that have one id.
    struct Group {
        std::size_t id = 0;
        bool is_listed = false;
        Vector<Shared<const StateTimer<C>>> timers{};
    };

    /// A delayexpr that is constant is a fixed delay.
    void settle_delay(FileAction& send) {
        const Formula<C> delay = resolver_.resolve(send.code, sort::number, "a delayexpr");
        if (delay.kind != Formula<C>::Kind::constant) return;
        if (is_negative_or_nan(delay.number)) {
            problems_.add(send.code.line, {"the delayexpr ", quote(send.code.text), " is ",
                                           text_of(delay.number, sort::number), ". Make it 0 seconds or more."});
        } else {
            send.delay = delay.number;
        }
        send.code = {};
    }

    Formula<C> delay_of(const FileAction& send) {
        return send.code ? resolver_.resolve(send.code)
                         : Formula<C>{Formula<C>::Kind::constant, sort::number, send.delay};
    }

    Send<C> send_of(const FileAction& action) {
        const Phrase& name = action.subject;
        const EventWord<C>& word = events_[action.event];
        if (!word.raise && std::exchange(refused_, &action) != &action) {
            problems_.add(name.line, {"only the game can send ", quote(name.text),
                                      ", because its type has no default constructor. Name an action that raises it."});
        }
        return {String{name.text}, action.kind == FileAction::Kind::raise ? nullptr : words_.on_send,
                action.internal ? word.raise : word.send};
    }

    Shared<Group> group_of(std::string_view id) {
        Shared<Group>& group = groups_[id];
        if (!group) group = Shared<Group>::make(Group{groups_.size()});
        return group;
    }

    std::size_t add_to_list(const FileAction& action) {
        Group& group = *group_of(action.id);
        group.is_listed = true;
        outbox_->entries.push_back({send_of(action), group.id});
        return layout_.add_send({String{action.subject.text}, String{action.id}});
    }

    /// A save knows a state by its path, so this has the path too. Timers that send one event are counted.
    std::string name_of_timer(std::size_t state, const FileAction& action) {
        std::uint64_t path = 0;
        for (; state != 0; state = document_.states[state].parent)
            path = hash_combine(path, hash_text(document_.states[state].id.text));
        const std::string stem = concat({action.subject.text, " ", Number{path}, " "});
        return concat({stem, Number{++namesakes_[stem]}});
    }

    const Document& document_;
    const Words<C>& words_;
    const std::vector<StateRef<C>>& states_;
    Resolver<C>& resolver_;
    MemoryLayout& layout_;
    Problems& problems_;
    std::vector<EventWord<C>> events_;  // for each of the document's
    Shared<Outbox<C>> outbox_ = Shared<Outbox<C>>::make();
    std::map<std::string_view, Shared<Group>> groups_;
    std::map<std::string, std::size_t> namesakes_;
    std::vector<std::pair<const FileAction*, Shared<const StateTimer<C>>>> unfinished_;
    const FileAction* refused_ = nullptr;  // so that a send that is bound twice is one problem
};

}  // namespace stance::detail::scxml
