#include <memory>
#include <vector>

#include "machine/rig.hpp"

namespace {

void note_passage(Rig& rig, Control& control) {
    const stance::Chart<Rig> chart = rig.fsm.chart();
    rig.note(std::string{chart.name(control.from())} + '>' + std::string{chart.name(control.to())});
}

struct Named {
    std::string name;
};
struct Creature {
    int energy = 0;
};
struct Wolf : Named, Creature {};

struct Rest : stance::State<Creature> {
    void stay(Creature& creature, Control&) override { creature.energy += ++naps; }
    int naps = 0;
};

struct Rested : stance::Transition<Creature> {
    [[nodiscard]] bool decide(const Creature& creature, const Control&) const override { return creature.energy > 2; }
};

}  // namespace

TEST_CASE_METHOD(Rig, "from() and to() are the leaves that a step exits and enters") {
    const Ref a = builder.state("A").on_enter(note_passage).on_exit(note_passage).on_stay(note_passage);
    const Ref b = builder.state("B").on_enter(note_passage).on_exit(note_passage);
    a.state("A1");
    b.state("B1");
    a.to(b).on(Key::a).then(note_passage);
    a.react().on(Key::b).then(note_passage);
    b.to(a.history()).on(Key::a);
    CHECK(start() == ">A1");
    CHECK(update() == ">");
    CHECK(send(Key::b) == ">");
    CHECK(send(Key::a) == "A1>B1 A1>B1 A1>B1");
    CHECK(send(Key::a) == "B1>A1 B1>A1");
    CHECK(stop() == "A1>");
}

TEST_CASE_METHOD(Rig, "Where several regions move, each callback sees its own move") {
    const Ref body = builder.parallel("Body");
    const Ref legs = body.state("Legs");
    const Ref arms = body.state("Arms");
    const Ref walk = legs.state("Walk");
    const Ref rest = arms.state("Rest");
    walk.to(legs.state("Run").on_enter(note_passage)).on(Key::a);
    rest.to(arms.state("Aim").on_enter(note_passage).on_exit(note_passage)).on(Key::a);
    body.to(builder.state("Dead")).on(Key::b);
    start();
    CHECK(send(Key::a) == "Walk>Run Rest>Aim");
    CHECK(send(Key::b) == "Run>Dead");
}

TEST_CASE_METHOD(Rig, "time_left and progress follow a transition's delay") {
    const Ref a = state("A");
    const Ref b = state("B");
    const auto fixed = a.to(b).manual().after(2s);
    const auto computed = a.to(b).manual().after([] { return 0.5; });
    const auto untimed = a.to(b).manual();
    CHECK(fsm.time_left(fixed) == 0);
    start();
    update(0.5);
    CHECK(fsm.time_left(fixed) == 1.5);
    CHECK(fsm.progress(fixed) == 0.25);
    CHECK(fsm.time_left(computed) == 0);
    CHECK(fsm.progress(computed) == 1);
    CHECK(fsm.progress(untimed) == 1);
    CHECK(fsm.progress({}) == 0);
    go_to(b);
    CHECK(fsm.time_left(fixed) == 0);
    CHECK(fsm.progress(fixed) == 0);
}

TEST_CASE_METHOD(Rig, "A chart lists a transition's targets") {
    const Ref both = parallel("Both");
    const Ref left = state(both, "Left");
    const Ref right = state(both, "Right");
    const auto reaction = both.react().on(Key::a);
    const auto fork = both.to({right, left}).on(Key::b);
    const stance::Chart<Rig> chart = builder.build();
    const auto targets = chart.targets(fork);
    CHECK((std::vector(targets.begin(), targets.end()) == std::vector<stance::StateId>{right, left}));
    CHECK(chart.targets(reaction).empty());
    CHECK(chart.targets({}).empty());
}

TEST_CASE("A class that is written for a base of the context serves a derived one") {
    stance::Builder<Wolf> builder;
    const auto owned = builder.state("Owned", Rest{});
    const auto shared = builder.state("Shared", std::shared_ptr<stance::State<Creature>>{std::make_shared<Rest>()});
    owned.to(shared).via(Rested{});
    stance::FSM<Wolf> fsm{builder.build()};
    Wolf wolf;
    fsm.start(wolf);
    for (int frame = 0; frame < 4; ++frame) fsm.update(wolf, 1);
    CHECK(fsm.is_in(shared));
    CHECK(fsm.get<Rest>(owned)->naps == 2);
    CHECK(wolf.energy == 4);
}
