// A user's callback with its type erased: plain function pointers, and what they need to find the callable.
#pragma once

#include <cstdint>

#include <stance/detail/base/array.hpp>

namespace stance::detail {

struct CallState;
struct Callback;

/// A state's position in document order (depth first, siblings as declared). The root is 0.
using StateIndex = std::uint16_t;

/// An agent's position in its block of a crowd.
using Slot = std::uint16_t;

using Call = const Callback* (*)(const Callback* self, void* context, CallState& call);
using BatchCall = const Slot* (*)(const Callback* self, void* contexts, CallState& call, const Slot* first,
                                  const Slot* last);

/// The entry points that are compiled for one callback. Only polled guards and stays have the last two.
struct Thunks {
    /// Runs it. A guard returns `self` if it holds.
    Call call = nullptr;
    /// Runs it as one link of a `Plan`, and then the rest of that plan. Returns the link that needs the engine (a
    /// guard that holds, or a stay that queued something), or null.
    Call chain = nullptr;
    /// Runs it for many agents in turn. Stops at a slot whose callback has queued something and returns it, or else
    /// `last`.
    BatchCall batch = nullptr;
};

/// The part of an update to which a link of a `Plan` belongs. One `regions` link stands for a whole update.
enum class Stage : std::uint8_t { immediate, polled, stay, end, regions };

struct Callback {
    Thunks thunks;
    const void* object = nullptr;     ///< the callable, unless it is stateless
    std::uint32_t transition = none;  ///< whose callback it is, if a transition's
    StateIndex state = 0;             ///< whose callback it is, or that transition's source
    Stage stage = Stage::end;
    bool ends_plan = false;
    std::uint32_t choice = 0;  ///< for a guard in a plan, its place in `choices`

    STANCE_INLINE const Callback* operator()(void* context, CallState& call) const {
        return thunks.call(this, context, call);
    }
};

}  // namespace stance::detail
