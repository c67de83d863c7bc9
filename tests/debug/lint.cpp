#include <string>
#include <vector>

#include <stance/debug/lint.hpp>

#include "charts.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using namespace charts;

namespace {

using Names = std::vector<std::string>;

Names unreachable(stance::Builder<Guard>& b) {
    const stance::Chart<Guard> chart = b.build();
    Names paths;
    for (const stance::LintWarning& warning : lint(chart)) {
        if (warning.kind == stance::LintWarning::Kind::unreachable_state) paths.push_back(chart.path(warning.state));
    }
    return paths;
}

using Ref = stance::TransitionRef<Guard>;
using Shape = void (*)(Ref first, Ref second);

/// Which of two transitions out of one state is shadowed: "first", "second" or "neither".
std::string shadowed(Shape shape) {
    stance::Builder<Guard> b;
    auto state = b.state("A");
    const Ref first = state.to(state);
    shape(first, state.to(state));
    const std::vector<stance::LintWarning> warnings = lint(b.build());
    REQUIRE(warnings.size() <= 1);
    return warnings.empty() ? "neither" : warnings[0].transition == first.id() ? "first" : "second";
}

}  // namespace

TEST_CASE("a sound chart, and one that cannot run, have no warnings") {
    CHECK(lint(guard()).empty());
    CHECK(lint(stance::Chart<Guard>{}).empty());
}

TEST_CASE("a warning names the place, the fault and the remedy") {
    stance::Builder<Guard> b;
    auto idle = b.state("Idle");
    b.state("Lost");
    idle.to(idle).named("again");
    idle.to(idle).after(1);
    const std::vector<stance::LintWarning> warnings = lint(b.build());
    REQUIRE(warnings.size() == 2);
    CHECK(
        warnings[0].message ==
        R"(no transition reaches "Lost". Add one, or remove the state. If a callback goes there, say so with may_go_to().)");
    CHECK(warnings[1].message ==
          R"(the transition "Idle" -> "Idle" never fires, because the transition 'again' "Idle" -> "Idle" )"
          "always goes first. Give that one a guard, or remove one of the two.");
}

TEST_CASE("states that only reach each other are unreachable, and a group is reported once") {
    stance::Builder<Guard> b;
    b.state("Start");
    auto island = b.state("Island");
    island.state("Inside");
    auto other = b.state("Other");
    island.to(other);
    other.to(island);
    CHECK(unreachable(b) == Names{"Island", "Other"});
}

TEST_CASE("a transition into a state skips its initial child, and starts the other regions") {
    stance::Builder<Guard> b;
    auto start = b.state("Start");
    auto both = b.parallel("Both");
    auto left = both.state("Left");
    left.state("Skipped");
    start.to(left.state("Aimed"));
    both.state("Right").state("Started");
    CHECK(unreachable(b) == Names{"Both/Left/Skipped"});
}

TEST_CASE("a shallow history restarts the child that it resumes, and a deep one does not") {
    for (const bool deep : {false, true}) {
        stance::Builder<Guard> b;
        auto start = b.state("Start");
        auto outer = b.state("Outer");
        outer.state("Default");
        auto inner = outer.state("Inner");
        inner.state("First");
        start.to(inner.state("Second")).manual();
        start.to(deep ? outer.deep_history() : outer.history()).manual();
        CHECK(unreachable(b) == (deep ? Names{"Outer/Inner/First"} : Names{}));
    }
}

TEST_CASE("a transition is shadowed by one that holds whenever it does, and ranks higher") {
    CHECK(shadowed([](Ref, Ref) {}) == "second");
    CHECK(shadowed([](Ref a, Ref) { a.when(&Guard::sees_player); }) == "neither");
    CHECK(shadowed([](Ref a, Ref) { a.after(1); }) == "neither");
    CHECK(shadowed([](Ref a, Ref b) { a.after(2), b.after(1); }) == "first");
    CHECK(shadowed([](Ref a, Ref b) { a.after([](Guard&) { return 1; }), b.after(5); }) == "neither");
    CHECK(shadowed([](Ref a, Ref b) { a.on<Hit>(), b.on<Noise>(); }) == "neither");
    CHECK(shadowed([](Ref a, Ref b) { a.on<Hit>().after(2), b.on<Hit>().after(1); }) == "neither");
    CHECK(shadowed([](Ref a, Ref b) { a.on<Order>(), b.on(Order::hold); }) == "second");
    CHECK(shadowed([](Ref a, Ref b) { a.on(Order::hold), b.on<Order>(); }) == "neither");
    CHECK(shadowed([](Ref a, Ref b) { a.manual(), b.manual(); }) == "neither");
    CHECK(shadowed([](Ref a, Ref b) { a.on<Hit>(), b.immediately(); }) == "first");
}

TEST_CASE("an any() shadows the transitions inside its scope, except in its own target") {
    stance::Builder<Guard> b;
    auto alive = b.state("Alive");
    auto dead = b.state("Dead");
    auto flinch = alive.to(alive).on<Hit>();
    dead.react().on<Hit>();
    auto die = b.any().to(dead).on<Hit>();
    const std::vector<stance::LintWarning> warnings = lint(b.build());
    REQUIRE(warnings.size() == 1);
    CHECK(warnings[0].transition == flinch.id());
    CHECK(warnings[0].rival == die.id());
}

TEST_CASE("a transition that would go on firing is reported with its remedy") {
    using State = stance::StateRef<Guard>;
    const auto repeats = [](void (*declare)(State parent, State child)) {
        stance::Builder<Guard> b;
        const State parent = b.state("Parent");
        declare(parent, parent.state("Child"));
        std::string messages;
        for (const stance::LintWarning& warning : lint(b.build())) {
            if (warning.kind == stance::LintWarning::Kind::repeating_transition) messages += warning.message;
        }
        return messages;
    };
    using support::mentions;
    CHECK(repeats([](State, State c) { c.react().immediately(); }) ==
          R"(the reaction of "Parent/Child" repeats without end, because nothing stops it from holding. )"
          "Give it a guard that its action makes false, or use on_enter() to run it once.");
    CHECK(repeats([](State, State c) { c.react().immediately().after(1); }).empty());
    CHECK(mentions(repeats([](State p, State c) { p.to(c).local().immediately(); }), "use initial()"));
    CHECK(repeats([](State p, State c) { p.to(c).local().after(1); }).empty());
    CHECK(mentions(repeats([](State p, State) { p.to(p.history()).local(); }), "fires on every update,"));
    CHECK(mentions(repeats([](State p, State c) { p.any().to(c).reenter(); }), "on every update"));
    CHECK(mentions(repeats([](State p, State c) { p.to(c).immediately(); }), "lead back to it"));
    CHECK(mentions(repeats([](State p, State c) { c.to(p.state("B")).immediately(), p.to(p).immediately(); }),
                   "lead back"));

    CHECK(repeats([](State, State c) { c.react().immediately().when(&Guard::sees_player); }).empty());
    CHECK(repeats([](State p, State c) { p.to(c).local().on<Hit>(); }).empty());
    CHECK(repeats([](State p, State c) { p.to(c).after(1); }).empty());
    CHECK(repeats([](State p, State c) { p.to(c).immediately().after(1); }).empty());
    CHECK(repeats([](State p, State c) { p.any().to(c).after(1); }).empty());
    CHECK(repeats([](State p, State) { p.to(p.final_state("End")).local().after(1); }).empty());
    CHECK(repeats([](State p, State c) {
              c.to(p.state("Out")).immediately().when(&Guard::sees_player);
              c.to(c).immediately();
          }).empty());
}
