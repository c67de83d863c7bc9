#include <memory>

#include "next_state/stage.hpp"

namespace {

struct OnGround : stance::State<Hero> {
    void land(Hero& hero) { hero.note("landing " + std::to_string(++landings)); }

    int landings = 0;
};

struct Padding {
    virtual ~Padding() = default;
    Padding() = default;
    Padding(const Padding&) = default;
    Padding& operator=(const Padding&) = default;
    double unused = 0;
};

struct Ducking : Padding, OnGround {
    void tick(float dt) { charge += dt; }
    [[nodiscard]] bool charged() const { return charge >= 0.5F; }
    [[nodiscard]] float patience() const { return 4; }
    void release(Hero& hero) { hero.note("bomb"), charge = 0; }
    const char* handle(Key key) {
        armed = true;
        return key == Key::jump ? "Standing" : nullptr;
    }

    float charge = 0;
    bool armed = false;
};

}  // namespace

TEST_CASE("A member of a state's object serves that state and its transitions, on each machine's own copy") {
    Stage stage;
    auto ducking = stage.builder.state("Ducking", Ducking{});
    auto standing = stage.state("Standing");
    ducking.on_stay(&Ducking::tick).on_event<Key>(&Ducking::handle);
    ducking.to(standing).when(&Ducking::armed).when<&Ducking::charged>().then(&Ducking::release);
    ducking.to(standing).after(&Ducking::patience);
    stage.start();
    CHECK(stage.send(Key::duck).empty());
    CHECK(stage.update().empty());
    stance::FSM<Hero> copy = stage.fsm;
    CHECK(stage.update().empty());
    CHECK(stage.update() == "bomb +Standing");
    CHECK(copy.get<Ducking>(ducking)->charge == 0.25F);
    stage.go_to("Ducking");
    CHECK(stage.send(Key::jump) == "+Standing");
}

TEST_CASE("A member runs on a shared object, and may be one of a base class") {
    Stage stage;
    const auto shared = std::make_shared<Ducking>();
    stage.builder.state("Owned", Ducking{}).on_enter(&Ducking::land);
    stage.builder.state("Shared", std::shared_ptr<OnGround>{shared}).on_event<Key, &Ducking::handle>();
    CHECK(stage.start() == "landing 1");
    CHECK(stage.go_to("Owned") == "landing 2");
    stage.go_to("Shared");
    stage.send(Key::duck);
    CHECK(shared->armed);
}

TEST_CASE("A member of a class that the state has no object of fails build() by name") {
    Stage stage;
    auto bare = stage.builder.state("Bare").on_event<Key>(&Ducking::handle);
    stage.builder.state("Other", OnGround{}).to(bare).when(&Ducking::charged);
    const std::string error = error_of([&] { static_cast<void>(stage.builder.build()); });
    CHECK(mentions(error, "\"Bare\" has a callback that is a member of "));
    CHECK(mentions(error, "Ducking, but it has no object of that class"));
    CHECK(mentions(error, "\"Other\" -> \"Bare\" has a callback"));
    CHECK(mentions(error, "Ducking, but its source has no object of that class"));
}
