// Mistakes with the members of a state's object, and with handlers.
#include <stance/stance.hpp>

struct Enemy {};
struct Hit {};
struct Blow {};

struct Patrol : stance::State<Enemy> {
    bool count_lap();
    void flinch(const Blow& blow);
};

void declare(stance::StateRef<Enemy> state) {
    state.to(state).when(&Patrol::count_lap);  // says: a guard has no side effects
    state.on_event<Hit>(&Patrol::flinch);      // says: a callback's parameters must be
}
