#pragma once
#pragma push_macro("new")
#undef new

#include <string_view>
#include <type_traits>
#include <utility>

#include <stance/detail/build/bind_callable.hpp>
#include <stance/detail/build/bind_object.hpp>
#include <stance/detail/build/transition_ref_fwd.hpp>
#include <stance/ids.hpp>
#include <stance/seconds.hpp>

#ifndef STANCE_SEPARATE_COMPILATION
#include <stance/detail/build/drafting.hpp>
#endif

namespace stance {

/// A handle to a transition that is being declared. `E` is the event that it waits for, once `on` has said so.
/// Modifiers need the builder to be alive and unbuilt; the conversion to an id works for good.
///
/// With none of `on`, `on_done`, `manual` and `immediately`, the transition is polled on each update.
template <class C, class E>
class TransitionRef {
public:
    TransitionRef() = default;

    /// Forgets the event's type, so that handles to different transitions can be kept together.
    template <class Other>
    requires std::is_void_v<E> TransitionRef(TransitionRef<C, Other> other)
    noexcept : chart_{other.chart_}, id_{other.id_} {}

    [[nodiscard]] TransitionId id() const noexcept { return id_; }
    STANCE_INLINE operator TransitionId() const noexcept { return id_; }
    friend bool operator==(TransitionRef a, TransitionRef b) noexcept { return a.id_ == b.id_; }

    /// Waits for an event of exactly this type.
    template <detail::EventValue Event>
    STANCE_COLD TransitionRef<C, Event> on() const {
        detail::declare_wait(place(), detail::Wait::event_type, detail::type_id<Event>(), &detail::event_names<Event>);
        return {chart_, id_};
    }

    /// Waits for one value of an enum.
    template <detail::EventValue Event>
    STANCE_COLD TransitionRef<C, Event> on(Event value) const {
        static_assert(detail::Enum<Event>,
                      "stance: on(value) is for one value of an enum. To wait for a type of event, write on<E>().");
        detail::declare_wait(place(), detail::Wait::event_value, detail::type_id<Event>(), &detail::event_names<Event>,
                             detail::number_of(value));
        return {chart_, id_};
    }

    template <auto value>
    STANCE_COLD TransitionRef<C, decltype(value)> on() const {
        return on(value);
    }

    /// Waits for a named timer. Once that has run out, this holds until a transition takes it, or it is set or
    /// cancelled.
    TransitionRef on(TimerId timer) const {
        detail::declare_awaited_timer(place(), timer);
        return *this;
    }

    /// Waits for the source to complete. If `when` or `after` refuses, each update tries again while it stays so.
    TransitionRef on_done() const {
        wait(detail::Wait::done);
        if (!chart_->sealed) detail::use_completions(*chart_);
        return *this;
    }

    /// Fires only through `trigger`.
    TransitionRef manual() const { return wait(detail::Wait::manual); }

    /// Is checked after every step, and on each update.
    TransitionRef immediately() const {
        wait(detail::Wait::immediate);
        if (!chart_->sealed) detail::use_immediates(*chart_);
        return *this;
    }

    /// Adds a guard; all must hold. It takes `([const C&], [const E&], [const Control&])`.
    template <detail::Storable F>
    STANCE_COLD TransitionRef when(F&& guard) const {
        detail::bind_callable<C, E, detail::Hook::guard>(place(), static_cast<F&&>(guard));
        return *this;
    }

    /// Binds a function or member at compile time, so that it inlines.
    template <auto guard>
    STANCE_COLD TransitionRef when() const {
        return when(detail::Bound<guard>{});
    }

    /// Holds only once the source has been active this long. With `on`, an earlier event is dropped. With no `on` and
    /// no guard, it fires once in a visit to the source.
    TransitionRef after(Seconds delay) const {
        detail::declare_delay(place(), detail::Delay::fixed, delay.value);
        return *this;
    }

