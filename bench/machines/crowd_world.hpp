#pragma once

#include <cstddef>
#include <vector>

#include <stance/crowd.hpp>

#include "machines/harness.hpp"

namespace workload {

template <stance::Chart<Enemy> (*make_chart)()>
struct InCrowd {
    explicit InCrowd(std::size_t count) : agents{make_enemies(count)}, machines{make_chart()} {
        for (Enemy& enemy : agents) machines.add(enemy);
    }

    void frame() { machines.update(agents, frame_seconds); }

    std::vector<Enemy> agents;
    stance::Crowd<Enemy> machines;
};

}  // namespace workload
