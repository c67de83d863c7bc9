#include <array>
#include <cstdint>
#include <memory>

#include "machine/rig.hpp"

namespace {

struct CriticalHit : Hit {};
enum class Button { a, b };
enum class Wide : std::int64_t { low = -1, high = std::int64_t{1} << 40 };

struct alignas(64) Parcel {
    std::array<int, 100> contents{};
};

std::string damage_of(const Control& control) {
    return control.event<Hit>() != nullptr ? std::to_string(control.event<Hit>()->damage) : "none";
}

}  // namespace

TEST_CASE_METHOD(Rig, "An event matches exactly its type, and one that nothing takes is forgotten") {
    const Ref a = state("A");
    const Ref b = state("B");
    a.to(b).on<Hit>();
    b.to(a).on<CriticalHit>();
    start();
    CHECK(send(CriticalHit{}) == "dropped");
    CHECK(send(7) == "dropped");
    CHECK(send(Hit{}) == "-A +B");
    CHECK(update().empty());
}

TEST_CASE_METHOD(Rig, "An enum value matches only itself, whatever its number") {
    const Ref a = state("A");
    a.react().on(Key::b).then(say("b"));
    a.react().on<Wide::low>().then(say("low"));
    a.react().on(Wide::high).then(say("high"));
    start();
    CHECK(send(Key::b) == "b");
    CHECK(send(Key::a) == "dropped");
    CHECK(send(Button::b) == "dropped");
    CHECK(send(Wide::low) == "low");
    CHECK(send(Wide::high) == "high");
    CHECK(send(Wide{}) == "dropped");
}

TEST_CASE_METHOD(Rig, "Hundreds of values of two enums each find their own transition") {
    const Ref a = state("A");
    for (int number = 0; number < 300; ++number) {
        if (number % 2 == 0) a.react().on(static_cast<Key>(number)).then(say("key" + std::to_string(number)));
        if (number % 3 == 0) a.react().on(static_cast<Button>(number)).then(say("button" + std::to_string(number)));
    }
    start();
    for (int number = 0; number < 300; ++number) {
        CHECK(send(static_cast<Key>(number)) == (number % 2 == 0 ? "key" + std::to_string(number) : "dropped"));
        CHECK(send(static_cast<Button>(number)) == (number % 3 == 0 ? "button" + std::to_string(number) : "dropped"));
    }
}

TEST_CASE_METHOD(Rig, "A whole enum and its single values rank together, in the order declared") {
    const Ref a = state("A");
    a.react().on(Key::a).then(say("a"));
    a.react().on<Key>().when(&Rig::ready).then(say("any"));
    a.react().on(Key::b).then(say("b"));
    start();
    CHECK(send(Key::b) == "b");
    ready = true;
    CHECK(send(Key::a) == "a");
    CHECK(send(Key::b) == "any");
    CHECK(send(Key::c) == "any");
}

TEST_CASE_METHOD(Rig, "Every hook of a step sees its event, through immediately() hops and no further") {
    const auto show = [](Rig& rig, Control& control) { rig.note(damage_of(control)); };
    const Ref idle = builder.state("Idle").on_exit(show);
    const Ref choice = state("Choice");
    const Ref hurt = state("Hurt").on_enter(show).on_enter(raising(Key::a)).on_stay(show);
    idle.to(choice).on<Hit>();
    choice.to(idle).immediately().when([](const Control& control) { return control.event<Hit>()->damage == 0; });
    choice.to(hurt).immediately();
    hurt.react().on(Key::a).then(show);
    start();
    CHECK(send(Hit{0}) == "0 +Choice -Choice");
    CHECK(send(Hit{5}) == "5 +Choice -Choice +Hurt 5 none");
    CHECK(update() == "none");
}

TEST_CASE_METHOD(Rig, "Requests wait for the step to end, and each meets the states active at its turn") {
    const Ref a = state("A");
    const Ref b = state("B");
    const Ref c = state("C");
    const Ref d = state("D");
    const stance::TransitionId onward = c.to(d).manual();
    const stance::TransitionId stale = b.to(a).manual();
    b.to(c).on(Key::b);
    SECTION("through Control") {
        a.to(b).on(Key::a).then([=](Control& control) {
            control.raise(Key::b);
            control.trigger(stale);
            control.trigger(onward);
            control.go_to(b);
            control.stop();
            control.go_to(a);
        });
    }
    SECTION("through the machine") {
        a.to(b).on(Key::a).then([=](Rig& rig) {
            CHECK(rig.fsm.send(rig, Key::b));
            CHECK(rig.fsm.trigger(rig, stale));
            rig.fsm.trigger(rig, onward);
            rig.fsm.go_to(rig, b);
            rig.fsm.stop(rig);
            rig.fsm.go_to(rig, a);
        });
    }
    start();
    CHECK(send(Key::a) == "-A +B -B +C -C +D -D");  // by its turn the go_to is stale
    CHECK(start() == "+A");
}

