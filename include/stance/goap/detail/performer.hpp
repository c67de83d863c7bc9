#pragma once

#include <span>

#include <stance/goap/detail/role_data.hpp>

namespace stance::detail::planning {

/// Asks the game about one agent's action: its lambda for each hook, or else its object, or else the default.
template <class C>
class Performer {
public:
    Performer(const ActionRule<C>& rule, std::span<const OwnedAction<C>> objects, C& given_context) noexcept
        : rule_{rule}, object_{rule.object ? &objects[*rule.object].get() : nullptr}, context_{given_context} {}

    [[nodiscard]] bool available() const { return ask(rule_.available, &goap::Action<C>::available); }
    [[nodiscard]] double cost(double usual) const { return ask(rule_.cost, &goap::Action<C>::cost, usual); }
    void begin() const { ask(rule_.begin, &goap::Action<C>::begin); }
    [[nodiscard]] goap::Progress move(goap::Tick tick) const { return ask(rule_.move, &goap::Action<C>::move, tick); }
    [[nodiscard]] goap::Progress perform(goap::Tick tick) const {
        return ask(rule_.perform, &goap::Action<C>::perform, tick);
    }
    void abort() const { ask(rule_.abort, &goap::Action<C>::abort); }
    void end(goap::Ending how) const { ask(rule_.end, &goap::Action<C>::end, how); }

private:
    template <class Lambda, class Hook, class... Extra>
    auto ask(const Lambda& lambda, Hook hook, Extra... extra) const {
        if (lambda) return lambda(context_, extra...);
        goap::Action<C> defaults;
        return ((object_ != nullptr ? *object_ : defaults).*hook)(context_, extra...);
    }

    const ActionRule<C>& rule_;
    goap::Action<C>* object_;
    C& context_;
};

}  // namespace stance::detail::planning
