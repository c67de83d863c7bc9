#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <type_traits>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "machine/rig.hpp"

namespace {

struct Body {
    void heal() { ++health; }
    [[nodiscard]] bool hurt() const noexcept { return health < 3; }

    int health = 0;
};

struct Named {
    std::string name = "orc";
};

/// `Body` is not the first base, so a callback that takes one needs its address adjusted.
struct Enemy : Named, Body {
    void run(float dt) { distance += dt; }
    void suffer(const Hit& hit, Control&) { health -= hit.damage; }
    [[nodiscard]] double patience() const { return 1; }

    stance::FSM<Enemy> brain;
    float distance = 0;
};

void rename_to_elf(Enemy& enemy) { enemy.name = "elf"; }

}  // namespace

static_assert(std::is_trivially_copyable_v<stance::StateId> && std::is_trivially_copyable_v<stance::TransitionId>);
static_assert(!std::is_convertible_v<stance::StateId, stance::TransitionId>);
static_assert(std::is_nothrow_move_constructible_v<stance::FSM<Enemy>> &&
              std::is_nothrow_move_assignable_v<stance::FSM<Enemy>>);

TEST_CASE_METHOD(Rig, "A machine starts in the first child at each level") {
    const Ref a = state("A");
    state(a, "A1");
    state(a, "A2");
    state("B");
    CHECK(start() == "+A +A1");
}

TEST_CASE_METHOD(Rig, "initial() names a descendant at any depth, and overrides the ones on the way") {
    state("A");
    const Ref b = state("B");
    const Ref b1 = state(b, "B1");
    const Ref b2 = state(b, "B2");
    state(b2, "Shallow");
    builder.initial(state(b2, "Deep"));
    b.initial(b1);
    CHECK(start() == "+B +B2 +Deep");
    CHECK(go_to(b) == "-Deep -B2 -B +B +B1");
}

TEST_CASE_METHOD(Rig, "Actions of one kind run in the order added, and every guard must hold") {
    const Ref a = state("A").on_enter(say("e1")).on_enter(say("e2")).on_exit(say("x1")).on_exit(say("x2"));
    a.on_stay(say("s1")).on_stay(say("s2"));
    a.to(state("B"))
        .when(&Rig::ready)
        .when([](const Rig& rig) { return rig.count > 0; })
        .then(say("t1"))
        .then(say("t2"));
    CHECK(start() == "+A e1 e2");
    ready = true;
    CHECK(update() == "s1 s2");
    ready = false;
    count = 1;
    CHECK(update() == "s1 s2");
    ready = true;
    CHECK(update() == "-A x1 x2 t1 t2 +B");
}

TEST_CASE_METHOD(Rig, "Paths start at the root, and find() and path() are each other's reverse") {
    const Ref standing = state("Standing");
    const Ref idle = state(standing, "Idle");
    const Ref low_idle = state(state("Crouching"), "Idle");
    const auto chart = builder.build();
    CHECK(chart.find("Standing/Idle") == idle.id());
    CHECK(chart.find("Crouching/Idle") == low_idle.id());
    CHECK(chart.path(low_idle) == "Crouching/Idle");
    CHECK(std::string{chart.name(low_idle)} == "Idle");
    CHECK(chart.parent(idle) == standing.id());
    CHECK(!chart.parent(standing));
    for (const char* path : {"Idle", "", "/", "/Standing", "Standing/", "Standing//Idle", "Standing/Idle/More"}) {
        INFO(path);
        CHECK(!chart.find(path));
    }
}

TEST_CASE_METHOD(Rig, "A default id is null, and another chart's id names nothing") {
    const stance::StateId own = state("A");
    Rig other;
    const stance::StateId foreign = other.state("A");
    start();
    CHECK(!stance::StateId{});
    CHECK(!stance::TransitionId{});
    CHECK(own.index() == foreign.index());
    CHECK(std::set{own, foreign, own}.size() == 2);
    CHECK(fsm.is_in(own));
    CHECK(!fsm.is_in(foreign));
    CHECK(fsm.chart().path(foreign).empty());
}

