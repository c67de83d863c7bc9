// The ids of a crowd's agents.
//
// An id is a handle and a generation. Each handle belongs to one agent at a time, and its generation rises when that
// agent goes. The ids of the agents come first in one list, by index, and then those that newcomers will get.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include <stance/detail/base/owners.hpp>
#include <stance/ids.hpp>

namespace stance::detail {

class AgentIds {
public:
    /// The other 36 bits count generations, so an id comes round again only after 2^36 removals from one handle.
    static constexpr unsigned handle_bits = 28;
    static constexpr std::size_t most_agents = (std::size_t{1} << handle_bits) - 1;

    [[nodiscard]] STANCE_INLINE AgentId id(std::size_t agent) const noexcept {
        return Access::make<AgentId>(ids_[agent]);
    }

    /// `size` is the crowd's.
    [[nodiscard]] STANCE_INLINE std::optional<std::size_t> find(AgentId id, std::size_t size) const noexcept {
        const std::uint64_t number = Access::inside(id);
        if (handle_of(number) >= indices_.size()) return std::nullopt;
        const std::size_t agent = indices_[handle_of(number)];
        if (agent >= size || ids_[agent] != number) return std::nullopt;
        return agent;
    }

    /// All that have been made, for a save.
    [[nodiscard]] const Vector<std::uint64_t>& all() const noexcept { return ids_; }

    void reserve(std::size_t agents) {
        if (agents <= ids_.capacity() && agents <= indices_.capacity()) return;
        const std::size_t room = agents > 2 * ids_.size() ? agents : 2 * ids_.size();
        ids_.reserve(room);
        indices_.reserve(room);
    }

    /// Sees to it that the index has an id. @pre There is room for it.
    STANCE_INLINE void provide(std::size_t agent) noexcept {
        STANCE_ASSERT(agent <= ids_.size() && agent < ids_.capacity() && agent < most_agents);
        if (agent != ids_.size()) return;
        ids_.push_back(agent + 1);
        indices_.push_back(static_cast<std::uint32_t>(agent));
    }

    /// Retires an agent's id, and gives its index to the last agent.
    STANCE_INLINE void erase(std::size_t agent, std::size_t last) noexcept {
        const std::uint64_t next = ids_[agent] + (std::uint64_t{1} << handle_bits);
        place(ids_[last], agent);
        place(next, last);
    }

    /// Takes the list that a save had. @return false if no crowd could have had it.
    bool restore(Vector<std::uint64_t> ids) {
        ids_ = std::move(ids);
        indices_.assign(ids_.size(), none_yet);
        for (std::size_t agent = 0; agent < ids_.size(); ++agent) {
            const std::size_t handle = handle_of(ids_[agent]);
            if (handle >= ids_.size() || indices_[handle] != none_yet) return false;
            indices_[handle] = static_cast<std::uint32_t>(agent);
        }
        return true;
    }

private:
    STANCE_HIDDEN static constexpr std::uint32_t none_yet = ~std::uint32_t{0};

    /// That of a null id, or of an FSM's, is past the end of any list.
    STANCE_INLINE static std::size_t handle_of(std::uint64_t number) noexcept {
        return static_cast<std::size_t>((number - 1) & most_agents);
    }

    STANCE_INLINE void place(std::uint64_t number, std::size_t agent) noexcept {
        ids_[agent] = number;
        indices_[handle_of(number)] = static_cast<std::uint32_t>(agent);
    }

    Vector<std::uint64_t> ids_;
    Vector<std::uint32_t> indices_;  // for each handle
};

}  // namespace stance::detail
