// A family of generated charts, whose members differ from one another in a single respect. Every state has callbacks of
// its own, as in a chart that was typed in, and the switch has a case of its own for each leaf.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "machines/crowd_world.hpp"

namespace workload {

/// The leaves are numbered from 0. Level 0 has two parents, each over half of the leaves, level 1 has four, and so on.
struct Shape {
    std::size_t leaves = 16;
    std::size_t bytes = 32;
    std::size_t depth = 1;      ///< how many states are active at once
    std::uint32_t frames = 20;  ///< the mean time in a leaf, so one agent in this many changes state in each frame

    [[nodiscard]] constexpr std::size_t levels() const { return depth - 1; }
    [[nodiscard]] constexpr float timer_seconds() const { return static_cast<float>(frames) * frame_seconds; }

    // A quarter of the leaves end on a timer, and half of those do nothing until then. The rest have two guards.
    [[nodiscard]] static constexpr bool timed(std::size_t leaf) { return leaf % 4 == 3; }
    [[nodiscard]] static constexpr bool has_stay(std::size_t leaf) { return leaf % 8 != 3; }
    [[nodiscard]] static constexpr bool has_exit(std::size_t leaf) { return leaf % 3 == 1; }

    [[nodiscard]] constexpr std::size_t next(std::size_t leaf) const { return (leaf + 1) % leaves; }
    [[nodiscard]] constexpr std::size_t distant(std::size_t leaf) const {
        return (leaf + 2 + (seed_of(static_cast<std::uint32_t>(leaf + 1)) >> 16U) % (leaves - 2)) % leaves;
    }

    /// Which of the parents at `level` is over `leaf`.
    [[nodiscard]] constexpr std::size_t parent(std::size_t leaf, std::size_t level) const {
        return leaf * (std::size_t{2} << level) / leaves;
    }
    /// The first leaf after those of that parent, which is where the parent's own transition leads.
    [[nodiscard]] constexpr std::size_t beyond(std::size_t leaf, std::size_t level) const {
        std::size_t other = leaf;
        while (parent(other, level) == parent(leaf, level)) other = next(other);
        return other;
    }
    /// How many levels of parents two leaves have in common.
    [[nodiscard]] constexpr std::size_t shared(std::size_t one, std::size_t other) const {
        std::size_t level = 0;
        while (level < levels() && parent(one, level) == parent(other, level)) ++level;
        return level;
    }
};

/// The members take a state's number, so each is a different function for each state.
template <Shape shape>
struct Creature {
    static constexpr int warm_up_frames = static_cast<int>((std::max)(100U, 15 * shape.frames));

    std::uint32_t seed = 0;
    int patience = 0;
    int energy = 0;
    std::array<int, 3> duty{};  // for each level of parents
    std::array<std::uint32_t, (shape.bytes - 24) / 4> stats{};

    explicit Creature(std::uint32_t id) : seed(seed_of(id)) {}

    /// The states' work is spread over the whole of the agent.
    std::uint32_t& stat(std::size_t number) { return stats[number * 37 % stats.size()]; }

    template <std::size_t leaf>
    void enter() {
        if constexpr (Shape::timed(leaf)) {
            stat(leaf) += leaf;
        } else {  // the lesser of the two is a third of the spread, on average
            patience = roll(seed, 0, 3 * shape.frames - 1);
            energy = roll(seed, 0, 3 * shape.frames - 2);
        }
    }
    template <std::size_t leaf>
    void stay() {
        if constexpr (!Shape::timed(leaf)) {
            patience -= 1;
            energy -= 1;
        }
        if constexpr (leaf % 3 == 0) stat(leaf) += leaf + 1;
        if constexpr (leaf % 3 == 1) stat(leaf) ^= stat(leaf + 1) + leaf;
        if constexpr (leaf % 3 == 2) stat(leaf) = stat(leaf) * 5 + leaf;
    }
    template <std::size_t leaf>
    void exit() {
        stat(leaf + 2) -= leaf;
    }
    [[nodiscard]] bool bored() const { return patience <= 0; }
    [[nodiscard]] bool tired() const { return energy <= 0; }

