#include <functional>
#include <initializer_list>
#include <limits>
#include <memory>
#include <vector>

#include "machine/rig.hpp"
#include "support/errors.hpp"

using support::error_of;
using support::mentions;

namespace {

struct Wrong : Rig {
    /// Expects one problem, whose message has all these parts, from both `problems()` and `build()`.
    void expect(std::initializer_list<const char*> parts) {
        const std::vector<stance::Error> problems = builder.problems();
        const std::string message = error_of([this] { build(); });
        INFO(message);
        REQUIRE(problems.size() == 1);
        CHECK(message == problems.front().what());
        for (const char* part : parts) {
            INFO(part);
            CHECK(mentions(message, part));
        }
    }

    Ref outer = state("Outer");
    Ref a = state(outer, "A");
    Ref b = state(outer, "B");
};

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr const char* a_to_b = R"("Outer/A" -> "Outer/B")";

}  // namespace

TEST_CASE_METHOD(Rig, "A chart needs a state, but no way out of it") {
    REQUIRE(builder.problems().size() == 1);
    CHECK(mentions(builder.problems().front().what(), "stance: the chart has no states. Add one"));
    state("Only");
    CHECK(builder.problems().empty());
    CHECK(start() == "+Only");
}

TEST_CASE_METHOD(Wrong, "A bad name is refused") {
    SECTION("empty") {
        outer.state("");
        expect({"\"Outer\"", "empty name", "Give it a name"});
    }
    SECTION("duplicate") {
        outer.parallel("A");
        expect({"\"Outer/A\"", "duplicate", "Rename"});
    }
    SECTION("with a slash") {
        outer.state("Up/Down");
        expect({"Up/Down", "'/'", "Rename"});
    }
}

TEST_CASE_METHOD(Wrong, "A handle that is null or from another builder is refused") {
    Wrong other;
    SECTION("as a target") {
        a.to(other.b);
        expect({"\"Outer/A\"", "another builder"});
    }
    SECTION("as a null target") {
        a.to(stance::StateId{});
        expect({"\"Outer/A\"", "null"});
    }
    SECTION("as an initial state") {
        outer.initial(other.b);
        expect({"\"Outer\"", "initial", "another builder"});
    }
}

TEST_CASE_METHOD(Wrong, "A null callback or object is refused") {
    SECTION("function") {
        a.on_enter(static_cast<void (*)(Rig&)>(nullptr));
        expect({"\"Outer/A\"", "null callback"});
    }
    SECTION("std::function") {
        a.every(1s, std::function<void()>{});
        expect({"\"Outer/A\"", "null callback"});
    }
    SECTION("member") {
        a.to(b).when(static_cast<bool Rig::*>(nullptr));
        expect({a_to_b, "null callback"});
    }
    SECTION("state") {
        outer.state("C", std::shared_ptr<stance::State<Rig>>{});
        expect({"\"Outer/C\"", "null"});
    }
    SECTION("transition") {
        a.to(b).via(std::shared_ptr<stance::Transition<Rig>>{});
        expect({a_to_b, "null"});
    }
    SECTION("error handler") {
        builder.on_error(std::function<void(const stance::Error&)>{});
        expect({"null on_error()"});
    }
}

TEST_CASE_METHOD(Wrong, "An initial state that cannot be is refused") {
    SECTION("not a descendant") {
        a.initial(b);
        expect({"\"Outer/A\"", "\"Outer/B\"", "not inside", "Choose a descendant"});
    }
    SECTION("of a parallel state") {
        const Ref both = parallel("Both");
        both.initial(state(both, "Left"));
        expect({"\"Both\"", "all its regions"});
    }
    SECTION("a history's, outside its parent") {
        outer.history().initial(outer);
        expect({"\"Outer//history\"", "not inside"});
    }
    SECTION("a history's, another of the same state") {
        const Ref history = outer.history();
        history.initial(history);
        expect({"\"Outer//history\"", "a history of the same state"});
    }
}

TEST_CASE_METHOD(Wrong, "Targets that cannot be entered together are refused") {
    const Ref both = parallel("Both");
    const Ref left = state(both, "Left");
    SECTION("siblings") { a.to({a, b}); }
    SECTION("one twice") { a.to({left, left}); }
    SECTION("a child and its state") { a.to({left, both}); }
    SECTION("a state and its child") { a.to({both, left}); }
    SECTION("a history and what it covers") { a.to({both.deep_history(), left}); }
    expect({"\"Outer/A\"", "cannot be entered together", "each region"});
}

