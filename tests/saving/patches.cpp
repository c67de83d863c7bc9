// Loading a save into a chart that has changed. Each test builds its chart twice, before and after the patch.
#include <initializer_list>
#include <string>
#include <vector>

#include "siege.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using Builder = stance::Builder<int>;
using Machine = stance::FSM<int>;
using stance::Archive;
using support::mentions;

namespace {

enum class Input { left, right };

template <class Describe>
Machine machine_of(Describe describe, bool patched) {
    Builder b;
    describe(b, patched);
    return Machine{b.build()};
}

template <class Describe>
Machine started(Describe describe) {
    Machine fsm = machine_of(describe, false);
    fsm.start(0);
    return fsm;
}

template <class Describe>
Machine patched_from(const Machine& old, Describe describe) {
    Machine fsm = machine_of(describe, true);
    const stance::LoadResult result = fsm.load(old.save());
    REQUIRE(result.message().empty());
    return fsm;
}

template <class Describe>
std::string refusal_of(Describe describe) {
    Machine fsm = machine_of(describe, true);
    const stance::LoadResult result = fsm.load(started(describe).save());
    CHECK(result.status() == stance::LoadStatus::mismatch);
    CHECK_FALSE(fsm.running());
    return result.message();
}

void go_through(Machine& fsm, std::initializer_list<const char*> paths) {
    for (const char* path : paths) fsm.go_to(0, fsm.chart().find(path).value());
}

double time_in(const Machine& fsm, const char* path) { return fsm.time_in(fsm.chart().find(path).value()); }

struct Hookless : stance::State<int> {
    int value = 1;
};

struct Hooked : Hookless {
    void serialize(Archive& archive) override { archive(value); }
};

struct Grown : Hookless {
    double more = 0;
    void serialize(Archive& archive) override { archive(value, more); }
};

}  // namespace

TEST_CASE("timers carry on when states are added and reordered and a delay changes") {
    const auto chart = [](Builder& b, bool patched) {
        if (patched) b.state("New").state("Inner");
        auto done = patched ? b.state("Done") : stance::StateRef<int>{};
        auto wait = b.state("Wait");
        wait.to(patched ? done : b.state("Done")).after(patched ? 4 : 10);
    };
    Machine old = started(chart);
    old.update(0, 3);
    Machine fsm = patched_from(old, chart);
    fsm.update(0, 0.5);
    CHECK(fsm.is_in("Wait"));
    fsm.update(0, 0.5);
    CHECK(fsm.is_in("Done"));
}

TEST_CASE("a computed delay keeps its value, and one that a patch adds is computed by the next call") {
    const auto chart = [](Builder& b, bool patched) {
        auto wait = b.state("Wait");
        auto added = b.state("Added");
        if (patched) wait.to(added).after([](int& delay) { return delay++; });
        wait.to(b.state("Kept")).after([](int&) { return 5; });
    };
    Machine old = started(chart);
    old.update(0, 1);
    Machine fsm = patched_from(old, chart);
    REQUIRE(fsm.load(fsm.save()));
    Machine copy = fsm;

    int delay = 3;
    fsm.update(delay, 1);
    CHECK(fsm.is_in("Wait"));
    fsm.update(delay, 1);
    CHECK(fsm.is_in("Added"));
    CHECK(delay == 4);

    delay = 9;
    copy.update(delay, 0);
    CHECK(delay == 10);
    copy.update(delay, 4);
    CHECK(copy.is_in("Kept"));

    stance::Crowd<int> before{old.chart()};
    before.add(0);
    before.add(0);
    stance::Crowd<int> loaded{fsm.chart()};
    REQUIRE(loaded.load(before.save()));
    stance::Crowd<int> crowd = loaded;
    std::vector delays{1, 3};
    crowd.update(delays, 1);
    crowd.update(delays, 1);
    CHECK(crowd.is_in(0, "Added"));
    CHECK(crowd.is_in(1, "Wait"));
    CHECK(delays == std::vector{2, 4});
}

