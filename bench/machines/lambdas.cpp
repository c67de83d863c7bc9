// The switch, and Stance with lambdas and bound members.
#include <stance/debug/recorder.hpp>

#include "machines/charts.hpp"
#include "machines/crowd_world.hpp"

namespace workload {
namespace {

using CharacterFsm = Started<Character, character_chart>;
using EnemyFsm = Started<Enemy, enemy_chart>;

struct RecordedFsm : EnemyFsm {
    explicit RecordedFsm(Enemy& enemy) : EnemyFsm{enemy} { observe(*this, recorder); }

    stance::Recorder recorder;
};

BENCHMARK(events<Plain<CharacterSwitch>>)->Name("events/switch");
BENCHMARK(events<CharacterFsm>)->Name("events/fsm_lambdas");
BENCHMARK(tick<Plain<EnemySwitch>>)->Name("tick/switch");
BENCHMARK(tick<EnemyFsm>)->Name("tick/fsm_lambdas");
BENCHMARK(tick<RecordedFsm>)->Name("tick/fsm_recorded");
BENCHMARK(crowd<OneByOne<Plain<EnemySwitch>>>)->Name("crowd/switch")->Apply(every_crowd_size);
BENCHMARK(crowd<InCrowd<enemy_chart>>)->Name("crowd/crowd_lambdas")->Apply(every_crowd_size);
BENCHMARK(crowd<OneByOne<EnemyFsm>>)->Name("crowd/fsm_lambdas")->Arg(100'000);

}  // namespace
}  // namespace workload