TEST_CASE_METHOD(Rig, "immediately() transitions go before the queue") {
    const Ref a = state("A").on_enter(raising(Key::a));
    const Ref b = state("B");
    a.to(state("Wrong")).on(Key::a);
    a.to(b).immediately();
    b.to(state("Right")).on(Key::a);
    CHECK(start() == "+A -A +B -B +Right");
}

TEST_CASE_METHOD(Rig, "An event that comes back through another machine runs on the outermost call's context") {
    Rig other;
    other.state("Echo").react().on(Key::a).then([this](Rig& echo) { fsm.send(echo, Key::b); });
    other.start();
    const Ref a = state("A");
    a.react().on(Key::a).then([&] { other.send(Key::a); }).then(say("sent"));
    a.react().on(Key::b).then(say("answered"));
    start();
    CHECK(send(Key::a) == "sent answered");
    CHECK(other.log.empty());
}

TEST_CASE_METHOD(Rig, "A queued payload is copied from an lvalue, moved from an rvalue, and then destroyed") {
    const auto token = std::make_shared<int>();
    const Ref a = builder.state("A").on_enter([&token](Rig& rig, Control& control) {
        std::string text(40, 'x');
        control.raise(text);
        rig.note(std::to_string(text.size()));
        text.clear();
        control.raise(std::make_unique<int>(7));
        Parcel parcel;
        parcel.contents.back() = 9;
        control.raise(parcel);
        control.raise(token);
    });
    a.react().on<std::string>().then([](Rig& rig, const std::string& text) { rig.note(std::to_string(text.size())); });
    a.react().on<std::unique_ptr<int>>().then(
        [](Rig& rig, const std::unique_ptr<int>& box) { rig.note(std::to_string(*box)); });
    a.react().on<Parcel>().then([](Rig& rig, const Parcel& parcel) {
        CHECK(reinterpret_cast<std::uintptr_t>(&parcel) % alignof(Parcel) == 0);
        rig.note(std::to_string(parcel.contents.back()));
    });
    CHECK(start() == "40 40 7 9");
    CHECK(token.use_count() == 1);
}

TEST_CASE_METHOD(Rig, "Ten thousand events raised at once arrive in order") {
    const Ref a = builder.state("A").on_stay([](Control& control) {
        for (int number = 0; number < 10'000; ++number) control.raise(Hit{number});
    });
    a.to(a).on<Hit>().when([](const Rig& rig, const Hit& hit) { return hit.damage == rig.count; }).then([](Rig& rig) {
        ++rig.count;
    });
    start();
    update();
    CHECK(count == 10'000);
}

TEST_CASE("Machines that send to each other in a ring pass the token round") {
    struct Runner {
        stance::FSM<Runner> fsm;
        Runner* next = nullptr;
        int turns = 0;
    };
    stance::Builder<Runner> builder;
    builder.state("Run").react().on<int>().then([](Runner& runner, const int& left) {
        ++runner.turns;
        if (left > 1) runner.next->fsm.send(*runner.next, left - 1);
    });
    const auto chart = builder.build();
    std::array<Runner, 5> ring;
    for (std::size_t at = 0; at < ring.size(); ++at) {
        ring[at] = {stance::FSM<Runner>{chart}, &ring[(at + 1) % ring.size()]};
        ring[at].fsm.start(ring[at]);
    }
    ring[0].fsm.send(ring[0], 500);
    for (const Runner& runner : ring) CHECK(runner.turns == 100);
}

TEST_CASE("An event that a refusing guard sends, though it should not, is still delivered") {
    Rig rig;
    const auto idle = rig.builder.state("Idle");
    idle.react().on(Key::a).when([&rig] { return !rig.fsm.send(rig, Key::b); });
    idle.react().on(Key::b).then(Rig::say("b"));
    rig.start();
    CHECK(rig.send(Key::a) == "b dropped");
}
