// How a change reaches the watchers of the boards that inherit it. Only boards with watchers, and their ancestors, are
// linked, so the rest pay nothing.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <stance/detail/base/config.hpp>
#include <stance/detail/base/memory.hpp>
#include <stance/detail/base/scope_guard.hpp>
#include <stance/detail/board/hashed_name.hpp>

namespace stance::detail {

/// A set of keys, with one bit for each hash that it has met. It may claim a key that it lacks, but never the reverse.
/// It is one word, since some 32-bit processors have no atomics of 64 bits.
using KeyBits = std::size_t;

constexpr KeyBits bit_of_key(const HashedName& name) noexcept {
    return KeyBits{1} << ((name.hash >> 58U) % (8 * sizeof(KeyBits)));
}

template <class Board>
class HeirList;
template <class Board>
class Watchers;

/// Something of a board's that listens to that board's parent: its `Watchers` or its `HeirList`. It lives on the heap
/// and is shared between the board and the notifications in progress, since a watcher may move or destroy any board.
/// It has no virtual functions, because it may outlive the shared library that made it.
template <class Board>
class Heir {
public:
    /// Keeps an heir alive, even past its board. It may be given null.
    class Hold {
    public:
        explicit Hold(Heir* heir) noexcept : heir_{heir} {
            if (heir_ != nullptr) ++heir_->holds_;
        }
        Hold(const Hold&) = delete;
        Hold& operator=(const Hold&) = delete;
        ~Hold() {
            if (heir_ != nullptr) heir_->release();
        }

    private:
        Heir* heir_;
    };

    Heir(const Heir&) = delete;
    Heir& operator=(const Heir&) = delete;

    /// The keys that are watched here or further down.
    [[nodiscard]] KeyBits keys() const noexcept { return keys_.load(std::memory_order_relaxed); }
    void add_keys(KeyBits more) noexcept { keys_.fetch_or(more, std::memory_order_relaxed); }

    /// Null if the board has no parent, or its parent has been destroyed.
    [[nodiscard]] HeirList<Board>* source() const noexcept { return source_; }

    /// Leaves the list that it is in, and goes last in `list`, which may be null.
    void listen_to(HeirList<Board>* list) noexcept {
        if (list == source_) return;
        if (source_ != nullptr) source_->remove(*this);
        source_ = list;
        if (list != nullptr) list->add(*this);
        for (; list != nullptr; list = list->source()) list->add_keys(keys());
    }

protected:
    enum class Kind : bool { watchers, list };

    Heir(Kind given_kind, const Board& given_board) noexcept : board_{&given_board}, kind_{given_kind} {}
    ~Heir() = default;

    STANCE_NOINLINE void release() noexcept {
        if (--holds_ == 0) visit([](auto& self) { detail::dispose(&self); });
    }

    const Board* board_;

private:
    friend HeirList<Board>;

    template <class Visitor>
    void visit(Visitor visitor) {
        if (kind_ == Kind::list) return visitor(static_cast<HeirList<Board>&>(*this));
        visitor(static_cast<Watchers<Board>&>(*this));
    }

    /// The value that the parent gives for `name` has changed.
    void inherit(const HashedName& name) {
        if ((keys() & bit_of_key(name)) == 0 || board_->contains_local(name.text)) return;
        visit([&](auto& self) { self.notify(name); });
    }

    HeirList<Board>* source_ = nullptr;
    Heir* previous_ = nullptr;
    Heir* next_ = nullptr;
    std::atomic<KeyBits> keys_{0};
    unsigned holds_ = 1;
    Kind kind_;
};

/// The heirs of one board, which is an heir of its own parent in turn. Adding and removing take a lock, because
/// children on different threads may share a parent that nobody is writing to.
template <class Board>
class HeirList final : public Heir<Board> {
    using Member = Heir<Board>;

public:
    explicit HeirList(const Board& given_board) noexcept : Member{Member::Kind::list, given_board} {}

    [[nodiscard]] const Board& board() const noexcept { return *this->board_; }

    /// Tells the heirs, oldest first, except those that are added meanwhile.
    void notify(const HashedName& name) {
        const typename Member::Hold hold{this};
        Walk walk{first_, last_, walks_};
        walks_ = &walk;
        const ScopeGuard finish{[&] { walks_ = walk.outer; }};
        while (Member* const heir = walk.next) {
            walk.pass(*heir);
            heir->inherit(name);
        }
    }

    /// The board's last call. No heir is told anything after it.
    void abandon() noexcept {
        while (first_ != nullptr) first_->listen_to(nullptr);
        this->listen_to(nullptr);
        this->release();
    }

private:
    friend Member;

    /// The heirs that a `notify` has yet to tell.
    struct Walk {
        Member* next;
        Member* last;
        Walk* outer;

        void pass(const Member& heir) noexcept {
            if (next == &heir) next = last == &heir ? nullptr : heir.next_;
            if (last == &heir) last = heir.previous_;
        }
    };

    void lock() noexcept {
        while (locked_.exchange(true, std::memory_order_acquire)) {
        }
    }
    void unlock() noexcept { locked_.store(false, std::memory_order_release); }

    void add(Member& heir) noexcept {
        lock();
        heir.next_ = nullptr;
        heir.previous_ = std::exchange(last_, &heir);
        (heir.previous_ != nullptr ? heir.previous_->next_ : first_) = &heir;
        unlock();
    }

    void remove(const Member& heir) noexcept {
        STANCE_ASSERT(heir.source_ == this);
        lock();
        for (Walk* walk = walks_; walk != nullptr; walk = walk->outer) walk->pass(heir);
        (heir.previous_ != nullptr ? heir.previous_->next_ : first_) = heir.next_;
        (heir.next_ != nullptr ? heir.next_->previous_ : last_) = heir.previous_;
        unlock();
    }

    Member* first_ = nullptr;
    Member* last_ = nullptr;
    Walk* walks_ = nullptr;  // the innermost
    std::atomic<bool> locked_{false};
};

}  // namespace stance::detail
