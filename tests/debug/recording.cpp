// One recorder for a whole game: its timeline, its log and its trace.
#include <algorithm>
#include <cstddef>
#include <map>
#include <random>
#include <sstream>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include <stance/crowd.hpp>
#include <stance/debug/recorder.hpp>

#include "charts.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using namespace charts;
using support::mentions;

namespace {

using TraceLines = std::vector<std::string>;

/// A trace as a viewer would read it. It has one event on each line.
struct Trace {
    struct Event {
        std::string group, track, name, began, ended;
        long long from = 0, to = 0;  ///< in milliseconds
        bool is_slice = false;
    };

    std::vector<Event> events;
    TraceLines groups;

    explicit Trace(const std::string& json) {
        std::map<long long, std::string> names{{0, ""}};
        std::istringstream lines{json};
        for (std::string line; std::getline(lines, line);) {
            const auto text = [&](const std::string& field) {
                const std::size_t at = line.rfind('"' + field + "\":\"");
                const std::size_t start = at + field.size() + 4;
                return at == std::string::npos ? "" : line.substr(start, line.find('"', start) - start);
            };
            const auto number = [&](const std::string& field) {
                const std::size_t at = line.find('"' + field + "\":");
                return at == std::string::npos ? 0 : std::stoll(line.substr(at + field.size() + 3));
            };
            if (mentions(line, "process_name")) groups.push_back(names[number("pid")] = text("name"));
            if (mentions(line, "thread_name")) names[number("tid")] = text("name");
            if (text("ph") != "X" && text("ph") != "i") continue;
            events.push_back({names.at(number("pid")), names.at(number("tid")), text("name"), text("began"),
                              text("ended"), number("ts") / 1000, (number("ts") + number("dur")) / 1000,
                              text("ph") == "X"});
        }
    }

    /// "Patrol 0-250" for each slice on a track, and "dropped Hit 100" for each mark.
    [[nodiscard]] TraceLines on(const std::string& group, const std::string& track = "states") const {
        TraceLines found;
        for (const Event& event : events) {
            if (event.group != group || event.track != track) continue;
            found.push_back(event.name + ' ' + std::to_string(event.from) +
                            (event.is_slice ? '-' + std::to_string(event.to) : ""));
        }
        return found;
    }

    /// Why the first visit to a state began and ended.
    [[nodiscard]] TraceLines reasons(const std::string& state) const {
        for (const Event& event : events) {
            if (event.is_slice && event.name == state) return {event.began, event.ended};
        }
        return {};
    }
};

/// Shut goes to Open on a Noise, and back after a second.
stance::Chart<Guard> door_chart() {
    stance::Builder<Guard> b;
    auto shut = b.state("Shut");
    auto open = b.state("Open");
    shut.to(open).on<Noise>();
    open.to(shut).after(1);
    return b.build();
}

struct Recorded {
    Guard guard;
    stance::Recorder recorder;
    stance::Chart<Guard> door = door_chart();

    stance::FSM<Guard> start(const stance::Chart<Guard>& chart, const std::string& name) {
        stance::FSM fsm{chart};
        observe(fsm, recorder);
        recorder.name(fsm, name);
        fsm.start(guard);
        return fsm;
    }
};

}  // namespace

TEST_CASE_METHOD(Recorded, "a trace has a track for each region, and one for marks that slices would hide") {
    stance::FSM fsm = start(charts::guard(), "Ada");
    guard.sees_player = true;
    fsm.update(guard, 1);
    fsm.update(guard, 0.5);
    fsm.send(guard, Hit{1});
    fsm.send(guard, Noise{});
    fsm.update(guard, 0.25);
    const Trace trace{recorder.chrome_trace()};
    CHECK(trace.on("Ada") == TraceLines{"Duty 0-1000", "Patrol 0-1000", "Combat 1000-1750"});
    CHECK(trace.on("Ada", "Combat/Legs") == TraceLines{"Legs 1000-1750", "Chase 1000-1500", "Cover 1500-1750"});
    CHECK(trace.on("Ada", "Combat/Arms") == TraceLines{"Arms 1000-1750", "Shoot 1000-1750"});
    CHECK(trace.on("Ada", "events") == TraceLines{"Duty -> Combat 'sees player' (polled) 1000",
                                                  "Combat/Legs/Chase -> Combat/Legs/Cover (on Hit) 1500",
                                                  "dropped Noise 1500"});
    CHECK(stance::Recorder{}.chrome_trace() == "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n]}\n");
}