TEST_CASE("an every keeps its phase; a new one starts at the load, and a shortened one does not burst") {
    const auto chart = [](Builder& b, bool patched) {
        auto state = b.state("A");
        if (patched) state.every(1, [](int& runs) { runs += 1; });
        state.every(10, [](int& runs) { runs += 10; });
        if (!patched) state.every(20, [] {});
        if (patched) state.every(2, [](int& runs) { runs += 100; });
    };
    Machine old = started(chart);
    old.update(0, 9.5);
    Machine fsm = patched_from(old, chart);
    int runs = 0;
    fsm.update(runs, 0.25);
    CHECK(runs == 1);
    fsm.update(runs, 0.25);
    CHECK(runs == 11);
    fsm.update(runs, 1.5);
    CHECK(runs == 113);
}

TEST_CASE("a disabled transition is found by its name, else its target, however the rest are reordered") {
    std::vector<stance::TransitionId> ids;
    const auto chart = [&](Builder& b, bool patched) {
        auto from = b.state("From");
        auto to = b.state(patched ? "Renamed" : "To");
        auto other = b.state("Other");
        if (patched) to.formerly("To");
        ids.assign(7, {});
        for (std::size_t step = 0; step < ids.size(); ++step) {
            const std::size_t at = patched ? ids.size() - 1 - step : step;
            if (at == 0) ids[at] = from.to(patched ? other : to).manual().named("retargeted");
            if (at == 1) ids[at] = from.to(to).manual().named("twin");
            if (at == 2) ids[at] = from.to(to).on(Input::left);
            if (at == 3) ids[at] = from.to(to).on(Input::right);
            if (at == 4) ids[at] = patched ? from.to(other).manual().named("now named") : from.to(other).manual();
            if (at == 5) ids[at] = from.react().on(Input::left);
            if (at == 6) ids[at] = b.any().to(to).on(Input::left);
        }
    };
    for (std::size_t disabled = 0; disabled < 7; ++disabled) {
        Machine old = started(chart);
        old.set_enabled(ids[disabled], false);
        const Machine fsm = patched_from(old, chart);
        for (std::size_t at = 0; at < ids.size(); ++at) {
            CAPTURE(disabled, at);
            CHECK(fsm.enabled(ids[at]) == (at != disabled));
        }
    }
}

TEST_CASE("what was saved of a removed transition or an inactive, removed state is dropped") {
    stance::TransitionId removed;
    stance::TransitionId kept;
    const auto chart = [&](Builder& b, bool patched) {
        auto from = b.state("From");
        auto to = b.state("To");
        if (!patched) {
            removed = from.to(to).manual().named("removed");
            auto gone = b.state("Gone", Hooked{});
            gone.state("Child");
            gone.history();
        }
        kept = from.to(to).manual();
    };
    Machine old = started(chart);
    go_through(old, {"Gone", "From"});
    old.set_enabled(removed, false);
    const Machine fsm = patched_from(old, chart);
    CHECK(fsm.enabled(kept));
}

TEST_CASE("formerly covers a rename, whose children follow, and a move") {
    const auto chart = [](Builder& b, bool patched) {
        auto both = b.parallel("Both");
        auto body = patched ? both.state("Torso").formerly("Both/Body") : both.state("Body");
        body.state("Idle");
        body.state("Run");
        auto mind = both.state("Mind");
        patched ? mind.state("Alert").state("Listen").formerly("Both/Mind/Listen") : mind.state("Listen");
    };
    Machine old = started(chart);
    old.update(0, 2);
    go_through(old, {"Both/Body/Run"});
    old.update(0, 1);
    const Machine fsm = patched_from(old, chart);
    CHECK(time_in(fsm, "Both/Torso") == 3);
    CHECK(time_in(fsm, "Both/Torso/Run") == 1);
    CHECK(time_in(fsm, "Both/Mind/Alert") == 3);
    CHECK(time_in(fsm, "Both/Mind/Alert/Listen") == 3);
}

TEST_CASE("renames made by successive patches add up") {
    const auto chart = [](Builder& b, bool patched) {
        patched ? b.state("X").formerly("A").state("Y").formerly("X/B") : b.state("A").state("B");
    };
    CHECK(patched_from(started(chart), chart).is_in("X/Y"));
}

