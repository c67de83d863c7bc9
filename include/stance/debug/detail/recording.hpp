// What a recorder holds, and the log and the trace that are made from it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <stance/debug/detail/chrome_trace.hpp>
#include <stance/debug/detail/ring.hpp>
#include <stance/debug/detail/timeline.hpp>
#include <stance/detail/crowd/agent_ids.hpp>

namespace stance::detail {

/// A machine, one agent of a crowd, or with a null id a whole crowd.
struct Actor {
    std::uint32_t channel = 0;  ///< 0 if another observer passed its observations on
    AgentId id{};
    std::uintptr_t address = 0;  ///< with no channel and no id, all that tells machines apart

    friend bool operator==(const Actor&, const Actor&) = default;
    friend bool operator<(const Actor& a, const Actor& b) noexcept {
        return a.channel != b.channel ? a.channel < b.channel : a.id != b.id ? a.id < b.id : a.address < b.address;
    }
};

inline Actor actor_of(const Observation& observation) noexcept {
    const Origin& origin = Access::inside(observation).origin;
    return {origin.channel, origin.member, reinterpret_cast<std::uintptr_t>(origin.address)};
}

class Recording {
public:
    Timeline timeline;
    Ring<Observation> observations;

    Recording(Observer& observer, std::size_t capacity) : timeline{observer}, observations{capacity}, notes_{capacity} {
        observations.reserve();
    }

    void add(const Observation& observation) {
        const std::lock_guard lock{timeline.mutex};
        timeline.note_time(time_of(observation));
        observations.add(observation);
    }

    void add_note(std::string_view text) {
        const std::lock_guard lock{timeline.mutex};
        notes_.add({Vector<char>(text.begin(), text.end()), timeline.present(),
                    observations.forgotten() + observations.size()});
    }

    void clear() noexcept {
        const std::lock_guard lock{timeline.mutex};
        observations.clear();
        notes_.clear();
    }

    /// @return false if none of our channels watches it.
    bool set_name(const Observed& observed, std::string_view name) {
        const std::lock_guard lock{timeline.mutex};
        bool watched = false;
        for (TraceSink* const sink : {observed.sink, observed.crowd_sink}) {
            const Channel* const channel = timeline.find(sink);
            if (channel == nullptr) continue;
            names_.insert({Actor{channel->number, observed.id}, String{}}).first->second = name;
            watched = true;
        }
        return watched;
    }

    /// Under what the observations of a machine are filed. It need no longer be observed.
    [[nodiscard]] Actor find(const Observed& observed) const noexcept {
        const Channel* channel = timeline.find(observed.sink);
        if (channel == nullptr) channel = timeline.find(observed.crowd_sink);
        if (channel == nullptr) channel = timeline.find_at(observed.address);
        if (channel != nullptr) return {channel->number, observed.id};
        return {0, observed.id, observed.id ? 0 : reinterpret_cast<std::uintptr_t>(observed.address)};
    }

    [[nodiscard]] std::string log() const {
        const std::lock_guard lock{timeline.mutex};
        bool several = false;
        for (std::size_t at = 1; at < observations.size(); ++at) {
            several = several || actor_of(observations[at]) != actor_of(observations[0]);
        }
        std::string text;
        if (observations.forgotten() != 0) append(text, {"(", Number{observations.forgotten()}, " earlier)\n"});
        for (std::size_t at = 0, note = 0;; ++at) {
            for (; note < notes_.size() && notes_[note].place <= observations.forgotten() + at; ++note) {
                add_line(text, notes_[note].time, "note", notes_[note].text());
            }
            if (at == observations.size()) return text;
            const Observation& seen = observations[at];
            add_line(text, time_of(seen), several ? name_of(actor_of(seen)) : std::string{}, seen.text());
        }
    }

    [[nodiscard]] std::string chrome_trace(const std::vector<MachineView>& machines) const {
        const std::lock_guard lock{timeline.mutex};
        std::map<Actor, VisitFinder> actors;  // in an order that threads do not change
        const auto visits_of = [&](const Actor& actor) -> VisitFinder& {
            return actors.insert({actor, VisitFinder{}}).first->second;
        };
        for (std::size_t at = 0; at < observations.size(); ++at) {
            visits_of(actor_of(observations[at])).add(observations[at]);
        }
        for (const MachineView& view : machines) {
            const Actor actor = find(Access::inside(view).source);
            visits_of(actor).add_present(Access::inside(view), actor.channel == 0 ? 0 : timeline[actor.channel].offset);
        }
        ChromeTrace trace;
        for (std::size_t at = 0; at < notes_.size(); ++at) trace.add_note(notes_[at].time, notes_[at].text());
        for (auto& [actor, visits] : actors) {
            trace.add_machine(name_of(actor),
                              visits.finish(actor.channel == 0 ? 0 : timeline[actor.channel].position()));
        }
        return trace.finish();
    }

private:
    struct Note {
        Vector<char> letters;
        Ticks time;
        std::uint64_t place;  ///< how many observations came before it

        [[nodiscard]] std::string_view text() const noexcept { return {letters.data(), letters.size()}; }
    };

    static Ticks time_of(const Observation& observation) noexcept {
        const KeptTraceEvent& seen = Access::inside(observation);
        return (std::max)(seen.time + seen.origin.shift, Ticks{0});
    }

    static void add_line(std::string& log, Ticks time, std::string_view who, std::string_view what) {
        constexpr std::size_t time_width = 8;
        const std::string seconds = fixed_seconds(time);
        if (seconds.size() < time_width) log.append(time_width - seconds.size(), ' ');
        append(log, {seconds, "  ", who, who.empty() ? "" : ": ", what, "\n"});
    }

    /// "Boss", "machine 2", "Goblins #17" or "crowd 3 #17". The next agent to have that handle is "#17.1".
    [[nodiscard]] std::string name_of(const Actor& actor) const {
        if (const auto named = names_.find(actor); named != names_.end()) return concat({named->second});
        const auto crowd = names_.find({actor.channel});
        std::string name = concat({crowd != names_.end() ? std::string_view{crowd->second}
                                   : actor.id            ? "crowd"
                                                         : "machine"});
        if (crowd == names_.end() && actor.channel != 0) append(name, {" ", Number{actor.channel}});
        const std::uint64_t generation = Access::inside(actor.id) >> AgentIds::handle_bits;
        if (actor.id) append(name, {" #", Number{Access::inside(actor.id) - (generation << AgentIds::handle_bits)}});
        if (generation != 0) append(name, {".", Number{generation}});
        return name;
    }

    Ring<Note> notes_;
    std::map<Actor, String, std::less<>, Allocator<std::pair<const Actor, String>>> names_;
};

}  // namespace stance::detail