TEST_CASE_METHOD(Rig, "A chart lists its states and transitions by index, and finds a transition by name") {
    const Ref a = state("A");
    const Ref inner = state(a, "Inner");
    const Ref resume = a.history();
    const Ref b = state("B");
    const stance::TransitionId unnamed = a.to(b);
    const stance::TransitionId leave = a.to(b).named("go");
    const stance::TransitionId back = b.to(resume).named("go");
    const stance::TransitionId reset = builder.any().to(inner).on(Key::a).named("reset");
    const auto chart = builder.build();

    std::vector<stance::StateId> states;
    for (std::size_t at = 0; at <= chart.state_count(); ++at) states.push_back(chart.state_at(at));
    CHECK(states == std::vector<stance::StateId>{a, inner, resume, b, {}});
    std::vector<stance::TransitionId> transitions;
    for (std::size_t at = 0; at <= chart.transition_count(); ++at) transitions.push_back(chart.transition_at(at));
    CHECK(transitions == std::vector<stance::TransitionId>{unnamed, leave, back, reset, {}});
    CHECK(a.id().index() == 0);
    CHECK(unnamed.index() == 0);
    CHECK(stance::StateId{}.index() >= chart.state_count());

    CHECK(chart.find_transition(a, "go") == leave);
    CHECK(chart.find_transition(b, "go") == back);
    CHECK(chart.find_transition({}, "reset") == reset);
    CHECK(!chart.find_transition(a, ""));
    CHECK(!chart.find_transition(inner, "go"));
    CHECK(!chart.find_transition(Rig{}.state("A"), "reset"));
    CHECK(std::string{chart.name(back)} == "go");
    CHECK(chart.source(back) == b.id());
    CHECK(!chart.source(reset));

    const stance::Chart<Rig> empty;
    CHECK(empty.state_count() + empty.transition_count() == 0);
    CHECK(!empty.find_transition({}, "reset"));
    CHECK(empty.name(back).empty());
}

TEST_CASE("An id that outlives its chart never names another state or transition of a chart at the same address") {
    alignas(stance::detail::ChartData) std::byte memory[sizeof(stance::detail::ChartData)];
    const auto with_chart = [&](const char* second_name, const auto& use) {
        using namespace stance::detail;
        ChartData* const chart = std::construct_at(reinterpret_cast<ChartData*>(memory));
        const std::uint32_t first = declare_state({chart, 0}, "Idle", Kind::plain);
        const stance::StateId second = chart->declared_id(declare_state({chart, 0}, second_name, Kind::plain));
        use(*chart, second, chart->transition_id(declare_transition({chart, first}, false, second)));
        std::destroy_at(chart);
    };
    stance::StateId flee;
    stance::TransitionId to_flee;
    with_chart("Flee", [&](const auto&, stance::StateId state, stance::TransitionId transition) {
        flee = state;
        to_flee = transition;
    });
    with_chart("Fight", [&](const stance::detail::ChartData& chart, auto, auto) {
        CHECK(chart.declared_of(flee) == stance::detail::none);
        CHECK(!chart.owns(to_flee));
    });
}

namespace game {

// Stance has a template of this name, which would win if look-up could reach it through an argument.
inline bool is_null(std::optional<stance::StateId> id) { return !*id; }

}  // namespace game

TEST_CASE("Ids and handles bring none of the library's own functions into a game's calls") {
    using game::is_null;
    CHECK(is_null(stance::StateId{}));
    CHECK(is_null(stance::StateRef<Rig>{}));
}

TEST_CASE_METHOD(Rig, "Ids are keys of hash tables, and hash alike in every build of a chart") {
    const Ref a = state("A");
    const Ref b = state("B");
    const std::unordered_map<stance::StateId, int> clips{{a, 1}, {b, 2}};
    const std::unordered_set<stance::TransitionId> transitions{a.to(b), b.to(a)};
    start();
    CHECK(clips.at(fsm.current()) == 1);
    CHECK(transitions.size() == 2);

    const std::hash<stance::StateId> hash;
    const Rig twin;
    CHECK(hash(a) == hash(twin.state("A")));
    CHECK(hash(a) != hash(b));
}

TEST_CASE_METHOD(Rig, "Several targets may be given as a vector of handles") {
    const Ref idle = state("Idle");
    const Ref both = parallel("Both");
    std::vector<Ref> targets;
    for (const char* name : {"Left", "Right"}) {
        const Ref region = both.state(name);
        region.state("First");
        targets.push_back(region.state("Second"));
    }
    idle.to(targets);
    start();
    update();
    CHECK(leaves() == "Both/Left/Second Both/Right/Second");
}

