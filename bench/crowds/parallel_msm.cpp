// The sentry's three regions in Boost.MSM, with a machine for each agent.
#include "crowds/sentry.hpp"
#include "machines/boost_msm.hpp"

namespace workload {
namespace {

using Tick = FrameOf<Sentry>;

template <const float& seconds>
struct Timed : front::state<> {
    template <class Event, class Machine>
    void on_entry(const Event&, Machine&) {
        remaining = seconds;
    }
    float remaining = 0;
};

struct Due {
    template <class Machine, class Source, class Target>
    bool operator()(const Tick& tick, Machine&, Source& source, Target&) const {
        return (source.remaining -= tick.dt) <= 0;
    }
};

struct Walk {
    template <class Machine, class Source, class Target>
    void operator()(const Tick& tick, Machine&, Source&, Target&) const {
        tick.context.walk(tick.dt);
    }
};

struct SentryTable : Quiet<SentryTable> {
    struct Ready : front::state<> {};
    struct Firing : Entering<&Sentry::open_fire> {};
    struct Cooling : Timed<Sentry::cool_seconds> {};
    struct Walking : Entering<&Sentry::set_out> {};
    struct Running : Entering<&Sentry::break_into_run> {};
    struct Resting : Timed<Sentry::rest_seconds> {};
    struct Listening : Entering<&Sentry::settle> {};
    struct Watching : Entering<&Sentry::spot> {};
    struct Searching : Timed<Sentry::search_seconds> {};

    using initial_state = mp_list<Ready, Walking, Listening>;
    // Of the rows for one state, the last is tried first.
    // clang-format off
    using transition_table = mp_list<
        Row<Ready, Tick, none, Member<&Sentry::recharge>>,
        Row<Ready, Tick, Firing, none, Member<&Sentry::has_shot>>,
        Row<Firing, Tick, none, Member<&Sentry::shoot>>,
        Row<Firing, Tick, Ready, Member<&Sentry::cease_fire>, Member<&Sentry::too_fast>>,
        Row<Firing, Tick, Cooling, Member<&Sentry::cease_fire>, Member<&Sentry::overheated>>,
        Row<Cooling, Tick, Ready, none, Due>,
        Row<Walking, Tick, none, Walk>,
        Row<Walking, Tick, Resting, Member<&Sentry::stand>, Member<&Sentry::arrived>>,
        Row<Walking, Tick, Running, none, Member<&Sentry::startled>>,
        Row<Running, Tick, none, Member<&Sentry::run>>,
        Row<Running, Tick, Resting, Member<&Sentry::stand>, Member<&Sentry::winded>>,
        Row<Resting, Tick, Walking, none, Due>,
        Row<Listening, Tick, none, Member<&Sentry::listen>>,
        Row<Listening, Tick, Watching, none, Member<&Sentry::hears>>,
        Row<Watching, Tick, none, Member<&Sentry::watch>>,
        Row<Watching, Tick, Searching, none, Member<&Sentry::lost_sight>>,
        Row<Searching, Tick, none, Member<&Sentry::sweep>>,
        Row<Searching, Tick, Listening, none, Due>>;
    // clang-format on
};

struct MsmSentry {
    explicit MsmSentry(Sentry& s) { machine.start(Tick{s, 0}); }
    STANCE_INLINE void update(Sentry& s, float dt) { machine.process_event(Tick{s, dt}); }

    back::state_machine<SentryTable, NoQueue> machine;
};

using MsmSentries = OneByOne<MsmSentry, Sentry>;

BENCHMARK_TEMPLATE(crowd, MsmSentries, SentrySwitches)->Name("crowd_parallel/boost_msm")->Arg(100'000);

}  // namespace
}  // namespace workload
