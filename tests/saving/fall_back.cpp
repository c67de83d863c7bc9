// Loading with fall_back, into a chart from which states were removed without formerly().
#include <cstddef>
#include <string>
#include <vector>

#include <stance/crowd.hpp>
#include <stance/stance.hpp>

#include "support/catch.hpp"
#include "support/errors.hpp"

namespace {

using Diary = std::string;

stance::StateRef<Diary> noted(stance::StateRef<Diary> state, const std::string& name) {
    return state.on_enter([name](Diary& diary) { diary += "+" + name; })
        .on_stay([name](Diary& diary) { diary += "~" + name; })
        .on_exit([name](Diary& diary) { diary += "-" + name; });
}

/// The patch removes "Sleep" and "Combat/Flee".
stance::Chart<Diary> sentry(bool patched) {
    stance::Builder<Diary> b;
    const auto patrol = noted(b.state("Patrol"), "Patrol");
    const auto combat = noted(b.state("Combat"), "Combat");
    noted(combat.state("Chase"), "Chase").to(patrol).after(1);
    if (!patched) {
        noted(combat.state("Flee"), "Flee");
        noted(b.state("Sleep"), "Sleep");
    }
    return b.build();
}

}  // namespace

TEST_CASE("a machine in a removed state falls back to its parent's initial state, and no hook runs") {
    Diary diary;
    stance::FSM<Diary> old{sentry(false)};
    old.start(diary);
    old.go_to(diary, old.chart().at("Combat/Flee"));
    old.update(diary, 5);
    diary.clear();

    const auto chart = sentry(true);
    stance::FSM<Diary> fsm{chart};
    CHECK(support::mentions(fsm.load(old.save(), {.fill_new_states = true}).message(), "or load with fall_back"));
    REQUIRE(fsm.load(old.save(), {.fall_back = true}));
    CHECK(fsm.current() == chart.at("Combat/Chase"));
    CHECK(fsm.time_in(chart.at("Combat")) == 5);
    CHECK(fsm.time_in(chart.at("Combat/Chase")) == 0);

    fsm.update(diary, 0.5);
    fsm.update(diary, 0.5);
    CHECK(diary == "~Combat~Chase-Chase-Combat+Patrol");
}

TEST_CASE("only the agents of a crowd that were in removed states fall back") {
    std::vector<Diary> diaries;
    const auto before = sentry(false);
    stance::Crowd<Diary> old{before};
    const std::vector<std::string> paths{"Combat/Chase", "Combat/Flee", "Sleep", "Patrol"};
    for (std::size_t agent = 0; agent < paths.size(); ++agent) {
        old.add(diaries.emplace_back());
        old.go_to(diaries, agent, before.at(paths[agent]));
    }
    old.update(diaries, 0.75);

    stance::Crowd<Diary> crowd{sentry(true)};
    CHECK(crowd.load(old.save()).status() == stance::LoadStatus::mismatch);
    REQUIRE(crowd.load(old.save(), {.fall_back = true}));
    diaries.assign(4, "");
    crowd.update(diaries, 0.5);
    CHECK(diaries == std::vector<Diary>{"-Chase-Combat+Patrol", "~Combat~Chase", "~Patrol", "~Patrol"});
    crowd.update(diaries, 0.5);
    CHECK(crowd.count("Patrol") == 4);
}

TEST_CASE("of saved states that now exclude each other, the first that survives stays") {
    const auto body = [](bool patched) {
        stance::Builder<int> b;
        const auto whole = patched ? b.state("Body") : b.parallel("Body");
        whole.state("Head").state(patched ? "Stare" : "Look");
        whole.state("Arms").state("Aim");
        whole.state("Legs").state("Walk");
        return stance::FSM<int>{b.build()};
    };
    auto old = body(false);
    old.start(0);
    auto fsm = body(true);
    REQUIRE(fsm.load(old.save(), {.fall_back = true}));
    CHECK(fsm.current() == fsm.chart().at("Body/Arms/Aim"));
}