TEST_CASE("a former path may be given to a new state, and old and new saves both load rightly") {
    const auto chart = [](Builder& b, bool patched) {
        b.state("Idle");
        if (patched) b.state("Rest").formerly("Idle");
    };
    CHECK(patched_from(started(chart), chart).is_in("Rest"));
    Machine fresh = machine_of(chart, true);
    fresh.start(0);
    CHECK(patched_from(fresh, chart).is_in("Idle"));
}

TEST_CASE("a former path that is malformed or claimed twice is a wrong chart") {
    Builder b;
    b.state("A").formerly("Old");
    b.state("B").formerly("Old").formerly("Old/");
    const auto problems = b.problems();
    REQUIRE(problems.size() == 2);
    CHECK(mentions(problems[0].what(), "\"A\" has formerly(\"Old\"), and so has another state"));
    CHECK(mentions(problems[1].what(), "\"B\" has formerly(\"Old/\"), which has an empty name"));
}

TEST_CASE("saved states that are not a legal set are refused by name") {
    CHECK(mentions(refusal_of([](Builder& b, bool patched) { b.state("A").state(patched ? "New" : "Old"); }),
                   "the saved state \"A/Old\" is not in this chart. Add formerly(\"A/Old\")"));
    CHECK(mentions(refusal_of([](Builder& b, bool patched) { patched ? b.state("A").state("B") : b.state("A"); }),
                   "the saved state \"A\" now has children"));

    const auto no_longer_parallel = [](Builder& b, bool patched) {
        auto both = patched ? b.state("P") : b.parallel("P");
        both.state("A");
        both.state("B");
    };
    CHECK(mentions(refusal_of(no_longer_parallel), "\"P/B\" cannot be active together with \"P/A\""));

    for (const bool first : {true, false}) {
        const auto new_region = [first](Builder& b, bool patched) {
            auto both = b.parallel("P");
            if (patched && first) both.state("New");
            both.state("A");
            if (patched && !first) both.state("New");
        };
        CHECK(mentions(refusal_of(new_region), "the region \"P/New\" is active along with \"P/A\""));
    }

    const auto moved_out = [](Builder& b, bool patched) {
        auto both = b.parallel("P");
        patched ? b.state("Out").formerly("P/A") : stance::StateRef<int>{};
        both.state(patched ? "Other" : "A");
        both.state("B");
    };
    CHECK(mentions(refusal_of(moved_out), "\"P/B\" cannot be active together with \"Out\""));
}

TEST_CASE("on request, new children and regions are filled with their initial states") {
    const auto chart = [](Builder& b, bool patched) {
        auto all = b.parallel("All");
        if (patched) {
            auto first = all.state("NewFirst");
            first.state("Skipped");
            first.initial(first.history().initial(first.state("Default")));
        }
        auto split = all.state("Split").on_enter([](int& entries) { ++entries; });
        if (!patched) return;
        split.state("Skipped");
        auto both = split.parallel("Both");
        both.state("Left").state("Inner").on_enter([](int& entries) { ++entries; });
        auto right = both.state("Right");
        right.state("Skipped");
        split.initial(right.state("Deep"));
        all.state("NewLast");
    };
    Machine old = started(chart);
    old.update(0, 2);
    Machine fsm = machine_of(chart, true);
    CHECK(mentions(fsm.load(old.save()).message(), "or load with fill_new_states"));
    REQUIRE(fsm.load(old.save(), {.fill_new_states = true}));
    int entries = 0;
    fsm.update(entries, 1);
    CHECK(entries == 0);

    std::string leaves;
    for (const stance::StateId leaf : fsm.active()) leaves += fsm.chart().path(leaf) + " ";
    CHECK(leaves == "All/NewFirst/Default All/Split/Both/Left/Inner All/Split/Both/Right/Deep All/NewLast ");
    CHECK(time_in(fsm, "All") == 3);
    CHECK(time_in(fsm, "All/Split") == 3);
    CHECK(time_in(fsm, "All/Split/Both/Left/Inner") == 1);
}

