// Each line that ends in "// says: TEXT" must fail with a message that starts "stance: TEXT". A message is given
// once for each file, so each is provoked by one line only.
#include <stance/stance.hpp>

struct Hit {};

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
    transition.when<&Enemy::tired>();            // says: a guard has no side effects
    transition.when([](const Enemy&) {});        // says: a guard must return bool
    transition.after([] { return "soon"; });     // says: a computed delay must return seconds
    transition.then([](Enemy&, const Hit&) {});  // says: a transition's callback takes
}
