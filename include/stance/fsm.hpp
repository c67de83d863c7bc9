#pragma once
#pragma push_macro("new")
#undef new

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <stance/active_states.hpp>
#include <stance/chart.hpp>
#include <stance/detail/fast/inline_calls.hpp>
#include <stance/detail/machine/context.hpp>
#include <stance/detail/machine/kept_events.hpp>
#include <stance/detail/machine/timers.hpp>
#include <stance/detail/machine/visits.hpp>
#include <stance/detail/save/entries.hpp>
#include <stance/ids.hpp>
#include <stance/load_result.hpp>
#include <stance/seconds.hpp>

#ifndef STANCE_SEPARATE_COMPILATION
#include <stance/detail/save/machine_save.hpp>
#endif

namespace stance {

/// One agent's running copy of a `Chart`. The context is passed to every call, as a `C&` or a temporary, and never
/// stored, so `C` may be incomplete here and may move between calls.
///
/// Inside a callback, `send`, `trigger`, `go_to` and `stop` are queued, and run on the outermost call's context
/// before that call returns. A stopped machine ignores `update`, `send`, `trigger` and `go_to`; on one that was
/// never started they are misuse.
///
/// A copy is exact and independent. Neither copying nor destroying runs any hook.
template <class C>
class FSM {
public:
    FSM() = default;
    explicit FSM(const Chart<C>& given_chart) : inside_{detail::Access::inside(given_chart).get()} {}

    /// Enters the initial states. After a stop it clears history and timers, and returns owned objects to their
    /// prototypes. It keeps `set_enabled`.
    void start(detail::Context<C> context) {
        if (inside_.chart == nullptr) detail::fail_without_chart("start()");
        inside_.chart->entry_points.start(inside_, context.address);
    }

    /// Exits all active states, if the machine is running.
    void stop(detail::Context<C> context) {
        if (running()) request(context, {detail::Cause::stop, 0, {}});
    }

    /// One frame. It plays the timers that come due inside it, each at its own time. Then it takes at most one step of
    /// polled transitions, and runs the stays. `dt` is seconds or a `std::chrono` duration.
    STANCE_INLINE void update(detail::Context<C> context, Seconds dt) {
        detail::update_inline(inside_, context.address, dt.value);
    }

    /// Offers `event` to the active states, innermost first. Inside a callback it is queued instead.
    /// @return whether an `on_event` ran or a transition took it, or it was queued.
    template <detail::Sendable E>
    STANCE_INLINE bool send(detail::Context<C> context, E&& event) {
        if (inside_.call != nullptr) [[unlikely]] {
            inside_.call->queue.push(std::forward<E>(event));
            return true;
        }
        return detail::send_inline(inside_, context.address, event);
    }

    /// Fires a transition if its source is active and not paused, it is enabled, and its `when`, `after` and `before`
    /// hold. It is misuse on one that waits for an event, a completion or a named timer. An id from
    /// `Control::transition` may be of an earlier visit to the source, and then does nothing.
    /// @return whether it fired, or was queued.
    bool trigger(detail::Context<C> context, TransitionId transition) {
        return detail::is_running(inside_, "trigger()") && detail::can_trigger(*inside_.chart, transition) &&
               request(context, detail::trigger_request(transition));
    }

    /// Changes state with no declared transition, exiting only what it must. An active target re-enters.
    /// Inside a callback it is `Control::go_to`.
    void go_to(detail::Context<C> context, StateId state) {
        if (!detail::is_running(inside_, "go_to()")) return;
        if (const detail::StateIndex target = detail::checked_target(*inside_.chart, state)) {
            request(context, {detail::Cause::go_to, target, {}});
        }
    }

    /// By a path, or a name that only one state has. Any other text is misuse.
    template <std::convertible_to<std::string_view> Text>
    void go_to(detail::Context<C> context, const Text& path) {
        if (!detail::is_running(inside_, "go_to()")) return;
        if (const StateId state = detail::named_state(inside_.chart, path)) go_to(context, state);
    }

    /// Removes or restores a transition for this machine alone, at once. Its `arm` and `disarm` run either way.
    void set_enabled(TransitionId transition, bool enabled) {
        if (!detail::has_chart(inside_.chart, "set_enabled()")) return;
        if (!inside_.chart->owns(transition))
            return detail::report_bad_id(*inside_.chart, "set_enabled()", !transition);
        inside_.set_enabled(transition.index(), enabled);
    }

