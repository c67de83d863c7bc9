#include "plugin.hpp"

namespace {
struct Secret {
    int code = 0;
};
}  // namespace

namespace plugin {

stance::Chart<Knight> make_chart() {
    stance::Builder<Knight> builder;
    auto idle = builder.state("Idle");
    auto charge = builder.state("Charge", Charging{});
    idle.to(charge).on(Order::charge);
    idle.to(builder.state("Told")).on<Secret>();
    charge.to(idle).on(Order::halt);
    charge.react().on<Hit>().then([](Knight& knight, const Hit& hit, stance::Control& control) {
        knight.log += hit.weapon;
        knight.memory["hit"] = hit;
        control.raise(Order::halt);
    });
    return builder.build();
}

bool send(stance::FSM<Knight>& fsm, Knight& knight, const Hit& hit) { return fsm.send(knight, hit); }

std::size_t broadcast(stance::Crowd<Knight>& crowd, std::span<Knight> knights, Order order) {
    return crowd.broadcast(knights, order);
}

void update(stance::FSM<Knight>& fsm, Knight& knight) { fsm.update(knight, 1); }

bool send_secret(stance::FSM<Knight>& fsm, Knight& knight) {
    knight.memory["secret"] = Secret{};
    return fsm.send(knight, Secret{});
}

}  // namespace plugin
