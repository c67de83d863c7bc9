#include <deque>
#include <tuple>
#include <vector>

#include <stance/crowd.hpp>
#include <stance/debug/explain.hpp>
#include <stance/debug/observer.hpp>
#include <stance/detail/crowd/invariants.hpp>

#include "model/actor.hpp"
#include "model/script.hpp"
#include "support/allocations.hpp"
#include "support/catch.hpp"

namespace model {
namespace {

using Verb = Call::Verb;

/// One agent of a crowd, with the queries of an FSM.
struct Member {
    [[nodiscard]] bool running() const { return crowd.running(agent); }
    [[nodiscard]] bool finished() const { return crowd.finished(agent); }
    [[nodiscard]] bool is_in(stance::StateId state) const { return crowd.is_in(agent, state); }
    [[nodiscard]] double time_in(stance::StateId state) const { return crowd.time_in(agent, state); }
    [[nodiscard]] double time_left(stance::TransitionId timer) const { return crowd.time_left(agent, timer); }
    [[nodiscard]] double time_left(stance::TimerId timer) const { return crowd.time_left(agent, timer); }
    [[nodiscard]] stance::ActiveStates active() const { return crowd.active(agent); }

    const stance::Crowd<Actor>& crowd;
    Index agent;
};

void check_insides(const stance::Crowd<Actor>& crowd) {
    if (const char* const flaw = find_flaw(*stance::detail::Access::inside(crowd).agents())) FAIL(flaw);
}

struct Bystander : stance::Observer {
    void see(const stance::Observation&) override {}
};

/// A crowd on a random chart, and for each agent a twin with an FSM. The twins are driven first.
class Twins {
public:
    explicit Twins(std::uint64_t seed) : seed_{seed}, scenario_{random_scenario(seed)}, random_{~seed} {
        scenario_.habits.throws = scenario_.habits.disables = false;
    }

    /// @return false if the run was cut short, because the chart has a cycle of steps.
    bool play(Index size, int rounds) {
        try {
            while (crowd_.size() < size) add();
            for (int round = 0; round < rounds; ++round) {
                const stance::Crowd<Actor> before = crowd_;
                const BuiltChart* const edition = &built();
                play_round();
                if (edition == &built() && crowd_.size() < 100) compare_checksums(before);
                compare_all();
            }
        } catch (const Endless&) {
            return false;
        }
        return true;
    }

    /// How many callbacks have been compared.
    [[nodiscard]] long visits() const { return visits_; }

private:
    struct Endless {};

    [[nodiscard]] const BuiltChart& built() const { return editions_.back(); }

    void play_round() {
        switch (random_.below(12)) {
        case 0: return broadcast();
        case 1:
        case 2: return for_some([this](Index agent) { call_one(agent); });
        case 3:
            return for_some([this](Index agent) { random_.percent(50) && crowd_.size() > 1 ? remove(agent) : add(); });
        case 4: return random_.percent(50) ? reload_all() : roll_back();
        case 5: return for_some([this](Index agent) { move_out_and_in(agent); });
        case 6: return random_.percent(40) ? patch() : update();
        default: return update();
        }
    }

    template <class Work>
    void for_some(Work work) {
        for (Index left = 1 + crowd_.size() / 3; left > 0; --left) work(random_.below(crowd_.size()));
    }

    /// Makes the call on an agent's twin, and readies the agent for the same.
    bool lead(Index agent, const Call& call) {
        actors_[agent].agent.begin_call();
        try {
            const Outcome outcome = twins_[agent].apply(call);
            visits_ += static_cast<long>(outcome.trace.size());
            return outcome.result;
        } catch (const stance::Error&) {
            throw Endless{};
        }
    }

    bool call_crowd(Index agent, const Call& call) {
        switch (call.verb) {
        case Verb::start: crowd_.start(actors_, agent); return false;
        case Verb::stop: crowd_.stop(actors_, agent); return false;
        case Verb::go_to: crowd_.go_to(actors_, agent, built().states[call.subject]); return false;
        case Verb::trigger: return crowd_.trigger(actors_, agent, built().transitions[call.subject]);
        case Verb::send:
            return with_typed(call.event,
                              [&](const auto& event) { return crowd_.send(actors_, crowd_.id(agent), event); });
        default: built().adjust(call, crowd_, agent); return false;
        }
    }

    void add() {
        twins_.emplace_back(built(), Agent{scenario_.sketch, scenario_.habits, random_.next()});
        actors_.push_back(twins_.back());
        actors_.back().route = [this](Actor& actor, const Call& call) {
            return call_crowd(static_cast<Index>(&actor - actors_.data()), call);
        };
        const Index agent = crowd_.size();
        lead(agent, {.verb = Verb::start});
        expect(crowd_.add(std::span{actors_}) == agent, "add() gave the wrong index");
        compare(agent);
        if (seed_ % 5 == 0 && agent < 8 && random_.percent(50)) stance::observe(crowd_, agent, bystander_);
    }