TEST_CASE_METHOD(Recorded, "a slice says why it began and ended, also when several regions move in one step") {
    stance::Builder<Guard> b;
    auto both = b.parallel("Both");
    both.state("Ears").react().on<Noise>();
    auto legs = both.state("Legs");
    auto stand = legs.state("Stand");
    stand.to(legs.state("Run")).on<Noise>();
    auto arms = both.state("Arms");
    auto hang = arms.state("Hang");
    hang.to(arms.state("Raise")).on<Noise>();
    const auto rest = b.state("Rest");
    stance::FSM fsm = start(b.build(), "Ada");
    fsm.send(guard, Noise{});
    fsm.go_to(guard, rest);
    CHECK(Trace{recorder.chrome_trace()}.reasons("Rest") == TraceLines{"go_to Rest", ""});
    fsm.stop(guard);

    const Trace trace{recorder.chrome_trace()};
    const std::string run = "Both/Legs/Stand -> Both/Legs/Run (on Noise)";
    const std::string raise = "Both/Arms/Hang -> Both/Arms/Raise (on Noise)";
    CHECK(trace.reasons("Stand") == TraceLines{"start", run});
    CHECK(trace.reasons("Hang") == TraceLines{"start", raise});
    CHECK(trace.reasons("Run") == TraceLines{run, "go_to Rest"});
    CHECK(trace.reasons("Raise") == TraceLines{raise, "go_to Rest"});
    CHECK(trace.reasons("Ears") == TraceLines{"start", "go_to Rest"});
    CHECK(trace.reasons("Rest") == TraceLines{"go_to Rest", "stop"});
}

