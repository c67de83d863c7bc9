// Stance with State and Transition classes, each shared by all machines.
#include <memory>

#include "machines/charts.hpp"
#include "machines/crowd_world.hpp"

namespace workload {
namespace {

using stance::Control;

template <class C, auto action>
struct OnEnter final : stance::State<C> {
    void enter(C& context, Control&) override { (context.*action)(); }
};

template <auto action>
struct Staying final : stance::State<Enemy> {
    void stay(Enemy& enemy, Control&) override { (enemy.*action)(); }
};

struct Sprinting final : stance::State<Character> {
    void enter(Character& character, Control&) override { character.enter_sprinting(); }
    void exit(Character& character, Control&) override { character.exit_sprinting(); }
};

struct Attacking final : stance::State<Enemy> {
    void enter(Enemy& enemy, Control&) override { enemy.engage(); }
    void stay(Enemy& enemy, Control&) override { enemy.attack(); }
};

template <class C, auto guard>
struct When final : stance::Transition<C> {
    [[nodiscard]] bool decide(const C& context, const Control&) const override { return (context.*guard)(); }
};

struct Victory final : stance::Transition<Enemy> {
    [[nodiscard]] bool decide(const Enemy& enemy, const Control&) const override { return enemy.won(); }
    void fire(Enemy& enemy, Control&) override { enemy.score(); }
};

struct Waking final : stance::Transition<Enemy> {
    void fire(Enemy& enemy, Control&) override { enemy.wake(); }
};

template <auto action>
auto entering() {
    return std::make_shared<OnEnter<Character, action>>();
}

template <auto guard>
auto when() {
    return std::make_shared<When<Enemy, guard>>();
}

stance::Chart<Character> character_classes() {
    stance::Builder<Character> b;
    const CharacterStates states{b.state("Idle", entering<&Character::enter_idle>()),
                                 b.state("Moving", entering<&Character::enter_moving>()),
                                 b.state("Sprinting", std::make_shared<Sprinting>()),
                                 b.state("CrouchIdle", entering<&Character::enter_crouch_idle>()),
                                 b.state("CrouchMoving", entering<&Character::enter_crouch_moving>()),
                                 b.state("Jumping", entering<&Character::enter_jumping>())};
    connect(b, states).via(std::make_shared<When<Character, &Character::has_energy>>());
    return b.build();
}

stance::Chart<Enemy> enemy_classes() {
    stance::Builder<Enemy> b;
    auto search = b.state("Search", std::make_shared<Staying<&Enemy::search>>());
    auto chase = b.state("Chase", std::make_shared<Staying<&Enemy::chase>>());
    auto attack = b.state("Attack", std::make_shared<Attacking>());
    auto flee = b.state("Flee", std::make_shared<Staying<&Enemy::flee>>());
    auto sleep = b.state("Sleep");
    search.to(chase).via(when<&Enemy::sees_player>());
    search.to(sleep).via(when<&Enemy::tired>());
    chase.to(attack).via(when<&Enemy::in_range>());
    attack.to(flee).via(when<&Enemy::hurt>());
    attack.to(search).via(std::make_shared<Victory>());
    flee.to(sleep).via(when<&Enemy::safe>());
    sleep.to(search).after(sleep_seconds).via(std::make_shared<Waking>());
    return b.build();
}

using CharacterClasses = Started<Character, character_classes>;
using EnemyClasses = Started<Enemy, enemy_classes>;

BENCHMARK(events<CharacterClasses>)->Name("events/fsm_classes");
BENCHMARK(tick<EnemyClasses>)->Name("tick/fsm_classes");
BENCHMARK(crowd<InCrowd<enemy_classes>>)->Name("crowd/crowd_classes")->Arg(100'000);
BENCHMARK(crowd<OneByOne<EnemyClasses>>)->Name("crowd/fsm_classes")->Arg(100'000);

}  // namespace
}  // namespace workload