    template <std::size_t level, std::size_t parent>
    void enter_parent() {
        duty[level] = roll(seed, 2 * shape.frames, 8 * shape.frames + std::uint32_t{parent});
    }
    template <std::size_t level, std::size_t parent>
    void stay_in_parent() {
        duty[level] -= 1;
        stat(level + parent) += parent + 1;
    }
    template <std::size_t level, std::size_t parent>
    void exit_parent() {
        stat(level) ^= parent + 1;
    }
    template <std::size_t level>
    [[nodiscard]] bool off_duty() const {
        return duty[level] <= 0;
    }

    [[nodiscard]] std::uint32_t checksum() const {
        std::uint32_t sum = mix(seed, patience, energy, duty[0], duty[1], duty[2]);
        for (const std::uint32_t value : stats) sum = mix(sum, value);
        return sum;
    }
};

template <Shape shape>
class CreatureChart {
public:
    static stance::Chart<Creature<shape>> build() {
        return CreatureChart{std::make_index_sequence<shape.leaves>{}}.b_.build();
    }

private:
    using C = Creature<shape>;

    template <std::size_t... leaf>
    explicit CreatureChart(std::index_sequence<leaf...>) {
        (add_state<leaf, 0>(b_), ...);
        (connect<leaf, 0>(), ...);
    }

    template <std::size_t leaf, std::size_t level>
    static constexpr bool first_of_parent = leaf == 0 || shape.parent(leaf - 1, level) != shape.parent(leaf, level);

    template <std::size_t leaf, std::size_t level, class Outer>
    void add_state(const Outer& outer) {
        if constexpr (level < shape.levels()) {
            constexpr std::size_t parent = shape.parent(leaf, level);
            auto& state = parents_[level][parent];
            if constexpr (first_of_parent<leaf, level>) {
                state = outer.state("Parent" + std::to_string(parent));
                state.on_enter([](C& c) { c.template enter_parent<level, parent>(); });
                state.on_stay([](C& c) { c.template stay_in_parent<level, parent>(); });
                state.on_exit([](C& c) { c.template exit_parent<level, parent>(); });
            }
            add_state<leaf, level + 1>(state);
        } else {
            auto& state = leaves_[leaf] = outer.state("Leaf" + std::to_string(leaf));
            state.on_enter([](C& c) { c.template enter<leaf>(); });
            if constexpr (Shape::has_stay(leaf)) state.on_stay([](C& c) { c.template stay<leaf>(); });
            if constexpr (Shape::has_exit(leaf)) state.on_exit([](C& c) { c.template exit<leaf>(); });
        }
    }

    template <std::size_t leaf, std::size_t level>
    void connect() {
        if constexpr (level < shape.levels()) {
            if constexpr (first_of_parent<leaf, level>) {
                auto leaving = parents_[level][shape.parent(leaf, level)].to(leaves_[shape.beyond(leaf, level)]);
                leaving.when([](const C& c) { return c.template off_duty<level>(); });
            }
            connect<leaf, level + 1>();
        } else if constexpr (Shape::timed(leaf)) {
            leaves_[leaf].to(leaves_[shape.next(leaf)]).after(shape.timer_seconds());
        } else {
            leaves_[leaf].to(leaves_[shape.next(leaf)]).when([](const C& c) { return c.bored(); });
            leaves_[leaf].to(leaves_[shape.distant(leaf)]).when([](const C& c) { return c.tired(); });
        }
    }

