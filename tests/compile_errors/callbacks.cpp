// Each line that ends in "// says: TEXT" must fail with a message that starts "stance: TEXT". A message is given
// once for each file, so each is provoked by one line only.
#include <chrono>
#include <memory>

#include <stance/stance.hpp>

using Millis = std::chrono::milliseconds;

struct Hit {};

struct Blow {
    int damage;
};

struct Enemy {
    bool tired();
};

void declare(stance::StateRef<Enemy> state) {
    const auto transition = state.to(state);
    state.on_enter([](auto&, auto&) {});         // says: a callback must be a lambda, a function or a member
    state.on_enter([n = 0]() mutable { ++n; });  // says: a callback cannot be mutable
    state.on_enter([](Enemy) {});                // says: a callback must take its context by reference
    state.on_exit([](Enemy&, float) {});         // says: only on_stay is given dt
    state.on_stay([](float, Enemy&) {});         // says: a callback's parameters must be
    state.on_stay([](Enemy&, Millis) {});        // says: dt is a float or a double
    state.on_enter([](Enemy&, const Hit&) {});   // says: a state's callback takes
    transition.when<&Enemy::tired>();            // says: a guard has no side effects
    transition.when([](const Enemy&) {});        // says: a guard must return bool
    transition.after([] { return "soon"; });     // says: a computed delay must return seconds
    transition.then([](Enemy&, const Hit&) {});  // says: a transition's callback takes
    transition.on(Hit{});                        // says: on(value) is for one value of an enum
    transition.within(1);                        // says: within() keeps an event, so on() must come before it
    transition.on<Blow>().within(1);             // says: within() is for enum values and empty event types
    state.to("Idle");                            // says: to() takes the handle that state() gave
}

struct Patrol : stance::State<Enemy> {};

struct Ambush : stance::State<Enemy> {
    std::unique_ptr<int> spot;
};

void declare_objects(stance::StateRef<Enemy> state, const stance::State<Enemy>& base) {
    state.state("A", std::make_unique<Patrol>());  // says: a state's object must derive from State<C>
    state.state("B", base);                        // says: copying an object through its base would slice it
    state.state("C", Ambush{});                    // says: an object that is passed by value must be copyable
}

void save(stance::Archive& archive, stance::StateId state) {
    archive(state);  // says: an id means nothing in another run
}
