// Turns one machine's observations into its visits to states, each with why it began and why it ended.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include <stance/debug/detail/relations.hpp>
#include <stance/debug/observation.hpp>

namespace stance::detail {

struct SeenVisit {
    StateIndex state;
    Ticks from;
    Ticks to;
    /// The transition or `go_to` that entered it and the one that left it, or else the entry of a start and the exit of
    /// a stop. Either is null if it was not seen.
    const Observation* began = nullptr;
    const Observation* ended = nullptr;
};

/// A transition, a `go_to` or a dropped event.
struct TraceMark {
    Ticks time;
    const Observation* observation;
};

/// A stretch in which the chart stays the same, the clock goes forward, and the machine's past agrees with what was
/// seen. So its visits nest, as viewers need. Its times are on the recorder's timeline.
struct TraceRun {
    const ChartData* chart = nullptr;
    Ticks from = 0;
    Ticks to = 0;
    std::vector<SeenVisit> visits;  ///< each before those that it holds
    std::vector<TraceMark> marks;
};

/// It points to the observations that it is given. Until a run ends, its times are on the machine's own clock.
class VisitFinder {
public:
    void add(const Observation& observation) {
        const KeptTraceEvent& seen = Access::inside(observation);
        advance(seen.chart(), seen.time, seen.origin.shift);
        const Observation::Kind kind = observation.kind();
        if (kind == Observation::Kind::entered) {
            explain_exits();
            entering_ = true;
            const bool started = observation.cause() == Observation::Cause::start;
            return open(seen.state, seen.time, started ? &observation : move_through(seen.state));
        }
        if (std::exchange(entering_, false)) moves_.clear();
        if (kind == Observation::Kind::exited) {
            find_or_open(seen.state, seen.entered);  // its entry may be older than the oldest observation
            return close_from(seen.state, observation.cause() == Observation::Cause::stop ? &observation : nullptr);
        }
        marks_.push_back({seen.time, &observation});
        const bool reacts = seen.transition != none && chart_->transitions[seen.transition].targets.empty();
        if (kind == Observation::Kind::fired && !reacts) moves_.push_back(&observation);
    }

    /// Brings it up to the machine's present, with states that have been active all along.
    void add_present(const Machine& machine, Ticks offset) {
        if (machine.leaf == 0) return;
        const Ticks start = machine.entry_time(0);  // which observations count from, even in a crowd
        advance(*machine.chart, machine.now - start, start + offset);
        for (StateIndex state = 1; state < chart_->states[0].end; ++state) {
            if (machine.is_active(state)) find_or_open(state, machine.entry_time(state) - start);
        }
    }

    /// The visits that are still going on last until `end`, on the timeline.
    [[nodiscard]] std::vector<TraceRun> finish(Ticks end) {
        end_run(end);
        return std::move(runs_);
    }

private:
    /// From `time` on, the timeline is this far ahead of the machine's clock.
    struct Shift {
        Ticks time;
        Ticks ahead;
    };

    void advance(const ChartData& chart, Ticks time, Ticks shift) {
        if (&chart != chart_ || time < now_) {
            end_run(0);
            chart_ = &chart;
            shifts_.clear();
        }
        now_ = time;
        if (shifts_.empty() || shift > shifts_.back().ahead) shifts_.push_back({time, shift});
    }

    [[nodiscard]] Ticks on_timeline(Ticks time) const noexcept {
        const auto later = std::partition_point(shifts_.begin() + 1, shifts_.end(),
                                                [time](const Shift& each) { return each.time <= time; });
        return (std::max)(time + later[-1].ahead, Ticks{0});
    }

    /// Which of this step's moves exits or enters `state`. In a parallel state it is the one from the nearest region.
    [[nodiscard]] const Observation* move_through(StateIndex state) const noexcept {
        for (;; state = chart_->states[state].parent) {
            for (const Observation* const move : moves_) {
                if (state == 0 || chart_->contains(state, Access::inside(*move).state)) return move;
            }
            if (state == 0) return nullptr;
        }
    }

