// Makes a transition's guards of its cond.
#pragma once

#include <utility>

#include <stance/detail/base/owners.hpp>
#include <stance/scxml/detail/bind/resolver.hpp>

namespace stance::detail::scxml {

/// The comparison that means the same once its sides have changed places.
constexpr Operator mirrored(Operator joint) noexcept {
    switch (joint) {
    case Operator::at_most: return Operator::at_least;
    case Operator::at_least: return Operator::at_most;
    case Operator::less: return Operator::greater;
    case Operator::greater: return Operator::less;
    default: return joint;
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
        if (add_directly(part, transition)) return;
        transition.when([whole = condition_, &part](const C& context, const Control& control) {
            return part.holds(context, control);
        });
    }

    /// One of the vocabulary's words, alone or compared with a constant, needs no formula. @return whether it is that.
    [[nodiscard]] bool add_directly(const Formula<C>& part, TransitionRef<C> transition) const {
        const bool negated = part.kind == Is::prefixed && part.text == "!";
        const Formula<C>* reading = negated ? &part.operands.front() : &part;
        Comparison comparison{negated ? Operator::equal : Operator::not_equal, 0};
        if (part.kind == Is::chain && part.operands.size() == 2) {
            const bool constant_is_left = part.operands.front().kind == Is::constant;
            const Formula<C>& constant = part.operands[constant_is_left ? 0 : 1];
            const Operator joint = part.operands.back().joined_by;
            if (constant.kind != Is::constant || joint < Operator::equal || joint > Operator::greater) return false;
            reading = &part.operands[constant_is_left ? 1 : 0];
            comparison = {constant_is_left ? mirrored(joint) : joint, constant.number};
        } else if (reading->sort != sort::boolean) {
            return false;  // NaN is not 0, and yet is false
        }
        if (reading->kind != Is::reading || !are_constants(reading->operands)) return false;
        words_.readings.find(std::string_view{reading->text})
            ->second.add_to(transition, reading->operands.data(), comparison);
        return true;
    }

    Shared<const Formula<C>> condition_;
    const Words<C>& words_;
};

}  // namespace stance::detail::scxml