    void remove(Index agent) {
        lead(agent, {.verb = Verb::stop});
        const stance::AgentId id = crowd_.id(agent);
        const stance::AgentId last = crowd_.id(crowd_.size() - 1);
        crowd_.remove(actors_, agent);
        expect(!crowd_.find(id) && (last == id || crowd_.find(last) == agent), "an id does not follow its agent");
        expect(actors_[agent].agent.trace() == twins_[agent].agent.trace(), "remove() did not stop as an FSM does");
        for (std::vector<Actor>* side : {&actors_, &twins_}) {
            std::swap((*side)[agent], side->back());
            side->pop_back();
        }
    }

    void call_one(Index agent) {
        const Call call = random_call(random_, scenario_, crowd_.running(agent));
        if (call.verb == Verb::update) return;
        const bool result = lead(agent, call);
        expect(call_crowd(agent, call) == result, "a call gave the wrong result");
        compare(agent);
    }

    void broadcast() {
        const Call call{.verb = Verb::send, .event = random_event(random_)};
        Index taken = 0;
        for (Index agent = 0; agent < twins_.size(); ++agent) taken += lead(agent, call) ? 1U : 0U;
        const Index reported =
            with_typed(call.event, [&](const auto& event) { return crowd_.broadcast(actors_, event); });
        expect(reported == taken, "broadcast() gave the wrong count");
    }

    void update() {
        const Call call = random_update(random_);
        for (Index agent = 0; agent < twins_.size(); ++agent) lead(agent, call);
        if (random_.percent(70)) return crowd_.update(actors_, seconds(call.beats));
        crowd_.update(actors_, seconds(call.beats), [](std::size_t count, auto job) {
            while (count-- > 0) job(count);
        });
    }

    template <class Machines>
    void reload(Machines& machines) {
        const std::vector<std::byte> bytes = machines.save();
        machines = Machines{built().chart};
        if (const auto result = machines.load(bytes); !result) FAIL(result.message() << '\n' << report());
    }

    void reload_all() {
        reload(crowd_);
        for_some([this](Index agent) { reload(twins_[agent].fsm); });
    }

    /// Takes an agent through a machine and a crowd with another clock, and back in as the last.
    void move_out_and_in(Index agent) {
        stance::Crowd<Actor> elsewhere{built().chart};
        elsewhere.update({}, seconds(random_.between(0, 200)));
        elsewhere.adopt(random_.percent(50) ? crowd_.machine(agent) : twins_[agent].fsm);
        const stance::FSM<Actor> taken = crowd_.take(agent);
        expect(built().observe(twins_[agent], taken) == built().observe(twins_[agent], twins_[agent].fsm),
               "take() changed the agent");
        for (std::vector<Actor>* side : {&actors_, &twins_}) std::swap((*side)[agent], side->back());
        expect(crowd_.adopt(elsewhere.take(0)) == twins_.size() - 1, "adopt() gave the wrong index");
    }

    /// Loads everyone into a patched chart, where whatever is saved must load again.
    void patch() {
        scenario_.sketch = random_patch(random_, scenario_.sketch);
        editions_.emplace_back(scenario_.sketch);
        for (Index agent = 0; agent < twins_.size(); ++agent) {
            actors_[agent].built = twins_[agent].built = &built();
            reload(twins_[agent].fsm);
        }
        reload(crowd_);
    }

    void roll_back() {
        const auto then = std::tuple{crowd_, actors_, twins_};
        update();
        for_some([this](Index agent) { call_one(agent); });
        std::tie(crowd_, actors_, twins_) = then;
    }

    void compare(Index agent) const {
        const Outcome expected = built().observe(twins_[agent], twins_[agent].fsm);
        const Outcome actual = built().observe(actors_[agent], Member{crowd_, agent});
        expect(actual != expected || actors_[agent].agent.questions() == twins_[agent].agent.questions(),
               "an agent's guards were not asked as its FSM's were");
        if (actual == expected) return;
        FAIL(report() << "agent " << agent << "'s FSM:\n" << describe(expected) << "the crowd:\n" << describe(actual));
    }

    /// A checksum tells two crowds of one chart apart exactly when their saves do, once loading has made those alike in
    /// form.
    void compare_checksums(stance::Crowd<Actor> before) {
        stance::Crowd<Actor> after = crowd_;
        std::uint64_t checksum = 0;
        expect(support::allocations_in([&] { checksum = crowd_.checksum(); }) == 0, "checksum() allocates");
        reload(before);
        reload(after);
        expect(after.checksum() == checksum, "a load changes the checksum");
        expect((before.checksum() == checksum) == (before.save() == after.save()),
               "the checksum and the save disagree");
    }