TEST_CASE("A machine keeps its chart alive, and the last one releases the captures") {
    const auto token = std::make_shared<int>(7);
    stance::FSM<int> fsm;
    stance::StateRef<int> handle;
    {
        stance::Builder<int> builder;
        handle = builder.state("A").on_enter([token](int& number) { number = *token; });
        fsm = stance::FSM<int>{builder.build()};
    }
    int number = 0;
    fsm.start(number);
    CHECK(number == 7);
    CHECK(fsm.is_in(handle));
    fsm = {};
    CHECK(token.use_count() == 1);
}

TEST_CASE_METHOD(Rig, "Each parameter of a callback is optional") {
    const Ref a = builder.state("A");
    a.on_stay([this] { note("none"); })
        .on_stay([this](float dt) { note(dt == 0.25F ? "float" : "?"); })
        .on_stay([](Rig& rig, double dt, const Control& control) {
            rig.note(dt == 0.25 && control.dt() == 0.25F ? "all" : "?");
        })
        .on_stay([](auto& rig) { rig.note("generic"); })
        .on_stay([text = std::make_unique<std::string>("move-only")](Rig& rig) { rig.note(*text); })
        .on_stay(std::function<void(Rig&)>{say("function")});
    a.react()
        .on<Hit>()
        .when([] { return true; })
        .when([](const Hit& hit, const Control&) { return hit.damage == 4; })
        .then([this](const Hit& hit) { note(std::to_string(hit.damage)); });
    start();
    CHECK(update() == "none float all generic move-only function");
    CHECK(send(Hit{3}) == "dropped");
    CHECK(send(Hit{4}) == "4");
}

TEST_CASE("Functions and member pointers serve as callbacks, given at run time or at compile time") {
    stance::Builder<Enemy> builder;
    const auto rest = builder.state("Rest");
    const auto flee = builder.state("Flee");
    SECTION("at run time") {
        rest.on_exit(rename_to_elf).every(1s, &Body::heal).react().on<Hit>().then(&Enemy::suffer);
        rest.to(flee).when(&Body::hurt).after(&Enemy::patience);
        flee.on_enter(&Body::heal).on_stay(&Enemy::run);
    }
    SECTION("at compile time") {
        rest.on_exit<&rename_to_elf>().every<&Body::heal>(1s).react().on<Hit>().then<&Enemy::suffer>();
        rest.to(flee).when<&Body::hurt>().after<&Enemy::patience>();
        flee.on_enter<&Body::heal>().on_stay<&Enemy::run>();
    }
    Enemy enemy;
    enemy.health = 10;
    enemy.brain = stance::FSM<Enemy>{builder.build()};
    enemy.brain.start(enemy);
    enemy.brain.update(enemy, 1s);
    CHECK(enemy.health == 11);
    enemy.brain.send(enemy, Hit{10});
    enemy.brain.update(enemy, 1s);
    enemy.brain.update(enemy, 500ms);
    CHECK(enemy.name == "elf");
    CHECK(enemy.health == 2);
    CHECK(enemy.distance == 0.5F);
}

TEST_CASE("The context may be a temporary, and a different one in each call") {
    struct Entity {
        std::map<int, int>& frames;
        int id;
    };
    stance::Builder<Entity> builder;
    builder.state("A").on_stay([](Entity& entity) { ++entity.frames[entity.id]; });
    std::map<int, int> frames;
    stance::FSM<Entity> fsm{builder.build()};
    fsm.start(Entity{frames, 0});
    fsm.update(Entity{frames, 1}, 0);
    fsm.update(Entity{frames, 2}, 0);
    CHECK(frames == std::map<int, int>{{1, 1}, {2, 1}});
}

namespace own_names {

struct Sheep {
    int bleats = 0;
};
inline void bleat(Sheep& sheep) { ++sheep.bleats; }

/// A better match than the library's function of this name.
template <class F>
void call_callback(const F& /*callback*/, Sheep& sheep) {
    sheep.bleats = -1;
}

}  // namespace own_names

TEST_CASE("A function beside the context is not taken for one of the library's") {
    stance::Builder<own_names::Sheep> builder;
    builder.state("Graze").on_enter(&own_names::bleat);
    own_names::Sheep sheep;
    stance::FSM<own_names::Sheep>{builder.build()}.start(sheep);
    CHECK(sheep.bleats == 1);
}
