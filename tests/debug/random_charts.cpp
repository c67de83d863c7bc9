// Holds explain and lint to what machines really do, on random charts.
#include <cstdint>
#include <random>
#include <set>
#include <string>
#include <vector>

#include <stance/debug.hpp>

#include "charts.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using charts::Order;
using Obstacle = stance::Explanation::Obstacle;

namespace {

struct Switches {
    std::uint32_t bits = 0;
};

using Transitions = std::set<stance::TransitionId>;

class Dice {
public:
    explicit Dice(std::uint32_t seed) : engine_{seed} {}
    std::uint32_t roll(std::size_t sides) { return static_cast<std::uint32_t>(engine_() % sides); }

private:
    std::mt19937 engine_;
};

void add_children(Dice& dice, std::vector<stance::StateRef<Switches>>& states, stance::StateRef<Switches> parent,
                  bool parallel, int depth) {
    states.push_back(parent);
    const std::uint32_t count = depth == 0 ? 0 : parallel ? 2 : dice.roll(3);
    for (std::uint32_t child = 0; child < count; ++child) {
        const bool splits = dice.roll(3) == 0;
        const std::string name = std::to_string(child);
        add_children(dice, states, splits ? parent.parallel(name) : parent.state(name), splits, depth - 1);
    }
    if (count != 0 && !parallel && dice.roll(3) == 0) parent.to(parent.final_state("end")).on<charts::Hit>().local();
}

stance::Chart<Switches> random_chart(Dice& dice, bool keeps_events = false) {
    stance::Builder<Switches> b;
    b.max_steps(20);
    std::vector<stance::StateRef<Switches>> states;
    add_children(dice, states, b.parallel("P"), true, 3);
    add_children(dice, states, b.state("Q"), false, 2);
    states[1].paused_while([](const Switches& s) { return s.bits % 5 == 0; });
    const auto pick = [&] { return states[dice.roll(states.size())]; };
    for (std::size_t left = states.size() * 2; left != 0; --left) {
        const stance::StateRef<Switches> source = pick();
        stance::StateRef<Switches> target = pick();
        if (target == states[0] && dice.roll(2) == 0)
            target = dice.roll(2) == 0 ? target.history() : target.deep_history();
        auto transition = dice.roll(5) == 0 ? source.any().to(target) : source.to(target);
        const std::uint32_t wait = dice.roll(12);
        if (wait < 4) {
            const auto on_order = transition.on(static_cast<Order>(wait % 2));
            if (keeps_events && dice.roll(2) == 0) on_order.within(dice.roll(4));
        }
        if (wait == 4) transition.on<Order>();
        if (wait == 5) transition.on_done();
        if (wait == 6) transition.immediately();
        if (dice.roll(3) == 0) transition.after(dice.roll(3));
        if (dice.roll(8) == 0) transition.before(3);
        if (dice.roll(4) != 0)
            transition.when([bit = dice.roll(8)](const Switches& s) { return (s.bits >> bit) % 2 != 0; });
    }
    return b.build();
}

/// The transitions of the first step that a recorder holds.
Transitions first_step(const stance::Recorder& recorder) {
    Transitions fired;
    for (std::size_t at = 0; at < recorder.size() && recorder[at].kind() != stance::Observation::Kind::entered; ++at) {
        if (recorder[at].transition()) fired.insert(recorder[at].transition());
    }
    return fired;
}

/// Drives a machine at random, and calls `judge(explanation, recorder)` after each call that takes no time.
template <class Judge>
void wander(Dice& dice, const stance::Chart<Switches>& chart, Judge judge) try {
    Switches switches;
    stance::Recorder recorder;
    stance::FSM fsm{chart};
    fsm.start(switches);
    observe(fsm, recorder);
    for (int turn = 0; turn < 40; ++turn) {
        recorder.clear();
        switches.bits = dice.roll(256);
        if (turn % 2 == 0) {
            const auto order = static_cast<Order>(dice.roll(2));
            const stance::Explanation why = explain(fsm, switches, order);
            fsm.send(switches, order);
            judge(why, recorder);
        } else {
            const stance::Explanation why = explain(fsm, switches);
            fsm.update(switches, 0);
            judge(why, recorder);
            fsm.update(switches, dice.roll(2));
            fsm.send(switches, charts::Hit{});
        }
    }
} catch (const stance::Error& error) {
    // Endless immediately() steps leave a machine in a state where it could not otherwise rest, so the walk ends.
    REQUIRE(support::mentions(error.what(), "in one call"));
}

}  // namespace

TEST_CASE("what explain calls ready is what fires, and what it calls outranked has a rival") {
    int outranked = 0;
    for (std::uint32_t seed = 0; seed < 200; ++seed) {
        INFO("seed " << seed);
        Dice dice{seed};
        const stance::Chart<Switches> chart = random_chart(dice);
        REQUIRE(chart);
        wander(dice, chart, [&](const stance::Explanation& why, const stance::Recorder& recorder) {
            // A settling step comes before the polled one, so then the first step is only a part of what is ready.
            const bool settled = !recorder.empty() && recorder[0].cause() == stance::Observation::Cause::immediate;
            const Transitions fired = first_step(recorder);
            Transitions ready;
            for (const stance::Explanation::Prospect& prospect : why) {
                const bool counts = !settled || fired.contains(prospect.transition);
                if (prospect.obstacle == Obstacle::nothing && counts) ready.insert(prospect.transition);
                if (prospect.obstacle != Obstacle::outranked) continue;
                ++outranked;
                REQUIRE(why.find(prospect.rival) != nullptr);
            }
            REQUIRE((ready == fired));
        });
    }
    CHECK(outranked > 1000);
}

TEST_CASE("nothing that lint calls unreachable or shadowed ever happens") {
    std::size_t unreachable = 0;
    std::size_t shadowed = 0;
    for (std::uint32_t seed = 0; seed < 200; ++seed) {
        INFO("seed " << seed);
        Dice dice{seed};
        const stance::Chart<Switches> chart = random_chart(dice, true);
        std::set<stance::StateId> states;
        Transitions transitions;
        for (const stance::LintWarning& warning : lint(chart)) {
            if (warning.kind == stance::LintWarning::Kind::repeating_transition) continue;
            if (warning.transition) transitions.insert(warning.transition);
            if (!warning.transition) states.insert(warning.state);
        }
        unreachable += states.size();
        shadowed += transitions.size();
        wander(dice, chart, [&](const stance::Explanation&, const stance::Recorder& recorder) {
            for (std::size_t at = 0; at < recorder.size(); ++at) {
                const bool warned =
                    states.contains(recorder[at].state()) || transitions.contains(recorder[at].transition());
                if (warned) FAIL(recorder[at].text());
            }
        });
    }
    CHECK(unreachable > 20);
    CHECK(shadowed > 100);
}
