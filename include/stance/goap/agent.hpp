#pragma once
#pragma push_macro("new")
#undef new

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <stance/detail/archive/envelope.hpp>
#include <stance/detail/base/owners.hpp>
#include <stance/goap/detail/agent_data.hpp>
#include <stance/goap/detail/agent_save.hpp>
#include <stance/goap/phase.hpp>
#include <stance/goap/role_builder.hpp>
#include <stance/load_result.hpp>

namespace stance::goap {

/// One character that plays a `Role`. As with an `FSM`, the context is passed to every call and never stored, and
/// misuse is the same: updating before `start`, a bad `dt`, or updating, copying, saving or loading from a callback.
///
/// A copy is exact and independent. Neither copying nor destroying runs any hook.
template <class C>
class Agent {
public:
    Agent() = default;
    explicit Agent(const Role<C>& role) : inside_{role ? Data{role.data_} : Data{}} {}
    Agent(const Agent& other) : inside_{other.inside_} {}
    Agent(Agent&&) noexcept = default;
    ~Agent() = default;

    /// Between agents of one role it allocates nothing, unless their action objects do, or the plan is longer than
    /// the domain has actions. If it throws, nothing has changed.
    Agent& operator=(const Agent& other) {
        if (this == &other) return *this;
        require_rest("an agent was assigned to");
        if (inside_.has_room_for(other.inside_)) {
            inside_.overwrite(other.inside_);
        } else {
            replace(Data{other.inside_});
        }
        return *this;
    }

    Agent& operator=(Agent&& other) noexcept {
        Data taken = std::move(other.inside_);  // first, since one of this agent's action objects may own `other`
        inside_ = std::move(taken);
        return *this;
    }

    /// Enters Plan. Nothing is chosen until the first update. A stopped agent begins a new life: its action objects
    /// return to their prototypes, and it forgets every fact that has not been set since the `stop`.
    void start(detail::Context<C> context) {
        if (inside_.mind.has_lived && inside_.role && !running()) inside_.renew();
        enter_plan(context, "start()");
    }

    /// As `start`, but a stopped agent keeps its facts and its action objects.
    void resume(detail::Context<C> context) {
        inside_.mind.has_lived = false;
        enter_plan(context, "resume()");
    }

    /// Aborts the action under way, and forgets the plan and what it was waiting to retry. Updates then do nothing.
    /// From a callback, it takes effect before that update returns.
    void stop(detail::Context<C> context) {
        if (running()) drive(context, 0, "stop()", [this](Turn& turn) { inside_.machine.stop(turn); });
    }

    /// Runs the sensors, reviews the goals and the plan, aborts the action if it must, begins the next if it is free,
    /// and gives `dt` to one `move` or one `perform`. A finished action's effects are written to the world.
    void update(detail::Context<C> context, Seconds dt) {
        drive(context, dt.value, "update()", [&](Turn& turn) { inside_.machine.update(turn, dt); });
    }

    /// Makes the next update search again, with every goal and action given another chance. For a change that no
    /// fact shows, such as a cost.
    void replan() noexcept {
        inside_.mind.must_search = true;
        inside_.mind.end_waits();
    }

    /// What the agent believes. The game may set facts that have no sensor.
    [[nodiscard]] World& world() noexcept { return inside_.mind.world; }
    [[nodiscard]] const World& world() const noexcept { return inside_.mind.world; }
    [[nodiscard]] const Domain& domain() const { return role("domain()").domain; }

    [[nodiscard]] bool running() const noexcept { return inside_.machine.running(); }
    [[nodiscard]] Phase phase() const noexcept { return inside_.phase(); }

    /// The name of the goal being pursued, or empty.
    [[nodiscard]] std::string_view goal() const noexcept {
        if (!running() || !inside_.mind.goal) return {};
        return inside_.role->goals[*inside_.mind.goal].name;
    }

    /// The action under way, or null.
    [[nodiscard]] ActionId action() const noexcept { return running() ? inside_.mind.action : ActionId{}; }

    /// What is left of the plan, the action under way included. It lasts until the agent next changes.
    [[nodiscard]] std::span<const ActionId> steps() const noexcept { return inside_.mind.steps.left(); }

    /// This agent's own object for an action; null unless it has one of exactly that type. The pointer lasts until
    /// the agent is assigned to, loaded, started again or destroyed.
    template <std::derived_from<Action<C>> T>
    [[nodiscard]] T* get(ActionId id) noexcept {
        return find_object<T>(id);
    }
    template <std::derived_from<Action<C>> T>
    [[nodiscard]] const T* get(ActionId id) const noexcept {
        return find_object<T>(id);
    }