    /// Starts a named timer afresh, at once. A negative or NaN delay counts as 0. It is misuse if the timer's state is
    /// not active.
    void set_timer(TimerId timer, Seconds delay) {
        if (detail::is_running(inside_, "set_timer()") && detail::check_timer(*inside_.chart, "set_timer()", timer))
            detail::set_timer(inside_, timer.index(), detail::to_ticks_or(delay.value, detail::never));
    }

    void cancel_timer(TimerId timer) {
        if (running() && detail::check_timer(*inside_.chart, "cancel_timer()", timer))
            detail::cancel_timer(inside_, timer.index());
    }

    /// Drops an event that is kept for a `within`, at once.
    template <detail::Keepable E>
    void forget(const E& event) {
        if (running()) detail::forget_key(inside_, inside_.chart->key_of(detail::view_of(event)));
    }

    [[nodiscard]] bool enabled(TransitionId transition) const noexcept {
        return inside_.chart != nullptr && inside_.chart->owns(transition) && inside_.is_enabled(transition.index());
    }

    [[nodiscard]] bool is_in(StateId state) const noexcept { return inside_.active_index(state) != 0; }
    /// By a path, or a name that only one state has. Any other text is misuse.
    [[nodiscard]] bool is_in(std::string_view path) const { return is_in(detail::named_state(inside_.chart, path)); }

    /// The first active leaf, or null.
    [[nodiscard]] StateId current() const noexcept { return inside_.current(); }

    /// All active leaves.
    [[nodiscard]] ActiveStates active() const noexcept { return detail::Access::make<ActiveStates>(inside_); }

    /// The seconds for which a state has been active; 0 if it is not.
    [[nodiscard]] double time_in(StateId state) const noexcept { return inside_.time_in(state); }

    /// The seconds until a transition's `after` has passed; 0 once it has, or if its source is not active.
    [[nodiscard]] double time_left(TransitionId transition) const noexcept {
        return detail::time_left(inside_, transition);
    }

    /// The seconds until a named timer runs out; 0 if it is not running.
    [[nodiscard]] double time_left(TimerId timer) const noexcept { return detail::time_left(inside_, timer); }

    /// How much of a transition's delay has passed, from 0 to 1. It is 0 if the source is not active.
    [[nodiscard]] double progress(TransitionId transition) const noexcept {
        return detail::progress(inside_, transition);
    }

    /// Started and not stopped since. A finished machine is still running.
    [[nodiscard]] bool running() const noexcept { return !inside_.is(detail::Machine::halted); }

    /// Whether a top-level final state is active. Updates and events then do nothing.
    [[nodiscard]] bool finished() const noexcept { return inside_.leaf != 0 && inside_.finished(); }

    /// This machine's own copy of a state's or a transition's object; null unless it has one of exactly that type.
    /// The pointer lasts until the machine is destroyed, loaded, or assigned a machine by move or of another chart.
    template <class T>
    requires std::is_class_v<T>
    [[nodiscard]] T* get(detail::OwnerId owner) noexcept { return detail::find_object<T>(inside_, owner); }

    template <class T>
    requires std::is_class_v<T>
    [[nodiscard]] const T* get(detail::OwnerId owner) const noexcept { return detail::find_object<T>(inside_, owner); }

    /// The active states, history, timers, kept events, disabled transitions and owned objects, and whether it is
    /// running.
    [[nodiscard]] std::vector<std::byte> save() const { return detail::save_machine(inside_); }

    /// A number that covers all that `save` does, for finding desyncs. It allocates nothing, and is the same on every
    /// platform, for a copy, and after a save and a load.
    [[nodiscard]] std::uint64_t checksum() const { return detail::checksum_of_machine(inside_); }

    /// Becomes the machine that was saved, perhaps from an older version of the chart, or else changes nothing. It
    /// runs no hook but `serialize`.
    LoadResult load(std::span<const std::byte> bytes, LoadOptions options = {}) {
        return detail::load_machine(inside_, bytes, options);
    }

    /// The hook that lets a machine be a member of something saved, such as another machine's state object.
    void serialize(Archive& archive, LoadOptions options = {}) { detail::transfer_machine(archive, inside_, options); }

    [[nodiscard]] Chart<C> chart() const noexcept {
        return detail::Access::make<Chart<C>>(detail::ChartShare{detail::retain(inside_.chart)});
    }

private:
    friend struct detail::Access;

    explicit FSM(detail::OwnedMachine&& machine) noexcept : inside_{std::move(machine)} {}

    bool request(detail::Context<C> context, const detail::Request& given_request) {
        return inside_.chart->entry_points.request(inside_, context.address, given_request);
    }

    detail::OwnedMachine inside_;
};

}  // namespace stance

#pragma pop_macro("new")
