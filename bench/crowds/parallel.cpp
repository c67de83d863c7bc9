// The sentry's three regions as switches, in a Crowd, and with an FSM for each agent.
#include "crowds/sentry.hpp"
#include "machines/charts.hpp"
#include "machines/crowd_world.hpp"

namespace workload {
namespace {

stance::Chart<Sentry> sentry_chart() {
    stance::Builder<Sentry> b;
    auto sentry = b.parallel("Sentry");

    auto weapon = sentry.state("Weapon");
    auto ready = weapon.state("Ready").on_stay([](Sentry& s) { s.recharge(); });
    auto firing = weapon.state("Firing").on_stay([](Sentry& s) { s.shoot(); });
    firing.on_enter([](Sentry& s) { s.open_fire(); }).on_exit([](Sentry& s) { s.cease_fire(); });
    auto cooling = weapon.state("Cooling");
    ready.to(firing).when([](const Sentry& s) { return s.has_shot(); });
    firing.to(cooling).when([](const Sentry& s) { return s.overheated(); });
    firing.to(ready).when([](const Sentry& s) { return s.too_fast(); });
    cooling.to(ready).after(Sentry::cool_seconds);

    auto legs = sentry.state("Legs");
    auto walking = legs.state("Walking").on_enter([](Sentry& s) { s.set_out(); });
    walking.on_stay([](Sentry& s, float dt) { s.walk(dt); });
    auto running = legs.state("Running").on_enter([](Sentry& s) { s.break_into_run(); });
    running.on_stay([](Sentry& s) { s.run(); });
    auto resting = legs.state("Resting").on_enter([](Sentry& s) { s.stand(); });
    walking.to(running).when([](const Sentry& s) { return s.startled(); });
    walking.to(resting).when([](const Sentry& s) { return s.arrived(); });
    running.to(resting).when([](const Sentry& s) { return s.winded(); });
    resting.to(walking).after(Sentry::rest_seconds);

    auto senses = sentry.state("Senses");
    auto listening = senses.state("Listening").on_enter([](Sentry& s) { s.settle(); });
    listening.on_stay([](Sentry& s) { s.listen(); });
    auto watching = senses.state("Watching").on_enter([](Sentry& s) { s.spot(); });
    watching.on_stay([](Sentry& s) { s.watch(); });
    auto searching = senses.state("Searching").on_stay([](Sentry& s) { s.sweep(); });
    listening.to(watching).when([](const Sentry& s) { return s.hears(); });
    watching.to(searching).when([](const Sentry& s) { return s.lost_sight(); });
    searching.to(listening).after(Sentry::search_seconds);
    return b.build();
}

using SentryCrowd = InCrowd<sentry_chart, Sentry>;
using SentryFsms = OneByOne<Started<Sentry, sentry_chart>, Sentry>;

BENCHMARK_TEMPLATE(crowd, SentrySwitches, SentrySwitches)->Name("crowd_parallel/switch")->Apply(every_crowd_size);
BENCHMARK_TEMPLATE(crowd, SentryCrowd, SentrySwitches)->Name("crowd_parallel/crowd_lambdas")->Apply(every_crowd_size);
BENCHMARK_TEMPLATE(crowd, SentryFsms, SentrySwitches)->Name("crowd_parallel/fsm_lambdas")->Arg(100'000);

}  // namespace
}  // namespace workload
