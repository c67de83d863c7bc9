// The promise of the timeline: how time is cut into frames does not change what timers do.
#include <vector>

#include <stance/crowd.hpp>

#include "model/actor.hpp"
#include "model/script.hpp"
#include "support/catch.hpp"

namespace model {
namespace {

/// Frames of up to `longest` beats that add up to `beats`. Some have no length.
std::vector<int> cut_into_frames(Random& random, int beats, int longest) {
    std::vector<int> frames;
    for (; beats > 0; beats -= frames.back()) frames.push_back(random.between(0, std::min(beats, longest)));
    return frames;
}

/// What has happened, apart from the lengths of the frames, which a callback can ask for.
Outcome without_dt(Outcome outcome) {
    for (Visit& visit : outcome.trace) {
        if (visit.view) visit.view->dt = 0;
    }
    return outcome;
}

/// One agent of each kind, on which the same calls are made and the same time passes.
class Trio {
public:
    explicit Trio(std::uint64_t seed) : random_{~seed}, scenario_{only_timers(random_scenario(seed))} {
        const Actor actor{built_, Agent{scenario_.sketch, scenario_.habits, seed}};
        whole_ = cut_ = member_ = {actor};
    }

    /// @return how many callbacks the timers have run.
    long play() {
        for (std::vector<Actor>* const alone : {&whole_, &cut_}) alone->front().apply({.verb = Call::Verb::start});
        member_[0].agent.begin_call();
        crowd_.add(member_[0]);
        long visits = 0;
        for (int round = 0; round < 8; ++round) {
            send(random_event(random_));
            const int beats = random_.between(1, 24);
            const Outcome expected = without_dt(pass_time(whole_[0], {beats}));
            compare(expected, pass_time(cut_[0], cut_into_frames(random_, beats, random_.between(1, 7))));
            member_[0].agent.begin_call();
            for (const int frame : cut_into_frames(random_, beats, 4)) crowd_.update(member_, seconds(frame));
            compare(expected, built_.observe(member_[0], crowd_.machine(0)));
            visits += static_cast<long>(expected.trace.size());
        }
        return visits;
    }

private:
    void send(Event event) {
        for (std::vector<Actor>* const alone : {&whole_, &cut_})
            alone->front().apply({.verb = Call::Verb::send, .event = event});
        member_[0].agent.begin_call();
        with_typed(event, [&](const auto& typed) { crowd_.send(member_, 0, typed); });
    }

    Outcome pass_time(Actor& actor, const std::vector<int>& frames) const {
        actor.agent.begin_call();
        for (const int frame : frames) actor.fsm.update(actor, seconds(frame));
        return built_.observe(actor, actor.fsm);
    }

    void compare(const Outcome& expected, const Outcome& found) const {
        if (without_dt(found) == expected) return;
        FAIL(describe(scenario_.sketch) << "in one frame:\n"
                                        << describe(expected) << "in several:\n"
                                        << describe(found));
    }

    Random random_;
    Scenario scenario_;
    BuiltChart built_{scenario_.sketch};
    stance::Crowd<Actor> crowd_{built_.chart};
    std::vector<Actor> whole_;
    std::vector<Actor> cut_;
    std::vector<Actor> member_;
};

}  // namespace

TEST_CASE("Timers do the same however time is cut into frames, in an FSM and in a crowd, on random charts") {
    long visits = 0;
    for (std::uint64_t seed = first_seed(); visits < 2 * step_budget(); ++seed) {
        INFO("STANCE_MODEL_SEED=" << seed);
        try {
            visits += Trio{seed}.play();
        } catch (const stance::Error&) {
            continue;  // a cycle of steps
        }
    }
    CHECK(visits > 0);
}

}  // namespace model
