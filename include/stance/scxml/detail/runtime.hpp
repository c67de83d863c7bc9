// The few things that a file's chart runs, beyond the vocabulary's own callables.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <stance/archive.hpp>
#include <stance/scxml/detail/condition.hpp>
#include <stance/scxml/detail/words.hpp>
#include <stance/state.hpp>

namespace stance::detail::scxml {

/// The events that a file raises for itself, by their places in its list.
enum class OwnEvent : std::uint32_t {};

/// A `Condition` whose names have been looked up.
template <class C>
struct Test {
    Condition::Kind kind = Condition::Kind::all;
    bool negated = false;
    StateId state{};
    std::function<bool(const C&, const Control&)> guard{};
    std::vector<Test> operands{};

    [[nodiscard]] bool holds(const C& context, const Control& control) const {
        if (kind == Condition::Kind::guard) return guard(context, control) != negated;
        if (kind == Condition::Kind::in_state) return control.is_in(state) != negated;
        const bool decisive = kind == Condition::Kind::any;  // the value of an operand that settles the matter
        for (const Test& operand : operands) {
            if (operand.holds(context, control) == decisive) return decisive != negated;
        }
        return decisive == negated;
    }
};

template <class C>
struct Send {
    std::string event;
    Listener<C> listener;
    std::function<void(Control&)> raise;  ///< null if a transition's `after` has done the event's work

    void operator()(C& context, Control& control) const {
        if (listener) (*listener)(context, event);
        if (raise) raise(control);
    }
};

template <class C>
struct Log {
    std::shared_ptr<const std::string> text;
    Listener<C> listener;

    void operator()(C& context) const {
        listener ? (*listener)(context, *text) : static_cast<void>(std::fprintf(stderr, "%s\n", text->c_str()));
    }
};

/// A state's timers. An update sends those of one delay only, since their events may make the state exit, which
/// ends the later ones.
template <class C>
class Timers final : public State<C> {
public:
    struct Timer {
        double delay;
        Send<C> send;
    };

    /// @pre The earliest comes first.
    explicit Timers(std::vector<Timer> timers) : timers_{std::make_shared<std::vector<Timer>>(std::move(timers))} {}

    void enter(C& /*context*/, Control& /*control*/) override { sent_up_to_ = 0; }
    void exit(C& /*context*/, Control& /*control*/) override { sent_up_to_ = 0; }  // a load may skip the next enter

    void stay(C& context, Control& control) override {
        auto next = std::partition_point(timers_->begin(), timers_->end(),
                                         [&](const Timer& timer) { return timer.delay <= sent_up_to_; });
        if (next == timers_->end() || control.time_in_state() + to_seconds(slack) < next->delay) return;
        sent_up_to_ = next->delay;
        for (; next != timers_->end() && next->delay <= sent_up_to_; ++next) next->send(context, control);
    }

    void serialize(Archive& archive) override { archive(sent_up_to_); }

private:
    std::shared_ptr<const std::vector<Timer>> timers_;
    double sent_up_to_ = 0;  // a delay and not a count, so that it still means something once the file is edited
};

}  // namespace stance::detail::scxml
