#pragma once
#pragma push_macro("new")
#undef new

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <stance/archive.hpp>
#include <stance/blackboard_entry.hpp>
#include <stance/detail/archive/envelope.hpp>
#include <stance/detail/base/any_value.hpp>
#include <stance/detail/base/scope_guard.hpp>
#include <stance/detail/board/audience.hpp>
#include <stance/detail/board/blackboard_save.hpp>
#include <stance/detail/board/name_table.hpp>
#include <stance/error.hpp>
#include <stance/key.hpp>
#include <stance/saved_types.hpp>

namespace stance {

/// Names a watcher to the board that has it. A default one is null.
class WatchId {
public:
    WatchId() = default;

    explicit operator bool() const noexcept { return serial_ != 0; }
    bool operator==(const WatchId&) const = default;

private:
    friend Blackboard;

    WatchId(std::uint64_t hash, std::uint64_t serial) noexcept : hash_{hash}, serial_{serial} {}

    std::uint64_t hash_ = 0;
    std::uint64_t serial_ = 0;
};

/// Named values of any copyable type, for states to hand each other. A key is a string or a `Key<T>`.
///
/// Nothing converts: an `int` is not found as a `float`. Reads fall through to the parent when this board lacks the
/// key; writes are local. A pointer or reference to a value lasts until its key is erased or given a value of
/// another type, or its board is cleared, assigned to, loaded or destroyed.
class Blackboard {
    using Name = detail::HashedName;

    /// Either kind of key, where the value's type does not matter.
    struct AnyKey {
        template <std::convertible_to<std::string_view> Text>
        AnyKey(const Text& key) noexcept : name{key} {}
        template <class T>
        AnyKey(const Key<T>& key) noexcept : name{key.name_} {}

        Name name;
    };

public:
    using iterator = detail::EntryIterator;

    Blackboard() noexcept = default;

    /// Reads through to `parent`, which it does not own and which must stay where it is.
    explicit Blackboard(const Blackboard* parent) noexcept : parent_{parent} {}

    /// Copies the values and the parent. The copy has no watchers, so give the board's owner a `noexcept` move:
    /// without one, a growing `std::vector` copies it.
    Blackboard(const Blackboard& other) : values_{other.values_}, parent_{other.parent_} {}

    /// Takes the values, the parent and the watchers, and leaves `other` empty. Pointers to values stay good.
    Blackboard(Blackboard&& other) noexcept { *this = std::move(other); }

    /// Restores `other`'s values, order and parent, reusing this board's memory. This board keeps its own watchers,
    /// and none of them runs. Either board may be inside a value of the other. If copying a value throws, the board is
    /// valid but partly assigned.
    Blackboard& operator=(const Blackboard& other) {
        if (this == &other) return *this;
        refuse_during_edit("assigned to");
        adopt_parent_of(other);
        if (other.edit_) {
            values_ = detail::ValueTable{other.values_};  // this board may be the value that is being edited
        } else {
            values_ = other.values_;
        }
        return *this;
    }

    /// As the move constructor: this board's own watchers are dropped.
    Blackboard& operator=(Blackboard&& other) noexcept {
        if (this == &other) return *this;
        abort_during_edit("moved into");
        other.abort_during_edit("moved");
        auto* const dropped = audience_.take_watchers(*this, other.audience_);
        if (dropped) dropped->listen_to(nullptr);
        adopt_parent_of(other);
        values_ = std::move(other.values_);
        if (dropped) dropped->abandon();
        return *this;
    }

    ~Blackboard() { abort_during_edit("destroyed"); }

    /// Stores `value`, which may come from this board, in place of whatever the key held. If making the new value
    /// or finding room for it throws, nothing has changed.
    template <class Value>
    requires BlackboardValue<detail::Stored<Value>> STANCE_INLINE void set(std::string_view key, Value&& value) {
        write<detail::Stored<Value>>(Name{key}, std::forward<Value>(value));
    }

    /// `set<T>(key, value)` stores a `T`.
    template <BlackboardValue T>
    STANCE_INLINE void set(std::string_view key, const std::type_identity_t<T>& value) {
        write<T>(Name{key}, value);
    }

    /// Takes only a `T`, or where that is a pointer, one that converts to it.
    template <BlackboardValue T, detail::StoredAs<T> Value = T>
    STANCE_INLINE void set(const Key<T>& key, Value&& value) {
        write<T>(key.name_, std::forward<Value>(value));
    }

    /// As `set`, and fixes the entry's type. Writing another type to the key, on this board or on one that reads
    /// through to the entry, is then an `Error` that changes nothing. Copies keep the declaration. It ends when the
    /// entry does, by `erase`, `clear`, or a load or an assignment that lacks the key.
    template <class Value>
    requires BlackboardValue<detail::Stored<Value>>
    void declare(std::string_view key, Value&& value) {
        write_declared<detail::Stored<Value>>(Name{key}, std::forward<Value>(value));
    }

