// Agents that move between crowds and machines of their own, and observers of a whole crowd.
#include <stance/debug/observer.hpp>

#include "herd.hpp"
#include "support/errors.hpp"

using support::error_of;
using support::mentions;

TEST_CASE("an agent keeps its timers to the tick in a crowd that is younger than it, and through a save") {
    for (const bool nested : {false, true}) {
        Herd herd;
        auto wait = nested ? herd.builder.state("Outer").state("Wait") : herd.builder.state("Wait");
        auto done = herd.builder.state("Done");
        wait.on_enter(say("+Wait")).on_exit(say("-Wait")).to(done).after(10);
        herd.gather(2);
        herd.update(7.5);
        herd.add();

        stance::Crowd<Sheep> young{herd.crowd.chart()};
        CHECK(young.adopt(herd.crowd.take(0)) == 0);
        CHECK(herd.crowd.size() == 2);
        CHECK(herd.crowd.time_in(0, wait) == 0);
        CHECK(herd.sheep[0].log == "+Wait");
        REQUIRE(young.load(young.save()));
        CHECK(young.time_in(0, wait) == 7.5);

        stance::FSM<Sheep> hero = young.machine(0);
        REQUIRE(hero.load(hero.save()));
        std::vector<Sheep> one(1);
        for (const double dt : {2.25, 0.25}) {
            CHECK((young.is_in(0, wait) && hero.is_in(wait)));
            young.update(one, dt);
            hero.update(one[0], dt);
        }
        CHECK((young.is_in(0, done) && hero.is_in(done)));
    }
}

TEST_CASE("a machine that a crowd cannot hold is refused by name") {
    Herd herd;
    auto idle = herd.builder.state("Idle");
    const auto loop = idle.to(idle).manual();
    herd.gather(1);
    stance::FSM<Sheep> fsm = herd.crowd.machine(0);
    fsm.set_enabled(loop, false);
    CHECK(mentions(error_of([&] { herd.crowd.adopt(fsm); }), R"(has disabled the transition "Idle" -> "Idle")"));
    CHECK(mentions(error_of([&] { herd.crowd.adopt(stance::FSM<Sheep>{}); }), "a machine of another chart"));
    CHECK(mentions(error_of([&] { return herd.crowd.take(1); }), "take() was given agent 1"));
    CHECK(herd.crowd.size() == 1);
    fsm.set_enabled(loop, true);
    CHECK(herd.crowd.adopt(fsm) == 1);
}

TEST_CASE("an observer of a crowd sees every agent, newcomers too, beside an agent's own") {
    struct Log : stance::Observer {
        void see(const stance::Observation& seen) override {
            if (seen.kind() == stance::Observation::Kind::entered)
                text += std::to_string(seen.agent()) + ' ' + seen.text() + ';';
        }
        std::string text;
    };
    Herd herd;
    herd.builder.state("Idle").to(herd.builder.state("Asleep")).when(&Sheep::ready);
    herd.builder.initial(herd.builder.state("New"));
    herd.gather(2);
    Log all;
    Log one;
    stance::observe(herd.crowd, all);
    stance::observe(herd.crowd, 1, one);
    herd.add();
    herd.crowd.go_to(herd.sheep, 1, herd.crowd.chart().at("Idle"));
    herd.sheep[1].ready = true;
    herd.update();
    CHECK(all.text == "2 enter New;1 enter Idle;1 enter Asleep;");
    stance::unobserve(herd.crowd);
    herd.add();
    herd.crowd.go_to(herd.sheep, 1, herd.crowd.chart().at("New"));
    CHECK(all.text == "2 enter New;1 enter Idle;1 enter Asleep;");
    CHECK(one.text == "1 enter Idle;1 enter Asleep;1 enter New;");
}

TEST_CASE("an error in a crowd says which agent, state and transition it is about") {
    Herd herd;
    auto idle = herd.builder.state("Idle");
    const stance::TransitionId on_poke = idle.to(idle).on(Call::poke);
    idle.to(idle).immediately().when(&Sheep::ready);
    std::vector<stance::Error> errors;
    herd.builder.on_error([&](const stance::Error& error) { errors.push_back(error); });
    herd.gather(3);
    herd.sheep[2].ready = true;
    herd.update();
    herd.crowd.trigger(herd.sheep, 1, on_poke);
    REQUIRE(errors.size() == 2);
    CHECK((errors[0].agent() == 2U && errors[0].state() == idle));
    CHECK((errors[1].agent() == 1U && errors[1].transition() == on_poke));
}
