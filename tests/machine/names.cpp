// States that are named by text.
#include <array>

#include <stance/crowd.hpp>

#include "rig.hpp"
#include "support/errors.hpp"

namespace names {
namespace {

using support::error_of;
using support::mentions;

struct Guard : Rig {
    Ref combat = builder.state("Combat");
    Ref flee = combat.state("Flee");
    Ref wait = combat.state("Wait");
    Ref calm = builder.state("Calm");

    Guard() {
        calm.state("Wait");
        calm.state("Combat");
        calm.history();
    }
};

TEST_CASE_METHOD(Guard, "A state is found by its path, or by a name that no other state has") {
    flee.on_enter([](Rig& rig, Control& control) { rig.note(control.is_in("Flee") ? "yes" : "no"); });
    CHECK(start() == "yes");
    CHECK(fsm.is_in("Flee"));
    CHECK(fsm.is_in("Combat/Flee"));
    CHECK_FALSE(fsm.is_in("Calm/Wait"));
    CHECK(fsm.chart().at("Flee") == flee);
    CHECK(fsm.chart().find("Flee") == flee);
    CHECK(fsm.chart().at("Combat") == combat);  // a path, although "Calm/Combat" has that name too

    stance::Crowd<Rig> crowd{fsm.chart()};
    crowd.add(static_cast<Rig&>(*this));
    CHECK(crowd.is_in(0, "Flee"));
    CHECK(crowd.count("Flee") == 1);
}

TEST_CASE_METHOD(Guard, "Text that names no state, or several, is misuse everywhere but in find") {
    std::string asked;
    flee.on_stay([&](Control& control) { static_cast<void>(control.is_in(asked)); });
    start();
    stance::Crowd<Rig> crowd{fsm.chart()};
    crowd.add(static_cast<Rig&>(*this));
    const std::array<std::array<std::string, 2>, 5> cases{{
        {"Flea", R"(no state "Flea". The nearest path is "Combat/Flee".)"},
        {"Calm/Flee", R"(no state "Calm/Flee". The nearest path is "Combat/Flee".)"},
        {"Wait", R"(several states are named "Wait". Give a whole path, such as "Combat/Wait" or "Calm/Wait".)"},
        {"history", R"(no state "history")"},
        {"", R"(no state "")"},
    }};
    for (const auto& each : cases) {
        asked = each[0];
        CAPTURE(asked);
        CHECK(mentions(error_of([&] { return fsm.is_in(asked); }), each[1]));
        CHECK(mentions(error_of([&] { return fsm.chart().at(asked); }), each[1]));
        CHECK(mentions(error_of([&] { return crowd.is_in(0, asked); }), each[1]));
        CHECK(mentions(error_of([&] { return crowd.count(asked); }), each[1]));
        CHECK(mentions(error_of([&] { update(); }), each[1]));
        CHECK_FALSE(fsm.chart().find(asked));
    }
}

TEST_CASE_METHOD(Guard, "If the handler returns, a machine is not in a state that its chart lacks") {
    builder.on_error([this](const stance::Error&) { ++count; });
    start();
    CHECK_FALSE(fsm.is_in("Flea"));
    CHECK(count == 1);
}

}  // namespace
}  // namespace names
