#include <stance/blackboard.hpp>

#include <string>
#include <vector>

#include "support/catch.hpp"
#include "support/errors.hpp"

using stance::Archive;
using stance::Blackboard;
using stance::LoadStatus;
using stance::SavedTypes;
using support::error_of;
using support::mentions;

namespace {

struct Point {
    float x = 0;
    float y = 0;
    void serialize(Archive& archive) { archive(x, y); }
};

struct Point3 {
    float x = 0;
    float y = 0;
    float z = 0;
    void serialize(Archive& archive) { archive(x, y, z); }
};

template <class T>
bool survives(const T& value) {
    Blackboard board;
    board["one"] = value;
    board["many"] = std::vector<T>(3, value);
    Blackboard loaded;
    return loaded.load(board.save()) && loaded.get<T>("one") == value &&
           loaded.get<std::vector<T>>("many") == std::vector<T>(3, value);
}

template <class... Numbers>
bool numbers_survive() {
    return (survives(Numbers{1}) && ...);
}

/// A well-sealed save of these entries, each holding `true`.
std::vector<std::byte> save_with_keys(std::vector<std::string> keys) {
    return stance::detail::write_save(stance::detail::SaveKind::blackboard, [&](Archive& archive) {
        std::size_t count = keys.size();
        bool code_and_value = true;
        archive(count);
        for (std::string& key : keys) archive(key, code_and_value, code_and_value);
    });
}

}  // namespace

TEST_CASE("arithmetic types, strings and vectors of them load as the type they were") {
    CHECK(numbers_survive<bool, char, signed char, unsigned char, short, unsigned short, int, unsigned, long,
                          unsigned long, long long, unsigned long long, float, double, long double, wchar_t, char8_t,
                          char16_t, char32_t>());
    CHECK(survives(std::string{"nul\0inside", 10}));
}

TEST_CASE("a vector of bytes needs no listing, and is saved as type 49 at a byte for each") {
    using Blob = std::vector<std::byte>;
    const Blob bytes{std::byte{0}, std::byte{0x80}, std::byte{0xFF}};
    Blackboard board;
    board["k"] = bytes;
    const Blob saved = board.save();
    CHECK(Blob(saved.end() - 5, saved.end()) == Blob{std::byte{49}, std::byte{3}, bytes[0], bytes[1], bytes[2]});

    board["none"] = Blob{};
    Blackboard loaded;
    REQUIRE(loaded.load(board.save()));
    CHECK(loaded.get<Blob>("k") == bytes);
    CHECK(loaded.get<Blob>("none").empty());
}

TEST_CASE("loading replaces the entries in order, keeps the parent and watchers, and runs none") {
    Blackboard squad;
    squad["alarm"] = true;
    Blackboard saved{&squad};
    saved["b"] = 1;
    saved["a"] = 2;

    Blackboard world;
    Blackboard board{&world};
    board["stale"] = 0;
    int changes = 0;
    board.watch("a", [&] { ++changes; });
    REQUIRE(board.load(saved.save()));
    CHECK(board.size() == 2);
    CHECK((*board.begin()).name() == "b");
    CHECK_FALSE(board.contains("alarm"));
    CHECK(board.parent() == &world);
    CHECK(changes == 0);
    board["a"] = 3;
    CHECK(changes == 1);
}

TEST_CASE("a value that cannot be saved is an error that names its key") {
    Blackboard board;
    board["goal"] = Point{};
    CHECK(mentions(error_of([&] { return board.save(); }), "cannot save: blackboard key \"goal\": it holds"));
}

TEST_CASE("a listed type is saved under its name") {
    Blackboard board;
    board["goal"] = Point{1, 2};
    const auto bytes = board.save(SavedTypes{}.add<Point>("Point"));
    Blackboard loaded;
    loaded["kept"] = 1;

    SECTION("and loads from it, or after a rename") {
        REQUIRE(loaded.load(bytes, SavedTypes{}.add<Point>("Vec2").add<Point>("Point")));
        CHECK(loaded.get<Point>("goal").y == 2);
    }
    SECTION("and is refused by name if it is not listed") {
        const stance::LoadResult result = loaded.load(bytes);
        CHECK(result.status() == LoadStatus::mismatch);
        CHECK(mentions(result.message(), "key \"goal\": its type \"Point\" is unknown"));
        CHECK(loaded.contains("kept"));
    }
    SECTION("and is refused by key if its hook has changed") {
        const stance::LoadResult result = loaded.load(bytes, SavedTypes{}.add<Point3>("Point"));
        CHECK(result.status() == LoadStatus::mismatch);
        CHECK(mentions(result.message(), "key \"goal\": less was saved than was read"));
        CHECK(loaded.contains("kept"));
    }
}

TEST_CASE("one name cannot stand for two types") {
    CHECK(mentions(error_of([] { SavedTypes{}.add<Point>("P").add<Point3>("P"); }), "\"P\" is taken"));
}

TEST_CASE("a board can be a value of another") {
    Blackboard inner;
    inner["depth"] = 2;
    Blackboard outer;
    outer["inner"] = inner;
    const SavedTypes types = SavedTypes{}.add<Blackboard>("Blackboard");
    Blackboard loaded;
    REQUIRE(loaded.load(outer.save(types), types));
    CHECK(loaded.get<Blackboard>("inner").get<int>("depth") == 2);
}

TEST_CASE("a save that repeats a key, or whose keys were chosen to share a bucket, is refused") {
    Blackboard board;
    CHECK(board.load(save_with_keys({"a", "b"})));
    CHECK(mentions(board.load(save_with_keys({"a", "a"})).message(), "key \"a\" appears twice"));

    std::vector<std::string> keys;
    for (int number = 0; keys.size() <= 100; ++number) {
        const std::string key = std::to_string(number);
        if (stance::detail::HashedName{key}.hash >> 56U == 0) keys.push_back(key);
    }
    CHECK(mentions(board.load(save_with_keys(keys)).message(), "too many blackboard keys have one hash"));
}
