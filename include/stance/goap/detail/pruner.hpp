// Cuts a problem down before it is searched, in time linear in the size of the domain.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <stance/detail/base/owners.hpp>
#include <stance/goap/detail/buffers.hpp>
#include <stance/goap/detail/task.hpp>
#include <stance/goap/domain.hpp>

namespace stance::detail::planning {

class Pruner {
public:
    /// Fills `task`, unless the goal is plainly out of reach.
    /// @return in that case, the condition that nothing provides.
    std::optional<goap::Condition> prune(const goap::Domain& domain, const goap::World& world, const goap::Goal& goal,
                                         const goap::Pricing& pricing, Task& task) {
        domain.admit(world);
        reach_forward(domain, world, pricing);  // first, since the cost function could change the goal
        for (const goap::Condition condition : goal) domain.index_of(condition.fact(), "a goal");
        for (const goap::Condition condition : goal) {
            if (!literals_[condition.index()].reachable) return root_cause(domain, condition);
        }
        trace_backward(domain, goal);
        encode(domain, goal, task);
        return std::nullopt;
    }

private:
    static constexpr std::uint32_t no_bit = ~std::uint32_t{0};
    static constexpr Literal no_literal = ~Literal{0};

    struct LiteralNotes {
        std::uint32_t bit = no_bit;
        bool reachable = false;
        bool at_start = false;
        bool needed = false;    // by the goal or by a kept action
        bool unstable = false;  // false at the start, or a kept action undoes it

        /// Only these need providers, and a bit in the state.
        [[nodiscard]] bool wanted() const noexcept { return needed && unstable; }
    };

    struct ActionNotes {
        double cost = 0;
        std::uint32_t unmet = 0;  // preconditions not yet reached
        Literal last_met = no_literal;
        bool usable = false;
        bool kept = false;
    };

    /// Finds what could ever hold if no action undid anything. Only actions that it reaches are priced.
    void reach_forward(const goap::Domain& domain, const goap::World& world, const goap::Pricing& pricing) {
        literals_.assign(2 * domain.fact_count(), {});
        actions_.assign(domain.action_count(), {});
        Literal* const queue = at_least(queue_, literals_.size() + 1);
        std::size_t queued = 0;

        for (std::uint32_t fact = 0; fact < domain.fact_count(); ++fact) {
            const Literal holding = 2 * fact + (goap::Domain::is_true(world, fact) ? 1U : 0U);
            literals_[holding].reachable = literals_[holding].at_start = true;
            literals_[opposite(holding)].unstable = true;
        }
        const auto reach = [&](std::size_t action) {
            ActionNotes& notes = actions_[action];
            notes.cost = domain.cost(domain.action_at(action), pricing);
            notes.usable = notes.cost < goap::ruled_out;
            if (!notes.usable) return;
            for (const goap::Condition effect : domain.actions_[action].causes) {
                queue[queued] = effect.index();
                queued += literals_[effect.index()].reachable ? 0U : 1U;
                literals_[effect.index()].reachable = true;
            }
        };
        for (std::size_t action = 0; action < actions_.size(); ++action) {
            std::uint32_t unmet = 0;
            for (const goap::Condition need : domain.actions_[action].needs) {
                unmet += literals_[need.index()].at_start ? 0U : 1U;
            }
            actions_[action].unmet = unmet;
            if (unmet == 0) reach(action);
        }
        for (std::size_t next = 0; next < queued; ++next) {
            for (const std::uint32_t action : domain.uses_[queue[next]].consumers) {
                actions_[action].last_met = queue[next];
                if (--actions_[action].unmet == 0) reach(action);
            }
        }
    }

    /// Follows an unreachable condition back through its providers' needs, to the nearest condition that has no
    /// provider or only ruled-out ones. If the needs only go round in a circle, the answer is `unreachable` itself.
    goap::Condition root_cause(const goap::Domain& domain, goap::Condition unreachable) {
        std::size_t queued = 0;
        const auto visit = [&](Literal literal) {
            if (literals_[literal].reachable || literals_[literal].needed) return;
            literals_[literal].needed = true;
            queue_[queued++] = literal;
        };
        visit(unreachable.index());
        for (std::size_t next = 0; next < queued; ++next) {
            const Literal literal = queue_[next];
            bool awaited = false;
            for (const std::uint32_t action : domain.uses_[literal].providers) {
                awaited = awaited || actions_[action].unmet != 0;
                for (const goap::Condition need : domain.actions_[action].needs) visit(need.index());
            }
            if (!awaited) return {domain.fact_at(literal / 2), (literal & 1U) != 0};
        }
        return unreachable;
    }

