// Saving and loading machines and crowds on an unchanged chart.
#include <memory>
#include <stdexcept>

#include "siege.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using siege::Edition;
using stance::Archive;
using stance::FSM;
using stance::LoadStatus;
using support::error_of;
using support::mentions;

namespace {

struct Counting : stance::State<int> {
    int visits = 0;
    void enter(int&, stance::Control&) override { ++visits; }
};

struct Saved : Counting {
    void serialize(Archive& archive) override {
        archive(visits);
        if (visits == 2 && archive.loading()) archive.reject("two is unlucky");
        if (visits == 3 && archive.loading()) throw std::runtime_error{"three is worse"};
        if (visits == 4) archive.reject("four cannot even be saved");
    }
};

struct Nested : stance::State<int> {
    explicit Nested(const stance::Chart<int>& chart) : inner{chart} {}
    void enter(int& context, stance::Control&) override { inner.start(context); }
    void stay(int& context, stance::Control& control) override { inner.update(context, control.dt()); }
    void serialize(Archive& archive) override { archive(inner); }

    FSM<int> inner;
};

}  // namespace

TEST_CASE("a load restores whether a machine was never started, running or stopped, and runs no hook") {
    stance::Builder<int> b;
    b.state("A").on_enter([](int& hooks) { ++hooks; }).on_exit([](int& hooks) { ++hooks; });
    FSM<int> fsm{b.build()};
    int hooks = 0;
    const auto unstarted = fsm.save();
    fsm.start(hooks);
    const auto running = fsm.save();
    fsm.stop(hooks);
    const auto stopped = fsm.save();

    REQUIRE(fsm.load(running));
    CHECK(fsm.is_in("A"));
    REQUIRE(fsm.load(unstarted));
    CHECK(mentions(error_of([&] { fsm.update(hooks, 1); }), "never started"));
    REQUIRE(fsm.load(stopped));
    fsm.update(hooks, 1);
    CHECK_FALSE(fsm.running());
    CHECK(hooks == 2);
}

TEST_CASE("an object with a hook keeps its members, an empty hook restores the prototype, and a shared one stays") {
    struct Unsaved : Counting {
        void serialize(Archive&) override {}
    };
    const auto shared = std::make_shared<Saved>();
    Unsaved prototype;
    prototype.visits = 10;
    stance::Builder<int> b;
    auto saved = b.state("Saved", Saved{});
    auto plain = saved.state("Plain", prototype);
    plain.state("Shared", shared);
    FSM<int> fsm{b.build()};
    fsm.start(0);
    const auto bytes = fsm.save();
    fsm.go_to(0, saved);
    REQUIRE(fsm.load(bytes));
    CHECK(fsm.get<Saved>(saved)->visits == 1);
    CHECK(fsm.get<Unsaved>(plain)->visits == 10);
    CHECK(shared->visits == 2);
}

TEST_CASE("a hook that rejects or throws names its state and changes nothing") {
    stance::Builder<int> b;
    auto state = b.state("Dice", Saved{});
    FSM<int> fsm{b.build()};
    const auto save_with = [&](int visits) {
        FSM<int> copy = fsm;
        copy.get<Saved>(state)->visits = visits;
        return copy.save();
    };
    const stance::LoadResult result = fsm.load(save_with(2));
    CHECK(result.status() == LoadStatus::mismatch);
    CHECK(result.message() == "stance: cannot load: the object of \"Dice\": two is unlucky.");
    CHECK(error_of([&] { return fsm.load(save_with(3)); }) == "three is worse");
    CHECK(mentions(error_of([&] { return save_with(4); }), "cannot save: the object of \"Dice\": four"));
    CHECK(fsm.get<Saved>(state)->visits == 0);
}