    void compare_all() {
        check_insides(crowd_);
        const stance::StateId state = random_.pick(built().states);
        Index count = 0;
        for (Index agent = 0; agent < twins_.size(); ++agent) {
            compare(agent);
            count += twins_[agent].fsm.is_in(state) ? 1U : 0U;
        }
        expect(crowd_.size() == twins_.size() && crowd_.count(state) == count, "size() or count() is wrong");
        const Index agent = random_.below(twins_.size());
        expect(
            stance::explain(crowd_, actors_, agent).text() == stance::explain(twins_[agent].fsm, twins_[agent]).text(),
            "explain() tells an agent from its twin");
    }

    void expect(bool holds, const char* otherwise) const {
        if (!holds) FAIL(otherwise << '\n' << report());
    }

    [[nodiscard]] std::string report() const {
        return "STANCE_MODEL_SEED=" + std::to_string(seed_) + '\n' + describe(scenario_.sketch);
    }

    std::uint64_t seed_;
    Scenario scenario_;
    Random random_;
    std::deque<BuiltChart> editions_{BuiltChart{scenario_.sketch}};
    Bystander bystander_;
    stance::Crowd<Actor> crowd_{built().chart};
    std::vector<Actor> actors_;
    std::vector<Actor> twins_;
    long visits_ = 0;
};

/// @return how many crowds were played to the end.
int play_crowds(Index size, int rounds) {
    int played = 0;
    long visits = 0;
    for (std::uint64_t seed = first_seed(); visits < 8 * step_budget(); ++seed) {
        INFO("seed " << seed);
        Twins twins{seed};
        played += twins.play(size + seed % 8, rounds) ? 1 : 0;
        visits += twins.visits();
    }
    return played;
}

/// Updates, broadcasts, or for a stop replaces the agent that is its subject. @return what each agent did, and last
/// whether a callback threw.
std::vector<Outcome> sweep(const BuiltChart& built, stance::Crowd<Actor>& crowd, std::vector<Actor>& actors,
                           const Call& call) {
    std::vector<Outcome> outcomes(actors.size() + 1);
    for (Actor& actor : actors) actor.agent.begin_call();
    try {
        if (call.verb == Verb::update) {
            crowd.update(actors, seconds(call.beats));
        } else if (call.verb == Verb::stop) {
            crowd.remove(actors, call.subject);
            std::swap(actors[call.subject], actors.back());
            crowd.add(std::span{actors});
        } else {
            with_typed(call.event, [&](const auto& event) { crowd.broadcast(actors, event); });
        }
    } catch (const Failure&) {
        outcomes.back().threw = true;
    } catch (const stance::Error&) {
        outcomes.back().threw = true;  // a cycle of steps
    }
    check_insides(crowd);
    for (Index agent = 0; agent < actors.size(); ++agent)
        outcomes[agent] = built.observe(actors[agent], Member{crowd, agent});
    return outcomes;
}

}  // namespace

TEST_CASE("Every agent of a small crowd has the trace of its own FSM, on random charts") {
    CHECK(play_crowds(1, 50) > 0);
}

TEST_CASE("Every agent of a crowd of several blocks has the trace of its own FSM, on random charts") {
    CHECK(play_crowds(2'044, 15) > 0);  // adds and removes take it to and fro across the end of a block
}

// A load files every agent afresh, so a crowd that had lost track of one would differ from its reloaded copy.
TEST_CASE("A crowd whose callbacks throw keeps every agent legal, and carries on as its reloaded, observed copy does") {
    int throws = 0;
    for (std::uint64_t seed = first_seed(); throws < step_budget() / 100; ++seed) {
        INFO("seed " << seed);
        const Scenario scenario = random_scenario(seed);
        const BuiltChart built{scenario.sketch};
        Random random{~seed};
        stance::Crowd<Actor> crowd{built.chart};
        std::vector<Actor> actors;
        while (actors.size() < 6) {
            actors.emplace_back(built, Agent{scenario.sketch, {.request_percent = 5, .throws = true}, random.next()});
            try {
                crowd.add(std::span{actors});
            } catch (...) {
                REQUIRE(crowd.size() == actors.size());
            }
        }
        for (int round = 0; round < 20; ++round) {
            stance::Crowd<Actor> copy{built.chart};
            REQUIRE(static_cast<bool>(copy.load(crowd.save())));
            Bystander bystander;
            stance::observe(copy, random.below(copy.size()), bystander);
            std::vector<Actor> copied_actors = actors;
            const Call call = random.percent(70)   ? random_update(random)
                              : random.percent(60) ? Call{.verb = Verb::send, .event = random_event(random)}
                                                   : Call{.verb = Verb::stop, .subject = random.below(actors.size())};
            const std::vector<Outcome> outcomes = sweep(built, crowd, actors, call);
            if (outcomes != sweep(built, copy, copied_actors, call) || copy.checksum() != crowd.checksum())
                FAIL("round " << round << " of\n" << describe(scenario.sketch));
            for (const Outcome& outcome : outcomes) REQUIRE(is_legal(scenario.sketch, outcome));
            throws += outcomes.back().threw ? 1 : 0;
        }
    }
}

}  // namespace model