    /// Keeps the usable actions that provide a wanted condition, and leaves those conditions in the queue. No plan
    /// needs any other action, since all that one could do to a needed condition is undo it.
    void trace_backward(const goap::Domain& domain, const goap::Goal& goal) {
        Literal* const queue = queue_.data();
        std::size_t queued = 0;
        const auto mark = [&](Literal literal, bool LiteralNotes::*flag) {
            LiteralNotes& notes = literals_[literal];
            const bool was_wanted = notes.wanted();
            notes.*flag = true;
            queue[queued] = literal;
            queued += notes.wanted() != was_wanted ? 1U : 0U;
        };
        for (const goap::Condition condition : goal) mark(condition.index(), &LiteralNotes::needed);
        for (std::size_t next = 0; next < queued; ++next) {
            for (const std::uint32_t action : domain.uses_[queue[next]].providers) {
                if (!actions_[action].usable || actions_[action].kept) continue;
                actions_[action].kept = true;
                const goap::Domain::Rule& rule = domain.actions_[action];
                for (const goap::Condition need : rule.needs) mark(need.index(), &LiteralNotes::needed);
                for (const goap::Condition effect : rule.causes) mark((!effect).index(), &LiteralNotes::unstable);
            }
        }
        wanted_count_ = queued;
    }

    void encode(const goap::Domain& domain, const goap::Goal& goal, Task& task) {
        task.width = wanted_count_ == 0 ? 1 : words_for(wanted_count_);
        task.start.assign(task.width, 0);
        task.goal.assign(task.width, 0);

        std::uint32_t bits = 0;
        const auto number = [&](Literal literal) {
            LiteralNotes& notes = literals_[literal];
            if (!notes.wanted() || notes.bit != no_bit) return;
            notes.bit = bits++;
            if (notes.at_start) set_bit(task.start.data(), notes.bit);
        };
        const auto include = [&](Word* mask, goap::Condition condition) {
            if (const std::uint32_t bit = literals_[condition.index()].bit; bit != no_bit) set_bit(mask, bit);
        };
        bool contradictory = false;  // then the task gets no moves, and its search ends at once
        for (const goap::Condition condition : goal) {
            number(condition.index());
            include(task.goal.data(), condition);
            contradictory = contradictory || literals_[(!condition).index()].bit != no_bit;
        }
        task.goal_bits = bits;
        for (std::size_t at = 0; at < wanted_count_; ++at) number(queue_[at]);

        task.moves.clear();
        for (std::size_t action = 0; action < actions_.size() && !contradictory; ++action) {
            const ActionNotes& notes = actions_[action];
            if (!notes.kept) continue;
            const std::uint32_t key = notes.last_met == no_literal ? Task::no_key : literals_[notes.last_met].bit;
            task.moves.push_back({notes.cost, domain.action_at(action), key});
        }
        task.masks.assign(task.moves.size() * Task::masks_per_move * task.width, 0);
        for (std::size_t move = 0; move < task.moves.size(); ++move) {
            const goap::Domain::Rule& rule = domain.actions_[task.moves[move].action.index()];
            for (const goap::Condition need : rule.needs) include(task.mask(move, Task::needs), need);
            for (const goap::Condition effect : rule.causes) {
                include(task.mask(move, Task::gives), effect);
                include(task.mask(move, Task::takes), !effect);
            }
        }
        task.find_spans();
    }

    Vector<LiteralNotes> literals_;
    Vector<ActionNotes> actions_;
    Vector<Literal> queue_;  // has a spare place, so that a push can be written first and counted after
    std::size_t wanted_count_ = 0;
};

}  // namespace stance::detail::planning
