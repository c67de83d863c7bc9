// The errors for steps that cause each other without end.
#pragma once

#include <cstdint>
#include <string>

#include <stance/detail/machine/misuse.hpp>

namespace stance::detail {

/// Remembers where the latest steps led, so that a runaway can be reported by name.
class Trail {
public:
    Trail() noexcept {}  // NOLINT(modernize-use-equals-default): each step is written before it is read

    [[nodiscard]] bool empty() const noexcept { return count_ == 0; }
    void add(StateIndex state) noexcept { trail_[count_++ % trail_size] = state; }

    STANCE_COLD void report_depth(const CallState& call) const {
        const Number limit{call.machine.chart->max_steps};
        report_with(call, concat({period() != 0 ? " repeated for more than " : " ended a chain of more than ", limit,
                                  " steps in one call.\nAdd a guard to one of these transitions, or drop immediately() "
                                  "or the event that drives it so that it waits for the next update. If the chain does "
                                  "end, raise max_steps()."}));
    }

    STANCE_COLD void report_width(const CallState& call) const {
        report_with(call, concat({" multiplied its requests until more than ", Number{most_waiting},
                                  " waited in one call.\nRaise fewer events in answer to each, or spread the work over "
                                  "several updates."}));
    }

private:
    static constexpr std::uint32_t trail_size = 32;

    [[nodiscard]] std::uint32_t known() const noexcept { return count_ < trail_size ? count_ : trail_size; }

    [[nodiscard]] StateIndex back(std::uint32_t steps) const noexcept {
        return trail_[(count_ - 1 - steps) % trail_size];
    }

    /// The length of the shortest cycle that fills the latter part of the trail, or 0.
    [[nodiscard]] std::uint32_t period() const noexcept {
        for (std::uint32_t length = 1; length < known(); ++length) {
            std::uint32_t same = 0;
            while (same + length < known() && back(same) == back(same + length)) ++same;
            if (same != 0 && (same + length == known() || same >= trail_size / 2)) return length;
        }
        return 0;
    }

    STANCE_COLD void report_with(const CallState& call, std::string_view fault) const {
        const ChartData& chart = *call.machine.chart;
        const std::uint32_t length = period();
        std::string states;
        for (std::uint32_t steps = length != 0 ? length + 1 : known(); steps-- != 0;) {
            append(states, {chart.describe(back(steps)), steps == 0 ? "" : " -> "});
        }
        report(&chart, make_error({states, fault}, {.state = chart.state_id(back(0)), .agent = agent_of(&call)}));
    }

    std::uint32_t count_ = 0;
    StateIndex trail_[trail_size];
};

}  // namespace stance::detail
