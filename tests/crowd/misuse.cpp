#include <functional>
#include <limits>
#include <span>

#include <stance/fsm.hpp>

#include "herd.hpp"
#include "support/errors.hpp"

using support::error_of;
using support::mentions;

TEST_CASE("a span of the wrong length, a bad index and a bad dt are named, and change nothing") {
    Herd herd;
    auto idle = herd.builder.state("Idle").on_stay(say("stay"));
    herd.gather(3);
    const std::span<Sheep> two{herd.sheep.data(), 2};
    CHECK(
        mentions(error_of([&] { herd.crowd.update(two, 1); }), "update() was given a span of 2 contexts, and needs 3"));
    CHECK(mentions(error_of([&] { herd.crowd.send(two, 0, Call::poke); }), "send() was given a span of 2"));
    CHECK(mentions(error_of([&] { herd.crowd.broadcast(two, Call::poke); }), "broadcast() was given a span of 2"));
    CHECK(mentions(error_of([&] { herd.crowd.remove(two, 0); }), "remove() was given a span of 2"));
    CHECK(mentions(error_of([&] { herd.crowd.add(two); }), "add() was given a span of 2 contexts, and needs 4"));
    CHECK(mentions(error_of([&] { herd.crowd.send(herd.sheep, 3, Call::poke); }), "agent 3, which is out of range"));
    CHECK(mentions(error_of([&] { herd.crowd.remove(herd.sheep, 9); }), "remove() was given agent 9"));
    CHECK(mentions(error_of([&] { return herd.crowd.is_in(3, idle); }), "is_in() was given agent 3"));
    CHECK(mentions(error_of([&] { herd.crowd.go_to(herd.sheep, 0, {}); }), "a null id"));
    CHECK(mentions(error_of([&] { herd.crowd.start(herd.sheep, 0); }), "already running"));
    CHECK(mentions(error_of([&] { herd.update(-1); }), "a dt of -1"));
    CHECK(mentions(error_of([&] { herd.update(std::numeric_limits<double>::infinity()); }), "a dt of inf"));
    CHECK(herd.crowd.size() == 3);
    CHECK(herd.crowd.time_in(0, idle) == 0);
    CHECK(herd.sheep[0].log.empty());
}

TEST_CASE("changing the crowd from one of its callbacks is misuse, and leaves it usable") {
    Herd herd;
    std::function<void(Control&)> deed;
    herd.builder.state("Idle").on_stay([&](Control& control) { deed(control); });
    herd.gather(2);
    const stance::Crowd<Sheep> other = herd.crowd;
    const auto error_from = [&](std::function<void(Control&)> tried) {
        deed = std::move(tried);
        return error_of([&] { herd.update(); });
    };
    CHECK(mentions(error_from([&](Control&) { herd.crowd.add(Sheep{}); }), "add() of a crowd was tried inside"));
    CHECK(mentions(error_from([&](Control&) { herd.crowd.remove(herd.sheep, 0); }), "remove() of a crowd"));
    CHECK(mentions(error_from([&](Control&) { herd.update(); }), "update() of a crowd"));
    CHECK(mentions(error_from([&](Control&) { stance::Crowd<Sheep>{herd.crowd}.reserve(0); }), "a copy of a crowd"));
    CHECK(mentions(error_from([&](Control&) { herd.crowd = other; }), "an assignment of a crowd"));
    CHECK(
        mentions(error_from([](Control& control) { control.send(2, Call::poke); }), "agent 2, which is out of range"));
    CHECK(error_from([](Control&) {}) == "no error");
    CHECK(herd.crowd.size() == 2);
}

TEST_CASE("with a handler that returns, a misused crowd does nothing") {
    Herd herd;
    int errors = 0;
    auto idle = herd.builder.on_error([&](const stance::Error&) { ++errors; }).state("Idle");
    herd.gather(1);
    CHECK_FALSE(herd.crowd.send(herd.sheep, 1, Call::poke));
    CHECK_FALSE(herd.crowd.is_in(1, idle));
    CHECK_FALSE(herd.crowd.finished(1));
    CHECK(herd.crowd.active(1).empty());
    herd.crowd.remove({}, 0);
    CHECK(errors == 5);
    CHECK(herd.crowd.size() == 1);
}

TEST_CASE("a crowd with no chart says so") {
    stance::Crowd<Sheep> crowd;
    CHECK(crowd.empty());
    CHECK(mentions(error_of([&] { crowd.add(Sheep{}); }), "add() needs a chart"));
}

TEST_CASE("an FSM is agent 0, and has no other to send to") {
    stance::Builder<Sheep> b;
    auto idle = b.state("Idle").on_stay([](Sheep& sheep, Control& control) { control.send(sheep.id, Call::poke); });
    idle.react().on(Call::poke).then(say("poke"));
    stance::FSM<Sheep> fsm{b.build()};
    Sheep sheep;
    fsm.start(sheep);
    fsm.update(sheep, 1);
    CHECK(sheep.log == "poke");
    sheep.id = 1;
    CHECK(mentions(error_of([&] { fsm.update(sheep, 1); }),
                   "\"Idle\" sent to agent 1, but its machine is not in a Crowd"));
}