    template <BlackboardValue T, detail::StoredAs<T> Value = T>
    void declare(const Key<T>& key, Value&& value) {
        write_declared<T>(key.name_, std::forward<Value>(value));
    }

    /// `declare<T>(key, value)` stores a `T`.
    template <BlackboardValue T>
    void declare(std::string_view key, const std::type_identity_t<T>& value) {
        write_declared<T>(Name{key}, value);
    }

    /// `board[key] = value` is `set(key, value)`.
    detail::KeySlot<Blackboard, std::string_view> operator[](std::string_view key) noexcept { return {*this, key}; }

    template <class T>
    detail::KeySlot<Blackboard, Key<T>, T> operator[](const Key<T>& key) noexcept {
        return {*this, key};
    }

    /// Calls `change(T&)` on the value, then tells the key's watchers. A parent's value is first copied here.
    /// `change` may use the board, but anything that would destroy the value or move the board is an `Error`.
    /// @return false, having done nothing, if the key is absent or holds another type.
    template <BlackboardValue T, std::invocable<T&> Change>
    bool edit(std::string_view key, Change&& change) {
        return edit(Key<T>{key}, change);
    }

    template <BlackboardValue T, std::invocable<T&> Change>
    bool edit(const Key<T>& key, Change&& change) {
        const Node* const seen = look_up(key.name_);
        if (!seen || !seen->value.holds<T>()) return false;
        Node* node = values_.find(key.name_);
        if (!node) {
            node = &values_.insert(key.name_, detail::AnyValue{seen->value}, seen->type_name());
            node->declared = seen->declared;
        }
        {
            const Edit current{node, edit_};
            edit_ = &current;
            const detail::ScopeGuard finish{[&] { edit_ = current.outer; }};
            change(node->value.as<T>());
        }
        notify(*node);
        return true;
    }

    /// The value, or null if the key is absent or holds another type.
    template <BlackboardValue T>
    [[nodiscard]] STANCE_INLINE const T* try_get(std::string_view key) const noexcept {
        return try_get(Key<T>{key});
    }

    template <BlackboardValue T>
    [[nodiscard]] STANCE_INLINE const T* try_get(const Key<T>& key) const noexcept {
        const Node* const node = look_up(key.name_);
        return node ? node->value.try_as<T>() : nullptr;
    }

    /// A copy of the value, or `fallback` if the key is absent or holds another type.
    template <class Value>
    requires BlackboardValue<detail::Stored<Value>>
    [[nodiscard]] STANCE_INLINE detail::Stored<Value> get_or(std::string_view key, Value fallback) const {
        using T = detail::Stored<Value>;
        if (const T* value = try_get<T>(key)) return *value;
        if constexpr (detail::CString<Value>) reject_null(key, fallback);
        return fallback;
    }

    template <BlackboardValue T>
    [[nodiscard]] STANCE_INLINE T get_or(const Key<T>& key, std::type_identity_t<T> fallback) const {
        if (const T* value = try_get(key)) return *value;
        return fallback;
    }

    /// The value. If the key is absent or holds another type, it throws an `Error` (or aborts) that says which.
    template <BlackboardValue T>
    [[nodiscard]] STANCE_INLINE const T& get(std::string_view key) const {
        return get(Key<T>{key});
    }

    template <BlackboardValue T>
    [[nodiscard]] STANCE_INLINE const T& get(const Key<T>& key) const {
        const Node* const node = look_up(key.name_);
        if (!node || !node->value.holds<T>()) fail_to_get(key.name(), detail::type_name<T>, node);
        return node->value.as<T>();
    }

    /// Whether this board or a parent has the key, whatever its type.
    [[nodiscard]] bool contains(AnyKey key) const noexcept { return look_up(key.name) != nullptr; }
    [[nodiscard]] bool contains_local(AnyKey key) const noexcept { return values_.find(key.name) != nullptr; }

    /// Removes this board's own entry, which uncovers a parent's. @return whether there was one.
    bool erase(AnyKey key) {
        Node* const node = values_.find(key.name);
        if (!node) return false;
        refuse_during_edit("made to erase that key", node);
        values_.erase(*node);
        notify(*node);
        return true;
    }

    /// Removes all of this board's own entries, and then tells their watchers.
    void clear() {
        refuse_during_edit("cleared");
        if (!audience_.any()) return values_.clear();
        audience_.notify_each(detail::ValueTable{std::move(values_)});
    }

    /// These four see this board's own entries, in the order their keys were added. Erasing an entry invalidates
    /// only the iterators to it.
    [[nodiscard]] std::size_t size() const noexcept { return values_.size(); }
    [[nodiscard]] bool empty() const noexcept { return size() == 0; }
    [[nodiscard]] iterator begin() const noexcept { return iterator{values_.first()}; }
    [[nodiscard]] iterator end() const noexcept { return {}; }

