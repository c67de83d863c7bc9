#include <cstdint>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include <stance/crowd.hpp>
#include <stance/debug/recorder.hpp>

#include "charts.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"
#include "support/errors.hpp"

using namespace charts;
using support::mentions;

namespace {

enum class Narrow : std::int8_t { first, second };
enum Loose { loose };

struct Watched {
    Guard guard;
    stance::Recorder recorder;
    stance::FSM<Guard> fsm{charts::guard()};

    explicit Watched(std::size_t capacity = 100) : recorder{capacity} {
        observe(fsm, recorder);
        fsm.start(guard);
    }

    [[nodiscard]] const stance::Observation& last() const { return recorder[recorder.size() - 1]; }
};

}  // namespace

TEST_CASE("the log has entries, exits, transitions with their causes, and dropped events") {
    Watched w;
    w.fsm.send(w.guard, Order::hold);
    w.fsm.update(w.guard, 0.25);
    w.fsm.send(w.guard, Noise{});
    w.fsm.send(w.guard, Order::resume);
    w.fsm.update(w.guard, 5);
    w.fsm.go_to(w.guard, *w.fsm.chart().find("Dead"));
    w.fsm.stop(w.guard);
    CHECK(w.recorder.log() ==
          "   0.000  enter Duty\n"
          "   0.000  enter Duty/Patrol\n"
          "   0.000  Duty/Patrol reacts (on Order::hold)\n"
          "   0.250  exit Duty/Patrol after 0.25 s\n"
          "   0.250  Duty/Patrol -> Duty/Search (on Noise)\n"
          "   0.250  enter Duty/Search\n"
          "   0.250  dropped Order::resume\n"
          "   5.250  exit Duty/Search after 5 s\n"
          "   5.250  Duty/Search -> Duty/Patrol (timer)\n"
          "   5.250  enter Duty/Patrol\n"
          "   5.250  exit Duty/Patrol after 0 s\n"
          "   5.250  exit Duty after 5.25 s\n"
          "   5.250  go_to Dead\n"
          "   5.250  enter Dead\n"
          "   5.250  exit Dead after 0 s\n");
    CHECK(w.recorder[0].cause() == stance::Observation::Cause::start);
    CHECK(w.recorder[4].kind() == stance::Observation::Kind::fired);
    CHECK(w.recorder[4].state() == *w.fsm.chart().find("Duty/Patrol"));
    CHECK(w.recorder[4].transition().index() == 0);
    CHECK(w.recorder[4].time() == 0.25);
    CHECK(w.last().cause() == stance::Observation::Cause::stop);
}

TEST_CASE("each way of taking a step has its own cause") {
    using Cause = stance::Observation::Cause;
    stance::Builder<Guard> b;
    const auto idle = b.state("Idle"), alert = b.state("Alert"), choose = b.state("Choose"), job = b.state("Job");
    const auto rest = b.state("Rest"), sleep = b.state("Sleep");
    job.final_state("Done");
    idle.to(alert).on<Noise>();
    alert.to(choose);
    choose.to(job).immediately();
    job.to(rest).on_done();
    const stance::TransitionId doze = rest.to(sleep).manual();

    Guard guard;
    stance::Recorder recorder;
    stance::FSM fsm{b.build()};
    observe(fsm, recorder);
    fsm.start(guard);
    fsm.send(guard, Noise{});
    fsm.update(guard, 1);
    fsm.trigger(guard, doze);
    fsm.go_to(guard, idle);
    fsm.stop(guard);

    std::vector<Cause> causes;
    for (const stance::Observation& seen : recorder) {
        if (causes.empty() || causes.back() != seen.cause()) causes.push_back(seen.cause());
    }
    CHECK(causes == std::vector{Cause::start, Cause::event, Cause::polled, Cause::immediate, Cause::completion,
                                Cause::trigger, Cause::go_to, Cause::stop});
}

TEST_CASE("events are named without their scopes, and an enum's value by its number where the name is unknown") {
    struct Local {};
    Watched w;
    const auto name_of = [&](auto event) {
        w.fsm.send(w.guard, event);
        return w.last().event_name();
    };
    CHECK(name_of(Local{}) == "Local");
    CHECK(name_of(3U) == "unsigned int");
    CHECK(name_of(Narrow::second) == "Narrow::second");
    CHECK(name_of(Narrow{31}) == "Narrow(31)");
    CHECK(name_of(Narrow{-2}) == "Narrow(-2)");
    CHECK(name_of(loose) == "Loose(0)");

    const char* const msvc = "const char *__cdecl values_signature<ns::E::a,ns::E::b,(enum ns::E)0x2>(void) noexcept";
    CHECK(stance::detail::enumerator_name(msvc, 1) == "b");
    CHECK(stance::detail::enumerator_name(msvc, 2).empty());
}

