#pragma once

#include <cstddef>
#include <cstdint>

namespace model {

/// Stirs `value` into `hash`.
constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
    hash = (hash ^ value) * 0xD6E8FEB86659FD93U + 0x2545F4914F6CDD1DU;
    hash = (hash ^ (hash >> 32U)) * 0xD6E8FEB86659FD93U;
    return hash ^ (hash >> 29U);
}

/// Gives the same numbers everywhere, which the standard distributions do not.
class Random {
public:
    explicit Random(std::uint64_t seed) : seed_{seed} {}

    std::uint64_t next() { return mix(mix(seed_, 0), ++drawn_); }
    std::size_t below(std::size_t limit) { return static_cast<std::size_t>(next() % limit); }
    int between(int low, int high) { return low + static_cast<int>(next() % static_cast<unsigned>(high - low + 1)); }
    bool percent(int odds) { return between(1, 100) <= odds; }

    template <class Items>
    auto pick(const Items& items) {
        return items[below(items.size())];
    }

private:
    std::uint64_t seed_;
    std::uint64_t drawn_ = 0;
};

}  // namespace model
