// Makes a transition's guards of its cond.
#pragma once

#include <optional>
#include <utility>

#include <stance/detail/base/owners.hpp>
#include <stance/scxml/detail/bind/resolver.hpp>

namespace stance::detail::scxml {

/// The outcomes for which `left joint right` holds; nothing if `joint` is no comparison.
constexpr std::optional<unsigned> outcomes_of(Operator joint, bool constant_is_left) noexcept {
    const unsigned less = constant_is_left ? Comparison::above : Comparison::below;
    const unsigned greater = constant_is_left ? Comparison::below : Comparison::above;
    switch (joint) {
    case Operator::equal: return Comparison::level;
    case Operator::not_equal: return less | greater | Comparison::unordered;
    case Operator::at_most: return less | Comparison::level;
    case Operator::at_least: return greater | Comparison::level;
    case Operator::less: return less;
    case Operator::greater: return greater;
    default: return std::nullopt;
    }
}

template <class C>
class Guards {
public:
    Guards(Formula<C> condition, const Words<C>& words)
        : condition_{Shared<const Formula<C>>::make(std::move(condition))}, words_{words} {}

    /// Each operand of an outermost && becomes a guard of its own, so that `explain` can say which one is false.
    void add_to(TransitionRef<C> transition) const {
        if (condition_->kind != Is::chain || condition_->operands.back().joined_by != Operator::both)
            return add(*condition_, transition);
        for (const Formula<C>& operand : condition_->operands) add(operand, transition);
    }

private:
    using Is = typename Formula<C>::Kind;

    void add(const Formula<C>& part, TransitionRef<C> transition) const {
        if (part.kind == Is::constant && is_truthy(part.number)) return;
        if (add_directly(part, false, transition)) return;
        transition.when([whole = condition_, &part](const C& context, const Control& control) {
            return part.holds(context, control);
        });
    }

    /// One of the vocabulary's words, alone or compared with a constant, needs no formula. @return whether it is that.
    [[nodiscard]] bool add_directly(const Formula<C>& part, bool negated, TransitionRef<C> transition) const {
        if (part.kind == Is::prefixed && part.text == "!")
            return add_directly(part.operands.front(), !negated, transition);
        const Formula<C>* reading = &part;
        Comparison comparison{0, Comparison::below | Comparison::above};
        if (part.kind == Is::chain && part.operands.size() == 2) {
            const bool constant_is_left = part.operands.front().kind == Is::constant;
            const Formula<C>& constant = part.operands[constant_is_left ? 0 : 1];
            const std::optional<unsigned> outcomes = outcomes_of(part.operands.back().joined_by, constant_is_left);
            if (constant.kind != Is::constant || !outcomes) return false;
            reading = &part.operands[constant_is_left ? 1 : 0];
            comparison = {constant.number, *outcomes};
        }
        if (reading->kind != Is::reading || !are_constants(reading->operands)) return false;
        if (negated) comparison.accepted ^= Comparison::all;
        words_.readings.find(std::string_view{reading->text})
            ->second.add_to(transition, reading->operands.data(), comparison);
        return true;
    }

    Shared<const Formula<C>> condition_;
    const Words<C>& words_;
};

}  // namespace stance::detail::scxml