TEST_CASE("an observer can read the event, and a kept observation cannot") {
    struct Spy : stance::Recorder {
        int damage = 0;
        void see(const stance::Observation& observation) override {
            if (const Hit* hit = observation.event<Hit>()) damage = hit->damage;
            Recorder::see(observation);
        }
    } spy;
    Watched w;
    observe(w.fsm, spy);
    w.fsm.send(w.guard, Hit{7});
    w.fsm.send(w.guard, Order::resume);
    CHECK(spy.damage == 7);
    CHECK(spy[0].event<Hit>() == nullptr);
    CHECK(w.recorder.size() == 2);
}

TEST_CASE("a recorder keeps only the latest, without allocating, and outlives the chart") {
    Watched w{2};
    const auto work = [&] {
        w.fsm.send(w.guard, Noise{});
        w.fsm.send(w.guard, Noise{});
    };
    CHECK(support::allocations_in(work) == 0);
    w.fsm = {};
    CHECK(w.recorder.log() == "(4 earlier)\n   0.000  enter Duty/Search\n   0.000  dropped Noise\n");
    w.recorder.clear();
    CHECK(w.recorder.log().empty());
    CHECK(Watched{0}.recorder.forgotten() == 2);
}

TEST_CASE("a recorder is a range, oldest first, also once it has wrapped round") {
    static_assert(std::bidirectional_iterator<stance::Recorder::iterator>);
    Watched w{3};
    w.fsm.send(w.guard, Noise{});
    std::vector<std::string> lines;
    for (const stance::Observation& seen : w.recorder) lines.push_back(seen.text());
    CHECK(lines == std::vector<std::string>{"exit Duty/Patrol after 0 s", "Duty/Patrol -> Duty/Search (on Noise)",
                                            "enter Duty/Search"});
    auto at = w.recorder.begin();
    CHECK(&*at++ == &w.recorder[0]);
    CHECK(&*at-- == &w.recorder[1]);
    CHECK(at == w.recorder.begin());
    CHECK(std::prev(w.recorder.end())->text() == lines.back());
    w.recorder.clear();
    CHECK(w.recorder.begin() == w.recorder.end());
}

TEST_CASE("an observer follows a move, is left behind by a copy, and can be detached") {
    Watched w;
    stance::FSM copy = w.fsm;
    copy.send(w.guard, Noise{});
    CHECK(w.recorder.size() == 2);
    stance::FSM moved = std::move(w.fsm);
    moved.send(w.guard, Order::hold);
    CHECK(w.recorder.size() == 3);
    unobserve(moved);
    moved.send(w.guard, Noise{});
    CHECK(w.recorder.size() == 3);
}

TEST_CASE("one agent of a crowd is observed as its own machine would be, through a remove") {
    Watched w;
    w.recorder.clear();
    std::vector<Guard> guards(3);
    stance::Crowd crowd{w.fsm.chart()};
    for (Guard& each : guards) crowd.add(each);
    stance::Recorder recorder;
    observe(crowd, 2, recorder);

    crowd.broadcast(guards, Noise{});
    w.fsm.send(w.guard, Noise{});
    crowd.remove(guards, 0);
    guards.pop_back();
    crowd.update(guards, 6);
    w.fsm.update(w.guard, 6);
    crowd.broadcast(guards, Order::resume);
    w.fsm.send(w.guard, Order::resume);
    CHECK(recorder.size() == 7);
    CHECK(recorder.log() == w.recorder.log());
    recorder.name({crowd, 0}, "Ada");
    w.recorder.name(w.fsm, "Ada");
    CHECK(recorder.chrome_trace({crowd, 0}) == w.recorder.chrome_trace(w.fsm));

    unobserve(crowd, 0);
    crowd.broadcast(guards, Noise{});
    CHECK(recorder.size() == 7);
    CHECK(mentions(support::error_of([&] { observe(crowd, 2, recorder); }), "observe() was given agent 2"));
}
