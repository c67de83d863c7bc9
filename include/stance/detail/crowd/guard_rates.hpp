// How often each guard has held of late. That decides which of its two loops is quicker, and changes no result.
#pragma once

#include <cstddef>
#include <cstdint>

#include <stance/detail/base/config.hpp>

namespace stance::detail {

class GuardRates {
public:
    /// Whether a branch on a candidate's guard would cost more than it saves.
    [[nodiscard]] STANCE_INLINE bool holds_often(std::uint32_t candidate) const noexcept {
        return scores_[candidate % count] >= 0;
    }

    STANCE_INLINE void note(std::uint32_t candidate, std::ptrdiff_t asked, std::ptrdiff_t held) noexcept {
        std::int16_t& score = scores_[candidate % count];
        const std::ptrdiff_t moved = score + one_in * held - asked;
        score = static_cast<std::int16_t>(moved < -memory ? -memory : moved > memory ? memory : moved);
    }

private:
    static constexpr std::uint32_t count = 256;
    static constexpr std::ptrdiff_t one_in = 20;    // the rate at which the two loops cost the same
    static constexpr std::ptrdiff_t memory = 2000;  // in agents, so that small groups do not make it waver

    std::int16_t scores_[count] = {};
};

}  // namespace stance::detail
