// Behaviour cannot show whether a shortcut is taken, so these tests read the tables.
#include <stance/crowd.hpp>
#include <stance/debug/recorder.hpp>
#include <stance/detail/fast/calls.hpp>

#include "machine/rig.hpp"

namespace {

using stance::detail::Access;
using stance::detail::Verdict;

struct Tables : Rig {
    [[nodiscard]] const stance::detail::Machine& machine() const { return Access::inside(fsm); }
    [[nodiscard]] const stance::detail::ChartData& chart() const { return *machine().chart; }

    [[nodiscard]] const stance::detail::Candidate* on(stance::StateId leaf, Key key) const {
        return chart().first_candidate(chart().index_of(leaf), stance::detail::view_of(key));
    }

    /// What follows from the first transition that a leaf polls.
    [[nodiscard]] Verdict polled(stance::StateId leaf) const {
        const auto* const first = chart().shortcuts.updates[chart().index_of(leaf)].polled;
        REQUIRE(first != nullptr);
        return first->verdict;
    }

    [[nodiscard]] bool updates_inline() const { return machine().next_deadline > machine().now; }
};

}  // namespace

TEST_CASE_METHOD(Tables, "Steps within one lane are jumps, at any depth and in any region") {
    const Ref all = parallel("All");
    const Ref legs = state(all, "Legs");
    const Ref walk = state(state(legs, "Slow"), "Walk");
    const Ref run = state(legs, "Run");
    const Ref arms = state(all, "Arms");
    const Ref aim = state(arms, "Aim");
    const Ref fire = state(arms, "Fire").every(1s, say("shot"));
    walk.to(run).when(&Rig::ready);
    run.to(walk).after([](Rig&) { return 2; });
    aim.to(fire).on(Key::a);
    fire.react().on(Key::a);
    fire.to(state("Dead")).when(&Rig::ready);
    start();
    CHECK(updates_inline());
    CHECK(polled(walk) == Verdict::jump);
    CHECK(polled(run) == Verdict::jump);
    CHECK(on(aim, Key::a)->verdict == Verdict::jump);
    CHECK(on(fire, Key::a)->verdict == Verdict::jump);
    CHECK(on(fire, Key::b) == nullptr);
    CHECK(polled(fire) == Verdict::general);
    CHECK(stance::detail::CrowdLayout{chart()}.group_count == 2);
}

TEST_CASE_METHOD(Tables, "A send that only enters is taken inline") {
    const Ref a = builder.state("A");
    const Ref b = state("B");
    a.to(b).on(Key::a);
    b.to(a).on(Key::a);
    start();
    CHECK(on(a, Key::a)->enter_call != nullptr);
    CHECK(on(b, Key::a)->enter_call == nullptr);
}

TEST_CASE_METHOD(Tables, "What the enter of an inline send raises is served before the send returns") {
    const Ref a = builder.state("A");
    const Ref b = builder.state("B").on_enter(raising(Key::b));
    a.to(b).on(Key::a);
    b.to(state("C")).on(Key::b);
    start();
    REQUIRE(on(a, Key::a)->enter_call != nullptr);
    CHECK(send(Key::a) == "+C");
}

TEST_CASE_METHOD(Tables, "A disabled transition costs only the states that would try it, and its guard does not run") {
    const Ref a = state("A");
    const Ref b = state("B").on_stay(say("stay"));
    const auto leave = a.to(b).when([this] { return ++count != 0; });
    start();
    fsm.set_enabled(leave, false);
    CHECK(update().empty());
    CHECK(count == 0);
    REQUIRE(updates_inline());
    CHECK(machine().whole->thunks.call == stance::detail::update_lane_by_lane);
    CHECK(update().empty());
    CHECK(count == 0);
    go_to(b);
    CHECK(machine().whole->thunks.call != stance::detail::update_lane_by_lane);
}

