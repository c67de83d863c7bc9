// Each name that fwd.hpp declares can be used at once, and is one that another header defines.
#include <stance/fwd.hpp>

namespace {

struct Context;

template <template <class...> class List>
using Declared =
    List<stance::AnyRef<Context>, stance::Builder<Context>, stance::Chart<Context>, stance::Crowd<Context>,
         stance::FSM<Context>, stance::State<Context>, stance::StateRef<Context>, stance::Transition<Context>,
         stance::TransitionRef<Context>, stance::ActiveStates, stance::Control, stance::Error, stance::Seconds,
         stance::AgentId, stance::StateId, stance::TimerId, stance::TransitionId, stance::Archive, stance::LoadOptions,
         stance::LoadResult, stance::SavedTypes, stance::Blackboard, stance::BlackboardEntry, stance::Key<int>,
         stance::WatchId, stance::DiagramOptions, stance::Explanation, stance::LintWarning, stance::MachineView,
         stance::Observation, stance::Observer, stance::Recorder, stance::ScxmlProblem, stance::ScxmlResult<Context>,
         stance::Vocabulary<Context>, stance::goap::Action<Context>, stance::goap::Agent<Context>,
         stance::goap::AgentState<Context>, stance::goap::Role<Context>, stance::goap::RoleBuilder<Context>,
         stance::goap::GoalRef<Context>, stance::goap::HooksRef<Context>, stance::goap::ActionId,
         stance::goap::ActionRef, stance::goap::Pricing, stance::goap::Condition, stance::goap::Domain,
         stance::goap::Fact, stance::goap::Goal, stance::goap::Plan, stance::goap::Planner, stance::goap::PlanOptions,
         stance::goap::Tick, stance::goap::World>;

}  // namespace

#include <type_traits>

#include "all_headers.hpp"

namespace {

struct Context {};

template <class... Types>
struct AllDefined : std::bool_constant<((sizeof(Types) != 0) && ...)> {};

static_assert(Declared<AllDefined>::value);

}  // namespace
