// Delayed sends. One in <onentry> waits on its state's clock, so that a reload can change its delay, and can give it to
// an agent that is in the state already. Any other waits in the machine's list, as does one that outlives its state.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>

#include <stance/detail/base/owners.hpp>
#include <stance/scxml/detail/run/runaways.hpp>
#include <stance/scxml/detail/run/script.hpp>

namespace stance::detail::scxml {

/// Tells the game of an event, and queues it.
template <class C>
struct Send {
    String event;
    Listener<C> listener;
    Function<void(Control&)> queue;  ///< null if a transition's `after` has done the event's work

    void operator()(C& context, Control& control) const {
        if (listener) (*listener)(context, event);
        if (queue) queue(control);
    }
};

/// A delay that is negative or NaN is none.
inline bool is_a_wait(double seconds) noexcept { return to_ticks_or(seconds, longest_span) > slack; }

/// Works each machine's list. While that has anything in it, one of the root's timers is set for the first.
template <class C>
struct Outbox {
    struct Entry {
        Send<C> send;
        std::size_t id;  ///< the same for all that one <cancel> ends
    };

    Vector<Entry> entries;  ///< as the layout numbers them
    TimerId alarm;

    void post(std::size_t send, double seconds, C& context, Control& control) const {
        if (!is_a_wait(seconds)) return entries[send].send(context, control);
        Vector<Memory::Waiting>& waiting = Memory::of(control).waiting;
        if (waiting.size() == max_waiting_sends) return report_full_list(entries[send].send.event, control);
        const Ticks delay = to_ticks_or(seconds, longest_span);
        Ticks due = now(control) + delay;
        // Times that differ only by the rounding of frames are one time, at which events keep their order.
        const auto is_no_later = [&](const Memory::Waiting& other) { return other.due <= due + slack_of(delay); };
        const auto next = std::partition_point(waiting.begin(), waiting.end(), is_no_later);
        const bool is_first = next == waiting.begin();
        if (!is_first && next[-1].due >= due - slack_of(delay)) due = next[-1].due;
        waiting.insert(next, {due, send});
        if (is_first) set_alarm(control);
    }

    void cancel(std::size_t id, Control& control) const {
        const auto has_id = [&](const Memory::Waiting& each) {
            return each.send != Memory::gone && entries[each.send].id == id;
        };
        Vector<Memory::Waiting>& waiting = Memory::of(control).waiting;
        if (waiting.empty()) return;
        const Ticks first = waiting.front().due;
        std::erase_if(waiting, has_id);
        if (waiting.empty() || waiting.front().due != first) set_alarm(control);
    }

    /// Runs when the alarm goes off. It sends all that are due at that time.
    void deliver(C& context, Control& control) const {
        Vector<Memory::Waiting>& waiting = Memory::of(control).waiting;
        if (waiting.empty()) return;
        for (const Ticks due = waiting.front().due; !waiting.empty() && waiting.front().due == due;) {
            const std::size_t send = waiting.front().send;
            waiting.erase(waiting.begin());
            set_alarm(control);  // first, in case the game throws
            if (send != Memory::gone) entries[send].send(context, control);
        }
    }

    /// Call it only if the first time has changed. An alarm that is due now, and is set again, waits for the frame's
    /// end.
    void set_alarm(Control& control) const {
        const Vector<Memory::Waiting>& waiting = Memory::of(control).waiting;
        if (waiting.empty()) return control.cancel_timer(alarm);
        control.set_timer(alarm, to_seconds(waiting.front().due - now(control)));
    }

    static Ticks now(const Control& control) noexcept { return Access::call_of(control).focus().elapsed(0); }
};

/// A delayed send in <onentry>. While its state is active, its cell holds the delay, or else `over`. The cell is empty
/// in a visit that began without the send, because of a reload. The send then counts as made when the visit began.
template <class C>
struct StateTimer {
    static constexpr double over = -1;

    StateId state;
    std::size_t cell;
    Formula<C> delay;
    Send<C> send;
    Shared<const Route<C>> route;  ///< of the state's <onentry>
    std::size_t action;            ///< its place there

    void start(C& context, Control& control) const {
        const double seconds = delay.value(context, control);
        is_a_wait(seconds) ? Memory::of(control).set(cell, seconds) : deliver(context, control);
    }

    void end(const Control& control) const {
        if (control.is_in(state)) Memory::of(control).set(cell, over);
    }

    [[nodiscard]] bool is_waiting(const C& context, const Control& control) const {
        const Memory& memory = Memory::of(control);
        return memory.has(cell) ? memory.get(cell) != over : route->reaches(action, context, control);
    }

    /// Counted from the state's entry.
    [[nodiscard]] double seconds(const C& context, const Control& control) const {
        const Memory& memory = Memory::of(control);
        const bool is_kept = delay.kind != Formula<C>::Kind::constant && memory.has(cell);
        return is_kept ? memory.get(cell) : delay.value(context, control);
    }

    void deliver(C& context, Control& control) const {
        end(control);
        send(context, control);
    }
};

}  // namespace stance::detail::scxml
