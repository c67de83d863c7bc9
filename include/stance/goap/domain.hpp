#pragma once
#pragma push_macro("new")
#undef new

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <stance/detail/base/hash.hpp>
#include <stance/detail/base/owners.hpp>
#include <stance/error.hpp>
#include <stance/goap/detail/buffers.hpp>
#include <stance/goap/detail/numbered_names.hpp>
#include <stance/goap/fact.hpp>
#include <stance/goap/pricing.hpp>
#include <stance/goap/world.hpp>

namespace stance::detail::planning {
class Pruner;
}

namespace stance::goap {

class ActionRef;

/// The facts and actions that agents plan with. Planning only reads it, so any number of threads may share one.
/// A copy accepts the original's facts and ids. A mistake throws `stance::Error` (or aborts) at the call that makes it.
class Domain {
public:
    Domain() = default;
    Domain(const Domain&) = default;
    Domain(Domain&&) noexcept = default;
    ~Domain() = default;

    /// If it throws, nothing has changed.
    Domain& operator=(const Domain& other) { return *this = Domain{other}; }
    Domain& operator=(Domain&&) noexcept = default;

    /// The fact with this name, added if it is new.
    Fact fact(std::string_view name) {
        if (const std::optional<Fact> known = find_fact(name)) return *known;
        if (name.empty()) detail::fail({"a fact has an empty name. Give it one."});
        claim_tag();
        ++additions_;
        uses_.resize(2 * (fact_count() + 1));
        return {fact_names_.add(name), tag_};
    }

    /// Adds an action that costs 1, needs nothing and causes nothing.
    ActionRef action(std::string_view name);

    [[nodiscard]] std::size_t fact_count() const noexcept { return fact_names_.size(); }
    [[nodiscard]] std::size_t action_count() const noexcept { return actions_.size(); }

    [[nodiscard]] Fact fact_at(std::size_t index) const {
        if (index >= fact_count()) detail::fail({"fact_at() was given an index that is not below fact_count()."});
        return {static_cast<std::uint32_t>(index), tag_};
    }
    [[nodiscard]] ActionId action_at(std::size_t index) const {
        if (index >= action_count()) detail::fail({"action_at() was given an index that is not below action_count()."});
        return {static_cast<std::uint32_t>(index), tag_};
    }

    [[nodiscard]] std::optional<Fact> find_fact(std::string_view name) const noexcept {
        if (const auto index = fact_names_.find(name)) return Fact{*index, tag_};
        return std::nullopt;
    }
    [[nodiscard]] std::optional<ActionId> find_action(std::string_view name) const noexcept {
        if (const auto index = action_names_.find(name)) return ActionId{*index, tag_};
        return std::nullopt;
    }

    [[nodiscard]] bool owns(Fact fact) const noexcept { return fact.domain_ == tag_ && fact.index() < fact_count(); }
    [[nodiscard]] bool owns(ActionId id) const noexcept { return id.domain_ == tag_ && id.index() < action_count(); }

    // What these return by reference or as a span lasts until the domain next changes.
    [[nodiscard]] const std::string& name(Fact fact) const { return fact_names_[index_of(fact, "name()")]; }
    [[nodiscard]] const std::string& name(ActionId id) const { return action_names_[index_of(id)]; }
    [[nodiscard]] std::span<const Condition> preconditions(ActionId id) const { return actions_[index_of(id)].needs; }
    [[nodiscard]] std::span<const Condition> effects(ActionId id) const { return actions_[index_of(id)].causes; }

    /// "HasAxe" or "!HasAxe".
    [[nodiscard]] std::string name(Condition condition) const {
        return detail::concat({condition.value() ? "" : "!", name(condition.fact())});
    }

    /// The action's cost, after `pricing`. A negative or NaN price is an error, as is a pricing that changes the
    /// domain.
    [[nodiscard]] double cost(ActionId id, const Pricing& pricing = {}) const {
        const Shape before = shape();
        const double price = pricing(id, actions_[index_of(id)].cost);
        if (shape() != before) {
            detail::fail(
                {"a cost function changed the Domain that it was pricing. Change it before or after planning."});
        }
        return valid_cost(id, price);
    }

