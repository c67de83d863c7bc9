#include <cstdint>
#include <memory>
#include <vector>

#include "machine/rig.hpp"

namespace {

struct Visited : stance::State<Rig> {
    void enter(Rig& rig, Control&) override { rig.note("enter" + std::to_string(++visits)); }
    void stay(Rig& rig, Control&) override { rig.note("stay"); }
    void exit(Rig& rig, Control&) override { rig.note("exit"); }

    int visits = 0;
};

struct alignas(128) Aligned : stance::State<Rig> {
    std::vector<int> route{1, 2, 3};
};

struct Loud : stance::Transition<Rig> {
    explicit Loud(std::string label = {}) : name{std::move(label)} {}

    void arm(Rig& rig, Control&) override { rig.note("arm" + name); }
    [[nodiscard]] bool decide(const Rig& rig, const Control&) const override { return rig.ready; }
    void fire(Rig& rig, Control&) override { rig.note("fire" + name); }
    void disarm(Rig& rig, Control&) override { rig.note("disarm" + name); }

    std::string name;
};

/// Subscribes whichever transition it serves to a list that the game notifies.
struct Listener : stance::Transition<Rig> {
    void arm(Rig&, Control& control) override { subscribers.push_back(control.transition()); }
    void disarm(Rig&, Control& control) override { std::erase(subscribers, control.transition()); }

    std::vector<stance::TransitionId> subscribers;
};

}  // namespace

TEST_CASE_METHOD(Rig,
                 "A class's hooks run before the lambdas, and transitions arm after enter and disarm before exit") {
    const Ref a = traced(builder.state("A", Visited{}), "A").on_stay(say("lambda"));
    const Ref b = state("B");
    a.to(b).then(say("then")).via(Loud{"1"});
    a.to(b).manual().via(Loud{"2"}).after([](Rig& rig) {
        rig.note("delay2");
        return 0;
    });
    CHECK(start() == "enter1 +A arm1 delay2 arm2");
    CHECK(update() == "stay lambda");
    ready = true;
    CHECK(update() == "disarm1 disarm2 exit -A fire1 then +B");
}

TEST_CASE_METHOD(Rig, "Parallel and final states take objects too") {
    const Visited prototype;
    const Ref all = builder.parallel("All", prototype);
    state(all, "Region").to(builder.final_state("End", std::make_shared<Visited>())).on(Key::a);
    CHECK(start() == "enter1 +Region");
    CHECK(send(Key::a) == "-Region exit enter1");
    CHECK(fsm.get<Visited>(all)->visits == 1);
    CHECK(fsm.finished());
}

TEST_CASE_METHOD(Rig, "The default hooks do nothing, and decide() holds") {
    builder.state("A", stance::State<Rig>{}).to(state("B")).via(stance::Transition<Rig>{});
    CHECK(start().empty());
    CHECK(update() == "+B");
}

TEST_CASE_METHOD(Rig,
                 "An owned object keeps its members across visits but not restarts, and each machine has its own") {
    const Ref a = builder.state("A", Visited{});
    start();
    stance::FSM<Rig> copy = fsm;
    const stance::FSM<Rig> fresh{fsm.chart()};
    CHECK(go_to(a) == "exit enter2");
    stop();
    CHECK(start() == "enter1");
    CHECK(copy.get<Visited>(a)->visits == 1);
    CHECK(fresh.get<Visited>(a)->visits == 0);
    fsm = std::move(copy);
    CHECK(go_to(a) == "exit enter2");
}

TEST_CASE_METHOD(Rig, "A shared object serves every machine") {
    const Ref a = builder.state("A", std::make_shared<Visited>());
    start();
    fsm = stance::FSM<Rig>{fsm.chart()};
    CHECK(start() == "enter2");
    CHECK(fsm.get<Visited>(a) == nullptr);
}

TEST_CASE_METHOD(Rig, "get() finds an owned object of exactly that type, suitably aligned") {
    const Ref a = builder.state("A", Visited{});
    const Ref b = builder.state("B", Aligned{});
    const stance::TransitionId onward = a.to(b).via(Loud{"onward"});
    build();
    CHECK(fsm.get<Aligned>(a) == nullptr);
    CHECK(fsm.get<Visited>(stance::StateId{}) == nullptr);
    CHECK(fsm.get<Loud>(onward)->name == "onward");
    CHECK(fsm.get<Aligned>(b)->route.size() == 3);
    CHECK(reinterpret_cast<std::uintptr_t>(fsm.get<Aligned>(b)) % alignof(Aligned) == 0);
}

TEST_CASE_METHOD(Rig, "The root's any() is armed from start to stop, and a disabled transition is armed too") {
    const Ref a = state("A");
    builder.any().to(a).manual().via(Loud{"Root"});
    const stance::TransitionId loop = a.to(a).via(Loud{});
    build();
    fsm.set_enabled(loop, false);
    CHECK(start() == "armRoot +A arm");
    CHECK(stop() == "disarm -A disarmRoot");
}

TEST_CASE_METHOD(Rig, "One shared transition listens for whichever state is active, and a late notice does nothing") {
    const auto listener = std::make_shared<Listener>();
    const Ref a = state("A");
    const Ref b = state("B");
    const stance::TransitionId there = a.to(b).manual().via(listener);
    const stance::TransitionId back = b.to(a).manual().via(listener);
    start();
    CHECK(listener->subscribers == std::vector{there});
    CHECK(trigger(there) == "-A +B");
    CHECK(listener->subscribers == std::vector{back});
    CHECK(trigger(there) == "refused");
    stop();
    CHECK(listener->subscribers.empty());
}

TEST_CASE("Machines with owned objects survive a vector that grows") {
    stance::Builder<Rig> builder;
    const auto a = builder.state("A", Aligned{});
    const auto chart = builder.build();
    std::vector<stance::FSM<Rig>> machines;
    for (int number = 0; number < 50; ++number) machines.emplace_back(chart).get<Aligned>(a)->route = {number};
    machines.erase(machines.begin());
    int expected = 0;
    for (const auto& machine : machines) CHECK(machine.get<Aligned>(a)->route == std::vector{++expected});
}