TEST_CASE_METHOD(Recorded, "machines keep their own tracks through moves, and a latecomer joins at the present") {
    std::vector<stance::FSM<Guard>> doors;
    doors.push_back(start(door, "Front"));
    doors[0].update(guard, 3);
    doors.push_back(start(door, "Back"));
    std::swap(doors[0], doors[1]);
    for (stance::FSM<Guard>& each : doors) each.update(guard, 0.5);
    recorder.note("a \"knock\"");
    doors[0].send(guard, Noise{});
    for (stance::FSM<Guard>& each : doors) each.update(guard, 2);

    const std::string json = recorder.chrome_trace();
    const Trace trace{json};
    CHECK(trace.groups == TraceLines{"Front", "Back"});
    CHECK(trace.on("Front") == TraceLines{"Shut 0-5500"});
    CHECK(trace.on("Back") == TraceLines{"Shut 3000-3500", "Open 3500-4500", "Shut 4500-5500"});
    CHECK(mentions(json, R"("cat":"note","name":"a \"knock\"","ts":3500000)"));
    CHECK(
        recorder.log().starts_with("   0.000  Front: enter Shut\n"
                                   "   3.000  Back: enter Shut\n"
                                   "   3.500  note: a \"knock\"\n"
                                   "   3.500  Back: exit Shut after 0.5 s\n"));
}

TEST_CASE_METHOD(Recorded, "machines that are updated in the frame that spawns them do not hurry the timeline") {
    std::vector<stance::FSM<Guard>> doors;
    for (int frame = 0; frame < 20; ++frame) {
        for (stance::FSM<Guard>& each : doors) each.update(guard, 0.25);
        doors.push_back(start(door, "Door"));
        doors.back().update(guard, 0.25);
    }
    recorder.note("first");
    // Time goes on without the machine that began it.
    doors.erase(doors.begin(), doors.end() - 1);
    for (int frame = 0; frame < 4; ++frame) doors[0].update(guard, 0.25);
    recorder.note("second");
    CHECK(Trace{recorder.chrome_trace()}.on("", "") == TraceLines{"first 5000", "second 6250"});
}

TEST_CASE_METHOD(Recorded, "a machine that slept, restarted or loaded an old save goes on from the present") {
    stance::FSM clock = start(door, "Clock");
    stance::FSM fsm = start(door, "Door");
    const std::vector<std::byte> save = fsm.save();
    const auto play = [&](int seconds) {
        for (; seconds != 0; --seconds) {
            clock.update(guard, 1);
            fsm.update(guard, 1);
        }
    };
    clock.update(guard, 10);
    play(1);
    fsm.send(guard, Noise{});
    play(4);
    fsm.stop(guard);
    fsm.start(guard);
    play(5);
    TraceLines expected{"Shut 0-11000", "Open 11000-12000", "Shut 12000-15000", "Shut 15000-20000"};
    CHECK(Trace{recorder.chrome_trace()}.on("Door") == expected);

    REQUIRE(fsm.load(save));
    fsm.send(guard, Noise{});
    CHECK(recorder.log().ends_with("  20.000  Door: enter Open\n"));
}

TEST_CASE_METHOD(Recorded, "a rollback goes back in time, in a new group of tracks") {
    stance::FSM fsm = start(door, "Door");
    const stance::FSM before = fsm;
    fsm.update(guard, 0.5);
    fsm.send(guard, Noise{});
    fsm = before;
    fsm.update(guard, 0.25);
    fsm.send(guard, Noise{});
    const Trace trace{recorder.chrome_trace()};
    CHECK(trace.on("Door") == TraceLines{"Shut 0-500", "Open 500-500"});
    CHECK(trace.on("Door (run 2)") == TraceLines{"Shut 0-250", "Open 250-250"});
}

TEST_CASE("a trace has the whole visit of a state whose entry was forgotten, given the machine") {
    Guard guard;
    stance::Recorder recorder{3};
    stance::FSM fsm{charts::guard()};
    observe(fsm, recorder);
    fsm.start(guard);
    fsm.update(guard, 2);
    fsm.send(guard, Noise{});
    unobserve(fsm);
    fsm.update(guard, 1);
    CHECK(Trace{recorder.chrome_trace(fsm)}.on("machine 1") ==
          TraceLines{"Duty 0-3000", "Patrol 0-2000", "Search 2000-3000"});
}

TEST_CASE_METHOD(Recorded, "each agent of each crowd has its own tracks, by its id") {
    std::vector<Guard> guards(2);
    stance::Crowd doors{door};
    stance::Crowd gates{door};
    for (Guard& each : guards) gates.add(each);
    observe(doors, recorder);
    observe(gates, recorder);
    recorder.name(gates, "Gates");
    for (Guard& each : guards) doors.add(each);
    recorder.name({doors, 0}, "Front");
    recorder.name({doors, 1}, "Back");

    doors.update(guards, 2);
    gates.update(guards, 2);
    doors.erase(guards, 0);
    doors.add(guards.emplace_back());
    doors.send(guards, 0, Noise{});
    doors.update(guards, 0.5);
    gates.update(guards, 0.5);

    const Trace trace{recorder.chrome_trace(gates)};
    CHECK(trace.groups.size() == 5);
    CHECK(trace.on("Front") == TraceLines{"Shut 0-2000"});
    CHECK(trace.on("Back") == TraceLines{"Shut 0-2000", "Open 2000-2500"});
    CHECK(trace.on("crowd 1 #1.1") == TraceLines{"Shut 2000-2500"});
    CHECK(trace.on("Gates #2") == TraceLines{"Shut 0-2500"});
}

TEST_CASE("a threaded update gives the same trace as a serial one") {
    const auto record = [](bool threaded) {
        std::vector<Guard> guards(2500);
        stance::Recorder recorder{20'000};
        stance::Crowd crowd{door_chart()};
        observe(crowd, recorder);
        for (Guard& each : guards) crowd.add(each);
        crowd.broadcast(guards, Noise{});
        std::size_t jobs = 0;
        const auto on_threads = [&](std::size_t count, const auto& job) {
            std::vector<std::thread> threads;
            for (jobs = 0; jobs < count; ++jobs) threads.emplace_back(job, jobs);
            for (std::thread& thread : threads) thread.join();
        };
        threaded ? crowd.update(guards, 2, on_threads) : crowd.update(guards, 2);
        CHECK(threaded == (jobs > 1));
        CHECK(recorder.size() == 7 * guards.size());
        return recorder.chrome_trace();
    };
    CHECK((record(true) == record(false)));
}

TEST_CASE_METHOD(Recorded, "observations that another observer passes on are told apart too") {
    struct Relay : stance::Observer {
        explicit Relay(stance::Recorder& next) : target{next} {}
        void see(const stance::Observation& seen) override { target.see(seen); }
        stance::Recorder& target;
    } relay{recorder};
    stance::FSM first{door};
    stance::FSM second{door};
    for (stance::FSM<Guard>* fsm : {&first, &second}) {
        observe(*fsm, relay);
        fsm->start(guard);
    }
    first.send(guard, Noise{});
    CHECK(Trace{recorder.chrome_trace(first, second)}.groups.size() == 2);
    CHECK(mentions(support::error_of([&] { recorder.name(first, "Front"); }), "\"Front\", which it does not observe"));
}

TEST_CASE("a recorder keeps its latest notes, until it is cleared") {
    stance::Recorder recorder{2};
    for (const char* text : {"one", "two", "three"}) recorder.note(text);
    CHECK(recorder.log() == "   0.000  note: two\n   0.000  note: three\n");
    recorder.clear();
    CHECK(recorder.log().empty());
}

TEST_CASE("the slices of a track nest, whatever is loaded between observations") {
    for (unsigned seed = 0; seed < 40; ++seed) {
        INFO("seed " << seed);
        std::mt19937 dice{seed};
        Guard guard;
        stance::Recorder recorder{seed % 2 == 0 ? 1000U : 25U};
        stance::FSM seen{charts::guard()};
        observe(seen, recorder);
        seen.start(guard);
        stance::FSM unseen = seen;
        for (int turn = 0; turn < 60; ++turn) {
            stance::FSM<Guard>& fsm = dice() % 2 == 0 ? seen : unseen;
            guard.sees_player = dice() % 3 == 0;
            fsm.update(guard, static_cast<double>(dice() % 4) / (seed % 4 < 2 ? 1 : 4));
            dice() % 2 == 0 ? fsm.send(guard, Noise{}) : fsm.send(guard, Hit{1});
            if (dice() % 8 == 0) REQUIRE(seen.load(unseen.save()));
        }

        const Trace trace{recorder.chrome_trace(seen)};
        REQUIRE(trace.events.size() > 3);
        int overlaps = 0;
        for (const Trace::Event& a : trace.events) {
            for (const Trace::Event& b : trace.events) {
                overlaps += a.group == b.group && a.track == b.track && a.from < b.from && b.from < a.to && a.to < b.to;
            }
        }
        REQUIRE(overlaps == 0);
    }
}
