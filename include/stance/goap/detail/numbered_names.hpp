#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <stance/detail/base/owners.hpp>
#include <stance/goap/detail/buffers.hpp>

namespace stance::detail::planning {

/// Distinct names, numbered in the order added.
class NumberedNames {
public:
    [[nodiscard]] std::size_t size() const noexcept { return names_.size(); }
    [[nodiscard]] const std::string& operator[](std::size_t index) const noexcept { return names_[index]; }

    [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const noexcept {
        const std::size_t at = place_of(name);
        if (at == sorted_.size() || names_[sorted_[at]] != name) return std::nullopt;
        return sorted_[at];
    }

    /// `name` must be new. A failed allocation changes nothing.
    std::uint32_t add(std::string_view name) {
        std::string copy{name};
        const auto index = static_cast<std::uint32_t>(names_.size());
        const auto at = static_cast<std::ptrdiff_t>(place_of(name));
        make_room(sorted_);
        names_.push_back(std::move(copy));
        sorted_.insert(sorted_.begin() + at, index);
        return index;
    }

private:
    [[nodiscard]] std::size_t place_of(std::string_view name) const noexcept {
        std::size_t low = 0;
        for (std::size_t high = sorted_.size(); low < high;) {
            const std::size_t middle = low + (high - low) / 2;
            if (names_[sorted_[middle]] < name) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    Vector<std::string> names_;
    Vector<std::uint32_t> sorted_;
};

}  // namespace stance::detail::planning
