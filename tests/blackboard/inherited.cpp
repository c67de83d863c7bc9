// Watchers of values that a board inherits.
#include <stance/blackboard.hpp>

#include <array>
#include <memory>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "support/allocations.hpp"
#include "support/catch.hpp"

namespace inherited {
namespace {

using stance::Blackboard;

struct Family {
    Blackboard army;
    Blackboard squad{&army};
    Blackboard soldier{&squad};
    std::string heard;

    void listen(Blackboard& board, const std::string& name) {
        board.watch("alarm", [this, name](const Blackboard& own) {
            heard += name + "=" + std::to_string(own.get_or("alarm", 0)) + " ";
        });
    }
    std::string take() { return std::exchange(heard, {}); }
};

TEST_CASE_METHOD(Family, "a watcher hears a value that its board inherits, unless a nearer entry hides it") {
    listen(soldier, "soldier");
    listen(army, "army");
    army["alarm"] = 1;
    CHECK(take() == "army=1 soldier=1 ");
    army["alarm"] = 1;
    army["other"] = 1;
    CHECK(take().empty());
    squad["alarm"] = 2;
    army["alarm"] = 3;
    CHECK(take() == "soldier=2 army=3 ");
    squad.edit<int>("alarm", [](int& alarm) { alarm = 4; });
    soldier["alarm"] = 5;
    squad["alarm"] = 6;
    CHECK(take() == "soldier=4 soldier=5 ");
    soldier.erase("alarm");
    squad.clear();
    army.erase("alarm");
    CHECK(take() == "soldier=6 soldier=3 army=0 soldier=0 ");
}

TEST_CASE_METHOD(Family, "a watcher hears what a new parent changes, and then only the new family") {
    Blackboard rebels;
    Blackboard band{&army};
    army["alarm"] = 1;
    rebels["alarm"] = 2;
    listen(soldier, "soldier");
    soldier.set_parent(&band);
    CHECK(take().empty());
    band.set_parent(&rebels);
    army["alarm"] = 3;
    rebels["alarm"] = 4;
    soldier.set_parent(nullptr);
    rebels["alarm"] = 5;
    CHECK(take() == "soldier=2 soldier=4 soldier=0 ");
}

TEST_CASE_METHOD(Family, "a parent's rollback or load runs no child's watcher, and loses none") {
    listen(soldier, "soldier");
    Blackboard snapshot = squad;
    snapshot["alarm"] = 1;
    SECTION("copied") { squad = snapshot; }
    SECTION("moved") { squad = Blackboard{snapshot}; }
    SECTION("loaded") { REQUIRE(squad.load(snapshot.save())); }
    CHECK(take().empty());
    squad.erase("alarm");
    army["alarm"] = 2;
    CHECK(take() == "soldier=0 soldier=2 ");
}

TEST_CASE_METHOD(Family, "children hear in the order in which they began to watch, however they move") {
    std::vector<Blackboard> soldiers;
    for (const char* name : {"a", "b", "c", "d", "e"}) listen(soldiers.emplace_back(&squad), name);
    soldiers[1] = std::move(soldiers.back());
    soldiers.pop_back();
    squad["alarm"] = 1;
    CHECK(take() == "a=1 c=1 d=1 e=1 ");
}

TEST_CASE_METHOD(Family, "a parent may be destroyed before its children, and replaced") {
    auto gone = std::make_unique<Blackboard>(&army);
    Blackboard orphan{gone.get()};
    Blackboard other{gone.get()};
    listen(orphan, "orphan");
    listen(other, "other");
    gone.reset();
    army["alarm"] = 1;
    orphan.set_parent(&squad);
    CHECK(take() == "orphan=1 ");
}

TEST_CASE("a child's watcher may destroy any of its family, or add to it") {
    const std::string key(GENERATE(5U, 64U, 65U), 'k');
    auto squad = std::make_unique<Blackboard>();
    std::array<std::unique_ptr<Blackboard>, 4> soldiers;
    std::string heard;
    const auto enlist = [&](std::size_t at) {
        soldiers.at(at) = std::make_unique<Blackboard>(squad.get());
        soldiers.at(at)->watch(key, [&heard, at] { heard += std::to_string(at); });
    };
    for (std::size_t at = 0; at < 3; ++at) enlist(at);
    const auto after = [&](auto meddle) {
        soldiers[0]->watch(key, meddle);
        squad->set(key, 1);
        return heard;
    };
    SECTION("itself") {
        CHECK(after([&] { soldiers[0].reset(); }) == "012");
    }
    SECTION("the next") {
        CHECK(after([&] { soldiers[1].reset(); }) == "02");
    }
    SECTION("the last, for a newcomer") {
        CHECK(after([&] { enlist(3), soldiers[2].reset(); }) == "01");
    }
    SECTION("the parent") {
        CHECK(after([&] { squad.reset(); }) == "0");
    }
    SECTION("the entry") {
        CHECK(after([&] { squad->erase(key), squad->set("other", 1); }) == "001212");
    }
}

TEST_CASE_METHOD(Family, "telling a child allocates nothing") {
    const std::string key(40, 'k');
    int changes = 0;
    army[key] = 0;
    soldier.watch(key, [&] { ++changes; });
    CHECK(support::allocations_in([&] { army[key] = 1; }) == 0);
    CHECK(changes == 1);
}

TEST_CASE_METHOD(Family, "children on several threads may begin and cease to watch one parent's value") {
    std::array<std::vector<Blackboard>, 3> bands;
    int changes = 0;
    std::vector<std::thread> threads;
    threads.reserve(bands.size());
    for (std::vector<Blackboard>& band : bands) {
        threads.emplace_back([&] {
            for (int count = 0; count < 200; ++count) {
                band.emplace_back(&squad).watch("alarm", [&] { ++changes; });
                if (count % 2 == 0) band.pop_back();
            }
        });
    }
    for (std::thread& thread : threads) thread.join();
    army["alarm"] = 1;
    CHECK(changes == 300);
}

TEST_CASE("in a family that changes at random, a watcher runs exactly when its board reads another value") {
    std::mt19937 random{3};
    std::array<Blackboard, 6> boards;
    std::array<int, 6> told{};
    int runs = 0;
    for (const std::size_t at : {1U, 4U, 5U}) {
        boards.at(at).watch("key", [&, at](const Blackboard& board) { ++runs, told.at(at) = board.get_or("key", 0); });
    }
    for (int value = 1; value < 3000; ++value) {
        const std::array<int, 6> before = told;
        const std::size_t one = random() % boards.size();
        const std::size_t other = random() % boards.size();
        runs = 0;
        switch (random() % 5) {
        case 0: boards.at(one)["key"] = value; break;
        case 1: boards.at(one).erase("key"); break;
        case 2: boards.at(one).clear(); break;
        default: boards.at(one).set_parent(other < one ? &boards.at(other) : nullptr); break;
        }
        for (const std::size_t at : {1U, 4U, 5U}) {
            REQUIRE(told.at(at) == boards.at(at).get_or("key", 0));
            runs -= told.at(at) != before.at(at) ? 1 : 0;
        }
        REQUIRE(runs == 0);
    }
}

}  // namespace
}  // namespace inherited
