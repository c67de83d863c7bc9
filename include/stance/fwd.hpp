// Declares Stance's classes without defining them, for a game's headers that only name them in declarations.
// No other header includes it, so it adds names only where it is asked for.
#pragma once
#pragma push_macro("new")
#undef new

#include <stance/detail/build/transition_ref_fwd.hpp>

namespace stance {

template <class C>
class AnyRef;
template <class C>
class Builder;
template <class C>
class Chart;
template <class C>
class Crowd;
template <class C>
class FSM;
template <class C>
class State;
template <class C>
class StateRef;
template <class C>
class Transition;

class ActiveStates;
class AgentId;
class Control;
class Error;
struct Seconds;
class StateId;
class TimerId;
class TransitionId;

class Archive;
struct LoadOptions;
class LoadResult;
class SavedTypes;

class Blackboard;
class BlackboardEntry;
template <class T>
class Key;
class WatchId;

struct DiagramOptions;
struct Explanation;
struct LintWarning;
class MachineView;
class Observation;
class Observer;
class Recorder;

struct ScxmlProblem;
template <class C>
class ScxmlResult;
template <class C>
class Vocabulary;

namespace goap {

template <class C>
class Action;
template <class C>
class Agent;
template <class C>
class AgentState;
template <class C>
class GoalRef;
template <class C>
class HooksRef;
template <class C>
class Role;
template <class C>
class RoleBuilder;

class ActionId;
class ActionRef;
class Condition;
class Domain;
class Fact;
class Goal;
struct Plan;
class Planner;
struct PlanOptions;
class Pricing;
struct Tick;
class World;

}  // namespace goap
}  // namespace stance

#pragma pop_macro("new")
