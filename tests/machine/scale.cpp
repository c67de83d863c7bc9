#include <vector>

#include "machine/rig.hpp"
#include "support/allocations.hpp"
#include "support/errors.hpp"

using support::error_of;
using support::mentions;

namespace {

enum class Code {};

/// States in a ring, each of which leaves on one of `size / 10` events.
stance::Chart<int> ring(int size) {
    stance::Builder<int> builder;
    std::vector<stance::StateRef<int>> states;
    states.reserve(static_cast<std::size_t>(size));
    for (int state = 0; state < size; ++state) states.push_back(builder.state(std::to_string(state)));
    for (std::size_t state = 0; state < states.size(); ++state) {
        const auto code = static_cast<Code>(state % (states.size() / 10));
        states[state].to(states[(state + 1) % states.size()]).on(code).then([](int& steps) { ++steps; });
    }
    return builder.build();
}

/// @return the innermost state.
Rig::Ref nest(Rig& rig, int depth) {
    Rig::Ref state = rig.builder.state("S");
    for (int level = 1; level < depth; ++level) {
        state.on_enter([](Rig& self) { ++self.count; }).on_stay([](Rig& self) { ++self.count; });
        state = level % 2 == 0 ? state.parallel("S") : state.state("S");
    }
    return state;
}

}  // namespace

TEST_CASE("Ten thousand states with a thousand events build and run") {
    stance::FSM<int> fsm{ring(10'000)};
    int steps = 0;
    fsm.start(steps);
    for (int state = 0; state < 9'999; ++state) {
        fsm.send(steps, static_cast<Code>((state + 500) % 1'000));
        fsm.send(steps, static_cast<Code>(state % 1'000));
    }
    CHECK(steps == 9'999);
    CHECK(fsm.is_in("9999"));
}

TEST_CASE("The memory that building takes grows in line with the chart") {
    const auto bytes_for = [](int size) {
        const support::AllocationCounter counter;
        ring(size);
        return counter.bytes();
    };
    // Arrays grow by doubling, so ten times the chart can take up to twenty times the memory.
    CHECK(bytes_for(10'000) < 20 * bytes_for(1'000));
}

TEST_CASE_METHOD(Rig, "States nest a thousand deep") {
    const Ref innermost = nest(*this, 1'000);
    innermost.to(state("Out")).on(Key::a);
    start();
    update();
    CHECK(count == 2 * 999);
    CHECK(fsm.current() == innermost.id());
    CHECK(send(Key::a) == "+Out");
}

TEST_CASE_METHOD(Rig, "A thousand regions all take one event") {
    const Ref all = builder.parallel("All");
    for (int number = 0; number < 1'000; ++number) {
        const Ref region = all.state(std::to_string(number));
        const Ref busy = region.state("Busy");
        busy.to(region.final_state("Done")).on(Key::a).then([](Rig& rig) { ++rig.count; });
        region.react().on_done().then([](Rig& rig) { ++rig.count; });
    }
    all.to(state("Out")).on_done();
    start();
    CHECK(fsm.active().size() == 1'000);
    CHECK(send(Key::a) == "+Out");
    CHECK(count == 2'000);
}

TEST_CASE_METHOD(Rig, "A chart may have 65,000 states, and no more") {
    for (int number = 1; number < 65'000; ++number) builder.state(std::to_string(number));
    const Ref last = state("Last");
    SECTION("at the limit") {
        start();
        CHECK(go_to(last) == "+Last");
    }
    SECTION("past it") {
        state("TooMany");
        CHECK(mentions(error_of([&] { build(); }), "65001 states and histories, and the limit is 65000"));
    }
}

TEST_CASE_METHOD(Rig, "A chart that is too deep, or has too many transitions, is refused") {
    SECTION("depth") {
        nest(*this, 1'001);
        CHECK(mentions(error_of([&] { build(); }), "is nested too deep. Flatten the chart: the limit is 1000"));
    }
    SECTION("transitions") {
        const Ref a = state("A");
        for (int number = 0; number <= 1'000'000; ++number) a.to(a);
        CHECK(mentions(error_of([&] { build(); }), "1000001 transitions, and the limit is 1000000"));
    }
}

TEST_CASE_METHOD(Rig, "Regions take their transitions in the call that enters them, however many there are") {
    const int regions = GENERATE(2, 9, 40);
    const Ref idle = builder.state("Idle");
    const Ref all = builder.parallel("All");
    idle.to(all).on(Key::a);
    for (int number = 0; number < regions; ++number) {
        const Ref region = all.state(std::to_string(number));
        const Ref first = region.state("First");
        first.to(region.state("Second").on_enter([](Rig& rig) { rig.log += '.'; })).immediately();
    }
    start();
    CHECK(send(Key::a) == std::string(static_cast<std::size_t>(regions), '.'));
}
