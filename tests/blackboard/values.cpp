#include <stance/blackboard.hpp>

#include <array>
#include <cstdint>
#include <iterator>
#include <string>
#include <vector>

#include "plugin.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using stance::Blackboard;
using stance::Key;
using support::allocations_in;
using support::error_of;
using support::mentions;

namespace {

constexpr Key<int> ammo{"ammo"};

struct Secret {
    int code = 0;
};

struct Point {
    float x = 0;
    float y = 0;
};

struct Tree {
    std::vector<Tree> children;
    int label = 0;
};

std::string names_of(const Blackboard& board) {
    std::string names;
    for (const stance::BlackboardEntry entry : board) names.append(entry.name()).append(" ");
    return names;
}

template <class KeyType, class Value>
concept Settable = requires(Blackboard board, KeyType key, Value value) {
    board.set(key, value);
};
template <class KeyType, class Value>
concept Assignable = requires(Blackboard board, KeyType key, Value value) {
    board[key] = value;
};
template <class KeyType, class Value>
concept Gettable = requires(Blackboard board, KeyType key) {
    board.template get<Value>(key);
};
template <class Board>
concept SlotsCopy = requires(Board board) {
    board["a"] = board["b"];
};

static_assert(Settable<Key<int>, int> && !Settable<Key<int>, float> && !Settable<Key<float>, int>);
static_assert(Assignable<Key<int>, int> && !Assignable<Key<int>, float>);
static_assert(Gettable<Key<int>, int> && !Gettable<Key<int>, float> && !Gettable<const char*, const char*>);
static_assert(Settable<Key<std::string>, const char*> && !Settable<Key<std::string>, std::nullptr_t>);
static_assert(Settable<Key<Point*>, std::nullptr_t>);
static_assert(!Settable<Key<Point*>, const Point*> && !Settable<Key<Point*>, Tree*> && !Settable<Key<bool>, Point*>);
static_assert(!SlotsCopy<Blackboard>);
static_assert(!std::is_constructible_v<Key<int>, std::string> && std::is_constructible_v<Key<int>, std::string&>);
static_assert(std::is_nothrow_move_constructible_v<Blackboard> && std::is_nothrow_move_assignable_v<Blackboard>);
static_assert(std::forward_iterator<Blackboard::iterator>);

}  // namespace

TEST_CASE("a value is found as its own type and as no other") {
    Blackboard board;
    board["PatrolPoint"] = 1;
    CHECK(board.get_or("PatrolPoint", -1) == 1);
    CHECK(board.get_or("PatrolPoint", -1.0F) == -1.0F);
    CHECK(board.try_get<unsigned>("PatrolPoint") == nullptr);
    board["PatrolPoint"] = 2.5F;
    CHECK(board.get_or("PatrolPoint", -1) == -1);
    CHECK(board.get<float>("PatrolPoint") == 2.5F);
    CHECK(board.size() == 1);
}

TEST_CASE("looking never creates an entry") {
    Blackboard board;
    CHECK(board.get_or("a", 4) == 4);
    CHECK(board.try_get(ammo) == nullptr);
    CHECK_FALSE(board.contains("a"));
    CHECK_FALSE(board.edit(ammo, [](int& rounds) { ++rounds; }));
    static_cast<void>(board["a"]);
    CHECK(board.empty());
}

TEST_CASE("get says whether the key is absent or holds another type") {
    Blackboard board;
    CHECK(mentions(error_of([&] { return board.get(ammo); }), "\"ammo\" is absent, but get() asked for int"));
    board["ammo"] = 1.0F;
    CHECK(mentions(error_of([&] { return board.get(ammo); }), "\"ammo\" holds float, but get() asked for int"));
}

TEST_CASE("typed keys and strings reach one entry, whatever the name's length") {
    static constexpr std::array keys{Key<int>{""},
                                     Key<int>{"é"},
                                     Key<int>{"abc"},
                                     Key<int>{"abcde"},
                                     Key<int>{"abcdefgh"},
                                     Key<int>{"sixteen letters!"},
                                     Key<int>{"a name that is a good deal longer"}};
    Blackboard board;
    int value = 0;
    for (const Key<int>& key : keys) {
        board[std::string{key.name()}] = ++value;
        CHECK(board.get(key) == value);
        board[key] = -value;
        CHECK(board.get<int>(key.name()) == -value);
    }
    CHECK(board.size() == keys.size());
}

