// A small game for the agent's tests, which logs every call that it gets.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include <stance/goap.hpp>

namespace camp {

namespace goap = stance::goap;

struct Worker {
    bool axe = false;
    bool hungry = false;
    bool food = true;
    bool axe_reachable = true;
    bool chop_fails = false;
    double gather_cost = 10;
    bool quiet = false;
    std::string log;

    void note(std::string_view what, std::string_view more = "") {
        if (!quiet) log.append(log.empty() ? "" : ", ").append(what).append(more);
    }
};

/// Takes two seconds.
inline goap::Progress slowly(Worker& worker, std::string_view what, goap::Tick tick) {
    worker.note(what);
    return tick.elapsed >= 2 ? goap::Progress::done : goap::Progress::running;
}

/// Has no place, and takes three swings.
struct Chop : goap::Action<Worker> {
    int swings = 0;

    void begin(Worker&) override { swings = 0; }
    goap::Progress perform(Worker& worker, goap::Tick) override {
        worker.note("swing");
        if (worker.chop_fails) return goap::Progress::failed;
        return ++swings == 3 ? goap::Progress::done : goap::Progress::running;
    }
    void abort(Worker& worker) override { worker.note("abort Chop"); }
    void serialize(stance::Archive& archive) override { archive(swings); }
};

struct Camp {
    goap::Domain domain;
    goap::Fact axe = domain.fact("HasAxe");
    goap::Fact wood = domain.fact("HasWood");
    goap::Fact hungry = domain.fact("Hungry");
    goap::Fact food = domain.fact("HasFood");
    goap::ActionId get_axe = domain.action("GetAxe").cost(2).needs(!axe).causes(axe);
    goap::ActionId chop = domain.action("Chop").cost(4).needs(axe).causes(wood);
    goap::ActionId gather = domain.action("Gather").causes(wood);
    goap::ActionId eat = domain.action("Eat").needs(hungry, food).causes(!hungry);
    goap::RoleBuilder<Worker> b{domain};
    goap::GoalRef<Worker> work = b.goal("Work", {wood}).priority(1);
    goap::GoalRef<Worker> feed = b.goal("Feed", {!hungry}).priority(2);

    Worker worker;
    goap::Agent<Worker> agent;

    Camp() {
        b.sensor(axe, &Worker::axe).sensor([hunger = hungry, meal = food](const Worker& w, goap::World& world) {
            world.set(hunger, w.hungry).set(meal, w.food);
        });
        b.action(get_axe)
            .available(&Worker::axe_reachable)
            .move([](Worker& w, goap::Tick tick) { return slowly(w, "walk", tick); })
            .perform([](Worker& w) { w.axe = true, w.note("take"); })
            .abort([](Worker& w) { w.note("abort GetAxe"); });
        b.action(chop, Chop{});
        b.action(gather)
            .cost(&Worker::gather_cost)
            .perform([](Worker& w, goap::Tick tick) { return slowly(w, "gather", tick); })
            .abort([](Worker& w) { w.note("abort Gather"); });
        b.action(eat).perform([](Worker& w) { w.hungry = false, w.note("eat"); });
        b.retry_after(5).on_plan([names = domain](Worker& w, std::string_view goal, const goap::Plan& plan) {
            if (!w.quiet) w.note(goal, ": " + describe(names, plan));
        });
    }

    void start() {
        agent = goap::Agent<Worker>{b.build()};
        agent.start(worker);
    }

    /// The calls that `frames` more updates of a second make.
    std::string run(int frames = 1) {
        while (frames-- > 0) agent.update(worker, 1);
        return std::exchange(worker.log, {});
    }
};

}  // namespace camp
