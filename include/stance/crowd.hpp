#pragma once
#pragma push_macro("new")
#undef new

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <stance/active_states.hpp>
#include <stance/chart.hpp>
#include <stance/detail/crowd/core.hpp>
#include <stance/detail/machine/context.hpp>
#include <stance/fsm.hpp>
#include <stance/ids.hpp>
#include <stance/load_result.hpp>
#include <stance/seconds.hpp>

#ifndef STANCE_SEPARATE_COMPILATION
#include <stance/detail/crowd/calls.hpp>
#include <stance/detail/crowd/save.hpp>
#endif

namespace stance {

/// Many agents on one `Chart`. It groups them by state and runs each guard and stay over a whole group; agents that
/// only wait for a timer or an event cost nothing.
///
/// The caller keeps the contexts, one for each index, and passes them as `agents`: a `std::span<C>`, or anything that
/// converts to one. Each agent sees exactly the calls that an `FSM` would give it, guards included. The order between
/// agents is deterministic, but not by index. In a serial update, no other agent's callback runs between a guard's
/// returning true and the end of that step.
///
/// Inside a callback, `send`, `trigger`, `go_to` and `stop` for the callback's own agent join its queue, and
/// `set_timer`, `cancel_timer` and `forget` take effect at once. For another agent all of them wait, as `broadcast`
/// does, until the pass over the crowd ends. They are delivered in the order sent, before the outermost call returns.
/// Every other change is misuse there, and so is an index out of range or a span of the wrong length anywhere.
///
/// A copy is exact and independent. Neither copying nor destroying runs any hook.
template <class C>
class Crowd {
public:
    Crowd() = default;
    explicit Crowd(const Chart<C>& given_chart) noexcept : inside_{detail::Access::inside(given_chart)} {}

    /// Starts a new agent. If one of its hooks throws, it has been added all the same.
    /// @return its index, which is the old `size()`.
    std::size_t add(detail::Context<C> context) { return inside_.add(context.address, {}); }

    /// Likewise for the last of `agents`, whose hooks can then use `Control::send`.
    std::size_t add(detail::ContextSpan<C> agents) { return inside_.add(nullptr, erased(agents)); }

    /// Stops an agent and moves the last into its place, as the caller then does with its own array. If a hook
    /// throws, the agent is stopped but stays.
    void remove(detail::ContextSpan<C> agents, std::size_t agent) {
        if (inside_.stop_for_removal("remove()", erased(agents), agent)) inside_.erase(agent);
    }

    /// `remove`, and the same move in the vector of contexts.
    template <class Allocator>
    void erase(std::vector<C, Allocator>& agents, std::size_t agent) {
        if (!inside_.stop_for_removal("erase()", erased(agents), agent)) return;
        if (agent + 1 != agents.size()) agents[agent] = std::move(agents.back());
        inside_.erase(agent);
        agents.pop_back();
    }

    /// Erases every agent that has finished, from the last to the first, without a look at the rest.
    /// @return how many.
    template <class Allocator>
    std::size_t erase_finished(std::vector<C, Allocator>& agents) {
        if (!inside_.can_begin("erase_finished()", erased(agents))) return 0;
        const std::size_t old_size = size();
        // What an agent's exits send may finish one that has been passed already.
        while (std::optional<std::size_t> agent = inside_.last_finished(size())) {
            for (; agent; agent = inside_.last_finished(*agent)) {
                const std::size_t before = size();
                erase(agents, *agent);
                if (size() == before) return old_size - size();  // a misuse was reported
            }
        }
        return old_size - size();
    }

    /// What names an agent for as long as it is in this crowd, wherever it is moved to.
    [[nodiscard]] AgentId id(std::size_t agent) const { return inside_.id(agent); }

    /// An agent's index now, or nothing if it is gone.
    [[nodiscard]] std::optional<std::size_t> find(AgentId agent) const noexcept { return inside_.find(agent); }

    // These three run no hook. States, history, timers and owned objects carry over exactly; observers do not.

    /// A copy of an agent, as a machine of its own.
    [[nodiscard]] FSM<C> machine(std::size_t agent) const {
        return detail::Access::make<FSM<C>>(inside_.copy_out("machine()", agent));
    }

    /// Removes an agent and gives it as a machine of its own. The last agent moves into its place, as with `remove`.
    [[nodiscard]] FSM<C> take(std::size_t agent) { return detail::Access::make<FSM<C>>(inside_.take(agent)); }

    /// Adds a copy of a machine. It is misuse if that has another chart, or a disabled transition.
    /// @return its index, which is the old `size()`.
    std::size_t adopt(const FSM<C>& fsm) { return inside_.adopt(detail::Access::inside(fsm)); }