TEST_CASE("set with a named type takes variables as it does temporaries") {
    Blackboard board;
    int rounds = 3;
    const std::string name = "Greta";
    board.set<int>("ammo", rounds);
    board.set<std::string>("name", name);
    board.set<double>("range", rounds);
    board.set<Point>("goal", {1, 2});
    CHECK(board.get(ammo) == 3);
    CHECK(board.get<std::string>("name") == name);
    CHECK(board.get<double>("range") == 3);
    CHECK(board.get<Point>("goal").y == 2);
}

TEST_CASE("a key for a pointer takes one that converts to it, and stores its own type") {
    struct Marker : Secret, Point {};
    constexpr Key<const Marker*> seen{"seen"};
    constexpr Key<Point*> place{"place"};
    Marker first, second;
    Blackboard board;
    int changes = 0;
    board.watch(place, [&] { ++changes; });
    for (Marker* marker : {&first, &first, &second}) {
        board.set(seen, marker);
        board[place] = marker;
        CHECK(board.get(seen) == marker);
        CHECK(board.get(place) == static_cast<Point*>(marker));
    }
    CHECK(changes == 2);
    CHECK(board.try_get<Marker*>("place") == nullptr);
}

TEST_CASE("a typed key takes a braced value") {
    constexpr Key<Point> goal{"goal"};
    Blackboard board;
    CHECK(board.get_or(goal, {5, 6}).y == 6);
    board[goal] = {1, 2};
    CHECK(board.get(goal).y == 2);
    board.set(goal, {3, 4});
    CHECK(board.get(goal).y == 4);
}

TEST_CASE("two names with one hash have their own entries") {
    // A 32-byte name's hash folds in bytes 8 to 15 and then 16 to 23, so the second word can cancel the first.
    const auto colliding_name = [](std::uint64_t first) {
        std::string name(32, 'x');
        auto* bytes = reinterpret_cast<std::byte*>(name.data());
        const std::uint64_t head = stance::detail::read_little_endian<8>(bytes);
        const std::uint64_t mixed = stance::detail::hash_combine((head + 32) * stance::detail::golden_ratio, first);
        stance::detail::write_little_endian<8>(bytes + 8, first);
        stance::detail::write_little_endian<8>(bytes + 16, mixed ^ (mixed >> 29U));
        return name;
    };
    REQUIRE(stance::detail::HashedName{colliding_name(1)}.hash == stance::detail::HashedName{colliding_name(2)}.hash);
    Blackboard board;
    board[colliding_name(1)] = 1;
    CHECK_FALSE(board.contains(colliding_name(2)));
    board[colliding_name(2)] = 2;
    CHECK(board.get<int>(colliding_name(1)) == 1);
    CHECK(board.erase(colliding_name(1)));
    CHECK(board.get<int>(colliding_name(2)) == 2);
}

TEST_CASE("a C string is stored as a std::string, and a null one is refused") {
    Blackboard board;
    char buffer[] = "wolf";
    board["prey"] = "rabbit";
    board["hunter"] = buffer;
    buffer[0] = 'g';
    CHECK(board.get<std::string>("prey") == "rabbit");
    CHECK(board.get_or("hunter", "none") == "wolf");
    CHECK(board.get_or("scavenger", "none") == "none");
    const char* nothing = nullptr;
    CHECK(mentions(error_of([&] { board["prey"] = nothing; }), "\"prey\" was given a null C string"));
    CHECK(board.get<std::string>("prey") == "rabbit");
}

TEST_CASE("large, over-aligned and unassignable values are stored and copied") {
    struct alignas(128) Matrix {
        std::array<int, 500> cells{};
    };
    struct alignas(16) Vector {
        std::array<float, 4> lanes{};
    };
    struct Fixed {
        const std::string text;
    };
    Blackboard board;
    Matrix matrix;
    matrix.cells.back() = 9;
    board["matrix"] = matrix;
    board["vector"] = Vector{};
    board["fixed"] = Fixed{"first"};
    Blackboard copy = board;
    board["fixed"] = Fixed{"second"};
    CHECK(copy.get<Fixed>("fixed").text == "first");
    copy = board;
    CHECK(copy.get<Fixed>("fixed").text == "second");
    CHECK(copy.get<Matrix>("matrix").cells.back() == 9);
    CHECK(reinterpret_cast<std::uintptr_t>(copy.try_get<Matrix>("matrix")) % 128 == 0);
    CHECK(reinterpret_cast<std::uintptr_t>(copy.try_get<Vector>("vector")) % 16 == 0);
}

