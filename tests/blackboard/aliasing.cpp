// Assignments and callbacks that reach the board they belong to, and entries whose type is declared.
#include <stance/blackboard.hpp>

#include <memory>
#include <string>
#include <vector>

#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

namespace aliasing {
namespace {

using stance::Blackboard;
using support::error_of;
using support::mentions;

struct Undo {
    std::vector<Blackboard> boards;
};

const std::string long_text(100, 'x');

TEST_CASE("a board can be assigned a checkpoint that it holds itself") {
    Blackboard board;
    board["hp"] = 10;
    board["name"] = long_text;
    board["checkpoint"] = Blackboard{board};
    board["hp"] = 3;
    board["target"] = 7;
    board = board.get<Blackboard>("checkpoint");
    CHECK(board.size() == 2);
    CHECK(board.get<int>("hp") == 10);
    CHECK(board.get<std::string>("name") == long_text);
}

TEST_CASE("a board can go back through checkpoints of the same shape, however they are held") {
    Blackboard board;
    const auto go_back = [&](auto hold, auto find) {
        board.clear();
        board["undo"] = 0;  // first, so that it is overwritten before the rest is read
        for (int turn = 0; turn < 4; ++turn) {
            board["undo"] = hold();
            board["turn"] = std::to_string(turn) + long_text;
        }
        for (int turn = 2; turn >= 0; --turn) {
            board = find();
            CHECK(board.get<std::string>("turn") == std::to_string(turn) + long_text);
        }
    };
    using Shared = std::shared_ptr<Blackboard>;
    go_back([&] { return board; }, [&]() -> auto& { return board.get<Blackboard>("undo"); });
    go_back([&] { return Undo{{board}}; }, [&]() -> auto& { return board.get<Undo>("undo").boards[0]; });
    go_back([&] { return std::make_shared<Blackboard>(board); }, [&]() -> auto& { return *board.get<Shared>("undo"); });
    go_back([&] { return std::make_shared<Blackboard>(board); },
            [&]() -> auto&& { return std::move(*board.get<Shared>("undo")); });
}

TEST_CASE("a checkpoint can be assigned the board that holds it") {
    Blackboard board;
    board["hp"] = 10;
    board["checkpoint"] = Blackboard{board};
    board["hp"] = 3;
    board.edit<Blackboard>("checkpoint", [&](Blackboard& checkpoint) { checkpoint = board; });
    const auto& checkpoint = board.get<Blackboard>("checkpoint");
    CHECK(checkpoint.get<int>("hp") == 3);
    CHECK(checkpoint.get<Blackboard>("checkpoint").get<int>("hp") == 10);
}

TEST_CASE("an edit may use its board, but not destroy the value") {
    Blackboard board;
    board["name"] = long_text;
    const std::vector<std::byte> save = board.save();
    const auto in_edit = [&](auto work) {
        return error_of([&] {
            return board.edit<std::string>("name", [&](std::string& name) {
                board.edit<int>("other", [&](int&) { work(); });
                name.assign(200, 'y');
            });
        });
    };
    board["other"] = 1;
    CHECK(mentions(in_edit([&] { board.erase("name"); }), "during edit() of key \"name\""));
    CHECK(mentions(in_edit([&] { board["name"] = 1; }), "replace that value"));
    CHECK(mentions(in_edit([&] { board.clear(); }), "was cleared"));
    CHECK(mentions(in_edit([&] { (void)board.load(save); }), "was loaded"));
    const Blackboard empty;
    CHECK(mentions(in_edit([&] { board = empty; }), "was assigned to"));
    CHECK(board.get<std::string>("name") == long_text);

    CHECK(in_edit([&] { board["more"] = 2, board["more"] = "two", board.erase("more"); }) == "no error");
    CHECK(board.get<std::string>("name").size() == 200);
    CHECK(board.erase("name"));
}

TEST_CASE("thousands of watchers of one key can be removed in any order") {
    Blackboard board;
    std::vector<int> heard;
    std::vector<stance::WatchId> ids;
    ids.reserve(3000);
    for (int n = 0; n < 3000; ++n) ids.push_back(board.watch("alarm", [&heard, n] { heard.push_back(n); }));
    for (std::size_t n = 0; n < ids.size(); ++n) {
        const std::size_t scattered = n * 7 % ids.size();
        if (scattered % 1000 != 5) REQUIRE(board.unwatch(ids[scattered]));
    }
    CHECK_FALSE(board.unwatch(ids[4]));
    board["alarm"] = true;
    CHECK(heard == std::vector{5, 1005, 2005});
}

TEST_CASE("a declared key refuses another type, and nothing changes") {
    Blackboard board;
    int changes = 0;
    board["ammo"] = "none";
    board.watch("ammo", [&] { ++changes; });
    board.declare("ammo", 30);
    board["ammo"] = 29;
    CHECK(error_of([&] { board["ammo"] = 2.0F; }) ==
          "stance: blackboard key \"ammo\" is declared as int, but was given float. Convert the value, or erase the "
          "key first.");
    CHECK(mentions(error_of([&] { board.set(stance::Key<bool>{"ammo"}, true); }), "was given bool"));
    CHECK(mentions(error_of([&] { board.declare<double>("ammo", 1); }), "was given double"));
    CHECK(board.get<int>("ammo") == 29);
    CHECK(changes == 2);

    constexpr stance::Key<std::string> name{"name"};
    board[name] = "Greta";
    board.declare(name, "Greta");
    CHECK(mentions(error_of([&] { board["name"] = 1; }), "is declared"));
}

TEST_CASE("a declaration goes wherever its entry goes") {
    const auto is_declared = [](Blackboard board) { return error_of([&] { board["ammo"] = 2.0F; }) != "no error"; };
    Blackboard declared;
    declared.declare("ammo", 30);
    Blackboard plain;
    plain["ammo"] = 12;
    CHECK(is_declared(declared));
    CHECK_FALSE(is_declared(plain));

    Blackboard board = plain;
    CHECK(support::allocations_in([&] { board = declared; }) == 0);
    CHECK(is_declared(board));
    board = plain;
    CHECK_FALSE(is_declared(board));

    board = declared;
    board.erase("ammo");
    board["ammo"] = 1;
    CHECK_FALSE(is_declared(board));

    Blackboard child{&declared};
    CHECK(is_declared(child));
    child["ammo"] = 5;
    CHECK(is_declared(child));
    child.clear();
    child.edit<int>("ammo", [](int& ammo) { --ammo; });
    CHECK(is_declared(child));

    REQUIRE(declared.load(plain.save()));
    CHECK(is_declared(declared));
    CHECK(declared.save() == plain.save());
    plain["ammo"] = 2.0F;
    const stance::LoadResult result = declared.load(plain.save());
    CHECK(result.status() == stance::LoadStatus::mismatch);
    CHECK(mentions(result.message(), "\"ammo\": it is declared as int, but was saved as float"));
    CHECK(declared.get<int>("ammo") == 12);
}

TEST_CASE("a child's load obeys its ancestors' declarations, as its writes do") {
    Blackboard old;
    old["ammo"] = 2.0F;
    Blackboard army;
    const Blackboard squad{&army};
    Blackboard veteran{&squad};
    veteran["ammo"] = 1.0F;
    army.declare("ammo", 30);

    Blackboard soldier{&squad};
    CHECK(mentions(soldier.load(old.save()).message(), "\"ammo\": it is declared as int, but was saved as float"));
    std::vector<std::byte> embedded;
    stance::Archive::writing(embedded)(old);
    stance::Archive reading = stance::Archive::reading(embedded);
    reading(soldier);
    CHECK(mentions(reading.message(), "it is declared as int"));
    CHECK(soldier.empty());

    REQUIRE(soldier.load(army.save()));
    soldier.set_parent(nullptr);
    CHECK(mentions(error_of([&] { soldier["ammo"] = 2.0F; }), "is declared as int"));

    // An entry that is older than the declaration keeps its type, or takes the declared one.
    CHECK(veteran.load(old.save()));
    CHECK(mentions(error_of([&] { veteran["ammo"] = "none"; }), "is declared as int"));
    veteran["ammo"] = 1;
    CHECK_FALSE(veteran.load(old.save()));
}

}  // namespace
}  // namespace aliasing
