// A whole game in one file: a thief (T) lures a guard (G) from the door with a coin, and runs for it.
//
//   c++ -std=c++20 -I path/to/stance/include game_loop.cpp -o game_loop
#include <chrono>
#include <cmath>
#include <cstdio>
#include <string>

#include <stance/stance.hpp>

using namespace std::chrono_literals;

constexpr float door = 40;  // the corridor runs from 0 to here

// The context: all that the guard's behaviour reads and changes.
struct Guard {
    float x = 36;
    float goal = 36;
    float thief = 0;  // where the thief is, which the game loop keeps up to date

    void walk_to(float place, float step) { x += std::fmax(-step, std::fmin(step, place - x)); }
    bool arrived() const { return std::fabs(goal - x) < 0.1F; }
    bool hears_thief() const { return std::fabs(thief - x) < 3; }
};

// An event is a value of any type of yours.
struct Noise {
    float x;
};

stance::Chart<Guard> make_guard_chart() {
    stance::Builder<Guard> b;

    // The first state is the initial one. An `on_stay` runs on each frame that is spent in its state.
    auto patrol = b.state("Patrol");
    auto pace = patrol.state("Pace").on_stay([](Guard& g, float dt) { g.walk_to(g.goal, 4 * dt); });
    pace.on_enter([](Guard& g) { g.goal = g.x > 33 ? 30.0F : 36.0F; });
    auto look = patrol.state("Look");
    auto investigate = b.state("Investigate").on_stay([](Guard& g, float dt) { g.walk_to(g.goal, 8 * dt); });
    auto chase = b.state("Chase").on_stay([](Guard& g, float dt) { g.walk_to(g.thief, 5 * dt); });

    pace.to(look).when(&Guard::arrived);
    look.to(pace).after(1s);
    // A transition from Patrol applies in both of its children.
    patrol.to(investigate).on<Noise>().then([](Guard& g, const Noise& noise) { g.goal = noise.x; });
    patrol.to(chase).when(&Guard::hears_thief);
    investigate.to(chase).when(&Guard::arrived).when(&Guard::hears_thief);
    investigate.to(patrol).after(3s);
    chase.to(patrol).after(4s);
    return b.build();
}

// Stands in for the keyboard: the player creeps forward, throws a coin behind, hides, and then runs.
struct Input {
    float speed;
    bool throws_coin;
};
Input read_input(int frame) { return {frame < 150 ? 6.0F : frame < 285 ? 0.0F : 9.0F, frame == 150}; }

void draw(int frame, float thief, const Guard& guard, const stance::FSM<Guard>& brain) {
    std::string corridor(static_cast<std::size_t>(door) + 1, '.');
    corridor[static_cast<std::size_t>(thief)] = 'T';
    corridor[static_cast<std::size_t>(guard.x)] = 'G';
    std::printf("%4.1f s  %s|  %s\n", frame / 60.0, corridor.c_str(), brain.chart().path(brain.current()).c_str());
}

int main() {
    float thief = 0;
    Guard guard;
    stance::FSM<Guard> brain{make_guard_chart()};
    brain.start(guard);

    constexpr float dt = 1.0F / 60;
    for (int frame = 0; thief < door; ++frame) {
        const Input input = read_input(frame);
        if (input.throws_coin) brain.send(guard, Noise{thief - 2});
        thief = std::fmin(door, thief + input.speed * dt);

        guard.thief = thief;
        brain.update(guard, dt);

        if (frame % 30 == 0) draw(frame, thief, guard, brain);
        if (brain.is_in("Chase") && std::fabs(guard.x - thief) < 0.5F) {
            std::puts("The guard catches the thief.");
            return 1;
        }
    }
    std::puts("The thief escapes.");
}