    [[nodiscard]] bool can_run(ActionId id, const World& world) const {
        admit(world);
        for (const Condition condition : preconditions(id)) {
            if (world.is_true(condition.fact().index()) != condition.value()) return false;
        }
        return true;
    }

    /// Writes the action's effects to `world`, whether or not it can run.
    void apply(ActionId id, World& world) const {
        admit(world);
        const std::span<const Condition> changes = effects(id);
        world.words_.reserve(detail::planning::words_for(fact_count()));  // so that it cannot fail halfway
        for (const Condition change : changes) world.set(change.fact(), change.value());
    }

private:
    friend ActionRef;
    friend detail::planning::Pruner;

    struct Rule {
        double cost = 1;
        detail::Vector<Condition> needs;
        detail::Vector<Condition> causes;
    };

    /// The actions that need one condition, and those that cause it.
    struct Uses {
        detail::Vector<std::uint32_t> consumers;
        detail::Vector<std::uint32_t> providers;
    };

    /// It differs once a fact, an action, a precondition or an effect has been added, or the domain has been replaced.
    struct Shape {
        detail::planning::DomainTag tag;
        std::size_t additions;
        bool operator==(const Shape&) const = default;
    };

    [[nodiscard]] Shape shape() const noexcept { return {tag_, additions_}; }

    // The tag comes from an address that lives as long as the domain or any copy, which needs no global counter.
    void claim_tag() {
        if (identity_) return;
        identity_ = detail::Shared<char>::make();
        const std::uint64_t hash = detail::hash_combine(0, reinterpret_cast<std::uintptr_t>(identity_.get()));
        tag_ = detail::planning::DomainTag{static_cast<std::uint32_t>(hash) | 1U};
    }

    [[nodiscard]] static bool is_true(const World& world, std::size_t fact) noexcept { return world.is_true(fact); }

    [[nodiscard]] std::size_t index_of(ActionId id) const {
        if (!owns(id)) {
            detail::fail({"a Domain was given ", id ? "an action of another domain" : "a null action",
                          ". Use the ids that its own action() returned."});
        }
        return id.index();
    }

    std::size_t index_of(Fact fact, std::string_view user) const {
        if (!owns(fact)) {
            detail::fail({user, " was given ", fact == Fact{} ? "a null fact" : "a fact of another domain",
                          ". Use the facts that this domain's fact() returned."});
        }
        return fact.index();
    }

    void admit(const World& world) const {
        if (world.domain_ != tag_ && world.domain_ != detail::planning::DomainTag{}) {
            detail::fail({"the World holds facts of another domain. Keep one World for each Domain."});
        }
    }

    [[nodiscard]] double valid_cost(ActionId id, double value) const {
        if (!detail::planning::is_cost(value)) {
            detail::fail({"action \"", name(id), "\" was given a ",
                          detail::planning::is_nan(value) ? "NaN" : "negative",
                          " cost. A cost is zero or more; to forbid an action, use goap::ruled_out."});
        }
        return value;
    }

    void set_cost(ActionId id, double value) { actions_[index_of(id)].cost = valid_cost(id, value); }

    void add_precondition(ActionId id, Condition condition) {
        admit(id, condition);
        link(id, condition, actions_[id.index()].needs, uses_[condition.index()].consumers);
    }

    void add_effect(ActionId id, Condition condition) {
        admit(id, condition);
        if (contains(effects(id), !condition)) {
            detail::fail({"action \"", name(id), "\" causes both ", name(!condition), " and ", name(condition),
                          ". Remove one of these effects."});
        }
        link(id, condition, actions_[id.index()].causes, uses_[condition.index()].providers);
    }

    void admit(ActionId id, Condition condition) const {
        if (!owns(id) || !owns(condition.fact())) index_of(condition.fact(), "action \"" + name(id) + '"');
    }

