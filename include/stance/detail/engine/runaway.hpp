// Notices steps that cause each other without end.
#pragma once

#include <cstdint>
#include <string>

#include <stance/detail/chart/chart_data.hpp>

namespace stance::detail {

/// Counts chained steps, and remembers where the latest led.
class StepCounter {
public:
    StepCounter() noexcept {}  // NOLINT(modernize-use-equals-default): the trail is written before it is read

    void reset() noexcept { count_ = 0; }

    /// Counts a step that leads to `state`. @return false, once reported, if it is one too many.
    bool admit(const ChartData& chart, StateIndex state) {
        trail_[count_++ % trail_size] = state;
        if (count_ <= chart.max_steps) [[likely]]
            return true;
        report_cycle(chart);
        return false;
    }

private:
    static constexpr std::uint32_t trail_size = 32;

    [[nodiscard]] StateIndex back(std::uint32_t steps) const noexcept {
        return trail_[(count_ - 1 - steps) % trail_size];
    }

    /// The length of the shortest cycle that fills the latter part of the trail, or 0.
    [[nodiscard]] std::uint32_t period(std::uint32_t known) const noexcept {
        for (std::uint32_t length = 1; length < known; ++length) {
            std::uint32_t same = 0;
            while (same + length < known && back(same) == back(same + length)) ++same;
            if (same != 0 && (same + length == known || same >= trail_size / 2)) return length;
        }
        return 0;
    }

    STANCE_COLD void report_cycle(const ChartData& chart) const {
        const std::uint32_t known = count_ < trail_size ? count_ : trail_size;
        const std::uint32_t length = period(known);
        std::string states;
        for (std::uint32_t steps = length != 0 ? length + 1 : known; steps-- != 0;) {
            append(states, {describe_state(chart.draft, chart.states[back(steps)].declared), steps == 0 ? "" : " -> "});
        }
        report(&chart, {states, length != 0 ? " repeated for more than " : " ended a chain of more than ",
                        Number{chart.max_steps},
                        " steps in one call.\nAdd a guard to one of these transitions, or drop immediately() or the "
                        "event that drives it so that it waits for the next update. If the chain does end, raise "
                        "max_steps()."});
    }

    std::uint32_t count_ = 0;
    StateIndex trail_[trail_size];
};

}  // namespace stance::detail
