#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include <stance/detail/board/name_table.hpp>

namespace stance::detail {

/// The callbacks that watch an `Owner`'s keys. A callback may do anything: change a watched key, add and remove
/// watchers, throw, and move or destroy the owner. So this lives on the heap and is shared between the owner and
/// the notifications in progress, and a list is only pruned when nothing is walking it.
template <class Owner>
class Watchers {
public:
    /// Keeps the watchers alive, even past their owner.
    class Hold {
    public:
        explicit Hold(Watchers& watchers) noexcept : watchers_{watchers} { ++watchers_.holds_; }
        Hold(const Hold&) = delete;
        Hold& operator=(const Hold&) = delete;
        ~Hold() { watchers_.release(); }

    private:
        Watchers& watchers_;
    };

    explicit Watchers(Owner& owner) noexcept : owner_{&owner} {}

    void follow(Owner& owner) noexcept { owner_ = &owner; }

    /// The owner's last call. No callback starts after it.
    void abandon() noexcept {
        owner_ = nullptr;
        release();
    }

    /// @return the new watcher's serial number, which is never zero.
    template <class Callback>
    std::uint64_t add(const HashedName& name, Callback callback) {
        List added;
        added.first = added.last = new WatcherOf<Callback>{++last_serial_, std::move(callback)};
        if (Node* node = lists_.find(name)) {
            List& list = node->value;
            list.last = list.last->next = std::exchange(added.first, nullptr);
        } else {
            lists_.insert(name, std::move(added));
        }
        return last_serial_;
    }

    bool remove(std::uint64_t hash, std::uint64_t serial) noexcept {
        for (Node* node = lists_.bucket(hash); node; node = node->next_in_bucket) {
            if (node->hash != hash) continue;
            for (Watcher* watcher = node->value.first; watcher; watcher = watcher->next) {
                if (watcher->serial != serial || watcher->removed) continue;
                watcher->removed = true;
                prune(*node);
                return true;
            }
        }
        return false;
    }

    /// Calls the name's watchers, oldest first, except those that are running or are added meanwhile.
    STANCE_NOINLINE void notify(HashedName name) {
        Node* const node = lists_.find(name);
        if (!node) return;
        const Hold hold{*this};
        const std::uint64_t newest = last_serial_;
        const Walk walk{*this, *node};
        for (Watcher* watcher = node->value.first; watcher && owner_; watcher = watcher->next) {
            if (watcher->removed || watcher->running || watcher->serial > newest) continue;
            const Running running{*watcher};
            watcher->call(*owner_);
        }
    }

private:
    struct Watcher {
        explicit Watcher(std::uint64_t number) noexcept : serial{number} {}
        virtual ~Watcher() = default;
        virtual void call(Owner& owner) = 0;

        std::uint64_t serial;
        Watcher* next = nullptr;
        bool running = false;
        bool removed = false;
    };

    template <class Callback>
    struct WatcherOf final : Watcher {
        WatcherOf(std::uint64_t number, Callback&& function) : Watcher{number}, callback{std::move(function)} {}

        void call([[maybe_unused]] Owner& owner) override {
            if constexpr (std::is_invocable_v<Callback&, Owner&>) {
                callback(owner);
            } else {
                callback();
            }
        }

        Callback callback;
    };

    struct List {
        List() = default;
        List(List&& other) noexcept { *this = std::move(other); }
        List& operator=(List&& other) noexcept {
            std::swap(first, other.first);
            std::swap(last, other.last);
            return *this;
        }
        ~List() {
            while (first) delete std::exchange(first, first->next);
        }

        Watcher* first = nullptr;
        Watcher* last = nullptr;
        unsigned walkers = 0;
    };

    using Node = typename NameTable<List>::Node;

    struct Walk {
        Walk(Watchers& all, Node& walked) noexcept : watchers{all}, node{walked} { ++node.value.walkers; }
        ~Walk() {
            --node.value.walkers;
            watchers.prune(node);
        }

        Watchers& watchers;
        Node& node;
    };

    struct Running {
        explicit Running(Watcher& called) noexcept : watcher{called} { watcher.running = true; }
        ~Running() { watcher.running = false; }

        Watcher& watcher;
    };

    void prune(Node& node) noexcept {
        List& list = node.value;
        if (list.walkers != 0) return;
        List removed;  // destroyed last, because a capture's destructor may remove other watchers
        list.last = nullptr;
        for (Watcher** link = &list.first; *link;) {
            Watcher* const watcher = *link;
            if (watcher->removed) {
                *link = std::exchange(watcher->next, removed.first);
                removed.first = watcher;
            } else {
                list.last = watcher;
                link = &watcher->next;
            }
        }
        if (!list.first) lists_.erase(node);
    }

    STANCE_NOINLINE void release() noexcept {
        if (--holds_ == 0) delete this;
    }

    NameTable<List> lists_;
    Owner* owner_;
    std::uint64_t last_serial_ = 0;
    unsigned holds_ = 1;
};

}  // namespace stance::detail
