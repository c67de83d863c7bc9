#include <limits>
#include <set>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include <stance/goap/domain.hpp>

#include "support/catch.hpp"
#include "support/errors.hpp"

namespace goap = stance::goap;
using support::error_of;
using support::mentions;

TEST_CASE("The same name gives the same fact, and names can be looked up") {
    goap::Domain domain;
    const goap::Fact wood = domain.fact("HasWood");
    const goap::Fact axe = domain.fact("HasAxe");
    const goap::ActionId chop = domain.action("Chop");
    CHECK(domain.fact("HasWood") == wood);
    CHECK(axe != wood);
    CHECK(domain.fact_count() == 2);
    CHECK(domain.name(axe) == "HasAxe");
    CHECK(domain.name(!axe) == "!HasAxe");
    CHECK(domain.name(chop) == "Chop");
    CHECK(domain.find_action("Chop") == chop);
    CHECK_FALSE(domain.find_action("Cho"));
    CHECK_FALSE(domain.find_fact("Zebra"));
    CHECK(domain.cost(chop) == 1);
}

TEST_CASE("Facts, conditions and actions are keys of ordered and unordered containers") {
    goap::Domain domain;
    const goap::Fact wood = domain.fact("HasWood"), axe = domain.fact("HasAxe");
    const goap::ActionId chop = domain.action("Chop"), rest = domain.action("Rest");
    CHECK(*std::set<goap::Fact>{axe, wood}.begin() == wood);
    CHECK(*std::set<goap::ActionId>{rest, chop}.begin() == chop);
    CHECK(std::set<goap::Condition>{axe, !axe, axe}.size() == 2);
    CHECK(std::unordered_set<goap::Fact>{axe, wood, axe}.size() == 2);
    CHECK(std::unordered_set<goap::ActionId>{chop, rest, chop}.size() == 2);
    CHECK(std::unordered_set<goap::Condition>{axe, !axe, axe}.size() == 2);
}

TEST_CASE("needs and causes append, and a repeat adds nothing") {
    goap::Domain domain;
    const goap::Fact a = domain.fact("a"), b = domain.fact("b"), c = domain.fact("c");
    const goap::ActionId act = domain.action("act").needs(a).needs(!b, a).causes(c).causes(!a, c);
    CHECK(domain.preconditions(act).size() == 2);
    CHECK(domain.effects(act).size() == 2);

    goap::World world;
    CHECK_FALSE(domain.can_run(act, world));
    CHECK_FALSE(domain.can_run(act, world.set(a).set(b)));
    CHECK(domain.can_run(act, world.set(b, false)));
    domain.apply(act, world);
    CHECK(world.meets({!a, !b, c}));
    CHECK_FALSE(world.meets({a, c}));
}

TEST_CASE("Conditions can be given as a braced list or as a container") {
    using Conditions = std::vector<goap::Condition>;
    const auto listed = [](const auto& range) { return Conditions(range.begin(), range.end()); };
    goap::Domain domain;
    const goap::Fact a = domain.fact("a"), b = domain.fact("b"), c = domain.fact("c");
    const Conditions mixed{a, !b};
    const std::vector<goap::Fact> facts{c};
    const Conditions all{a, !b, c};

    const goap::ActionId braced = domain.action("braced").needs({a, !b}).needs({c}).causes({a, !b, c}).causes({});
    const goap::ActionId held = domain.action("held").needs(mixed).needs(facts).causes(goap::Goal{mixed}).causes(facts);
    for (const goap::ActionId action : {braced, held}) {
        CHECK(listed(domain.preconditions(action)) == all);
        CHECK(listed(domain.effects(action)) == all);
    }
    CHECK(listed(goap::Goal{domain.effects(held)}) == all);
    CHECK(goap::World{}.set(c).meets(facts));
}

TEST_CASE("A world can be set by a condition") {
    goap::Domain domain;
    const goap::Fact axe = domain.fact("HasAxe");
    goap::World world;
    CHECK(world.set(goap::Condition{axe}).holds(axe));
    CHECK(world.set(!axe).holds(!axe));
}

TEST_CASE("Action handles compare by their action, and a default one is null") {
    goap::Domain domain;
    const goap::Fact axe = domain.fact("HasAxe");
    const goap::ActionRef chop = domain.action("Chop"), rest = domain.action("Rest");
    goap::ActionRef later;
    CHECK(later.id() == goap::ActionId{});
    CHECK(mentions(error_of([&] { later.cost(1); }), "a null ActionRef"));
    CHECK(mentions(error_of([&] { later.needs(axe); }), "a null ActionRef"));
    CHECK(mentions(error_of([&] { later.causes({axe}); }), "a null ActionRef"));
    later = chop;
    CHECK(later == chop);
    CHECK(later != rest);
    CHECK(later == chop.id());
    CHECK(rest.id() != later);
}

