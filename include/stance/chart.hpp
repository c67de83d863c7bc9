#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <stance/detail/chart_data.hpp>
#include <stance/detail/topology.hpp>
#include <stance/ids.hpp>

namespace stance {

/// A built state machine: immutable, and safe to share among threads as far as its captures and shared objects are.
/// This is a cheap handle, and every machine that uses the chart keeps it alive. Queries never fail.
template <class C>
class Chart {
public:
    Chart() = default;

    /// False for a default one, and for the result of a failed `build()`.
    explicit operator bool() const noexcept { return inside_.valid(); }

    friend bool operator==(const Chart& a, const Chart& b) noexcept { return a.inside_.get() == b.inside_.get(); }

    /// The state at a path from the root, such as "Standing/Idle".
    [[nodiscard]] std::optional<StateId> find(std::string_view path) const noexcept {
        const StateId id = detail::find_state(inside_.get(), path);
        return id ? std::optional{id} : std::nullopt;
    }

    /// The reverse of `find`; empty for an id that is null or from another chart.
    [[nodiscard]] std::string path(StateId id) const {
        std::string text;
        if (owns(id)) detail::append_path(text, inside_.get()->draft, id.index());
        return text;
    }

    /// The last part of the path. It lasts as long as the chart.
    [[nodiscard]] std::string_view name(StateId id) const noexcept {
        return owns(id) ? inside_.get()->draft.name(id.index()) : std::string_view{};
    }

    /// Null for a top-level state.
    [[nodiscard]] StateId parent(StateId id) const noexcept {
        return owns(id) ? inside_.get()->declared_id(inside_.get()->draft.states[id.index()].parent) : StateId{};
    }

private:
    friend struct detail::Access;

    explicit Chart(detail::ChartShare given_share) noexcept : inside_{std::move(given_share)} {}

    [[nodiscard]] bool owns(StateId id) const noexcept { return inside_.valid() && inside_.get()->owns(id); }

    detail::ChartShare inside_;
};

}  // namespace stance