    [[nodiscard]] const Blackboard* parent() const noexcept { return parent_; }

    /// Null detaches the board. A parent that itself reads from this board is an `Error`. Watchers hear of each
    /// key that now comes from another board, or from none.
    void set_parent(const Blackboard* parent) {
        if (is_read_by(parent)) {
            detail::fail({"a blackboard cannot be its own ancestor. Give set_parent() a board outside its family."});
        }
        const detail::ValueTable changes = audience_.changes_with(*this, parent);
        audience_.listen_to(parent);
        parent_ = parent;
        audience_.notify_each(changes);
    }

    /// Calls `callback()` or `callback(board)` after each change to the entry that this board reads for `key`, whether
    /// its own or an ancestor's. Writing a number, enum, pointer or string that is already there is no change. A
    /// callback may use any board freely; it is not called again for changes made while it runs.
    template <std::move_constructible Callback>
    requires std::invocable<Callback&> || std::invocable<Callback&, Blackboard&> WatchId watch(AnyKey key,
                                                                                               Callback callback) {
        if constexpr (std::is_pointer_v<Callback>) {
            if (!callback) detail::fail({"the watcher for blackboard key \"", key.name.text, "\" is a null function."});
        }
        return {key.name.hash, audience_.watch(*this, key.name, std::move(callback))};
    }

    /// @return whether the watcher was still there. It is not called again, even for a change being reported.
    bool unwatch(WatchId id) noexcept { return audience_.unwatch(id.hash_, id.serial_); }

    // Saving is made of templates so that only the files that save pay to compile it.

    /// This board's own entries. A value that is not arithmetic, a string, a vector of those or of `std::byte`, or in
    /// `types` is an `Error` that names its key.
    template <std::same_as<SavedTypes> Types = SavedTypes>
    [[nodiscard]] std::vector<std::byte> save(const Types& types = {}) const {
        return detail::write_save(detail::SaveKind::blackboard,
                                  [&](Archive& archive) { detail::write_values(archive, values_, types); });
    }

    /// Replaces this board's own entries, or changes nothing. The parent and the watchers stay, and no watcher runs.
    /// A key that is declared here or in a parent stays declared, and another type for it is a `mismatch`.
    template <std::same_as<SavedTypes> Types = SavedTypes>
    LoadResult load(std::span<const std::byte> bytes, const Types& types = {}) {
        refuse_during_edit("loaded");
        detail::ValueTable loaded;
        LoadResult result = detail::read_save(bytes, detail::SaveKind::blackboard,
                                              [&](Archive& archive) { loaded = read_values(archive, types); });
        if (result) values_ = std::move(loaded);
        return result;
    }

    /// A number that is the same, on every platform, for boards whose saves would be the same. It is for finding
    /// desyncs, and allocates nothing. It needs the same `types` as `save`.
    template <std::same_as<SavedTypes> Types = SavedTypes>
    [[nodiscard]] std::uint64_t checksum(const Types& types = {}) const {
        return detail::checksum_of([&](Archive& archive) { detail::write_values(archive, values_, types); });
    }

    /// The hook that lets a board be a member of something saved.
    template <std::same_as<SavedTypes> Types = SavedTypes>
    void serialize(Archive& archive, const Types& types = {}) {
        if (archive.saving()) return detail::write_values(archive, values_, types);
        refuse_during_edit("loaded");
        detail::stream_of(archive).read_version();
        detail::ValueTable loaded = read_values(archive, types);
        if (archive.ok()) values_ = std::move(loaded);
    }

private:
    friend detail::Audience<Blackboard>;
    using Node = detail::ValueTable::Node;

    /// A call to `edit` that has not returned.
    struct Edit {
        const Node* node;
        const Edit* outer;
    };

    [[nodiscard]] STANCE_INLINE const Node* look_up(const Name& name) const noexcept {
        const Blackboard* board = this;
        do {
            if (const Node* node = board->values_.find(name)) [[likely]]
                return node;
            board = board->parent_;
        } while (board);
        return nullptr;
    }

    template <class T, class Value>
    STANCE_INLINE void write(const Name& name, Value&& value) {
        if constexpr (detail::CString<Value>) reject_null(name.text, value);
        Node* const node = values_.find(name);
        if (!node || !node->value.holds<T>()) [[unlikely]] {
            return place(name.text, node, detail::AnyValue::of<T>(std::forward<Value>(value)), detail::type_name<T>);
        }
        T& held = node->value.as<T>();
        if constexpr (std::is_scalar_v<T> || std::same_as<T, std::string>) {
            const bool tell = audience_.any() && held != value;
            held = std::forward<Value>(value);
            if (tell) notify(*node);
        } else if constexpr (std::is_move_assignable_v<T>) {
            held = T(std::forward<Value>(value));  // a copy first: `value` may be a part of `held`, or fail to copy
            notify(*node);
        } else {
            place(name.text, node, detail::AnyValue::of<T>(std::forward<Value>(value)), detail::type_name<T>);
        }
    }

