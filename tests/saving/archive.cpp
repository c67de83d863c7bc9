#include <stance/archive.hpp>

#include <array>
#include <chrono>
#include <climits>
#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include <stance/detail/archive/envelope.hpp>
#include <stance/state.hpp>

#include "support/allocations.hpp"
#include "support/catch.hpp"

using stance::Archive;
using Bytes = std::vector<std::byte>;

namespace {

template <class... Values>
Bytes saved(Values... values) {
    Bytes bytes;
    Archive::writing(bytes)(values...);
    return bytes;
}

template <class T>
T loaded(const Bytes& bytes) {
    T value{};
    Archive archive = Archive::reading(bytes);
    archive(value);
    CHECK(archive.message().empty());
    CHECK(archive.at_end());
    return value;
}

template <class T>
std::string problem_loading(const Bytes& bytes) {
    T value{};
    Archive archive = Archive::reading(bytes);
    archive(value);
    return archive.message();
}

template <class... Values>
bool survive(const Values&... values) {
    return ((loaded<Values>(saved(values)) == values) && ...);
}

template <class... Numbers>
bool extremes_survive() {
    return (survive(std::numeric_limits<Numbers>::lowest(), std::numeric_limits<Numbers>::max(),
                    std::numeric_limits<Numbers>::min(), std::numeric_limits<Numbers>::denorm_min()) &&
            ...);
}

template <class... Numbers>
Bytes bytes_of(Numbers... numbers) {
    return {static_cast<std::byte>(numbers)...};
}

enum Plain { zero, one };
enum class Wide : std::uint64_t { top = UINT64_MAX };

struct Before {
    int health = 0;
    void serialize(Archive& archive) { archive(health); }
};

struct After {
    int health = 0;
    int shield = 50;
    void serialize(Archive& archive) {
        archive(health);
        if (!archive.at_end()) archive(shield);
    }
};

struct Emptied {
    void serialize(Archive& archive) { archive.skip_rest(); }
};

struct Foreign {
    std::string text;
    bool operator==(const Foreign&) const = default;
};
void serialize(Archive& archive, Foreign& foreign) { archive(foreign.text); }

struct Chain {
    std::vector<Chain> next;
    void serialize(Archive& archive) { archive(next); }
};

}  // namespace

TEST_CASE("values have the documented bytes") {
    CHECK(saved(true, 300U, -2, 'A', '\xFF', one) == bytes_of(1, 0xAC, 2, 3, 65, 0xFF, 1, 2));
    CHECK(saved(1.0F, -2.0) == bytes_of(0, 0, 0x80, 0x3F, 0, 0, 0, 0, 0, 0, 0, 0xC0));
    CHECK(saved(std::string{"hi"}, std::vector{1, 2}, Before{3}) == bytes_of(2, 'h', 'i', 2, 2, 4, 1, 6));
    CHECK(saved(std::optional{1}, std::optional<int>{}, std::pair{1, true}) == bytes_of(1, 2, 0, 2, 1));
}

TEST_CASE("every arithmetic type keeps its extremes") {
    CHECK(extremes_survive<bool, char, signed char, unsigned char, short, int, unsigned, long, long long,
                           unsigned long long, wchar_t, char16_t, float, double, long double>());
    CHECK(survive(1.0L / 3, -std::numeric_limits<long double>::infinity(), Wide::top));
    CHECK(std::signbit(loaded<long double>(saved(-0.0L))));
    CHECK(std::isnan(loaded<long double>(saved(std::numeric_limits<long double>::quiet_NaN()))));
}

