// "ecs": the enemies of "crowd" as EnTT entities, with each kind of context that a crowd can be given.
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <entt/entity/registry.hpp>

#include "machines/charts.hpp"
#include "machines/crowd_world.hpp"
#include "shuffle.hpp"

namespace workload {
namespace {

/// Each entity has an `Enemy` and this, which stands for the components that the chart does not use.
struct Sprite {
    std::uint32_t picture = 0;
};

/// Entities' numbers are in no order, as they are once a game has recycled them for a while.
struct Entities {
    explicit Entities(std::size_t count) {
        std::vector<entt::entity> created(count);
        registry.create(created.begin(), created.end());
        for (const std::uint32_t number : shuffled_numbers(count)) {
            registry.emplace<Enemy>(created[number], static_cast<std::uint32_t>(all.size()));
            registry.emplace<Sprite>(created[number]);
            all.push_back(created[number]);
        }
    }

    entt::registry registry;
    std::vector<entt::entity> all;
};

/// A context that leads to its enemy with `*`.
struct Handle {
    static constexpr int warm_up_frames = Enemy::warm_up_frames;
};

template <std::derived_from<Handle> H>
std::uint32_t checksum_of(const std::vector<H>& handles) {
    std::vector<Enemy> enemies;
    enemies.reserve(handles.size());
    for (const H& handle : handles) enemies.push_back(*handle);
    return workload::checksum_of(enemies);
}

/// Finds the pool, and then the entity in it, on every use.
struct ByRegistry : Handle {
    ByRegistry(entt::registry& world, entt::entity self) : registry{&world}, entity{self} {}
    Enemy& operator*() const { return registry->get<Enemy>(entity); }

    entt::registry* registry;
    entt::entity entity;
};

/// Finds only the entity.
struct ByPool : Handle {
    ByPool(entt::registry& world, entt::entity self) : pool{&world.storage<Enemy>()}, entity{self} {}
    Enemy& operator*() const { return pool->get(entity); }

    entt::storage_for_t<Enemy>* pool;
    entt::entity entity;
};

/// Points to one row of an owning group. Rows never move, and the group fills a gap with its last, as a crowd does.
struct ByRow : Handle {
    ByRow(entt::registry& world, entt::entity self) : enemy{&world.group<Enemy, Sprite>().get<Enemy>(self)} {}
    Enemy& operator*() const { return *enemy; }

    Enemy* enemy;
};

/// `enemy_chart`, through a handle.
template <class H>
stance::Chart<H> handle_chart() {
    stance::Builder<H> b;
    auto search = b.state("Search").on_stay([](H& e) { (*e).search(); });
    auto chase = b.state("Chase").on_stay([](H& e) { (*e).chase(); });
    auto attack = b.state("Attack").on_enter([](H& e) { (*e).engage(); }).on_stay([](H& e) { (*e).attack(); });
    auto flee = b.state("Flee").on_stay([](H& e) { (*e).flee(); });
    auto sleep = b.state("Sleep");
    search.to(chase).when([](const H& e) { return (*e).sees_player(); });
    search.to(sleep).when([](const H& e) { return (*e).tired(); });
    chase.to(attack).when([](const H& e) { return (*e).in_range(); });
    attack.to(flee).when([](const H& e) { return (*e).hurt(); });
    attack.to(search).when([](const H& e) { return (*e).won(); }).then([](H& e) { (*e).score(); });
    flee.to(sleep).when([](const H& e) { return (*e).safe(); });
    sleep.to(search).after(sleep_seconds).then([](H& e) { (*e).wake(); });
    return b.build();
}

template <class H>
struct Handles : Entities {
    explicit Handles(std::size_t count) : Entities{count} {
        for (const entt::entity entity : all) agents.emplace_back(registry, entity);
    }

    std::vector<H> agents;
};

template <class H>
struct CrowdOfHandles : Handles<H> {
    explicit CrowdOfHandles(std::size_t count) : Handles<H>{count} {
        for (H& agent : this->agents) machines.add(agent);
    }

    void frame() { machines.update(this->agents, frame_seconds); }

    stance::Crowd<H> machines{handle_chart<H>()};
};

/// A machine as one more component, and a view over the two. The handles serve only the checksum.
template <MachineOf<Enemy> Machine>
struct Components : Handles<ByPool> {
    explicit Components(std::size_t count) : Handles{count} {
        for (const ByPool& agent : agents) registry.emplace<Machine>(agent.entity, *agent);
    }

    void frame() {
        registry.view<Machine, Enemy>().each([](Machine& machine, Enemy& e) { machine.update(e, frame_seconds); });
    }
};

using SwitchComponents = Components<Plain<EnemySwitch>>;
using FsmComponents = Components<Started<Enemy, enemy_chart>>;

BENCHMARK(crowd<OneByOne<Plain<EnemySwitch>>>)->Name("ecs/switch")->Arg(100'000);
BENCHMARK(crowd<InCrowd<enemy_chart>>)->Name("ecs/crowd_vector")->Arg(100'000);
BENCHMARK(crowd<CrowdOfHandles<ByRow>>)->Name("ecs/crowd_group")->Arg(100'000);
BENCHMARK(crowd<CrowdOfHandles<ByPool>>)->Name("ecs/crowd_pools")->Arg(100'000);
BENCHMARK(crowd<CrowdOfHandles<ByRegistry>>)->Name("ecs/crowd_registry")->Arg(100'000);
BENCHMARK(crowd<SwitchComponents>)->Name("ecs/switch_component")->Arg(100'000);
BENCHMARK(crowd<FsmComponents>)->Name("ecs/fsm_component")->Arg(100'000);

}  // namespace
}  // namespace workload
