#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <stance/detail/base/owners.hpp>
#include <stance/detail/base/scope_guard.hpp>
#include <stance/detail/board/heirs.hpp>
#include <stance/detail/board/name_table.hpp>

namespace stance::detail {

/// The callbacks that watch an `Owner`'s keys. A callback may do anything: change a watched key, add and remove
/// watchers, throw, and move or destroy the owner. So a key's list keeps its positions while it is being notified.
template <class Owner>
class Watchers final : public Heir<Owner> {
public:
    explicit Watchers(Owner& owner) noexcept : Heir<Owner>{Heir<Owner>::Kind::watchers, owner}, owner_{&owner} {}

    void follow(Owner& owner) noexcept { this->board_ = owner_ = &owner; }

    /// The owner's last call. No callback starts after it.
    void abandon() noexcept {
        owner_ = nullptr;
        this->listen_to(nullptr);
        this->release();
    }

    /// @return the new watcher's serial number, which is never zero.
    template <class Callback>
    std::uint64_t add(const HashedName& name, Callback callback) {
        Subscription subscription{++last_serial_,
                                  Boxed<Watcher>{detail::create<WatcherOf<Callback>>(std::move(callback))}};
        if (Node* node = lists_.find(name)) {
            node->value.subscriptions.push_back(std::move(subscription));
        } else {
            List list;
            list.subscriptions.push_back(std::move(subscription));
            lists_.insert(name, std::move(list));
        }
        return last_serial_;
    }

    bool remove(std::uint64_t hash, std::uint64_t serial) noexcept {
        for (Node* node = lists_.bucket(hash); node; node = node->next_in_bucket) {
            Subscription* const subscription = node->hash == hash ? node->value.find(serial) : nullptr;
            if (!subscription) continue;
            // Destroyed last, because a capture's destructor may remove other watchers.
            const Boxed<Watcher> removed = std::move(subscription->watcher);
            subscription->removed = true;
            ++node->value.removed;
            tidy(*node);
            return true;
        }
        return false;
    }

    /// Calls the name's watchers, oldest first, except those that are running or are added meanwhile.
    STANCE_NOINLINE void notify(HashedName name) {
        Node* const node = lists_.find(name);
        if (!node) return;
        const typename Heir<Owner>::Hold hold{this};
        List& list = node->value;
        ++list.notifications;
        const ScopeGuard finish{[&] {
            --list.notifications;
            tidy(*node);
        }};
        for (std::size_t at = 0, count = list.subscriptions.size(); at < count && owner_; ++at) {
            Boxed<Watcher> running = std::move(list.subscriptions[at].watcher);
            if (!running) continue;
            const ScopeGuard put_back{[&] {
                if (!list.subscriptions[at].removed) list.subscriptions[at].watcher = std::move(running);
            }};
            running->call(*owner_);
        }
    }

private:
    struct Watcher : Disposable {
        virtual void call(Owner& owner) = 0;
    };

    template <class Callback>
    struct WatcherOf final : Watcher {
        explicit WatcherOf(Callback&& function) : callback{std::move(function)} {}

        void dispose() const noexcept override { detail::dispose(this); }

        void call([[maybe_unused]] Owner& owner) override {
            if constexpr (std::is_invocable_v<Callback&, Owner&>) {
                callback(owner);
            } else {
                callback();
            }
        }

        Callback callback;
    };

    struct Subscription {
        std::uint64_t serial;
        Boxed<Watcher> watcher;  // null while it runs, and once it is removed
        bool removed = false;
    };

    struct List {
        Vector<Subscription> subscriptions;  // in the order of their serials
        std::size_t removed = 0;
        unsigned notifications = 0;

        /// Null if it is absent or removed.
        Subscription* find(std::uint64_t serial) noexcept {
            STANCE_ASSERT(!subscriptions.empty());
            std::size_t low = 0;
            for (std::size_t high = subscriptions.size(); high - low > 1;) {
                const std::size_t middle = low + (high - low) / 2;
                (subscriptions[middle].serial <= serial ? low : high) = middle;
            }
            return subscriptions[low].serial == serial && !subscriptions[low].removed ? &subscriptions[low] : nullptr;
        }
    };

    using Node = typename NameTable<List>::Node;

    /// Drops the removed subscriptions once they are the majority, so that each removal costs constant time on average.
    void tidy(Node& node) noexcept {
        List& list = node.value;
        STANCE_ASSERT(list.removed <= list.subscriptions.size());
        if (list.notifications != 0 || 2 * list.removed <= list.subscriptions.size()) return;
        std::erase_if(list.subscriptions, [](const Subscription& each_one) { return each_one.removed; });
        list.removed = 0;
        if (list.subscriptions.empty()) lists_.erase(node);
    }

    NameTable<List> lists_;
    Owner* owner_;
    std::uint64_t last_serial_ = 0;
};

}  // namespace stance::detail
