#pragma once
#pragma push_macro("new")
#undef new

#include <concepts>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <stance/chart.hpp>
#include <stance/detail/build/declare.hpp>
#include <stance/error.hpp>
#include <stance/state_ref.hpp>

#ifndef STANCE_SEPARATE_COMPILATION
#include <stance/detail/build/build_chart.hpp>
#endif

namespace stance {
namespace detail {

/// Every machine shares it, so it cannot be mutable.
template <class F>
concept ErrorHandler = requires(const std::decay_t<F>& handler, const Error& error) {
    handler(error);
};

}  // namespace detail

/// Describes states and transitions for the context type `C`, and builds a `Chart`. It is also the root state.
template <class C>
class Builder : public detail::bases::StateParent<C, Builder<C>> {
    using Root = detail::bases::StateParent<C, Builder>;

public:
    Builder() : inside_{detail::new_chart(), 0} {}
    Builder(Builder&& other) noexcept : inside_{std::exchange(other.inside_, {})} {}
    Builder& operator=(Builder&& other) noexcept {
        std::swap(inside_, other.inside_);
        return *this;
    }
    ~Builder() { detail::release(inside_.chart); }

    /// `state(name)` adds a top-level state and returns its `StateRef`. The first is the initial one. Here and in the
    /// next two, a `State<C>` object may follow the name.
    using Root::state;

    /// `parallel(name)` adds a state whose children, its regions, are all active at once.
    using Root::parallel;

    /// `final_state(name)` adds a state that finishes the machine.
    using Root::final_state;

    /// `timer(name)` adds a timer that lasts as long as the machine runs, and returns its `TimerId`.
    using Root::timer;

    /// `any()` is the source of transitions from every state.
    using Root::any;

    /// Starts in this state, at any depth, instead of the first.
    Builder& initial(StateId first) {
        detail::declare_initial(inside_, first);
        return *this;
    }

    /// A state's stay also runs in the update that entered it, though at most once in any update.
    Builder& stay_on_entry() {
        if (detail::editable(inside_.chart)) inside_.chart->stay_on_entry = true;
        return *this;
    }

    /// How many steps may cause one another in one call, and how many deadlines an update plays inside its frame. The
    /// default is 1,000.
    template <std::integral Count>
    Builder& max_steps(Count steps) {
        constexpr std::uint32_t most = detail::none - 1;
        if (!detail::editable(inside_.chart)) return *this;
        inside_.chart->max_steps = steps < 1                    ? 0
                                   : std::cmp_less(steps, most) ? static_cast<std::uint32_t>(steps)
                                                                : most;
        return *this;
    }

    /// What traces, diagrams and `explain` call one value of an enum, in place of the compiler's name for it. It is
    /// for events that come from data, and so have no enumerator.
    template <detail::Enum Event>
    Builder& name_event(Event value, std::string_view name) {
        detail::declare_event_name(inside_.chart, detail::type_id<Event>(), detail::number_of(value), name);
        return *this;
    }

    /// Receives a wrong chart's error, and every misuse of its machines, in place of the default, which throws.
    /// If it returns, the call that failed does nothing more. It must not drive the machine that failed.
    template <detail::ErrorHandler F>
    Builder& on_error(F&& handler) {
        using Handler = std::decay_t<F>;
        if (!detail::editable(inside_.chart)) return *this;
        const Handler* const kept = detail::keep<Handler>(*inside_.chart, std::forward<F>(handler));
        if (detail::is_null(*kept)) {
            detail::note_fault(inside_, true, "has a null on_error() callback. Pass a function, or leave it out.");
            return *this;
        }
        inside_.chart->error_object = kept;
        inside_.chart->error_handler = [](const void* kept_handler, const Error& error) {
            (*static_cast<const Handler*>(kept_handler))(error);
        };
        return *this;
    }

    /// Everything that would make `build()` fail. Each error gives the state or transition that it is about.
    [[nodiscard]] std::vector<Error> problems() const {
        // A built chart may be running on other threads, and has no problems to find.
        if (inside_.chart == nullptr || inside_.chart->valid) return {};
        return detail::find_problems(*inside_.chart);
    }

    /// Uses up the builder; its handles still convert to ids. If there are problems, `on_error` gets one error that
    /// lists them all, and if it returns, the chart tests false and cannot run.
    [[nodiscard]] Chart<C> build() {
        if (!detail::editable(inside_.chart)) return {};
        detail::build_chart(*inside_.chart);
        return detail::Access::make<Chart<C>>(detail::ChartShare{detail::retain(inside_.chart)});
    }

private:
    friend struct detail::Access;

    detail::Place inside_;
};

}  // namespace stance

#pragma pop_macro("new")