    [[nodiscard]] std::vector<std::byte> save() const {
        return detail::write_save(detail::SaveKind::planning_agent, [this](Archive& archive) { write(archive); });
    }

    /// Runs no hooks, and changes nothing if it fails. The role may have been patched since the save.
    LoadResult load(std::span<const std::byte> bytes) {
        Data loaded = blank();
        LoadResult result = detail::read_save(bytes, detail::SaveKind::planning_agent,
                                              [&](Archive& archive) { detail::planning::read_agent(archive, loaded); });
        if (result) replace(std::move(loaded));
        return result;
    }

    /// A number that is the same, on every platform, for agents whose saves would be the same. It is for finding
    /// desyncs, and allocates nothing.
    [[nodiscard]] std::uint64_t checksum() const {
        return detail::checksum_of([this](Archive& archive) { write(archive, "checksum()"); });
    }

    /// Saves or loads the agent as a member of something larger.
    void serialize(Archive& archive) {
        if (!detail::begin_embedded(archive, detail::SaveKind::planning_agent, inside_,
                                    static_cast<bool>(inside_.role)))
            return;
        if (archive.saving()) return write(archive);
        Data loaded = blank();
        detail::planning::read_agent(archive, loaded);
        if (archive.ok()) replace(std::move(loaded));
    }

private:
    friend struct detail::Access;
    using Data = detail::planning::AgentData<C>;
    using Turn = detail::planning::Turn<C>;

    const detail::planning::RoleData<C>& role(std::string_view call) const {
        if (!inside_.role) detail::fail({call, " was called on an agent that has no role. Construct it from one."});
        return *inside_.role;
    }

    void require_rest(const char* what) const { detail::is_at_rest(detail::Access::inside(inside_.machine), what); }

    template <class Call>
    void drive(detail::Context<C> context, double dt, std::string_view name, Call call) {
        const detail::planning::AgentCall<C> agent{role(name), inside_.mind, inside_.objects, workspace_,
                                                   *static_cast<C*>(context.address)};
        Turn turn{&agent, dt};
        call(turn);
    }

    void enter_plan(detail::Context<C> context, std::string_view name) {
        drive(context, 0, name, [this](Turn& turn) { inside_.machine.start(turn); });
    }

    void write(Archive& archive, std::string_view call = "save()") const {
        role(call);
        require_rest("an agent was saved");
        detail::planning::write_agent(archive, inside_);
    }

    [[nodiscard]] Data blank() const {
        role("load()");
        require_rest("an agent was loaded");
        return Data{inside_.role};
    }

    /// Keeps the machine's observer.
    void replace(Data&& other) noexcept {
        detail::Access::inside(other.machine).attach(detail::Access::inside(inside_.machine).sink());
        inside_ = std::move(other);
    }

    template <class T>
    [[nodiscard]] T* find_object(ActionId id) const noexcept {
        if (!inside_.role || !inside_.role->domain.owns(id)) return nullptr;
        const auto object = inside_.role->actions[id.index()].object;
        return object ? inside_.objects[*object].template as<T>() : nullptr;
    }

    Data inside_;
    detail::Owned<detail::planning::Workspace> workspace_;
};

/// An agent as a state of a larger chart: it resumes on entry, updates on each stay and stops on exit. To end it
/// early, leave the state. Assigning to the machine makes the agent anew, which allocates and drops its observer.
///
///     auto calm = b.state("Calm", goap::AgentState{role});
///     fsm.get<goap::AgentState<Guard>>(calm)->agent
template <class C>
class AgentState : public State<C> {
public:
    explicit AgentState(const Role<C>& role) : agent{role} {}

    // An exception can make the outer machine skip an enter or an exit. So enter stops an agent that is still running,
    // and stay resumes one that is not.
    void enter(C& context, Control&) override {
        agent.stop(context);
        agent.resume(context);
    }
    void stay(C& context, Control& control) override {
        if (!agent.running()) agent.resume(context);
        agent.update(context, control.dt());
    }
    void exit(C& context, Control&) override { agent.stop(context); }
    void serialize(Archive& archive) override { agent.serialize(archive); }

    Agent<C> agent;
};

}  // namespace stance::goap

#pragma pop_macro("new")