TEST_CASE_METHOD(Tables, "A very deep leaf leaves its events to the Selector, so that build() stays quick") {
    Ref deep = state("Top");
    for (int level = 0; level < 40; ++level) deep = state(deep, "Inner");
    deep.to(deep).on(Key::a);
    start();
    CHECK(on(deep, Key::a)->verdict == Verdict::unknown);
    CHECK(send(Key::a) == "-Inner +Inner");
}

TEST_CASE_METHOD(Tables, "Busy regions are one chain until they have too many combinations, and run alike either way") {
    const int leaves = GENERATE(2, 30);
    const Ref all = builder.parallel("All");
    for (const std::string region : {"a", "b", "c"}) {
        const Ref parent = all.state(region);
        Ref previous;
        for (int leaf = 0; leaf < leaves; ++leaf) {
            const std::string name = region + std::to_string(leaf);
            const Ref added = parent.state(name).on_stay(say(name));
            if (region == "b")
                added.on_stay([](Rig& rig, Control& control) {
                    if (rig.count != 0) control.raise(Key::a);
                });
            added.react().on(Key::a).then(say("!"));
            if (leaf != 0) previous.to(added).when([region](const Rig& rig) { return rig.ready && region != "b"; });
            previous = added;
        }
    }
    start();
    REQUIRE(updates_inline());
    CHECK((machine().whole->thunks.call == stance::detail::update_lane_by_lane) == (leaves == 30));
    CHECK(update() == "a0 b0 c0");
    ready = true;
    CHECK(update() == "b0");
    ready = false;
    CHECK(updates_inline());
    CHECK(update() == "a1 b0 c1");
    count = 1;
    CHECK(update() == "a1 b0 ! ! ! c1");
}

TEST_CASE_METHOD(Tables, "A time with a guard is one link, so the chain goes on while only the time holds") {
    const Ref a = builder.state("A").on_stay(say("stay"));
    a.to(builder.state("B").on_enter(say("+B"))).after(0.5).when([this] { return ++count == 2; });
    start();
    CHECK(update() == "stay");
    CHECK(count == 0);
    CHECK(update() == "stay");
    CHECK(updates_inline());
    CHECK(update() == "+B");
    CHECK(count == 2);
}

TEST_CASE_METHOD(Tables,
                 "Timers that are not due, and an event that is not kept, leave a waiting machine nothing to do") {
    const bool stays_on_entry = GENERATE(false, true);
    if (stays_on_entry) builder.stay_on_entry();
    const Ref all = builder.parallel("All");
    const Ref fight = all.state("Fight").at(10s, say("at")).every(10s, say("every"));
    const Ref swing = all.state("Arms").state("Swing");
    const stance::TimerId spike = fight.timer("Spike");
    fight.react().on(spike).then(say("spike"));
    swing.to(swing).on(Key::a).within(1s).when(&Rig::ready);
    start();
    fsm.set_timer(spike, 10s);
    update();
    CHECK((updates_inline() && machine().whole == nullptr));
    CHECK(stance::detail::CrowdLayout{chart()}.group_count == 0);

    send(Key::a);
    CHECK_FALSE(updates_inline());
    for (int frame = 0; frame < 5; ++frame) update();
    CHECK(updates_inline());
}

TEST_CASE_METHOD(Tables, "A pause is one link of the chain, and a kept event costs nothing where it cannot be heard") {
    const Ref alive = builder.state("Alive").paused_while(&Rig::ready);
    const Ref air = alive.state("Air");
    const Ref ground = alive.state("Ground");
    ground.to(air).on(Key::a).within(1s);
    builder.any().to(builder.state("Dead")).when([](const Rig& rig) { return rig.count != 0; });
    start();
    send(Key::a);
    CHECK(updates_inline());
    const auto& chains = chart().shortcuts.updates[chart().index_of(air)].chains;
    CHECK(chains[stance::detail::pause_section].size() == 1);
    CHECK(chains[stance::detail::polled_section].size() == 1);
}

