#pragma once
#pragma push_macro("new")
#undef new

#include <concepts>
#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

#include <stance/detail/base/owners.hpp>
#include <stance/goap/action.hpp>
#include <stance/goap/detail/role_data.hpp>
#include <stance/goap/detail/turn.hpp>

namespace stance::detail::planning {

template <class Stored, class F>
void set_callback(Stored& stored, F&& function, std::string_view kind, std::string_view name) {
    if (stored.set(std::forward<F>(function))) return;
    fail({kind, " \"", name, "\" was given a null callback. Pass a function, or leave it out."});
}

inline Ticks retry_ticks(Seconds delay) {
    const Ticks ticks = to_ticks_or(delay.value, longest_span);
    if (ticks == 0) fail({"retry_after() was given a delay that is not positive. Give it one that is."});
    return ticks;
}

}  // namespace stance::detail::planning

namespace stance::goap {

template <class C>
class Agent;
template <class C>
class RoleBuilder;

/// What one kind of agent senses, wants and can do. It is immutable, and a cheap handle that its agents keep alive.
template <class C>
class Role {
public:
    Role() = default;
    explicit operator bool() const noexcept { return static_cast<bool>(data_); }

private:
    friend Agent<C>;
    friend RoleBuilder<C>;

    detail::Shared<detail::planning::RoleData<C>> data_;
};

/// Fills in a goal, while its builder lives. Each call replaces an earlier one of its kind.
template <class C>
class GoalRef {
public:
    /// The greatest is the most urgent. The default is 0.
    template <class Number>
    requires std::is_arithmetic_v<Number> GoalRef priority(Number fixed)
    const {
        rule().fixed_priority = static_cast<double>(fixed);
        rule().priority = {};
        return *this;
    }

    /// `double(const C&)`, asked on every update. While an action is being performed, its goal keeps at least the
    /// priority that it had when the performing began.
    template <detail::Storable F>
    requires(!std::is_arithmetic_v<std::decay_t<F>>) GoalRef priority(F&& function)
    const {
        detail::planning::set_callback(rule().priority, std::forward<F>(function), "goal", rule().name);
        return *this;
    }

    /// `bool(const C&)`. The goal is wanted only while it holds.
    template <detail::Storable F>
    GoalRef when(F&& guard) const {
        detail::planning::set_callback(rule().wanted, std::forward<F>(guard), "goal", rule().name);
        return *this;
    }

private:
    friend RoleBuilder<C>;

    GoalRef(detail::planning::RoleData<C>& given_role, std::size_t index) noexcept
        : role_{&given_role}, index_{index} {}
    [[nodiscard]] detail::planning::GoalRule<C>& rule() const noexcept { return role_->goals[index_]; }

    detail::planning::RoleData<C>* role_;
    std::size_t index_;
};

/// Says how an action is carried out, while its builder lives. Each function stands for the hook of that name in
/// `Action`, and replaces the object's hook or an earlier call.
template <class C>
class HooksRef {
public:
    /// `bool(const C&)`
    template <detail::Storable F>
    HooksRef available(F&& function) const {
        return set(rule().available, std::forward<F>(function));
    }

    /// This role's price for the action, whatever the domain's: zero or more, or `ruled_out`.
    HooksRef cost(double fixed) const {
        const double price = role_->domain.cost(id_, [fixed](ActionId, double) { return fixed; });  // validates it
        return set(rule().cost, [price] { return price; });
    }

    /// `double(const C&, [double usual_cost])`
    template <detail::Storable F>
    requires(!std::is_arithmetic_v<std::decay_t<F>>) HooksRef cost(F&& function)
    const { return set(rule().cost, std::forward<F>(function)); }

    /// `void(C&)`
    template <detail::Storable F>
    HooksRef begin(F&& function) const {
        return set(rule().begin, std::forward<F>(function));
    }

    /// `Progress(C&, [Tick | float dt])`. It gives the action a place. One that returns nothing is done at once.
    template <detail::Storable F>
    HooksRef move(F&& function) const {
        set(rule().move, std::forward<F>(function));
        rule().has_place = true;
        return *this;
    }

    /// `Progress(C&, [Tick | float dt])`. One that returns nothing is done at once.
    template <detail::Storable F>
    HooksRef perform(F&& function) const {
        return set(rule().perform, std::forward<F>(function));
    }

    /// `void(C&)`
    template <detail::Storable F>
    HooksRef abort(F&& function) const {
        return set(rule().abort, std::forward<F>(function));
    }

    /// `void(C&, [Ending])`
    template <detail::Storable F>
    HooksRef end(F&& function) const {
        return set(rule().end, std::forward<F>(function));
    }

    /// Once this action is being performed, only `stop` and its own failure interrupt it.
    HooksRef committed(bool on = true) const {
        rule().committed = on;
        return *this;
    }

    /// How long this action is left alone after it fails, in place of the role's delay.
    HooksRef retry_after(Seconds delay) const {
        rule().retry_delay = detail::planning::retry_ticks(delay);
        return *this;
    }

private:
    friend RoleBuilder<C>;

    HooksRef(detail::planning::RoleData<C>& given_role, ActionId given_id) noexcept
        : role_{&given_role}, id_{given_id} {}
    [[nodiscard]] detail::planning::ActionRule<C>& rule() const noexcept { return role_->actions[id_.index()]; }

    template <class Stored, class F>
    HooksRef set(Stored& stored, F&& function) const {
        detail::planning::set_callback(stored, std::forward<F>(function), "action", role_->domain.name(id_));
        return *this;
    }

