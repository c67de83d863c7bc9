// Each line that ends in "// says: TEXT" must fail with one message, which starts "stance: TEXT".
#include <functional>

#include <stance/debug.hpp>
#include <stance/goap.hpp>

namespace goap = stance::goap;

struct Body {
    int health = 0;
};

struct Cutter : Body {
    void walk(int dt);
};

void rest(Cutter cutter);

void declare(goap::RoleBuilder<Cutter>& b, goap::ActionId id, goap::Fact fact, const goap::Action<Cutter>& base) {
    const auto hooks = b.action(id);
    const std::function<void(Cutter, float)> wrapped;
    hooks.perform([](Cutter) {});                        // says: a callback must take its context by reference
    hooks.begin([](Body) {});                            // says: a callback must take its context by reference
    hooks.begin([](auto) {});                            // says: a callback must take its context by reference
    hooks.move([](auto, float) {});                      // says: a callback must take its context by reference
    hooks.cost([](auto, auto usual) { return usual; });  // says: a callback must take its context by reference
    hooks.abort(rest);                                   // says: a callback must take its context by reference
    hooks.move(wrapped);                                 // says: a callback must take its context by reference
    b.sensor(fact, [](Cutter) { return true; });         // says: a callback must take its context by reference
    b.sensor([](Cutter&, goap::World) {});               // says: a sensor must take the World by reference
    hooks.perform([](Cutter&, int) {});                  // says: dt and costs have fractions
    hooks.move(&Cutter::walk);                           // says: dt and costs have fractions
    hooks.cost([](const Cutter&, long) { return 1; });   // says: dt and costs have fractions
    hooks.available([](Cutter&) { return true; });       // says: this callback does not fit
    hooks.perform([n = 0]() mutable { ++n; });           // says: this callback does not fit
    hooks.perform([] { return true; });                  // says: move and perform return a goap::Progress
    b.action(id, base);                                  // says: an action object is copied
}

auto ask(const goap::Agent<Cutter>& agent) {
    return stance::explain(agent).text();  // says: explain(agent) needs #include <stance/debug/explain_agent.hpp>
}