TEST_CASE("Worlds are equal when the same facts are true") {
    goap::Domain domain;
    for (int i = 0; i < 100; ++i) domain.fact(std::to_string(i));
    goap::World world;
    CHECK(world.set(domain.fact("99")) != goap::World{});
    CHECK(world.set(domain.fact("99"), false) == goap::World{});
}

TEST_CASE("A mistake in a domain is an error that names it, and changes nothing") {
    goap::Domain domain;
    const goap::Fact axe = domain.fact("HasAxe");
    const auto get = domain.action("GetAxe").cost(2).causes(axe);

    CHECK(mentions(error_of([&] { get.cost(-1); }), "\"GetAxe\" was given a negative cost"));
    CHECK(mentions(error_of([&] { get.cost(std::numeric_limits<double>::quiet_NaN()); }), "a NaN cost"));
    CHECK(mentions(error_of([&] { get.causes(!axe); }), "\"GetAxe\" causes both HasAxe and !HasAxe"));
    CHECK(mentions(error_of([&] { domain.action("GetAxe"); }), "two actions named \"GetAxe\""));
    CHECK(mentions(error_of([&] { domain.action(""); }), "empty name"));
    CHECK(mentions(error_of([&] { domain.fact(""); }), "empty name"));
    CHECK(mentions(error_of([&] { get.needs(goap::Fact{}); }), "\"GetAxe\" was given a null fact"));
    CHECK(mentions(error_of([&] { return domain.name(goap::ActionId{}); }), "a null action"));
    CHECK(mentions(error_of([&] { return domain.fact_at(1); }), "fact_count()"));
    CHECK(mentions(error_of([&] { return domain.action_at(1); }), "action_count()"));

    CHECK(domain.cost(get) == 2);
    CHECK(domain.effects(get).size() == 1);
    CHECK(domain.preconditions(get).empty());
    CHECK(domain.action_count() == 1);
}

TEST_CASE("Another domain's fact is refused, even with the same name and number") {
    goap::Domain domain, other;
    const goap::Fact ours = domain.fact("HasAxe"), theirs = other.fact("HasAxe");
    const auto act = domain.action("Act");
    const goap::ActionId foreign = other.action("Act");
    goap::World world, their_world;
    world.set(ours);
    their_world.set(theirs);

    CHECK(mentions(error_of([&] { act.needs(theirs); }), "\"Act\" was given a fact of another domain"));
    CHECK(mentions(error_of([&] { act.causes(!theirs); }), "another domain"));
    CHECK(mentions(error_of([&] { world.set(theirs); }), "another domain"));
    CHECK(mentions(error_of([&] { return world.holds(theirs); }), "another domain"));
    CHECK(mentions(error_of([&] { world.set(goap::Fact{}); }), "null fact"));
    CHECK(mentions(error_of([&] { world.set(goap::Condition{}); }), "null fact"));
    CHECK(mentions(error_of([&] { return domain.can_run(act, their_world); }), "another domain"));
    CHECK(mentions(error_of([&] { domain.apply(act, their_world); }), "another domain"));
    CHECK(mentions(error_of([&] { domain.apply(foreign, world); }), "an action of another domain"));
}

TEST_CASE("Facts and ids outlive a move or a copy of their domain") {
    goap::Domain first;
    const goap::Fact axe = first.fact("HasAxe");
    const goap::ActionId get = first.action("GetAxe").causes(axe);
    const goap::Domain moved = std::move(first);
    goap::Domain copy = moved;
    const goap::ActionId drop = copy.action("DropAxe").causes(!axe);
    CHECK(moved.name(get) == "GetAxe");
    CHECK(copy.name(get) == "GetAxe");
    CHECK_FALSE(moved.owns(drop));
}

TEST_CASE("The simple rule picks the cheapest action that can run, and the first of equals") {
    goap::Domain domain;
    const goap::Fact hungry = domain.fact("Hungry"), awake = domain.fact("Awake");
    const goap::ActionId chop = domain.action("Chop").cost(4).needs(awake);
    const goap::ActionId saw = domain.action("Saw").cost(4).needs(awake);
    const goap::ActionId eat = domain.action("Eat").cost(1).needs(awake, hungry);
    goap::World world;
    CHECK_FALSE(goap::cheapest_action(domain, world));
    CHECK(goap::cheapest_action(domain, world.set(awake)) == chop);
    CHECK(goap::cheapest_action(domain, world.set(hungry)) == eat);

    const auto only_saw = [saw](goap::ActionId id, double usual) { return id == saw ? usual : goap::ruled_out; };
    CHECK(goap::cheapest_action(domain, world, only_saw) == saw);
    CHECK_FALSE(goap::cheapest_action(domain, world, [](goap::ActionId, double) { return goap::ruled_out; }));
}
