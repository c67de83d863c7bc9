// A program for gdb to stop and look at. printed.txt has the commands, and what each must print.
#include <array>
#include <chrono>
#include <initializer_list>
#include <vector>

#include <stance/blackboard.hpp>
#include <stance/crowd.hpp>
#include <stance/stance.hpp>

namespace game {

struct Guard {};
struct Alarm {};
struct Spot {
    int x;
    int y;
};
struct Route {
    Spot from;
    Spot via;
    Spot to;
};
enum class Mood { calm, angry };

/// Small enough to lie in its entry, but not plain bytes.
struct Lease {
    Lease() = default;
    Lease(const Lease& other) noexcept : days{other.days} {}  // NOLINT(modernize-use-equals-default)
    Lease& operator=(const Lease&) = default;
    int days = 7;
};

struct Sentry {
    int health;
    stance::FSM<Guard> brain;
};

}  // namespace game

namespace {

struct Secret {
    int code;
};

using namespace std::chrono_literals;
using namespace game;

stance::Chart<Guard> guard_chart() {
    stance::Builder<Guard> b;
    auto patrol = b.state("Patrol");
    auto combat = b.parallel("Combat");
    auto dead = b.final_state("Dead");  // declared before states that come earlier in the tree
    auto legs = combat.state("Legs");
    auto arms = combat.state("Arms");
    legs.state("Cover");
    auto aim = arms.state("Aim");
    aim.to(arms.state("Shoot")).after(1s);
    patrol.to(combat).on<Alarm>();
    combat.to(dead).after(10s);
    return b.build();
}

stance::Chart<Guard> door_chart() {
    stance::Builder<Guard> b;
    b.state("Ferm\xC3\xA9\t%s");
    return b.build();
}

stance::FSM<Guard> after(const stance::Chart<Guard>& chart, bool alarmed, int quarter_seconds) {
    Guard guard;
    stance::FSM<Guard> fsm{chart};
    fsm.start(guard);
    fsm.update(guard, 0.5F);
    if (alarmed) fsm.send(guard, Alarm{});
    for (int frame = 0; frame < quarter_seconds; ++frame) fsm.update(guard, 0.25F);
    return fsm;
}

void stop_here(std::initializer_list<const void*> /*variables*/) {}

}  // namespace

int main() {
    const stance::Chart<Guard> chart = guard_chart();
    const stance::Chart<Guard> no_chart;
    const stance::StateId state = chart.at("Combat/Arms");
    const stance::StateId no_state;
    const stance::TransitionId transition = chart.transition_at(2);

    const stance::FSM<Guard> blank;
    const stance::FSM<Guard> unstarted{chart};
    const stance::FSM<Guard> fighting = after(chart, true, 7);
    const stance::FSM<Guard> finished = after(chart, true, 50);
    const stance::FSM<Guard> flat = after(door_chart(), false, 1);
    const Sentry sentry{80, after(chart, false, 0)};

    const stance::Crowd<Guard> no_crowd;
    stance::Crowd<Guard> crowd{chart};
    std::vector<Guard> guards(3);
    for (Guard& guard : guards) crowd.add(guard);

    stance::Blackboard world;
    world["alarm"] = true;
    stance::Blackboard board{&world};
    board["ammo"] = 12;
    board["erased"] = 0;
    board["speed"] = 2.5F;
    board["name"] = "Ada";
    board["a key that is too long to lie in its string"] = "and a value that is too long for that, too";
    board.erase("erased");
    stance::Blackboard things;
    things["spot"] = Spot{1, 2};
    things["route"] = Route{{1, 2}, {3, 4}, {5, 6}};
    things["lease"] = Lease{};
    things["mood"] = Mood::angry;
    things["target"] = static_cast<Spot*>(nullptr);
    things["count"] = 5ULL;
    things["secret"] = Secret{42};

    alignas(16) std::array<unsigned char, 256> garbage{};
    garbage.fill(0xAB);
    const auto* const bad_machine = reinterpret_cast<const stance::FSM<Guard>*>(garbage.data());
    const auto* const bad_chart = reinterpret_cast<const stance::Chart<Guard>*>(garbage.data());
    const auto* const bad_crowd = reinterpret_cast<const stance::Crowd<Guard>*>(garbage.data());
    const auto* const bad_board = reinterpret_cast<const stance::Blackboard*>(garbage.data());

    stop_here({&no_chart, &state, &no_state, &transition, bad_machine, bad_chart, bad_crowd, bad_board});
}
