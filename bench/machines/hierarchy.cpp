// The enemy nested two deep under an any(), and as one of three parallel regions.
#include "machines/charts.hpp"
#include "machines/crowd_world.hpp"

namespace workload {
namespace {

stance::Chart<Enemy> nested_chart() {
    stance::Builder<Enemy> b;
    auto calm = b.state("Calm");
    add_enemy(calm, b.state("Combat"));
    b.any().to(b.final_state("Dead")).when([](const Enemy& e) { return e.health <= 0; });
    return b.build();
}

struct NestedSwitch {
    STANCE_INLINE void update(Enemy& e, float dt) {
        if (dead) return;
        if (e.health <= 0) {
            dead = true;
        } else {
            alive.update(e, dt);
        }
    }

    EnemySwitch alive;
    bool dead = false;
};

// Beside the enemy's behaviour, a weapon cycles on timers and a torch follows its distance. Both only count.
constexpr float aim_seconds = 0.5F;
constexpr float reload_seconds = 0.25F;

stance::Chart<Enemy> regions_chart() {
    stance::Builder<Enemy> b;
    auto all = b.parallel("Enemy");
    auto torch = all.state("Torch");
    auto lit = torch.state("Lit").on_stay([](Enemy& e) { e.kills += 2; });
    auto dark = torch.state("Dark");
    lit.to(dark).when([](const Enemy& e) { return e.distance < 20; });
    dark.to(lit).when([](const Enemy& e) { return e.distance > 100; });
    auto weapon = all.state("Weapon");
    auto aim = weapon.state("Aim");
    auto reload = weapon.state("Reload").on_enter([](Enemy& e) { e.kills += 3; });
    aim.to(reload).after(aim_seconds);
    reload.to(aim).after(reload_seconds);
    auto behaviour = all.state("Behaviour");
    add_enemy(behaviour, behaviour);
    return b.build();
}

struct RegionsSwitch {
    STANCE_INLINE void update(Enemy& e, float dt) {
        if (lit ? e.distance < 20 : e.distance > 100) {
            lit = !lit;
        } else if (lit) {
            e.kills += 2;
        }
        waited += dt;
        if (waited >= (aiming ? aim_seconds : reload_seconds)) {
            if (aiming) e.kills += 3;
            aiming = !aiming;
            waited = 0;
        }
        behaviour.update(e, dt);
    }

    EnemySwitch behaviour;
    float waited = 0;
    bool lit = true;
    bool aiming = true;
};

using Nested = Plain<NestedSwitch>;
using NestedFsm = Started<Enemy, nested_chart>;
using Regions = Plain<RegionsSwitch>;
using RegionsFsm = Started<Enemy, regions_chart>;

BENCHMARK_TEMPLATE(tick, Nested, Nested)->Name("tick_nested/switch");
BENCHMARK_TEMPLATE(tick, NestedFsm, Nested)->Name("tick_nested/fsm_lambdas");
BENCHMARK_TEMPLATE(tick, Regions, Regions)->Name("tick_regions/switch");
BENCHMARK_TEMPLATE(tick, RegionsFsm, Regions)->Name("tick_regions/fsm_lambdas");
BENCHMARK_TEMPLATE(crowd, OneByOne<Nested>, OneByOne<Nested>)->Name("crowd_nested/switch")->Arg(100'000);
BENCHMARK_TEMPLATE(crowd, InCrowd<nested_chart>, OneByOne<Nested>)->Name("crowd_nested/crowd_lambdas")->Arg(100'000);
BENCHMARK_TEMPLATE(crowd, OneByOne<Regions>, OneByOne<Regions>)->Name("crowd_regions/switch")->Arg(100'000);
BENCHMARK_TEMPLATE(crowd, InCrowd<regions_chart>, OneByOne<Regions>)->Name("crowd_regions/crowd_lambdas")->Arg(100'000);

}  // namespace
}  // namespace workload