TEST_CASE("history follows a patch as far as it can") {
    enum Patch { reordered, leaf_removed, leaf_split, region_added, made_shallow };
    for (const Patch patch : {reordered, leaf_removed, leaf_split, region_added, made_shallow}) {
        CAPTURE(patch);
        stance::StateId history;
        const auto chart = [&](Builder& b, bool patched) {
            const auto has = [&](Patch wanted) { return patched && patch == wanted; };
            b.state("Away");
            auto home = b.state("Home");
            home.state("Default");
            auto both = home.parallel("Both");
            if (has(reordered)) both.state("Right");
            auto left = both.state("Left");
            left.state("First");
            if (has(leaf_split)) left.state("Second").state("Inner");
            if (!has(leaf_split) && !has(leaf_removed)) left.state("Second");
            if (!has(reordered)) both.state("Right");
            if (has(region_added)) both.state("New");
            history = has(made_shallow) ? home.history() : home.deep_history();
        };
        Machine old = started(chart);
        go_through(old, {"Home/Both/Left/Second", "Away"});
        Machine fsm = patched_from(old, chart);
        REQUIRE(fsm.load(fsm.save()));
        fsm.go_to(0, history);
        const char* const expected[] = {"Home/Both/Left/Second", "Home/Both/Left/First", "Home/Both/Left/Second/Inner",
                                        "Home/Default", "Home/Both/Left/First"};
        CHECK(fsm.is_in(expected[patch]));
    }
}

TEST_CASE("an on_done that a patch adds to a complete state fires") {
    const auto chart = [](Builder& b, bool patched) {
        auto job = b.state("Job");
        job.final_state("End");
        if (patched) job.to(b.state("Next")).on_done();
    };
    Machine fsm = patched_from(started(chart), chart);
    fsm.update(0, 0);
    CHECK(fsm.is_in("Next"));
}

TEST_CASE("objects follow their states, and a hook may be added or removed but not silently changed") {
    const auto chart = [](Builder& b, bool patched) {
        if (patched) b.state("New", Hooked{});
        patched ? b.state("Renamed", Hooked{}).formerly("Kept") : b.state("Kept", Hooked{});
        patched ? b.state("Gains", Hooked{}) : b.state("Gains", stance::State<int>{});
        patched ? b.state("Loses", Hookless{}) : b.state("Loses", Hooked{});
    };
    const auto id = [](const Machine& fsm, const char* path) { return fsm.chart().find(path).value(); };
    Machine old = started(chart);
    old.get<Hooked>(id(old, "Kept"))->value = 7;
    old.get<Hooked>(id(old, "Loses"))->value = 7;
    const Machine fsm = patched_from(old, chart);
    CHECK(fsm.get<Hooked>(id(fsm, "New"))->value == 1);
    CHECK(fsm.get<Hooked>(id(fsm, "Renamed"))->value == 7);
    CHECK(fsm.get<Hooked>(id(fsm, "Gains"))->value == 1);
    CHECK(fsm.get<Hookless>(id(fsm, "Loses"))->value == 1);

    CHECK(
        mentions(refusal_of([](Builder& b, bool patched) { patched ? b.state("A", Grown{}) : b.state("A", Hooked{}); }),
                 "the object of \"A\": less was saved than was read"));
}

TEST_CASE("a crowd's timers carry on when a patch changes how its agents are stored") {
    const auto chart = [](Builder& b, bool with_record) {
        auto wait = with_record ? b.state("Wait", Hooked{}) : b.state("Wait");
        wait.to(b.state("Done")).after(4);
    };
    for (const bool with_record : {true, false}) {
        stance::Crowd<int> old{machine_of(chart, with_record).chart()};
        std::vector<int> agents;
        while (agents.size() < 2) {
            old.add(agents.emplace_back());
            old.update(agents, 1);
        }
        stance::Crowd<int> crowd{machine_of(chart, !with_record).chart()};
        REQUIRE(crowd.load(old.save()));
        CHECK(crowd.time_in(1, crowd.current(1)) == 1);
        crowd.update(agents, 2);
        CHECK(crowd.is_in(0, "Done"));
        CHECK(crowd.is_in(1, "Wait"));
    }
}

TEST_CASE("one agent that does not fit refuses the whole crowd") {
    siege::Army old{siege::Edition::first, 3};
    siege::Army flat{siege::Edition::flat, 1};
    old.crowd.send(old.soldiers, 2, siege::Order::advance);
    CHECK(mentions(flat.crowd.load(old.crowd.save()).message(), "\"Battle/Legs/March\" is not in this chart"));
    CHECK(flat.crowd.size() == 1);
}
