#pragma once

#include <cstddef>

#include <stance/detail/base/owners.hpp>
#include <stance/fsm.hpp>
#include <stance/goap/detail/turn.hpp>
#include <stance/goap/phase.hpp>

namespace stance::detail::planning {

/// An agent's whole value. The machine is the first member, so a copy in the middle of a call is refused at once.
template <class C>
struct AgentData {
    FSM<Turn<C>> machine;
    Shared<RoleData<C>> role;
    Mind mind;
    Vector<OwnedAction<C>> objects;

    AgentData() = default;
    explicit AgentData(const Shared<RoleData<C>>& shared)
        : machine{shared->states.chart},
          role{shared},
          mind{shared->domain, shared->goals.size()},
          objects{shared->prototypes} {}

    [[nodiscard]] bool has_room_for(const AgentData& other) const noexcept {
        return role == other.role && mind.steps.room() >= other.mind.steps.room();
    }

    /// Assigns in place, given room. Only the copying of objects can fail, so that goes first.
    void overwrite(const AgentData& other) {
        STANCE_ASSERT(has_room_for(other));
        for (std::size_t at = 0; at < objects.size(); ++at) objects[at].stage(other.objects[at]);
        machine = other.machine;
        mind = other.mind;
        for (OwnedAction<C>& object : objects) object.commit();
    }

    /// Leaves nothing of a stopped agent's last life. If copying an object throws, nothing has changed.
    void renew() {
        STANCE_ASSERT(!machine.running());
        for (std::size_t at = 0; at < objects.size(); ++at) objects[at].stage(role->prototypes[at]);
        for (OwnedAction<C>& object : objects) object.commit();
        mind.renew();
    }

    [[nodiscard]] goap::Phase phase() const noexcept {
        if (!machine.running()) return goap::Phase::stopped;
        if (machine.is_in(role->states.plan)) return goap::Phase::plan;
        return machine.is_in(role->states.move_to) ? goap::Phase::move_to : goap::Phase::animate;
    }
};

}  // namespace stance::detail::planning
