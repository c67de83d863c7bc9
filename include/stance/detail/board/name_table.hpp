#pragma once

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include <stance/detail/base/owners.hpp>
#include <stance/detail/base/text.hpp>
#include <stance/detail/board/hashed_name.hpp>

namespace stance::detail {

/// A hash table from names to values that remembers the order of insertion. Nodes never move, and erased ones are
/// kept for reuse, so a table that has once been large enough allocates no more of them.
///
/// A default `Value` is empty and owns nothing; moving one does not throw.
template <class Value>
class NameTable {
    static constexpr std::size_t longest_type_name = 39;

public:
    // What a look-up reads comes first, to share a cache line.
    struct Node {
        Value value;
        std::uint64_t head = 0;
        std::uint64_t tail = 0;
        String name;
        Node* next_in_bucket = nullptr;
        std::uint64_t hash = 0;
        Node* previous = nullptr;
        Node* next = nullptr;
        /// In the first node: how many `share()`s are keeping the table's memory alive.
        std::atomic<unsigned> shares{0};
        /// The entry's type is fixed: see `Blackboard::declare`.
        bool declared = false;
        /// For a value that does not know its type's name. It is a copy, since the library that stored the value may
        /// be unloaded.
        ShortText<longest_type_name> short_type_name;

        [[nodiscard]] std::string_view type_name() const noexcept {
            return value.type_name().empty() ? short_type_name.view() : value.type_name();
        }

        /// A name that is too long loses its outer scopes first.
        void set_type_name(std::string_view type) noexcept {
            while (type.size() > longest_type_name && type.find("::") < type.find('<')) {
                type.remove_prefix(type.find("::") + 2);
            }
            short_type_name = {type};
        }
    };

    NameTable() = default;
    NameTable(const NameTable& other) : NameTable{} { *this = other; }
    NameTable(NameTable&& other) noexcept : parts_{std::exchange(other.parts_, {})} {}

    /// Assigns values in place wherever both tables have the name.
    ///
    /// One of this table's values may own `other`, as when a board holds its own checkpoint. So `other` is read through
    /// a share, which outlives it. A table that is shared is replaced instead of being written to.
    NameTable& operator=(const NameTable& other) {
        if (this == &other) return *this;
        if (!first()) {
            copy_from(other);
        } else if (first()->shares != 0) {
            *this = NameTable{other};
        } else {
            copy_from(other.share());
        }
        return *this;
    }

    NameTable& operator=(NameTable&& other) noexcept {
        NameTable taken{std::move(other)};
        std::swap(parts_, taken.parts_);
        return *this;
    }

    ~NameTable() {
        if (first() && first()->shares-- != 0) return;
        delete_list(parts_.first);
        delete_list(parts_.spare);
        free_buckets();
    }

    [[nodiscard]] std::size_t size() const noexcept { return parts_.size; }
    [[nodiscard]] Node* first() const noexcept { return parts_.first; }

    /// The chain of nodes that holds every name with this hash.
    [[nodiscard]] STANCE_INLINE Node* bucket(std::uint64_t hash) const noexcept {
        return parts_.buckets ? bucket_link(hash) : nullptr;
    }

    [[nodiscard]] STANCE_INLINE Node* find(const HashedName& name) const noexcept {
        for (Node* node = bucket(name.hash); node; node = node->next_in_bucket) {
            if (node->head == name.head && node->tail == name.tail && node->name.size() == name.text.size() &&
                (name.text.size() <= HashedName::spelled_out || node->name == name.text)) [[likely]] {
                return node;
            }
        }
        return nullptr;
    }

    /// Adds a name that is absent. If it throws, the contents are unchanged.
    Node& insert(const HashedName& name, Value&& value, std::string_view type_name = {}) {
        STANCE_ASSERT(find(name) == nullptr);
        if (2 * size() >= bucket_count()) grow();
        if (!parts_.spare) parts_.spare = create<Node>();
        Node& node = *parts_.spare;
        node.name = name.text;
        node.set_type_name(type_name);
        parts_.spare = node.next;
        node.value = std::move(value);
        node.declared = false;
        node.head = name.head;
        node.tail = name.tail;
        node.hash = name.hash;
        node.next_in_bucket = std::exchange(bucket_link(node.hash), &node);
        link_last(node);
        ++parts_.size;
        return node;
    }

