// A* over a task's bit sets. The estimate is consistent, so a node is expanded at most once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <stance/detail/base/hash.hpp>
#include <stance/detail/base/owners.hpp>
#include <stance/goap/detail/buffers.hpp>
#include <stance/goap/detail/estimator.hpp>
#include <stance/goap/detail/frontier.hpp>
#include <stance/goap/detail/task.hpp>
#include <stance/goap/plan.hpp>

namespace stance::detail::planning {

class Search {
public:
    /// The problem to solve. Fill it, then call `start`.
    [[nodiscard]] Task& task() noexcept { return task_; }

    void start(std::size_t max_nodes) {
        max_nodes_ = max_nodes < most_nodes ? max_nodes : most_nodes;
        count_ = 0;
        slot_bits_ = 0;
        frontier_.clear();
        estimator_.prepare(task_);
        at_least(ready_, task_.moves.size() + 1);
        make_room<any_width>(1);

        for (std::size_t at = 0; at < task_.width; ++at) states_[at] = task_.start[at];
        slot_for<any_width>(states_.data()) = 0;
        nodes_[count_++] = {};
        frontier_.push(0, 0, 0);
    }

    /// Expands at most `limit` nodes. If an allocation fails, the search can go on later as if it had not.
    /// @return the outcome, once there is one.
    std::optional<goap::Outcome> advance(std::size_t limit) {
        switch (task_.width) {
        case 1: return run<1>(limit);
        case Task::widest_unrolled: return run<Task::widest_unrolled>(limit);
        default: return run<any_width>(limit);
        }
    }

    [[nodiscard]] std::size_t node_count() const noexcept { return count_; }

    /// Writes the steps of the plan that was found. A failed allocation changes nothing. @return its cost.
    template <class Steps>
    [[nodiscard]] double trace(Steps& steps) const {
        std::size_t length = 0;
        for (std::uint32_t node = last_; node != 0; node = nodes_[node].parent) ++length;
        steps.resize(length);
        for (std::uint32_t node = last_; node != 0; node = nodes_[node].parent) {
            steps[--length] = task_.moves[nodes_[node].move].action;
        }
        return nodes_[last_].spent;
    }

private:
    static constexpr std::size_t any_width = 0;
    static constexpr std::size_t most_nodes = std::size_t{1} << 30U;
    STANCE_HIDDEN static constexpr std::uint32_t no_node = ~std::uint32_t{0};

    struct Node {
        double spent;
        std::uint32_t parent;
        std::uint32_t move : 31;
        std::uint32_t expanded : 1;
    };

    /// A constant for the common sizes, so that the loops over a state's words vanish.
    template <std::size_t Width>
    [[nodiscard]] std::size_t width() const noexcept {
        return Width == any_width ? task_.width : Width;
    }

    template <std::size_t Width>
    std::optional<goap::Outcome> run(std::size_t limit) {
        while (!frontier_.empty()) {
            if (limit == 0) return std::nullopt;
            make_room<Width>(task_.moves.size());
            last_ = frontier_.pop();
            if (nodes_[last_].expanded) continue;  // a cheaper way to it was found after this entry
            if (at_goal<Width>(states_.data() + last_ * width<Width>())) return goap::Outcome::found;
            if (!expand<Width>(last_)) return goap::Outcome::out_of_budget;
            --limit;
        }
        return goap::Outcome::impossible;
    }

    /// @return false if the budget ran out.
    template <std::size_t Width>
    bool expand(std::uint32_t parent) noexcept {
        const std::size_t words = width<Width>();
        const Word* const state = states_.data() + parent * words;
        const double spent_before = nodes_[parent].spent;
        STANCE_ASSERT(count_ + task_.moves.size() <= nodes_.size());
        nodes_[parent].expanded = 1;

        const std::size_t ready_count = list_ready_moves<Width>(state);
        for (std::size_t next = 0; next < ready_count; ++next) {
            const std::uint32_t move = ready_[next];
            const Word* const masks = task_.masks.data() + move * Task::masks_per_move * words;
            Word* const successor = states_.data() + count_ * words;
            for (std::size_t at = 0; at < words; ++at) {
                successor[at] = (state[at] & ~masks[Task::takes * words + at]) | masks[Task::gives * words + at];
            }

            const double spent = spent_before + task_.moves[move].cost;
            std::uint32_t& node = slot_for<Width>(successor);
            if (node != no_node && (nodes_[node].spent <= spent || nodes_[node].expanded)) continue;
            const std::optional<double> to_come = estimator_.estimate(task_, successor, words);
            if (!to_come) continue;
            if (node == no_node) {
                if (count_ >= max_nodes_) return false;
                node = static_cast<std::uint32_t>(count_++);
            }
            nodes_[node] = {spent, parent, move & 0x7FFFFFFFU, 0};
            frontier_.push(node, spent, *to_come);
        }
        return true;
    }