    stance::Builder<C> b_;
    std::array<std::array<stance::StateRef<C>, 8>, 3> parents_;
    std::array<stance::StateRef<C>, shape.leaves> leaves_;
};

// Only the preprocessor can write case labels. `tens` is pasted before each last digit, and is empty for 0 to 9.
#define WORKLOAD_CASE(leaf)                                          \
    case leaf:                                                       \
        if constexpr ((leaf) < shape.leaves) update_in<leaf>(c, dt); \
        break;
// clang-format off
#define WORKLOAD_TEN(tens) \
    WORKLOAD_CASE(tens##0) WORKLOAD_CASE(tens##1) WORKLOAD_CASE(tens##2) WORKLOAD_CASE(tens##3) WORKLOAD_CASE(tens##4) \
    WORKLOAD_CASE(tens##5) WORKLOAD_CASE(tens##6) WORKLOAD_CASE(tens##7) WORKLOAD_CASE(tens##8) WORKLOAD_CASE(tens##9)
// clang-format on

/// One flat switch on the leaf. Which parents each case polls, exits and enters is worked out by the compiler.
template <Shape shape>
class CreatureSwitch {
    using C = Creature<shape>;
    static_assert(sizeof(C) == shape.bytes && shape.leaves <= 200 && shape.depth <= 4);

public:
    explicit CreatureSwitch(C& c) { enter<0, 0>(c); }

    STANCE_INLINE void update(C& c, float dt) {
        // clang-format off
        switch (leaf_) {
            WORKLOAD_TEN() WORKLOAD_TEN(1) WORKLOAD_TEN(2) WORKLOAD_TEN(3) WORKLOAD_TEN(4)
            WORKLOAD_TEN(5) WORKLOAD_TEN(6) WORKLOAD_TEN(7) WORKLOAD_TEN(8) WORKLOAD_TEN(9)
            WORKLOAD_TEN(10) WORKLOAD_TEN(11) WORKLOAD_TEN(12) WORKLOAD_TEN(13) WORKLOAD_TEN(14)
            WORKLOAD_TEN(15) WORKLOAD_TEN(16) WORKLOAD_TEN(17) WORKLOAD_TEN(18) WORKLOAD_TEN(19)
        }
        // clang-format on
    }

private:
    template <std::size_t leaf>
    STANCE_INLINE void update_in(C& c, float dt) {
        if constexpr (Shape::timed(leaf)) {
            if ((remaining_ -= dt) <= 0) return go<leaf, shape.next(leaf)>(c);
        } else {
            if (c.bored()) return go<leaf, shape.next(leaf)>(c);
            if (c.tired()) return go<leaf, shape.distant(leaf)>(c);
        }
        if (leave_parent<leaf, shape.levels()>(c)) return;
        stay_in_parents<leaf, shape.levels()>(c);
        if constexpr (Shape::has_stay(leaf)) c.template stay<leaf>();
    }

    /// Tries the transitions of the outer `levels` parents, innermost first.
    template <std::size_t leaf, std::size_t levels>
    STANCE_INLINE bool leave_parent(C& c) {
        if constexpr (levels == 0) {
            return false;
        } else {
            if (!c.template off_duty<levels - 1>()) return leave_parent<leaf, levels - 1>(c);
            go<leaf, shape.beyond(leaf, levels - 1)>(c);
            return true;
        }
    }

    template <std::size_t from, std::size_t to>
    STANCE_INLINE void go(C& c) {
        constexpr std::size_t shared = shape.shared(from, to);
        if constexpr (Shape::has_exit(from)) c.template exit<from>();
        exit_parents<from, shared>(c);
        enter<to, shared>(c);
        stay_in_parents<to, shared>(c);
    }

    template <std::size_t leaf, std::size_t level>
    STANCE_INLINE void exit_parents(C& c) {
        if constexpr (level < shape.levels()) {
            exit_parents<leaf, level + 1>(c);
            c.template exit_parent<level, shape.parent(leaf, level)>();
        }
    }

    template <std::size_t leaf, std::size_t level>
    STANCE_INLINE void enter(C& c) {
        if constexpr (level < shape.levels()) {
            c.template enter_parent<level, shape.parent(leaf, level)>();
            enter<leaf, level + 1>(c);
        } else {
            leaf_ = leaf;
            if constexpr (Shape::timed(leaf)) remaining_ = shape.timer_seconds();
            c.template enter<leaf>();
        }
    }

    template <std::size_t leaf, std::size_t levels>
    STANCE_INLINE void stay_in_parents(C& c) {
        if constexpr (levels > 0) {
            stay_in_parents<leaf, levels - 1>(c);
            c.template stay_in_parent<levels - 1, shape.parent(leaf, levels - 1)>();
        }
    }

    std::uint8_t leaf_ = 0;
    float remaining_ = 0;
};

#undef WORKLOAD_TEN
#undef WORKLOAD_CASE

/// Registers the switch and the crowd of one member of the family.
template <Shape shape>
struct FamilyMember {
    explicit FamilyMember(const std::string& name, std::initializer_list<std::int64_t> counts = {100'000}) {
        using Switches = OneByOne<CreatureSwitch<shape>, Creature<shape>>;
        using Crowded = InCrowd<CreatureChart<shape>::build, Creature<shape>>;
        for (const std::int64_t count : counts) {
            benchmark::RegisterBenchmark((name + "/switch").c_str(), crowd<Switches, Switches>)->Arg(count);
            benchmark::RegisterBenchmark((name + "/crowd_lambdas").c_str(), crowd<Crowded, Switches>)->Arg(count);
        }
    }
};

}  // namespace workload
