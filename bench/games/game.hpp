// What the whole games share. Each game's frame has its events, its update and whatever else it does, and is played by
// a switch for each agent, by an FSM for each, and by a crowd.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <stance/crowd.hpp>
#include <stance/stance.hpp>

#include "machines/harness.hpp"

namespace workload {

/// An FSM with the calls of a switch.
template <auto make_chart, Agent A>
struct OwnFsm {
    explicit OwnFsm(A& agent) : fsm{chart()} { fsm.start(agent); }

    static const stance::Chart<A>& chart() {
        static const stance::Chart<A> shared = make_chart();
        return shared;
    }

    STANCE_INLINE void update(A& agent, float dt) { fsm.update(agent, dt); }

    template <class Event>
    STANCE_INLINE void send(A& agent, const Event& event) {
        fsm.send(agent, event);
    }

    [[nodiscard]] bool finished() const { return fsm.finished(); }

    stance::FSM<A> fsm;
};

/// A machine for each agent.
template <class Machine, Agent A>
struct Singly {
    void add(std::uint32_t number) { machines.emplace_back(agents.emplace_back(number)); }

    void update(float dt) {
        for (std::size_t at = 0; at < agents.size(); ++at) machines[at].update(agents[at], dt);
    }

    template <class Event>
    STANCE_INLINE void send(std::size_t agent, const Event& event) {
        machines[agent].send(agents[agent], event);
    }

    void erase_finished() {
        for (std::size_t at = agents.size(); at-- != 0;) {
            if (!machines[at].finished()) continue;
            agents[at] = agents.back();
            machines[at] = std::move(machines.back());
            agents.pop_back();
            machines.pop_back();
        }
    }

    std::vector<A> agents;
    std::vector<Machine> machines;
};

template <auto make_chart, Agent A>
struct Together {
    void add(std::uint32_t number) { crowd.add(agents.emplace_back(number)); }
    void update(float dt) { crowd.update(agents, dt); }

    template <class Event>
    STANCE_INLINE void send(std::size_t agent, const Event& event) {
        crowd.send(agents, agent, event);
    }

    void erase_finished() { crowd.erase_finished(agents); }

    std::vector<A> agents;
    stance::Crowd<A> crowd{make_chart()};
};

/// `Cast` is one of the two above, and `Play` has a frame of the game.
template <class Cast, class Play>
struct Game : Cast {
    explicit Game(std::size_t count) : wanted{count} { fill(); }

    void frame() { Play::frame(*this); }

    void fill() {
        while (this->agents.size() < wanted) this->add(born++);
    }

    /// The index of an agent, at random.
    std::size_t anyone() {
        next_random(seed);
        return static_cast<std::size_t>(std::uint64_t{seed} * this->agents.size() >> 32U);
    }

    std::size_t wanted;
    std::uint32_t born = 0;
    std::uint32_t seed = 1;
};

template <class Play, class Switch, auto make_chart, Agent A>
bool register_game(const std::string& name) {
    using Switches = Game<Singly<Switch, A>, Play>;
    constexpr int agents = 20'000;
    benchmark::RegisterBenchmark((name + "/switch").c_str(), crowd<Switches, Switches>)->Arg(agents);
    benchmark::RegisterBenchmark((name + "/crowd").c_str(), crowd<Game<Together<make_chart, A>, Play>, Switches>)
        ->Arg(agents);
    benchmark::RegisterBenchmark((name + "/fsm").c_str(), crowd<Game<Singly<OwnFsm<make_chart, A>, A>, Play>, Switches>)
        ->Arg(agents);
    return true;
}

}  // namespace workload
