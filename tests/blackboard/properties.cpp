#include <stance/blackboard.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <variant>
#include <vector>

#include "support/allocations.hpp"
#include "support/catch.hpp"

using stance::Blackboard;

namespace {

// One of each way to be stored: as bytes, in place with a destructor, and on the heap.
using Value = std::variant<int, float, std::shared_ptr<int>, std::string, std::vector<int>>;
using Contents = std::vector<std::pair<std::string, Value>>;

template <class... Types>
Value value_of(stance::BlackboardEntry entry, std::variant<Types...> value) {
    ((entry.try_get<Types>() ? void(value = *entry.try_get<Types>()) : void()), ...);
    return value;
}

Contents contents_of(const Blackboard& board) {
    Contents contents;
    for (const stance::BlackboardEntry entry : board) contents.emplace_back(entry.name(), value_of(entry, Value{}));
    return contents;
}

void store(Blackboard& board, const std::string& key, const Value& value) {
    std::visit([&](const auto& held) { board.set(key, held); }, value);
}

struct Model {
    void set(const std::string& key, const Value& value) {
        if (values.insert_or_assign(key, value).second) order.push_back(key);
    }

    bool erase(const std::string& key) {
        std::erase(order, key);
        return values.erase(key) == 1;
    }

    [[nodiscard]] Contents contents() const {
        Contents all;
        for (const std::string& key : order) all.emplace_back(key, values.at(key));
        return all;
    }

    std::map<std::string, Value> values;
    std::vector<std::string> order;
};

/// Names of every length up to 40 that differ in one letter, anywhere.
std::vector<std::string> random_keys(std::mt19937& random) {
    std::vector<std::string> keys;
    while (keys.size() < 40) {
        std::string key(random() % 41, 'k');
        keys.push_back(key);
        if (!key.empty()) key[random() % key.size()] = static_cast<char>(random());
        keys.push_back(key);
    }
    return keys;
}

Value random_value(std::mt19937& random, const std::shared_ptr<int>& counted) {
    const auto number = static_cast<int>(random() % 50);
    const std::array<Value, 5> choices{number, static_cast<float>(number), counted,
                                       std::string(static_cast<std::size_t>(number), 'v'), std::vector{number}};
    return choices[random() % choices.size()];
}

/// Runs `work` with its first allocation failing, then its second, until it succeeds. @return how often it failed.
template <class Work, class Inspect>
std::size_t fail_each_allocation(const Blackboard& original, Work work, Inspect inspect_after_failure) {
    for (std::size_t successes = 0;; ++successes) {
        const support::AllocationCounter counter;
        bool sound = true;
        {
            Blackboard board = original;
            try {
                const support::FailingAllocation failure{successes};
                work(board);
                return successes;
            } catch (const std::bad_alloc&) {
                sound = inspect_after_failure(board);
            }
        }
        const std::ptrdiff_t leaked = counter.live();
        CHECK(leaked == 0);
        CHECK(sound);
    }
}

}  // namespace

TEST_CASE("random operations agree with a std::map") {
    const auto counted = std::make_shared<int>();
    for (unsigned seed = 0; seed < 12; ++seed) {
        CAPTURE(seed);
        std::mt19937 random{seed};
        const std::vector<std::string> keys = random_keys(random);
        std::array<Blackboard, 2> boards;
        std::array<Model, 2> models;
        for (int step = 0; step < 600; ++step) {
            const std::size_t one = random() % 2;
            Blackboard& board = boards[one];
            Model& model = models[one];
            const std::string& key = keys[random() % keys.size()];
            const auto roll = random() % 100;
            if (roll < 65) {
                const Value value = random_value(random, counted);
                store(board, key, value);
                model.set(key, value);
            } else if (roll < 94) {
                REQUIRE(board.erase(key) == model.erase(key));
            } else if (roll < 98) {
                board = boards[1 - one];
                model = models[1 - one];
            } else if (roll < 99) {
                board = std::move(boards[1 - one]);
                model = std::exchange(models[1 - one], {});
            } else {
                board.clear();
                model = {};
            }
            const std::string& probe = keys[random() % keys.size()];
            REQUIRE(board.contains(probe) == model.values.contains(probe));
            REQUIRE(board.size() == model.values.size());
            REQUIRE((contents_of(board) == model.contents()));
        }
    }
    CHECK(counted.use_count() == 1);
}

TEST_CASE("a look-up among 200,000 similar keys visits under two nodes on average") {
    constexpr std::size_t count = 200'000;
    for (const std::string_view pattern : {"#", "enemy_#", "squad/#/last_known_position"}) {
        CAPTURE(pattern);
        stance::detail::NameTable<int> table;
        for (std::size_t key = 0; key < count; ++key) {
            const std::string name = std::string{pattern}.replace(pattern.find('#'), 1, std::to_string(key));
            table.insert(stance::detail::HashedName{name}, 0);
        }
        std::size_t visits = 0;
        for (const auto* node = table.first(); node != nullptr; node = node->next) {
            for (const auto* met = table.bucket(node->hash); met != node; met = met->next_in_bucket) ++visits;
            ++visits;
        }
        CHECK(visits < 2 * count);
    }
}

TEST_CASE("a write that runs out of memory at any point changes nothing") {
    const std::string long_key(40, 'k');
    const std::array<Value, 2> values{std::string(100, 'v'), std::vector<int>(100)};
    Blackboard original;
    original["number"] = 1;
    original["string"] = "short";
    original["vector"] = std::vector{1};
    original["fourth, after which the table grows"] = 4;
    const auto unchanged = [&](const Blackboard& board) { return contents_of(board) == contents_of(original); };
    for (const std::string& key : {long_key, std::string{"number"}, std::string{"string"}, std::string{"vector"}}) {
        for (const Value& value : values) {
            const auto write = [&](Blackboard& board) { store(board, key, value); };
            CHECK(fail_each_allocation(original, write, unchanged) >= (key == long_key ? 5U : 1U));
        }
    }
}

TEST_CASE("a copy, assignment or watch that runs out of memory leaks nothing and leaves a usable board") {
    Blackboard original;
    original["b"] = 1;
    original["stale"] = 1;
    Blackboard source;
    for (const char* key : {"a", "b", "c", "d", "e"}) source[key] = std::string(100, 'v');
    const auto recovers = [&](Blackboard& board) { return contents_of(board = source) == contents_of(source); };
    CHECK(fail_each_allocation(
              original, [&](Blackboard& board) { board = source; }, recovers) > 0);
    CHECK(fail_each_allocation(
              original, [&](Blackboard& board) { board = Blackboard{source}; }, recovers) > 0);

    int calls = 0;
    const auto watch = [&](Blackboard& board) { board.watch("b", [&] { ++calls; }); };
    const auto is_unwatched = [&](Blackboard& board) { return board.erase("b") && calls == 0; };
    CHECK(fail_each_allocation(original, watch, is_unwatched) > 0);
}
