// The switch, and Stance with lambdas and bound members.
#include "machines/charts.hpp"
#include "machines/crowd_world.hpp"

namespace workload {
namespace {

using CharacterFsm = Started<Character, character_chart>;
using EnemyFsm = Started<Enemy, enemy_chart>;

BENCHMARK_TEMPLATE(events, Plain<CharacterSwitch>, true)->Name("events/switch");
BENCHMARK_TEMPLATE(events, CharacterFsm, true)->Name("events/fsm_lambdas");
BENCHMARK_TEMPLATE(events, Plain<CharacterSwitch>, false)->Name("events_merged/switch");
BENCHMARK_TEMPLATE(events, CharacterFsm, false)->Name("events_merged/fsm_lambdas");
BENCHMARK(tick<Plain<EnemySwitch>>)->Name("tick/switch");
BENCHMARK(tick<EnemyFsm>)->Name("tick/fsm_lambdas");
BENCHMARK(crowd<OneByOne<Plain<EnemySwitch>>>)->Name("crowd/switch")->Apply(every_crowd_size);
BENCHMARK(crowd<InCrowd<enemy_chart>>)->Name("crowd/crowd_lambdas")->Apply(every_crowd_size);
BENCHMARK(crowd<OneByOne<EnemyFsm>>)->Name("crowd/fsm_lambdas")->Arg(100'000);

}  // namespace
}  // namespace workload
