// How an action is carried out.
#pragma once
#pragma push_macro("new")
#undef new

#include <cstdint>

#include <stance/archive.hpp>

namespace stance::goap {

/// What moving or performing reports on each update.
enum class Progress : std::uint8_t { running, done, failed };

/// How an action came to its end.
enum class Ending : std::uint8_t {
    done,     ///< `perform` reported done.
    failed,   ///< `move` or `perform` reported failed.
    aborted,  ///< The agent gave it up, or was stopped.
};

/// The time that moving or performing is given, in seconds.
struct Tick {
    float dt = 0;
    /// Since the moving, or the performing, began. It includes `dt`.
    double elapsed = 0;
};

/// An action's behaviour as a class. Each agent owns a copy, which keeps its members from one use to the next.
///
/// Every `begin` is followed by exactly one `end`.
template <class C>
class Action {
public:
    Action() = default;
    Action(const Action&) = default;
    Action(Action&&) noexcept = default;
    Action& operator=(const Action&) = default;
    Action& operator=(Action&&) noexcept = default;
    virtual ~Action() = default;

    /// While this is false the action is not chosen, and is aborted if it is under way.
    [[nodiscard]] virtual bool available(const C&) const { return true; }
    /// What it costs this agent now, given its cost in the domain.
    [[nodiscard]] virtual double cost(const C&, double usual_cost) const { return usual_cost; }

    virtual void begin(C&) {}
    /// Goes to the action's place. An action that does not override this has no place.
    virtual Progress move(C&, Tick) { return Progress::done; }
    virtual Progress perform(C&, Tick) { return Progress::done; }
    /// The agent is giving the action up, while moving or performing.
    virtual void abort(C&) {}
    /// The action is over, however it ended: give back what `begin` claimed. It runs after `abort`, and after a
    /// finished action's effects are written.
    virtual void end(C&, Ending) {}

    /// Saves or loads the object's members. If its class has any, a save or a checksum is an error without an
    /// override, which may be empty. A member that it leaves out is loaded with the prototype's value.
    virtual void serialize(Archive& archive) { detail::stream_of(archive).default_hook_ran = true; }
};

}  // namespace stance::goap

#pragma pop_macro("new")