TEST_CASE_METHOD(Tables, "What a refusing guard sends is served in the same update, whether or not a timer is due") {
    const Ref a = builder.state("A");
    a.to(a).when([this] { return !fsm.send(*this, Key::a); });
    a.react().on(Key::a).then(say("heard"));
    a.every(0.5, say("tick"));
    const Ref b = builder.state("B");
    b.to(b).when([this] { return !fsm.send(*this, Key::a); });
    b.react().on(Key::a).then(say("heard"));
    start();
    CHECK(update() == "heard");
    CHECK(update() == "tick heard");
    go_to(b);
    CHECK(update() == "heard");
}

TEST_CASE_METHOD(Tables, "An observer and the chain share a place, and neither is taken for the other") {
    stance::Recorder recorder;
    const Ref a = builder.state("A").on_stay(say("a"));
    const Ref b = builder.state("B").on_stay(say("b"));
    a.to(b);
    start();
    const stance::FSM<Rig> snapshot = fsm;
    observe(fsm, recorder);
    CHECK(update().empty());
    CHECK(update() == "b");
    CHECK(recorder.size() == 3);

    stance::FSM<Rig> copy = fsm;
    copy.update(*this, 0.25);
    CHECK(take() == "b");
    fsm = snapshot;
    CHECK_FALSE(updates_inline());
    go_to(b);
    CHECK(recorder.size() == 6);

    unobserve(fsm);
    CHECK(update() == "b");
    CHECK(updates_inline());
    CHECK(update() == "b");
    CHECK(recorder.size() == 6);

    observe(fsm, recorder);
    REQUIRE_FALSE(updates_inline());
    CHECK(update() == "b");
}

TEST_CASE_METHOD(Tables, "An agent starts by a jump, and leaves a state that has no exit without a step") {
    const Ref alive = builder.state("Alive").on_exit(say("-Alive"));
    const Ref idle = alive.state("Idle");
    const Ref dead = builder.final_state("Dead");
    start();
    REQUIRE(chart().shortcuts.start != nullptr);
    CHECK(chart().shortcuts.start->target == chart().index_of(idle));
    CHECK_FALSE(chart().shortcuts.updates[chart().index_of(idle)].stops_quietly);
    CHECK(chart().shortcuts.updates[chart().index_of(dead)].stops_quietly);
}

TEST_CASE_METHOD(Tables, "A jump knows its deadline past a window, and beside another region's timers") {
    using stance::detail::NextDeadline;
    const bool has_window = GENERATE(false, true);
    const Ref idle = builder.state("Idle");
    const Ref swing = builder.state("Swing").at(1s, say("at"));
    const Ref both = builder.parallel("Both");
    const Ref walk = both.state("Legs").state("Walk");
    const Ref arms = both.state("Arms");
    const Ref aim = arms.state("Aim");
    const Ref reload = arms.state("Reload");
    idle.to(swing).on(Key::a);
    if (has_window) swing.to(idle).on(Key::b).after(0.5).within(1s);
    walk.to(walk).after(1s);
    aim.to(reload).on(Key::a);
    reload.to(aim).after(2s);
    reload.to(aim).on(Key::a);
    start();
    CHECK(on(idle, Key::a)->next_deadline == NextDeadline::fixed);
    CHECK(on(aim, Key::a)->next_deadline == (has_window ? NextDeadline::unknown : NextDeadline::earlier));
    CHECK(on(reload, Key::a)->next_deadline == NextDeadline::unknown);
}

TEST_CASE_METHOD(Tables, "A final state is entered by a jump, unless a transition waits for completions") {
    const bool waits = GENERATE(false, true);
    const Ref work = builder.state("Work");
    const Ref chop = work.state("Chop");
    chop.to(work.final_state("Done")).on(Key::a);
    if (waits) work.to(work).on_done();
    start();
    CHECK(on(chop, Key::a)->verdict == (waits ? Verdict::general : Verdict::jump));
}
