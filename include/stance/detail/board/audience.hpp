#pragma once

#include <atomic>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include <stance/blackboard_entry.hpp>
#include <stance/detail/base/config.hpp>
#include <stance/detail/board/heirs.hpp>
#include <stance/detail/board/watchers.hpp>

namespace stance::detail {

/// All who hear of one board's changes. Its own watchers follow it when it is moved. Its heirs belong to its address,
/// which is how its children know it.
template <class Board>
class Audience {
public:
    Audience() = default;
    Audience(const Audience&) = delete;
    Audience& operator=(const Audience&) = delete;

    ~Audience() {
        if (Heirs* const list = heirs_.exchange(nullptr, std::memory_order_relaxed)) list->abandon();
        if (watchers_) std::exchange(watchers_, nullptr)->abandon();
    }

    [[nodiscard]] STANCE_INLINE bool any() const noexcept { return watchers_ || heirs(); }

    /// @return the watcher's serial number.
    template <class Callback>
    std::uint64_t watch(Board& board, const HashedName& name, Callback callback) {
        Heirs* const source = heirs_of(board.parent());
        if (!watchers_) watchers_ = detail::create<Watchers<Board>>(board);
        watchers_->listen_to(source);
        for (Heir<Board>* heir = watchers_; heir; heir = heir->source()) heir->add_keys(bit_of_key(name));
        return watchers_->add(name, std::move(callback));
    }

    bool unwatch(std::uint64_t hash, std::uint64_t serial) noexcept {
        return watchers_ && watchers_->remove(hash, serial);
    }

    /// Call it before the board takes a new parent. If it throws, nothing has changed.
    void listen_to(const Board* parent) {
        if (!any()) return;
        Heirs* const source = heirs_of(parent);
        if (watchers_) watchers_->listen_to(source);
        if (heirs()) heirs()->listen_to(source);
    }

    /// Gives `board`, whose audience this is, the watchers of `other`. @return its own, for the caller to abandon.
    [[nodiscard]] Watchers<Board>* take_watchers(Board& board, Audience& other) noexcept {
        if (other.watchers_) other.watchers_->follow(board);
        return std::exchange(watchers_, std::exchange(other.watchers_, nullptr));
    }

    /// Tells the board's own watchers, and then its heirs. Any of them may destroy the board, and `name` with it.
    STANCE_NOINLINE void notify(std::string_view name) {
        const HashedName hashed{name};
        if (!heirs() || (heirs()->keys() & bit_of_key(hashed)) == 0) {
            if (watchers_) watchers_->notify(hashed);
            return;
        }
        char room[64];
        const std::string long_name{name.size() > sizeof room ? name : std::string_view{}};
        const std::string_view copy =
            long_name.empty() ? std::string_view{room, name.copy(room, sizeof room)} : long_name;
        Snapshot{*this}.notify(HashedName{copy});
    }

    /// Likewise for each name in a table, which must not be the board's.
    void notify_each(const ValueTable& names) {
        const Snapshot snapshot{*this};
        for (const ValueTable::Node* node = names.first(); node; node = node->next)
            snapshot.notify(HashedName{node->name});
    }

    /// The keys for which `board` would inherit another entry, or none, if it had `parent`. It follows the heirs' links
    /// to the present ancestors, because a board may be given a new parent after its old one is gone.
    [[nodiscard]] ValueTable changes_with(const Board& board, const Board* parent) const {
        ValueTable changes;
        if (!any()) return changes;
        const Heirs* const old = watchers_ ? watchers_->source() : heirs()->source();
        const Heirs* const fresh = heirs_of(parent);
        if (old == fresh) return changes;
        for (const Heirs* const line : {old, fresh}) {
            for (const Heirs* list = line; list; list = list->source()) {
                for (const BlackboardEntry entry : list->board()) {
                    const HashedName name{entry.name()};
                    if (board.contains_local(name.text) || changes.find(name)) continue;
                    if (provider(old, name) != provider(fresh, name)) changes.insert(name, {});
                }
            }
        }
        return changes;
    }

private:
    using Heirs = HeirList<Board>;
    using Hold = typename Heir<Board>::Hold;

    /// The audience as it is now, kept alive whatever becomes of the board.
    class Snapshot {
    public:
        explicit Snapshot(const Audience& audience) noexcept
            : watchers_{audience.watchers_}, heirs_{audience.heirs()} {}

        void notify(const HashedName& name) const {
            if (watchers_) watchers_->notify(name);
            if (heirs_) heirs_->notify(name);
        }

    private:
        Watchers<Board>* watchers_;
        Heirs* heirs_;
        Hold hold_watchers_{watchers_};
        Hold hold_heirs_{heirs_};
    };

    [[nodiscard]] STANCE_INLINE Heirs* heirs() const noexcept { return heirs_.load(std::memory_order_relaxed); }

    /// The nearest board in this line that has the name.
    static const Heirs* provider(const Heirs* line, const HashedName& name) noexcept {
        while (line && !line->board().contains_local(name.text)) line = line->source();
        return line;
    }

    /// Makes the list if the board has none. Several threads may do so at once, and one of them wins.
    STANCE_NOINLINE static Heirs* heirs_of(const Board* board) {
        if (!board) return nullptr;
        std::atomic<Heirs*>& shared = board->audience_.heirs_;
        Heirs* list = shared.load(std::memory_order_acquire);
        if (list) return list;
        Heirs* const source = heirs_of(board->parent());
        auto* const made = detail::create<Heirs>(*board);
        made->listen_to(source);
        if (shared.compare_exchange_strong(list, made, std::memory_order_acq_rel)) return made;
        made->abandon();
        return list;
    }

    Watchers<Board>* watchers_ = nullptr;
    mutable std::atomic<Heirs*> heirs_{nullptr};
};

}  // namespace stance::detail
