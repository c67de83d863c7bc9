// Saves cross between two editions of a random chart, and whatever loads is checked against the plain rules.
#include <algorithm>
#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include <stance/stance.hpp>

#include "support/catch.hpp"

namespace {

struct Node {
    std::size_t parent = 0;
    bool parallel = false;
    bool present = true;
};

/// The root comes first, and parents before their children. A node's name is its index.
using Tree = std::vector<Node>;

Tree random_tree(std::mt19937& random) {
    Tree tree(2);
    while (tree.size() < 16) tree.push_back({random() % tree.size(), random() % 3 == 0});
    return tree;
}

/// The tree as it was before a patch that added some states.
Tree pruned(Tree tree, std::mt19937& random) {
    for (std::size_t at = 2; at < tree.size(); ++at)
        tree[at].present = tree[tree[at].parent].present && random() % 5 != 0;
    return tree;
}

/// A tree as a running machine, with its own order of siblings, initial states and histories.
class Edition {
public:
    Edition(const Tree& tree, std::mt19937& random) : tree_{tree}, ids_(tree.size()) {
        stance::Builder<int> b;
        declare_children(b, 0, random);
        fsm = stance::FSM<int>{b.build()};
    }

    void wander(std::mt19937& random) {
        fsm.go_to(0, targets_[random() % targets_.size()]);
        fsm.update(0, 0.5);
    }

    [[nodiscard]] bool is_legal() const {
        for (std::size_t state = 0; state < tree_.size(); ++state) {
            const std::vector<std::size_t> children = children_of(state);
            const auto active =
                std::count_if(children.begin(), children.end(), [&](auto child) { return is_in(child); });
            const bool filled = state == 0 || is_in(state);
            const std::size_t expected = !filled || children.empty() ? 0 : tree_[state].parallel ? children.size() : 1;
            if (static_cast<std::size_t>(active) != expected) return false;
        }
        return true;
    }

    /// Whether each of `other`'s active states that survives is active here, and has been for as long.
    [[nodiscard]] bool carries_on_from(const Edition& other) const {
        for (std::size_t state = 1; state < tree_.size(); ++state) {
            if (!other.is_in(state) || !tree_[state].present) continue;
            if (!is_in(state) || fsm.time_in(ids_[state]) != other.fsm.time_in(other.ids_[state])) return false;
        }
        return true;
    }

    stance::FSM<int> fsm;

private:
    [[nodiscard]] bool is_in(std::size_t state) const { return fsm.is_in(ids_[state]); }

    [[nodiscard]] std::vector<std::size_t> children_of(std::size_t state) const {
        std::vector<std::size_t> children;
        for (std::size_t at = 1; at < tree_.size(); ++at) {
            if (tree_[at].parent == state && tree_[at].present) children.push_back(at);
        }
        return children;
    }

    template <class Parent>
    void declare_children(Parent& parent, std::size_t state, std::mt19937& random) {
        std::vector<std::size_t> children = children_of(state);
        if (random() % 2 == 0) std::reverse(children.begin(), children.end());
        for (const std::size_t child : children) {
            const std::string name = std::to_string(child);
            auto ref = tree_[child].parallel ? parent.parallel(name) : parent.state(name);
            ref.every(1, [] {});
            ids_[child] = ref;
            const std::size_t first_inside = targets_.size();
            declare_children(ref, child, random);
            if (const std::size_t inside = targets_.size() - first_inside; inside != 0) {
                if (!tree_[child].parallel) ref.initial(targets_[first_inside + random() % inside]);
                targets_.push_back(random() % 3 == 0 ? ref.history() : ref.deep_history());
            }
            targets_.push_back(ref);
        }
    }

    Tree tree_;
    std::vector<stance::StateId> ids_;
    std::vector<stance::StateId> targets_;
};

/// @return whether the save loaded.
bool cross(const Tree& before, const Tree& after, stance::LoadOptions options, std::mt19937& random) {
    Edition old{before, random};
    Edition patched{after, random};
    old.fsm.start(0);
    for (int step = 0; step < 8; ++step) old.wander(random);
    const stance::LoadResult result = patched.fsm.load(old.fsm.save(), options);
    if (!result) {
        REQUIRE(result.status() == stance::LoadStatus::mismatch);
        return false;
    }
    const auto same_kind = [](const Node& a, const Node& b) { return a.parallel == b.parallel; };
    if (!options.fall_back || std::equal(before.begin(), before.end(), after.begin(), same_kind)) {
        REQUIRE(patched.carries_on_from(old));
    }
    for (int step = 0; step < 8; ++step) {
        REQUIRE(patched.is_legal());
        REQUIRE(patched.fsm.load(patched.fsm.save()));
        patched.wander(random);
    }
    return true;
}

}  // namespace

TEST_CASE("after any patch that adds and reorders states, a save loads if new states may be filled in") {
    for (unsigned seed = 0; seed < 150; ++seed) {
        CAPTURE(seed);
        std::mt19937 random{seed};
        const Tree after = random_tree(random);
        REQUIRE(cross(pruned(after, random), after, {.fill_new_states = true}, random));
    }
}

TEST_CASE("after any patch at all, a save is refused or gives a legal set") {
    constexpr unsigned seeds = 300;
    unsigned loaded = 0;
    for (unsigned seed = 0; seed < seeds; ++seed) {
        CAPTURE(seed);
        std::mt19937 random{seed};
        const Tree tree = random_tree(random);
        const Tree before = pruned(tree, random);
        Tree after = pruned(tree, random);
        for (std::size_t at = 1; at < after.size(); ++at)
            after[at].parallel = after[at].parallel != (random() % 6 == 0);
        loaded += cross(before, after, {.fill_new_states = seed % 2 == 0}, random) ? 1U : 0U;
    }
    CHECK(loaded > seeds / 10);
    CHECK(loaded < seeds - seeds / 10);
}

TEST_CASE("after any patch at all, a save loads if it may fall back") {
    for (unsigned seed = 0; seed < 300; ++seed) {
        CAPTURE(seed);
        std::mt19937 random{seed};
        const Tree tree = random_tree(random);
        const Tree before = pruned(tree, random);
        Tree after = pruned(tree, random);
        for (std::size_t at = 1; seed % 2 == 0 && at < after.size(); ++at)
            after[at].parallel = after[at].parallel != (random() % 3 == 0);
        REQUIRE(cross(before, after, {.fall_back = true}, random));
    }
}
