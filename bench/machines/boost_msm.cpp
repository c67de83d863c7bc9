// The character and the enemy in Boost.MSM.
#include "machines/boost_msm.hpp"
#include "machines/harness.hpp"

namespace workload {
namespace {

template <Input>
struct On {
    Character& context;
};

struct CharacterTable : Quiet<CharacterTable> {
    struct Idle : Entering<&Character::enter_idle> {};
    struct Moving : Entering<&Character::enter_moving> {};
    struct CrouchIdle : Entering<&Character::enter_crouch_idle> {};
    struct CrouchMoving : Entering<&Character::enter_crouch_moving> {};
    struct Jumping : Entering<&Character::enter_jumping> {};
    struct Sprinting : Entering<&Character::enter_sprinting> {
        template <class Event, class Machine>
        void on_exit([[maybe_unused]] const Event& event, Machine&) {
            if constexpr (requires { event.context; }) event.context.exit_sprinting();
        }
    };

    using initial_state = Idle;
    using transition_table =
        mp_list<Row<Idle, On<Input::move>, Moving>, Row<Idle, On<Input::crouch>, CrouchIdle>,
                Row<Idle, On<Input::jump>, Jumping>, Row<Moving, On<Input::stop>, Idle>,
                Row<Moving, On<Input::sprint>, Sprinting, none, Member<&Character::has_energy>>,
                Row<Moving, On<Input::crouch>, CrouchMoving>, Row<Moving, On<Input::jump>, Jumping>,
                Row<Sprinting, On<Input::stop>, Idle>, Row<Sprinting, On<Input::stop_sprinting>, Moving>,
                Row<Sprinting, On<Input::jump>, Jumping>, Row<CrouchIdle, On<Input::move>, CrouchMoving>,
                Row<CrouchIdle, On<Input::crouch>, Idle>, Row<CrouchIdle, On<Input::jump>, Jumping>,
                Row<CrouchMoving, On<Input::stop>, CrouchIdle>, Row<CrouchMoving, On<Input::crouch>, Moving>,
                Row<CrouchMoving, On<Input::jump>, Jumping>, Row<Jumping, On<Input::land>, Idle>>;
};

struct MsmCharacter {
    explicit MsmCharacter(Character&) { machine.start(); }

    STANCE_INLINE void send(Character& c, Input input) {
        switch (input) {
        case Input::move: machine.process_event(On<Input::move>{c}); break;
        case Input::stop: machine.process_event(On<Input::stop>{c}); break;
        case Input::sprint: machine.process_event(On<Input::sprint>{c}); break;
        case Input::stop_sprinting: machine.process_event(On<Input::stop_sprinting>{c}); break;
        case Input::crouch: machine.process_event(On<Input::crouch>{c}); break;
        case Input::jump: machine.process_event(On<Input::jump>{c}); break;
        case Input::land: machine.process_event(On<Input::land>{c}); break;
        }
    }

    back::state_machine<CharacterTable, NoQueue> machine;
};

using Tick = FrameOf<Enemy>;

struct EnemyTable : Quiet<EnemyTable> {
    struct Search : front::state<> {};
    struct Chase : front::state<> {};
    struct Attack : Entering<&Enemy::engage> {};
    struct Flee : front::state<> {};
    struct Sleep : front::state<> {
        template <class Event, class Machine>
        void on_entry(const Event&, Machine&) {
            slept = 0;
        }
        float slept = 0;
    };
    struct Rested {
        template <class Machine, class Target>
        bool operator()(const Tick& tick, Machine&, Sleep& sleep, Target&) const {
            return (sleep.slept += tick.dt) >= sleep_seconds;
        }
    };

    using initial_state = Search;
    // Of the rows for one state, the last is tried first.
    using transition_table = mp_list<
        Row<Search, Tick, none, Member<&Enemy::search>>, Row<Search, Tick, Sleep, none, Member<&Enemy::tired>>,
        Row<Search, Tick, Chase, none, Member<&Enemy::sees_player>>, Row<Chase, Tick, none, Member<&Enemy::chase>>,
        Row<Chase, Tick, Attack, none, Member<&Enemy::in_range>>, Row<Attack, Tick, none, Member<&Enemy::attack>>,
        Row<Attack, Tick, Search, Member<&Enemy::score>, Member<&Enemy::won>>,
        Row<Attack, Tick, Flee, none, Member<&Enemy::hurt>>, Row<Flee, Tick, none, Member<&Enemy::flee>>,
        Row<Flee, Tick, Sleep, none, Member<&Enemy::safe>>, Row<Sleep, Tick, Search, Member<&Enemy::wake>, Rested>>;
};

struct MsmEnemy {
    explicit MsmEnemy(Enemy&) { machine.start(); }
    STANCE_INLINE void update(Enemy& e, float dt) { machine.process_event(Tick{e, dt}); }

    back::state_machine<EnemyTable, NoQueue> machine;
};

BENCHMARK(events<MsmCharacter>)->Name("events/boost_msm");
BENCHMARK(tick<MsmEnemy>)->Name("tick/boost_msm");
BENCHMARK(crowd<OneByOne<MsmEnemy>>)->Name("crowd/boost_msm")->Arg(100'000);

}  // namespace
}  // namespace workload
