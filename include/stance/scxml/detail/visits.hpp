// Finds the timeouts that another interpreter could carry from one visit to their state into the next.
#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <map>
#include <utility>
#include <vector>

#include <stance/scxml/detail/document.hpp>

namespace stance::detail::scxml {

class Visits {
public:
    /// `timers` has those of each state. @pre The only events not yet `delivered` are those that these alone send.
    Visits(const Document& document, const std::vector<std::vector<FileAction*>>& timers)
        : document_{document}, left_(timers.size()), entered_(timers.size()) {
        for (std::size_t state = 0; state < timers.size(); ++state) {
            for (const FileAction* timer : timers[state]) {
                if (document.events[timer->event].delivered || (timer->code && timers[state].size() != 1)) continue;
                double& soonest = delays_.try_emplace({state, timer->event}, delay_of(*timer)).first->second;
                soonest = (std::min)(soonest, delay_of(*timer));
            }
        }
        for (std::size_t state = 0; state < timers.size(); ++state) {
            for (const FileTransition& transition : document.states[state].transitions) note(state, transition);
        }
    }

    /// Whether a state can be left before this timer of its own is due, and can be entered by a transition.
    [[nodiscard]] bool may_carry_over(std::size_t state, const FileAction& timer) const {
        return soonest(left_, state) < delay_of(timer) && soonest(entered_, state) == 0;
    }

private:
    static constexpr double no_time = (std::numeric_limits<double>::max)();
    static constexpr std::size_t several = 0;

    /// How transitions leave one state, or how they enter it.
    struct Crossing {
        double soonest = no_time;     ///< by the state's own clock
        bool all_inside = false;      ///< one starts or ends at the state, and so takes any descendant along
        std::size_t region = absent;  ///< of a parallel state, the one that they pass through, or `several`
    };

    static double delay_of(const FileAction& timer) noexcept { return timer.code ? no_time : timer.delay; }

    void note(std::size_t source, const FileTransition& transition) {
        if (transition.targets.empty() || (transition.events.empty() && !transition.descriptors.empty())) return;
        const auto [first, last] = std::minmax_element(transition.targets.begin(), transition.targets.end());
        const FileState& goal = document_.states[*first];
        if (goal.kind == Kind::final && goal.parent == 0) return;  // no visit follows
        std::size_t domain = document_.exits(source, transition) ? document_.states[source].parent : source;
        while (domain != 0 && (document_.states[domain].kind == Kind::parallel || !document_.encloses(domain, *first) ||
                               !document_.encloses(domain, *last))) {
            domain = document_.states[domain].parent;
        }
        cross(left_, source, domain, transition.events);
        for (const std::size_t target : transition.targets) {
            const FileState& state = document_.states[target];
            cross(entered_, is_history(state.kind) ? state.parent : target, domain, {});
        }
    }

    void cross(std::vector<Crossing>& crossings, std::size_t state, std::size_t domain,
               const std::vector<std::size_t>& events) const {
        crossings[state].all_inside = true;
        for (; state != domain; state = document_.states[state].parent) {
            double& time = crossings[state].soonest;
            if (events.empty()) time = 0;
            for (auto event = events.begin(); event != events.end() && time != 0; ++event) {
                const auto found = delays_.find({state, *event});
                time = found == delays_.end() ? 0 : (std::min)(time, found->second);
            }
            const std::size_t parent = document_.states[state].parent;
            std::size_t& region = crossings[parent].region;
            if (document_.states[parent].kind == Kind::parallel)
                region = region == absent || region == state ? state : several;
        }
    }

    [[nodiscard]] double soonest(const std::vector<Crossing>& crossings, std::size_t state) const {
        for (std::size_t child = state; child != 0; child = document_.states[child].parent) {
            const Crossing& above = crossings[document_.states[child].parent];
            if (above.all_inside || (above.region != absent && above.region != child)) return 0;
        }
        return crossings[state].soonest;
    }

    const Document& document_;
    std::map<std::pair<std::size_t, std::size_t>, double> delays_;  // for a state and an event that only timers send
    std::vector<Crossing> left_;
    std::vector<Crossing> entered_;
};

}  // namespace stance::detail::scxml
