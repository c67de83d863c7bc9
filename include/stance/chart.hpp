#pragma once
#pragma push_macro("new")
#undef new

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <stance/detail/chart/chart_data.hpp>
#include <stance/detail/chart/nearest_path.hpp>
#include <stance/detail/chart/topology.hpp>
#include <stance/ids.hpp>

namespace stance {

/// A built state machine: immutable, and safe to share among threads as far as its captures and shared objects are.
/// This is a cheap handle, and every machine that uses the chart keeps it alive. Only `at` can fail.
template <class C>
class Chart {
public:
    Chart() = default;

    /// False for a default one, and for the result of a failed `build()`.
    explicit operator bool() const noexcept { return inside_.valid(); }

    friend bool operator==(const Chart& a, const Chart& b) noexcept { return a.inside_.get() == b.inside_.get(); }

    /// The state at a path from the root, such as "Standing/Idle", or else the only state that has this name.
    [[nodiscard]] std::optional<StateId> find(std::string_view path) const noexcept {
        const StateId id = detail::find_state(inside_.get(), path);
        return id ? std::optional{id} : std::nullopt;
    }

    /// Like `find`, but text that names no state, or several, is an error, which suggests the nearest path. If the
    /// chart's `on_error` returns, the id is null.
    [[nodiscard]] StateId at(std::string_view path) const {
        if (!*this) {
            detail::report(inside_.get(),
                           {"at(\"", path, "\") needs a built chart. Use the result of a build() that succeeded."});
        }
        return detail::named_state(inside_.get(), path);
    }

    /// The reverse of `find`; empty for an id that is null or from another chart.
    [[nodiscard]] std::string path(StateId id) const {
        std::string text;
        if (const std::uint32_t state = declared(id)) detail::append_path(text, data().draft, state);
        return text;
    }

    /// The last part of the path. It lasts as long as the chart.
    [[nodiscard]] std::string_view name(StateId id) const noexcept {
        const std::uint32_t state = declared(id);
        return state != 0 ? data().draft.name(state) : std::string_view{};
    }

    /// Null for a top-level state.
    [[nodiscard]] StateId parent(StateId id) const noexcept {
        const std::uint32_t state = declared(id);
        return state != 0 ? data().declared_id(data().draft.states[state].parent) : StateId{};
    }

    /// The first transition from `source` that was `named` so. A null source stands for the builder's `any()`.
    [[nodiscard]] std::optional<TransitionId> find_transition(StateId source, std::string_view name) const noexcept {
        const std::uint32_t state = declared(source);
        if (!inside_.valid() || name.empty() || (source && state == 0)) return std::nullopt;
        const detail::Draft& draft = data().draft;
        for (auto next = draft.states[state].transitions.first; next != detail::none;) {
            if (draft.text(draft.transitions[next].name) == name) return data().transition_id(next);
            next = draft.transitions[next].next;
        }
        return std::nullopt;
    }

    /// What `named` gave it, or empty.
    [[nodiscard]] std::string_view name(TransitionId id) const noexcept {
        return owns(id) ? data().draft.text(data().draft.transitions[id.index()].name) : std::string_view{};
    }

    /// For an `any()` it is the scope, and null for the builder's.
    [[nodiscard]] StateId source(TransitionId id) const noexcept {
        return owns(id) ? data().declared_id(data().draft.transitions[id.index()].source) : StateId{};
    }

    /// As they were given to `to`, so one may be a history. A reaction has none. They last as long as the chart.
    [[nodiscard]] std::span<const StateId> targets(TransitionId id) const noexcept {
        constexpr std::span<const StateId> nothing;
        if (!owns(id)) return nothing;
        const detail::Range targets = data().transitions[id.index()].targets;
        return {data().target_ids.begin() + targets.first, targets.size()};
    }

    /// Histories count as states. Each id's `index()` is below its count.
    [[nodiscard]] std::size_t state_count() const noexcept { return *this ? data().draft.states.size() - 1 : 0; }
    [[nodiscard]] std::size_t transition_count() const noexcept { return *this ? data().transitions.size() : 0; }

    /// The reverse of an id's `index()`; null past the end.
    [[nodiscard]] StateId state_at(std::size_t index) const noexcept {
        return index < state_count() ? data().declared_id(static_cast<std::uint32_t>(index + 1)) : StateId{};
    }
    [[nodiscard]] TransitionId transition_at(std::size_t index) const noexcept {
        return index < transition_count() ? data().transition_id(static_cast<std::uint32_t>(index)) : TransitionId{};
    }

private:
    friend struct detail::Access;

    explicit Chart(detail::ChartShare given_share) noexcept : inside_{std::move(given_share)} {}

    [[nodiscard]] const detail::ChartData& data() const noexcept { return *inside_.get(); }
    [[nodiscard]] bool owns(TransitionId id) const noexcept { return *this && data().owns(id); }

    /// The state's place in the draft; 0, which is the root's, if the id names none of this chart's.
    [[nodiscard]] std::uint32_t declared(StateId id) const noexcept {
        const std::uint32_t state = *this ? data().declared_of(id) : detail::none;
        return state == detail::none ? 0 : state;
    }

    detail::ChartShare inside_;
};

}  // namespace stance

#pragma pop_macro("new")
