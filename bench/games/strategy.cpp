// "strategy": units that are updated in turns of 200 ms. Their delays are not whole turns, and a quarter of them have a
// timer due inside each turn, a named cooldown among them. 2% are given an order in each turn.
#include <chrono>
#include <cstdint>

#include "games/game.hpp"

namespace workload {
namespace {

enum class Order : std::uint8_t { gather, fight };

constexpr int turn_ms = 200;
constexpr int pick_ms = 730;
constexpr int wind_up_ms = 330;
constexpr int recover_ms = 870;
constexpr int unload_ms = 510;
constexpr int drill_ms = 4'010;

struct Unit {
    static constexpr int warm_up_frames = 300;

    std::uint32_t seed = 0;
    int way = 0;
    int load = 0;
    int foe = 0;
    std::uint32_t gold = 0;
    std::uint32_t kills = 0;
    std::uint32_t drills = 0;

    explicit Unit(std::uint32_t id) : seed(seed_of(id)) {}

    void set_out() { way = roll(seed, 8, 24); }
    void march() { --way; }
    void pick() { ++load; }
    void unload() { gold += static_cast<std::uint32_t>(std::exchange(load, 0)); }
    void engage() { foe = roll(seed, 20, 40); }
    void strike() { foe -= 9; }
    void cheer() { ++kills; }
    void drill() { ++drills; }

    [[nodiscard]] bool arrived() const { return way <= 0; }
    [[nodiscard]] bool full() const { return load >= 5; }
    [[nodiscard]] bool has_won() const { return foe <= 0; }

    [[nodiscard]] std::uint32_t checksum() const { return mix(seed, way, load, foe, gold, kills, drills); }
};

stance::Chart<Unit> unit_chart() {
    using Ms = std::chrono::milliseconds;
    stance::Builder<Unit> b;
    auto idle = b.state("Idle");
    auto to_mine = b.state("ToMine").on_enter<&Unit::set_out>().on_stay<&Unit::march>();
    auto mine = b.state("Mine").every<&Unit::pick>(Ms{pick_ms});
    auto to_base = b.state("ToBase").on_enter<&Unit::set_out>().on_stay<&Unit::march>();
    auto unload = b.state("Unload").on_exit<&Unit::unload>();
    auto to_foe = b.state("ToFoe").on_enter<&Unit::set_out>().on_stay<&Unit::march>();
    auto wind_up = b.state("WindUp");
    auto recover = b.state("Recover").on_enter<&Unit::strike>();

    const stance::TimerId drill = idle.timer("Drill");
    const auto set_drill = [drill](stance::Control& control) { control.set_timer(drill, Ms{drill_ms}); };
    idle.on_enter(set_drill).react().on(drill).then<&Unit::drill>().then(set_drill);
    to_mine.to(mine).when<&Unit::arrived>();
    mine.to(to_base).when<&Unit::full>();
    to_base.to(unload).when<&Unit::arrived>();
    unload.to(to_mine).after(Ms{unload_ms});
    to_foe.to(wind_up).when<&Unit::arrived>().then<&Unit::engage>();
    wind_up.to(recover).after(Ms{wind_up_ms});
    recover.to(idle).after(Ms{recover_ms}).when<&Unit::has_won>().then<&Unit::cheer>();
    recover.to(wind_up).after(Ms{recover_ms});
    b.any().to(to_mine).on(Order::gather).reenter();
    b.any().to(to_foe).on(Order::fight).reenter();
    return b.build();
}

/// It carries what is left of a turn over into the next state. No delay is shorter than a turn.
struct UnitSwitch {
    enum class State : std::uint8_t { idle, to_mine, mine, to_base, unload, to_foe, wind_up, recover };

    explicit UnitSwitch(Unit& /*unit*/) {}

    STANCE_INLINE void update(Unit& u, float /*dt*/) {
        left -= turn_ms;
        switch (state) {
        case State::idle:
            if (left > 0) break;
            u.drill();
            left += drill_ms;
            break;
        case State::to_mine: u.arrived() ? enter(State::mine, pick_ms) : u.march(); break;
        case State::to_base: u.arrived() ? enter(State::unload, unload_ms) : u.march(); break;
        case State::to_foe: u.arrived() ? (u.engage(), enter(State::wind_up, wind_up_ms)) : u.march(); break;
        case State::mine:
            if (left < 0) pick(u);
            if (u.full()) {
                set_out(u, State::to_base);
            } else if (left == 0) {
                pick(u);
            }
            break;
        case State::unload:
            if (left > 0) break;
            u.unload();
            set_out(u, State::to_mine);
            break;
        case State::wind_up:
            if (left > 0) break;
            u.strike();
            enter(State::recover, left + recover_ms);
            break;
        case State::recover:
            if (left > 0) break;
            u.has_won() ? (u.cheer(), enter(State::idle, left + drill_ms)) : enter(State::wind_up, left + wind_up_ms);
            break;
        }
    }

    STANCE_INLINE void send(Unit& u, Order order) {
        if (state == State::unload) u.unload();
        set_out(u, order == Order::gather ? State::to_mine : State::to_foe);
    }

    STANCE_INLINE void pick(Unit& u) {
        u.pick();
        left += pick_ms;
    }

    STANCE_INLINE void set_out(Unit& u, State next) {
        enter(next, 0);
        u.set_out();
    }

    STANCE_INLINE void enter(State next, int milliseconds) {
        state = next;
        left = milliseconds;
    }

    State state = State::idle;
    int left = drill_ms;
};

struct Campaign {
    template <class AnyGame>
    static void frame(AnyGame& game) {
        for (std::size_t left = game.agents.size() / 50; left != 0; --left) {
            const std::size_t unit = game.anyone();
            game.send(unit, static_cast<Order>(roll(game.seed, 0, 2)));
        }
        game.update(turn_ms / 1000.0F);
    }
};

[[maybe_unused]] const bool has_strategy = register_game<Campaign, UnitSwitch, unit_chart, Unit>("strategy");

}  // namespace
}  // namespace workload