    /// A step shows its exits before its transitions, so their reasons are known only afterwards.
    void explain_exits() noexcept {
        for (; explained_ < closed_.size(); ++explained_) {
            SeenVisit& visit = closed_[explained_];
            if (visit.ended == nullptr) visit.ended = move_through(visit.state);
        }
    }

    /// Whether `known` could not have been, had `state` been active from `time` until now.
    [[nodiscard]] bool contradicts(const SeenVisit& known, bool has_ended, StateIndex state,
                                   Ticks time) const noexcept {
        if (known.state == state || !can_coexist(*chart_, state, known.state)) return true;
        if (chart_->contains(state, known.state)) return known.from < time;
        return chart_->contains(known.state, state) && (has_ended || known.from > time);
    }

    [[nodiscard]] bool fits_run(StateIndex state, Ticks time) const noexcept {
        for (auto visit = closed_.rbegin(); visit != closed_.rend() && visit->to > time; ++visit) {
            if (contradicts(*visit, true, state, time)) return false;
        }
        return std::none_of(open_.begin(), open_.end(),
                            [&](const SeenVisit& each) { return contradicts(each, false, state, time); });
    }

    void open(StateIndex state, Ticks time, const Observation* reason) {
        const auto same = [&](const SeenVisit& each) { return each.state == state && each.from == time; };
        if (std::any_of(open_.begin(), open_.end(), same)) return;
        // Assignment and load change states unseen, and an exception can skip an exit.
        if (!fits_run(state, time)) end_run(0);
        open_.push_back({state, time, time, reason});
    }

    /// Likewise for an active state whose own clock says that it began at `time`. A pause or a `carry_over(false)`
    /// makes that later than the entry, so there what was seen counts for more.
    void find_or_open(StateIndex state, Ticks time) {
        if (chart_->uses(feature::pause | feature::late_start)) {
            if (std::any_of(open_.begin(), open_.end(), [&](const SeenVisit& each) { return each.state == state; }))
                return;
            for (const std::vector<SeenVisit>* const visits : {&open_, &closed_}) {
                for (const SeenVisit& visit : *visits) {
                    if (visit.state != state && chart_->contains(state, visit.state)) time = earlier(time, visit.from);
                }
            }
        }
        open(state, earlier(time, now_), nullptr);
    }

    void close_from(StateIndex state, const Observation* reason) {
        std::erase_if(open_, [&](const SeenVisit& each) {
            if (!chart_->contains(state, each.state)) return false;
            closed_.push_back({each.state, each.from, now_, each.began, reason});
            return true;
        });
    }

    void end_run(Ticks end) {
        if (chart_ == nullptr) return;
        explain_exits();
        TraceRun run{chart_, on_timeline(now_), on_timeline(now_), std::move(closed_), std::move(marks_)};
        for (SeenVisit& visit : run.visits) visit.to = on_timeline(visit.to);
        if (!open_.empty()) run.to = (std::max)(run.to, end);
        for (const SeenVisit& visit : open_) run.visits.push_back({visit.state, visit.from, run.to, visit.began});
        for (SeenVisit& visit : run.visits) run.from = earlier(run.from, visit.from = on_timeline(visit.from));
        for (TraceMark& mark : run.marks) run.from = earlier(run.from, mark.time = on_timeline(mark.time));
        std::stable_sort(run.visits.begin(), run.visits.end(), [](const SeenVisit& a, const SeenVisit& b) {
            return a.from != b.from ? a.from < b.from : a.to != b.to ? a.to > b.to : a.state < b.state;
        });
        runs_.push_back(std::move(run));
        open_.clear();
        closed_.clear();
        marks_.clear();
        moves_.clear();
        explained_ = 0;
    }

    const ChartData* chart_ = nullptr;
    Ticks now_ = 0;
    std::vector<Shift> shifts_;
    std::vector<SeenVisit> open_;
    std::vector<SeenVisit> closed_;  // in the order that they ended
    std::size_t explained_ = 0;      // how many of those have been given a reason
    std::vector<TraceMark> marks_;
    std::vector<const Observation*> moves_;  // what this step has fired, but for reactions
    bool entering_ = false;
    std::vector<TraceRun> runs_;
};

}  // namespace stance::detail
