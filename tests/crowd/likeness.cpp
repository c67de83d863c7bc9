// An agent is the same whether it is alone or in a crowd, watched or not, and on one thread or on several.
#include <cstddef>
#include <new>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <stance/debug/observer.hpp>

#include "herd.hpp"
#include "support/errors.hpp"

namespace {

struct Tally : stance::Observer {
    void see(const stance::Observation& /*seen*/) override { ++count; }

    int count = 0;
};

/// It has no move, and assigning to it can be made to fail.
struct Route : stance::State<Sheep> {
    explicit Route(const bool& flag) : fails{&flag} {}
    Route(const Route&) = default;
    Route& operator=(const Route& other) {
        if (this == &other) return *this;
        if (*fails) throw std::bad_alloc{};
        points = other.points;
        return *this;
    }

    const bool* fails;
    int points = 0;
};

struct Wool : stance::State<Sheep> {
    std::vector<int> locks;
};

struct Question {
    std::size_t asker;
};

const auto one_job_at_a_time = [](std::size_t count, auto job) {
    for (std::size_t index = 0; index < count; ++index) job(index);
};

}  // namespace

TEST_CASE_METHOD(Herd, "one yes from a guard is enough, so dice move the agents that they would move alone") {
    std::vector<std::size_t> rolls(many);
    const auto bark = builder.state("Bark");
    const auto idle = builder.state("Idle");
    builder.initial(idle);
    idle.to(bark).when([&rolls](const Sheep& each) { return (each.id + ++rolls[each.id]) % 10 == 0; });
    gather(many);
    update();
    CHECK(crowd.count(bark) == many / 10);
    CHECK((rolls == std::vector<std::size_t>(many, 1)));
}

TEST_CASE_METHOD(Herd, "a machine that goes through an older crowd comes out with the same save and checksum") {
    builder.state("Idle").to(builder.state("Walk")).after(1);
    gather(0);
    update(10);
    Sheep alone;
    stance::FSM<Sheep> fsm{crowd.chart()};
    fsm.start(alone);
    fsm.update(alone, 0.5);
    const stance::FSM<Sheep> back = crowd.take(crowd.adopt(fsm));
    CHECK(back.checksum() == fsm.checksum());
    CHECK((back.save() == fsm.save()));
}

TEST_CASE_METHOD(Herd, "a timer that a patch adds to the builder's any() counts from each agent's own start") {
    builder.state("Idle");
    gather(1);
    update(8);
    add();
    Herd patched;
    patched.builder.state("Idle");
    const auto old = patched.builder.state("Old");
    patched.builder.any().to(old).after(10);
    patched.gather(2);
    REQUIRE(patched.crowd.load(crowd.save()));
    patched.update(2);
    CHECK(patched.crowd.is_in(0, old));
    patched.update(7.75);
    CHECK_FALSE(patched.crowd.is_in(1, old));
    patched.update();
    CHECK(patched.crowd.is_in(1, old));
}

TEST_CASE_METHOD(Herd, "a finished machine that a younger crowd adopts has no wait on a transition with no delay") {
    const auto alive = builder.state("Alive");
    const auto dead = builder.final_state("Dead");
    const stance::TransitionId revive = builder.any().to(alive).manual();
    gather(0);
    Sheep alone;
    stance::FSM<Sheep> fsm{crowd.chart()};
    fsm.start(alone);
    fsm.go_to(alone, dead);
    fsm.update(alone, 5);
    crowd.adopt(fsm);
    CHECK(crowd.time_left(0, revive) == 0);
    CHECK(crowd.progress(0, revive) == 1);
}

TEST_CASE_METHOD(Herd, "watching an agent changes neither the order of the others nor the checksum") {
    std::string order;
    const auto idle = builder.state("Idle");
    idle.to(builder.state("Work").on_stay([&order](Sheep& each) { order += std::to_string(each.id); })).after(0.25);
    gather(3);
    stance::Crowd<Sheep> watched = crowd;
    Tally tally;
    stance::observe(watched, 0, tally);
    for (int frame = 0; frame < 3; ++frame) update();
    const std::string unwatched_order = order;
    order.clear();
    for (int frame = 0; frame < 3; ++frame) watched.update(sheep, 0.25);
    CHECK(tally.count > 0);
    CHECK(order.size() == 6);
    CHECK(order == unwatched_order);
    CHECK(watched.checksum() == crowd.checksum());
}

TEST_CASE_METHOD(Herd, "unobserve ends the watching of an agent that a rollback has taken away") {
    builder.state("Idle");
    gather(1);
    const stance::Crowd<Sheep> snapshot = crowd;
    add();
    Tally tally;
    stance::observe(crowd, 1, tally);
    SECTION("by assignment") { crowd = snapshot; }
    SECTION("by a load") { REQUIRE(crowd.load(snapshot.save())); }
    stance::unobserve(crowd, 1);
    crowd.add(sheep[1]);
    update();
    CHECK(tally.count == 0);
}

