// Turns observations into Chrome trace-event JSON: a slice for each stay in a state, on a track for each region.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <stance/debug/detail/escape.hpp>
#include <stance/debug/detail/relations.hpp>
#include <stance/debug/observation.hpp>

namespace stance::detail {

/// A run is a stretch in which the chart stays the same, the clock goes forward, and the machine's past agrees with
/// what was seen. Each is one process of the trace, so that a restart, a rollback or a load does not draw over what
/// came before. Viewers need the slices of one track to nest.
class ChromeTrace {
public:
    void add(const Observation& observation) {
        const KeptTraceEvent& seen = Access::inside(observation);
        advance(seen.chart(), seen.time);
        switch (seen.what) {
        case TraceEvent::What::entered: return open(seen.state, seen.time);
        case TraceEvent::What::exited:
            find_or_open(seen.state, seen.entered);  // its entry may be older than the oldest observation
            return close_from(seen.state);
        default: break;
        }
        const std::string place = placed(seen.state, seen.time);
        add_event({R"("ph":"i","s":"t","cat":")", seen.what == TraceEvent::What::fired ? "transition" : "dropped",
                   R"(","name":)", json_string(observation.text()), place});
    }

    /// Brings the trace up to the machine's present, with states that have been active all along.
    void add_present(const Machine& machine) {
        if (machine.leaf == 0) return;
        const Ticks start = machine.entry_time(0);  // which observations count from, even in a crowd
        advance(*machine.chart, machine.now - start);
        for (StateIndex state = 1; state < chart_->states[0].end; ++state) {
            if (machine.is_active(state)) find_or_open(state, machine.entry_time(state) - start);
        }
    }

    [[nodiscard]] std::string finish() {
        end_run();
        return concat({R"({"displayTimeUnit":"ms","traceEvents":[)", events_, "\n]}\n"});
    }

private:
    struct Stay {
        StateIndex state;
        Ticks from;
        Ticks to;
    };

    static std::uint64_t microseconds(Ticks ticks) noexcept {
        constexpr auto per_five = static_cast<std::uint64_t>(ticks_per_second / 200'000);
        const auto count = static_cast<std::uint64_t>(ticks);
        return count / per_five * 5 + (count % per_five * 5 + per_five / 2) / per_five;
    }

    /// The innermost region that holds a state, or the root.
    [[nodiscard]] StateIndex region_of(StateIndex state) const noexcept {
        const Array<StateNode>& states = chart_->states;
        state = yield_state(*chart_, state);
        while (state != 0 && states[states[state].parent].kind != Kind::parallel) state = states[state].parent;
        return state;
    }

    void advance(const ChartData& chart, Ticks time) {
        if (&chart != chart_ || time < now_) start_run(chart);
        now_ = time;
    }

    void start_run(const ChartData& chart) {
        end_run();
        chart_ = &chart;
        has_track_.assign(chart.states.size(), false);
        add_event({R"("ph":"M","name":"process_name","pid":)", Number{++run_}, R"(,"args":{"name":"run"})"});
    }

    /// Whether `known` could not have been, had `state` been active from `time` until now.
    [[nodiscard]] bool contradicts(const Stay& known, bool has_ended, StateIndex state, Ticks time) const noexcept {
        if (known.state == state || !can_coexist(*chart_, state, known.state)) return true;
        if (chart_->contains(state, known.state)) return known.from < time;
        return chart_->contains(known.state, state) && (has_ended || known.from > time);
    }

    [[nodiscard]] bool fits_run(StateIndex state, Ticks time) const noexcept {
        for (auto stay = closed_.rbegin(); stay != closed_.rend() && stay->to > time; ++stay) {
            if (contradicts(*stay, true, state, time)) return false;
        }
        return std::none_of(open_.begin(), open_.end(),
                            [&](const Stay& stay) { return contradicts(stay, false, state, time); });
    }

    void open(StateIndex state, Ticks time) {
        const auto same = [&](const Stay& stay) { return stay.state == state && stay.from == time; };
        if (std::any_of(open_.begin(), open_.end(), same)) return;
        // Assignment and load change states unseen, and an exception can skip an exit.
        if (!fits_run(state, time)) start_run(*chart_);
        open_.push_back({state, time, time});
    }

    /// Likewise for an active state whose own clock says that it began at `time`. A pause makes that later than the
    /// entry, and a `carry_over` earlier, so there what was seen counts for more.
    void find_or_open(StateIndex state, Ticks time) {
        if (chart_->uses(feature::pause | feature::late_start)) {
            if (std::any_of(open_.begin(), open_.end(), [&](const Stay& stay) { return stay.state == state; })) return;
            for (const std::vector<Stay>* const stays : {&open_, &closed_}) {
                for (const Stay& stay : *stays) {
                    if (stay.state != state && chart_->contains(state, stay.state)) time = earlier(time, stay.from);
                }
            }
        }
        open(state, time < 0 ? 0 : time);  // an adopted agent's state can be older than its crowd
    }

    void close_from(StateIndex state) {
        std::erase_if(open_, [&](const Stay& stay) {
            if (!chart_->contains(state, stay.state)) return false;
            closed_.push_back({stay.state, stay.from, now_});
            return true;
        });
    }

    void end_run() {
        close_from(0);
        // Viewers nest slices that start together in the order given.
        std::stable_sort(closed_.begin(), closed_.end(), [](const Stay& a, const Stay& b) {
            return a.from != b.from ? a.from < b.from : a.to != b.to ? a.to > b.to : a.state < b.state;
        });
        for (const Stay& stay : closed_) {
            const std::string place = placed(stay.state, stay.from);
            add_event({R"("ph":"X","cat":"state","name":)", json_string(name_of(*chart_, stay.state)), place,
                       R"(,"dur":)", Number{microseconds(stay.to) - microseconds(stay.from)}, R"(,"args":{"path":)",
                       json_string(path_of(*chart_, stay.state)), "}"});
        }
        closed_.clear();
    }

    /// The fields that put an event on its state's track, which is named on first use.
    std::string placed(StateIndex state, Ticks time) {
        const StateIndex region = region_of(state);
        const std::string track = concat({R"(,"pid":)", Number{run_}, R"(,"tid":)", Number{region + 1U}});
        if (!has_track_[region]) {
            has_track_[region] = true;
            add_event({R"("ph":"M","name":"thread_name")", track, R"(,"args":{"name":)",
                       json_string(region == 0 ? "machine" : path_of(*chart_, region)), "}"});
        }
        return concat({track, R"(,"ts":)", Number{microseconds(time)}});
    }

    void add_event(TextParts fields) {
        events_ += events_.empty() ? "\n{" : ",\n{";
        append(events_, fields);
        events_ += '}';
    }

    const ChartData* chart_ = nullptr;
    Ticks now_ = 0;
    std::uint32_t run_ = 0;
    std::vector<Stay> open_;
    std::vector<Stay> closed_;  // in the order that they ended
    std::vector<bool> has_track_;
    std::string events_;
};

}  // namespace stance::detail