    void erase(Node& node) noexcept {
        STANCE_ASSERT(find(HashedName{node.name}) == &node);
        // Destroyed last, when the table is whole again, because a destructor may use the table.
        [[maybe_unused]] const Value erased = std::move(node.value);
        Node** link = &bucket_link(node.hash);
        while (*link != &node) link = &(*link)->next_in_bucket;
        *link = node.next_in_bucket;
        unlink(node);
        node.next = std::exchange(parts_.spare, &node);
        --parts_.size;
    }

    void clear() noexcept {
        while (parts_.last) erase(*parts_.last);
    }

private:
    static constexpr std::size_t fewest_buckets = 8;

    struct Parts {
        Node** buckets = nullptr;
        unsigned shift = 0;  // a hash's bucket is `hash >> shift`
        std::size_t size = 0;
        Node* first = nullptr;
        Node* last = nullptr;
        Node* spare = nullptr;
    };

    [[nodiscard]] std::size_t bucket_count() const noexcept {
        return parts_.buckets ? std::size_t{1} << (64 - parts_.shift) : 0;
    }

    [[nodiscard]] STANCE_INLINE Node*& bucket_link(std::uint64_t hash) const noexcept {
        return parts_.buckets[static_cast<std::size_t>(hash >> parts_.shift)];
    }

    void free_buckets() noexcept { Allocator<Node*>{}.deallocate(parts_.buckets, bucket_count()); }

    void grow() {
        const std::size_t count = parts_.buckets ? 2 * bucket_count() : fewest_buckets;
        Node** const buckets = Allocator<Node*>{}.allocate(count);
        for (std::size_t at = 0; at != count; ++at) buckets[at] = nullptr;
        free_buckets();
        parts_.buckets = buckets;
        parts_.shift = 64 - static_cast<unsigned>(std::countr_zero(count));
        for (Node* node = first(); node; node = node->next) {
            node->next_in_bucket = std::exchange(bucket_link(node->hash), node);
        }
    }

    /// A second owner of the same memory, for reading. The last owner to be destroyed frees it.
    [[nodiscard]] NameTable share() const noexcept {
        NameTable view;
        if (first()) {
            ++first()->shares;
            view.parts_ = parts_;
        }
        return view;
    }

    void copy_from(const NameTable& other) {
        Node* mine = first();
        const Node* theirs = other.first();
        for (; mine && theirs && mine->name == theirs->name; mine = mine->next, theirs = theirs->next) {
            copy_value(*mine, *theirs);
            mine->declared = theirs->declared;
        }
        while (mine) {
            Node& node = *std::exchange(mine, mine->next);
            if (!other.find(HashedName{node.name})) erase(node);
        }
        for (; theirs; theirs = theirs->next) append_copy(*theirs).declared = theirs->declared;
    }

    static void copy_value(Node& node, const Node& original) {
        const bool retyped = node.value.type() != original.value.type();
        node.value = original.value;
        if (retyped) node.short_type_name = original.short_type_name;
    }

    Node& append_copy(const Node& original) {
        const HashedName name{original.name};
        Node* const node = find(name);
        if (!node) return insert(name, Value{original.value}, original.short_type_name.view());
        copy_value(*node, original);
        unlink(*node);
        link_last(*node);
        return *node;
    }

    void link_last(Node& node) noexcept {
        node.next = nullptr;
        node.previous = std::exchange(parts_.last, &node);
        (node.previous ? node.previous->next : parts_.first) = &node;
    }

    void unlink(Node& node) noexcept {
        (node.previous ? node.previous->next : parts_.first) = node.next;
        (node.next ? node.next->previous : parts_.last) = node.previous;
    }

    static void delete_list(Node* node) noexcept {
        while (node) dispose(std::exchange(node, node->next));
    }

    Parts parts_;
};

}  // namespace stance::detail
