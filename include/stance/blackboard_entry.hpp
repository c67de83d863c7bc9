#pragma once
#pragma push_macro("new")
#undef new

#include <cstddef>
#include <string_view>
#include <utility>

#include <stance/detail/base/any_value.hpp>
#include <stance/detail/board/name_table.hpp>
#include <stance/key.hpp>

namespace stance {

namespace detail {
using ValueTable = NameTable<AnyValue>;
class EntryIterator;
}  // namespace detail

/// A view of one entry, as iterating over a blackboard gives it. It lasts until the entry is removed.
class BlackboardEntry {
public:
    [[nodiscard]] std::string_view name() const noexcept { return node_->name; }

    /// The compiler's name for the value's type: for people to read, not to compare or save.
    [[nodiscard]] std::string_view type_name() const noexcept { return node_->type_name(); }

    /// The value, or null if it has another type.
    template <BlackboardValue T>
    [[nodiscard]] const T* try_get() const noexcept {
        return node_->value.try_as<T>();
    }

private:
    friend detail::EntryIterator;

    explicit BlackboardEntry(const detail::ValueTable::Node* node) noexcept : node_{node} {}

    const detail::ValueTable::Node* node_;
};

namespace detail {

class EntryIterator {
public:
    using value_type = BlackboardEntry;
    using difference_type = std::ptrdiff_t;

    EntryIterator() = default;
    explicit EntryIterator(const ValueTable::Node* node) noexcept : node_{node} {}

    BlackboardEntry operator*() const noexcept { return BlackboardEntry{node_}; }
    EntryIterator& operator++() noexcept {
        node_ = node_->next;
        return *this;
    }
    EntryIterator operator++(int) noexcept { return EntryIterator{std::exchange(node_, node_->next)}; }
    bool operator==(const EntryIterator&) const = default;

private:
    const ValueTable::Node* node_ = nullptr;
};

}  // namespace detail
}  // namespace stance

#pragma pop_macro("new")
