#include <array>
#include <vector>

#include "model/actor.hpp"
#include "model/script.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"

namespace model {
namespace {

void play(const Script& script, Actor& actor, Index from, Index to) {
    for (Index call = from; call < to; ++call) script.expect(call, actor.apply(script.calls[call]));
}

}  // namespace

TEST_CASE("A machine restored by assignment replays the same trace, and the assignment allocates nothing") {
    long steps = 0;
    for (std::uint64_t seed = first_seed(); steps < step_budget() / 3; ++seed) {
        INFO("seed " << seed);
        const Script script{seed};
        const BuiltChart built{script.scenario.sketch};
        const Index end = script.calls.size();
        if (end == 0) continue;
        const Index middle = 1 + Random{seed}.below(end);
        Actor actor{built, script.agent()};
        play(script, actor, 0, middle);
        Actor snapshot = actor;
        play(script, actor, middle, end);

        actor.agent = snapshot.agent;
        REQUIRE(support::allocations_in([&] { actor.fsm = snapshot.fsm; }) == 0);
        std::uint64_t checksum = 0;
        REQUIRE(support::allocations_in([&] { checksum = actor.fsm.checksum(); }) == 0);
        REQUIRE(checksum == snapshot.fsm.checksum());
        play(script, actor, middle, end);

        Actor moved = std::move(snapshot);
        play(script, moved, middle, end);
        steps += script.steps;
    }
}

TEST_CASE(
    "A machine that is reloaded before every call, into another build of its chart, behaves as one that never was") {
    long steps = 0;
    for (std::uint64_t seed = first_seed(); steps < step_budget() / 8; ++seed) {
        INFO("seed " << seed);
        const Script script{seed};
        const std::array builds{BuiltChart{script.scenario.sketch}, BuiltChart{script.scenario.sketch}};
        std::array actors{Actor{builds[0], script.agent()}, Actor{builds[1], script.agent()}};
        for (Index call = 0; call < script.calls.size(); ++call) {
            const Actor& saved = actors[call % 2];
            Actor& loaded = actors[1 - call % 2];
            const std::vector<std::byte> bytes = saved.fsm.save();
            const auto result = loaded.fsm.load(bytes);
            INFO(result.message());
            REQUIRE(static_cast<bool>(result));
            if (loaded.fsm.save() != bytes) FAIL("the loaded machine saves differently, before call " << call);
            if (loaded.fsm.checksum() != saved.fsm.checksum()) FAIL("the checksum differs, before call " << call);
            loaded.agent = saved.agent;
            script.expect(call, loaded.apply(script.calls[call]));
            if ((loaded.fsm.checksum() == saved.fsm.checksum()) != (loaded.fsm.save() == bytes)) {
                FAIL("the checksum and the save disagree on whether call " << call << " changed the machine");
            }
        }
        steps += script.steps;
    }
}

}  // namespace model
