#pragma once
#pragma push_macro("new")
#undef new

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>
#include <utility>

#include <stance/detail/base/owners.hpp>
#include <stance/ids.hpp>
#include <stance/seconds.hpp>
#include <stance/transition_ref.hpp>

namespace stance {

template <class C>
class StateRef;

template <class C>
class AnyRef;

namespace detail::bases {

/// What transitions can start from: a state, or anywhere inside one.
template <class C, class Self, bool any>
class TransitionSource {
public:
    /// Adds a transition. One to its own source exits, re-enters and restarts timers.
    STANCE_COLD TransitionRef<C> to(StateId target) const { return handle(declare_transition(source(), any, target)); }

    /// Adds a transition to several states at once, each in a different region of a parallel state.
    STANCE_COLD TransitionRef<C> to(std::span<const StateId> targets) const {
        return handle(declare_transition(source(), any, Form::transition, targets.data(), targets.size()));
    }

    STANCE_COLD TransitionRef<C> to(std::initializer_list<StateId> targets) const {
        return to(std::span<const StateId>{targets.begin(), targets.size()});
    }

    STANCE_COLD TransitionRef<C> to(std::span<const StateRef<C>> targets) const {
        return to(Vector<StateId>(targets.begin(), targets.end()));
    }

    /// Only gives a helpful compile error.
    template <std::convertible_to<std::string_view> Name>
    TransitionRef<C> to(const Name&) const {
        static_assert(!std::convertible_to<Name, std::string_view>,
                      "stance: to() takes the handle that state() gave, not a name. Add the states first.");
        return {};
    }

    /// Adds a transition with no target: its actions run and nothing exits. It cannot be polled.
    TransitionRef<C> react() const { return handle(declare_transition(source(), any, Form::reaction, nullptr, 0)); }

private:
    [[nodiscard]] STANCE_INLINE Place source() const noexcept {
        return Access::inside(static_cast<const Self&>(*this));
    }

    [[nodiscard]] STANCE_INLINE TransitionRef<C> handle(std::uint32_t transition) const noexcept {
        return Access::make<TransitionRef<C>>(source().chart, source().chart->transition_id(transition));
    }
};

/// What states can be added to: the builder, or a state.
template <class C, class Self>
class StateParent {
public:
    /// Adds a child. The first is the initial one. Names are unique among siblings, and have no '/'.
    STANCE_COLD StateRef<C> state(std::string_view name) const {
        return handle(declare_state(parent(), name, Kind::plain));
    }

    /// Adds a child whose own children, its regions, are all active at once.
    StateRef<C> parallel(std::string_view name) const { return handle(declare_parallel(parent(), name)); }

    /// Adds a child that completes its parent. At the top level it finishes the machine.
    StateRef<C> final_state(std::string_view name) const { return handle(declare_state(parent(), name, Kind::final)); }

    // Likewise with a `State<C>`: by value, for each machine to own a copy, or by `std::shared_ptr`, for all to share.

    template <ObjectArgument T>
    STANCE_COLD StateRef<C> state(std::string_view name, T&& object) const {
        return with_object(state(name), std::forward<T>(object));
    }

    template <ObjectArgument T>
    STANCE_COLD StateRef<C> parallel(std::string_view name, T&& object) const {
        return with_object(parallel(name), std::forward<T>(object));
    }

    template <ObjectArgument T>
    STANCE_COLD StateRef<C> final_state(std::string_view name, T&& object) const {
        return with_object(final_state(name), std::forward<T>(object));
    }

    /// Adds a timer that callbacks set, and that transitions wait for with `on(timer)`. It runs on this state's clock,
    /// and ends when this state exits. Its name is its identity in saves, and is unique within the state.
    STANCE_COLD TimerId timer(std::string_view name) const { return declare_named_timer(parent(), name); }

    /// The source of transitions from anywhere inside. They beat all the transitions there, and do nothing while
    /// their target is active, unless marked `reenter()`.
    [[nodiscard]] AnyRef<C> any() const noexcept { return Access::make<AnyRef<C>>(parent()); }

private:
    [[nodiscard]] STANCE_INLINE Place parent() const noexcept {
        return Access::inside(static_cast<const Self&>(*this));
    }

    [[nodiscard]] STANCE_INLINE StateRef<C> handle(std::uint32_t child) const noexcept {
        return Access::make<StateRef<C>>(parent().chart, child);
    }