    /// Makes room, so that adding up to this many agents allocates nothing, unless their own objects do.
    void reserve(std::size_t agents) { inside_.reserve(agents); }

    /// One frame for every agent. If a callback throws, the rest of the frame is skipped, but time has advanced for
    /// all.
    void update(detail::ContextSpan<C> agents, Seconds dt) { inside_.update(erased(agents), dt.value); }

    /// The same frame, with the same results, on the caller's threads. `parallel_for(count, job)` must call `job(i)`
    /// once for each `i` below `count`, and return when all have ended. Callbacks then run at the same time for
    /// different agents, so they may touch only their own, and reach others with `send`.
    template <std::invocable<std::size_t, detail::CrowdCore::Job> ParallelFor>
    void update(detail::ContextSpan<C> agents, Seconds dt, ParallelFor&& parallel_for) {
        inside_.update(erased(agents), dt.value, parallel_for);
    }

    /// @return whether an `on_event` ran or a transition took the event, or it was queued.
    template <detail::Sendable E>
    bool send(detail::ContextSpan<C> agents, std::size_t agent, E&& event) {
        if (inside_.can_send_at_once(agents.span.size(), agent)) [[likely]]
            return inside_.send_at_once(erased(agents), agent, event);
        return inside_.has_agent("send()", agent) && post("send()", agents, agent, std::forward<E>(event)) != 0;
    }

    /// If the agent is gone, nothing happens.
    template <detail::Sendable E>
    bool send(detail::ContextSpan<C> agents, AgentId agent, E&& event) {
        const std::optional<std::size_t> index = find(agent);
        return index && send(agents, *index, std::forward<E>(event));
    }

    /// Sends one event to every agent, in the order of their indices.
    /// @return how many took it; 0 inside a callback, where that is not yet known.
    template <detail::Sendable E>
    std::size_t broadcast(detail::ContextSpan<C> agents, E&& event) {
        const std::size_t taken = post("broadcast()", agents, detail::everyone, std::forward<E>(event));
        return inside_.is_inside_call() ? 0 : taken;
    }

    // As for an FSM.

    bool trigger(detail::ContextSpan<C> agents, std::size_t agent, TransitionId transition) {
        return inside_.has_agent("trigger()", agent) && detail::can_trigger(*data(), transition, agent) &&
               ask("trigger()", agents, agent, detail::trigger_request(transition));
    }

    void go_to(detail::ContextSpan<C> agents, std::size_t agent, StateId state) {
        if (!inside_.has_agent("go_to()", agent)) return;
        if (const auto target = detail::checked_target(*data(), state, agent)) {
            ask("go_to()", agents, agent, {detail::Cause::go_to, target, {}});
        }
    }

    template <std::convertible_to<std::string_view> Text>
    void go_to(detail::ContextSpan<C> agents, std::size_t agent, const Text& path) {
        if (!inside_.has_agent("go_to()", agent)) return;
        if (const StateId state = detail::named_state(data(), path, agent)) go_to(agents, agent, state);
    }

    /// Stops an agent and leaves it in its place.
    void stop(detail::ContextSpan<C> agents, std::size_t agent) {
        if (inside_.has_agent("stop()", agent)) ask("stop()", agents, agent, {detail::Cause::stop, 0, {}});
    }

    /// Starts a stopped agent again, with its owned objects as new.
    void start(detail::ContextSpan<C> agents, std::size_t agent) { inside_.start(erased(agents), agent); }

    void set_timer(std::size_t agent, TimerId timer, Seconds delay) {
        const detail::Ticks ticks = detail::to_ticks_or(delay.value, detail::never);
        if (inside_.has_agent("set_timer()", agent) && detail::check_timer(*data(), "set_timer()", timer, agent))
            inside_.adjust("set_timer()", agent,
                           detail::adjustment_of(detail::Adjustment::set_timer, timer.index(), ticks));
    }

    void cancel_timer(std::size_t agent, TimerId timer) {
        if (inside_.has_agent("cancel_timer()", agent) && detail::check_timer(*data(), "cancel_timer()", timer, agent))
            inside_.adjust("cancel_timer()", agent,
                           detail::adjustment_of(detail::Adjustment::cancel_timer, timer.index()));
    }

    template <detail::Keepable E>
    void forget(std::size_t agent, const E& event) {
        if (inside_.has_agent("forget()", agent))
            inside_.adjust("forget()", agent,
                           detail::adjustment_of(detail::Adjustment::forget, data()->key_of(detail::view_of(event))));
    }

