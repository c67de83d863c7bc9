#pragma once
#pragma push_macro("new")
#undef new

#include <cstddef>

#include <stance/detail/base/owners.hpp>
#include <stance/error.hpp>
#include <stance/goap/detail/buffers.hpp>
#include <stance/goap/fact.hpp>

namespace stance::detail::planning {
struct Mind;
}

namespace stance::goap {

/// The value of every fact, as one agent believes it. All start false.
/// A world belongs to the domain of the first fact set in it; another domain's fact is then an error.
class World {
public:
    World() = default;

    World& set(Fact fact, bool value = true) {
        admit(fact);
        const std::size_t at = fact.index() / detail::planning::word_bits;
        if (at >= words_.size()) words_.resize(at + 1);
        const Word bit = detail::planning::bit_in_word(fact.index());
        words_[at] = value ? words_[at] | bit : words_[at] & ~bit;
        if (at < left_over_.size()) left_over_[at] &= ~bit;
        domain_ = fact.domain_;
        return *this;
    }

    /// Makes `condition` hold.
    World& set(Condition condition) { return set(condition.fact(), condition.value()); }

    [[nodiscard]] bool holds(Condition condition) const {
        admit(condition.fact());
        return is_true(condition.fact().index()) == condition.value();
    }

    [[nodiscard]] bool meets(const Goal& goal) const {
        bool met = true;
        for (const Condition condition : goal) met = holds(condition) && met;
        return met;
    }

    /// Whether the same facts are true.
    friend bool operator==(const World& a, const World& b) noexcept {
        Word any = 0;
        for (std::size_t at = 0; at < a.words_.size() || at < b.words_.size(); ++at) {
            if (a.word(at) != b.word(at)) return false;
            any |= a.word(at);
        }
        return any == 0 || a.domain_ == b.domain_;
    }

private:
    friend Domain;
    friend detail::planning::Mind;
    using Word = detail::planning::Word;

    [[nodiscard]] Word word(std::size_t at) const noexcept { return at < words_.size() ? words_[at] : 0; }

    [[nodiscard]] bool is_true(std::size_t fact) const noexcept {
        return (word(fact / detail::planning::word_bits) & detail::planning::bit_in_word(fact)) != 0;
    }

    void admit(Fact fact) const {
        constexpr detail::planning::DomainTag no_domain{};
        if (fact.domain_ == no_domain) detail::fail({"a World was given a null fact. Make facts with Domain::fact()."});
        if (fact.domain_ != domain_ && domain_ != no_domain) {
            detail::fail({"a World was given a fact of another domain. Keep one World for each Domain."});
        }
    }

    detail::Vector<Word> words_;
    /// Read only in a stopped agent: the true facts that nobody has set since it was stopped.
    detail::Vector<Word> left_over_;
    detail::planning::DomainTag domain_{};
};

}  // namespace stance::goap

#pragma pop_macro("new")
