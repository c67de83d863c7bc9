#pragma once

#include <stance/detail/base/config.hpp>

namespace stance::detail {

/// The door through which Stance's other layers reach the insides of its public classes.
struct Access {
    template <class Public>
    STANCE_INLINE static auto& inside(Public& object) noexcept {
        return object.inside_;
    }

    /// The call that a `Control` is a view of.
    template <class Public>
    STANCE_INLINE static auto& call_of(const Public& control) noexcept {
        return control.call_;
    }

    /// The sink through which an `Observer` is to see one more machine, crowd or agent.
    template <class Public, class Observed>
    static auto& sink_of(Public& observer, const Observed& observed) {
        return observer.sink_for(observed);
    }

    template <class Public, class... Parts>
    STANCE_INLINE static Public make(Parts&&... parts) {
        return Public{static_cast<Parts&&>(parts)...};
    }
};

}  // namespace stance::detail