    template <ObjectArgument T>
    static StateRef<C> with_object(StateRef<C> child, T&& object) {
        bind_object<C, State>(Access::inside(child), std::forward<T>(object));
        return child;
    }
};

}  // namespace detail::bases

/// What `any()` returns: it has `to` and `react`.
template <class C>
class AnyRef : public detail::bases::TransitionSource<C, AnyRef<C>, true> {
private:
    friend struct detail::Access;

    explicit AnyRef(detail::Place scope) noexcept : inside_{scope} {}

    detail::Place inside_;
};

/// A handle to a state that is being declared. Modifiers need the builder to be alive and unbuilt; the conversion
/// to an id works for good.
///
/// Actions take `([C&], [Control&])`, and a stay may take `float dt` between the two. Those of one kind run in the
/// order added. One that returns a state, an optional one or a state's name, goes there, unless that is null or its
/// own. A member of this state's object serves as a callback too, here and on its transitions. The `<&T::f>()` forms
/// bind a function or member at compile time, so that it inlines.
template <class C>
class StateRef : public detail::bases::StateParent<C, StateRef<C>>,
                 public detail::bases::TransitionSource<C, StateRef<C>, false> {
public:
    StateRef() = default;

    [[nodiscard]] StateId id() const noexcept { return id_; }
    STANCE_INLINE operator StateId() const noexcept { return id_; }
    friend bool operator==(const StateRef& a, const StateRef& b) noexcept { return a.id_ == b.id_; }

    /// Starts in this descendant, or history, instead of the first child. On a history, sets its default.
    StateRef initial(StateId descendant) const {
        detail::declare_initial(inside_, descendant);
        return *this;
    }

    template <detail::Storable F>
    STANCE_COLD StateRef on_enter(F&& action) const {
        detail::bind_callable<C, void, detail::Hook::enter>(inside_, static_cast<F&&>(action));
        return *this;
    }

    template <auto action>
    STANCE_COLD StateRef on_enter() const {
        return on_enter(detail::Bound<action>{});
    }

    /// Runs on each update that finds the state active and does not leave it.
    template <detail::Storable F>
    STANCE_COLD StateRef on_stay(F&& action) const {
        detail::bind_callable<C, void, detail::Hook::stay>(inside_, static_cast<F&&>(action));
        return *this;
    }

    template <auto action>
    STANCE_COLD StateRef on_stay() const {
        return on_stay(detail::Bound<action>{});
    }

    template <detail::Storable F>
    STANCE_COLD StateRef on_exit(F&& action) const {
        detail::bind_callable<C, void, detail::Hook::exit>(inside_, static_cast<F&&>(action));
        return *this;
    }

    template <auto action>
    STANCE_COLD StateRef on_exit() const {
        return on_exit(detail::Bound<action>{});
    }

    /// Runs for each event of exactly this type while the state is active and not paused, before any transition is
    /// tried. It does not use the event up. It takes `([C&], [const E&], [Control&])`.
    template <detail::EventValue E, detail::Storable F>
    STANCE_COLD StateRef on_event(F&& action) const {
        return add_handler<E>(detail::Wait::event_type, 0, static_cast<F&&>(action));
    }

    /// Likewise for one value of an enum.
    template <detail::Enum E, detail::Storable F>
    STANCE_COLD StateRef on_event(E value, F&& action) const {
        return add_handler<E>(detail::Wait::event_value, detail::number_of(value), static_cast<F&&>(action));
    }

    template <detail::EventValue E, auto action>
    STANCE_COLD StateRef on_event() const {
        return on_event<E>(detail::Bound<action>{});
    }

    template <auto action, detail::Enum E>
    STANCE_COLD StateRef on_event(E value) const {
        return on_event(value, detail::Bound<action>{});
    }

    /// Says where this state's callbacks may lead, for diagrams, `explain` and `lint`. It changes no behaviour.
    StateRef may_go_to(StateId target) const {
        detail::declare_lead(inside_, target);
        return *this;
    }

    StateRef may_go_to(std::span<const StateId> targets) const {
        for (const StateId target : targets) may_go_to(target);
        return *this;
    }

    StateRef may_go_to(std::initializer_list<StateId> targets) const {
        return may_go_to(std::span<const StateId>{targets.begin(), targets.size()});
    }

    StateRef may_go_to(std::span<const StateRef> targets) const {
        for (const StateRef& target : targets) may_go_to(target.id());
        return *this;
    }

    /// Runs at the end of each period while the state is active, without drift.
    template <detail::Storable F>
    StateRef every(Seconds period, F&& action) const {
        return add_timer(detail::TimerKind::every, period, static_cast<F&&>(action));
    }

    /// Computes each period as it begins. One that is not positive ends with the next frame.
    template <detail::ComputedDelay Period, detail::Storable F>
    StateRef every(Period&& period, F&& action) const {
        return add_timer(detail::TimerKind::every, static_cast<Period&&>(period), static_cast<F&&>(action));
    }

    template <auto action>
    StateRef every(Seconds period) const {
        return every(period, detail::Bound<action>{});
    }

    template <auto action, detail::ComputedDelay Period>
    StateRef every(Period&& period) const {
        return every(static_cast<Period&&>(period), detail::Bound<action>{});
    }

    /// Runs once in each visit, when the state's time reaches `delay`.
    template <detail::Storable F>
    StateRef at(Seconds delay, F&& action) const {
        return add_timer(detail::TimerKind::at, delay, static_cast<F&&>(action));
    }

    /// Computes the delay each time the state is entered. A negative or NaN result counts as 0.
    template <detail::ComputedDelay Computed, detail::Storable F>
    StateRef at(Computed&& delay, F&& action) const {
        return add_timer(detail::TimerKind::at, static_cast<Computed&&>(delay), static_cast<F&&>(action));
    }

    template <auto action>
    StateRef at(Seconds delay) const {
        return at(delay, detail::Bound<action>{});
    }

    template <auto action, detail::ComputedDelay Computed>
    StateRef at(Computed&& delay) const {
        return at(static_cast<Computed&&>(delay), detail::Bound<action>{});
    }

    /// While the guard holds, this state and all inside it stay active and stand still: their time stops, and none of
    /// their stays, `every`s, `at`s or transitions run. The guard takes `([const C&], [const Control&])`. If there are
    /// several, one is enough.
    template <detail::Storable F>
    StateRef paused_while(F&& guard) const {
        detail::bind_callable<C, void, detail::Hook::pause>(inside_, static_cast<F&&>(guard));
        return *this;
    }

    template <auto guard>
    StateRef paused_while() const {
        return paused_while(detail::Bound<guard>{});
    }

    /// Adds a target that resumes the child that was active when this state last exited.
    StateRef history() const {
        return {inside_.chart, detail::declare_history(inside_, detail::Kind::shallow_history)};
    }

    /// Adds a target that resumes every descendant that was active when this state last exited.
    StateRef deep_history() const {
        return {inside_.chart, detail::declare_history(inside_, detail::Kind::deep_history)};
    }

    /// Lets saves that knew this state by another path still load.
    StateRef formerly(std::string_view path) const {
        detail::declare_former_path(inside_, path);
        return *this;
    }

private:
    friend struct detail::Access;

    STANCE_INLINE StateRef(detail::ChartData* given_chart, std::uint32_t given_state) noexcept
        : inside_{given_chart, given_state}, id_{given_chart->declared_id(given_state)} {}

    template <class E, detail::Storable F>
    StateRef add_handler(detail::Wait wait, std::uint64_t value, F&& action) const {
        detail::bind_callable<C, E, detail::Hook::event>(inside_, static_cast<F&&>(action));
        detail::declare_handler(inside_, wait, {detail::type_id<E>(), value, &detail::event_names<E>, nullptr});
        return *this;
    }

    template <class Span, detail::Storable F>
    StateRef add_timer(detail::TimerKind kind, Span&& delay, F&& action) const {
        detail::bind_callable<C, void, detail::Hook::ring>(inside_, static_cast<F&&>(action));
        if constexpr (detail::ComputedDelay<Span>) {
            detail::bind_callable<C, void, detail::Hook::delay>(inside_, static_cast<Span&&>(delay),
                                                                detail::Hook::period);
            detail::declare_timer(inside_, kind, detail::Delay::computed, 0);
        } else {
            detail::declare_timer(inside_, kind, detail::Delay::fixed, delay.value);
        }
        return *this;
    }

    detail::Place inside_;
    StateId id_;
};

}  // namespace stance

#pragma pop_macro("new")