    detail::planning::RoleData<C>* role_;
    ActionId id_;
};

/// Describes a `Role` for the context type `C`. Callbacks are lambdas, functions or member pointers, and may leave out
/// their parameters. A mistake throws `stance::Error` (or aborts) at the call that makes it.
template <class C>
class RoleBuilder {
public:
    /// Copies the domain as it is now, so finish that first. Its facts and ids stay good.
    explicit RoleBuilder(const Domain& given_domain) {
        role_.domain = given_domain;
        role_.actions.resize(role_.domain.action_count());
    }

    /// Sets `fact` to `bool(C&)` at the start of every update. Sensors run in the order added.
    template <detail::Storable F>
    RoleBuilder& sensor(Fact fact, F&& read) {
        admit(role_.domain.owns(fact), "a sensor has a fact");
        detail::planning::SensorRule<C> rule{{}, {}, fact};
        detail::planning::set_callback(rule.read, std::forward<F>(read), "the sensor of", role_.domain.name(fact));
        role_.sensors.push_back(std::move(rule));
        return *this;
    }

    /// A sensor for any number of facts: `void(C&, World&)`.
    template <std::invocable<C&, World&> F>
    RoleBuilder& sensor(F&& write) {
        detail::planning::SensorRule<C> rule;
        detail::planning::set_callback(rule.write, std::forward<F>(write), "the builder's", "sensor");
        role_.sensors.push_back(std::move(rule));
        return *this;
    }

    /// Adds a goal, which is wanted whenever its conditions do not all hold.
    GoalRef<C> goal(std::string_view name, Goal conditions) {
        if (name.empty()) detail::fail({"a goal has an empty name. Give it one."});
        if (role_.find_goal(name)) detail::fail({"there are two goals named \"", name, "\". Rename one of them."});
        for (const Condition condition : conditions) {
            if (!role_.domain.owns(condition.fact())) admit(false, detail::concat({"goal \"", name, "\" has a fact"}));
        }
        role_.goals.push_back({detail::String{name}, std::move(conditions)});
        return {role_, role_.goals.size() - 1};
    }

    /// An action of which nothing is said has no place, and is done at once.
    HooksRef<C> action(ActionId id) {
        admit(role_.domain.owns(id), "action() was given an action");
        return {role_, id};
    }

    /// Gives each agent its own copy of `object` for this action. It is copied as a `T`, so pass it as its own class.
    template <class From, detail::Prototype<Action<C>> T = std::remove_cvref_t<From>>
    HooksRef<C> action(ActionId id, From&& object) {
        static_assert(!std::is_same_v<T, Action<C>>,
                      "stance: an action object is copied, and a copy made through Action<C>& would lose its "
                      "overrides. Pass the object as its own class.");
        const HooksRef<C> hooks = action(id);
        auto& rule = hooks.rule();
        if (rule.object) detail::fail({"action \"", role_.domain.name(id), "\" has two objects. Remove one of them."});
        if (detail::is_part_of_another<From>(object)) {
            detail::fail({"action \"", role_.domain.name(id),
                          "\" has an object that was passed as one of its bases, so the copy would lose its overrides. "
                          "Pass it as its own class."});
        }
        role_.prototypes.emplace_back(std::in_place_t{}, std::forward<From>(object));
        rule.object = role_.prototypes.size() - 1;
        // Unless `move` is overridden, its name still refers to the base's member.
        using Inherited = Progress (Action<C>::*)(C&, Tick);
        if constexpr (!requires(Inherited inherited) { inherited = &T::move; }) rule.has_place = true;
        return hooks;
    }

    /// Ignores the goals: whenever the agent is free, it takes the cheapest action that can run, and sees it through.
    RoleBuilder& greedy(bool on = true) {
        role_.greedy = on;
        return *this;
    }

    /// How long a goal with no plan, or an action that failed, is left alone. The default is one second.
    RoleBuilder& retry_after(Seconds delay) {
        role_.retry_delay = detail::planning::retry_ticks(delay);
        return *this;
    }

    /// The budget of each search. The default is 10,000.
    RoleBuilder& max_nodes(std::size_t nodes) {
        role_.max_nodes = nodes;
        return *this;
    }

    /// `bool(C&)`, asked each time an agent is about to search, and only then. An agent that is told no keeps to a plan
    /// that still works, or else waits, and asks again on its next update. Use it to spread searches over frames.
    template <detail::Storable F>
    RoleBuilder& may_search(F&& permit) {
        detail::planning::set_callback(role_.may_search, std::forward<F>(permit), "the builder's", "may_search");
        return *this;
    }

    /// `void(C&, std::string_view goal, const Plan&)`, told of each new plan and of each search that finds none.
    template <detail::Storable F>
    RoleBuilder& on_plan(F&& observer) {
        detail::planning::set_callback(role_.on_plan, std::forward<F>(observer), "the builder's", "on_plan");
        return *this;
    }

    /// `Planner&(C&)`: lets the agents of one thread share a planner's memory. Otherwise each makes its own.
    template <detail::Storable F>
    RoleBuilder& planner(F&& find) {
        detail::planning::set_callback(role_.shared_planner, std::forward<F>(find), "the builder's", "planner");
        return *this;
    }

    /// The builder can go on to make other roles, which does not affect this one.
    [[nodiscard]] Role<C> build() const {
        if (role_.goals.empty() && !role_.greedy) detail::fail({"a role has no goals. Add one, or call greedy()."});
        auto data = detail::Shared<detail::planning::RoleData<C>>::make(role_);
        data->find_read_facts();
        data->states = detail::planning::Turn<C>::make_chart();
        Role<C> role;
        role.data_ = std::move(data);
        return role;
    }

private:
    static void admit(bool owned, std::string_view fault) {
        if (owned) return;
        detail::fail({fault, " that is not in the builder's domain. Finish the domain first, and use only its own."});
    }

    detail::planning::RoleData<C> role_;
};

}  // namespace stance::goap

#pragma pop_macro("new")
