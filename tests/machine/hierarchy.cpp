#include <vector>

#include "machine/rig.hpp"

namespace {

/// Outer { A { A1, A2 }, B }, Away
struct Nested : Rig {
    Ref outer = state("Outer");
    Ref a = state(outer, "A");
    Ref a1 = state(a, "A1");
    Ref a2 = state(a, "A2");
    Ref b = state(outer, "B");
    Ref away = state("Away");
};

/// Both { L { L1, L2 } | R { R1, R2 } }, Away
struct Regions : Rig {
    Ref both = parallel("Both");
    Ref left = state(both, "L");
    Ref right = state(both, "R");
    Ref l1 = state(left, "L1");
    Ref r1 = state(right, "R1");
    Ref l2 = state(left, "L2");
    Ref r2 = state(right, "R2");
    Ref away = state("Away");
};

}  // namespace

TEST_CASE_METHOD(Nested, "A step exits innermost first, runs the actions, and enters outermost first") {
    a1.to(away).on(Key::a).then(say("out"));
    away.to(a2).on(Key::a).then(say("in"));
    start();
    CHECK(send(Key::a) == "-A1 -A -Outer out +Away");
    CHECK(send(Key::a) == "-Away in +Outer +A +A2");
    CHECK(fsm.current() == a2.id());
    CHECK(fsm.is_in("Outer/A"));
}

TEST_CASE_METHOD(Nested, "A child's transition beats its parent's, and then the first declared wins") {
    outer.react().on(Key::a).then(say("outer"));
    a1.react().on(Key::a).when(&Rig::ready).then(say("first"));
    a1.react().on(Key::a).when(&Rig::ready).then(say("second"));
    start();
    CHECK(send(Key::a) == "outer");
    ready = true;
    CHECK(send(Key::a) == "first");
}

TEST_CASE_METHOD(Nested, "local() keeps the source for a descendant, and changes nothing else") {
    a.to(a2).on(Key::a);
    a.to(a2).on(Key::b).local();
    a.to(a).on(Key::c).local();
    start();
    CHECK(send(Key::a) == "-A1 -A +A +A2");
    CHECK(send(Key::b) == "-A2 +A2");
    CHECK(send(Key::c) == "-A2 -A +A +A1");
}

TEST_CASE_METHOD(Nested, "go_to() exits only what it must, and an active target re-enters") {
    start();
    CHECK(go_to(a2) == "-A1 +A2");
    CHECK(go_to(a2) == "-A2 +A2");
    CHECK(go_to(a) == "-A2 -A +A +A1");
    CHECK(go_to(b) == "-A1 -A +B");
}

TEST_CASE_METHOD(Nested, "History resumes a child or all descendants, afresh, and plain entry does not") {
    const Ref shallow = outer.history();
    const Ref deep = outer.deep_history();
    start();
    go_to(a2);
    update(1);
    go_to(away);
    SECTION("shallow") { CHECK(go_to(shallow) == "-Away +Outer +A +A1"); }
    SECTION("deep") { CHECK(go_to(deep) == "-Away +Outer +A +A2"); }
    SECTION("plain") { CHECK(go_to(outer) == "-Away +Outer +A +A1"); }
    CHECK(fsm.time_in(fsm.current()) == 0);
    CHECK(!fsm.is_in(deep));
}

TEST_CASE_METHOD(Nested, "Each history has its own default, or else its parent's initial state") {
    builder.initial(away);
    outer.initial(b);
    const Ref plain = outer.history();
    const Ref with_default = outer.history().initial(a2);
    start();
    SECTION("none") { CHECK(go_to(plain) == "-Away +Outer +B"); }
    SECTION("its own") { CHECK(go_to(with_default) == "-Away +Outer +A +A2"); }
}

TEST_CASE_METHOD(Nested, "From inside its parent, a history stands for what it recorded, and only that is re-entered") {
    const Ref resume = outer.deep_history();
    a1.to(resume).on(Key::a);
    start();
    go_to(a2);
    go_to(away);
    go_to(a1);
    CHECK(send(Key::a) == "-A1 +A2");
    CHECK(go_to(resume) == "-A2 -A +A +A2");
}

TEST_CASE_METHOD(Nested, "A state that exits to its own history resumes where it just was") {
    outer.to(outer.deep_history()).on(Key::a);
    start();
    go_to(a2);
    CHECK(send(Key::a) == "-A2 -A -Outer +Outer +A +A2");
}

TEST_CASE_METHOD(Nested, "any() beats all inside its scope, outermost first, and does not exit the scope") {
    a1.to(a2).on(Key::a);
    a.any().to(a2).on(Key::a).then(say("inner"));
    outer.any().to(b).on(Key::a).when(&Rig::ready).then(say("outer"));
    start();
    SECTION("inner") { CHECK(send(Key::a) == "-A1 inner +A2"); }
    SECTION("outer") {
        ready = true;
        CHECK(send(Key::a) == "-A1 -A outer +B");
    }
}

TEST_CASE_METHOD(Rig, "An any() whose target is active leaves the event to others, but outranks the later any()s") {
    const Ref dead = state("Dead");
    builder.any().to(dead).on<Hit>().when([](const Hit& hit) { return hit.damage > 9; });
    builder.any().to(state("Stunned")).on<Hit>();
    dead.react().on<Hit>().then(say("twitch"));
    start();
    CHECK(send(Hit{10}) == "twitch");
    CHECK(send(Hit{1}) == "-Dead +Stunned");
    CHECK(send(Hit{1}) == "dropped");
}

