// The charts that the debugging tests share.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include <stance/stance.hpp>

namespace charts {

struct Guard {
    bool sees_player = false;
    int health = 100;
    int ammo = 1;
};

struct Hit {
    int damage = 0;
};
struct Noise {};
enum class Order { hold, resume };

/// Nesting, regions, history, a final state, any(), a reaction, and most kinds of label.
inline stance::Chart<Guard> guard() {
    using namespace std::chrono_literals;
    stance::Builder<Guard> b;
    auto duty = b.state("Duty");
    auto patrol = duty.state("Patrol");
    auto search = duty.state("Search");
    auto combat = b.parallel("Combat");
    auto legs = combat.state("Legs");
    auto chase = legs.state("Chase");
    auto cover = legs.state("Cover");
    auto arms = combat.state("Arms");
    auto shoot = arms.state("Shoot");
    auto reload = arms.state("Reload");
    auto dead = b.final_state("Dead");
    patrol.to(search).on<Noise>();
    patrol.react().on(Order::hold);
    search.to(patrol).after(5s);
    duty.to(combat).when(&Guard::sees_player).named("sees player");
    combat.to(duty.history()).when([](const Guard& g) { return !g.sees_player; }).named("lost player");
    chase.to(cover).on<Hit>();
    cover.to(chase).after(2s);
    shoot.to(reload).when([](const Guard& g) { return g.ammo == 0; }).named("empty");
    reload.to(shoot).after(1500ms);
    b.any().to(dead).on<Hit>().when([](const Guard& g, const Hit& hit) { return hit.damage >= g.health; });
    return b.build();
}

/// The arrows that diagram formats find hard: forks, and those between a group and itself or its inside.
inline stance::Chart<Guard> tangle() {
    stance::Builder<Guard> b;
    auto idle = b.state("Idle");
    auto both = b.parallel("Both");
    auto left = both.state("Left");
    auto one = left.state("One");
    auto two = left.state("Two");
    auto deep = two.state("Deep");
    auto right = both.state("Right");
    right.state("Three");
    auto four = right.final_state("Four");
    both.state("Bare");
    left.initial(deep);
    idle.to({one, four}).manual();
    idle.to(both.deep_history().initial(one)).immediately().when(&Guard::sees_player);
    left.to(one).on<Noise>().local();
    deep.to(left).after([](Guard&) { return 1.0; });
    right.to(right).on_done();
    left.any().to(two).on<Order>();
    both.any().react().on<Hit>();
    both.to(idle).on(Order::resume);
    idle.to(idle).on<Noise>();
    idle.to(idle).on(Order::hold);
    right.to(right).after(3);
    return b.build();
}

inline const std::vector<std::string> awkward_names = {"say \"hi\"",
                                                       "back\\slash\\N\\",
                                                       "<b>bold",
                                                       "&amp; &#65;",
                                                       "a --> b",
                                                       "end",
                                                       "state",
                                                       "note left of x",
                                                       "\xD0\x9F\xD0\xB0\xD1\x82\xD1\x80\xD1\x83\xD0\xBB\xD1\x8C",
                                                       "\xE5\xB7\xA1\xE9\x80\xBB",
                                                       "%s %% {x}",
                                                       "#35; a;b:c",
                                                       "direction TB",
                                                       "**a** _b_ `c`",
                                                       "1. first",
                                                       "- item",
                                                       "[*]",
                                                       "<<fork>>",
                                                       "$$x$$",
                                                       "www.example.com",
                                                       "x as y",
                                                       "fa:fa-car",
                                                       "style a:#f00;",
                                                       "\xEF\xAC\x82\xC2\xB0lt\xC2\xB6\xC3\x9F"};

/// Each awkward name as a group's, a leaf's and a transition's.
inline stance::Chart<Guard> awkward() {
    stance::Builder<Guard> b;
    for (const std::string& name : awkward_names) {
        auto group = b.state(name);
        auto leaf = group.state(name);
        leaf.to(group.state("next")).named(name);
    }
    return b.build();
}

}  // namespace charts
