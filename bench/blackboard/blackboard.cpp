// Each iteration reads or writes every one of 16 keys, named as a game names them: by a constant or a string. The
// baseline gets its keys as ready-made std::strings, so it never pays to construct one.
#include <stance/blackboard.hpp>

#include <any>
#include <array>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <benchmark/benchmark.h>

namespace {

using IntKey = stance::Key<int>;
constexpr std::array keys{IntKey{"ammo"},        IntKey{"health"},      IntKey{"target"},      IntKey{"PatrolPoint"},
                          IntKey{"alert_level"}, IntKey{"squad"},       IntKey{"morale"},      IntKey{"cover_index"},
                          IntKey{"last_seen_x"}, IntKey{"last_seen_y"}, IntKey{"grenades"},    IntKey{"stamina"},
                          IntKey{"home"},        IntKey{"path_node"},   IntKey{"noise_heard"}, IntKey{"reload_frames"}};

const std::vector<std::string> names = [] {
    std::vector<std::string> all;
    all.reserve(keys.size());
    for (const IntKey& key : keys) all.emplace_back(key.name());
    return all;
}();

struct AnyMap {
    template <std::size_t Index>
    int get() const {
        const auto found = map.find(names[Index]);
        const int* value = found == map.end() ? nullptr : std::any_cast<int>(&found->second);
        return value ? *value : -1;
    }
    template <std::size_t Index>
    void set(int value) {
        map[names[Index]] = value;
    }

    std::unordered_map<std::string, std::any> map;
};

struct TypedKeys {
    template <std::size_t Index>
    int get() const {
        return board.get_or(keys[Index], -1);
    }
    template <std::size_t Index>
    void set(int value) {
        board.set(keys[Index], value);
    }

    stance::Blackboard board;
};

/// The same run-time strings as the baseline has, so nothing is hashed at compile time.
struct StringKeys {
    template <std::size_t Index>
    int get() const {
        return board.get_or(names[Index], -1);
    }
    template <std::size_t Index>
    void set(int value) {
        board.set(names[Index], value);
    }

    stance::Blackboard board;
};

/// The barrier after each access stops the compiler from sharing work between them.
template <class Store, std::size_t... Index>
void set_all(Store& store, int value, std::index_sequence<Index...>) {
    ((store.template set<Index>(value), benchmark::ClobberMemory()), ...);
}

template <class Store, std::size_t... Index>
int sum_all(const Store& store, std::index_sequence<Index...>) {
    int sum = 0;
    ((sum += store.template get<Index>(), benchmark::ClobberMemory()), ...);
    return sum;
}

constexpr auto every_key = std::make_index_sequence<keys.size()>{};

template <class Store>
void get(benchmark::State& state) {
    Store store;
    benchmark::DoNotOptimize(&store);
    set_all(store, 1, every_key);
    for ([[maybe_unused]] auto iteration : state) {
        if (sum_all(store, every_key) != static_cast<int>(keys.size())) state.SkipWithError("a key was not found");
    }
}

template <class Store>
void set(benchmark::State& state) {
    Store store;
    benchmark::DoNotOptimize(&store);
    int value = 0;
    for ([[maybe_unused]] auto iteration : state) set_all(store, value ^= 1, every_key);
}

/// Adds, reads and erases every key of a large board: the time an item should hardly depend on the size.
void churn(benchmark::State& state) {
    std::vector<std::string> many;
    many.reserve(static_cast<std::size_t>(state.range(0)));
    for (int key = 0; key < state.range(0); ++key) many.push_back("enemy_" + std::to_string(key));
    for ([[maybe_unused]] auto iteration : state) {
        stance::Blackboard board;
        for (const std::string& name : many) board.set(name, 1);
        for (const std::string& name : many) benchmark::DoNotOptimize(board.get<int>(name));
        for (const std::string& name : many) board.erase(name);
    }
    state.counters["items"] = static_cast<double>(state.range(0));
}

BENCHMARK(get<AnyMap>)->Name("board_get_16/unordered_map");
BENCHMARK(get<TypedKeys>)->Name("board_get_16/typed_key");
BENCHMARK(get<StringKeys>)->Name("board_get_16/string_key");
BENCHMARK(set<AnyMap>)->Name("board_set_16/unordered_map");
BENCHMARK(set<TypedKeys>)->Name("board_set_16/typed_key");
BENCHMARK(set<StringKeys>)->Name("board_set_16/string_key");
BENCHMARK(churn)->Name("board_churn/string_key")->Arg(2'000)->Arg(200'000);

}  // namespace
