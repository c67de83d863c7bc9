// A lower bound on the cost from a state to the goal.
//
// A zone is a set of bits that every plan has to enter, and its toll is the least that entering it can cost. The
// estimate is the worth of the goal's missing bits, plus the tolls of the zones in which the state has no bit yet.
// Each worth and toll is subtracted from the costs of the moves that could settle it, so no cost counts twice. A move
// therefore never lowers the estimate by more than it costs, which is what A* needs to find a cheapest plan.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <stance/detail/base/config.hpp>
#include <stance/detail/base/owners.hpp>
#include <stance/goap/detail/buffers.hpp>
#include <stance/goap/detail/task.hpp>
#include <stance/goap/pricing.hpp>

namespace stance::detail::planning {

class Estimator {
public:
    void prepare(const Task& task) {
        at_least(unspent_, task.moves.size());
        at_least(entrances_, task.moves.size());
        at_least(zones_, (most_zones + 1) * task.width);
        zone_count_ = 0;
        price_goals(task);
        std::size_t effort = most_zones;
        for (std::size_t bit = 0; bit < task.goal_bits && effort != 0; ++bit) {
            if (!has_bit(task.start.data(), bit)) price_approach(task, bit, effort);
        }
    }

    /// Nothing if part of the goal is lost for good. `width` is the task's.
    [[nodiscard]] STANCE_INLINE std::optional<double> estimate(const Task& task, const Word* state,
                                                               std::size_t width) const noexcept {
        double sum = 0;
        for (std::size_t at = 0; at < width; ++at) {
            for (Word unmet = task.goal[at] & ~state[at]; unmet != 0; unmet &= unmet - 1) {
                const double worth = worth_[lowest_bit(at, unmet)];
                if (worth >= goap::ruled_out) return std::nullopt;
                sum += worth;
            }
        }
        for (std::size_t zone = 0; zone < zone_count_; ++zone) {
            sum += tolls_[zone][overlap(zones_.data() + zone * width, state, width) ? 1 : 0];
        }
        return sum;
    }

private:
    /// Bounds the time to prepare, and to estimate.
    static constexpr std::size_t most_zones = 32;

    /// Shares each move's cost among the goal conditions that it gives. A condition is worth its smallest share, or
    /// `ruled_out` if no move gives it.
    void price_goals(const Task& task) {
        worth_.assign(task.goal_bits, goap::ruled_out);
        const auto for_each_goal_given = [&](std::size_t move, auto visit) {
            for (std::size_t at = 0; at < words_for(task.goal_bits); ++at) {
                Word given = task.mask(move, Task::gives)[at] & task.goal[at];
                for (; given != 0; given &= given - 1) visit(worth_[lowest_bit(at, given)]);
            }
        };
        for (std::size_t move = 0; move < task.moves.size(); ++move) {
            double count = 0;
            for_each_goal_given(move, [&](double) { ++count; });
            for_each_goal_given(move, [&](double& worth) {
                if (const double share = task.moves[move].cost / count; share < worth) worth = share;
            });
        }
        for (std::size_t move = 0; move < task.moves.size(); ++move) {
            double unspent = task.moves[move].cost;
            for_each_goal_given(move, [&](double worth) { unspent -= worth; });
            unspent_[move] = unspent > 0 ? unspent : 0;
        }
    }

    /// Grows a zone of bits backward from one goal condition. A state with none of them must still use an entrance: a
    /// move that gives one, and whose key is outside. The cheapest entrance sets the toll, and then its key joins the
    /// zone, until a move that can run at the start leads in for nothing.
    void price_approach(const Task& task, std::size_t goal_bit, std::size_t& effort) noexcept {
        const std::size_t width = task.width;
        Word* zone = zones_.data() + zone_count_ * width;
        for (std::size_t at = 0; at < width; ++at) zone[at] = 0;
        for (std::size_t joining = goal_bit; joining != Task::no_key && effort != 0; --effort) {
            set_bit(zone, joining);
            const std::size_t count = list_entrances(task, zone);
            if (count == 0) return;
            std::uint32_t cheapest = entrances_[0];
            for (std::size_t at = 1; at < count; ++at) {
                cheapest = unspent_[entrances_[at]] < unspent_[cheapest] ? entrances_[at] : cheapest;
            }
            joining = task.moves[cheapest].key;

            const double toll = unspent_[cheapest];
            if (toll == 0) continue;
            for (std::size_t at = 0; at < count; ++at) unspent_[entrances_[at]] -= toll;
            tolls_[zone_count_++][0] = toll;
            for (std::size_t at = 0; at < width; ++at) zone[width + at] = zone[at];
            zone += width;
        }
    }

    std::size_t list_entrances(const Task& task, const Word* zone) noexcept {
        std::size_t count = 0;
        for (std::uint32_t move = 0; move < task.moves.size(); ++move) {
            if (!overlap(task.mask(move, Task::gives), zone, task.width)) continue;
            const std::uint32_t key = task.moves[move].key;
            if (key == Task::no_key || !has_bit(zone, key)) entrances_[count++] = move;
        }
        return count;
    }

    Vector<double> worth_;  // of each of the goal's bits
    Vector<Word> zones_;
    double tolls_[most_zones][2] = {};  // outside each zone and inside it, so that adding them needs no branch
    std::size_t zone_count_ = 0;
    Vector<double> unspent_;  // of each move's cost
    Vector<std::uint32_t> entrances_;
};

}  // namespace stance::detail::planning
