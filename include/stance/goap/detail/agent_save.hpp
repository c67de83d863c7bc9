// The payload of an agent's save, which docs/save-format.md specifies. Facts, goals and actions are saved by name. A
// name that the role no longer has is passed over, and a plan that no longer works is made afresh.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include <stance/archive.hpp>
#include <stance/detail/base/owners.hpp>
#include <stance/goap/detail/agent_data.hpp>

namespace stance::detail::planning {

/// Writes a count, and then `write(index)` for each index below `size` that is `included`.
template <class Filter, class Write>
void write_list(ByteStream& stream, std::size_t size, Filter included, Write write) {
    std::size_t count = 0;
    for (std::size_t index = 0; index < size; ++index) count += included(index) ? 1U : 0U;
    stream.write_number(count);
    for (std::size_t index = 0; index < size; ++index) {
        if (included(index)) write(index);
    }
}

/// Reads a count, and then that many items that start with a name.
template <class Read>
void read_list(ByteStream& stream, Read read) {
    for (std::size_t left = stream.read_count(); left != 0 && stream.ok(); --left) read(stream.text());
}

constexpr bool is_known(goap::Phase phase) noexcept {
    using goap::Phase;
    return phase == Phase::stopped || phase == Phase::plan || phase == Phase::move_to || phase == Phase::animate;
}

inline Ticks read_ticks(Archive& archive, Ticks most) {
    Ticks ticks = 0;
    archive(ticks);
    if (ticks < 0) stream_of(archive).fail(LoadStatus::corrupt, {"an agent's timer is negative"});
    return earlier(ticks, most);
}

template <class C>
void transfer_object(Archive& archive, std::string_view name, const OwnedAction<C>& object) {
    if (!archive.ok()) return;
    stream_of(archive).group([&] { object.serialize(archive); });
    if (!archive.ok()) stream_of(archive).blame({"action \"", name, "\""});
}

template <class Filter>
void write_facts(ByteStream& stream, const goap::Domain& domain, Filter included) {
    write_list(
        stream, domain.fact_count(), [&](std::size_t fact) { return included(domain.fact_at(fact)); },
        [&](std::size_t fact) { stream.text(domain.name(domain.fact_at(fact))); });
}

template <class Read>
void read_facts(ByteStream& stream, const goap::Domain& domain, Read read) {
    read_list(stream, [&](std::string_view name) {
        if (const std::optional<goap::Fact> fact = domain.find_fact(name)) read(*fact);
    });
}

template <class C>
void write_agent(Archive& archive, const AgentData<C>& agent) {
    ByteStream& stream = stream_of(archive);
    const RoleData<C>& role = *agent.role;
    const goap::Domain& domain = role.domain;
    const Mind& mind = agent.mind;
    const auto write = [&](auto... values) { archive(values...); };
    const auto action_name = [&](std::size_t action) { return stream.text(domain.name(domain.action_at(action))); };

    stream.write_version();
    write(agent.phase(), mind.must_search, mind.elapsed);
    stream.text(mind.action ? std::string_view{domain.name(mind.action)} : "");
    stream.text(mind.goal ? std::string_view{role.goals[*mind.goal].name} : "");
    stream.write_number(mind.steps.left().size());
    for (const goap::ActionId step : mind.steps.left()) action_name(step.index());

    write_facts(stream, domain, [&](goap::Fact fact) { return mind.world.holds(fact); });

    const auto is_waiting = [&](std::size_t goal) { return mind.goals[goal].wait != 0; };
    write_list(stream, role.goals.size(), is_waiting, [&](std::size_t goal) {
        const GoalRecord& record = mind.goals[goal];
        stream.text(role.goals[goal].name);
        stream.text(record.missing ? std::string_view{domain.name(record.missing->fact())} : "");
        write(record.missing && record.missing->value(), record.out_of_budget, record.wait);
    });

    const auto is_resting = [&](std::size_t action) { return mind.rests[action] != 0; };
    write_list(stream, domain.action_count(), is_resting, [&](std::size_t action) {
        action_name(action);
        write(mind.rests[action]);
    });

    const auto has_object = [&](std::size_t action) { return role.actions[action].object.has_value(); };
    write_list(stream, domain.action_count(), has_object, [&](std::size_t action) {
        transfer_object(archive, action_name(action), agent.objects[*role.actions[action].object]);
    });

    write(mind.least_priority, mind.awaits_search, mind.has_lived);
    write_facts(stream, domain, [&](goap::Fact fact) {
        return role.read_facts.holds(fact) && mind.world.holds(fact) != mind.expected.holds(fact);
    });
    write_facts(stream, domain,
                [&](goap::Fact fact) { return mind.has_lived && mind.world.holds(fact) && !mind.is_left_over(fact); });
}

template <class C>
void read_waits(Archive& archive, const RoleData<C>& role, Mind& mind) {
    ByteStream& stream = stream_of(archive);
    read_list(stream, [&](std::string_view name) {
        GoalRecord record;
        const std::optional<goap::Fact> missing = role.domain.find_fact(stream.text());
        bool value = false;
        archive(value, record.out_of_budget);
        if (missing) record.missing = goap::Condition{*missing, value};
        record.wait = read_ticks(archive, role.retry_delay);
        if (const auto goal = role.find_goal(name)) mind.goals[*goal] = record;
    });
    read_list(stream, [&](std::string_view name) {
        const Ticks rest = read_ticks(archive, longest_span);
        if (const auto action = role.domain.find_action(name)) {
            mind.rests[action->index()] = earlier(rest, role.rest_for(*action));
        }
    });
}

template <class C>
void read_objects(Archive& archive, AgentData<C>& agent) {
    ByteStream& stream = stream_of(archive);
    read_list(stream, [&](std::string_view name) {
        const std::optional<goap::ActionId> action = agent.role->domain.find_action(name);
        const auto object = action ? agent.role->actions[action->index()].object : std::nullopt;
        if (!object) return stream.group([&] { stream.skip_rest(); });
        transfer_object(archive, name, agent.objects[*object]);
    });
}

/// Puts a new agent's machine in `phase`.
template <class C>
void restore_phase(AgentData<C>& agent, goap::Phase phase) {
    const AgentChart<C>& states = agent.role->states;
    Turn<C> silent;
    agent.machine.start(silent);
    if (phase == goap::Phase::stopped) {
        agent.mind.action = {};
        agent.mind.drop_plan();
        agent.machine.stop(silent);
    } else if (phase != goap::Phase::plan) {
        agent.machine.go_to(silent, phase == goap::Phase::move_to ? states.move_to : states.animate);
    }
}

/// `agent` is new, and is to be thrown away unless the archive is still ok.
template <class C>
void read_agent(Archive& archive, AgentData<C>& agent) {
    ByteStream& stream = stream_of(archive);
    const RoleData<C>& role = *agent.role;
    const goap::Domain& domain = role.domain;
    Mind& mind = agent.mind;

    auto phase = goap::Phase::stopped;
    archive(phase, mind.must_search);
    if (!is_known(phase)) stream.fail(LoadStatus::corrupt, {"an agent is in an unknown state"});
    mind.elapsed = read_ticks(archive, longest_span);
    const std::string_view action = stream.text();
    mind.action = domain.find_action(action).value_or(goap::ActionId{});
    if (!action.empty() && !mind.action && phase != goap::Phase::stopped) phase = goap::Phase::plan;  // patched away
    mind.goal = role.find_goal(stream.text());
    Vector<goap::ActionId> steps;
    read_list(stream, [&](std::string_view name) {
        if (const auto step = domain.find_action(name)) steps.push_back(*step);
    });
    mind.steps.assign(steps);
    read_facts(stream, domain, [&](goap::Fact fact) { mind.world.set(fact); });
    read_waits(archive, role, mind);
    read_objects(archive, agent);
    mind.expected = mind.world;
    if (stream.version() >= 3) {
        bool has_lived = false;
        archive(mind.least_priority, mind.awaits_search, has_lived);
        read_facts(stream, domain, [&](goap::Fact fact) { mind.expected.set(fact, !mind.world.holds(fact)); });
        if (has_lived && phase == goap::Phase::stopped) mind.note_stop();
        read_facts(stream, domain, [&](goap::Fact fact) { mind.world.set(fact); });
    }

    // A patch may have broken the plan. A free agent finds that out for itself, but a busy one looks no further than
    // its action. Costs are left out of the test, since an agent may give a price to what its domain rules out.
    goap::World end = mind.expected;
    const auto no_cost = [](goap::ActionId, double) { return 0.0; };
    if (mind.goal && mind.action && !replay(domain, steps, end, role.goals[*mind.goal].conditions, no_cost)) {
        mind.must_search = true;
    }
    restore_phase(agent, phase);
}

}  // namespace stance::detail::planning
