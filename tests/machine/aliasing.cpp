// Assignments and loads whose source belongs to their target, or that fail part-way.
#include <memory>
#include <stdexcept>
#include <vector>

#include <stance/crowd.hpp>

#include "machine/rig.hpp"

namespace {

template <class Machine>
struct Checkpoint : stance::State<int> {
    std::shared_ptr<Machine> snapshot;
    int mark = 0;
};

template <class Machine>
stance::Chart<int> checkpoint_chart() {
    stance::Builder<int> b;
    b.state("A", Checkpoint<Machine>{}).to(b.state("B", Checkpoint<Machine>{})).on(Key::a);
    return b.build();
}

/// It has no move, so replacing one is a copy that may throw.
struct Fragile : stance::State<int> {
    explicit Fragile(int& copies_left) : fuse{&copies_left} {}
    Fragile(const Fragile& other) : fuse{other.fuse} { *this = other; }
    Fragile& operator=(const Fragile& other) {  // NOLINT(bugprone-unhandled-self-assignment)
        if ((*fuse)-- == 0) throw std::runtime_error{"broken"};
        value = other.value;
        return *this;
    }
    ~Fragile() override = default;

    int* fuse;
    int value = 0;
};

}  // namespace

TEST_CASE("A machine can be assigned a snapshot that one of its own objects holds") {
    using Fsm = stance::FSM<int>;
    const stance::Chart<int> chart = checkpoint_chart<Fsm>();
    for (const bool moved : {false, true}) {
        Fsm fsm{chart};
        fsm.start(0);
        fsm.get<Checkpoint<Fsm>>(chart.at("B"))->mark = 7;
        auto& snapshot = fsm.get<Checkpoint<Fsm>>(chart.at("A"))->snapshot;
        snapshot = std::make_shared<Fsm>(fsm);
        fsm.send(0, Key::a);
        fsm.get<Checkpoint<Fsm>>(chart.at("B"))->mark = 8;
        moved ? fsm = std::move(*snapshot) : fsm = *snapshot;
        CHECK(fsm.is_in("A"));
        CHECK(fsm.get<Checkpoint<Fsm>>(chart.at("B"))->mark == 7);
    }
}

TEST_CASE("So can a crowd") {
    using Crowd = stance::Crowd<int>;
    const stance::Chart<int> chart = checkpoint_chart<Crowd>();
    std::vector<int> agents(2);
    for (const bool moved : {false, true}) {
        Crowd crowd{chart};
        for (int& agent : agents) crowd.add(agent);
        crowd.get<Checkpoint<Crowd>>(1, chart.at("B"))->mark = 7;
        auto& snapshot = crowd.get<Checkpoint<Crowd>>(0, chart.at("A"))->snapshot;
        snapshot = std::make_shared<Crowd>(crowd);
        crowd.broadcast(agents, Key::a);
        crowd.get<Checkpoint<Crowd>>(1, chart.at("B"))->mark = 8;
        moved ? crowd = std::move(*snapshot) : crowd = *snapshot;
        CHECK(crowd.count("A") == 2);
        CHECK(crowd.get<Checkpoint<Crowd>>(1, chart.at("B"))->mark == 7);
    }
}

TEST_CASE("An assignment that throws at any point changes nothing") {
    int fuse = -1;
    stance::Builder<int> b;
    const auto x = b.state("X", Fragile{fuse});
    const auto y = b.state("Y", Fragile{fuse});
    stance::FSM<int> from{b.build()};
    from.start(0);
    stance::FSM<int> to{from};
    from.go_to(0, y);
    from.get<Fragile>(x)->value = from.get<Fragile>(y)->value = 1;
    int failures = 0;
    for (; !to.is_in(y); ++failures) {
        CHECK(to.get<Fragile>(x)->value + to.get<Fragile>(y)->value == 0);
        fuse = failures;
        try {
            to = from;
        } catch (const std::runtime_error&) {
            continue;
        }
    }
    CHECK(failures > 4);
    CHECK(to.get<Fragile>(x)->value + to.get<Fragile>(y)->value == 2);
}
