// A user's callback with its type erased: plain function pointers, and what they need to find the callable.
#pragma once

#include <cstdint>

#include <stance/detail/base/array.hpp>
#include <stance/ids.hpp>

namespace stance::detail {

struct CallState;
struct Callback;

/// A state's position in document order (depth first, siblings as declared). The root is 0.
using StateIndex = std::uint16_t;

/// What `Control::from` and `to` say: the first leaf that one part of a step exits, and the first that it enters.
/// Either is 0 if there is none.
struct Passage {
    StateIndex from;
    StateIndex to;
};

/// An agent's position in its block of a crowd.
using Slot = std::uint16_t;

using Call = const Callback* (*)(const Callback* self, void* context, CallState& call);
using BatchCall = const Slot* (*)(const Callback* self, void* contexts, CallState& call, const Slot* first,
                                  const Slot* last);

/// The functions that are compiled for one callback.
struct Thunks {
    /// Runs it, and then the rest of its chain. It stops at a guard that holds or a stay that queued something, and
    /// returns that link. Otherwise it returns null.
    Call call = nullptr;
    /// Runs a polled guard or a stay for many agents of a crowd in turn. It stops where `call` would, and returns that
    /// slot. Otherwise it returns `last`.
    BatchCall batch = nullptr;
    /// For a polled guard, `call` without its test of `Callback::last`, for a link that is not the last.
    Call not_last = nullptr;
};

/// What a transition's condition asks. `build()` turns all that a transition waits for into conditions, so that the
/// engine has only those to try. All but `guard` are the library's own, and read `CallState::machine`.
enum class ConditionKind : std::uint8_t {
    guard,
    completed,  ///< `on_done`
    ran_out,    ///< `on(timer)`
    due,        ///< `after`
    early,      ///< `before`
    has_turn    ///< an unguarded timer fires once in a visit, and is passed over while it would do nothing
};

/// A chain is a run of callbacks in an array, called links, each of which calls the next until one is `last`.
struct Callback {
    Thunks thunks;
    const void* object = nullptr;     ///< the callable, unless it is stateless
    std::uint32_t transition = none;  ///< whose callback it is, if a transition's
    StateIndex state = 0;             ///< whose callback it is, or that transition's source
    ConditionKind condition = ConditionKind::guard;
    bool last = true;
    /// For a computed delay, the cell that it fills. For a guard in a chain, its place in `Shortcuts::candidates`, or
    /// in `Shortcuts::pauses` if it is a pause's. For an `on_event`, its event's key.
    std::uint32_t subject = none;
    bool in_step = false;  ///< it runs as a part of a step, so `CallState::passage` is set
    bool takes_control = false;
    bool on_the_way_out = false;  ///< an exit, a disarm or a transition's action
    StateId state_id{};           ///< of `state`, since an action may return that on every update

    STANCE_INLINE const Callback* operator()(void* context, CallState& call) const {
        return thunks.call(this, context, call);
    }

    /// Runs the links after this one.
    STANCE_INLINE const Callback* go_on(void* context, CallState& call) const {
        return last ? nullptr : this[1](context, call);
    }
};

}  // namespace stance::detail
