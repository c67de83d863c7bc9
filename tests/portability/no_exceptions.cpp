// Uses every module with exceptions and RTTI off. Given the name of a fault, it commits that instead, and must abort.
#include <cstddef>
#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

#include "all_headers.hpp"

// GCC checks the parameters of a template's constructors and lambdas against globals that the game declares later,
// so the headers keep clear of likely names. This file's own locals need not.
extern int agent, board, chart, context, crowd, domain, engine, fsm, kept, node, old, options, place, role, slot, state,
    stream, value, world;
#if defined(__GNUC__)
#pragma GCC diagnostic ignored "-Wshadow"
#endif

#include "goap/camp.hpp"

static_assert(!STANCE_HAS_EXCEPTIONS);

namespace {

namespace goap = stance::goap;

int failures = 0;

void expect(bool holds, const char* claim) {
    if (holds) return;
    std::printf("Not so: %s\n", claim);
    ++failures;
}

bool mentions(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

struct Noise {
    int loudness = 0;
};

struct Guard {
    int heard = 0;
};

struct Searching : stance::State<Guard> {
    int searches = 0;

    void enter(Guard&, stance::Control&) override { ++searches; }
    void serialize(stance::Archive& archive) override { archive(searches); }
};

struct Post {
    Post() {
        auto idle = builder.state("Idle");
        auto searching = builder.state("Search", Searching{});
        idle.to(searching).on<Noise>().then([](Guard& guard, const Noise& noise) { guard.heard += noise.loudness; });
        searching.to(idle).after(2);
        search = searching;
    }

    stance::Builder<Guard> builder;
    stance::StateId search;
};

void use_machine() {
    Post post;
    Guard guard;
    stance::Recorder recorder;
    stance::FSM<Guard> fsm{post.builder.build()};
    stance::observe(fsm, recorder);
    fsm.start(guard);
    expect(fsm.send(guard, Noise{3}) && guard.heard == 3, "an event reaches its action");
    expect(mentions(recorder.log(), "Search"), "a recorder sees the step");
    expect(mentions(recorder.chrome_trace(fsm), "Search"), "a trace names the state");
    expect(mentions(stance::to_dot(fsm), "Search") && mentions(stance::to_mermaid(fsm), "Search"), "diagrams name it");
    expect(mentions(stance::explain(fsm, guard).text(), "Idle"), "an explanation names the way out");
    expect(stance::lint(fsm.chart()).empty(), "the chart draws no warning");

    std::vector<std::byte> save = fsm.save();
    stance::FSM<Guard> loaded{fsm.chart()};
    expect(loaded.load(save) && loaded.get<Searching>(post.search)->searches == 1, "a save holds the state's object");
    loaded.update(guard, 2);
    save.pop_back();
    expect(loaded.load(save).status() == stance::LoadStatus::truncated, "a damaged save is a result");
    expect(loaded.is_in("Idle"), "a damaged save changes nothing");
}

void use_crowd() {
    Post post;
    std::vector<Guard> guards(3);
    stance::Crowd<Guard> crowd{post.builder.build()};
    for (Guard& guard : guards) crowd.add(guard);
    expect(crowd.broadcast(guards, Noise{1}) == 3, "a broadcast reaches everyone");
    const std::vector<std::byte> save = crowd.save();
    crowd.update(guards, 2, [](std::size_t count, auto job) {
        for (std::size_t at = 0; at < count; ++at) job(at);
    });
    expect(crowd.count(post.search) == 0, "an update in jobs runs the timers");
    expect(crowd.load(save) && crowd.count(post.search) == 3, "a crowd loads");
}

void use_blackboard() {
    stance::Blackboard board;
    board["noise"] = Noise{4};
    expect(board.get<Noise>("noise").loudness == 4, "a value keeps its type");
    expect(board.get_or("noise", -1) == -1, "another type gives the fallback");
}

void use_planner() {
    camp::Camp camp;
    camp.worker.axe = true;
    camp.start();
    expect(camp.run() == "Work: Chop, swing", "an agent plans and acts");
    const goap::Plan plan = goap::Planner{}.plan(camp.domain, goap::World{}, {camp.food});
    expect(plan.outcome == goap::Outcome::impossible, "an unreachable goal is a result");
}

void handle_errors() {
    std::string told;
    const auto tell = [&told](const stance::Error& error) { told = error.what(); };

    Post wrong;
    wrong.builder.on_error(tell).state("Idle");
    expect(!wrong.builder.build() && mentions(told, "duplicate name"), "on_error hears of a wrong chart");

    Post post;
    Guard guard;
    stance::FSM<Guard> fsm{post.builder.on_error(tell).build()};
    fsm.update(guard, 1);
    expect(mentions(told, "never started"), "on_error hears of misuse");
    fsm.start(guard);
    expect(fsm.is_in("Idle"), "a machine outlives misuse");
}

void commit(std::string_view fault) {
    stance::Blackboard board;
    board["noise"] = Noise{};
    camp::Camp camp;
    if (fault == "crowd_index") stance::Crowd<Guard>{Post{}.builder.build()}.stop({}, 7);
    if (fault == "missing_key") static_cast<void>(board.get<int>("ammo"));
    if (fault == "unlisted_type") static_cast<void>(board.save());
    if (fault == "negative_cost") goap::Domain{}.action("Gather").cost(-1);
    if (fault == "no_role") camp.agent.start(camp.worker);
}

}  // namespace

int main(int argc, char** argv) {
    if (argc > 1) {
        commit(argv[1]);
        return 0;
    }
    use_machine();
    use_crowd();
    use_blackboard();
    use_planner();
    handle_errors();
    return failures;
}
