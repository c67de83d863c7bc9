#include <vector>

#include "plugin.hpp"
#include "support/catch.hpp"

using plugin::Hit;
using plugin::Knight;
using plugin::Order;

namespace {

/// It has the name and the size of the plugin's.
struct Secret {
    int code = 0;
};

struct PluginMachine {
    PluginMachine() { fsm.start(knight); }

    Knight knight;
    stance::FSM<Knight> fsm{plugin::make_chart()};
};

}  // namespace

TEST_CASE_METHOD(PluginMachine, "A plugin's chart takes the host's events, and leaves values that the host can read") {
    CHECK(fsm.send(knight, Order::charge));
    CHECK(fsm.send(knight, Hit{"lance"}));
    CHECK(knight.log == "lance");
    CHECK(knight.memory.get<Hit>("hit").weapon == "lance");
    CHECK(fsm.is_in("Idle"));
}

TEST_CASE_METHOD(PluginMachine, "The host finds and copies a state object that the plugin made") {
    fsm.send(knight, Order::charge);
    plugin::update(fsm, knight);
    const stance::FSM<Knight> copy = fsm;
    fsm.update(knight, 1);
    REQUIRE(copy.get<plugin::Charging>(copy.current()) != nullptr);
    CHECK(copy.get<plugin::Charging>(copy.current())->strides == 1);
    CHECK(fsm.get<plugin::Charging>(fsm.current())->strides == 2);
}

TEST_CASE("An event that the plugin sends from inside the host's callback is queued") {
    Knight knight;
    stance::FSM<Knight> fsm;
    stance::Builder<Knight> builder;
    auto idle = builder.state("Idle").on_stay([&fsm](Knight& self) {
        plugin::send(fsm, self, Hit{"mace"});
        self.log += "sent ";
    });
    idle.react().on<Hit>().then([](Knight& self, const Hit& hit) { self.log += hit.weapon; });
    fsm = stance::FSM<Knight>{builder.build()};
    fsm.start(knight);
    plugin::update(fsm, knight);
    CHECK(knight.log == "sent mace");
}

TEST_CASE("Host and plugin drive one crowd") {
    std::vector<Knight> knights(3);
    stance::Crowd<Knight> crowd{plugin::make_chart()};
    for (Knight& knight : knights) crowd.add(knight);
    CHECK(plugin::broadcast(crowd, knights, Order::charge) == 3);
    crowd.update(knights, 1);
    CHECK(crowd.send(knights, 1, Hit{"arrow"}));
    CHECK(knights[1].log == "arrow");
    CHECK(crowd.is_in(1, "Idle"));
    CHECK(crowd.get<plugin::Charging>(2, crowd.current(2))->strides == 1);
}

TEST_CASE_METHOD(PluginMachine, "Types of one name in two anonymous namespaces stay apart") {
    CHECK_FALSE(fsm.send(knight, Secret{}));
    CHECK(plugin::send_secret(fsm, knight));
    CHECK(fsm.is_in("Told"));
    CHECK(knight.memory.get_or("secret", Secret{-1}).code == -1);
}

TEST_CASE("The host catches an error that the plugin throws") {
    Knight knight;
    stance::FSM<Knight> never_started{plugin::make_chart()};
    CHECK_THROWS_AS(plugin::update(never_started, knight), stance::Error);
}