    /// Computes the delay each time the source is entered. A negative or NaN result counts as 0.
    template <detail::ComputedDelay F>
    TransitionRef after(F&& delay) const {
        detail::declare_delay(place(), detail::Delay::computed);
        detail::bind_callable<C, void, detail::Hook::delay>(place(), static_cast<F&&>(delay));
        return *this;
    }

    template <auto delay>
    TransitionRef after() const {
        return after(detail::Bound<delay>{});
    }

    /// Holds only while the source has been active for less than this: the exact complement of `after`.
    TransitionRef before(Seconds delay) const {
        detail::declare_before(place(), delay.value);
        return *this;
    }

    /// Also takes its event if that was sent up to this long ago and nothing took it, as an input buffer does. It comes
    /// after `on`, whose event must be one value of an enum, or an empty type.
    TransitionRef within([[maybe_unused]] Seconds delay) const {
        if constexpr (std::is_void_v<E>) {
            static_assert(!std::is_void_v<E>, "stance: within() keeps an event, so on() must come before it.");
        } else if constexpr (!detail::Keepable<E>) {
            static_assert(detail::Keepable<E>,
                          "stance: within() is for enum values and empty event types. A machine notes only when the "
                          "event was sent, so that it stays cheap to copy and save. Put the data in the context.");
        } else if (detail::editable(chart_)) {
            E event{};
            if constexpr (detail::Enum<E>) event = static_cast<E>(chart_->draft.transitions[id_.index()].event.value);
            detail::declare_within(place(), delay.value, detail::keep<E>(*chart_, std::move(event)));
        }
        return *this;
    }

    /// The states that a timer enters start at its deadline. With `false` they start at the frame's end instead, so
    /// that a long frame takes nothing off a warning that the player must see in full.
    TransitionRef carry_over(bool carries = true) const {
        detail::declare_carry_over(place(), carries);
        return *this;
    }

    /// Appends an action, which runs between the exits and the entries. It takes `([C&], [const E&], [Control&])`.
    template <detail::Storable F>
    STANCE_COLD TransitionRef then(F&& action) const {
        detail::bind_callable<C, E, detail::Hook::action>(place(), static_cast<F&&>(action));
        return *this;
    }

    template <auto action>
    STANCE_COLD TransitionRef then() const {
        return then(detail::Bound<action>{});
    }

    /// Adds a `Transition<C>`: by value, for each machine to own a copy, or by `std::shared_ptr`, for all to share.
    template <detail::ObjectArgument T>
    TransitionRef via(T&& object) const {
        detail::bind_object<C, Transition>(place(), std::forward<T>(object));
        return *this;
    }

    /// A transition to a descendant does not exit its source. It has no effect from a parallel source.
    TransitionRef local() const { return flag(&detail::DeclaredTransition::local); }

    /// Lets an `any()` transition fire while its target is active.
    TransitionRef reenter() const { return flag(&detail::DeclaredTransition::reenter); }

    /// Its label in messages, traces and diagrams, and its identity in saves.
    TransitionRef named(std::string_view name) const {
        detail::declare_name(place(), name);
        return *this;
    }

private:
    template <class, class>
    friend class TransitionRef;
    friend struct detail::Access;

    STANCE_INLINE TransitionRef(detail::ChartData* given_chart, TransitionId given_id) noexcept
        : chart_{given_chart}, id_{given_id} {}

    [[nodiscard]] STANCE_INLINE detail::Place place() const noexcept { return {chart_, id_.index()}; }

    TransitionRef wait(detail::Wait what) const {
        detail::declare_wait(place(), what);
        return *this;
    }

    TransitionRef flag(bool detail::DeclaredTransition::*which) const {
        detail::declare_flag(place(), which);
        return *this;
    }

    detail::ChartData* chart_ = nullptr;
    TransitionId id_;
};

}  // namespace stance

#pragma pop_macro("new")
