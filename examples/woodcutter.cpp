// A character with no transitions of its own: actions have costs, needs and effects, and a planner orders them.
#include <iostream>
#include <string>
#include <string_view>

#include <stance/debug/explain_agent.hpp>
#include <stance/goap.hpp>

#include "common/field.hpp"
#include "common/inspect.hpp"
#include "common/shell.hpp"

namespace {

namespace goap = stance::goap;
using example::say;
using example::Vec;
using goap::Progress;

struct Place {
    const char* name;
    Vec position;
};

constexpr Place shed{"the shed", {4, 2}};
constexpr Place forest{"the forest", {24, 4}};
constexpr Place kitchen{"the kitchen", {14, 9}};

struct Woodcutter {
    static constexpr float speed = 8;
    static constexpr float seconds_until_hungry = 12;
    static constexpr int logs_wanted = 5;

    Vec position = kitchen.position;
    float since_meal = 0;
    int logs = 0;
    bool has_axe = false;
    bool has_food = true;

    [[nodiscard]] bool hungry() const { return since_meal >= seconds_until_hungry; }
    [[nodiscard]] bool has_enough_wood() const { return logs >= logs_wanted; }

    Progress walk_to(const Place& place, float dt) {
        return example::move_toward(position, place.position, speed * dt) ? Progress::done : Progress::running;
    }
};

/// An action as a class. Each agent has its own copy, so it can keep count.
class ChopWood : public goap::Action<Woodcutter> {
public:
    void begin(Woodcutter&) override {
        swings_ = 0;
        say("ChopWood: goes to ", forest.name);
    }

    Progress move(Woodcutter& cutter, goap::Tick tick) override { return cutter.walk_to(forest, tick.dt); }

    Progress perform(Woodcutter& cutter, goap::Tick tick) override {
        swings_ = static_cast<int>(tick.elapsed / seconds_a_swing);
        if (swings_ < swings_a_log) return Progress::running;
        say("ChopWood: done, log ", ++cutter.logs);
        return Progress::done;
    }

    void abort(Woodcutter&) override { say("ChopWood: aborted after ", swings_, " of ", swings_a_log, " swings"); }

    void serialize(stance::Archive& archive) override { archive(swings_); }

private:
    static constexpr double seconds_a_swing = 0.5;
    static constexpr int swings_a_log = 4;

    int swings_ = 0;
};

/// An action as lambdas: walk to a place, spend some time there, and `finish`.
template <class Finish>
void errand(goap::HooksRef<Woodcutter> action, const char* name, Place place, double seconds, Finish finish) {
    action.begin([=] { say(name, ": goes to ", place.name); })
        .move([=](Woodcutter& cutter, float dt) { return cutter.walk_to(place, dt); })
        .perform([=](Woodcutter& cutter, goap::Tick tick) {
            if (tick.elapsed < seconds) return Progress::running;
            finish(cutter);
            say(name, ": done");
            return Progress::done;
        })
        .abort([=] { say(name, ": aborted"); });
}

goap::Role<Woodcutter> make_role(bool greedy) {
    goap::Domain domain;
    const goap::Fact has_axe = domain.fact("HasAxe");
    const goap::Fact has_wood = domain.fact("HasWood");
    const goap::Fact has_food = domain.fact("HasFood");
    const goap::Fact hungry = domain.fact("Hungry");
    const goap::ActionId get_axe = domain.action("GetAxe").cost(2).needs(!has_axe).causes(has_axe);
    const goap::ActionId chop_wood = domain.action("ChopWood").cost(4).needs(has_axe).causes(has_wood);
    const goap::ActionId eat_food = domain.action("EatFood").cost(1).needs(hungry, has_food).causes(!hungry);

    goap::RoleBuilder<Woodcutter> b{domain};
    b.sensor(has_axe, &Woodcutter::has_axe);
    b.sensor(has_wood, &Woodcutter::has_enough_wood);
    b.sensor(has_food, &Woodcutter::has_food);
    b.sensor(hungry, &Woodcutter::hungry);

    b.goal("Eat", {!hungry}).priority(2);
    b.goal("CollectWood", {has_wood}).priority(1);

    errand(b.action(get_axe), "GetAxe", shed, 0.5, [](Woodcutter& cutter) { cutter.has_axe = true; });
    errand(b.action(eat_food), "EatFood", kitchen, 1, [](Woodcutter& cutter) { cutter.since_meal = 0; });
    b.action(chop_wood, ChopWood{});

    b.on_plan([domain](Woodcutter&, std::string_view goal, const goap::Plan& plan) {
        say("Plan for ", goal, ": ", goap::describe(domain, plan));
    });
    return b.greedy(greedy).retry_after(3).build();
}

std::string draw(const Woodcutter& cutter, const goap::Agent<Woodcutter>& agent) {
    example::Picture picture;
    picture.put(shed.position, 'S');
    picture.put(forest.position, 'F');
    picture.put(kitchen.position, 'K');
    picture.put(cutter.position, '@');
    return example::text(picture.text(), "S shed   F forest   K kitchen   @ the woodcutter, logs ", cutter.logs, '\n',
                         stance::explain(agent).text());
}

}  // namespace

int main(int argc, char** argv) {
    Woodcutter cutter;
    goap::Agent<Woodcutter> agent{make_role(false)};

    example::Shell shell{"woodcutter", "A woodcutter who plans how to get five logs, and stops to eat when hungry.",
                         "wait 8, steal_axe, wait 23"};
    shell.option("--greedy", "take the cheapest action that can run, with no goals and no search",
                 [&] { agent = goap::Agent<Woodcutter>{make_role(true)}; });
    shell.on_start = [&] { agent.start(cutter); };
    shell.on_frame = [&](float dt) {
        cutter.since_meal += dt;
        agent.update(cutter, dt);
    };
    shell.draw = [&] { return draw(cutter, agent); };
    shell.inspection = example::inspect([&]() -> auto& { return agent; });

    shell.command("steal_axe", "take the axe away; there is another in the shed", [&] { cutter.has_axe = false; });
    shell.command("steal_food", "empty the kitchen", [&] { cutter.has_food = false; });
    shell.command("bring_food", "fill the kitchen again", [&] { cutter.has_food = true; });
    shell.command("burn_wood", "burn all the logs", [&] { cutter.logs = 0; });
    shell.command("why", "print the goal, the plan and why other goals were passed over",
                  [&] { std::cout << stance::explain(agent).text(); });
    shell.command("look", "draw the world", [&] { std::cout << draw(cutter, agent); });

    shell.key('x', "steal_axe");
    shell.key('f', "steal_food");
    shell.key('g', "bring_food");
    shell.key('b', "burn_wood");
    return shell.run(argc, argv);
}