TEST_CASE_METHOD(Wrong, "A bad delay or period is refused") {
    SECTION("delay") {
        SECTION("negative") { a.to(b).after(-1ms); }
        SECTION("NaN") { a.to(b).after(not_a_number); }
        expect({a_to_b, "negative or NaN delay", "zero or more"});
    }
    SECTION("period") {
        SECTION("zero") {
            a.every(0s, [] {});
        }
        SECTION("negative") {
            a.every(-1, [] {});
        }
        SECTION("NaN") {
            a.every(not_a_number, [] {});
        }
        expect({"\"Outer/A\"", "period is not positive"});
    }
}

TEST_CASE_METHOD(Wrong, "A transition that contradicts itself is refused") {
    SECTION("two triggers") {
        a.to(b).on(Key::a).manual().named("flee");
        expect({"flee", "more than one of on()", "Keep one"});
    }
    SECTION("two delays") {
        a.to(b).after(1s).after(2s);
        expect({a_to_b, "more than one after()"});
    }
    SECTION("a polled reaction") {
        a.react();
        expect({"\"Outer/A\"", "cannot be polled", "every()"});
    }
    SECTION("no targets") {
        a.to(std::vector<stance::StateId>{});
        expect({"\"Outer/A\"", "empty list of targets", "react()"});
    }
    SECTION("the root's completion") {
        builder.any().to(a).on_done();
        expect({"waits for the root", "finished()"});
    }
    SECTION("one shared object twice on a state") {
        const auto shared = std::make_shared<stance::Transition<Rig>>();
        a.to(a).via(shared);
        a.to(b).via(shared);
        expect({a_to_b, "armed twice"});
    }
}

TEST_CASE_METHOD(Wrong, "A state in the wrong place is refused") {
    SECTION("inside a final state") {
        outer.final_state("Done").state("More");
        expect({"\"Outer/Done/More\"", "no children"});
    }
    SECTION("a final region") {
        parallel("Both").final_state("Done");
        expect({"\"Both/Done\"", "inside a region"});
    }
    SECTION("a history of a leaf") {
        a.history();
        expect({"\"Outer/A\"", "no children to remember"});
    }
    SECTION("a history with an action") {
        outer.history().on_enter([] {});
        expect({"\"Outer//history\"", "never active"});
    }
}

TEST_CASE_METHOD(Wrong, "max_steps() must be positive") {
    builder.max_steps(-1);
    expect({"max_steps()", "1 or more"});
}

TEST_CASE_METHOD(Wrong, "build() lists every problem in one error") {
    outer.state("A");
    a.to(b).after(-1);
    b.react();
    CHECK(builder.problems().size() == 3);
    const std::string message = error_of([this] { build(); });
    for (const char* part : {"3 problems", "duplicate", "negative", "cannot be polled"}) CHECK(mentions(message, part));
}

TEST_CASE_METHOD(Wrong, "A failed build() whose handler returns yields a chart that does not run") {
    std::vector<std::string> errors;
    builder.on_error([&](const stance::Error& error) { errors.emplace_back(error.what()); });
    outer.state("A");
    build();
    CHECK(!fsm.chart());
    CHECK(!fsm.chart().find("Outer"));
    fsm.start(*this);
    CHECK(!fsm.running());
    CHECK(!fsm.is_in(a));
    CHECK(send(Key::a) == "dropped");
    REQUIRE(errors.size() == 3);
    CHECK(mentions(errors[0], "duplicate"));
    CHECK(mentions(errors[1], "start() cannot use a chart whose build() failed"));
}

TEST_CASE_METHOD(Wrong, "A builder is used up by build(), and the chart is safe from its handles") {
    const auto leave = a.to(b).manual();
    start();
    CHECK(mentions(error_of([&] { a.on_stay(say("late")); }), "used up"));
    CHECK(mentions(error_of([&] { leave.when([] { return false; }); }), "used up"));
    CHECK(mentions(error_of([&] { builder.state("Late"); }), "used up"));
    CHECK(mentions(error_of([&] { build(); }), "used up"));
    CHECK(mentions(error_of([] { Ref{}.state("Orphan"); }), "null handle"));
    CHECK(update().empty());
    CHECK(trigger(leave) == "-A +B");
}