TEST_CASE_METHOD(Herd, "whether or not take throws, each agent that is left has its own objects") {
    bool fails = false;
    const stance::StateId shear = builder.state("Shear", Wool{});
    const stance::StateId walk = builder.state("Walk", Route{fails});
    gather(2);
    const stance::AgentId ids[] = {crowd.id(0), crowd.id(1)};
    for (std::size_t agent = 0; agent < 2; ++agent) {
        crowd.get<Wool>(agent, shear)->locks.resize(agent + 1);
        crowd.get<Route>(agent, walk)->points = static_cast<int>(agent) + 1;
    }
    fails = true;
    const bool taken = support::error_of([this] { return crowd.take(0); }) == "no error";
    REQUIRE(crowd.size() == (taken ? 1U : 2U));
    for (std::size_t born = taken ? 1 : 0; born < 2; ++born) {
        const std::size_t agent = crowd.find(ids[born]).value();
        CHECK(crowd.get<Wool>(agent, shear)->locks.size() == born + 1);
        CHECK(crowd.get<Route>(agent, walk)->points == static_cast<int>(born) + 1);
    }
}

TEST_CASE_METHOD(Herd, "an update in jobs delivers more answers than may pile up, if each only replaces its question") {
    constexpr std::size_t askers = 3000;
    constexpr int questions = 90;  // in all, more than the limit of 250,000 and 4 for each agent
    const auto idle = builder.state("Idle").on_stay([](Control& control) {
        for (int asked = 0; asked < questions; ++asked) {
            control.send((control.agent() + 1) % askers, Question{control.agent()});
        }
    });
    idle.react().on<Question>().then(
        [](const Question& question, Control& control) { control.send(question.asker, Call::pass); });
    idle.react().on(Call::pass).then([](Sheep& each) { ++each.count; });
    gather(askers);
    crowd.update(sheep, 0.25, one_job_at_a_time);
    std::size_t answered = 0;
    for (const Sheep& each : sheep) answered += each.count == questions ? 1U : 0U;
    CHECK(answered == askers);
}

TEST_CASE_METHOD(Herd, "jobs that begin after a callback has thrown run no callbacks") {
    int stays = 0;
    builder.state("Idle").on_stay([&stays] {
        if (++stays == 1) throw std::runtime_error{"baa"};
    });
    gather(2 * many);
    CHECK(support::error_of([this] { crowd.update(sheep, 0.25, one_job_at_a_time); }) == "baa");
    CHECK(stays == 1);
}

TEST_CASE("An at() that changes state asks the same guards, observed or not") {
    Tally observer;
    stance::Builder<int> b;
    auto first = b.state("First");
    auto second = b.state("Second");
    int asked = 0;
    first.at(1.0, [second](stance::Control& control) { control.go_to(second); });
    second.to(first).immediately().when([&asked] { return ++asked < 0; });
    stance::Crowd<int> crowd{b.build()};
    std::vector<int> agents(1);
    crowd.add(agents[0]);
    stance::Crowd<int> observed = crowd;
    stance::observe(observed, observer);
    crowd.update(agents, 1.0);
    const int unobserved = std::exchange(asked, 0);
    observed.update(agents, 1.0);
    CHECK(asked == unobserved);
    CHECK(asked > 0);
}

TEST_CASE_METHOD(Herd, "an erase leaves the same order, whether or not an agent is observed") {
    std::string order;
    builder.state("Graze").on_stay([&order](Sheep& each) { order += std::to_string(each.id); });
    gather(4);
    Tally tally;
    if (GENERATE(false, true)) stance::observe(crowd, 2, tally);
    crowd.erase(sheep, 0);
    update();
    CHECK(order == "213");
}

TEST_CASE_METHOD(Herd, "a crowd whose update was cut short goes on as its save does, in the blocks that were skipped") {
    const auto graze = builder.state("Graze").on_stay([](Sheep& each) {
        if (std::exchange(each.ready, false)) throw std::runtime_error{"cut short"};
    });
    graze.to(builder.state("Flee")).after(1).when([](const Sheep&) { return false; });
    gather(many);
    update(0.5);
    add();  // so that not all of the last block have their timer due
    sheep[0].ready = true;
    SECTION("by an exception") { CHECK_THROWS(update(0.75)); }
    SECTION("by an exception in a job") { CHECK_THROWS(crowd.update(sheep, 0.75, one_job_at_a_time)); }
    SECTION("by a parallel-for that runs no job") {
        CHECK_THROWS(crowd.update(sheep, 0.75, [](std::size_t, auto) {}));
    }
    sheep[0].ready = false;

    stance::Crowd<Sheep> loaded{crowd.chart()};
    REQUIRE(loaded.load(crowd.save()));
    update(0.125);
    loaded.update(sheep, 0.125);
    CHECK(loaded.checksum() == crowd.checksum());
}