TEST_CASE("a value or a key may come from the same board") {
    Blackboard board;
    const std::string text(100, 'x');
    board["0"] = text;
    for (int key = 1; key < 100; ++key) board.set(std::to_string(key), board.get<std::string>(std::to_string(key - 1)));
    CHECK(board.get<std::string>("99") == text);

    board["tree"] = Tree{{Tree{{Tree{{}, 3}}, 2}}, 1};
    board["tree"] = board.get<Tree>("tree").children[0];
    CHECK(board.get<Tree>("tree").label == 2);
    board["tree"] = board.get<Tree>("tree").children[0].label;
    CHECK(board.get<int>("tree") == 3);

    int changes = 0;
    board[text] = text;
    board.watch(text, [&] { ++changes; });
    CHECK(board.erase(board.get<std::string>(text)));
    CHECK(changes == 1);
}

TEST_CASE("a pointer outlasts growth, other erasures, overwriting and a move") {
    Blackboard board;
    board["before"] = 0;
    board[ammo] = 1;
    const int* rounds = board.try_get(ammo);
    for (int key = 0; key < 1000; ++key) board[std::to_string(key)] = key;
    board.erase("before");
    board[ammo] = 2;
    const Blackboard moved = std::move(board);
    CHECK(rounds == moved.try_get(ammo));
    CHECK(*rounds == 2);
}

TEST_CASE("reads fall through to every ancestor, and writes stay local") {
    Blackboard world;
    Blackboard squad{&world};
    Blackboard soldier{&squad};
    world[ammo] = 1;
    CHECK(soldier.get(ammo) == 1);
    CHECK(soldier.contains(ammo));
    CHECK_FALSE(soldier.contains_local(ammo));
    CHECK_FALSE(soldier.erase(ammo));
    CHECK(soldier.empty());

    CHECK(soldier.edit(ammo, [](int& rounds) { rounds += 10; }));
    CHECK(soldier.get(ammo) == 11);
    CHECK(world.get(ammo) == 1);

    soldier["ammo"] = "plenty";
    CHECK(soldier.get_or(ammo, -1) == -1);
    CHECK(soldier.erase(ammo));
    CHECK(soldier.get(ammo) == 1);
}

TEST_CASE("no board becomes its own ancestor") {
    Blackboard squad;
    Blackboard soldier{&squad};
    CHECK(mentions(error_of([&] { squad.set_parent(&soldier); }), "its own ancestor"));
    squad = soldier;
    CHECK(squad.parent() == nullptr);
    squad = Blackboard{&soldier};
    CHECK(squad.parent() == nullptr);
}

TEST_CASE("iteration follows the order in which keys were added") {
    Blackboard board;
    for (const char* key : {"c", "a", "d", "b"}) board[key] = 1;
    board["a"] = 2.0;
    board.erase("c");
    board["c"] = 1;
    CHECK(names_of(board) == "a d b c ");
    CHECK((*board.begin()).type_name() == "double");
    for (auto at = board.begin(); at != board.end();) {
        const stance::BlackboardEntry entry = *at++;
        if (entry.try_get<int>() != nullptr) board.erase(entry.name());
    }
    CHECK(names_of(board) == "a ");
}

TEST_CASE("a type is recognised across a shared library, unless it is private to a file") {
    Blackboard board;
    plugin::fill(board);
    CHECK(board.get<plugin::Order>("order").verb == "attack");
    CHECK(board.contains("secret"));
    CHECK(board.try_get<Secret>("secret") == nullptr);
    Blackboard reply;
    reply["order"] = plugin::Order{"flee", 3};
    CHECK(plugin::target_of(reply) == 3);
}

TEST_CASE("overwriting with up to 16 bytes allocates nothing, even with another type") {
    Blackboard board;
    board["a key too long for a short string"] = 1;
    CHECK(allocations_in([&] {
              board["a key too long for a short string"] = 2;
              board["a key too long for a short string"] = std::array<double, 2>{};
              board["a key too long for a short string"] = std::array<double, 2>{1, 2};
          }) == 0);
}

TEST_CASE("assignment between like boards allocates nothing") {
    Blackboard board;
    board[ammo] = 1;
    board["alert"] = true;
    board["motto"] = std::string(100, 'x');
    board["route"] = std::vector<int>{1, 2, 3};
    const Blackboard snapshot = board;

    board["motto"] = std::string(100, 'y');
    SECTION("with the same keys") { board[ammo] = 2; }
    SECTION("after keys came and went") {
        board.erase(ammo);
        board["new"] = 1;
        board.erase("alert");
        board["alert"] = 2.0;
    }
    CHECK(allocations_in([&] { board = snapshot; }) == 0);
    CHECK(names_of(board) == "ammo alert motto route ");
    CHECK(board.get(ammo) == 1);
    CHECK(board.get<std::string>("motto")[0] == 'x');
}
