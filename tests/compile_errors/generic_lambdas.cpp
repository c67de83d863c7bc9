// The line that ends in "// says: TEXT" must fail with a message that starts "stance: TEXT", and no other line.
#include <stance/stance.hpp>

struct Enemy {
    int health = 0;
};

void declare(stance::StateRef<Enemy> state) {
    state.on_enter([](auto& enemy) { ++enemy.health; });
    state.on_enter([](auto&& enemy) { ++enemy.health; });
    state.to(state).when([](const auto& enemy) { return enemy.health == 0; });
    state.on_exit([](auto enemy) { ++enemy.health; });  // says: a callback must take its context by reference
}