TEST_CASE("containers, optionals, durations and types with a free hook survive") {
    CHECK(survive(std::vector{true, false}, std::array{1, 2}, std::map<std::string, std::set<int>>{{"a", {1, 2}}},
                  std::optional<std::string>{"x"}, std::optional<int>{}, std::chrono::milliseconds{-5}));
    for (const std::size_t size : {0U, 126U, 127U, 128U, 20'000U}) {
        CHECK(survive(std::vector{Foreign{std::string(size, 'x')}, Foreign{"next"}}));
    }
    int plain[2] = {};
    const Bytes bytes = saved(std::array{4, 5});
    Archive::reading(bytes)(plain);
    CHECK(plain[1] == 5);
}

TEST_CASE("an integer loads into another width if it fits") {
    CHECK(loaded<short>(saved(-300LL)) == -300);
    CHECK(problem_loading<short>(saved(40'000)) == "a number is too large for its type");
    CHECK(problem_loading<bool>(saved(2U)) == "a number is too large for its type");
    CHECK(problem_loading<std::uint64_t>(Bytes(11, std::byte{0xFF})) == "a number is out of range");
}

TEST_CASE("a hook reads exactly what it saved, unless it allows for a patch") {
    const auto patched = loaded<std::vector<After>>(saved(std::vector{Before{1}, Before{2}}));
    CHECK(patched.at(1).health == 2);
    CHECK(patched.at(0).shield == 50);
    CHECK(loaded<After>(saved(After{1, 7})).shield == 7);
    CHECK(loaded<std::pair<Emptied, int>>(saved(After{}, 9)).second == 9);
    CHECK(problem_loading<Before>(saved(After{})) == "more was saved than was read");
    CHECK(problem_loading<Before>(saved(Emptied{}, 9)) == "less was saved than was read");
    CHECK(problem_loading<std::array<int, 3>>(saved(std::array{1, 2})) == "an array was saved with another length");
}

TEST_CASE("after a rejection, reads leave their arguments alone") {
    const Bytes bytes = saved(1, std::string{"new"}, std::vector{1}, 1.0, std::optional<int>{});
    Archive archive = Archive::reading(bytes);
    archive.reject("first");
    archive.reject("second");
    auto values = std::tuple{5, std::string{"old"}, std::vector{5}, 5.0, std::optional{5}};
    const auto before = values;
    std::apply(archive, values);
    CHECK(values == before);
    CHECK(archive.message() == "first");
}

TEST_CASE("a count claims no memory that the input does not back") {
    const Bytes bytes = saved(std::uint64_t{1} << 40U, 1, 2, 3);
    const support::AllocationCounter counter;
    const bool refused = !problem_loading<std::vector<double>>(bytes).empty();
    const bool refused_as_text = !problem_loading<std::string>(bytes).empty();
    CHECK(counter.bytes() < 1000);
    CHECK((refused && refused_as_text));
}

TEST_CASE("nesting is bounded, so a recursive type cannot overflow the stack") {
    Bytes bytes = saved(Chain{});
    for (int depth = 2; depth <= 201; ++depth) {
        Bytes outer = saved(bytes.size() + 1, 1U);
        outer.insert(outer.end(), bytes.begin(), bytes.end());
        bytes = outer;
        if (depth == 200) CHECK(problem_loading<Chain>(bytes).empty());
    }
    CHECK(problem_loading<Chain>(bytes) == "values are nested more than 200 deep");
}

namespace {

template <class T>
std::uint64_t summed(T& value) {
    return stance::detail::checksum_of([&](Archive& archive) { archive(value); });
}

/// Whether the same items give the same bytes and sum, in whatever order they came and however large the table is.
template <class Table>
bool hides_its_order(const std::vector<typename Table::value_type>& items) {
    Table one{items.begin(), items.end()};
    Table other;
    other.rehash(1000);
    other.insert(items.rbegin(), items.rend());
    auto again = loaded<Table>(saved(one));
    return again == one && saved(one) == saved(other) && saved(one) == saved(again) && summed(one) == summed(other) &&
           summed(one) == summed(again);
}

}  // namespace

TEST_CASE("unordered containers with equal contents give equal bytes and sums") {
    using Tags = std::unordered_set<std::string>;
    CHECK(hides_its_order<std::unordered_set<int>>({}));
    CHECK(hides_its_order<std::unordered_multiset<int>>({300, -1, 7, 300, 14, 0}));
    CHECK(hides_its_order<std::unordered_multimap<int, float>>({{1, 2.0F}, {1, 3.0F}, {8, 0.0F}, {1, 2.0F}}));
    CHECK(hides_its_order<std::unordered_map<std::string, Tags>>({{"b", {"x", "yy", ""}}, {"a", {}}, {"cc", {"z"}}}));

    std::unordered_map<unsigned, unsigned> threat{{200, 1}, {3, 2}, {127, 3}};
    CHECK(saved(threat) == bytes_of(3, 3, 2, 127, 3, 0xC8, 1, 1));
    std::uint64_t sum = 0;
    CHECK(support::allocations_in([&] { sum = summed(threat); }) == 0);
    CHECK(sum == 0x75B18384907C629FU);  // with every standard library
}

TEST_CASE("unordered containers with different contents give different sums") {
    std::set<std::uint64_t> sums;
    for (unsigned members = 0; members < 1024; ++members) {
        std::unordered_set<unsigned> set;
        for (unsigned bit = 0; bit < 10; ++bit) {
            if ((members >> bit & 1U) != 0) set.insert(bit);
        }
        sums.insert(summed(set));
    }
    CHECK(sums.size() == 1024);
    std::unordered_map<int, int> one{{1, 2}, {3, 4}};
    std::unordered_map<int, int> swapped{{1, 4}, {3, 2}};
    CHECK(summed(one) != summed(swapped));
}

namespace hooks {
namespace {

struct Counting : stance::State<int> {
    int count = 0;
};
struct Chaining : Counting {
    void serialize(Archive& archive) override { Counting::serialize(archive); }
};
struct Overloaded : Counting {
    void serialize(Archive& archive) override { Counting::serialize(archive), archive(count); }
    template <class Other>
    void serialize(Other&, int) {}
};

template <class T>
std::string problem_saving() {
    T value;
    Bytes bytes;
    Archive archive = Archive::writing(bytes);
    archive(value);
    return archive.message();
}

TEST_CASE("a state that is archived as a member needs a serialize of its own if it has members") {
    CHECK(problem_saving<Counting>().starts_with("its class has members, but no serialize()"));
    CHECK(problem_saving<stance::State<int>>().empty());
    CHECK(problem_saving<Chaining>().empty());
    CHECK(problem_saving<Overloaded>().empty());
    CHECK(problem_loading<Counting>(bytes_of(0)).empty());
}

}  // namespace
}  // namespace hooks
