// One time axis for all the machines and crowds that a recorder watches, each of which has a clock of its own.
#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <set>

#include <stance/debug/observer.hpp>
#include <stance/detail/base/owners.hpp>

namespace stance::detail {

class Timeline;

/// The sink of one machine, one crowd or one agent. A machine carries its sink along when it moves, so this is what
/// tells machines apart.
struct Channel final : TraceSink {
    Channel(Timeline& owner, std::uint32_t given_number, const Observed& observed) noexcept
        : timeline{owner}, number{given_number}, address{observed.address}, now{observed.now}, before{observed.now} {}

    void see(const Machine& machine, const TraceEvent& trace_event) noexcept override;
    void see_update(Ticks frame_end) noexcept override;

    /// How far along the timeline its clock has come.
    [[nodiscard]] Ticks position() const noexcept { return earlier(now + offset, longest_span); }

    Timeline& timeline;
    std::uint32_t number;  ///< from 1
    const void* address;   ///< where the machine or crowd was last seen; only ever compared
    Ticks offset = 0;      ///< from its clock to the timeline
    Ticks now;             ///< its clock at the end of its latest update
    Ticks before;          ///< and at the start
    std::uint64_t leads_seen = 0;
};

/// The first clock to be watched sets the time. Any other joins at the present, when it is attached or started, and
/// again when it has fallen far behind, as after a load or a time without updates. A rollback is shorter than that, so
/// it goes back along the timeline.
///
/// The present follows one clock, the leader. Were it the latest of all, then machines that are updated in the frame
/// that spawned them would push it ever further ahead.
class Timeline {
public:
    explicit Timeline(Observer& observer) noexcept : observer_{observer} {}

    /// Guards this and the recorder's own data, since machines may run on any thread.
    mutable std::mutex mutex;

    [[nodiscard]] Ticks present() const noexcept { return present_; }
    [[nodiscard]] const Channel& operator[](std::uint32_t number) const noexcept { return *channels_[number - 1]; }

    /// The channel that `sink` is, or null. Another observer's sink may be gone by now, so it is not looked into.
    [[nodiscard]] Channel* find(TraceSink* sink) const noexcept {
        return sinks_.contains(sink) ? static_cast<Channel*>(sink) : nullptr;
    }

    /// The latest channel of a machine or crowd at this address, or null.
    [[nodiscard]] const Channel* find_at(const void* address) const noexcept {
        for (auto channel = channels_.rbegin(); channel != channels_.rend(); ++channel) {
            if ((*channel)->address == address) return channel->get();
        }
        return nullptr;
    }

    Channel& attach(const Observed& observed) {
        const std::lock_guard lock{mutex};
        if (Channel* const attached = find(observed.sink)) return *attached;
        if (channels_.empty()) present_ = earlier(observed.now, longest_span);
        channels_.push_back(make_owned<Channel>(*this, static_cast<std::uint32_t>(channels_.size() + 1), observed));
        Channel& channel = *channels_.back();
        sinks_.insert(&channel);
        join(channel, observed.now);
        return channel;
    }

    /// An observation that came by no channel, but from another observer, is all that tells the time.
    void note_time(Ticks time) noexcept {
        if (channels_.empty()) present_ = time;
    }

    void see(Channel& channel, const Machine& machine, const TraceEvent& trace_event) noexcept {
        Observation observation = Access::make<Observation>(machine, trace_event);
        Origin& origin = Access::inside(observation).origin;
        {
            const std::lock_guard lock{mutex};
            const bool alone = !origin.member;
            const bool restarted = alone && trace_event.cause == Cause::start;
            if (restarted || machine.now < channel.before - longest_rollback) join(channel, machine.now);
            if (alone) channel.address = origin.address;
            origin = {origin.member, nullptr, channel.number, origin.shift + channel.offset};
        }
        observer_.see(observation);
    }

    void see_update(Channel& channel, Ticks frame_end) noexcept {
        const std::lock_guard lock{mutex};
        channel.before = earlier(std::exchange(channel.now, frame_end), frame_end);
        if (channel.position() < present_ - longest_rollback) join(channel, frame_end);
        // It takes the lead if the leader has not been updated since its own last update.
        if (leader_ == nullptr || channel.leads_seen == leads_) leader_ = &channel;
        if (leader_ == &channel) {
            present_ = channel.position() < 0 ? 0 : channel.position();
            ++leads_;
        }
        channel.leads_seen = leads_;
    }

private:
    static constexpr auto longest_rollback = static_cast<Ticks>(ticks_per_second);

    void join(Channel& channel, Ticks clock) const noexcept {
        channel.offset = present_ - clock;
        channel.now = channel.before = clock;
    }

    Observer& observer_;
    Vector<Owned<Channel>> channels_;
    std::set<const TraceSink*, std::less<>, Allocator<const TraceSink*>> sinks_;
    const Channel* leader_ = nullptr;
    std::uint64_t leads_ = 0;  // how many updates have set the present
    Ticks present_ = 0;
};

inline void Channel::see(const Machine& machine, const TraceEvent& trace_event) noexcept {
    timeline.see(*this, machine, trace_event);
}

inline void Channel::see_update(Ticks frame_end) noexcept { timeline.see_update(*this, frame_end); }

}  // namespace stance::detail
