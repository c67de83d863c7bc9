#include <new>
#include <optional>
#include <vector>

#include "machine/rig.hpp"
#include "support/allocations.hpp"

using support::allocations_in;

namespace {

using Builder = stance::Builder<int>;
using Machine = stance::FSM<int>;

struct Counter : stance::State<int> {
    void enter(int&, Control&) override { ++visits; }
    int visits = 0;
};

struct Route : stance::State<int> {
    std::vector<int> waypoints{1, 2, 3};
};

void add_flat_states(Builder& builder) {
    const auto a = builder.state("A").on_stay([](int& frames) { ++frames; });
    const auto b = builder.state("B").on_enter([](Control& control) {
        for (int damage = 0; damage < 8; ++damage) control.raise(Hit{damage});
    });
    a.to(b).on(Key::a);
    b.react().on<Hit>().then([](int& hits) { ++hits; });
    b.to(a).after(1s);
    builder.any().to(builder.final_state("Dead")).on(Key::c);
}

/// Uses each kind of memory that a chart or a machine can have.
stance::Chart<int> rich_chart() {
    Builder builder;
    const auto both = builder.parallel("Both");
    const auto left = both.state("Left", Route{}).every(1s, [text = std::string(50, 'x')] {});
    const auto right = both.state("Right", Route{});
    left.state("Shared", std::make_shared<Counter>()).to(left.deep_history()).after([] { return 2; });
    right.state("Busy").to(right.final_state("Done")).on<Hit>().via(stance::Transition<int>{}).named("finish");
    builder.on_error([text = std::string(50, 'x')](const stance::Error& error) { throw error; });
    return builder.build();
}

/// Fails each allocation of `work` in turn, checking that nothing leaks and then calling `after_failure`.
/// @return how many allocations there were to fail.
template <class Work, class AfterFailure>
std::size_t fail_each_allocation(Work work, AfterFailure after_failure) {
    for (std::size_t successes = 0;; ++successes) {
        const support::AllocationCounter counter;
        try {
            const support::FailingAllocation failing{successes};
            work();
            return successes;
        } catch (const std::bad_alloc&) {
        }
        const std::ptrdiff_t leaked = counter.live();
        INFO("after " << successes << " allocations");
        CHECK(leaked == 0);
        after_failure();
    }
}

}  // namespace

static_assert(sizeof(Machine) <= 64);

TEST_CASE("A machine takes no heap for a plain flat chart and one block for any other, and none to run") {
    Builder builder;
    add_flat_states(builder);
    std::size_t blocks = 1;
    SECTION("flat") { blocks = 0; }
    SECTION("an owned object") { builder.state("C", Counter{}); }
    SECTION("every") {
        builder.state("C").every(1s, [] {});
    }
    SECTION("a computed delay") {
        builder.any().react().manual().after([] { return 1; });
    }
    SECTION("parallel, with history") {
        const auto both = builder.parallel("Both");
        both.state("Left").state("Inner");
        both.state("Right");
        builder.any().to(both.deep_history()).on(Key::b);
    }
    const auto chart = builder.build();
    int actions = 0;
    Machine fsm;
    CHECK(allocations_in([&] {
              fsm = Machine{chart};
              fsm.start(actions);
          }) == blocks);
    CHECK(allocations_in([&] { return Machine{fsm}; }) == blocks);
    CHECK(allocations_in([&] {
              fsm.update(actions, 1);
              fsm.send(actions, Key::a);
              fsm.update(actions, 1);
              fsm.send(actions, Key::b);
              fsm.send(actions, Key::c);
              Machine moved = std::move(fsm);
              moved.stop(actions);
          }) == 0);
    CHECK(actions == 9);
}

TEST_CASE("Building leaks nothing, whichever allocation fails") {
    CHECK(fail_each_allocation(rich_chart, [] {}) > 10);
}

TEST_CASE("Making, copying and assigning a machine leave all as it was, whichever allocation fails") {
    const auto chart = rich_chart();
    const stance::StateId left = *chart.find("Both/Left");
    int context = 0;
    Machine source{chart};
    source.start(context);
    source.send(context, Hit{});
    source.get<Route>(left)->waypoints.assign(20, 0);
    source.get<Route>(*chart.find("Both/Right"))->waypoints.assign(20, 0);
    CHECK(fail_each_allocation([&] { Machine{chart}.start(context); }, [] {}) == 3);
    CHECK(fail_each_allocation([&] { return Machine{source}; }, [] {}) == 3);

    for (const stance::Chart<int>& first_chart : {chart, rich_chart()}) {
        Machine target{first_chart};
        target.start(context);
        const auto intact = [&] {
            CHECK(target.is_in("Both/Right/Busy"));
            CHECK(target.get<Route>(*first_chart.find("Both/Left"))->waypoints.size() == 3);
        };
        CHECK(fail_each_allocation([&] { target = source; }, intact) >= 2);
        CHECK(target.is_in("Both/Right/Done"));
        CHECK(target.get<Route>(left)->waypoints.size() == 20);
    }
}

TEST_CASE("A start whose queue cannot grow leaks nothing, and leaves a machine that runs") {
    Builder builder;
    const auto a = builder.state("A").on_enter([](Control& control) {
        for (int event = 0; event < 20; ++event) control.raise(std::vector<int>(1));
    });
    a.state("Inner").on_stay([](int& frames) { ++frames; });
    Machine fsm{builder.build()};
    int frames = 0;
    const std::size_t failures = fail_each_allocation([&] { fsm.start(frames); },
                                                      [&] {
                                                          fsm.update(frames, 0);
                                                          fsm.stop(frames);
                                                      });
    CHECK(failures > 20);
    CHECK(static_cast<std::size_t>(frames) == failures);
}
