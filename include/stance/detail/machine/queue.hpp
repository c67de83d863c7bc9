// The run-to-completion queue. It lives on the stack of the outermost call, so a machine at rest has none.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>
#include <utility>

#include <stance/detail/base/memory.hpp>
#include <stance/detail/base/scope_guard.hpp>
#include <stance/detail/chart/callback.hpp>
#include <stance/detail/chart/event.hpp>
#include <stance/detail/machine/machine.hpp>

namespace stance::detail {

/// What only changes what a machine remembers, and takes no step. It waits only in a crowd's mail.
enum class Adjustment : std::uint8_t { nothing, set_timer, cancel_timer, forget };

/// Something that a machine was asked to do.
struct Request {
    Cause cause;            ///< unless it is an adjustment
    std::uint32_t subject;  ///< the transition to trigger, the state to go to or that completed, or what to adjust
    Event event;
    Adjustment adjustment = Adjustment::nothing;
};

/// `subject` is a named timer's index, or a kept event's key.
inline Request adjustment_of(Adjustment adjustment, std::uint32_t subject, Ticks delay = 0) noexcept {
    return {{}, subject, {{}, static_cast<std::uint64_t>(delay), nullptr, nullptr}, adjustment};
}

struct Message;

/// What a `go_to` has in place of a payload: see go_tos.hpp.
struct GoToSignature {
    StateIndex asker;
    Message* sibling;  ///< its callback's next, for another region
    Message* later;    ///< the next with the same asker
    // The oldest of an asker has these two.
    Message* newest;
    Message* next_asker;
};

/// Whether the queue has `go_to`s that are not signed yet. It is a type of its own, so that the compiler can tell that
/// a callback's other writes leave it alone.
enum class Unsigned : std::uint8_t { no, yes };

/// A request that waits, with its event's payload.
struct Message {
    static constexpr std::size_t payload_size = 64;
    static constexpr std::size_t payload_alignment = 16;

    Message* next;
    Request request;
    void (*destroy)(const void* payload) noexcept;
    std::size_t agent;    ///< in a crowd's mail, whom it is for
    std::uint32_t depth;  ///< its place in the chain of steps that caused each other
    bool on_heap;
    union {
        alignas(payload_alignment) std::byte payload[payload_size];
        GoToSignature signature;
    };
};

/// How many more requests may wait than the outermost call's own work has queued.
inline constexpr std::size_t most_waiting = 250'000;

/// First in, first out. Messages keep their addresses and are reused; past the first `reserve`, they come from
/// the heap. An unused queue costs two stores.
template <std::uint32_t reserve>
class MessageQueue {
public:
    STANCE_INLINE MessageQueue() noexcept {}  // NOLINT(modernize-use-equals-default): nothing else is to be zeroed
    MessageQueue(const MessageQueue&) = delete;
    MessageQueue& operator=(const MessageQueue&) = delete;
    STANCE_INLINE ~MessageQueue() {
        if (made_ != 0) [[unlikely]]
            release();
    }

    [[nodiscard]] STANCE_INLINE bool empty() const noexcept { return head_ == nullptr; }
    [[nodiscard]] Message* front() const noexcept { return head_; }
    [[nodiscard]] std::size_t size() const noexcept { return empty() ? 0 : size_; }

    STANCE_NOINLINE Message& push(Cause cause, std::uint32_t subject) {
        spare();
        Message& message = commit({cause, subject, {}}, nullptr);
        if (cause == Cause::go_to && std::exchange(unsigned_, Unsigned::yes) == Unsigned::no)
            first_unsigned_ = &message;
        return message;
    }

    /// For one that has a number, and no payload.
    Message& push_request(const Request& request) {
        Message& message = push(request.cause, request.subject);
        message.request = request;
        return message;
    }

    [[nodiscard]] STANCE_INLINE Unsigned has_unsigned() const noexcept { return unsigned_; }

    /// The first `go_to` that was queued since this was last called, or null.
    STANCE_INLINE Message* take_unsigned() noexcept {
        return std::exchange(unsigned_, Unsigned::no) == Unsigned::yes ? first_unsigned_ : nullptr;
    }

    /// The list of the oldest signed `go_to` of each asker. @pre Something has been queued.
    [[nodiscard]] STANCE_INLINE Message*& askers() noexcept { return askers_; }

