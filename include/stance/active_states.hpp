#pragma once
#pragma push_macro("new")
#undef new

#include <cstddef>
#include <iterator>

#include <stance/detail/machine/machine.hpp>
#include <stance/ids.hpp>

namespace stance {

/// A machine's active leaves, in document order. It is a view: it lasts until the machine next changes.
class ActiveStates {
public:
    class Iterator {
    public:
        using iterator_concept = std::forward_iterator_tag;
        using iterator_category = std::input_iterator_tag;
        using value_type = StateId;
        using difference_type = std::ptrdiff_t;
        using pointer = void;
        using reference = StateId;

        Iterator() = default;

        StateId operator*() const noexcept { return machine_.chart->state_id(leaf_); }
        Iterator& operator++() noexcept {
            leaf_ = machine_.next_deepest(leaf_);
            return *this;
        }
        Iterator operator++(int) noexcept {
            const Iterator before = *this;
            ++*this;
            return before;
        }
        friend bool operator==(const Iterator& a, const Iterator& b) noexcept { return a.leaf_ == b.leaf_; }

    private:
        friend class ActiveStates;

        explicit Iterator(const detail::Machine& machine) noexcept : machine_{machine}, leaf_{machine.leaf} {}

        detail::Machine machine_;
        detail::StateIndex leaf_ = 0;
    };

    [[nodiscard]] Iterator begin() const noexcept { return Iterator{machine_}; }
    [[nodiscard]] Iterator end() const noexcept { return {}; }
    [[nodiscard]] bool empty() const noexcept { return machine_.leaf == 0; }
    [[nodiscard]] std::size_t size() const noexcept { return static_cast<std::size_t>(std::distance(begin(), end())); }

private:
    friend struct detail::Access;

    explicit ActiveStates(const detail::Machine& machine) noexcept : machine_{machine} {}

    detail::Machine machine_;
};

}  // namespace stance

#pragma pop_macro("new")