TEST_CASE("a machine inside a state object is saved with it") {
    stance::Builder<int> small;
    auto first = small.state("First");
    first.to(small.state("Second")).after(2);
    stance::Builder<int> b;
    auto outer = b.state("Outer", Nested{small.build()});
    FSM<int> fsm{b.build()};
    fsm.start(0);
    fsm.update(0, 1);
    FSM<int> loaded{fsm.chart()};
    REQUIRE(loaded.load(fsm.save()));
    loaded.update(0, 1);
    CHECK(loaded.get<Nested>(outer)->inner.is_in("Second"));
}

TEST_CASE("a refused completion is still owed after a load, and a taken one is not") {
    std::string log;
    siege::Soldier soldier{&log};
    FSM<siege::Soldier> fsm = siege::veteran();
    fsm.update(soldier, 1);
    soldier.ready = true;
    for (int round = 0; round < 2; ++round) {
        REQUIRE(fsm.load(fsm.save()));
        fsm.update(soldier, 0);
        CHECK(log == "0arrived 0drum 0dug in ");
    }
}

TEST_CASE("saving or loading with no chart, or inside a callback, is misuse") {
    CHECK(mentions(error_of([] { return FSM<int>{}.save(); }), "save() needs a chart"));
    CHECK(mentions(error_of([] { return stance::Crowd<int>{}.load({}); }), "load() needs a chart"));

    FSM<int> fsm;
    stance::Crowd<int> crowd;
    int errors = 0;
    stance::Builder<int> b;
    b.on_error([&](const stance::Error& error) { errors += mentions(error.what(), "inside its own call") ? 1 : 0; });
    b.state("A").on_enter([&](int& in_crowd) {
        CHECK((in_crowd != 0 ? crowd.save() : fsm.save()).empty());
        CHECK((in_crowd != 0 ? crowd.load({}) : fsm.load({})).status() == LoadStatus::misuse);
    });
    fsm = FSM<int>{b.build()};
    crowd = stance::Crowd<int>{fsm.chart()};
    fsm.start(0);
    crowd.add(1);
    CHECK(errors == 4);
}

TEST_CASE("a crowd reloaded before every frame calls its agents in the same order as one that never was") {
    for (const Edition edition : {Edition::first, Edition::flat}) {
        const std::size_t size = edition == Edition::flat ? 1100 : 200;  // the larger spans two blocks
        siege::Army steady{edition, size};
        siege::Army reloaded{edition, size};
        for (int frame = 0; frame < 16; ++frame) {
            CAPTURE(size, frame);
            stance::Crowd<siege::Soldier> fresh{siege::chart(edition)};
            REQUIRE(fresh.load(reloaded.crowd.save()));
            reloaded.crowd = std::move(fresh);
            REQUIRE((reloaded.play(frame) == steady.play(frame)));
        }
        CHECK((reloaded.crowd.save() == steady.crowd.save()));
    }
}

TEST_CASE("loading a crowd sets its size, even to zero") {
    siege::Army army{Edition::first, 5};
    const auto five = army.crowd.save();
    REQUIRE(army.crowd.load(siege::Army{}.crowd.save()));
    CHECK(army.crowd.empty());
    REQUIRE(army.crowd.load(five));
    CHECK(army.crowd.size() == 5);
}

TEST_CASE("a crowd inside a state object is saved with it") {
    struct Swarm : stance::State<int> {
        explicit Swarm(const stance::Chart<int>& chart) : bees{chart} {}
        void enter(int& context, stance::Control&) override { bees.add(context); }
        void serialize(Archive& archive) override { archive(bees, after); }

        stance::Crowd<int> bees;
        int after = 0;
    };
    stance::Builder<int> bee;
    bee.state("Buzz");
    stance::Builder<int> b;
    auto hive = b.state("Hive", Swarm{bee.build()});
    FSM<int> fsm{b.build()};
    fsm.start(0);
    fsm.go_to(0, hive);
    fsm.get<Swarm>(hive)->after = 7;
    FSM<int> loaded{fsm.chart()};
    REQUIRE(loaded.load(fsm.save()));
    CHECK(loaded.get<Swarm>(hive)->bees.count("Buzz") == 2);
    CHECK(loaded.get<Swarm>(hive)->after == 7);
}
