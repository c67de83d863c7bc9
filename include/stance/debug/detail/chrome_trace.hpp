// Writes Chrome trace-event JSON. A group of tracks is what that format calls a process, and a track is a thread.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <stance/debug/detail/escape.hpp>
#include <stance/debug/detail/visit_finder.hpp>

namespace stance::detail {

class ChromeTrace {
public:
    /// It belongs to no group, so viewers show it at the top.
    void add_note(Ticks time, std::string_view text) {
        add_event(
            {R"("ph":"i","s":"g","cat":"note","name":)", json_string(text), R"(,"ts":)", Number{microseconds(time)}});
    }

    /// One machine's runs. A run that would be drawn over the one before, as after a rollback, gets a group of its own.
    void add_machine(std::string_view name, std::span<const TraceRun> runs) {
        const TraceRun* previous = nullptr;
        std::uint32_t takes = 0;
        for (const TraceRun& run : runs) {
            if (previous == nullptr || previous->chart != run.chart || previous->to > run.from) {
                add_group(++takes == 1 ? concat({name}) : concat({name, " (run ", Number{takes}, ")"}));
                // A viewer hides a mark that shares a track with slices.
                marks_track_ = add_track("events");
                region_tracks_.clear();
            }
            for (const TraceMark& mark : run.marks) add_mark(mark);
            for (const SeenVisit& visit : run.visits) add_slice(*run.chart, visit);
            previous = &run;
        }
    }

    [[nodiscard]] std::string finish() const {
        return concat({R"({"displayTimeUnit":"ms","traceEvents":[)", events_, "\n]}\n"});
    }

private:
    struct RegionTrack {
        StateIndex region;
        std::string track;
    };

    static std::uint64_t microseconds(Ticks ticks) noexcept {
        constexpr auto per_five = static_cast<std::uint64_t>(ticks_per_second / 200'000);
        const auto count = static_cast<std::uint64_t>(ticks);
        return count / per_five * 5 + (count % per_five * 5 + per_five / 2) / per_five;
    }

    /// The innermost region that holds a state, or the root.
    static StateIndex region_of(const ChartData& chart, StateIndex state) noexcept {
        while (state != 0 && chart.states[chart.states[state].parent].kind != Kind::parallel) {
            state = chart.states[state].parent;
        }
        return state;
    }

    static std::string reason_field(const char* field, const Observation* reason) {
        if (reason == nullptr) return {};
        const bool fired = reason->kind() == Observation::Kind::fired;
        return concat({",\"", field, "\":", json_string(fired ? reason->text() : cause_text(Access::inside(*reason)))});
    }

    void add_slice(const ChartData& chart, const SeenVisit& visit) {
        const std::string& track = track_of(chart, region_of(chart, visit.state));
        add_event({R"("ph":"X","cat":"state","name":)", json_string(name_of(chart, visit.state)), track, R"(,"ts":)",
                   Number{microseconds(visit.from)}, R"(,"dur":)",
                   Number{microseconds(visit.to) - microseconds(visit.from)}, R"(,"args":{"path":)",
                   json_string(path_of(chart, visit.state)), reason_field("began", visit.began),
                   reason_field("ended", visit.ended), "}"});
    }

    void add_mark(const TraceMark& mark) {
        const bool fired = mark.observation->kind() == Observation::Kind::fired;
        add_event({R"("ph":"i","s":"t","cat":")", fired ? "transition" : "dropped", R"(","name":)",
                   json_string(mark.observation->text()), marks_track_, R"(,"ts":)", Number{microseconds(mark.time)}});
    }

    const std::string& track_of(const ChartData& chart, StateIndex region) {
        for (const RegionTrack& known : region_tracks_) {
            if (known.region == region) return known.track;
        }
        region_tracks_.push_back({region, add_track(region == 0 ? "states" : path_of(chart, region))});
        return region_tracks_.back().track;
    }

    /// Groups and tracks share one series of numbers, as processes and threads do.
    void add_group(std::string_view name) {
        group_ = ++last_number_;
        add_event({R"("ph":"M","name":"process_name","pid":)", Number{group_}, R"(,"args":{"name":)", json_string(name),
                   "}"});
    }

    /// @return the fields that put an event on it.
    std::string add_track(std::string_view name) {
        std::string track = concat({R"(,"pid":)", Number{group_}, R"(,"tid":)", Number{++last_number_}});
        add_event({R"("ph":"M","name":"thread_name")", track, R"(,"args":{"name":)", json_string(name), "}"});
        return track;
    }

    void add_event(TextParts fields) {
        events_ += events_.empty() ? "\n{" : ",\n{";
        append(events_, fields);
        events_ += '}';
    }

    std::uint32_t last_number_ = 0;
    std::uint32_t group_ = 0;
    std::string marks_track_;
    std::vector<RegionTrack> region_tracks_;
    std::string events_;
};

}  // namespace stance::detail
