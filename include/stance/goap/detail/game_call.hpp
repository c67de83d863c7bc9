// The game's lambdas, functions and member pointers, as an agent keeps them.
#pragma once

#include <type_traits>
#include <utility>

#include <stance/detail/base/owners.hpp>
#include <stance/detail/build/bind_callable.hpp>
#include <stance/goap/action.hpp>
#include <stance/goap/world.hpp>

namespace stance::detail::planning {

/// Calls `function` with the context and as much of `extra` as it takes. A `Tick` may be taken as `float dt`.
/// With `probe` it calls nothing, and gives the `Signature` that the call would have.
template <bool probe, class F, class Context, class... Extra>
decltype(auto) call_with(const F& function, Context& context, Extra&... extra) {
    if constexpr (std::is_invocable_v<const F&, Context&, Extra&...>) {
        if constexpr (probe) {
            return deduce_signature<F, Context, Extra...>();
        } else {
            return detail::call_callback(function, context, extra...);
        }
    } else if constexpr (requires { (extra.dt, ...); } && sizeof...(Extra) == 1) {
        return call_with<probe>(function, context, extra.dt...);
    } else if constexpr (sizeof...(Extra) != 0) {
        return call_with<probe>(function, context);
    } else if constexpr (!std::is_invocable_v<const F&>) {
        return Generic{};
    } else if constexpr (probe) {
        return Signature<void, true>{};
    } else {
        return function();
    }
}

template <bool probe, class F, class Context, class... Extra>
using CallResult =
    decltype(call_with<probe>(std::declval<const F&>(), std::declval<Context&>(), std::declval<Extra&>()...));

template <class Result, class F, class Context, class... Extra>
constexpr Mismatch mismatch_of() noexcept {
    using Returned = CallResult<false, F, Context, Extra...>;
    if constexpr (std::is_same_v<Returned, Generic>) {
        return Mismatch::agent_parameters;
    } else if constexpr (std::is_same_v<Result, goap::Progress> && !std::is_void_v<Returned> &&
                         !std::is_convertible_v<Returned, goap::Progress>) {
        return Mismatch::progress_result;  // a cast would let a bool pass for a Progress
    } else {
        return loss_in<Context, goap::World, CallResult<true, F, Context, Extra...>>;
    }
}

/// A callback that every agent of a role shares. It may be null.
template <class Result, class Context, class... Extra>
class GameCall {
public:
    /// @return false, having changed nothing, if `function` is null.
    template <class F>
    [[nodiscard]] bool set([[maybe_unused]] F function) {
        if constexpr (std::is_null_pointer_v<F>) {
            return false;
        } else if constexpr (constexpr Mismatch found = mismatch_of<Result, F, Context, Extra...>();
                             found != Mismatch::fits) {
            explain_mismatch<found, F>();
            return false;
        } else {
            if (is_null(function)) return false;
            function_ = [kept = std::move(function)](Context& given_context, Extra... given_extra) -> Result {
                return call(kept, given_context, given_extra...);
            };
            return true;
        }
    }

    explicit operator bool() const noexcept { return static_cast<bool>(function_); }
    Result operator()(Context& context, Extra... extra) const { return function_(context, extra...); }

private:
    template <class F>
    static Result call(const F& function, Context& context, Extra... extra) {
        if constexpr (std::is_same_v<Result, goap::Progress> &&
                      std::is_void_v<CallResult<false, F, Context, Extra...>>) {
            call_with<false>(function, context, extra...);
            return goap::Progress::done;
        } else {
            return static_cast<Result>(call_with<false>(function, context, extra...));
        }
    }

    Function<Result(Context&, Extra...)> function_;
};

}  // namespace stance::detail::planning