    template <Sendable Argument>
    Message& push(Argument&& event) {
        using E = std::remove_cvref_t<Argument>;
        // The message leaves the spares while the payload is made, in case its constructor queues something too.
        Message* const message = spare();
        spares_ = message->next;
        const E* payload = nullptr;
        // NOLINTNEXTLINE(misc-redundant-expression): the size and the alignment are separate limits
        constexpr bool fits = sizeof(E) <= Message::payload_size && alignof(E) <= Message::payload_alignment;
        {
            const ScopeGuard put_back{[&] { recycle(message); }};
            if constexpr (fits) {
                payload = ::new (static_cast<void*>(message->payload)) E(static_cast<Argument&&>(event));
            } else {
                payload = detail::create<E>(static_cast<Argument&&>(event));
            }
        }
        return commit({Cause::event, 0, view_of(*payload)}, &destroy_payload<E, fits>);
    }

    /// Queues an event that waits until all else has been served, even what is queued after it. An SCXML file's sends
    /// rank so. Such events keep their own order.
    template <Sendable Argument>
    void push_last(Argument&& event) {
        // Each is brought in by a `pop`, so there must be something to pop. The root's completion does nothing.
        if (empty()) push(Cause::completion, 0);
        Message* previous = tail_;
        Message& message = push(static_cast<Argument&&>(event));
        while (previous->next != &message) previous = previous->next;  // the event's constructor may have queued more
        previous->next = nullptr;
        tail_ = previous;
        (last_head_ == nullptr ? last_head_ : last_tail_->next) = &message;
        last_tail_ = &message;
    }

    /// Drops the front message.
    STANCE_NOINLINE void pop() noexcept {
        STANCE_ASSERT(!empty());
        Message* const message = head_;
        if (message->destroy != nullptr) message->destroy(message->request.event.payload);
        head_ = message->next;
        if (head_ == nullptr && last_head_ != nullptr) [[unlikely]] {
            head_ = tail_ = last_head_;
            last_head_ = std::exchange(head_->next, nullptr);
        }
        --size_;
        recycle(message);
    }

    void clear() noexcept {
        while (!empty()) pop();
        unsigned_ = Unsigned::no;
        askers_ = nullptr;
    }

    /// Likewise, and gives back the memory.
    STANCE_NOINLINE void release() noexcept {
        clear();
        while (made_ > reserve && spares_ != nullptr) {
            const Message* const message = spares_;
            spares_ = message->next;
            if (message->on_heap) dispose(message);
        }
        made_ = 0;
    }

    /// The depth of whatever is running. What it queues is one deeper.
    [[nodiscard]] std::uint32_t depth() const noexcept { return depth_; }
    void set_depth(std::uint32_t depth) noexcept { depth_ = depth; }

private:
    template <class E, bool in_place>
    static void destroy_payload(const void* payload) noexcept {
        if constexpr (in_place) {
            static_cast<const E*>(payload)->~E();
        } else {
            detail::dispose(static_cast<const E*>(payload));
        }
    }

    /// The first spare message, made if there is none.
    STANCE_NOINLINE Message* spare() {
        if (made_ == 0) spares_ = last_head_ = askers_ = nullptr;
        if (spares_ == nullptr) {
            Message* const message = made_ < reserve ? ::new (&reserved_[made_]) Message : create<Message>();
            message->on_heap = made_ >= reserve;
            if (made_ <= reserve) ++made_;
            recycle(message);
        }
        return spares_;
    }

    void recycle(Message* message) noexcept {
        message->next = spares_;
        spares_ = message;
    }

    /// Moves the first spare message to the back of the queue.
    STANCE_NOINLINE Message& commit(const Request& request, void (*destroy)(const void*) noexcept) noexcept {
        Message* const message = spares_;
        spares_ = message->next;
        message->next = nullptr;
        message->request = request;
        message->destroy = destroy;
        message->depth = depth_ + 1;
        size_ = size() + 1;
        (head_ == nullptr ? head_ : tail_->next) = message;
        tail_ = message;
        return *message;
    }

    Message* head_ = nullptr;
    std::uint16_t made_ = 0;  // counted up to the first that comes from the heap
    Unsigned unsigned_ = Unsigned::no;
    [[maybe_unused]] std::uint8_t padding_ = 0;  // so that these four take one store
    std::uint32_t depth_ = 0;
    Message* tail_;       // set by the first push
    Message* spares_;     // likewise
    std::size_t size_;    // likewise
    Message* last_head_;  // likewise: those of `push_last`, which `size_` counts too
    Message* last_tail_;
    Message* askers_;
    Message* first_unsigned_;
    union {  // so that nothing initialises them
        Message reserved_[reserve];
    };
};

}  // namespace stance::detail