    /// Lists the moves that can run and would give something new, without a branch for each.
    template <std::size_t Width>
    std::size_t list_ready_moves(const Word* state) noexcept {
        const std::size_t words = width<Width>();
        const auto moves = static_cast<std::uint32_t>(task_.moves.size());
        const Word* masks = task_.masks.data();
        std::uint32_t* const ready = ready_.data();
        std::size_t count = 0;
        for (std::uint32_t move = 0; move < moves; ++move, masks += Task::masks_per_move * words) {
            Word lacking = 0;
            Word gained = 0;
            const Range span = Width == any_width ? task_.spans[move] : Range{0, Width};
            for (std::size_t at = span.first; at < span.last; ++at) {
                lacking |= masks[Task::needs * words + at] & ~state[at];
                gained |= masks[Task::gives * words + at] & ~state[at];
            }
            ready[count] = move;
            count += static_cast<std::size_t>(lacking == 0) & static_cast<std::size_t>(gained != 0);
        }
        return count;
    }

    template <std::size_t Width>
    [[nodiscard]] bool at_goal(const Word* state) const noexcept {
        Word unmet = 0;
        for (std::size_t at = 0; at < width<Width>(); ++at) unmet |= task_.goal[at] & ~state[at];
        return unmet == 0;
    }

    /// The slot that holds `state`'s node, or the empty one where it belongs.
    template <std::size_t Width>
    std::uint32_t& slot_for(const Word* state) noexcept {
        const std::size_t words = width<Width>();
        std::uint64_t hash = 0;
        for (std::size_t at = 0; at < words; ++at) hash = (hash ^ (hash >> 32U) ^ state[at]) * golden_ratio;
        const std::size_t wrap = (std::size_t{1} << slot_bits_) - 1;
        for (std::size_t slot = static_cast<std::uint32_t>(hash >> (64 - slot_bits_));; slot = (slot + 1) & wrap) {
            std::uint32_t& node = slots_[slot];
            if (node == no_node) return node;
            Word difference = 0;
            for (std::size_t at = 0; at < words; ++at) difference |= states_[node * words + at] ^ state[at];
            if (difference == 0) return node;
        }
    }

    /// Every allocation is here, before an expansion changes anything.
    template <std::size_t Width>
    void make_room(std::size_t extra) {
        const std::size_t needed = count_ + extra;
        frontier_.make_room(extra);
        at_least(nodes_, needed);
        at_least(states_, needed * width<Width>());
        if (2 * needed > (std::size_t{1} << slot_bits_)) grow_table<Width>(needed);
    }

    // The table starts small in every search, so that one large search does not slow the small ones after it.
    template <std::size_t Width>
    void grow_table(std::size_t needed) {
        unsigned bits = 8;
        while ((std::size_t{1} << bits) / 4 < needed && bits < 31) ++bits;
        slots_.reserve(std::size_t{1} << bits);
        slots_.assign(std::size_t{1} << bits, no_node);
        slot_bits_ = bits;
        for (std::uint32_t node = 0; node < count_; ++node) {
            slot_for<Width>(states_.data() + node * width<Width>()) = node;
        }
    }

    Task task_;
    Estimator estimator_;
    Frontier frontier_;
    Vector<Node> nodes_;           // the first `count_`; node 0 is the start
    Vector<Word> states_;          // each node's state
    Vector<std::uint32_t> slots_;  // nodes by state, with open addressing
    Vector<std::uint32_t> ready_;
    std::size_t count_ = 0;
    std::size_t max_nodes_ = 0;
    unsigned slot_bits_ = 0;
    std::uint32_t last_ = 0;  // the node taken from the frontier most recently
};

}  // namespace stance::detail::planning
