#include <stance/blackboard.hpp>

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/catch.hpp"
#include "support/errors.hpp"

using stance::Blackboard;
using stance::WatchId;

namespace {
constexpr stance::Key<int> health{"health"};
}

TEST_CASE("a watcher hears of each change to its key, after it") {
    Blackboard board;
    std::vector<int> seen;
    board.watch(health, [&](const Blackboard& changed) { seen.push_back(changed.get_or(health, -1)); });
    board[health] = 1;
    board["other"] = 9;
    board["health"] = 2;
    board.edit(health, [](int& value) { ++value; });
    board.erase(health);
    board.erase(health);
    board[health] = 4;
    board["health"] = "gone";
    board.clear();
    board.clear();
    CHECK(seen == std::vector{1, 2, 3, -1, 4, -1, -1});
}

TEST_CASE("writing the number or string that is already there is no change") {
    Blackboard board;
    int changes = 0;
    board.watch("key", [&] { ++changes; });
    for (const int value : {1, 1, 2, 2}) board["key"] = value;
    CHECK(changes == 2);
    for (const char* value : {"a", "a", "b"}) board["key"] = value;
    CHECK(changes == 4);
    for (int round = 0; round < 2; ++round) board["key"] = std::vector{1};
    CHECK(changes == 6);
}

TEST_CASE("a watcher may write its own key, and the others hear the result") {
    Blackboard board;
    std::vector<int> seen;
    board.watch(health, [&] { seen.push_back(board.get(health)); });
    board.watch(health, [&] { board[health] = board.get(health) + 1; });
    board[health] = 10;
    CHECK(seen == std::vector{10, 11});
}

TEST_CASE("watchers that write each other's keys come to rest") {
    Blackboard board;
    board.watch("a", [&] { board["b"] = board.get<int>("a") + 1; });
    board.watch("b", [&] { board["a"] = board.get<int>("b") + 1; });
    board["a"] = 0;
    CHECK(board.get<int>("a") == 2);
}

TEST_CASE("a watcher may remove itself and others, and add more") {
    Blackboard board;
    std::string heard;
    WatchId first;
    WatchId second;
    first = board.watch(health, [&, name = std::string(40, '1')] {
        CHECK(board.unwatch(first));
        CHECK_FALSE(board.unwatch(first));
        CHECK(board.unwatch(second));
        board.watch(health, [&] { heard += '4'; });
        for (int key = 0; key < 100; ++key) board.watch(std::to_string(key), [] {});
        heard += name[0];
    });
    second = board.watch(health, [&] { heard += '2'; });
    board.watch(health, [&] { heard += '3'; });
    board[health] = 1;
    board[health] = 2;
    CHECK(heard == "1334");
    CHECK_FALSE(board.unwatch(second));
    CHECK_FALSE(board.unwatch(WatchId{}));
}

TEST_CASE("unwatch destroys the callback") {
    Blackboard board;
    const auto token = std::make_shared<int>();
    const WatchId id = board.watch(health, [token, move_only = std::make_unique<int>()] {});
    CHECK(token.use_count() == 2);
    board.unwatch(id);
    CHECK(token.use_count() == 1);
}

TEST_CASE("a copy has no watchers, and assignment keeps the target's without running them") {
    Blackboard board;
    board[health] = 1;
    int changes = 0;
    board.watch(health, [&] { ++changes; });
    Blackboard copy = board;
    copy[health] = 2;
    board = copy;
    CHECK(changes == 0);
    board[health] = 3;
    CHECK(changes == 1);
}

TEST_CASE("watchers move with their board, even while one of them runs") {
    std::vector<Blackboard> boards(1);
    const Blackboard* told = nullptr;
    boards[0].watch(health, [&] { boards.resize(100); });
    boards[0].watch(health, [&](Blackboard& board) { told = &board; });
    boards[0][health] = 1;
    CHECK(told == boards.data());
}

TEST_CASE("a watcher may destroy its board") {
    auto board = std::make_unique<Blackboard>();
    board->set("a", 1);
    board->set("b", 1);
    int later_calls = 0;
    board->watch("a", [&] { board.reset(); });
    board->watch("a", [&] { ++later_calls; });
    board->watch("b", [&] { ++later_calls; });
    SECTION("from set") { board->set("a", 2); }
    SECTION("from clear") { board->clear(); }
    CHECK(board == nullptr);
    CHECK(later_calls == 0);
}

TEST_CASE("after a watcher throws, the value is written and the watcher still works") {
    Blackboard board;
    board.watch(health, [&] { throw std::runtime_error{std::to_string(board.get(health))}; });
    CHECK(support::error_of([&] { board[health] = 1; }) == "1");
    CHECK(support::error_of([&] { board[health] = 2; }) == "2");
}

TEST_CASE("a null function is refused as a watcher") {
    Blackboard board;
    void (*nothing)() = nullptr;
    CHECK(support::mentions(support::error_of([&] { board.watch(health, nothing); }), "\"health\" is a null function"));
}