    /// The type is fixed before any watcher runs.
    template <class T, class Value>
    void write_declared(const Name& name, Value&& value) {
        if constexpr (detail::CString<Value>) reject_null(name.text, value);
        Node* const node = values_.find(name);
        if (!node || !node->value.holds<T>()) {
            return place(name.text, node, detail::AnyValue::of<T>(std::forward<Value>(value)), detail::type_name<T>,
                         true);
        }
        T copy(std::forward<Value>(value));
        node->declared = true;
        write<T>(name, std::move(copy));
    }

    /// The entry whose declaration a new value of this type would fall under, or null. An entry that is older than its
    /// parent's declaration may keep the type that it has.
    [[nodiscard]] const Node* declaration_for(const Name& name, detail::TypeId type) const noexcept {
        const Node* const own = values_.find(name);
        if (own && own->declared) return own;
        const Node* const inherited = parent_ ? parent_->look_up(name) : nullptr;
        if (!inherited || !inherited->declared) return nullptr;
        return own && own->value.type() == type && inherited->value.type() != type ? nullptr : inherited;
    }

    template <class Types>
    [[nodiscard]] detail::ValueTable read_values(Archive& archive, const Types& types) const {
        return detail::read_values(archive, values_, types, [this](const Name& given_name, detail::TypeId given_type) {
            return declaration_for(given_name, given_type);
        });
    }

    /// Adds an entry, or if there is a `node`, replaces its value with a new object.
    STANCE_NOINLINE void place(std::string_view key, Node* node, detail::AnyValue&& value, std::string_view type_name,
                               bool declared = false) {
        const Name name{key};
        if (const Node* const declaration = declaration_for(name, value.type())) {
            if (declaration->value.type() != value.type()) fail_to_retype(*declaration, type_name);
            declared = true;
        }
        if (node) {
            refuse_during_edit("made to replace that value", node);
            node->set_type_name(type_name);
            node->declared = declared;
            node->value = std::move(value);
        } else {
            node = &values_.insert(name, std::move(value), type_name);
            node->declared = declared;
        }
        notify(*node);
    }

    /// Uses the node's copy of the name, which outlasts erasure. The caller's copy may have been in the old value.
    STANCE_INLINE void notify(const Node& node) {
        if (audience_.any()) audience_.notify(node.name);
    }

    [[nodiscard]] bool is_read_by(const Blackboard* board) const noexcept {
        while (board && board != this) board = board->parent_;
        return board != nullptr;
    }

    /// A board assigned from one of its descendants keeps its parent, or it would be its own ancestor.
    void adopt_parent_of(const Blackboard& other) {
        const Blackboard* const parent = is_read_by(other.parent_) ? parent_ : other.parent_;
        audience_.listen_to(parent);
        parent_ = parent;
    }

    /// Fails if `node`, or when that is null any entry, is being edited.
    void refuse_during_edit(const char* what, const Node* node = nullptr) const {
        for (const Edit* edit = edit_; edit; edit = edit->outer) {
            if (!node || node == edit->node) detail::fail(edit_error(*edit, what));
        }
    }

    void abort_during_edit(const char* what) const noexcept {
        if (edit_) detail::abort_with(edit_error(*edit_, what));
    }

    STANCE_COLD static Error edit_error(const Edit& edit, const char* what) {
        return detail::make_error({"during edit() of key \"", edit.node->name, "\", its blackboard was ", what,
                                   ". Do that after edit() has returned."});
    }

    [[noreturn]] STANCE_COLD static void fail_to_retype(const Node& declared, std::string_view given) {
        detail::fail({"blackboard key \"", declared.name, "\" is declared as ", declared.type_name(),
                      ", but was given ", given, ". Convert the value, or erase the key first."});
    }

    static void reject_null(std::string_view key, const char* text) {
        if (!text) detail::fail({"blackboard key \"", key, "\" was given a null C string. Use \"\" for no text."});
    }

    [[noreturn]] STANCE_COLD static void fail_to_get(std::string_view key, std::string_view wanted, const Node* found) {
        const std::string fault = found ? detail::concat({"holds ", found->type_name()}) : "is absent";
        detail::fail({"blackboard key \"", key, "\" ", fault, ", but get() asked for ", wanted,
                      ". Store exactly that type first, or use get_or() or try_get()."});
    }

    detail::ValueTable values_;
    const Blackboard* parent_ = nullptr;
    detail::Audience<Blackboard> audience_;
    const Edit* edit_ = nullptr;  // the innermost
};

}  // namespace stance

#pragma pop_macro("new")
