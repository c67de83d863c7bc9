// "town": villagers with nested routines that complete, an `every`, and state objects of their own. An alarm sends a
// few to hide in each frame, and deep history brings them back.
#include <cstdint>

#include "games/game.hpp"

namespace workload {
namespace {

struct Alarm {};

constexpr float chop_seconds = 0.5F;
constexpr float meal_seconds = 2;
constexpr float sleep_time = 3;
constexpr float hide_seconds = 1;

struct Villager {
    static constexpr int warm_up_frames = 1'500;

    std::uint32_t seed = 0;
    float x = 0;
    float hunger = 0;
    int logs = 0;
    int wanted = 0;
    std::uint32_t delivered = 0;
    std::uint32_t meals = 0;
    std::uint32_t frights = 0;

    explicit Villager(std::uint32_t id) : seed(seed_of(id)) {}

    void tire(float dt) { hunger += dt; }
    void pick_tree() { wanted = logs + roll(seed, 2, 5); }
    void chop() { ++logs; }
    void deliver() { delivered += static_cast<std::uint32_t>(std::exchange(logs, 0)); }
    void eat() {
        hunger = 0;
        ++meals;
    }
    void cower() { ++frights; }

    [[nodiscard]] bool loaded() const { return logs >= wanted; }
    [[nodiscard]] std::uint32_t checksum() const {
        return mix(seed, x, hunger, logs, wanted, delivered, meals, frights);
    }
};

/// What a walk remembers, in the state's object and in the switch alike.
struct Route {
    float left = 0;
    float speed = 1;
    std::uint32_t trips = 0;

    void begin(Villager& v) { left = static_cast<float>(roll(v.seed, 2, 4) + static_cast<int>(++trips % 2)); }
    void advance(Villager& v, float dt) {
        left -= speed * dt;
        v.x += speed * dt;
    }
};

class Trip final : public stance::State<Villager> {
public:
    explicit Trip(float speed) { route_.speed = speed; }

    void enter(Villager& v, stance::Control& /*control*/) override { route_.begin(v); }
    void stay(Villager& v, stance::Control& control) override {
        route_.advance(v, control.dt());
        if (route_.left <= 0) control.raise(Arrived{});
    }
    void serialize(stance::Archive& archive) override { archive(route_.left, route_.trips); }

    struct Arrived {};

private:
    Route route_;
};

stance::Chart<Villager> villager_chart() {
    stance::Builder<Villager> b;
    auto day = b.state("Day");
    auto work = day.state("Work").on_stay<&Villager::tire>();
    auto out = work.state("Out", Trip{2});
    auto chop = work.state("Chop").on_enter<&Villager::pick_tree>().every<&Villager::chop>(chop_seconds);
    auto back = work.state("Back", Trip{1.5F});
    auto evening = day.state("Evening");
    auto home = evening.state("Home", Trip{3});
    auto meal = evening.state("Meal").on_enter<&Villager::eat>();
    auto sleep = evening.state("Sleep");
    auto hide = b.state("Hide").on_enter<&Villager::cower>();

    out.to(chop).on<Trip::Arrived>();
    chop.to(back).when<&Villager::loaded>();
    back.to(work.final_state("Done")).on<Trip::Arrived>().then<&Villager::deliver>();
    work.to(evening).on_done();
    home.to(meal).on<Trip::Arrived>();
    meal.to(sleep).after(meal_seconds);
    sleep.to(evening.final_state("Rested")).after(sleep_time);
    evening.to(work).on_done();
    day.to(hide).on<Alarm>();
    hide.to(day.deep_history()).after(hide_seconds);
    return b.build();
}

struct VillagerSwitch {
    enum class State : std::uint8_t { out, chop, back, home, meal, sleep, hide };

    explicit VillagerSwitch(Villager& v) { enter(v, State::out); }

    STANCE_INLINE void update(Villager& v, float dt) {
        time += dt;
        switch (state) {
        case State::out:
            v.tire(dt);
            if (arrives(v, out, dt)) enter(v, State::chop);
            break;
        case State::chop:
            if (v.loaded()) {
                enter(v, State::back);
            } else if (time >= chop_seconds) {
                time -= chop_seconds;
                v.chop();
            }
            v.tire(dt);
            break;
        case State::back:
            v.tire(dt);
            if (!arrives(v, back, dt)) break;
            v.deliver();
            enter(v, State::home);
            break;
        case State::home:
            if (arrives(v, home, dt)) enter(v, State::meal);
            break;
        case State::meal:
            if (time >= meal_seconds) enter(v, State::sleep);
            break;
        case State::sleep:
            if (time >= sleep_time) enter(v, State::out);
            break;
        case State::hide:
            if (time >= hide_seconds) enter(v, resumed);
            break;
        }
    }

    STANCE_INLINE void send(Villager& v, Alarm /*alarm*/) {
        if (state == State::hide) return;
        resumed = state;
        enter(v, State::hide);
    }

    STANCE_INLINE static bool arrives(Villager& v, Route& route, float dt) {
        route.advance(v, dt);
        return route.left <= 0;
    }

    STANCE_INLINE void enter(Villager& v, State next) {
        state = next;
        time = 0;
        switch (next) {
        case State::out: return out.begin(v);
        case State::chop: return v.pick_tree();
        case State::back: return back.begin(v);
        case State::home: return home.begin(v);
        case State::meal: return v.eat();
        case State::hide: return v.cower();
        case State::sleep: return;
        }
    }

    State state = State::out;
    State resumed = State::out;
    float time = 0;
    Route out{.speed = 2};
    Route back{.speed = 1.5F};
    Route home{.speed = 3};
};

struct Daily {
    template <class AnyGame>
    static void frame(AnyGame& game) {
        for (std::size_t left = game.agents.size() / 1000; left != 0; --left) game.send(game.anyone(), Alarm{});
        game.update(frame_seconds);
    }
};

[[maybe_unused]] const bool has_town = register_game<Daily, VillagerSwitch, villager_chart, Villager>("town");

}  // namespace
}  // namespace workload