    [[nodiscard]] bool is_in(std::size_t agent, StateId state) const {
        return inside_.view("is_in()", agent).active_index(state) != 0;
    }
    [[nodiscard]] bool is_in(std::size_t agent, std::string_view path) const {
        return is_in(agent, detail::named_state(data(), path, agent));
    }
    [[nodiscard]] StateId current(std::size_t agent) const {
        const detail::StateIndex leaf = inside_.leaf("current()", agent);
        return leaf == 0 ? StateId{} : data()->state_id(leaf);
    }
    [[nodiscard]] ActiveStates active(std::size_t agent) const {
        return detail::Access::make<ActiveStates>(inside_.view("active()", agent));
    }
    [[nodiscard]] double time_in(std::size_t agent, StateId state) const {
        return inside_.view("time_in()", agent).time_in(state);
    }
    [[nodiscard]] double time_left(std::size_t agent, TransitionId transition) const {
        return detail::time_left(inside_.view("time_left()", agent), transition);
    }
    [[nodiscard]] double time_left(std::size_t agent, TimerId timer) const {
        return detail::time_left(inside_.view("time_left()", agent), timer);
    }
    [[nodiscard]] double progress(std::size_t agent, TransitionId transition) const {
        return detail::progress(inside_.view("progress()", agent), transition);
    }
    [[nodiscard]] bool running(std::size_t agent) const {
        return !inside_.view("running()", agent).is(detail::Machine::halted);
    }
    [[nodiscard]] bool finished(std::size_t agent) const {
        const detail::StateIndex leaf = inside_.leaf("finished()", agent);
        return leaf != 0 && data()->states[leaf].top_final();
    }

    /// The pointer lasts until that agent goes, or the crowd is loaded or assigned to.
    template <class T>
    requires std::is_class_v<T>
    [[nodiscard]] T* get(std::size_t agent, detail::OwnerId owner) {
        return detail::find_object<T>(inside_.view("get()", agent), owner);
    }

    template <class T>
    requires std::is_class_v<T>
    [[nodiscard]] const T* get(std::size_t agent, detail::OwnerId owner) const {
        return detail::find_object<T>(inside_.view("get()", agent), owner);
    }

    /// How many agents are in a state. It takes time in line with `size()`.
    [[nodiscard]] std::size_t count(StateId state) const noexcept { return inside_.count(state); }
    [[nodiscard]] std::size_t count(std::string_view path) const { return count(detail::named_state(data(), path)); }

    [[nodiscard]] std::size_t size() const noexcept { return inside_.size(); }
    [[nodiscard]] bool empty() const noexcept { return size() == 0; }

    /// Every agent, as `FSM::save` would, and the order between them.
    [[nodiscard]] std::vector<std::byte> save() const { return detail::save_crowd(inside_); }

    /// A number that covers all that `save` does, for finding desyncs. It allocates nothing, and is the same on every
    /// platform, for a copy, and after a save and a load.
    [[nodiscard]] std::uint64_t checksum() const { return detail::checksum_of_crowd(inside_); }

    /// Replaces all the agents, so `size()` may change; or else, if even one does not fit, changes nothing.
    LoadResult load(std::span<const std::byte> bytes, LoadOptions options = {}) {
        return detail::load_crowd(inside_, bytes, options);
    }

    /// The hook that lets a crowd be a member of something saved.
    void serialize(Archive& archive, LoadOptions options = {}) { detail::transfer_crowd(archive, inside_, options); }

    [[nodiscard]] Chart<C> chart() const noexcept { return detail::Access::make<Chart<C>>(inside_.share()); }

private:
    friend struct detail::Access;

    [[nodiscard]] const detail::ChartData* data() const noexcept { return inside_.chart(); }

    static detail::Contexts erased(detail::ContextSpan<C> agents) noexcept {
        return {static_cast<std::byte*>(const_cast<void*>(static_cast<const void*>(agents.span.data()))),
                agents.span.size(), sizeof(C)};
    }

    template <detail::Sendable E>
    STANCE_INLINE std::size_t post(const char* name, detail::ContextSpan<C> agents, std::size_t agent, E&& event) {
        return inside_.request(name, erased(agents), agent, {detail::Cause::event, 0, detail::view_of(event)},
                               [&](auto& queue) -> detail::Message& { return queue.push(std::forward<E>(event)); });
    }

    bool ask(const char* name, detail::ContextSpan<C> agents, std::size_t agent, const detail::Request& request) {
        return inside_.request(name, erased(agents), agent, request,
                               [&](auto& queue) -> detail::Message& { return queue.push_request(request); }) != 0;
    }

    detail::CrowdCore inside_;
};

}  // namespace stance

#pragma pop_macro("new")