    static bool contains(std::span<const Condition> conditions, Condition sought) noexcept {
        for (const Condition condition : conditions) {
            if (condition == sought) return true;
        }
        return false;
    }

    void link(ActionId id, Condition condition, detail::Vector<Condition>& conditions,
              detail::Vector<std::uint32_t>& actions) {
        if (contains(conditions, condition)) return;
        detail::planning::make_room(conditions);
        actions.push_back(id.index_);
        conditions.push_back(condition);
        ++additions_;
    }

    detail::Shared<char> identity_;
    detail::planning::DomainTag tag_{};
    detail::planning::NumberedNames fact_names_;
    detail::planning::NumberedNames action_names_;
    detail::Vector<Rule> actions_;
    detail::Vector<Uses> uses_;  // by `Condition::index()`
    std::size_t additions_ = 0;
};

/// Fills in an action. It converts to the action's id, which stays good when the domain is moved or copied.
/// A default one has a null id, and is an error to fill in.
class ActionRef {
public:
    ActionRef() = default;

    /// Zero or more; `ruled_out` keeps the action from all agents but those that price it themselves.
    ActionRef cost(double value) const {
        owner().set_cost(id_, value);
        return *this;
    }

    /// Appends preconditions: `needs(a, !b)`, `needs({a, !b})` or a container of them.
    ActionRef needs(std::convertible_to<Condition> auto... conditions) const {
        return needs(std::initializer_list<Condition>{conditions...});
    }
    template <detail::planning::ConditionRange Range = std::initializer_list<Condition>>
    ActionRef needs(const Range& conditions) const {
        for (const Condition condition : conditions) owner().add_precondition(id_, condition);
        return *this;
    }

    /// Appends effects, given likewise.
    ActionRef causes(std::convertible_to<Condition> auto... conditions) const {
        return causes(std::initializer_list<Condition>{conditions...});
    }
    template <detail::planning::ConditionRange Range = std::initializer_list<Condition>>
    ActionRef causes(const Range& conditions) const {
        for (const Condition condition : conditions) owner().add_effect(id_, condition);
        return *this;
    }

    [[nodiscard]] ActionId id() const noexcept { return id_; }
    operator ActionId() const noexcept { return id_; }
    friend bool operator==(ActionRef a, ActionRef b) noexcept { return a.id_ == b.id_; }

private:
    friend Domain;

    ActionRef(Domain& domain, ActionId action) noexcept : domain_{&domain}, id_{action} {}

    [[nodiscard]] Domain& owner() const {
        if (domain_ == nullptr) detail::fail({"a null ActionRef was filled in. Assign it one from Domain::action()."});
        return *domain_;
    }

    Domain* domain_ = nullptr;
    ActionId id_;
};

inline ActionRef Domain::action(std::string_view name) {
    if (name.empty()) detail::fail({"an action has an empty name. Give it one."});
    if (find_action(name)) detail::fail({"there are two actions named \"", name, "\". Rename one of them."});
    claim_tag();
    ++additions_;
    detail::planning::make_room(actions_);
    const ActionId id{action_names_.add(name), tag_};
    actions_.emplace_back();
    return {*this, id};
}

/// The rule that needs no goal and no search: the cheapest action whose preconditions hold now, if there is one.
/// Of several that cost the same, the first declared.
[[nodiscard]] inline std::optional<ActionId> cheapest_action(const Domain& domain, const World& world,
                                                             const Pricing& pricing = {}) {
    std::optional<ActionId> best;
    double least = ruled_out;
    for (std::size_t index = 0; index < domain.action_count(); ++index) {
        const ActionId id = domain.action_at(index);
        if (!domain.can_run(id, world)) continue;
        if (const double cost = domain.cost(id, pricing); cost < least) {
            least = cost;
            best = id;
        }
    }
    return best;
}

}  // namespace stance::goap

#pragma pop_macro("new")