TEST_CASE_METHOD(Nested, "reenter() lets an any() fire while its target is active") {
    const stance::TransitionId plain = builder.any().to(outer.history()).manual();
    const stance::TransitionId again = outer.any().to(a).manual().reenter();
    start();
    CHECK(trigger(plain) == "refused");
    CHECK(trigger(again) == "-A1 -A +A +A1");
}

TEST_CASE_METHOD(Regions, "An event reaches every region in one step, and leaves are listed depth first") {
    r1.to(r2).on(Key::a).then(say("r"));
    l1.to(l2).on(Key::a).then(say("l"));
    CHECK(start() == "+Both +L +L1 +R +R1");
    CHECK(send(Key::a) == "-R1 -L1 l r +L2 +R2");
    CHECK(leaves() == "Both/L/L2 Both/R/R2");
    CHECK(fsm.current() == l2.id());
    CHECK(fsm.active().size() == 2);
}

TEST_CASE_METHOD(Regions, "Of two transitions that conflict, a descendant's wins, or else the earlier region's") {
    l1.to(l2).on(Key::a);
    r1.to(away).on(Key::a);
    both.to(away).on(Key::b);
    r1.to(r2).on(Key::b);
    start();
    SECTION("the earlier region") { CHECK(send(Key::a) == "-L1 +L2"); }
    SECTION("a descendant") { CHECK(send(Key::b) == "-R1 +R2"); }
}

TEST_CASE_METHOD(Regions, "A transition may name a state in each region") {
    builder.initial(away);
    away.to({r2, l2}).on(Key::a);
    away.to(std::vector<stance::StateId>{r2}).on(Key::b);
    start();
    SECTION("both") { CHECK(send(Key::a) == "-Away +Both +L +L2 +R +R2"); }
    SECTION("one") { CHECK(send(Key::b) == "-Away +Both +L +L1 +R +R2"); }
}

TEST_CASE_METHOD(Regions, "A parallel state re-enters for a transition of its own, but not for its any() or a go_to") {
    both.to(r2).on(Key::a).local();
    both.any().to(l2).on(Key::b);
    start();
    CHECK(send(Key::a) == "-R1 -R -L1 -L -Both +Both +L +L1 +R +R2");
    CHECK(send(Key::b) == "-R2 -R -L1 -L +L +L2 +R +R1");
    CHECK(go_to(r2) == "-R1 +R2");
    CHECK(go_to(left) == "-L2 -L +L +L1");
}

TEST_CASE_METHOD(Nested, "A final state completes its parent, after what its enter raised") {
    const Ref done = final_state(a, "Done").on_enter(raising(Key::a));
    a.react().on(Key::a).then(say("raised"));
    a.to(b).on_done();
    outer.to(away).on_done();
    start();
    CHECK(go_to(done) == "-A1 +Done raised -Done -A +B");
    CHECK(!fsm.finished());
}

TEST_CASE_METHOD(Rig, "Completion climbs through every parallel ancestor that is complete") {
    const Ref top = parallel("Top");
    const Ref first = final_state(state(top, "First"), "FirstDone");
    const Ref inner = parallel(top, "Inner");
    const Ref region = state(inner, "Region");
    state(region, "Busy");
    const Ref last = final_state(region, "LastDone");
    region.react().on_done().then(say("region"));
    inner.react().on_done().then(say("inner"));
    top.react().on_done().then(say("top"));
    start();
    CHECK(go_to(last) == "-Busy +LastDone region inner top");
    CHECK(go_to(first) == "-FirstDone +FirstDone top");
}

TEST_CASE_METHOD(Nested, "A queued completion is dropped if its state exits, or is no longer complete") {
    const Ref done = final_state(a, "Done").on_enter(raising(Key::a));
    a.to(away).on_done();
    std::string expected;
    SECTION("exits") {
        a.to(a).on(Key::a);
        expected = "-A1 +Done -Done -A +A +A1";
    }
    SECTION("is no longer complete") {
        a.to(a1).on(Key::a).local();
        expected = "-A1 +Done -Done +A1";
    }
    start();
    CHECK(go_to(done) == expected);
    CHECK(update().empty());
}

TEST_CASE_METHOD(Regions, "A refused completion is retried on each update, until taken or no longer true") {
    const Ref left_done = final_state(left, "LDone");
    const Ref right_done = final_state(right, "RDone");
    both.react().on_done().when(&Rig::ready).after(1s).then(say("done"));
    start();
    go_to(left_done);
    CHECK(go_to(right_done) == "-R1 +RDone");
    ready = true;
    CHECK(update(0.5).empty());
    SECTION("taken") { CHECK(update(0.5) == "done"); }
    SECTION("no longer true") { go_to(l1); }
    CHECK(update(1).empty());
}

TEST_CASE("In the middle of a step, active() gives the deepest active state of each region") {
    Rig rig;
    const auto all = rig.builder.parallel("All");
    all.state("First");
    const auto second = all.state("Second").on_enter([](Rig& r) { r.note("[" + r.leaves() + "]"); });
    const auto third = all.state("Third");
    const auto from = third.state("From");
    from.to(third.state("To")).on(Key::a).then([](Rig& r) { r.note("[" + r.leaves() + "]"); });
    CHECK(rig.start() == "[All/First All/Second]");
    CHECK(rig.send(Key::a) == "[All/First All/Second All/Third]");
    CHECK(rig.go_to(second) == "[All/First All/Second All/Third/To]");
}
