#pragma once

#include <cstddef>
#include <vector>

#include <stance/crowd.hpp>
#include <stance/stance.hpp>

#include "machines/harness.hpp"

namespace workload {

/// All the agents in one `Crowd`, of the chart that `make_chart` builds.
template <auto make_chart, Agent A = Enemy>
struct InCrowd {
    explicit InCrowd(std::size_t count) : agents{make_agents<A>(count)}, machines{make_chart()} {
        for (A& agent : agents) machines.add(agent);
    }

    void frame() { machines.update(agents, frame_seconds); }

    template <class Event>
    void send(std::size_t agent, const Event& event) {
        machines.send(agents, agent, event);
    }

    std::vector<A> agents;
    stance::Crowd<A> machines;
};

}  // namespace workload
